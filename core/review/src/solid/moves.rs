//! Faces that would match the references if they were moved, or had another radius.

use cadreview_geometry::{SurfaceKind, Vec3};
use cadreview_views::Mat3;
use itertools::{Itertools, iproduct, izip};
use rayon::prelude::*;

use super::lacks::Leftovers;
use super::{Brep, Change, Flaw};
use crate::lineup::Lineup;
use crate::model::{Probe, thinned};
use crate::reference::{Before, Sighting, View, closeness};

const MOST_SUSPECTS: usize = 64;
/// For each view, of those that are off and of those that are not.
const PROBES: usize = 40;

struct Sample<'a, 'r> {
    view: &'a View<'r>,
    before: &'a Before<'a>,
    probe: Probe,
    is_off: bool,
}

struct Suspect<'a, 'r> {
    brep: &'a Brep,
    feature: u32,
    samples: Vec<Sample<'a, 'r>>,
}

/// A shift, or in its x alone a change of radius.
#[derive(Clone, Copy)]
struct Move {
    amount: Vec3,
    is_radial: bool,
}

impl Suspect<'_, '_> {
    /// From the three numbers of a move to where they take a point.
    fn basis(&self, is_radial: bool, point: &Vec3) -> Mat3 {
        let surface = self.brep.surface(self.feature);
        let along = surface.axis * surface.axis.transpose();
        match surface.kind {
            _ if is_radial => {
                ((Mat3::identity() - along) * (point - surface.origin)).normalize() * Vec3::x().transpose()
            }
            SurfaceKind::Plane => along,
            SurfaceKind::Cylinder => Mat3::identity() - along,
            _ => Mat3::identity(),
        }
    }

    fn moved(&self, by: &Move, point: &Vec3) -> Vec3 {
        point + self.basis(by.is_radial, point) * by.amount
    }

    /// Draws the probes that are off to the nearest lines or faces, from up to `reach` millimetres away.
    fn fitted(&self, mut by: Move, reach: f64) -> Move {
        for narrowing in [1.0, 0.6, 0.3, 0.1, 0.03, 0.0] {
            let (mut matrix, mut pull) = (Mat3::zeros(), Vec3::zeros());
            for Sample { view, probe, .. } in self.samples.iter().filter(|sample| sample.is_off || narrowing < 0.2) {
                let width = (narrowing * reach * view.pixels_per_mm()).max(1.0);
                let Some(residual) = view.residual(&self.moved(&by, &probe.point), &probe.direction, 3.0 * width)
                else {
                    continue;
                };
                let (rate, weight) = (
                    self.basis(by.is_radial, &probe.point).tr_mul(&residual.by_point),
                    probe.weight * closeness(residual.distance, width),
                );
                matrix += rate * rate.transpose() * weight;
                pull -= rate * (residual.across * weight);
            }
            by.amount +=
                (matrix + Mat3::identity() * (1e-4 * matrix.trace() + 1e-9)).try_inverse().unwrap_or_default() * pull;
        }
        by
    }

    /// The weight that a move puts right, if it does so with most of the feature and onto lines that nothing else explains.
    fn gain(&self, by: &Move) -> Option<f64> {
        let (mut off, mut mended, mut fresh, mut broken) = (0.0, 0.0, 0.0, 0.0);
        for Sample { view, before, probe, is_off } in &self.samples {
            let found = view.support(&self.moved(by, &probe.point), &probe.direction, view.tolerance(), before);
            off += probe.weight * f64::from(*is_off);
            mended += probe.weight * f64::from(*is_off && found.is_some());
            fresh += probe.weight * f64::from(*is_off && found.is_some_and(|found| found.1));
            // A circle that is drawn where the feature is now must stay, whatever other one it could become.
            let leaves = by.is_radial && by.amount.x.abs() > 0.25 * self.brep.surface(self.feature).radius;
            broken += probe.weight * f64::from(!is_off && (found.is_none() || leaves));
        }
        (mended > 0.55 * off && fresh > 0.3 * mended && broken < 0.25 * mended)
            .then_some(0.3 * mended + 0.7 * fresh - 1.5 * broken)
    }

    fn best(&self) -> Option<(f64, Move)> {
        let (surface, diagonal) = (self.brep.surface(self.feature), self.brep.model.diagonal());
        let shift = |amount: Vec3| Move { amount, is_radial: false };
        let starts = match surface.kind {
            SurfaceKind::Plane => {
                let steps = iproduct!([0.005, 0.015, 0.04, 0.08, 0.16], [1.0, -1.0])
                    .map(|(share, sign)| sign * share * diagonal);
                steps.map(|step| (shift(surface.axis * step), step.abs() / 2.0)).collect_vec()
            }
            SurfaceKind::Cylinder => {
                let (radius, side) =
                    (surface.radius, surface.axis.cross(&Vec3::ith(surface.axis.iamin(), 1.0)).normalize());
                let wider = [0.0, 0.1, -0.1, 0.3, -0.3, 0.6, -0.55, 1.0]
                    .map(|share| (Move { amount: Vec3::x() * share * radius, is_radial: true }, radius / 8.0));
                let around = iproduct!([0.3, 1.0, 2.0], 0..8).map(|(share, n)| {
                    let (sin, cos) = (f64::from(n) * std::f64::consts::FRAC_PI_4).sin_cos();
                    (shift((side * cos + surface.axis.cross(&side) * sin) * share * radius), share * radius / 2.0)
                });
                wider.into_iter().chain(around).collect_vec()
            }
            _ => vec![(shift(Vec3::zeros()), self.brep.bounds(self.feature).diagonal() / 8.0)],
        };
        let fitted = starts.into_iter().map(|(start, reach)| self.fitted(start, reach));
        // Of two moves that do as well, the shorter.
        fitted
            .filter_map(|by| Some((self.gain(&by)? * (1.0 - by.amount.norm() / diagonal), by)))
            .max_by(|a, b| a.0.total_cmp(&b.0))
    }
}

