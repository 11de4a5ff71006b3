//! Solids, whose transforms wait until coordinates are needed.

mod boolean;
mod convex;
mod kernel;
mod part;
mod projection;
mod sum;

use std::sync::Arc;

use cadreview_task::Result;
use nalgebra::Matrix3;

use crate::facets::SOLID_GRID;
use crate::geometry::Geometry;
use crate::job::Job;
use crate::key::Key;
use crate::{Mat4, Mesh, Vec3, limits};
use part::Part;

/// OpenSCAD moves a boolean's result in exact arithmetic. Shifts rounded to this grid add up exactly in floats too.
const SHIFT_GRID: f64 = 1.0 / (1_u64 << 36) as f64;
/// Longer chains are multiplied out, at the price of rounding unlike OpenSCAD's.
const MOST_STEPS: usize = 16;

#[derive(Clone, Copy)]
enum Step {
    Affine(Matrix3<f64>, Vec3),
    Snap,
}

#[derive(Clone)]
pub(crate) struct Solid {
    /// Separate pieces, so that a boolean need not touch those that lie elsewhere.
    parts: Arc<[Arc<Part>]>,
    steps: Vec<Step>,
    /// Whether it has been cut to OpenSCAD's grid, which happens once, on the way into the first boolean.
    snapped: bool,
    key: Key,
    /// Whether it depends on what a variant changed.
    pub changed: bool,
}

impl Solid {
    pub fn new(mesh: Mesh, key: Key) -> Result<Solid> {
        limits::coordinates(mesh.vertices.iter().flatten())?;
        Solid::from_parts((!mesh.is_empty()).then(|| Part::surface(mesh)).into_iter().collect(), false, key)
    }

    fn from_parts(parts: Vec<Arc<Part>>, snapped: bool, key: Key) -> Result<Solid> {
        let solid = Solid { parts: parts.into(), steps: Vec::new(), snapped, key, changed: false };
        limits::triangles(solid.triangle_count() as f64)?;
        Ok(solid)
    }

    pub fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    fn triangle_count(&self) -> usize {
        self.parts.iter().map(|part| part.triangle_count()).sum()
    }

    /// The address and size of each block of memory that it keeps alive.
    pub fn allocations(&self) -> impl Iterator<Item = (usize, usize)> {
        self.parts.iter().map(|part| (Arc::as_ptr(part).addr(), part.bytes()))
    }

    pub fn transformed(mut self, matrix: &Mat4) -> Solid {
        let linear: Matrix3<f64> = matrix.fixed_view::<3, 3>(0, 0).into();
        let mut shift = matrix.column(3).xyz();
        if self.snapped {
            shift = shift.map(|x| (x / SHIFT_GRID).round() * SHIFT_GRID);
            if linear.determinant() == 0.0 {
                self.parts = Arc::new([]);
            }
        }
        let crowded = self.steps.len() >= MOST_STEPS;
        match self.steps.last_mut() {
            Some(Step::Affine(inner, inner_shift)) if crowded => {
                (*inner, *inner_shift) = (linear * *inner, linear * *inner_shift + shift);
            }
            _ => self.steps.push(Step::Affine(linear, shift)),
        }
        self.key = self.key.keys([Key::matrix(matrix)]);
        self
    }

    /// The grid decides which nearly flush faces fuse, part or leave a film, so ours is OpenSCAD's.
    pub fn snapped(mut self) -> Solid {
        if !self.snapped {
            self.steps.push(Step::Snap);
            self.snapped = true;
            self.key = self.key.word(0);
        }
        self
    }

    fn place(&self, point: Vec3) -> Vec3 {
        self.steps.iter().fold(point, |point, step| match step {
            Step::Affine(linear, shift) => linear * point + shift,
            Step::Snap => point.map(|x| (x / SOLID_GRID) as i64 as f64 * SOLID_GRID),
        })
    }

    fn linear(&self) -> Matrix3<f64> {
        self.steps.iter().fold(Matrix3::identity(), |all, step| match step {
            Step::Affine(linear, _) => linear * all,
            Step::Snap => all,
        })
    }

    pub fn points(&self) -> impl Iterator<Item = Vec3> {
        self.parts.iter().flat_map(|part| part.points()).map(|point| self.place(point))
    }

    pub fn mesh(&self) -> Result<Mesh> {
        let mut mesh = Mesh { vertices: self.points().collect(), triangles: Vec::with_capacity(self.triangle_count()) };
        limits::coordinates(mesh.vertices.iter().flatten())?;
        let mut first = 0;
        for part in self.parts.iter() {
            mesh.triangles.extend(part.triangles().map(|triangle| triangle.map(|v| v + first)));
            first += part.point_count() as u32;
        }
        if self.linear().determinant() < 0.0 {
            mesh.turn_inside_out();
        }
        Ok(mesh)
    }
}

impl Job<'_> {
    /// Makes a solid from parts, unless the cache has it.
    fn cached_solid(
        &self,
        key: Key,
        changed: bool,
        snapped: bool,
        make: impl FnOnce() -> Result<Vec<Arc<Part>>>,
    ) -> Result<Solid> {
        let entry = self.cached(key, changed, || {
            self.check_time()?;
            Solid::from_parts(make()?, snapped, key).map(|solid| Some(Geometry::Solid(solid)))
        })?;
        match entry {
            Some(Geometry::Solid(solid)) => Ok(Solid { changed, ..solid }),
            _ => unreachable!("a solid's key holds a solid"),
        }
    }

    /// The parts with all steps applied, without those that enclose no volume.
    fn placed(&self, solid: &Solid) -> Result<Arc<[Arc<Part>]>> {
        if solid.steps.is_empty() && solid.snapped {
            return Ok(solid.parts.clone());
        }
        let place = || {
            let linear = solid.linear();
            let mut parts = Vec::with_capacity(solid.parts.len());
            for part in solid.parts.iter() {
                let Some(body) = part.body() else {
                    self.warn("a polyhedron or imported mesh is left out, because its faces do not close a solid");
                    continue;
                };
                parts.extend(kernel::moved(body, &linear, |point| solid.place(point))?.and_then(Part::solid));
            }
            Ok(parts)
        };
        Ok(self.cached_solid(Key::new("place").keys([solid.key]), solid.changed, solid.snapped, place)?.parts)
    }
}
