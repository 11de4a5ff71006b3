//! Finds the best single edit to one state of the program, trying cheap kinds of guess first.

use std::sync::Arc;

use cadreview_task::Progress;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::descent::FOOTHOLD;
use super::forecast::Outlook;
use super::prospects::{Prospect, outlooks};
use super::scene::{Scene, State};
use super::survey::Forecast;
use super::trial::{Bench, Trial};
use crate::advice::Diagnosis;
use crate::edit::Edit;
use crate::gaps::{Gap, gaps};
use crate::lead::{Fault, Lead};
use crate::propose::Proposer;
use crate::reference::Reference;

/// Fixed, so that the answer does not depend on the number of cores.
const BATCH: usize = 4;
const RIVALS: usize = 10;
/// Each guess runs the whole program, so trying every statement of a long one takes the square of its length. So many
/// suspects are tried before larger changes, and so many as rivals of an edit that matches.
const NEAR_SUSPECTS: usize = 100;
const RIVAL_SUSPECTS: usize = 24;
/// An edit whose forecast is less than this share of a matching one's will not match too.
const RIVAL_GAIN: f64 = 0.45;
/// In bits. A match that costs more may have a simpler explanation, so the search goes on.
const PLAUSIBLE: f64 = 13.0;
/// In bits, with its surprise. A favoured match that costs less ends the round at once.
const PLAIN: f64 = 6.5;
/// Leads to which the feedback generator gives more chance than this are tried before all others.
const FAVOURED: f64 = 0.01;
/// The trials that are kept while none matches.
const KEPT: usize = 4;
/// Those of them that are handed on.
const BRANCHES: usize = 3;
/// Below this agreement the poses may be wrong, and so may every forecast.
const ADRIFT: f64 = 0.72;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Effort {
    /// Only the causes that the feedback generator favours.
    Quick,
    Thorough,
}

/// Each with its doubt in bits, best first.
pub type Ranked<'r> = Vec<(f64, Trial<'r>)>;

pub struct Round<'a, 'r> {
    bench: &'a Bench<'a, 'r>,
    proposer: Proposer<'a>,
    references: &'r [Arc<Reference>],
    /// Finished trials that match.
    matches: Vec<Trial<'r>>,
    others: Vec<Trial<'r>>,
    /// The edits that were built, each with its forecast's gain, which tells poses apart.
    tried: FxHashSet<(Vec<Edit>, u64)>,
    /// The least that was forecast for a plausible edit that matches.
    matching_gain: Option<f64>,
}

/// The larger changes to a scene, given what its slips were seen to move.
fn rewrites(scene: &Scene, proposer: &Proposer, slips: &[(Lead, Outlook)], gaps: &[Gap]) -> Vec<Lead> {
    let suspicion = |outlook: &Outlook| outlook.stake.suspicion(&scene.state.lineup);
    let knobs =
        slips.iter().filter(|(lead, _)| lead.is_knob()).sorted_by(|a, b| suspicion(&b.1).total_cmp(&suspicion(&a.1)));
    proposer.rewrites(knobs.map(|(lead, _)| lead), gaps)
}

impl<'a, 'r> Round<'a, 'r> {
    pub fn new(bench: &'a Bench<'a, 'r>, references: &'r [Arc<Reference>]) -> Self {
        Round {
            bench,
            proposer: Proposer::new(bench.scene, bench.advice),
            references,
            matches: Vec::new(),
            others: Vec::new(),
            tried: FxHashSet::default(),
            matching_gain: None,
        }
    }

