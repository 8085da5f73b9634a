//! Keeping a spreadsheet from taking text for a formula.

use super::TableCell;
use std::borrow::Cow;

/// Whether a spreadsheet would take the text for a formula, or for one that failed, once any
/// guards are taken off.
fn is_formula(text: &str) -> bool {
    let text = text.trim_start_matches('\'');
    text.starts_with(['=', '+', '-', '@', '\t', '\r']) || TableCell::of_failure(text).is_some()
}

/// Puts an apostrophe before a would-be formula. Text that already looks guarded gets another,
/// so that `unguard` always gives the original back.
pub fn guard(text: &str) -> Cow<'_, str> {
    if is_formula(text) { format!("'{text}").into() } else { text.into() }
}

#[inline]
pub fn unguard(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| is_formula(text)).unwrap_or(cell)
}
