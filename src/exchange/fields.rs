//! The details of a car, and the headers that feeds give them.

use crate::error::{Error, Result};
use crate::files::plain_header;
use crate::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Year,
    Make,
    Model,
    Color,
    Vin,
    Price,
    Mileage,
    Cost,
    Stock,
    Location,
    Acquired,
    MileageUnit,
}

/// Each field's own name, then its other plain headers, most preferred first.
const HEADERS: [(Field, &str, &str); 12] = [
    (Field::Year, "year", "modelyear vehicleyear productionyear yr"),
    (Field::Make, "make", "vehiclemake brand marque manufacturer company"),
    (Field::Model, "model", "vehiclemodel modelname"),
    (Field::Color, "color", "colour exteriorcolor exteriorcolour extcolor extcol"),
    (Field::Vin, "vin", "vehiclevin vinnumber vinno vehicleidentificationnumber"),
    (
        Field::Price,
        "price",
        "sellingprice askingprice internetprice listprice retailprice retail specialprice",
    ),
    (
        Field::Mileage,
        "mileage",
        "miles odometer milage mileagevalue kmsdriven km kms kilometers kilometres",
    ),
    (Field::Cost, "cost", "totalcost purchaseprice invoiceamount"),
    (Field::Stock, "stock", "stocknumber stockno stocknum stockid"),
    (Field::Location, "location", "locationcode"),
    (Field::Acquired, "acquired", "purchasedate dateacquired dateadded dateinstock"),
    (Field::MileageUnit, "mileage_unit", "mileageunit odometerunit odometerunits"),
];

impl Field {
    pub const COUNT: usize = HEADERS.len();

    pub fn all() -> impl Iterator<Item = Self> {
        HEADERS.iter().map(|(field, ..)| *field)
    }

    pub fn name(self) -> &'static str {
        HEADERS[self as usize].1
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
        HEADERS.iter().find_map(|&(field, name, others)| {
            let rank =
                std::iter::once(name).chain(others.split(' ')).position(|known| known == plain)?;
            Some((field, 2 * rank + usize::from(header.contains('('))))
        })
    }
}
