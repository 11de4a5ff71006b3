//! Cases for review, after the CADReview dataset, and its measures. `docs/training-review.md` describes the files.

mod clutter;
mod designs;
pub mod measures;
mod mistakes;
mod object;
mod packing;
mod pictures;
mod record;

pub use designs::generate;
pub use object::{NO_ERROR, Task, files_of};
pub use record::{Case, DataType, FORMAT, INDEX, Record};
