//! Starts the engine. The standard library's `Command` would pass it every inheritable handle of the host.

use std::io;
use std::os::windows::io::{AsRawHandle, AsRawSocket, FromRawHandle, OwnedHandle};
use std::os::windows::process::ExitStatusExt;
use std::path::Path;
use std::process::ExitStatus;
use std::ptr::{null, null_mut};
use std::time::Duration;

use windows_sys::Win32::Foundation::{HANDLE, HANDLE_FLAG_INHERIT, SetHandleInformation, WAIT_OBJECT_0};
use windows_sys::Win32::System::Threading::{
    CREATE_NO_WINDOW, CreateProcessW, DeleteProcThreadAttributeList, EXTENDED_STARTUPINFO_PRESENT, GetExitCodeProcess,
    INFINITE, InitializeProcThreadAttributeList, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, PROCESS_INFORMATION,
    STARTF_USESTDHANDLES, STARTUPINFOEXW, TerminateProcess, UpdateProcThreadAttribute, WaitForSingleObject,
};

use super::{Channel, checked, wide};

pub struct Process(OwnedHandle);

impl Process {
    pub fn end(&mut self) -> Option<ExitStatus> {
        let (handle, mut status) = (self.0.as_raw_handle(), 0);
        // SAFETY: the handle is open. A process that has exited already keeps its status.
        let has_ended = unsafe {
            TerminateProcess(handle, 1);
            WaitForSingleObject(handle, INFINITE) == WAIT_OBJECT_0 && GetExitCodeProcess(handle, &mut status) != 0
        };
        has_ended.then(|| ExitStatus::from_raw(status))
    }
}

pub fn spawn(program: &Path, poll: Duration) -> io::Result<(Process, Channel)> {
    let (ours, theirs) = Channel::pair(poll)?;
    let (program, input) = (wide(program.with_added_extension("exe")), theirs.as_raw_socket() as HANDLE);
    let mut startup = STARTUPINFOEXW::default();
    startup.StartupInfo.cb = size_of_val(&startup) as u32;
    startup.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
    startup.StartupInfo.hStdInput = input;
    let mut started = PROCESS_INFORMATION::default();
    // SAFETY: the list has the size that Windows asks for, and it and `input` outlive their use. The two handles that
    // come back have no other owner.
    unsafe {
        checked(SetHandleInformation(input, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT))?;
        let mut size = 0;
        InitializeProcThreadAttributeList(null_mut(), 1, 0, &mut size);
        let mut storage = vec![0_usize; size.div_ceil(size_of::<usize>())];
        let list = storage.as_mut_ptr().cast();
        checked(InitializeProcThreadAttributeList(list, 1, 0, &mut size))?;
        startup.lpAttributeList = list;
        let (attribute, handles) = (PROC_THREAD_ATTRIBUTE_HANDLE_LIST as usize, (&raw const input).cast());
        let listed = UpdateProcThreadAttribute(list, 0, attribute, handles, size_of_val(&input), null_mut(), null());
        // A hidden console of its own also keeps the terminal's Ctrl-C away.
        let flags = CREATE_NO_WINDOW | EXTENDED_STARTUPINFO_PRESENT;
        let (name, startup) = (program.as_ptr(), (&raw const startup).cast());
        let outcome = checked(listed).and_then(|()| {
            checked(CreateProcessW(name, null_mut(), null(), null(), 1, flags, null(), null(), startup, &mut started))
        });
        DeleteProcThreadAttributeList(list);
        outcome?;
        drop(OwnedHandle::from_raw_handle(started.hThread));
        Ok((Process(OwnedHandle::from_raw_handle(started.hProcess)), ours))
    }
}
