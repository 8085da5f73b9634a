//! The state as TOML, a record at a time.

use super::{END, FileHeading};
use crate::domain::Id;
use crate::state::{Kind, Record, State};
use serde::{Serialize, Serializer};
use std::io::{self, Write};

const BANNER: &str =
    "# The oddlot store. You may edit it; a save keeps your values but not your comments.";

pub fn write(state: &State, heading: &FileHeading, output: &mut impl Write) -> io::Result<()> {
    let mut buffer = toml::ser::Buffer::new();
    write!(output, "{BANNER}\n{}", toml::to_string(heading).map_err(io::Error::other)?)?;
    for key in state.keys().take_while(|key| key.kind() != Kind::Car) {
        let Some(mut record) = state.get(&key) else { continue };
        if let Record::Item(item) = &mut record {
            item.order = 0;
        }
        Table(key.kind(), Listed { id: None, fields: record.fields() })
            .write(&mut buffer, output)?;
    }
    let sold = state.lot.sold().into_iter().map(|(id, car, _)| (id, car));
    for (id, car) in state.lot.sorted().into_iter().chain(sold) {
        Table(Kind::Car, Listed { id: Some(id), fields: car }).write(&mut buffer, output)?;
    }
    writeln!(
        output,
        "\n# By this line, a file that was cut short is told from a whole one.\n[{END}]"
    )
}

#[derive(Serialize)]
struct Listed<F> {
    id: Option<Id>,
    #[serde(flatten)]
    fields: F,
}

/// A document with one record.
struct Table<F>(Kind, Listed<F>);

impl<F: Serialize> Table<F> {
    fn write(&self, buffer: &mut toml::ser::Buffer, output: &mut impl Write) -> io::Result<()> {
        buffer.clear();
        self.serialize(toml::Serializer::new(buffer)).map_err(io::Error::other)?;
        write!(output, "\n{buffer}")
    }
}

impl<F: Serialize> Serialize for Table<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self(kind @ Kind::Game, only) => serializer.collect_map([(kind.table(), only)]),
            Self(kind, one) => serializer.collect_map([(kind.table(), [one])]),
        }
    }
}
