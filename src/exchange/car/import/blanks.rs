//! The words with which feeds say that they have no value.

use crate::files::is_blank;

#[inline]
fn is_among(words: &[&str], cell: &str) -> bool {
    words.iter().any(|word| cell.eq_ignore_ascii_case(word))
}

/// Whether a cell that should hold a figure says that there is none, as `NA` and `- / -` do.
#[inline]
pub fn is_unknown(cell: &str) -> bool {
    const WORDS: [&str; 9] =
        ["na", "n.a.", "n.a", "n/d", "k.a.", "none", "unknown", "not available", "undefined"];
    !cell.ends_with(|c: char| c.is_ascii_digit())
        && (is_blank(cell)
            || is_among(&WORDS, cell)
            || cell.chars().all(|c| "-–—/?._ ".contains(c)))
}

/// `TMU` is "true mileage unknown".
#[inline]
pub fn is_no_mileage(cell: &str) -> bool {
    is_among(&["exempt", "tmu", "unknown"], cell)
}

pub fn is_no_vin(cell: &str) -> bool {
    is_among(&["0", "?", "na", "none", "tbd", "unknown", "no vin"], cell)
}

pub fn is_no_price(cell: &str) -> bool {
    const WORDS: [&str; 12] = [
        "ask",
        "call",
        "contact",
        "request",
        "inquire",
        "enquire",
        "poa",
        "tbd",
        "none",
        "anfrage",
        "demande",
        "consultar",
    ];
    !cell.contains(|c: char| c.is_ascii_digit())
        && (cell.split([' ', '!']).any(|word| is_among(&WORDS, word))
            || cell.trim_matches(['$', ' ']) == "-")
}
