//! The edit that carries out a diagnosis, with its values taken from the code editor and not from the references.

use cadreview_geometry::Bounds;
use itertools::Itertools;
use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;

use super::Proposer;
use crate::advice::{Advice, Diagnosis, Placement, Question, form_of};
use crate::anatomy::Piece;
use crate::gaps::Gap;
use crate::lead::{Fault, Lead};
use crate::operands::operands;
use crate::parts::{only_in, parts};

const MOST_LEADS: usize = 60;
/// In bits for each diagonal by which a part misses its place.
const MISS: f64 = 150.0;
const OTHER_FORM: f64 = 6.0;

fn ends(bounds: &Bounds) -> DVector<f64> {
    DVector::from_iterator(6, bounds.min.iter().chain(&bounds.max).copied())
}

impl Proposer<'_> {
    fn part_at_fault(advice: &Advice, diagnosis: &Diagnosis) -> Option<usize> {
        advice.reading.rows[diagnosis.row].part
    }

    pub fn placement(&self, advice: &Advice, diagnosis: &Diagnosis, gaps: &[Gap]) -> Option<Placement> {
        let fault = diagnosis.fault.filter(|fault| fault.has_placement())?;
        Question::new(self.scene, &advice.reading.stakes, gaps, fault, Self::part_at_fault(advice, diagnosis))
            .answer(self.scene)
    }

    /// Leads with their values, best first.
    pub fn aimed(&self, advice: &Advice, diagnosis: &Diagnosis, gaps: &[Gap]) -> Vec<(Lead, Vec<f64>)> {
        let wanted = self.placement(advice, diagnosis, gaps);
        let there = wanted.iter().map(|wanted| Gap::filling(&wanted.bounds)).collect_vec();
        let head = advice.reading.rows[diagnosis.row].head;
        let leads = match self.sites.iter().find(|site| site.head == head && diagnosis.row > 0) {
            None => [self.copies(&there), self.new_shapes(&there)].concat(),
            Some(site) => {
                let mut leads = self.slips_of(site);
                leads.extend(self.other_primitives(site, &there).into_iter().flatten());
                if diagnosis.fault == Some(Fault::Rotation) && site.name() != "rotate" {
                    leads.extend(self.quarter_turns(site));
                }
                if site.call().is_some() && (site.name() != "translate" || operands(site).is_empty()) {
                    leads.push(self.added_translation(site, &there));
                }
                let knobs = leads.iter().filter(|lead| lead.is_knob()).filter_map(|lead| lead.spellings.clone());
                let spellings = knobs.flat_map(|all| all()).map(|(_, lead)| lead).collect_vec();
                [leads, spellings].concat()
            }
        };
        let leads = leads.into_iter().filter(|lead| lead.fault.is_none() || lead.fault == diagnosis.fault);
        let leads = leads.map(|lead| (lead.least_price(), lead)).sorted_by(|a, b| a.0.total_cmp(&b.0));
        // A new shape is dear, and is what is left when no copy fits.
        let (shapes, others): (Vec<_>, Vec<_>) = leads.partition(|(_, lead)| lead.knobs.len() > 3);
        let leads = others.into_iter().take(MOST_LEADS).chain(shapes.into_iter().take(MOST_LEADS / 4)).collect_vec();
        let part = Self::part_at_fault(advice, diagnosis);
        let aimed = leads.into_par_iter().filter_map(|(price, lead)| match wanted {
            Some(wanted) => self.aim(&lead, part, wanted).map(|(miss, values)| (price + miss, lead, values)),
            None => (!lead.is_knob()).then(|| (price, lead.clone(), lead.start())),
        });
        let ranked = aimed.collect::<Vec<_>>().into_iter().sorted_by(|a, b| a.0.total_cmp(&b.0));
        ranked.map(|(_, lead, values)| (lead, values)).collect()
    }

    /// Where the lead puts the part, or the largest that it adds.
    fn outcome(&self, lead: &Lead, values: &[f64], part: Option<usize>) -> Option<Placement> {
        let (_, root) = self.scene.workshop.variant(self.program, &(lead.write)(values))?;
        Placement::in_tree(self.scene, &root, part)
    }

    /// The values that bring the part nearest to its place, and in bits how far off it stays.
    fn aim(&self, lead: &Lead, part: Option<usize>, wanted: Placement) -> Option<(f64, Vec<f64>)> {
        let (mut values, diagonal) = (lead.start(), self.scene.state.model.diagonal());
        let mut now = self.outcome(lead, &values, part)?;
        if !values.is_empty() {
            let rate = |(n, knob): (usize, &crate::lead::Knob)| {
                let (mut nudged, step) = (values.clone(), 1e-2 * knob.magnitude.clamp(0.2, 20.0));
                nudged[n] += step;
                Some((ends(&self.outcome(lead, &nudged, part)?.bounds) - ends(&now.bounds)) / step)
            };
            let rates = DMatrix::from_columns(&lead.knobs.iter().enumerate().map(rate).collect::<Option<Vec<_>>>()?);
            let step = rates.clone().svd(true, true).solve(&(ends(&wanted.bounds) - ends(&now.bounds)), 1e-9).ok()?;
            for (n, value) in values.iter_mut().enumerate().filter(|(n, _)| rates.column(*n).amax() > 1e-9) {
                *value = crate::numbers::roundest(*value + step[n], diagonal / 300.0 / rates.column(n).amax());
            }
            now = self.outcome(lead, &values, part).filter(|_| lead.admits(&values))?;
        }
        let miss = (ends(&wanted.bounds) - ends(&now.bounds)).norm() / diagonal;
        let doubt = MISS * miss + OTHER_FORM * f64::from(now.form != wanted.form);
        (!(lead.write)(&values).is_empty()).then_some((doubt, values))
    }
}

impl Placement {
    /// Of part number `part` in a changed tree, or else of the largest part that only this tree has.
    pub fn in_tree(
        scene: &crate::search::Scene,
        root: &cadreview_geometry::Node,
        part: Option<usize>,
    ) -> Option<Placement> {
        let all = parts(root);
        let placed =
            |n: usize| Some(Placement { form: form_of(&all[n]), bounds: Piece::new(scene.workshop, &all[n])?.bounds });
        match part {
            Some(part) => (all.len() == scene.parts.len()).then(|| placed(part))?,
            None => {
                let added = only_in(&all, &scene.parts).into_iter().take(20).filter_map(placed);
                added.max_by(|a, b| a.bounds.diagonal().total_cmp(&b.bounds.diagonal()))
            }
        }
    }
}
