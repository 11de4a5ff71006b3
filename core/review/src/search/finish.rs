//! Turning fitted numbers into the edit that the author would have made.

use itertools::{Itertools, iproduct};
use rayon::prelude::*;

use super::scene::State;
use super::trial::{Bench, Trial, WINDOW, pushed, speed_of};
use crate::lead::Fault;
use crate::lineup::Lineup;
use crate::numbers::{bits, roundest, roundings};
use crate::reference::{Sighting, View};

/// In pixels: how far an end is pushed to see whether it is free.
const PUSH: f64 = 5.0;
/// As a share of the diagonal: solids this far apart are different parts.
pub const DISTINCT: f64 = 0.008;

/// A knob that moves nothing visible is taken to be a length of this speed.
fn or_as_lengths(speeds: Vec<f64>, length: f64) -> Vec<f64> {
    speeds.into_iter().map(|speed| if speed > 0.0 { speed } else { length }).collect()
}

impl<'r> Bench<'_, 'r> {
    pub fn slack(&self, trial: &Trial) -> f64 {
        self.scene.state.lineup.slack(&trial.state.lineup)
    }

    /// The matches, each in the poses of the one that fits best if those suit it better. Those `others` join them that
    /// match in these poses: at the limit of noise, a hair decides.
    pub fn on_equal_terms(&self, matches: Vec<Trial<'r>>, others: Vec<Trial<'r>>) -> Vec<Trial<'r>> {
        let Some(best) = matches.iter().min_by(|a, b| a.cost().total_cmp(&b.cost())) else { return matches };
        let (views, least, slack) = (best.state.lineup.views(), best.cost(), self.slack(best));
        let reposed = |mut trial: Trial<'r>| {
            let matched = trial.matches();
            let other =
                (!matched || trial.cost() > least + slack / 4.0).then(|| Lineup::resumed(&views, &trial.state.model));
            if let Some(lineup) = other.filter(|lineup| lineup.matches() && (!matched || lineup.cost() < trial.cost()))
            {
                trial.state.lineup = lineup;
            }
            match (matched, trial.matches()) {
                (true, _) => vec![trial],
                (false, true) => self.finished(trial),
                (false, false) => Vec::new(),
            }
        };
        let near = others.into_iter().filter(|trial| self.progress(trial) > 0.5);
        matches.into_iter().chain(near).collect_vec().into_par_iter().flat_map_iter(reposed).collect()
    }

    /// In bits: how unlikely each trial is, by its edit and by how much worse it fits than the best.
    pub fn doubts(&self, trials: &[Trial]) -> Vec<f64> {
        let Some(best) = trials.iter().min_by(|a, b| a.cost().total_cmp(&b.cost())) else { return Vec::new() };
        // Hiding a part, or laying it on its twin, is a poor way of deleting it.
        let hides = |trial: &Trial| {
            let removes = |other: &Trial| {
                other.lead.fault == Some(Fault::RedundantBlock) && other.lead.site.contains(trial.lead.site)
            };
            !matches!(trial.lead.fault, Some(Fault::RedundantBlock | Fault::Logic)) && trials.iter().any(removes)
        };
        let misfit = |trial: &Trial| 2.5 * (trial.cost() - best.cost()) / self.slack(best);
        let doubt = |(trial, unseen): (&Trial, f64)| {
            trial.price() + self.surprise(&trial.lead) + misfit(trial) + unseen + 5.0 * f64::from(hides(trial))
        };
        trials.iter().zip(self.unseen_changes(trials)).map(doubt).collect()
    }

    /// In bits. All these change what shows, so one that changes more surface alters what nobody asked about.
    fn unseen_changes(&self, trials: &[Trial]) -> Vec<f64> {
        let model = &self.scene.state.model;
        if trials.len() < 2 || self.scene.has_shape() {
            return vec![0.0; trials.len()];
        }
        let changed =
            |trial: &Trial| model.area_apart(&trial.state.model, DISTINCT * model.diagonal()) + model.area() / 1000.0;
        let areas: Vec<f64> = trials.par_iter().map(changed).collect();
        let least = areas.iter().copied().fold(f64::MAX, f64::min);
        areas.iter().map(|area| (2.0 * (area / least).log2()).min(4.0)).collect()
    }

    /// Whether other values match as well and give another solid, as with the depth of a hole seen from above.
    pub fn is_open(&self, trial: &Trial<'r>) -> bool {
        let State { model, lineup, .. } = &trial.state;
        if trial.values.is_empty() || !trial.matches() || !lineup.has_blind_side() {
            return false;
        }
        let (speeds, limit) =
            (or_as_lengths(self.polished(trial, 1.5).1, lineup.pixels_per_mm()), trial.cost() + self.slack(trial));
        // The speed of a knob whose effect is nearly all hidden is only noise, so a share of its value is tried too.
        let steps = |knob: usize| [3.0 * DISTINCT * lineup.span() / speeds[knob], 0.15 * trial.values[knob]];
        iproduct!(0..speeds.len(), 0..2, [-1.0, 1.0]).collect_vec().into_par_iter().any(|(knob, n, sign)| {
            let mut values = trial.values.clone();
            values[knob] += sign * steps(knob)[n];
            self.retry(trial, &values).is_some_and(|other| {
                other.matches()
                    && other.cost() <= limit
                    && model.area_apart(&other.state.model, DISTINCT * model.diagonal()) > 0.0
            })
        })
    }

    /// Whether an edit that is nearly as simple gives the same drawing and another solid. Edges in line hide one another.
    pub fn is_rival(&self, best: &Trial, other: &Trial) -> bool {
        let State { model, lineup, .. } = &best.state;
        let is_on_sheet = |it: &Sighting| matches!(it.view, View::Picture(view) if view.picture.paper.is_some());
        lineup.0.iter().all(is_on_sheet)
            && other.matches()
            && other.price() < best.price() + 6.0
            && model.area_apart(&other.state.model, DISTINCT * model.diagonal()) > 0.0
    }

    /// The roundest values that fit as well, and each spelling without a number that does.
    pub fn finished(&self, mut trial: Trial<'r>) -> Vec<Trial<'r>> {
        if trial.values.is_empty() {
            return vec![trial];
        }
        let precision = if self.scene.has_shape() { 0.02 } else { 0.15 };
        let mut speeds = Vec::new();
        for _ in 0..3 {
            let (forecast, found) = self.polished(&trial, 1.5);
            speeds = found;
            let moved =
                (0..speeds.len()).any(|i| (forecast.values[i] - trial.values[i]).abs() * speeds[i] > precision / 2.0);
            let next = moved.then(|| self.attempt(&trial.lead, &forecast.values, &forecast.views)).flatten();
            match next.filter(|next| next.cost() < trial.cost() && next.matches() >= trial.matches()) {
                Some(next) => trial = next,
                None => break,
            }
        }
        let speeds = or_as_lengths(speeds, trial.state.lineup.pixels_per_mm() / 4.0);
        for cousin in std::mem::take(&mut trial.lead.cousins) {
            let other = self.attempt(&cousin, &trial.values, &trial.state.lineup.views());
            let slack = self.slack(&trial);
            let is_simpler = |other: &Trial| {
                other.matches() && other.price() < trial.price() - 3.0 && other.cost() < trial.cost() + slack
            };
            trial = other.filter(|other| other.cost() < trial.cost() - slack || is_simpler(other)).unwrap_or(trial);
        }
        let (limit, matched) = (trial.cost() + self.slack(&trial), trial.matches());
        let fits = |other: &Trial| other.cost() <= limit && other.matches() >= matched;
        let mut found = self.spelled(&trial, speeds[0]);
        found.retain(|other| if matched { other.matches() } else { fits(other) });
        let trial = self.rounded(trial, &speeds, precision, &fits);
        found.extend(self.rounder(&trial, &speeds).filter(Trial::matches));
        found.extend([self.pushed(trial, &speeds, &fits)].into_iter().filter(|trial| !trial.edits().is_empty()));
        found
    }

    /// A much rounder value that lies just outside the window. A pose may have taken up the difference.
    fn rounder(&self, trial: &Trial<'r>, speeds: &[f64]) -> Option<Trial<'r>> {
        let (&[value], true) = (&trial.values[..], trial.matches()) else { return None };
        let round = Some(roundest(value, 3.0 * WINDOW / speeds[0])).filter(|&round| bits(round) < bits(value) - 2.0)?;
        self.retry(trial, &[round]).map(|other| self.settled(other))
    }

    fn spelled(&self, trial: &Trial<'r>, speed: f64) -> Vec<Trial<'r>> {
        let Some(spellings) = &trial.lead.spellings else { return Vec::new() };
        let off = |value: f64| (value - trial.values[0]).abs() * speed;
        let (simple, named): (Vec<_>, Vec<_>) = spellings().into_iter().partition(|(_, lead)| lead.least_price() < 4.0);
        // Where the references leave the value open, as with the far end of a hole, even a distant one may fit.
        let named = named.into_iter().sorted_by(|a, b| off(a.0).total_cmp(&off(b.0))).enumerate();
        let named =
            named.take_while(|(n, (value, _))| *n < 2 || *n < 8 && off(*value) < 2.0 * WINDOW).map(|entry| entry.1);
        let leads = simple.into_iter().chain(named);
        leads.filter_map(|(_, lead)| self.attempt(&lead, &[], &trial.state.lineup.views())).collect()
    }

    fn rounded(&self, trial: Trial<'r>, speeds: &[f64], precision: f64, fits: &dyn Fn(&Trial) -> bool) -> Trial<'r> {
        let all_within = |pixels: f64| -> Vec<f64> {
            trial.values.iter().zip(speeds).map(|(v, speed)| roundest(*v, pixels / speed)).collect()
        };
        let choices: Vec<Vec<f64>> = match trial.values[..] {
            [value] => {
                roundings(value, WINDOW / speeds[0], precision / speeds[0]).into_iter().map(|v| vec![v]).collect()
            }
            _ => [0.8, 0.35, precision].map(all_within).into(),
        };
        let tried = choices.iter().dedup().filter_map(|values| self.retry(&trial, values));
        // Long decimals are no use to anyone, so the finest choice stands even if noise makes it cost a little more.
        let limit = trial.cost() + 3.0 * self.slack(&trial);
        let holds = |other: &Trial| other.matches() || !trial.matches() && other.cost() < limit;
        let finer = || {
            [0.2, 0.02].into_iter().filter_map(|share| self.retry(&trial, &all_within(share * precision))).find(holds)
        };
        let mut best =
            tried.take_while_inclusive(|other| !fits(other)).last().filter(holds).or_else(finer).unwrap_or(trial);
        // One value that must be exact need not keep the others long.
        for (knob, speed) in speeds.iter().enumerate().filter(|_| speeds.len() > 1) {
            let (mut values, own) = (best.values.clone(), best.values[knob]);
            let rounder = [0.8, 0.3]
                .map(|pixels| roundest(own, pixels / speed))
                .into_iter()
                .dedup()
                .filter(|&value| value != own);
            let mut others = rounder.filter_map(|value| {
                values[knob] = value;
                self.retry(&best, &values)
            });
            best = others.find(fits).unwrap_or(best);
        }
        best
    }

    /// A hole that stops a hair short of the surface, or a leg a hair short of the seat, looks right and is not.
    fn pushed(&self, mut trial: Trial<'r>, speeds: &[f64], fits: &dyn Fn(&Trial) -> bool) -> Trial<'r> {
        for push in trial.lead.pushes.clone() {
            let Some(fastest) = speed_of(&push, speeds) else { continue };
            let amount = roundest(PUSH / fastest, 0.4 * PUSH / fastest);
            let values = pushed(&trial.values, &push, amount);
            let sheds_film = |other: &Trial| other.state.model.area() < trial.state.model.area() * (1.0 - 1e-6);
            let free = |other: &Trial| fits(other) && other.cost() < trial.cost() + self.slack(&trial) / 2.0;
            trial = self.retry(&trial, &values).filter(|other| free(other) && sheds_film(other)).unwrap_or(trial);
        }
        trial
    }
}
