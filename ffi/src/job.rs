//! A job: a request, its callbacks and its cancellation.

use std::collections::BTreeMap;
use std::ffi::{CStr, CString, c_char, c_void};
use std::sync::atomic::{AtomicBool, Ordering};

use cadreview_protocol::VERSION;
use cadreview_protocol::wire::Order;
use cadreview_task::{Code, Error, Result};
use log::{Level, LevelFilter};
use parking_lot::Mutex;
use serde_json::value::RawValue;

use crate::request::{self, Request};
use crate::{c_string, free_handle, into_handle};

/// A program's `echo` output is CADREVIEW_LOG_LEVEL_INFO.
#[repr(C)]
pub enum LogLevel {
    Error = 1,
    Warning = 2,
    Info = 3,
    Debug = 4,
    Trace = 5,
}

/// Receives the share of the work done, from 0 to 1, and the name of the current step.
pub type ProgressCallback = Option<unsafe extern "C" fn(payload: *mut c_void, fraction: f64, step: *const c_char)>;

/// Receives one message, with no newline at its end.
pub type LogCallback = Option<unsafe extern "C" fn(payload: *mut c_void, level: LogLevel, text: *const c_char)>;

/// Receives a JSON object of parameters' names and values. It builds the design with those, and the others as in the
/// request, and returns the name of a BREP or STEP file that holds the solid, or null if the design cannot be built.
/// The name and the file must last until its next call or the end of the run.
pub type RebuildCallback =
    Option<unsafe extern "C" fn(payload: *mut c_void, values_json: *const c_char) -> *const c_char>;

/// A `cadreview_rebuild_callback` that receives `count` names and their values, in place of JSON.
pub type RebuildValuesCallback = Option<
    unsafe extern "C" fn(
        payload: *mut c_void,
        names: *const *const c_char,
        values: *const f64,
        count: usize,
    ) -> *const c_char,
>;

#[derive(Clone, Copy)]
enum Rebuilder {
    Json(RebuildCallback),
    Values(RebuildValuesCallback),
}

/// A request with its callbacks. It can be run more than once, on any context.
pub struct Job {
    pub(crate) request: Mutex<Result<Request>>,
    cancelled: AtomicBool,
    progress: Mutex<(ProgressCallback, *mut c_void)>,
    log: Mutex<(LogCallback, *mut c_void)>,
    log_level: Mutex<LevelFilter>,
    rebuild: Mutex<(Rebuilder, *mut c_void)>,
}

impl Job {
    pub(crate) fn new(request: Result<Request>) -> Self {
        Self {
            request: Mutex::new(request),
            cancelled: AtomicBool::new(false),
            progress: Mutex::default(),
            log: Mutex::default(),
            log_level: Mutex::new(LevelFilter::Off),
            rebuild: Mutex::new((Rebuilder::Json(None), std::ptr::null_mut())),
        }
    }

    pub(crate) fn order(&self) -> Result<Order> {
        let request = self.request.lock().as_ref().map_err(Error::clone)?.to_json();
        Ok(Order { version: VERSION.into(), folder: None, log_level: *self.log_level.lock(), request })
    }

    pub(crate) fn check_cancelled(&self) -> Result<()> {
        if self.cancelled.load(Ordering::Relaxed) { Err(Error::new(Code::Cancelled, "cancelled")) } else { Ok(()) }
    }

    pub(crate) fn report_progress(&self, fraction: f64, step: &str) {
        let (Some(callback), payload) = *self.progress.lock() else { return };
        // SAFETY: the host gave this callback for this payload.
        unsafe { callback(payload, fraction, c_string(step).as_ptr()) }
    }

