//! What the headers of a feed stand for.

use crate::error::{Error, Result};
use crate::files::plain_header;
use crate::lot::Field;
use crate::text;

/// What a column of a feed may give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Field(Field),
    MileageUnit,
}

impl From<Field> for Role {
    fn from(field: Field) -> Self {
        Self::Field(field)
    }
}

impl Role {
    pub const COUNT: usize = Field::ALL.len() + 1;

    /// The unit comes after the reading that it is about.
    pub fn all() -> impl Iterator<Item = Self> {
        Field::ALL.iter().copied().map(Self::Field).chain([Self::MileageUnit])
    }

    pub fn index(self) -> usize {
        match self {
            Self::Field(field) => field as usize,
            Self::MileageUnit => Field::ALL.len(),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Field(field) => field.name(),
            Self::MileageUnit => "mileage_unit",
        }
    }

    fn headers(self) -> &'static str {
        match self {
            Self::Field(field) => field.about().headers,
            Self::MileageUnit => "mileageunit odometerunit odometerunits",
        }
    }

    pub fn named(name: &str) -> Result<Self> {
        Self::all().find(|field| field.name().eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
            let names: Vec<_> = Self::all().map(Self::name).collect();
            Error::new(format!("a car has no field {}", text::quoted(name)))
                .maybe_help(text::did_you_mean(name, &names))
                .help(format!("the fields are {}", names.join(", ")))
        })
    }

    /// The field that a header stands for, and how well it fits; 0 is best. A unit or currency
    /// in brackets, as in `Price (USD)`, makes no difference.
    pub fn of_header(header: &str) -> Option<(Self, usize)> {
        let plain = plain_header(header.split('(').next().filter(|name| name.len() < 50)?);
        Self::all().find_map(|role| {
            let mut known = std::iter::once(role.name()).chain(role.headers().split(' '));
            let rank = known.position(|known| known == plain)?;
            Some((role, 2 * rank + usize::from(header.contains('('))))
        })
    }
}
