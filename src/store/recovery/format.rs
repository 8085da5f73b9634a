//! The file of unsaved work: a line of JSON with its version, then one for each batch of
//! operations. A change costs a line, however much else is unsaved.

use super::{Holds, Work};
use crate::domain::lot::Lot;
use crate::error::Result;
use crate::state::{Key, Operation, Record, State};
use crate::store::Receipt;
use crate::store::migrate::{self, VERSION};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
struct Heading {
    version: i64,
    /// The file whose work this took over, in case that outlived it.
    replaces: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Line<O> {
    /// The stored records that the operations are the first to touch, or to share a name with.
    pub base: Vec<(Key, Option<Record>)>,
    pub operations: Vec<O>,
    /// A save of all the operations so far, which may or may not have taken effect.
    pub attempt: Option<Receipt>,
}

pub fn to_line(value: &impl Serialize) -> Result<Vec<u8>> {
    let mut line = serde_json::to_vec(value)?;
    line.push(b'\n');
    Ok(line)
}

pub fn heading(replaces: Option<&str>) -> Result<Vec<u8>> {
    to_line(&Heading { version: VERSION, replaces: replaces.map(String::from) })
}

/// The work that did not reach the store, and the file that this one replaces.
pub fn read(bytes: &[u8], holds: Holds, lot: &Lot) -> Result<(Work, Option<String>)> {
    let mut lines: Vec<_> = bytes.split_inclusive(|&byte| byte == b'\n').collect();
    let Heading { version, replaces } = serde_json::from_slice(lines.first().unwrap_or(&&[][..]))?;
    migrate::check_version(version)?;
    // A line without its end was cut short by the kill, before its statement was confirmed.
    if lines.len() > 1 {
        lines.pop_if(|line| !line.ends_with(b"\n"));
    }
    if version < VERSION {
        return Ok((migrate::unsaved::read(version, &lines, holds, lot)?, replaces));
    }
    let mut work = Work::default();
    for line in &lines[1..] {
        let line: Line<Operation> = serde_json::from_slice(line)?;
        work.base.extend(line.base);
        work.operations.extend(line.operations);
        if let Some(receipt) = line.attempt
            && holds(receipt)?
        {
            let mut saved = State::from_records(&work.base);
            work.operations.drain(..).for_each(|operation| operation.apply(&mut saved));
            work.base.iter_mut().for_each(|(key, record)| *record = saved.get(key));
        }
    }
    Ok((work, replaces))
}
