//! What every job shares: its errors, its deadline and its progress reports.

mod error;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub use error::{Code, Error, Location, Result};

/// Receives the share of the work done, from 0 to 1, and the name of the current step.
pub type Progress<'a> = &'a (dyn Fn(f64, &str) + Sync);

/// The same for every name of a file, which need not exist.
pub fn real_path(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let from_existing = |start: &Path| {
        let real = start.canonicalize().ok()?;
        Some(real.components().chain(path.strip_prefix(start).ok()?.components()).collect())
    };
    path.ancestors().find_map(from_existing).unwrap_or_else(|| path.clone())
}

/// The moment at which work must stop.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Deadline(Instant);

impl Deadline {
    pub fn after(duration: Duration) -> Self {
        Self(Instant::now() + duration)
    }

    pub fn passed(self) -> bool {
        Instant::now() >= self.0
    }

    pub fn left(self) -> Duration {
        self.0.saturating_duration_since(Instant::now())
    }

    /// This deadline, or `duration` from now if that comes first.
    pub fn within(self, duration: Duration) -> Self {
        Self::after(duration.min(self.left()))
    }
}

/// A file's time and length, unless it is missing.
#[derive(Clone, Copy, PartialEq)]
pub struct Stamp(Option<(std::time::SystemTime, u64)>);

impl Stamp {
    pub fn of(path: &Path) -> Self {
        Self(path.metadata().and_then(|metadata| Ok((metadata.modified()?, metadata.len()))).ok())
    }
}
