//! All that the library needs from the operating system: where it was loaded from, and how to start its engine.

use std::ffi::{CStr, OsStr};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

/// A socket and not a pipe: the standard library writes to it with `MSG_NOSIGNAL`, so a dead engine is an error and
/// never a SIGPIPE in the host.
pub(crate) type Channel = UnixStream;

/// The library's real file, wherever links to that may be.
pub(crate) fn library_path() -> io::Result<PathBuf> {
    let mut info = MaybeUninit::<libc::Dl_info>::uninit();
    // SAFETY: on success `dladdr` fills `info`, with a name that lives as long as this library.
    let name = unsafe {
        if libc::dladdr(library_path as *const _, info.as_mut_ptr()) == 0 {
            return Err(io::ErrorKind::NotFound.into());
        }
        CStr::from_ptr(info.assume_init().dli_fname)
    };
    Path::new(OsStr::from_bytes(name.to_bytes())).canonicalize()
}

/// Starts the engine with its end of the channel as standard input. Reads from our end time out after `poll`.
pub(crate) fn spawn(program: &Path, poll: Duration) -> io::Result<(Child, Channel)> {
    let (ours, theirs) = UnixStream::pair()?;
    ours.set_read_timeout(Some(poll))?;
    // A group of its own keeps the terminal's Ctrl-C away: what that means is for the host to decide.
    let process = Command::new(program).stdin(OwnedFd::from(theirs)).stdout(Stdio::null()).process_group(0).spawn()?;
    Ok((process, ours))
}
