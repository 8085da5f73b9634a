//! Finds the rows of two tables whose keys are equal by `==`. An unknown key matches nothing.
//!
//! "Our" rows are the rows being looked up, and "their" rows are the table that is searched.

use super::equality::Variety;
use super::groups::widened;
use super::{CellRef, Cells, Column, ColumnView, Grain, Groups, NO_ROW, check_length, cores};
use crate::error::Result;
use foldhash::fast::RandomState;
use hashbrown::HashTable;
use std::rc::Rc;

/// The key columns of their table. Its indexes are reused from one batch of our rows to the next.
pub struct Joiner {
    theirs: Vec<Column>,
    varieties: Vec<Variety>,
    /// The indexes built so far, each with the cuts that were applied to its key columns.
    indexes: Vec<(Vec<Cut>, Rc<JoinIndex>)>,
}

/// The matches for one batch of our rows. Keys with dates of several grains are joined once for
/// each pair of grains, and each of those joins is one of the `parts`. Other keys need only one
/// part.
pub struct Join {
    parts: Vec<KeyGroup>,
    has_cut_dates: bool,
    /// For each of our rows, the first of their rows that matches, or `NO_ROW`.
    pub first: Vec<u32>,
}

/// One part of a join: the matches under one choice of cuts.
struct KeyGroup {
    /// For each of our rows, the first of their rows that matches in this part, or `NO_ROW`.
    first: Vec<u32>,
    index: Rc<JoinIndex>,
}

/// How a key column is changed so that matching rows have the same cells.
#[derive(Clone, Copy, PartialEq)]
enum Cut {
    None,
    /// Keeps only the dates of the first grain, and truncates them to the second grain. If the flag
    /// is true, cells that are not dates are kept too. Every other cell becomes unknown.
    Dates(Grain, Grain, bool),
}

struct JoinIndex {
    keys: Vec<Column>,
    /// For each distinct key, its 32-bit hash and the first row that has it.
    rows: HashTable<(u32, u32)>,
    hasher: RandomState,
    /// For each row, the next row with the same key, or `NO_ROW`.
    next: Vec<u32>,
    /// The first row whose key a later row has too.
    repeated_row: Option<usize>,
}

impl Joiner {
    pub fn new(theirs: Vec<Column>) -> Self {
        Self { varieties: theirs.iter().map(variety).collect(), theirs, indexes: Vec::new() }
    }

    pub fn keys(&self) -> &[Column] {
        &self.theirs
    }

    /// Matches the key columns of a batch of our rows. Fails if `==` would fail for one of our
    /// cells and one of theirs.
    pub fn join(&mut self, ours: &[Column]) -> Result<Join> {
        let mut plans: Vec<Vec<(Cut, Cut)>> = vec![Vec::new()];
        for (own, other) in ours.iter().map(variety).zip(&self.varieties) {
            own.check(other)?;
            let cuts = cuts(&own, other);
            plans = plans
                .iter()
                .flat_map(|plan| cuts.iter().map(move |cut| [&plan[..], &[*cut]].concat()))
                .collect();
        }
        let has_cut_dates = plans[0].iter().any(|(own, _)| *own != Cut::None);
        let mut parts = Vec::new();
        for plan in plans {
            let (own_cuts, their_cuts): (Vec<_>, Vec<_>) = plan.into_iter().unzip();
            let index = self.index(their_cuts)?;
            parts.push(KeyGroup { first: index.find(&cut_keys(ours, &own_cuts)?), index });
        }
        let mut first = parts[0].first.clone();
        for part in &parts[1..] {
            first
                .iter_mut()
                .zip(&part.first)
                .for_each(|(first, other)| *first = (*first).min(*other));
        }
        Ok(Join { parts, has_cut_dates, first })
    }

    fn index(&mut self, cuts: Vec<Cut>) -> Result<Rc<JoinIndex>> {
        if let Some((_, index)) = self.indexes.iter().find(|(known, _)| *known == cuts) {
            return Ok(index.clone());
        }
        let index = Rc::new(JoinIndex::of(cut_keys(&self.theirs, &cuts)?));
        self.indexes.push((cuts, index.clone()));
        Ok(index)
    }
}

impl Join {
    /// Their rows that match our row `own`, in no particular order.
    pub fn matches(&self, own: usize) -> impl Iterator<Item = u32> {
        self.parts.iter().flat_map(move |part| {
            let known = |row: u32| (row != NO_ROW).then_some(row);
            std::iter::successors(known(part.first[own]), move |&row| {
                known(part.index.next[row as usize])
            })
        })
    }

    /// The first of their rows whose key a later row has too. Always None if dates were truncated,
    /// since truncating can make different keys equal.
    pub fn repeated_row(&self) -> Option<usize> {
        self.parts[0].index.repeated_row.filter(|_| !self.has_cut_dates)
    }

    /// The first of our rows that has several matches.
    pub fn ambiguous_row(&self) -> Option<usize> {
        let is_possible = self.parts.len() > 1 || self.parts[0].index.repeated_row.is_some();
        is_possible
            .then(|| (0..self.first.len()).find(|&own| self.matches(own).nth(1).is_some()))?
    }

