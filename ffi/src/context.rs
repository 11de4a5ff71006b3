//! A context owns one engine and lends it to one job at a time.

use std::cell::RefCell;
use std::io;
use std::path::PathBuf;

use cadreview_protocol::wire::{ENGINE, SOLIDS_ENGINE};
use cadreview_task::{Code, Error, Result};
use parking_lot::ReentrantMutex;

use crate::engine::{Ending, Engine, POLL};
use crate::job::Job;
use crate::outcome::Outcome;
use crate::{free_handle, guard, into_handle, platform};

/// Owns an engine process, which starts with the first job and again whenever it has stopped.
pub struct Context {
    library: io::Result<PathBuf>,
    // Reentrant, so that a callback which runs a job on its own context gets an error and not a deadlock.
    engine: ReentrantMutex<RefCell<Option<Engine>>>,
}

impl Context {
    fn run(&self, job: &Job) -> Result<String> {
        let mut order = job.order()?;
        let turn = loop {
            job.check_cancelled()?;
            if let Some(turn) = self.engine.try_lock_for(POLL) {
                break turn;
            }
        };
        let mut idle = turn
            .try_borrow_mut()
            .map_err(|_| Error::new(Code::Usage, "a callback cannot run a job on the context that called it"))?;
        let mut name = ENGINE;
        loop {
            // A current folder with no name, such as a deleted one, can only be passed on by starting a new engine.
            let (mut engine, folder) = match (idle.take(), std::env::current_dir()) {
                (Some(engine), Ok(folder)) => (engine, Some(folder)),
                _ => (self.start_engine(name)?, None),
            };
            let reused = folder.is_some();
            order.folder = folder.map(PathBuf::into_os_string);
            match engine.run(&order, job)? {
                Ending::Finished(result) => {
                    *idle = Some(engine);
                    return result;
                }
                Ending::NotAccepted if reused => {}
                Ending::NeedsSolids if name == ENGINE => name = SOLIDS_ENGINE,
                _ => return Err(engine.cause_of_death()),
            }
        }
    }

    fn start_engine(&self, name: &str) -> Result<Engine> {
        match &self.library {
            Ok(library) => Engine::start(&library.with_file_name(name)),
            Err(cause) => Err(Error::new(Code::Engine, format!("cannot find the library's own folder: {cause}"))),
        }
    }
}

/// Makes a context. This is cheap, and trouble with the engine is reported by `cadreview_run`.
#[unsafe(no_mangle)]
pub extern "C" fn cadreview_context_new() -> *mut Context {
    guard(|| into_handle(Context { library: platform::library_path(), engine: ReentrantMutex::default() }))
        .unwrap_or_default()
}

/// Stops the context's engine and waits for it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_context_free(context: *mut Context) {
    // SAFETY: the header's rules.
    unsafe { free_handle(context) }
}

/// Runs a job and waits for its result, which is never null. Relative paths start at the process's current folder.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cadreview_run(context: *const Context, job: *const Job) -> *mut Outcome {
    // SAFETY: the header's rules.
    let result = match unsafe { (context.as_ref(), job.as_ref()) } {
        (None, _) => Err(Error::new(Code::Usage, "the context is null")),
        (_, None) => Err(Error::new(Code::Usage, "the job is null")),
        (Some(context), Some(job)) => guard(|| context.run(job))
            .unwrap_or_else(|| Err(Error::new(Code::Engine, "internal error in libcadreview"))),
    };
    into_handle(Outcome::from(result))
}
