//! The engine process. The main thread listens to the library and watches the limits, while the job runs in rayon's
//! pool. A job is never unwound from outside: to stop one, the whole process exits.

mod allocator;
mod host;
pub mod jobs;
mod limits;
pub mod output;

use std::io;
use std::panic::{self, AssertUnwindSafe, PanicHookInfo};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use cadreview_platform as platform;
use cadreview_protocol::VERSION;
use cadreview_protocol::request::Request;
use cadreview_protocol::wire::{Inbox, Letter, Order, Report};
use cadreview_scad::STACK_BYTES;
use cadreview_task::{Code, Deadline, Error, Progress, Result};
use parking_lot::Mutex;
use serde_json::value::RawValue;

use crate::limits::Limits;

/// A runaway job fills at most a few hundred megabytes between two looks.
const WATCH_INTERVAL: Duration = Duration::from_millis(50);

/// The limits of the job that is running, if one is.
static RUNNING: Mutex<Option<Limits>> = Mutex::new(None);

pub type Runner = fn(&Request, Deadline, Progress) -> Result<Box<RawValue>>;

/// `solids` runs the jobs that need OpenCASCADE, in the engine that is linked with it.
pub fn main(solids: Option<Runner>) -> ExitCode {
    let Err(cause) = serve(solids);
    eprintln!("cadreview-engine is started by libcadreview and is not run by hand: {cause}");
    ExitCode::from(2)
}

fn serve(solids: Option<Runner>) -> io::Result<std::convert::Infallible> {
    // SAFETY: no file is open yet, and there is no other thread.
    unsafe {
        platform::part_from_host();
        // Microsoft's builds of ONNX Runtime would otherwise report to it before their API can forbid that.
        std::env::set_var("ORT_DISABLE_TELEMETRY", "1");
    }
    let parent = platform::parent();
    let channel = platform::channel(WATCH_INTERVAL)?;
    host::connect(channel.try_clone()?);
    let mut inbox = Inbox::new(channel);
    panic::set_hook(Box::new(remember_panic));
    if let Err(cause) = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build_global() {
        abort(Error::new(Code::Limit, format!("the engine cannot start its threads: {cause}")));
    }
    loop {
        match inbox.receive() {
            Ok(Some(Letter::Rebuilt(file))) => host::rebuilt(file),
            Ok(Some(Letter::Order(order))) => {
                host::send(&Report::Accepted);
                start(order.into_owned(), solids).unwrap_or_else(|error| host::send(&Report::Finished(Err(error))));
            }
            // A child forked from a dead host may still hold the channel open, so its end is not the only sign.
            Ok(None) if platform::parent() == parent => watch(),
            _ => exit(),
        }
    }
}

fn start(order: Order, solids: Option<Runner>) -> Result<()> {
    if order.version != VERSION {
        let message = format!("the library is version {} but the engine beside it is {VERSION}", order.version);
        return Err(Error::new(Code::Engine, message));
    }
    if let Some(folder) = &order.folder {
        std::env::set_current_dir(folder).map_err(|cause| Error::in_file(Code::Io, folder.as_ref(), cause))?;
    }
    log::set_max_level(order.log_level);
    let request = Request::parse(&order.request)?;
    let Some(run) = (if request.needs_solids() { solids } else { Some(jobs::run as Runner) }) else {
        host::send(&Report::NeedsSolids);
        exit();
    };
    log::debug!("engine {} starts {:.2000}", std::process::id(), order.request);
    let limits = Limits::of(&request)?;
    *RUNNING.lock() = Some(limits);
    rayon::spawn(move || {
        let (progress, started) = (host::progress(), Instant::now());
        let job = || run(&request, limits.deadline, &progress).inspect(|_| progress(1.0, "done"));
        let result = panic::catch_unwind(AssertUnwindSafe(job));
        let Ok(result) = result else {
            abort(Error::new(Code::Engine, format!("internal error, please report it: {}", LAST_PANIC.lock())));
        };
        log::debug!("the job took {:.6} s", started.elapsed().as_secs_f64());
        // Held until the report is sent, so that the watchdog cannot end the same job a second time.
        let mut running = RUNNING.lock();
        *running = None;
        host::send(&Report::Finished(result));
    });
    Ok(())
}

fn watch() {
    let running = RUNNING.lock();
    if let Some(Err(error)) = running.map(Limits::enforce) {
        abort(error);
    }
}

static LAST_PANIC: Mutex<String> = Mutex::new(String::new());

/// The hook only takes note, since a job may catch a panic and carry on.
fn remember_panic(panic: &PanicHookInfo) {
    *LAST_PANIC.lock() = panic.to_string().replace('\n', " ");
}

fn abort(error: Error) -> ! {
    host::send(&Report::Aborted(error));
    exit()
}

fn exit() -> ! {
    let _no_write_in_progress = output::WRITING.lock();
    platform::exit(0)
}
