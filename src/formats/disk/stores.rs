//! Recognises any oddlot store and the files kept with it, so that nothing is written over them.
//!
//! The store's own reader cannot do this job, because it refuses a damaged or newer store.

use super::follow_links;
use crate::error::{Error, Result};
use crate::formats::encoding;
use crate::text;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use toml::de::{DeTable, DeValue};

/// How many bytes at the start of a file are looked at.
const HEAD: u64 = 16 << 10;

/// Every version of the store starts with these words, unless someone has removed them.
const BANNER: &str = "# The oddlot store.";

/// The endings that are added to a store's name to name the files kept with it. `is_ending` also
/// accepts `.v` or `.damaged` followed by a number.
const ENDINGS: [&str; 9] = [
    ".history",
    ".history.tmp",
    ".bak",
    ".bak.tmp",
    ".bak.next",
    ".lock",
    ".tmp",
    ".new",
    ".damaged",
];

/// Fails if `path` is any store, or a file that is kept with one, by whatever link it is reached.
pub fn refuse(path: &Path) -> Result<()> {
    let is_any_store = names(path).iter().any(|name| is_store(name));
    if !is_any_store && !is_kept_with_a_store(path) {
        return Ok(());
    }
    let name = text::visible(&path.to_string_lossy()).into_owned();
    Err(Error::new(format!("cannot write {name}: it is an oddlot store, or is kept with one"))
        .help("choose another name"))
}

/// Whether `path` is the backup, history, lock or other such file of any store. The file need not
/// exist yet.
pub fn is_kept_with_a_store(path: &Path) -> bool {
    let is_beside_a_store = |name: &PathBuf| {
        let file = name.file_name().unwrap_or_default().to_string_lossy();
        let mut cuts = file.match_indices('.').map(|(at, _)| file.split_at(at));
        cuts.any(|(store, ending)| is_ending(ending) && is_store(&name.with_file_name(store)))
    };
    has_history(path) || names(path).iter().any(is_beside_a_store)
}

/// Whether a store's name followed by `ending` names a file that is kept with that store.
pub fn is_ending(ending: &str) -> bool {
    let ending = match cfg!(any(windows, target_os = "macos")) {
        true => &ending.to_ascii_lowercase(),
        false => ending,
    };
    let unnumbered = ending.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    ENDINGS.contains(&ending) || (unnumbered != ending && [".v", ".damaged"].contains(&unnumbered))
}

/// The names of a file: `path`, the end of its symbolic links, and its hard links in the same
/// folder. A hard link from another folder can be recognised only by the file's contents.
fn names(path: &Path) -> Vec<PathBuf> {
    let real = follow_links(path);
    let mut names = vec![path.to_owned()];
    #[cfg(unix)]
    {
        use std::os::unix::fs::{DirEntryExt, MetadataExt};
        if let Some(file) = real.metadata().ok().filter(|it| it.is_file() && it.nlink() > 1) {
            let entries = super::folder_of(&real).read_dir().into_iter().flatten().flatten();
            names.extend(entries.filter(|it| it.ino() == file.ino()).map(|it| it.path()));
        }
    }
    names.extend((real != path).then_some(real));
    names
}

/// Whether `path` is a store. A store that is empty, missing or unreadable is recognised by the
/// files beside it.
fn is_store(path: &Path) -> bool {
    let beside = |ending| {
        let mut name = path.as_os_str().to_owned();
        name.push(ending);
        PathBuf::from(name)
    };
    let has_store = |path: &Path| head(path).map(|head| is_store_text(&head));
    has_store(path).unwrap_or_else(|_| beside(".lock").exists())
        || has_history(&beside(".history"))
        || (beside(".lock").exists() && has_store(&beside(".bak")).unwrap_or(false))
}

fn has_history(path: &Path) -> bool {
    let first_save = |head: &str| {
        let (receipt, rest) = head.trim_start().strip_prefix(r#"{"save":""#)?.split_once('"')?;
        Some(is_receipt(receipt) && rest.starts_with(r#","after":"#))
    };
    head(path).is_ok_and(|head| first_save(&head) == Some(true))
}

/// Reads the start of a regular file. Anything else gives empty text, because reading a pipe could
/// wait for ever.
fn head(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    if path.is_file() {
        encoding::stream(File::open(path)?.take(HEAD)).read_to_end(&mut bytes)?;
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Whether `head` is the start of a store. Many TOML files have a `version`, so a store without its
/// banner must also have the receipt of its latest save, or else a store's records and no unknown
/// key.
fn is_store_text(head: &str) -> bool {
    if head.starts_with(BANNER) {
        return true;
    } else if !head.contains("version") {
        return false;
    }
    // The head may end in the middle of a line, and the store may be damaged.
    let table = DeTable::parse_recoverable(head).0.into_inner();
    let get = |key| table.get(key).map(|value| value.get_ref());
    let is_number = |value: &DeValue| {
        value.is_integer() || value.as_str().is_some_and(|text| text.parse::<u8>().is_ok())
    };
    let marks: Option<Vec<_>> =
        table.iter().map(|(key, value)| marks_a_store(key.get_ref(), value.get_ref())).collect();
    get("version").is_some_and(is_number)
        && (get("history").and_then(DeValue::as_str).is_some_and(is_receipt)
            || marks.is_some_and(|marks| marks.contains(&true)))
}

/// Whether a top-level key has a value that is evidence of a store. Returns `None` if no store has
/// such a key.
fn marks_a_store(key: &str, value: &DeValue) -> Option<bool> {
    let first = value.as_array().and_then(|records| records.first()?.get_ref().as_table());
    let has = |field: &str| first.is_some_and(|record| record.contains_key(field));
    Some(match key {
        "version" | "history" => false,
        "retired_stock" | "recent_saves" => true,
        "end" => value.as_table().is_some_and(DeTable::is_empty),
        "game" => value.as_table().is_some_and(|game| game.contains_key("dandelions")),
        "items" => has("name") && has("count"),
        "cars" => ["id", "vin", "stock", "make"].into_iter().any(has),
        // These keys are newer than the receipt and `[end]`, so any store that has them is
        // recognised by those.
        "dealers" | "feeds" | "customers" | "closings" | "data" => false,
        _ => return None,
    })
}

fn is_receipt(text: &str) -> bool {
    text.len() == 16 && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}
