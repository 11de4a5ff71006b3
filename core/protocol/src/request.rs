//! What a host asks for. Unknown fields are refused, so that a misspelt option is never silently ignored.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use cadreview_task::{Code, Error, Result};
use serde::{Deserialize, Serialize};

pub use crate::cases::{ReviewDataset, ReviewEvaluate, Without};
pub use crate::design::{Parameter, Unit};
pub use crate::solids::request::*;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "job", rename_all = "snake_case", deny_unknown_fields)]
pub enum Request {
    Review(Review),
    Render(Render),
    Blocks(Blocks),
    Inputs(Inputs),
    Faces(Faces),
    Contacts(Contacts),
    Knit(Knit),
    Dataset(Dataset),
    Evaluate(Evaluate),
    ReviewDataset(ReviewDataset),
    ReviewEvaluate(ReviewEvaluate),
    Doctor {
        #[serde(default)]
        inference: Inference,
    },
}

impl Request {
    pub fn parse(json: &str) -> Result<Self> {
        serde_json::from_str(json).map_err(|cause| Error::new(Code::Usage, format!("invalid request: {cause}")))
    }

    /// Whether the job needs OpenCASCADE.
    pub fn needs_solids(&self) -> bool {
        match self {
            Self::Faces(_) | Self::Contacts(_) | Self::Knit(_) | Self::Evaluate(_) => true,
            Self::Dataset(dataset) => dataset.pairs > 0 || !dataset.sources.is_empty(),
            Self::Review(review) => {
                [&review.model].into_iter().chain(&review.references).any(|path| is_brep_file(path))
            }
            Self::Render(_) | Self::Blocks(_) | Self::Inputs(_) | Self::Doctor { .. } => false,
            Self::ReviewDataset(_) | Self::ReviewEvaluate(_) => false,
        }
    }
}

/// The library that shows an overlay in OpenSCAD, and the overlay beside it that it includes.
pub const OVERLAY_LIBRARY: &str = "cadreview.scad";
pub const LIBRARY_OVERLAY: &str = "overlay.cadreview.scad";

/// Whether the name is that of an overlay. No review reads such a file.
pub fn is_overlay_file(path: &Path) -> bool {
    path.to_string_lossy().ends_with(".cadreview.scad")
}

/// Whether the name is that of a STEP or BREP file.
pub fn is_brep_file(path: &Path) -> bool {
    path.extension()
        .is_some_and(|own| ["step", "stp", "brep", "brp"].iter().any(|known| own.eq_ignore_ascii_case(known)))
}

/// How to read an OpenSCAD program.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ModelOptions {
    /// Assignments such as `width=20`, which override the program's own.
    pub definitions: Vec<String>,
    pub parameter_set: Option<ParameterSet>,
    pub library_path: Vec<PathBuf>,
    /// An editor's text for some of the program's files, in place of what is saved.
    pub unsaved: BTreeMap<PathBuf, String>,
}

/// One named set in a Customizer file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ParameterSet {
    pub file: PathBuf,
    pub name: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Review {
    pub model: PathBuf,
    pub references: Vec<PathBuf>,
    #[serde(default)]
    pub options: ModelOptions,
    /// Whether the result should hold a picture of each reference with the model laid over it.
    #[serde(default)]
    pub close_ups: bool,
    /// Those from which the host can rebuild a solid.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parameters: Vec<Parameter>,
    /// Where to write the repaired program.
    pub fix: Option<PathBuf>,
    /// Whether the fix may also rewrite included files, in place.
    #[serde(default)]
    pub fix_includes: bool,
    /// Where to write the review as an HTML page.
    pub report: Option<PathBuf>,
    /// Where to write the missing and the extra material, for OpenSCAD's preview.
    pub overlay: Option<PathBuf>,
    #[serde(default)]
    pub inference: Inference,
    /// Whether to do without the trained networks.
    #[serde(default)]
    pub search_only: bool,
    /// Whether to go on from the context's last such review, with its cameras, meshes and fix.
    #[serde(default)]
    pub resume: bool,
    /// In millimetres.
    pub tolerance: Option<f64>,
    /// In seconds.
    pub time_limit: Option<f64>,
    /// In megabytes.
    pub memory_limit: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Render {
    pub model: PathBuf,
    /// Its extension chooses the format.
    pub output: PathBuf,
    #[serde(default)]
    pub options: ModelOptions,
    /// In seconds.
    pub time_limit: Option<f64>,
    /// In megabytes.
    pub memory_limit: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Blocks {
    pub model: PathBuf,
    #[serde(default)]
    pub options: ModelOptions,
}

/// Asks which files a review of the model would read. The program need not parse.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Inputs {
    pub model: PathBuf,
    #[serde(default)]
    pub options: ModelOptions,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_files_are_required() {
        let request = Request::parse(r#"{"job": "review", "model": "a.scad", "references": ["a.png"]}"#).unwrap();
        let Request::Review(review) = request else { panic!("not a review: {request:?}") };
        assert_eq!((review.fix, review.fix_includes, review.options), (None, false, ModelOptions::default()));
    }

    #[test]
    fn a_wrong_request_names_its_fault() {
        for (json, fault) in [
            (r#"{"job": "blocks", "model": "a.scad", "optoins": {}}"#, "optoins"),
            (r#"{"job": "blocks", "model": "a.scad", "options": {"define": []}}"#, "define"),
            (r#"{"job": "doctor", "model": "a.scad"}"#, "model"),
            (r#"{"job": "render", "model": "a.scad"}"#, "output"),
            (r#"{"job": "paint"}"#, "paint"),
        ] {
            let error = Request::parse(json).unwrap_err();
            assert_eq!(error.code, Code::Usage);
            assert!(error.message.contains(fault), "{error}");
        }
    }
}
