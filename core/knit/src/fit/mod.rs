//! Makes a sampled program fit the given part, and judges how well it does.

mod matching;
mod rank;
mod scene;
mod snap;
mod stated;
mod tidy;

pub use matching::matches;
pub use rank::{Candidate, distinct, ranked};
pub use scene::{Scene, Seat, Touch};
pub use snap::snapped;
pub use stated::{impossible, unmet};
pub use tidy::tidied;
