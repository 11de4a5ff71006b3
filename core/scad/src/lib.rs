//! The OpenSCAD 2021.01 language: from source text to a CSG tree.

pub mod ast;
