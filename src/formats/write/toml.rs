//! Writes values as TOML.
//!
//! The `toml` crate would turn exact decimals into floats, so it is used only to quote strings.

use crate::error::{Error, Result};
use crate::formats::json_values::json;
use crate::lang::value::{Record, Value};

/// Writes a record as a TOML document. A list becomes the document's field `rows`. Fields without a
/// value are left out.
pub fn toml(value: &Value) -> Result<String> {
    let mut document = String::new();
    match value {
        Value::Record(record) => push_table(record, "", &mut document)?,
        Value::List(_) => return toml(&Value::record([("rows", value.clone())])?),
        other => {
            return Err(Error::new(format!(
                "TOML holds a record or a table, not {}",
                other.describe()
            )));
        }
    }
    Ok(document.trim_start().into())
}

fn push_table(record: &Record, path: &str, document: &mut String) -> Result<()> {
    let is_table = |value: &Value| match value {
        Value::List(list) => list.len() > 0 && list.columns().is_some(),
        other => matches!(other, Value::Record(_)),
    };
    for (name, value) in
        record.fields().filter(|(_, value)| !value.is_nothing() && !is_table(value))
    {
        *document += &format!("{} = {}\n", key(name), inline(value)?);
    }
    for (name, value) in record.fields().filter(|(_, value)| is_table(value)) {
        let path = format!("{path}{}", key(name));
        let (heading, rows) = match value {
            Value::List(list) => (format!("[[{path}]]"), list.iter().collect()),
            record => (format!("[{path}]"), vec![record.clone()]),
        };
        for row in rows {
            *document += &format!("\n{heading}\n");
            if let Value::Record(row) = row {
                push_table(&row, &format!("{path}."), document)?;
            }
        }
    }
    Ok(())
}

fn key(name: &str) -> String {
    let is_bare = !name.is_empty()
        && name.bytes().all(|it| it.is_ascii_alphanumeric() || b"_-".contains(&it));
    // A key must fit on one line. JSON's quoting ensures that, and the `toml` crate's does not.
    if is_bare { name.into() } else { json(&name.into()).replace('\x7f', "\\u007F") }
}

fn inline(value: &Value) -> Result<String> {
    let all = |parts: &mut dyn Iterator<Item = Result<String>>| {
        Ok::<_, Error>(parts.collect::<Result<Vec<_>>>()?.join(", "))
    };
    Ok(match value {
        Value::Nothing => {
            return Err(
                Error::new("a list in TOML cannot hold nothing").help("use `default`, or JSON")
            );
        }
        Value::Text(text) => ::toml::Value::from(text.as_str()).to_string(),
        Value::Date(date) if !date.fits_toml() => format!("\"{date}\""),
        Value::List(list) => format!("[{}]", all(&mut list.iter().map(|item| inline(&item)))?),
        Value::Record(record) => {
            let known = record.fields().filter(|(_, value)| !value.is_nothing());
            format!(
                "{{ {} }}",
                all(&mut known.map(|(name, value)| Ok(format!(
                    "{} = {}",
                    key(name),
                    inline(value)?
                ))))?
            )
        }
        plain => plain.to_string(),
    })
}
