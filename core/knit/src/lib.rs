//! Generates the program of a part that mates with chosen faces. Nothing here needs a CAD kernel.
//!
//! A [`Site`] and a [`Prompt`] are encoded for a network that denoises sets of [`Feature`]s. Its samples are snapped to
//! the selected faces in a [`fit::Scene`], and ranked.

pub mod encoding;
mod feature;
pub mod fit;
mod program;
pub mod prompt;
mod region;
pub mod sampling;
mod site;
mod skin;

pub use feature::{CORNERS_PER_FLATS, Feature, Form};
pub use program::{Borrowed, Piece, Pieces, Program, lattice};
pub use prompt::Prompt;
pub use region::{Frame, Group, Region};
pub use site::Site;
pub use skin::{Cell, Wall};
