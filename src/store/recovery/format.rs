//! The format of the file of unsaved work: a line of JSON with the version, then a line for each
//! update. A change appends one line, however much else is unsaved.

use super::Holds;
use crate::domain::Id;
use crate::domain::lot::Lot;
use crate::error::Result;
use crate::state::{StatementEdits, UnsavedWork};
use crate::store::Receipt;
use crate::store::migrate::{self, VERSION};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
struct CopyHeading {
    version: i64,
    /// The name of the file whose work this file took over, in case a kill left that file behind.
    replaces: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct CopyLine<'a> {
    pub statements: Vec<StatementEdits<'a>>,
    /// More cars for `UnsavedWork::known`.
    pub known: Vec<Id>,
    /// The receipt of a save of all the statements so far, which may or may not have taken effect.
    pub attempt: Option<Receipt>,
}

pub fn to_line(value: &impl Serialize) -> Result<Vec<u8>> {
    let mut line = serde_json::to_vec(value)?;
    line.push(b'\n');
    Ok(line)
}

pub fn heading(replaces: Option<&str>) -> Result<Vec<u8>> {
    to_line(&CopyHeading { version: VERSION, replaces: replaces.map(String::from) })
}

/// Returns the work that did not reach the store, and the name of the file that this file replaces.
pub fn read(bytes: &[u8], holds: Holds, lot: &Lot) -> Result<(UnsavedWork, Option<String>)> {
    let mut lines: Vec<_> = bytes.split_inclusive(|&byte| byte == b'\n').collect();
    let CopyHeading { version, replaces } =
        serde_json::from_slice(lines.first().unwrap_or(&&[][..]))?;
    migrate::check_version(version)?;
    // A last line with no newline was cut short by a kill, before its statement was confirmed.
    if lines.len() > 1 {
        lines.pop_if(|line| !line.ends_with(b"\n"));
    }
    if version < VERSION {
        return Ok((migrate::unsaved::read(version, &lines, holds, lot)?, replaces));
    }
    let mut work = UnsavedWork::default();
    for line in &lines[1..] {
        let line: CopyLine = serde_json::from_slice(line)?;
        work.batches.extend(line.statements);
        work.known.extend(line.known);
        if line.attempt.map_or(Ok(false), &mut *holds)? {
            work.batches.clear();
        }
    }
    Ok((work, replaces))
}
