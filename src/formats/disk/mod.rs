//! Reads whole files, and writes files so that a failure leaves the old contents in place.
//!
//! These must stay true:
//!
//! - A regular file is replaced by syncing a temporary file and renaming it. After a failure or a
//!   crash, the file has either its old contents or its new ones.
//! - A failed append is undone, if the disk allows that.
//! - On Unix, a replaced file keeps its access, and its temporary file is private until then.
//! - A read-only file is never replaced.
//! - `Destination` and `append` refuse to write to a store, or to a file that is kept with one.

pub mod access;
pub mod stores;
mod temporary;

use crate::error::{Error, Result};
use crate::{limits, text};
use access::Access;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

pub fn read(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let read = || {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        let mut bytes = Vec::new();
        // A pipe or a device reports no size, so the read itself must be limited too.
        if size <= limit as u64 {
            bytes.try_reserve_exact(size as usize)?;
            if file.take(limit as u64 + 1).read_to_end(&mut bytes)? <= limit {
                return Ok(bytes);
            }
        }
        Err(io::Error::other(format!("it is larger than the limit of {}", limits::size(limit))))
    };
    read().map_err(|error| cannot_read(path, &error))
}

pub fn cannot_read(path: &Path, error: &io::Error) -> Error {
    let missing = error.kind() == io::ErrorKind::NotFound;
    cannot("read", path, error).maybe_help(missing.then(|| where_to_look(path)))
}

fn where_to_look(path: &Path) -> String {
    if path.to_string_lossy().contains("://") {
        return "a URL is not a file; to use a server, name it with --store".into();
    }
    let folder = folder_of(path);
    let files = fs::read_dir(folder).into_iter().flatten().flatten().take(10_000);
    let names = files.map(|file| file.file_name().to_string_lossy().into_owned());
    text::did_you_mean(&path.file_name().unwrap_or_default().to_string_lossy(), names)
        .unwrap_or_else(|| {
            // Do not repeat any part of the name. It may contain a secret, which is hidden in
            // messages only when it appears whole.
            match std::env::current_dir() {
                Ok(current) if path.is_relative() => {
                    format!("check the name; the current folder is {}", current.display())
                }
                _ => "check the name".into(),
            }
        })
}

pub fn cannot(verb: &str, path: &Path, error: &io::Error) -> Error {
    // For a folder, Windows reports only that access is denied.
    let is_folder = cfg!(windows) && is_denied(error) && path.is_dir();
    let reason =
        if is_folder { explain(&io::ErrorKind::IsADirectory.into()) } else { explain(error) };
    Error::new(format!("cannot {verb} {}: {reason}", text::visible(&path.to_string_lossy())))
}

pub fn explain(error: &io::Error) -> String {
    use io::ErrorKind::*;
    match error.kind() {
        NotFound => "no such file or folder".into(),
        IsADirectory => "it is a folder".into(),
        StorageFull | QuotaExceeded => "the disk is full (no space left)".into(),
        ReadOnlyFilesystem => "the disk is read-only".into(),
        _ if is_denied(error) => {
            "permission denied: the file or its folder is read-only, private or in use".into()
        }
        _ => error.to_string(),
    }
}

/// Whether access was denied or the file is in use. Windows reports a file in use either as a
/// sharing violation or as a lack of permission.
fn is_denied(error: &io::Error) -> bool {
    const SHARING_VIOLATION: i32 = 32;
    error.kind() == io::ErrorKind::PermissionDenied
        || (cfg!(windows) && error.raw_os_error() == Some(SHARING_VIOLATION))
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The path at the end of any symbolic links. The file there need not exist yet.
pub fn follow_links(path: &Path) -> PathBuf {
    let next = |path: &PathBuf| Some(folder_of(path).join(fs::read_link(path).ok()?));
    let path =
        std::iter::successors(Some(path.to_owned()), next).take(40).last().unwrap_or_default();
    if cfg!(any(windows, target_os = "macos")) { respell(&path).unwrap_or(path) } else { path }
}

/// Spells a file's name as the disk does. This is for systems that ignore letter case, where
/// `LOT.TOML` and `lot.toml` are the same file.
fn respell(path: &Path) -> Option<PathBuf> {
    if folder_of(path).exists() {
        return Some(path.with_file_name(path.canonicalize().ok()?.file_name()?));
    }
    // The folder is missing for now. Spell it as `canonicalize` will once it exists. Otherwise work
    // that could not be saved there would not be found again.
    let path = std::path::absolute(path).ok()?;
    let present = path.ancestors().find(|folder| folder.exists())?;
    Some(present.canonicalize().ok()?.join(path.strip_prefix(present).ok()?))
}

pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// Replaces the contents of `path`. After a failure or a crash, the file has its old contents.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    Destination::ordinary(path).replace(bytes)
}

