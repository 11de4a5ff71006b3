//! The jobs that build cases for review, and that measure the review on them.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::request::Inference;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReviewDataset {
    pub output: PathBuf,
    /// Folders of OpenSCAD programs.
    #[serde(default)]
    pub sources: Vec<PathBuf>,
    /// How many programs to generate.
    #[serde(default)]
    pub generate: usize,
    /// How many cases to try for each object.
    pub cases: Option<usize>,
    /// A bundle whose diagnoses are carried out and rewarded, for DPO.
    pub rollouts: Option<PathBuf>,
    pub seed: Option<u64>,
    pub time_limit: Option<f64>,
    pub memory_limit: Option<u64>,
}

/// What a measured review does without.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Without {
    Networks,
    Search,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReviewEvaluate {
    pub cases: PathBuf,
    pub without: Option<Without>,
    /// Take only so many cases, evenly spread.
    pub sample: Option<usize>,
    /// Where to write the records that the paper's evaluation reads.
    pub records: Option<PathBuf>,
    #[serde(default)]
    pub inference: Inference,
    pub time_limit: Option<f64>,
    pub memory_limit: Option<u64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CasesBuilt {
    /// Objects that this run wrote, and those that it found done.
    pub written: usize,
    pub kept: usize,
    /// The programs that could not be used, each with the cause.
    pub skipped: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReviewEvaluation {
    pub all: ReviewMetrics,
    pub machine_made: Option<ReviewMetrics>,
    pub human_made: Option<ReviewMetrics>,
}

/// The measures of the CADReview paper, and a few more.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReviewMetrics {
    pub cases: usize,
    pub accuracy: f64,
    pub rouge_l: f64,
    pub bert_score: f64,
    /// These three are over the fixes that build.
    pub chamfer_distance: Option<f64>,
    pub minimum_matching_distance: Option<f64>,
    pub jensen_shannon_divergence: Option<f64>,
    pub invalid_ratio: f64,
    /// The share of programs that come out with the right shape.
    pub repaired: f64,
    /// First findings with a confidence of 0.9 or more, and how many of them are right.
    pub confident: usize,
    pub confident_and_right: usize,
    pub median_seconds: f64,
    pub mean_seconds: f64,
}
