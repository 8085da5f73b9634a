//! Opens a file as a value, and chooses its format by the ending of its name.

use super::delimited::Chunks;
use super::json_lines::JsonLines;
use super::json_values::{self, number_or_text};
use super::table::{Misfits, Next, TypedReader};
use super::{Input, ReadOptions, Tick, encoding, ending};
use crate::error::{Error, Result};
use crate::formats::disk;
use crate::lang::stream::Needs;
use crate::lang::value::inference::Conventions;
use crate::lang::value::{List, Record, Table, TableJoiner, Value};
use crate::limits;
use crate::text::source::{Source, Span};
use serde_json::Deserializer;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use toml::de::{DeTable, DeValue};

#[derive(Default)]
pub struct OpenOptions {
    pub read: ReadOptions,
    /// The columns to keep as text. An empty list means all columns.
    pub as_text: Option<Vec<String>>,
    pub skips_bad: bool,
    pub explains: bool,
}

impl OpenOptions {
    /// Whether the file is read as a table, either because of its ending or because an option that
    /// applies only to tables was given.
    pub fn is_table(&self, ending: &str) -> bool {
        let Self { read, as_text, skips_bad, explains } = self;
        let conventions = Conventions { decimal: None, dates: None, ..read.conventions };
        let of_any_file =
            ReadOptions { encoding: read.encoding.clone(), conventions, ..ReadOptions::default() };
        matches!(ending, "csv" | "tsv" | "xlsx" | "xlsm" | "xlsb" | "xls" | "ods")
            || as_text.is_some()
            || *skips_bad
            || *explains
            || *read != of_any_file
    }

    pub fn reader(&self, input: Input, ending: &str) -> Result<TypedReader> {
        let source = super::TableSource::new(input, ending, &self.read)?;
        TypedReader::new(
            source,
            &self.read,
            self.as_text.clone(),
            if self.skips_bad { Misfits::Skip } else { Misfits::Refuse },
        )
    }
}

/// Reads just the start of a file, to learn its columns. A list is cut to its first row.
pub fn peek(path: &Path) -> Result<Value> {
    const ENOUGH: usize = 1 << 16;
    const SMALL: usize = 1 << 20;
    let ending = ending(path);
    let mut bytes = Vec::new();
    if !path.is_file() {
        return Ok(Value::Nothing);
    } else if matches!(ending.as_str(), "csv" | "tsv" | "jsonl" | "ndjson") {
        if File::open(path)?.take(ENOUGH as u64).read_to_end(&mut bytes)? == ENOUGH {
            bytes.truncate(memchr::memrchr(b'\n', &bytes).unwrap_or(0));
        }
    } else {
        bytes = disk::read(path, SMALL)?;
    }
    let mut value =
        Opened::new(bytes.into(), &ending, &OpenOptions::default())?.whole(&|_, _| Ok(()))?;
    if let Value::List(list) = &mut value {
        list.narrow(0..list.len().min(1))?;
    }
    Ok(value)
}

/// Guesses the ending for bytes that have no file name. They may be a workbook or JSON. Otherwise
/// they are a table if the first line has a separator, and plain text if not.
pub fn guess_ending(bytes: &[u8]) -> &'static str {
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii();
    let values = || Deserializer::from_slice(text).into_iter::<serde::de::IgnoredAny>();
    let first_line = text.split(|&byte| byte == b'\n').next().unwrap_or_default();
    match text.first() {
        _ if super::workbook::begins(bytes) => "xlsx",
        Some(b'{' | b'[') if values().take(2).count() > 1 => "jsonl",
        Some(b'{' | b'[') => "json",
        _ if first_line.iter().any(|byte| b",;\t|".contains(byte)) => "csv",
        _ => "txt",
    }
}

/// A made-up ending for a single line of JSON. The stages of a pipeline may treat its record as a
/// table of one row.
pub const ONE_LINE: &str = "json line";

/// A file that is being read, whole or a batch at a time.
pub enum Opened {
    Table(Box<TypedReader>),
    /// A large file of JSON lines. A small one is a `Document`, since it gains nothing from
    /// batches.
    Lines(JsonLines),
    /// A table that is opened with `--explain`.
    Decision(Option<Box<TypedReader>>),
    /// JSON, TOML or text. The fields are the bytes, the ending, any encoding that was given, and
    /// any note about the encoding once the file has been read.
    Document(Input, String, Option<String>, Option<String>),
}

impl Opened {
    pub fn new(input: Input, ending: &str, options: &OpenOptions) -> Result<Self> {
        let encoding = options.read.encoding.clone();
        if options.is_table(ending) {
            let reader = Box::new(options.reader(input, ending)?);
            return Ok(if options.explains {
                Self::Decision(Some(reader))
            } else {
                Self::Table(reader)
            });
        } else if matches!(ending, "jsonl" | "ndjson")
            && input.len() > 2 * Chunks::SIZE as u64
            && encoding.is_none()
            && let Some((mark, _)) = encoding::utf8_start(&input.read(0, 4)?, None)
        {
            return Ok(Self::Lines(JsonLines::new(input, mark)));
        }
        Ok(Self::Document(input, ending.into(), encoding, None))
    }

    /// From now on, the columns that are not needed are left unread.
    pub fn want(&mut self, needs: &Needs) {
        match self {
            Self::Table(reader) => reader.want(needs.clone()),
            Self::Lines(lines) => lines.want(needs),
            Self::Decision(_) | Self::Document(..) => {}
        }
    }

    /// Whether the file is worth reading a batch at a time, with `next`.
    pub fn can_flow(&self) -> bool {
        match self {
            Self::Table(reader) => reader.size() > 2 * Chunks::SIZE as u64,
            Self::Lines(lines) => lines.is_regular(),
            Self::Decision(_) | Self::Document(..) => false,
        }
    }

