//! Reading earlier formats. The TOML file, the PostgreSQL tables and the copy of unsaved work share
//! one version number, and numbered steps bring each of them up to it.
//!
//! These must stay true:
//!
//! - A store that any earlier release saved can still be opened, so the step for a released format
//!   never changes.
//! - A store of a newer format is refused and left as it is.
//! - Reading migrates only in memory. The store itself changes at the next save.
//! - Every id that a migration makes is derived from the stored data, so all readers agree on it.

mod fields;
mod json;
mod operations;
pub mod parties;
#[cfg(feature = "postgres")]
pub mod postgres;
pub mod toml;
pub mod unsaved;

pub use fields::OldFields;
#[cfg(feature = "postgres")]
pub use {fields::former_keys, json::read_json};

use crate::error::{Error, Result};
use crate::state::State;

pub const VERSION: i64 = 4;

/// Finishes the migration with the steps that need the whole state. Call it once every record has
/// been read.
pub fn complete(state: &mut State, version: i64) {
    parties::complete(state);
    if version < VERSION {
        parties::give_figures(state);
    }
}

pub fn check_version(version: i64) -> Result<()> {
    match version {
        1..=VERSION => Ok(()),
        ..1 => Err(Error::new(format!("there is no format version {version}"))),
        _ => Err(Error::new(format!(
            "it has format version {version}, newer than version {VERSION} that this oddlot reads"
        ))
        .help("upgrade oddlot; the store was left as it is")),
    }
}