    /// The edits that match, or else those that help most. `turned` are the same program in other poses.
    pub fn run(mut self, gaps: &[Gap], turned: &[State<'r>], effort: Effort, progress: Progress) -> Ranked<'r> {
        let (scene, advice) = (self.bench.scene, self.bench.advice);
        let is_favoured = |lead: &Lead| advice.is_some_and(|advice| advice.chance_of(lead) > FAVOURED);
        // Another slip may have the same effect, and must have its say as a rival.
        let is_first = |lead: &Lead| is_favoured(lead) || advice.is_some_and(|advice| advice.shares_blame(lead));
        let favoured = self.proposer.slips(usize::MAX).into_iter().filter(is_first).collect_vec();
        let (mut small, mut large) = (outlooks(scene, favoured.clone()), Vec::new());
        let supplies_first = advice.is_some_and(|advice| advice.chance_missing() > 0.5);
        if advice.is_some() {
            progress(0.0, "trying the likeliest causes");
            self.pursue(self.bench.prospects(scene, &small), 2 * BATCH);
            if !self.is_done() && supplies_first {
                self.supply(gaps);
            }
            if !self.is_done() {
                large = outlooks(
                    scene,
                    rewrites(scene, &self.proposer, &small, gaps).into_iter().filter(is_favoured).collect(),
                );
                self.pursue(self.bench.prospects(scene, &large), 2 * BATCH);
            }
            // The generator can be sure and wrong, so only a plain edit spares the other slips their turn.
            let is_plain = |trial: &Trial| trial.price() + self.bench.surprise(&trial.lead) < PLAIN;
            if self.matches.iter().any(is_plain) || effort == Effort::Quick {
                return self.outcome();
            }
        }
        progress(0.1, "trying numbers and conditions");
        let slips = self.proposer.slips(if self.is_done() { RIVAL_SUSPECTS } else { NEAR_SUSPECTS });
        let slips = slips.into_iter().filter(|lead| !is_first(lead)).collect_vec();
        small.extend(outlooks(scene, slips.clone()));
        self.pursue(self.bench.prospects(scene, &small), 12);
        for state in turned {
            if !self.is_done() {
                let other = Scene::new(scene.workshop, state);
                self.pursue(self.bench.prospects(&other, &outlooks(&other, [&favoured[..], &slips].concat())), BATCH);
            }
        }
        if self.is_done() {
            return self.outcome();
        }
        progress(0.25, "trying other shapes and places");
        let others = rewrites(scene, &self.proposer, &small, gaps).into_iter().filter(|lead| !is_favoured(lead));
        large.extend(outlooks(scene, others.collect()));
        self.pursue(self.bench.prospects(scene, &large), 16);
        if !self.is_done() {
            self.pursue(self.aimed(gaps), 2 * BATCH);
        }
        if !self.is_done() {
            let remote = outlooks(scene, self.proposer.remote_slips(NEAR_SUSPECTS));
            self.pursue(self.bench.prospects(scene, &remote), 2 * BATCH);
        }
        // The right edit may fail to match only because one pose is off.
        self.relocate(1, 0.5);
        let (adrift, seen) = (scene.state.lineup.agreement() < ADRIFT, small.into_iter().chain(large).collect_vec());
        for (n, sweeps) in [adrift, !adrift].into_iter().enumerate() {
            if sweeps && self.matches.is_empty() {
                progress(0.5 + 0.25 * n as f64, "trying large changes");
                self.sweep(&seen);
            } else if !sweeps && !self.is_done() && !supplies_first {
                progress(0.5 + 0.25 * n as f64, "looking for missing parts");
                self.supply(gaps);
            }
        }
        self.outcome()
    }

    /// The gaps, and where the code editor would put a missing part.
    fn additions(&self, gaps: &[Gap]) -> Vec<Gap> {
        let missing = Diagnosis { row: 0, fault: Some(Fault::MissingBlock), chance: 1.0 };
        let placed = self.bench.advice.and_then(|advice| self.proposer.placement(advice, &missing, gaps));
        gaps.iter().cloned().chain(placed.map(|placed| Gap::filling(&placed.bounds))).collect()
    }

    fn supply(&mut self, gaps: &[Gap]) {
        let (scene, gaps) = (self.bench.scene, &self.additions(gaps));
        for kind in [Proposer::copies, Proposer::new_shapes] {
            if !self.is_done() && scene.state.lineup.missing() > 0.15 * scene.state.lineup.wrong() {
                self.pursue(self.bench.prospects(scene, &outlooks(scene, kind(&self.proposer, gaps))), 2 * BATCH);
            }
        }
    }

    /// The likeliest diagnoses at the code editor's values. They need no line that a forecast could follow.
    fn aimed(&self, gaps: &[Gap]) -> Vec<Prospect<'r>> {
        let Some(advice) = self.bench.advice else { return Vec::new() };
        let diagnoses = advice.faults().take(BATCH).filter(|(diagnosis, _)| diagnosis.chance > 0.03);
        let aimed =
            diagnoses.flat_map(|(diagnosis, _)| self.proposer.aimed(advice, diagnosis, gaps).into_iter().take(2));
        let views = &self.bench.scene.survey.views;
        let forecast = |values| Forecast { values, gain: self.bench.scene.state.lineup.wrong(), views: views.clone() };
        aimed.map(|(lead, values)| Prospect { lead, forecast: forecast(values), class: None }).collect()
    }

    /// Looks for a simple edit that makes the same solid as `target`. A solid shows what pictures hide.
    /// Only edits that may cost less than `bits`, with their surprise, are looked at.
    pub fn imitate(mut self, target: &State<'r>, bits: f64) -> Ranked<'r> {
        let (bench, Scene { workshop, state, .. }) = (self.bench, self.bench.scene);
        let cheap = |mut leads: Vec<Lead>| {
            leads.retain(|lead| lead.least_price() + bench.surprise(lead) < bits);
            leads
        };
        if cheap(self.proposer.slips(usize::MAX)).is_empty() {
            return Vec::new();
        }
        let solid = Reference::of_model(&target.model, target.lineup.resolution_mm());
        let poses = solid.locate(&state.model, workshop.deadline);
        let limit = 2.0 * poses[0].comparison.wrong();
        for pose in poses.into_iter().filter(|pose| pose.comparison.wrong() <= limit).take(2) {
            let State { program, root, model, .. } = (*state).clone();
            let copy = State { program, root, model, lineup: crate::lineup::Lineup(vec![pose]) };
            let scene = Scene::new(workshop, &copy);
            let proposer = Proposer::new(&scene, None);
            let slips = outlooks(&scene, cheap(proposer.slips(2 * RIVAL_SUSPECTS)));
            let for_real = |found: Vec<Prospect>| {
                let likely = found.into_iter().filter(|prospect| prospect.forecast.gain > 0.3 * copy.lineup.wrong());
                let posed = |Prospect { lead, forecast, class }: Prospect| {
                    let views = target.lineup.views().iter().map(|view| view.through(&forecast.views[0])).collect();
                    Prospect { lead, forecast: Forecast { values: forecast.values, gain: forecast.gain, views }, class }
                };
                likely.map(posed).collect()
            };
            self.pursue(for_real(self.bench.prospects(&scene, &slips)), 2 * BATCH);
            if !self.is_done() {
                let larger = rewrites(&scene, &proposer, &slips, &gaps(&copy.lineup, &copy.model));
                let larger = outlooks(&scene, cheap(larger));
                self.pursue(for_real(self.bench.prospects(&scene, &larger)), 2 * BATCH);
            }
            if self.is_done() {
                break;
            }
        }
        self.others.clear();
        self.outcome()
    }

    fn is_done(&self) -> bool {
        self.matches.iter().any(|trial| trial.price() < PLAUSIBLE)
    }

    fn pursue(&mut self, mut waiting: Vec<Prospect<'r>>, most_trials: usize) {
        if let Some(gain) = self.matching_gain {
            waiting.retain(|prospect| prospect.forecast.gain > RIVAL_GAIN * gain);
        }
        let mut classes = Vec::new();
        for _ in 0..most_trials / BATCH {
            let mut count = 0;
            let is_next = |prospect: &mut Prospect| {
                let next = count < BATCH && prospect.class.is_none_or(|class| !classes.contains(&class));
                count += usize::from(next);
                classes.extend(prospect.class.filter(|_| next));
                next
            };
            let batch = waiting.extract_if(.., is_next).collect_vec();
            if let Some(gain) = self.try_all(&batch) {
                self.matching_gain = self.matching_gain.or(self.is_done().then_some(gain));
                return self.try_rivals(waiting, gain);
            }
        }
    }

    /// Once something matches: whatever else might, and be simpler.
    fn try_rivals(&mut self, mut waiting: Vec<Prospect<'r>>, gain: f64) {
        let Some(best) = self.matches.iter().min_by(|a, b| a.price().total_cmp(&b.price())) else { return };
        let views = best.state.lineup.views();
        waiting.retain(|Prospect { lead, forecast, .. }| {
            forecast.gain > gain * if lead.knobs.is_empty() { RIVAL_GAIN } else { 0.7 }
                && lead.least_price() < best.price() + 3.0
        });
        waiting.truncate(RIVALS);
        let forecast = Forecast { values: Vec::new(), gain, views };
        // Moving a stray part out of sight also matches, so a deletion may cost more and still be the better fix.
        let allowance = |lead: &Lead| if lead.fault == Some(Fault::RedundantBlock) { 3.0 } else { -2.0 };
        let plain = self.proposer.plain_edits_around(best.lead.site).into_iter();
        let plain = plain.filter(|lead| lead.least_price() < best.price() + allowance(lead));
        waiting.extend(plain.map(|lead| Prospect { lead, forecast: forecast.clone(), class: None }));
        self.try_all(&waiting);
    }

    /// The least forecast gain among those that came to match.
    fn try_all(&mut self, prospects: &[Prospect<'r>]) -> Option<f64> {
        let bench = self.bench;
        // Forecasts against a solid are exact, so a rival that is far off at first is no rival.
        let wants_close = self.is_done() && bench.scene.has_shape();
        let run = |Prospect { lead, forecast, .. }: &Prospect<'r>| {
            let trial = bench.settled(bench.attempt(lead, &forecast.values, &forecast.views)?);
            let first = bench.progress(&trial);
            let least = if wants_close { 0.5 } else { -0.1 - 0.12 * lead.knobs.len() as f64 };
            let trial = if first > least { bench.improved(trial) } else { trial };
            log::debug!("forecast {:.0}, then {first:.2}, then {}", forecast.gain, bench.describe(&trial));
            Some((forecast.gain, trial))
        };
        let is_new =
            |it: &&Prospect| self.tried.insert(((it.lead.write)(&it.forecast.values), it.forecast.gain.to_bits()));
        let new = prospects.iter().filter(is_new).collect_vec();
        let trials: Vec<_> = new.into_par_iter().with_max_len(1).filter_map(run).collect();
        let gain = trials.iter().filter(|(_, trial)| trial.matches()).map(|(gain, _)| *gain).reduce(f64::min);
        self.keep(trials.into_iter().map(|(_, trial)| trial).collect());
        gain
    }

    fn keep(&mut self, trials: Vec<Trial<'r>>) {
        let (matches, others): (Vec<_>, Vec<_>) = trials.into_iter().partition(Trial::matches);
        let finished = matches.into_par_iter().with_max_len(1).flat_map_iter(|trial| self.bench.finished(trial));
        self.matches.extend(finished.collect::<Vec<_>>());
        self.others.extend(others);
        let wrong = self.bench.scene.state.lineup.wrong();
        let burden = |trial: &Trial| {
            trial.cost()
                + trial.state.lineup.wrong()
                + wrong * 0.008 * (trial.lead.least_price().min(40.0) + self.bench.surprise(&trial.lead))
        };
        self.others.sort_by(|a, b| burden(a).total_cmp(&burden(b)));
        let distinct = self.others.drain(..).unique_by(|trial| (trial.lead.site, trial.lead.fault));
        self.others = distinct.take(KEPT).collect();
    }

    fn sweep(&mut self, seen: &[(Lead, Outlook<'r>)]) {
        let bench = self.bench;
        self.pursue(bench.sweep(seen), 2 * BATCH);
        if bench.scene.state.lineup.agreement() < 0.85 {
            self.relocate(2, f64::MIN);
        }
    }

    /// While nothing matches, searches all poses afresh for the best trials, if they made `least` progress.
    fn relocate(&mut self, count: usize, least: f64) {
        let bench = self.bench;
        if !self.matches.is_empty() || self.others.first().is_none_or(|best| bench.progress(best) < least) {
            return;
        }
        let relocate = |mut trial: Trial<'r>| {
            let before = trial.cost();
            trial.state.lineup =
                trial.state.lineup.relocated(self.references, &trial.state.model, bench.scene.workshop.deadline);
            if trial.cost() < before { bench.improved(trial) } else { trial }
        };
        let relocated = self.others.drain(..count.min(self.others.len())).map(relocate).collect();
        self.keep(relocated);
    }

    fn outcome(self) -> Ranked<'r> {
        let Round { bench, matches, others, .. } = self;
        if matches.is_empty() {
            let count = if bench.advice.is_some() { BRANCHES } else { 1 };
            let best = others.into_iter().enumerate().filter(|(n, trial)| *n == 0 || bench.progress(trial) > FOOTHOLD);
            let simplest = |(_, trial)| {
                let spellings = bench.finished(trial);
                bench.doubts(&spellings).into_iter().zip(spellings).min_by(|a, b| a.0.total_cmp(&b.0))
            };
            let found: Ranked = best.take(count).collect_vec().into_par_iter().filter_map(simplest).collect();
            found.iter().for_each(|(_, trial)| log::debug!("goes on from {}", bench.describe(trial)));
            return found;
        }
        let matches = bench.on_equal_terms(matches, others);
        matches.iter().for_each(|trial| log::debug!("finished at {}", bench.describe(trial)));
        let ranked = bench.doubts(&matches).into_iter().zip(matches).sorted_by(|a, b| a.0.total_cmp(&b.0));
        ranked.unique_by(|(_, trial)| trial.edits()).collect()
    }
}
