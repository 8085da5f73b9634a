//! What the editor asks for as a line is typed: completions, a hint and colours.

use super::complete::{command_words, complete};
use super::place::Place;
use crate::interpreter::{Interpreter, Presence};
use crate::syntax::is_keyword;
use crate::syntax::tokens::{Kind, tokens};
use crate::text;
use crate::value::number;
use rustyline::completion::{Completer, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::{Context, validate::Validator};
use std::{borrow::Cow, cell::RefCell, rc::Rc};
use unicode_width::UnicodeWidthStr;

pub struct Helper {
    pub oddlot: Rc<RefCell<Interpreter>>,
    /// The earlier lines of an unfinished statement.
    pub before: String,
}

impl rustyline::Helper for Helper {}

impl Validator for Helper {}

impl Completer for Helper {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let (replaced, candidates) =
            complete(&self.oddlot.borrow(), &(self.before.clone() + &line[..cursor]));
        Ok((cursor - replaced, candidates))
    }
}

/// Names of arguments, which the right arrow must not take for text to insert.
pub struct Usage(String);

impl Hint for Usage {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for Helper {
    type Hint = Usage;

    fn hint(&self, line: &str, cursor: usize, _: &Context) -> Option<Usage> {
        let oddlot = self.oddlot.borrow();
        // Without colour, a hint would pass for typing.
        let screen =
            Some(oddlot.console.screen()).filter(|screen| screen.color && cursor == line.len())?;
        let room = screen.width?.checked_sub(line.width() + "oddlot> …".width() + 1)?;
        let usage = remaining(&oddlot, &(self.before.clone() + line))?;
        Some(Usage(text::shortened(&usage, room).into()))
    }
}

/// The arguments that may still follow `typed`.
fn remaining(oddlot: &Interpreter, typed: &str) -> Option<String> {
    let mut place = Place::at_end_of(typed)?;
    let gap = if place.partial.is_empty() { "" } else { " " };
    place.words.extend(Some(place.partial).filter(|partial| !partial.is_empty()));
    let first = *place.words.first()?;
    let usage = if let Some((_, parameters)) = oddlot.procedures().find(|(name, _)| *name == first)
    {
        parameters
            .get(place.words.len() - usize::from(place.head.is_none())..)?
            .join(" ")
            .to_uppercase()
    } else if let Some((_, params)) = place.awaited(&oddlot.commands) {
        let usage = params.iter().map(|param| match param.presence {
            Presence::Flag(value) | Presence::RepeatedFlag(value) if place.follows(param) => {
                value.into()
            }
            _ => param.usage(),
        });
        usage.collect::<Vec<_>>().join(" ")
    } else {
        command_words(oddlot, &place.words, false).join("|")
    };
    (!usage.is_empty()).then(|| gap.to_owned() + &usage)
}

impl Highlighter for Helper {
    fn highlight<'l>(&self, line: &'l str, _: usize) -> Cow<'l, str> {
        let oddlot = self.oddlot.borrow();
        let (screen, mut painted, mut done) = (oddlot.console.screen(), String::new(), 0);
        let mut call = Vec::new();
        for token in tokens(line) {
            let word = token.text;
            let is_name = || {
                call.len() < 2
                    && command_words(&oddlot, &call, false).iter().any(|name| name == word)
            };
            let style = match token.kind {
                Kind::Comment => Some("90"),
                Kind::Quoted => Some("32"),
                Kind::Word if is_keyword(word) => Some("35"),
                Kind::Word if is_name() => Some("1;36"),
                Kind::Word if number::parse(word).is_some() => Some("36"),
                Kind::Word if word.starts_with('$') => Some("33"),
                Kind::Word if word.starts_with("--") => Some("34"),
                _ => None,
            };
            if matches!(token.kind, Kind::Word | Kind::Quoted | Kind::Close) {
                call.push(word)
            } else {
                call.clear()
            }
            if let Some(style) = style {
                painted += &line[done..token.range.start];
                painted += &screen.paint(style, word);
                done = token.range.end;
            }
        }
        (painted + &line[done..]).into()
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        self.oddlot.borrow().console.screen().paint("90", hint).into()
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        kind != CmdKind::MoveCursor
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hint_is_what_may_still_follow() {
        let oddlot =
            Interpreter::new(crate::commands::all(), Default::default(), Box::new(std::io::sink()));
        for (typed, hint) in [
            ("inv add", Some(" ITEM [N]")),
            ("inv add \"gold coin\" ", Some("[N]")),
            ("inv add rope 2 ", None),
            ("car sell 8YY --on ", Some("DATE")),
            ("car sell 8YY --on 2026-01-01 ", Some("PRICE")),
            ("store ", Some("copy")),
            ("inv ad", None),
        ] {
            assert_eq!(remaining(&oddlot, typed).as_deref(), hint, "{typed}");
        }
    }
}
