//! Guesses at what is wrong with an OpenSCAD program.

mod aimed;
mod copies;
mod flat_shapes;
mod form;
mod logic;
mod new_shapes;
mod primitives;
mod transforms;
mod values;

use cadreview_geometry::{Bounds, Span};
use cadreview_scad::Program;
use itertools::Itertools;
use rayon::prelude::*;

use crate::advice::Advice;
use crate::gaps::Gap;
use crate::lead::{Cause, Fault, Lead};
use crate::operands::{Operand, operands};
use crate::parts::{Instance, Instances, instances};
use crate::search::Scene;
use crate::sites::{Site, sites};
use crate::style::{Style, deletion};

/// Statements that get each of the dearer kinds of guess.
const SUSPECTS: usize = 12;
const RESPELT_KNOBS: usize = 10;

pub struct Proposer<'a> {
    scene: &'a Scene<'a, 'a>,
    program: &'a Program,
    sites: Vec<Site<'a>>,
    instances: Instances<'a>,
    style: Style,
    /// For each site, from 0 up: how much of what is wrong its parts account for.
    suspicion: Vec<f64>,
}

impl<'a> Proposer<'a> {
    pub fn new(scene: &'a Scene<'a, 'a>, advice: Option<&Advice>) -> Self {
        let program = &scene.state.program;
        let (sites, instances) = (sites(program), instances(&scene.state.root));
        let mut proposer = Proposer {
            scene,
            program,
            sites,
            instances,
            style: Style::of(&program.source(0).text),
            suspicion: Vec::new(),
        };
        let suspicion = |site: &Site| match (proposer.suspicion_of(site), advice) {
            (own, Some(advice)) if own > 0.0 => own * 0.3 + advice.chance(site.head, None).sqrt(),
            (own, _) => own,
        };
        proposer.suspicion = proposer.sites.par_iter().map(suspicion).collect();
        proposer
    }

    fn runs(&self, site: &Site) -> &[Instance<'a>] {
        self.instances.get(&site.head).map_or(&[], Vec::as_slice)
    }

    fn bounds_of(&self, instance: &Instance) -> Bounds {
        self.scene.anatomy.pieces[instance.parts.clone()]
            .iter()
            .flatten()
            .fold(Bounds::EMPTY, |all, piece| all.union(piece.bounds))
    }

    fn suspicion_of(&self, site: &Site) -> f64 {
        let mut own = vec![false; self.scene.parts.len()];
        self.runs(site).iter().for_each(|run| own[run.parts.clone()].fill(true));
        if !own.contains(&true) {
            return 0.0;
        }
        let (stake, lineup) = (self.scene.stake_in(|part| own[part], &[]), &self.scene.state.lineup);
        // A part that shows nowhere may be the one that is missed.
        let unseen = if stake.supported == 0.0 { 0.4 * lineup.missing() / lineup.wrong().max(1.0) } else { 0.0 };
        1e-6 + stake.suspicion(lineup) * (3.0 * lineup.extra() / lineup.wrong().max(1.0)).min(1.0) + unseen
    }

