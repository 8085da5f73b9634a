//! Where in a feed the header is, and which column holds what.

use super::car_export;
use super::fields::Role;
use crate::error::{Error, Result};
use crate::files::{Row, Table, plain_header};
use crate::lot::Field;
use crate::{limits, text};
use ecow::{EcoString, eco_format};

/// How many rows from the top may hold the header.
const TOP: usize = 50;

pub struct Layout {
    pub headers: Vec<String>,
    columns: [Option<usize>; Role::COUNT],
    /// The other columns, with the unique names that they are kept under.
    pub extra: Vec<(usize, EcoString)>,
    /// The first line that may hold a car.
    pub first_line: usize,
    /// How many cells a row may have. More or fewer means that its cells have shifted.
    pub widths: std::ops::RangeInclusive<usize>,
    pub notes: Vec<String>,
}

impl Layout {
    /// `map` ties fields to headers; `given` stands in for a header that the file lacks.
    pub fn find(table: &Table, map: &[(Role, String)], given: Option<&[String]>) -> Result<Self> {
        let is_known = |cell: &&str| {
            Role::of_header(cell).is_some() || map.iter().any(|(_, header)| same(header, cell))
        };
        let (mut rows, mut top) = (table.rows(), Vec::new());
        while let Some(row) = rows.next().filter(|_| top.len() < TOP) {
            if row.width() > limits::COLUMNS {
                return Err(Error::new(format!(
                    "line {} has more than {} columns",
                    row.line,
                    limits::COLUMNS
                )));
            }
            let known = row.cells().filter(is_known).count();
            let is_header = known >= 2 || (known == 1 && row.width() == 1);
            top.push((
                row.line,
                if is_header { known } else { 0 },
                row.cells().map(String::from).collect::<Vec<_>>(),
            ));
        }
        let filled = |cells: &[String]| cells.iter().filter(|cell| !cell.is_empty()).count();
        let header = (0..top.len()).rev().filter(|&at| top[at].1 > 0).max_by_key(|&at| top[at].1);
        let (headers, titles, first) = match (given, header) {
            (_, Some(at)) => (given.unwrap_or(&top[at].2).to_vec(), at, at + 1),
            (Some(given), None) => {
                let titles =
                    top.iter().take_while(|row| given.len() > 2 && filled(&row.2) == 1).count();
                (given.to_vec(), titles, titles)
            }
            (None, None) if top.is_empty() => (Vec::new(), 0, 0),
            (None, None) => {
                return Err(Error::new(format!(
                    "found no header; the first row is {}",
                    text::quoted(&top[0].2.join(", "))
                ))
                .help(
                    "if there is none, list the columns with --columns \
                     year,make,model,color,vin,price; if its names are unusual, use --map \
                     FIELD=HEADER",
                ));
            }
        };
        if let Some((line, ..)) = top[..titles]
            .iter()
            .find(|row| filled(&row.2) > 3 && filled(&row.2) * 2 > headers.len())
        {
            return Err(Error::new(format!(
                "line {line} looks like a car, but stands above the header"
            ))
            .help("move the header to the top, or delete that line"));
        }
        let named =
            headers.iter().rposition(|header| !header.is_empty()).map_or(0, |last| last + 1);
        // Some programs end every row but the header with a separator.
        let trailing = top[first..].iter().all(|row| row.2.last().is_some_and(String::is_empty));
        let mut layout = Self {
            columns: [None; Role::COUNT],
            extra: Vec::new(),
            first_line: top.get(first).map_or(usize::MAX, |row| row.0),
            widths: if table.is_delimited() {
                named..=headers.len() + usize::from(trailing)
            } else {
                0..=limits::COLUMNS
            },
            notes: top[..titles]
                .iter()
                .map(|row| format!("line {}: skipped, as it stands above the table", row.0))
                .collect(),
            headers,
        };
        layout.assign(map)?;
        Ok(layout)
    }

