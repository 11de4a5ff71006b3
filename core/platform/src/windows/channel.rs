//! A local socket, which unlike a pipe can be closed in one direction.

use std::io::{self, ErrorKind, Read, Write};
use std::net::Shutdown;
use std::os::windows::io::{AsRawHandle, AsRawSocket, FromRawSocket, RawSocket};
use std::sync::Arc;
use std::time::Duration;

use socket2::{Domain, SockAddr, Socket, Type};
use windows_sys::Win32::Networking::WinSock::{POLLRDNORM, SOCKET, SOCKET_ERROR, WSAPOLLFD, WSAPoll};

#[derive(Clone)]
pub struct Channel {
    socket: Arc<Socket>,
    read_timeout: Duration,
}

fn new_socket() -> io::Result<Socket> {
    Socket::new(Domain::UNIX, Type::STREAM, None)
}

impl Channel {
    /// Our end and the engine's. Windows has no `socketpair`, so they meet in a temporary folder of the user's.
    pub(super) fn pair(read_timeout: Duration) -> io::Result<(Self, Socket)> {
        let folder = tempfile::tempdir()?;
        let address = SockAddr::unix(folder.path().join("s"))?;
        let (listener, ours) = (new_socket()?, new_socket()?);
        listener.bind(&address)?;
        listener.listen(1)?;
        ours.connect(&address)?;
        Ok((Self { socket: ours.into(), read_timeout }, listener.accept()?.0))
    }

    pub fn try_clone(&self) -> io::Result<Self> {
        Ok(self.clone())
    }

    pub fn shutdown(&self, direction: Shutdown) -> io::Result<()> {
        self.socket.shutdown(direction)
    }
}

pub fn channel(read_timeout: Duration) -> io::Result<Channel> {
    // Making any socket starts Winsock.
    new_socket()?;
    // SAFETY: nothing else reads or closes standard input, and Winsock refuses a handle that is no socket.
    let socket = unsafe { Socket::from_raw_socket(io::stdin().as_raw_handle() as RawSocket) };
    socket.r#type()?;
    Ok(Channel { socket: socket.into(), read_timeout })
}

impl Read for Channel {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // Winsock's own timeout may lose data.
        let mut wait = WSAPOLLFD { fd: self.socket.as_raw_socket() as SOCKET, events: POLLRDNORM, revents: 0 };
        // SAFETY: the list has one entry.
        match unsafe { WSAPoll(&mut wait, 1, self.read_timeout.as_millis() as i32) } {
            SOCKET_ERROR => Err(io::Error::last_os_error()),
            0 => Err(ErrorKind::TimedOut.into()),
            _ => (&*self.socket).read(buffer),
        }
    }
}

impl Write for &Channel {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.socket.send(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
