//! Loads ONNX Runtime, and chooses the device.

use std::path::PathBuf;
use std::sync::OnceLock;

use cadreview_protocol::request::Device;
use cadreview_task::{Code, Error, Result};
use ort::environment::Environment;
use ort::ep::{CUDA, ExecutionProvider};
use ort::session::Session;
use ort::session::builder::GraphOptimizationLevel;

/// Where a network runs.
#[derive(Clone, Debug)]
pub struct Placement {
    /// Never `Auto`.
    pub device: Device,
    pub reason: String,
}

pub(crate) fn failed(cause: impl std::fmt::Display) -> Error {
    Error::new(Code::Engine, format!("ONNX Runtime failed: {cause}"))
}

fn library() -> PathBuf {
    std::env::var_os("CADREVIEW_ONNXRUNTIME")
        .map_or_else(|| crate::installed("native").join("lib/libonnxruntime.so"), PathBuf::from)
}

fn environment() -> Result<&'static Environment> {
    static LOADED: OnceLock<Result<Environment>> = OnceLock::new();
    let load = || {
        let builder = ort::init_from(library()).map_err(|cause| {
            Error::in_file(
                Code::Engine,
                &library(),
                format!("cannot load ONNX Runtime, which ./setup installs: {cause}"),
            )
        })?;
        builder.with_telemetry(false).build().map_err(failed)
    };
    LOADED.get_or_init(load).as_ref().map_err(Error::clone)
}

pub(crate) fn session(model: &[u8], device: Device) -> Result<Session> {
    session_on(model, device, rayon::current_num_threads())
}

/// For a network that runs in a few milliseconds, beside other work.
pub(crate) fn small_session(model: &[u8], device: Device) -> Result<Session> {
    if device == Device::Cuda { Ok(place(model, device)?.0) } else { session_on(model, device, 1) }
}

fn session_on(model: &[u8], device: Device, threads: usize) -> Result<Session> {
    let mut builder = Session::builder(environment()?).map_err(failed)?;
    builder = builder.with_optimization_level(GraphOptimizationLevel::Level2).map_err(failed)?;
    // Between steps the cores are needed for geometry.
    builder = builder.with_intra_threads(threads).map_err(failed)?;
    builder = builder.with_config_entry("session.force_spinning_stop", "1").map_err(failed)?;
    if device == Device::Cuda {
        builder = builder.with_execution_providers([CUDA::default().build().error_on_failure()]).map_err(failed)?;
    }
    builder.commit_from_memory(model).map_err(failed)
}

/// Opens a model on the wanted device, or on the best that works.
pub(crate) fn place(model: &[u8], wanted: Device) -> Result<(Session, Placement)> {
    environment()?;
    let on = |device: Device, reason: String| Ok((session(model, device)?, Placement { device, reason }));
    if wanted == Device::Cpu {
        return on(Device::Cpu, "it was asked for".into());
    }
    let cuda = match CUDA::is_available() {
        Ok(true) => on(Device::Cuda, "ONNX Runtime found a CUDA device".into()),
        _ => Err(Error::new(Code::Engine, format!("{} was built without CUDA", library().display()))),
    };
    match cuda {
        Err(cause) if wanted == Device::Cuda => {
            Err(Error::new(Code::Engine, format!("CUDA was asked for, but {cause}")))
        }
        Err(cause) => on(Device::Cpu, cause.message),
        placed => placed,
    }
}
