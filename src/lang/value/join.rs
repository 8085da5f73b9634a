//! Which rows of two tables have keys that `==` finds equal. An unknown key matches nothing.

use super::equality::Variety;
use super::{Cell, Cells, Column, Grain, Groups, List, NO_ROW, cores};
use crate::error::Result;
use foldhash::HashMap;
use smallvec::SmallVec;

/// Keys that have dates of several grains are joined once for each pair of grains. Any other keys need
/// only one part.
pub struct Join {
    parts: Vec<Part>,
    has_cut_dates: bool,
    /// For each of our rows, the first of theirs, or `NO_ROW`.
    pub first: Vec<u32>,
}

/// The rows whose keys are the same.
struct Part {
    /// For each of our rows, the first of theirs.
    first: Vec<u32>,
    /// For each of theirs, the next with the same key.
    next: Vec<u32>,
}

type Key<'a> = SmallVec<[Cell<'a>; 1]>;

impl Join {
    /// It fails if `==` would for a cell of ours and one of theirs.
    pub fn of(ours: &[Column], theirs: &[Column]) -> Result<Self> {
        let mut parts: Vec<(Vec<Column>, Vec<Column>)> = vec![Default::default()];
        let mut has_cut_dates = false;
        for (own, other) in ours.iter().zip(theirs) {
            let [own_kinds, other_kinds] = [own, other].map(variety);
            own_kinds.check(&other_kinds)?;
            has_cut_dates |=
                own_kinds.grains().any(|own| other_kinds.grains().any(|other| own != other));
            let pairs = by_grain((&own.as_keys()?, &own_kinds), (&other.as_keys()?, &other_kinds));
            let extended = |(ours, theirs): &(Vec<Column>, Vec<Column>),
                            (own, other): &(Column, Column)| {
                (
                    ours.iter().chain([own]).cloned().collect(),
                    theirs.iter().chain([other]).cloned().collect(),
                )
            };
            parts = parts
                .iter()
                .flat_map(|part| pairs.iter().map(|pair| extended(part, pair)))
                .collect();
        }
        let parts: Vec<_> = parts.iter().map(|(ours, theirs)| Part::of(ours, theirs)).collect();
        let mut first = parts[0].first.clone();
        for part in &parts[1..] {
            first
                .iter_mut()
                .zip(&part.first)
                .for_each(|(first, other)| *first = (*first).min(*other));
        }
        Ok(Self { parts, has_cut_dates, first })
    }

    /// Their rows that match this one of ours, in no order.
    pub fn matches(&self, own: usize) -> impl Iterator<Item = u32> {
        self.parts.iter().flat_map(move |part| {
            let known = |row: u32| (row != NO_ROW).then_some(row);
            std::iter::successors(known(part.first[own]), move |&row| {
                known(part.next[row as usize])
            })
        })
    }

    /// One of their rows whose key a later row has too, unless dates have been cut to make it so.
    pub fn repeated_row(&self) -> Option<usize> {
        self.parts[0].next.iter().position(|&next| next != NO_ROW).filter(|_| !self.has_cut_dates)
    }

    /// One of our rows that has several matches.
    pub fn ambiguous_row(&self) -> Option<usize> {
        let is_possible =
            self.parts.len() > 1 || self.parts[0].next.iter().any(|&next| next != NO_ROW);
        is_possible
            .then(|| (0..self.first.len()).find(|&own| self.matches(own).nth(1).is_some()))?
    }

    /// Our row and theirs, for each match.
    pub fn pairs(&self, keeps_unmatched: bool) -> Result<(Vec<u32>, Vec<u32>)> {
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        for (own, &first) in self.first.iter().enumerate() {
            theirs.extend(
                self.matches(own).chain((keeps_unmatched && first == NO_ROW).then_some(NO_ROW)),
            );
            theirs[ours.len()..].sort_unstable();
            List::check_length(theirs.len())?;
            ours.resize(theirs.len(), own as u32);
        }
        Ok((ours, theirs))
    }
}

impl Part {
    fn of(ours: &[Column], theirs: &[Column]) -> Self {
        let [own_views, their_views] =
            [ours, theirs].map(|it| Vec::from_iter(it.iter().map(Column::view)));
        let mut next = vec![NO_ROW; theirs[0].len()];
        let mut index =
            HashMap::<Key, u32>::with_capacity_and_hasher(next.len(), Default::default());
        for row in (0..next.len()).rev() {
            let Some(key) = key(their_views.iter().map(|column| column.get(row))) else { continue };
            next[row] = index.insert(key, row as u32).unwrap_or(NO_ROW);
        }
        let find = |row: usize| {
            let key = key(own_views.iter().map(|column| column.get(row)));
            key.and_then(|key| index.get(&key).copied()).unwrap_or(NO_ROW)
        };
        let repeats = if let [only] = own_views[..] { only.repeats() } else { None };
        let Some(Groups { firsts, kinds }) = repeats else {
            return Self { first: cores::tabulate(ours[0].len(), find), next };
        };
        let found = cores::map(&firsts, |&row| find(row as usize));
        Self { first: cores::map(&kinds, |&kind| found[kind as usize]), next }
    }
}

fn key<'a>(cells: impl Iterator<Item = Cell<'a>>) -> Option<Key<'a>> {
    cells.map(|cell| (!matches!(cell, Cell::Nothing)).then(|| cell.key())).collect()
}

fn variety(column: &Column) -> Variety {
    match column.view().repeats() {
        Some(repeats) => column.variety(repeats.firsts),
        None => column.variety(0..column.len() as u32),
    }
}

/// Pairs of columns in which the rows that match have the same cells. Each pair has our dates of one grain
/// and theirs of one grain, cut to the coarser of the two. The first pair has the cells that are no dates.
fn by_grain(
    (ours, own): (&Column, &Variety),
    (theirs, other): (&Column, &Variety),
) -> Vec<(Column, Column)> {
    let grains: Vec<_> =
        own.grains().flat_map(|own| other.grains().map(move |other| (own, other))).collect();
    if grains.iter().all(|(own, other)| own == other) {
        return vec![(ours.clone(), theirs.clone())];
    }
    let pair = |(number, (own, other)): (usize, (Grain, Grain))| {
        let cut = |column: &Column, grain: Grain| {
            let mut cells = Cells::with_capacity(column.len());
            for cell in column.view().iter() {
                cells.push(match cell.meant() {
                    Cell::Date(date) if date.grain() == grain => {
                        Cell::Date(date.at(own.min(other)))
                    }
                    cell if number == 0 && !matches!(cell, Cell::Date(_)) => cell,
                    _ => Cell::Nothing,
                });
            }
            Column::new(cells, None)
        };
        (cut(ours, own), cut(theirs, other))
    };
    grains.into_iter().enumerate().map(pair).collect()
}
