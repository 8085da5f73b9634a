//! Exports an inventory in a form that the importer reads back unchanged.

use crate::domain::inventory::{Bag, Inventory};
use crate::error::{Error, Result};
use crate::formats::write::{FileKind, guard};
use crate::formats::{self, table};
use crate::import::items::{hides_name, is_count_header, looks_like_count};
use crate::{limits, text};

/// The name and count of each item. If the importer could mistake an item for a totals row, a real
/// totals row is added. A workbook needs no such row, because its text is read back verbatim.
pub fn counted_rows<'a>(
    inventory: &'a Inventory,
    bag: &Bag,
    kind: FileKind,
) -> Result<Vec<(&'a str, i64)>> {
    let mut rows: Vec<_> = inventory
        .items(bag)
        .into_iter()
        .map(|(_, item)| (item.name.as_str(), item.count))
        .collect();
    if kind != FileKind::Workbook && rows.iter().any(|(name, _)| table::has_label(name)) {
        rows.push(("Total", inventory.total(bag)?));
    }
    Ok(rows)
}

/// One CSV line in which each item's name is repeated as often as its count.
pub fn repeated_names(inventory: &Inventory, bag: &Bag) -> Result<String> {
    let items = inventory.items(bag);
    let misleads = |name: &str| {
        looks_like_count(name)
            || hides_name(name)
            || text::fold(name).starts_with("sep=")
            || formats::other_kind(name.as_bytes()).is_some()
            || name.contains("</")
            || is_count_header(name)
            || name.contains(|c: char| ";|\"\u{feff}".contains(c) || c.is_control())
    };
    let is_quoted = items.iter().any(|(_, item)| misleads(&item.name));
    let size: u128 =
        items.iter().map(|(_, item)| item.count as u128 * (item.name.len() as u128 + 1)).sum();
    if size > limits::REPEATED_NAMES as u128 {
        let limit = limits::size(limits::REPEATED_NAMES);
        return Err(Error::new(format!(
            "with each name repeated, the file would be larger than {limit}"
        ))
        .help("write a row for each item instead, with `inv export --counts`"));
    }
    let mut line = String::new();
    for (_, item) in &items {
        let mut cell = String::new();
        formats::write::push_cell(&mut cell, &guard(&item.name), b',', true, is_quoted);
        line += &(cell + ",").repeat(item.count as usize);
    }
    let line_end = line.pop().map(|_| '\n');
    line.extend(line_end);
    Ok(line)
}
