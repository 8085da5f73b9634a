//! Records in and out of their tables. The SQL is made only of declared names; data travels as
//! JSON in a bound parameter.

use super::Fault;
use super::connection::{Bindings, Link};
use super::layout::KEY;
use crate::error::{Error, Result};
use crate::record::{Datum, Form};
use crate::state::{Entry, ID, Keying, SCHEMAS, Schema, State};
use crate::text::quoted;
use ecow::eco_format;
use tokio_postgres::types::Type;

/// Rows in one statement of a large save.
pub const BATCH: usize = 10_000;

/// The kinds that a store of this version has.
pub fn schemas(version: i64) -> impl Iterator<Item = &'static Schema> {
    SCHEMAS.iter().filter(move |schema| schema.since <= version)
}

/// Gives `take` each record that meets a condition, with the revision that last changed it.
/// Columns that someone else has added to the table are passed over.
pub fn select(
    link: &mut Link,
    schema: &Schema,
    condition: &str,
    parameters: Bindings,
    mut take: impl FnMut(Entry, i64),
) -> Result<(), Fault> {
    let nothing = State::default();
    let read = |json: &str| -> Result<Entry> {
        Ok((schema.read)(&mut Form::from_json(json)?, &nothing, None)?)
    };
    let table = schema.table;
    let sql =
        format!("SELECT to_json(it)::text, revision FROM oddlot_{table} it WHERE {condition}");
    link.each_row(&sql, parameters, |row| {
        let json = row.try_get(0)?;
        let about = |error: Error| error.context(format!("the {} {}", schema.name, quoted(json)));
        take(read(json).map_err(about)?, row.try_get(1)?);
        Ok(())
    })
}

/// What changed after a revision; with none, all but the records with tags.
pub fn changes(link: &mut Link, version: i64, after: Option<i64>) -> Result<Vec<Entry>, Fault> {
    let since = after.unwrap_or(-1);
    let since: Bindings = &[(&since, Type::INT8)];
    let mut entries = Vec::new();
    if after.is_some() {
        // Removals go first, so that what was added again afterwards replaces them.
        for row in link.query("SELECT kind, key FROM oddlot_removed WHERE revision > $1", since)? {
            let schema = Schema::named(row.try_get(0)?).map_err(Error::from)?;
            entries.push((schema.key)(row.try_get(1)?).map_err(Error::from)?.vacant());
        }
    }
    for schema in schemas(version).filter(|schema| after.is_some() || schema.tags.is_empty()) {
        select(link, schema, "revision > $1", since, |entry, _| entries.push(entry))?;
    }
    Ok(entries)
}

pub fn write(link: &mut Link, changes: &[(Entry, Entry)], revision: i64) -> Result<(), Fault> {
    for schema in SCHEMAS {
        let own = changes.iter().filter(|(old, _)| old.key().schema().name == schema.name);
        for batch in own.collect::<Vec<_>>().chunks(BATCH) {
            write_batch(link, schema, batch, revision)?;
        }
    }
    Ok(())
}

fn write_batch(
    link: &mut Link,
    schema: &Schema,
    changes: &[&(Entry, Entry)],
    revision: i64,
) -> Result<(), Fault> {
    let mut replaced = Vec::new();
    let mut removed = Vec::new();
    let mut forms = Vec::new();
    for (old, new) in changes {
        let key = old.key().to_string();
        if !old.is_vacant() {
            replaced.push(key.clone());
        }
        let Some(mut form) = new.form() else {
            removed.push(key);
            continue;
        };
        if schema.keying != Keying::Id {
            form.push(KEY, Datum::Text(key.into()));
        }
        for (&column, tag) in schema.tags.iter().zip(new.tags()) {
            if let Some(tag) = tag {
                form.push(column, Datum::Number(eco_format!("{}", tag as i64)));
            }
        }
        forms.push(form);
    }
    let table = format!("oddlot_{}", schema.table);
    let key = if schema.keying == Keying::Id { ID } else { KEY };
    if !replaced.is_empty() {
        let is_replaced = match schema.keying {
            Keying::Id => format!("{ID} = ANY ($1)"),
            Keying::Name | Keying::Single => {
                format!("md5({KEY}) = ANY (ARRAY(SELECT md5(unnest($1))))")
            }
        };
        let sql = format!("DELETE FROM {table} WHERE {is_replaced}");
        link.query(&sql, &[(&replaced, Type::TEXT_ARRAY)])?;
    }
    if !removed.is_empty() {
        link.query(
            "INSERT INTO oddlot_removed (kind, key, revision) SELECT $1, unnest($2), $3",
            &[(&schema.name, Type::TEXT), (&removed, Type::TEXT_ARRAY), (&revision, Type::INT8)],
        )?;
    }
    if !forms.is_empty() {
        let mut columns = vec![key];
        columns.extend((schema.columns)().iter().map(|column| column.name));
        columns.extend(schema.tags);
        let columns = format!("\"{}\"", columns.join("\", \""));
        let sql = format!(
            "INSERT INTO {table} ({columns}, revision)
             SELECT {columns}, $2 FROM json_populate_recordset(NULL::{table}, $1::json)"
        );
        let json = serde_json::to_string(&forms).map_err(Error::from)?;
        link.query(&sql, &[(&json, Type::TEXT), (&revision, Type::INT8)])?;
    }
    Ok(())
}
