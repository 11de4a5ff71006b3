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

    /// The triangle's normal, twice as long as its area.
    #[inline]
    pub fn area_vector(&self, triangle: usize) -> Vec3 {
        let [a, b, c] = self.corners(triangle);
        (b - a).cross(&(c - a))
    }

    pub fn area(&self) -> f64 {
        (0..self.triangles.len()).map(|t| self.area_vector(t).norm()).sum::<f64>() / 2.0
    }

    /// Points spread evenly over the area, each inside its triangle. The same mesh always gives the same points.
    pub fn scatter(&self, count: usize) -> Vec<(Vec3, usize)> {
        let step = 2.0 * self.area() / count as f64;
        let (mut points, mut covered) = (Vec::with_capacity(count), 0.0);
        for t in 0..self.triangles.len() {
            covered += self.area_vector(t).norm();
            let [a, b, c] = self.corners(t);
            while (points.len() as f64 + 0.5) * step < covered {
                let [u, v] = [0.754_877_666, 0.569_840_291].map(|turn| (turn * (points.len() + 1) as f64).fract());
                let (u, v) = if u + v > 1.0 { (1.0 - u, 1.0 - v) } else { (u, v) };
                points.push((a + (b - a) * u + (c - a) * v, t));
            }
        }
        points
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
    pub fn welded_by(&self, round: impl Fn(f64) -> f64) -> Mesh {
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

    pub fn grown(&self, by: f64) -> Bounds {
        Bounds { min: self.min.add_scalar(-by), max: self.max.add_scalar(by) }
    }

    /// What lies in both. It means nothing unless the boxes meet.
    pub fn common(&self, other: &Bounds) -> Bounds {
        Bounds { min: self.min.sup(&other.min), max: self.max.inf(&other.max) }
    }

    pub fn corners(&self) -> [Vec3; 8] {
        std::array::from_fn(|n| {
            Vec3::from_fn(|axis, _| if n >> axis & 1 == 0 { self.min[axis] } else { self.max[axis] })
        })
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
