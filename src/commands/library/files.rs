//! Reading files and standard input as values, and writing values as text and files.

use super::column::ColumnName;
use crate::commands::heading::{Heading, date, number, rows_of, text};
use crate::commands::types;
use crate::commands::types::READ_FLAGS;
use crate::error::{Error, Result};
use crate::formats::disk::{self, Destination};
use crate::formats::document::{self, OpenOptions, Opened};
use crate::formats::write::{self, FileKind, Sheet, Style};
use crate::formats::{self, Input};
use crate::lang::Arguments;
use crate::lang::stream::{InStream, Reach};
use crate::lang::value::{Date, List, Value};
use crate::session::Glossary;
use crate::session::parameters::{Located, Parameters, flag, required, rest, switch};
use crate::session::{
    Argument, Choice, Command, OpenFile, Returns, Rows, Running, Session, Shown, spelling,
};
use crate::text;
use std::path::{Path, PathBuf};
use std::rc::Rc;

impl Choice for FileKind {
    const WORDS: &[&str] = &["json", "csv", "markdown", "tsv", "jsonl", "toml"];
    const MEANINGS: &[Self] =
        &[Self::Json, Self::Csv, Self::Markdown, Self::Tsv, Self::JsonLines, Self::Toml];
}

/// A format to read, named by the usual ending of its files.
#[derive(Clone, Copy)]
struct FormatName(&'static str);

impl Choice for FormatName {
    const WORDS: &[&str] = &["csv", "tsv", "json", "jsonl", "toml", "text"];
    const MEANINGS: &[Self] =
        &[Self("csv"), Self("tsv"), Self("json"), Self("jsonl"), Self("toml"), Self("txt")];
}

/// What each flag does that `open_options` adds to `read_options`.
const RAW_FLAG: (&str, &str) = (
    "--raw",
    "Leave out the apostrophe that keeps a spreadsheet from running a cell of CSV as a formula",
);
const OPEN_FLAGS: Glossary = &[
    ("--text", "Keep the columns that follow, or all, as they are spelt"),
    ("--skip-bad", "Leave out the rows that have the wrong number of cells"),
    ("--explain", "Give a record of how the table is read, in place of the table"),
];

fn open_options() -> impl Parameters<Values = Result<OpenOptions>> {
    let columns = rest::<ColumnName>("COLUMN", 0).located();
    let switches = (switch("--skip-bad"), switch("--explain"));
    (switch("--text"), columns, types::read_options(), switches).map(|(is_text, columns, read, (skips_bad, explains))| {
        if !is_text && !columns.is_empty() {
            let help =
                "put a name with spaces in quotes; to keep columns as text, put --text before them";
            return Err(columns.blame(Error::new("only one file can be read at a time").help(help)));
        }
        Ok(OpenOptions {
            read: read?,
            skips_bad,
            explains,
            as_text: is_text.then(|| columns.iter().map(|name| name.0.to_string()).collect()),
        })
    })
}

pub fn commands() -> Vec<Command> {
    let file = || required::<PathBuf>("FILE").located();
    let writing =
        || (required::<Value>("VALUE").located(), file(), switch("--append"), switch("--raw"));
    let exporting = || (required::<Rows>("ROWS"), file(), switch("--raw"));
    vec![
        Command::new("open", "Read a file, or with `-` standard input, as a value, a table or text")
            .details(
                "A .json, .jsonl or .toml file gives a value. A .csv or .tsv file or a workbook \
                 gives a table. Any other file gives text, unless a flag describes a table. A \
                 column holds numbers, dates or booleans if all of its known cells do, so a \
                 column with `007` is text. Titles, totals and footers are skipped.",
            )
            .explains(READ_FLAGS)
            .explains(OPEN_FLAGS)
            .explains(&[
                ("--as", "Read the file in this format, whatever its name ends in"),
            ])
            .example(
                "['item,gold', 'ruby,50', 'rope,2'] | write prices.csv; open prices.csv | sum gold",
                "52",
            )
            .example("'days = 60' | write limits; (open limits --as toml).days", "60")
            .returns(Returns::Guessed(Rc::new(|given: &Arguments| {
                let name = given.of(0).next().map_or(&Value::Nothing, |(name, _)| name);
                document::peek(&PathBuf::from_value(name)?)
            })))
            .reads()
            .takes((file(), flag::<FormatName>("--as", "FORMAT"), open_options()))
            .opens(|oddlot, (file, ending, options)| open(oddlot, &file, ending, options?)),
        Command::new("from", "Read text as a value or a table, as `open` reads a file")
            .explains(READ_FLAGS)
            .explains(OPEN_FLAGS)
            .example(r#"'{"gold": 1.50}' | from json | get gold"#, "1.50")
            .example(r#""a,b\n1,2" | from csv | get b"#, "2")
            .reads()
            .takes((required::<Value>("TEXT"), required::<FormatName>("csv|tsv|json|jsonl|toml|text"), open_options()))
            .run(|oddlot, (text, FormatName(ending), options)| match text {
                // `open -` may already have recognised the format and read the value.
                Value::List(ref list) if list.columns().is_some() => Ok(text),
                Value::Record(_) => Ok(text),
                _ => {
                    let bytes = spelling(&text)?.as_bytes().to_vec();
                    start(oddlot, "the text", bytes.into(), ending, options?)?.read(oddlot)
                }
            }),
        Command::new("files", "List the files whose paths fit a pattern, such as 'feeds/**/*.csv'")
            .details("`*` is any part of a name, `?` one character, and `**` any folders. They come in order.")
            .example("'x' | write a.log; files '*.log' | select path size | to csv", "path,size\na.log,2")
            .returns(rows_of(&FILES))
            .reads()
            .takes(required::<PathBuf>("PATTERN").located())
            .run(|_, pattern| files(&pattern).map_err(|error| pattern.blame(error))),
        Command::new("write", "Write text, the lines of a list, or a table or record to a file")
            .details(
                "A table or a record takes the format that the name ends in: .csv, .tsv, .xlsx, \
                 .json, .jsonl, .toml or .md. The file ends with a line end. If writing fails, \
                 the file stays as it was.",
            )
            .explains(&[
                ("--append", "Add to the end of the file"),
                RAW_FLAG,
            ])
            .example(
                "[rope, ruby] | write bag.txt; 'axe' | write bag.txt --append; open bag.txt | trim",
                "rope\nruby\naxe",
            )
            .example("{days: 60} | write limits.toml; open limits.toml --as text | trim", "days = 60")
            .streams(InStream::Folds, Reach::All)
            .in_batches(writing(), |oddlot, (_, file, appends, is_raw), _| if appends { Ok(None) } else { Writing::start(oddlot, file, WriteMode::write(is_raw, appends)) })
            .takes(writing())
            .run(|oddlot, (value, file, appends, is_raw)| {
                let has_structure = match &*value {
                    Value::Nothing => return Err(value.blame(Error::new("there is nothing to write"))),
                    Value::List(list) if list.columns().is_some() => true,
                    // An empty file would not be valid JSON or a valid workbook.
                    Value::List(list) => list.len() == 0 && matches!(FileKind::of(&file), Ok(FileKind::Json | FileKind::Workbook)),
                    other => matches!(other, Value::Record(_)),
                };
                if has_structure {
                    save(oddlot, &value, &file, WriteMode::write(is_raw, appends))
                } else {
                    write_lines(oddlot, &value, &file, appends)
                }
            }),
        Command::new("to", "Turn a value into text in some format")
            .explains(&[
                ("--pretty", "Indent JSON"),
                RAW_FLAG,
            ])
            .example("inv add rope 2; inv show | to json", r#"[{"item":"rope","count":2}]"#)
            .example(
                "inv add rope 2; inv show | to markdown",
                "| item | count |\n| --- | --- |\n| rope | 2 |",
            )
            .example("{n: 1} | to json --pretty", "{\n  \"n\": 1\n}")
            .formatted()
            .takes((
                required::<Shown>("VALUE"),
                required::<FileKind>("json|csv|markdown|tsv|jsonl|toml"),
                switch("--pretty"),
                switch("--raw"),
            ))
            .compute(|(Shown(value), kind, is_pretty, is_raw)| {
                Value::text(write::text(&value, kind, Style { is_pretty, is_raw })?)
            }),
        Command::new("export", "Write rows to a file, in the format that its name ends in")
            .details(
                "It is like `write`, but takes a plain list as rows too. Once the store has been \
                 read, or a car or a customer has been added, a new file is as private as the store.",
            )
            .explains(&[RAW_FLAG])
            .example(
                "inv add rope 2; inv show | export loot.xlsx; inv import loot.xlsx; inv total",
                "4",
            )
            .streams(InStream::Folds, Reach::All)
            .in_batches(exporting(), |oddlot, (_, file, is_raw), _| Writing::start(oddlot, file, WriteMode::export(is_raw)))
            .takes(exporting())
            .run(|oddlot, (Rows(rows), file, is_raw)| save(oddlot, &Value::List(rows), &file, WriteMode::export(is_raw))),
    ]
}

fn open(
    oddlot: &mut Session,
    path: &Located<PathBuf>,
    given: Option<FormatName>,
    options: OpenOptions,
) -> Result<OpenFile> {
    let given = given.map(|FormatName(ending)| ending);
    let mut file = if path.value == Path::new("-") {
        standard_input(oddlot, given, options)
    } else {
        let ending = given.map_or_else(|| formats::ending(path), String::from);
        Input::open(path).and_then(|input| {
            start(oddlot, &text::visible(&path.to_string_lossy()), input, &ending, options)
        })
    }
    .map_err(|error| path.blame(error))?;
    file.span = path.span();
    Ok(file)
}

fn standard_input(
    oddlot: &mut Session,
    given: Option<&str>,
    options: OpenOptions,
) -> Result<OpenFile> {
    let input = oddlot.console.take_input().map_err(|error| {
        Error::new(format!("cannot read standard input: {}", disk::explain(&error)))
    })?;
    let first = input.read(0, 1 << 16)?;
    // Only the end of the first line tells one JSON value from JSON lines, and that line may be
    // long.
    let first = if first.trim_ascii_start().starts_with(b"{") && !first.contains(&b'\n') {
        input.read(0, 16 << 20)?
    } else {
        first
    };
    let ending = given.unwrap_or_else(|| document::guess_ending(&first));
    // A single line of JSON can also serve as a table of one row, as two lines would be a table.
    let is_one_line = given.is_none()
        && ending == "json"
        && first.len() as u64 == input.len()
        && !first.trim_ascii().contains(&b'\n');
    let help = given.is_none().then(|| "name its format with --as".to_owned());
    let file = start(
        oddlot,
        "standard input",
        input,
        if is_one_line { document::ONE_LINE } else { ending },
        options,
    );
    Ok(OpenFile { help: help.clone(), ..file.map_err(|error| error.maybe_help(help))? })
}

fn start(
    oddlot: &mut Session,
    name: &str,
    input: Input,
    ending: &str,
    mut options: OpenOptions,
) -> Result<OpenFile> {
    options.read.conventions.usual_dates = oddlot.workspace.ledger.state().date_order();
    // The date only settles the century of a short year, so the date in UTC is close enough.
    // Finding the local zone would take longer than reading a small file.
    let in_utc = || jiff::tz::Offset::UTC.to_datetime(jiff::Timestamp::now()).date();
    options.read.conventions.today = oddlot.settings.today.map_or_else(in_utc, |day| day.date());
    // Send earlier results now, since a long read may be killed before it checks for cancellation.
    oddlot.send_output();
    let contents = Opened::new(input, ending, &options)
        .map_err(|error| error.context(format!("cannot read {name}")))?;
    Ok(OpenFile { name: name.into(), contents, span: None, help: None })
}

/// How `write` or `export` puts rows into a file.
#[derive(Clone, Copy)]
struct WriteMode {
    is_raw: bool,
    appends: bool,
    is_export: bool,
}

impl WriteMode {
    fn write(is_raw: bool, appends: bool) -> Self {
        Self { is_raw, appends, is_export: false }
    }

    fn export(is_raw: bool) -> Self {
        Self { is_raw, appends: false, is_export: true }
    }

    fn destination<'a>(self, oddlot: &Session, path: &'a Path) -> Destination<'a> {
        if self.is_export { oddlot.workspace.for_export(path) } else { Destination::ordinary(path) }
    }
}

/// A `write` or an `export` of a stream. The batches wait in a temporary file until the last one
/// has come.
struct Writing {
    file: Located<PathBuf>,
    saving: WriteMode,
    spool: write::Spool,
}

impl Writing {
    fn start(
        oddlot: &mut Session,
        file: Located<PathBuf>,
        saving: WriteMode,
    ) -> Result<Option<Box<dyn Running>>> {
        let kind = types::export_kind(oddlot, &file)?;
        let spool =
            write::Spool::new(&file, kind, saving.is_raw).map_err(|error| file.blame(error))?;
        Ok(spool.map(|spool| Box::new(Self { file, saving, spool }) as _))
    }
}

impl Running for Writing {
    fn take(&mut self, rows: Rc<List>) -> Result<Value> {
        self.spool
            .add(&Value::List(rows))
            .map(|()| Value::Nothing)
            .map_err(|error| self.file.blame(error))
    }

    fn finish(self: Box<Self>, oddlot: &mut Session) -> Result<Value> {
        let Self { file, saving, spool } = *self;
        oddlot.send_output();
        let count =
            spool.finish(&saving.destination(oddlot, &file)).map_err(|error| file.blame(error))?;
        oddlot.confirm(|_| {
            format!("Exported {} to {}.", text::counted(count, "row"), file.display())
        });
        Ok(Value::Nothing)
    }
}

const FILES: [Heading; 3] = [text("path"), number("size"), date("modified")];

fn files(pattern: &Path) -> Result<Value> {
    let options =
        glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
    // Brackets in the name of an existing folder, such as `feeds [old]`, are not part of the
    // pattern.
    let folder = pattern.ancestors().find(|it| it.is_dir()).unwrap_or(Path::new(""));
    let escaped = PathBuf::from(glob::Pattern::escape(&folder.to_string_lossy()));
    let pattern = escaped.join(pattern.strip_prefix(folder).unwrap_or(pattern));
    let paths = glob::glob_with(&pattern.to_string_lossy(), options);
    let mut found = Vec::new();
    for path in
        paths.map_err(|error| Error::new(format!("this is no pattern of files: {}", error.msg)))?
    {
        let path = path.map_err(|error| disk::cannot("read", error.path(), error.error()))?;
        found.extend(path.metadata().ok().filter(|file| file.is_file()).map(|file| (path, file)));
    }
    found.sort_by(|a, b| a.0.cmp(&b.0));
    let row = |(path, file): (PathBuf, std::fs::Metadata)| {
        let modified =
            file.modified().ok().and_then(|time| jiff::ZonedDateTime::try_from(time).ok());
        let modified = modified.and_then(|time| {
            Date::of_time(time.datetime().with().subsec_nanosecond(0).build().ok()?, None)
        });
        vec![
            path.to_string_lossy().as_ref().into(),
            Value::Int(file.len().cast_signed()),
            modified.into(),
        ]
    };
    Value::table(&FILES, found.into_iter().map(row))
}

fn write_lines(
    oddlot: &mut Session,
    value: &Value,
    file: &Located<PathBuf>,
    appends: bool,
) -> Result<()> {
    types::refuse_store(oddlot, file)?;
    let mut contents = String::new();
    if let Value::List(list) = value {
        for item in list.items() {
            item.write_to(&mut contents)?;
            contents.push('\n');
        }
    } else {
        value.write_to(&mut contents)?;
        if !contents.ends_with('\n') {
            contents.push('\n');
        }
    }
    // The file may be standard output, where earlier results must come first.
    oddlot.send_output();
    let written = match appends {
        true => write::Existing::of(file).and_then(|existing| existing.append(&contents)),
        false => disk::replace(file, contents.as_bytes()),
    };
    written.map_err(|error| file.blame(error))?;
    oddlot.confirm(|_| {
        format!("Wrote {} to {}.", text::counted(contents.lines().count(), "line"), file.display())
    });
    Ok(())
}

fn save(
    oddlot: &mut Session,
    value: &Value,
    file: &Located<PathBuf>,
    saving: WriteMode,
) -> Result<()> {
    let WriteMode { is_raw, appends, .. } = saving;
    let kind = types::export_kind(oddlot, file)?;
    if let (Value::Record(_), FileKind::Json | FileKind::Toml, false) = (value, kind, appends) {
        let style = Style { is_pretty: true, is_raw };
        return write_lines(oddlot, &write::text(value, kind, style)?.into(), file, false);
    }
    let sheet = Sheet::of(value);
    let count = sheet.rows.len();
    oddlot.send_output();
    let destination = saving.destination(oddlot, file);
    let saved = oddlot.with_progress("Writing", |_, tick| match appends {
        true => sheet.append(file, kind, is_raw, tick),
        false => sheet.save_as(&destination, kind, is_raw, tick),
    });
    saved.map_err(|error| file.blame(error))?;
    oddlot.confirm(|_| format!("Exported {} to {}.", text::counted(count, "row"), file.display()));
    Ok(())
}
