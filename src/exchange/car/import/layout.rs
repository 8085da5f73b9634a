//! Which column of a feed holds what.

use super::header::FeedHeader;
use super::role::{Role, unaccented};
use super::settings::map_option;
use crate::domain::lot::Field;
use crate::error::Result;
use crate::exchange::car::export;
use crate::files::{Row, dates::Order};
use crate::text;
use ecow::{EcoString, eco_format};
use foldhash::HashSet;

#[derive(Clone)]
pub struct Layout<'a> {
    pub header: &'a FeedHeader,
    columns: [Option<usize>; Role::COUNT],
    /// Those of `columns` that there are, in order.
    pub taken: Vec<(Role, usize)>,
    /// The other columns, with the unique names that they are kept under.
    pub extra: Vec<(usize, EcoString)>,
    /// The columns that would have been taken but for `--ignore`.
    ignored: Vec<usize>,
    /// Only in an import of past sales.
    pub sale: Option<SaleColumns>,
    notes: Vec<String>,
}

#[derive(Clone, Copy)]
pub struct SaleColumns {
    pub price: usize,
    pub date: usize,
    pub order: Order,
}

/// What decides a layout, besides the header.
pub struct Choices<'a> {
    pub map: &'a [(Role, String)],
    pub ignore: &'a [Role],
    /// Columns that fit by name, but are passed over for what they hold.
    pub unfit: &'a [usize],
}

impl<'a> Layout<'a> {
    pub fn new(header: &'a FeedHeader, choices: &Choices) -> Result<Self> {
        let mut layout = Self {
            header,
            columns: [None; Role::COUNT],
            taken: Vec::new(),
            extra: Vec::new(),
            ignored: Vec::new(),
            sale: None,
            notes: Vec::new(),
        };
        // An empty file has no columns for a `--map` to miss.
        if !header.names.is_empty() {
            for (role, wanted) in choices.map {
                layout.columns[role.index()] = Some(header.position(wanted)?);
            }
        }
        for role in Role::all() {
            if layout.column(role).is_none() {
                layout.choose(role, choices);
            }
            if let Some(column) = layout.column(role) {
                layout.taken.push((role, column));
            }
        }
        layout.name_the_rest();
        Ok(layout)
    }

    pub fn take_sales(&mut self, sale: SaleColumns) {
        self.extra.retain(|(column, _)| ![sale.price, sale.date].contains(column));
        let names = &self.header.names;
        self.notes.push(format!("sold for `{}`, on `{}`", names[sale.price], names[sale.date]));
        self.sale = Some(sale);
    }

    /// The free columns whose headers fit `role`, the best first.
    pub fn candidates(&self, role: Role) -> Vec<usize> {
        let is_export = self.header.is_export();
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

    fn choose(&mut self, role: Role, choices: &Choices) {
        let candidates = self.candidates(role);
        let Some(&best) = candidates.iter().find(|column| !choices.unfit.contains(column)) else {
            return;
        };
        if choices.ignore.contains(&role) {
            return self.ignored.push(best);
        }
        self.columns[role.index()] = Some(best);
        let names = &self.header.names;
        for other in candidates.iter().filter(|&&other| names[other] != names[best]) {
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
            let has_date = self.column(Field::Acquired).is_some() || self.header.is_export();
            let is_derived = header == export::DAYS && has_date;
            if self.columns.contains(&Some(column)) || self.ignored.contains(&column) || is_derived
            {
                continue;
            }
            let mut name = if header.is_empty() { unnamed(column) } else { header.into() };
            while export::is_own_column(&name) || !used.insert(name.clone()) {
                name = eco_format!("{name} ({})", column + 1);
            }
            self.extra.push((column, name));
        }
    }

    #[inline]
    pub fn column(&self, role: impl Into<Role>) -> Option<usize> {
        self.columns[role.into().index()]
    }

    /// The header of a role's column, or empty.
    pub fn name(&self, role: impl Into<Role>) -> &'a str {
        self.column(role).map_or("", |column| &self.header.names[column])
    }

    /// Whether its costs have the cars' expenses in them.
    pub fn has_total_cost(&self) -> bool {
        unaccented(self.name(Field::Cost)).contains("total")
    }

    /// The row's cell for a role, or empty.
    #[inline]
    pub fn cell<'r>(&self, row: &Row<'r>, role: impl Into<Role>) -> &'r str {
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
        lines.extend(self.header.notes.iter().chain(&self.notes).cloned());
        lines
    }
}

pub fn unnamed(column: usize) -> EcoString {
    eco_format!("column {}", column + 1)
}
