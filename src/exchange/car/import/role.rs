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

/// The rules that a row is read by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReadingRules {
    Current,
    /// Those of the first release. Lots hold stock numbers that hash a row as it was read then, so
    /// these never change, while the current ones are free to.
    First,
}

/// All the headers that `ReadingRules::First` knows, the most preferred first.
const FIRST_HEADERS: [&str; 12] = [
    "year modelyear vehicleyear productionyear yr",
    "make vehiclemake brand marque manufacturer company",
    "model vehiclemodel modelname",
    "color colour exteriorcolor exteriorcolour extcolor extcol",
    "vin vehiclevin vinnumber vinno vehicleidentificationnumber",
    "price sellingprice askingprice internetprice listprice retailprice retail specialprice",
    "mileage miles odometer milage mileagevalue kmsdriven km kms kilometers kilometres",
    "cost totalcost purchaseprice invoiceamount",
    "stock stocknumber stockno stocknum stockid",
    "location locationcode",
    "acquired purchasedate dateacquired dateadded dateinstock",
    "mileage_unit mileageunit odometerunit odometerunits",
];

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

    fn headers(self, rules: ReadingRules) -> &'static str {
        match (self, rules) {
            (Self::Field(field), ReadingRules::Current) => field.about().headers,
            _ => {
                let is_own = |headers: &&str| headers.split(' ').next() == Some(self.name());
                FIRST_HEADERS.into_iter().find(is_own).unwrap_or_default()
            }
        }
    }

    /// What a header stands for, and how well it fits; 0 is best. A unit or currency in brackets,
    /// as in `Price (USD)`, makes no difference.
    pub fn of_header(header: &str, rules: ReadingRules) -> Option<(Self, usize)> {
        let name = header.split('(').next().filter(|name| name.len() < 50)?;
        let plain =
            if rules == ReadingRules::First { plain_header(name) } else { unaccented(name) };
        Self::all().find_map(|role| {
            let listed = role.headers(rules).split_whitespace().position(|known| known == plain);
            let is_own = rules == ReadingRules::Current && plain == role.name();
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
    fn a_header_keeps_its_meaning_and_has_only_one() {
        for role in Role::all() {
            let headers =
                [ReadingRules::First, ReadingRules::Current].map(|rules| role.headers(rules));
            for header in headers.iter().flat_map(|headers| headers.split_whitespace()) {
                let found = Role::of_header(header, ReadingRules::Current).map(|(role, _)| role);
                assert_eq!((found, key_rank(header)), (Some(role), None), "{header}");
            }
        }
    }
}
