//! One module for each job.

mod blocks;
pub mod dataset;
mod doctor;
mod inputs;
pub mod model;
mod networks;
mod overlay;
mod references;
mod render;
pub mod review;
mod review_dataset;
mod review_evaluate;
mod trust;

use cadreview_protocol::request::Request;
use cadreview_task::{Code, Deadline, Error, Progress, Result};
use serde::Serialize;
use serde_json::value::RawValue;

pub fn run(request: &Request, deadline: Deadline, progress: Progress) -> Result<Box<RawValue>> {
    // What thousands of other people's programs print would bury the progress.
    if matches!(request, Request::ReviewDataset(_) | Request::ReviewEvaluate(_))
        && !log::log_enabled!(log::Level::Debug)
    {
        log::set_max_level(log::LevelFilter::Error);
    }
    match request {
        Request::Review(request) => {
            to_json(review::run(request, |_| unreachable!("the job needs no solids"), deadline, progress)?)
        }
        Request::Render(request) => to_json(render::run(request, deadline, progress)?),
        Request::Blocks(request) => to_json(blocks::run(request)?),
        Request::Inputs(request) => to_json(inputs::run(request)),
        Request::Dataset(request) => to_json(dataset::run(request, progress)?),
        Request::ReviewDataset(request) => to_json(review_dataset::run(request, progress)?),
        Request::ReviewEvaluate(request) => to_json(review_evaluate::run(request, progress)?),
        Request::Doctor { inference } => to_json(doctor::run(inference, deadline)?),
        _ => unreachable!("the job needs solids"),
    }
}

pub fn to_json(result: impl Serialize) -> Result<Box<RawValue>> {
    serde_json::value::to_raw_value(&result).map_err(|cause| Error::new(Code::Engine, cause.to_string()))
}
