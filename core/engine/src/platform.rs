//! All that the engine needs from the operating system beyond the portable standard library.

use std::fs::{File, Metadata, Permissions};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::net::UnixStream;
pub use std::os::unix::process::parent_id as parent;
use std::time::Duration;

pub type Channel = UnixStream;

/// The library passes its socket as standard input, so nothing that a dependency prints can corrupt the messages.
pub fn channel(read_timeout: Duration) -> io::Result<Channel> {
    let channel = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    channel.set_read_timeout(Some(read_timeout))?;
    Ok(channel)
}

/// Makes a write past the user's file size limit an error, like a write to a full disk, and not a fatal signal.
pub fn survive_file_size_limit() {
    // SAFETY: ignoring a signal runs no code.
    unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
}

/// Runs no exit handlers, which would pull the heap from under a job that is still running.
pub fn exit(status: i32) -> ! {
    // SAFETY: `_exit` has no preconditions.
    unsafe { libc::_exit(status) }
}

/// What any program asks for when it creates a file; the user's umask then applies.
pub fn new_file_permissions() -> Permissions {
    Permissions::from_mode(0o666)
}

/// Gives `file` the permissions of `original`, and its owner where the system allows that.
pub fn copy_access(original: &Metadata, file: &File) -> io::Result<()> {
    let _ = std::os::unix::fs::fchown(file, None, Some(original.gid()));
    let _ = std::os::unix::fs::fchown(file, Some(original.uid()), None);
    file.set_permissions(original.permissions())
}
