//! The words with which feeds say that they have no value.

use crate::lang::value::inference;

fn is_among(words: &[&str], cell: &str) -> bool {
    words.iter().any(|word| cell.eq_ignore_ascii_case(word))
}

/// Whether a cell that should hold a figure says that there is none, as `NA` and `- / -` do.
pub fn is_unknown(cell: &str) -> bool {
    inference::is_unknown(cell)
        || is_among(&["none", "unknown", "not available", "undefined"], cell)
}

/// For a stock number, which could well be `NA`.
pub fn is_blank(cell: &str) -> bool {
    is_among(&["", "null", "n/a", "#n/a", "nan", "\\n", "-", "--"], cell)
}

/// `0`, or `0000-00-00`.
pub fn is_no_day(cell: &str) -> bool {
    cell.bytes().all(|byte| b"0-/.: ".contains(&byte))
}

/// `TMU` is "true mileage unknown".
pub fn is_no_mileage(cell: &str) -> bool {
    is_among(&["exempt", "tmu", "unknown"], cell)
}

pub fn is_no_vin(cell: &str) -> bool {
    is_among(&["0", "?", "na", "none", "tbd", "unknown", "no vin"], cell)
}

/// Whether a cell says in words that the price is not to be shown, as `Call for price` does.
pub fn withholds_price(cell: &str) -> bool {
    cell.contains(char::is_alphabetic) && is_no_price(cell) && !is_unknown(cell)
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
