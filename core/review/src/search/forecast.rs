//! Judges a lead without building it: booleans cost far more than running the program.

use cadreview_geometry::{Mesh, Node, Vec3};
use itertools::Itertools;

use super::scene::{Sample, Scene, Stake};
use super::swarm::{Mover, Swarm};
use crate::anatomy::{Anatomy, Piece};
use crate::drawing::Gauge;
use crate::fit::{self, Poses};
use crate::lead::Lead;
use crate::model::{Model, Probe, evenly, thinned};
use crate::numbers::roundest;
use crate::parts::{Part, only_in, parts};
use crate::reference::View;

/// Parts that stand in for all those that a change adds.
const LOOSE_PARTS: usize = 12;
const LOOSE_TRIANGLES: usize = 30_000;
const LOOSE_PROBES: usize = 360;

#[derive(Clone)]
pub struct Forecast<'r> {
    pub values: Vec<f64>,
    /// How much of the wrong weight should go.
    pub gain: f64,
    /// The poses that go with the values.
    pub views: Vec<View<'r>>,
}

#[derive(Clone, Default)]
pub struct Outlook<'r> {
    /// Best first.
    pub forecasts: Vec<Forecast<'r>>,
    /// What the lead moves or removes.
    pub stake: Stake,
    /// In pixels per unit of each knob.
    pub speeds: Vec<f64>,
}

impl Forecast<'_> {
    /// With round values where they are as near as makes no difference. Faces meant to be flush must be exactly so.
    pub fn snapped(&self, speeds: &[f64]) -> Self {
        let snap = |(&value, &speed): (&f64, &f64)| if speed > 0.0 { roundest(value, 0.45 / speed) } else { value };
        Forecast { values: self.values.iter().zip(speeds).map(snap).collect(), ..self.clone() }
    }
}

/// A lead at some values, in the program that it edits.
pub struct Setting<'a> {
    pub program: &'a cadreview_scad::Program,
    pub lead: &'a Lead,
    pub values: &'a [f64],
}

/// For each knob, the step by which it was nudged and the tree that this gave, if it has as many parts.
type Nudges = Vec<Option<(f64, Node)>>;

