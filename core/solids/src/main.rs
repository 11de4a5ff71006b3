//! The engine that is linked with OpenCASCADE. It runs the jobs on B-rep solids, and every other job too.

mod contacts;
mod faces;
mod files;

use cadreview_engine::jobs::to_json;
use cadreview_protocol::request::Request;

fn main() -> std::process::ExitCode {
    cadreview_engine::main(Some(|request, _deadline, progress| match request {
        Request::Faces(request) => to_json(faces::run(request, progress)?),
        Request::Contacts(request) => to_json(contacts::run(request, progress)?),
        _ => unreachable!("the job needs no solids"),
    }))
}

/// To a tenth of a micrometre, and never minus zero.
fn rounded(value: f64) -> f64 {
    (value * 1e4).round() / 1e4 + 0.0
}
