//! Compares a model with its references, and writes the fix.

use cadreview_protocol::request::Review;
use cadreview_protocol::result::Reviewed;
use cadreview_task::{Code, Deadline, Error, Progress, Result};

pub fn run(_request: &Review, _deadline: Deadline, _progress: Progress) -> Result<Reviewed> {
    Err(Error::new(Code::Engine, "this build cannot review yet"))
}
