//! Hulls and Minkowski sums.

use cadreview_task::Result;
use itertools::Itertools;

use super::kernel::{self, Body};
use super::part::{Part, bodies};
use super::{Solid, convex};
use crate::geometry::Operation;
use crate::job::Job;
use crate::key::Key;
use crate::{Vec3, limits};

/// Radians by which two cones of normals may miss each other and still be tried. The grid tilts small faces.
const CONE_SLACK: f64 = 1e-3;

impl Job<'_> {
    pub fn solid_hull(&self, solids: Vec<Solid>) -> Result<Option<Solid>> {
        if solids.is_empty() {
            return Ok(None);
        }
        limits::triangles(solids.iter().map(Solid::triangle_count).sum::<usize>() as f64 / 2.0)?;
        let key = Key::new("hull").keys(solids.iter().map(|solid| solid.key));
        let hull = || Ok(Part::solid(kernel::hull(solids.iter().flat_map(Solid::points))?).into_iter().collect());
        self.cached_solid(key, solids.iter().any(|solid| solid.changed), false, hull).map(Some)
    }

    /// Takes and gives unions as lists of their terms.
    pub fn solid_minkowski(&self, a: &[Solid], b: &[Solid]) -> Result<Vec<Solid>> {
        let (a, b) = (self.convex_pieces(a)?, self.convex_pieces(b)?);
        let weight = |pieces: &[Solid], times: usize| {
            pieces.iter().map(Solid::triangle_count).sum::<usize>() as f64 * times as f64
        };
        limits::triangles((weight(&a, b.len()) + weight(&b, a.len())) / 2.0)?;
        let sums = self.map(&a.iter().cartesian_product(&b).collect_vec(), |(a, b)| {
            self.cached_solid(Key::new("sum").keys([a.key, b.key]), a.changed || b.changed, false, || {
                let ([a], [b]) = (&bodies(&a.parts)[..], &bodies(&b.parts)[..]) else { return Ok(Vec::new()) };
                Ok(Part::solid(kernel::hull(self.corner_sums(a, b)?.into_iter())?).into_iter().collect())
            })
        })?;
        if sums.len() < 2 { Ok(sums) } else { Ok(self.combine(Operation::Union, sums)?.into_iter().collect()) }
    }

    /// Placed solids of one convex part each, whose union is that of the given solids.
    fn convex_pieces(&self, solids: &[Solid]) -> Result<Vec<Solid>> {
        let mut pieces = Vec::new();
        for solid in solids {
            let split = self.cached_solid(Key::new("split").keys([solid.key]), solid.changed, false, || {
                let mut parts = Vec::new();
                for part in self.placed(solid)?.iter() {
                    match part.body() {
                        Some(body) if !convex::is_convex(body) => {
                            for cell in convex::cells(body, self)? {
                                parts.extend(Part::solid(kernel::hull(cell.into_iter())?));
                            }
                        }
                        _ => parts.push(part.clone()),
                    }
                }
                Ok(parts)
            })?;
            for (i, part) in split.parts.iter().enumerate() {
                pieces.push(Solid { parts: [part.clone()].into(), key: split.key.word(i as u64 + 1), ..split.clone() });
            }
        }
        Ok(pieces)
    }

    /// The sums of corners that can lie on the hull: those of corners that are outermost in a common direction.
    fn corner_sums(&self, a: &Body, b: &Body) -> Result<Vec<Vec3>> {
        let (a, b) = (corners(a), corners(b));
        let mut sums = Vec::new();
        for p in &a {
            self.check_time()?;
            let near = b.iter().filter(|q| !p.shuts_out(q) && !q.shuts_out(p));
            sums.extend(near.map(|q| p.point + q.point));
        }
        Ok(sums)
    }
}

/// A vertex of a convex body.
struct Corner {
    point: Vec3,
    /// Unit vectors along its edges.
    edges: Vec<Vec3>,
    /// The normals of its faces, which span the directions in which it is outermost.
    normals: Vec<Vec3>,
}

impl Corner {
    /// Whether one edge leads farther out in every direction in which the other corner is outermost.
    fn shuts_out(&self, other: &Corner) -> bool {
        self.edges.iter().any(|edge| other.normals.iter().all(|normal| normal.dot(edge) > CONE_SLACK))
    }
}

fn corners(body: &Body) -> Vec<Corner> {
    let mut corners =
        kernel::points(body).map(|point| Corner { point, edges: Vec::new(), normals: Vec::new() }).collect_vec();
    for (i, edge) in body.halfedge.iter().enumerate() {
        let end = corners[edge.end_vert as usize].point;
        let corner = &mut corners[edge.start_vert as usize];
        // The direction of a very short edge is noise.
        corner.edges.extend((end - corner.point).try_normalize(convex::THICKNESS / CONE_SLACK));
        corner.normals.push(kernel::ours(body.face_normal[i / 3]));
    }
    corners
}
