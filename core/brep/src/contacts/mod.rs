//! Which faces of different solids touch, and which solids cut into each other.

mod candidates;
mod interference;
mod patch;

use cadreview_task::{Progress, Result};
use itertools::Itertools;
use rayon::prelude::*;

pub use candidates::{Pair, Place, candidates};
pub use interference::{Interference, interferences};
pub use patch::Patch;

use crate::{Solid, triangulate};

/// The paper's δ, in millimetres.
pub const TOLERANCE: f64 = 0.1;
/// Normals are opposed when their cosine is below this.
const OPPOSED: f64 = -0.9;

pub struct Contact {
    pub pair: Pair,
    pub patch: Patch,
}

/// How far a mesh may lie from its face.
pub fn deflection(tolerance: f64) -> f64 {
    (tolerance / 10.0).clamp(0.002, 0.02)
}

/// In order of solids, then faces.
pub fn contacts(solids: &[&Solid], tolerance: f64, progress: Progress) -> Result<Vec<Contact>> {
    progress(0.0, "finding faces that are close");
    let pairs = candidates(solids, tolerance);
    progress(0.1, "measuring contacts");
    label(solids, &pairs, tolerance)
}

/// The contacts among the given pairs.
pub fn label(solids: &[&Solid], pairs: &[Pair], tolerance: f64) -> Result<Vec<Contact>> {
    let faces = |pair: &Pair| pair.map(|place| place.of(solids));
    let pairs: Vec<Pair> =
        pairs.par_iter().copied().filter(|pair| candidates::may_touch(faces(pair), tolerance)).collect();
    let needed = pairs.iter().flatten().unique().map(|place| place.of(solids));
    triangulate(needed, deflection(tolerance))?;
    let contact =
        |pair: Pair| Some(Contact { pair, patch: patch::between(faces(&pair).map(|face| face.mesh()), tolerance)? });
    Ok(pairs.into_par_iter().filter_map(contact).collect())
}
