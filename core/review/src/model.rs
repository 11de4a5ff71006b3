//! A solid, and the points at which it is held against a reference.

use std::sync::OnceLock;

use cadreview_geometry::{Mat4, Mesh, Vec3};
use cadreview_views::{Camera, Stroke, Surface};

use itertools::Itertools;

use cadreview_geometry::{Hit, Nearest};

/// A point of a model that stands for `weight` pixels of line, or for as much evidence of surface.
#[derive(Clone, Copy, Debug)]
pub struct Probe {
    pub point: Vec3,
    /// Along the edge for a picture; the normal for a shape.
    pub direction: Vec3,
    pub weight: f64,
    /// The point is this mix of these vertices, and moves with them.
    pub mix: [(u32, f64); 3],
    pub faces: [u32; 2],
}

pub struct Model {
    pub surface: Surface,
    /// The edges of its parts if they have colours, since a picture then shows where flush ones meet.
    pub seams: Vec<[Vec3; 2]>,
    nearest: OnceLock<Nearest>,
    extremes: OnceLock<Vec<Vec3>>,
}

/// The cosine of 20°: sharper edges get probes of their own, so that small features are not missed.
const CREASED: f64 = 0.94;
const GOLDEN_ANGLE: f64 = 2.399_963;

impl Model {
    pub fn new(mesh: Mesh) -> Model {
        Model::of_surface(Surface::new(mesh))
    }

    pub fn of_surface(surface: Surface) -> Model {
        Model { surface, seams: Vec::new(), nearest: OnceLock::new(), extremes: OnceLock::new() }
    }

    pub fn mesh(&self) -> &Mesh {
        &self.surface.mesh
    }

    pub fn diagonal(&self) -> f64 {
        self.surface.bounds.diagonal()
    }

    /// Vertices that make up the convex outline from any side, to within a pixel or two.
    pub fn extremes(&self) -> &[Vec3] {
        self.extremes.get_or_init(|| {
            let (vertices, size) =
                (&self.mesh().vertices, self.surface.bounds.size().add_scalar(self.diagonal() / 20.0));
            let furthest = |n: u32| {
                let (z, (y, x)) = (1.0 - (f64::from(n) + 0.5) / 80.0, (f64::from(n) * GOLDEN_ANGLE).sin_cos());
                let direction = (Vec3::new(x, y, 0.0) * (1.0 - z * z).sqrt() + Vec3::z() * z).component_div(&size);
                vertices.iter().map(|vertex| vertex.dot(&direction)).position_max_by(f64::total_cmp)
            };
            (0..160).filter_map(furthest).unique().map(|i| vertices[i]).collect()
        })
    }

    pub fn nearest(&self, point: &Vec3, reach: f64) -> Option<Hit> {
        self.nearest_facing(point, reach, |_| true)
    }

    /// The nearest point among the faces whose normal passes `accept`.
    pub fn nearest_facing(&self, point: &Vec3, reach: f64, accept: impl Fn(&Vec3) -> bool) -> Option<Hit> {
        self.nearest
            .get_or_init(|| Nearest::new(self.mesh(), 0..self.mesh().triangles.len()))
            .find(point, reach, accept)
    }

    /// Whether a point is in the solid, or `None` if it is within `margin` of the surface.
    pub fn holds(&self, point: &Vec3, margin: f64) -> Option<bool> {
        if self.surface.bounds.distance_squared(point) > margin * margin {
            return Some(false);
        }
        let hit = self.nearest(point, self.diagonal()).filter(|hit| hit.distance > margin)?;
        Some(self.surface.normals[hit.triangle].dot(&(point - hit.point)) < 0.0)
    }

    /// Whether the probe lies on a skin or slit of no real thickness, which one kernel leaves and another does not.
    pub fn is_film(&self, probe: &Probe) -> bool {
        let has_opposite = |&face: &u32| {
            let own = self.surface.normals[face as usize];
            self.nearest_facing(&probe.point, self.diagonal() * 2e-5, |normal| normal.dot(&own) < -0.999).is_some()
        };
        probe.faces.iter().dedup().any(has_opposite)
    }

    /// The area of either surface that lies further than `distance` from the other.
    pub fn area_apart(&self, other: &Model, distance: f64) -> f64 {
        let apart = |from: &Model, to: &Model| {
            let each = from.area() / 3000.0;
            let probes = from.surface_probes(each, from.crease_length() / 1000.0 + distance, each);
            each * probes.iter().filter(|p| to.nearest(&p.point, distance).is_none() && !from.is_film(p)).count() as f64
        };
        apart(self, other) + apart(other, self)
    }

    /// From each surface to the other, summed.
    pub fn mean_distance(&self, other: &Model) -> f64 {
        const POINTS: usize = 500;
        let reach = self.diagonal() + other.diagonal();
        let one_way = |from: &Model, to: &Model| {
            let points = from.mesh().scatter(POINTS).into_iter();
            points.map(|(point, _)| to.nearest(&point, reach).map_or(reach, |hit| hit.distance)).sum::<f64>()
        };
        (one_way(self, other) + one_way(other, self)) / POINTS as f64
    }

    pub fn face_area(&self, triangle: usize) -> f64 {
        let [a, b, c] = self.mesh().corners(triangle);
        (b - a).cross(&(c - a)).norm() / 2.0
    }

    pub fn middle(&self, triangle: usize) -> Vec3 {
        self.mesh().corners(triangle).iter().sum::<Vec3>() / 3.0
    }

