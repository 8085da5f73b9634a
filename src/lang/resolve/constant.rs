//! Statements that only call one command with spelt-out values, as most lines of a command file do.
//!
//! Such a statement needs no instructions: its arguments can be converted as soon as it is read. This
//! file only recognises the calls in which the resolver and the linter would find no mistake and note no name.
//! Every other statement goes to the parser and the full resolver, so no diagnostic is made here.

use super::Resolver;
use super::binder::Binder;
use super::call::shell_cure;
use crate::lang::syntax::{SimpleCall, SimpleWord};
use crate::lang::value::Value;
use crate::lang::{ArgumentList, Body, Definitions, Expecting, Presence, Returns, Vocabulary};

impl Resolver {
    /// If the statement at the offset `start` is such a call, fills `arguments`, and gives the id of the
    /// command with the words that were read. The caller must still check each value, by converting it.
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
            // The resolver takes note of files, and splits or refuses the words of the other kinds.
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
