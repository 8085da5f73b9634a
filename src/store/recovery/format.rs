//! The file of unsaved work: a line of JSON with its version, then one for each update. A change
//! costs a line, however much else is unsaved.

use super::format_1;
use super::work::{SaveAttempt, Update, Work};
use crate::error::Result;
use crate::record::Form;
use crate::state::{Entry, Schema};
use crate::store::{Receipt, VERSION, check_version};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
struct WorkHeading {
    version: i64,
    replaces: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct UpdateLine {
    changes: Vec<WrittenChange>,
    attempt: Option<(Receipt, Vec<WrittenChange>)>,
}

/// A kind and a key, with the record before and after.
#[derive(Serialize, Deserialize)]
struct WrittenChange(String, String, Option<Form>, Option<Form>);

impl WrittenChange {
    fn all(changes: &[(Entry, Entry)]) -> Vec<Self> {
        let change = |(old, new): &(Entry, Entry)| {
            let key = old.key();
            Self(key.schema().name.into(), key.to_string(), old.form(), new.form())
        };
        changes.iter().map(change).collect()
    }

    fn entries(self) -> Result<(Entry, Entry)> {
        let Self(kind, key, before, after) = self;
        let key = (Schema::named(&kind)?.key)(&key)?;
        let read = |form: Option<Form>| match form {
            Some(form) => key.schema().read_whole(form),
            None => Ok(key.vacant()),
        };
        Ok((read(before)?, read(after)?))
    }
}

fn to_line(value: &impl Serialize) -> Result<Vec<u8>> {
    let mut line = serde_json::to_vec(value)?;
    line.push(b'\n');
    Ok(line)
}

pub fn heading(replaces: Option<&str>) -> Result<Vec<u8>> {
    to_line(&WorkHeading { version: VERSION, replaces: replaces.map(String::from) })
}

pub fn line(update: &Update) -> Result<Vec<u8>> {
    to_line(&UpdateLine {
        changes: WrittenChange::all(&update.changes),
        attempt: update
            .attempt
            .map(|attempt| (attempt.receipt, WrittenChange::all(&attempt.changes))),
    })
}

pub fn read(bytes: &[u8]) -> Result<Work> {
    let mut lines = bytes.split_inclusive(|&byte| byte == b'\n');
    let first = lines.next().unwrap_or_default();
    let WorkHeading { version, replaces } = serde_json::from_slice(first)?;
    check_version(version)?;
    if version == 1 {
        return format_1::read(first);
    }
    let mut work = Work { replaces, ..Work::default() };
    // A line without its end was cut short by the kill, before its statement was confirmed.
    for line in lines.filter(|line| line.ends_with(b"\n")) {
        let line: UpdateLine = serde_json::from_slice(line)?;
        for change in line.changes {
            let (stored, now) = change.entries()?;
            work.changes.insert(stored.key(), (stored, now));
        }
        if let Some((receipt, changes)) = line.attempt {
            let changes = changes.into_iter().map(WrittenChange::entries).collect::<Result<_>>()?;
            work.attempt = Some(SaveAttempt { receipt, changes });
        }
    }
    Ok(work)
}
