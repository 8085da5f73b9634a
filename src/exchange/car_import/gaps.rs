//! The fields that a feed has no column for, and which columns may be theirs all the same.

use super::cells::is_unknown;
use super::layout::Layout;
use super::role;
use super::settings::map_option;
use super::survey::{SAMPLE, Survey};
use crate::files::{dates, numbers};
use crate::lot::{Car, Field, Slot};
use crate::text;

/// For each field without a column, the likeliest of those that were not taken.
pub fn find(survey: &Survey, layout: &Layout, key: Option<usize>) -> Vec<Gap> {
    let mut samples = vec![Vec::new(); survey.header.names.len()];
    survey.any_row(SAMPLE, |row| {
        for (column, _) in &layout.extra {
            let cell = row.get(*column);
            samples[*column]
                .extend((!is_unknown(cell)).then(|| text::shortened(cell, 60).into_owned()));
        }
        false
    });
    let is_missing =
        |field: &Field| layout.column(*field).is_none() && !survey.options.settings.ignores(*field);
    let mut gaps: Vec<_> = Field::ALL
        .iter()
        .copied()
        .filter(is_missing)
        .map(|field| Gap { field, header: None })
        .collect();
    let mut guesses = Vec::new();
    for (column, _) in layout.extra.iter().filter(|(column, _)| Some(*column) != key) {
        for (at, gap) in gaps.iter().enumerate() {
            let score = likeness(gap.field, &survey.header.names[*column], &samples[*column]);
            guesses.extend((score > 0).then_some((-score, *column, at)));
        }
    }
    guesses.sort_unstable();
    let mut used = Vec::new();
    for (_, column, at) in guesses {
        if gaps[at].header.is_none() && !used.contains(&column) {
            gaps[at].header = Some(survey.header.names[column].clone());
            used.push(column);
        }
    }
    gaps
}

/// A field that has no column.
pub struct Gap {
    pub field: Field,
    pub header: Option<String>,
}

impl Gap {
    /// Whether it is one of those that `car add` asks for.
    pub fn is_main(&self) -> bool {
        use Field::*;
        matches!(self.field, Year | Make | Model | Color | Vin | Price)
    }

    /// ``if `Ask` is it, add --map price=Ask``.
    pub fn advice(&self) -> Option<String> {
        let header = self.header.as_ref()?;
        Some(format!("if `{header}` is it, add {}", map_option(self.field.name(), header)))
    }
}

/// How likely a column is to hold `field`, by its name and by some of its cells; 0 or less is not.
fn likeness(field: Field, header: &str, cells: &[String]) -> i32 {
    const MISLEADING: [&str; 8] =
        ["interior", "intcol", "url", "image", "photo", "msrp", "down", "wholesale"];
    let plain = role::unaccented(header);
    if plain.is_empty() {
        return 0;
    }
    let most = |test: &dyn Fn(&str) -> bool| {
        cells.iter().filter(|cell| test(cell)).count() * 3 > cells.len() * 2
    };
    let number = |cell: &str| numbers::read(cell, Some(numbers::Mark::Comma)).is_ok();
    let has_letters = |cell: &str| cell.contains(char::is_alphabetic);
    // Whether the cells could be this field's, and whether they could hardly be another's.
    let (fits, is_telling) = match field.slot(&mut Car::default()) {
        Slot::Year(_) => {
            let are_years =
                most(&|cell| cell.parse().is_ok_and(|year: u16| (1900..2100).contains(&year)));
            (are_years, are_years)
        }
        Slot::Vin(_) => (
            most(&|cell| cell.contains(|c: char| c.is_ascii_digit()) && !cell.contains([' ', '/'])),
            most(&|cell| cell.len() == 17 && cell.bytes().all(|byte| byte.is_ascii_alphanumeric())),
        ),
        Slot::Asking(_) => {
            (most(&number), most(&|cell| cell.contains(['$', '€', '£']) && number(cell)))
        }
        Slot::Money(_) => (most(&number), false),
        Slot::Mileage(_) => (most(&number), most(&|cell| cell.ends_with("km") && number(cell))),
        Slot::Day(_) => (most(&|cell| dates::read(cell) != dates::Readings::default()), false),
        Slot::Label(_) => (most(&has_letters), false),
        Slot::Stock(_) | Slot::Location(_) => (true, false),
    };
    let about = field.about();
    let is_near = |name: &str| {
        name.len() >= 4
            && name.len().abs_diff(plain.len()) * 3 <= name.len()
            && strsim::normalized_damerau_levenshtein(name, &plain) >= 0.75
    };
    let names = || about.headers.split_whitespace().chain([field.name()]);
    let by_name = if names().any(|name| name == plain) {
        // It was passed over because some cell could not be read, which the user should learn.
        return 9;
    } else if plain.contains(field.name()) || names().any(is_near) {
        5
    } else if names().any(|name| name.len() >= 5 && plain.contains(name)) {
        4
    } else if about
        .hints
        .split_whitespace()
        .any(|hint| plain.starts_with(hint) || plain.ends_with(hint))
    {
        3
    } else {
        0
    };
    let is_misleading =
        MISLEADING.iter().any(|word| plain.starts_with(word) || plain.ends_with(word));
    let is_possible = fits || (cells.is_empty() && by_name >= 4);
    if is_possible { by_name + 2 * i32::from(is_telling) - 4 * i32::from(is_misleading) } else { 0 }
}