/// A file that is about to be written, and the access to give it if it is new. An existing file
/// keeps its own access.
pub struct Destination<'a> {
    pub path: &'a Path,
    access: Option<Access>,
}

impl<'a> Destination<'a> {
    pub fn ordinary(path: &'a Path) -> Self {
        Self { path, access: None }
    }

    /// A destination for costs or customers' details. A new file gets the same access as the
    /// store's file, or is private if the store is not a file.
    pub fn confidential(path: &'a Path, store: Option<Access>) -> Self {
        Self { path, access: Some(store.map_or_else(Access::private, Access::writable)) }
    }

    /// Replaces the file's contents. After a failure or a crash, the file has its old contents.
    pub fn replace(&self, bytes: &[u8]) -> Result<()> {
        self.replace_by(|output| output.write_all(bytes))
    }

    /// Like `replace`, but `fill` writes the contents.
    pub fn replace_by(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let path = self.path;
        write_unless_store(path, fill, |fill| {
            // A device or a pipe cannot be replaced, so write to it directly.
            if is_special(path) {
                return fill(&mut File::options().append(true).open(path)?);
            }
            refuse_read_only(path)?;
            let target = follow_links(path);
            let own = Access::of(path);
            let (mut file, temporary) =
                temporary::create(folder_of(&target), own.as_ref().or(self.access.as_ref()))?;
            match (own, &self.access) {
                (Some(own), _) => own.give_to(&file)?,
                // On a disk that cannot hold the store's access, the file stays private.
                (None, Some(access)) => drop(access.give_to(&file)),
                (None, None) => {}
            }
            fill(&mut file)?;
            Replacement { file, target, temporary }.finish()
        })
    }
}

/// Calls `write`, unless `path` belongs to a store. Every file that a user names is written through
/// here, so that no command can harm a store.
fn write_unless_store<Fill: FnOnce(&mut dyn Write) -> io::Result<()>>(
    path: &Path,
    fill: Fill,
    write: impl FnOnce(Fill) -> io::Result<()>,
) -> Result<()> {
    let outcome = match own_stream(path) {
        Some(mut stream) => fill(&mut stream).and_then(|()| stream.flush()),
        None => {
            stores::refuse(path)?;
            write(fill)
        }
    };
    outcome.map_err(|error| cannot("write", path, &error))
}

/// Whether `path` is a pipe or a device. Reading such a file could wait for ever, or use up its
/// contents.
pub fn is_stream(path: &Path) -> bool {
    is_special(path) && !path.is_dir()
}

pub fn expand_home(path: &str) -> PathBuf {
    let home = path.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    home.unwrap_or_else(|| path.into())
}

/// The program's standard output or error, if `path` names one. Opening the path afresh would lose
/// the stream's position, or replace the file that the stream is redirected to.
fn own_stream(path: &Path) -> Option<Box<dyn Write>> {
    match path.to_str()? {
        "/dev/stdout" | "/dev/fd/1" | "/proc/self/fd/1" => Some(Box::new(io::stdout())),
        "/dev/stderr" | "/dev/fd/2" | "/proc/self/fd/2" => Some(Box::new(io::stderr())),
        _ => None,
    }
}

/// Whether `path` is anything other than a regular file. Windows has no metadata for a device such
/// as `NUL`, but the device's absolute path starts with `\\.\`.
fn is_special(path: &Path) -> bool {
    let is_device = |path: PathBuf| path.to_string_lossy().starts_with(r"\\.\");
    match path.metadata() {
        Ok(file) => !file.is_file(),
        Err(_) => cfg!(windows) && std::path::absolute(path).is_ok_and(is_device),
    }
}

/// Appends to `path`, and creates the file if needed. After a failure, the file is put back as it
/// was.
pub fn append(path: &Path, bytes: &[u8]) -> Result<()> {
    write_unless_store(
        path,
        |output| output.write_all(bytes),
        |fill| {
            let is_new = path.symlink_metadata().is_err();
            let mut file = File::options().append(true).create(true).open(path)?;
            // On Windows, a device has no length.
            let length = file.metadata().map(|file| file.len());
            fill(&mut file).inspect_err(|_| {
                // On Windows, a file that is open for appending cannot be shortened.
                let shorten = || File::options().write(true).open(path)?.set_len(length?);
                if path.is_file() {
                    let _ = if is_new { fs::remove_file(path) } else { shorten() };
                }
            })
        },
    )
}

/// New contents for a file, which are not in place until `finish`.
pub struct Replacement {
    pub file: File,
    target: PathBuf,
    temporary: tempfile::TempPath,
}

impl Replacement {
    /// Starts a replacement in the file `temporary`. The caller must hold a lock that keeps other
    /// writers from using that name. Without `access`, the file gets the same access as any new
    /// file.
    pub fn new(target: &Path, temporary: PathBuf, access: Option<&Access>) -> io::Result<Self> {
        refuse_read_only(target)?;
        // Remove any file that a killed writer left. If that fails, `create` reports why.
        let _ = fs::remove_file(&temporary);
        let file = create(&temporary, access)?;
        let temporary = tempfile::TempPath::try_from_path(temporary)?;
        access.map_or(Ok(()), |access| access.give_to(&file))?;
        Ok(Self { file, target: follow_links(target), temporary })
    }

    pub fn finish(self) -> io::Result<()> {
        sync(&self.file)?;
        drop(self.file);
        rename(&self.temporary, &self.target)?;
        // Ignore a failure to sync. The rename has already happened, and an error would invite the
        // caller to repeat the write. Some shared drives cannot sync a folder at all.
        let _ = sync_folder(folder_of(&self.target));
        Ok(())
    }
}

pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let patience = if cfg!(windows) { Duration::from_secs(3) } else { Duration::ZERO };
    while_in_use(patience, || fs::rename(from, to))
        .map_err(|error| blame_sticky_folder(folder_of(to), error))
}

