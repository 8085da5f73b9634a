//! The store as a TOML file, with its history, a lock and a backup beside it.
//!
//! These must stay true:
//!
//! - A save writes a temporary file, appends to the history, and then renames the file into place.
//!   The save takes effect at that rename and not before.
//! - A save that fails leaves the store and its backup as they were.
//! - Only a writer that holds the `.lock` file changes these files.
//! - A file that is cut short, emptied, missing or older than its history is refused. It is never
//!   taken for a new store.
//! - People may edit the file. A save keeps their values, but not their comments.

mod backup;
mod digest;
mod history;
mod lock;
mod parts;
mod reading;
mod writing;

pub use lock::open_lock;

use super::migrate::{VERSION, toml::RecentSaves};
use super::{Receipt, Save, Sink, Store, StoreHeading, gone_back};
use crate::domain::lot::{Lot, StockNumber};
use crate::domain::stored::parse_number;
use crate::error::{Error, Result};
use crate::formats::disk::access::Access;
use crate::formats::disk::{self, Replacement};
use crate::lang::syntax::quote;
use crate::state::Incoming;
use crate::state::history::HistoryFilter;
use crate::{limits, text};
use digest::Digest;
use history::HistoryFile;
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io::{self, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// The name of the empty table that is written last. A file without it was cut short.
const END: &str = "end";

/// The keys at the top of the file.
#[derive(Clone, Default, Serialize, Deserialize)]
struct FileHeading {
    #[serde(deserialize_with = "parse_number")]
    version: i64,
    /// The receipt of the save that wrote this file, which names a block in the history file.
    history: Option<Receipt>,
    retired_stock: Option<String>,
    recent_saves: Option<RecentSaves>,
}

pub struct FileStore {
    path: PathBuf,
    /// The digest of the file as last read or written. Modification times are too coarse to detect
    /// a change, and are unreliable on a shared drive.
    known: Option<Digest>,
    heading: StoreHeading,
    recent_saves: Option<RecentSaves>,
    /// Whether the file may be older than its history, as a backup is.
    may_be_old: bool,
    lock: Option<File>,
    cancel: Arc<AtomicBool>,
}

/// The absolute path of the file, with links resolved, which identifies it from any folder.
pub fn identity(path: &Path) -> String {
    let path = disk::follow_links(path);
    let folder = disk::folder_of(&path);
    // The folder may be missing for now, as on a shared drive that is not connected.
    let folder = folder.canonicalize().or_else(|_| std::path::absolute(folder)).unwrap_or_default();
    folder.join(path.file_name().unwrap_or_default()).to_string_lossy().into_owned()
}

/// Whether `file` is the store with this identity, or one that is kept beside it.
pub fn is_part_of(store: &str, file: &Path) -> bool {
    identity(file)
        .strip_prefix(store)
        .is_some_and(|it| it.is_empty() || disk::stores::is_ending(it))
}

fn has_contents(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.len() > 0)
}

impl FileStore {
    pub fn new(path: PathBuf, cancel: Arc<AtomicBool>) -> Self {
        Self {
            path,
            known: None,
            heading: StoreHeading::default(),
            recent_saves: None,
            may_be_old: false,
            lock: None,
            cancel,
        }
    }

    /// The path of the store with `ending` appended, after following any links to the real file.
    fn beside(&self, ending: &str) -> PathBuf {
        let mut path = disk::follow_links(&self.path).into_os_string();
        path.push(ending);
        path.into()
    }

    fn history_file(&self) -> HistoryFile {
        HistoryFile { path: self.beside(".history"), temporary: self.beside(".history.tmp") }
    }

