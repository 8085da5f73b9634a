//! The ways in which a request to the server fails, and what to tell the user of each.

use crate::error::Error;
use crate::store::PATIENCE;
use std::error::Error as _;
use std::time::Duration;
use tokio_postgres::error::SqlState;

pub enum Fault {
    /// The server answered with an error, so the statement had no effect.
    Refused(SqlState, String),
    /// The connection broke. What was under way may or may not have taken effect.
    Lost(String),
    /// Like `Lost`, but we gave up after the server was silent for this long.
    Silent(Duration),
    /// Like `Lost`, but we gave up because of Ctrl-C.
    Interrupted,
    /// The server answered, but its data cannot be used.
    Data(Error),
}

impl Fault {
    pub fn into_error(self, store: &str) -> Error {
        match self {
            Self::Refused(ref code, ref reason) => {
                Error::new(format!("the store {store} refused: {self}"))
                    .maybe_help(advice(code, reason).map(String::from))
            }
            Self::Lost(_) => Error::new(format!("lost the connection to {store}: {self}")),
            Self::Silent(_) => {
                Self::Lost(format!("{self} (ODDLOT_ANSWER_TIMEOUT)")).into_error(store)
            }
            Self::Interrupted => Error::interrupted(),
            Self::Data(error) => error.context(format!("cannot use the store {store}")),
        }
    }
}

fn advice(code: &SqlState, reason: &str) -> Option<&'static str> {
    const SCHEMA: &str = "the user needs a schema to keep oddlot's tables in: have the \
        database's owner run `GRANT USAGE, CREATE ON SCHEMA public TO your_user` in this database";
    const TABLES: &str = "oddlot's tables belong to another user: connect as that user, or have \
        an administrator run `GRANT that_user TO your_user`";
    match *code {
        SqlState::INVALID_SCHEMA_NAME => Some(SCHEMA),
        // The server may speak any language, but it does not translate a table's name.
        SqlState::INSUFFICIENT_PRIVILEGE if reason.contains("oddlot_") => Some(TABLES),
        SqlState::INSUFFICIENT_PRIVILEGE => Some(SCHEMA),
        _ => None,
    }
}

impl std::fmt::Display for Fault {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Refused(SqlState::LOCK_NOT_AVAILABLE, _) => {
                write!(f, "another writer has held the lock for {} seconds", PATIENCE.as_secs())
            }
            Self::Refused(_, reason) | Self::Lost(reason) => f.write_str(reason),
            Self::Silent(time) => {
                write!(f, "no answer for {}", crate::text::counted(time.as_secs(), "second"))
            }
            Self::Interrupted => f.write_str("interrupted"),
            Self::Data(error) => f.write_str(&error.message),
        }
    }
}

impl From<tokio_postgres::Error> for Fault {
    fn from(error: tokio_postgres::Error) -> Self {
        if let Some(refusal) = error.as_db_error() {
            let code = refusal.code();
            // Class 57P means that the server is shutting down. Class 08 means that a pooler has
            // lost its connection to the server.
            let is_lost = code.code().starts_with("57P")
                || code.code().starts_with("08")
                || *code == SqlState::IDLE_IN_TRANSACTION_SESSION_TIMEOUT;
            let reason = refusal.message().to_owned();
            return if is_lost { Self::Lost(reason) } else { Self::Refused(code.clone(), reason) };
        }
        // The crate's own messages, such as "error communicating", say little without their causes.
        match error.source() {
            Some(cause) if cause.is::<std::io::Error>() => Self::Lost(format!("{error}: {cause}")),
            Some(cause) => Self::Data(Error::new(format!("{error}: {cause}"))),
            None if error.is_closed() => Self::Lost(error.to_string()),
            None => Self::Data(Error::new(error)),
        }
    }
}

impl From<std::io::Error> for Fault {
    fn from(error: std::io::Error) -> Self {
        Self::Lost(error.to_string())
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Data(error)
    }
}
