//! Reads a review's references, and keeps them for the next review. A scan or a STEP file takes long to read.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};

use cadreview_geometry::parse_file;
use cadreview_protocol::request::is_brep_file;
use cadreview_review::Given;
use cadreview_task::{Deadline, Result};
use parking_lot::Mutex;
use rayon::prelude::*;

use super::networks::Advisers;
use super::review::BrepReader;

/// All that the reading of a reference depends on.
#[derive(PartialEq)]
struct Key {
    path: PathBuf,
    contents: u64,
    tolerance: Option<f64>,
    networks: Option<String>,
}

static LAST_READ: Mutex<Vec<(Key, Given)>> = Mutex::new(Vec::new());

impl Key {
    /// A pipe has none, since it can be read only once.
    fn of(path: &Path, tolerance: Option<f64>, advisers: &Advisers) -> Option<Key> {
        let hash = |bytes: &[u8]| Ok(BuildHasherDefault::<DefaultHasher>::new().hash_one(bytes));
        let contents = path.is_file().then(|| parse_file(path, hash))?.ok()?;
        Some(Key { path: path.into(), contents, tolerance, networks: advisers.identity() })
    }
}

/// For timing a review.
pub fn read_afresh(
    paths: &[PathBuf],
    advisers: &Advisers,
    read_brep: BrepReader,
    deadline: Deadline,
) -> Result<Vec<Given>> {
    LAST_READ.lock().clear();
    read(paths, None, advisers, read_brep, deadline)
}

pub fn read(
    paths: &[PathBuf],
    tolerance: Option<f64>,
    advisers: &Advisers,
    read_brep: BrepReader,
    deadline: Deadline,
) -> Result<Vec<Given>> {
    let (last, sieve) = (std::mem::take(&mut *LAST_READ.lock()), advisers.sieve());
    let read = |path: &PathBuf| {
        let key = Key::of(path, tolerance, advisers);
        let given = match last.iter().find(|(known, _)| Some(known) == key.as_ref()) {
            Some((_, given)) => given.clone(),
            None if is_brep_file(path) => Given::of_brep(path, read_brep(path)?, tolerance),
            None => Given::read(
                path,
                tolerance,
                &cadreview_inference::recognise,
                sieve.as_ref().map(|it| it as _),
                deadline,
            )?,
        };
        // What was cut short, or saved again meanwhile, is not what the key stands for.
        if !deadline.passed() && key == Key::of(path, tolerance, advisers) {
            LAST_READ.lock().extend(key.map(|key| (key, given.clone())));
        }
        Ok(given)
    };
    paths.par_iter().map(read).collect::<Vec<_>>().into_iter().collect()
}