    /// Opens the file. Returns `None` for a new store, whose file is missing or empty (as after
    /// `touch`). Fails if a backup or a history shows that a store was lost.
    fn open(&self) -> Result<Option<File>> {
        // A first save creates `.new` before the history, and deletes it after writing the store.
        // Looking at the files in this order means that a first save, running or killed, is never
        // mistaken for a lost store.
        let trace = [".bak", ".history"]
            .map(|ending| self.beside(ending))
            .into_iter()
            .find(|it| has_contents(it));
        let trace =
            trace.filter(|trace| *trace == self.beside(".bak") || !self.beside(".new").exists());
        let problem = match File::open(&self.path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                return Err(disk::cannot("read", &self.path, &error));
            }
            Ok(file) if !file.metadata().is_ok_and(|file| file.len() == 0) => {
                return Ok(Some(file));
            }
            Ok(_) if trace.is_some() || self.known.is_some() => {
                "it is damaged: the file is empty".into()
            }
            _ => match trace {
                Some(trace) => format!("it is missing, though {} is there", trace.display()),
                None => return Ok(None),
            },
        };
        let name = self.name();
        let afresh = format!("to start afresh, move away every file whose name starts with {name}");
        Err(self.cannot_open(Error::new(problem)).more_help(&afresh))
    }

    fn cannot_open(&self, error: Error) -> Error {
        let backup = self.beside(".bak");
        let (what, from) = match has_contents(&backup) {
            true => ("the version before the latest save", backup.to_string_lossy()),
            false => ("a backup", "BACKUP.toml".into()),
        };
        let restore = self.restoring_from(&from);
        let error = error.context(format!("cannot open the store {}", self.name()));
        let error = error.more_help(&format!("to restore {what}, run oddlot -c '{restore}'"));
        match self.known {
            Some(_) => {
                error.more_help("`save --copy FILE` keeps all that this program has in memory")
            }
            None => error,
        }
    }

    /// The command that replaces this store with the store `from`.
    fn restoring_from(&self, from: &str) -> String {
        let word =
            |path: &str| match path.chars().all(|c| c.is_alphanumeric() || "./_-".contains(c)) {
                true => path.into(),
                false => quote(path),
            };
        format!("store copy {} {} --replace", word(from), word(&self.name()))
    }

    /// Refuses a file that is older than `stored`, the latest save that its history marks as
    /// stored. That happens when an editor writes an old copy over the file. Also refuses a file
    /// that has lost its `history` line.
    fn check_is_latest(&self, heading: &FileHeading, stored: Option<Receipt>) -> Result<()> {
        let history = self.history_file();
        let name = history.path.display();
        let (problem, cure) = match (heading.history, stored) {
            _ if self.may_be_old => return Ok(()),
            (Some(own), Some(stored)) if own != stored && history.leads_to(stored, own)? => (
                format!(
                    "it is older than the latest save in {name}, so an old copy has been written over it"
                ),
                format!("The last lines of {name} say what it lacks. To go on without that"),
            ),
            (None, _) if heading.version > 1 && has_contents(&history.path) => {
                let Some(last) = stored.or(history.last()?) else { return Ok(()) };
                let cure = format!("Put back the line `history = \"{last}\"` below `version`. Or");
                (format!("it lacks the line that ties it to {name}"), cure)
            }
            _ => return Ok(()),
        };
        let accept = self.restoring_from(&self.name());
        Err(Error::new(format!("cannot open the store {}: {problem}", self.name()))
            .help(format!("{cure}, run oddlot -c '{accept}'")))
    }

    fn cannot_save(&self, error: &io::Error) -> Error {
        Error::new(format!("cannot save to {}: {}", self.name(), disk::explain(error)))
    }

    /// Copies the store to `target`. The lock lets the temporary file have a fixed name, so the
    /// next save reuses any file that a killed save left.
    fn copy_to(&self, target: &Path, access: &Access) -> io::Result<()> {
        let mut copy = Replacement::new(target, self.beside(".bak.tmp"), Some(access))?;
        io::copy(&mut File::open(&self.path)?, &mut copy.file)?;
        copy.finish()
    }

    /// Makes a permanent copy of the file with `ending` appended, and returns its path. If a
    /// different file has that name, a number is added.
    fn keep_as(&self, ending: &str, access: &Access) -> io::Result<PathBuf> {
        let own = Digest::of(&File::open(&self.path)?)?;
        let mut target = self.beside(ending);
        for number in 2.. {
            match File::open(&target) {
                Ok(kept) if Digest::of(&kept)? == own => return Ok(target),
                Ok(_) => target = self.beside(&format!("{ending}.{number}")),
                Err(_) => break,
            }
        }
        self.copy_to(&target, access).map(|()| target)
    }

    /// Writes the new file under a temporary name, and prepares the backup. The caller must still
    /// append the history and rename the file.
    fn prepare(&self, save: &Save, access: &Access) -> io::Result<(Replacement, Digest)> {
        if self.known.is_none() {
            let written = self.write_new(save, access)?;
            if !has_contents(&self.beside(".history")) {
                File::options().append(true).create(true).open(self.beside(".new"))?;
            }
            return Ok(written);
        }
        // Copy the backup on another thread, which takes a third off the time to save a large
        // store.
        let (written, backup) = std::thread::scope(|scope| {
            let backup =
                std::thread::Builder::new().spawn_scoped(scope, || self.prepare_backup(access))?;
            io::Result::Ok((self.write_new(save, access), backup.join()))
        })?;
        let written = written?;
        backup.unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        if self.heading.version < VERSION {
            self.keep_as(&format!(".v{}", self.heading.version), access)?;
        }
        Ok(written)
    }

    fn write_new(&self, save: &Save, access: &Access) -> io::Result<(Replacement, Digest)> {
        let mut new = Replacement::new(&self.path, self.beside(".tmp"), Some(access))?;
        let heading = FileHeading {
            version: VERSION,
            history: Some(save.receipt),
            retired_stock: save.state.lot.retired().map(ToString::to_string),
            recent_saves: self.recent_saves.clone(),
        };
        let is_reusable = self.known.is_some() && self.heading.version == VERSION;
        // Reading the old file pays only if most of it can be copied.
        let is_reusable = is_reusable && 2 * save.changes.len() < save.state.lot.len();
        let old = if is_reusable { fs::read(&self.path)? } else { Vec::new() };
        let earlier = self.known.and_then(|known| writing::Earlier::new(&old, known, save.changes));
        let digest = writing::write(save.state, &heading, earlier, &mut new.file)?;
        if digest.length > limits::STORE {
            let limit = limits::size(limits::STORE);
            return Err(io::Error::other(format!(
                "it would be larger than {limit}; use PostgreSQL"
            )));
        }
        Ok((new, digest))
    }

    /// Writes the save. The final rename is the last step that can fail, and is the moment when the
    /// save takes effect.
    fn put_in_place(&self, save: Save, access: &Access) -> Result<Digest> {
        let (new, digest) =
            self.prepare(&save, access).map_err(|error| self.cannot_save(&error))?;
        let history = self.history_file();
        let appended = history.append(save.events, save.receipt, self.heading.receipt, access);
        appended.map_err(|error| error.context(format!("cannot save to {}", self.name())))?;
        new.finish().map_err(|error| self.cannot_save(&error))?;
        Ok(digest)
    }

    /// Removes what a failed save wrote. `history_length` is the earlier length of the history
    /// file, or `None` if there was no such file. Errors are ignored, since leftovers are as
    /// harmless as after a kill.
    fn take_back(&self, history_length: Option<u64>) {
        let _ = self.settle_backup();
        let history = self.beside(".history");
        let _ = match history_length {
            Some(length) => {
                File::options().write(true).open(&history).and_then(|it| it.set_len(length))
            }
            None => fs::remove_file(&history),
        };
        if !has_contents(&history) {
            self.unmark_as_new();
        }
    }

    /// Removes the `.new` marker. The marker is empty, so a file of that name with contents is the
    /// user's own and is left alone.
    fn unmark_as_new(&self) {
        if !has_contents(&self.beside(".new")) {
            let _ = fs::remove_file(self.beside(".new"));
        }
    }
}

