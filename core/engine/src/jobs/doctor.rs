//! Checks the installation by building a small model whose volume is known.

use cadreview_geometry::{Mesher, Shape};
use cadreview_protocol::VERSION;
use cadreview_protocol::result::Installation;
use cadreview_scad::{Options, Program};
use cadreview_task::{Code, Deadline, Error, Result};

use super::model;

const NOTCHED_CUBE: &str = "difference() { cube(2); translate([1, 1, 1]) cube(2); }";
const ITS_VOLUME: f64 = 7.0;

pub fn run(deadline: Deadline) -> Result<Installation> {
    let program = Program::from_text("doctor.scad".as_ref(), NOTCHED_CUBE.into(), &Options::default())?;
    let engine = std::env::current_exe().map_err(|cause| Error::new(Code::Io, cause.to_string()))?;
    let (root, _) = model::evaluate(&program, deadline)?;
    match model::mesh(&Mesher::default(), &program, &root, deadline)? {
        Shape::Solid(mesh) if (mesh.volume() - ITS_VOLUME).abs() < 1e-9 => Ok(Installation {
            version: VERSION.into(),
            engine: engine.display().to_string(),
            process: std::process::id(),
            threads: rayon::current_num_threads(),
        }),
        _ => Err(Error::new(Code::Engine, "the engine built its test model wrongly")),
    }
}
