//! Finds the runtime and the models that come with the engine.

use std::path::{Path, PathBuf};

fn engine() -> PathBuf {
    std::env::current_exe().unwrap_or_default()
}

/// The source tree, for a program that still lies in the folder where Cargo built it. A copy stands on its own.
fn checkout() -> Option<&'static Path> {
    let is_build = engine().ancestors().any(|folder| folder.join(".cargo-lock").exists());
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).filter(|_| is_build)
}

pub(crate) fn path(name: &str) -> PathBuf {
    let beside = engine().with_file_name(name);
    checkout().filter(|_| !beside.exists()).map_or(beside, |root| root.join(name))
}

/// What to do about a missing file.
pub(crate) fn remedy() -> &'static str {
    if checkout().is_some() { "run ./setup in the checkout" } else { "install libcadreview again" }
}
