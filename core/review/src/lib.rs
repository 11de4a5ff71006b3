//! Holds a model against its references, and finds the edits or the faces at fault.
//! `docs/review.md` explains the method.

mod advice;
mod anatomy;
mod component;
mod design;
mod differences;
mod drawing;
mod edit;
mod evidence;
mod feedback;
mod findings;
mod fit;
mod gaps;
mod harmony;
mod judge;
mod lead;
mod lesson;
mod lineup;
mod memory;
mod model;
mod numbers;
mod opening;
mod operands;
mod orthographic;
mod outcome;
mod parts;
mod plates;
mod propose;
mod reference;
mod restore;
mod search;
mod sites;
mod solid;
mod style;
mod triangulate;
mod verdict;
mod workshop;

pub use advice::{CAPTIONS, Captions, ENCODING, Network, Networks, Table, written_captions};
pub use design::{Design, review as review_design};
pub use differences::Differences;
pub use edit::spliced;
pub use evidence::Given;
pub use lead::Fault;
pub use lesson::{Classroom, Lesson, Mistake};
pub use memory::Memory;
pub use model::is_same_shape;
pub use outcome::Outcome;
pub use solid::{Brep, review as review_solid};
pub use verdict::{Subject, guess, review};

/// For code that changes programs as a review does.
pub mod code {
    pub use crate::edit::{Edit, edited, edited_text, text_of};
    pub use crate::numbers::{roundest, spelled};
    pub use crate::operands::{Operand, Sign, operands};
    pub use crate::parts::{Part, parts};
    pub use crate::sites::{Site, assigned, sites};
    pub use crate::style::{Style, after_statement, deletion};
}
