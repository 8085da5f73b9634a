//! Starting TLS on a socket, and checking that the certificate is the host's.

use super::socket::{Metered, Socket};
use super::tls::{Mode, Tls};
use openssl::hash::MessageDigest;
use openssl::nid::Nid;
use openssl::ssl::{Ssl, SslVerifyMode};
use openssl::x509::{X509Ref, X509VerifyResult};
use std::cell::Cell;
use std::net::IpAddr;
use std::pin::Pin;
use tokio_openssl::SslStream;
use tokio_postgres::tls::{ChannelBinding, TlsConnect, TlsStream};

type Encrypted = Metered<SslStream<Socket>>;
type TlsError = Box<dyn std::error::Error + Send + Sync>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TlsStage {
    NotBegun,
    Begun,
    Done,
}

pub struct Handshake<'a> {
    pub tls: &'a Tls,
    pub host: &'a str,
    /// How far it got, which decides whether plain text may be tried next.
    pub stage: &'a Cell<TlsStage>,
}

impl Handshake<'_> {
    async fn run(self, socket: Socket) -> Result<Encrypted, TlsError> {
        let mut ssl = Ssl::new(&self.tls.context)?;
        if self.tls.sends_name && self.host.parse::<IpAddr>().is_err() {
            ssl.set_hostname(self.host)?;
        }
        let traffic = socket.traffic.clone();
        let mut stream = SslStream::new(ssl, socket)?;
        self.stage.set(TlsStage::Begun);
        if let Err(error) = Pin::new(&mut stream).connect().await {
            let verdict = stream.ssl().verify_result();
            if stream.ssl().verify_mode() == SslVerifyMode::PEER && verdict != X509VerifyResult::OK
            {
                return Err(
                    format!("sslrootcert does not vouch for the certificate: {verdict}").into()
                );
            }
            let reason = error.ssl_error().and_then(|stack| stack.errors().first()?.reason());
            return Err(reason.map_or_else(|| error.to_string(), String::from).into());
        }
        self.stage.set(TlsStage::Done);
        if self.tls.mode == Mode::VerifyFull
            && !stream.ssl().peer_certificate().is_some_and(|found| is_for(&found, self.host))
        {
            let host = self.host;
            return Err(format!(
                "the certificate is not for {host}, as sslmode=verify-full demands"
            )
            .into());
        }
        Ok(Metered { stream, traffic })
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

impl TlsStream for Encrypted {
    /// The certificate's hash, as RFC 5929 defines `tls-server-end-point`.
    fn channel_binding(&self) -> ChannelBinding {
        let hash = self.stream.ssl().peer_certificate().and_then(|certificate| {
            let signature = certificate.signature_algorithm().object().nid();
            let digest = match signature.signature_algorithms()?.digest {
                Nid::MD5 | Nid::SHA1 => MessageDigest::sha256(),
                other => MessageDigest::from_nid(other)?,
            };
            certificate.digest(digest).ok()
        });
        hash.map_or_else(ChannelBinding::none, |hash| {
            ChannelBinding::tls_server_end_point(hash.to_vec())
        })
    }
}

/// psql's rule, which unlike OpenSSL's finds an IP address among the names too. The common name
/// counts only if no alternative name is of the host's kind.
fn is_for(certificate: &X509Ref, host: &str) -> bool {
    let ip = host.parse().ok().map(|ip| match ip {
        IpAddr::V4(ip) => ip.octets().to_vec(),
        IpAddr::V6(ip) => ip.octets().to_vec(),
    });
    let mut has_own_kind = false;
    for name in certificate.subject_alt_names().iter().flatten() {
        if name.dnsname().is_some_and(|pattern| matches(pattern.as_bytes(), host))
            || (ip.is_some() && name.ipaddress() == ip.as_deref())
        {
            return true;
        }
        has_own_kind |=
            if ip.is_some() { name.ipaddress().is_some() } else { name.dnsname().is_some() };
    }
    let common_name = certificate.subject_name().entries_by_nid(Nid::COMMONNAME).next();
    !has_own_kind && common_name.is_some_and(|name| matches(name.data().as_slice(), host))
}

/// A leading `*` stands for one label.
fn matches(pattern: &[u8], host: &str) -> bool {
    match (pattern.strip_prefix(b"*."), host.split_once('.')) {
        (Some(domain @ [_, ..]), Some((label, rest))) => {
            !label.is_empty() && domain.eq_ignore_ascii_case(rest.as_bytes())
        }
        _ => pattern.eq_ignore_ascii_case(host.as_bytes()),
    }
}

#[test]
fn a_star_stands_for_exactly_one_label() {
    assert!(matches(b"*.lot.test", "DB.Lot.test"));
    for host in ["lot.test", ".lot.test", "a.b.lot.test", "db.lot.test.other"] {
        assert!(!matches(b"*.lot.test", host), "{host}");
    }
}
