//! Triangle meshes and their bounds.

use rustc_hash::FxHashMap;

use crate::{Mat4, Vec3};

/// Triangles that share their vertices and run anticlockwise seen from outside.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    pub fn is_empty(&self) -> bool {
        self.triangles.is_empty()
    }

    #[inline]
    pub fn corners(&self, triangle: usize) -> [Vec3; 3] {
        self.triangles[triangle].map(|v| self.vertices[v as usize])
    }

    pub fn bounds(&self) -> Bounds {
        self.vertices.iter().copied().collect()
    }

    pub fn volume(&self) -> f64 {
        (0..self.triangles.len()).map(|t| self.corners(t)).map(|[a, b, c]| a.dot(&b.cross(&c))).sum::<f64>() / 6.0
    }

    pub fn transformed(&self, matrix: &Mat4) -> Mesh {
        let linear = matrix.fixed_view::<3, 3>(0, 0).into_owned();
        let shift = matrix.fixed_view::<3, 1>(0, 3).into_owned();
        let mirrors = linear.determinant() < 0.0;
        Mesh {
            vertices: self.vertices.iter().map(|v| linear * v + shift).collect(),
            triangles: self.triangles.iter().map(|&[a, b, c]| if mirrors { [a, c, b] } else { [a, b, c] }).collect(),
        }
    }

    pub fn append(&mut self, other: Mesh) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(other.vertices);
        self.triangles.extend(other.triangles.iter().map(|triangle| triangle.map(|v| v + first)));
    }

    pub fn turn_inside_out(&mut self) {
        self.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }

    /// Merges equal vertices, and drops unused vertices and the triangles that collapse.
    pub(crate) fn welded(&self) -> Mesh {
        self.welded_by(|coordinate| coordinate)
    }

    /// Merges the vertices whose coordinates are equal after `round`.
    pub(crate) fn welded_by(&self, round: impl Fn(f64) -> f64) -> Mesh {
        let places: Vec<[u64; 3]> =
            self.vertices.iter().map(|v| v.map(|x| (round(x) + 0.0).to_bits()).into()).collect();
        let mut numbers = FxHashMap::default();
        let mut welded = Mesh::default();
        for triangle in &self.triangles {
            let [a, b, c] = triangle.map(|v| &places[v as usize]);
            if a != b && b != c && c != a {
                welded.triangles.push(triangle.map(|v| {
                    *numbers.entry(places[v as usize].map(|bits| bits ^ bits >> 32)).or_insert_with(|| {
                        welded.vertices.push(self.vertices[v as usize]);
                        welded.vertices.len() as u32 - 1
                    })
                }));
            }
        }
        welded
    }
}

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub const EMPTY: Bounds = Bounds {
        min: Vec3::new(f64::INFINITY, f64::INFINITY, f64::INFINITY),
        max: Vec3::new(f64::NEG_INFINITY, f64::NEG_INFINITY, f64::NEG_INFINITY),
    };

    pub fn is_empty(&self) -> bool {
        self.min.x > self.max.x
    }

    #[inline]
    pub fn union(self, other: Bounds) -> Bounds {
        Bounds { min: self.min.inf(&other.min), max: self.max.sup(&other.max) }
    }

    /// True also for boxes that only touch.
    pub fn meets(&self, other: &Bounds) -> bool {
        (0..3).all(|axis| self.min[axis] <= other.max[axis] && other.min[axis] <= self.max[axis])
    }

    pub fn size(&self) -> Vec3 {
        self.max - self.min
    }

    pub fn centre(&self) -> Vec3 {
        (self.min + self.max) / 2.0
    }

    pub fn diagonal(&self) -> f64 {
        self.size().norm()
    }

    /// Zero for a point inside.
    #[inline]
    pub fn distance_squared(&self, point: &Vec3) -> f64 {
        // Plain comparisons, since `max` spends most of its time on NaN.
        let larger = |a: f64, b: f64| if a > b { a } else { b };
        let along =
            |axis: usize| larger(larger(self.min[axis] - point[axis], point[axis] - self.max[axis]), 0.0).powi(2);
        along(0) + along(1) + along(2)
    }
}

impl FromIterator<Vec3> for Bounds {
    fn from_iter<I: IntoIterator<Item = Vec3>>(points: I) -> Self {
        points.into_iter().fold(Bounds::EMPTY, |all, point| all.union(Bounds { min: point, max: point }))
    }
}
