//! Edit upon edit, for a program with several errors. The edit that helps most at first is not always one of the right
//! ones, so the next best are followed too, as far as the networks' likeliest causes lead.

use cadreview_task::Progress;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::round::{Effort, Round};
use super::trial::Bench;
use super::{Fix, HELPS, SIMPLE, Scene, Search, State};
use crate::advice::Advice;
use crate::gaps::gaps;

const MOST_EDITS: usize = 5;
const THOROUGH_ROUNDS: usize = 4;
/// After each thorough one.
const QUICK_ROUNDS: usize = 7;
/// A simple edit that removes this share is worth building on, since it may mend the least of several errors.
pub const FOOTHOLD: f64 = 0.1;

/// In pixels of line for each bit: what a dear edit must remove, unless it is the first.
const WORTH: f64 = 2.5;

/// The program after some edits.
#[derive(Clone)]
pub struct Step<'r> {
    pub fixes: Vec<Fix>,
    pub state: State<'r>,
    /// In bits.
    pub price: f64,
    pub surprise: f64,
    depth: usize,
    helps: bool,
    /// The most that has been spent on going further from here.
    spent: Option<Effort>,
}

impl Step<'_> {
    fn burden(&self) -> f64 {
        self.state.lineup.wrong() * ((self.price + 2.0 * self.surprise) / 80.0).exp2()
    }

    fn is_open_to(&self, effort: Effort) -> bool {
        self.helps && self.depth < MOST_EDITS && self.spent < Some(effort)
    }
}

impl<'r> Search<'_, 'r> {
    /// The step that matches, or else the best. A first one may help only a little. `turned` are the original in other poses.
    pub(super) fn descend(&self, turned: &[State<'r>], progress: Progress) -> Option<Step<'r>> {
        let start = Step {
            fixes: Vec::new(),
            state: self.original.clone(),
            price: 0.0,
            surprise: 0.0,
            depth: 0,
            helps: true,
            spent: None,
        };
        let (mut steps, mut seen) = (vec![start], FxHashSet::default());
        let quick = if self.advice.is_some() { QUICK_ROUNDS } else { 0 };
        let efforts =
            (0..THOROUGH_ROUNDS).flat_map(|_| [Effort::Thorough].into_iter().chain(vec![Effort::Quick; quick]));
        let mut thorough = 0;
        for effort in efforts {
            let is_next = |(n, step): &(usize, &Step)| step.is_open_to(effort) && (effort == Effort::Quick || *n == 0);
            let Some((n, _)) = steps.iter().enumerate().find(is_next).filter(|_| !self.workshop.deadline.passed())
            else {
                continue;
            };
            steps[n].spent = Some(effort);
            let is_thorough = effort == Effort::Thorough;
            let report = |share: f64, text: &str| {
                progress(1.0 - 0.4_f64.powi(thorough) * (1.0 - 0.6 * share * f64::from(is_thorough)), text);
            };
            let mut next = self.steps_from(&steps[n], effort, turned, &report);
            thorough += i32::from(is_thorough);
            if let Some(done) = next.iter().position(|step| step.state.lineup.matches()) {
                return Some(next.swap_remove(done));
            }
            steps.retain(|step| step.depth > 0);
            let is_first = steps.is_empty();
            steps.extend(
                next.into_iter().filter(|step| (step.helps || is_first) && seen.insert(step.state.root.shape_hash())),
            );
            steps.sort_by(|a, b| (!a.helps).cmp(&!b.helps).then(a.burden().total_cmp(&b.burden())));
        }
        steps.into_iter().find(|step| step.depth > 0)
    }

    fn steps_from(&self, from: &Step<'r>, effort: Effort, turned: &[State<'r>], progress: Progress) -> Vec<Step<'r>> {
        let (state, is_start) = (&from.state, from.depth == 0);
        self.workshop.adopt(&state.root);
        let scene = Scene::new(self.workshop, state);
        let gaps = if is_start { self.gaps.to_vec() } else { gaps(&state.lineup, &state.model) };
        let later = (!is_start).then(|| Advice::new(&scene, &gaps)).flatten();
        let bench =
            Bench { scene: &scene, spares: self.spares, advice: if is_start { self.advice } else { later.as_ref() } };
        let trials =
            Round::new(&bench, self.references).run(&gaps, if is_start { turned } else { &[] }, effort, progress);
        // Edits that match are rivals for one finding. Others are each a way to go on.
        let is_matched = trials.first().is_some_and(|(_, best)| best.matches());
        let step = |rivals: &[(f64, super::trial::Trial<'r>)]| {
            let best = &rivals[0].1;
            let removed = state.lineup.wrong() - best.state.lineup.wrong();
            // Enough small shapes explain any noise.
            (is_start || best.price() < SIMPLE || removed > WORTH * best.price()).then_some(())?;
            Some(Step {
                surprise: from.surprise + bench.surprise(&best.lead),
                fixes: self.with_best(&from.fixes, &bench, rivals)?,
                state: best.state.clone(),
                price: from.price + best.price(),
                depth: from.depth + 1,
                helps: bench.progress(best) > if best.price() < SIMPLE { FOOTHOLD } else { HELPS },
                spent: None,
            })
        };
        trials.chunks(if is_matched { trials.len() } else { 1 }).filter_map(step).collect_vec()
    }
}
