//! The `oddlot` program: reads the command line, runs the task, and turns the outcome into an exit
//! status.
//!
//! These must stay true:
//!
//! - A script that leaves changes unsaved in an existing or named store does not exit with success,
//!   unless the changes are only to a game.
//! - A closed standard output never turns a failure into a success.
//! - The subcommands in `Tool` open no store.

mod check;
mod options;
mod pipe;
mod testing;

use crate::dice::Dice;
use crate::error::{Error, Result};
use crate::front::terminal::Terminal;
use crate::front::{lsp, menu, repl, rpc, signals};
use crate::lang::Mode;
use crate::lang::value::Value;
use crate::session::{Commands, Console, Session, Settings, output_error};
use crate::state::{RecordDifference, RecordKind};
use crate::store::Workspace;
use crate::text::source::Source;
use crate::{commands, text};
use options::{Options, StatementSource, Task, Tool};
use std::io::{self, IsTerminal};
use std::path::Path;
use std::process;
use std::sync::Arc;
use testing::journal::TestJournal;

/// The bytes of stack that commands may use. This is half of the main thread's usual stack.
const STACK: usize = if cfg!(unix) { 4 << 20 } else { 512 << 10 };

/// Runs the `oddlot` program on this process's arguments and standard streams, and then ends the
/// process.
pub fn main() -> ! {
    process::exit(run().into())
}

fn run() -> u8 {
    let (options, task) = match options::parse(std::env::args_os()) {
        Ok(parsed) => parsed,
        Err(error) if error.use_stderr() => {
            Terminal::new(crate::front::terminal::Color::Never).note(error.to_string().trim_end());
            return 2;
        }
        Err(help) => {
            return help.print().map_or_else(|error| printing_error(error).status(), |()| 0);
        }
    };
    let mut terminal = Terminal::new(options.color);
    let outcome = match task {
        Task::Interpret(input) => interpret(input, &options),
        Task::Tool(tool) => run_tool(tool, &options, &mut terminal),
    };
    conclude(outcome, &mut terminal)
}

fn run_tool(tool: Tool, options: &Options, terminal: &mut Terminal) -> Result<u8> {
    let mut print =
        |text: &str| terminal.print(text.trim_end()).map(|()| 0).map_err(printing_error);
    match tool {
        Tool::Manual => print(&commands::manual(&all_commands())),
        Tool::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut options::definition(), "oddlot", &mut script);
            print(&String::from_utf8_lossy(&script))
        }
        Tool::Test(testing) => testing::run(&testing, options, terminal),
        Tool::Check { files, print_code } => {
            check::run(&without_store(), &files, print_code, options.format, terminal)
        }
        Tool::Lsp { .. } => lsp::serve(without_store(), io::stdin().lock(), io::stdout().lock()),
    }
}

fn without_store() -> Session {
    Session::new(all_commands(), Workspace::default(), Box::new(io::sink()))
}

/// Prints a line of a report. A closed output is ignored, so that the task goes on to return its
/// own status and a failure cannot turn into a success.
fn print_line(console: &mut dyn Console, line: &str) -> Result<()> {
    match console.print(line).and_then(|()| console.flush()).map_err(output_error) {
        Err(error) if !error.is_quiet() => Err(error),
        _ => Ok(()),
    }
}

fn print_json(console: &mut dyn Console, item: &impl serde::Serialize) -> Result<()> {
    let line = console.screen().safe(serde_json::to_string(item)?);
    print_line(console, &line)
}

/// Converts an output error of a task that only prints. For such a task, a closed output is not a
/// failure.
fn printing_error(error: io::Error) -> Error {
    output_error(error).after_the_work()
}

/// Flushes the output, reports the error if there is one, and returns the exit status.
fn conclude(outcome: Result<u8>, console: &mut dyn Console) -> u8 {
    let flushed = console.flush().map_err(output_error);
    let error = match (outcome, flushed) {
        (Ok(status), Ok(())) => return status,
        (Ok(status), Err(error)) if error.is_quiet() => return status,
        (Err(error), Err(lost)) if error.is_quiet() && !lost.is_quiet() => lost,
        (Err(error), _) | (_, Err(error)) => error,
    };
    if !error.is_quiet() {
        console.report(&error);
    }
    if error.kind == crate::error::FailureKind::Interrupted {
        signals::status()
    } else {
        error.status()
    }
}

fn all_commands() -> Commands {
    let mut all = commands::all();
    all.add(commands::CAR_LOT, [menu::command()]);
    all
}

