//! Channel binding, which ties a SCRAM login to the certificate that the server showed.

use openssl::asn1::Asn1Object;
use openssl::hash::MessageDigest;
use openssl::nid::Nid;
use openssl::x509::X509Ref;
use yasna::Tag;

/// The certificate's hash, as RFC 5929 defines `tls-server-end-point`. There is none for a
/// signature that names no hash function, such as Ed25519.
pub fn end_point(certificate: &X509Ref) -> Option<Vec<u8>> {
    let function = match certificate.signature_algorithm().object().nid() {
        Nid::RSASSAPSS => pss_hash_function(&certificate.to_der().ok()?)?,
        signature => signature.signature_algorithms()?.digest,
    };
    let function = match function {
        Nid::MD5 | Nid::SHA1 => MessageDigest::sha256(),
        other => MessageDigest::from_nid(other)?,
    };
    Some(certificate.digest(function).ok()?.to_vec())
}

/// An RSA-PSS signature names its hash function among its parameters (RFC 4055). libpq reads them
/// with `X509_get_signature_info`, which the `openssl` crate does not offer.
fn pss_hash_function(certificate: &[u8]) -> Option<Nid> {
    let algorithm = fields(certificate)?.into_iter().nth(1)?;
    let parameters = fields(&algorithm)?.into_iter().nth(1)?;
    let named = fields(&parameters)?.into_iter().find_map(|field| {
        yasna::parse_der(&field, |it| it.read_tagged(Tag::context(0), |it| it.read_der())).ok()
    });
    // The parameter is left out when it has its default value.
    let Some(named) = named else { return Some(Nid::SHA1) };
    let identifier = yasna::parse_der(fields(&named)?.first()?, |it| it.read_oid()).ok()?;
    Some(Asn1Object::from_str(&identifier.to_string()).ok()?.nid())
}

/// The fields of an ASN.1 sequence, each still encoded.
fn fields(sequence: &[u8]) -> Option<Vec<Vec<u8>>> {
    yasna::parse_ber(sequence, |it| it.collect_sequence_of(|field| field.read_der())).ok()
}
