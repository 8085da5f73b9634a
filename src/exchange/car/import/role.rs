//! What a column of a feed can stand for, and the headers that say so.

use crate::domain::lot::Field;
use crate::error::{Error, Result};
use crate::exchange::car::export;
use crate::files::plain_header;
use crate::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Field(Field),
    /// Whether the row's mileage is in miles or in kilometres.
    MileageUnit,
}

/// The headers of a feed's own number for each car, the most preferred first.
const KEYS: &str = "vehicleid carid inventoryid unitid unitnumber listingid adid sku reference \
                    ref referenz referencia registration reg regno id";

impl Role {
    pub const COUNT: usize = Field::ALL.len() + 1;

    pub fn all() -> impl Iterator<Item = Self> {
        Field::ALL.iter().copied().map(Self::Field).chain([Self::MileageUnit])
    }

    #[inline]
    pub fn index(self) -> usize {
        match self {
            Self::Field(field) => field as usize,
            Self::MileageUnit => Field::ALL.len(),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Field(field) => field.name(),
            Self::MileageUnit => export::MILEAGE_UNIT,
        }
    }

    pub fn named(name: &str) -> Result<Self> {
        Self::all().find(|role| role.name().eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
            let names: Vec<_> = Self::all().map(Self::name).collect();
            Error::new(format!("a car has no field {}", text::quoted(name)))
                .maybe_help(text::did_you_mean(name, &names))
                .help(format!("the fields are {}", names.join(", ")))
        })
    }

    fn headers(self) -> &'static str {
        match self {
            Self::Field(field) => field.about().headers,
            Self::MileageUnit => "mileageunit odometerunit odometerunits",
        }
    }

    fn usual_headers(self) -> usize {
        self.headers().split_whitespace().take_while(|&header| header != "|").count()
    }

    /// What a header stands for, and how well it fits; 0 is best. A unit or currency in brackets,
    /// as in `Price (USD)`, makes no difference.
    pub fn of_header(header: &str) -> Option<(Self, usize)> {
        let name = header.split('(').next().filter(|name| name.len() < 50)?;
        let plain = unaccented(name);
        Self::all().find_map(|role| {
            let listed = role.headers().split_whitespace().position(|known| known == plain);
            let is_own = plain == role.name();
            let rank = listed.map(|place| place + 1).or(is_own.then_some(0))?;
            Some((role, 2 * rank + usize::from(header.contains('('))))
        })
    }
}

impl From<Field> for Role {
    fn from(field: Field) -> Self {
        Self::Field(field)
    }
}

/// Whether a header is among those that leave no doubt of their field. They come first in its list.
pub fn is_usual(header: &str) -> bool {
    Role::of_header(header).is_some_and(|(role, rank)| rank / 2 <= role.usual_headers())
}

/// How well a header fits a feed's own number for each car; 0 is best.
pub fn key_rank(header: &str) -> Option<usize> {
    let plain = unaccented(header);
    KEYS.split_whitespace().position(|known| known == plain)
}

/// A header without case, accents, spaces and punctuation.
pub fn unaccented(header: &str) -> String {
    plain_header(&text::searchable(header))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_header_has_only_one_meaning() {
        for role in Role::all() {
            for header in role.headers().split_whitespace().filter(|&header| header != "|") {
                let found = Role::of_header(header).map(|(role, _)| role);
                assert_eq!((found, key_rank(header)), (Some(role), None), "{header}");
            }
        }
    }
}