    pub(crate) fn rebuild(&self, json: &str) -> Result<Option<String>> {
        let (rebuilder, payload) = *self.rebuild.lock();
        let file = match rebuilder {
            // SAFETY: the host gave this callback for this payload.
            Rebuilder::Json(Some(callback)) => unsafe { callback(payload, c_string(json).as_ptr()) },
            Rebuilder::Values(Some(callback)) => {
                let (names, values) = names_and_values(json)
                    .ok_or_else(|| Error::new(Code::Engine, format!("the engine asked to rebuild with {json}")))?;
                let pointers: Vec<_> = names.iter().map(|name| name.as_ptr()).collect();
                // SAFETY: the host gave this callback for this payload.
                unsafe { callback(payload, pointers.as_ptr(), values.as_ptr(), values.len()) }
            }
            _ => return Err(Error::new(Code::Usage, "a review with parameters needs a rebuild callback")),
        };
        // SAFETY: the callback returns null or a string.
        let file = (!file.is_null()).then(|| unsafe { request::string(file) });
        file.transpose().map_err(|fault| Error::new(Code::Usage, format!("the rebuilt file's name {fault}")))
    }

    pub(crate) fn log(&self, level: Level, text: &str) {
        let (Some(callback), payload) = *self.log.lock() else { return };
        let level = match level {
            Level::Error => LogLevel::Error,
            Level::Warn => LogLevel::Warning,
            Level::Info => LogLevel::Info,
            Level::Debug => LogLevel::Debug,
            Level::Trace => LogLevel::Trace,
        };
        // SAFETY: the host gave this callback for this payload.
        unsafe { callback(payload, level, c_string(text).as_ptr()) }
    }
}

/// The standard library reads the numbers, since it gives back exactly those that the engine wrote.
fn names_and_values(json: &str) -> Option<(Vec<CString>, Vec<f64>)> {
    let values: BTreeMap<String, &RawValue> = serde_json::from_str(json).ok()?;
    values.iter().map(|(name, value)| Some((c_string(name), value.get().parse::<f64>().ok()?))).collect()
}

/// Makes a job from a JSON request, which is checked when it runs. Returns null only for a null request.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_job_new(request_json: *const c_char) -> *mut Job {
    if request_json.is_null() {
        return std::ptr::null_mut();
    }
    // SAFETY: the header's rules.
    let json = unsafe { CStr::from_ptr(request_json) }.to_str().map_err(request::invalid);
    into_handle(Job::new(json.map(|json| Request::Text(json.into()))))
}

/// Sets the progress callback, or removes it if null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_job_on_progress(job: *mut Job, callback: ProgressCallback, payload: *mut c_void) {
    // SAFETY: the header's rules.
    if let Some(job) = unsafe { job.as_ref() } {
        *job.progress.lock() = (callback, payload);
    }
}

/// Sets the log callback, or removes it if null. It receives messages up to `max_level`, a `cadreview_log_level`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_job_on_log(
    job: *mut Job,
    max_level: u32,
    callback: LogCallback,
    payload: *mut c_void,
) {
    // SAFETY: the header's rules.
    if let Some(job) = unsafe { job.as_ref() } {
        *job.log.lock() = (callback, payload);
        *job.log_level.lock() = LevelFilter::iter().nth(max_level as usize).unwrap_or(LevelFilter::Trace);
    }
}

/// Sets the callback that a review with `parameters` needs, or removes it if null. A run ends only after it returns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_job_on_rebuild(job: *mut Job, callback: RebuildCallback, payload: *mut c_void) {
    // SAFETY: the header's rules.
    if let Some(job) = unsafe { job.as_ref() } {
        *job.rebuild.lock() = (Rebuilder::Json(callback), payload);
    }
}

/// Like `cadreview_job_on_rebuild`, with no JSON. A job has one rebuild callback, so each call undoes the other.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_job_on_rebuild_values(
    job: *mut Job,
    callback: RebuildValuesCallback,
    payload: *mut c_void,
) {
    // SAFETY: the header's rules.
    if let Some(job) = unsafe { job.as_ref() } {
        *job.rebuild.lock() = (Rebuilder::Values(callback), payload);
    }
}

/// Makes every present and future run of this job return CADREVIEW_STATUS_CANCELLED within a second. It returns at
/// once, and may be called from a callback or a signal handler.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_job_cancel(job: *mut Job) {
    // SAFETY: the header's rules.
    if let Some(job) = unsafe { job.as_ref() } {
        job.cancelled.store(true, Ordering::Relaxed);
    }
}

/// Frees a job. Its results stay valid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_job_free(job: *mut Job) {
    // SAFETY: the header's rules.
    unsafe { free_handle(job) }
}
