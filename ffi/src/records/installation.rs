//! The result of `doctor`.

use std::ffi::c_char;

use cadreview_protocol::request::Device;
use cadreview_protocol::result::Installation;

use super::{Store, read};
use crate::outcome::Outcome;

#[repr(C)]
pub enum cadreview_device {
    /// CUDA if it works, or else the CPU.
    Auto = 0,
    Cpu = 1,
    Cuda = 2,
}

impl From<Device> for cadreview_device {
    fn from(device: Device) -> Self {
        match device {
            Device::Auto => Self::Auto,
            Device::Cpu => Self::Cpu,
            Device::Cuda => Self::Cuda,
        }
    }
}

#[repr(C)]
pub struct cadreview_doctor {
    pub version: *const c_char,
    /// The engine's file, its process and its number of threads.
    pub engine: *const c_char,
    pub process: u32,
    pub threads: usize,
    /// OpenCASCADE's version.
    pub kernel: *const c_char,
    /// Where the networks run, and why there. It is CADREVIEW_DEVICE_AUTO if they do not load.
    pub device: cadreview_device,
    pub device_reason: *const c_char,
    /// Why the kernel or the networks are missing.
    pub problems: *const *const c_char,
    pub problem_count: usize,
}

fn doctor(store: &mut Store, found: Installation) -> cadreview_doctor {
    cadreview_doctor {
        version: store.text(found.version),
        engine: store.text(found.engine),
        process: found.process,
        threads: found.threads,
        kernel: store.optional_text(found.kernel),
        device: found.device.unwrap_or_default().into(),
        device_reason: store.optional_text(found.device_reason),
        problem_count: found.problems.len(),
        problems: store.texts(found.problems),
    }
}

/// What a doctor job found.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_result_doctor(result: *const Outcome) -> *const cadreview_doctor {
    // SAFETY: the header's rules.
    unsafe { read(result, doctor) }
}
