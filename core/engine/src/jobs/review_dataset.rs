//! Writes cases for review: a folder for each object, in one of three splits.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use cadreview_cases::{DataType, INDEX, Task, files_of, generate};
use cadreview_protocol::request::{Inference, ReviewDataset, is_overlay_file};
use cadreview_protocol::result::CasesBuilt;
use cadreview_scad::{Options, Program};
use cadreview_task::{Code, Error, Progress, Result};
use itertools::Itertools;
use rayon::prelude::*;
use sha2::{Digest, Sha256};

use super::dataset::create_folder;
use super::networks::Advisers;
use crate::output::write_atomically;

/// Each type of error, and none.
const CASES: usize = 9;

enum Object {
    File(PathBuf),
    Generated(u64),
}

fn hash(text: &str) -> u64 {
    u64::from_le_bytes(*Sha256::digest(text).first_chunk().expect("a digest is longer"))
}

/// The files under a folder whose names pass, in order.
pub fn files_in(folder: &Path, is_wanted: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter();
    let paths = entries.map_ok(walkdir::DirEntry::into_path).filter_ok(|path| is_wanted(path) && path.is_file());
    paths.try_collect().map_err(|cause| Error::in_file(Code::Io, folder, format!("cannot read the folder: {cause}")))
}

impl Object {
    /// Its path for messages, its text, its kind, and what decides its split.
    fn read(&self) -> Result<(PathBuf, String, DataType, String)> {
        match self {
            Object::Generated(seed) => {
                let (text, data_type) = generate(*seed);
                Ok((format!("generated-{seed}.scad").into(), text.clone(), data_type, text))
            }
            Object::File(path) => {
                let text = Program::load(path, &Options::default())?.source(0).text.clone();
                // `hook.scad` and `hook_v2.scad` are one object.
                let name = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
                let family = name.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty()).unwrap_or(&name);
                Ok((path.clone(), text, DataType::Real, family.to_owned()))
            }
        }
    }
}

pub fn run(request: &ReviewDataset, progress: Progress) -> Result<CasesBuilt> {
    let is_program = |path: &Path| cadreview_geometry::extension(path) == "scad" && !is_overlay_file(path);
    let files: Vec<_> = request.sources.iter().map(|folder| files_in(folder, is_program)).flatten_ok().try_collect()?;
    let (seed, own) = (request.seed.unwrap_or(0), cadreview_task::real_path(&request.output));
    let files = files.into_iter().filter(|file| !cadreview_task::real_path(file).starts_with(&own));
    let generated = (0..request.generate as u64).map(|n| Object::Generated(seed << 32 | n));
    let objects = files.map(Object::File).interleave(generated).collect_vec();
    if objects.is_empty() {
        return Err(Error::new(
            Code::Usage,
            "there is nothing to do: give folders of programs, or a number to generate",
        ));
    }
    let advisers = match &request.rollouts {
        Some(model) => Advisers::required(&Inference { model: Some(model.clone()), ..Inference::default() })?,
        None => Advisers::none(),
    };
    let (networks, done, begun) =
        (advisers.networks(), AtomicUsize::new(0), parking_lot::Mutex::new(std::collections::HashSet::new()));
    // The outer error ends the job. The inner one is about one program, and otherwise it tells whether that was new.
    let build = |object: &Object| -> Result<Result<bool>> {
        progress(done.fetch_add(1, Ordering::Relaxed) as f64 / objects.len() as f64, "building cases");
        let (path, text, data_type, family) = match object.read() {
            Ok(read) => read,
            Err(cause) => return Ok(Err(cause)),
        };
        let split = ["test", "validation", "train"][(hash(&family) % 10).min(2) as usize];
        let name = hash(&format!("{seed} {}", text.split_whitespace().join(" ")));
        let folder = request.output.join(split).join(format!("{name:016x}"));
        if folder.join(INDEX).exists() || !begun.lock().insert(name) {
            return Ok(Ok(false));
        }
        let networks = networks.as_ref().map(|networks| networks as _);
        let task = Task { text, data_type, seed: name, errors: request.cases.unwrap_or(CASES), networks };
        match files_of(&path, task) {
            Ok(files) => {
                create_folder(&folder)?;
                files
                    .iter()
                    .try_for_each(|(name, bytes)| write_atomically(&folder.join(name), bytes))
                    .map(|()| Ok(true))
            }
            Err(cause) => Ok(Err(cause)),
        }
    };
    let outcomes = objects.iter().par_bridge().map(build).collect::<Result<Vec<_>>>()?;
    let count = |is_new: bool| outcomes.iter().filter(|outcome| outcome.as_ref().is_ok_and(|it| *it == is_new)).count();
    let skipped =
        outcomes.iter().filter_map(|outcome| Some(outcome.as_ref().err()?.message.clone())).sorted().collect();
    Ok(CasesBuilt { written: count(true), kept: count(false), skipped })
}
