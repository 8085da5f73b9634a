//! Groups the rows that have the same keys, in one table or across the batches of a stream.

use super::column::{Column, ColumnView, Repeats};
use super::equality::Variety;
use super::{CellRef, Cells, cores};
use crate::error::Result;
use foldhash::fast::RandomState;
use hashbrown::HashTable;
use std::hash::BuildHasher;

/// Groups of rows, numbered in order of first appearance. Unknown keys are equal to each other.
pub type Groups = Repeats;

impl Groups {
    /// Groups `length` rows by the columns `keys`. With no keys, all the rows form one group. Fails
    /// if `==` would fail for two cells of one key column.
    pub fn of(keys: &[Column], length: usize) -> Result<Self> {
        Grouper::default().add(keys, length)
    }
}

/// Numbers groups consistently as their rows arrive in batches.
#[derive(Default)]
pub struct Grouper {
    /// One dictionary, and below one variety, for each key column.
    dictionaries: Vec<Dictionary>,
    varieties: Vec<Variety>,
    /// One dictionary for each key column after the first. It numbers the pairs of a row's group by
    /// the earlier columns and its group by this column.
    pairs: Vec<Dictionary>,
    has_rows: bool,
}

impl Grouper {
    /// Groups one batch. Group numbers carry on from earlier batches, and `firsts` has only the
    /// rows that start a new group.
    pub fn add(&mut self, keys: &[Column], length: usize) -> Result<Groups> {
        self.dictionaries.resize_with(keys.len(), Dictionary::default);
        self.varieties.resize_with(keys.len(), Variety::default);
        self.pairs.resize_with(keys.len().saturating_sub(1), Dictionary::default);
        let plain: Vec<_> = keys.iter().map(Column::as_keys).collect::<Result<_>>()?;
        let tasks = self.dictionaries.iter_mut().zip(plain.iter().map(Column::view)).collect();
        let each = cores::each(tasks, length, |(dictionary, column)| dictionary.add_column(column));
        for ((key, groups), variety) in keys.iter().zip(&each).zip(&mut self.varieties) {
            // One known number stands for all numbers, and at least one of any two groups is known.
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

/// A dictionary with more keys than this prefetches the keys for `AHEAD` rows at a time, so that
/// their cache misses overlap.
const IN_CACHE: usize = 1 << 14;
const AHEAD: usize = 128;

/// The distinct keys seen so far, numbered in order of first appearance.
#[derive(Default)]
struct Dictionary {
    keys: Cells,
    /// Each key's 32-bit hash and number. Storing the hash lets the index grow without reading any
    /// key.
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
        // `kinds` starts with each row's hash, which the loop replaces with the row's group number.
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
    /// A 32-bit hash of a key. Integers and text, the commonest keys, are hashed without their enum
    /// tag.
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
