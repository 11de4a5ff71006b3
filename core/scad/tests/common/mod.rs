//! Runs programs for the tests, on a stack as large as the crate asks for.
#![allow(dead_code, reason = "each test file uses its own share")]

use std::path::Path;
use std::thread;
use std::time::Duration;

use cadreview_geometry::{Kind, Node};
use cadreview_scad::{Evaluation, MessageKind, Options, Program, STACK_BYTES};
use cadreview_task::{Deadline, Error, Result};

pub fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    thread::scope(|scope| {
        thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).unwrap().join().unwrap()
    })
}

pub fn parse(text: &str) -> Result<Program> {
    Program::from_text(Path::new("test.scad"), text.to_owned(), &Options::default())
}

pub fn evaluate(program: &Program) -> Result<Evaluation> {
    program.evaluate(Deadline::after(Duration::from_secs(600)))
}

pub fn run(text: &str) -> Result<Evaluation> {
    on_large_stack(|| evaluate(&parse(text)?))
}

pub fn failure(text: &str) -> Error {
    run(text).map(|_| ()).expect_err(text)
}

pub fn messages(evaluation: Evaluation, kind: MessageKind) -> Vec<String> {
    evaluation.messages.into_iter().filter(|message| message.kind == kind).map(|message| message.text).collect()
}

/// All that a program echoes, joined by `|`.
pub fn echoed(evaluation: Result<Evaluation>) -> String {
    messages(evaluation.unwrap(), MessageKind::Echo).join("|")
}

/// The kinds along the path of first children, below the root.
pub fn first_path(text: &str) -> Vec<Kind> {
    let root = run(text).unwrap().root;
    std::iter::successors(root.children.first(), |node: &&Node| node.children.first())
        .map(|it| it.kind.clone())
        .collect()
}
