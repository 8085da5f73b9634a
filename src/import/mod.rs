//! What the rows of a file mean as items and cars.

pub mod cars;
pub mod items;

use crate::text;

/// Things of one kind found in a file: how many, and the first few.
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
