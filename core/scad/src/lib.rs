//! The OpenSCAD 2021.01 language: from source text to a CSG tree.
//!
//! [`Program::load`] parses a file and all that it includes or uses, and [`Program::evaluate`] runs it.
//! Both recurse as deeply as the program nests: call them on a thread with a stack of [`STACK_BYTES`].

pub mod ast;
mod blocks;
mod builtin;
mod eval;
mod inputs;
mod lexer;
mod limits;
mod loader;
mod messages;
mod name;
mod own_folders;
mod parameters;
mod parser;
mod program;
mod source;
mod value;

pub use blocks::{Block, BlockKind};
pub use inputs::inputs;
pub use limits::STACK_BYTES;
pub use messages::{Message, MessageKind};
pub use own_folders::OwnFolders;
pub use program::{Evaluation, Options, Program};
pub use source::Source;
