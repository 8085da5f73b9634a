//! Opens a connection by trying each address of each host, with or without TLS as `sslmode` allows.

use super::Fault;
use super::address::{ServerAddress, ServerHost};
use super::handshake::{Handshake, TlsStage};
use super::link::Link;
use super::tls::TlsMode;
use super::wait::Waiter;
use crate::error::{Error, Result};
use std::cell::Cell;
use std::hash::{BuildHasher, RandomState};
use std::rc::Rc;
use tokio_postgres::config::SslMode;
use tokio_postgres::{Config, NoTls};

pub fn dial(address: &ServerAddress, waiter: &Rc<Waiter>) -> Result<Link> {
    let mut hosts: Vec<_> = address.hosts.iter().enumerate().collect();
    if address.shuffles {
        let random = RandomState::new();
        hosts.sort_by_key(|(index, _)| random.hash_one(index));
    }
    let mut dialer = Dialer { address, waiter, reasons: Vec::new() };
    for (_, host) in hosts {
        match dialer.try_host(host) {
            Ok(link) => return Ok(link),
            Err(Fault::Interrupted) => return Err(Error::interrupted()),
            Err(fault) => dialer.reasons.push(fault.to_string()),
        }
    }
    dialer.reasons.dedup();
    let reasons = dialer.reasons.join("; then ");
    let error = Error::new(format!("cannot connect to {}: {reasons}", address.name));
    Err(advise(error, address))
}

/// Adds advice to a connection error. `tokio_postgres` distinguishes these failures only by the
/// text of their messages.
fn advise(mut error: Error, address: &ServerAddress) -> Error {
    for (symptom, advice) in [
        ("password missing", "set PGPASSWORD; oddlot reads no .pgpass, passfile or PGPASSFILE"),
        ("channel binding", "channel_binding=require needs TLS and a SCRAM password"),
        ("does not support TLS", "sslmode asks for TLS; set `ssl = on` on the server"),
        ("no answer for", "to wait longer, add connect_timeout=SECONDS to the URL"),
    ] {
        if error.message.contains(symptom) {
            error = error.more_help(advice);
        }
    }
    if cfg!(unix) && !address.is_host_given {
        error =
            error.more_help("no host means localhost; for a socket, add host=/var/run/postgresql");
    }
    error
}

struct Dialer<'a> {
    address: &'a ServerAddress,
    waiter: &'a Rc<Waiter>,
    /// Why each attempt before the latest failed.
    reasons: Vec<String>,
}

impl Dialer<'_> {
    /// Tries each address of one host. The timeout covers the whole login, as in psql.
    /// `tokio_postgres` would time only the TCP connect.
    fn try_host(&mut self, host: &ServerHost) -> Result<Link, Fault> {
        let Self { address, waiter, .. } = *self;
        let mut ips = vec![host.ip];
        if host.ip.is_none() && !host.is_folder() {
            let found = async { Ok(tokio::net::lookup_host((&*host.name, host.port)).await?) };
            let found = waiter.wait(address.connect_timeout, None, found)?;
            ips = found.map(|place| Some(place.ip())).collect();
        }
        let mut outcome = Err(Fault::Lost("the host has no address".into()));
        for (tried, ip) in ips.into_iter().enumerate() {
            match &outcome {
                Ok(_) | Err(Fault::Interrupted) => break,
                Err(fault) => self.reasons.extend((tried > 0).then(|| fault.to_string())),
            }
            let mut config = address.config.clone();
            config.host(&host.name).port(host.port);
            ip.map(|ip| config.hostaddr(ip));
            let link = waiter.wait(address.connect_timeout, None, self.connect(&config, host));
            outcome = link.and_then(|link| check_kind(link, address));
        }
        outcome
    }

    async fn connect(&mut self, config: &Config, host: &ServerHost) -> Result<Link, Fault> {
        let stage = Cell::new(TlsStage::NotBegun);
        let tls = self.address.tls.as_ref().filter(|_| !host.is_folder());
        let handshake = tls.map(|tls| Handshake { tls, host: &host.name, stage: &stage });
        let (waiter, silence) = (self.waiter, self.address.answer_timeout);
        let log_in = async |mode| -> Result<Link, Fault> {
            let mut config = config.clone();
            config.ssl_mode(mode);
            Ok(match handshake {
                Some(handshake) => Link::new(config.connect(handshake).await?, waiter, silence),
                None => Link::new(config.connect(NoTls).await?, waiter, silence),
            })
        };
        let mode = tls.map(|tls| tls.mode);
        let first = match mode {
            None | Some(TlsMode::Allow) => SslMode::Disable,
            Some(TlsMode::Prefer) => SslMode::Prefer,
            Some(TlsMode::Require | TlsMode::VerifyCa | TlsMode::VerifyFull) => SslMode::Require,
        };
        let fault = match log_in(first).await {
            Ok(link) => return Ok(link),
            Err(fault) => fault,
        };
        // Retry with TLS switched on or off only where psql would. Never retry after a failure on
        // our own side.
        let second = match (mode, stage.get(), &fault) {
            // A pooler that requires TLS refuses with the error code of a lost connection.
            (Some(TlsMode::Allow), _, Fault::Refused(..) | Fault::Lost(_)) => SslMode::Prefer,
            (Some(TlsMode::Prefer), TlsStage::Begun, _)
            | (Some(TlsMode::Prefer), TlsStage::Done, Fault::Refused(..)) => SslMode::Disable,
            _ => return Err(fault),
        };
        self.reasons.push(fault.to_string());
        log_in(second).await
    }
}

fn check_kind(mut link: Link, address: &ServerAddress) -> Result<Link, Fault> {
    match address.wanted {
        Some(test) if !link.query_one(&format!("SELECT {test}"), &[])?.try_get::<_, bool>(0)? => {
            Err(Error::new("the server is not what target_session_attrs asks for").into())
        }
        _ => Ok(link),
    }
}
