//! Finds the edits that make a program match its references. `docs/review.md` explains the method.

mod anatomy;
mod component;
mod edit;
mod feedback;
mod findings;
mod fit;
mod gaps;
mod harmony;
mod lead;
mod lineup;
mod model;
mod numbers;
mod operands;
mod parts;
mod propose;
mod reference;
mod search;
mod sites;
mod style;
mod triangulate;
mod verdict;
mod workshop;

pub use edit::spliced;
pub use reference::Reference;
pub use verdict::{Subject, review};