fn interpret(input: StatementSource, options: &Options) -> Result<u8> {
    let mut terminal = Terminal::new(options.color);
    if matches!(input, StatementSource::Stdin | StatementSource::Menu) && io::stdin().is_terminal()
    {
        terminal.editor = Some(repl::Editor::new(terminal.screen().color)?);
    }
    let (editor, lines, is_waiting) =
        (terminal.editor.clone(), terminal.lines.clone(), terminal.is_waiting.clone());
    let cancel = signals::catch(&is_waiting, editor.is_some());
    let is_dialogue = editor.is_some() || matches!(input, StatementSource::Menu);
    let recovery =
        is_dialogue.then(repl::own_folder).flatten().map(|folder| folder.join("unsaved"));
    let mut workspace = Workspace::open(options.store(), recovery.as_deref(), &cancel)?;
    workspace.autosave |= options.autosave;
    workspace.user.clone_from(&options.user);
    workspace.today = options.today;
    workspace.is_attended =
        is_dialogue || (options.keep_going && matches!(input, StatementSource::Stdin));

    let mut oddlot = Session::new(all_commands(), workspace, Box::new(terminal));
    let Options { format, raw: is_raw, echo, keep_going, today, .. } = *options;
    oddlot.settings =
        Settings { format, is_raw, echo, keep_going, today, stack_bytes: STACK, ..oddlot.settings };
    oddlot.cancel = cancel;
    oddlot.machine.mode = Mode { is_plain: options.plain, is_traced: options.trace };
    oddlot.machine.is_failure_final =
        !is_dialogue && !keep_going && !matches!(input, StatementSource::Rpc);
    if let Some(seed) = options.seed {
        oddlot.dice = Dice::new(seed);
    }
    let outcome = match (input, editor) {
        (StatementSource::Stdin, Some(editor)) => return repl::run(oddlot, &editor),
        (StatementSource::Stdin, None) => pipe::run(&mut oddlot, &lines),
        (StatementSource::Rpc, _) => rpc::serve(&mut oddlot, &is_waiting),
        (StatementSource::Text(text, args), _) => typed(&args).and_then(|args| {
            oddlot.run_whole(&Arc::new(Source::new("<command line>", text)), args)
        }),
        (StatementSource::File(script, args), _) => match options.journal.clone() {
            Some(path) => TestJournal { path, script }.run(&mut oddlot),
            None => run_file(&mut oddlot, &script, &args),
        },
        (StatementSource::Menu, editor) => menu::run_alone(&mut oddlot, editor.is_some()),
    };
    let mut status = conclude(outcome.map(|()| 0), &mut *oddlot.console).max(oddlot.status);
    oddlot.leave_scratch();
    let is_named = options.names_store();
    if !is_dialogue && let Some(error) = lost_work(&mut oddlot, status, is_named) {
        oddlot.console.report(&error);
        status = error.status();
    }
    // Freeing a large lot piece by piece would only delay the exit.
    std::mem::forget(oddlot);
    Ok(status)
}

/// Returns an error if the run is about to lose unsaved changes, so that it does not pass for a
/// success.
///
/// A failed save is always reported. Changes that the script never tried to save are an error only
/// if the run otherwise succeeded, and the store exists or was named. Changes to a game and first
/// experiments without a store are not meant to be kept, so they get at most a note.
fn lost_work(oddlot: &mut Session, status: u8, is_named: bool) -> Option<Error> {
    match oddlot.workspace.verdict() {
        // A higher status, as from an interruption or an `exit`, is kept. Only a save with an
        // unknown outcome overrides it.
        Some(verdict) if status > 1 && verdict.status() == 1 => {
            oddlot.console.report(&verdict);
            return None;
        }
        Some(verdict) => return Some(verdict),
        None => {}
    }
    let exists = is_named || oddlot.workspace.store_exists();
    if !(exists || io::stderr().is_terminal()) || !oddlot.workspace.has_unsaved() {
        return None;
    }
    let problem = format!("changes were not saved to {}", oddlot.workspace.store_name()?);
    let is_kept = |change: &RecordDifference| change.key.kind() != RecordKind::Game;
    if exists && status == 0 && oddlot.workspace.ledger.unsaved().iter().any(is_kept) {
        return Some(Error::new(problem).help(
            "end with `save` to keep them, or with `reload --discard` to drop them; or start with \
             `scratch` to work on throwaway state",
        ));
    }
    oddlot.console.note(&format!("note: {problem}; use `save` or --autosave to keep them"));
    None
}

fn run_file(oddlot: &mut Session, path: &Path, args: &[String]) -> Result<()> {
    let word = path.to_string_lossy();
    if !path.exists() && oddlot.commands.find(&word, args.first().map(String::as_str)).is_some() {
        let error = Error::of_kind(
            crate::error::FailureKind::Syntax,
            format!("there is no script {}", text::quoted(&word)),
        );
        return Err(error.help(format!(
            "to run a command, write: oddlot -c '{}'",
            [&[word.into()], args].concat().join(" ")
        )));
    }
    oddlot.run_main(path, typed(args)?)
}

fn typed(args: &[String]) -> Result<Value> {
    Value::list(args.iter().map(|arg| Value::from_typed(arg)))
}
