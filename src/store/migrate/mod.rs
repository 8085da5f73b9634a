//! All that is known about earlier formats. The TOML file, the PostgreSQL tables and the copy of
//! unsaved work share one version, and each is brought up to it by numbered steps.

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

/// Supplies what no single record could, once all of a store has been read.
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