impl Store for FileStore {
    fn name(&self) -> String {
        text::visible(&self.path.to_string_lossy()).into_owned()
    }

    fn identity(&self) -> String {
        identity(&self.path)
    }

    fn heading(&self) -> Option<&StoreHeading> {
        self.known.and(Some(&self.heading))
    }

    fn has_sent_all(&self) -> bool {
        self.known.is_some()
    }

    fn fetch_changes(&mut self, like: &Lot) -> Result<Incoming> {
        // Read the history's mark before the file. A save is marked only after the file is in
        // place, so in this order a concurrent save cannot make the file look out of date.
        let stored = self.history_file().last_stored()?;
        // If every file of the store has gone, the next save writes it again from memory.
        let Some(mut file) = self.open()? else {
            self.known = None;
            return Ok(Incoming::Changed(Default::default()));
        };
        let cannot_read = |error| disk::cannot("read", &self.path, &error);
        let digest = Digest::of(&file).map_err(cannot_read)?;
        file.rewind().map_err(cannot_read)?;
        if self.known == Some(digest) {
            return Ok(Incoming::Changed(Default::default()));
        }
        let (state, heading) =
            reading::read(self.name(), file, like).map_err(|error| self.cannot_open(error))?;
        let is_current = match (self.heading.receipt, heading.history) {
            (Some(known), Some(latest)) => self.history_file().leads_to(latest, known)?,
            (known, _) => known.is_none(),
        };
        if !is_current {
            return Err(gone_back().context(format!("cannot use the store {}", self.name())));
        }
        self.check_is_latest(&heading, stored)?;
        let retired = heading.retired_stock.as_deref().and_then(StockNumber::new);
        let receipt = match heading.history {
            None if self.may_be_old && heading.version > 1 => {
                stored.or(self.history_file().last()?)
            }
            receipt => receipt,
        };
        self.heading = StoreHeading { version: heading.version, receipt, retired };
        self.recent_saves = heading.recent_saves;
        self.known = Some(digest);
        Ok(Incoming::Whole(state.into()))
    }

