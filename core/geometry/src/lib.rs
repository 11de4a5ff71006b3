//! CSG trees, their meshes and mesh files.
//!
//! A [`Mesher`] turns a tree of [`Node`]s into the [`Shape`] that OpenSCAD 2021.01 would build.

mod cache;
pub mod degrees;
mod extrude;
mod face;
mod facets;
mod files;
mod flat;
mod geometry;
mod job;
mod key;
mod limits;
mod mesh;
mod mesher;
mod nearest;
mod outline;
mod polyhedron;
mod primitives;
mod rays;
mod solid;
mod text;
mod tree;
mod walk;

pub use face::{FaceMesh, FaceSurface, SurfaceKind};
pub use files::{
    check_svg_limits, decode_text, dxf_cross, dxf_dimension, extension, is_mesh_file, parse_file, read_mesh, stl_bytes,
    three_mf_bytes,
};
pub use mesh::{Bounds, Mesh};
pub use mesher::{MeshError, Mesher, Shape};
pub use nearest::{Hit, Nearest};
pub use outline::{Outline, Side};
pub use rays::{Body, Crossing};
pub use text::{default_font, register_font};
pub use tree::{Facets, Kind, Node, Span, Text};

pub type Vec2 = nalgebra::Vector2<f64>;
pub type Vec3 = nalgebra::Vector3<f64>;
pub type Mat4 = nalgebra::Matrix4<f64>;
