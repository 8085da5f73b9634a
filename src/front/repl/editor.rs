//! The line editor and its history.

use super::helper::Helper;
use crate::error::{Error, Result};
use crate::formats::disk;
use crate::session::Session;
use crate::text;
use rustyline::error::ReadlineError;
use rustyline::history::{FileHistory, History};
use rustyline::{Behavior, ColorMode, CompletionType, Config};
use std::io::{self, IsTerminal};
use std::{cell::RefCell, path::PathBuf, rc::Rc};

const HISTORY: usize = 10_000;
const HISTORY_FILE: &str = "history";
const SUCCESSES_FILE: &str = "suggestions";

/// The line editor. Clones share one editor, so that text typed ahead reaches the next prompt or
/// question.
#[derive(Clone)]
pub struct Editor(Rc<RefCell<Inner>>);

struct Inner {
    editor: rustyline::Editor<Helper, FileHistory>,
    /// The lines of the history that ran without an error.
    successes: Rc<RefCell<FileHistory>>,
    /// The folder for the files of the history and of `successes`. `None` if there is no such
    /// folder, or once a write to it has failed.
    folder: Option<PathBuf>,
}

impl Editor {
    pub fn new(color: bool) -> Result<Self> {
        // If standard output is redirected, edit on the terminal itself, so that prompts and typing
        // stay out of the results.
        let behavior =
            if io::stdout().is_terminal() { Behavior::Stdio } else { Behavior::PreferTerm };
        let config = Config::builder()
            .max_history_size(HISTORY)?
            .completion_type(CompletionType::List)
            .completion_show_all_if_ambiguous(true)
            .color_mode(if color { ColorMode::Enabled } else { ColorMode::Disabled })
            .behavior(behavior)
            .build();
        let mut successes = FileHistory::with_config(&config);
        let mut editor = rustyline::Editor::with_config(config)?;
        let folder = super::own_folder();
        if let Some(folder) = &folder {
            // Errors are ignored, because the files do not exist at first. A file that cannot be
            // read is reported when a line is added to it.
            let _ = editor.load_history(&folder.join(HISTORY_FILE));
            let _ = successes.load(&folder.join(SUCCESSES_FILE));
        }
        let successes = Rc::new(RefCell::new(successes));
        Ok(Self(Rc::new(RefCell::new(Inner { editor, successes, folder }))))
    }

    /// A helper that provides completions, suggestions and colours for this session's statements.
    pub fn helper(&self, oddlot: Rc<RefCell<Session>>) -> Helper {
        Helper { oddlot, successes: self.0.borrow().successes.clone() }
    }

    /// Reads a line. Returns `None` for Ctrl-D, and an `Interrupted` error for Ctrl-C.
    pub fn read(&self, prompt: &str, helper: Option<Helper>) -> io::Result<Option<String>> {
        let editor = &mut self.0.borrow_mut().editor;
        editor.set_helper(helper);
        let line = editor.readline(prompt);
        editor.set_helper(None);
        match line {
            Ok(line) => Ok(Some(line)),
            Err(ReadlineError::Eof) => Ok(None),
            Err(ReadlineError::Interrupted | ReadlineError::Signal(_)) => {
                Err(io::ErrorKind::Interrupted.into())
            }
            Err(ReadlineError::Io(error)) => Err(error),
            Err(error) => Err(io::Error::other(error)),
        }
    }

    /// Adds a line to the history, before the line is run.
    pub fn remember(&self, typed: &str) -> Result<()> {
        let Inner { editor, folder, .. } = &mut *self.0.borrow_mut();
        append(editor.history_mut(), typed, folder, HISTORY_FILE)
    }

    /// Records a line that has just run without an error, so that the grey suggestion may offer it.
    pub fn remember_success(&self, typed: &str) -> Result<()> {
        let Inner { successes, folder, .. } = &mut *self.0.borrow_mut();
        append(&mut successes.borrow_mut(), typed, folder, SUCCESSES_FILE)
    }

    pub fn history(&self) -> Vec<String> {
        self.0.borrow().editor.history().iter().cloned().collect()
    }
}

/// Appends a line to a history, and writes it to the history's file at once. The line then survives
/// if the program is killed, or if a second prompt shares the file. A failed write sets `folder` to
/// `None`, so that no more is written.
fn append(
    history: &mut FileHistory,
    typed: &str,
    folder: &mut Option<PathBuf>,
    name: &str,
) -> Result<()> {
    if typed.trim().is_empty() || !history.add(&text::hide_passwords(typed.trim_end()))? {
        return Ok(());
    }
    let Some(writable) = folder.take() else { return Ok(()) };
    let file = writable.join(name);
    let mut write = || {
        disk::create_private_folder(&writable)?;
        history.append(&file)
    };
    write().map_err(|error| {
        Error::from(error).context(format!("history will not be kept in {}", file.display()))
    })?;
    *folder = Some(writable);
    Ok(())
}
