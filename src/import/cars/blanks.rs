//! Recognises the words and signs that feeds write in place of a missing value.

use crate::lang::value::inference;

fn is_among(words: &[&str], cell: &str) -> bool {
    words.iter().any(|word| cell.eq_ignore_ascii_case(word))
}

/// Whether a cell that should hold a figure says that there is none, as `NA` and `- / -` do.
pub fn is_unknown(cell: &str) -> bool {
    inference::is_unknown(cell)
        || is_among(&["none", "unknown", "not available", "undefined"], cell)
}

/// Whether a cell is a placeholder for no value. This is narrower than `is_unknown`, because a
/// stock number could well be `NA`.
pub fn is_blank(cell: &str) -> bool {
    is_among(&["", "null", "n/a", "#n/a", "nan", "\\n", "-", "--"], cell)
}

/// Whether a cell stands for a missing date or year, as `0` and `0000-00-00` do.
pub fn is_no_day(cell: &str) -> bool {
    cell.bytes().all(|byte| b"0-/.: ".contains(&byte))
}

/// Whether a cell says that the mileage is not known. `TMU` means "true mileage unknown".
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
