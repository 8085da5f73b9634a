//! Reading a script from its file.

use crate::error::{Error, Result};
use crate::formats::{disk, encoding};
use crate::limits;
use crate::text::source::Source;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub fn load(path: &Path) -> Result<Arc<Source>> {
    let name = path.strip_prefix(".").unwrap_or(path).to_string_lossy().into_owned();
    encoding::script(name, disk::read(path, limits::FILE)?).map(Arc::new)
}

/// Like `load`, for a script that is only being checked. Refuses a device or a pipe.
pub fn load_ahead(path: &Path) -> Result<Arc<Source>> {
    if disk::is_stream(path) {
        Err(Error::new("this is a device or a pipe, so it cannot be checked"))
    } else {
        load(path)
    }
}

/// The canonical path, which identifies a file however it was named. Falls back to `path` itself.
pub fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}
