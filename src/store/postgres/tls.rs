//! Checking the server's certificate as psql does.

use crate::error::{Error, Result};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{self, WebPkiSupportedAlgorithms};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime, pem::PemObject};
use rustls::server::ParsedCertificate;
use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme,
};
use std::path::PathBuf;
use std::sync::Arc;
use x509_cert::der::{Decode, oid::ObjectIdentifier};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Check {
    Nothing,
    /// The issuer is checked if there is a file of root certificates.
    IssuerIfKnown,
    Issuer,
    IssuerAndName,
}

pub fn config(check: Check, root: Option<String>) -> Result<ClientConfig> {
    let path = root.clone().map(PathBuf::from).or_else(default_root).unwrap_or_default();
    let trusted = match (check, root.as_deref()) {
        (Check::Nothing, _) => None,
        (Check::IssuerAndName, Some("system")) => {
            Some(rustls_native_certs::load_native_certs().certs)
        }
        (_, Some("system")) => {
            return Err(Error::new("sslrootcert=system needs sslmode=verify-full"));
        }
        (Check::IssuerIfKnown, _) if !path.exists() => None,
        _ => Some(CertificateDer::pem_file_iter(&path).and_then(Iterator::collect).map_err(
            |error| {
                Error::new(format!("cannot read the root certificate {}: {error}", path.display()))
                    .help("name its file with sslrootcert=FILE, or use sslrootcert=system")
            },
        )?),
    };
    #[allow(deprecated, reason = "the default provider needs more build tools than a C compiler")]
    let provider = crypto::ring::default_provider();
    let algorithms = provider.signature_verification_algorithms;
    let verifier = Verifier { trusted, checks_name: check == Check::IssuerAndName, algorithms };
    Ok(ClientConfig::builder_with_provider(provider.into())
        .with_safe_default_protocol_versions()?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(verifier))
        .with_no_client_auth())
}

fn default_root() -> Option<PathBuf> {
    if cfg!(windows) {
        Some(PathBuf::from(std::env::var_os("APPDATA")?).join("postgresql/root.crt"))
    } else {
        Some(std::env::home_dir()?.join(".postgresql/root.crt"))
    }
}

#[derive(Debug)]
struct Verifier {
    /// `None` asks for encryption only.
    trusted: Option<Vec<CertificateDer<'static>>>,
    checks_name: bool,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        intermediates: &[CertificateDer],
        host: &ServerName,
        _: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let Some(trusted) = &self.trusted else { return Ok(ServerCertVerified::assertion()) };
        let parsed = ParsedCertificate::try_from(certificate)?;
        let details = x509_cert::Certificate::from_der(certificate);
        let details = details.map_err(|_| CertificateError::BadEncoding)?.tbs_certificate;
        if trusted.contains(certificate) {
            // A self-signed certificate that is its own root, which rustls alone would refuse.
            let (from, to) = (details.validity.not_before, details.validity.not_after);
            if !(from.to_unix_duration().as_secs()..=to.to_unix_duration().as_secs())
                .contains(&now.as_secs())
            {
                return Err(CertificateError::Expired.into());
            }
        } else {
            let mut roots = RootCertStore::empty();
            roots.add_parsable_certificates(trusted.iter().cloned());
            verify_server_cert_signed_by_trust_anchor(
                &parsed,
                &roots,
                intermediates,
                now,
                self.algorithms.all,
            )?;
        }
        if self.checks_name && !has_only_common_name(&details, &host.to_str()) {
            verify_server_name(&parsed, host)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

/// Whether the certificate lists no alternative names, and its common name is `host`.
fn has_only_common_name(details: &x509_cert::TbsCertificate, host: &str) -> bool {
    const COMMON_NAME: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.5.4.3");
    const ALTERNATIVE_NAMES: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.5.29.17");
    let mut subject = details.subject.0.iter().flat_map(|part| part.0.iter());
    let common_name = subject.find(|attribute| attribute.oid == COMMON_NAME);
    !details.extensions.iter().flatten().any(|extension| extension.extn_id == ALTERNATIVE_NAMES)
        && common_name.is_some_and(|name| name.value.value().eq_ignore_ascii_case(host.as_bytes()))
}
