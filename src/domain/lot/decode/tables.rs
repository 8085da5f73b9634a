//! Look-ups in the tables that `.ci/vin-tables` writes. Their lines are sorted and are searched in
//! place, without being parsed first, so they cost nothing until a VIN is decoded.

use super::pattern;
use std::{ops::RangeInclusive, str::Split};

static MAKERS: &str = include_str!("makers.tsv");
static MODELS: &str = include_str!("models.tsv");

type LineFields = Split<'static, char>;

/// The holder of a world manufacturer identifier (WMI).
pub struct Maker {
    pub only_make: Option<&'static str>,
    periods: LineFields,
}

impl Maker {
    /// The maker of a VIN of 17 ASCII characters.
    pub fn of(vin: &str) -> Option<Self> {
        // Small makers share a code that ends in 9, and are told apart by characters 12 to 14.
        let suffix = if &vin[2..3] == "9" { &vin[11..14] } else { "" };
        Self::find(&[&vin[..3], suffix].concat())
    }

    fn find(wmi: &str) -> Option<Self> {
        let mut fields = rows(MAKERS, wmi).next()?;
        let only_make = fields.next().filter(|make| *make != "?");
        Some(Self { only_make, periods: fields })
    }

    /// The sets of patterns in force in a model year, in order of precedence.
    pub fn schemas(&self, year: i16) -> impl Iterator<Item = &'static str> {
        let periods = self.periods.clone().filter_map(period);
        periods.filter(move |(years, _)| years.contains(&year)).map(|(_, schema)| schema)
    }

    pub fn was_filing_in(&self, year: i16) -> bool {
        self.schemas(year).next().is_some()
    }
}

/// Reads `2004:SCHEMA`, `2004-2006:SCHEMA` or `2004-:SCHEMA`.
fn period(field: &str) -> Option<(RangeInclusive<i16>, &str)> {
    let (years, schema) = field.split_once(':')?;
    let (first, last) = years.split_once('-').unwrap_or((years, years));
    let last = if last.is_empty() { i16::MAX } else { last.parse().ok()? };
    Some((first.parse().ok()?..=last, schema))
}

pub struct Model {
    pub make: &'static str,
    pub name: &'static str,
    patterns: &'static str,
}

impl Model {
    /// Whether any of the model's patterns fits `descriptor`, which is characters 4 to 8 of a VIN,
    /// a `|`, and characters 10 to 17.
    pub fn matches(&self, descriptor: &str) -> bool {
        self.patterns.split(' ').any(|pattern| pattern::matches(pattern, descriptor))
    }
}

/// The models of a schema, in order of precedence.
pub fn models(schema: &str) -> impl Iterator<Item = Model> {
    rows(MODELS, schema).flat_map(|mut fields| {
        let make = fields.next().unwrap_or_default();
        let entries = fields.filter_map(|entry| entry.rsplit_once('='));
        entries.map(move |(name, patterns)| Model { make, name, patterns })
    })
}

/// The latest model year that the tables can describe. Makers file at most two years ahead.
pub fn latest_model_year() -> i16 {
    let year = MAKERS.strip_prefix("# Data of ").and_then(|date| date.get(..4)?.parse().ok());
    year.map_or(0, |year: i16| year + 2)
}

/// The other fields of each line whose first field is `key`.
fn rows(table: &'static str, key: &str) -> impl Iterator<Item = LineFields> {
    let lines = table[first_line_from(table, key)..].lines();
    let rests = lines.map_while(move |line| line.strip_prefix(key)?.strip_prefix('\t'));
    rests.map(|rest| rest.split('\t'))
}

/// The offset of the first line that does not sort before `key`, found by binary search.
fn first_line_from(table: &str, key: &str) -> usize {
    let table = table.as_bytes();
    let mut low = 0;
    let mut high = table.len();
    while low < high {
        let middle = low.midpoint(high);
        let start = memchr::memrchr(b'\n', &table[..middle]).map_or(0, |at| at + 1);
        if &table[start..] < key.as_bytes() {
            low = memchr::memchr(b'\n', &table[middle..]).map_or(high, |at| middle + at + 1);
        } else {
            high = start;
        }
    }
    low
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    fn data(table: &'static str) -> impl Iterator<Item = Vec<&'static str>> {
        table.lines().filter(|line| !line.starts_with('#')).map(|line| line.split('\t').collect())
    }

    #[test]
    fn every_line_is_found_and_read() {
        let mut schemas = BTreeSet::new();
        for fields in data(MAKERS) {
            let maker = Maker::find(fields[0]).unwrap();
            assert_eq!(maker.periods.clone().collect::<Vec<_>>(), fields[2..]);
            schemas.extend(maker.periods.map(|field| period(field).unwrap().1));
        }
        let found: usize = schemas.iter().map(|schema| models(schema).count()).sum();
        let listed: usize = data(MODELS).map(|fields| fields.len() - 2).sum();
        assert_eq!(found, listed);
    }

    #[test]
    fn the_tables_stay_under_a_megabyte() {
        assert!(MAKERS.len() + MODELS.len() < 950_000);
    }
}
