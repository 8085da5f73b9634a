//! Connection settings, from the URL and then the environment, as psql takes them.

use super::connection::Driver;
use super::wait::Waiter;
use super::{Fault, tls};
use crate::error::{Error, Result};
use crate::store::PATIENCE;
use percent_encoding::percent_decode_str;
use std::time::Duration;
use tokio_postgres::config::{Host, SslMode};
use tokio_postgres::{Client, Config};
use tokio_postgres_rustls::MakeRustlsConnect;

pub struct Address {
    /// The URL without its password and options.
    pub name: String,
    config: Config,
    tls: MakeRustlsConnect,
    /// The ways to connect, in the order to try them.
    modes: &'static [SslMode],
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

impl Address {
    pub fn parse(url: &str) -> Result<Self> {
        // The crate knows neither the verifying modes nor root certificates, so they are taken out.
        let (base, query) = url.split_once('?').unwrap_or((url, ""));
        let (mut mode, mut root) = (variable("PGSSLMODE"), variable("PGSSLROOTCERT"));
        let mut options = Vec::new();
        for option in query.split('&').filter(|option| !option.is_empty()) {
            let decoded = |value| Some(percent_decode_str(value).decode_utf8_lossy().into_owned());
            match option.split_once('=') {
                Some(("sslmode", value)) => mode = decoded(value),
                Some(("sslrootcert", value)) => root = decoded(value),
                _ => options.push(option),
            }
        }
        // The reason is left out, as it may quote part of a password; and after an unescaped
        // character, the rest of a password would pass for a host or database in messages.
        let config = format!("{}?{}", with_port(base), options.join("&")).parse::<Config>().ok();
        let is_sound =
            base.matches('@').count() <= 1 && (base.contains('@') || !is_cut_short(query));
        let mut config = config.filter(|_| is_sound).ok_or_else(|| {
            Error::new("the PostgreSQL URL is not well formed, or has an unknown option").help(
                "write postgres://USER@HOST:PORT/DATABASE?sslmode=MODE, and put the password in \
                 PGPASSWORD",
            )
        })?;
        fill_in(&mut config)?;
        let system = root.as_deref() == Some("system");
        let mode = mode.unwrap_or_else(|| if system { "verify-full" } else { "prefer" }.into());
        let (modes, check): (&[_], _) = match mode.as_str() {
            // No other mode has a use on a Unix socket.
            _ if !matches!(config.get_hosts(), [Host::Tcp(_), ..]) => {
                (&[SslMode::Disable], tls::Check::Nothing)
            }
            "disable" => (&[SslMode::Disable], tls::Check::Nothing),
            "allow" => (&[SslMode::Disable, SslMode::Require], tls::Check::IssuerIfKnown),
            "prefer" => (&[SslMode::Prefer, SslMode::Disable], tls::Check::IssuerIfKnown),
            "require" => (&[SslMode::Require], tls::Check::IssuerIfKnown),
            "verify-ca" => (&[SslMode::Require], tls::Check::Issuer),
            "verify-full" => (&[SslMode::Require], tls::Check::IssuerAndName),
            _ => {
                return Err(Error::new(format!("unknown sslmode {}", crate::text::quoted(&mode)))
                    .help("use disable, allow, prefer, require, verify-ca or verify-full"));
            }
        };
        let tls = MakeRustlsConnect::new(tls::config(check, root)?);
        Ok(Self { name: name(&config), config, tls, modes })
    }

    pub fn connect(&self, waiter: &Waiter) -> Result<(Client, Driver)> {
        let mut reasons = Vec::new();
        let hosts = self.config.get_hosts().len() as u32;
        let limit = self.config.get_connect_timeout().unwrap_or(&PATIENCE).saturating_mul(hosts);
        for &mode in self.modes {
            let mut config = self.config.clone();
            config.ssl_mode(mode);
            match waiter.wait(limit, || 0, async { Ok(config.connect(self.tls.clone()).await?) }) {
                Ok((client, driver)) => return Ok((client, Box::pin(driver))),
                Err(Fault::Interrupted) => return Err(Error::interrupted()),
                Err(fault @ Fault::Silent(_)) => {
                    reasons.push(fault.to_string());
                    break;
                }
                Err(fault) => reasons.push(fault.to_string()),
            }
            if reasons.last().is_some_and(|reason| reason.starts_with("error connecting")) {
                break;
            }
        }
        reasons.dedup();
        Err(Error::new(format!("cannot connect to {}: {}", self.name, reasons.join("; then "))))
    }
}

/// The crate gives a host without a port 5432 at once, so PGPORT has to go into the URL.
fn with_port(base: &str) -> String {
    let start = base.find('@').or_else(|| Some(base.find("://")? + 2)).map_or(0, |at| at + 1);
    let end = base[start..].find('/').map_or(base.len(), |slash| start + slash);
    let host = &base[start..end];
    match variable("PGPORT") {
        Some(port) if !host.is_empty() && (!host.contains(':') || host.ends_with(']')) => {
            format!("{}:{port}{}", &base[..end], &base[end..])
        }
        _ => base.into(),
    }
}

/// Whether the first `?` of a URL stood inside its password.
fn is_cut_short(query: &str) -> bool {
    query.split('=').next().is_some_and(|key| key.contains('@'))
}

fn fill_in(config: &mut Config) -> Result<()> {
    if config.get_hosts().is_empty() {
        config.host(variable("PGHOST").unwrap_or_else(|| "localhost".into()));
    }
    if let ([], Some(port)) = (config.get_ports(), variable("PGPORT")) {
        config.port(port.parse().map_err(|_| Error::new("PGPORT is not a port number"))?);
    }
    if let (None, Some(user)) = (config.get_user(), variable("PGUSER")) {
        config.user(&user);
    }
    if let (None, Some(password)) = (config.get_password(), variable("PGPASSWORD")) {
        config.password(password);
    }
    if let (None, Some(database)) = (config.get_dbname(), variable("PGDATABASE")) {
        config.dbname(&database);
    }
    if config.get_connect_timeout().is_none() {
        config.connect_timeout(PATIENCE);
    }
    // A cable that was pulled gives no error by itself.
    config.keepalives_idle(PATIENCE).keepalives_interval(Duration::from_secs(5));
    config.tcp_user_timeout(3 * PATIENCE).application_name("oddlot");
    Ok(())
}

fn name(config: &Config) -> String {
    let user = config.get_user().map(|user| format!("{user}@")).unwrap_or_default();
    let host = match config.get_hosts().first() {
        Some(Host::Tcp(host)) => host.clone(),
        #[cfg(unix)]
        Some(Host::Unix(folder)) => folder.display().to_string(),
        None => String::new(),
    };
    let port = config.get_ports().first().unwrap_or(&5432);
    format!("postgres://{user}{host}:{port}/{}", config.get_dbname().unwrap_or_default())
}
