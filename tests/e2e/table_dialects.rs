//! A random table reads back the same in every dialect, or the error names the option that settles
//! the doubt.

use crate::fixtures::config;
use oddlot::{Oddlot, quote};
use proptest::{collection::vec, option, prelude::*, sample::select};
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};
use std::io::Write;
use tempfile::TempDir;

#[derive(Clone, Debug)]
struct Row {
    name: String,
    cents: Option<i64>,
    count: Option<i64>,
    /// The date is a year, a month and a day.
    day: Option<(u16, u8, u8)>,
    is_done: Option<bool>,
}

#[derive(Clone, Debug)]
struct Dialect {
    kind: &'static str,
    separator: char,
    encoding: &'static str,
    line_end: &'static str,
    /// The first mark separates thousands, and the second starts the decimals.
    marks: (&'static str, &'static str),
    /// In this pattern for an amount, `#` stands for the digits.
    money: &'static str,
    date: &'static str,
    unknown: &'static str,
    quotes_all: bool,
    has_title: bool,
    has_total: bool,
    has_footer: bool,
    shape: Shape,
}

/// A shape is a way in which real files differ from a plain header with rows below it.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    Plain,
    TitleWithCommas,
    Footnotes,
    /// The rows leave off their last cells where those are blank.
    ShortRows,
    Backslashes,
    /// `count` has a unit in every cell.
    Units,
    NoHeader,
}

enum Cell {
    Text(String),
    Number(f64),
    Day((u16, u8, u8)),
    Boolean(bool),
}

fn rows() -> impl Strategy<Value = Vec<Row>> {
    let name = prop_oneof![
        select(&["Total", "Müller; Söhne", "a, \"b\"", "Ann's café", "two\nlines", "x|y"][..])
            .prop_map(String::from),
        "[A-Z][a-z]{4,7}( [A-Z][a-z]{2,6})?",
    ];
    let day = (1990..2030_u16, 1..=12_u8, 1..=28_u8);
    let known = (-99_999..99_999_999_i64, 0..20_000_i64, day.clone(), any::<bool>());
    let any = (
        option::of(-99_999..99_999_999_i64),
        option::of(0..20_000_i64),
        option::of(day),
        option::of(any::<bool>()),
    );
    // A firm called Total always gets a date, which tells its row from a totals row.
    let row = |(name, (cents, count, day, is_done)): (String, (_, _, Option<_>, _))| {
        let day = day.or((name == "Total").then_some((2001, 2, 3)));
        Row { name, cents, count, day, is_done }
    };
    let first = (name.clone(), known.prop_map(|(a, b, c, d)| (Some(a), Some(b), Some(c), Some(d))));
    // The last row is never called Total, because with blank cells it would read as a footer.
    let last = ("[A-Z][a-z]{5}", any.clone());
    (first.prop_map(row), vec((name, any).prop_map(row), 0..8), last.prop_map(row))
        .prop_map(|(first, rest, last)| [vec![first], rest, vec![last]].concat())
}

fn dialect() -> impl Strategy<Value = Dialect> {
    let file = (
        select(&["csv", "csv", "csv", "csv", "xlsx", "ods", "json"][..]),
        select(&[',', ';', '\t', '|'][..]),
        select(&["utf-8", "marked utf-8", "utf-16", "windows-1252"][..]),
        select(&["\n", "\r\n", "\r\r\n"][..]),
    );
    let cells = (
        select(&[("", "."), (",", "."), ("", ","), (".", ","), (" ", ","), ("'", ".")][..]),
        select(&["#", "$#", "# €", "EUR #"][..]),
        select(
            &[
                "%Y-%m-%d",
                "%-m/%-d/%Y",
                "%d/%m/%Y",
                "%d.%m.%Y",
                "%a, %b %-d, %Y",
                "%-d %B %Y",
                "%Y-%m-%dT00:00:00",
            ][..],
        ),
        select(&["", "n/a", "NA", "NaN", "NULL", "#N/A", "#NV", "-"][..]),
    );
    use Shape::*;
    let shape = select(
        &[Plain, Plain, TitleWithCommas, Footnotes, ShortRows, Backslashes, Units, NoHeader][..],
    );
    (file, cells, any::<[bool; 4]>(), shape).prop_map(
        |(
            (kind, separator, encoding, line_end),
            (marks, money, date, unknown),
            [quotes_all, has_title, has_total, has_footer],
            shape,
        )| {
            Dialect {
                kind,
                separator,
                encoding,
                line_end,
                marks,
                money,
                date,
                unknown,
                quotes_all,
                has_title,
                has_total,
                has_footer,
                shape,
            }
        },
    )
}

