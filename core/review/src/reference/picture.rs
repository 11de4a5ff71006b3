//! Holding a model's lines against a picture's.

use cadreview_geometry::{Bounds, Vec2, Vec3};
use cadreview_views::{Camera, LinePoint, Mat3, Role, Stroke, Style, Tracing, strokes};
use itertools::Itertools;
use nalgebra::{Rotation3, Unit};

use super::line_map::{LineMap, squared_distance};
use super::{Before, Comparison, PoseStep, Residual, TOLERANCE, closeness};
use crate::fit;
use crate::model::{Model, Probe, evenly};

const OUTLINE_SIDES: u32 = 32;
/// Crowded or very thin lines break up, so a gap with ink this near is weak evidence.
const NEARBY: [[f64; 2]; 8] =
    [[2.0, 0.0], [-2.0, 0.0], [0.0, 2.0], [0.0, -2.0], [1.4, 1.4], [1.4, -1.4], [-1.4, 1.4], [-1.4, -1.4]];
const STROKE: f64 = 4.0;
/// Beyond this, how far a line is from any other makes no difference to the cost.
const FAR: f64 = 4.0;
/// The eye stays outside the model.
const STRONGEST_PERSPECTIVE: f64 = 0.75;

pub struct Picture {
    pub tracing: Tracing,
    pub(super) map: LineMap,
    pub(super) bounds: Bounds,
    /// Directions all round, and how far the lines reach in each.
    outline: Vec<(Vec2, f64)>,
    /// What the user wants ignored, in millimetres of the model.
    ignored_mm: f64,
}

impl Picture {
    pub fn new(tracing: Tracing, ignored_mm: f64) -> Picture {
        let reach = |n: u32| {
            let (y, x) = (f64::from(n) * 360.0 / f64::from(OUTLINE_SIDES)).to_radians().sin_cos();
            let clear = tracing.points.iter().filter(|point| point.clear);
            (Vec2::new(x, y), clear.map(|point| point.pixel.x * x + point.pixel.y * y).fold(f64::MIN, f64::max))
        };
        let outline = (0..OUTLINE_SIDES).map(reach).collect();
        Picture { map: LineMap::new(&tracing), bounds: tracing.bounds(), outline, ignored_mm, tracing }
    }

    /// Of the lines that a model must explain.
    pub(super) fn length(&self) -> f64 {
        self.map.clear().len() as f64 * LinePoint::LENGTH
    }

    /// The nearest point that runs the same way, and how far off it is.
    #[inline]
    pub fn nearest(&self, pixel: &Vec2, heading: &Vec2) -> Option<(usize, f64)> {
        self.map.nearest(pixel, heading)
    }

    fn leaves_out(&self, pixel: &Vec2) -> bool {
        self.tracing.cut_off && pixel.min().min((self.tracing.size - pixel).min()) < 3.0
    }
}

#[derive(Clone, Copy)]
pub struct PictureView<'r> {
    pub picture: &'r Picture,
    pub camera: Camera,
    pub style: Style,
}

fn cost_at(distance: f64) -> f64 {
    (1.0 - closeness(distance.min(FAR), 1.5)) / (1.0 - closeness(FAR, 1.5))
}

impl<'r> PictureView<'r> {
    pub(super) fn pixels_per_mm(&self) -> f64 {
        self.camera.scale
    }

    pub(super) fn tolerance(&self) -> f64 {
        TOLERANCE.max(self.picture.ignored_mm * self.camera.scale)
    }

    pub(super) fn span(&self) -> f64 {
        self.picture.bounds.diagonal()
    }

    pub(super) fn rotation(&self) -> Mat3 {
        self.camera.rotation
    }

    fn strokes(&self, model: &Model, style: Style, spacing: f64, least: Role) -> Vec<Stroke> {
        let mut strokes = strokes(&model.surface, &self.camera, style, spacing, least);
        strokes.retain(|stroke| !self.picture.leaves_out(&stroke.pixel));
        strokes
    }

    pub(super) fn probes(&self, model: &Model, count: usize) -> Vec<Probe> {
        let spacing = (self.picture.length() / count as f64).clamp(2.0, 15.0);
        let strokes = self.strokes(model, self.style, spacing, Role::Likely);
        let weight = spacing * (strokes.len() as f64 / count as f64).max(1.0);
        evenly(&strokes, count).map(|stroke| Probe { weight, ..model.stroke_probe(stroke) }).collect()
    }

