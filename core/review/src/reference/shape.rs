//! Holding a model's surface against a mesh's.

use std::sync::OnceLock;

use cadreview_geometry::{Mesh, Vec3};
use cadreview_views::{Mat3, Surface};
use nalgebra::Rotation3;

use super::{Before, Comparison, PoseStep, Residual, TOLERANCE};
use crate::model::{Model, Probe, evenly, thinned};
use crate::triangulate::Mark;
use cadreview_geometry::{Hit, Nearest};

/// The tolerance, as a share of the diagonal, unless the user gives one.
const USUAL_TOLERANCE: f64 = 1e-3;
/// Probes on the faces, and as many on the creases.
const PROBES: f64 = 800.0;
const WEIGHT: f64 = 4.0;
const FAR: f64 = 6.0;
/// The cosine of the angle within which two faces can be the same one.
const ALIKE: f64 = 0.8;
/// A larger mesh would take too much memory if it were sorted by direction.
const MOST_SORTED_TRIANGLES: usize = 100_000;
const MOST_CORNERS: usize = 60_000;

pub struct Shape {
    pub model: Model,
    /// The even sample, then a probe near each corner of each triangle.
    pub probes: Vec<Probe>,
    sampled: usize,
    pixels_per_mm: f64,
    area: f64,
    crease_length: f64,
    /// For each corner, edge and face of a cube, the triangles that face about that way.
    by_direction: Box<[OnceLock<Nearest>; 27]>,
}

impl Shape {
    pub fn new(mut mesh: Mesh, tolerance: Option<f64>) -> Shape {
        if mesh.volume() < 0.0 {
            mesh.turn_inside_out();
        }
        Shape::of_model(Model::new(mesh), tolerance)
    }

    pub fn of_model(model: Model, tolerance: Option<f64>) -> Shape {
        let (area, crease_length) = (model.area(), model.crease_length().max(4.0 * model.diagonal()));
        let mut probes = model.surface_probes(area / PROBES, crease_length / PROBES, WEIGHT);
        let sampled = probes.len();
        probes.extend(corner_probes(&model));
        let pixels_per_mm = TOLERANCE / tolerance.unwrap_or(USUAL_TOLERANCE * model.diagonal());
        Shape { model, probes, sampled, pixels_per_mm, area, crease_length, by_direction: Default::default() }
    }

    /// The nearest point, within `reach` pixels, of a face that could be the one with this normal.
    fn nearest_like(&self, point: &Vec3, normal: &Vec3, reach: f64) -> Option<Hit> {
        let (Surface { mesh, normals, .. }, reach) = (&self.model.surface, reach / self.pixels_per_mm);
        let is_alike = |other: &Vec3| other.dot(normal) > ALIKE;
        if normals.len() > MOST_SORTED_TRIANGLES {
            return self.model.nearest_facing(point, reach, is_alike);
        }
        let way = normal.map(|x| if x.abs() > 0.38 { x.signum() } else { 0.0 });
        // The normal is within 33° of `way`, and a face that is alike within 37° more.
        let may_be_alike = |&t: &usize| normals[t].dot(&way) > 0.34 * way.norm();
        self.by_direction[(way.dot(&Vec3::new(9.0, 3.0, 1.0)) + 13.0) as usize]
            .get_or_init(|| Nearest::new(mesh, (0..normals.len()).filter(may_be_alike)))
            .find(point, reach, is_alike)
    }

    pub(super) fn sample(&self) -> &[Probe] {
        &self.probes[..self.sampled]
    }

    /// Probes as dense as `count` would be on the reference, unless the model is much larger.
    fn probes_of(&self, model: &Model, count: f64) -> Vec<Probe> {
        let each = count
            / 2.0
            / (model.area() / self.area / 2.0).max(model.crease_length() / self.crease_length / 2.0).max(1.0);
        model.surface_probes(self.area / each, self.crease_length / each, WEIGHT * PROBES / each)
    }
}

