//! Which rows have equal keys.

use super::column::{Column, ColumnView, Repeats};
use super::equality::Variety;
use super::{CellRef, Cells, cores};
use crate::error::Result;
use foldhash::fast::RandomState;
use hashbrown::HashTable;
use std::hash::BuildHasher;

/// Numbered in the order in which they are first met. Unknown keys are equal.
pub type Groups = Repeats;

impl Groups {
    /// With no keys, all the rows are one group. It fails if `==` would for two cells of a key.
    pub fn of(keys: &[Column], length: usize) -> Result<Self> {
        Grouper::default().add(keys, length)
    }
}

/// Gives groups their numbers, as the rows come in batches.
#[derive(Default)]
pub struct Grouper {
    /// One of each for each key.
    dictionaries: Vec<Dictionary>,
    varieties: Vec<Variety>,
    /// For each key after the first, the pairs of its numbers with those of the keys before it.
    pairs: Vec<Dictionary>,
    has_rows: bool,
}

impl Grouper {
    /// Gives each row's group among those of all the batches. `firsts` has only the rows that start a new group.
    pub fn add(&mut self, keys: &[Column], length: usize) -> Result<Groups> {
        self.dictionaries.resize_with(keys.len(), Dictionary::default);
        self.varieties.resize_with(keys.len(), Variety::default);
        self.pairs.resize_with(keys.len().saturating_sub(1), Dictionary::default);
        let plain: Vec<_> = keys.iter().map(Column::as_keys).collect::<Result<_>>()?;
        let tasks = self.dictionaries.iter_mut().zip(plain.iter().map(Column::view)).collect();
        let each = cores::each(tasks, length, |(dictionary, column)| dictionary.add_column(column));
        for ((key, groups), variety) in keys.iter().zip(&each).zip(&mut self.varieties) {
            // One known number stands for them all.
            let enough = if key.has_only_numbers() { 2 } else { usize::MAX };
            key.add_to_variety(variety, groups.firsts.iter().copied().take(enough));
            variety.check(variety)?;
        }
        self.dictionaries.iter().try_for_each(Dictionary::check_size)?;
        let mut pairs = self.pairs.iter_mut();
        let both = |a: Groups, b: Groups| match pairs.next() {
            Some(pairs) => pairs.add(length, |row| {
                CellRef::Int(i64::from(a.kinds[row]) << 32 | i64::from(b.kinds[row]))
            }),
            None => a,
        };
        let is_first = length > 0 && !std::mem::replace(&mut self.has_rows, true);
        let groups = each.into_iter().reduce(both);
        self.pairs.last().map_or(Ok(()), Dictionary::check_size)?;
        Ok(groups.unwrap_or_else(|| Groups {
            firsts: Vec::from_iter(is_first.then_some(0)),
            kinds: vec![0; length],
        }))
    }
}

/// A dictionary of more keys than this looks for those of `AHEAD` rows at once, so that its waits for memory overlap.
const IN_CACHE: usize = 1 << 14;
const AHEAD: usize = 128;

/// Different keys, each with its number.
#[derive(Default)]
struct Dictionary {
    keys: Cells,
    /// With half a hash beside each number, the index grows without visiting any key.
    index: HashTable<(u32, u32)>,
    hasher: RandomState,
}

impl Dictionary {
    fn add_column(&mut self, column: ColumnView) -> Groups {
        let Some(Repeats { firsts, mut kinds }) = column.repeats() else {
            return self.add(column.len(), |row| column.get(row).key());
        };
        let merged = self.add(firsts.len(), |kind| column.get(firsts[kind] as usize).key());
        kinds.iter_mut().for_each(|kind| *kind = merged.kinds[*kind as usize]);
        Groups { firsts: merged.firsts.iter().map(|&kind| firsts[kind as usize]).collect(), kinds }
    }

    fn add<'a>(&mut self, length: usize, key: impl Fn(usize) -> CellRef<'a> + Sync) -> Groups {
        let Self { keys, index, hasher } = self;
        // Each hash becomes its row's number.
        let mut kinds = cores::tabulate(length, |row| key(row).hash_with(hasher));
        let mut firsts = Vec::new();
        let mut likely = Vec::new();
        for row in 0..length {
            if row % AHEAD == 0 && keys.len() > IN_CACHE {
                let find = |&hash: &u32| index.find(widened(hash), |&(known, _)| known == hash);
                likely.clear();
                likely.extend(kinds[row..].iter().take(AHEAD).filter_map(find).map(|it| it.1));
                keys.prefetch(&likely);
            }
            let kind = &mut kinds[row];
            let (hash, key) = (*kind, key(row));
            let is_it =
                |&(known, number): &(u32, u32)| known == hash && keys.get(number as usize) == key;
            let entry = index.entry(widened(hash), is_it, |&(hash, _)| widened(hash));
            *kind = entry.or_insert((hash, keys.len() as u32)).get().1;
            if *kind as usize == keys.len() {
                keys.push(key);
                firsts.push(row as u32);
            }
        }
        Groups { firsts, kinds }
    }

    fn check_size(&self) -> Result<()> {
        super::check_length(self.keys.len())?;
        super::Size::PLAIN.plus_bytes(self.keys.text_bytes()).checked().map(drop)
    }
}

impl CellRef<'_> {
    /// Half a hash of a key. The commonest keys are hashed without their tags.
    #[inline(always)]
    pub(super) fn hash_with(self, hasher: &RandomState) -> u32 {
        (match self {
            Self::Int(int) => hasher.hash_one(int),
            Self::Text(text) => hasher.hash_one(text),
            other => hasher.hash_one(other),
        }) as u32
    }
}

#[inline(always)]
pub(super) fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
