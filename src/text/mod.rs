//! Helpers that every layer uses to compare, quote, wrap and read the text that people write.
//!
//! These must stay true:
//!
//! - This folder is in the bottom layer, so it knows nothing of values, cars or files.
//! - Text that goes through `quoted` shows no password and no control character.
//! - The readers of numbers and dates keep every reading of an ambiguous text. The caller chooses
//!   among them.
//! - `stable_hash` gives the same result on every system and in every release.

pub mod dates;
pub mod numbers;
pub mod source;
mod wrapping;

pub use wrapping::{two_columns, wrapped};

use ecow::{EcoString, eco_format};
use indexmap::IndexSet;
use std::{borrow::Cow, cmp::Ordering};
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

/// The form in which two names are compared: trimmed, without letter case, normalised.
pub fn fold(name: &str) -> EcoString {
    let name = name.trim();
    if name.is_ascii() {
        let mut folded = EcoString::from(name);
        folded.make_mut().make_ascii_lowercase();
        return folded;
    }
    // Going through upper case makes pairs such as ß and ss, or the two Greek sigmas, equal.
    let lower = name.nfd().flat_map(char::to_lowercase);
    lower.flat_map(char::to_uppercase).flat_map(char::to_lowercase).nfc().collect()
}

/// Whether two names are equal after `fold`.
pub fn same_name(a: &str, b: &str) -> bool {
    if a.is_ascii() && b.is_ascii() {
        a.trim().eq_ignore_ascii_case(b.trim())
    } else {
        fold(a) == fold(b)
    }
}

/// The same as `a == b`, but faster for short words, where calling `memcmp` costs more than the
/// comparison.
#[inline]
pub fn same_word(a: &str, b: &str) -> bool {
    /// Compares the first and last `N` bytes, which covers any length from `N` to `2 * N`.
    fn same_ends<const N: usize>(a: &[u8], b: &[u8]) -> bool {
        a.first_chunk::<N>() == b.first_chunk() && a.last_chunk::<N>() == b.last_chunk()
    }
    let a = a.as_bytes();
    let b = b.as_bytes();
    match a.len() {
        length if length != b.len() => false,
        1 => same_ends::<1>(a, b),
        2..4 => same_ends::<2>(a, b),
        4..8 => same_ends::<4>(a, b),
        8..=16 => same_ends::<8>(a, b),
        _ => a == b,
    }
}

/// Like `str::trim`, but faster in the usual case where there is nothing to trim.
pub fn trim(text: &str) -> &str {
    match text.as_bytes() {
        [] | [b'!'..=b'~'] | [b'!'..=b'~', .., b'!'..=b'~'] => text,
        _ => text.trim(),
    }
}

/// Dictionary order: letter case and accents make no difference, so Škoda is near Seat.
pub fn alphabetical(a: &str, b: &str) -> Ordering {
    if a == b {
        return Ordering::Equal;
    } else if a.is_ascii() && b.is_ascii() {
        let lower = |byte: u8| byte.to_ascii_lowercase();
        return a.bytes().map(lower).cmp(b.bytes().map(lower));
    }
    letters(a).cmp(letters(b))
}

/// A sort key made from the first few letters. Its order never contradicts `alphabetical`.
pub fn alphabetical_start(text: &str) -> u64 {
    let folded: String;
    let mut start = [0; 8];
    let bytes = if text.is_ascii() {
        text.bytes()
    } else {
        folded = letters(text).take(start.len()).collect();
        folded.bytes()
    };
    for (place, byte) in start.iter_mut().zip(bytes) {
        *place = byte.to_ascii_lowercase();
    }
    u64::from_be_bytes(start)
}

/// The form in which text is searched, so that `skoda` finds Škoda.
pub fn searchable(text: &str) -> EcoString {
    if text.is_ascii() { fold(text) } else { letters(text.trim()).collect() }
}

fn letters(text: &str) -> impl Iterator<Item = char> {
    text.nfd().filter(|&c| !is_combining_mark(c)).flat_map(char::to_lowercase)
}