    pub(super) fn loose_probes(&self, part: &Model) -> Vec<Probe> {
        let spacing = (part.diagonal() * self.camera.scale / 25.0).clamp(1.5, 20.0);
        self.strokes(part, Style::SeeThrough, spacing, Role::Likely).iter().map(|s| part.stroke_probe(s)).collect()
    }

    #[inline]
    fn nearest(&self, in_frame: &Vec3, direction: &Vec3, reach: f64) -> Option<(Vec2, usize, f64)> {
        let zoom = self.camera.scale * self.camera.zoom(in_frame.z);
        let pixel = self.camera.centre + Vec2::new(in_frame.x, -in_frame.y) * zoom;
        let (index, distance) = self.picture.nearest(&pixel, &self.camera.heading(in_frame, direction))?;
        (distance < reach).then_some((pixel, index, distance))
    }

    #[inline]
    pub(super) fn support(&self, point: &Vec3, direction: &Vec3, reach: f64, before: &Before) -> Option<(f64, bool)> {
        let (_, index, distance) = self.nearest(&self.camera.to_frame(point), direction, reach)?;
        Some((distance, before.unexplained.get(index) == Some(&true)))
    }

    #[inline]
    pub(super) fn residual(&self, point: &Vec3, direction: &Vec3, reach: f64) -> Option<Residual> {
        let q = self.camera.to_frame(point);
        let (pixel, index, distance) = self.nearest(&q, direction, reach)?;
        let target = &self.picture.tracing.points[index];
        let normal = Vec2::new(-target.heading.y, target.heading.x);
        Some(Residual { distance, ..self.off_line(point, &q, &pixel, &normal, normal.dot(&target.pixel)) })
    }

    /// A point, which is `q` in the camera's frame and `pixel` in the picture, against the line `normal · x = offset`.
    #[inline]
    fn off_line(&self, point: &Vec3, q: &Vec3, pixel: &Vec2, normal: &Vec2, offset: f64) -> Residual {
        let camera = &self.camera;
        let (zoom, outward) = (camera.zoom(q.z), normal.dot(&(pixel - camera.centre)));
        let by_frame =
            Vec3::new(normal.x * camera.scale, -normal.y * camera.scale, camera.perspective * outward) * zoom;
        let by_point = camera.rotation.tr_mul(&by_frame);
        let (size, free) = (camera.radius * camera.scale, f64::from(camera.cropped));
        let by_pose = PoseStep::from([
            by_point.dot(&camera.up.cross(&(point - camera.pivot))) / size,
            by_frame.dot(&Vec3::x().cross(&(q - camera.offset))) / size,
            outward / size,
            by_frame.x / camera.scale,
            by_frame.y / camera.scale,
            outward * zoom * q.z / (size * camera.radius),
            normal.x * free,
            normal.y * free,
        ]);
        let across = normal.dot(pixel) - offset;
        Residual { distance: across.abs(), across, by_point, by_pose }
    }

    /// Fits the convex outline alone. Unlike lines, which are many, it draws the pose in from far away.
    pub(super) fn outlined(self, model: &Model) -> Self {
        self.outlined_in(model.extremes(), &[25.0, 12.0, 6.0, 3.0, 2.0, 2.0], 1).0
    }

    /// Takes a step for each width, using every `stride`th side. Also gives the misfit before the last step.
    pub(super) fn outlined_in(mut self, extremes: &[Vec3], widths: &[f64], stride: usize) -> (Self, f64) {
        let (mut misfit, unit) = (0.0, self.span() / 600.0);
        for width in widths.iter().map(|width| width * unit) {
            let seen: Vec<Vec2> = extremes.iter().map(|point| self.camera.project(point).xy()).collect();
            let residuals = self.picture.outline.iter().step_by(stride).map(|(normal, offset)| {
                let furthest =
                    |best: (usize, f64), (i, reach): (usize, f64)| if reach > best.1 { (i, reach) } else { best };
                let (i, _) = seen.iter().map(|pixel| pixel.dot(normal)).enumerate().fold((0, f64::MIN), furthest);
                self.off_line(&extremes[i], &self.camera.to_frame(&extremes[i]), &seen[i], normal, *offset)
            });
            misfit = 0.0;
            let step = fit::pose_step(residuals.inspect(|residual| misfit += residual.distance.sqrt()), width);
            self = self.stepped(&step);
        }
        (self, misfit)
    }

