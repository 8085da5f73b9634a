//! Finds the fields that a feed has no column for, and suggests unused columns for them.
//!
//! A column is suggested only if both its name and its cells fit, because people follow such
//! advice.

use super::blanks::is_unknown;
use super::layout::{FeedLayout, Unfit};
use super::role::{self, ColumnRole, SalePart};
use super::settings::map_option;
use super::survey::{FeedSurvey, SAMPLE};
use crate::domain::lot::{Car, Field, FieldSlot};
use crate::text::{dates, numbers};
use foldhash::HashSet;

/// Words that may stand in any header without changing what it means.
const FILLER: &str = "vehicle car auto of the in de";

/// A role that has no column.
pub struct Gap {
    pub role: ColumnRole,
    /// A hint for the user, such as ``if `Ask` is it, add --map price=Ask``.
    pub advice: Option<String>,
}

pub fn find(
    survey: &FeedSurvey,
    layout: &FeedLayout,
    unfit: &[Unfit],
    key: Option<usize>,
) -> Vec<Gap> {
    let options = survey.options;
    let is_wanted = |role: &ColumnRole| match role {
        // A car in stock needs an asking price, but a past sale does not.
        ColumnRole::Field(Field::Price) => !options.are_sales,
        ColumnRole::Field(_) => true,
        ColumnRole::Sale(part) => options.are_sales && *part != SalePart::Status,
        ColumnRole::MileageUnit => false,
    };
    let mut free: Vec<_> = layout.extra.iter().map(|(column, _)| *column).collect();
    free.retain(|&column| Some(column) != key && unfit.iter().all(|it| it.column != column));
    let mut gaps = Vec::new();
    for role in ColumnRole::all().filter(is_wanted) {
        if layout.column(role).is_some() || options.settings.ignores(role) {
            continue;
        }
        let names = &survey.header.names;
        let passed_over = unfit.iter().filter(|it| it.role == role).find_map(|it| {
            Some(format!("`{}` was only kept, since {}", names[it.column], it.reason.as_ref()?))
        });
        // A column called just `name` may hold the model. In a file of sales it may hold the buyer
        // instead.
        let is_title = |name| {
            role == Field::Model.into() && !options.are_sales && role::unaccented(name) == "name"
        };
        let fits = |&column: &usize| {
            (is_named_for(role, &names[column]) || is_title(&names[column]))
                && holds(survey, role, column)
        };
        let advice = passed_over.or_else(|| {
            let header = &names[free.remove(free.iter().position(fits)?)];
            Some(format!("if `{header}` is it, add {}", map_option(role.name(), header)))
        });
        gaps.push(Gap { role, advice });
    }
    gaps
}

impl Gap {
    /// Whether the missing field is one that `car add` asks for.
    pub fn is_main(&self) -> bool {
        use Field::*;
        matches!(self.role, ColumnRole::Field(Year | Make | Model | Color | Vin | Price))
    }
}

/// Whether a header is one of the role's known headers with a typo, or is made only of the role's
/// hint words and filler.
fn is_named_for(role: ColumnRole, header: &str) -> bool {
    let plain = role::unaccented(header.split('(').next().unwrap_or_default());
    let is_typo = |known: &str| {
        known.len() >= 5
            && strsim::osa_distance(known, &plain) == 1
            && plain.starts_with(&known[..1])
    };
    let (telling, others) = role.hints().split_once('|').unwrap_or_default();
    let telling: Vec<_> = telling.split_whitespace().chain([role.name()]).collect();
    let others: Vec<_> = others.split_whitespace().chain(FILLER.split(' ')).collect();
    plain.len() < 50
        && (role.headers().split_whitespace().chain([role.name()]).any(is_typo)
            || is_made_of(&plain, &telling, &others, false))
}

fn is_made_of(plain: &str, telling: &[&str], others: &[&str], has_telling: bool) -> bool {
    let starts_with = |words: &[&str], has_telling| {
        let mut rests = words.iter().filter_map(|word| plain.strip_prefix(word));
        rests.any(|rest| is_made_of(rest, telling, others, has_telling))
    };
    (plain.is_empty() && has_telling)
        || starts_with(telling, true)
        || starts_with(others, has_telling)
}

/// Whether more than two thirds of the column's first cells look like values for `role`.
fn holds(survey: &FeedSurvey, role: ColumnRole, column: usize) -> bool {
    let cells = survey.rows().take(SAMPLE).map(|row| row.get(column));
    let cells: Vec<_> = cells.filter(|cell| !is_unknown(cell)).collect();
    if cells.iter().any(|cell| cell.starts_with(['{', '['])) {
        return false;
    }
    let most = |test: &dyn Fn(&str) -> bool| {
        cells.iter().filter(|cell| test(cell)).count() * 3 > cells.len() * 2
    };
    let has_digit = |cell: &str| cell.contains(|c: char| c.is_ascii_digit());
    let is_distinct = || cells.iter().collect::<HashSet<_>>().len() * 10 > cells.len() * 9;
    let mut car = Car::default();
    let slot = if let ColumnRole::Field(field) = role { Some(field.slot(&mut car)) } else { None };
    match slot {
        Some(FieldSlot::Year(_)) => {
            most(&|cell| cell.parse().is_ok_and(|year: u16| (1900..2100).contains(&year)))
        }
        Some(FieldSlot::Vin(_)) => {
            is_distinct()
                && most(&|cell| has_digit(cell) && cell.chars().all(char::is_alphanumeric))
        }
        Some(FieldSlot::Stock(_)) => {
            is_distinct() && most(&has_digit) && !survey.counts_rows(column)
        }
        Some(FieldSlot::Mileage(_)) => most(&|cell| {
            numbers::read(cell).is_some_and(|it| {
                it.unit.is_empty() || crate::domain::lot::DistanceUnit::named(it.unit).is_some()
            })
        }),
        _ if role.is_figure() => most(&|cell| numbers::read(cell).is_some_and(|it| it.is_money())),
        _ if role.is_day() => most(&|cell| dates::read(cell).is_some()),
        _ => most(&|cell| cell.contains(char::is_alphabetic) && dates::read(cell).is_none()),
    }
}