impl Dialect {
    fn grouped(&self, whole: i64) -> String {
        match whole {
            ..1000 => whole.to_string(),
            _ => format!("{}{}{:03}", self.grouped(whole / 1000), self.marks.0, whole % 1000),
        }
    }

    fn cells(&self, row: &Row) -> Vec<Cell> {
        let is_text = self.kind == "csv";
        let money = |cents: i64| {
            let digits = format!(
                "{}{}{:02}",
                self.grouped(cents.abs() / 100),
                self.marks.1,
                cents.abs() % 100
            );
            let spelt = self.money.replace('#', &digits);
            match (is_text, cents < 0, self.money == "$#") {
                (false, ..) => Cell::Number(cents as f64 / 100.0),
                (_, true, true) => Cell::Text(format!("({spelt})")),
                (_, true, _) => Cell::Text(format!("-{spelt}")),
                _ => Cell::Text(spelt),
            }
        };
        let count = |count| {
            let unit = if self.shape == Shape::Units { " km" } else { "" };
            if is_text {
                Cell::Text(self.grouped(count) + unit)
            } else {
                Cell::Number(count as f64)
            }
        };
        let day = |day @ (y, m, d): (u16, u8, u8)| match is_text {
            true => Cell::Text(
                jiff::civil::date(y as i16, m as i8, d as i8).strftime(self.date).to_string(),
            ),
            false => Cell::Day(day),
        };
        let cells = [
            row.cents.map(money),
            row.count.map(count),
            row.day.map(day),
            row.is_done.map(Cell::Boolean),
        ];
        let cells = cells.map(|cell| cell.unwrap_or(Cell::Text(self.unknown.into())));
        [Cell::Text(row.name.clone())].into_iter().chain(cells).collect()
    }

    fn sheet(&self, rows: &[Row]) -> Vec<Vec<Cell>> {
        let words = |words: &[&str]| words.iter().map(|&word| Cell::Text(word.into())).collect();
        let mut sheet = Vec::new();
        if self.has_title {
            sheet.extend([words(&["Accounts for June"]), Vec::new()]);
        }
        if self.shape == Shape::TitleWithCommas {
            sheet.push(words(&["Price list, printed Monday, 2 March 2026"]));
        }
        if self.shape != Shape::NoHeader {
            sheet.push(words(&["name", "amount", "count", "day", "done"]));
        }
        sheet.extend(rows.iter().map(|row| self.cells(row)));
        if self.has_total {
            let cents = Some(rows.iter().filter_map(|row| row.cents).sum());
            let count = Some(rows.iter().filter_map(|row| row.count).sum());
            let total = Row { name: "Total".into(), cents, count, day: None, is_done: None };
            sheet.push(Self { unknown: "", ..self.clone() }.cells(&total));
        }
        if self.shape == Shape::Footnotes {
            sheet.extend([
                words(&["1 Includes vans and light trucks."]),
                words(&["2 Provisional, and may change."]),
            ]);
        }
        sheet.extend(self.has_footer.then(|| words(&["Printed 1 July"])));
        sheet
    }

    fn csv(&self, rows: &[Row]) -> Vec<u8> {
        let spelt = |cell: &Cell| match cell {
            Cell::Text(text) if text.starts_with("Price list") => text.clone(),
            Cell::Text(text) if self.quotes_all || text.contains([self.separator, '"', '\n']) => {
                format!(
                    "\"{}\"",
                    text.replace(
                        '"',
                        if self.shape == Shape::Backslashes { "\\\"" } else { "\"\"" }
                    )
                )
            }
            Cell::Text(text) => text.clone(),
            Cell::Boolean(truth) if self.quotes_all => truth.to_string().to_uppercase(),
            Cell::Boolean(truth) => truth.to_string(),
            Cell::Number(_) | Cell::Day(_) => unreachable!("text has only words"),
        };
        let line = |row: &Vec<Cell>| {
            let line = Vec::from_iter(row.iter().map(spelt)).join(&self.separator.to_string());
            let kept = if self.shape == Shape::ShortRows {
                line.trim_end_matches(self.separator)
            } else {
                &line
            };
            format!("{kept}{}", self.line_end)
        };
        let text: String = self.sheet(rows).iter().map(line).collect();
        match self.encoding {
            "marked utf-8" => format!("\u{feff}{text}").into(),
            "utf-16" => {
                format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
            }
            "windows-1252" => encoding_rs::WINDOWS_1252.encode(&text).0.into(),
            _ => text.into(),
        }
    }

