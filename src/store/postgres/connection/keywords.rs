//! The names of psql's connection options, each marked as supported, ignored or refused.

use crate::error::Error;
use crate::text;

#[derive(Clone, Copy)]
pub enum Support {
    Supported,
    /// Accepted and ignored, since no value would change what oddlot does.
    Ignored,
    /// Refused, unless it has one of these values, which need no support from oddlot.
    Refused(&'static [&'static str]),
}

use Support::{Ignored, Refused, Supported};

/// Each option's name, the environment variable that supplies its default, and its support.
pub const OPTIONS: &[(&str, Option<&str>, Support)] = &[
    ("host", Some("PGHOST"), Supported),
    ("hostaddr", Some("PGHOSTADDR"), Supported),
    ("port", Some("PGPORT"), Supported),
    ("dbname", Some("PGDATABASE"), Supported),
    ("user", Some("PGUSER"), Supported),
    ("password", Some("PGPASSWORD"), Supported),
    ("options", Some("PGOPTIONS"), Supported),
    ("application_name", Some("PGAPPNAME"), Supported),
    ("fallback_application_name", None, Supported),
    ("connect_timeout", Some("PGCONNECT_TIMEOUT"), Supported),
    ("keepalives", None, Supported),
    ("keepalives_idle", None, Supported),
    ("keepalives_interval", None, Supported),
    ("keepalives_count", None, Supported),
    ("tcp_user_timeout", None, Supported),
    ("target_session_attrs", Some("PGTARGETSESSIONATTRS"), Supported),
    ("load_balance_hosts", Some("PGLOADBALANCEHOSTS"), Supported),
    ("channel_binding", Some("PGCHANNELBINDING"), Supported),
    ("sslmode", Some("PGSSLMODE"), Supported),
    ("sslnegotiation", Some("PGSSLNEGOTIATION"), Supported),
    ("sslrootcert", Some("PGSSLROOTCERT"), Supported),
    ("sslcrl", Some("PGSSLCRL"), Supported),
    ("sslcert", Some("PGSSLCERT"), Supported),
    ("sslkey", Some("PGSSLKEY"), Supported),
    ("sslpassword", None, Supported),
    ("sslsni", Some("PGSSLSNI"), Supported),
    ("ssl_min_protocol_version", Some("PGSSLMINPROTOCOLVERSION"), Supported),
    ("ssl_max_protocol_version", Some("PGSSLMAXPROTOCOLVERSION"), Supported),
    // This option is oddlot's own; psql does not have it.
    ("answer_timeout", Some("ODDLOT_ANSWER_TIMEOUT"), Supported),
    // `passfile` matters only if the password is missing, and that error says the file is not read.
    ("passfile", None, Ignored),
    ("client_encoding", None, Ignored),
    ("sslcompression", None, Ignored),
    ("krbsrvname", None, Ignored),
    ("gsslib", None, Ignored),
    ("gssdelegation", None, Ignored),
    ("gssencmode", Some("PGGSSENCMODE"), Refused(&["disable", "prefer"])),
    ("sslcertmode", Some("PGSSLCERTMODE"), Refused(&["allow"])),
    ("min_protocol_version", Some("PGMINPROTOCOLVERSION"), Refused(&["3.0"])),
    ("replication", None, Refused(&["0", "off", "false", "no"])),
    ("service", Some("PGSERVICE"), Refused(&[])),
    ("sslcrldir", Some("PGSSLCRLDIR"), Refused(&[])),
    ("requirepeer", Some("PGREQUIREPEER"), Refused(&[])),
    ("require_auth", Some("PGREQUIREAUTH"), Refused(&[])),
];

pub fn known(key: &str) -> Option<&'static str> {
    OPTIONS.iter().map(|(name, ..)| *name).find(|name| *name == key)
}

pub fn unknown(key: &str) -> Error {
    Error::new(format!("the PostgreSQL URL has an unknown option {}", text::quoted(key)))
        .help("remove it; docs/postgresql.md lists the options")
}
