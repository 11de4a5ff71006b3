//! CSG trees, their meshes and mesh files.

mod mesh;
mod tree;

pub use mesh::{Bounds, Mesh};
pub use tree::{Facets, Kind, Node, Span, Text};

pub type Vec2 = nalgebra::Vector2<f64>;
pub type Vec3 = nalgebra::Vector3<f64>;
pub type Mat4 = nalgebra::Matrix4<f64>;