    pub(super) fn count_explained(&self, probes: &[Probe], points: &[u32]) -> usize {
        let lies_on = self.lines_of(probes);
        points
            .iter()
            .map(|&i| &self.picture.tracing.points[i as usize])
            .filter(|p| lies_on(&p.pixel, &p.heading))
            .count()
    }

    pub(super) fn covered(&self, probes: &[Probe], others: &[Probe]) -> f64 {
        let lies_on = self.lines_of(probes);
        others
            .iter()
            .filter_map(|other| self.piece(other))
            .filter(|piece| lies_on(&piece.0, &piece.1))
            .map(|piece| piece.2)
            .sum()
    }

    fn lines_of(&self, probes: &[Probe]) -> impl Fn(&Vec2, &Vec2) -> bool + use<> {
        let pieces: Vec<_> = probes.iter().filter_map(|probe| self.piece(probe)).collect();
        move |at, along| {
            pieces.iter().any(|(pixel, heading, length)| {
                heading.perp(along).abs() < 0.4
                    && squared_distance(&(at - pixel), heading, *length) < (2.0 + length / 15.0).powi(2)
            })
        }
    }

    /// The probe's pixel, its heading there, and the length that it stands for.
    pub(super) fn piece(&self, probe: &Probe) -> Option<(Vec2, Vec2, f64)> {
        let heading = self.camera.heading(&self.camera.to_frame(&probe.point), &probe.direction).try_normalize(0.0)?;
        Some((self.camera.project(&probe.point).xy(), heading, probe.weight))
    }

    pub(super) fn stepped(&self, step: &PoseStep) -> Self {
        let mut camera = self.camera;
        let size = camera.radius * camera.scale;
        let turn = Rotation3::from_axis_angle(&Unit::new_unchecked(camera.up), step[0] / size);
        camera.rotation = Rotation3::from_axis_angle(&Vec3::x_axis(), step[1] / size) * camera.rotation * turn;
        camera.offset += Vec3::new(step[3], step[4], 0.0) / camera.scale;
        camera.scale *= (step[2] / size).clamp(-0.7, 0.7).exp();
        let strength = camera.perspective * camera.radius + step[5] / size;
        camera.perspective = strength.clamp(0.0, STRONGEST_PERSPECTIVE) / camera.radius;
        camera.centre += Vec2::new(step[6], step[7]);
        Self { camera, ..*self }
    }

    pub(super) fn framing(&self, model: &Model) -> Self {
        let bounds = model.surface.bounds;
        let radius = bounds.diagonal() / 2.0;
        let perspective = self.camera.perspective * self.camera.radius / radius;
        let camera = Camera { pivot: bounds.centre(), radius, perspective, offset: Vec3::zeros(), ..self.camera };
        let seen: Bounds = model.extremes().iter().map(|v| camera.project(v).xy().push(0.0)).collect();
        let wanted = self.picture.bounds;
        Self { camera, ..*self }
            .moving((seen.centre().xy(), seen.diagonal()), (wanted.centre().xy(), wanted.diagonal()))
    }

    /// Shifts and zooms, so that what has one middle and size in the picture gets the other.
    pub(super) fn moving(mut self, from: (Vec2, f64), to: (Vec2, f64)) -> Self {
        let zoom = to.1 / from.1.max(1e-9);
        self.camera.scale *= zoom;
        let shift = (to.0 - self.camera.centre - (from.0 - self.camera.centre) * zoom) / self.camera.scale;
        self.camera.offset += Vec3::new(shift.x, -shift.y, 0.0);
        self
    }

