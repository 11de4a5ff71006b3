//! Training samples for knitting: generated pairs, real parts fitted with features, and their wording.

pub mod chance;
mod fitting;
mod generate;
mod shard;
mod wording;

use cadreview_knit::{Program, Site};

pub use fitting::{described, fitted};
pub use generate::{Pair, generate};
pub use shard::shard_bytes;

/// What the network is given, and what it should make of it.
pub struct Sample {
    pub site: Site,
    /// In the site's frame.
    pub target: Program,
    pub prompt: String,
    /// The lengths that the wording adds to or takes from others.
    pub addends: Vec<f64>,
}
