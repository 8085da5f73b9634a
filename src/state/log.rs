use super::Entry;
use foldhash::HashSet;

/// Entries as they were before each change, oldest first.
///
/// Only the oldest entry of a key is needed to go back, so the log is thinned whenever it has
/// doubled: its size follows how much was changed, not how often.
#[derive(Debug, Default)]
pub struct Log {
    pub entries: Vec<Entry>,
    thinned: usize,
}

impl Log {
    /// Thins the entries from `floor` on, if there are enough of them to be worth it.
    #[inline]
    pub fn thin(&mut self, floor: usize) {
        self.thinned = self.thinned.min(self.entries.len());
        if self.entries.len() - floor > 4096 + 2 * self.thinned.saturating_sub(floor) {
            self.keep_oldest(floor);
        }
    }

    #[cold]
    fn keep_oldest(&mut self, floor: usize) {
        let mut seen = HashSet::default();
        let mut kept = floor;
        for index in floor..self.entries.len() {
            if seen.insert(self.entries[index].key()) {
                self.entries.swap(kept, index);
                kept += 1;
            }
        }
        self.entries.truncate(kept);
        self.assume_thin();
    }

    /// For after a bulk change, which touches each key once.
    pub fn assume_thin(&mut self) {
        self.thinned = self.entries.len();
    }
}

/// The first entry of each key.
pub(super) fn oldest<'a>(log: impl Iterator<Item = &'a Entry>) -> impl Iterator<Item = &'a Entry> {
    let mut seen = HashSet::default();
    log.filter(move |entry| seen.insert(entry.key()))
}
