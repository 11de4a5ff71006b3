//! The search for edits: forecast many guesses, build the best few, and repeat on what is left.

mod descent;
mod exact;
mod finish;
mod forecast;
mod hunch;
mod prospects;
mod round;
mod scene;
mod survey;
mod swarm;
mod sweep;
mod trial;

use std::sync::Arc;

use cadreview_geometry::Span;
use cadreview_scad::Program;
use cadreview_task::Progress;
pub use exact::{faults, meeting};
pub use finish::DISTINCT;
pub use hunch::carried_out;
pub use scene::{Scene, State};
pub use survey::{Forecast, Sample, Stake, Survey, Swarms, best_two};
pub use trial::WINDOW;

use self::descent::Step;
use self::round::Round;
use self::trial::{Bench, Trial};
use crate::advice::{Advice, Captions};
use crate::edit::{Edit, Origin, edited, original_offset, trace_back};
use crate::feedback;
use crate::gaps::Gap;
use crate::lead::Fault;
use crate::lineup::{Lineup, Spares};
use crate::reference::Reference;
use crate::workshop::Workshop;

/// An edit that removes less than this share of what is wrong is not worth building on.
pub const HELPS: f64 = 0.25;
/// In bits: a fix that costs more is checked for a simpler one with the same effect.
const SIMPLE: f64 = 13.0;
/// In bits: so is one that surprises the feedback generator more.
const UNEXPECTED: f64 = 2.5;
/// Unless it ends in a match, a further edit that removes less than this share is more likely fitting noise.
pub const SLIGHT: f64 = 0.05;
const MOST_ALTERNATIVES: usize = 3;

/// A change in the terms of the original program.
#[derive(Clone)]
pub struct Fix {
    pub fault: Fault,
    pub site: Span,
    pub edits: Vec<Edit>,
    pub story: feedback::Story,
    /// The share of what was wrong that it removed.
    pub progress: f64,
    /// Its share of the likelihood among the changes that did as well.
    pub share: f64,
    pub alternatives: Vec<Fix>,
    /// Whether other values, or another edit, would match too and give another solid.
    pub is_open: bool,
}

