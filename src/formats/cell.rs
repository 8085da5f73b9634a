//! One cell of a table before its column has a type, and how the cell is packed into a batch.

use super::guard::{self, NOT_AVAILABLE, is_failure};
use crate::text;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CellKind {
    /// An empty cell, or `#N/A`, which is how a spreadsheet says "no value".
    #[default]
    Blank,
    /// Text that may spell a number, a date or a boolean. The type of its column decides.
    Text,
    /// Text that the file marks as text, even if it looks like a number or a date.
    Verbatim,
    /// A number that the file stores as a number, so its point never marks thousands.
    Number,
    Date,
    /// A formula's failure, such as `#REF!`.
    Failure,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RawCell<'a> {
    pub kind: CellKind,
    /// The text that a person sees, with any zeros and words that a number format adds, such as
    /// `00042` or `150000 km`.
    pub shown: &'a str,
    /// The text as the file stores it, without a format. It is empty in the lower rows of a merged
    /// cell.
    pub stored: &'a str,
    /// The text to parse: a number like `-1234.5`, a date like `2026-01-31`, or text without outer
    /// spaces.
    pub value: &'a str,
}

/// Separates the texts of a packed cell. No cell may contain this character.
pub(super) const BETWEEN: char = '\0';

impl<'a> RawCell<'a> {
    /// The tag of a packed cell whose three texts are not all the same. A lower tag is a
    /// `CellKind`.
    const DRESSED: u8 = 7;
    const KINDS: [CellKind; 6] = {
        use CellKind::*;
        [Blank, Text, Verbatim, Number, Date, Failure]
    };

    pub(super) fn new(kind: CellKind, text: &'a str) -> Self {
        Self { kind, shown: text, stored: text, value: text }
    }

    /// A cell whose `shown` text keeps its outer spaces.
    pub(super) fn spaced(kind: CellKind, shown: &'a str) -> Self {
        Self { shown, ..Self::new(kind, text::trim(shown)) }
    }

    pub(super) fn text(text: &'a str) -> Self {
        Self::new(CellKind::Text, text::trim(text))
    }

    /// A cell of delimited text. The text may have a guard against formulas (see `guard`), or be
    /// the name of a formula's failure.
    #[inline(always)]
    pub(super) fn delimited(text: &'a str) -> Self {
        match text.as_bytes().first() {
            None => Self::default(),
            Some(b'#') if is_failure(text) => Self::failure(text),
            Some(b'\'') if guard::is_guarded(text) => Self::spaced(CellKind::Verbatim, &text[1..]),
            // Programs write `="007"` so that a spreadsheet keeps the zeros.
            Some(b'=') if let Some(inside) = text_formula(text) => {
                Self::new(CellKind::Text, inside)
            }
            _ => Self::new(CellKind::Text, text),
        }
    }

    pub(super) fn failure(name: &'a str) -> Self {
        if NOT_AVAILABLE.contains(&name) {
            Self { stored: name, ..Self::default() }
        } else {
            Self::new(CellKind::Failure, name)
        }
    }

    /// A date cell. Midnight is left off, so `2026-01-31T00:00:00` is shown as `2026-01-31`.
    pub(super) fn date(iso: &'a str) -> Self {
        Self { stored: iso, ..Self::new(CellKind::Date, iso.trim_end_matches("T00:00:00")) }
    }

    /// The shown text without its outer spaces.
    pub fn trimmed(self) -> &'a str {
        text::trim(self.shown)
    }

    fn is_plain(self) -> bool {
        let is_shown = |other: &str| std::ptr::eq(other, self.shown) || other == self.shown;
        is_shown(self.stored) && is_shown(self.value)
    }

    /// Appends the cell's texts to `text`, and returns the three-bit tag that `unpack` needs.
    pub(super) fn pack(self, text: &mut String) -> u8 {
        text.push_str(self.shown);
        if self.is_plain() {
            return self.kind as u8;
        }
        for part in [self.stored, self.value] {
            text.push(BETWEEN);
            text.push_str(part);
        }
        text.push(char::from(self.kind as u8));
        Self::DRESSED
    }

    pub(super) fn unpack(tag: u8, text: &'a str) -> Self {
        match Self::KINDS.get(usize::from(tag)) {
            Some(&kind) => Self::new(kind, text),
            None => Self::unpack_dressed(text),
        }
    }

    fn unpack_dressed(text: &'a str) -> Self {
        let (text, kind) = text.split_at(text.len() - 1);
        let mut texts = text.split(BETWEEN);
        let [shown, stored, value] = std::array::from_fn(|_| texts.next().unwrap_or_default());
        Self { kind: Self::KINDS[usize::from(kind.as_bytes()[0])], shown, stored, value }
    }
}

fn text_formula(cell: &str) -> Option<&str> {
    cell.strip_prefix("=\"")?
        .strip_suffix('"')
        .filter(|inside| !inside.contains('"'))
        .map(text::trim)
}
