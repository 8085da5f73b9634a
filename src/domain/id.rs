//! Ids for cars, entries and customers, made so that different computers do not repeat them.

use crate::dice::Dice;
use crate::text::quoted;
use std::hash::{BuildHasher, RandomState};
use std::time::{SystemTime, UNIX_EPOCH};
use std::{cmp::Ordering, fmt, str::FromStr};

/// A 96-bit id, written as 24 hexadecimal digits. The high 36 bits are a time in seconds, and the
/// low 60 bits count up from a random start.
///
/// Old lots have short ids of 16 digits, which sort before all other ids.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Id([u32; 3]);

const CHANCE: u32 = 60;

#[derive(Debug, thiserror::Error)]
#[error("{} is not an id, which has 24 hexadecimal digits", quoted(.0))]
pub struct NotAnId(String);

impl Id {
    pub const FIRST: Self = Self([0; 3]);
    pub const LAST: Self = Self([u32::MAX; 3]);

    /// The low 96 bits of `number`.
    pub fn new(number: u128) -> Self {
        Self([(number >> 64) as u32, (number >> 32) as u32, number as u32])
    }

    fn number(self) -> u128 {
        self.0.iter().fold(0, |number, &word| number << 32 | u128::from(word))
    }

    pub fn next(self) -> Self {
        Self::new(self.number() + 1)
    }

    /// An id computed from a name, for a record that has no id in the store. Every program computes
    /// the same id from the same name.
    pub fn derived_from(name: &str) -> Self {
        Self::new(1 << 64 | u128::from(crate::text::stable_hash(name.bytes())))
    }

    /// Whether this is an old id of 16 digits.
    pub fn is_short(self) -> bool {
        self.0[0] == 0
    }
}

// The derived order is the same, but takes a branch for each word.
impl Ord for Id {
    fn cmp(&self, other: &Self) -> Ordering {
        self.number().cmp(&other.number())
    }
}

impl PartialOrd for Id {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

super::stored::as_text!(Id);

impl FromStr for Id {
    type Err = NotAnId;

    fn from_str(text: &str) -> Result<Self, NotAnId> {
        match u128::from_str_radix(text, 16) {
            Ok(number) if matches!(text.len(), 16 | 24) => Ok(Self::new(number)),
            _ => Err(NotAnId(text.into())),
        }
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let digit = |place: usize| {
            b"0123456789abcdef"[(self.0[place / 8] >> (28 - place % 8 * 4) & 15) as usize]
        };
        let digits: [u8; 24] = std::array::from_fn(digit);
        let shown = &digits[if self.is_short() { 8 } else { 0 }..];
        f.write_str(str::from_utf8(shown).unwrap_or_default())
    }
}

/// Makes increasing ids, counting up from a random start.
#[derive(Clone, Debug)]
pub struct IdGenerator {
    latest: Option<Id>,
    dice: Dice,
    seconds: fn() -> u64,
}

impl Default for IdGenerator {
    fn default() -> Self {
        let seconds = || SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |t| t.as_secs());
        Self::new(Dice::new(RandomState::new().hash_one(0)), seconds)
    }
}

impl IdGenerator {
    pub fn new(dice: Dice, seconds: fn() -> u64) -> Self {
        Self { latest: None, dice, seconds }
    }

    /// A new id that sorts after `floor`, whatever this computer's clock says.
    pub fn after(&mut self, floor: Id) -> Id {
        // An id that was typed into a store may be so high that no id fits above it. Ignore such a
        // floor.
        const ROOM: u128 = 1 << 35;
        let floor = if floor.number() >> CHANCE < ROOM { floor } else { Id::FIRST };
        let id = match self.latest {
            Some(latest) if latest >= floor => latest.next(),
            _ => {
                // The seconds must be at least 16, or the id would fit in 64 bits and be a short
                // id.
                let earliest = (floor.number() >> CHANCE).max(15) + 1;
                let seconds = earliest.max((self.seconds)().into());
                Id::new(seconds << CHANCE | u128::from(self.dice.below(1 << (CHANCE - 1))))
            }
        };
        self.latest = Some(id);
        id
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_grow_past_any_floor_on_a_stopped_clock() {
        let mut ids = IdGenerator::new(Dice::new(1), || 0);
        for floor in ["ffffffffffffffff", "06a000000fffffffffffffff"] {
            let floor: Id = floor.parse().unwrap();
            let id = ids.after(floor);
            assert!(id > floor && !id.is_short());
            assert_eq!(id.to_string().parse::<Id>().unwrap(), id);
            assert!(ids.after(floor) > id);
        }
    }
}