impl<'r> Scene<'_, 'r> {
    pub fn outlook(&self, lead: &Lead) -> Option<Outlook<'r>> {
        let setting = Setting { program: &self.state.program, lead, values: &lead.start() };
        if (lead.write)(setting.values).is_empty() {
            return self.turning(&setting);
        }
        let (_, root) = self.workshop.variant(setting.program, &(lead.write)(setting.values))?;
        let new = parts(&root);
        if root.shape_hash() == self.state.root.shape_hash() || new.len() > 4 * self.parts.len() + 400 {
            return None;
        }
        let (removed, added) = (only_in(&self.parts, &new), only_in(&new, &self.parts));
        let pieces = evenly(&added, 200).filter_map(|&i| Piece::new(self.workshop, &new[i])).collect_vec();

        let is_removed = |part| removed.binary_search(&part).is_ok();
        let stake = self.stake_in(is_removed, &pieces);
        // A symmetric part that is turned onto itself.
        let same_shapes = removed.len() == added.len()
            && removed.iter().zip(&added).all(|(&a, &b)| self.parts[a].node.shape_hash() == new[b].node.shape_hash());
        let whole = self.stake_in(is_removed, &[]);
        if same_shapes && !added.is_empty() && stake.total() < 0.05 * whole.total() {
            return None;
        }
        let nudges = self.nudges(&setting, new.len());
        Some(self.loose(&setting, &new, &added, &nudges, (stake, whole.unsupported)))
    }

    fn nudges(&self, setting: &Setting, count: usize) -> Nudges {
        let nudge = |knob: usize, sign: f64| {
            let mut values = setting.values.to_vec();
            let step = sign * 1e-3 * setting.lead.knobs[knob].magnitude.clamp(0.2, 20.0);
            values[knob] += step;
            let (_, root) = self.workshop.variant(setting.program, &(setting.lead.write)(&values))?;
            (parts(&root).len() == count).then_some((step, root))
        };
        (0..setting.values.len()).map(|knob| nudge(knob, 1.0).or_else(|| nudge(knob, -1.0))).collect()
    }

    /// How each gauge's measure changes with a lead that turns one number of this scene's program.
    pub fn rates<'g>(&self, lead: &Lead, gauges: impl Iterator<Item = Option<&'g Gauge>>) -> Option<Vec<f64>> {
        let setting = Setting { program: &self.state.program, lead, values: &lead.start() };
        let (step, root) = self.nudges(&setting, self.parts.len()).pop()??;
        let mut motion = self.anatomy.motion(self.workshop, &parts(&root));
        let mut rate = |gauge: &Gauge| (gauge.value_at(|probe| probe.point + motion.of(probe)) - gauge.value()) / step;
        Some(gauges.map(|gauge| gauge.map_or(0.0, &mut rate)).collect())
    }

    /// The probes of each view with their velocities. `chosen` are the parts, of each nudged tree, that `anatomy` has.
    fn movers(
        &self,
        anatomy: &Anatomy,
        chosen: Option<&[usize]>,
        probes: &[Vec<Probe>],
        nudges: &Nudges,
    ) -> Vec<Vec<Mover>> {
        let still = |probe: &Probe| (*probe, vec![Vec3::zeros(); nudges.len()]);
        let mut movers = probes.iter().map(|probes| probes.iter().map(still).collect_vec()).collect_vec();
        for (knob, nudge) in nudges.iter().enumerate() {
            let Some((step, root)) = nudge else { continue };
            let all = parts(root);
            let some = chosen.map(|chosen| chosen.iter().map(|&i| all[i]).collect_vec());
            let mut motion = anatomy.motion(self.workshop, some.as_ref().unwrap_or(&all));
            movers.iter_mut().flatten().for_each(|(probe, velocities)| velocities[knob] = motion.of(probe) / *step);
        }
        movers
    }

    /// The scene's own probes as the setting's knobs move them: those on which that shows, and all.
    fn swarms(&self, nudges: &Nudges) -> (Swarm<'_, 'r>, Swarm<'_, 'r>, Stake) {
        let probes = self.samples.iter().map(|samples| samples.iter().map(|s| s.probe).collect()).collect_vec();
        let movers = self.movers(&self.anatomy, None, &probes, nudges);
        let all = Swarm::new(&self.views, &self.before, &movers, nudges.len(), 1.0);
        let mut stake = Stake::default();
        let shown = self.samples.iter().zip(movers).zip(&self.views).map(|((samples, movers), view)| {
            let shows = |(sample, mover): &(&Sample, Mover)| {
                let rate = |v: &Vec3| sample.shows.map_or(v.norm() * view.pixels_per_mm(), |shows| shows.dot(v).abs());
                mover.1.iter().zip(&all.speeds).any(|(velocity, &speed)| speed > 0.0 && rate(velocity) > 0.02 * speed)
            };
            samples.iter().zip(movers).filter(shows).inspect(|(sample, _)| stake.add(sample)).map(|m| m.1).collect()
        });
        (all.moving(&shown.collect_vec()), all, stake)
    }

    /// The best values very near the setting's, which must be what this scene was built from, and the knobs' speeds.
    pub fn polished(&self, setting: &Setting, width: f64) -> (Forecast<'r>, Vec<f64>) {
        let (_, all, _) = self.swarms(&self.nudges(setting, self.parts.len()));
        (self.jointly(setting, &all, self.views.clone(), vec![0.0; setting.values.len()], width), all.speeds)
    }

    fn jointly(
        &self,
        setting: &Setting,
        all: &Swarm,
        mut views: Vec<View<'r>>,
        mut turns: Vec<f64>,
        width: f64,
    ) -> Forecast<'r> {
        fit::turn(&mut views, &all.tracks, &mut turns, Poses::Free, (width, 0.7));
        let gain = 2.0 * (all.support(&views, &turns) - all.support(&self.views, &vec![0.0; turns.len()]));
        Forecast { values: all.values(setting.values, &turns), gain, views }
    }

    /// For a setting that this scene was built from: follows each knob over its whole range.
    pub fn turning(&self, setting: &Setting) -> Option<Outlook<'r>> {
        let nudges = self.nudges(setting, self.parts.len());
        let is_changed = |i: &usize, nudged: &[Part]| nudged[*i].key != self.parts[*i].key;
        let each = nudges.iter().flatten().map(|(_, root)| parts(root));
        let changed = each.flat_map(|nudged| (0..nudged.len()).filter(move |i| is_changed(i, &nudged)));
        let changed = changed.sorted().dedup().collect_vec();
        if changed.is_empty() {
            return None;
        }
        let (shown, all, stake) = self.swarms(&nudges);
        let (lineup, still) = (&self.state.lineup, vec![0.0; nudges.len()]);
        let mut forecasts = Vec::new();
        let now = 2.0 * shown.support(&self.views, &still);
        let some = shown.thinned(200);
        for (knob, limits) in setting.lead.knobs.iter().enumerate().filter(|(knob, _)| all.speeds[*knob] > 0.0) {
            let range = (knob, limits, setting.values[knob]);
            let alone = |turn: f64| (0..still.len()).map(|i| if i == knob { turn } else { 0.0 }).collect_vec();
            // A knob that moves much that fits and nothing that does not can only help by moving the poses too.
            let peaks = if stake.unsupported > 0.0 { shown.scan(&still, range, None) } else { Vec::new() };
            for (turn, width) in peaks.into_iter().filter(|peak| peak.0 != 0.0) {
                let (_, turns) = some.settle(alone(turn), width);
                let values = all.values(setting.values, &turns);
                if turns.iter().any(|turn| turn.abs() > 1.0) {
                    let gain = shown.support(&self.views, &turns) + shown.explained(&turns) - now;
                    forecasts.push(Forecast { values, gain, views: self.views.clone() });
                }
            }
            let whole: f64 = self.samples.iter().flatten().map(|sample| sample.probe.weight).sum();
            if still.len() == 1 && stake.total() > 0.15 * whole {
                let all = all.thinned(100 * self.views.len() + 80);
                let rates = self.views.iter().zip(&all.tracks).map(|(v, track)| fit::pose_rate(v, track)).collect_vec();
                let peaks = all.scan(&still, range, Some(&rates)).into_iter().take(3);
                for (turn, width) in peaks.chain([(0.0, lineup.span() / 100.0)]) {
                    let views = self.views.iter().zip(&rates).map(|(view, rate)| view.stepped(&(rate * turn)));
                    forecasts.push(self.jointly(setting, &all, views.collect(), vec![turn], 2.0 * width));
                }
            }
        }
        // What is buried, or floats free, has no edges in the model that could be followed.
        if stake.supported <= 2.0 * stake.unsupported && lineup.missing() > 0.2 * lineup.wrong() {
            let Outlook { forecasts: found, speeds, .. } =
                self.loose(setting, &self.parts, &changed, &nudges, (stake, stake.unsupported));
            let moves =
                |to: &Forecast| (0..speeds.len()).any(|i| (to.values[i] - setting.values[i]).abs() * speeds[i] > 2.0);
            forecasts.extend(found.into_iter().filter(moves));
        }
        Some(ranked(setting, forecasts, stake, all.speeds))
    }

    /// Looks for where the `added` parts, taken whole and alone, explain what was unexplained.
    /// `at_risk` is the unsupported weight on the parts that they replace.
    fn loose(
        &self,
        setting: &Setting,
        all: &[Part],
        added: &[usize],
        nudges: &Nudges,
        (stake, at_risk): (Stake, f64),
    ) -> Outlook<'r> {
        let relief = stake.unsupported - 0.8 * stake.supported;
        let (mut mesh, mut chosen) = (Mesh::default(), Vec::new());
        for &i in evenly(added, LOOSE_PARTS) {
            if mesh.triangles.len() < LOOSE_TRIANGLES {
                Piece::new(self.workshop, &all[i]).into_iter().for_each(|piece| mesh.append(piece.mesh()));
                chosen.push(i);
            }
        }
        if mesh.is_empty() {
            let forecasts = vec![Forecast { values: setting.values.to_vec(), gain: relief, views: self.views.clone() }];
            return Outlook { forecasts, stake, speeds: vec![0.0; nudges.len()] };
        }
        let model = Model::new(mesh);
        let anatomy = Anatomy::new(self.workshop, &model, &chosen.iter().map(|&i| all[i]).collect_vec());
        let count = (LOOSE_PROBES / self.views.len()).min(200);
        let (own, whole) = (model.surface.bounds, self.state.model.surface.bounds);
        // Authors make cutters far longer than what they cut.
        let overshoots =
            |axis: usize| all[chosen[0]].cuts && own.size()[axis] > 1.5 * whole.size()[axis] && own.meets(&whole);
        let matters = |probe: &Probe| {
            (0..3).all(|axis| !overshoots(axis) || (whole.min[axis]..=whole.max[axis]).contains(&probe.point[axis]))
        };
        let probes = self.views.iter().map(|view| {
            let (within, beyond): (Vec<_>, Vec<_>) = view.loose_probes(&model).into_iter().partition(matters);
            let spare = evenly(&beyond, count / 4).copied();
            thinned(&within, count).into_iter().chain(spare).collect_vec()
        });
        let probes = probes.collect_vec();
        let movers = self.movers(&anatomy, Some(&chosen), &probes, nudges);
        let swarm = Swarm::new(&self.views, &self.before, &movers, nudges.len(), 0.0);
        let (lineup, few) = (&self.state.lineup, swarm.thinned(60));
        let forecast = |(_, turns): (f64, Vec<f64>)| {
            // What is added inside the solid, or cut outside it, does not show.
            let margin = 2.0 / lineup.pixels_per_mm();
            let stray = few.stray(&turns, |point| self.state.model.holds(point, margin) == Some(all[chosen[0]].cuts));
            let (kept, scale) = (swarm.kept(&turns), added.len() as f64 / chosen.len() as f64);
            let explained = (swarm.explained(&turns) * scale).min(lineup.missing());
            let relief = relief - (kept * scale - (at_risk - stake.unsupported)).clamp(0.0, stake.unsupported);
            // Other parts may yet hide the strays, so they count for less and never for all.
            let gain = relief + explained * (0.3 + 0.7 * explained / (explained + 0.7 * stray * scale + 1e-9));
            Forecast { values: swarm.values(setting.values, &turns), gain, views: self.views.clone() }
        };
        let forecasts = best_turns(&swarm, setting, lineup.span()).into_iter().map(forecast).collect();
        ranked(setting, forecasts, stake, swarm.speeds.clone())
    }
}

