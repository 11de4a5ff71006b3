//! Loads model bundles and runs them with ONNX Runtime, on CUDA or the CPU.

mod bundle;
mod installation;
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
