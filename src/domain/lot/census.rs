//! How many cars have each value of something. It is taken only when first asked for, so an
//! import pays nothing for it.

use super::Car;
use std::cell::OnceCell;
use std::collections::BTreeMap;

/// Something that a car may have one of.
pub trait Counted: Ord + Sized {
    fn of(car: &Car) -> Option<Self>;
}

#[derive(Clone, Debug)]
pub struct Census<T>(OnceCell<BTreeMap<T, usize>>);

impl<T> Default for Census<T> {
    fn default() -> Self {
        Self(OnceCell::new())
    }
}

impl<T: Counted> Census<T> {
    /// In order. `cars` must be all the cars.
    pub fn values<'a>(
        &self,
        cars: impl Iterator<Item = &'a Car>,
    ) -> impl DoubleEndedIterator<Item = &T> {
        let take = || {
            let mut counts = BTreeMap::new();
            for value in cars.filter_map(T::of) {
                *counts.entry(value).or_default() += 1;
            }
            counts
        };
        self.0.get_or_init(take).keys()
    }

    pub fn enter(&mut self, car: &Car) {
        if let Some(counts) = self.0.get_mut()
            && let Some(value) = T::of(car)
        {
            *counts.entry(value).or_default() += 1;
        }
    }

    pub fn leave(&mut self, car: &Car) {
        if let Some(counts) = self.0.get_mut()
            && let Some(value) = T::of(car)
            && let Some(count) = counts.get_mut(&value)
        {
            *count -= 1;
            if *count == 0 {
                counts.remove(&value);
            }
        }
    }
}
