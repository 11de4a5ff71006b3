//! What a host gets back. Lengths are millimetres; lines, columns and blocks count from 1.

use cadreview_task::Error;
use serde::{Deserialize, Serialize};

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
pub struct Reviewed {
    pub verdict: Verdict,
    /// Why the review is inconclusive, or what remains.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The smallest difference that these references would show. Unknown if they could not be lined up.
    pub resolution_mm: Option<f64>,
    pub timed_out: bool,
    pub references: Vec<Reference>,
    /// Most certain first.
    pub findings: Vec<Finding>,
    pub written: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Match,
    Fixed,
    Differs,
    Inconclusive,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reference {
    pub file: String,
    pub kind: String,
    /// From 0 to 1.
    pub agreement: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    #[serde(flatten)]
    pub change: Change,
    /// In characters, on `line`.
    pub column: usize,
    /// In characters, on `end_line`, one past the last.
    pub end_column: usize,
    /// The text of the lines from `line` to `end_line`.
    pub source: String,
    pub feedback: String,
    pub confidence: f64,
    /// Changes that explain the references equally well. They are shown and never applied.
    pub alternatives: Vec<Change>,
}

/// A place at fault and the edits that repair it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    /// The type of error, such as `position`.
    #[serde(rename = "type")]
    pub kind: String,
    pub block: usize,
    pub file: String,
    pub line: usize,
    pub end_line: usize,
    pub edits: Vec<Edit>,
    /// Unified hunks without file headers. Empty if there are no edits.
    pub diff: String,
}

/// Replaces a range of bytes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit {
    pub start: usize,
    pub end: usize,
    pub text: String,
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
