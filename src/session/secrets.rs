//! Keeping the values of environment variables out of errors, warnings and traces.
//!
//! Those messages end up in logs. A value can be joined to other text, or stored and read back. So
//! messages are searched for the value's spelling, which is how CI systems find secrets. Each match
//! is replaced by `$env.NAME`.

use super::Session;
use crate::error::Error;
use crate::formats::json_values;
use crate::lang::syntax::quote;
use crate::lang::value::Value;
use crate::text;
use indexmap::IndexMap;
use std::collections::HashSet;

/// A value shorter than this, such as `1`, also occurs in messages that have nothing to do with it.
const TELLING: usize = 4;
/// A value at least this long is hidden even inside a longer word, and in any letter case.
const UNMISTAKABLE: usize = 8;
/// A word at least this long is hidden if it is any part of a value, such as the password in
/// `user:password`.
const TELLING_PART: usize = 6;

/// The environment variables that a script has read. Each `$env.NAME` maps to all the ways in which
/// a message may spell its value.
#[derive(Default)]
pub struct Secrets(IndexMap<String, Vec<String>>);

impl Secrets {
    pub fn note(&mut self, name: &str, value: &str) {
        let spellings = self.0.entry(format!("$env.{name}")).or_default();
        if spellings.first().is_some_and(|known| known == value) {
            return;
        }
        let unquoted = |quoted: String| match quoted.strip_prefix('"') {
            Some(inside) => inside[..inside.len() - 1].to_owned(),
            None => quoted,
        };
        spellings.insert(0, value.into());
        for form in [
            value,
            value.trim(),
            &text::hide_passwords(value),
            &text::fold(value),
            &value.to_uppercase(),
        ] {
            if form == value || form == value.trim() || value.len() >= UNMISTAKABLE {
                // A message may quote text that contains the value with JSON or CSV escapes.
                let json = unquoted(json_values::json(&form.into()));
                for form in [form, &json, &form.replace('"', "\"\"")] {
                    let literal = Value::from(form).literal().to_string();
                    spellings.extend([
                        form.into(),
                        text::visible(form).into(),
                        unquoted(literal),
                        unquoted(quote(form)),
                    ]);
                }
            }
        }
        // Each format escapes these characters differently, but leaves the text between them
        // unchanged. So the pieces between them are hidden too.
        let pieces = value.split(|c: char| c.is_control() || "\"'\\<>&|".contains(c));
        spellings
            .extend(pieces.map(str::trim).filter(|it| it.len() >= UNMISTAKABLE).map(Into::into));
        let mut known = HashSet::new();
        spellings.retain(|spelling| known.insert(spelling.clone()));
    }

    /// Replaces each known value in `message` with its `$env.NAME`.
    ///
    /// `statement` is the code that the message is about. A very common value cannot be told apart
    /// from the message's own words, so it is hidden only if `statement` names its variable.
    pub fn conceal(&self, message: &str, statement: &str) -> String {
        if self.0.is_empty() {
            return message.into();
        }
        let is_common =
            |value: &str| value.len() < TELLING || matches!(value, "true" | "false" | "nothing");
        let wanted = self
            .0
            .iter()
            .filter(|(name, all)| !is_common(all[0].trim()) || statement.contains(&name[1..]));
        let wanted: Vec<_> = wanted.collect();
        let (mut concealed, mut at) = (String::new(), 0);
        while let Some(next) = message[at..].chars().next() {
            let (before, rest) = message.split_at(at);
            let found = wanted.iter().filter_map(|(name, spellings)| {
                // A message may be concealed twice, so an existing `$env.NAME` is kept as it is.
                let own = rest.starts_with(name.as_str()).then_some(name.len());
                Some((
                    own.or_else(|| {
                        spellings.iter().filter_map(|it| length_at(before, rest, it)).max()
                    })?,
                    name,
                ))
            });
            let part = word_at(before, rest).filter(|word| word.len() >= TELLING_PART);
            let parts = wanted.iter().filter_map(|(name, spellings)| {
                let is_part = |word: &&str| spellings.iter().any(|it| it.contains(word));
                Some((part.filter(is_part)?.len(), name))
            });
            let found = found.chain(parts);
            let own = (next.len_utf8(), &rest[..next.len_utf8()]);
            let (length, shown) = found.max().map_or(own, |(length, name)| (length, name.as_str()));
            concealed += shown;
            at += length;
        }
        concealed
    }
}

