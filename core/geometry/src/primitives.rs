//! OpenSCAD's primitives. A size that is not positive and finite gives an empty shape.

use cadreview_task::Result;

use crate::facets::{direction, unit_circle};
use crate::flat::{self, Outlines};
use crate::{Facets, Mesh, Vec2, Vec3, limits};

pub(crate) fn is_size(size: f64) -> bool {
    size > 0.0 && size.is_finite()
}

/// The two ends of a length that starts at zero or is centred on it.
pub(crate) fn ends(length: f64, center: bool) -> [f64; 2] {
    if center { [-length / 2.0, length / 2.0] } else { [0.0, length] }
}

pub(crate) fn square(size: Vec2, center: bool) -> Outlines {
    if !size.iter().all(|&side| is_size(side)) {
        return Vec::new();
    }
    let ([left, right], [front, back]) = (ends(size.x, center), ends(size.y, center));
    vec![vec![Vec2::new(left, front), Vec2::new(right, front), Vec2::new(right, back), Vec2::new(left, back)]]
}

pub(crate) fn circle(radius: f64, facets: Facets) -> Result<Outlines> {
    if !is_size(radius) {
        return Ok(Vec::new());
    }
    Ok(vec![unit_circle(facets.checked_segments(radius)?).iter().map(|point| point * radius).collect()])
}

pub(crate) fn polygon(points: &[Vec2], paths: &[Vec<u32>]) -> Result<Outlines> {
    if !points.iter().flatten().all(|x| x.is_finite()) {
        return Ok(Vec::new());
    }
    if paths.is_empty() {
        return flat::even_odd(&[points.to_vec()]);
    }
    let outline = |path: &Vec<u32>| path.iter().filter_map(|&i| points.get(i as usize).copied()).collect();
    flat::even_odd(&paths.iter().map(outline).collect::<Outlines>())
}

pub(crate) fn cube(size: Vec3, center: bool) -> Mesh {
    match square(size.xy(), center).first() {
        Some(base) if is_size(size.z) => stack(base, &ends(size.z, center).map(|z| (1.0, z))),
        _ => Mesh::default(),
    }
}

pub(crate) fn cylinder(height: f64, radii: [f64; 2], center: bool, facets: Facets) -> Result<Mesh> {
    let widest = radii[0].max(radii[1]);
    if !(is_size(height) && is_size(widest) && radii.iter().all(|&radius| radius >= 0.0)) {
        return Ok(Mesh::default());
    }
    let [bottom, top] = ends(height, center);
    let mesh = stack(&unit_circle(facets.checked_segments(widest)?), &[(radii[0], bottom), (radii[1], top)]);
    Ok(if radii.contains(&0.0) { mesh.welded() } else { mesh })
}

/// The rings lie half a step from the poles, so the top and bottom are flat.
pub(crate) fn sphere(radius: f64, facets: Facets) -> Result<Mesh> {
    if !is_size(radius) {
        return Ok(Mesh::default());
    }
    let segments = facets.checked_segments(radius)?;
    let count = segments.div_ceil(2);
    limits::triangles(2.0 * segments as f64 * count as f64)?;
    let ring = |i: usize| direction(180.0 * (i as f64 + 0.5) / count as f64) * radius;
    let rings: Vec<_> = (0..count).rev().map(ring).map(|ring| (ring.y, ring.x)).collect();
    Ok(stack(&unit_circle(segments), &rings))
}

/// Joins copies of a convex outline, each given by its scale and height, from the bottom up.
fn stack(outline: &[Vec2], rings: &[(f64, f64)]) -> Mesh {
    let vertices = rings.iter().flat_map(|&(scale, z)| outline.iter().map(move |p| (p * scale).push(z))).collect();
    let sides = outline.len() as u32;
    let top = (rings.len() as u32 - 1) * sides;
    let mut triangles = Vec::with_capacity(2 * outline.len() * rings.len());
    for ring in (0..top).step_by(outline.len()) {
        for side in 0..sides {
            let (a, b) = (ring + side, ring + (side + 1) % sides);
            triangles.extend([[a, b, a + sides], [b, b + sides, a + sides]]);
        }
    }
    // Halving the corners in rounds keeps most cap triangles small, so that a boolean cuts few of them.
    let mut step = 1;
    while 2 * step < sides {
        for a in (0..sides - step).step_by(2 * step as usize) {
            let (b, c) = (a + step, if a + 2 * step < sides { a + 2 * step } else { 0 });
            triangles.extend([[a, c, b], [top + a, top + b, top + c]]);
        }
        step *= 2;
    }
    Mesh { vertices, triangles }
}