    /// The size in bytes of delimited text or JSON lines that can be read in batches. It is 0 for
    /// anything else.
    pub fn size(&self) -> u64 {
        match self {
            Self::Table(reader) => reader.size(),
            Self::Lines(lines) => lines.input().len(),
            Self::Decision(_) | Self::Document(..) => 0,
        }
    }

    /// Fails if the file is certainly too large to hold in memory with all its columns.
    pub fn check_size(&self) -> Result<()> {
        if self.size() <= limits::TABLE_FILE as u64 {
            return Ok(());
        }
        Err(Error::new(format!("it is larger than the limit of {} for a table that is held whole", limits::size(limits::TABLE_FILE)))
            .help("pipe `open` straight into stages such as `where`, `select` or `group`, which take a file of any size"))
    }

    pub fn next(&mut self, tick: Tick) -> Result<Next<Table>> {
        match self {
            Self::Table(reader) => reader.next(tick),
            Self::Lines(lines) => lines.next(tick),
            Self::Decision(_) | Self::Document(..) => Ok(Next::End),
        }
    }

    /// Tells the reader that the rest of this pass only checks the file, so its batches may come
    /// without values.
    pub fn skim(&mut self) {
        if let Self::Table(reader) = self {
            reader.skim();
        }
    }

    pub fn whole(&mut self, tick: Tick) -> Result<Value> {
        self.check_size()?;
        let mut table = TableJoiner::default();
        while matches!(self, Self::Table(_)) || self.can_flow() {
            match self.next(tick)? {
                Next::Batch(batch) => table.add(batch)?,
                Next::Again => table = TableJoiner::default(),
                Next::End => return table.finish().value(),
            }
        }
        if let Self::Lines(lines) = self {
            *self = Self::Document(lines.input().clone(), "jsonl".into(), None, None);
        }
        match self {
            Self::Decision(reader) => {
                reader.take().map_or(Ok(Value::Nothing), |reader| reader.explain(tick))
            }
            Self::Document(input, ending, label, note) => {
                let bytes = std::mem::replace(input, Vec::new().into()).whole(limits::FILE)?;
                let decoded = encoding::data(bytes, label.as_deref())?;
                *note = decoded.note;
                value_of(decoded.text, ending, tick)
            }
            Self::Table(_) | Self::Lines(_) => unreachable!("these have been read above"),
        }
    }

    /// Notes on anything that was skipped or assumed. Call this after the file has been read to its
    /// end.
    pub fn notes(&self) -> Vec<String> {
        match self {
            Self::Table(reader) => reader.notes(),
            Self::Document(.., note) => Vec::from_iter(note.clone()),
            Self::Lines(_) | Self::Decision(_) => Vec::new(),
        }
    }
}

fn value_of(text: String, ending: &str, tick: Tick) -> Result<Value> {
    match ending {
        "json" => json_values::read(&text, tick),
        ONE_LINE => match json_values::read(&text, tick)? {
            Value::Record(record) => {
                Record::new(record.columns().clone().of_line(), record.values().cloned().collect())
                    .map(Into::into)
            }
            other => Ok(other),
        },
        "jsonl" | "ndjson" => json_values::read_lines(&text, tick),
        "toml" => toml_document(text),
        _ => Value::text(text),
    }
}

fn toml_document(text: String) -> Result<Value> {
    let source = Source::new("", text);
    let table = DeTable::parse(&source.text).map_err(|error| {
        let place = error.span().map_or(String::new(), |span| {
            let (line, column, _) = source.locate(Span::new(span.start, span.end));
            format!(" at line {line} column {column}")
        });
        Error::new(format!("it is not valid TOML: {}{place}", error.message()))
            .help("correct it there")
    })?;
    toml_table(table.get_ref(), &source.text)
}

/// Converts a TOML table to a record. The recursion is safe, because the parser limits the depth.
fn toml_table(table: &DeTable, source: &str) -> Result<Value> {
    let mut entries: Vec<_> = table.iter().collect();
    // The toml crate sorts the entries by name, so restore the order of the file.
    entries.sort_by_key(|(name, _)| name.span().start);
    let mut fields = Vec::new();
    for (name, value) in entries {
        fields.push((name.get_ref().as_ref(), toml_value(value, source)?));
    }
    Value::record(fields)
}

fn toml_value(value: &toml::Spanned<DeValue>, source: &str) -> Result<Value> {
    Ok(match value.get_ref() {
        // A string becomes a date only if TOML has no syntax for that date. Any other string stays
        // text, so that it keeps its quotes when written back.
        DeValue::String(text) => match Value::from_iso(text) {
            Some(Value::Date(date)) if !date.fits_toml() => date.into(),
            _ => Value::text(text)?,
        },
        DeValue::Integer(int) => i64::from_str_radix(int.as_str(), int.radix())
            .map_or_else(|_| int.to_string().into(), Value::Int),
        DeValue::Float(float) => number_or_text(float.as_str().trim_start_matches('+')),
        DeValue::Boolean(truth) => (*truth).into(),
        DeValue::Datetime(_) => {
            let spelling = &source[value.span()];
            let time = || crate::lang::value::date::time_from_iso(spelling).map(Value::Time);
            Value::from_iso(spelling).or_else(time).unwrap_or_else(|| spelling.into())
        }
        DeValue::Array(items) => {
            let mut list = List::new([])?;
            for item in items.iter() {
                list.push(toml_value(item, source)?)?;
            }
            list.into()
        }
        DeValue::Table(table) => toml_table(table, source)?,
    })
}
