//! Builds a dataset: samples and pairs from real assemblies, and generated ones.

mod generated;
mod real;
mod sources;

use cadreview_brep::contacts::Contact;
use cadreview_engine::jobs::dataset::Store;
use cadreview_geometry::Bounds;
use cadreview_protocol::request::Dataset;
use cadreview_protocol::result::DatasetBuilt;
use cadreview_task::{Progress, Result};
use itertools::Itertools;

use crate::case::Case;

pub fn run(request: &Dataset, progress: Progress) -> Result<DatasetBuilt> {
    let store = Store::open(request)?;
    let sources = sources::find(&request.sources)?;
    for (n, source) in sources.iter().enumerate().filter(|(n, _)| store.owns(*n)) {
        progress(0.5 * n as f64 / sources.len() as f64, "labelling assemblies");
        real::add(source, &store)?;
    }
    for n in (0..request.pairs).filter(|&n| store.owns(n)) {
        progress(0.5 + 0.1 * n as f64 / request.pairs as f64, "writing generated pairs");
        generated::write_pair(n, &store)?;
    }
    store.generate(&|share, step| progress(0.6 + 0.4 * share, step))?;
    Ok(store.built.into_inner())
}

/// A case with its labels and nothing else. `part` says which side of each contact is the given part.
fn labelled(contacts: &[&Contact], part: usize) -> Case {
    let pairs =
        contacts.iter().map(|contact| [part, 1 - part].map(|side| contact.pair[side].face + 1)).sorted().collect_vec();
    let near = contacts.iter().fold(Bounds::EMPTY, |all, contact| all.union(contact.patch.bounds)).centre().into();
    Case { faces: pairs.iter().map(|pair| pair[0]).dedup().collect(), near, contacts: pairs, ..Case::default() }
}
