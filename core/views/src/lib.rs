//! Pictures of solids: reading their lines, and drawing them.

mod camera;
pub mod draw;
pub mod lettering;
mod numbered;
mod outline;
mod picture;
mod plane;
mod raster;
mod section;
mod surface;
mod trace;

pub use camera::{Camera, Mat3};
pub use numbered::numbered_png;
pub use outline::{Convention, Role, Stroke, Style, strokes};
pub use picture::Photo;
pub use plane::Plane;
pub use raster::Raster;
pub use surface::{Edge, Surface};
pub use trace::{LinePoint, PATCH, Sieve, Tracing, centre_lines, patches};
