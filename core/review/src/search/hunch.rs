//! The likeliest place of an error that no edit is proven to mend.

use cadreview_geometry::Span;

use super::{Fix, Scene, Search};
use crate::advice::{Advice, Diagnosis};
use crate::feedback::Story;
use crate::gaps::Gap;
use crate::lead::Fault;
use crate::propose::Proposer;

/// The search mends most other errors, so its failure makes a missing block this much likelier.
const MISSING_ODDS: f64 = 8.0;
/// In bits, for an edit that removes all that is wrong.
const PROGRESS: f64 = 8.0;

/// The edit that the code editor makes of a diagnosis.
pub fn carried_out(scene: &Scene, advice: &Advice, diagnosis: &Diagnosis, gaps: &[Gap]) -> Option<Fix> {
    let (lead, values) = Proposer::new(scene, Some(advice)).aimed(advice, diagnosis, gaps).into_iter().next()?;
    let edits = (lead.write)(&values);
    let (_, root) = scene.workshop.variant(&scene.state.program, &edits)?;
    Some(Fix {
        edits,
        ..Fix::unproven(lead.site, Story::new(scene.workshop, scene.state, &root, &lead, &advice.captions, |span| span))
    })
}

impl Search<'_, '_> {
    /// With its confidence. `best` is the edit that helped most.
    pub fn suspicion(&self, best: Option<&Fix>) -> (Fix, f64) {
        let lineup = &self.original.lineup;
        let lacks = lineup.missing() / lineup.wrong();
        let Some(advice) = self.advice else {
            return match best.filter(|fix| fix.progress > 0.6 || lacks < 0.25) {
                Some(fix) => (fix.clone(), 0.2 + 0.4 * fix.progress.max(0.0)),
                None => (self.lack(), 0.6 * lacks),
            };
        };
        let odds = |fault: Fault| if fault == Fault::MissingBlock { MISSING_ODDS } else { 1.0 };
        let weight = |fix: &Fix| {
            advice.chance(fix.site, Some(fix.fault))
                * odds(fix.fault)
                * (PROGRESS * fix.progress.max(0.0).powi(2)).exp2()
        };
        let scene = Scene::new(self.workshop, self.original);
        let mut others = advice.faults().filter(|(_, fault)| *fault != Fault::MissingBlock).take(3);
        let other = others.find_map(|(diagnosis, _)| carried_out(&scene, advice, diagnosis, self.gaps));
        let all = 1.0 + (MISSING_ODDS - 1.0) * advice.chance_missing() + best.map_or(0.0, weight);
        let heavier = |a: Fix, b: Fix| if weight(&b) > weight(&a) { b } else { a };
        let fix = other.into_iter().chain(best.cloned()).fold(self.lack(), heavier);
        let confidence = 0.85 * (weight(&fix) / all).min(1.0);
        (fix, confidence)
    }

    fn lack(&self) -> Fix {
        let gap = self.gaps.first().map(|gap| gap.bounds(|point| *point));
        let end = self.original.program.blocks(0).last().map_or(0, |block| block.span.end);
        Fix::unproven(Span { file: 0, start: end, end }, Story::of_gap(gap, &self.original.model.surface.bounds))
    }
}
