//! Where in a feed the header is, and how wide its rows may be.

use super::role::Role;
use super::settings::FeedSettings;
use crate::domain::lot::Field;
use crate::error::{Error, Result};
use crate::exchange::car::export;
use crate::files::{self, Row, Table, plain_header};
use crate::{limits, text};
use std::ops::RangeInclusive;

/// How many rows from the top may hold the header.
const TOP: usize = 50;

pub struct FeedHeader {
    pub names: Vec<String>,
    /// What each name stands for and how well it fits.
    fits: Vec<Option<(Role, usize)>>,
    /// The first line that may hold a car.
    pub first_line: usize,
    /// How many cells a row may have. More or fewer means that its cells have shifted.
    pub widths: RangeInclusive<usize>,
    /// How many columns there are, with any that `--columns` does not reach.
    pub extent: usize,
    /// Whether cells were counted off by separators, so that a slip shifts them.
    pub is_delimited: bool,
    pub notes: Vec<String>,
}

struct TopRow {
    line: usize,
    cells: Vec<String>,
    /// The cells that are headers of something.
    roles: Vec<Role>,
}

impl TopRow {
    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    fn is_header(&self) -> bool {
        self.roles.len() >= 2 || (self.roles.len() == 1 && self.cells.len() == 1)
    }
}

impl FeedHeader {
    pub fn find(table: &Table, settings: &FeedSettings) -> Result<Self> {
        let top = top_rows(table, settings)?;
        let given = settings.columns.as_deref();
        let found = header_among(&top, settings);
        let (names, titles) = match (given, found) {
            (_, Some(at)) => (given.unwrap_or(&top[at].cells).to_vec(), at),
            (Some(given), None) => {
                let titles = top.iter().take_while(|row| given.len() > 2 && row.filled() == 1);
                (given.to_vec(), titles.count())
            }
            (None, None) if top.is_empty() => (Vec::new(), 0),
            (None, None) => return Err(no_header(table, &top[0])),
        };
        let looks_like_car =
            |row: &&TopRow| row.filled() > 3 && row.filled() * 2 > names.len() && !row.is_header();
        if let Some(TopRow { line, .. }) = top[..titles].iter().find(looks_like_car) {
            return Err(Error::new(format!(
                "line {line} looks like a car, but stands above the header"
            ))
            .help("move the header to the top, or delete that line"));
        }
        let body = &top[titles + usize::from(found.is_some())..];
        let skipped =
            |row: &TopRow| format!("line {}: skipped, as it stands above the table", row.line);
        let mut header = Self {
            first_line: body.first().map_or(usize::MAX, |row| row.line),
            widths: 0..=usize::MAX,
            extent: names.len(),
            fits: names.iter().map(|name| Role::of_header(name)).collect(),
            is_delimited: table.is_delimited(),
            notes: top[..titles].iter().map(skipped).collect(),
            names,
        };
        if table.is_delimited() {
            header.set_widths(body, given.is_some());
        }
        // An export adds its own columns to as many as a feed may have.
        let room = if header.is_export() { limits::ADDED_COLUMNS } else { 0 };
        match top.iter().find(|row| row.cells.len() > limits::COLUMNS + room) {
            Some(row) => Err(files::too_wide(format_args!("line {}", row.line))),
            None => Ok(header),
        }
    }

    fn set_widths(&mut self, body: &[TopRow], are_names_given: bool) {
        let after_last = |cells: &[String]| {
            cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
        };
        // Some programs end every row but the header with a separator.
        let trailing = body.iter().all(|row| row.cells.last().is_some_and(String::is_empty));
        self.widths = after_last(&self.names)..=self.names.len() + usize::from(trailing);
        let alike = |row: &&TopRow| {
            body.iter().filter(|other| other.cells.len() == row.cells.len()).count()
        };
        let usual = body.iter().rev().max_by_key(alike).map(|row| &row.cells);
        if let Some(usual) =
            usual.filter(|cells| are_names_given && cells.len() > *self.widths.end())
        {
            self.extent = usual.len();
            self.widths = usual.len()..=usual.len();
            self.notes.push(format!(
                "left out {} after those that --columns names, as in {}",
                text::counted(usual.len() - self.names.len(), "column"),
                text::quoted(&usual[self.names.len()..].join(", "))
            ));
        }
    }

