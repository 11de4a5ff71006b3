//! The requests of the jobs on B-rep solids. Time limits are in seconds and memory limits in megabytes.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// A STEP or BREP file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "a path, or an object with a name and a text")]
pub enum Source {
    File(PathBuf),
    /// The file's contents, with a name for messages.
    Memory {
        name: PathBuf,
        text: String,
    },
}

impl Source {
    pub fn name(&self) -> &Path {
        let (Self::File(name) | Self::Memory { name, .. }) = self;
        name
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Faces {
    pub part: Source,
    pub solid: Option<usize>,
    /// Where to write the numbered picture.
    pub output: Option<PathBuf>,
    pub time_limit: Option<f64>,
    pub memory_limit: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Contacts {
    pub parts: Vec<Source>,
    /// In millimetres.
    pub tolerance: Option<f64>,
    pub time_limit: Option<f64>,
    pub memory_limit: Option<u64>,
}
