//! Probes of a model that has been lined up, and where they would fit if its numbers moved them.
//! Nothing here knows what the numbers are, so a program and a host's design share it.

use cadreview_geometry::Vec3;
use itertools::Itertools;

use super::swarm::{Mover, Swarm};
use crate::fit::{self, Poses};
use crate::lead::Knob;
use crate::lineup::Lineup;
use crate::model::{Model, Probe, thinned};
use crate::numbers::roundest;
use crate::reference::{Before, TOLERANCE, View};

/// Of each kind, supported and not, over all the references.
const PROBES: usize = 660;

pub struct Sample {
    pub probe: Probe,
    /// The way in which moving the probe would show, in pixels per millimetre. `None` if it is unsupported.
    pub shows: Option<Vec3>,
}

pub struct Survey<'a, 'r> {
    lineup: &'a Lineup<'r>,
    pub views: Vec<View<'r>>,
    pub before: Vec<Before<'a>>,
    /// For each view.
    pub samples: Vec<Vec<Sample>>,
}

/// The weight of some of a survey's probes.
#[derive(Clone, Copy, Default)]
pub struct Stake {
    pub unsupported: f64,
    pub supported: f64,
}

impl Stake {
    pub fn add(&mut self, sample: &Sample) {
        *if sample.shows.is_some() { &mut self.supported } else { &mut self.unsupported } += sample.probe.weight;
    }

    pub fn total(&self) -> f64 {
        self.unsupported + self.supported
    }

    /// From 0 to 1: high if these probes include most of what is wrong, and little else.
    pub fn suspicion(&self, lineup: &Lineup) -> f64 {
        self.unsupported / lineup.extra().max(1.0) * (self.unsupported / self.total().max(1e-9)).sqrt()
    }
}

#[derive(Clone)]
pub struct Forecast<'r> {
    pub values: Vec<f64>,
    /// How much of the wrong weight should go.
    pub gain: f64,
    /// The poses that go with the values.
    pub views: Vec<View<'r>>,
}

impl Forecast<'_> {
    /// With round values where they are as near as makes no difference. Faces meant to be flush must be exactly so.
    pub fn snapped(&self, speeds: &[f64]) -> Self {
        let snap = |(&value, &speed): (&f64, &f64)| if speed > 0.0 { roundest(value, 0.45 / speed) } else { value };
        Forecast { values: self.values.iter().zip(speeds).map(snap).collect(), ..self.clone() }
    }
}

/// A survey's probes as some knobs move them.
pub struct Swarms<'a, 'r> {
    /// Those on which that shows, and their weight.
    shown: Swarm<'a, 'r>,
    pub stake: Stake,
    pub all: Swarm<'a, 'r>,
}

impl<'a, 'r> Survey<'a, 'r> {
    pub fn new(model: &'a Model, lineup: &'a Lineup<'r>) -> Self {
        let count = (PROBES / lineup.0.len()).max(60);
        let samples = lineup.0.iter().map(|sighting| {
            let supported = sighting.view.probes(model, count * 3 / 2).into_iter().filter_map(|probe| {
                let shows = sighting.view.residual(&probe.point, &probe.direction, TOLERANCE)?.by_point;
                Some(Sample { probe, shows: Some(shows) })
            });
            let unsupported = thinned(&sighting.comparison.unsupported, count * 2 / 3).into_iter();
            unsupported.map(|probe| Sample { probe, shows: None }).chain(supported).collect()
        });
        Survey {
            lineup,
            views: lineup.views(),
            before: lineup.0.iter().map(|sighting| Before::new(model, &sighting.comparison)).collect(),
            samples: samples.collect(),
        }
    }

    /// For each view.
    pub fn probes(&self) -> Vec<Vec<Probe>> {
        self.samples.iter().map(|samples| samples.iter().map(|sample| sample.probe).collect()).collect()
    }

    /// Whether moving this much would also move the poses.
    pub fn is_sweeping(&self, stake: Stake) -> bool {
        stake.total() > 0.15 * self.samples.iter().flatten().map(|sample| sample.probe.weight).sum::<f64>()
    }