/// Creates a new file. A file that will be given an `access` starts private, so that nobody can
/// open it too early.
fn create(path: &Path, access: Option<&Access>) -> io::Result<File> {
    access.map_or_else(|| File::create_new(path), |access| access.create(path))
}

/// Fails if the file is read-only. A rename would otherwise replace such a file.
pub fn refuse_read_only(path: &Path) -> io::Result<()> {
    match path.metadata() {
        Ok(file) if file.permissions().readonly() => Err(io::ErrorKind::PermissionDenied.into()),
        _ => Ok(()),
    }
}

/// Flushes a file to the disk. On macOS, `sync_all` asks for more than a shared drive supports, so
/// this falls back to a plain `fsync`.
pub fn sync(file: &File) -> io::Result<()> {
    match file.sync_all() {
        #[cfg(unix)]
        Err(error) if error.raw_os_error() == Some(rustix::io::Errno::NOTSUP.raw_os_error()) => {
            Ok(rustix::fs::fsync(file)?)
        }
        outcome => outcome,
    }
}

fn blame_sticky_folder(folder: &Path, error: io::Error) -> io::Error {
    #[cfg(unix)]
    let is_sticky = |it: fs::Metadata| std::os::unix::fs::MetadataExt::mode(&it) & 0o1000 != 0;
    #[cfg(not(unix))]
    let is_sticky = |_| false;
    if !is_denied(&error) || !folder.metadata().is_ok_and(is_sticky) {
        return error;
    }
    io::Error::other(
        "its folder is sticky, so only the file's owner may replace it; share it in another folder",
    )
}

fn sync_folder(folder: &Path) -> io::Result<()> {
    let mut options = File::options();
    #[cfg(windows)]
    {
        // Windows needs this flag to open a folder, and syncs only a handle that is open for
        // writing.
        const BACKUP_SEMANTICS: u32 = 0x0200_0000;
        std::os::windows::fs::OpenOptionsExt::custom_flags(options.write(true), BACKUP_SEMANTICS);
    }
    sync(&options.read(true).open(folder)?)
}

/// Repeats `attempt` while the file is in use, for up to `patience`. Windows refuses to replace a
/// file that another writer, a virus scanner or an indexer has open, which usually lasts only a
/// moment.
fn while_in_use(patience: Duration, mut attempt: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    let mut waited = Duration::ZERO;
    loop {
        match attempt() {
            Err(error) if waited < patience && is_denied(&error) => {
                let pause = waited.clamp(Duration::from_millis(1), Duration::from_millis(50));
                std::thread::sleep(pause);
                waited += pause;
            }
            outcome => return outcome,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use io::ErrorKind::{NotFound, PermissionDenied};

    #[test]
    fn a_file_may_be_as_large_as_the_limit() {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, "12345").unwrap();
        assert_eq!(read(file.path(), 5).unwrap(), b"12345");
        assert!(read(file.path(), 4).unwrap_err().message.contains("larger than the limit"));
    }

    #[test]
    fn only_a_file_in_use_is_waited_for_and_not_for_ever() {
        let attempts = |failures: usize, kind: io::ErrorKind| {
            let mut made = 0;
            let outcome = while_in_use(Duration::from_millis(8), || {
                made += 1;
                if made <= failures { Err(kind.into()) } else { Ok(()) }
            });
            (made, outcome.is_ok())
        };
        assert_eq!(attempts(3, PermissionDenied), (4, true));
        assert_eq!(attempts(usize::MAX, PermissionDenied), (5, false));
        assert_eq!(attempts(3, NotFound), (1, false));
    }
}
