//! Loads ONNX Runtime, and chooses the device.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use cadreview_platform::NAMES;
use cadreview_protocol::request::Device;
use cadreview_task::{Code, Error, Result};
use log::Level;
use ort::environment::Environment;
use ort::ep::{CUDA, ExecutionProvider};
use ort::logging::LogLevel;
use ort::session::Session;
use ort::session::builder::GraphOptimizationLevel;

use crate::installation;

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

const LIBRARY_VARIABLE: &str = "CADREVIEW_ONNXRUNTIME";

fn library() -> PathBuf {
    std::env::var_os(LIBRARY_VARIABLE).map_or_else(|| installation::path(NAMES.onnx_runtime), PathBuf::from)
}

fn environment() -> Result<&'static Environment> {
    static LOADED: OnceLock<Result<Environment>> = OnceLock::new();
    let load = || {
        let builder = ort::init_from(library()).map_err(|cause| {
            let advice = std::env::var_os(LIBRARY_VARIABLE)
                .map_or_else(|| installation::remedy().into(), |_| format!("check {LIBRARY_VARIABLE}"));
            Error::in_file(Code::Engine, &library(), format!("cannot load ONNX Runtime; {advice}: {cause}"))
        })?;
        // Its own logger prints on the host's standard error, also what we get as an error and deal with.
        let logger = Arc::new(|level, _: &str, _: &str, _: &str, text: &str| {
            let is_trouble = !matches!(level, LogLevel::Verbose | LogLevel::Info);
            log::log!(if is_trouble { Level::Debug } else { Level::Trace }, "ONNX Runtime: {text}");
        });
        builder.with_telemetry(false).with_logger(logger).build().map_err(failed)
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
        // TF32 keeps only ten bits of each number, and would not give the CPU's answers.
        let cuda = CUDA::default().with_tf32(false).build().error_on_failure();
        builder = builder.with_execution_providers([cuda]).map_err(no_cuda)?;
    }
    builder.commit_from_memory(model).map_err(failed)
}

fn no_cuda(cause: impl std::fmt::Display) -> Error {
    let cause = cause.to_string();
    // Before that come the source file and the signature of the function that failed.
    let cause = cause.rsplit_once("with error: ").map_or(&*cause, |(_, system)| system).trim();
    Error::new(Code::Engine, format!("this system lacks NVIDIA's GPU, driver or CUDA libraries: {cause}"))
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
