//! The store as a TOML file, with a lock and a backup beside it.

use super::{News, PATIENCE, Receipt, Store, document};
use crate::error::{Error, Result};
use crate::files::disk;
use crate::source::Source;
use crate::state::{Entry, State};
use crate::{limits, text};
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{io, rc::Rc};

/// How many receipts the file keeps.
const RECEIPTS: usize = 16;

pub struct FileStore {
    path: PathBuf,
    /// The file as last read or written. Its bytes are compared, as times of change are too
    /// coarse, and on a shared drive unreliable.
    known: Option<Vec<u8>>,
    receipts: String,
    keep_receipts: bool,
    lock: Option<File>,
}

impl FileStore {
    pub fn new(path: PathBuf, keep_receipts: bool) -> Self {
        Self { path, known: None, receipts: String::new(), keep_receipts, lock: None }
    }

    /// A file beside the real store, wherever links lead.
    fn beside(&self, ending: &str) -> PathBuf {
        let mut path = disk::follow_links(&self.path).into_os_string();
        path.push(ending);
        path.into()
    }

    fn parse(&self, bytes: &[u8]) -> Result<(State, String)> {
        let backup = self.beside(".bak");
        // A file that was only just made, as by `touch`, holds nothing that could be lost.
        if bytes.is_empty() && !backup.exists() {
            return Ok(Default::default());
        }
        let source = disk::decode_source(self.name(), bytes.to_vec());
        let read =
            |source: Source| document::read(&source.text).map_err(|e| e.within(&Rc::new(source)));
        source.and_then(read).map_err(|error| {
            let or_backup = match backup.exists() {
                true => format!(", or copy {} over it", backup.display()),
                false => String::new(),
            };
            error
                .context(format!("cannot open the store {}", self.name()))
                .help(format!("the file was left as it is; correct it{or_backup}"))
        })
    }

    fn cannot_save(&self, error: impl std::fmt::Display) -> Error {
        Error::new(format!("cannot save to {}: {error}", self.name()))
    }
}

impl Store for FileStore {
    fn name(&self) -> String {
        text::visible(&self.path.to_string_lossy()).into_owned()
    }

    fn identity(&self) -> String {
        let path = disk::follow_links(&self.path);
        let folder = disk::folder_of(&path);
        // The folder may be missing for now, as on a shared drive that is not connected.
        let folder =
            folder.canonicalize().or_else(|_| std::path::absolute(folder)).unwrap_or_default();
        folder.join(path.file_name().unwrap_or_default()).to_string_lossy().into_owned()
    }

    fn exists(&self) -> bool {
        self.known.is_some()
    }

    fn news(&mut self) -> Result<News> {
        // A file that has gone is not taken for a lot that was emptied; a save writes it anew.
        if !self.path.try_exists().unwrap_or(true) {
            self.known = None;
            return Ok(News::Changed(Vec::new()));
        }
        let bytes = disk::read(&self.path, limits::STORE)?;
        if self.known.as_ref() == Some(&bytes) {
            return Ok(News::Changed(Vec::new()));
        }
        let state;
        (state, self.receipts) = self.parse(&bytes)?;
        self.known = Some(bytes);
        Ok(News::Whole(state.into()))
    }

    fn lock(&mut self) -> Result<()> {
        let path = self.beside(".lock");
        let file = open_lock(&path).map_err(|error| self.cannot_save(disk::explain(&error)))?;
        let deadline = Instant::now() + PATIENCE;
        loop {
            match file.try_lock() {
                Ok(()) => break,
                Err(TryLockError::Error(error)) => {
                    return Err(self.cannot_save(disk::explain(&error)));
                }
                // Uneven naps keep several waiting writers from taking turns unfairly.
                Err(_) if Instant::now() < deadline => {
                    std::thread::sleep(Duration::from_micros(500 + Receipt::new().0 % 4000));
                }
                Err(_) => {
                    let (lock, seconds) = (path.display(), PATIENCE.as_secs());
                    return Err(self.cannot_save(format!(
                        "another program has held the lock {lock} for {seconds} seconds"
                    )));
                }
            }
        }
        self.lock = Some(file);
        Ok(())
    }

    fn unlock(&mut self) {
        self.lock = None;
    }

    fn commit(&mut self, state: &State, _: &[Entry], receipt: Receipt) -> Result<()> {
        let mut receipts: Vec<_> = self.receipts.split_whitespace().map(String::from).collect();
        if self.keep_receipts {
            receipts.insert(0, receipt.to_string());
            receipts.truncate(RECEIPTS);
        }
        let receipts = receipts.join(" ");
        let text = document::write(state, &receipts)?;
        if text.len() > limits::STORE {
            let limit = limits::size(limits::STORE);
            return Err(
                self.cannot_save(format!("it would be larger than {limit}; use PostgreSQL"))
            );
        }
        let write = || {
            // The lock makes the temporary names ours, so a killed save leaves no litter for long.
            let new = disk::Replacement::write(
                &self.path,
                self.beside(".tmp"),
                text.as_bytes(),
                &self.path,
            )?;
            if let Some(previous) = &self.known {
                disk::Replacement::write(
                    &self.beside(".bak"),
                    self.beside(".bak.tmp"),
                    previous,
                    &self.path,
                )?
                .finish()?;
            }
            new.finish()
        };
        write().map_err(|error| self.cannot_save(disk::explain(&error)))?;
        (self.known, self.receipts) = (Some(text.into_bytes()), receipts);
        Ok(())
    }

    fn holds(&mut self, receipt: Receipt) -> Result<bool> {
        Ok(self.receipts.contains(&receipt.to_string()))
    }
}

/// A lock file that another user made may be read-only, and locks just as well.
pub fn open_lock(path: &Path) -> io::Result<File> {
    let writable = File::options().write(true).create(true).truncate(false).open(path);
    writable.or_else(|error| File::open(path).map_err(|_| error))
}
