//! Robust least squares: moves poses, and numbers of the program, until probes lie on the reference.

use cadreview_geometry::Vec3;
use nalgebra::{DMatrix, DVector, Dyn, OMatrix, SMatrix, U8};

use crate::model::Probe;
use crate::reference::{PoseStep, Residual, View, closeness};

/// How fast the reach of the match narrows from one step to the next.
const NARROWING: f64 = 0.62;
/// Holds still what the probes do not decide.
const DAMPING: f64 = 2e-5;

/// Probes for one view, which move in straight lines as the numbers change.
#[derive(Clone, Default)]
pub struct Track {
    pub probes: Vec<Probe>,
    /// For each probe in turn, its velocity for each number.
    pub velocities: Vec<Vec3>,
}

impl Track {
    /// Each probe, its velocities, and where it is after the numbers have changed by `turns`.
    pub fn at<'a>(&'a self, turns: &'a [f64]) -> impl Iterator<Item = (&'a Probe, &'a [Vec3], Vec3)> {
        moved(&self.probes, &self.velocities, turns)
    }
}

fn moved<'a>(
    probes: &'a [Probe],
    velocities: &'a [Vec3],
    turns: &'a [f64],
) -> impl Iterator<Item = (&'a Probe, &'a [Vec3], Vec3)> {
    probes.iter().enumerate().map(move |(i, probe)| {
        let own = &velocities[i * turns.len()..][..turns.len()];
        (probe, own, own.iter().zip(turns).fold(probe.point, |point, (velocity, turn)| point + velocity * *turn))
    })
}

/// The normal equations of one view.
struct Equations {
    pose: SMatrix<f64, 8, 8>,
    pose_pull: PoseStep,
    mixed: OMatrix<f64, U8, Dyn>,
    numbers: DMatrix<f64>,
    numbers_pull: DVector<f64>,
}

impl Equations {
    fn new(view: &View, probes: &[Probe], velocities: &[Vec3], turns: &[f64], width: f64) -> Equations {
        let count = turns.len();
        let mut sums = Equations {
            pose: SMatrix::zeros(),
            pose_pull: PoseStep::zeros(),
            mixed: OMatrix::<f64, U8, Dyn>::zeros(count),
            numbers: DMatrix::zeros(count, count),
            numbers_pull: DVector::zeros(count),
        };
        let mut by_number = DVector::zeros(count);
        for (probe, velocities, point) in moved(probes, velocities, turns) {
            let Some(residual) = view.residual(&point, &probe.direction, 3.0 * width) else { continue };
            let weight = probe.weight * closeness(residual.distance, width).powi(2);
            sums.pose += residual.by_pose * weight * residual.by_pose.transpose();
            sums.pose_pull -= residual.by_pose * (weight * residual.across);
            if velocities.iter().any(|velocity| *velocity != Vec3::zeros()) {
                by_number.iter_mut().zip(velocities).for_each(|(rate, v)| *rate = residual.by_point.dot(v));
                sums.mixed.ger(weight, &residual.by_pose, &by_number, 1.0);
                sums.numbers.ger(weight, &by_number, &by_number, 1.0);
                sums.numbers_pull.axpy(-weight * residual.across, &by_number, 1.0);
            }
        }
        sums
    }

    fn pose_inverse(&self) -> SMatrix<f64, 8, 8> {
        let damped = self.pose + SMatrix::identity() * (DAMPING * self.pose.trace() + 1e-6);
        damped.cholesky().map_or_else(SMatrix::zeros, |factors| factors.inverse())
    }
}

fn widths(from: f64, to: f64) -> impl Iterator<Item = f64> {
    std::iter::successors(Some(from), |width| Some(width * NARROWING))
        .take_while(move |&width| width > to)
        .chain([to, to])
}

/// Fits the pose alone, with matches that narrow from `from` pixels to `to`.
pub fn align<'r>(view: View<'r>, probes: &[Probe], from: f64, to: f64) -> View<'r> {
    widths(from, to).fold(view, |view, width| {
        let equations = Equations::new(&view, probes, &[], &[], width);
        view.stepped(&(equations.pose_inverse() * equations.pose_pull))
    })
}

/// One step from a few residuals. It is heavily damped, since they may leave much undecided.
pub fn pose_step(residuals: impl Iterator<Item = Residual>, width: f64) -> PoseStep {
    let (mut matrix, mut pull) = (SMatrix::<f64, 8, 8>::zeros(), PoseStep::zeros());
    for residual in residuals {
        let weight = closeness(residual.distance, width);
        matrix += residual.by_pose * weight * residual.by_pose.transpose();
        pull -= residual.by_pose * (weight * residual.across);
    }
    (matrix + SMatrix::identity() * (3e-4 * matrix.trace() + 1e-9))
        .cholesky()
        .map_or_else(PoseStep::zeros, |m| m.solve(&pull))
}

/// A rough fit of a shape's place, without turning it.
pub fn shifted<'r>(view: View<'r>, probes: &[Probe], width: f64) -> View<'r> {
    [width, width / 2.0].into_iter().fold(view, |view, width| {
        let mut equations = Equations::new(&view, probes, &[], &[], width);
        equations.pose.rows_mut(0, 3).fill(0.0);
        equations.pose.columns_mut(0, 3).fill(0.0);
        equations.pose_pull.rows_mut(0, 3).fill(0.0);
        view.stepped(&(equations.pose_inverse() * equations.pose_pull))
    })
}

/// How the pose must change with the one number, so that the probes which now fit stay where they are.
pub fn pose_rate(view: &View, track: &Track) -> PoseStep {
    let equations = Equations::new(view, &track.probes, &track.velocities, &[0.0], 1.5);
    -equations.pose_inverse() * equations.mixed.column(0)
}

#[derive(Clone, Copy, PartialEq)]
pub enum Poses {
    Held,
    Free,
}

/// Fits the numbers, with matches that narrow from `from` pixels to `to`.
pub fn turn(views: &mut [View], tracks: &[Track], turns: &mut [f64], poses: Poses, (from, to): (f64, f64)) {
    let count = turns.len();
    for width in widths(from, to) {
        let (mut matrix, mut pull) = (DMatrix::zeros(count, count), DVector::zeros(count));
        let mut each = Vec::new();
        for (view, track) in views.iter().zip(tracks) {
            let equations = Equations::new(view, &track.probes, &track.velocities, turns, width);
            matrix += &equations.numbers + DMatrix::identity(count, count) * (1e-4 * equations.numbers.trace() + 1e-3);
            pull += &equations.numbers_pull;
            if poses == Poses::Free {
                let inverse = equations.pose_inverse();
                matrix -= equations.mixed.transpose() * inverse * &equations.mixed;
                pull -= equations.mixed.transpose() * inverse * equations.pose_pull;
                each.push((inverse, equations));
            }
        }
        let Some(step) = matrix.cholesky().map(|factors| factors.solve(&pull)) else { return };
        let step = step.cap_magnitude(6.0 * width);
        turns.iter_mut().zip(&step).for_each(|(turn, change)| *turn += change);
        for (view, (inverse, equations)) in views.iter_mut().zip(each) {
            *view = view.stepped(&(inverse * (equations.pose_pull - equations.mixed * &step)));
        }
    }
}
