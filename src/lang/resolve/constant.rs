//! Recognising statements that only call one command with constant arguments.
//!
//! Most lines of a command file are like that. Such a statement needs no instructions, because its
//! arguments can be converted as soon as it is read.
//!
//! A call is recognised only if the resolver and the linter would find no mistake in it and record
//! no name from it. Every other statement goes to the parser and the full resolver, so this file
//! makes no diagnostics.

use super::Resolver;
use super::binder::Binder;
use super::call::shell_cure;
use crate::lang::syntax::{SimpleCall, SimpleWord};
use crate::lang::value::Value;
use crate::lang::{ArgumentList, Body, Definitions, Expecting, Presence, Returns, Vocabulary};

impl Resolver {
    /// If the statement at the offset `start` is a call with constant arguments, fills `arguments`,
    /// and returns the command's id and the words that were read. The caller must still check each
    /// value by converting it.
    #[inline(always)]
    pub fn constant_call<'a>(
        &self,
        definitions: &Definitions,
        vocabulary: &impl Vocabulary,
        (text, start): (&'a str, usize),
        arguments: &mut ArgumentList,
    ) -> Option<(u32, SimpleCall<'a>)> {
        let (mut words, name) = SimpleCall::new(text, start)?;
        let mut after_second = words.clone();
        let second =
            if let (SimpleWord::Bare(word), _) = after_second.next()? { Some(word) } else { None };
        let command = vocabulary.find(name, second)?;
        if !matches!(command.body, Body::Hosted)
            || matches!(command.returns, Returns::Checked(_))
            || self.procedure(definitions, name).is_some()
        {
            return None;
        } else if command.name.len() > name.len() {
            words = after_second;
        }
        let mut binder = Binder::new(command);
        arguments.clear();
        loop {
            let (word, span) = words.next()?;
            let (text, is_bare) = match word {
                SimpleWord::Bare(text) => (text, true),
                SimpleWord::Quoted(text) => (text, false),
                _ if binder.open_flag().is_some() => return None,
                SimpleWord::End => return binder.finish().is_ok().then_some((command.id, words)),
                SimpleWord::Flag(flag) => {
                    let index = binder.takes_flags().then(|| binder.flag(flag).ok())??;
                    if command.params[index].presence == Presence::Switch {
                        arguments.push(index, || Value::Bool(true), span);
                    }
                    continue;
                }
            };
            let index = binder.value().ok()?;
            let param = &command.params[index];
            // Other kinds of parameter need the full resolver, which records files, splits lists of
            // columns, and refuses a word in place of rows.
            let (Expecting::Text | Expecting::Choice | Expecting::Value | Expecting::Shown) =
                param.expecting
            else {
                return None;
            };
            let may_be_range = param.expecting == Expecting::Value && text.contains("..");
            if self.unread.may_be_in(text)
                || (is_bare && (may_be_range || (param.takes_many() && shell_cure(text).is_some())))
            {
                return None;
            }
            arguments.push(
                index,
                || if is_bare { param.expecting.read(text).value() } else { text.into() },
                span,
            );
        }
    }
}
