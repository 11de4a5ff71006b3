//! A mesh with the normals and edges that its pictures are made of.

use cadreview_geometry::{Bounds, FaceMesh, Mesh, Vec3};
use rustc_hash::FxHashMap;

/// An edge where two triangles meet at an angle.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub ends: [u32; 2],
    pub faces: [u32; 2],
    /// The cosine of the angle between the faces' normals.
    pub flatness: f64,
    /// Beside a sliver, or folded back on itself: whether such an edge exists depends on who did the booleans.
    pub doubtful: bool,
    /// Where one surface runs into another. A drawing may show that even if they are tangent.
    pub seam: bool,
}

pub struct Surface {
    pub mesh: Mesh,
    pub bounds: Bounds,
    /// Zero for a triangle too thin to have one.
    pub normals: Vec<Vec3>,
    pub edges: Vec<Edge>,
    /// For a B-rep, the face of each triangle, from 0. Otherwise empty.
    pub face_of: Vec<u32>,
    /// Likewise: the normal of the surface that each triangle stands for.
    pub true_normals: Vec<Vec3>,
}

/// Cosine of half a degree: flatter edges only divide a face into triangles.
const FLAT: f64 = 0.999_96;

impl Surface {
    pub fn new(mesh: Mesh) -> Surface {
        Surface::with_faces(mesh, Vec::new())
    }

    /// Joins the meshes of a B-rep's faces.
    pub fn of_faces<'a>(faces: impl Iterator<Item = &'a FaceMesh>) -> Surface {
        let (mut mesh, mut face_of, mut known) = (Mesh::default(), Vec::new(), FxHashMap::default());
        let mut true_normals = Vec::new();
        for (FaceMesh { mesh: part, normals, .. }, face) in faces.zip(0..) {
            for (t, own) in part.triangles.iter().enumerate() {
                let [a, b, c] = part.corners(t).map(|corner| {
                    *known.entry(corner.map(|x| (x * 1e5 + 0.137).floor() as i64)).or_insert_with(|| {
                        mesh.vertices.push(corner);
                        mesh.vertices.len() as u32 - 1
                    })
                });
                if a != b && b != c && c != a {
                    mesh.triangles.push([a, b, c]);
                    face_of.push(face);
                    true_normals.push(
                        own.iter().map(|&v| normals[v as usize]).sum::<Vec3>().try_normalize(0.0).unwrap_or_default(),
                    );
                }
            }
        }
        Surface { true_normals, ..Surface::with_faces(mesh, face_of) }
    }

    fn with_faces(mesh: Mesh, face_of: Vec<u32>) -> Surface {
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
                let seam = if face_of.is_empty() {
                    // Without faces: where a wide facet meets a narrow one.
                    let areas = || faces.map(|f| mesh.area_vector(f as usize).norm_squared());
                    flatness < FLAT && matches!(areas(), [a, b] if a.max(b) > 9.0 * a.min(b))
                } else {
                    face_of[faces[0] as usize] != face_of[faces[1] as usize]
                };
                (doubtful || seam || flatness < FLAT).then_some(Edge { ends, faces, flatness, doubtful, seam })
            })
            .collect();
        Surface { mesh, bounds, normals, edges, face_of, true_normals: Vec::new() }
    }

    pub fn ends(&self, edge: &Edge) -> [Vec3; 2] {
        edge.ends.map(|v| self.mesh.vertices[v as usize])
    }
}