impl Fix {
    /// A place at fault, with no edit.
    pub fn unproven(site: Span, story: feedback::Story) -> Fix {
        Fix {
            fault: story.fault,
            site,
            edits: Vec::new(),
            story,
            progress: 0.0,
            share: 1.0,
            alternatives: Vec::new(),
            is_open: false,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Search<'a, 'r> {
    pub workshop: &'a Workshop<'a>,
    pub references: &'r [Arc<Reference>],
    pub spares: &'a Spares<'r>,
    pub original: &'a State<'r>,
    /// Both are of the original.
    pub gaps: &'a [Gap],
    pub advice: Option<&'a Advice>,
}

impl<'r> Search<'_, 'r> {
    /// The fixes, and how the program lines up with all of them. The first may help only a little.
    /// `turned` are the original in other poses.
    pub fn run(&self, turned: &[State<'r>], progress: Progress) -> (Vec<Fix>, Lineup<'r>) {
        if self.original.lineup.matches() {
            return (Vec::new(), self.original.lineup.clone());
        }
        let Some(Step { fixes, state: target, price, surprise, .. }) = self.descend(turned, progress) else {
            return (Vec::new(), self.original.lineup.clone());
        };
        // Against a solid, every simple edit has had its turn already.
        let is_roundabout = price > SIMPLE
            || surprise > UNEXPECTED && !self.original.lineup.has_shape()
            || fixes.len() > 1
            || fixes.iter().any(|fix| fix.fault == Fault::MissingBlock);
        if is_roundabout && target.lineup.wrong() < 0.35 * self.original.lineup.wrong() {
            progress(0.95, "looking for a simpler fix");
            let scene = Scene::new(self.workshop, self.original);
            let bench = Bench { scene: &scene, spares: self.spares, advice: self.advice };
            let most = if target.lineup.matches() { price + surprise } else { f64::INFINITY };
            let trials = Round::new(&bench, self.references).imitate(&target, most);
            let simpler = trials.first().filter(|(_, best)| best.price() + bench.surprise(&best.lead) < most);
            if let Some(((_, best), fixes)) = simpler.zip(self.with_best(&[], &bench, &trials)) {
                return (fixes, best.state.lineup.clone());
            }
        }
        self.pruned(fixes, target.lineup)
    }

    /// The fixes so far with the best trial among them.
    fn with_best(&self, fixes: &[Fix], bench: &Bench, trials: &[(f64, Trial)]) -> Option<Vec<Fix>> {
        let ((least, best), rivals) = trials.split_first()?;
        let earlier: Vec<Edit> = fixes.iter().flat_map(|fix| fix.edits.clone()).collect();
        let mut fixes = fixes.to_vec();
        if let Some(mut fix) = self.fix(&earlier, bench, best) {
            let close = rivals.iter().filter(|(doubt, other)| doubt - least < 5.0 && other.is_other_edit_than(best));
            let elsewhere = close.clone().filter(|(_, other)| other.lead.site != best.lead.site);
            fix.share = 1.0 / (1.0 + elsewhere.map(|(doubt, _)| (least - doubt).exp2()).sum::<f64>());
            fix.alternatives =
                close.filter_map(|(_, other)| self.fix(&earlier, bench, other)).take(MOST_ALTERNATIVES).collect();
            fix.is_open = bench.is_open(best) || rivals.iter().any(|(_, other)| bench.is_rival(best, other));
            fixes.push(fix);
        } else {
            // It corrects an earlier fix, which stays one finding.
            for edit in best.edits().into_iter().rev() {
                let [Origin::Inserted(n, from), Origin::Inserted(_, to)] = trace_back(&earlier, edit.span)? else {
                    return None;
                };
                let fix = fixes.iter_mut().find(|fix| fix.edits.iter().any(|own| own.span == earlier[n].span))?;
                fix.alternatives.clear();
                fix.edits.iter_mut().find(|own| own.span == earlier[n].span)?.text.replace_range(from..to, &edit.text);
            }
        }
        Some(fixes)
    }

    /// `None` if the trial touches what an earlier edit wrote.
    fn fix(&self, earlier: &[Edit], bench: &Bench, trial: &Trial) -> Option<Fix> {
        let rebased = |edit: Edit| match trace_back(earlier, edit.span)? {
            [Origin::Original(start), Origin::Original(end)] => {
                Some(Edit::replace(Span { start, end, ..edit.span }, edit.text))
            }
            _ => None,
        };
        let edits = trial.edits().into_iter().map(rebased).collect::<Option<_>>()?;
        let back = |span: Span| {
            let [start, end] = [span.start, span.end].map(|offset| original_offset(earlier, span.file, offset));
            Span { start, end, ..span }
        };
        let none = Captions::default();
        let captions = bench.advice.map_or(&none, |advice| &advice.captions);
        let story = feedback::Story::new(
            bench.scene.workshop,
            bench.scene.state,
            &trial.state.root,
            &trial.lead,
            captions,
            back,
        );
        let (fault, site) = (story.fault, back(trial.lead.site));
        Some(Fix {
            fault,
            site,
            edits,
            story,
            progress: bench.progress(trial),
            share: 1.0,
            alternatives: Vec::new(),
            is_open: false,
        })
    }

    /// The program with these fixes, rebuilt from its text and lined up from the given poses.
    pub fn rebuilt(&self, fixes: &[Fix], from: &Lineup<'r>, workshop: &Workshop) -> Option<State<'r>> {
        let edits: Vec<Edit> = fixes.iter().flat_map(|fix| fix.edits.clone()).collect();
        let program: Program = edited(&self.original.program, &edits).ok()?;
        let root = program.evaluate(workshop.deadline).ok()?.root;
        let model = workshop.build(&root)?;
        let lineup = Lineup::resumed(&from.views(), &model);
        Some(State { program, root: root.into(), model: model.into(), lineup })
    }

    /// Without the fixes that a later one made needless, or that only chip at a remainder.
    fn pruned(&self, mut fixes: Vec<Fix>, mut lineup: Lineup<'r>) -> (Vec<Fix>, Lineup<'r>) {
        let rebuilt =
            |fixes: &[Fix], from: &Lineup<'r>| self.rebuilt(fixes, from, self.workshop).map(|state| state.lineup);
        for n in (0..fixes.len().saturating_sub(1)).rev() {
            let fewer = [&fixes[..n], &fixes[n + 1..]].concat();
            if let Some(without) = rebuilt(&fewer, &lineup).filter(Lineup::matches) {
                (fixes, lineup) = (fewer, without);
            }
        }
        while fixes.len() > 1 && !lineup.matches() {
            let is_as_good =
                |without: &Lineup| without.wrong() - lineup.wrong() < SLIGHT * self.original.lineup.wrong();
            let Some(without) = rebuilt(&fixes[..fixes.len() - 1], &lineup).filter(is_as_good) else {
                break;
            };
            fixes.pop();
            lineup = without;
        }
        (fixes, lineup)
    }
}
