//! Reviews against drawings and STEP files, and their reports.

mod bad_input;
mod dimensions;
mod exports;
#[path = "../solids/parts.rs"]
#[allow(dead_code)]
mod parts;
mod plate;
mod report;
mod solids;
