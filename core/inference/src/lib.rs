//! Loads model bundles and runs them with ONNX Runtime, on CUDA or the CPU.

mod bundle;
mod knitter;
mod language;
mod recogniser;
mod reviewer;
mod runtime;
mod vocabulary;

pub use bundle::Bundle;
pub use knitter::Knitter;
pub use language::Language;
pub use recogniser::recognise;
pub use reviewer::{Reviewer, Role};
pub use runtime::Placement;
pub use vocabulary::Vocabulary;

use std::path::PathBuf;

/// A folder that is installed beside the engine, or else that of the source tree in which the engine was built.
fn installed(folder: &str) -> PathBuf {
    let engine = std::env::current_exe().unwrap_or_default();
    let beside = engine.with_file_name(folder);
    let source_tree =
        || std::path::Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).map(|root| root.join(folder));
    Some(beside.clone()).filter(|path| path.exists()).or_else(source_tree).unwrap_or(beside)
}
