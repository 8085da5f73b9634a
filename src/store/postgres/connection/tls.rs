//! The TLS options. They use OpenSSL, as psql does, so that both accept the same certificates.
//! rustls refuses even the certificates that PostgreSQL's manual says how to make.

use super::options::ConnectionOptions;
use crate::error::{Error, Result};
use openssl::pkey::PKey;
use openssl::ssl::{
    SslContext, SslContextBuilder, SslFiletype, SslMethod, SslMode, SslVerifyMode, SslVersion,
};
use openssl::x509::X509;
use openssl::x509::store::{X509Lookup, X509StoreBuilder};
use openssl::x509::verify::X509VerifyFlags;
use std::fmt::Display;
use std::path::PathBuf;
use tokio_postgres::config::SslNegotiation;

/// Links Windows' `bcrypt`, which OpenSSL needs for random numbers but `openssl-sys` does not link.
#[cfg(windows)]
#[allow(unsafe_code)]
mod bcrypt {
    #[link(name = "bcrypt")]
    unsafe extern "system" {
        fn BCryptGenRandom(algorithm: usize, bytes: *mut u8, length: u32, flags: u32) -> i32;
    }

    /// Forces the symbol to be linked. MinGW's linker may reach `bcrypt` before OpenSSL, and keeps
    /// only the symbols that are referenced by then.
    #[used]
    static WANTED: unsafe extern "system" fn(usize, *mut u8, u32, u32) -> i32 = BCryptGenRandom;
}

/// `sslmode`, from the weakest to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum TlsMode {
    Allow,
    Prefer,
    Require,
    VerifyCa,
    VerifyFull,
}

pub struct Tls {
    pub mode: TlsMode,
    pub negotiation: SslNegotiation,
    /// Whether to send the host's name to the server (SNI).
    pub sends_name: bool,
    pub context: SslContext,
}

impl Tls {
    /// `None` for `sslmode=disable`, and when every host is a Unix socket. Options that contradict
    /// each other are refused even then, as psql refuses them.
    pub fn new(options: &ConnectionOptions, uses_network: bool) -> Result<Option<Self>> {
        let modes = [
            ("disable", None),
            ("allow", Some(TlsMode::Allow)),
            ("prefer", Some(TlsMode::Prefer)),
            ("require", Some(TlsMode::Require)),
            ("verify-ca", Some(TlsMode::VerifyCa)),
            ("verify-full", Some(TlsMode::VerifyFull)),
        ];
        let trusts_system = options.text("sslrootcert")? == Some("system");
        let usual = if trusts_system { TlsMode::VerifyFull } else { TlsMode::Prefer };
        let mode = options.choice("sslmode", &modes)?.unwrap_or(Some(usual));
        if trusts_system && mode != Some(TlsMode::VerifyFull) {
            return Err(options
                .wrong("sslmode", "verify-full when sslrootcert is `system`")
                .help("add sslmode=verify-full to the URL, or leave sslrootcert out"));
        }
        let ways = [("postgres", SslNegotiation::Postgres), ("direct", SslNegotiation::Direct)];
        let negotiation = options.choice("sslnegotiation", &ways)?;
        if negotiation == Some(SslNegotiation::Direct) && mode < Some(TlsMode::Require) {
            return Err(Error::new("sslnegotiation=direct needs sslmode=require or stronger"));
        }
        let (oldest, newest) = versions(options)?;
        let Some(mode) = mode.filter(|_| uses_network) else { return Ok(None) };
        let mut context = SslContext::builder(SslMethod::tls_client())?;
        // A write that would block is retried later, from a buffer that may have grown and moved.
        context.set_mode(SslMode::ACCEPT_MOVING_WRITE_BUFFER | SslMode::ENABLE_PARTIAL_WRITE);
        context.set_alpn_protos(b"\x0apostgresql")?;
        context.set_min_proto_version(Some(oldest))?;
        context.set_max_proto_version(newest)?;
        if trusts_system {
            trust_system(&mut context)?;
        } else {
            trust_file(&mut context, mode, options)?;
        }
        identify_client(&mut context, options)?;
        Ok(Some(Self {
            mode,
            negotiation: negotiation.unwrap_or(SslNegotiation::Postgres),
            sends_name: options.text("sslsni")?.is_none_or(|value| value.starts_with('1')),
            context: context.build(),
        }))
    }
}

/// The oldest version of TLS that may be used, and the newest if there is a limit.
fn versions(options: &ConnectionOptions) -> Result<(SslVersion, Option<SslVersion>)> {
    let versions = [
        ("TLSv1", (0, SslVersion::TLS1)),
        ("TLSv1.1", (1, SslVersion::TLS1_1)),
        ("TLSv1.2", (2, SslVersion::TLS1_2)),
        ("TLSv1.3", (3, SslVersion::TLS1_3)),
    ];
    let oldest = options.choice("ssl_min_protocol_version", &versions)?.unwrap_or(versions[2].1);
    let newest = options.choice("ssl_max_protocol_version", &versions)?;
    if newest.is_some_and(|newest| newest.0 < oldest.0) {
        return Err(options.wrong("ssl_max_protocol_version", "at least ssl_min_protocol_version"));
    }
    Ok((oldest.1, newest.map(|(_, version)| version)))
}