    fn assign(&mut self, map: &[(Role, String)]) -> Result<()> {
        for (field, wanted) in map {
            let exact = self.headers.iter().position(|header| header == wanted);
            let column =
                exact.or_else(|| self.headers.iter().position(|header| same(header, wanted)));
            self.columns[field.index()] = Some(column.ok_or_else(|| {
                Error::new(format!("it has no column {} for --map", text::quoted(wanted)))
                    .maybe_help(text::did_you_mean(wanted, &self.headers))
                    .help(format!("its columns are {}", text::some_of(&self.headers, 30, ", ")))
            })?);
        }
        let fits: Vec<_> = self.headers.iter().map(|header| Role::of_header(header)).collect();
        for field in Role::all() {
            let rank = |column: usize| {
                fits[column].filter(|fit| fit.0 == field).map(|fit| (fit.1, column))
            };
            let free = (0..fits.len()).filter(|&column| !self.columns.contains(&Some(column)));
            let mut candidates: Vec<_> = free.filter_map(rank).collect();
            candidates.sort_unstable();
            if let (None, [(_, best), others @ ..]) = (self.column(field), &candidates[..]) {
                self.columns[field.index()] = Some(*best);
                for (_, other) in others {
                    let (name, best, other) =
                        (field.name(), &self.headers[*best], &self.headers[*other]);
                    let option = crate::syntax::quote(&format!("{name}={other}"));
                    self.notes.push(format!(
                        "took {name} from `{best}`; for `{other}`, use --map {option}"
                    ));
                }
            }
        }
        for (column, header) in self.headers.iter().enumerate() {
            // An export's `days` follows from the date, so it is not worth keeping.
            let is_derived = header == car_export::DAYS && self.column(Field::Acquired).is_some();
            if !self.columns.contains(&Some(column)) && !is_derived {
                let is_taken = |name: &str| {
                    car_export::is_own_column(name)
                        || self.extra.iter().any(|(_, other)| other == name)
                };
                let mut name = if header.is_empty() { unnamed(column) } else { header.into() };
                while is_taken(&name) {
                    name = eco_format!("{name} ({})", column + 1);
                }
                self.extra.push((column, name));
            }
        }
        Ok(())
    }

    pub fn column(&self, field: impl Into<Role>) -> Option<usize> {
        self.columns[field.into().index()]
    }

    /// The header of a field's column, or empty.
    pub fn header(&self, field: impl Into<Role>) -> &str {
        self.column(field).map_or("", |column| &self.headers[column])
    }

    /// The row's cell for a field, or empty.
    pub fn cell<'a>(&self, row: &Row<'a>, field: impl Into<Role>) -> &'a str {
        self.column(field).map_or("", |column| row.get(column))
    }

    /// Whether this is the header again, as where two files were joined.
    pub fn is_header(&self, row: &Row) -> bool {
        self.headers
            .iter()
            .enumerate()
            .all(|(column, header)| row.get(column).trim_start_matches('\u{feff}') == header)
    }

    /// Lines that say what was matched and what was kept.
    pub fn describe(&self) -> Vec<String> {
        let matched = Role::all().filter(|&field| self.column(field).is_some()).map(|field| {
            match self.header(field) {
                header if header.eq_ignore_ascii_case(field.name()) => field.name().into(),
                header => format!("{} from `{header}`", field.name()),
            }
        });
        let kept = self.extra.iter().filter(|(column, _)| !self.headers[*column].is_empty());
        let lists = [
            ("matched", matched.collect::<Vec<_>>()),
            ("kept as they are", kept.map(|(_, name)| name.to_string()).collect()),
        ];
        let lines = lists.into_iter().filter(|(_, names)| !names.is_empty());
        lines
            .map(|(label, names)| format!("{label}: {}", text::some_of(&names, 20, ", ")))
            .chain(self.notes.clone())
            .collect()
    }
}

pub fn unnamed(column: usize) -> EcoString {
    eco_format!("column {}", column + 1)
}

fn same(a: &str, b: &str) -> bool {
    a == b || Some(plain_header(a)).filter(|a| !a.is_empty()) == Some(plain_header(b))
}
