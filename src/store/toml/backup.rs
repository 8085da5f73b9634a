//! The backup, which is replaced only after a save has taken effect. A restore may be reading from
//! the backup itself, so a save that fails must leave it alone.
//!
//! A save first copies the store to `.bak.next`, which gets that name only once it is complete.
//! When the new store is in place, `.bak.next` is renamed to `.bak`.

use super::FileStore;
use super::digest::Digest;
use crate::formats::disk::{self, access::Access};
use std::fs::{self, File};
use std::io;

const NEXT: &str = ".bak.next";

impl FileStore {
    pub(super) fn prepare_backup(&self, access: &Access) -> io::Result<()> {
        disk::refuse_read_only(&self.beside(".bak"))?;
        self.copy_to(&self.beside(NEXT), access)
    }

    /// Renames `.bak.next` to `.bak`. The folder is not synced, since `settle_backup` repeats a
    /// rename that a crash has undone.
    pub(super) fn finish_backup(&self) -> io::Result<()> {
        disk::rename(&self.beside(NEXT), &disk::follow_links(&self.beside(".bak")))
    }

    /// Deals with a `.bak.next` that a failed or killed save has left. If it equals the store, the
    /// save did not take effect, and it is deleted. Otherwise it is the previous version, and
    /// becomes the backup.
    pub(super) fn settle_backup(&self) -> io::Result<()> {
        let digest = |path| match File::open(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            file => Digest::of(&file?).map(Some),
        };
        match digest(self.beside(NEXT))? {
            None => Ok(()),
            next if next == digest(self.path.clone())? => fs::remove_file(self.beside(NEXT)),
            Some(_) => self.finish_backup(),
        }
    }
}
