//! What a host gets back. Lengths are millimetres; lines, columns and blocks count from 1.

use std::path::PathBuf;

use cadreview_task::Error;
use serde::{Deserialize, Serialize};

pub use crate::cases::{CasesBuilt, ReviewEvaluation, ReviewMetrics};
pub use crate::design::{DesignFinding, Setting};
pub use crate::review::*;
pub use crate::solids::result::*;

/// The result of any job that failed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub error: Error,
}

impl Failure {
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("an error holds only text and integers")
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rendered {
    pub file: String,
    #[serde(flatten)]
    pub measures: Measures,
    pub messages: Vec<Message>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "shape", rename_all = "snake_case")]
pub enum Measures {
    Solid { min: [f64; 3], max: [f64; 3], volume_mm3: f64, triangles: usize },
    Flat { min: [f64; 2], max: [f64; 2], area_mm2: f64, outlines: usize },
}

/// Something that the program printed, or a warning about it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "text", rename_all = "snake_case")]
pub enum Message {
    Echo(String),
    Warning(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BlockList {
    pub file: String,
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Block {
    pub block: usize,
    pub kind: String,
    pub name: String,
    pub line: usize,
    pub end_line: usize,
    /// Its bytes in the file.
    pub start: usize,
    pub end: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct InputList {
    /// The model and all that it may include, use or import, whether or not they exist.
    pub files: Vec<PathBuf>,
    /// Those that the model's comments name.
    pub references: Vec<NamedReference>,
    /// The overlay that the program includes, by itself or through the library.
    pub overlay: Option<PathBuf>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NamedReference {
    pub file: PathBuf,
    pub line: usize,
}

/// What `doctor` found in an installation that works.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Installation {
    pub version: String,
    pub engine: String,
    pub process: u32,
    pub threads: usize,
    /// OpenCASCADE's version.
    pub kernel: Option<String>,
    /// Where the networks run, and why there.
    pub device: Option<crate::request::Device>,
    pub device_reason: Option<String>,
    /// Why the kernel or the device is missing. Reviews need neither.
    pub problems: Vec<String>,
}
