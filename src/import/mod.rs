//! Turns the rows of a file into inventory items (`items`) or cars (`cars`).
//!
//! These must stay true for both importers:
//!
//! - An importer only interprets cells. Opening, decoding and splitting a file is left to
//!   `formats`.
//! - A bad row fails the whole import unless `--skip-bad` is given, and the message says where the
//!   row is.
//! - An importer prints nothing. It returns its notes and warnings to the caller.

pub mod cars;
pub mod items;

use crate::text;

/// Counts the findings of one kind in a file, and keeps the first few as examples.
#[derive(Default)]
pub struct Occurrences {
    count: usize,
    examples: Vec<String>,
}

impl Occurrences {
    fn add(&mut self, describe: impl FnOnce() -> String) {
        self.count += 1;
        if self.examples.len() < 50 {
            self.examples.push(describe());
        }
    }

    /// Up to `most` examples, each on a line of its own.
    fn list(&self, most: usize) -> String {
        let mut list = String::new();
        for example in self.examples.iter().take(most) {
            list += &format!("\n  {}", text::visible(example));
        }
        if self.count > most {
            list += &format!("\n  and {} more", self.count - most);
        }
        list
    }
}
