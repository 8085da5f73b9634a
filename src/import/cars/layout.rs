//! Deciding which column of a feed holds each field of a car or a sale.

use super::header::FeedHeader;
use super::options::ImportOptions;
use super::role::{ColumnRole, SalePart, unaccented};
use super::settings::map_option;
use crate::domain::lot::Field;
use crate::error::{Error, Result};
use crate::formats::BatchRow;
use crate::text;
use ecow::{EcoString, eco_format};
use foldhash::HashSet;

#[derive(Clone)]
pub struct FeedLayout<'a> {
    pub header: &'a FeedHeader,
    columns: [Option<usize>; ColumnRole::COUNT],
    /// The columns that are read, in the order of their roles.
    pub taken: Vec<(ColumnRole, usize)>,
    /// The other columns, with the unique names that they are kept under.
    pub extra: Vec<(usize, EcoString)>,
    /// The columns that would have been read if `--ignore` had not named them.
    ignored: Vec<usize>,
    notes: Vec<String>,
}

impl<'a> FeedLayout<'a> {
    pub fn new(header: &'a FeedHeader, options: &ImportOptions, unfit: &[Unfit]) -> Result<Self> {
        let mut layout = Self {
            header,
            columns: [None; ColumnRole::COUNT],
            taken: Vec::new(),
            extra: Vec::new(),
            ignored: Vec::new(),
            notes: Vec::new(),
        };
        let mut fees = Vec::new();
        // An empty file has no header, so a `--map` that names a missing column is no error there.
        for role in ColumnRole::all().filter(|_| !header.names.is_empty()) {
            for wanted in options.settings.mapped(role) {
                let column = header.position(wanted)?;
                layout.columns[role.index()] = Some(column);
                fees.extend((role == SalePart::Fees.into()).then_some(column));
            }
        }
        for role in ColumnRole::all() {
            let is_read = !matches!(role, ColumnRole::Sale(part) if part == SalePart::Status || !options.are_sales);
            if layout.column(role).is_none() {
                let mut candidates = layout.candidates(role);
                candidates.retain(|&column| unfit.iter().all(|it| it.column != column));
                // Several columns of fees are added up, unless one column already holds their sum.
                let is_sum = |&column: &usize| {
                    matches!(&*unaccented(&header.names[column]), "fees" | "totalfees")
                };
                if role == SalePart::Fees.into() && !options.settings.ignores(role) {
                    candidates.truncate(if candidates.iter().any(is_sum) { 1 } else { usize::MAX });
                    fees = candidates.clone();
                    candidates.truncate(1);
                }
                layout.choose(role, &candidates, options.settings.ignores(role), is_read);
            }
            if is_read && role == SalePart::Price.into() {
                // If no column is named as the sale price, the `price` column holds the sale price.
                layout.columns[role.index()] = layout.column(role).or(layout.column(Field::Price));
            }
            if is_read && role == SalePart::Fees.into() {
                layout.taken.extend(fees.iter().map(|&column| (role, column)));
            } else if is_read {
                layout.taken.extend(layout.column(role).map(|column| (role, column)));
            }
        }
        layout.check_scales()?;
        layout.name_the_rest();
        Ok(layout)
    }

    /// Refuses a column of figures whose header gives them a scale, as `Price (cents)` and `Mileage
    /// (000s)` do.
    fn check_scales(&self) -> Result<()> {
        let cure = |word: &str| match &*word.to_ascii_lowercase() {
            "000" | "000s" | "k" | "thousands" => Some("* 1000"),
            "hundreds" => Some("* 100"),
            "cents" | "pence" => Some("/ 100"),
            _ => None,
        };
        for &(role, column) in self.taken.iter().filter(|(role, _)| role.is_figure()) {
            let name = &self.header.names[column];
            let mut words =
                name.split('(').skip(1).flat_map(|it| it.split(|c: char| !c.is_alphanumeric()));
            if let Some(cure) = words.find_map(cure) {
                let (field, column) = (role.name(), text::quote_column(name));
                return Err(Error::new(format!("the figures in {} have a scale", text::quoted(name))).help(format!(
                    "convert them first, as in: open FILE | with {field} ({column} {cure}) | car import\nto leave them out, add --ignore {field}"
                )));
            }
        }
        Ok(())
    }

