//! One assembled pair on disk: `part.step`, `mate.step` and `case.json` in a folder.

use std::path::Path;

use cadreview_brep::Shape;
use cadreview_engine::jobs::dataset::create_folder;
use cadreview_engine::output::write_atomically;
use cadreview_knit::Feature;
use cadreview_task::{Code, Error, Result};
use serde::{Deserialize, Serialize};

pub const PART: &str = "part.step";
pub const MATE: &str = "mate.step";
pub const CASE: &str = "case.json";

#[derive(Default, Serialize, Deserialize)]
pub struct Case {
    #[serde(default)]
    pub kind: String,
    /// Prompts for the mate, without sizes and with.
    pub plain: String,
    pub sized: String,
    /// The faces of the part that the mate touches.
    pub faces: Vec<usize>,
    pub near: [f64; 3],
    /// Faces of the part and of the mate.
    #[serde(default)]
    pub contacts: Vec<[usize; 2]>,
    /// The mate's, and the rows of the matrix that takes them to where it is.
    #[serde(default)]
    pub features: Vec<Feature>,
    #[serde(default)]
    pub placement: [[f64; 4]; 4],
}

impl Case {
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(CASE);
        let bytes = std::fs::read(&path).map_err(|cause| Error::in_file(Code::Io, &path, cause))?;
        serde_json::from_slice(&bytes).map_err(|cause| Error::in_file(Code::BadFile, &path, cause))
    }

    /// The case comes last, so that a folder which has it is whole.
    pub fn write(&self, folder: &Path, [part, mate]: [&Shape; 2]) -> Result<()> {
        create_folder(folder)?;
        write_atomically(&folder.join(PART), part.to_step()?.as_bytes())?;
        write_atomically(&folder.join(MATE), mate.to_step()?.as_bytes())?;
        write_atomically(
            &folder.join(CASE),
            &serde_json::to_vec(self).map_err(|cause| Error::new(Code::Engine, cause.to_string()))?,
        )
    }
}