/// The probes that find no line. In a scan, also those that lie in the ink of a bold line and off its middle.
fn off(Sighting { view, comparison }: &Sighting, before: &Before, all: &[Probe]) -> Vec<Probe> {
    let is_scan = matches!(view, View::Picture(view) if view.picture.tracing.has_ink());
    let is_beside = |probe: &&Probe| {
        view.residual(&probe.point, &probe.direction, view.tolerance()).is_none()
            && view.support(&probe.point, &probe.direction, 2.5 * view.tolerance(), before).is_some_and(|found| found.1)
    };
    let beside = all.iter().filter(|_| is_scan).filter(is_beside);
    comparison.unsupported.iter().chain(beside).filter(|_| !comparison.matches).copied().collect()
}

/// Takes what they account for out of `left`.
pub fn moves(brep: &Brep, lineup: &Lineup, left: &mut Leftovers) -> Vec<Flaw> {
    let model = &brep.model;
    let befores = lineup.0.iter().map(|sighting| Before::new(model, &sighting.comparison)).collect_vec();
    let all: Vec<_> = lineup.0.par_iter().map(|sighting| sighting.view.all_probes(model)).collect();
    let offs: Vec<_> =
        izip!(&lineup.0, &befores, &all).map(|(sighting, before, all)| off(sighting, before, all)).collect();
    let weights = offs
        .iter()
        .flatten()
        .flat_map(|probe| brep.features(probe).map(|feature| (feature, probe.weight)))
        .into_grouping_map()
        .sum();
    let suspects =
        weights.into_iter().sorted_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0))).take(MOST_SUSPECTS).collect_vec();
    let judge = |(feature, _): (u32, f64)| {
        let samples = izip!(&lineup.0, &befores, &all, &offs).flat_map(|(sighting, before, all, off)| {
            let (view, is_own) = (&sighting.view, |probe: &&Probe| brep.features(probe).contains(&feature));
            let is_met = |probe: &&Probe| view.residual(&probe.point, &probe.direction, view.tolerance()).is_some();
            let off = off.iter().filter(is_own).copied().collect_vec();
            let met = all.iter().filter(is_own).filter(is_met).copied().collect_vec();
            [(off, true), (met, false)].into_iter().flat_map(move |(probes, is_off)| {
                thinned(&probes, PROBES).into_iter().map(move |probe| Sample { view, before, probe, is_off })
            })
        });
        let suspect = Suspect { brep, feature, samples: samples.collect() };
        suspect.best().map(|(gain, by)| (gain, by, suspect))
    };
    let judged = suspects.into_par_iter().filter_map(judge).collect::<Vec<_>>();
    let (mut flaws, mut taken): (Vec<Flaw>, Vec<u32>) = (Vec::new(), Vec::new());
    for (weight, by, suspect) in judged.into_iter().sorted_by(|a, b| b.0.total_cmp(&a.0)) {
        // An edge has two faces, and a move of either one may mend it.
        let off = suspect.samples.iter().filter(|sample| sample.is_off).collect_vec();
        if off.iter().filter(|sample| brep.features(&sample.probe).iter().any(|it| taken.contains(it))).count() * 2
            > off.len()
        {
            continue;
        }
        let (feature, area) = (suspect.feature, brep.bounds(suspect.feature));
        taken.push(feature);
        let travel = suspect.moved(&by, &off[0].probe.point) - off[0].probe.point;
        left.account_for_box(&area, travel.norm(), brep, feature);
        let is_fellow = |flaw: &&mut Flaw| {
            let is_near = |other: &u32| {
                brep.bounds(*other).grown(area.diagonal() / 2.0).meets(&area)
                    && brep.surface(*other).axis.cross(&brep.surface(feature).axis).norm() < 1e-3
            };
            matches!(flaw.change, Change::Shift(shift) if !by.is_radial && (shift - travel).norm() < 0.1 * shift.norm())
                && flaw.features.iter().any(is_near)
        };
        let change = if by.is_radial { Change::Radius(by.amount.x) } else { Change::Shift(travel) };
        match flaws.iter_mut().find(is_fellow) {
            Some(flaw) => flaw.features.push(feature),
            None => flaws.push(Flaw {
                change,
                features: vec![feature],
                point: brep.point_on(feature),
                weight,
                callout: None,
            }),
        }
    }
    flaws
}