    /// The unassigned columns whose headers fit `role`, with the best fit first.
    pub fn candidates(&self, role: ColumnRole) -> Vec<usize> {
        let is_export = self.header.is_export;
        let mut ranked = Vec::new();
        for (column, name) in self.header.names.iter().enumerate() {
            if let Some((_, rank)) = self.header.fit(column).filter(|fit| fit.0 == role)
                && !self.columns.contains(&Some(column))
            {
                ranked.push((!(is_export && name == role.name()), rank, column));
            }
        }
        ranked.sort_unstable();
        ranked.into_iter().map(|(.., column)| column).collect()
    }

    fn choose(&mut self, role: ColumnRole, candidates: &[usize], is_ignored: bool, is_read: bool) {
        let Some(&best) = candidates.first() else { return };
        if is_ignored {
            return self.ignored.extend(is_read.then_some(best));
        }
        self.columns[role.index()] = Some(best);
        let names = &self.header.names;
        for other in candidates.iter().filter(|&&other| is_read && names[other] != names[best]) {
            self.notes.push(format!(
                "took {} from `{}`; for `{}`, use {}",
                role.name(),
                names[best],
                names[*other],
                map_option(role.name(), &names[*other])
            ));
        }
    }

    fn name_the_rest(&mut self) {
        let mut used = HashSet::default();
        for (column, header) in self.header.names.iter().enumerate() {
            // An export's `days` follows from the date, so it is not worth keeping.
            let has_date = self.column(Field::Acquired).is_some() || self.header.is_export;
            let is_derived = header == super::DAYS && has_date;
            let is_taken = self.taken.iter().any(|&(_, taken)| taken == column);
            if is_taken || self.ignored.contains(&column) || is_derived {
                continue;
            }
            let mut name = if header.is_empty() {
                eco_format!("column {}", column + 1)
            } else {
                header.into()
            };
            while super::is_own_column(&name) || !used.insert(name.clone()) {
                name = eco_format!("{name} ({})", column + 1);
            }
            self.extra.push((column, name));
        }
    }

    pub fn column(&self, role: impl Into<ColumnRole>) -> Option<usize> {
        self.columns[role.into().index()]
    }

    /// The header of a role's column, or empty text if the role has no column.
    pub fn name(&self, role: impl Into<ColumnRole>) -> &'a str {
        self.column(role).map_or("", |column| &self.header.names[column])
    }

    /// Whether the feed's costs already include the cars' expenses.
    pub fn has_total_cost(&self) -> bool {
        unaccented(self.name(Field::Cost)).contains("total")
    }

    /// The row's cell for a role, or empty text if the role has no column.
    pub fn cell<'r>(&self, row: BatchRow<'r>, role: impl Into<ColumnRole>) -> &'r str {
        self.column(role).map_or("", |column| row.get(column))
    }

    /// Lines that say what was matched and what was kept.
    pub fn describe(&self) -> Vec<String> {
        let names = &self.header.names;
        let matched = self.taken.iter().map(|&(role, column)| match &names[column] {
            header if header.eq_ignore_ascii_case(role.name()) => role.name().into(),
            header => format!("{} from `{header}`", role.name()),
        });
        let kept = self.extra.iter().filter(|(column, _)| !names[*column].is_empty());
        let lists: [(&str, Vec<String>); 3] = [
            ("matched", matched.collect()),
            ("kept as they are", kept.map(|(_, name)| name.to_string()).collect()),
            ("ignored", self.ignored.iter().map(|&column| names[column].clone()).collect()),
        ];
        let mut lines = Vec::new();
        for (label, names) in lists.iter().filter(|(_, names)| !names.is_empty()) {
            lines.push(format!("{label}: {}", text::some_of(names, 20, ", ")));
        }
        lines.extend(self.header.note.iter().chain(&self.notes).cloned());
        lines
    }
}

/// A column whose header fits a role, although its cells do not.
pub struct Unfit {
    pub role: ColumnRole,
    pub column: usize,
    pub reason: Option<String>,
}
