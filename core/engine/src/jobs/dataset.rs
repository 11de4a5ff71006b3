//! Writes generated training samples. Real pairs need solids, and join them through [`Store`].

use std::path::{Path, PathBuf};

use cadreview_inference::Vocabulary;
use cadreview_protocol::request::Dataset;
use cadreview_protocol::result::DatasetBuilt;
use cadreview_samples::{Sample, generate, shard_bytes};
use cadreview_task::{Code, Error, Progress, Result};
use parking_lot::Mutex;
use rayon::prelude::*;

use crate::output::write_atomically;

const SAMPLES_PER_FILE: usize = 1000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Split {
    Train,
    Validation,
    /// Written as STEP files.
    Pairs,
}

/// The dataset's folder.
pub struct Store<'a> {
    request: &'a Dataset,
    vocabulary: Vocabulary,
    pub built: Mutex<DatasetBuilt>,
}

pub fn create_folder(folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder)
        .map_err(|cause| Error::in_file(Code::Io, folder, format!("cannot make the folder: {cause}")))
}

impl<'a> Store<'a> {
    pub fn open(request: &'a Dataset) -> Result<Self> {
        if request.shard.is_some_and(|[n, of]| !(1..=of).contains(&n)) {
            return Err(Error::new(Code::Usage, "the shard must be from 1 to the number of shards"));
        }
        if request.generate + request.pairs + request.sources.len() == 0 {
            return Err(Error::new(
                Code::Usage,
                "there is nothing to do: give sources, or a number of samples to generate",
            ));
        }
        Ok(Self { request, vocabulary: Vocabulary::load()?, built: Mutex::default() })
    }

    pub fn folder(&self, split: Split) -> PathBuf {
        self.request.output.join(["train", "validation", "pairs"][split as usize])
    }

    /// Whether this run's shard has the piece of work with this number.
    pub fn owns(&self, number: usize) -> bool {
        self.request.shard.is_none_or(|[n, of]| number % of == n - 1)
    }

    /// No two splits or datasets share a seed.
    pub fn seed(&self, split: Split, number: usize) -> u64 {
        (self.request.seed.unwrap_or(0) << 2 | split as u64) << 32 | number as u64
    }

    fn path(&self, split: Split, name: &str) -> PathBuf {
        self.folder(split).join(format!("{name}.safetensors"))
    }

    /// Whether an earlier run wrote this file.
    pub fn keeps(&self, split: Split, name: &str) -> bool {
        let done = self.path(split, name).exists();
        self.built.lock().kept += usize::from(done);
        done
    }

    pub fn write(&self, split: Split, name: &str, samples: impl Iterator<Item = Sample>) -> Result<()> {
        let (bytes, count) = shard_bytes(samples, &self.vocabulary)?;
        create_folder(&self.folder(split))?;
        write_atomically(&self.path(split, name), &bytes)?;
        let mut built = self.built.lock();
        built.written += 1;
        built.samples += count;
        Ok(())
    }

    pub fn generate(&self, progress: Progress) -> Result<()> {
        let files = self.request.generate.div_ceil(SAMPLES_PER_FILE);
        let work = (0..files).map(|n| (Split::Train, n)).chain((files > 0).then_some((Split::Validation, 0)));
        work.filter(|&(_, n)| self.owns(n)).par_bridge().try_for_each(|(split, n)| {
            progress(n as f64 / files as f64, "generating samples");
            let name = format!("generated-{}-{n:06}", self.request.seed.unwrap_or(0));
            let samples = (0..SAMPLES_PER_FILE).map(|k| generate(self.seed(split, n * SAMPLES_PER_FILE + k)).sample);
            if self.keeps(split, &name) { Ok(()) } else { self.write(split, &name, samples) }
        })
    }
}

pub fn run(request: &Dataset, progress: Progress) -> Result<DatasetBuilt> {
    let store = Store::open(request)?;
    store.generate(progress)?;
    Ok(store.built.into_inner())
}