    fn xlsx(&self, rows: &[Row]) -> Vec<u8> {
        let mut book = Workbook::new();
        let sheet = book.add_worksheet();
        let date = Format::new().set_num_format("d/m/yy");
        let money = Format::new()
            .set_num_format(self.money.replace("EUR", "\"EUR\"").replace('#', "#,##0.00"));
        for (row, cells) in (0..).zip(self.sheet(rows)) {
            for (column, cell) in (0..).zip(cells) {
                match cell {
                    Cell::Text(text) => sheet.write(row, column, text),
                    Cell::Number(number) if column == 1 => {
                        sheet.write_with_format(row, column, number, &money)
                    }
                    Cell::Number(number) => sheet.write(row, column, number),
                    Cell::Day((y, m, d)) => sheet.write_with_format(
                        row,
                        column,
                        ExcelDateTime::from_ymd(y, m, d).unwrap(),
                        &date,
                    ),
                    Cell::Boolean(truth) => sheet.write(row, column, truth),
                }
                .unwrap();
            }
        }
        book.save_to_buffer().unwrap()
    }

    fn ods(&self, rows: &[Row]) -> Vec<u8> {
        let cell = |cell: &Cell| {
            let (kind, attribute, value, shown) = match cell {
                Cell::Text(text) => {
                    ("string", "name", String::new(), text.replace('\n', "</text:p><text:p>"))
                }
                Cell::Number(number) => {
                    ("float", "value", number.to_string(), format!("{number:.0}"))
                }
                Cell::Day((y, m, d)) => {
                    ("date", "date-value", format!("{y}-{m:02}-{d:02}"), format!("{d}/{m}"))
                }
                Cell::Boolean(truth) => {
                    ("boolean", "boolean-value", truth.to_string(), "WAHR".into())
                }
            };
            format!(
                r#"<table:table-cell office:value-type="{kind}" office:{attribute}="{value}"><text:p>{shown}</text:p></table:table-cell>"#
            )
        };
        let row = |row: &Vec<Cell>| {
            format!(
                "<table:table-row>{}</table:table-row>",
                row.iter().map(cell).collect::<String>()
            )
        };
        let rows: String = self.sheet(rows).iter().map(row).collect();
        let content = format!(
            r#"<office:document-content><table:table table:name="A">{rows}</table:table></office:document-content>"#
        );
        let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        for (name, text) in [("META-INF/manifest.xml", "<manifest/>"), ("content.xml", &content)] {
            zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(text.as_bytes()).unwrap();
        }
        zip.finish().unwrap().into_inner()
    }
}

fn json(rows: &[Row]) -> String {
    let record = |row: &Row| {
        let Row { name, cents, count, day, is_done } = row;
        let amount = cents.map(|cents| cents as f64 / 100.0);
        let day = day.map(|(y, m, d)| format!("{y}-{m:02}-{d:02}"));
        serde_json::json!({"name": name, "amount": amount, "count": count, "day": day, "done": is_done})
    };
    serde_json::Value::from_iter(rows.iter().map(record)).to_string()
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn every_dialect_gives_the_same_table(rows in rows(), dialect in dialect()) {
        let folder = TempDir::new().unwrap();
        let file = |name: String, bytes: Vec<u8>| {
            std::fs::write(folder.path().join(&name), bytes).unwrap();
            quote(folder.path().join(name).to_str().unwrap())
        };
        let clean = file("clean.json".into(), json(&rows).into());
        let (bytes, flags) = match dialect.kind {
            "csv" => (dialect.csv(&rows), ""),
            "xlsx" => (dialect.xlsx(&rows), ""),
            "ods" => (dialect.ods(&rows), ""),
            _ => (format!(r#"{{"rows": {}}}"#, json(&rows)).into(), "--sheet rows"),
        };
        let file = file(format!("a.{}", dialect.kind), bytes);
        let mut oddlot = Oddlot::new(std::io::sink());
        let same = |flags: &str| {
            let columns = "select name amount count day done";
            let is_headless = dialect.shape == Shape::NoHeader && dialect.kind != "json";
            let names = if is_headless { "| rename column_1 name column_2 amount column_3 count column_4 day column_5 done" } else { "" };
            format!("let table = (open {file} {flags} {names}); $table | max day; assert ($table | {columns}) == (open {clean} | {columns})")
        };
        if let Err(error) = oddlot.eval(&same(flags)) {
            let is_open = dialect.date.contains('/') && rows.iter().filter_map(|row| row.day).all(|(.., day)| day <= 12);
            prop_assert!(is_open && error.to_string().contains("--dates"), "{error}");
            oddlot.eval(&same(if dialect.date.starts_with("%d") { "--dates dmy" } else { "--dates mdy" })).unwrap();
        }
    }
}
