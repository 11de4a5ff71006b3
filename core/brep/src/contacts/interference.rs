//! Solids that share volume.

use cadreview_geometry::{Body, Bounds, Mesh, Vec3};
use cadreview_task::Result;
use itertools::Itertools;
use rayon::prelude::*;

use super::candidates::close_boxes;
use super::deflection;
use crate::{Solid, triangulate};

pub struct Interference {
    /// Counted from 0, the earlier first.
    pub solids: [usize; 2],
    pub volume: f64,
}

/// Overlaps shallower than a quarter of the tolerance are taken for contact.
pub fn interferences(solids: &[&Solid], tolerance: f64) -> Result<Vec<Interference>> {
    let slack = deflection(tolerance);
    let boxes: Vec<Bounds> = solids.iter().map(|solid| solid.bounds.grown(-slack)).collect();
    let pairs = close_boxes(&boxes, 0.0, |_, _| true);
    let involved = pairs.iter().flatten().copied().sorted().dedup().collect_vec();
    triangulate(involved.iter().flat_map(|&n| &solids[n].faces), slack)?;
    let meshes: Vec<Mesh> = involved.iter().map(|&n| solids[n].mesh(slack)).collect::<Result<_>>()?;
    let bodies: Vec<Body> = meshes.into_par_iter().map(Body::new).collect();
    let interference = |pair: [usize; 2]| {
        let [a, b] = pair.map(|n| &bodies[involved.partition_point(|&solid| solid < n)]);
        let depth = 2.5 * slack;
        let volume = (reaches_into(a, b, depth) || reaches_into(b, a, depth)).then(|| a.shared_volume(b, depth))?;
        (volume > 0.0).then_some(Interference { solids: pair, volume })
    };
    Ok(pairs.into_par_iter().filter_map(interference).collect())
}

/// Whether the surface of `a`, sunk by `depth` into its own material, passes through the inside of `b`.
fn reaches_into(a: &Body, b: &Body, depth: f64) -> bool {
    let mut near = Vec::new();
    a.tree.each_in(&|bounds| bounds.meets(&b.bounds), &mut |t| near.push(t));
    let shared =
        |point: Vec3| b.contains(&point) && a.contains(&point) && a.tree.find(&point, 0.9 * depth, |_| true).is_none();
    let reaches = |(n, t): (usize, usize)| {
        let Some(normal) = a.mesh.area_vector(t).try_normalize(1e-14) else { return false };
        let corners = a.mesh.corners(t).map(|corner| corner - normal * depth);
        let centre = corners.iter().sum::<Vec3>() / 3.0;
        let drawn_in = corners.map(|corner| corner + (centre - corner).cap_magnitude(3.0 * depth));
        // An edge that crosses the other surface has a stretch inside it. A few centres find a solid wholly inside.
        let crosses = |(from, to): (&Vec3, &Vec3)| {
            let marks = b.crossings(from, &(to - from), 0.0, 1.0);
            let ends = [0.0].into_iter().chain(marks.iter().map(|mark| mark.at)).chain([1.0]);
            !marks.is_empty() && ends.tuple_windows().any(|(s, t)| shared(from.lerp(to, (s + t) / 2.0)))
        };
        drawn_in.iter().circular_tuple_windows().any(crosses) || (n % 16 == 0 && shared(centre))
    };
    near.into_iter().enumerate().any(reaches)
}