fn trust_system(context: &mut SslContextBuilder) -> Result<()> {
    let mut store = X509StoreBuilder::new()?;
    // OpenSSL's own search does not know where Windows and macOS keep their root certificates.
    for root in rustls_native_certs::load_native_certs().certs {
        if let Ok(root) = X509::from_der(&root) {
            store.add_cert(root)?;
        }
    }
    trust(context, store)
}

/// Trusts the file of root certificates. If that file exists, the issuer is checked in every mode.
/// The `verify-` modes fail without it.
fn trust_file(
    context: &mut SslContextBuilder,
    mode: TlsMode,
    options: &ConnectionOptions,
) -> Result<()> {
    let roots = PemFile::new(options, "sslrootcert", "root certificate", "root.crt")?;
    if mode < TlsMode::VerifyCa && !roots.path.exists() {
        return Ok(());
    }
    let advice = "name its file with sslrootcert=FILE, or use sslrootcert=system";
    let mut store = X509StoreBuilder::new()?;
    for root in roots.certificates().map_err(|error| error.help(advice))? {
        store.add_cert(root)?;
    }
    let revoked = PemFile::new(options, "sslcrl", "list of revoked certificates", "root.crl")?;
    if revoked.path.exists() {
        let path = revoked.path.to_str().ok_or_else(|| revoked.error("its name is not UTF-8"))?;
        let loaded = store.add_lookup(X509Lookup::file())?.load_crl_file(path, SslFiletype::PEM);
        loaded.map_err(|_| revoked.error("it is not in PEM format"))?;
        store.set_flags(X509VerifyFlags::CRL_CHECK | X509VerifyFlags::CRL_CHECK_ALL)?;
    }
    trust(context, store)
}

fn trust(context: &mut SslContextBuilder, mut store: X509StoreBuilder) -> Result<()> {
    // Trust any certificate that the user names, even if it is not a root.
    store.set_flags(X509VerifyFlags::PARTIAL_CHAIN)?;
    context.set_cert_store(store.build());
    context.set_verify(SslVerifyMode::PEER);
    Ok(())
}

fn identify_client(context: &mut SslContextBuilder, options: &ConnectionOptions) -> Result<()> {
    let chain = PemFile::new(options, "sslcert", "client certificate", "postgresql.crt")?;
    if !chain.path.exists() {
        return Ok(());
    }
    for (index, certificate) in chain.certificates()?.into_iter().enumerate() {
        let added = match index {
            0 => context.set_certificate(&certificate),
            _ => context.add_extra_chain_cert(certificate),
        };
        added.map_err(|error| chain.error(error))?;
    }
    let file = PemFile::new(options, "sslkey", "client's key", "postgresql.key")?;
    let pem = file.read()?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        let details = file.path.metadata()?;
        // As in psql, a key that root owns may be readable by its group.
        let forbidden = if details.uid() == 0 { 0o037 } else { 0o077 };
        if details.mode() & forbidden != 0 {
            return Err(file.error("others have access to it").help("run `chmod 600` on it"));
        }
    }
    let password = options.text("sslpassword")?.unwrap_or_default();
    let key = PKey::private_key_from_pem_passphrase(&pem, password.as_bytes());
    let key = key.map_err(|_| file.error("it is not in PEM format, or sslpassword is wrong"))?;
    let fits = context.set_private_key(&key).and_then(|()| context.check_private_key());
    fits.map_err(|_| file.error("it does not belong to sslcert"))
}

/// The file that an option names, or else the one in psql's own folder.
struct PemFile {
    option: &'static str,
    purpose: &'static str,
    path: PathBuf,
}

impl PemFile {
    fn new(
        options: &ConnectionOptions,
        option: &'static str,
        purpose: &'static str,
        usual: &str,
    ) -> Result<Self> {
        let folder = if cfg!(windows) {
            std::env::var_os("APPDATA").map(|data| PathBuf::from(data).join("postgresql"))
        } else {
            std::env::home_dir().map(|home| home.join(".postgresql"))
        };
        let usual = folder.map(|folder| folder.join(usual));
        let path = options.text(option)?.map(PathBuf::from).or(usual);
        Ok(Self { option, purpose, path: path.unwrap_or_default() })
    }

    fn read(&self) -> Result<Vec<u8>> {
        std::fs::read(&self.path).map_err(|error| self.error(error))
    }

    fn certificates(&self) -> Result<Vec<X509>> {
        let found = X509::stack_from_pem(&self.read()?).ok().filter(|found| !found.is_empty());
        found.ok_or_else(|| self.error("it holds no certificate in PEM format"))
    }

    fn error(&self, reason: impl Display) -> Error {
        let Self { option, purpose, path } = self;
        Error::new(format!("cannot use the {purpose} {} ({option}): {reason}", path.display()))
    }
}
