//! The interactive prompt, which reads statements with a line editor and runs them.
//!
//! These must stay true:
//!
//! - An error in a statement is reported, and the prompt goes on.
//! - A user who leaves with unsaved changes is asked whether to save them.
//! - Passwords are hidden before a line is added to the history.

mod editor;
mod helper;

pub use editor::Editor;

use crate::error::{Error, FailureKind, Result};
use crate::front::dialogue::{self, Parting};
use crate::session::Session;
use crate::text;
use crate::text::source::Source;
use etcetera::BaseStrategy;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::{cell::RefCell, io, path::PathBuf, rc::Rc};

/// The folder for the prompt's history and for the recovery copies of unsaved work.
pub fn own_folder() -> Option<PathBuf> {
    match std::env::var_os("ODDLOT_HOME") {
        Some(folder) if !folder.is_empty() => Some(folder.into()),
        _ => Some(etcetera::choose_base_strategy().ok()?.data_dir().join("oddlot")),
    }
}

/// Runs the prompt until the user leaves, and returns the exit status.
pub fn run(mut oddlot: Session, editor: &Editor) -> Result<u8> {
    oddlot.settings.interactive = true;
    greet(&mut oddlot)?;
    dialogue::offer_recovery(&mut oddlot)?;
    let shared = Rc::new(RefCell::new(oddlot));
    loop {
        shared.borrow_mut().send_output();
        let typed = read(editor, &shared)?;
        let oddlot = &mut *shared.borrow_mut();
        oddlot.cancel.store(false, Ordering::Relaxed);
        let outcome = match typed {
            Some(text) => {
                editor.remember(&text).unwrap_or_else(|error| oddlot.warn(&error.message));
                let meant = crate::commands::shorthand(oddlot, &text).unwrap_or(text.clone());
                oddlot.run(&Arc::new(Source::new("<prompt>", meant))).inspect(|()| {
                    editor
                        .remember_success(&text)
                        .unwrap_or_else(|error| oddlot.warn(&error.message))
                })
            }
            None => Err(Error::of_kind(FailureKind::Exit(0), "exit")),
        };
        match outcome {
            Ok(()) => {}
            Err(error) if !error.is_quiet() => oddlot.console.report(&error),
            Err(ending) => {
                oddlot.leave_scratch();
                let parting = dialogue::offer_to_save(oddlot)?;
                if parting != Parting::Staying {
                    dialogue::leave(oddlot, parting);
                    oddlot.send_output();
                    return Ok(ending.status());
                }
            }
        }
    }
}

fn greet(oddlot: &mut Session) -> Result<()> {
    // `lot` also fetches the cars from a server, which sends them only on request. Completion needs
    // them.
    let cars = oddlot.workspace.lot()?.in_stock().count();
    let state = oddlot.workspace.state()?;
    let items = state.inventory.everything().len();
    let game = if state.game().is_some() { ", a game" } else { "" };
    let store = oddlot.workspace.store_name().unwrap_or_default();
    let holdings = match oddlot.workspace.store_exists() {
        true => format!("{}, {}{game}", text::counted(cars, "car"), text::counted(items, "item")),
        false => "made at the first `save`".into(),
    };
    let version = env!("CARGO_PKG_VERSION");
    oddlot.print(&oddlot.console.screen().wrapped(format!(
        "oddlot {version}. Store: {store} ({holdings}).\n`help` lists the topics, Tab \
         completes, and Ctrl-D leaves."
    )))
}

/// Reads lines until they form whole statements. Returns `None` at the end of the input.
fn read(editor: &Editor, oddlot: &Rc<RefCell<Session>>) -> Result<Option<String>> {
    match editor.read("oddlot> ", Some(editor.helper(oddlot.clone()))) {
        Ok(text) => Ok(text),
        Err(error) if error.kind() == io::ErrorKind::Interrupted => Ok(Some(String::new())),
        Err(error) if error.kind() == io::ErrorKind::InvalidData => {
            let error = Error::new("that was not UTF-8 text").help("set the terminal to UTF-8");
            oddlot.borrow_mut().console.report(&error);
            Ok(Some(String::new()))
        }
        Err(error) => Err(Error::from(error).context("cannot read from the terminal")),
    }
}
