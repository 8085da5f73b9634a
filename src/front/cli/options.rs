//! The command line.

use crate::front::terminal::Color;
use crate::lot::Day;
use crate::render::Format;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Command, ValueHint, error::ErrorKind, value_parser};
use clap_complete::Shell;
use std::{ffi::OsString, path::PathBuf};

const COLORS: [(&str, Color); 3] =
    [("auto", Color::Auto), ("always", Color::Always), ("never", Color::Never)];
const FORMATS: [(&str, Format); 3] =
    [("text", Format::Text), ("json", Format::Json), ("csv", Format::Csv)];

pub struct Options {
    pub store: String,
    pub user: Option<String>,
    pub autosave: bool,
    pub format: Format,
    pub echo: bool,
    pub keep_going: bool,
    pub seed: Option<u64>,
    pub today: Option<Day>,
    pub color: Color,
}

pub enum Task {
    Interpret(Input),
    Test { paths: Vec<PathBuf>, bless: bool },
    Check(Vec<PathBuf>),
    Completions(Shell),
    Manual,
}

/// Where statements come from.
pub enum Input {
    Stdin,
    File(PathBuf, Vec<String>),
    Text(String),
    Menu,
}

pub fn definition() -> Command {
    let option =
        |name: &'static str, help: &'static str| Arg::new(name).long(name).help(help).global(true);
    let switch = |name, help| option(name, help).action(ArgAction::SetTrue);
    let paths = |name| {
        Arg::new(name).num_args(1..).action(ArgAction::Append).value_parser(value_parser!(PathBuf))
    };
    let script = paths("script").value_name("FILE").allow_negative_numbers(true);
    let script = script
        .help("A script, and what it sees as $args; put -- before any that starts with a hyphen");
    Command::new("oddlot")
        .version(env!("CARGO_PKG_VERSION"))
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .override_usage(
            "oddlot [OPTIONS]                a prompt, or the statements piped in
       oddlot [OPTIONS] FILE [ARG]...
       oddlot [OPTIONS] -c TEXT
       oddlot [OPTIONS] <COMMAND>",
        )
        .after_help(
            "`oddlot -c help` lists the commands of the language.\nExit status: 0 success; 1 a \
             command or assertion failed; 2 usage or syntax error.",
        )
        .args_override_self(true)
        .arg(script.clone())
        .arg(
            Arg::new("text")
                .short('c')
                .value_name("TEXT")
                .help("Run TEXT")
                .allow_hyphen_values(true)
                .action(ArgAction::Append),
        )
        .arg(
            option("store", "A TOML file or a postgres:// URL [default: oddlot.toml]")
                .value_name("PATH|URL")
                .value_hint(ValueHint::FilePath)
                .env("ODDLOT_STORE")
                .hide_env_values(true),
        )
        .arg(
            option("user", "Whom the history names [default: ODDLOT_USER, else the login name]")
                .value_name("NAME")
                .value_parser(clap::builder::NonEmptyStringValueParser::new()),
        )
        .arg(switch("autosave", "Save after each statement, and see others' changes before it"))
        .arg(
            option("format", "How results are printed")
                .value_name("FORMAT")
                .value_parser(one_of(&FORMATS)),
        )
        .arg(switch("echo", "Print each statement before it runs"))
        .arg(switch("keep-going", "Report an error and go on; the exit status still shows it"))
        .arg(
            option("seed", "Make everything random repeatable")
                .value_name("N")
                .value_parser(value_parser!(u64)),
        )
        .arg(
            option("today", "Take this for today's date")
                .value_name("YYYY-MM-DD")
                .value_parser(|day: &str| day.parse::<Day>()),
        )
        .arg(
            option("color", "When to use colour; auto heeds NO_COLOR")
                .value_name("WHEN")
                .value_parser(one_of(&COLORS))
                .num_args(0..=1)
                .require_equals(true)
                .default_missing_value("always"),
        )
        .subcommands([
            Command::new("run").about("Run a script").arg(script.required(true)),
            Command::new("menu").about("Open the car lot's letter menu"),
            Command::new("test")
                .about(
                    "Run each .cmd file on empty state, and compare what it prints with its .out \
                     file",
                )
                .arg(paths("PATH").help("Scripts, or folders to search").default_value("."))
                .arg(
                    Arg::new("bless")
                        .long("bless")
                        .help("Rewrite the .out files")
                        .action(ArgAction::SetTrue),
                ),
            Command::new("check")
                .about("Find mistakes in scripts without running them")
                .arg(paths("FILE").required(true)),
            Command::new("completions")
                .about("Print completions for a shell")
                .arg(Arg::new("SHELL").required(true).value_parser(value_parser!(Shell))),
            Command::new("manual").about("Print the reference of every command, in Markdown"),
        ])
}

