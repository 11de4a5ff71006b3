//! Windows 10, version 1803 or later.

mod channel;
mod process;

use std::ffi::{CStr, OsStr, OsString};
use std::fs::File;
use std::io;
use std::os::windows::ffi::{OsStrExt, OsStringExt};
use std::os::windows::io::{AsRawHandle, HandleOrInvalid, OwnedHandle};
use std::path::{Path, PathBuf};
use std::ptr::null_mut;

pub use channel::{Channel, channel};
pub use process::{Process, spawn};
use windows_sys::Win32::Security::{DACL_SECURITY_INFORMATION, GetFileSecurityW, SetKernelObjectSecurity};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_SHARE_DELETE, FILE_SHARE_READ, FILE_SHARE_WRITE, ReOpenFile, WRITE_DAC,
};
use windows_sys::Win32::System::Diagnostics::Debug::{SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode};
use windows_sys::Win32::System::LibraryLoader::{
    GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT, GetModuleFileNameW,
    GetModuleHandleExW, SetDllDirectoryW,
};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, TerminateProcess};

const LONGEST_PATH: u32 = 32_768;
const LONGEST_SECURITY_DESCRIPTOR: u32 = 1 << 17;

fn checked(succeeded: windows_sys::core::BOOL) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

fn wide(text: impl AsRef<OsStr>) -> Vec<u16> {
    text.as_ref().encode_wide().chain([0]).collect()
}

pub fn path_from_c(name: &CStr) -> PathBuf {
    name.to_string_lossy().into_owned().into()
}

pub fn library_path() -> io::Result<PathBuf> {
    let flags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    let (mut module, mut name) = (null_mut(), vec![0; LONGEST_PATH as usize]);
    // SAFETY: with these flags the name is only an address, and the buffer is as long as we say.
    let length = unsafe {
        checked(GetModuleHandleExW(flags, library_path as *const _, &mut module))?;
        GetModuleFileNameW(module, name.as_mut_ptr(), LONGEST_PATH)
    };
    Path::new(&OsString::from_wide(&name[..length as usize])).canonicalize()
}

/// No other process can hold the host's end of the channel, so its closing is sign enough that the host has died.
pub fn parent() -> u32 {
    0
}

/// # Safety
/// As on Unix.
pub unsafe fn part_from_host() {
    // SAFETY: the string outlives the call.
    unsafe {
        // A crash must end the engine, and not wait in a dialog.
        SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
        // No DLL is then taken from the current folder, which may hold a stranger's files, or from the host's own.
        SetDllDirectoryW(wide("").as_ptr());
    }
}

pub fn exit(status: i32) -> ! {
    // SAFETY: it has no preconditions. Unlike `ExitProcess`, it runs no DLL's destructors.
    unsafe { TerminateProcess(GetCurrentProcess(), status as u32) };
    std::process::abort()
}

pub fn copy_access(original: &Path, file: &File) -> io::Result<()> {
    let mut descriptor = vec![0_u32; LONGEST_SECURITY_DESCRIPTOR as usize / size_of::<u32>()];
    let (name, descriptor) = (wide(original), descriptor.as_mut_ptr().cast());
    let sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    // SAFETY: the buffer is as long as we say, and the new handle has no other owner.
    unsafe {
        let length = LONGEST_SECURITY_DESCRIPTOR;
        checked(GetFileSecurityW(name.as_ptr(), DACL_SECURITY_INFORMATION, descriptor, length, &mut 0))?;
        let handle = HandleOrInvalid::from_raw_handle(ReOpenFile(file.as_raw_handle(), WRITE_DAC, sharing, 0));
        let handle = OwnedHandle::try_from(handle).map_err(|_| io::Error::last_os_error())?;
        checked(SetKernelObjectSecurity(handle.as_raw_handle(), DACL_SECURITY_INFORMATION, descriptor))
    }
}

pub fn unnamed_file(_folder: &Path) -> Option<File> {
    None
}

pub fn give_name(_file: &File, _name: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
