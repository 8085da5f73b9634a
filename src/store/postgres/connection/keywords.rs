//! The names of psql's connection options. Each is either heeded, or has no bearing on oddlot, or
//! is refused by name.

use crate::error::Error;
use crate::text;

#[derive(Clone, Copy)]
pub enum Support {
    Heeded,
    /// Whatever its value, oddlot would do the same.
    Moot,
    /// Refused, unless it has one of these values, which ask for nothing.
    Refused(&'static [&'static str]),
}

use Support::{Heeded, Moot, Refused};

/// Each option, and the variable that stands in for it.
pub const OPTIONS: &[(&str, Option<&str>, Support)] = &[
    ("host", Some("PGHOST"), Heeded),
    ("hostaddr", Some("PGHOSTADDR"), Heeded),
    ("port", Some("PGPORT"), Heeded),
    ("dbname", Some("PGDATABASE"), Heeded),
    ("user", Some("PGUSER"), Heeded),
    ("password", Some("PGPASSWORD"), Heeded),
    ("options", Some("PGOPTIONS"), Heeded),
    ("application_name", Some("PGAPPNAME"), Heeded),
    ("fallback_application_name", None, Heeded),
    ("connect_timeout", Some("PGCONNECT_TIMEOUT"), Heeded),
    ("keepalives", None, Heeded),
    ("keepalives_idle", None, Heeded),
    ("keepalives_interval", None, Heeded),
    ("keepalives_count", None, Heeded),
    ("tcp_user_timeout", None, Heeded),
    ("target_session_attrs", Some("PGTARGETSESSIONATTRS"), Heeded),
    ("load_balance_hosts", Some("PGLOADBALANCEHOSTS"), Heeded),
    ("channel_binding", Some("PGCHANNELBINDING"), Heeded),
    ("sslmode", Some("PGSSLMODE"), Heeded),
    ("sslnegotiation", Some("PGSSLNEGOTIATION"), Heeded),
    ("sslrootcert", Some("PGSSLROOTCERT"), Heeded),
    ("sslcrl", Some("PGSSLCRL"), Heeded),
    ("sslcert", Some("PGSSLCERT"), Heeded),
    ("sslkey", Some("PGSSLKEY"), Heeded),
    ("sslpassword", None, Heeded),
    ("sslsni", Some("PGSSLSNI"), Heeded),
    ("ssl_min_protocol_version", Some("PGSSLMINPROTOCOLVERSION"), Heeded),
    ("ssl_max_protocol_version", Some("PGSSLMAXPROTOCOLVERSION"), Heeded),
    // This one is not psql's.
    ("answer_timeout", Some("ODDLOT_ANSWER_TIMEOUT"), Heeded),
    // It matters only when a password is missing, and that error names it.
    ("passfile", None, Moot),
    ("client_encoding", None, Moot),
    ("sslcompression", None, Moot),
    ("krbsrvname", None, Moot),
    ("gsslib", None, Moot),
    ("gssdelegation", None, Moot),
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
