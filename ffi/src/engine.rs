//! The library's end of one engine process.

use std::borrow::Cow;
use std::net::Shutdown;
use std::path::Path;
use std::process::ExitStatus;
use std::time::Duration;

use cadreview_protocol::wire::{self, EXIT_OUT_OF_MEMORY, Inbox, Letter, Order, Report};
use cadreview_task::{Code, Deadline, Error, Result};

use crate::job::Job;
use crate::platform::{self, Channel, Process};

/// How often a waiting job looks whether it was cancelled.
pub(crate) const POLL: Duration = Duration::from_millis(25);

/// How long a dismissed engine may take to finish the file that it is writing.
const GRACE: Duration = Duration::from_millis(500);

pub(crate) struct Engine {
    process: Process,
    inbox: Inbox<Channel>,
}

pub(crate) enum Ending {
    /// The engine is ready for another job.
    Finished(Result<String>),
    /// The engine was gone before it began the job.
    NotAccepted,
    NeedsSolids,
    Died,
}

impl Engine {
    pub fn start(program: &Path) -> Result<Self> {
        let (process, channel) = platform::spawn(program, POLL)
            .map_err(|cause| Error::in_file(Code::Engine, program, format!("cannot start the engine: {cause}")))?;
        Ok(Self { process, inbox: Inbox::new(channel) })
    }

    /// After anything but [`Ending::Finished`] the engine must be dropped.
    pub fn run(&mut self, order: &Order, job: &Job) -> Result<Ending> {
        let mut if_gone = Ending::NotAccepted;
        if wire::send(self.inbox.stream(), &Letter::Order(Cow::Borrowed(order))).is_err() {
            return Ok(if_gone);
        }
        loop {
            job.check_cancelled()?;
            match self.inbox.receive() {
                Ok(None) => {}
                Ok(Some(Report::Accepted)) => if_gone = Ending::Died,
                Ok(Some(Report::Progress { fraction, step })) => job.report_progress(fraction, &step),
                Ok(Some(Report::Log { level, text })) => job.log(level, &text),
                Ok(Some(Report::Rebuild(values))) => {
                    // If the engine has died meanwhile, the next read tells.
                    let _ = wire::send(self.inbox.stream(), &Letter::Rebuilt(job.rebuild(&values)?));
                }
                Ok(Some(Report::Finished(result))) => {
                    return Ok(Ending::Finished(result.map(|json| Box::<str>::from(json).into())));
                }
                Ok(Some(Report::NeedsSolids)) => return Ok(Ending::NeedsSolids),
                Ok(Some(Report::Aborted(error))) => return Err(error),
                Err(_) => return Ok(if_gone),
            }
        }
    }

    pub fn cause_of_death(mut self) -> Error {
        match self.stop() {
            Some(status) if status.code() == Some(EXIT_OUT_OF_MEMORY) => {
                Error::new(Code::Limit, "the job needs more memory than the system will give it")
            }
            Some(status) => Error::new(Code::Engine, format!("the engine stopped unexpectedly ({status})")),
            None => Error::new(Code::Engine, "the engine stopped unexpectedly"),
        }
    }

    /// Hangs up, which makes the engine exit, and kills it only if it does not.
    fn stop(&mut self) -> Option<ExitStatus> {
        // An error here means that the engine has hung up already.
        let _ = self.inbox.stream().shutdown(Shutdown::Write);
        let grace = Deadline::after(GRACE);
        while !grace.passed() && self.inbox.receive::<Report>().is_ok() {}
        self.process.end()
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.stop();
    }
}