/// Spells a column's name so that it can be typed anywhere: bare if possible, or else in backticks.
pub fn quote_column(name: &str) -> String {
    let is_plain = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || c == '_')
        && !matches!(
            name,
            "not" | "if" | "true" | "false" | "nothing" | "and" | "or" | "in" | "outer"
        );
    if is_plain { name.into() } else { format!("`{}`", visible(&name.replace('`', "``"))) }
}

/// Whether a terminal would act on `c` instead of showing it.
pub fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Text for one line or cell, with its control characters written as escapes.
pub fn visible(text: &str) -> Cow<'_, str> {
    escape(text, is_control)
}

/// Like `visible`, but tabs and line ends keep their meaning.
pub fn visible_lines(text: &str) -> Cow<'_, str> {
    escape(text, |c| is_control(c) && c != '\n' && c != '\t')
}

fn escape(text: &str, hidden: impl Fn(char) -> bool) -> Cow<'_, str> {
    if !text.contains(&hidden) {
        return text.into();
    }
    let mut shown = String::new();
    for c in text.chars() {
        if hidden(c) { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown.into()
}

/// Text for a message: in backticks, on one line, and cut short if long.
pub fn quoted(text: &str) -> String {
    format!("`{}`", visible(&shortened(&hide_passwords(text), 60)))
}

pub fn shortened(text: &str, characters: usize) -> Cow<'_, str> {
    text.char_indices()
        .nth(characters)
        .map_or(text.into(), |(end, _)| format!("{}…", &text[..end]).into())
}

/// `1 car`, `2 cars`.
pub fn counted(count: impl TryInto<u64> + std::fmt::Display + Copy, noun: &str) -> String {
    format!("{count} {noun}{}", if matches!(count.try_into(), Ok(1)) { "" } else { "s" })
}

/// Joins the first `most` of `items` with `separator`, and says how many more there are.
pub fn some_of(items: &[impl AsRef<str>], most: usize, separator: &str) -> String {
    let shown: Vec<&str> = items.iter().take(most).map(AsRef::as_ref).collect();
    match items.len() - shown.len() {
        0 => shown.join(separator),
        more => format!("{}{separator}and {more} more", shown.join(separator)),
    }
}

/// Makes the names unique by adding `_2`, `_3` and so on to repeated names. The order is kept.
pub fn distinct(names: impl IntoIterator<Item = EcoString>) -> IndexSet<EcoString> {
    let mut distinct = IndexSet::new();
    for name in names {
        let mut number = 1;
        let mut candidate = name.clone();
        while !distinct.insert(candidate) {
            number += 1;
            candidate = eco_format!("{name}_{number}");
        }
    }
    distinct
}

/// Returns ``did you mean `x`?`` if a name in `known` is close to `typed`.
pub fn did_you_mean<S: AsRef<str>>(
    typed: &str,
    known: impl IntoIterator<Item = S>,
) -> Option<String> {
    closest(typed, known).map(|best| format!("did you mean {}?", quoted(best.as_ref())))
}

/// The name in `known` that `typed` is most likely a typo for, if any name is close.
pub fn closest<S: AsRef<str>>(typed: &str, known: impl IntoIterator<Item = S>) -> Option<S> {
    let typed = Some(fold(typed)).filter(|typed| typed.len() <= 100)?;
    let allowed = typed.chars().count().div_ceil(3).min(3);
    let distance = |name: &str| {
        let name = fold(name);
        if name.len().abs_diff(typed.len()) <= 4 * allowed {
            let edits = strsim::osa_distance(&typed, &name);
            if edits <= allowed && edits < typed.chars().count() {
                return Some(edits);
            }
        }
        (typed.len() >= 3 && name.contains(typed.as_str())).then_some(allowed + 1)
    };
    let scored = known.into_iter().filter_map(|name| Some((distance(name.as_ref())?, name)));
    scored.min_by_key(|(edits, _)| *edits).map(|(_, best)| best)
}

