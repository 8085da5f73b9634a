//! Parses the command line into options and a task.

use crate::domain::lot::Day;
use crate::front::terminal::Color;
use crate::render::Format;
use clap::builder::{NonEmptyStringValueParser, PossibleValuesParser, TypedValueParser};
use clap::{Args, CommandFactory, Parser, Subcommand, ValueHint, error::ErrorKind};
use clap_complete::Shell;
use std::{ffi::OsString, path::PathBuf};

const USAGE: &str = "oddlot [OPTIONS]                a prompt, or the statements piped in
       oddlot [OPTIONS] FILE [ARG]...
       oddlot [OPTIONS] -c TEXT [-- ARG...]
       oddlot [OPTIONS] <COMMAND>";

const AFTER_HELP: &str = "`oddlot -c help` lists the topics of the language.
Exit status: 0 success; 1 a command or assertion failed; 2 usage or syntax error;
3 it is unknown whether a save to a server took effect.";

const SCRIPT_HELP: &str = "A script; all that follows it is its $args";

const FORMATS: [(&str, Format); 3] =
    [("text", Format::Text), ("json", Format::Json), ("csv", Format::Csv)];

#[derive(Parser)]
#[command(name = "oddlot", version, about, args_override_self = true)]
#[command(override_usage = USAGE, after_help = AFTER_HELP)]
struct CommandLine {
    #[arg(value_name = "FILE", help = SCRIPT_HELP, trailing_var_arg = true)]
    script: Vec<PathBuf>,
    /// Run TEXT
    #[arg(short = 'c', allow_hyphen_values = true)]
    text: Vec<String>,
    #[command(flatten)]
    options: Options,
    #[command(subcommand)]
    named: Option<NamedTask>,
}

#[derive(Args)]
pub struct Options {
    /// A TOML file or a postgres:// URL [default: oddlot.toml]
    #[arg(long, global = true, value_name = "PATH|URL", value_hint = ValueHint::FilePath)]
    #[arg(env = "ODDLOT_STORE", hide_env_values = true)]
    store: Option<String>,
    /// Whom the history names [default: ODDLOT_USER, else the login name]
    #[arg(long, global = true, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    pub user: Option<String>,
    /// Save after each statement, and see others' changes before it
    #[arg(long, global = true)]
    pub autosave: bool,
    /// How results are printed
    #[arg(long, global = true, default_value = "text", value_parser = formats())]
    pub format: Format,
    /// In CSV, leave out the apostrophe that guards a spreadsheet against formulas
    #[arg(long, global = true)]
    pub raw: bool,
    /// Print each statement before it runs
    #[arg(long, global = true)]
    pub echo: bool,
    /// Print each command to standard error as it runs, with the values of its arguments
    #[arg(long, global = true)]
    pub trace: bool,
    /// Turn the language's optimisations off, to see whether one of them is at fault
    #[arg(long, global = true, hide = true)]
    pub plain: bool,
    /// Report an error and go on; the exit status still shows it
    #[arg(long, global = true)]
    pub keep_going: bool,
    /// Make everything random repeatable
    #[arg(long, global = true, value_name = "N")]
    pub seed: Option<u64>,
    /// Take this for today's date
    #[arg(long, global = true, value_name = "YYYY-MM-DD")]
    pub today: Option<Day>,
    /// When to use colour; auto respects NO_COLOR
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    #[arg(num_args = 0..=1, default_missing_value = "always")]
    pub color: Color,
    /// Run the script's cases and note their results in FILE, for `oddlot test`
    #[arg(long, value_name = "FILE", hide = true)]
    pub journal: Option<PathBuf>,
}

#[derive(Subcommand)]
enum NamedTask {
    /// Run a script
    Run {
        #[arg(value_name = "FILE", help = SCRIPT_HELP, trailing_var_arg = true, required = true)]
        script: Vec<PathBuf>,
    },
    /// Open the car lot's letter menu
    Menu,
    /// Serve a program over standard input and output, by JSON-RPC 2.0
    Rpc,
    #[command(flatten)]
    Tool(Tool),
}

