//! What a review leaves for the next, when its author saves the program again: the cameras, and the solid that matched.
//! A program that can be edited back into that solid needs no search.

use std::sync::Arc;

use cadreview_geometry::{Node, Vec3};
use cadreview_scad::Program;
use itertools::Itertools;

use crate::advice::Captions;
use crate::edit::Edit;
use crate::evidence::{Evidence, Given};
use crate::feedback::Story;
use crate::lead::{Cause, Lead};
use crate::lineup::Lineup;
use crate::model::Model;
use crate::opening::{Built, Opening};
use crate::outcome::Standing;
use crate::parts::{only_in, parts};
use crate::reference::Shot;
use crate::restore::Revision;
use crate::search::{Fix, State};
use crate::verdict::Mending;
use crate::workshop::Workshop;

/// Below this agreement, the cameras are searched for again.
const SURE: f64 = 0.85;
const MOST_LEADS: usize = 12;

/// A solid, and how it compared.
struct Seen {
    hash: u64,
    model: Arc<Model>,
    shots: Vec<Shot>,
}

impl Seen {
    fn of(state: &State) -> Seen {
        Seen { hash: state.root.shape_hash(), model: state.model.clone(), shots: state.lineup.shots() }
    }
}

pub struct Memory {
    givens: Vec<Given>,
    evidence: Evidence<'static>,
    spares: Vec<Vec<Shot>>,
    has_colours: bool,
    program: Program,
    captions: Captions,
    original: Seen,
    fixes: Vec<Fix>,
    /// With the fixes.
    best: Seen,
    /// Whether that one matched, dimensions and all.
    pub(crate) was_right: bool,
    timed_out: bool,
}

/// An edit toward the remembered solid, with the old fix that it is, if it is one.
pub(crate) type Restoring = (Lead, Option<Fix>);

fn edits_of<'a>(leads: impl IntoIterator<Item = &'a Restoring>) -> Vec<Edit> {
    leads.into_iter().flat_map(|(lead, _)| (lead.write)(&[])).collect()
}

/// Two numbers that moving, turning or scaling a solid leaves alone: how much it holds, and how far its surface spreads.
fn proportions(model: &Model) -> [f64; 2] {
    let (area, centre) = (model.area(), model.surface.bounds.centre());
    let (mut middle, mut spread) = (Vec3::zeros(), 0.0);
    for triangle in 0..model.mesh().triangles.len() {
        let (corners, share) = (model.mesh().corners(triangle).map(|it| it - centre), model.face_area(triangle) / area);
        let sum: Vec3 = corners.iter().sum();
        middle += sum * (share / 3.0);
        spread += share * (corners.iter().map(Vec3::norm_squared).sum::<f64>() + sum.norm_squared()) / 12.0;
    }
    [model.mesh().volume().powi(2) / area.powi(3), (spread - middle.norm_squared()) / area]
}

/// Whether other cameras might show one solid as the other. If it `is_adrift` in these, a rough likeness is enough.
fn may_be_same(one: &Model, other: &Model, is_adrift: bool) -> bool {
    let (own, others) = (proportions(one), proportions(other));
    (0..2).all(|n| (own[n] / others[n] - 1.0).abs() < if is_adrift { 1e-3 } else { 1e-6 })
}

impl Memory {
    pub(crate) fn new(
        opening: &Opening,
        mending: &Mending,
        is_right: bool,
        captions: Captions,
        workshop: &Workshop,
    ) -> Self {
        let Mending { posed, fixes, fixed, timed_out } = mending;
        Memory {
            givens: opening.evidence.givens.to_vec(),
            evidence: opening.evidence.clone().of(&[]),
            spares: opening.spares.clone(),
            has_colours: workshop.has_colours,
            program: posed.program.clone(),
            captions,
            original: Seen::of(posed),
            fixes: if fixed.is_some() { fixes.clone() } else { Vec::new() },
            best: Seen::of(fixed.as_ref().unwrap_or(posed)),
            was_right: is_right,
            timed_out: *timed_out,
        }
    }

