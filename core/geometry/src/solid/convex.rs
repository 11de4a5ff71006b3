//! Cuts a body into convex cells along the planes of its own faces.

use cadreview_task::Result;
use itertools::Itertools;

use super::kernel::{self, Body};
use crate::facets::SOLID_GRID;
use crate::job::Job;
use crate::{Vec3, flat, primitives};

/// Points this close to a plane lie on it. The grid moves a point by up to 1.8 cells.
pub(super) const THICKNESS: f64 = 4.0 * SOLID_GRID;

#[derive(Clone, Copy)]
struct Plane {
    normal: Vec3,
    point: Vec3,
}

impl Plane {
    /// Positive in front, and exactly zero within the plane's thickness.
    fn height(&self, point: &Vec3) -> f64 {
        let height = self.normal.dot(&(point - self.point));
        if height.abs() <= THICKNESS { 0.0 } else { height }
    }

    /// What lies behind and in front of the plane. Both are empty for a polygon in it.
    fn split(&self, polygon: Vec<Vec3>) -> [Vec<Vec3>; 2] {
        let reaches = |sign: f64| polygon.iter().any(|point| sign * self.height(point) > 0.0);
        match (reaches(-1.0), reaches(1.0)) {
            (false, false) => return Default::default(),
            (true, false) => return [polygon, Vec::new()],
            (false, true) => return [Vec::new(), polygon],
            (true, true) => {}
        }
        let (mut behind, mut front) = (Vec::new(), Vec::new());
        for (a, b) in polygon.iter().circular_tuple_windows() {
            let (from, to) = (self.height(a), self.height(b));
            behind.extend((from <= 0.0).then_some(a));
            front.extend((from >= 0.0).then_some(a));
            if from * to < 0.0 {
                let near = a + (b - a) * (from / (from - to));
                // The correction makes the point exact on a plane at right angles to an axis.
                let crossing = near - self.normal * self.normal.dot(&(near - self.point));
                behind.push(crossing);
                front.push(crossing);
            }
        }
        [behind, front]
    }
}

/// A convex region, as the polygons around it.
struct Cell(Vec<Vec<Vec3>>);

impl Cell {
    fn around(body: &Body) -> Cell {
        let bounds = kernel::bounds(body);
        let cube = primitives::cube(Vec3::repeat(1.0), false);
        let corner = |v: Vec3| Vec3::from_fn(|axis, _| if v[axis] > 0.0 { bounds.max[axis] } else { bounds.min[axis] });
        Cell((0..cube.triangles.len()).map(|t| cube.corners(t).map(corner).to_vec()).collect())
    }

    fn split(self, plane: &Plane) -> [Cell; 2] {
        let mut halves = [Vec::new(), Vec::new()];
        for polygon in self.0 {
            for (half, piece) in halves.iter_mut().zip(plane.split(polygon)) {
                half.extend((!piece.is_empty()).then_some(piece));
            }
        }
        let rim = halves.iter().flatten().flatten().filter(|point| plane.height(point) == 0.0).copied().collect_vec();
        let axis = plane.normal.iamax();
        let project = |p: &Vec3| crate::Vec2::new(p[(axis + 1) % 3], p[(axis + 2) % 3]);
        let lid = flat::hull_of(rim, project);
        halves.map(|mut half| {
            half.extend((!half.is_empty() && !lid.is_empty()).then(|| lid.clone()));
            Cell(half)
        })
    }
}

/// A triangle of the body, or what cuts have left of it.
struct Facet {
    plane: Plane,
    polygon: Vec<Vec3>,
}

/// Whether the neighbour across a half-edge rises above the plane of its triangle.
fn is_reflex(body: &Body, edge: usize) -> bool {
    let twin = body.halfedge[edge].paired_halfedge as usize;
    let point = |edge: usize| kernel::ours(body.vert_pos[body.halfedge[edge].start_vert as usize]);
    let rises = |edge: usize, twin: usize| {
        let plane = Plane { normal: kernel::ours(body.face_normal[edge / 3]), point: point(edge) };
        plane.height(&point(twin - twin % 3 + (twin + 2) % 3)) > 0.0
    };
    rises(edge, twin) || rises(twin, edge)
}

pub(super) fn is_convex(body: &Body) -> bool {
    let is_one_ball = body.num_vert() + body.num_tri() == body.num_edge() + 2;
    is_one_ball && !(0..body.halfedge.len()).any(|edge| is_reflex(body, edge))
}

/// The corners of each cell. This is a binary space partition: a cell with no facet left in it is inside the body
/// if it lies behind the last facet that cut it.
pub(super) fn cells(body: &Body, job: &Job) -> Result<Vec<Vec<Vec3>>> {
    let points = kernel::points(body).collect_vec();
    let mut ranked = Vec::new();
    for (i, triangle) in kernel::triangles(body).enumerate() {
        let [a, b, c] = triangle.map(|v| points[v as usize]);
        let double_area = (b - a).cross(&(c - a)).norm();
        // A sliver's normal may point anywhere.
        if double_area > THICKNESS * (b - a).norm().max((c - a).norm()) {
            let plane = Plane { normal: kernel::ours(body.face_normal[i]), point: a };
            let reflex = (3 * i..3 * i + 3).any(|edge| is_reflex(body, edge));
            ranked.push((reflex, double_area, Facet { plane, polygon: vec![a, b, c] }));
        }
    }
    // Only reflex edges call for cuts, so their facets cut first, from the end of the list.
    ranked.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));

    let mut cells = Vec::new();
    let mut pending = vec![(Cell::around(body), ranked.into_iter().map(|(_, _, facet)| facet).collect_vec())];
    while let Some((cell, mut facets)) = pending.pop() {
        job.check_time()?;
        let Some(Facet { plane, .. }) = facets.pop() else {
            cells.push(cell.0.concat());
            continue;
        };
        let mut sides = [Vec::new(), Vec::new()];
        for facet in facets {
            for (side, polygon) in sides.iter_mut().zip(plane.split(facet.polygon)) {
                side.extend((!polygon.is_empty()).then_some(Facet { plane: facet.plane, polygon }));
            }
        }
        let ([inner, outer], [behind, front]) = (cell.split(&plane), sides);
        pending.extend((!front.is_empty() && !outer.0.is_empty()).then_some((outer, front)));
        pending.extend((!inner.0.is_empty()).then_some((inner, behind)));
    }
    Ok(cells)
}
