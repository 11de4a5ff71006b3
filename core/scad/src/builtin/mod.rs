//! The functions and modules that the language provides, apart from those that steer evaluation.

mod arguments;
mod files;
mod functions;
mod modules;
mod random;
mod search;
mod shapes;
mod transforms;

pub use arguments::Arguments;
pub use functions::{Builtin, function};
pub use modules::{Made, Module, module};
