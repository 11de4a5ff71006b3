//! The steps from a file to a shape, as the jobs share them.

use std::path::Path;

use cadreview_geometry::{Mesher, Node, Shape};
use cadreview_protocol::request::ModelOptions;
use cadreview_protocol::result::Message;
use cadreview_scad::{MessageKind, Options, Program};
use cadreview_task::{Code, Deadline, Error, Result, real_path};

pub fn load(path: &Path, options: &ModelOptions) -> Result<Program> {
    Program::load(path, &language_options(options))
}

pub fn language_options(options: &ModelOptions) -> Options {
    let ModelOptions { definitions, parameter_set, library_path, unsaved } = options.clone();
    let parameter_set = parameter_set.map(|set| (set.file, set.name));
    let unsaved = unsaved.into_iter().map(|(path, text)| (real_path(&path), text)).collect();
    Options { definitions, parameter_set, library_path, unsaved }
}

/// Runs the program, and passes what it prints on to the host's log.
pub fn evaluate(program: &Program, deadline: Deadline) -> Result<(Node, Vec<Message>)> {
    let (root, messages) = program.evaluate_aloud(deadline);
    let messages = messages.into_iter().map(|message| match message.kind {
        MessageKind::Echo => {
            log::info!("ECHO: {}", message.text);
            Message::Echo(message.text)
        }
        MessageKind::Warning => {
            log::warn!("{}", message.text);
            Message::Warning(message.text)
        }
    });
    let messages = messages.collect();
    Ok((root?, messages))
}

/// An error names the statement that could not be meshed.
pub fn mesh(mesher: &Mesher, program: &Program, root: &Node, deadline: Deadline) -> Result<Shape> {
    mesher.mesh(root, deadline).map_err(|failure| {
        let location = program.source(failure.origin.file).location(failure.origin.range().start);
        Error::at(failure.error.code, location, failure.error.message)
    })
}

pub fn is_empty(path: &Path) -> Error {
    Error::in_file(Code::EmptyModel, path, "the program makes no geometry")
}