/// Hides the password in any PostgreSQL URL or list of options, even a mistyped one. Each byte
/// becomes one star, so spans into the text stay valid.
pub fn hide_passwords(text: &str) -> Cow<'_, str> {
    let mut hidden = Cow::from(text);
    let mut hide = |secret: std::ops::Range<usize>| {
        hidden.to_mut().replace_range(secret.clone(), &"*".repeat(secret.len()));
    };
    let line_from = |start: usize| text[start..].split(['\n', '\r']).next().unwrap_or_default();
    for (colon, _) in text.match_indices(':') {
        let before = &text.as_bytes()[colon.saturating_sub(12)..colon];
        let scheme = before.rsplit(|byte| !byte.is_ascii_alphabetic()).next().unwrap_or_default();
        let is_url = scheme.to_ascii_lowercase().windows(5).any(|part| part == b"postg");
        if !is_url || text[..colon - scheme.len()].ends_with("//") {
            continue;
        }
        // An unescaped password may contain any character, so assume that it runs to the last `@`.
        let start = colon + 1;
        let line = line_from(start).split("://").next().unwrap_or_default();
        if let Some(at) = line.rfind('@')
            && let Some(separator) = line[..at].find(':')
        {
            hide(start + separator + 1..start + at);
        }
    }
    for (key, name) in text.match_indices("password") {
        let line = line_from(key + name.len());
        let Some(value) = line.trim_start().strip_prefix('=').map(str::trim_start) else {
            continue;
        };
        let start = key + name.len() + line.len() - value.len();
        let length = match value.strip_prefix('\'') {
            Some(quoted) => quoted.rfind('\'').map_or(value.len(), |end| end + 2),
            None if value.starts_with('=') => 0,
            None => value.find(['&', ' ', '"', '\'']).unwrap_or(value.len()),
        };
        if value.len() == line.len() - 1 || text[..key].contains('=') {
            hide(start..start + length);
        }
    }
    hidden
}

/// A hash that is the same on every system and in every release (FNV-1a, then mixed).
pub fn stable_hash(bytes: impl IntoIterator<Item = u8>) -> u64 {
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3);
    crate::dice::scramble(bytes.into_iter().fold(0xCBF2_9CE4_8422_2325, step))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_fold_over_case_space_and_normalisation() {
        assert_eq!(fold(" E\u{301}pe\u{301}e "), fold("épée"));
        assert_eq!(fold("STRASSE"), fold("Straße"));
        assert_ne!(fold("epee"), fold("épée"));
    }

    #[test]
    fn words_differ_wherever_a_byte_does() {
        for length in 0..20 {
            let word = "a".repeat(length);
            assert!(same_word(&word, &word.clone()));
            assert!(!same_word(&word, &"a".repeat(length + 1)));
            for place in 0..length {
                let other = format!("{}b{}", &word[..place], &word[place + 1..]);
                assert!(!same_word(&word, &other), "{other}");
            }
        }
    }

    #[test]
    fn passwords_are_hidden_wherever_they_stand() {
        for (url, shown) in [
            ("postgres://bob:s3@é@db/lot", "postgres://bob:*****@db/lot"),
            ("postgresql://db/lot?password=abc&x=1", "postgresql://db/lot?password=***&x=1"),
            ("postgres:/u:s3@h", "postgres:/u:**@h"),
            ("postgres://postgres:s3@db:5/lot", "postgres://postgres:**@db:5/lot"),
            ("host=db password = 's 3' user=u", "host=db password = ***** user=u"),
            ("'password=s3 host=db'", "'password=** host=db'"),
            ("let password = 5", "let password = 5"),
            ("postgres://bob@db:5432/lot", "postgres://bob@db:5432/lot"),
            ("postgres://a:b@c postgres://d:e@f", "postgres://a:*@c postgres://d:*@f"),
        ] {
            assert_eq!(hide_passwords(url), shown);
        }
    }

    #[test]
    fn suggestions_are_close_or_absent() {
        assert_eq!(did_you_mean("rpoe", ["ruby", "rope"]).unwrap(), "did you mean `rope`?");
        assert_eq!(did_you_mean("gold", ["gold coin"]).unwrap(), "did you mean `gold coin`?");
        assert_eq!(did_you_mean("x", ["y", "rope"]), None);
    }
}
