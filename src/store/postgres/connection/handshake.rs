//! Starting TLS on a socket.
//!
//! The `postgres-openssl` crate does this only with an `SslConnector`, which first loads all the
//! system's root certificates: 60 ms at every start, whether or not they are wanted.

use super::binding;
use super::tls::{Tls, TlsMode};
use openssl::nid::Nid;
use openssl::ssl::{Ssl, SslVerifyMode};
use openssl::x509::verify::X509CheckFlags;
use openssl::x509::{X509Ref, X509VerifyResult};
use std::cell::Cell;
use std::io;
use std::pin::Pin;
use std::task::{Context, Poll};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio_openssl::SslStream;
use tokio_postgres::Socket;
use tokio_postgres::tls::{ChannelBinding, MakeTlsConnect, TlsConnect, TlsStream};

type TlsError = Box<dyn std::error::Error + Send + Sync>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TlsStage {
    NotBegun,
    Begun,
    Done,
}

#[derive(Clone, Copy)]
pub struct Handshake<'a> {
    pub tls: &'a Tls,
    pub host: &'a str,
    /// How far the handshake got, which decides whether an unencrypted connection may be tried
    /// next.
    pub stage: &'a Cell<TlsStage>,
}

impl Handshake<'_> {
    async fn run(self, socket: Socket) -> Result<Encrypted, TlsError> {
        let mut ssl = Ssl::new(&self.tls.context)?;
        let ip = self.host.parse().ok();
        if self.tls.sends_name && ip.is_none() {
            ssl.set_hostname(self.host)?;
        }
        if self.tls.mode == TlsMode::VerifyFull {
            // psql takes `*.example.com` for a wildcard, but not `db*.example.com`.
            ssl.param_mut().set_hostflags(X509CheckFlags::NO_PARTIAL_WILDCARDS);
            match ip {
                Some(ip) => ssl.param_mut().set_ip(ip)?,
                None => ssl.param_mut().set_host(self.host)?,
            }
            let host = self.host.to_owned();
            ssl.set_verify_callback(SslVerifyMode::PEER, move |is_valid, check| {
                let is_excused = is_misnamed(check.error())
                    && check.error_depth() == 0
                    && check.current_cert().is_some_and(|it| psql_would_accept(it, &host));
                if is_excused {
                    check.set_error(X509VerifyResult::OK);
                }
                is_valid || is_excused
            });
        }
        let mut stream = SslStream::new(ssl, socket)?;
        self.stage.set(TlsStage::Begun);
        let Err(error) = Pin::new(&mut stream).connect().await else {
            self.stage.set(TlsStage::Done);
            return Ok(Encrypted(stream));
        };
        let verdict = stream.ssl().verify_result();
        let reason = if is_misnamed(verdict) {
            format!("the certificate is not for {}, as sslmode=verify-full demands", self.host)
        } else if stream.ssl().verify_mode() == SslVerifyMode::PEER
            && verdict != X509VerifyResult::OK
        {
            format!("sslrootcert does not vouch for the certificate: {verdict}")
        } else {
            let reason = error.ssl_error().and_then(|stack| stack.errors().first()?.reason());
            reason.map_or_else(|| error.to_string(), String::from)
        };
        Err(reason.into())
    }
}

fn is_misnamed(verdict: X509VerifyResult) -> bool {
    // X509_V_ERR_HOSTNAME_MISMATCH and X509_V_ERR_IP_ADDRESS_MISMATCH.
    matches!(verdict.as_raw(), 62 | 64)
}

/// Whether psql would accept a certificate whose name OpenSSL has rejected.
///
/// psql falls back on the common name if no alternative name is of the host's kind (DNS name or IP
/// address), and PostgreSQL's manual makes such certificates. OpenSSL never falls back for an
/// address, and from version 4.1 does not for a name either.
fn psql_would_accept(certificate: &X509Ref, host: &str) -> bool {
    let is_ip = host.parse::<std::net::IpAddr>().is_ok();
    let others = || certificate.subject_alt_names().into_iter().flatten();
    // psql also accepts an IP address that is written as a DNS name.
    if others().any(|it| it.dnsname() == Some(host)) {
        return true;
    } else if others()
        .any(|it| if is_ip { it.ipaddress().is_some() } else { it.dnsname().is_some() })
    {
        return false;
    }
    let wildcard = host.split_once('.').filter(|_| !is_ip).map(|(_, domain)| format!("*.{domain}"));
    let common = certificate.subject_name().entries_by_nid(Nid::COMMONNAME).next();
    common.is_some_and(|common| {
        let is_common = |name: &str| common.data().as_slice().eq_ignore_ascii_case(name.as_bytes());
        is_common(host) || wildcard.as_deref().is_some_and(is_common)
    })
}

impl MakeTlsConnect<Socket> for Handshake<'_> {
    type Stream = Encrypted;
    type TlsConnect = Self;
    type Error = TlsError;

    fn make_tls_connect(&mut self, _: &str) -> Result<Self, TlsError> {
        Ok(*self)
    }
}

impl<'a> TlsConnect<Socket> for Handshake<'a> {
    type Stream = Encrypted;
    type Error = TlsError;
    type Future = Pin<Box<dyn Future<Output = Result<Encrypted, TlsError>> + 'a>>;

    fn connect(self, socket: Socket) -> Self::Future {
        Box::pin(self.run(socket))
    }
}

pub struct Encrypted(SslStream<Socket>);

impl TlsStream for Encrypted {
    fn channel_binding(&self) -> ChannelBinding {
        let hash = self.0.ssl().peer_certificate().and_then(|it| binding::end_point(&it));
        hash.map_or_else(ChannelBinding::none, ChannelBinding::tls_server_end_point)
    }
}

type Polled<T> = Poll<io::Result<T>>;

impl AsyncRead for Encrypted {
    fn poll_read(mut self: Pin<&mut Self>, task: &mut Context, to: &mut ReadBuf) -> Polled<()> {
        Pin::new(&mut self.0).poll_read(task, to)
    }
}

impl AsyncWrite for Encrypted {
    fn poll_write(mut self: Pin<&mut Self>, task: &mut Context, bytes: &[u8]) -> Polled<usize> {
        Pin::new(&mut self.0).poll_write(task, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, task: &mut Context) -> Polled<()> {
        Pin::new(&mut self.0).poll_flush(task)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, task: &mut Context) -> Polled<()> {
        Pin::new(&mut self.0).poll_shutdown(task)
    }
}
