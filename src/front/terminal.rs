//! Implements the interpreter's `Console` on the standard streams, which may be a terminal, pipes
//! or files.

use crate::error::Error;
use crate::front::input::LineReader;
use crate::front::pager::{Pager, PagerVerdict};
use crate::front::repl::Editor;
use crate::render::{Screen, diagnostic};
use crate::session::{Console, Progress};
use crate::text;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::cell::RefCell;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock, Weak, mpsc};
use std::time::{Duration, Instant};

/// Work that ends sooner than this shows no progress bar.
const BLINK: Duration = Duration::from_millis(200);

/// After work has taken this long, an unoptimised build prints advice on installing a faster build.
const LONG_WAIT: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Color {
    Auto,
    Always,
    Never,
}

impl Color {
    fn on(self, stream: &impl IsTerminal) -> bool {
        // A terminal with no `TERM` variable still gets colour.
        let is_dumb = || std::env::var_os("TERM").is_some_and(|term| term == "dumb");
        let is_refused = || anstyle_query::no_color() || is_dumb();
        // A Windows console shows colour codes as text until they are enabled.
        let obeys_codes = || {
            anstyle_query::windows::enable_ansi_colors().unwrap_or(true)
                || anstyle_query::term_supports_ansi_color()
        };
        match self {
            Self::Auto => stream.is_terminal() && !is_refused() && obeys_codes(),
            Self::Always => {
                obeys_codes();
                true
            }
            Self::Never => false,
        }
    }
}

pub struct Terminal {
    /// The reader of standard input. `cli::pipe` shares it if the statements come from there.
    pub lines: Rc<RefCell<LineReader>>,
    /// Whether `open -` has read standard input.
    is_drained: bool,
    output: BufWriter<io::Stdout>,
    /// Whether standard output is a terminal. Each line is then flushed at once, for the person who
    /// is watching.
    is_watched: bool,
    color: bool,
    color_errors: bool,
    /// Set while the program waits for input. A signal then has no work to stop, and ends the
    /// program at once.
    pub is_waiting: Arc<AtomicBool>,
    /// Present if a person is typing.
    pub editor: Option<Editor>,
    /// Present while output is wrapped at words and shown a screen at a time.
    pager: Option<Pager>,
}

impl Terminal {
    pub fn new(color: Color) -> Self {
        let is_waiting = Arc::<AtomicBool>::default();
        Self {
            lines: Rc::new(LineReader::new(is_waiting.clone()).into()),
            is_drained: false,
            output: BufWriter::with_capacity(1 << 16, io::stdout()),
            is_watched: io::stdout().is_terminal(),
            color: color.on(&io::stdout()),
            color_errors: color.on(&io::stderr()),
            is_waiting,
            editor: None,
            pager: None,
        }
    }

    /// The screen that standard error goes to.
    fn error_screen(&self) -> Screen {
        let width = io::stderr().is_terminal().then(columns);
        Screen { width, color: self.color_errors, is_menu: self.pager.is_some() }
    }

    /// Writes a line to standard error, after flushing the results that were printed earlier.
    fn aside(&mut self, line: &str) {
        // A failed flush keeps its bytes, so the next flush reports the error.
        let _ = Write::flush(&mut self.output);
        let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
    }

    fn print_paged(&mut self, text: &str) -> io::Result<()> {
        let (width, height) = (self.screen().width.unwrap_or(80), self.height().unwrap_or(24));
        for line in text::wrapped(text, width).split('\n') {
            while let Some(turn) = self.pager.as_mut().map(|pager| pager.turn(height)) {
                match turn {
                    PagerVerdict::Print => {
                        writeln!(self.output, "{line}")?;
                        break;
                    }
                    PagerVerdict::Skip => return Ok(()),
                    PagerVerdict::Ask => {
                        if !self.wants_more() {
                            self.pager.get_or_insert_default().skip_the_rest();
                        }
                    }
                }
            }
        }
        Write::flush(&mut self.output)
    }
}

impl Console for Terminal {
    fn set_paging(&mut self, is_on: bool) {
        self.pager = (is_on && self.height().is_some()).then(Pager::default);
    }

    fn make_room(&mut self, lines: usize) {
        let Some((pager, height)) = self.pager.as_ref().zip(self.height()) else { return };
        if pager.would_scroll(lines, height) {
            // The answer is ignored, because the question only makes a pause.
            let _ = self.ask("Enter for the menu: ");
        }
        self.set_paging(true);
    }

