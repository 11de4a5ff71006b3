//! The directions from which a draughtsman would show a model, and how it looks from each.

use std::sync::Arc;

use cadreview_geometry::Vec3;
use cadreview_views::{Camera, Convention, Mat3, Role, Style, strokes};
use itertools::{Itertools, iproduct};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::model::{Model, Probe, thinned};
use crate::reference::{PictureView, View, main_normals, shifted};

/// In pixels: the size at which a model's lines are sampled, and their spacing.
const SAMPLED_SIZE: f64 = 600.0;
const SPACING: f64 = 5.0;
const MOST_PROBES: usize = 500;

/// The direction of the eye, rounded, and the bits of the depth of a cut.
type Aspect = ([i32; 3], u64);

pub struct Survey<'m> {
    pub model: &'m Model,
    /// The directions in which most of its surface faces.
    pub normals: Vec<Vec3>,
    /// The 24 turns along its axes, and as many along its largest faces if those lie askew.
    pub square: Vec<Mat3>,
    /// With weights in millimetres.
    probes: Mutex<FxHashMap<Aspect, Arc<Vec<Probe>>>>,
}

/// The turn that has `eye` toward the eye and `up` as nearly upward as can be.
pub fn facing(eye: &Vec3, up: &Vec3) -> Option<Mat3> {
    let right = up.cross(eye).try_normalize(1e-6)?;
    Some(Mat3::from_rows(&[right.transpose(), eye.cross(&right).transpose(), eye.transpose()]))
}

/// The 24 turns of a cube that lies along these axes.
pub fn quarter_turns(axes: &Mat3) -> impl Iterator<Item = Mat3> + use<> {
    let sides = iproduct!(0..3, [1.0, -1.0]).map(|(row, sign)| axes.row(row).transpose() * sign).collect_vec();
    iproduct!(sides.clone(), sides).filter_map(|(eye, up)| facing(&eye, &up))
}

pub fn is_same_turn(a: &Mat3, b: &Mat3) -> bool {
    (a - b).norm() < 1e-3
}

impl<'m> Survey<'m> {
    pub fn new(model: &'m Model) -> Self {
        let normals = main_normals(model);
        let mut survey =
            Survey { model, normals, square: quarter_turns(&Mat3::identity()).collect(), probes: Mutex::default() };
        let askew = survey
            .frame_of(survey.normals.first().copied().unwrap_or_else(Vec3::z))
            .filter(|axes| axes.abs().sum() > 3.001);
        survey.square.extend(askew.iter().flat_map(quarter_turns));
        survey
    }

    /// The axes along a face, and along the largest one that is square to it.
    pub fn frame_of(&self, normal: Vec3) -> Option<Mat3> {
        let axes = [Vec3::z(), Vec3::y(), Vec3::x()];
        facing(&normal, self.normals.iter().take(12).chain(&axes).find(|other| other.dot(&normal).abs() < 1e-4)?)
    }

    /// Looks at the middle of the model.
    pub fn camera(&self, rotation: Mat3, scale: f64) -> Camera {
        Camera {
            rotation,
            scale,
            perspective: 0.0,
            ..Camera::orbiting(&self.model.surface.bounds, 0.0, 0.0, Vec3::z())
        }
    }

    /// The best place for the model in a view, and its rough cost. Views from one direction share the work.
    pub fn placed<'r>(&self, view: PictureView<'r>) -> (f64, PictureView<'r>) {
        let (rotation, cut) = (view.camera.rotation, view.rules.cut.map(|cut| cut.depths[0]));
        let key = (
            rotation.row(2).transpose().map(|x| (x * 1e4).round() as i32).into(),
            cut.unwrap_or(f64::INFINITY).to_bits(),
        );
        let known = self.probes.lock().get(&key).cloned();
        let probes = known.unwrap_or_else(|| {
            // Always the same way up, so that the answer does not depend on which view asks first.
            let eye = rotation.row(2).transpose();
            let camera = self.camera(
                facing(&eye, &Vec3::ith(eye.iamin(), 1.0)).unwrap_or(rotation),
                SAMPLED_SIZE / self.model.diagonal(),
            );
            let found = strokes(
                &self.model.surface,
                &camera,
                Convention { cut, ..Style::Opaque.into() },
                SPACING,
                Role::Likely,
            );
            let probes = found
                .iter()
                .map(|stroke| Probe { weight: SPACING / camera.scale, ..self.model.drawn_probe(stroke, &camera, cut) });
            self.probes.lock().entry(key).or_insert(thinned(&probes.collect_vec(), MOST_PROBES).into()).clone()
        });
        let probes =
            probes.iter().map(|probe| Probe { weight: probe.weight * view.camera.scale, ..*probe }).collect_vec();
        match shifted(view, self.model, &probes, 1).pop() {
            Some((cost, View::Picture(placed))) => (cost, placed),
            _ => (2.0, view),
        }
    }
}
