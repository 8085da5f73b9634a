//! The fields that a feed has no column for, and which columns may be theirs all the same.

use super::blanks::is_unknown;
use super::layout::Layout;
use super::role;
use super::settings::map_option;
use super::survey::{SAMPLE, Survey};
use crate::domain::lot::{Car, Field, FieldSlot, Vin};
use crate::files::{dates, numbers};
use crate::text;

/// For each field without a column, the likeliest of those that were not taken.
pub fn find(survey: &Survey, layout: &Layout, key: Option<usize>) -> Vec<Gap> {
    let mut samples = vec![Vec::new(); survey.header.names.len()];
    survey.any_row(SAMPLE, |row| {
        for (column, _) in &layout.extra {
            let cell = row.get(*column);
            if !is_unknown(cell) {
                samples[*column].push(text::shortened(cell, 60).into_owned());
            }
        }
        false
    });
    let mut gaps = Vec::new();
    for &field in Field::ALL {
        if layout.column(field).is_none() && !survey.options.settings.ignores(field) {
            gaps.push(Gap { field, header: None });
        }
    }
    let mut guesses = Vec::new();
    for (column, _) in layout.extra.iter().filter(|(column, _)| Some(*column) != key) {
        for (at, gap) in gaps.iter().enumerate() {
            let score = likeness(gap.field, &survey.header.names[*column], &samples[*column]);
            if score > 0 {
                guesses.push((-score, *column, at));
            }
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
    let is_possible = could_hold(field, cells) || (cells.is_empty() && by_name >= 4);
    if !is_possible {
        return 0;
    }
    by_name + 2 * i32::from(is_telling(field, cells)) - 4 * i32::from(is_misleading)
}

/// Whether the cells could be this field's.
fn could_hold(field: Field, cells: &[String]) -> bool {
    match field.slot(&mut Car::default()) {
        FieldSlot::Year(_) => most(cells, is_year),
        FieldSlot::Vin(_) => most(cells, |cell| {
            cell.contains(|c: char| c.is_ascii_digit()) && !cell.contains([' ', '/'])
        }),
        FieldSlot::Asking(_) | FieldSlot::Money(_) | FieldSlot::Mileage(_) => {
            most(cells, is_number)
        }
        FieldSlot::Day(_) => most(cells, |cell| dates::read(cell) != dates::Readings::default()),
        FieldSlot::Label(_) => most(cells, |cell| cell.contains(char::is_alphabetic)),
        FieldSlot::Stock(_) | FieldSlot::Location(_) => true,
    }
}

/// Whether the cells could hardly be another field's.
fn is_telling(field: Field, cells: &[String]) -> bool {
    match field.slot(&mut Car::default()) {
        FieldSlot::Year(_) => most(cells, is_year),
        FieldSlot::Vin(_) => most(cells, |cell| {
            cell.len() == Vin::STANDARD_LENGTH
                && cell.bytes().all(|byte| byte.is_ascii_alphanumeric())
        }),
        FieldSlot::Asking(_) => {
            most(cells, |cell| cell.contains(['$', '€', '£']) && is_number(cell))
        }
        FieldSlot::Mileage(_) => most(cells, |cell| cell.ends_with("km") && is_number(cell)),
        FieldSlot::Money(_)
        | FieldSlot::Day(_)
        | FieldSlot::Label(_)
        | FieldSlot::Stock(_)
        | FieldSlot::Location(_) => false,
    }
}

/// Whether more than two thirds of the cells pass.
fn most(cells: &[String], test: fn(&str) -> bool) -> bool {
    cells.iter().filter(|cell| test(cell)).count() * 3 > cells.len() * 2
}

fn is_year(cell: &str) -> bool {
    cell.parse().is_ok_and(|year: u16| (1900..2100).contains(&year))
}

fn is_number(cell: &str) -> bool {
    numbers::read(cell, Some(numbers::Mark::Comma)).is_ok()
}
