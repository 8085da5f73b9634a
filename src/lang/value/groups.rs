//! Which rows have equal keys.

use super::column::{Column, ColumnView, Repeats};
use crate::error::Result;
use crate::lang::value::cores;
use hashbrown::HashTable;
use std::hash::{BuildHasher, Hash};

/// Numbered in the order in which they are first met. Unknown keys are equal.
pub type Groups = Repeats;

impl Groups {
    /// With no keys, all the rows are one group. It fails if `==` would for two cells of a key.
    pub fn of(keys: &[Column], length: usize) -> Result<Self> {
        let plain: Vec<_> = keys.iter().map(Column::as_keys).collect::<Result<_>>()?;
        let views: Vec<_> = plain.iter().map(Column::view).collect();
        let each = cores::each(views, length, Self::of_column);
        for (key, groups) in keys.iter().zip(&each).filter(|(key, _)| !key.has_only_numbers()) {
            let variety = key.variety(groups.firsts.iter().copied());
            variety.check(&variety)?;
        }
        let both = |a: Self, b: Self| Self::by(length, |row| (a.kinds[row], b.kinds[row]));
        Ok(each.into_iter().reduce(both).unwrap_or_else(|| Self::by(length, |_| ())))
    }

    fn of_column(column: ColumnView) -> Self {
        let Some(Repeats { firsts, mut kinds }) = column.repeats() else {
            return Self::by(column.len(), |row| column.get(row).key());
        };
        let merged = Self::by(firsts.len(), |kind| column.get(firsts[kind] as usize).key());
        kinds.iter_mut().for_each(|kind| *kind = merged.kinds[*kind as usize]);
        Self { firsts: merged.firsts.iter().map(|&kind| firsts[kind as usize]).collect(), kinds }
    }

    fn by<K: Hash + Eq>(length: usize, key: impl Fn(usize) -> K + Sync) -> Self {
        let hasher = foldhash::fast::RandomState::default();
        // Each becomes its row's group. With half a hash beside each group, the index grows without
        // visiting any key.
        let mut kinds = cores::tabulate(length, |row| hasher.hash_one(key(row)) as u32);
        let mut index = HashTable::<(u32, u32)>::new();
        let widened = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let mut firsts = Vec::new();
        for (row, kind) in kinds.iter_mut().enumerate() {
            let hash = *kind;
            let is_it = |&(known, group): &(u32, u32)| {
                known == hash && key(firsts[group as usize] as usize) == key(row)
            };
            let entry = index.entry(widened(hash), is_it, |&(hash, _)| widened(hash));
            *kind = entry.or_insert((hash, firsts.len() as u32)).get().1;
            if *kind as usize == firsts.len() {
                firsts.push(row as u32);
            }
        }
        Self { firsts, kinds }
    }

    pub fn sizes(&self) -> Vec<u32> {
        let mut sizes = vec![0; self.firsts.len()];
        self.kinds.iter().for_each(|&kind| sizes[kind as usize] += 1);
        sizes
    }
}