    pub(super) fn compare(&self, model: &Model) -> Comparison {
        let Picture { tracing, map, .. } = self.picture;
        let mut result = Comparison::default();
        let mut firmness = Vec::new();
        let tolerance = self.tolerance();
        let reach = FAR.max(tolerance + 1.0);
        let mut nearest = vec![reach * reach; tracing.points.len()];
        for stroke in self.strokes(model, self.style, STROKE, Role::Possible) {
            for i in map.around(&stroke.pixel, reach) {
                let offset = tracing.points[i].pixel - stroke.pixel;
                // A line that crosses explains less than one that runs alongside.
                let crossing = tracing.points[i].heading.perp(&stroke.heading).powi(2) * 0.5;
                nearest[i] = nearest[i].min(squared_distance(&offset, &stroke.heading, stroke.length / 2.0) + crossing);
            }
            if stroke.role == Role::Certain {
                let mut distance = self.picture.nearest(&stroke.pixel, &stroke.heading).map_or(reach, |found| found.1);
                // A faint line beside a dark one has ink and no ridge of its own.
                let across = Vec2::new(-stroke.heading.y, stroke.heading.x);
                if let Some(side) = [0.0, 0.7, -0.7]
                    .into_iter()
                    .find(|&side| distance > 0.8 && tracing.inked(&(stroke.pixel + across * side)))
                {
                    distance = distance.min(0.8 + side.abs());
                }
                result.cost += stroke.length * cost_at(distance);
                result.total += stroke.length;
                if distance > tolerance {
                    result.extra += stroke.length;
                    result.unsupported.push(model.stroke_probe(&stroke));
                    let has_ink_nearby =
                        || NEARBY.iter().any(|&offset| tracing.inked(&(stroke.pixel + Vec2::from(offset))));
                    firmness.push(if has_ink_nearby() { 0.2 } else { 1.0 });
                }
            }
        }
        let is_unexplained = |i: usize| nearest[i] > tolerance * tolerance;
        for &i in map.clear() {
            result.cost += LinePoint::LENGTH * cost_at(nearest[i as usize].sqrt());
            // Tracing leaves lone points where lines meet.
            let pixel = tracing.points[i as usize].pixel;
            let beside = |j: usize| is_unexplained(j) && (tracing.points[j].pixel - pixel).norm() < 3.5;
            if is_unexplained(i as usize) && map.around(&pixel, 3.5).any(|j| j != i as usize && beside(j)) {
                result.unexplained.push(i);
            }
        }
        result.unexplained.sort_unstable();
        result.missing = result.unexplained.len() as f64 * LinePoint::LENGTH;
        result.total += self.picture.length();
        let noise = 5.0 + 5e-4 * result.total;
        if result.wrong() < 0.25 * result.total {
            let firm = |skip: &dyn Fn(&Probe) -> bool| {
                let weights = result.unsupported.iter().zip(&firmness).filter(|(probe, _)| !skip(probe));
                weights
                    .scan(0.0, |sum, (probe, firmness)| {
                        *sum += probe.weight * firmness;
                        Some(*sum)
                    })
                    .take_while_inclusive(|sum| *sum <= noise)
                    .last()
                    .unwrap_or(0.0)
            };
            let mut extra = firm(&|_| false);
            if extra > noise && result.missing <= noise {
                extra = firm(&|probe| model.is_film(probe));
            }
            result.matches = extra + result.missing <= noise
                || extra <= noise
                    && result.missing < 0.05 * result.total
                    && extra + self.off_every_edge(model, &result.unexplained) <= noise;
        }
        result
    }

    /// The length of these points, without those along a gentle edge. Programs differ in which facets they outline.
    fn off_every_edge(&self, model: &Model, points: &[u32]) -> f64 {
        let mut left: Vec<&LinePoint> = points.iter().map(|&i| &self.picture.tracing.points[i as usize]).collect();
        let area: Bounds = left.iter().map(|point| point.pixel.push(0.0)).collect();
        for edge in &model.surface.edges {
            let [a, b] = model.surface.ends(edge).map(|end| self.camera.project(&end).xy());
            let (middle, half) = ((a + b) / 2.0, (b - a).norm() / 2.0);
            if half > 1.0 && area.distance_squared(&middle.push(0.0)) < (half + 1.0).powi(2) {
                let heading = (b - a) / (2.0 * half);
                left.retain(|point| {
                    point.heading.perp(&heading).abs() > 0.15
                        || squared_distance(&(point.pixel - middle), &heading, half) > 0.5
                });
            }
        }
        left.len() as f64 * LinePoint::LENGTH
    }
}