/// Local optima from the start, from the best hints, and from scanning one knob after another.
fn best_turns(swarm: &Swarm, setting: &Setting, span: f64) -> Vec<(f64, Vec<f64>)> {
    let Setting { lead, values, .. } = setting;
    let still = vec![0.0; values.len()];
    if values.is_empty() {
        return vec![(swarm.merit(swarm.views, &still, 1.5), still)];
    }
    let (few, some) = (swarm.thinned(60), swarm.thinned(160));
    let hints = lead.hints.iter().map(|hint| swarm.turns(values, hint));
    let hints = hints.map(|turns| (few.merit(swarm.views, &turns, span / 150.0), turns));
    let starts = hints.sorted_by(|a, b| b.0.total_cmp(&a.0)).take(3).map(|hint| hint.1).chain([still.clone()]);
    // Merit alone would flatten a shape, so that two of its edges get the credit for one line.
    let settle = |turns: Vec<f64>, width: f64| {
        let admits = |turns: &[f64]| lead.admits(&some.values(values, turns));
        match some.settle(turns.clone(), width) {
            alone if values.len() == 1 => alone,
            (merit, settled) if admits(&settled) => (0.2 * merit + some.explained(&settled), settled),
            _ => (if admits(&turns) { some.explained(&turns) } else { 0.0 }, turns),
        }
    };
    let mut found = starts.map(|turns| settle(turns, span / 100.0)).collect_vec();
    let mut open =
        (0..values.len()).filter(|&knob| lead.knobs[knob].reach > 0.0 && swarm.speeds[knob] > 0.0).collect_vec();
    // With many knobs, the start is a fit to the gap and one of its sides may be far off.
    let best = found.iter().max_by(|a, b| a.0.total_cmp(&b.0)).filter(|_| open.len() > 3);
    let mut from = best.cloned().unwrap_or((0.0, still));
    for _ in 0..open.len().min(2 + open.len() / 6) {
        let peaks = open.iter().flat_map(|&knob| {
            let peaks = swarm.scan(&from.1, (knob, &lead.knobs[knob], values[knob]), None).into_iter().take(3);
            peaks.map(move |peak| (knob, peak))
        });
        let settled = peaks.map(|(knob, (turn, width))| {
            let mut turns = from.1.clone();
            turns[knob] = turn;
            (knob, settle(turns, width))
        });
        let Some((knob, best)) = settled.max_by(|a, b| a.1.0.total_cmp(&b.1.0)) else { break };
        if best.0 <= from.0 {
            break;
        }
        open.retain(|&other| other != knob);
        found.push(best.clone());
        from = best;
    }
    found
}

/// The two best forecasts that differ and keep within the knobs' limits.
fn ranked<'r>(setting: &Setting, mut all: Vec<Forecast<'r>>, stake: Stake, speeds: Vec<f64>) -> Outlook<'r> {
    all.retain(|forecast| setting.lead.admits(&forecast.values));
    all.sort_by(|a, b| b.gain.total_cmp(&a.gain));
    let mut forecasts: Vec<Forecast> = Vec::new();
    for forecast in all {
        let apart = |other: &Forecast| {
            (0..speeds.len()).any(|i| (other.values[i] - forecast.values[i]).abs() * speeds[i].max(1.0) > 4.0)
        };
        if forecasts.len() < 2 && forecasts.iter().all(apart) {
            forecasts.push(forecast.snapped(&speeds));
        }
    }
    Outlook { forecasts, stake, speeds }
}
