//! Reading unsaved work in format 1, which was one JSON object.

use super::work::{SaveAttempt, Work};
use crate::error::Result;
use crate::record::{Datum, Form};
use crate::state::{Entry, PLACE, Schema};
use crate::store::Receipt;
use ecow::eco_format;
use serde::Deserialize;

#[derive(Deserialize)]
struct Unsaved {
    changes: Vec<(Format1Entry, Format1Entry)>,
    attempt: Option<(Receipt, Vec<Format1Entry>)>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Format1Entry {
    /// With its place. A count of 0 stands for no item.
    Item(Form, i64),
    Car(String, Option<Form>),
    Game(Option<Form>),
}

impl Format1Entry {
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
            Some(form) => Ok(schema.read_whole(form)?),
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
        work.attempt = Some(SaveAttempt { receipt, changes });
    }
    Ok(work)
}
