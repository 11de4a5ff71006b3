//! Solids swept from outlines.

use cadreview_task::Result;

use crate::facets::{SOLID_GRID, direction, turned};
use crate::flat::{self, Outline};
use crate::primitives::{ends, is_size};
use crate::{Facets, Mesh, Vec2, Vec3, limits};

pub(crate) struct LinearExtrusion {
    pub height: f64,
    pub center: bool,
    pub twist: f64,
    pub slices: Option<u32>,
    pub scale: Vec2,
    pub facets: Facets,
}

impl LinearExtrusion {
    pub fn mesh(&self, outlines: &[Outline]) -> Result<Mesh> {
        if outlines.is_empty() || !is_size(self.height) {
            return Ok(Mesh::default());
        }
        let points = outlines.concat();
        let slices = self.slices.map_or_else(|| self.default_slices(&points), f64::from).max(1.0);
        limits::triangles(2.0 * (slices + 1.0) * points.len() as f64)?;
        let [bottom, top] = ends(self.height, self.center);
        let mut vertices = Vec::with_capacity((slices as usize + 1) * points.len());
        for level in (0..=slices as u32).map(f64::from) {
            let turn = direction(-self.twist * level / slices);
            let (scale, z) = if level == slices {
                (self.scale, top)
            } else {
                (self.scale.map(|end| 1.0 - (1.0 - end) * level / slices), bottom + (top - bottom) * level / slices)
            };
            vertices.extend(points.iter().map(|&point| turned(point, turn).component_mul(&scale).push(z)));
        }

        let pinched = self.scale.min() <= 0.0;
        let ring = points.len() as u32;
        let last = ring * slices as u32;
        let cap = flat::triangulate(outlines);
        let mut triangles: Vec<_> = cap.iter().map(|&[a, b, c]| [a, c, b]).collect();
        if !pinched {
            triangles.extend(cap.iter().map(|triangle| triangle.map(|v| v + last)));
        }
        for (from, to, in_hole) in edges(outlines) {
            for level in (0..last).step_by(points.len()) {
                let quad @ [a, b, c, d] = [from + level, to + level, to + level + ring, from + level + ring];
                let length = |p: u32, q: u32| (vertices[p as usize] - vertices[q as usize]).xy().norm();
                let (rising, falling) = (length(a, c), length(b, d));
                // The shorter diagonal is folded; between equals, the one that the neighbouring edges would take.
                let tied = 2e5 * (rising - falling).abs() <= rising + falling;
                let fold_rising = if tied { in_hole == (self.twist <= 0.0) } else { rising < falling };
                triangles.extend(split(quad, fold_rising != (pinched && level + ring == last)));
            }
        }
        let mesh = Mesh { vertices, triangles };
        Ok(if pinched { mesh.welded() } else { mesh })
    }

    fn default_slices(&self, points: &[Vec2]) -> f64 {
        let Facets { count, angle, size } = self.facets;
        let twist = self.twist.abs();
        let uniform = self.scale.x == self.scale.y;
        let farthest = |factor: Vec2| points.iter().map(|p| p.component_mul(&factor).norm()).fold(0.0, f64::max);
        if twist == 0.0 {
            let shift = farthest(self.scale.add_scalar(-1.0));
            return if uniform || shift < SOLID_GRID || !count.is_finite() {
                1.0
            } else if count > 0.0 {
                count.floor()
            } else {
                (shift.hypot(self.height) / size).ceil()
            };
        }
        let fewest = (twist / 120.0).ceil();
        let radius = farthest(Vec2::repeat(1.0));
        if radius < SOLID_GRID || !count.is_finite() {
            return fewest;
        }
        if count > 0.0 {
            return (twist / 360.0 * count).ceil().max(fewest);
        }
        let sweep = twist.to_radians();
        let path = if uniform && self.scale.x != 1.0 {
            // Seen from above, the farthest point follows part of an Archimedean spiral.
            let end = sweep * self.scale.x.max(1.0) / (self.scale.x - 1.0).abs();
            let length = |t: f64| radius / end * (t * t.hypot(1.0) + t.asinh()) / 2.0;
            length(end) - length(end - sweep)
        } else {
            radius * sweep
        };
        (twist / angle).min(path.hypot(self.height) / size).ceil().max(fewest)
    }
}

/// Gives nothing for outlines on both sides of the axis.
pub(crate) fn revolve(outlines: &[Outline], angle: f64, facets: Facets) -> Result<Option<Mesh>> {
    let points = outlines.concat();
    let (left, right) = points.iter().fold((0.0, 0.0), |(left, right), p| (p.x.min(left), p.x.max(right)));
    if right - left > right.max(-left) {
        return Ok(None);
    }
    if points.is_empty() || angle == 0.0 {
        return Ok(Some(Mesh::default()));
    }
    let angle = if angle > -360.0 && angle < 360.0 { angle } else { 360.0 };
    let whole = angle == 360.0;
    let steps = (facets.checked_segments(right - left)? as f64 * angle.abs() / 360.0).floor().max(1.0);
    limits::triangles(2.0 * (steps + 1.0) * points.len() as f64)?;
    let rings = steps as u32 + u32::from(!whole);
    let mut vertices = Vec::with_capacity(rings as usize * points.len());
    for ring in (0..rings).map(f64::from) {
        // A whole turn starts on the negative x axis and runs clockwise.
        let out = direction(if whole { 180.0 - ring * 360.0 / steps } else { ring * angle / steps });
        vertices.extend(points.iter().map(|p| Vec3::new(p.x * out.x, p.x * out.y, p.y)));
    }

    let ring = points.len() as u32;
    let mut triangles = Vec::new();
    for (from, to, _) in edges(outlines) {
        for step in 0..steps as u32 {
            let (this, next) = (step * ring, (step + 1) % rings * ring);
            triangles.extend(split([from + this, from + next, to + next, to + this], true));
        }
    }
    if !whole {
        for [a, b, c] in flat::triangulate(outlines) {
            triangles.extend([[a, b, c], [a, c, b].map(|v| v + (rings - 1) * ring)]);
        }
    }
    let mut mesh = Mesh { vertices, triangles };
    if (whole || angle < 0.0) != (left < 0.0) {
        mesh.turn_inside_out();
    }
    Ok(Some(if points.iter().any(|p| p.x == 0.0) { mesh.welded() } else { mesh }))
}

/// Each edge as two indices into the concatenated outlines, and whether it borders a hole.
fn edges(outlines: &[Outline]) -> impl Iterator<Item = (u32, u32, bool)> {
    let mut end = 0;
    outlines.iter().flat_map(move |outline| {
        let (start, count, hole) = (end, outline.len() as u32, flat::area(outline) < 0.0);
        end += count;
        (0..count).map(move |i| (start + i, start + (i + 1) % count, hole))
    })
}

fn split([a, b, c, d]: [u32; 4], from_first_corner: bool) -> [[u32; 3]; 2] {
    if from_first_corner { [[a, b, c], [a, c, d]] } else { [[a, b, d], [b, c, d]] }
}