    pub fn fit(&self, column: usize) -> Option<(Role, usize)> {
        self.fits[column]
    }

    /// Whether `car export` wrote the file, so that its own columns are the ones to take.
    pub fn is_export(&self) -> bool {
        let listed = Field::ALL.iter().filter(|field| field.about().is_listed);
        let own: Vec<_> = listed.map(|field| field.name()).chain([export::DAYS]).collect();
        self.names.get(..own.len()).is_some_and(|first| first == own)
    }

    /// Whether this is the header again, as where two files were joined.
    #[inline]
    pub fn is_repeated_in(&self, row: &Row) -> bool {
        let mut names = self.names.iter().enumerate();
        names.all(|(column, name)| row.get(column).trim_start_matches('\u{feff}') == name)
    }

    /// The column that `--map` means by `wanted`.
    pub fn position(&self, wanted: &str) -> Result<usize> {
        let exact = self.names.iter().position(|name| name == wanted);
        exact.or_else(|| self.names.iter().position(|name| same(name, wanted))).ok_or_else(|| {
            Error::new(format!("it has no column {} for --map", text::quoted(wanted)))
                .maybe_help(text::did_you_mean(wanted, &self.names))
                .help(format!("its columns are {}", self.listed()))
        })
    }

    pub fn listed(&self) -> String {
        text::visible(&text::some_of(&self.names, 30, ", ")).into_owned()
    }
}

fn top_rows(table: &Table, settings: &FeedSettings) -> Result<Vec<TopRow>> {
    let role = |cell: &str| {
        let mapped = settings.map.iter().find(|(_, header)| same(header, cell));
        mapped.map(|(role, _)| *role).or_else(|| Some(Role::of_header(cell)?.0))
    };
    let mut rows = table.rows();
    let mut top = Vec::new();
    while top.len() < TOP
        && let Some(row) = rows.next()
    {
        if row.width() > limits::COLUMNS + limits::ADDED_COLUMNS {
            return Err(files::too_wide(format_args!("line {}", row.line)));
        }
        top.push(TopRow {
            line: row.line,
            cells: row.cells().map(String::from).collect(),
            roles: row.filled().filter_map(role).collect(),
        });
    }
    Ok(top)
}

/// The first of the rows with most known names. One name will do in the first full row, if it is
/// one that a car can be known by, or stands among nothing but words.
fn header_among(top: &[TopRow], settings: &FeedSettings) -> Option<usize> {
    let headers = (0..top.len()).rev().filter(|&at| top[at].is_header());
    headers.max_by_key(|&at| top[at].roles.len()).or_else(|| {
        let widest = top.iter().map(TopRow::filled).max()?;
        let at = top.iter().position(|row| row.filled() * 2 > widest)?;
        let is_telling = |&role: &Role| {
            settings.maps(role)
                || matches!(role, Role::Field(Field::Vin | Field::Stock | Field::Model))
        };
        let row = &top[at];
        let is_words = row.filled() == widest.max(3)
            && !row.cells.iter().any(|cell| cell.starts_with(|c: char| c.is_ascii_digit()));
        let is_header = row.roles.iter().any(|role| is_words || is_telling(role));
        (settings.columns.is_none() && is_header).then_some(at)
    })
}

fn no_header(table: &Table, first: &TopRow) -> Error {
    let row = text::quoted(&first.cells.join(", "));
    let error = Error::new(format!("found no header; the first row is {row}"));
    if table.is_delimited()
        && first.cells.len() == 1
        && first.cells[0].split_whitespace().count() > 2
    {
        return error.help(
            "if that is the header, save the file with commas, semicolons, tabs or pipes between \
             its cells; if not, list the columns with --columns year,make,model,color,vin,price",
        );
    }
    error.help(
        "if there is none, list the columns with --columns year,make,model,color,vin,price; if \
         its names are unusual, use --map FIELD=HEADER",
    )
}

fn same(a: &str, b: &str) -> bool {
    let plain = plain_header(a);
    a == b || (!plain.is_empty() && plain == plain_header(b))
}
