//! What is known about one face of a B-rep, without the kernel.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use crate::{Mesh, Nearest, Vec3};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SurfaceKind {
    Plane,
    Cylinder,
    Cone,
    Sphere,
    Torus,
    Freeform,
}

impl SurfaceKind {
    pub fn name(self) -> &'static str {
        ["plane", "cylinder", "cone", "sphere", "torus", "freeform"][self as usize]
    }
}

/// The unbounded surface that carries a face.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FaceSurface {
    pub kind: SurfaceKind,
    pub origin: Vec3,
    /// A plane's outward normal, or the axis of revolution.
    pub axis: Vec3,
    pub radius: f64,
    /// A hole or a socket, whose material lies outside.
    pub hollow: bool,
}

/// A face's triangles, with the true surface's outward normal at each vertex.
pub struct FaceMesh {
    pub mesh: Mesh,
    pub normals: Vec<Vec3>,
    tree: OnceLock<Nearest>,
    rim: OnceLock<Vec<[Vec3; 2]>>,
}

impl FaceMesh {
    /// Where a normal is zero, as at the tip of a cone, the triangles' own stands in.
    pub fn new(mesh: Mesh, mut normals: Vec<Vec3>) -> Self {
        for (t, triangle) in mesh.triangles.iter().enumerate() {
            for &v in triangle {
                if normals[v as usize].norm_squared() < 1e-18 {
                    normals[v as usize] = mesh.area_vector(t).try_normalize(0.0).unwrap_or_default();
                }
            }
        }
        normals.iter_mut().for_each(|normal| *normal = normal.try_normalize(0.0).unwrap_or_default());
        Self { mesh, normals, tree: OnceLock::new(), rim: OnceLock::new() }
    }

    pub fn tree(&self) -> &Nearest {
        self.tree.get_or_init(|| Nearest::new(&self.mesh, 0..self.mesh.triangles.len()))
    }

    pub fn distance_to_rim(&self, point: &Vec3) -> f64 {
        let rim = self.rim.get_or_init(|| {
            let edges = || self.mesh.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
            let all: FxHashSet<[u32; 2]> = edges().collect();
            let lone = edges().filter(|&[a, b]| !all.contains(&[b, a]));
            lone.map(|edge| edge.map(|v| self.mesh.vertices[v as usize])).collect()
        });
        let squared = |[a, b]: &[Vec3; 2]| {
            let along = ((point - a).dot(&(b - a)) / ((b - a).norm_squared() + f64::MIN_POSITIVE)).clamp(0.0, 1.0);
            (a.lerp(b, along) - point).norm_squared()
        };
        rim.iter().map(squared).fold(f64::INFINITY, f64::min).sqrt()
    }

    /// The point of the true surface over a point of a triangle's plane, and its normal.
    #[inline]
    pub fn lift(&self, triangle: usize, point: &Vec3) -> (Vec3, Vec3) {
        let p = self.mesh.corners(triangle);
        let n = self.mesh.triangles[triangle].map(|v| self.normals[v as usize]);
        if n[0] == n[1] && n[1] == n[2] {
            return (*point, n[0]);
        }
        let whole = (p[1] - p[0]).cross(&(p[2] - p[0]));
        let share = |i: usize| (p[(i + 1) % 3] - point).cross(&(p[(i + 2) % 3] - point)).dot(&whole);
        let w = [0, 1, 2].map(|i| (share(i) / (whole.norm_squared() + f64::MIN_POSITIVE)).clamp(0.0, 1.0));
        let normal = (n[0] * w[0] + n[1] * w[1] + n[2] * w[2]).try_normalize(0.0).unwrap_or(n[0]);
        // The height of the quadric that has these normals at the corners.
        let bow = |i: usize, j: usize| w[i] * w[j] * (n[j] - n[i]).dot(&(p[j] - p[i])) / 2.0;
        (point + normal * (bow(0, 1) + bow(1, 2) + bow(2, 0)), normal)
    }

    /// A point well inside the face, and its normal.
    pub fn inner_point(&self) -> Option<(Vec3, Vec3)> {
        let clear = self.mesh.scatter(24).into_iter().map(|(point, t)| (self.distance_to_rim(&point), point, t));
        clear.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, point, t)| self.lift(t, &point))
    }
}
