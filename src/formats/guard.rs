//! Guards text so that a spreadsheet does not take it for a formula.

use std::borrow::Cow;

/// The characters that OWASP lists as starting a formula. Some East Asian spreadsheets also accept
/// the full-width forms.
const STARTS: [char; 11] = ['=', '+', '-', '@', '\t', '\r', '\n', '＝', '＋', '－', '＠'];

/// Whether a spreadsheet would take the text for a formula or a formula's failure. Leading
/// apostrophes are ignored.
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

/// Puts an apostrophe before text that looks like a formula. Text that already looks guarded gets
/// another apostrophe, so that removing one always restores the original.
pub fn guard(text: &str) -> Cow<'_, str> {
    if is_formula(text) { format!("'{text}").into() } else { text.into() }
}

pub fn is_guarded(cell: &str) -> bool {
    cell.strip_prefix('\'').is_some_and(is_formula)
}

/// Whether the text is how a spreadsheet saves a failed formula in any language, such as `#REF!` or
/// `#¡VALOR!`.
pub(super) fn is_failure(text: &str) -> bool {
    let name = text.strip_prefix('#').and_then(|rest| rest.strip_suffix(['!', '?']));
    let is_name = |name: &str| {
        name.len() >= 3
            && name.chars().all(|c| c.is_uppercase() || "¡¿/0".contains(c))
            && name.contains(char::is_uppercase)
    };
    name.is_some_and(is_name) || NOT_AVAILABLE.contains(&text)
}

/// The spellings of `#N/A` in English, German, the Romance languages and Dutch.
pub(super) const NOT_AVAILABLE: [&str; 4] = ["#N/A", "#NV", "#N/D", "#N/B"];
