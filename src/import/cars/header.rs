//! Checks the header of a feed, and works out the role that each column's name suggests.

use super::role::ColumnRole;
use super::settings::FeedSettings;
use crate::domain::lot::Field;
use crate::error::{Error, Result};
use crate::formats::{RawTable, plain_header};
use crate::{limits, text};

pub struct FeedHeader {
    pub names: Vec<String>,
    /// For each column, the role that its name suggests and the rank of that match (0 is best).
    fits: Vec<Option<(ColumnRole, usize)>>,
    /// Whether `car export` wrote the file. If so, the export's own columns are preferred.
    pub is_export: bool,
    pub note: Option<String>,
}

/// Whether `name` is a header for a field of a car, or a header that `--map` names.
pub fn is_known(name: &str, settings: &FeedSettings) -> bool {
    let is_field = matches!(ColumnRole::of_header(name), Some((ColumnRole::Field(_), _)));
    is_field || settings.map.iter().any(|(_, header)| same(header, name))
}

impl FeedHeader {
    pub fn new(table: &RawTable, settings: &FeedSettings) -> Result<Self> {
        let mut names = table.names.clone();
        let mut note = None;
        if settings.reading.columns.is_none() {
            check_is_header(table, settings)?;
        } else if table.is_delimited && table.named < names.len() {
            let count = text::counted(names.len() - table.named, "column");
            let rest = table.rows().take(1).flat_map(|row| row.cells().skip(table.named));
            let rest = text::quoted(&rest.map(|cell| cell.shown).collect::<Vec<_>>().join(", "));
            note = Some(format!("left out {count} after those that --columns names, as in {rest}"));
            names.truncate(table.named);
        }
        let own: Vec<_> =
            Field::ALL.iter().map(|field| field.name()).chain([super::DAYS]).collect();
        let is_export = names.get(..own.len()).is_some_and(|first| first == own);
        // An export may exceed the limit, since it adds its own columns to those kept from a feed.
        if names.len() > limits::COLUMNS && !is_export {
            return Err(crate::formats::too_wide("it"));
        }
        let fits = names.iter().map(|name| ColumnRole::of_header(name)).collect();
        Ok(Self { names, fits, is_export, note })
    }

    pub fn fit(&self, column: usize) -> Option<(ColumnRole, usize)> {
        self.fits[column]
    }

    /// Finds the column that `--map` names as `wanted`. An exact match is preferred.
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

/// Fails if the table seems to have no header. A single known name is enough for a header, provided
/// that no name starts with a digit.
fn check_is_header(table: &RawTable, settings: &FeedSettings) -> Result<()> {
    const COLUMNS: &str = "--columns year,make,model,color,vin,price";
    if let Some(row) = table.rows().next().filter(|_| table.header.is_none()) {
        let row = text::quoted(&Vec::from_iter(row.texts()).join(", "));
        return Err(Error::new(format!("found no header; the first row is {row}")).help(format!(
            "list the columns, as in {COLUMNS}; if there is a header, give its line with --header"
        )));
    }
    let names = &table.names[..table.named];
    let known = names.iter().filter(|name| is_known(name, settings)).count();
    let has_figure = names.iter().any(|name| name.starts_with(|c: char| c.is_ascii_digit()));
    let is_mapped = !settings.map.is_empty() && known > 0;
    let is_of_records = table.header.is_some_and(|place| place.number == 0);
    if names.is_empty()
        || known >= 2
        || (known == 1 && !has_figure)
        || is_mapped
        || is_of_records
        || settings.reading.header.is_some()
    {
        return Ok(());
    }
    let help = match names {
        [only] if table.is_delimited && only.split_whitespace().count() > 2 => {
            format!(
                "if that is the header, say what is between its cells with --separator; if not, list the columns with {COLUMNS}"
            )
        }
        _ => {
            format!(
                "if there is none, list the columns with {COLUMNS}; if its names are unusual, use --map FIELD=HEADER"
            )
        }
    };
    let row = text::quoted(&names.join(", "));
    Err(Error::new(format!("found no header; the first row is {row}")).help(help))
}

fn same(a: &str, b: &str) -> bool {
    let plain = plain_header(a);
    a == b || (!plain.is_empty() && plain == plain_header(b))
}
