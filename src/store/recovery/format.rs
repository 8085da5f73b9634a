//! The file of unsaved work: a line of JSON with its version, then one for each update. A change
//! costs a line, however much else is unsaved.

use super::{Attempt, Update, Work, format_1};
use crate::error::Result;
use crate::record::Form;
use crate::state::{Entry, Schema, State};
use crate::store::{Receipt, VERSION, check_version};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
struct Heading {
    version: i64,
    replaces: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Line {
    changes: Vec<Change>,
    attempt: Option<(Receipt, Vec<Change>)>,
}

/// A kind and a key, with the record before and after.
#[derive(Serialize, Deserialize)]
struct Change(String, String, Option<Form>, Option<Form>);

impl Change {
    fn all(changes: &[(Entry, Entry)]) -> Vec<Self> {
        let change = |(old, new): &(Entry, Entry)| {
            let key = old.key();
            Self(key.schema().name.into(), key.to_string(), old.form(), new.form())
        };
        changes.iter().map(change).collect()
    }

    fn entries(self) -> Result<(Entry, Entry)> {
        let key = (Schema::named(&self.0)?.key)(&self.1)?;
        let read = |form: Option<Form>| match form {
            Some(form) => entry(key.schema(), form),
            None => Ok(key.vacant()),
        };
        Ok((read(self.2)?, read(self.3)?))
    }
}

pub fn entry(schema: Schema, mut form: Form) -> Result<Entry> {
    let entry = (schema.read)(&mut form, &State::default(), None)?;
    form.finish()?;
    Ok(entry)
}

fn to_line(value: &impl Serialize) -> Result<Vec<u8>> {
    let mut line = serde_json::to_vec(value)?;
    line.push(b'\n');
    Ok(line)
}

pub fn heading(replaces: Option<&str>) -> Result<Vec<u8>> {
    to_line(&Heading { version: VERSION, replaces: replaces.map(String::from) })
}

pub fn line(update: &Update) -> Result<Vec<u8>> {
    to_line(&Line {
        changes: Change::all(&update.changes),
        attempt: update.attempt.map(|attempt| (attempt.receipt, Change::all(&attempt.changes))),
    })
}

pub fn read(bytes: &[u8]) -> Result<Work> {
    let mut lines = bytes.split_inclusive(|&byte| byte == b'\n');
    let first = lines.next().unwrap_or_default();
    let Heading { version, replaces } = serde_json::from_slice(first)?;
    check_version(version)?;
    if version == 1 {
        return format_1::read(first);
    }
    let mut work = Work { replaces, ..Work::default() };
    // A line without its end was cut short by the kill, before its statement was confirmed.
    for line in lines.filter(|line| line.ends_with(b"\n")) {
        let line: Line = serde_json::from_slice(line)?;
        for change in line.changes {
            let entries = change.entries()?;
            work.changes.insert(entries.0.key(), entries);
        }
        if let Some((receipt, changes)) = line.attempt {
            let changes = changes.into_iter().map(Change::entries).collect::<Result<_>>()?;
            work.attempt = Some(Attempt { receipt, changes });
        }
    }
    Ok(work)
}
