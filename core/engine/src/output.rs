//! The one way in which jobs write files.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use cadreview_task::{Code, Error, Result, real_path};
use parking_lot::Mutex;
use tempfile::TempPath;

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
fn stand_in(path: &Path, bytes: &[u8]) -> io::Result<TempPath> {
    let exists = match fs::metadata(path) {
        // Renaming over a device or a pipe would destroy it.
        Ok(metadata) if !metadata.is_file() => return Err(io::Error::other("it is not a regular file")),
        // Renaming would also ignore that the file is read-only.
        Ok(_) => File::options().write(true).open(path).map(|_| true)?,
        Err(error) if error.kind() == ErrorKind::NotFound => false,
        Err(error) => return Err(error),
    };
    let fill = |mut file: &File| {
        if exists {
            platform::copy_access(path, file)?;
        }
        file.write_all(bytes)?;
        // Otherwise a power cut just after the rename could leave neither the old contents nor the new.
        if exists { file.sync_all() } else { Ok(()) }
    };
    let (target, mut names) = (behind_links(path), tempfile::Builder::new());
    let (folder, names) = (folder_of(&target), names.prefix(".cadreview-"));
    // Only the kind, because the full error names the temporary file.
    let plain = |error: io::Error| match error.kind() {
        ErrorKind::NotFound => io::Error::other("its folder does not exist"),
        kind => kind.into(),
    };
    // A file that has no name until it is whole leaves nothing behind, even if the engine is killed.
    if let Some(file) = platform::unnamed_file(folder) {
        fill(&file)?;
        return Ok(names.make_in(folder, |name| platform::give_name(&file, name)).map_err(plain)?.into_temp_path());
    }
    // With the permissions of any new file, and not the private ones of a temporary file.
    let temporary = names.make_in(folder, |name| File::create_new(name)).map_err(plain)?;
    fill(temporary.as_file())?;
    Ok(temporary.into_temp_path())
}

/// Unlike `canonicalize`, this follows a link to a file that does not exist yet.
pub fn behind_links(path: &Path) -> PathBuf {
    let next = |path: &PathBuf| Some(folder_of(path).join(fs::read_link(path).ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(MOST_LINKS).last().unwrap_or_default()
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
