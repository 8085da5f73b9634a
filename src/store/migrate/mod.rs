//! All that is known about earlier formats. The TOML file, the PostgreSQL tables and the copy of
//! unsaved work share one version, and each is brought up to it by numbered steps.

#[cfg(feature = "postgres")]
pub mod postgres;
pub mod toml;
pub mod unsaved;

use crate::error::{Error, Result};

pub const VERSION: i64 = 3;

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
