use crate::error::Error;
use crate::render::Screen;
use std::{cell::RefCell, io, rc::Rc};

/// Told how much is done, of how much. Dropping it clears what it showed.
pub type Progress = Box<dyn Fn(u64, u64) + Sync>;

/// The interpreter's only way to the outside.
pub trait Console {
    /// A line of results.
    fn print(&mut self, line: &str) -> io::Result<()>;

    fn flush(&mut self) -> io::Result<()>;

    /// A warning or a summary, which is no part of the results.
    fn note(&mut self, _line: &str) {}

    /// A line of `--trace`.
    fn trace(&mut self, line: &str) {
        self.note(line);
    }

    /// An error that the run goes on after.
    fn report(&mut self, _error: &Error) {}

    fn screen(&self) -> Screen {
        Screen::default()
    }

    fn progress(&mut self, _label: &str) -> Progress {
        Box::new(|_, _| ())
    }

    /// Shows a prompt and returns the answer, or `None` when there are no more.
    fn ask(&mut self, _prompt: &str) -> io::Result<Option<String>> {
        Ok(None)
    }

    /// Asks the reader of a full screen whether to show the next.
    fn wants_more(&mut self) -> bool {
        let answer = self.ask("Enter for more, q to stop: ");
        answer.is_ok_and(|answer| answer.is_some_and(|it| it.trim().is_empty()))
    }

    /// All of standard input, unless the statements themselves come from there.
    fn take_input(&mut self) -> io::Result<crate::formats::Input> {
        Err(io::Error::other("there is none"))
    }

    /// In lines, if someone at a terminal can be asked to turn a page.
    fn height(&self) -> Option<usize> {
        None
    }

    /// Says whether output is to be wrapped at words and shown a screen at a time.
    fn set_paging(&mut self, _is_on: bool) {}

    /// While paging, waits for the reader if so many more lines would scroll unread ones away.
    fn make_room(&mut self, _lines: usize) {}

    /// What has been typed at the prompt, oldest first.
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

/// Any writer will do, for results alone.
impl<W: io::Write> Console for W {
    fn print(&mut self, line: &str) -> io::Result<()> {
        writeln!(self, "{line}")
    }

    fn flush(&mut self) -> io::Result<()> {
        io::Write::flush(self)
    }
}
