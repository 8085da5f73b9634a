//! Decides whether a store's location names a file or a server, and opens the store.

use super::{Store, toml};
use crate::error::{Error, Result};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// Whether `location` looks meant for a server, even if it is mistyped. Such text must never become
/// the name of a file, since it may hold a password.
pub fn is_server(location: &str) -> bool {
    const KEYWORDS: [&str; 8] =
        ["host", "hostaddr", "port", "dbname", "user", "password", "service", "sslmode"];
    let location = location.trim_start().to_ascii_lowercase();
    let before = |mark| location.split_once(mark).map_or("", |(before, _)| before);
    let ends_in_keyword = |text: &str| {
        text.split_whitespace().next_back().is_some_and(|word| KEYWORDS.contains(&word))
    };
    location.contains("://")
        || location.contains("password=")
        || before(':').starts_with("postgres")
        || (location.contains(['@'])
            && before('@').contains(':')
            && !before('@').contains(['/', '\\']))
        || location.rsplit('=').skip(1).any(ends_in_keyword)
}

pub(super) fn open(location: &str, cancel: &Arc<AtomicBool>) -> Result<Box<dyn Store>> {
    if !is_server(location) {
        return Ok(Box::new(toml::FileStore::new(location.into(), cancel.clone())));
    }
    let is_url = location.starts_with("postgres://") || location.starts_with("postgresql://");
    let first_key = location.split_once('=').map(|(key, _)| key.trim());
    let is_list =
        first_key.is_some_and(|key| key.chars().all(|c| c.is_ascii_lowercase() || c == '_'));
    if !is_url && !is_list {
        return Err(Error::new("this is neither a file nor a PostgreSQL server").help(
            "give the path of a TOML file, a URL such as postgres://USER@HOST/DATABASE, or \
             'host=HOST dbname=DATABASE'",
        ));
    }
    #[cfg(feature = "postgres")]
    return Ok(Box::new(super::postgres::PostgresStore::new(location, cancel.clone())?));
    #[cfg(not(feature = "postgres"))]
    Err(Error::new("this build of oddlot has no PostgreSQL support")
        .help("in oddlot's source folder, run `cargo install --path . --features postgres`"))
}

/// Whether `file` is the store at `location`, or one of the files that oddlot keeps beside it.
pub fn is_file_of(location: &str, file: &Path) -> bool {
    !is_server(location) && toml::is_part_of(&toml::identity(location.as_ref()), file)
}
