//! Tests that a program does the same with the optimisations as it does in plain mode.
//!
//! These must stay true:
//!
//! - Each random program comes from a seed, so a failure can be repeated.
//! - Both modes must print the same results, notes and errors, in the same order.
//! - Each test checks that enough of its programs succeed and fail for the comparison to matter.

mod programs;
mod streams;

use crate::dice::Dice;
use crate::error::Error;
use crate::lang::Mode;
use crate::render::diagnostic;
use crate::session::{Commands, Console, Session};
use crate::text::source::Source;
use std::cell::RefCell;
use std::io;
use std::rc::Rc;
use std::sync::Arc;

/// Everything that a run prints, in order.
#[derive(Clone, Default)]
struct Transcript(Rc<RefCell<Vec<String>>>);

impl Console for Transcript {
    fn print(&mut self, line: &str) -> io::Result<()> {
        self.0.borrow_mut().push(line.into());
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }

    fn note(&mut self, line: &str) {
        self.0.borrow_mut().push(line.into());
    }

    fn report(&mut self, error: &Error) {
        self.note(&diagnostic::render(error, Default::default()));
    }
}

/// Runs a program and returns its transcript. With `keep_going`, variables can be read after each
/// failure, so fewer values are changed in place.
fn run(commands: &Commands, program: &str, is_plain: bool, keep_going: bool) -> Vec<String> {
    let mut transcript = Transcript::default();
    let mut oddlot =
        Session::new(commands.clone(), Default::default(), Box::new(transcript.clone()));
    oddlot.machine.mode = Mode { is_plain, ..Mode::default() };
    oddlot.machine.is_failure_final = !keep_going;
    oddlot.settings.keep_going = keep_going;
    // The second text shows the state, which survives even a failure that ends the program.
    for text in [program, "inv show; inv show --bag b; try { undo }; inv total"] {
        oddlot
            .run(&Arc::new(Source::new("random", text)))
            .unwrap_or_else(|error| transcript.report(&error));
    }
    transcript.0.take()
}

/// Runs the program for each seed in both modes, and compares the transcripts. Setting
/// `PROGRAMS=0..100000` in the environment chooses other seeds. Returns about the first 100,000
/// lines printed.
fn compare(seeds: u64, program: &dyn Fn(&mut Dice) -> String) -> Vec<String> {
    let given = std::env::var("PROGRAMS").ok();
    let given = given.as_deref().and_then(|range| range.split_once(".."));
    let seeds = given.map_or(0..seeds, |(first, end)| first.parse().unwrap()..end.parse().unwrap());
    let commands = crate::commands::all();
    let mut printed = Vec::new();
    for seed in seeds {
        let program = program(&mut Dice::new(seed));
        let keep_going = seed % 2 == 0;
        let [plain, optimised] =
            [true, false].map(|is_plain| run(&commands, &program, is_plain, keep_going));
        let first_difference =
            plain.iter().zip(&optimised).find(|(plain, optimised)| plain != optimised);
        if let Some((plain, optimised)) = first_difference {
            panic!("seed {seed}:\n{program}\nplain:\n{plain}\noptimised:\n{optimised}");
        }
        assert_eq!(plain.len(), optimised.len(), "seed {seed}:\n{program}");
        if printed.len() < 100_000 {
            printed.extend(plain);
        }
    }
    printed
}

#[test]
fn random_programs_do_the_same_in_plain_mode() {
    let printed = compare(300, &programs::with_variables);
    // The comparison means little unless enough programs reach their end, and enough fail.
    for (start, least) in [("end ", 150), ("caught ", 300), ("error: ", 100)] {
        let count = printed.iter().filter(|line| line.starts_with(start)).count();
        assert!(count >= least, "{count} lines start with {start:?}");
    }
}

#[test]
fn random_command_lines_do_the_same_in_plain_mode() {
    let printed = compare(1500, &programs::of_command_lines);
    for (start, least) in [("error: ", 300), ("Inventory:\n1", 100)] {
        let count = printed.iter().filter(|line| line.starts_with(start)).count();
        assert!(count >= least, "{count} lines start with {start:?}");
    }
}
