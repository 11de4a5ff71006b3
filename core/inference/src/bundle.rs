//! A folder of model files, with a manifest that gives their hashes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use cadreview_task::{Code, Error, Result};
use serde::Deserialize;
use sha2::{Digest, Sha256};

use crate::installation;

/// Of the manifest.
const FORMAT: u32 = 1;

#[derive(Deserialize)]
struct Format {
    format: u32,
}

#[derive(Deserialize)]
struct Manifest {
    /// The version of the network's input and output.
    encoding: Option<u32>,
    /// Each file's SHA-256.
    files: BTreeMap<String, String>,
}

pub struct Bundle {
    pub folder: PathBuf,
    manifest: Manifest,
}

impl Bundle {
    /// The pretrained language model.
    pub fn text() -> Result<Self> {
        Self::open(&installation::path("models/text"))
    }

    /// The pretrained model that reads the text of scans.
    pub fn ocr() -> Result<Self> {
        Self::open(&installation::path("models/ocr"))
    }

    pub fn knit(folder: Option<&Path>) -> Result<Self> {
        Self::trained(folder, "knit", "encoder.onnx", cadreview_knit::encoding::VERSION)
    }

    pub fn review(folder: Option<&Path>, encoding: u32) -> Result<Self> {
        Self::trained(folder, "review", "generator.onnx", encoding)
    }

    /// Only a bundle for this job has the file `mark`.
    fn trained(folder: Option<&Path>, job: &str, mark: &str, encoding: u32) -> Result<Self> {
        let bundle = Self::open(&folder.map_or_else(|| installation::path(&format!("models/{job}")), Path::to_owned))?;
        if bundle.manifest.encoding != Some(encoding) || !bundle.manifest.files.contains_key(mark) {
            let cause = format!("it is not a {job} model of encoding {encoding}");
            return Err(Error::in_file(Code::BadFile, &bundle.folder, cause));
        }
        Ok(bundle)
    }

    fn open(folder: &Path) -> Result<Self> {
        let path = folder.join("manifest.json");
        let bytes = read(&path)?;
        let damaged = |cause| Error::in_file(Code::BadFile, &path, format!("the model's manifest is damaged: {cause}"));
        let Format { format } = serde_json::from_slice(&bytes).map_err(damaged)?;
        if format > FORMAT {
            return Err(Error::in_file(
                Code::BadFile,
                &path,
                format!("the model has format {format}, and needs a newer libcadreview"),
            ));
        }
        Ok(Self { folder: folder.into(), manifest: serde_json::from_slice(&bytes).map_err(damaged)? })
    }

    pub fn file(&self, name: &str) -> Result<Vec<u8>> {
        let path = self.folder.join(name);
        let bytes = read(&path)?;
        if self.manifest.files.get(name) != Some(&hex::encode(Sha256::digest(&bytes))) {
            return Err(Error::in_file(
                Code::BadFile,
                &path,
                "the model file is damaged: its hash is not the one in manifest.json",
            ));
        }
        Ok(bytes)
    }

    /// Differs whenever the files should.
    pub(crate) fn identity(&self) -> String {
        self.manifest.files.values().cloned().collect()
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    if !path.is_file() {
        let advice = format!("{}, or name a trained model with --model", installation::remedy());
        return Err(Error::in_file(Code::Io, path, format!("the model file is missing; {advice}")));
    }
    std::fs::read(path).map_err(|cause| Error::in_file(Code::Io, path, format!("cannot read the model file: {cause}")))
}
