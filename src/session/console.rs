//! The `Console` trait, through which a session prints and asks questions.

use crate::error::Error;
use crate::render::Screen;
use std::{cell::RefCell, io, rc::Rc};

/// A progress bar. It is called with the amount done and the total, and dropping it clears the bar.
pub type Progress = Box<dyn Fn(u64, u64) + Sync>;

/// The session's link to its user. Results, notes and questions all go through the console.
pub trait Console {
    /// Prints a line of results.
    fn print(&mut self, line: &str) -> io::Result<()>;

    fn flush(&mut self) -> io::Result<()>;

    /// Shows a warning or a summary, which is not part of the results.
    fn note(&mut self, _line: &str) {}

    /// Shows a line of `--trace`.
    fn trace(&mut self, line: &str) {
        self.note(line);
    }

    /// Reports an error that does not stop the run.
    fn report(&mut self, _error: &Error) {}

    fn screen(&self) -> Screen {
        Screen::default()
    }

    fn progress(&mut self, _label: &str) -> Progress {
        Box::new(|_, _| ())
    }

    /// Shows a prompt and returns the answer, or `None` at the end of the input.
    fn ask(&mut self, _prompt: &str) -> io::Result<Option<String>> {
        Ok(None)
    }

    /// Asks whether to show the next screen, after the current screen has filled.
    fn wants_more(&mut self) -> bool {
        let answer = self.ask("Enter for more, q to stop: ");
        answer.is_ok_and(|answer| answer.is_some_and(|it| it.trim().is_empty()))
    }

    /// Takes all of standard input. Fails if the statements themselves come from there.
    fn take_input(&mut self) -> io::Result<crate::formats::Input> {
        Err(io::Error::other("there is none"))
    }

    /// The height of the screen in lines, if there is a user at a terminal who can turn the page.
    fn height(&self) -> Option<usize> {
        None
    }

    /// Turns paging on or off. Paged output is wrapped at words and shown one screen at a time.
    fn set_paging(&mut self, _is_on: bool) {}

    /// While paging, waits for the reader if this many more lines would scroll unread lines away.
    fn make_room(&mut self, _lines: usize) {}

    /// The lines that have been typed at the prompt, oldest first.
    fn history(&self) -> Vec<String> {
        Vec::new()
    }
}

/// A console that keeps its notes and prints nothing. Its clones share one list.
#[derive(Clone, Default)]
pub struct Recorder(Rc<RefCell<Vec<String>>>);

impl Recorder {
    pub fn take_notes(&self) -> Vec<String> {
        self.0.take()
    }
}

impl Console for Recorder {
    fn print(&mut self, _line: &str) -> io::Result<()> {
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }

    fn note(&mut self, line: &str) {
        self.0.borrow_mut().push(crate::text::hide_passwords(line).into_owned());
    }
}

/// Any writer can be a console. It receives the results, and everything else is dropped.
impl<W: io::Write> Console for W {
    fn print(&mut self, line: &str) -> io::Result<()> {
        writeln!(self, "{line}")
    }

    fn flush(&mut self) -> io::Result<()> {
        io::Write::flush(self)
    }
}