    /// `movers` are [`Self::probes`] with their velocities for each of so many knobs.
    pub fn swarms(&self, movers: Vec<Vec<Mover>>, knobs: usize) -> Swarms<'_, 'r> {
        let all = Swarm::new(&self.views, &self.before, &movers, knobs, 1.0);
        let mut stake = Stake::default();
        let shown = self.samples.iter().zip(movers).zip(&self.views).map(|((samples, movers), view)| {
            let shows = |(sample, mover): &(&Sample, Mover)| {
                let whole = |v: &Vec3| v.norm() * view.pixels_per_mm();
                // A probe that slides along its line seems to cross it a little, since lines are traced with noise.
                let rate = |v: &Vec3| sample.shows.map_or(whole(v), |shows| shows.dot(v).abs() - 0.08 * whole(v));
                mover.1.iter().zip(&all.speeds).any(|(velocity, &speed)| speed > 0.0 && rate(velocity) > 0.02 * speed)
            };
            samples.iter().zip(movers).filter(shows).inspect(|(sample, _)| stake.add(sample)).map(|m| m.1).collect()
        });
        Swarms { shown: all.moving(&shown.collect_vec()), stake, all }
    }

    /// The best values within `width` pixels of those that the model was built from.
    pub fn polished(&self, values: &[f64], all: &Swarm, width: f64) -> Forecast<'r> {
        self.jointly(values, all, self.views.clone(), vec![0.0; values.len()], width)
    }

    fn jointly(
        &self,
        values: &[f64],
        all: &Swarm,
        mut views: Vec<View<'r>>,
        mut turns: Vec<f64>,
        width: f64,
    ) -> Forecast<'r> {
        fit::turn(&mut views, &all.tracks, &mut turns, Poses::Free, (width, 0.7));
        let gain = 2.0 * (all.support(&views, &turns) - all.support(&self.views, &vec![0.0; turns.len()]));
        Forecast { values: all.values(values, &turns), gain, views }
    }

    /// Follows each knob over its whole range, from the values that the model was built from.
    pub fn forecasts(&self, swarms: &Swarms, knobs: &[Knob], values: &[f64]) -> Vec<Forecast<'r>> {
        let (Swarms { shown, stake, all }, still) = (swarms, vec![0.0; knobs.len()]);
        let mut forecasts = Vec::new();
        let now = 2.0 * shown.support(&self.views, &still);
        let some = shown.thinned(200);
        for (knob, limits) in knobs.iter().enumerate().filter(|(knob, _)| all.speeds[*knob] > 0.0) {
            let range = (knob, limits, values[knob]);
            let alone = |turn: f64| (0..still.len()).map(|i| if i == knob { turn } else { 0.0 }).collect_vec();
            // A knob that moves much that fits and nothing that does not can only help by moving the poses too.
            let peaks = if stake.unsupported > 0.0 { shown.scan(&still, range, None) } else { Vec::new() };
            for (turn, width) in peaks.into_iter().filter(|peak| peak.0 != 0.0) {
                let (_, turns) = some.settle(alone(turn), width);
                if turns.iter().any(|turn| turn.abs() > 1.0) {
                    let gain = shown.support(&self.views, &turns) + shown.explained(&turns) - now;
                    forecasts.push(Forecast { values: all.values(values, &turns), gain, views: self.views.clone() });
                }
            }
            if still.len() == 1 && self.is_sweeping(*stake) {
                let all = all.thinned(100 * self.views.len() + 80);
                let rates = self.views.iter().zip(&all.tracks).map(|(v, track)| fit::pose_rate(v, track)).collect_vec();
                let peaks = all.scan(&still, range, Some(&rates)).into_iter().take(3);
                for (turn, width) in peaks.chain([(0.0, self.lineup.span() / 100.0)]) {
                    let views = self.views.iter().zip(&rates).map(|(view, rate)| view.stepped(&(rate * turn)));
                    forecasts.push(self.jointly(values, &all, views.collect(), vec![turn], 2.0 * width));
                }
            }
        }
        forecasts
    }
}

/// The two best forecasts that differ, with round values.
pub fn best_two<'r>(mut all: Vec<Forecast<'r>>, speeds: &[f64]) -> Vec<Forecast<'r>> {
    all.sort_by(|a, b| b.gain.total_cmp(&a.gain));
    let mut forecasts: Vec<Forecast> = Vec::new();
    for forecast in all {
        let apart = |other: &Forecast| {
            (0..speeds.len()).any(|i| (other.values[i] - forecast.values[i]).abs() * speeds[i].max(1.0) > 4.0)
        };
        if forecasts.len() < 2 && forecasts.iter().all(apart) {
            forecasts.push(forecast.snapped(speeds));
        }
    }
    forecasts
}