    fn lock(&mut self) -> Result<()> {
        let lock = lock::wait_for(&self.beside(".lock"), &self.cancel);
        match lock.and_then(|lock| self.settle_backup().map(|()| lock)) {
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

    fn commit(&mut self, save: Save) -> Result<()> {
        let access = save.access.clone().or_else(|| self.access()).unwrap_or_else(Access::private);
        let (heading, receipt) = (save.heading(), save.receipt);
        let history_length = match self.beside(".history").metadata() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            file => Some(file.map_err(|error| self.cannot_save(&error))?.len()),
        };
        let digest = self.put_in_place(save, &access).inspect_err(|_| {
            // A network drive may report a failure for a rename that it did carry out.
            if !self.holds(receipt).unwrap_or(false) {
                self.take_back(history_length);
            }
        })?;
        // The save has taken effect. If the backup cannot be renamed now, the next writer renames
        // it.
        let _ = self.finish_backup();
        // A failure here is tolerable: it only means that an old copy written over this save would
        // go unnoticed.
        let _ = self.history_file().mark_stored(receipt);
        self.unmark_as_new();
        self.known = Some(digest);
        self.heading = heading;
        Ok(())
    }

    fn holds(&mut self, receipt: Receipt) -> Result<bool> {
        let Some(file) = self.open()? else { return Ok(false) };
        let heading =
            reading::heading(self.name(), file).map_err(|error| self.cannot_open(error))?;
        match heading.history {
            _ if heading.recent_saves.is_some_and(|saves| saves.include(receipt)) => Ok(true),
            Some(latest) => self.history_file().leads_to(latest, receipt),
            None => Ok(false),
        }
    }

    fn history(&mut self, rows: HistoryFilter, take: Sink) -> Result<Option<String>> {
        let Some(latest) = self.heading.receipt else { return Ok(None) };
        let mut history = self.history_file();
        // A `.bak` file has no history file of its own. It shares the store's, up to the previous
        // save.
        if !history.path.exists() && self.path.extension().is_some_and(|ending| ending == "bak") {
            history.path = self.beside("").with_extension("history");
        }
        history.read(latest, rows, take)
    }

    fn accept_as_it_is(&mut self) {
        self.may_be_old = true;
    }

    fn set_aside(&mut self, reason: Error) -> Result<Option<PathBuf>> {
        let heading =
            File::open(&self.path).ok().and_then(|it| reading::heading(self.name(), it).ok());
        self.heading.receipt = match heading.and_then(|heading| heading.history) {
            None => self.history_file().last()?,
            latest => latest,
        };
        let Some(access) = self.access().filter(|_| has_contents(&self.path)) else {
            return Ok(None);
        };
        self.keep_as(".damaged", &access).map(Some).map_err(|_| reason)
    }

    fn access(&self) -> Option<Access> {
        Access::of(&self.path)
    }
}

#[cfg(any(fuzzing, test))]
pub fn from_toml(text: &str) -> Result<crate::state::State> {
    Ok(reading::read("store".into(), text.as_bytes(), &Lot::default())?.0)
}

#[cfg(any(fuzzing, test))]
pub fn to_toml(state: &crate::state::State) -> Result<String> {
    let mut bytes = Vec::new();
    writing::write(
        state,
        &FileHeading { version: VERSION, ..FileHeading::default() },
        None,
        &mut bytes,
    )?;
    Ok(String::from_utf8(bytes)?)
}
