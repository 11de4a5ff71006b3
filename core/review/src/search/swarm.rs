//! Probes that move in straight lines as a lead's numbers change, and the search for where they fit best.

use cadreview_geometry::Vec3;
use itertools::Itertools;

use crate::fit::{self, Poses, Track};
use crate::lead::Knob;
use crate::model::{Probe, evenly};
use crate::reference::{Before, PoseStep, View, closeness};

/// Probes, over all views, that a scan moves.
const SCANNED: usize = 75;

/// A probe and its velocity for each knob, in millimetres per unit.
pub type Mover = (Probe, Vec<Vec3>);

pub struct Swarm<'a, 'r> {
    pub views: &'a [View<'r>],
    before: &'a [Before<'a>],
    /// Velocities are per turn, and a turn moves the faster probes by a pixel.
    pub tracks: Vec<Track>,
    /// Turns per unit of each knob; zero for one that moves nothing.
    pub speeds: Vec<f64>,
    /// What landing on a line is worth if the line was already explained. An unexplained one is worth one more.
    credit: f64,
}

impl<'a, 'r> Swarm<'a, 'r> {
    pub fn new(views: &'a [View<'r>], before: &'a [Before], movers: &[Vec<Mover>], knobs: usize, credit: f64) -> Self {
        let noise = views[0].pixels_per_mm().min(1.0) * 2e-3;
        let speed = |knob: usize| {
            let each = views.iter().zip(movers);
            let all =
                each.flat_map(|(view, movers)| movers.iter().map(move |m| m.1[knob].norm() * view.pixels_per_mm()));
            let moving = all.filter(|&speed| speed > noise).sorted_by(f64::total_cmp).collect_vec();
            moving.get(moving.len() * 9 / 10).copied().unwrap_or(0.0)
        };
        let speeds = (0..knobs).map(speed).collect_vec();
        Swarm { views, before, tracks: Vec::new(), speeds, credit }.moving(movers)
    }

    /// Other probes, with the same meaning of a turn.
    pub fn moving(&self, movers: &[Vec<Mover>]) -> Self {
        let per_turn = |(velocity, &speed): (&Vec3, &f64)| if speed > 0.0 { velocity / speed } else { Vec3::zeros() };
        let track = |movers: &Vec<Mover>| Track {
            probes: movers.iter().map(|mover| mover.0).collect(),
            velocities: movers.iter().flat_map(|mover| mover.1.iter().zip(&self.speeds).map(per_turn)).collect(),
        };
        Swarm { tracks: movers.iter().map(track).collect(), speeds: self.speeds.clone(), ..*self }
    }

    /// About `count` of the probes.
    pub fn thinned(&self, count: usize) -> Self {
        let (all, knobs) = (self.tracks.iter().map(|track| track.probes.len()).sum::<usize>(), self.speeds.len());
        let thin = |track: &Track| {
            let numbers = (0..track.probes.len()).collect_vec();
            let kept = evenly(&numbers, (numbers.len() * count).div_ceil(all.max(1))).copied().collect_vec();
            let gain = numbers.len() as f64 / kept.len() as f64;
            Track {
                probes: kept
                    .iter()
                    .map(|&i| Probe { weight: track.probes[i].weight * gain, ..track.probes[i] })
                    .collect(),
                velocities: kept.iter().flat_map(|&i| &track.velocities[i * knobs..][..knobs]).copied().collect(),
            }
        };
        Swarm { tracks: self.tracks.iter().map(thin).collect(), speeds: self.speeds.clone(), ..*self }
    }

    pub fn values(&self, from: &[f64], turns: &[f64]) -> Vec<f64> {
        let value =
            |((from, turn), &speed): ((&f64, &f64), &f64)| if speed > 0.0 { from + turn / speed } else { *from };
        from.iter().zip(turns).zip(&self.speeds).map(value).collect()
    }

    pub fn turns(&self, from: &[f64], values: &[f64]) -> Vec<f64> {
        from.iter().zip(values).zip(&self.speeds).map(|((from, value), speed)| (value - from) * speed).collect()
    }

    pub fn merit(&self, views: &[View], turns: &[f64], width: f64) -> f64 {
        let mut sum = 0.0;
        for ((view, track), before) in views.iter().zip(&self.tracks).zip(self.before) {
            for (probe, _, point) in track.at(turns) {
                if let Some((distance, novel)) = view.support(&point, &probe.direction, 2.0 * width, before) {
                    sum += probe.weight * closeness(distance, width) * (self.credit + f64::from(novel));
                }
            }
        }
        sum
    }

    /// The weight of the probes that lie on the reference, explained before or not.
    pub fn support(&self, views: &[View], turns: &[f64]) -> f64 {
        let each = views.iter().zip(&self.tracks).flat_map(|(view, track)| {
            track.at(turns).filter_map(|(probe, _, point)| {
                Some(probe.weight * closeness(view.residual(&point, &probe.direction, 3.0)?.distance, 1.5))
            })
        });
        each.sum()
    }

    /// The weight of the unexplained lines or faces that the probes come to lie on.
    pub fn explained(&self, turns: &[f64]) -> f64 {
        self.sum_over_views(turns, |view, probes, before| view.explained(probes, before))
    }

    /// The weight of the unsupported ones that they come to lie on.
    pub fn kept(&self, turns: &[f64]) -> f64 {
        self.sum_over_views(turns, |view, probes, before| view.covered(probes, &before.comparison.unsupported))
    }

    fn sum_over_views(&self, turns: &[f64], weigh: impl Fn(&View, &[Probe], &Before) -> f64) -> f64 {
        let each = self.views.iter().zip(&self.tracks).zip(self.before).map(|((view, track), before)| {
            weigh(view, &track.at(turns).map(|(probe, _, point)| Probe { point, ..*probe }).collect_vec(), before)
        });
        each.sum()
    }

    /// The weight of the probes that find nothing in the reference, at points that pass `shows`.
    pub fn stray(&self, turns: &[f64], shows: impl Fn(&Vec3) -> bool) -> f64 {
        let each = self.views.iter().zip(&self.tracks).flat_map(|(view, track)| {
            let strays = track
                .at(turns)
                .filter(|(probe, _, point)| view.residual(point, &probe.direction, 2.5).is_none() && shows(point));
            strays.map(|(probe, ..)| probe.weight * view.share_seen())
        });
        each.sum()
    }

    /// The turns of one knob at which the merit peaks, best first, each with the width that it was judged at.
    /// With `rates`, the poses change along with it.
    pub fn scan(
        &self,
        from: &[f64],
        (knob, limits, value): (usize, &Knob, f64),
        rates: Option<&[PoseStep]>,
    ) -> Vec<(f64, f64)> {
        let speed = self.speeds[knob];
        let span = self.views.iter().map(View::span).fold(0.0, f64::max);
        let furthest = span.min(limits.reach * speed);
        let step = |turn: f64| (span / 350.0).max(turn.abs() / 30.0);
        let outward = std::iter::successors(Some(step(0.0)), |turn| Some(turn + step(*turn)));
        let outward = outward.take_while(|&turn| turn < furthest).collect_vec();
        let both = outward.iter().rev().map(|turn| -turn).chain([0.0]).chain(outward.iter().copied());
        let (few, mut turns) = (self.thinned(SCANNED), from.to_vec());
        let mut merit = |turn: f64| {
            turns[knob] = turn;
            let moved =
                rates.map(|rates| self.views.iter().zip(rates).map(|(v, r)| v.stepped(&(r * turn))).collect_vec());
            few.merit(moved.as_deref().unwrap_or(self.views), &turns, step(turn) * 0.8)
        };
        let merits =
            both.filter(|turn| value + turn / speed > limits.least).map(|turn| (turn, merit(turn))).collect_vec();
        let peaks = merits.iter().tuple_windows().filter(|(a, b, c)| b.1 > a.1 && b.1 >= c.1).map(|(_, peak, _)| peak);
        peaks.sorted_by(|a, b| b.1.total_cmp(&a.1)).take(4).map(|peak| (peak.0, step(peak.0))).collect()
    }

    /// The best fit near `turns` with the poses held, and its merit.
    pub fn settle(&self, mut turns: Vec<f64>, width: f64) -> (f64, Vec<f64>) {
        let before = (self.merit(self.views, &turns, 1.5), turns.clone());
        fit::turn(&mut self.views.to_vec(), &self.tracks, &mut turns, Poses::Held, (width, 1.0));
        let after = self.merit(self.views, &turns, 1.5);
        if after > before.0 { (after, turns) } else { before }
    }
}
