//! Holding a model's lines against a picture's.

use std::sync::OnceLock;

use cadreview_geometry::{Bounds, Vec2, Vec3};
use cadreview_views::{Camera, Convention, LinePoint, Mat3, Role, Stroke, Style, Tracing, strokes};
use itertools::Itertools;
use nalgebra::{Rotation3, Unit};

use super::line_map::{LineMap, squared_distance};
use super::sheet_poses::{Stations, stations};
use super::vanishing::Perspective;
use super::{Before, Freedom, Leeway, Pose, PoseStep, Residual, Rules, TOLERANCE};
use crate::fit;
use crate::model::{Model, Probe, evenly};

const OUTLINE_SIDES: u32 = 32;
pub(super) const STROKE: f64 = 4.0;
/// The eye stays outside the model.
const STRONGEST_PERSPECTIVE: f64 = 0.75;

pub struct Picture {
    pub tracing: Tracing,
    pub(super) map: LineMap,
    pub bounds: Bounds,
    /// Directions all round, and how far the lines reach in each.
    outline: Vec<(Vec2, f64)>,
    /// What the user wants ignored, in millimetres of the model.
    ignored_mm: f64,
    /// In pixels.
    tolerance: f64,
    /// For a view of a drawing, as are all that follow.
    pub paper: Option<Paper>,
    pub stations: Stations,
    /// The points of its dashed lines.
    dashed: Vec<u32>,
    home: Option<Pose>,
    pub is_minor: bool,
    pub leeways: Vec<Leeway>,
    perspective: OnceLock<Perspective>,
}

/// Where a picture lies on its sheet.
#[derive(Clone, Copy)]
pub struct Paper {
    pub origin: Vec2,
    /// Pixels for each millimetre of paper.
    pub zoom: f64,
    /// Whether bits of leaders, letters and centre lines may have been taken for edges.
    pub is_cluttered: bool,
}

impl Paper {
    pub fn pixel(&self, place: &Vec2) -> Vec2 {
        (place - self.origin) * self.zoom
    }

    pub fn place(&self, pixel: &Vec2) -> Vec2 {
        self.origin + pixel / self.zoom
    }
}

impl Picture {
    pub fn new(tracing: Tracing, ignored_mm: f64) -> Picture {
        let mut picture = Picture {
            map: LineMap::new(&tracing),
            bounds: tracing.bounds(),
            outline: Vec::new(),
            ignored_mm,
            tracing,
            tolerance: TOLERANCE,
            paper: None,
            stations: Stations::default(),
            dashed: Vec::new(),
            home: None,
            is_minor: false,
            leeways: Vec::new(),
            perspective: OnceLock::new(),
        };
        let side = |n: u32| (f64::from(n) * 360.0 / f64::from(OUTLINE_SIDES)).to_radians().sin_cos();
        picture.outline =
            (0..OUTLINE_SIDES).map(side).map(|(y, x)| (Vec2::new(x, y), picture.reach(&Vec2::new(x, y)))).collect();
        picture
    }

    pub fn on_paper(self, paper: Paper, tolerance: f64, mut dashed: Vec<u32>) -> Picture {
        dashed.retain(|&i| {
            self.bounds.grown(2.0).distance_squared(&self.tracing.points[i as usize].pixel.push(0.0)) == 0.0
        });
        let stations =
            stations(&self.clear().map(|point| (point.pixel, point.heading, LinePoint::LENGTH)).collect_vec());
        Picture { paper: Some(paper), tolerance, dashed, stations, ..self }
    }

    /// Ties a view of a drawing to its pose. If it draws hidden edges, its dashes must be explained from now on.
    pub fn settle(&mut self, pose: Pose, is_leading: bool) {
        (self.home, self.is_minor) = (Some(pose), !is_leading);
        if pose.style == Style::SeeThrough {
            self.dashed.iter().for_each(|&i| self.tracing.points[i as usize].clear = true);
            self.map.list_clear(&self.tracing);
        }
    }

    pub fn home(&self) -> Option<PictureView<'_>> {
        self.home.map(|Pose { camera, style, rules }| PictureView { picture: self, camera, style, rules })
    }

    pub(super) fn perspective(&self) -> &Perspective {
        self.perspective.get_or_init(|| Perspective::of(self))
    }

    fn clear(&self) -> impl Iterator<Item = &LinePoint> {
        self.map.clear().iter().map(|&i| &self.tracing.points[i as usize])
    }

    /// How far its lines reach in a direction.
    pub fn reach(&self, direction: &Vec2) -> f64 {
        self.clear().map(|point| point.pixel.dot(direction)).fold(f64::MIN, f64::max)
    }

    /// Of the lines that a model must explain.
    pub fn length(&self) -> f64 {
        self.map.clear().len() as f64 * LinePoint::LENGTH
    }

    /// Whether it is a view of a scanned sheet.
    pub fn is_scan(&self) -> bool {
        self.paper.is_some() && self.tracing.has_ink()
    }

    pub fn dashed_length(&self) -> f64 {
        self.dashed.len() as f64 * LinePoint::LENGTH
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
    pub rules: Rules,
}

impl<'r> PictureView<'r> {
    pub(super) fn pixels_per_mm(&self) -> f64 {
        self.camera.scale
    }

