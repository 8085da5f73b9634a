//! Indexes that are built only when first asked for, so that an import pays nothing for them.

use crate::domain::Names;
use std::cell::OnceCell;
use std::collections::BTreeMap;

/// A lazily built count of the records that have each key.
#[derive(Clone, Debug)]
pub struct Census<K>(OnceCell<BTreeMap<K, usize>>);

impl<K> Default for Census<K> {
    fn default() -> Self {
        Self(OnceCell::new())
    }
}

impl<K: Ord> Census<K> {
    /// Returns the counts, building them on the first call. `all` must give every record, and
    /// `keys` must give the same keys as the function passed to `update`.
    pub fn get<R, I: IntoIterator<Item = K>>(
        &self,
        all: impl Iterator<Item = R>,
        keys: impl FnMut(R) -> I,
    ) -> &BTreeMap<K, usize> {
        self.0.get_or_init(|| {
            let mut counts = BTreeMap::new();
            all.flat_map(keys).for_each(|key| *counts.entry(key).or_default() += 1);
            counts
        })
    }

    pub fn is_taken(&self) -> bool {
        self.0.get().is_some()
    }

    /// Updates the counts for one changed record, if they have been built. `None` means that the
    /// record is absent before or after the change.
    pub fn update<R, I: IntoIterator<Item = K>>(
        &mut self,
        [old, new]: [Option<R>; 2],
        keys: impl Fn(R) -> I,
    ) {
        let Some(counts) = self.0.get_mut() else { return };
        for key in new.into_iter().flat_map(&keys) {
            *counts.entry(key).or_default() += 1;
        }
        for key in old.into_iter().flat_map(&keys) {
            match counts.get_mut(&key) {
                Some(count) if *count > 1 => *count -= 1,
                _ => drop(counts.remove(&key)),
            }
        }
    }
}

/// Like `Census::update`, for a lazily built set of `Names`.
pub fn update_names<R>(
    names: &mut OnceCell<Names>,
    versions: [Option<&R>; 2],
    name: fn(&R) -> Option<&str>,
) {
    let Some(names) = names.get_mut() else { return };
    let [old, new] = versions.map(|record| record.and_then(name));
    if old != new {
        new.into_iter().for_each(|name| names.add(name));
        old.into_iter().for_each(|name| names.remove(name));
    }
}
