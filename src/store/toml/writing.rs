//! The state as TOML.

use super::FileHeading;
use crate::record::{Datum, Form};
use crate::state::{Keying, PLACE, SCHEMAS, State};
use std::fmt::{self, Write as _};
use std::io;
use toml_writer::TomlWrite;

const BANNER: &str =
    "# The oddlot store. You may edit it; a save keeps your values but not your comments.";

pub fn write(state: &State, heading: &FileHeading, output: &mut impl io::Write) -> io::Result<()> {
    let mut text = String::new();
    write_heading(&mut text, heading).map_err(io::Error::other)?;
    output.write_all(text.as_bytes())?;
    for schema in SCHEMAS {
        let is_one_of_many = schema.keying != Keying::Single;
        for key in (schema.keys)(state) {
            let Some(mut form) = state.get(&key).form() else { continue };
            form.remove(PLACE);
            text.clear();
            table(&mut text, schema.table, is_one_of_many, &form).map_err(io::Error::other)?;
            output.write_all(text.as_bytes())?;
        }
    }
    Ok(())
}

fn write_heading(text: &mut String, heading: &FileHeading) -> fmt::Result {
    writeln!(text, "{BANNER}\nversion = {}", heading.version)?;
    for (key, receipts) in [("history", &heading.history), ("recent_saves", &heading.recent_saves)]
    {
        if let Some(receipts) = receipts {
            pair(text, key, &Datum::Text(receipts.into()))?;
        }
    }
    Ok(())
}

fn table(text: &mut String, path: &str, is_one_of_many: bool, form: &Form) -> fmt::Result {
    text.extend(if is_one_of_many { ["\n[[", path, "]]\n"] } else { ["\n[", path, "]\n"] });
    for (name, datum) in form.data().filter(|(_, datum)| tables_in(datum).is_empty()) {
        pair(text, name, datum)?;
    }
    for (name, datum) in form.data() {
        for inner in tables_in(datum) {
            if let Datum::Table(inner) = inner {
                table(text, &format!("{path}.{name}"), matches!(datum, Datum::List(_)), inner)?;
            }
        }
    }
    Ok(())
}

/// The tables that a datum is or lists. They get headers, after the plain keys of their owner.
fn tables_in(datum: &Datum) -> &[Datum] {
    match datum {
        Datum::Table(_) => std::slice::from_ref(datum),
        Datum::List(items) if matches!(items.first(), Some(Datum::Table(_))) => items,
        _ => &[],
    }
}

fn pair(text: &mut String, name: &str, datum: &Datum) -> fmt::Result {
    text.key(name)?;
    text.push_str(" = ");
    value(text, datum)?;
    text.newline()
}

fn value(text: &mut String, datum: &Datum) -> fmt::Result {
    match (datum, datum.integer()) {
        (_, Some(integer)) => text.value(integer),
        (Datum::Text(string) | Datum::Number(string), _) => text.value(string.as_str()),
        (Datum::List(items), _) => {
            text.push('[');
            for (index, item) in items.iter().enumerate() {
                if index > 0 {
                    text.push_str(", ");
                }
                value(text, item)?;
            }
            text.write_char(']')
        }
        (Datum::Table(_), _) => Err(fmt::Error),
    }
}
