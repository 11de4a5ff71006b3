//! Loads libcadreview from beside the executable and calls it as `cadreview.h` declares.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::path::Path;

use cadreview_protocol::request::Request;
use cadreview_protocol::result::Failure;
use cadreview_task::{Code, Error, Result};
use libloading::Library;
use signal_hook::consts::SIGINT;
use signal_hook::low_level;

use crate::console::Console;

const ABI_VERSION: u32 = 1;
const STATUS_OK: c_int = 0;
const LOG_WARNING: u32 = 2;
const LOG_INFO: u32 = 3;
const LOG_DEBUG: u32 = 4;

#[repr(transparent)]
#[derive(Clone, Copy)]
struct Handle(*mut c_void);

// SAFETY: the library's handles may be used from any thread.
unsafe impl Send for Handle {}
unsafe impl Sync for Handle {}

type Callback<T> = unsafe extern "C" fn(&Console, T, *const c_char);

macro_rules! functions {
    ($(fn $name:ident($($argument:ty),*) $(-> $result:ty)?;)*) => {
        struct Functions {
            $($name: unsafe extern "C" fn($($argument),*) $(-> $result)?,)*
            _library: Library,
        }

        impl Functions {
            /// `path` is a libcadreview.
            unsafe fn load(path: &Path) -> std::result::Result<Self, libloading::Error> {
                unsafe {
                    let library = Library::new(path)?;
                    Ok(Self { $($name: *library.get(concat!("cadreview_", stringify!($name)))?,)* _library: library })
                }
            }
        }
    };
}

functions! {
    fn abi_version() -> u32;
    fn context_new() -> Handle;
    fn context_free(Handle);
    fn job_new(*const c_char) -> Handle;
    fn job_on_progress(Handle, Callback<f64>, &Console);
    fn job_on_log(Handle, u32, Callback<u32>, &Console);
    fn job_cancel(Handle);
    fn job_free(Handle);
    fn run(Handle, Handle) -> Handle;
    fn result_status(Handle) -> c_int;
    fn result_json(Handle) -> *const c_char;
    fn result_free(Handle);
}

fn load() -> Result<Functions> {
    let path = std::env::current_exe()
        .and_then(|executable| executable.canonicalize())
        .map_err(|cause| Error::new(Code::Engine, format!("cannot find the command's own folder: {cause}")))?
        .with_file_name(libloading::library_filename("cadreview"));
    // SAFETY: the library ships with this command, and its version is checked before any other call.
    let functions = unsafe { Functions::load(&path) }.map_err(|error| {
        let cause = std::error::Error::source(&error).unwrap_or(&error);
        Error::new(Code::Engine, format!("cannot load the library, which belongs beside the command: {cause}"))
    })?;
    match unsafe { (functions.abi_version)() } {
        ABI_VERSION => Ok(functions),
        other => Err(Error::in_file(Code::Engine, &path, format!("has ABI version {other}, not {ABI_VERSION}"))),
    }
}

/// Runs one job, which Ctrl-C cancels, and returns its JSON.
pub fn run(request: &Request, verbose: bool, console: &Console) -> Result<String> {
    let request = serde_json::to_vec(request).map_err(|cause| Error::new(Code::Usage, cause.to_string()))?;
    let request = CString::new(request).expect("JSON escapes NUL");
    let library = load()?;
    // SAFETY: each handle is freed once, after its last use, and `job_cancel` is safe in a signal handler.
    let (status, json) = unsafe {
        let context = (library.context_new)();
        let job = (library.job_new)(request.as_ptr());
        (library.job_on_progress)(job, on_progress, console);
        (library.job_on_log)(job, if verbose { LOG_DEBUG } else { LOG_INFO }, on_log, console);
        let cancel = library.job_cancel;
        let interrupt = low_level::register(SIGINT, move || cancel(job)).expect("SIGINT can be caught");
        let result = (library.run)(context, job);
        low_level::unregister(interrupt);
        let json = CStr::from_ptr((library.result_json)(result)).to_string_lossy().into_owned();
        let status = (library.result_status)(result);
        (library.result_free)(result);
        (library.job_free)(job);
        (library.context_free)(context);
        (status, json)
    };
    if status == STATUS_OK { Ok(json) } else { Err(crate::parse::<Failure>(&json)?.error) }
}

unsafe extern "C" fn on_progress(console: &Console, fraction: f64, step: *const c_char) {
    // SAFETY: the library passes a string that lives until we return.
    console.progress(fraction, &unsafe { CStr::from_ptr(step) }.to_string_lossy());
}

unsafe extern "C" fn on_log(console: &Console, level: u32, text: *const c_char) {
    // SAFETY: as above.
    console.log(level <= LOG_WARNING, &unsafe { CStr::from_ptr(text) }.to_string_lossy());
}
