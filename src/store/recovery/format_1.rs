//! Reading unsaved work in format 1, which was one JSON object.

use super::format::entry;
use super::{Attempt, Work};
use crate::error::Result;
use crate::record::{Datum, Form};
use crate::state::{Entry, Key, PLACE, Schema};
use crate::store::Receipt;
use ecow::eco_format;
use serde::Deserialize;

#[derive(Deserialize)]
struct Unsaved {
    changes: Vec<(Row, Row)>,
    attempt: Option<(Receipt, Vec<Row>)>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Row {
    /// With its place. A count of 0 stands for no item.
    Item(Form, i64),
    Car(String, Option<Form>),
    Game(Option<Form>),
}

impl Row {
    fn entry(self) -> Result<Entry> {
        let (kind, key, form) = match self {
            Self::Item(mut form, place) => {
                form.push(PLACE, Datum::Number(eco_format!("{place}")));
                ("item", String::new(), Some(form))
            }
            Self::Car(id, form) => ("car", id, form),
            Self::Game(form) => ("game", String::new(), form),
        };
        let schema = Schema::named(kind)?;
        match form {
            Some(form) => entry(schema, form),
            None => Ok((schema.key)(&key)?.vacant()),
        }
    }
}

pub fn read(json: &[u8]) -> Result<Work> {
    let unsaved: Unsaved = serde_json::from_slice(json)?;
    let mut work = Work { is_format_1: true, ..Work::default() };
    for (before, after) in unsaved.changes {
        let before = before.entry()?;
        work.changes.insert(before.key(), (before, after.entry()?));
    }
    if let Some((receipt, rows)) = unsaved.attempt {
        let mut changes = Vec::new();
        for row in rows {
            let written = row.entry()?;
            changes.push((written.clone(), written));
        }
        work.attempt = Some(Attempt { receipt, changes });
    }
    Ok(work)
}

/// Format 1 does not say what its program had seen, but that was nothing made since.
pub fn may_know(key: &Key) -> bool {
    matches!(key, Key::Car(id) if id.is_reusable())
}
