//! A job's result as C sees it.

use std::ffi::{CString, c_char};
use std::sync::LazyLock;

use cadreview_protocol::result::Failure;
use cadreview_task::{Code, Error, Result};
use parking_lot::Mutex;

use crate::records::Store;
use crate::{c_string, free_handle};

/// Whether a job ran to its end. A review that finds differences is CADREVIEW_STATUS_OK.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum Status {
    Ok = 0,
    /// The call or the request is wrong.
    Usage = 1,
    /// A file could not be read or written.
    Io = 2,
    /// The program does not parse.
    Syntax = 3,
    /// The program parses but cannot be run, as with a failed `assert`.
    Evaluation = 4,
    /// The program makes no geometry.
    EmptyModel = 5,
    /// A picture, mesh or other data file is damaged or shows nothing.
    BadFile = 6,
    /// A limit of size, nesting, time or memory was passed.
    Limit = 7,
    /// `cadreview_job_cancel` was called.
    Cancelled = 8,
    /// The engine could not start, died or has a bug.
    Engine = 9,
}

impl From<Code> for Status {
    fn from(code: Code) -> Self {
        match code {
            Code::Usage => Self::Usage,
            Code::Io => Self::Io,
            Code::Syntax => Self::Syntax,
            Code::Evaluation => Self::Evaluation,
            Code::EmptyModel => Self::EmptyModel,
            Code::BadFile => Self::BadFile,
            Code::Limit => Self::Limit,
            Code::Cancelled => Self::Cancelled,
            Code::Engine => Self::Engine,
        }
    }
}

/// What a job produced, or why it failed.
pub struct Outcome {
    status: Status,
    pub(crate) json: CString,
    message: CString,
    pub(crate) records: Mutex<Store>,
}

impl From<Result<String>> for Outcome {
    fn from(result: Result<String>) -> Self {
        let (status, message, json) = match result {
            Ok(json) => (Status::Ok, CString::default(), json),
            Err(error) => (error.code.into(), c_string(&error.message), Failure { error }.to_json()),
        };
        Self { status, message, json: c_string(&json), records: Mutex::default() }
    }
}

/// `result` is null or alive for `'a`.
unsafe fn read<'a>(result: *const Outcome) -> &'a Outcome {
    static NULL: LazyLock<Outcome> = LazyLock::new(|| Err(Error::new(Code::Usage, "the result is null")).into());
    // SAFETY: the caller's promise.
    unsafe { result.as_ref() }.unwrap_or_else(|| &NULL)
}

/// Whether the job succeeded, or the kind of its error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_result_status(result: *const Outcome) -> Status {
    // SAFETY: the header's rules.
    unsafe { read(result) }.status
}

/// The JSON object that the command prints with `--json`, for a success or an error. Never null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_result_json(result: *const Outcome) -> *const c_char {
    // SAFETY: the header's rules.
    unsafe { read(result) }.json.as_ptr()
}

/// The error's message, which is empty after a success. Never null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_result_message(result: *const Outcome) -> *const c_char {
    // SAFETY: the header's rules.
    unsafe { read(result) }.message.as_ptr()
}

/// Frees a result with its strings and structs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_result_free(result: *mut Outcome) {
    // SAFETY: the header's rules.
    unsafe { free_handle(result) }
}
