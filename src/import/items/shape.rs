//! Decides whether the cells of an inventory file are all names, or names and counts.

use crate::error::{Error, Result};
use crate::formats::table::RawRows;
use crate::formats::{CellKind, ReadOptions, plain_header};
use crate::{limits, text};

/// Headers for the column of names. If a file has several, the earliest in this list is used.
const NAME_HEADERS: [&str; 11] = [
    "item",
    "itemname",
    "name",
    "cardname",
    "card",
    "items",
    "loot",
    "productname",
    "product",
    "title",
    "description",
];
/// Headers for the column of counts, also in order of preference. In a collection of cards,
/// `Number` is a card's number in its set. So `Number` means a count only if the name is the only
/// other column.
const COUNT_HEADERS: [&str; 14] = [
    "count",
    "qty",
    "quantity",
    "itemcount",
    "totalquantity",
    "totalqty",
    "quantityx",
    "copies",
    "owned",
    "qtyowned",
    "quantityowned",
    "amount",
    "number",
    "n",
];

pub enum ListShape {
    /// Every cell is a name. `heading` is the number of the row that heads the list, if any.
    Names { heading: Option<usize> },
    /// A table whose header has columns for the name and the count.
    Headed,
    /// Each row has a name and a count, but the file has no header. This holds the names to give
    /// its columns.
    Pairs(Vec<String>),
}

pub fn looks_like_count(cell: &str) -> bool {
    cell.contains(|c: char| c.is_ascii_digit())
        && cell.chars().all(|c| "0123456789+-.,' \u{a0}".contains(c))
}

fn is_among(headers: &[&str], cell: &str) -> bool {
    cell.len() < 20 && headers.contains(&plain_header(cell).as_str())
}

pub fn is_name_header(cell: &str) -> bool {
    is_among(&NAME_HEADERS, cell)
}

pub fn is_count_header(cell: &str) -> bool {
    is_among(&COUNT_HEADERS, cell)
}

/// The positions of the name column and the count column, if `cells` is a header that has both.
pub fn columns<'a>(cells: impl Iterator<Item = &'a str>) -> Option<(usize, usize)> {
    let cells: Vec<_> = cells.take(limits::COLUMNS).collect();
    let find = |headers: &[&str]| {
        let rank = |cell: &&str| {
            Some(plain_header(cell))
                .filter(|_| cell.len() < 20)
                .and_then(|plain| headers.iter().position(|header| *header == plain))
        };
        cells
            .iter()
            .enumerate()
            .filter_map(|(place, cell)| Some((rank(cell)?, place)))
            .min()
            .map(|(_, place)| place)
    };
    let is_pair = cells.iter().filter(|cell| !cell.is_empty()).count() == 2;
    let count = find(&COUNT_HEADERS).filter(|&at| is_pair || plain_header(cells[at]) != "number");
    find(&NAME_HEADERS).zip(count)
}

pub fn of(source: &RawRows, options: &ReadOptions) -> Result<ListShape> {
    let no_counts = |place: String| {
        Error::new(format!("{place} a header, but names no column of counts"))
            .help("call that column `count`, or name the columns with --header and --columns; use --names if every cell is a name\nif each row is one item, write `open FILE | select COLUMN | inv import`")
    };
    match source.names.as_deref() {
        Some(names) if columns(names.iter().map(String::as_str)).is_some() => {
            return Ok(ListShape::Headed);
        }
        Some([first, _, ..]) if is_among(&NAME_HEADERS[..5], first) => {
            return Err(no_counts("it has".into()));
        }
        _ => {}
    }
    let mut rows = source.rows();
    let Some(first) = rows.next() else { return Ok(ListShape::Names { heading: None }) };
    let may_have_header = source.names.is_none() && options.header.is_none();
    let (number, width) = (first.number(), first.filled().count());
    let is_heading = may_have_header
        && first.filled().next().is_some_and(|(_, cell)| is_among(&NAME_HEADERS[..4], cell));
    let is_alone = rows.next().is_none();
    // An export writes names as a single line of quoted cells. They are names even if they look
    // like counts.
    if first.is_quoted(0) && is_alone {
        return Ok(ListShape::Names { heading: None });
    }
    // Look for a header before looking for counts, because a title above the header may contain a
    // number.
    if may_have_header && source.rows().take(60).any(|row| columns(row.texts()).is_some()) {
        return Ok(ListShape::Headed);
    }
    for row in source.rows() {
        if is_heading && width > 1 && !is_alone {
            return Err(no_counts(format!("{} is", first.place())));
        }
        let is_count = |&column: &usize| {
            let cell = row.cell(column);
            cell.kind == CellKind::Number || looks_like_count(cell.trimmed())
        };
        let Some(count) = (0..row.width()).find(is_count) else { continue };
        let name = (0..row.width()).find(|at| !row.cell(*at).trimmed().is_empty() && !is_count(at));
        if width == 1 && row.number() == number + 1 && source.names.is_none() {
            return Err(Error::new(format!("{}: it has no count", first.place()))
                .help("give it one; or, if it is a title, put an empty line below it"));
        }
        let Some(name) = name.filter(|_| row.filled().count() == 2) else {
            let (place, cell) = (row.place(), text::quoted(row.cell(count).trimmed()));
            return Err(Error::new(format!("{place}: {cell} may be a name or a count")).help(
                "give the file the header `item,count`; or use --names if every cell is a name",
            ));
        };
        let mut names = vec![String::new(); name.max(count) + 1];
        (names[name], names[count]) = ("item".into(), "count".into());
        return Ok(ListShape::Pairs(names));
    }
    Ok(ListShape::Names { heading: (is_heading && !is_alone).then_some(number) })
}
