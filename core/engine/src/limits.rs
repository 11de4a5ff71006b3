//! A job's limits of time and memory.

use std::time::Duration;

use cadreview_protocol::request::Request;
use cadreview_task::{Code, Deadline, Error, Result};

pub const REVIEW_SECONDS: f64 = 30.0;
const KNIT_SECONDS: f64 = 60.0;
const OTHER_SECONDS: f64 = 120.0;
const MEGABYTES: u64 = 4000;

/// Longer than any job, and short enough to add to the clock.
const MOST_SECONDS: f64 = 1e9;

#[derive(Clone, Copy)]
pub struct Limits {
    /// When the job should end by itself.
    pub deadline: Deadline,
    /// When it is taken to be stuck.
    overdue: Deadline,
    seconds: f64,
    megabytes: u64,
}

impl Limits {
    pub fn of(request: &Request) -> Result<Self> {
        let (seconds, megabytes) = match request {
            Request::Review(review) if !review.parameters.is_empty() => {
                (review.time_limit.unwrap_or(OTHER_SECONDS), review.memory_limit)
            }
            Request::Review(review) => (review.time_limit.unwrap_or(REVIEW_SECONDS), review.memory_limit),
            Request::Render(render) => (render.time_limit.unwrap_or(OTHER_SECONDS), render.memory_limit),
            Request::Faces(faces) => (faces.time_limit.unwrap_or(OTHER_SECONDS), faces.memory_limit),
            Request::Contacts(contacts) => (contacts.time_limit.unwrap_or(OTHER_SECONDS), contacts.memory_limit),
            Request::Knit(knit) => (knit.time_limit.unwrap_or(KNIT_SECONDS), knit.memory_limit),
            Request::Dataset(dataset) => (dataset.time_limit.unwrap_or(MOST_SECONDS), dataset.memory_limit),
            Request::Evaluate(evaluate) => (evaluate.time_limit.unwrap_or(MOST_SECONDS), evaluate.memory_limit),
            Request::ReviewDataset(dataset) => (dataset.time_limit.unwrap_or(MOST_SECONDS), dataset.memory_limit),
            Request::ReviewEvaluate(evaluate) => (evaluate.time_limit.unwrap_or(MOST_SECONDS), evaluate.memory_limit),
            Request::Blocks(_) | Request::Inputs(_) | Request::Doctor { .. } => (OTHER_SECONDS, None),
        };
        if seconds <= 0.0 || megabytes == Some(0) {
            return Err(Error::new(Code::Usage, "the time limit and the memory limit must be above 0"));
        }
        let time = Duration::from_secs_f64(seconds.min(MOST_SECONDS));
        // A review or a knit that is out of time still has results to verify and report. Other jobs have nothing to save.
        let slack = match request {
            Request::Review(_) | Request::Knit(_) => time / 2 + Duration::from_secs(15),
            _ => Duration::from_secs(1),
        };
        Ok(Self {
            deadline: Deadline::after(time),
            overdue: Deadline::after(time + slack),
            seconds,
            megabytes: megabytes.unwrap_or(MEGABYTES),
        })
    }

    pub fn enforce(self) -> Result<()> {
        let used = memory_stats::memory_stats().map_or(0, |memory| memory.physical_mem as u64);
        let passed = if used / 1_000_000 >= self.megabytes {
            format!("memory limit of {} MB", self.megabytes)
        } else if self.overdue.passed() {
            format!("time limit of {} s", self.seconds)
        } else {
            return Ok(());
        };
        Err(Error::new(Code::Limit, format!("the job passed its {passed} and was stopped")))
    }
}
