//! A parsed program: its files, how they refer to each other, and the values set from outside.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cadreview_geometry::{Node, Span};
use cadreview_task::{Code, Deadline, Error, Result, real_path};

use crate::blocks::{self, Block};
use crate::loader::{self, Link, Links};
use crate::messages::Message;
use crate::source::{self, Source};
use crate::{eval, parameters};

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Each is `name=value`, as after OpenSCAD's `-D`.
    pub definitions: Vec<String>,
    /// A Customizer file, and the name of a set in it.
    pub parameter_set: Option<(PathBuf, String)>,
    /// Searched before the standard library folders.
    pub library_path: Vec<PathBuf>,
    /// Texts that stand in for files, by their real paths.
    pub unsaved: BTreeMap<PathBuf, String>,
}

impl Options {
    pub(crate) fn has(&self, path: &Path) -> bool {
        path.is_file() || self.unsaved.contains_key(&real_path(path))
    }

    pub(crate) fn read(&self, path: &Path) -> Result<String> {
        self.unsaved.get(&real_path(path)).map_or_else(|| source::read(path), |text| Ok(text.clone()))
    }
}

#[derive(Clone, Debug)]
pub struct Evaluation {
    pub root: Node,
    pub messages: Vec<Message>,
}

#[derive(Clone, Debug)]
pub struct Program {
    sources: Arc<[Arc<Source>]>,
    surroundings: Arc<Surroundings>,
    /// Whether circles get as many sides as it takes to look round.
    pub smooth: bool,
}

/// What stays the same when a file's text is replaced.
#[derive(Debug)]
struct Surroundings {
    links: Vec<Links>,
    /// The parameter set, then the definitions. Their spans number them after the files.
    settings: [Source; 2],
}

impl Program {
    pub fn load(path: &Path, options: &Options) -> Result<Program> {
        Self::from_text(path, options.read(path)?, options)
    }

    /// The program that `text` would be if it were saved at `path`.
    pub fn from_text(path: &Path, text: String, options: &Options) -> Result<Program> {
        let (sources, links) = loader::load(Source::parse(path, text, 0)?, options)?;
        let count = sources.len() as u32;
        let set = match &options.parameter_set {
            Some((path, name)) => parameters::parameter_set(path, name, sources.iter().map(Arc::as_ref), count)?,
            None => Source::parse(path, String::new(), count)?,
        };
        let settings = [set, parameters::definitions(&options.definitions, count + 1)?];
        Ok(Program { sources: sources.into(), surroundings: Arc::new(Surroundings { links, settings }), smooth: false })
    }

    /// This program with one file's text replaced. Nothing is read from disk, so the new text can
    /// include and use only what the file did when it was loaded.
    pub fn with_text(&self, file: u32, text: String) -> Result<Program> {
        let source = Arc::new(Source::parse(&self.source(file).path, text, file)?);
        if let Some((path, span)) = source.references.iter().find(|(path, _)| self.link(file, path).is_none()) {
            let cause = format!("<{path}> was not loaded with this program");
            return Err(Error::at(Code::Usage, source.location(span.start as usize), cause));
        }
        let sources = (0..).zip(&*self.sources).map(|(n, old)| Arc::clone(if n == file { &source } else { old }));
        Ok(Program { sources: sources.collect(), ..self.clone() })
    }

    /// This program with round circles, as a drawing has them. Polygons of under twelve sides that it asks for stay.
    pub fn smoothed(&self) -> Program {
        Program { smooth: true, ..self.clone() }
    }

    /// The file that a [`Span`] names. File 0 is the program itself.
    pub fn source(&self, file: u32) -> &Source {
        match self.sources.get(file as usize) {
            Some(source) => source,
            None => &self.surroundings.settings[file as usize - self.sources.len()],
        }
    }

    pub fn file_count(&self) -> u32 {
        self.sources.len() as u32
    }

    pub fn evaluate(&self, deadline: Deadline) -> Result<Evaluation> {
        let (root, messages) = self.evaluate_aloud(deadline);
        Ok(Evaluation { root: root?, messages })
    }

    /// Gives the messages of a run that fails, too.
    pub fn evaluate_aloud(&self, deadline: Deadline) -> (Result<Node>, Vec<Message>) {
        eval::evaluate(self, deadline)
    }

    pub fn blocks(&self, file: u32) -> Vec<Block> {
        blocks::blocks(self.source(file))
    }

    pub(crate) fn link(&self, file: u32, path: &str) -> Option<&Link> {
        self.surroundings.links.get(file as usize)?.get(path)
    }

    /// Assignments that follow those of `file`: definitions reach used libraries too, parameter sets do not.
    pub(crate) fn settings(&self, file: u32) -> &[Source] {
        &self.surroundings.settings[usize::from(file != 0)..]
    }

    #[cold]
    pub(crate) fn error(&self, code: Code, at: Span, cause: impl Display) -> Error {
        Error::at(code, self.source(at.file).location(at.start as usize), cause)
    }
}
