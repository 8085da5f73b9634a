//! Converts between `file:` URIs and paths.

use super::protocol::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'.').remove(b'-').remove(b'_');

/// Returns `None` for a document that is not a file, such as a new, unsaved document.
pub fn to_path(uri: &str) -> Option<PathBuf> {
    let path = percent_decode_str(uri.strip_prefix("file:")?).decode_utf8().ok()?;
    // RFC 8089 spells a local file as `file:/a`, `file:///a` or `file://localhost/a`. Any other
    // name after `//` is the name of another computer.
    let local = path.strip_prefix("//localhost").or(path.strip_prefix("//"));
    let path = local.filter(|rest| rest.starts_with('/')).unwrap_or(&path);
    let has_drive = cfg!(windows) && !path.starts_with("//");
    Some(if has_drive { path.trim_start_matches('/') } else { path }.into())
}

pub fn of_path(path: &Path) -> Uri {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let path = path.to_string_lossy().replace(MAIN_SEPARATOR, "/");
    let rest = match path.strip_prefix("//") {
        Some(with_computer) => with_computer.into(),
        None => format!("/{}", path.trim_start_matches('/')),
    };
    format!("file://{}", utf8_percent_encode(&rest, ESCAPED))
}

#[cfg(all(test, unix))]
#[test]
fn every_spelling_of_a_local_file_is_one_path() {
    for uri in ["file:///a%20b.cmd", "file:/a%20b.cmd", "file://localhost/a%20b.cmd"] {
        assert_eq!(to_path(uri).unwrap().to_str(), Some("/a b.cmd"));
    }
    assert_eq!(to_path("file://localhost2/a").unwrap().to_str(), Some("//localhost2/a"));
    assert_eq!(to_path("untitled:1"), None);
}