    /// Two parallel vectors with our row and their row for each match. With `keeps_unmatched`, each
    /// of our rows without a match is paired with `NO_ROW`.
    pub fn pairs(&self, keeps_unmatched: bool) -> Result<(Vec<u32>, Vec<u32>)> {
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        for (own, &first) in self.first.iter().enumerate() {
            theirs.extend(
                self.matches(own).chain((keeps_unmatched && first == NO_ROW).then_some(NO_ROW)),
            );
            theirs[ours.len()..].sort_unstable();
            check_length(theirs.len())?;
            ours.resize(theirs.len(), own as u32);
        }
        Ok((ours, theirs))
    }
}

impl JoinIndex {
    fn of(keys: Vec<Column>) -> Self {
        let (views, hasher, length) =
            (Vec::from_iter(keys.iter().map(Column::view)), RandomState::default(), keys[0].len());
        let hashes = cores::tabulate(length, |row| hash(&views, row, &hasher));
        let (mut rows, mut next) =
            (HashTable::<(u32, u32)>::with_capacity(length), vec![NO_ROW; length]);
        for (row, hash) in hashes.into_iter().enumerate().rev() {
            let Some(hash) = hash else { continue };
            let is_it = |&(known, other): &(u32, u32)| {
                known == hash && are_same(&views, row, &views, other as usize)
            };
            let entry = rows
                .entry(widened(hash), is_it, |&(hash, _)| widened(hash))
                .or_insert((hash, NO_ROW));
            next[row] = std::mem::replace(&mut entry.into_mut().1, row as u32);
        }
        Self {
            repeated_row: next.iter().position(|&next| next != NO_ROW),
            keys,
            rows,
            hasher,
            next,
        }
    }

    /// For each of our rows, the first of their rows with the same key, or `NO_ROW`.
    fn find(&self, ours: &[Column]) -> Vec<u32> {
        let [own, theirs] =
            [ours, &self.keys].map(|keys| Vec::from_iter(keys.iter().map(Column::view)));
        let Self { rows, hasher, .. } = self;
        let find = |row: usize| {
            let found = hash(&own, row, hasher).and_then(|hash| {
                rows.find(widened(hash), |&(known, other)| {
                    known == hash && are_same(&own, row, &theirs, other as usize)
                })
            });
            found.map_or(NO_ROW, |&(_, other)| other)
        };
        let repeats = if let [only] = own[..] { only.repeats() } else { None };
        let Some(Groups { firsts, kinds }) = repeats else {
            return cores::blocks(ours[0].len(), |rows| Vec::from_iter(rows.map(find))).concat();
        };
        let found = cores::map(&firsts, |&row| find(row as usize));
        cores::map(&kinds, |&kind| found[kind as usize])
    }
}

/// Hashes the key of `row`. Returns None if any cell of the key is unknown.
#[inline(always)]
fn hash(keys: &[ColumnView], row: usize, hasher: &RandomState) -> Option<u32> {
    keys.iter().try_fold(0u32, |so_far, column| match column.get(row) {
        CellRef::Nothing => None,
        cell => Some(so_far.wrapping_mul(0x9E37_79B1) ^ cell.key().hash_with(hasher)),
    })
}

#[inline(always)]
fn are_same(ours: &[ColumnView], own: usize, theirs: &[ColumnView], other: usize) -> bool {
    ours.iter().zip(theirs).all(|(a, b)| a.get(own).key() == b.get(other).key())
}

fn variety(column: &Column) -> Variety {
    let mut variety = Variety::default();
    let is_known = |&row: &u32| column.view().get(row as usize) != CellRef::Nothing;
    match column.view().repeats() {
        _ if column.has_only_numbers() => {
            column.add_to_variety(&mut variety, (0..column.len() as u32).find(is_known))
        }
        Some(repeats) => column.add_to_variety(&mut variety, repeats.firsts),
        None => column.add_to_variety(&mut variety, 0..column.len() as u32),
    }
    variety
}

/// The cuts of our column and theirs, for each part of the join. A part pairs our dates of one
/// grain with their dates of one grain, both truncated to the coarser grain. The first part also
/// has the cells that are not dates.
fn cuts(own: &Variety, other: &Variety) -> Vec<(Cut, Cut)> {
    let grains: Vec<_> =
        own.grains().flat_map(|own| other.grains().map(move |other| (own, other))).collect();
    if grains.iter().all(|(own, other)| own == other) {
        return vec![(Cut::None, Cut::None)];
    }
    let pair = |(place, (own, other)): (usize, (Grain, Grain))| {
        (Cut::Dates(own, own.min(other), place == 0), Cut::Dates(other, own.min(other), place == 0))
    };
    grains.into_iter().enumerate().map(pair).collect()
}

fn cut_keys(keys: &[Column], cuts: &[Cut]) -> Result<Vec<Column>> {
    let cut = |(column, cut): (&Column, &Cut)| {
        let column = column.as_keys()?;
        let Cut::Dates(own, coarser, keeps_others) = *cut else { return Ok(column) };
        let mut cells = Cells::with_capacity(column.len());
        for cell in column.view().iter() {
            cells.push(match cell.meant() {
                CellRef::Date(date) if date.grain() == own => CellRef::Date(date.at(coarser)),
                cell if keeps_others && !matches!(cell, CellRef::Date(_)) => cell,
                _ => CellRef::Nothing,
            });
        }
        Ok(Column::new(cells, None))
    };
    keys.iter().zip(cuts).map(cut).collect()
}
