//! The store as a TOML file, with its history, a lock and a backup beside it.

mod digest;
mod history;
mod lock;
mod parts;
mod reading;
mod writing;

pub use lock::open_lock;

use super::{Changes, History, News, Receipt, Save, Store, VERSION};
use crate::error::{Error, Result};
use crate::files::disk::{self, Replacement};
use crate::{limits, text};
use digest::{Digest, Digesting};
use history::HistoryFile;
use std::fs::File;
use std::io::{self, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// The keys at the top of the file.
#[derive(Clone, Default)]
struct FileHeading {
    version: i64,
    /// The receipt of the latest save in the history's file.
    history: Option<String>,
    /// Receipts from format 1, which unsaved work of that time may ask for.
    recent_saves: Option<String>,
}

pub struct FileStore {
    path: PathBuf,
    /// Of the file as last read or written. Times of change are too coarse to go by, and on a
    /// shared drive unreliable.
    known: Option<Digest>,
    heading: FileHeading,
    keep_receipts: bool,
    lock: Option<File>,
    cancel: Arc<AtomicBool>,
}

/// What tells the file at `path` from every other, from any folder.
pub fn identity(path: &Path) -> String {
    let path = disk::follow_links(path);
    let folder = disk::folder_of(&path);
    // The folder may be missing for now, as on a shared drive that is not connected.
    let folder = folder.canonicalize().or_else(|_| std::path::absolute(folder)).unwrap_or_default();
    folder.join(path.file_name().unwrap_or_default()).to_string_lossy().into_owned()
}

impl FileStore {
    pub fn new(path: PathBuf, keep_receipts: bool, cancel: Arc<AtomicBool>) -> Self {
        Self {
            path,
            known: None,
            heading: FileHeading::default(),
            keep_receipts,
            lock: None,
            cancel,
        }
    }

    /// A file beside the real store, wherever links lead.
    fn beside(&self, ending: &str) -> PathBuf {
        let mut path = disk::follow_links(&self.path).into_os_string();
        path.push(ending);
        path.into()
    }

    fn history_file(&self) -> HistoryFile {
        HistoryFile { path: self.beside(".history"), temporary: self.beside(".history.tmp") }
    }

    /// The file, unless it is absent or was only just made, as by `touch`.
    fn open(&self) -> Result<Option<File>> {
        let file = match File::open(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            file => file.map_err(|error| disk::cannot("read", &self.path, &error))?,
        };
        let is_empty = |file: io::Result<std::fs::Metadata>| file.is_ok_and(|file| file.len() == 0);
        if !is_empty(file.metadata()) {
            return Ok(Some(file));
        }
        let backup = self.beside(".bak");
        if self.known.is_some() || (backup.exists() && !is_empty(backup.metadata())) {
            return Err(self.cannot_open(Error::new("it is damaged: the file is empty")));
        }
        Ok(None)
    }

    fn cannot_open(&self, error: Error) -> Error {
        let backup = self.beside(".bak");
        let remedy = if backup.exists() {
            format!(", or copy {} over it", backup.display())
        } else if self.known.is_some() {
            ", or delete it and `save` to write it anew from memory".into()
        } else {
            String::new()
        };
        error
            .context(format!("cannot open the store {}", self.name()))
            .help(format!("the file was left as it is; correct it{remedy}"))
    }

    fn cannot_save(&self, error: &io::Error) -> Error {
        Error::new(format!("cannot save to {}: {}", self.name(), disk::explain(error)))
    }

    /// The lock makes the temporary names ours, so a killed save leaves no litter for long.
    fn copy_to(&self, target: &Path) -> io::Result<()> {
        let copy = |copy: &mut File| io::copy(&mut File::open(&self.path)?, copy).map(drop);
        Replacement::fill(target, self.beside(".bak.tmp"), &self.path, copy)?.finish()
    }

    /// Keeps a file of an older format for good, for the program that wrote it.
    fn keep_original(&self) -> io::Result<()> {
        let mut target = self.beside(&format!(".v{}", self.heading.version));
        for number in 2.. {
            match File::open(&target) {
                Ok(kept) if Some(Digest::of(&kept)?) == self.known => return Ok(()),
                Ok(_) => target = self.beside(&format!(".v{}.{number}", self.heading.version)),
                Err(_) => break,
            }
        }
        self.copy_to(&target)
    }

    /// The rename at the end is what makes the save, and its part of the history, count.
    fn write(&self, save: &Save, heading: &FileHeading) -> io::Result<Digest> {
        let mut digest = Digest::default();
        let new = Replacement::fill(&self.path, self.beside(".tmp"), &self.path, |file| {
            let mut output = io::BufWriter::with_capacity(1 << 16, Digesting::new(file));
            writing::write(save.state, heading, &mut output)?;
            digest = output.into_inner()?.finish();
            Ok(())
        })?;
        if digest.length > limits::STORE {
            let limit = limits::size(limits::STORE);
            return Err(io::Error::other(format!(
                "it would be larger than {limit}; use PostgreSQL"
            )));
        }
        if self.known.is_some() {
            if self.heading.version < VERSION {
                self.keep_original()?;
            }
            self.copy_to(&self.beside(".bak"))?;
        }
        if heading.history != self.heading.history {
            self.history_file().append(save, self.heading.history.as_deref(), &self.path)?;
        }
        new.finish()?;
        Ok(digest)
    }
}

impl Store for FileStore {
    fn name(&self) -> String {
        text::visible(&self.path.to_string_lossy()).into_owned()
    }

    fn identity(&self) -> String {
        identity(&self.path)
    }

    fn version(&self) -> Option<i64> {
        self.known.map(|_| self.heading.version)
    }

    fn news(&mut self) -> Result<News> {
        // A file that has gone is not taken for a lot that was emptied; a save writes it anew.
        let Some(mut file) = self.open()? else {
            self.known = None;
            return Ok(News::Changed(Changes::default()));
        };
        let cannot_read = |error| disk::cannot("read", &self.path, &error);
        let digest = Digest::of(&file).map_err(cannot_read)?;
        file.rewind().map_err(cannot_read)?;
        if self.known == Some(digest) {
            return Ok(News::Changed(Changes::default()));
        }
        let (state, heading) =
            reading::read(self.name(), file).map_err(|error| self.cannot_open(error))?;
        self.heading = heading;
        self.known = Some(digest);
        Ok(News::Whole(state.into()))
    }

    fn lock(&mut self) -> Result<()> {
        match lock::wait_for(&self.beside(".lock"), &self.cancel) {
            Ok(lock) => self.lock = Some(lock),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {
                return Err(Error::interrupted());
            }
            Err(error) => return Err(self.cannot_save(&error)),
        }
        Ok(())
    }

    fn unlock(&mut self) {
        self.lock = None;
    }

    fn commit(&mut self, save: &Save) -> Result<()> {
        let mut heading = FileHeading { version: VERSION, ..self.heading.clone() };
        if self.keep_receipts || !save.events.is_empty() {
            heading.history = Some(save.receipt.to_string());
        }
        self.known = Some(self.write(save, &heading).map_err(|error| self.cannot_save(&error))?);
        self.heading = heading;
        Ok(())
    }

    fn holds(&mut self, receipt: Receipt) -> Result<bool> {
        let Some(file) = self.open()? else { return Ok(false) };
        let heading =
            reading::heading(self.name(), file).map_err(|error| self.cannot_open(error))?;
        let receipt = receipt.to_string();
        if heading.recent_saves.is_some_and(|receipts| receipts.contains(&receipt)) {
            return Ok(true);
        }
        match heading.history {
            Some(latest) => self.history_file().leads_to(&latest, &receipt),
            None => Ok(false),
        }
    }

    fn history(&mut self) -> Result<History> {
        match &self.heading.history {
            Some(latest) => self.history_file().read(latest),
            None => Ok(History::default()),
        }
    }
}

#[cfg(any(fuzzing, test))]
pub fn from_toml(text: &str) -> Result<crate::state::State> {
    Ok(reading::read("store".into(), text.as_bytes())?.0)
}

#[cfg(any(fuzzing, test))]
pub fn to_toml(state: &crate::state::State) -> Result<String> {
    let mut bytes = Vec::new();
    writing::write(state, &FileHeading { version: VERSION, ..FileHeading::default() }, &mut bytes)?;
    Ok(String::from_utf8(bytes)?)
}
