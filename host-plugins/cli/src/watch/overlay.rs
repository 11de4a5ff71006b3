//! The overlay's life between reviews: OpenSCAD must notice each new one, and never show one that is left over.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use cadreview_protocol::request::{LIBRARY_OVERLAY, OVERLAY_LIBRARY};
use cadreview_task::{Code, Error, Result};

const LIBRARY_TEXT: &str = include_str!("../../../openscad/cadreview.scad");

#[derive(Default)]
pub struct Overlay {
    /// The file that a review has written, until it is cleared.
    shown: Option<PathBuf>,
    dated: Option<SystemTime>,
}

impl Overlay {
    /// Call this once a review has written `path`.
    pub fn show(&mut self, path: &Path) -> Result<()> {
        if self.shown.as_deref() != Some(path) {
            self.clear();
            self.shown = Some(path.into());
        }
        if path.ends_with(LIBRARY_OVERLAY) {
            let library = path.with_file_name(OVERLAY_LIBRARY);
            supply(&library).map_err(|cause| Error::in_file(Code::Io, &library, cause))?;
        }
        self.date(path, File::options().write(true));
        Ok(())
    }

    /// Empties the file. OpenSCAD would warn if it were gone.
    pub fn clear(&mut self) {
        if let Some(path) = self.shown.take() {
            self.date(&path, File::options().write(true).truncate(true));
        }
    }

    /// OpenSCAD reloads only if an included file is a whole second newer than any that it has seen.
    fn date(&mut self, path: &Path, options: &fs::OpenOptions) {
        let time = SystemTime::now().max(self.dated.unwrap_or(SystemTime::UNIX_EPOCH)) + Duration::from_secs(1);
        self.dated = Some(time);
        // If the file is gone, or its drive keeps no times, there is nothing more to do for it.
        let _ = options.open(path).and_then(|file| file.set_modified(time));
    }
}

impl Drop for Overlay {
    fn drop(&mut self) {
        self.clear();
    }
}

/// Writes the library, unless it is there.
fn supply(library: &Path) -> io::Result<()> {
    match File::create_new(library) {
        Err(cause) if cause.kind() == ErrorKind::AlreadyExists => Ok(()),
        // Half a library would be kept at the next try.
        file => file?.write_all(LIBRARY_TEXT.as_bytes()).inspect_err(|_| drop(fs::remove_file(library))),
    }
}
