//! Where a plane cuts a mesh.

use cadreview_geometry::{Mesh, Vec3};
use itertools::Itertools;

/// Each triangle that reaches through the nearness `cut`, and the ends of its cut in the picture.
pub fn outline(mesh: &Mesh, projected: &[Vec3], cut: f64) -> impl Iterator<Item = (u32, [Vec3; 2])> {
    mesh.triangles.iter().zip(0..).filter_map(move |(corners, triangle)| {
        let [a, b, c] = corners.map(|v| projected[v as usize]);
        let crossing = [(a, b), (b, c), (c, a)].into_iter().filter(|(p, q)| (p.z > cut) != (q.z > cut));
        Some((triangle, crossing.map(|(p, q)| p.lerp(&q, (cut - p.z) / (q.z - p.z))).collect_array()?))
    })
}