fn one_of<T: Copy + Send + Sync>(
    choices: &'static [(&'static str, T)],
) -> impl TypedValueParser<Value = T> {
    let meaning =
        |word: String| choices.iter().find(|(name, _)| *name == word).unwrap_or(&choices[0]).1;
    PossibleValuesParser::new(choices.iter().map(|(name, _)| name)).map(meaning)
}

pub fn parse(words: impl Iterator<Item = OsString>) -> Result<(Options, Task), clap::Error> {
    let mut command = definition();
    let matches = command.try_get_matches_from_mut(join_color(words))?;
    let options = Options {
        store: matches
            .get_one::<String>("store")
            .filter(|store| !store.is_empty())
            .map_or("oddlot.toml", |store| store)
            .into(),
        user: matches.get_one("user").cloned(),
        autosave: matches.get_flag("autosave"),
        format: matches.get_one("format").copied().unwrap_or_default(),
        echo: matches.get_flag("echo"),
        keep_going: matches.get_flag("keep-going"),
        seed: matches.get_one("seed").copied(),
        today: matches.get_one("today").copied(),
        color: matches.get_one("color").copied().unwrap_or(Color::Auto),
    };
    let text = matches
        .get_many::<String>("text")
        .map(|texts| texts.cloned().collect::<Vec<_>>().join("\n"));
    let task = match (text, matches.contains_id("script"), matches.subcommand()) {
        (None, false, None) => Task::Interpret(Input::Stdin),
        (Some(text), false, None) => Task::Interpret(Input::Text(text)),
        (None, true, None) => script(&matches),
        (None, false, Some(("run", run))) => script(run),
        (None, false, Some(("menu", _))) => Task::Interpret(Input::Menu),
        (None, false, Some(("test", test))) => {
            Task::Test { paths: paths(test, "PATH"), bless: test.get_flag("bless") }
        }
        (None, false, Some(("check", check))) => Task::Check(paths(check, "FILE")),
        (None, false, Some(("completions", of))) => {
            Task::Completions(of.get_one("SHELL").copied().unwrap_or(Shell::Bash))
        }
        (None, false, Some(("manual", _))) => Task::Manual,
        _ => {
            let problem = "give only one of -c TEXT, a script and a subcommand; TEXT with spaces \
                           needs quotes";
            return Err(command.error(ErrorKind::ArgumentConflict, problem));
        }
    };
    Ok((options, task))
}

/// `--color` may stand alone before a script, so the next word is its value only if it is one.
fn join_color(words: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut joined: Vec<OsString> = Vec::new();
    for word in words {
        match (joined.last_mut(), COLORS.iter().find(|(name, _)| word == *name)) {
            (Some(last), Some((name, _))) if last == "--color" => last.push(format!("={name}")),
            _ => joined.push(word),
        }
    }
    joined
}

fn paths(matches: &ArgMatches, name: &str) -> Vec<PathBuf> {
    matches.get_many(name).into_iter().flatten().cloned().collect()
}

fn script(matches: &ArgMatches) -> Task {
    let mut words = paths(matches, "script").into_iter();
    let file = words.next().unwrap_or_default();
    Task::Interpret(Input::File(
        file,
        words.map(|word| word.to_string_lossy().into_owned()).collect(),
    ))
}

impl Options {
    /// Those that bear on what a script prints, as words for another run. A test must
    /// repeat, so it always has a seed.
    pub fn for_tests(&self) -> Vec<String> {
        let format = FORMATS.iter().find(|(_, format)| *format == self.format);
        let words = [
            format.map(|(name, _)| format!("--format={name}")),
            self.user.as_ref().map(|user| format!("--user={user}")),
            self.autosave.then(|| "--autosave".into()),
            self.echo.then(|| "--echo".into()),
            self.keep_going.then(|| "--keep-going".into()),
            Some(format!("--seed={}", self.seed.unwrap_or(1))),
            self.today.map(|today| format!("--today={today}")),
        ];
        words.into_iter().flatten().collect()
    }
}
