//! Reviewing a model whose files keep changing, as `watch` and `lsp` do.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use cadreview_protocol::request::{Inputs, Request, Review};
use cadreview_protocol::result::InputList;
use cadreview_task::{Code, Deadline, Error, Result, Stamp, real_path};

use crate::library::{Library, Listener};

/// Cancelling ends the engine and all that it remembers, so a quick job may finish even if nobody wants it.
const QUICK: Duration = Duration::from_millis(300);

/// Files as they were. Looking again by name sees a save by rename, a changed link, a folder that has been replaced and
/// a network drive alike, which the system's notifications do not.
#[derive(Clone, Default)]
pub struct Stamps(BTreeMap<PathBuf, Stamp>);

impl Stamps {
    fn of<'a>(files: impl IntoIterator<Item = &'a PathBuf>) -> Self {
        Self(files.into_iter().map(|file| (file.clone(), Stamp::of(file))).collect())
    }

    pub fn renewed(&self) -> Self {
        Self::of(self.0.keys())
    }

    pub fn changed(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.iter().filter(|(file, was)| Stamp::of(file) != **was).map(|(file, _)| file)
    }

    pub fn cover(&self, real: &Path) -> bool {
        self.0.keys().any(|file| real_path(file) == real)
    }
}

/// One look at a model. Its result holds until one of the `stamps` has changed.
pub struct Pass<'a> {
    library: &'a Library,
    listener: &'a dyn Listener,
    is_unwanted: &'a dyn Fn() -> bool,
    /// After the survey it has the references that the comments name, unless it came with some.
    pub request: Review,
    pub inputs: InputList,
    pub stamps: Stamps,
}

impl<'a> Pass<'a> {
    pub fn new(
        library: &'a Library,
        request: Review,
        listener: &'a dyn Listener,
        is_unwanted: &'a dyn Fn() -> bool,
    ) -> Self {
        let stamps = Stamps::of([&request.model].into_iter().chain(&request.references));
        let request = Review { resume: true, ..request };
        Self { library, listener, is_unwanted, request, inputs: InputList::default(), stamps }
    }

    /// Finds the files that the review will read.
    pub fn survey(&mut self) -> Result<()> {
        let job = Request::Inputs(Inputs { model: self.request.model.clone(), options: self.request.options.clone() });
        // A file that was stamped only after it was read may have come to name others in between.
        loop {
            self.inputs = crate::parse(&self.run(&job)?)?;
            let unstamped = Stamps::of(self.inputs.files.iter().filter(|file| !self.stamps.0.contains_key(*file)));
            if unstamped.0.is_empty() {
                break;
            }
            self.stamps.0.extend(unstamped.0);
        }
        if self.request.references.is_empty() {
            self.request.references = self.inputs.references.iter().map(|named| named.file.clone()).collect();
            self.stamps.0.extend(Stamps::of(&self.request.references).0);
            // The user may name a pipe, but a program may not: the review would wait on it, or read the terminal.
            if let Some(odd) = self.request.references.iter().find(|file| file.exists() && !file.is_file()) {
                return Err(Error::in_file(Code::Io, odd, "it is not a regular file"));
            }
        }
        Ok(())
    }

    /// Runs a job, which a save cancels. If the engine dies, a new one gets one more try.
    pub fn run(&self, job: &Request) -> Result<String> {
        let unsaved = &self.request.options.unsaved;
        let is_outdated = || self.stamps.changed().any(|file| !unsaved.contains_key(&real_path(file)));
        let quick = Deadline::after(QUICK);
        let run =
            || self.library.run(job, self.listener, &|| quick.passed() && ((self.is_unwanted)() || is_outdated()));
        match run() {
            Err(error) if error.code == Code::Engine => {
                self.listener.log(true, &format!("{error}; trying again"));
                run()
            }
            result => result,
        }
    }
}
