//! Making a program's numbers meet the written dimensions exactly, where its lines match already.

use itertools::Itertools;
use rayon::prelude::*;

use super::Search;
use super::scene::{Scene, State};
use super::trial::{Bench, Trial};
use crate::drawing::Check;
use crate::evidence::Evidence;
use crate::lead::Lead;
use crate::lineup::Lineup;
use crate::model::Model;
use crate::numbers::{roundest, roundings};
use crate::propose::Proposer;
use crate::search::Fix;

const MOST_ROUNDS: usize = 4;
const MOST_TRIED: usize = 8;

/// Which dimensions are off. One that an edit has moved must be met exactly, and not merely within its tolerance.
pub fn faults(evidence: &Evidence, lineup: &Lineup, model: &Model, original: &[Check]) -> (Vec<Check>, Vec<usize>) {
    let checks = evidence.checks(lineup, model);
    let is_off = |&n: &usize| {
        let (callout, Some(size)) = (&evidence.callouts[n], checks[n].measured()) else { return false };
        let is_moved = original[n].measured().is_none_or(|was| (was - size).abs() > 1e-6);
        let is_inexact = callout.dimension.limits != [0.0; 2]
            && callout.allows(callout.expected(), model)
            && !callout.is_written(size, model);
        checks[n].disagrees() && checks[n].count.is_none() || is_moved && is_inexact
    };
    let off = (0..checks.len()).filter(is_off).collect();
    (checks, off)
}

impl<'r> Search<'_, 'r> {
    /// The fixes with those that the dimensions ask for, and the program with all of them.
    pub fn trued(
        &self,
        mut fixes: Vec<Fix>,
        mut state: State<'r>,
        evidence: &Evidence,
        original: &[Check],
    ) -> (Vec<Fix>, State<'r>) {
        for _ in 0..MOST_ROUNDS {
            let (checks, off) = faults(evidence, &state.lineup, &state.model, original);
            let Some(&first) = off.first().filter(|_| state.lineup.matches()) else { break };
            self.workshop.adopt(&state.root);
            let scene = Scene::new(self.workshop, &state);
            let bench = Bench { scene: &scene, spares: self.spares, advice: None };
            let knobs = Proposer::new(&scene, None).slips(usize::MAX).into_iter().filter(Lead::is_knob).collect_vec();
            let promising = knobs.into_par_iter().filter_map(|lead| promise(&scene, lead, evidence, &checks, first));
            let promising = promising
                .collect::<Vec<_>>()
                .into_iter()
                .sorted_by(|a, b| a.0.total_cmp(&b.0))
                .take(MOST_TRIED)
                .collect_vec();
            let tried = promising.into_par_iter().filter_map(|(_, lead, values)| {
                let trials = values
                    .iter()
                    .filter_map(|&value| bench.attempt(&lead, &[value], &scene.survey.views))
                    .filter(Trial::matches);
                let (left, trial) = trials
                    .map(|trial| (faults(evidence, &trial.state.lineup, &trial.state.model, original).1, trial))
                    .find(|(left, _)| !left.contains(&first))?;
                // Mending an edit that is already made is cheaper than any new one.
                let is_mended =
                    self.fix(&fixes.iter().flat_map(|fix| fix.edits.clone()).collect_vec(), &bench, &trial).is_none();
                let misfit = 2.5 * (trial.cost() - state.lineup.cost()) / bench.slack(&trial);
                (left.len() < off.len())
                    .then(|| (20.0 * left.len() as f64 + misfit + if is_mended { -5.0 } else { trial.price() }, trial))
            });
            let mut ranked = tried.collect::<Vec<_>>().into_iter().sorted_by(|a, b| a.0.total_cmp(&b.0)).collect_vec();
            let Some(mut more) = self.with_best(&fixes, &bench, &ranked) else { break };
            if let Some(new) = more.get_mut(fixes.len()) {
                new.story.by_dimension(&evidence.callouts[first], &checks[first]);
                new.is_open = false;
            }
            let next = ranked.swap_remove(0).1.state;
            drop(scene);
            (fixes, state) = (more, next);
        }
        (fixes, state)
    }
}

/// How unlikely a knob is to be at fault, and the values that would make the dimension `wanted` right, roundest first.
fn promise(
    scene: &Scene,
    lead: Lead,
    evidence: &Evidence,
    checks: &[Check],
    wanted: usize,
) -> Option<(f64, Lead, Vec<f64>)> {
    let rates = scene.rates(&lead, checks.iter().map(|check| check.gauges.first()))?;
    let (left, values) = meeting(evidence, checks, &scene.state.model, wanted, &rates, lead.start()[0])?;
    let values = values.into_iter().filter(|value| lead.admits(&[*value])).take(3).collect_vec();
    Some((20.0 * left as f64 + (lead.price)(&[*values.first()?]), lead, values))
}

/// For a number that is now `start` and changes the dimensions at these rates: how many it leaves broken when it meets
/// the dimension `wanted`, and the values that do, roundest first.
pub fn meeting(
    evidence: &Evidence,
    checks: &[Check],
    model: &Model,
    wanted: usize,
    rates: &[f64],
    start: f64,
) -> Option<(usize, Vec<f64>)> {
    let (callout, rate) = (&evidence.callouts[wanted], Some(rates[wanted]).filter(|rate| rate.abs() > 0.05)?);
    let middle = callout.dimension.limits.iter().sum::<f64>() / 2.0 * callout.unit.millimetres();
    let target = callout.expected() + if callout.allows(callout.expected(), model) { 0.0 } else { middle };
    let change = (target - checks[wanted].measured()?) / roundest(rate, 2e-3 * rate.abs());
    let is_off = |(n, check): (usize, &Check)| {
        check.measured().is_some_and(|size| !evidence.callouts[n].allows(size + rates[n] * change, model))
    };
    let left = checks.iter().enumerate().filter(|entry| is_off(*entry)).count();
    // The written figure may itself be rounded, so a rounder value that gives it comes first.
    let window = 0.5 * 0.1_f64.powi(callout.dimension.decimals.max(2)) * callout.unit.millimetres() / rate.abs();
    let window = if callout.unit == cadreview_drawing::Unit::Inch { 0.0 } else { window };
    Some((left, roundings(start + change, window, 1e-4))).filter(|(_, values)| !values.is_empty())
}
