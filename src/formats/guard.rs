//! Keeping a spreadsheet from taking text for a formula.

use super::cell::is_failure;
use std::borrow::Cow;

/// Whether a spreadsheet would take the text for a formula, or for one that failed, once any
/// guards are taken off.
fn is_formula(text: &str) -> bool {
    let text = text.trim_start_matches('\'');
    text.starts_with(['=', '+', '-', '@', '\t', '\r']) || is_failure(text)
}

/// Puts an apostrophe before a would-be formula. Text that already looks guarded gets another, so
/// that taking one off always gives the original back.
pub fn guard(text: &str) -> Cow<'_, str> {
    if is_formula(text) { format!("'{text}").into() } else { text.into() }
}

pub fn is_guarded(cell: &str) -> bool {
    cell.strip_prefix('\'').is_some_and(is_formula)
}
