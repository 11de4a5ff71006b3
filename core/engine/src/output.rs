//! The one way in which jobs write files.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use cadreview_task::{Code, Error, Result, real_path};
use parking_lot::Mutex;
use tempfile::NamedTempFile;

use crate::platform;

/// More than any system follows.
const MOST_LINKS: usize = 100;

/// Held while a temporary file exists. The engine takes it before it exits, so that none is left behind.
pub static WRITING: Mutex<()> = Mutex::new(());

/// Replaces `path` in one step. An existing file keeps its permissions, and a link keeps pointing at it.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    write_together(&[(path, bytes)])
}

/// Replaces none of the files unless all of them could be written.
pub fn write_together(files: &[(impl AsRef<Path>, impl AsRef<[u8]>)]) -> Result<()> {
    let _writing = WRITING.lock();
    let failed = |path, cause| Error::in_file(Code::Io, path, format!("cannot write the file: {cause}"));
    let each = files.iter().map(|(path, bytes)| {
        let path = path.as_ref();
        Ok((path, stand_in(path, bytes.as_ref()).map_err(|cause| failed(path, cause))?))
    });
    for (path, temporary) in each.collect::<Result<Vec<_>>>()? {
        temporary.persist(behind_links(path)).map_err(|cause| failed(path, cause.error))?;
    }
    Ok(())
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

/// A temporary file that is ready to take the place of `path`.
fn stand_in(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let original = match fs::metadata(path) {
        // Renaming over a device or a pipe would destroy it.
        Ok(metadata) if !metadata.is_file() => return Err(io::Error::other("it is not a regular file")),
        // Renaming would also ignore that the file is read-only.
        Ok(_) => Some(File::options().write(true).open(path)?.metadata()?),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let mut temporary = tempfile::Builder::new()
        .prefix(".cadreview-")
        .permissions(platform::new_file_permissions())
        .tempfile_in(folder_of(&behind_links(path)))
        // Only the kind, because the full error names the temporary file.
        .map_err(|error| match error.kind() {
            ErrorKind::NotFound => io::Error::other("its folder does not exist"),
            kind => kind.into(),
        })?;
    if let Some(original) = &original {
        platform::copy_access(original, temporary.as_file())?;
    }
    temporary.as_file_mut().write_all(bytes)?;
    if original.is_some() {
        // Otherwise a power cut just after the rename could leave neither the old contents nor the new.
        temporary.as_file().sync_all()?;
    }
    Ok(temporary)
}

/// Unlike `canonicalize`, this follows a link to a file that does not exist yet.
pub fn behind_links(path: &Path) -> PathBuf {
    let next = |path: &PathBuf| Some(folder_of(path).join(fs::read_link(path).ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(MOST_LINKS).last().unwrap_or_default()
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
