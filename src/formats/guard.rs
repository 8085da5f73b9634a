//! Keeping a spreadsheet from taking text for a formula.

use std::borrow::Cow;

/// The signs that OWASP lists as the start of a formula. Some East Asian spreadsheets take the full-width ones.
const STARTS: [char; 11] = ['=', '+', '-', '@', '\t', '\r', '\n', '＝', '＋', '－', '＠'];

/// Whether a spreadsheet would take the text for a formula, or for one that failed, once any
/// guards are taken off.
#[inline]
fn is_formula(text: &str) -> bool {
    if text.as_bytes().first().is_some_and(u8::is_ascii_alphanumeric) {
        return false;
    }
    let text = text.trim_start_matches('\'');
    text.trim_start_matches(' ').starts_with(STARTS) || is_failure(text)
}

/// Whether a spreadsheet that splits at another separator would find a formula inside the text.
pub fn hides_formula(text: &str) -> bool {
    text.split([',', ';', '\t', '|'])
        .skip(1)
        .any(|piece| piece.trim_start_matches(' ').starts_with(STARTS))
}

/// Puts an apostrophe before a would-be formula. Text that already looks guarded gets another, so
/// that taking one off always gives the original back.
pub fn guard(text: &str) -> Cow<'_, str> {
    if is_formula(text) { format!("'{text}").into() } else { text.into() }
}

pub fn is_guarded(cell: &str) -> bool {
    cell.strip_prefix('\'').is_some_and(is_formula)
}

/// Whether it is how a spreadsheet, in any language, saves a failed formula: `#REF!`, `#¡VALOR!`.
pub(super) fn is_failure(text: &str) -> bool {
    let name = text.strip_prefix('#').and_then(|rest| rest.strip_suffix(['!', '?']));
    let is_name = |name: &str| {
        name.len() >= 3
            && name.chars().all(|c| c.is_uppercase() || "¡¿/0".contains(c))
            && name.contains(char::is_uppercase)
    };
    name.is_some_and(is_name) || NOT_AVAILABLE.contains(&text)
}

/// In English, German, the Romance languages and Dutch.
pub(super) const NOT_AVAILABLE: [&str; 4] = ["#N/A", "#NV", "#N/D", "#N/B"];
