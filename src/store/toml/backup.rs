//! The backup, which changes only after the store has changed. It may be the very file that the
//! store is being restored from, so a save that fails must leave it alone.
//!
//! A save first copies the store to `.bak.next`, which is whole from the moment that it has that
//! name. Once the new store is in place, `.bak.next` is renamed to `.bak`.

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

    /// The folder is not synced, since `settle_backup` repeats a rename that a crash has undone.
    pub(super) fn finish_backup(&self) -> io::Result<()> {
        disk::rename(&self.beside(NEXT), &disk::follow_links(&self.beside(".bak")))
    }

    /// Deals with the copy that a failed or killed save has left. If the store is still the same as
    /// that copy, the save did not take effect. Otherwise the copy is the version before the store.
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
