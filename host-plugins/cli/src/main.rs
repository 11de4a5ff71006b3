//! The `cadreview` command: a host like any other, which loads libcadreview and gives it one job.

mod arguments;
mod console;
mod display;
mod library;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use cadreview_protocol::request::Request;
use cadreview_protocol::result::{Failure, Knitted, Reviewed, Verdict};
use cadreview_task::{Code, Error, Result};
use clap::Parser;
use serde::de::DeserializeOwned;

use crate::arguments::Arguments;
use crate::console::Console;

// Exit statuses follow `diff`.
const SAME: u8 = 0;
const DIFFERENT: u8 = 1;
const TROUBLE: u8 = 2;

fn main() -> ExitCode {
    let (json, outcome) = match Arguments::try_parse() {
        Ok(arguments) => (arguments.json, run(arguments)),
        Err(help) if !help.use_stderr() => help.exit(),
        Err(mistake) => (arguments::mention_json(), Err(arguments::usage_error(&mistake))),
    };
    ExitCode::from(outcome.unwrap_or_else(|error| {
        let cancelled = error.code == Code::Cancelled;
        // With the output gone there is nobody left to tell, and the status still says that it failed.
        if json {
            let _ = print(&display::json(&Failure { error }.to_json()));
        } else {
            let _ = writeln!(anstream::stderr(), "{}", display::error(&error));
        }
        if cancelled {
            // Only a command that dies of Ctrl-C stops the shell loop or script around it.
            let _ = signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGINT);
        }
        TROUBLE
    }))
}

fn run(arguments: Arguments) -> Result<u8> {
    let request = arguments.command.into();
    let json = library::run(&request, arguments.verbose, &Console::new())?;
    let (status, text) = match &request {
        Request::Review(request) => {
            let review: Reviewed = parse(&json)?;
            let status = if review.verdict == Verdict::Match { SAME } else { DIFFERENT };
            (status, display::review(&review, request, console::width()))
        }
        Request::Render(_) => (SAME, display::rendered(&parse(&json)?)),
        Request::Blocks(_) => (SAME, display::blocks(&parse(&json)?)),
        Request::Faces(_) => (SAME, display::faces(&parse(&json)?)),
        Request::Contacts(_) => (SAME, display::contacts(&parse(&json)?)),
        Request::Knit(_) => {
            let knitted: Knitted = parse(&json)?;
            (if knitted.parts.is_empty() { DIFFERENT } else { SAME }, display::knitted(&knitted))
        }
        Request::Dataset(_) => (SAME, display::dataset(&parse(&json)?)),
        Request::Evaluate(_) => (SAME, display::evaluation(&parse(&json)?)),
        Request::Doctor { .. } => (SAME, display::installation(&parse(&json)?)),
    };
    print(&if arguments.json { display::json(&json) } else { text })?;
    Ok(status)
}

fn parse<T: DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str(json).map_err(|cause| Error::new(Code::Engine, format!("cannot read the result: {cause}")))
}

/// A reader that has seen enough, such as `head`, is no error.
fn print(text: &str) -> Result<()> {
    match writeln!(anstream::stdout(), "{text}") {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(Error::new(Code::Io, format!("cannot write to standard output: {cause}")))
        }
        _ => Ok(()),
    }
}
