//! Pairs each selected face with the generated face that should lie on it, by the Hungarian method.

use cadreview_geometry::{Bounds, SurfaceKind, Vec3};
use itertools::Itertools;
use pathfinding::kuhn_munkres::kuhn_munkres_min;
use pathfinding::matrix::Matrix;

use crate::{Group, Wall};

/// Costs are whole micrometres.
const SCALE: f64 = 1e3;

/// For each axis, the least move of `ours` that brings it to `theirs`.
pub(super) fn gap(ours: &Bounds, theirs: &Bounds) -> Vec3 {
    (theirs.min - ours.max).sup(&Vec3::zeros()) + (theirs.max - ours.min).inf(&Vec3::zeros())
}

/// How a wall must change to lie on a selected face.
#[derive(Clone, Copy)]
pub struct Match {
    pub group: usize,
    pub wall: usize,
    /// Along the selected plane's normal, or across the selected axis.
    pub shift: Vec3,
    /// The diameter that it should have.
    pub diameter: Option<f64>,
}

fn change(group: &Group, wall: &Wall, clearance: f64, size: f64) -> Option<(Vec3, Option<f64>, f64)> {
    use SurfaceKind::*;
    let (theirs, ours) = (&group.surface, &wall.surface);
    let (offset, cosine) = (theirs.origin - ours.origin, theirs.axis.dot(&ours.axis));
    let across = offset - theirs.axis * offset.dot(&theirs.axis);
    let nested = theirs.hollow != ours.hollow;
    let radius = theirs.radius + if theirs.hollow { -clearance } else { clearance };
    // A line or a point of contact is a poorer match than a face.
    let tangent = 0.3 * wall.bounds.diagonal();
    // Moving the part keeps its shape, and is better than changing a diameter much.
    let resizing = 1.5 * size * (radius.max(1e-3) / ours.radius).ln().abs().min(0.35);
    Some(match (theirs.kind, ours.kind) {
        (Plane, Plane) if cosine < -0.999 => (theirs.axis * (offset.dot(&theirs.axis) + clearance), None, 0.0),
        (Cylinder, Cylinder) if nested && cosine.abs() > 0.999 => (across, Some(2.0 * radius), resizing),
        (Cone, Cone) | (Torus, Torus) if nested && cosine.abs() > 0.999 => (across, None, 0.0),
        (Sphere, Sphere) if nested => (offset, None, resizing),
        (Plane, Cylinder | Sphere) if !ours.hollow && (ours.kind == Sphere || cosine.abs() < 1e-3) => {
            (theirs.axis * (offset.dot(&theirs.axis) + ours.radius + clearance), None, tangent)
        }
        (Cylinder | Sphere, Plane) if !theirs.hollow && (theirs.kind == Sphere || cosine.abs() < 1e-3) => {
            (ours.axis * (offset.dot(&ours.axis) - radius), None, tangent)
        }
        _ => return None,
    })
}

/// In the order of the groups. A face that no wall suits has no match.
pub fn matches(selected: &[Group], walls: &[Wall], clearance: f64) -> Vec<Match> {
    let size = walls.iter().fold(Bounds::EMPTY, |all, wall| all.union(wall.bounds)).diagonal();
    let areas = walls.iter().map(Wall::area).collect_vec();
    let cost = |(group, wall): (usize, usize)| {
        let group = &selected[group];
        let cost = walls.get(wall).map_or(Some(0.0), |found| {
            let (shift, _, misfit) = change(group, found, clearance, size)?;
            let moved = Bounds { min: found.bounds.min + shift, max: found.bounds.max + shift };
            // Of two walls that are equally near, the larger is the likelier seat.
            let small = 0.02 * size * (1.0 - (areas[wall] / group.area).min(1.0));
            // The largest face must have its match, however far.
            let worth = size * if std::ptr::eq(group, &selected[0]) { 50.0 } else { 0.8 };
            Some(shift.norm() + misfit + gap(&moved, &group.bounds).norm() + small - worth)
        });
        (cost.unwrap_or(1.0) * SCALE) as i64
    };
    // Each group also has a column of its own, which stands for no match.
    let (_, chosen) = kuhn_munkres_min(&Matrix::from_fn(selected.len(), walls.len() + selected.len(), cost));
    let found = |(group, wall): (usize, usize)| {
        let (shift, diameter, _) = change(&selected[group], walls.get(wall)?, clearance, size)?;
        Some(Match { group, wall, shift, diameter })
    };
    chosen.into_iter().enumerate().filter_map(found).collect()
}
