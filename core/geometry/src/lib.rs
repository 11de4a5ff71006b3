//! CSG trees, their meshes and mesh files.
//!
//! A [`Mesher`] turns a tree of [`Node`]s into the [`Shape`] that OpenSCAD 2021.01 would build.

mod cache;
mod extrude;
mod facets;
mod files;
mod flat;
mod geometry;
mod job;
mod key;
mod limits;
mod mesh;
mod mesher;
mod polyhedron;
mod primitives;
mod solid;
mod text;
mod tree;
mod walk;

pub use files::{dxf_cross, dxf_dimension, is_mesh_file, read_mesh, stl_bytes};
pub use mesh::{Bounds, Mesh};
pub use mesher::{MeshError, Mesher, Shape};
pub use text::register_font;
pub use tree::{Facets, Kind, Node, Span, Text};

pub type Vec2 = nalgebra::Vector2<f64>;
pub type Vec3 = nalgebra::Vector3<f64>;
pub type Mat4 = nalgebra::Matrix4<f64>;
