//! The public face of meshing.

use std::panic::{AssertUnwindSafe, catch_unwind};

use cadreview_task::{Code, Deadline, Error};
use parking_lot::RwLock;
use rustc_hash::FxHashSet;

use crate::cache::Cache;
use crate::geometry::Geometry;
use crate::job::Job;
use crate::key::Key;
use crate::{Kind, Mesh, Node, Span, Vec2};

const CACHE_BYTES: usize = 220 << 20;
/// About 35 MB of keys.
const MOST_ORIGINALS: usize = 2_000_000;

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Empty,
    /// Closed outlines, anticlockwise around material and clockwise around holes.
    Flat(Vec<Vec<Vec2>>),
    Solid(Mesh),
}

#[derive(Clone, Debug, PartialEq)]
pub struct MeshError {
    pub error: Error,
    /// The statement that could not be meshed.
    pub origin: Span,
}

impl MeshError {
    pub(crate) fn at(node: &Node) -> impl Fn(Error) -> MeshError {
        move |error| MeshError { error, origin: node.origin }
    }
}

/// Meshes trees, and keeps what the next tree may share with them, which includes imported files.
pub struct Mesher {
    cache: Cache,
    originals: RwLock<FxHashSet<Key>>,
}

impl Default for Mesher {
    fn default() -> Self {
        Mesher { cache: Cache::with_budget(CACHE_BYTES), originals: RwLock::default() }
    }
}

impl Mesher {
    /// Meshes a tree in its own frame, on all cores, and remembers its subtrees. The result depends on the tree alone.
    pub fn mesh(&self, node: &Node, deadline: Deadline) -> Result<Shape, MeshError> {
        self.remember(node);
        shape(&Job::new(&self.cache, None, deadline), node)
    }

    /// Meshes a slight change of a tree that was given to [`Mesher::mesh`], on the calling thread.
    ///
    /// The shape is the one that `mesh` would give. Its triangles depend on which trees `mesh` has seen, but not on
    /// other variants, on threads or on what the cache has dropped.
    pub fn mesh_variant(&self, node: &Node, deadline: Deadline) -> Result<Shape, MeshError> {
        shape(&Job::new(&self.cache, Some(&self.originals), deadline), node)
    }

    /// Whether a file that it has imported has changed since.
    pub fn is_outdated(&self) -> bool {
        self.cache.is_outdated()
    }

    fn remember(&self, root: &Node) {
        let mut originals = self.originals.write();
        if originals.len() > MOST_ORIGINALS {
            originals.clear();
        }
        let mut pending = vec![root];
        while let Some(node) = pending.pop() {
            if originals.insert(node.key()) {
                pending.extend(&node.children);
                if let Kind::Transform(matrix) = &node.kind {
                    originals.insert(Key::matrix(matrix));
                }
            }
        }
    }
}

fn shape(job: &Job, node: &Node) -> Result<Shape, MeshError> {
    let build = || match job.geometry(node)? {
        Some(Geometry::Flat(outlines)) if !outlines.is_empty() => Ok(Shape::Flat(outlines.to_vec())),
        Some(Geometry::Solid(solid)) if !solid.is_empty() => {
            solid.mesh().map(Shape::Solid).map_err(MeshError::at(node))
        }
        _ => Ok(Shape::Empty),
    };
    // One degenerate candidate among thousands must not end a whole review.
    catch_unwind(AssertUnwindSafe(build))
        .unwrap_or_else(|_| Err(MeshError::at(node)(Error::new(Code::Engine, "the geometry kernel failed on this"))))
}
