//! The two views of rows of `item` and `count`.

use super::{align_right, lines, table::WIDEST_PADDING};
use crate::language::value::Value;
use crate::text;
use unicode_width::UnicodeWidthStr;

fn cells(row: &Value) -> [String; 2] {
    [row.field("count").to_string(), text::visible(&row.field("item").to_string()).into_owned()]
}

fn framed(rows: &Value, body: impl Iterator<Item = String>) -> String {
    let counts = rows.items().iter().filter_map(|row| row.field("count").as_decimal());
    let total = format!("Total number of items: {}", counts.sum::<rust_decimal::Decimal>());
    lines(["Inventory:".into()].into_iter().chain(body).chain([total]))
}

pub fn list(rows: &Value) -> String {
    framed(rows, rows.items().iter().map(|row| cells(row).join(" ")))
}

pub fn table(rows: &Value) -> String {
    let header = ["count", "item name"].map(String::from);
    let body: Vec<_> = rows.items().iter().map(cells).collect();
    let widest = |column: usize| {
        body.iter().chain([&header]).map(|row| row[column].width()).max().unwrap_or(0)
    };
    let counts = widest(0) + 2;
    let names = widest(1).min(WIDEST_PADDING) + 4;
    let line = |[count, name]: &[String; 2]| {
        align_right(count, counts) + &align_right(&format!("    {name}"), names)
    };
    let rule = "-".repeat(counts + names);
    framed(
        rows,
        [line(&header), rule.clone()].into_iter().chain(body.iter().map(line)).chain([rule]),
    )
}
