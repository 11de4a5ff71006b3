//! What crosses the engine's boundary. [`request`] and [`result`] are the public JSON that hosts write and read;
//! [`wire`] is private to the library and the engine.

mod cases;
mod design;
pub mod request;
pub mod result;
mod solids {
    pub mod request;
    pub mod result;
}
mod review;
pub mod wire;
mod words;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");