/// The length of the match, if `rest` starts with `spelling`, or with a beginning of `spelling`
/// that was cut short by `…`. `before` is the part of the message before `rest`.
fn length_at(before: &str, rest: &str, spelling: &str) -> Option<usize> {
    let is_long = spelling.len() >= UNMISTAKABLE;
    let pairs = rest.bytes().zip(spelling.bytes());
    let same = pairs.take_while(|(a, b)| a == b || is_long && a.eq_ignore_ascii_case(b)).count();
    let (same, is_whole) = (rest.floor_char_boundary(same), same == spelling.len());
    let after = &rest[same..];
    let joins = |c: char| c.is_alphanumeric() || c == '_';
    if same == 0 {
        None
    } else if is_whole {
        (is_long || !(before.ends_with(joins) || after.starts_with(joins))).then_some(same)
    } else {
        (same >= TELLING && after.starts_with('…')).then_some(same + '…'.len_utf8())
    }
}

/// The word at the start of `rest`, or None if `before` ends in the middle of a word. Only spaces,
/// quotes, brackets and sentence punctuation end a word, so a path or an address is one word.
fn word_at<'a>(before: &str, rest: &'a str) -> Option<&'a str> {
    let parts_words = |c: char| c.is_whitespace() || "\"'`,;()[]{}…".contains(c);
    let starts = before.is_empty() || before.ends_with(parts_words);
    let word = starts.then(|| rest.split(parts_words).next()).flatten()?;
    Some(word.trim_end_matches(['.', ':', '?']))
}

impl Session {
    /// Conceals the values of environment variables in an error. If the error has a span, its
    /// source must already be set.
    pub(super) fn conceal_error(&self, error: Error) -> Error {
        if self.secrets.0.is_empty() {
            return error;
        }
        let place = error.source.clone().zip(error.span);
        let line = place.as_ref().map_or("", |(source, span)| &source.text[source.locate(*span).2]);
        error.reworded(|words| self.secrets.conceal(words, line))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_hidden_however_a_message_spells_it() {
        let token = format!("Ab\"c\\{}", "x9".repeat(50));
        let mut secrets = Secrets::default();
        for (name, value) in [
            ("TOKEN", &*token),
            ("N", "1"),
            ("USER", "root"),
            ("LOGIN", "ann:hunter2"),
            ("CI", "true"),
            ("NONE", ""),
        ] {
            secrets.note(name, value);
        }
        let literal = Value::from(&*token).literal().to_string();
        for (message, statement, shown) in [
            (format!("Bearer{token}."), "", "Bearer$env.TOKEN."),
            (token.to_uppercase(), "", "$env.TOKEN"),
            (text::quoted(&token), "", "`$env.TOKEN`"),
            (literal, "", "\"$env.TOKEN\""),
            (
                Value::from(json_values::json(&Value::from(&*token))).literal().to_string(),
                "",
                r#""\"$env.TOKEN\"""#,
            ),
            (token.replace('"', "&quot;"), "", "Ab&quot;$env.TOKEN"),
            ("+ length hunter2".into(), "", "+ length $env.LOGIN"),
            ("the text \"x9x9x9x\".".into(), "", "the text \"$env.TOKEN\"."),
            ("root is not rooted".into(), "", "$env.USER is not rooted"),
            ("1 of 10 is true".into(), "", "1 of 10 is true"),
            ("1 of 10 is true".into(), "assert $env.N == $env.NONE", "$env.N of 10 is true"),
        ] {
            assert_eq!(secrets.conceal(&message, statement), shown);
            assert_eq!(secrets.conceal(shown, statement), shown);
        }
    }
}
