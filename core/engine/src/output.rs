//! The one way in which jobs write files.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use cadreview_task::{Code, Error, Result, real_path};
use parking_lot::Mutex;

use crate::platform;

/// Held while a temporary file exists. The engine takes it before it exits, so that none is left behind.
pub static WRITING: Mutex<()> = Mutex::new(());

/// Replaces `path` in one step. An existing file keeps its permissions, and a link keeps pointing at it.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let _writing = WRITING.lock();
    replace(path, bytes).map_err(|cause| Error::in_file(Code::Io, path, format!("cannot write the file: {cause}")))
}

/// Fails if writing `output` would replace another file that the job names.
pub fn refuse_to_overwrite(other: &Path, output: &Path) -> Result<()> {
    if real_path(other) == real_path(output) {
        return Err(Error::in_file(
            Code::Usage,
            output,
            "the output would replace another file of this job; choose another name",
        ));
    }
    Ok(())
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let exists = match fs::metadata(path) {
        // Renaming over a device or a pipe would destroy it.
        Ok(metadata) if !metadata.is_file() => return Err(io::Error::other("it is not a regular file")),
        // Renaming would also ignore that the file is read-only.
        Ok(_) => File::options().write(true).open(path).map(|_| true)?,
        Err(error) if error.kind() == ErrorKind::NotFound => false,
        Err(error) => return Err(error),
    };
    let target = behind_links(path);
    let mut temporary = tempfile::Builder::new()
        .prefix(".cadreview-")
        // With the permissions of any new file, and not the private ones of a temporary file.
        .make_in(folder_of(&target), |name| File::create_new(name))
        // Only the kind, because the full error names the temporary file.
        .map_err(|error| match error.kind() {
            ErrorKind::NotFound => io::Error::other("its folder does not exist"),
            kind => kind.into(),
        })?;
    if exists {
        platform::copy_access(&target, temporary.as_file())?;
    }
    temporary.as_file_mut().write_all(bytes)?;
    temporary.persist(&target)?;
    Ok(())
}

/// Unlike `canonicalize`, this follows a link to a file that does not exist yet. `metadata` has ruled out a cycle.
fn behind_links(path: &Path) -> PathBuf {
    fs::read_link(path).map_or_else(|_| path.into(), |target| behind_links(&folder_of(path).join(target)))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