/// These catch a feature too small for the even sample.
fn corner_probes(model: &Model) -> Vec<Probe> {
    let mut seen = vec![false; model.mesh().vertices.len()];
    let mut probes = Vec::new();
    for (t, corners) in model.mesh().triangles.iter().enumerate() {
        probes.extend(model.face_probe(t, [1.0 / 3.0; 3], WEIGHT / 8.0));
        for i in (0..3).filter(|&i| !std::mem::replace(&mut seen[corners[i] as usize], true)) {
            probes.extend(model.face_probe(t, [0, 1, 2].map(|j| if i == j { 0.98 } else { 0.01 }), WEIGHT / 8.0));
        }
    }
    evenly(&probes, MOST_CORNERS).copied().collect()
}

/// The model's point `p` lies at `rotation * p + shift` in the reference.
#[derive(Clone, Copy)]
pub struct ShapeView<'r> {
    pub shape: &'r Shape,
    pub rotation: Mat3,
    pub shift: Vec3,
}

impl ShapeView<'_> {
    pub(super) fn pixels_per_mm(&self) -> f64 {
        self.shape.pixels_per_mm
    }

    pub(super) fn span(&self) -> f64 {
        self.shape.model.diagonal() * self.shape.pixels_per_mm
    }

    pub(super) fn rotation(&self) -> Mat3 {
        self.rotation
    }

    pub fn to_model(self, point: &Vec3) -> Vec3 {
        self.rotation.tr_mul(&(point - self.shift))
    }

    pub(super) fn probes(&self, model: &Model, count: usize) -> Vec<Probe> {
        self.shape.probes_of(model, count as f64)
    }

    /// One of the reference's probes, in the model's space.
    pub fn mark(&self, probe: u32) -> Mark {
        let probe = &self.shape.probes[probe as usize];
        Mark { point: self.to_model(&probe.point), direction: self.rotation.tr_mul(&probe.direction) }
    }

    pub(super) fn all_probes(&self, model: &Model) -> Vec<Probe> {
        corner_probes(model)
    }

    /// Looks at every triangle of both, however much else differs.
    pub fn compare_closely(&self, model: &Model) -> Comparison {
        let mut result = Comparison::default();
        let probes = [self.shape.probes_of(model, 2.0 * PROBES), corner_probes(model)].concat();
        self.measure(model, &probes, 0..self.shape.probes.len(), &mut result);
        Comparison { matches: result.wrong() == 0.0, ..result }
    }

    pub(super) fn loose_probes(&self, part: &Model) -> Vec<Probe> {
        let share = (part.area() / self.shape.area).max(part.crease_length() / self.shape.crease_length);
        thinned(&self.shape.probes_of(part, 300.0 / share.clamp(1e-4, 1.0)), 200)
    }

    pub(super) fn support(&self, point: &Vec3, direction: &Vec3, reach: f64, before: &Before) -> Option<(f64, bool)> {
        let (placed, normal) = (self.rotation * point + self.shift, self.rotation * direction);
        let scale = self.shape.pixels_per_mm;
        let hit = self.shape.nearest_like(&placed, &normal, reach)?;
        Some((hit.distance * scale, before.model.nearest(&self.to_model(&hit.point), TOLERANCE / scale).is_none()))
    }

    pub(super) fn residual(&self, point: &Vec3, direction: &Vec3, reach: f64) -> Option<Residual> {
        let (placed, normal) = (self.rotation * point + self.shift, self.rotation * direction);
        let (model, scale) = (&self.shape.model, self.shape.pixels_per_mm);
        let hit = self.shape.nearest_like(&placed, &normal, reach)?;
        let normal = model.surface.normals[hit.triangle];
        let turning = (placed - model.surface.bounds.centre()).cross(&normal) * 2.0 / model.diagonal();
        Some(Residual {
            distance: hit.distance * scale,
            across: normal.dot(&(placed - hit.point)) * scale,
            by_point: self.rotation.tr_mul(&normal) * scale,
            by_pose: PoseStep::from([turning.x, turning.y, turning.z, normal.x, normal.y, normal.z, 0.0, 0.0]),
        })
    }

    pub(super) fn count_explained(&self, probes: &[Probe], points: &[u32]) -> usize {
        let own = points.iter().map(|&i| &self.shape.probes[i as usize]);
        own.filter(|own| self.lies_on(probes, &self.to_model(&own.point), &self.rotation.tr_mul(&own.direction)))
            .count()
    }

    pub(super) fn covered(&self, probes: &[Probe], others: &[Probe]) -> f64 {
        others
            .iter()
            .filter(|other| self.lies_on(probes, &other.point, &other.direction))
            .map(|other| other.weight)
            .sum()
    }

    fn lies_on(&self, probes: &[Probe], point: &Vec3, normal: &Vec3) -> bool {
        probes.iter().any(|probe| {
            let offset = point - probe.point;
            offset.norm_squared() < 2.0 * self.shape.area / PROBES * (probe.weight / WEIGHT).max(1.0)
                && probe.direction.dot(normal) > ALIKE
                && offset.dot(&(probe.direction + normal)).abs() * self.shape.pixels_per_mm < 4.0 * TOLERANCE
        })
    }

    pub(super) fn stepped(&self, step: &PoseStep) -> Self {
        let turn = Rotation3::new(step.fixed_rows::<3>(0) * 2.0 / self.span());
        let centre = self.shape.model.surface.bounds.centre();
        let shift = turn * (self.shift - centre) + centre + step.fixed_rows::<3>(3) / self.shape.pixels_per_mm;
        Self { rotation: turn * self.rotation, shift, ..*self }
    }

    pub(super) fn framing(&self, model: &Model) -> Self {
        let middle = |probes: &[Probe]| probes.iter().map(|p| p.point).sum::<Vec3>() / probes.len().max(1) as f64;
        let shift = middle(self.shape.sample()) - self.rotation * middle(&self.probes(model, 800));
        Self { shift, ..*self }
    }

    pub(super) fn compare(&self, model: &Model) -> Comparison {
        let mut result = Comparison::default();
        let shape = self.shape;
        self.measure(model, &shape.probes_of(model, 2.0 * PROBES), 0..shape.sampled, &mut result);
        if result.wrong() < 12.0 * WEIGHT {
            let mut close = Comparison::default();
            self.measure(model, &corner_probes(model), shape.sampled..shape.probes.len(), &mut close);
            // However finely it is divided, what the sample all but missed is small.
            let share = (6.0 * WEIGHT / close.wrong()).min(1.0);
            result.cost += close.wrong() * share;
            result.extra += close.extra * share;
            result.missing += close.missing * share;
            result.unsupported.extend(close.unsupported.iter().map(|p| Probe { weight: p.weight * share, ..*p }));
            result.unexplained.extend(close.unexplained);
        }
        result.matches = result.wrong() == 0.0;
        result
    }

    fn measure(&self, model: &Model, probes: &[Probe], own: std::ops::Range<usize>, result: &mut Comparison) {
        let Shape { model: reference, pixels_per_mm: scale, .. } = self.shape;
        // Whether the probe, of `from`, is too far from `to`.
        let mut differs = |probe: &Probe, from: &Model, placed: Vec3, to: &Model| {
            let distance = to.nearest(&placed, FAR / scale).map_or(FAR, |hit| hit.distance * scale);
            result.total += probe.weight;
            if distance > TOLERANCE && from.is_film(probe) {
                return false;
            }
            result.cost += probe.weight * distance / (distance + TOLERANCE) * (FAR + TOLERANCE) / FAR;
            distance > TOLERANCE
        };
        for probe in probes {
            if differs(probe, model, self.rotation * probe.point + self.shift, reference) {
                result.extra += probe.weight;
                result.unsupported.push(*probe);
            }
        }
        for (i, probe) in own.clone().zip(&self.shape.probes[own]) {
            if differs(probe, reference, self.to_model(&probe.point), model) {
                result.missing += probe.weight;
                result.unexplained.push(i as u32);
            }
        }
    }
}
