//! Keeping what the menu prints on the screen until it has been read.

/// What to do with the next line of output.
#[derive(Debug, PartialEq, Eq)]
pub enum PagerVerdict {
    Print,
    /// The screen is full, so ask before printing the line.
    Ask,
    /// The reader has declined the rest.
    Skip,
}

/// Counts the lines that have been printed since the reader last typed.
#[derive(Default)]
pub struct Pager {
    unread: usize,
    is_skipping: bool,
}

impl Pager {
    /// One line of the screen is kept for the question.
    pub fn turn(&mut self, height: usize) -> PagerVerdict {
        if self.is_skipping {
            PagerVerdict::Skip
        } else if self.unread + 1 >= height.max(3) {
            PagerVerdict::Ask
        } else {
            self.unread += 1;
            PagerVerdict::Print
        }
    }

    pub fn skip_the_rest(&mut self) {
        *self = Self { unread: 0, is_skipping: true };
    }

    /// Whether so many more lines would push unread ones off the screen.
    pub fn would_scroll(&self, lines: usize, height: usize) -> bool {
        self.unread > 0 && self.unread + lines > height
    }
}