// These subcommands open no store. This is not a doc comment, because clap would show a doc comment
// in place of the program's own summary.
#[derive(Subcommand)]
pub enum Tool {
    /// Run scripts and their cases on empty state, and compare their output with their .out files
    Test(Testing),
    /// Find mistakes in scripts without running them
    Check {
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
        /// Also print the instructions that each compiles to
        #[arg(long)]
        print_code: bool,
    },
    /// Serve an editor over standard input and output, by the Language Server Protocol
    Lsp {
        /// Some editors always pass these two.
        #[arg(long, hide = true)]
        stdio: bool,
        #[arg(long = "clientProcessId", hide = true)]
        client_process_id: Option<u32>,
    },
    /// Print completions for a shell
    Completions { shell: Shell },
    /// Print the reference of every command, in Markdown
    Manual,
}

#[derive(Args)]
pub struct Testing {
    /// Scripts, or folders to search for those that have cases or a .out file
    #[arg(value_name = "PATH", default_value = ".")]
    pub paths: Vec<PathBuf>,
    /// Rewrite the .out files
    #[arg(long)]
    pub bless: bool,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
}

pub enum Task {
    Interpret(StatementSource),
    Tool(Tool),
}

/// Where statements come from.
pub enum StatementSource {
    Stdin,
    File(PathBuf, Vec<String>),
    Text(String, Vec<String>),
    Menu,
    Rpc,
}

pub fn definition() -> clap::Command {
    CommandLine::command()
}

/// The parser of `--format`. `Format` cannot derive it, because `render` does not depend on clap.
fn formats() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(FORMATS.map(|(name, _)| name)).map(|word| {
        FORMATS.iter().find(|(name, _)| *name == word).map_or(Format::Text, |(_, format)| *format)
    })
}

pub fn parse(words: impl Iterator<Item = OsString>) -> Result<(Options, Task), clap::Error> {
    let words: Vec<_> = words.collect();
    let CommandLine { script, text, options, named } = CommandLine::try_parse_from(&words)?;
    let follows_dashes =
        words[..words.len() - script.len()].last().is_some_and(|word| word == "--");
    let task = match (&text[..], &script[..], named) {
        ([], [], None) => Task::Interpret(StatementSource::Stdin),
        ([_, ..], _, None) if script.is_empty() || follows_dashes => {
            Task::Interpret(StatementSource::Text(text.join("\n"), arguments(&script)))
        }
        ([], _, None) => Task::Interpret(file(script)),
        ([], [], Some(NamedTask::Run { script })) => Task::Interpret(file(script)),
        ([], [], Some(NamedTask::Menu)) => Task::Interpret(StatementSource::Menu),
        ([], [], Some(NamedTask::Rpc)) => Task::Interpret(StatementSource::Rpc),
        ([], [], Some(NamedTask::Tool(tool))) => Task::Tool(tool),
        _ => {
            let problem = "give only one of -c TEXT, a script and a subcommand; TEXT with spaces \
                           needs quotes, and its arguments follow --";
            return Err(definition().error(ErrorKind::ArgumentConflict, problem));
        }
    };
    Ok((options, task))
}

/// Splits `words` into a script and its arguments. By convention, a `--` may separate the two.
fn file(words: Vec<PathBuf>) -> StatementSource {
    let has_dashes = words.get(1).is_some_and(|word| word.as_os_str() == "--");
    StatementSource::File(words[0].clone(), arguments(&words[1 + usize::from(has_dashes)..]))
}

fn arguments(words: &[PathBuf]) -> Vec<String> {
    words.iter().map(|word| word.to_string_lossy().into_owned()).collect()
}

impl Options {
    /// Whether `--store` or `ODDLOT_STORE` names the store.
    pub fn names_store(&self) -> bool {
        self.store.as_deref().is_some_and(|store| !store.is_empty())
    }

    pub fn store(&self) -> &str {
        self.store.as_deref().filter(|store| !store.is_empty()).unwrap_or("oddlot.toml")
    }

    /// The options that affect what a script prints, as arguments for a test process that prints in
    /// `format`. They always include a seed, because a test must be repeatable.
    pub fn for_tests(&self, format: Format) -> Vec<String> {
        let format = FORMATS.iter().find(|(_, known)| *known == format);
        let words = [
            format.map(|(name, _)| format!("--format={name}")),
            self.raw.then(|| "--raw".into()),
            self.user.as_ref().map(|user| format!("--user={user}")),
            self.autosave.then(|| "--autosave".into()),
            self.echo.then(|| "--echo".into()),
            self.trace.then(|| "--trace".into()),
            self.plain.then(|| "--plain".into()),
            self.keep_going.then(|| "--keep-going".into()),
            Some(format!("--seed={}", self.seed.unwrap_or(1))),
            self.today.map(|today| format!("--today={today}")),
        ];
        words.into_iter().flatten().collect()
    }
}
