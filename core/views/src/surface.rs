//! A mesh with the normals and edges that its pictures are made of.

use cadreview_geometry::{Bounds, Mesh, Vec3};

/// An edge where two triangles meet at an angle.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub ends: [u32; 2],
    pub faces: [u32; 2],
    /// The cosine of the angle between the faces' normals.
    pub flatness: f64,
    /// Beside a sliver, or folded back on itself: whether such an edge exists depends on who did the booleans.
    pub doubtful: bool,
}

pub struct Surface {
    pub mesh: Mesh,
    pub bounds: Bounds,
    /// Zero for a triangle too thin to have one.
    pub normals: Vec<Vec3>,
    pub edges: Vec<Edge>,
}

/// Cosine of half a degree: flatter edges only divide a face into triangles.
const FLAT: f64 = 0.999_96;

impl Surface {
    pub fn new(mesh: Mesh) -> Surface {
        let bounds = mesh.bounds();
        let thinnest = bounds.diagonal() * 2e-6;
        let normals: Vec<Vec3> = (0..mesh.triangles.len())
            .map(|t| {
                let [a, b, c] = mesh.corners(t);
                let longest = (b - a).norm_squared().max((c - a).norm_squared()).sqrt();
                (b - a).cross(&(c - a)).try_normalize(longest * thinnest).unwrap_or_default()
            })
            .collect();
        let mut sides: Vec<(u64, u32)> = Vec::with_capacity(mesh.triangles.len() * 3);
        for (t, &[a, b, c]) in mesh.triangles.iter().enumerate() {
            sides.extend(
                [(a, b), (b, c), (c, a)].map(|(p, q)| (u64::from(p.min(q)) << 32 | u64::from(p.max(q)), t as u32)),
            );
        }
        sides.sort_unstable();
        let edges = sides
            .chunk_by(|a, b| a.0 == b.0)
            .filter_map(|around| {
                let (key, faces) = (around[0].0, [around[0].1, around[around.len() - 1].1]);
                let [m, n] = faces.map(|f| normals[f as usize]);
                let flatness = m.dot(&n);
                let doubtful = around.len() != 2 || m == Vec3::zeros() || n == Vec3::zeros() || flatness < -FLAT;
                let ends = [(key >> 32) as u32, key as u32];
                (doubtful || flatness < FLAT).then_some(Edge { ends, faces, flatness, doubtful })
            })
            .collect();
        Surface { mesh, bounds, normals, edges }
    }

    pub fn ends(&self, edge: &Edge) -> [Vec3; 2] {
        edge.ends.map(|v| self.mesh.vertices[v as usize])
    }
}
