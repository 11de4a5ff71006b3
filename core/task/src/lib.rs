//! What every job shares: its errors, its deadline and its progress reports.

mod error;

use std::time::{Duration, Instant};

pub use error::{Code, Error, Location, Result};

/// Receives the share of the work done, from 0 to 1, and the name of the current step.
pub type Progress<'a> = &'a (dyn Fn(f64, &str) + Sync);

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
