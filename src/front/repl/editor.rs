//! The line editor and its history.

use super::helper::Helper;
use crate::error::{Error, Result};
use crate::formats::disk;
use crate::text;
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{Behavior, ColorMode, CompletionType, Config};
use std::io::{self, IsTerminal};
use std::{cell::RefCell, path::PathBuf, rc::Rc};

const HISTORY: usize = 10_000;

/// Clones share one editor, so that what is typed ahead reaches whoever asks next.
#[derive(Clone)]
pub struct Editor(Rc<RefCell<Inner>>);

struct Inner {
    editor: rustyline::Editor<Helper, FileHistory>,
    /// `None` once it has proved unwritable.
    history_file: Option<PathBuf>,
}

impl Editor {
    pub fn new(color: bool) -> Result<Self> {
        // When results are piped on, the editing must stay out of them.
        let behavior =
            if io::stdout().is_terminal() { Behavior::Stdio } else { Behavior::PreferTerm };
        let config = Config::builder()
            .max_history_size(HISTORY)?
            .completion_type(CompletionType::List)
            .color_mode(if color { ColorMode::Enabled } else { ColorMode::Disabled })
            .behavior(behavior);
        let mut editor = rustyline::Editor::with_config(config.build())?;
        let history_file = super::own_folder().map(|folder| folder.join("history"));
        if let Some(file) = &history_file {
            // There is none at first; one that cannot be read shows when it is added to.
            let _ = editor.load_history(file);
        }
        Ok(Self(Rc::new(RefCell::new(Inner { editor, history_file }))))
    }

    /// `None` is Ctrl-D, and an `Interrupted` error is Ctrl-C.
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

    /// Appends to the file at once, so that neither a kill nor a second prompt loses a line.
    pub fn remember(&self, typed: &str) -> Result<()> {
        let Inner { editor, history_file } = &mut *self.0.borrow_mut();
        if typed.trim().is_empty()
            || !editor.add_history_entry(text::hide_passwords(typed.trim_end()))?
        {
            return Ok(());
        }
        let Some(file) = history_file.take() else { return Ok(()) };
        let mut append = || {
            disk::create_private_folder(disk::folder_of(&file))?;
            editor.append_history(&file)
        };
        append().map_err(|error| {
            Error::from(error).context(format!("history will not be kept in {}", file.display()))
        })?;
        *history_file = Some(file);
        Ok(())
    }

    pub fn history(&self) -> Vec<String> {
        self.0.borrow().editor.history().iter().cloned().collect()
    }
}
