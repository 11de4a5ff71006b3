//! Linux and macOS.

use std::ffi::{CStr, CString, OsStr};
use std::fs::{self, File};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, OwnedFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, fchown};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
pub use std::os::unix::process::parent_id as parent;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

/// A socket and not a pipe, so that writing to a dead engine is an error and never a SIGPIPE in the host.
pub type Channel = UnixStream;

pub struct Process(Child);

impl Process {
    /// Kills it if it still runs, and waits for it. There is no status if the host reaps all children itself.
    pub fn end(&mut self) -> Option<ExitStatus> {
        if self.0.try_wait().ok()?.is_none() {
            self.0.kill().ok()?;
        }
        self.0.wait().ok()
    }
}

/// A path as a C library gives it.
pub fn path_from_c(name: &CStr) -> PathBuf {
    OsStr::from_bytes(name.to_bytes()).into()
}

/// The real file of the library that this is linked into, wherever links to that may be.
pub fn library_path() -> io::Result<PathBuf> {
    let mut info = MaybeUninit::<libc::Dl_info>::uninit();
    // SAFETY: on success `dladdr` fills `info`, with a name that lives as long as this library.
    let name = unsafe {
        if libc::dladdr(library_path as *const _, info.as_mut_ptr()) == 0 {
            return Err(io::ErrorKind::NotFound.into());
        }
        CStr::from_ptr(info.assume_init().dli_fname)
    };
    path_from_c(name).canonicalize()
}

/// Starts the engine with its end of the channel as standard input. Reads from our end time out after `poll`.
pub fn spawn(program: &Path, poll: Duration) -> io::Result<(Process, Channel)> {
    let (ours, theirs) = UnixStream::pair()?;
    ours.set_read_timeout(Some(poll))?;
    // On Linux the standard library writes with `MSG_NOSIGNAL`.
    #[cfg(target_vendor = "apple")]
    refuse_sigpipe(&ours)?;
    // A group of its own keeps the terminal's Ctrl-C away: what that means is for the host to decide.
    let process = Command::new(program).stdin(OwnedFd::from(theirs)).stdout(Stdio::null()).process_group(0).spawn()?;
    Ok((Process(process), ours))
}

#[cfg(target_vendor = "apple")]
fn refuse_sigpipe(socket: &impl std::os::fd::AsRawFd) -> io::Result<()> {
    let on: libc::c_int = 1;
    let (value, size) = ((&raw const on).cast(), size_of_val(&on) as libc::socklen_t);
    // SAFETY: the value has the option's type and outlives the call.
    match unsafe { libc::setsockopt(socket.as_raw_fd(), libc::SOL_SOCKET, libc::SO_NOSIGPIPE, value, size) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

/// Rids the engine of what it inherited from its host. Doing that in `spawn` would take a `fork` of the whole host.
///
/// # Safety
/// The process must not yet have opened a file or started a thread.
pub unsafe fn part_from_host() {
    // A pipe or a lock of the host's would stay open for as long as an idle engine lives.
    let number = |entry: io::Result<fs::DirEntry>| entry.ok()?.file_name().to_str()?.parse::<RawFd>().ok();
    let open: Vec<_> = fs::read_dir("/dev/fd").into_iter().flatten().filter_map(number).collect();
    // SAFETY: nothing here owns these descriptors, and no signal is given a handler.
    unsafe {
        for descriptor in open.into_iter().filter(|&descriptor| descriptor > libc::STDERR_FILENO) {
            libc::close(descriptor);
        }
        for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTERM, libc::SIGCHLD] {
            libc::signal(signal, libc::SIG_DFL);
        }
        // A write past the user's limit of file size is then an error, like a write to a full disk.
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
        let mut none = MaybeUninit::uninit();
        libc::sigemptyset(none.as_mut_ptr());
        libc::pthread_sigmask(libc::SIG_SETMASK, none.as_ptr(), std::ptr::null_mut());
    }
}

/// The engine's end. It comes as standard input, so nothing that a dependency prints can corrupt the messages.
pub fn channel(read_timeout: Duration) -> io::Result<Channel> {
    let channel = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    channel.set_read_timeout(Some(read_timeout))?;
    Ok(channel)
}

/// Runs no exit handlers, which would pull the heap from under a job that is still running.
pub fn exit(status: i32) -> ! {
    // SAFETY: `_exit` has no preconditions.
    unsafe { libc::_exit(status) }
}

/// Gives `file` the permissions of `original`, and its owner where the system allows that.
pub fn copy_access(original: &Path, file: &File) -> io::Result<()> {
    let original = original.metadata()?;
    let _ = fchown(file, None, Some(original.gid()));
    let _ = fchown(file, Some(original.uid()), None);
    file.set_permissions(original.permissions())
}

/// Where a process finds its own open files by number, on Linux.
const OWN_FILES: &str = "/proc/self/fd";

/// A new file in `folder` that vanishes unless it is given a name. Only Linux has them, and not on every drive.
pub fn unnamed_file(folder: &Path) -> Option<File> {
    let flags = cfg_select! {
        target_os = "linux" => { Some(libc::O_TMPFILE) }
        _ => { None }
    };
    let flags = flags.filter(|_| Path::new(OWN_FILES).is_dir())?;
    File::options().write(true).custom_flags(flags).open(folder).ok()
}

/// For an [`unnamed_file`]. It fails if the name is taken.
pub fn give_name(file: &File, name: &Path) -> io::Result<()> {
    let from = CString::new(format!("{OWN_FILES}/{}", file.as_raw_fd()))?;
    let to = CString::new(name.as_os_str().as_bytes())?;
    // SAFETY: both strings outlive the call.
    let status =
        unsafe { libc::linkat(libc::AT_FDCWD, from.as_ptr(), libc::AT_FDCWD, to.as_ptr(), libc::AT_SYMLINK_FOLLOW) };
    if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}
