//! From unexplained lines in pictures to points in space.

use cadreview_geometry::{Vec2, Vec3};
use cadreview_views::{Camera, LinePoint};
use itertools::{Itertools, iproduct};
use rustc_hash::FxHashMap;

use crate::model::{Model, evenly};
use crate::reference::{Sighting, View};

const RAYS: usize = 160;
/// In pixels.
const CELL: f64 = 1.5;

/// A point on an edge with its direction, or on a face with its normal.
#[derive(Clone, Copy)]
pub struct Mark {
    pub point: Vec3,
    pub direction: Vec3,
}

/// One picture's unexplained lines.
pub struct Witness {
    camera: Camera,
    points: Vec<LinePoint>,
    /// The point nearest to each cell that has one close by.
    cells: FxHashMap<[i32; 2], usize>,
}

fn cell_of(pixel: &Vec2) -> [i32; 2] {
    [(pixel.x / CELL) as i32, (pixel.y / CELL) as i32]
}

impl Witness {
    pub fn new(sighting: &Sighting) -> Option<Witness> {
        let View::Picture(view) = sighting.view else { return None };
        let unexplained = &sighting.comparison.unexplained;
        let points = unexplained.iter().map(|&i| view.picture.tracing.points[i as usize]).collect_vec();
        let mut cells = FxHashMap::default();
        for (i, point) in points.iter().enumerate() {
            let [x, y] = cell_of(&point.pixel);
            for cell in iproduct!(x - 1..=x + 1, y - 1..=y + 1) {
                cells.entry(cell.into()).or_insert(i);
            }
            cells.insert([x, y], i);
        }
        (points.len() >= 4).then_some(Witness { camera: view.camera, points, cells })
    }

    /// The normal of the plane through the eye and a piece of line.
    fn plane(&self, point: &LinePoint) -> Vec3 {
        let ((here, sight), (there, _)) =
            (self.camera.ray(&point.pixel), self.camera.ray(&(point.pixel + point.heading)));
        sight.cross(&(there - here)).normalize()
    }

    /// The piece of line on which a point lands, and how far off it.
    fn sees(&self, point: &Vec3) -> Option<(&LinePoint, f64)> {
        let pixel = self.camera.project(point).xy();
        let line = &self.points[*self.cells.get(&cell_of(&pixel))?];
        Some((line, (pixel - line.pixel).perp(&line.heading).abs()))
    }
}

/// The places along one ray where other pictures have a line too: how many agree, how well, and the mark.
fn along_ray(from: &Witness, line: &LinePoint, others: &[&Witness]) -> Option<(usize, Mark)> {
    let ((origin, sight), plane) = (from.camera.ray(&line.pixel), from.plane(line));
    let steps = (1.5 * from.camera.radius * from.camera.scale / CELL).min(1500.0) as i32;
    let hits = (-steps..steps).filter_map(|step| {
        let point = origin + sight * (f64::from(step) * CELL / from.camera.scale);
        let seen = others.iter().filter_map(|other| other.sees(&point).map(|(line, off)| (other.plane(line), off)));
        let seen = seen.collect_vec();
        let direction =
            seen.iter().map(|(other, _)| plane.cross(other)).max_by(|a, b| a.norm().total_cmp(&b.norm()))?;
        let direction = direction.try_normalize(0.12)?;
        let agreeing = seen.iter().filter(|(other, _)| other.dot(&direction).abs() < 0.12).collect_vec();
        let off: f64 = agreeing.iter().map(|(_, off)| off).sum();
        // With no third picture to ask, a line along an axis is the likelier one.
        Some((agreeing.len(), off - 8.0 * direction.amax(), Mark { point, direction }))
    });
    hits.max_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1))).map(|(count, _, mark)| (count, mark))
}

/// The share of unexplained lines that three pictures place alike. It is low if their poses do not belong together.
pub fn concord(witnesses: &[&Witness]) -> f64 {
    let [from, others @ ..] = witnesses else { return 0.0 };
    let hits = evenly(&from.points, 24).filter_map(|line| along_ray(from, line, others));
    hits.map(|hit| if hit.0 == 2 { 1.0 } else { 0.3 }).sum::<f64>() / from.points.len().min(24) as f64
}

pub fn triangulate(sightings: &[&Sighting], model: &Model) -> Vec<Mark> {
    let witnesses = sightings.iter().filter_map(|sighting| Witness::new(sighting)).collect_vec();
    let mut found = Vec::new();
    let mut rays = 0;
    for (n, from) in witnesses.iter().enumerate() {
        let others = witnesses.iter().enumerate().filter(|other| other.0 != n).map(|other| other.1).collect_vec();
        rays += from.points.len().min(RAYS);
        found.extend(evenly(&from.points, RAYS).filter_map(|line| along_ray(from, line, &others)));
    }
    let confirmed = |least: usize| found.iter().filter(|hit| hit.0 >= least).map(|hit| hit.1).collect_vec();
    [confirmed(2), confirmed(1)].into_iter().find(|marks| marks.len() * 6 > rays).unwrap_or_else(|| {
        let rays = witnesses.iter().take(1).flat_map(|w| evenly(&w.points, RAYS).map(|line| w.camera.ray(&line.pixel)));
        rays.filter_map(|(origin, sight)| first_hit(model, origin - sight * model.diagonal(), sight)).collect()
    })
}

/// What one picture alone shows is taken to lie on the model's surface.
fn first_hit(model: &Model, mut point: Vec3, sight: Vec3) -> Option<Mark> {
    for _ in 0..60 {
        let hit = model.nearest(&point, 2.0 * model.diagonal())?;
        if hit.distance < model.diagonal() / 1000.0 {
            return Some(Mark { point: hit.point, direction: model.surface.normals[hit.triangle] });
        }
        point += sight * hit.distance;
    }
    None
}

/// The points that lie among the unexplained lines in every picture. Round things have no edges to triangulate.
pub fn visual_hull(sightings: &[&Sighting], model: &Model) -> Option<Vec<Vec3>> {
    let witnesses = sightings.iter().filter_map(|sighting| Witness::new(sighting)).collect_vec();
    let [first, others @ ..] = &witnesses[..] else { return None };
    let directions =
        (0..24).map(|n| f64::from(n * 15).to_radians().sin_cos()).map(|(y, x)| Vec2::new(x, y)).collect_vec();
    let outline = |w: &Witness| {
        directions.iter().map(|d| w.points.iter().map(|p| p.pixel.dot(d)).fold(f64::MIN, f64::max) + 1.0).collect_vec()
    };
    let outlines = others.iter().map(outline).collect_vec();
    let inside = |point: &Vec3| {
        others.iter().zip(&outlines).all(|(other, limits)| {
            let pixel = other.camera.project(point).xy();
            directions.iter().zip(limits).all(|(direction, limit)| pixel.dot(direction) < *limit)
        })
    };
    // The middle of each ray's way through the hull is near where the ray grazes the object.
    let middles = evenly(&first.points, RAYS).filter_map(|line| {
        let (origin, sight) = first.camera.ray(&line.pixel);
        let along = (-250..250).map(|step| origin + sight * (f64::from(step) * model.diagonal() / 330.0));
        let within = along.filter(inside).collect_vec();
        (!within.is_empty()).then(|| [within[within.len() / 4], within[within.len() * 3 / 4]])
    });
    Some(middles.flatten().collect_vec()).filter(|points| !others.is_empty() && points.len() >= 8)
}
