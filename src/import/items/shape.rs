//! Whether the cells of an inventory file are all names, or names and counts.

use crate::error::{Error, Result};
use crate::formats::{CellKind, Source, plain_header};
use crate::{limits, text};

const NAME_HEADERS: [&str; 7] =
    ["item", "itemname", "name", "items", "loot", "product", "description"];
const COUNT_HEADERS: [&str; 7] = ["count", "qty", "quantity", "amount", "itemcount", "number", "n"];

pub enum Shape {
    /// With the number of the row that heads them.
    Names {
        heading: Option<usize>,
    },
    Headed,
    /// A name and a count in each row, under these names, which the file lacks.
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

/// Those of the name and the count, if this is a header.
pub fn columns<'a>(cells: impl Iterator<Item = &'a str>) -> Option<(usize, usize)> {
    let cells: Vec<_> = cells.take(limits::COLUMNS).collect();
    let name = cells.iter().position(|cell| is_name_header(cell))?;
    Some((name, cells.iter().position(|cell| is_count_header(cell))?))
}

pub fn of(source: &Source) -> Result<Shape> {
    let mut rows = source.rows();
    let Some(first) = rows.next() else { return Ok(Shape::Names { heading: None }) };
    let (number, width, starts_quoted) =
        (first.number, first.filled().count(), first.starts_quoted());
    let is_heading = first.filled().next().is_some_and(|cell| is_among(&NAME_HEADERS[..3], cell));
    let is_alone = rows.next().is_none();
    // One line in quotes is how an export says "these are names, whatever they look like".
    if starts_quoted && is_alone {
        return Ok(Shape::Names { heading: None });
    }
    let mut rows = source.rows();
    while let Some(row) = rows.next() {
        if columns(row.texts()).is_some() {
            return Ok(Shape::Headed);
        }
        if is_heading && width > 1 && !is_alone {
            let place =
                if number == 0 { "it has".into() } else { format!("{} is", source.place(number)) };
            return Err(Error::new(format!("{place} a header, but names no column of counts"))
                .help("call that column `count`; or use --names if every cell is a name"));
        }
        let is_count = |&column: &usize| {
            let cell = row.cell(column);
            cell.kind == CellKind::Number || looks_like_count(cell.trimmed())
        };
        let Some(count) = (0..row.width()).find(is_count) else { continue };
        let name = (0..row.width()).find(|at| !row.cell(*at).trimmed().is_empty() && !is_count(at));
        if width == 1 && row.number == number + 1 && number > 0 {
            return Err(Error::new(format!("{}: it has no count", source.place(number)))
                .help("give it one; or, if it is a title, put an empty line below it"));
        }
        let Some(name) = name.filter(|_| row.filled().count() == 2) else {
            let (place, cell) = (source.place(row.number), text::quoted(row.cell(count).trimmed()));
            return Err(Error::new(format!("{place}: {cell} may be a name or a count")).help(
                "give the file the header `item,count`; or use --names if every cell is a name",
            ));
        };
        let mut names = vec![String::new(); name.max(count) + 1];
        (names[name], names[count]) = ("item".into(), "count".into());
        return Ok(Shape::Pairs(names));
    }
    Ok(Shape::Names { heading: (is_heading && !is_alone).then_some(number) })
}
