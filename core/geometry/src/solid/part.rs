//! One piece of a solid.

use std::sync::{Arc, OnceLock};

use itertools::Either;

use super::kernel::{self, Body};
use crate::{Mesh, Vec3};

/// What the kernel's half-edges, normals and box tree take.
const BYTES_PER_TRIANGLE: usize = 240;

pub(super) enum Part {
    /// As tessellated or read. It need not be closed, and the kernel sees it only if a boolean does.
    Surface(Mesh, OnceLock<Option<Body>>),
    Solid(Body),
}

impl Part {
    pub fn surface(mesh: Mesh) -> Arc<Part> {
        Arc::new(Part::Surface(mesh, OnceLock::new()))
    }

    pub fn solid(body: Body) -> Option<Arc<Part>> {
        (!body.is_empty()).then(|| Arc::new(Part::Solid(body)))
    }

    /// Nothing for an open surface.
    pub fn body(&self) -> Option<&Body> {
        match self {
            Part::Surface(mesh, body) => body.get_or_init(|| kernel::body(mesh)).as_ref(),
            Part::Solid(body) => Some(body),
        }
    }

    pub fn points(&self) -> impl ExactSizeIterator<Item = Vec3> {
        match self {
            Part::Surface(mesh, _) => Either::Left(mesh.vertices.iter().copied()),
            Part::Solid(body) => Either::Right(kernel::points(body)),
        }
    }

    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [u32; 3]> {
        match self {
            Part::Surface(mesh, _) => Either::Left(mesh.triangles.iter().copied()),
            Part::Solid(body) => Either::Right(kernel::triangles(body)),
        }
    }

    pub fn point_count(&self) -> usize {
        self.points().len()
    }

    pub fn triangle_count(&self) -> usize {
        self.triangles().len()
    }

    pub fn bytes(&self) -> usize {
        size_of::<Part>() + self.triangle_count() * BYTES_PER_TRIANGLE
    }
}

/// The bodies of parts that have been placed.
pub(super) fn bodies(parts: &[Arc<Part>]) -> Vec<&Body> {
    parts.iter().filter_map(|part| part.body()).collect()
}
