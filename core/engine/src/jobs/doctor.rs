//! Checks the installation by building a small model whose volume is known, and by loading the kernel and the networks.

use std::path::Path;
use std::process::Command;

use cadreview_geometry::{Mesher, Shape};
use cadreview_inference::Knitter;
use cadreview_protocol::VERSION;
use cadreview_protocol::request::Inference;
use cadreview_protocol::result::Installation;
use cadreview_protocol::wire::SOLIDS_ENGINE;
use cadreview_scad::{Options, Program};
use cadreview_task::{Code, Deadline, Error, Result};
use itertools::Itertools;

use super::model;
use super::networks::Advisers;

const NOTCHED_CUBE: &str = "difference() { cube(2); translate([1, 1, 1]) cube(2); }";
const ITS_VOLUME: f64 = 7.0;

pub fn run(inference: &Inference, deadline: Deadline) -> Result<Installation> {
    let program = Program::from_text("doctor.scad".as_ref(), NOTCHED_CUBE.into(), &Options::default())?;
    let engine = std::env::current_exe().map_err(|cause| Error::new(Code::Io, cause.to_string()))?;
    let (root, _) = model::evaluate(&program, deadline)?;
    let shape = model::mesh(&Mesher::default(), &program, &root, deadline)?;
    if !matches!(shape, Shape::Solid(mesh) if (mesh.volume() - ITS_VOLUME).abs() < 1e-9) {
        return Err(Error::new(Code::Engine, "the engine built its test model wrongly"));
    }
    let knitter = Knitter::load(inference.model.as_deref(), inference.device);
    // What was asked for by name must work.
    if let (Err(error), true) = (&knitter, *inference != Inference::default()) {
        return Err(error.clone());
    }
    let (kernel, placement) =
        (kernel(&engine.with_file_name(SOLIDS_ENGINE)), knitter.map(|knitter| knitter.placement.clone()));
    let advisers = Advisers::required(&Inference::default());
    Ok(Installation {
        version: VERSION.into(),
        engine: engine.display().to_string(),
        process: std::process::id(),
        threads: rayon::current_num_threads(),
        problems: [kernel.as_ref().err(), placement.as_ref().err(), advisers.as_ref().err()]
            .into_iter()
            .flatten()
            .map(Error::to_string)
            .dedup()
            .collect(),
        kernel: kernel.ok(),
        device: placement.as_ref().ok().map(|placement| placement.device),
        device_reason: placement.ok().map(|placement| placement.reason),
    })
}

fn kernel(solids_engine: &Path) -> Result<String> {
    let failed =
        |cause: &str| Error::in_file(Code::Engine, solids_engine, format!("cannot start it: {}", cause.trim()));
    let output = Command::new(solids_engine).arg("--version").output().map_err(|cause| failed(&cause.to_string()))?;
    if !output.status.success() {
        return Err(failed(&String::from_utf8_lossy(&output.stderr)));
    }
    Ok(String::from_utf8_lossy(&output.stdout).trim().into())
}