    fn print(&mut self, line: &str) -> io::Result<()> {
        if self.pager.is_some() {
            return self.print_paged(line);
        }
        self.output.write_all(line.as_bytes())?;
        self.output.write_all(b"\n")?;
        if self.is_watched { Write::flush(&mut self.output) } else { Ok(()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Write::flush(&mut self.output)
    }

    fn note(&mut self, line: &str) {
        let line = text::visible_lines(&text::hide_passwords(line)).into_owned();
        match self.pager {
            Some(_) => drop(self.print_paged(&line)),
            None => self.aside(&self.error_screen().wrapped(line)),
        }
    }

    fn trace(&mut self, line: &str) {
        self.aside(&text::visible_lines(&text::hide_passwords(line)));
    }

    fn report(&mut self, error: &Error) {
        self.aside(&diagnostic::render(error, self.error_screen()));
    }

    fn screen(&self) -> Screen {
        let width = self.is_watched.then(columns);
        Screen { width, color: self.color, is_menu: self.pager.is_some() }
    }

    fn progress(&mut self, label: &str) -> Progress {
        if !io::stderr().is_terminal() {
            return Box::new(|_, _| ());
        }
        let label = label.to_owned();
        let start = Instant::now();
        let bar = Arc::new(OnceLock::new());
        let timer = advise_if_slow(Arc::downgrade(&bar));
        Box::new(move |done, total| {
            let _runs_until_this_is_dropped = &timer;
            if start.elapsed() > BLINK {
                let bar = bar.get_or_init(|| progress_bar(label.clone()));
                bar.set_length(total);
                bar.set_position(done);
            }
        })
    }

    fn ask(&mut self, prompt: &str) -> io::Result<Option<String>> {
        if let Some(editor) = self.editor.clone() {
            let mut prompt = prompt;
            // If a question is wider than the screen, print it wrapped, and use only its last word
            // as the prompt.
            let room = self.screen().width.unwrap_or(usize::MAX);
            if self.pager.is_some()
                && prompt.chars().count() >= room
                && let Some(last) = prompt.trim_end().rfind(' ')
            {
                self.print_paged(&prompt[..last])?;
                prompt = &prompt[last + 1..];
            }
            self.set_paging(self.pager.is_some());
            Write::flush(&mut self.output)?;
            return editor.read(prompt, None);
        }
        self.output.write_all(prompt.as_bytes())?;
        let line = {
            let mut lines = self.lines.borrow_mut();
            let line = lines.next(&mut || Write::flush(&mut self.output))?;
            lines.chunk().text[line].to_owned()
        };
        let answer = line.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']);
        // A terminal echoes the typed answer. A pipe does not, so print the answer here.
        if !io::stdin().is_terminal() {
            self.print(&text::visible(answer))?;
        }
        Ok((!line.is_empty()).then(|| answer.into()))
    }

    fn take_input(&mut self) -> io::Result<crate::formats::Input> {
        if self.lines.borrow().is_begun() || self.editor.is_some() {
            return Err(io::Error::other(
                "the statements come from it; give them with -c, or in a script",
            ));
        } else if std::mem::replace(&mut self.is_drained, true) {
            return Err(io::Error::other(
                "it has been read already; keep it with `let input = (open -)`",
            ));
        }
        Write::flush(&mut self.output)?;
        self.is_waiting.store(true, Ordering::Relaxed);
        let input = crate::formats::Input::spool(&mut io::stdin().lock());
        self.is_waiting.store(false, Ordering::Relaxed);
        input
    }

    fn height(&self) -> Option<usize> {
        let lines = || terminal_size::terminal_size().map_or(24, |(_, height)| height.0.into());
        (self.is_watched && self.editor.is_some()).then(lines)
    }

    fn history(&self) -> Vec<String> {
        self.editor.as_ref().map(Editor::history).unwrap_or_default()
    }
}

fn columns() -> usize {
    terminal_size::terminal_size().map_or(80, |(width, _)| width.0.into())
}

/// Starts a timer that says, once in a run, how to get a faster program. Dropping the result
/// stops the timer.
fn advise_if_slow(bar: Weak<OnceLock<ProgressBar>>) -> Option<mpsc::Sender<()>> {
    static HAS_ADVISED: AtomicBool = AtomicBool::new(false);
    if env!("OPT_LEVEL") != "0" || HAS_ADVISED.load(Ordering::Relaxed) {
        return None;
    }
    let (running, ended) = mpsc::channel();
    let timer = move || {
        if ended.recv_timeout(LONG_WAIT) == Err(mpsc::RecvTimeoutError::Timeout)
            && !HAS_ADVISED.swap(true, Ordering::Relaxed)
        {
            let advice = "note: this build is unoptimised, so long work takes many times longer. \
                To install the fast one, run `cargo install --locked --path .`";
            let advise = || writeln!(io::stderr(), "{}", text::wrapped(advice, columns()));
            let bar = bar.upgrade().and_then(|bar| bar.get().cloned());
            let _ = bar.map_or_else(advise, |bar| bar.suspend(advise));
        }
    };
    std::thread::Builder::new().spawn(timer).ok().map(|_| running)
}

fn progress_bar(label: String) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {bar:30} {percent}% {elapsed} (Ctrl-C stops)");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(1).with_style(style).with_message(label).with_finish(ProgressFinish::AndClear)
}
