//! The `cadreview` command: a host like any other, which loads libcadreview and gives it jobs.

mod arguments;
mod console;
mod display;
mod follow;
mod interrupt;
mod library;
mod lsp;
mod watch;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use cadreview_protocol::request::{Request, Review};
use cadreview_protocol::result::{Failure, Knitted, Reviewed, Verdict};
use cadreview_task::{Code, Error, Result};
use clap::Parser;
use serde::de::DeserializeOwned;
use signal_hook::consts::SIGINT;

use crate::arguments::{Arguments, Mode};
use crate::console::Console;
use crate::interrupt::Interrupt;
use crate::library::Library;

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
        report(error, json);
        if cancelled {
            interrupt::die_of(SIGINT);
        }
        TROUBLE
    }))
}

fn run(arguments: Arguments) -> Result<u8> {
    let library = Library::load(arguments.verbose)?;
    match arguments.mode {
        Mode::Once(command) => run_once(&library, &(*command).into(), arguments.json),
        Mode::Watch { model, references, comparison } => {
            interrupt::die_of(watch::run(library, &model.against(references, comparison), arguments.json)?);
            Ok(TROUBLE)
        }
        Mode::Lsp { library_path, comparison, .. } => {
            let mut settings = Review::from(comparison);
            settings.options.library_path = library_path;
            lsp::serve(&library, &settings).map(|()| SAME)
        }
    }
}

fn run_once(library: &Library, request: &Request, as_json: bool) -> Result<u8> {
    let interrupt = Interrupt::by(&[SIGINT]);
    let json = library.run(request, &Console::new(), &|| interrupt.signal().is_some())?;
    let (status, text) = match request {
        Request::Review(request) => {
            let review: Reviewed = parse(&json)?;
            let status = if review.verdict == Verdict::Match { SAME } else { DIFFERENT };
            (status, display::review(&review, request.fix.is_none(), console::width()))
        }
        Request::Render(_) => (SAME, display::rendered(&parse(&json)?)),
        Request::Blocks(_) => (SAME, display::blocks(&parse(&json)?)),
        Request::Inputs(_) => (SAME, display::json(&json)),
        Request::Faces(_) => (SAME, display::faces(&parse(&json)?)),
        Request::Contacts(_) => (SAME, display::contacts(&parse(&json)?)),
        Request::Knit(_) => {
            let knitted: Knitted = parse(&json)?;
            (if knitted.parts.is_empty() { DIFFERENT } else { SAME }, display::knitted(&knitted))
        }
        Request::Dataset(_) => (SAME, display::dataset(&parse(&json)?)),
        Request::Evaluate(_) => (SAME, display::evaluation(&parse(&json)?)),
        Request::ReviewDataset(_) => (SAME, display::cases_built(&parse(&json)?)),
        Request::ReviewEvaluate(_) => (SAME, display::review_evaluation(&parse(&json)?)),
        Request::Doctor { .. } => (SAME, display::installation(&parse(&json)?)),
    };
    print(&if as_json { display::json(&json) } else { text })?;
    Ok(status)
}

fn report(error: Error, as_json: bool) {
    // With the output gone there is nobody left to tell.
    if as_json {
        let _ = print(&display::json(&Failure { error }.to_json()));
    } else {
        let _ = writeln!(anstream::stderr(), "{}", display::error(&error));
    }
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