    /// The program in the remembered cameras, with the edits that lead to the remembered solid if there are such.
    /// `None` if the review must start afresh.
    pub(crate) fn resumed<'g>(
        &self,
        built: &Built,
        givens: &'g [Given],
        workshop: &Workshop,
    ) -> Option<(Opening<'g>, Option<Vec<Restoring>>)> {
        let is_same = givens.len() == self.givens.len() && givens.iter().zip(&self.givens).all(|(a, b)| a.is_same(b));
        (is_same && workshop.has_colours == self.has_colours).then_some(())?;
        let known = |root: &Node| [&self.best, &self.original].into_iter().find(|seen| seen.hash == root.shape_hash());
        let built = if self.program.smooth {
            let (program, root) = workshop.variant(&built.program.smoothed(), &[])?;
            let model = known(&root).map(|seen| seen.model.clone()).or_else(|| Some(workshop.build(&root)?.into()))?;
            Built { program, root: root.into(), model }
        } else {
            built.clone()
        };
        let evidence = self.evidence.clone().of(givens);
        let (seen, restored) = (known(&built.root), self.restoring(&built, workshop));
        let shots = match seen {
            Some(seen) => seen.shots.clone(),
            None => {
                let best = Lineup::of_shots(&self.best.shots, &evidence.references);
                let lineup = Lineup::resumed(&best.views(), &built.model);
                let is_adrift = lineup.agreement() < SURE;

                let may_need_round_circles = !self.program.smooth && givens.iter().any(Given::has_true_curves);
                let is_enough = match restored {
                    _ if lineup.matches() => true,
                    Some(_) => !may_be_same(&built.model, &self.best.model, is_adrift),
                    None => !is_adrift && !may_need_round_circles && best.agreement() >= SURE,
                };
                is_enough.then(|| lineup.shots())?
            }
        };
        let model = seen.map_or(built.model, |seen| seen.model.clone());
        let opening =
            Opening { evidence, built: Built { model, ..built }, lineups: vec![shots], spares: self.spares.clone() };
        Some((opening, restored))
    }

    fn restoring(&self, built: &Built, workshop: &Workshop) -> Option<Vec<Restoring>> {
        let hash = built.root.shape_hash();
        if self.timed_out && !self.was_right {
            return None;
        }
        if hash == self.best.hash && (self.was_right || self.fixes.is_empty()) {
            return Some(Vec::new());
        }
        let revision =
            Revision::new(&self.program, &built.program).filter(|_| self.was_right || hash == self.original.hash)?;
        let carried = self.fixes.iter().filter_map(|fix| revision.carried(fix)).map(|fix| {
            (Lead::fixed((Some(fix.fault), fix.site, fix.story.cause.clone()), 0.0, fix.edits.clone()), Some(fix))
        });
        let mut leads = carried.collect_vec();
        let old_edits = self.fixes.iter().flat_map(|fix| fix.edits.clone()).collect_vec();
        for lead in if hash == self.original.hash { Vec::new() } else { revision.reversals(&old_edits) } {
            let meets = |a: &Edit, b: &Edit| {
                a.span.file == b.span.file && a.span.start <= b.span.end && b.span.start <= a.span.end
            };
            // Facets are the author's choice where the references have true curves.
            let is_facets = matches!(&lead.cause, Cause::Value { role, .. } if role.contains("$f"));
            if !is_facets && !edits_of(&leads).iter().cartesian_product(&(lead.write)(&[])).any(|(a, b)| meets(a, b)) {
                leads.push((lead, None));
            }
        }
        let arrives = |leads: &[Restoring]| {
            workshop
                .variant(&built.program, &edits_of(leads))
                .is_some_and(|(_, root)| root.shape_hash() == self.best.hash)
        };
        (leads.len() <= MOST_LEADS && arrives(&leads)).then_some(())?;
        for n in (0..leads.len()).rev() {
            if leads.len() > 1 && arrives(&[&leads[..n], &leads[n + 1..]].concat()) {
                leads.remove(n);
            }
        }
        // Where several edits change one part, a single one may do, which only a search would find.
        let own = parts(&built.root);
        let changed = |lead: &Restoring| {
            let variant = workshop.variant(&built.program, &edits_of([lead]));
            variant.map_or_else(Vec::new, |(_, root)| only_in(&own, &parts(&root)))
        };
        let is_simplest = leads.len() < 2 || hash == self.original.hash || leads.iter().flat_map(changed).all_unique();
        is_simplest.then_some(leads)
    }

    /// What a search would have come to.
    pub(crate) fn mending<'r>(
        &self,
        mut leads: Vec<Restoring>,
        original: &State<'r>,
        evidence: &'r Evidence,
        workshop: &Workshop,
    ) -> Option<Mending<'r>> {
        let is_right = |lineup: &Lineup, model: &Model| {
            lineup.matches() && Standing::new(evidence, lineup.clone(), model).is_right()
        };
        let (posed, timed_out) = (original.clone(), false);
        if leads.is_empty() || is_right(&original.lineup, &original.model) {
            return Some(Mending { posed, fixes: Vec::new(), fixed: None, timed_out });
        }
        let (program, root) = workshop.variant(&original.program, &edits_of(&leads))?;
        let lineup = Lineup::of_shots(&self.best.shots, &evidence.references);
        let mut fixed = State { program, root: root.into(), model: self.best.model.clone(), lineup };
        // The author may also have made a change that does no harm.
        for n in (0..leads.len()).rev().filter(|_| original.root.shape_hash() != self.original.hash) {
            let fewer = [&leads[..n], &leads[n + 1..]].concat();
            let Some((program, root)) =
                workshop.variant(&original.program, &edits_of(&fewer)).filter(|_| !fewer.is_empty())
            else {
                continue;
            };
            let model = Arc::new(workshop.build(&root)?);
            let lineup = Lineup::resumed(&fixed.lineup.views(), &model);
            if is_right(&lineup, &model) {
                (leads, fixed) = (fewer, State { program, root: root.into(), model, lineup });
            }
        }
        let captions = self.captions_in(&original.program);
        let fix = |(lead, old): Restoring| {
            let edits = (lead.write)(&[]);
            let (_, root) = workshop.variant(&original.program, &edits)?;
            let story = Story::new(workshop, original, &root, &lead, &captions, |span| span);
            let is_open = self.fixes.iter().any(|fix| fix.is_open);
            let new = || Fix { edits, progress: 1.0, is_open, ..Fix::unproven(lead.site, story.clone()) };
            Some(old.map_or_else(new, |old| Fix { story: story.clone(), ..old }))
        };
        Some(Mending {
            posed,
            fixes: leads.into_iter().map(fix).collect::<Option<_>>()?,
            fixed: Some(fixed),
            timed_out,
        })
    }

    /// The networks' names for parts, at their places in a later version of the program.
    pub(crate) fn captions_in(&self, program: &Program) -> Captions {
        let Some(revision) = Revision::new(&self.program, program).filter(|_| !self.captions.is_empty()) else {
            return Captions::default();
        };
        self.captions.iter().filter_map(|(head, caption)| Some((revision.span(*head)?, *caption))).collect()
    }
}
