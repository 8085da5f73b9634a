//! Decides when to pause the menu's output, so that no line scrolls away before it has been read.

/// What to do with the next line of output.
#[derive(Debug, PartialEq, Eq)]
pub enum PagerVerdict {
    Print,
    /// The screen is full, so ask before printing the line.
    Ask,
    /// The user has chosen to skip the rest of the output.
    Skip,
}

/// Counts the lines that have been printed since the user last typed.
#[derive(Default)]
pub struct Pager {
    unread: usize,
    is_skipping: bool,
}

impl Pager {
    /// Decides what to do with the next line on a screen of `height` lines. One line of the screen
    /// is reserved for the question whether to go on.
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

    /// Whether printing `lines` more lines would push unread lines off the screen.
    pub fn would_scroll(&self, lines: usize, height: usize) -> bool {
        self.unread > 0 && self.unread + lines > height
    }
}