    /// Each vertex with each triangle around it, sorted.
    pub fn fans(&self) -> Vec<(u32, u32)> {
        let triangles = (0..).zip(&self.mesh().triangles);
        triangles.flat_map(|(t, corners)| corners.map(|v| (v, t))).sorted_unstable().collect()
    }

    pub fn area(&self) -> f64 {
        (0..self.mesh().triangles.len()).map(|t| self.face_area(t)).sum()
    }

    pub fn creases(&self) -> impl Iterator<Item = (&cadreview_views::Edge, f64)> {
        let sharp = self.surface.edges.iter().filter(|edge| !edge.doubtful && edge.flatness < CREASED);
        sharp.map(|edge| (edge, (self.surface.ends(edge)[0] - self.surface.ends(edge)[1]).norm()))
    }

    pub fn crease_length(&self) -> f64 {
        self.creases().map(|(_, length)| length).sum()
    }

    fn probe(&self, mix: [(u32, f64); 3], faces: [u32; 2], direction: Vec3, weight: f64) -> Probe {
        let point = mix.iter().map(|&(v, share)| self.mesh().vertices[v as usize] * share).sum();
        Probe { point, direction, weight, mix, faces }
    }

    pub fn vertex_probe(&self, vertex: u32, faces: [u32; 2]) -> Probe {
        self.probe([(vertex, 1.0), (vertex, 0.0), (vertex, 0.0)], faces, Vec3::zeros(), 1.0)
    }

    /// `cut` is the depth of the section that the stroke is drawn in, if any.
    pub fn drawn_probe(&self, stroke: &Stroke, camera: &Camera, cut: Option<f64>) -> Probe {
        let [a, b] = stroke.ends;
        if let Some(depth) = cut.filter(|_| a == b) {
            let ((origin, sight), triangle) = (camera.ray(&stroke.pixel), stroke.faces[0] as usize);
            let corners =
                self.mesh().corners(triangle).map(|corner| corner - origin + sight * (depth + origin.dot(&sight)));
            let areas = [1, 2, 0].map(|i| corners[i].cross(&corners[(i + 1) % 3]).norm() + f64::MIN_POSITIVE);
            let mix = [0, 1, 2].map(|i| (self.mesh().triangles[triangle][i], areas[i] / areas.iter().sum::<f64>()));
            let direction = camera.rotation.tr_mul(&Vec3::new(stroke.heading.x, -stroke.heading.y, 0.0));
            return self.probe(mix, stroke.faces, direction, stroke.length);
        }
        let direction = (self.mesh().vertices[b as usize] - self.mesh().vertices[a as usize]).normalize();
        self.probe([(a, 1.0 - stroke.along), (b, stroke.along), (a, 0.0)], stroke.faces, direction, stroke.length)
    }

    /// `None` on a triangle too thin to have a normal.
    pub fn face_probe(&self, triangle: usize, shares: [f64; 3], weight: f64) -> Option<Probe> {
        let (corners, normal) = (self.mesh().triangles[triangle], self.surface.normals[triangle]);
        let mix = [0, 1, 2].map(|i| (corners[i], shares[i]));
        (normal != Vec3::zeros()).then(|| self.probe(mix, [triangle as u32; 2], normal, weight))
    }

    /// One probe for each `area` of surface and one for each `length` of crease.
    pub fn surface_probes(&self, area: f64, length: f64, weight: f64) -> Vec<Probe> {
        let mut probes = Vec::new();
        let mut owed = 0.5;
        for triangle in 0..self.mesh().triangles.len() {
            owed += self.face_area(triangle) / area;
            for _ in 0..owed as usize {
                // Steps by the plastic number fill a square evenly; its far half is folded onto the triangle.
                let [u, v] = [0.754_877_666, 0.569_840_291].map(|step| (0.4 + step * probes.len() as f64).fract());
                let (u, v) = if u + v > 1.0 { (1.0 - u, 1.0 - v) } else { (u, v) };
                probes.extend(self.face_probe(triangle, [1.0 - u - v, u, v], weight));
            }
            owed = owed.fract();
        }
        for (edge, span) in self.creases() {
            owed += span / length;
            let (count, [a, b]) = (owed as usize, edge.ends);
            for along in (0..count).map(|i| (i as f64 + 0.5) / count as f64) {
                let normal = self.surface.normals[edge.faces[probes.len() % 2] as usize];
                probes.push(self.probe([(a, 1.0 - along), (b, along), (a, 0.0)], edge.faces, normal, weight));
            }
            owed = owed.fract();
        }
        probes
    }
}

/// At most `count` of the items, evenly chosen.
pub fn evenly<T>(items: &[T], count: usize) -> impl ExactSizeIterator<Item = &T> {
    let count = count.min(items.len());
    (0..count).map(move |i| &items[(2 * i + 1) * items.len() / (2 * count)])
}

/// At most `count` probes that weigh as much as all of them.
pub fn thinned(probes: &[Probe], count: usize) -> Vec<Probe> {
    let gain = (probes.len() as f64 / count as f64).max(1.0);
    evenly(probes, count).map(|probe| Probe { weight: probe.weight * gain, ..*probe }).collect()
}

/// Whether one solid is the other to half a percent of its diagonal, but for its place and its scale.
pub fn is_same_shape(mesh: &Mesh, truth: &Mesh) -> bool {
    let in_unit_box = |mesh: &Mesh| {
        let bounds = mesh.bounds();
        Model::new(mesh.transformed(&Mat4::new_translation(&-bounds.centre()).append_scaling(1.0 / bounds.diagonal())))
    };
    in_unit_box(mesh).area_apart(&in_unit_box(truth), 0.005) == 0.0
}
