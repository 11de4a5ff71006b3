//! The crate through its public interface.

mod booleans;
mod build;
mod files;
mod flat;
mod imports;
mod limits;
mod solids;
mod variants;