    /// The sites that make geometry, most suspect first.
    fn suspects(&self) -> impl Iterator<Item = &Site<'a>> {
        let order = (0..self.sites.len()).filter(|&i| self.suspicion[i] > 0.0);
        order.sorted_by(|&a, &b| self.suspicion[b].total_cmp(&self.suspicion[a])).map(|i| &self.sites[i])
    }

    fn parent(&self, site: &Site) -> Option<&Site<'a>> {
        site.parent.map(|parent| &self.sites[parent])
    }

    fn outermost<'s>(&'s self, site: &'s Site<'a>) -> &'s Site<'a> {
        self.parent(site).map_or(site, |parent| self.outermost(parent))
    }

    /// Whether the site can have any effect: it ran, or it sets a value for something that did.
    fn is_live(&self, site: &Site) -> bool {
        let is_in_use = || self.parent(site).is_none_or(|parent| parent.call().is_none() || self.is_live(parent));
        if site.call().is_some() { !self.runs(site).is_empty() } else { is_in_use() }
    }

    /// One small change to one statement: to a variable or a condition, or to one of so many suspects.
    pub fn slips(&self, suspects: usize) -> Vec<Lead> {
        let unranked =
            self.sites.iter().zip(&self.suspicion).filter(|(_, suspicion)| **suspicion == 0.0).map(|entry| entry.0);
        let sites = self.suspects().take(SUSPECTS).chain(unranked).chain(self.suspects().take(suspects).skip(SUSPECTS));
        sites.filter(|site| self.is_live(site)).flat_map(|site| self.slips_of(site)).collect()
    }

    /// Those of the statements that are less suspect than so many.
    pub fn remote_slips(&self, suspects: usize) -> Vec<Lead> {
        self.suspects().skip(suspects).flat_map(|site| self.slips_of(site)).collect()
    }

    fn slips_of(&self, site: &Site) -> Vec<Lead> {
        let mut leads = [self.removal(site), self.other_operation(site)].concat();
        for operand in operands(site) {
            leads.extend(self.knob(site, &operand));
            leads.extend(self.decisions(site, &operand));
        }
        leads
    }

    /// Larger changes to the most suspect statements. `knobs` are those of `slips`, most suspect first.
    pub fn rewrites<'k>(&self, knobs: impl Iterator<Item = &'k Lead>, gaps: &[Gap]) -> Vec<Lead> {
        let mut leads = self.suspects().filter_map(|site| self.other_primitives(site, gaps)).take(SUSPECTS).concat();
        leads.extend(self.added_translations(gaps));
        leads.extend(self.loop_transforms());
        leads.extend(
            self.suspects()
                .filter(|site| site.name() == "rotate")
                .take(SUSPECTS / 2)
                .flat_map(|site| self.other_angles(site)),
        );
        leads.extend(self.added_rotations());
        let spellings = knobs.filter_map(|knob| knob.spellings.as_ref()).take(RESPELT_KNOBS).collect_vec();
        leads.extend(spellings.into_par_iter().flat_map_iter(|all| all()).map(|(_, lead)| lead).collect::<Vec<_>>());
        let with_values = self.suspects().filter(|site| site.call().is_some_and(|call| !call.arguments.is_empty()));
        leads.extend(
            with_values.take(SUSPECTS).flat_map(|site| [self.offsets(site), self.familiar_numbers(site)]).flatten(),
        );
        leads
    }

    /// Plain edits near `site`, which a roundabout one there may amount to: a deletion, a sign or a half.
    pub fn plain_edits_around(&self, site: Span) -> Vec<Lead> {
        let around = self.sites.iter().rev().filter(|other| other.statement.span.contains(site)).take(4);
        let part_count = |site: &Site| self.runs(site).iter().map(|run| run.parts.len()).sum::<usize>();
        let holder = self.sites.iter().find(|other| other.statement.span == site || other.head == site);
        let (whole, all) = holder.map_or((site, 0), |holder| (holder.statement.span, part_count(holder)));
        let within = self.suspects().filter(|other| whole.contains(other.statement.span) && part_count(other) < all);
        let deletion = |other: &Site| {
            self.removal(other).into_iter().find(|lead| lead.fault == Some(Fault::RedundantBlock) && lead.site != site)
        };
        let removals = around.filter_map(deletion).take(2).chain(within.filter_map(deletion).take(4));
        let own = self.sites.iter().filter(|other| other.head == site);
        let knobs = own.flat_map(|own| operands(own).into_iter().filter_map(move |operand| self.knob(own, &operand)));
        let spellings = knobs.filter_map(|knob| knob.spellings).take(3).flat_map(|all| all()).map(|(_, lead)| lead);
        removals.chain(spellings.filter(|lead| lead.least_price() < 4.0)).collect()
    }

    /// Without the statement, or without the transform that it begins with.
    fn removal(&self, site: &Site) -> Vec<Lead> {
        let mut leads = Vec::new();
        if self.runs(site).iter().all(|run| run.parts.is_empty()) {
            return leads;
        }
        let mut remove = |fault, span: Span, bits| {
            leads.push(Lead::fixed((Some(fault), span, Cause::Stray), bits, vec![deletion(self.program, span)]));
        };
        if site.list.is_some() {
            let whole = site.statement.span;
            remove(Fault::RedundantBlock, whole, 3.0 + (whole.range().len() as f64 / 200.0).ln_1p());
        }
        match site.name() {
            "rotate" | "mirror" => remove(Fault::Rotation, site.head, 3.5),
            "translate" => remove(Fault::Position, site.head, 7.0),
            "scale" | "resize" | "offset" => remove(Fault::Size, site.head, 8.0),
            _ => {}
        }
        leads
    }
}

/// The type of error that a wrong value in this site is, where it says so itself.
pub fn fault_of(site: &Site) -> Option<Fault> {
    use cadreview_scad::ast::StatementKind::{Assign, If};
    match (&site.statement.kind, site.name()) {
        (Assign { .. }, _) if site.parent.is_none() => Some(Fault::Constant),
        (If { .. }, _) | (_, "for" | "intersection_for") => Some(Fault::Logic),
        (_, "translate") => Some(Fault::Position),
        (_, "rotate" | "mirror") => Some(Fault::Rotation),
        (_, "cube" | "sphere" | "cylinder" | "square" | "circle" | "polygon" | "polyhedron" | "text") => {
            Some(Fault::Size)
        }
        (_, "scale" | "resize" | "offset" | "linear_extrude" | "rotate_extrude") => Some(Fault::Size),
        _ => None,
    }
}

pub fn blame(site: &Site, operand: &Operand) -> (Option<Fault>, Span, Cause) {
    (fault_of(site), site.head, Cause::Value { role: operand.role.clone(), focus: operand.focus.span })
}
