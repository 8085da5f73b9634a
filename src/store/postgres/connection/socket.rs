//! Sockets that count their traffic, by which a slow server is told from one that has stopped.

use super::address::Address;
use socket2::SockRef;
use std::cell::Cell;
use std::io;
use std::net::SocketAddr;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

/// Grows whenever bytes move, in either direction.
pub type Traffic = Rc<Cell<u64>>;

pub trait Duplex: AsyncRead + AsyncWrite + Unpin {}

impl<S: AsyncRead + AsyncWrite + Unpin> Duplex for S {}

pub type Socket = Metered<Box<dyn Duplex>>;

pub enum Endpoint {
    Tcp(SocketAddr),
    #[cfg(unix)]
    Unix(std::path::PathBuf),
}

impl Endpoint {
    pub async fn open(&self, address: &Address, traffic: Traffic) -> io::Result<Socket> {
        let stream: Box<dyn Duplex> = match self {
            Self::Tcp(place) => {
                let stream = tokio::net::TcpStream::connect(place).await?;
                stream.set_nodelay(true)?;
                let socket = SockRef::from(&stream);
                if let Some(keepalive) = &address.keepalive {
                    socket.set_tcp_keepalive(keepalive)?;
                }
                #[cfg(target_os = "linux")]
                socket.set_tcp_user_timeout(Some(address.tcp_user_timeout))?;
                Box::new(stream)
            }
            #[cfg(unix)]
            Self::Unix(path) => Box::new(tokio::net::UnixStream::connect(path).await?),
        };
        Ok(Metered { stream, traffic })
    }
}

pub struct Metered<S> {
    pub stream: S,
    pub traffic: Traffic,
}

impl<S> Metered<S> {
    fn count<T>(&self, poll: Poll<T>) -> Poll<T> {
        self.traffic.update(|count| count + u64::from(poll.is_ready()));
        poll
    }
}

impl<S: Duplex> AsyncRead for Metered<S> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        let poll = Pin::new(&mut self.stream).poll_read(context, buffer);
        self.count(poll)
    }
}

impl<S: Duplex> AsyncWrite for Metered<S> {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        let poll = Pin::new(&mut self.stream).poll_write(context, bytes);
        self.count(poll)
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}
