//! Trying each address of each host, with TLS and without, until one lets us in.

use super::Fault;
use super::address::{Address, ServerHost};
use super::handshake::{Handshake, TlsStage};
use super::link::{Driver, Link};
use super::socket::{Endpoint, Traffic};
use super::tls::Mode;
use super::wait::Waiter;
use crate::error::{Error, Result};
use std::cell::Cell;
use std::hash::{BuildHasher, RandomState};
use std::rc::Rc;
use tokio_postgres::config::SslMode;
use tokio_postgres::{Client, NoTls};

pub fn dial(address: &Address, waiter: &Rc<Waiter>) -> Result<Link> {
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

/// The crate tells these failures apart only by their words.
fn advise(mut error: Error, address: &Address) -> Error {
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
    address: &'a Address,
    waiter: &'a Rc<Waiter>,
    /// Why each attempt before the latest failed.
    reasons: Vec<String>,
}

impl Dialer<'_> {
    fn try_host(&mut self, host: &ServerHost) -> Result<Link, Fault> {
        let mut outcome = Err(Fault::Lost("the host has no address".into()));
        let mut endpoints = self.look_up(host)?.into_iter().peekable();
        while let Some(endpoint) = endpoints.next() {
            outcome = self.try_endpoint(host, &endpoint);
            match &outcome {
                Ok(_) | Err(Fault::Interrupted) => break,
                Err(fault) if endpoints.peek().is_some() => self.reasons.push(fault.to_string()),
                Err(_) => {}
            }
        }
        outcome
    }

    fn look_up(&self, host: &ServerHost) -> Result<Vec<Endpoint>, Fault> {
        #[cfg(unix)]
        if host.is_folder() {
            return Ok(vec![Endpoint::Unix(
                format!("{}/.s.PGSQL.{}", host.name, host.port).into(),
            )]);
        }
        if let Some(ip) = host.ip {
            return Ok(vec![Endpoint::Tcp((ip, host.port).into())]);
        }
        self.waiter.wait(self.address.connect_timeout, None, async {
            Ok(tokio::net::lookup_host((&*host.name, host.port))
                .await?
                .map(Endpoint::Tcp)
                .collect())
        })
    }

    fn try_endpoint(&mut self, host: &ServerHost, endpoint: &Endpoint) -> Result<Link, Fault> {
        let address = self.address;
        let route = Route {
            address,
            host,
            endpoint,
            traffic: Traffic::default(),
            stage: Cell::new(TlsStage::NotBegun),
        };
        let (client, driver) =
            self.waiter.wait(address.connect_timeout, None, route.run(&mut self.reasons))?;
        let waiter = self.waiter.clone();
        let mut link = Link::new(client, driver, route.traffic, waiter, address.answer_timeout);
        if let Some(wanted) = address.wanted
            && !link.query_one(wanted.test(), &[])?.try_get::<_, bool>(0)?
        {
            return Err(Error::new("the server is not what target_session_attrs asks for").into());
        }
        Ok(link)
    }
}

/// One address of one host, and how far the handshake with it has got.
struct Route<'a> {
    address: &'a Address,
    host: &'a ServerHost,
    endpoint: &'a Endpoint,
    traffic: Traffic,
    stage: Cell<TlsStage>,
}

impl Route<'_> {
    async fn run(&self, reasons: &mut Vec<String>) -> Result<(Client, Driver), Fault> {
        let tls = self.address.tls.as_ref().filter(|_| !self.host.is_folder());
        let mode = tls.map(|tls| tls.mode);
        let first = match mode {
            None | Some(Mode::Allow) => SslMode::Disable,
            Some(Mode::Prefer) => SslMode::Prefer,
            Some(Mode::Require | Mode::VerifyCa | Mode::VerifyFull) => SslMode::Require,
        };
        let fault = match self.log_in(first).await {
            Ok(session) => return Ok(session),
            Err(fault) => fault,
        };
        // Only where psql would try the other way too: never for a shortcoming of ours.
        let second = match (mode, self.stage.get(), &fault) {
            // A pooler that demands TLS says so with the code of a lost connection.
            (Some(Mode::Allow), _, Fault::Refused(..) | Fault::Lost(_)) => SslMode::Prefer,
            (Some(Mode::Prefer), TlsStage::Begun, _)
            | (Some(Mode::Prefer), TlsStage::Done, Fault::Refused(..)) => SslMode::Disable,
            _ => return Err(fault),
        };
        reasons.push(fault.to_string());
        self.log_in(second).await
    }

    async fn log_in(&self, mode: SslMode) -> Result<(Client, Driver), Fault> {
        let socket = self.endpoint.open(self.address, self.traffic.clone()).await?;
        let mut login = self.address.login.clone();
        login.ssl_mode(mode);
        let Some(tls) = &self.address.tls else {
            let (client, driver) = login.connect_raw(socket, NoTls).await?;
            return Ok((client, Box::pin(driver)));
        };
        let handshake = Handshake { tls, host: &self.host.name, stage: &self.stage };
        let (client, driver) =
            login.ssl_negotiation(tls.negotiation).connect_raw(socket, handshake).await?;
        Ok((client, Box::pin(driver)))
    }
}
