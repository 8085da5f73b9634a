//! A list of entries sorted by id, whose copies share the memory of their older entries.

use super::Id;
use ecow::EcoVec;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error as _};
use std::sync::Arc;

pub trait Listed: Clone + PartialEq {
    fn id(&self) -> Id;
}

/// The number of entries in a full chunk. Appending to a copy of the list copies at most this many
/// entries.
const CHUNK: usize = 32;

/// A list of entries, sorted by id and held in shared chunks.
///
/// The log keeps a car as it was before each change. With a plain vector, entering 5,000 payments
/// on one car would copy the whole list 5,000 times.
#[derive(Clone, Debug)]
pub struct Entries<T> {
    /// Each chunk has exactly `CHUNK` entries.
    earlier: Option<Arc<Vec<EcoVec<T>>>>,
    /// At most `CHUNK` entries. It is empty only if the whole list is.
    recent: EcoVec<T>,
}

impl<T> Default for Entries<T> {
    fn default() -> Self {
        Self { earlier: None, recent: EcoVec::new() }
    }
}

impl<T: Listed> Entries<T> {
    fn chunks(&self) -> &[EcoVec<T>] {
        self.earlier.as_deref().map_or(&[], Vec::as_slice)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &T> + Clone {
        self.iter_from(0)
    }

    fn iter_from(&self, chunk: usize) -> impl DoubleEndedIterator<Item = &T> + Clone {
        self.chunks()[chunk..].iter().flatten().chain(&self.recent)
    }

    pub fn len(&self) -> usize {
        self.chunks().len() * CHUNK + self.recent.len()
    }

    pub fn is_empty(&self) -> bool {
        self.recent.is_empty()
    }

    pub fn last(&self) -> Option<&T> {
        self.recent.last()
    }

    pub fn get(&self, id: Id) -> Option<&T> {
        let chunk = self.chunks().partition_point(|chunk| chunk[CHUNK - 1].id() < id);
        let chunk = self.chunks().get(chunk).unwrap_or(&self.recent);
        chunk.binary_search_by_key(&id, T::id).ok().map(|index| &chunk[index])
    }

    /// Adds an entry, replacing any entry with the same id.
    pub fn put(&mut self, entry: T) {
        if self.last().is_some_and(|last| last.id() >= entry.id()) {
            let id = entry.id();
            let before = self.iter().take_while(|it| it.id() < id).cloned();
            let after = self.iter().filter(|it| it.id() > id).cloned();
            *self = Self::from_sorted(before.chain([entry]).chain(after));
            return;
        }
        if self.recent.len() == CHUNK {
            let full = std::mem::take(&mut self.recent);
            Arc::make_mut(self.earlier.get_or_insert_default()).push(full);
        }
        self.recent.push(entry);
    }

    pub fn remove(&mut self, id: Id) {
        *self = Self::from_sorted(self.iter().filter(|it| it.id() != id).cloned());
    }

    fn from_sorted(sorted: impl Iterator<Item = T>) -> Self {
        let mut entries = Self::default();
        sorted.for_each(|entry| entries.put(entry));
        entries
    }

    /// The entries that differ between this list and `new`, as `[old, new]` pairs in id order.
    /// `None` means that the list has no entry with that id.
    pub fn changes<'a>(&'a self, new: &'a Self) -> impl Iterator<Item = [Option<&'a T>; 2]> {
        let shared = match (&self.earlier, &new.earlier) {
            (Some(own), Some(other)) if Arc::ptr_eq(own, other) => own.len(),
            _ => {
                let pairs = self.chunks().iter().zip(new.chunks());
                pairs.take_while(|(own, other)| own.as_ptr() == other.as_ptr()).count()
            }
        };
        let (mut old, mut new) =
            (self.iter_from(shared).peekable(), new.iter_from(shared).peekable());
        let pairs = std::iter::from_fn(move || {
            let id = old.peek().into_iter().chain(new.peek()).map(|entry| entry.id()).min()?;
            Some([old.next_if(|it| it.id() == id), new.next_if(|it| it.id() == id)])
        });
        pairs.filter(|[old, new]| old != new)
    }
}

impl<T: Listed> PartialEq for Entries<T> {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && (self.is_empty() || self.changes(other).next().is_none())
    }
}

impl<T: Listed + Eq> Eq for Entries<T> {}

impl<T: Listed + Serialize> Serialize for Entries<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de, T: Listed + Deserialize<'de>> Deserialize<'de> for Entries<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let mut entries = Vec::<T>::deserialize(from)?;
        entries.sort_by_key(T::id);
        match entries.windows(2).find(|pair| pair[0].id() == pair[1].id()) {
            Some(pair) => {
                Err(D::Error::custom(format!("two entries have the id {}", pair[0].id())))
            }
            None if entries.len() <= CHUNK => Ok(Self { earlier: None, recent: entries.into() }),
            None => Ok(Self::from_sorted(entries.into_iter())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::Dice;
    use std::collections::BTreeMap;

    impl Listed for (Id, u64) {
        fn id(&self) -> Id {
            self.0
        }
    }

    #[test]
    fn a_list_acts_as_a_sorted_map_and_tells_what_changed() {
        let mut dice = Dice::new(1);
        let (mut entries, mut map) = (Entries::default(), BTreeMap::new());
        for step in 0..2000 {
            let id = Id::new(if step % 3 == 0 { dice.below(step + 1) } else { step }.into());
            let before = entries.clone();
            let (old, new) = if dice.below(5) == 0 {
                entries.remove(id);
                (map.remove(&id), None)
            } else {
                entries.put((id, step));
                (map.insert(id, step), Some(step))
            };
            let changes = before.changes(&entries).map(|pair| pair.map(|it| Some(it?.1)));
            assert_eq!(Vec::from_iter(changes), Vec::from_iter((old != new).then_some([old, new])));
            assert_eq!((entries.len(), entries.get(id).map(|it| it.1)), (map.len(), new));
        }
        assert!(entries.iter().copied().eq(map));
    }
}
