//! Reading files as values, and writing values as text and files.

use super::column::ColumnName;
use crate::commands::types;
use crate::error::{Error, Result};
use crate::export;
use crate::formats::document::{self, OpenOptions};
use crate::formats::write::{self, Sheet};
use crate::lang::value::Value;
use crate::session::parameters::{Located, Parameters, required, rest, switch};
use crate::session::{Argument, Choice, Command, Expecting, Rows, Session, Shown};
use crate::{disk, render, text};
use std::path::PathBuf;

#[derive(Clone, Copy)]
enum Notation {
    Json,
    Csv,
    Markdown,
}

impl Choice for Notation {
    const WORDS: &[&str] = &["json", "csv", "markdown"];
    const MEANINGS: &[Self] = &[Self::Json, Self::Csv, Self::Markdown];
}

/// What `write` can put in a file without choosing a notation.
struct Lines(Value);

impl Argument for Lines {
    const EXPECTING: Expecting = Expecting::Value;

    fn from_value(value: &Value) -> Result<Self> {
        let error = || Error::new(format!("expected text or a list, found {}", value.describe()));
        let advice = "say how to write it first, with `| to csv`, `| to json` or `| to markdown`";
        match value {
            Value::Nothing => Err(error()),
            Value::Record(_) => Err(error().help(advice)),
            Value::List(list) if list.columns().is_some() => Err(error().help(advice)),
            _ => Ok(Self(value.clone())),
        }
    }
}

pub fn commands() -> Vec<Command> {
    let file = || required::<PathBuf>("FILE").located();
    vec![
        Command::new("open", "Read a file as a value, a table or text")
            .details(
                ".json, .jsonl and .toml give a value; .csv, .tsv and workbooks a table; anything \
                 else text, unless a flag describes a table. A column is numbers, dates or \
                 booleans if all of its known cells are, so one with `007` is text. Titles, totals \
                 and footers are skipped. --columns stands in for a missing header, and --text \
                 keeps the columns that follow it, or all, as they are spelt.",
            )
            .example(
                "['item,gold', 'ruby,50', 'rope,2'] | write prices.csv; open prices.csv | sum gold",
                "52",
            )
            .example("'days = 60' | write limits.toml; (open limits.toml).days", "60")
            .takes((file(), switch("--text"), rest::<ColumnName>("COLUMN", 0).located(), types::read_options()))
            .run(|oddlot, (file, is_text, columns, mut read)| {
                if !is_text && !columns.is_empty() {
                    let error = Error::new("`open` takes one file");
                    return Err(columns.blame(error.help("put a name with spaces in quotes; to keep columns as text, put --text before them")));
                }
                read.conventions.usual_dates = oddlot.workspace.ledger.state().date_order();
                open(oddlot, &file, &OpenOptions { read, as_text: is_text.then(|| columns.iter().map(|name| name.0.to_string()).collect()) })
            }),
        Command::new("write", "Write text to a file, or a list as a line for each item")
            .details("The file ends with a line end. If writing fails, it stays as it was.")
            .example(
                "[rope, ruby] | write bag.txt; 'axe' | write bag.txt --append; open bag.txt | trim",
                "rope\nruby\naxe",
            )
            .takes((required::<Lines>("VALUE"), file(), switch("--append")))
            .run(|oddlot, (lines, file, appends)| write_lines(oddlot, &lines, &file, appends)),
        Command::new("to", "Turn a value into JSON, CSV or Markdown text")
            .example("inv add rope 2; inv show | to json", r#"[{"item":"rope","count":2}]"#)
            .example(
                "inv add rope 2; inv show | to markdown",
                "| item | count |\n| --- | --- |\n| rope | 2 |",
            )
            .formatted()
            .takes((required::<Shown>("VALUE"), required::<Notation>("json|csv|markdown")))
            .compute(|(Shown(value), notation)| {
                Value::text(match notation {
                    Notation::Json => write::json(&value),
                    Notation::Csv => render::csv(&value)?,
                    Notation::Markdown => render::markdown::table(&value),
                })
            }),
        Command::new("export", "Write rows to a .csv, .xlsx or .json file")
            .example(
                "inv add rope 2; inv show | export loot.xlsx; inv import loot.xlsx; inv total",
                "4",
            )
            .takes((required::<Rows>("ROWS"), file()))
            .run(|oddlot, (Rows(rows), file)| export(oddlot, &Value::List(rows), &file)),
    ]
}

fn open(oddlot: &mut Session, file: &Located<PathBuf>, options: &OpenOptions) -> Result<Value> {
    let opened = oddlot.with_progress("Reading", |_, tick| document::open(file, options, tick));
    let (value, notes) = opened.map_err(|error| file.blame(error))?;
    for note in notes {
        oddlot.warn(format!("{}: {note}", file.display()));
    }
    Ok(value)
}

fn write_lines(
    oddlot: &mut Session,
    Lines(value): &Lines,
    file: &Located<PathBuf>,
    appends: bool,
) -> Result<()> {
    types::refuse_store(oddlot, file)?;
    let mut contents = String::new();
    if let Value::List(list) = value {
        for item in list.items() {
            item.write_to(&mut contents)?;
            contents.push('\n');
        }
    } else {
        value.write_to(&mut contents)?;
        if !contents.ends_with('\n') {
            contents.push('\n');
        }
    }
    // The file may be the output itself, where earlier results must come first.
    oddlot.send_output();
    let put = if appends { disk::append } else { disk::replace };
    put(file, contents.as_bytes()).map_err(|error| file.blame(error))?;
    oddlot.confirm(|_| {
        format!("Wrote {} to {}.", text::counted(contents.lines().count(), "line"), file.display())
    });
    Ok(())
}

fn export(oddlot: &mut Session, rows: &Value, file: &Located<PathBuf>) -> Result<()> {
    let kind = types::export_kind(oddlot, file)?;
    let sheet = Sheet { dates: export::cars::DATES, ..Sheet::of(rows) };
    oddlot.with_progress("Exporting", |_, tick| sheet.save(file, kind, tick))?;
    oddlot.confirm(|_| {
        format!("Exported {} to {}.", text::counted(rows.items().len(), "row"), file.display())
    });
    Ok(())
}
