//! Shows an inventory as a list or as a table. Both views take rows of `item` and `count`.

use super::table::{WIDEST_PADDING, cut};
use super::{Screen, align_right, lines};
use crate::lang::value::Value;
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

pub fn table(rows: &Value, screen: Screen) -> String {
    const GAP: &str = "    ";
    let header = ["count", "item name"].map(String::from);
    let body: Vec<_> = rows.items().iter().map(cells).collect();
    let widest = |column: usize| {
        body.iter().chain([&header]).map(|row| row[column].width()).max().unwrap_or(0)
    };
    let counts = widest(0) + 2;
    let room = screen.width.map_or(usize::MAX, |width| width.saturating_sub(counts + GAP.len()));
    let names = widest(1).min(WIDEST_PADDING).min(room);
    let line = |[count, name]: &[String; 2]| {
        align_right(count, counts) + GAP + &align_right(&cut(name, room), names)
    };
    let rule = "-".repeat(counts + GAP.len() + names);
    framed(
        rows,
        [line(&header), rule.clone()].into_iter().chain(body.iter().map(line)).chain([rule]),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_name_is_cut_only_for_a_terminal() {
        let name = "a rope that is far too long for the screen";
        let rows = Value::table(&["item", "count"], [vec![name.into(), Value::Int(3)]]).unwrap();
        let row = |width| {
            table(&rows, Screen { width, color: false, is_menu: false })
                .lines()
                .nth(3)
                .map(String::from)
        };
        assert_eq!(row(Some(30)).unwrap(), "      3    a rope that is far…");
        assert_eq!(row(None).unwrap(), format!("      3    {name}"));
    }
}