    pub fn pose(&self) -> Pose {
        Pose { camera: self.camera, style: self.style, rules: self.rules }
    }

    pub fn tolerance(&self) -> f64 {
        self.picture.tolerance.max(self.picture.ignored_mm * self.camera.scale)
    }

    /// The box that the model takes up, in pixels.
    pub fn outline(&self, model: &Model) -> Bounds {
        model.extremes().iter().map(|point| self.camera.project(point).xy().push(0.0)).collect()
    }

    pub fn span(&self) -> f64 {
        self.picture.bounds.diagonal()
    }

    pub(super) fn rotation(&self) -> Mat3 {
        self.camera.rotation
    }

    pub(super) fn strokes(&self, model: &Model, style: Style, spacing: f64, least: Role) -> Vec<Stroke> {
        let drawn = |cut: Option<f64>| {
            let convention = Convention {
                style,
                tangents: self.picture.paper.is_some(),
                cut: cut.filter(|depth| depth.is_finite()),
            };
            strokes(&model.surface, &self.camera, convention, spacing, least)
        };
        let mut strokes = drawn(self.rules.cut.map(|cut| cut.depths[0]));
        if let Some(cut) = self.rules.cut.filter(|cut| cut.step.is_some()) {
            strokes.retain(|stroke| cut.side(&stroke.pixel) == 0);
            strokes.extend(drawn(Some(cut.depths[1])).into_iter().filter(|stroke| cut.side(&stroke.pixel) == 1));
        }
        strokes.retain(|stroke| !self.picture.leaves_out(&stroke.pixel) && self.rules.cover(&stroke.pixel));
        strokes
    }

    /// Every line that the picture may show of the model.
    pub fn all_strokes(&self, model: &Model) -> Vec<Stroke> {
        self.strokes(model, self.style, STROKE, Role::Possible)
    }

    pub(super) fn probe(&self, model: &Model, stroke: &Stroke) -> Probe {
        model.drawn_probe(stroke, &self.camera, self.rules.cut.map(|cut| cut.depths[cut.side(&stroke.pixel)]))
    }

    pub(super) fn all_probes(&self, model: &Model) -> Vec<Probe> {
        self.all_strokes(model)
            .iter()
            .filter(|stroke| stroke.role == Role::Certain)
            .map(|stroke| self.probe(model, stroke))
            .collect()
    }

    /// The share of the picture's dashes that lie on edges of the model.
    pub fn dashes_explained(&self, model: &Model) -> f64 {
        let probes = PictureView { style: Style::SeeThrough, ..*self }.probes(model, 1500);
        let some = evenly(&self.picture.dashed, 60).copied().collect_vec();
        self.count_explained(&probes, &some) as f64 / some.len().max(1) as f64
    }

    pub fn probes(&self, model: &Model, count: usize) -> Vec<Probe> {
        let spacing = (self.picture.length() / count as f64).clamp(2.0, 15.0);
        let strokes = self.strokes(model, self.style, spacing, Role::Likely);
        let weight = spacing * (strokes.len() as f64 / count as f64).max(1.0);
        evenly(&strokes, count).map(|stroke| Probe { weight, ..self.probe(model, stroke) }).collect()
    }

    pub(super) fn loose_probes(&self, part: &Model) -> Vec<Probe> {
        let spacing = (part.diagonal() * self.camera.scale / 25.0).clamp(1.5, 20.0);
        self.strokes(part, Style::SeeThrough, spacing, Role::Likely).iter().map(|s| self.probe(part, s)).collect()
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
        ])
        .component_mul(&self.rules.freedom.mask());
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
    pub fn piece(&self, probe: &Probe) -> Option<(Vec2, Vec2, f64)> {
        let heading = self.camera.heading(&self.camera.to_frame(&probe.point), &probe.direction).try_normalize(0.0)?;
        Some((self.camera.project(&probe.point).xy(), heading, probe.weight))
    }

    pub(super) fn stepped(&self, step: &PoseStep) -> Self {
        let (mut camera, step) = (self.camera, step.component_mul(&self.rules.freedom.mask()));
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

    pub fn framing(&self, model: &Model) -> Self {
        let bounds = model.surface.bounds;
        let radius = bounds.diagonal() / 2.0;
        let perspective = self.camera.perspective * self.camera.radius / radius;
        let camera = Camera { pivot: bounds.centre(), radius, perspective, offset: Vec3::zeros(), ..self.camera };
        let seen = Self { camera, ..*self }.outline(model);
        let wanted = self.picture.bounds;
        let size = if self.rules.freedom == Freedom::Shift { seen.diagonal() } else { wanted.diagonal() };
        Self { camera, ..*self }.moving((seen.centre().xy(), seen.diagonal()), (wanted.centre().xy(), size))
    }

    /// Shifts and zooms, so that what has one middle and size in the picture gets the other.
    pub fn moving(mut self, from: (Vec2, f64), to: (Vec2, f64)) -> Self {
        let zoom = to.1 / from.1.max(1e-9);
        self.camera.scale *= zoom;
        let shift = (to.0 - self.camera.centre - (from.0 - self.camera.centre) * zoom) / self.camera.scale;
        self.camera.offset += Vec3::new(shift.x, -shift.y, 0.0);
        self
    }
}
