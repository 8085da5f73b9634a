//! Writes the state as TOML, one record at a time.
//!
//! Only records and their entries have headings, and every other table is inline. If someone
//! deletes a heading, a key then appears twice in one table, which no TOML reader accepts.

use super::digest::{Digest, Digesting};
use super::{END, FileHeading};
use crate::domain::Tree;
use crate::state::{Key, RecordDifference, RecordKind, State, StoredRecord};
use memchr::memmem;
use std::fmt::Write as _;
use std::io::{self, BufWriter, Write};
use toml_writer::{TomlKeyBuilder, TomlStringBuilder, TomlWrite};

const BANNER: &str =
    "# The oddlot store. You may edit it; a save keeps your values but not your comments.";

/// The last line of the file: a hash of all that precedes it, which shows whether the file has been
/// edited.
fn seal(hash: u64) -> String {
    format!("# {hash:016x}\n")
}

/// The previous file, as oddlot wrote it, with the changes made to the state since.
pub struct Earlier<'a> {
    bytes: &'a [u8],
    changes: &'a [RecordDifference],
}

impl<'a> Earlier<'a> {
    /// Returns `None` unless the file has the `known` digest and its seal is intact. One pass over
    /// the bytes checks both.
    pub fn new(file: &'a [u8], known: Digest, changes: &'a [RecordDifference]) -> Option<Self> {
        let (bytes, last_line) = file.split_at_checked(file.len().checked_sub(seal(0).len())?)?;
        let mut read = Digesting::new(io::sink());
        read.write_all(bytes).ok()?;
        let is_sealed = last_line == seal(read.so_far().hash).as_bytes();
        read.write_all(last_line).ok()?;
        (is_sealed && read.so_far() == known).then_some(Self { bytes, changes })
    }
}

/// Writes the whole file and returns its digest. If `earlier` is given, unchanged customers and
/// cars are copied from its bytes.
pub fn write(
    state: &State,
    heading: &FileHeading,
    earlier: Option<Earlier>,
    output: impl Write,
) -> io::Result<Digest> {
    let mut file = StoreWriter {
        output: BufWriter::with_capacity(1 << 16, Digesting::new(output)),
        text: String::new(),
    };
    file.text = format!("{BANNER}\n");
    file.table("", Tree::of(heading)).map_err(io::Error::other)?;
    file.flush_text()?;
    let is_copied = |key: &Key| earlier.is_some() && matches!(key, Key::Customer(_) | Key::Car(_));
    for key in state.keys().take_while(|key| !is_copied(key)) {
        file.record(&key, state.get(&key))?;
    }
    if let Some(earlier) = earlier {
        file.copy_from(earlier)?;
    }
    let mut output = file.output;
    write!(output, "\n{}", ending())?;
    output.flush()?;
    let last_line = seal(output.get_ref().so_far().hash);
    output.write_all(last_line.as_bytes())?;
    output.flush()?;
    Ok(output.get_ref().so_far())
}

fn ending() -> String {
    format!("# By this line, a file that was cut short is told from a whole one.\n[{END}]\n")
}

struct StoreWriter<W: Write> {
    output: BufWriter<Digesting<W>>,
    /// The text of the record that is being written.
    text: String,
}

impl<W: Write> StoreWriter<W> {
    fn flush_text(&mut self) -> io::Result<()> {
        self.output.write_all(self.text.as_bytes()).map(|()| self.text.clear())
    }

    fn record(&mut self, key: &Key, record: Option<StoredRecord>) -> io::Result<()> {
        let Some(mut record) = record else { return Ok(()) };
        if let StoredRecord::Item(item) = &mut record {
            item.set_order(0);
        }
        let table = key.kind().table();
        let heading = match key {
            Key::Named(RecordKind::Game, _) => writeln!(self.text, "\n[{table}]"),
            Key::Car(id) => writeln!(self.text, "\n[[{table}]]\nid = \"{id}\""),
            _ => writeln!(self.text, "\n[[{table}]]"),
        };
        heading
            .and_then(|()| self.table(table, Tree::of(&record.fields())))
            .map_err(io::Error::other)?;
        self.flush_text()
    }

    /// Writes the keys of a table, and then its lists of entries under their own headings.
    fn table(&mut self, path: &str, table: Tree) -> std::fmt::Result {
        let mut lists = Vec::new();
        for (key, value) in table.into_fields() {
            match value {
                Tree::List(entries) if matches!(entries.first(), Some(Tree::Table(_))) => {
                    lists.push((key, entries))
                }
                value => {
                    write!(self.text, "{key} = ")?;
                    write_inline(&mut self.text, &value)?;
                    self.text.push('\n');
                }
            }
        }
        for (key, entries) in lists {
            let path = format!("{path}.{key}");
            for entry in entries {
                writeln!(self.text, "\n[[{path}]]")?;
                self.table(&path, entry)?;
            }
        }
        Ok(())
    }

    /// Copies the customers and cars of the earlier file, replacing those that changed. The file is
    /// in key order, so one pass over the sorted changes is enough.
    fn copy_from(&mut self, Earlier { bytes, changes }: Earlier) -> io::Result<()> {
        let end = bytes.len() - ending().len() - 1;
        let starts = [RecordKind::Customer, RecordKind::Car].into_iter().flat_map(|kind| {
            let heading = format!("\n[[{}]]\nid = \"", kind.table());
            let starts: Vec<_> = memmem::find_iter(bytes, &heading).collect();
            starts.into_iter().filter_map(move |start| {
                let id = bytes[start + heading.len()..].split(|&byte| byte == b'"').next()?;
                Some((start, Key::parse(kind.name(), str::from_utf8(id).ok()?)?))
            })
        });
        let mut starts = starts.peekable();
        let mut copied = starts.peek().map_or(end, |(start, _)| *start);
        let mut changes: Vec<_> =
            changes.iter().filter(|it| matches!(it.key, Key::Customer(_) | Key::Car(_))).collect();
        changes.sort_by_key(|change| &change.key);
        for RecordDifference { key, new, .. } in changes {
            while starts.next_if(|(_, own)| own < key).is_some() {}
            self.output
                .write_all(&bytes[copied..starts.peek().map_or(end, |(start, _)| *start)])?;
            starts.next_if(|(_, own)| own == key);
            copied = starts.peek().map_or(end, |(start, _)| *start);
            self.record(key, new.clone())?;
        }
        self.output.write_all(&bytes[copied..end])
    }
}

/// Writes a value on a single line. `copy_from` relies on that: any line that looks like a heading
/// really is a heading.
fn write_inline(text: &mut String, value: &Tree) -> std::fmt::Result {
    match value {
        Tree::Absent => Ok(()),
        Tree::Integer(integer) => text.value(*integer),
        Tree::Text(value) => {
            let string = TomlStringBuilder::new(value);
            text.value(
                string
                    .as_basic_pretty()
                    .or_else(|| string.as_literal())
                    .unwrap_or_else(|| string.as_basic()),
            )
        }
        Tree::List(items) => {
            text.push('[');
            for (index, item) in items.iter().enumerate() {
                text.push_str(if index > 0 { ", " } else { "" });
                write_inline(text, item)?;
            }
            text.write_char(']')
        }
        Tree::Table(fields) => {
            text.push('{');
            for (index, (key, value)) in fields.iter().enumerate() {
                text.push_str(if index > 0 { ", " } else { " " });
                text.key(TomlKeyBuilder::new(key).as_default())?;
                text.push_str(" = ");
                write_inline(text, value)?;
            }
            text.write_str(" }")
        }
    }
}
