//! Statements that only call one command with spelt-out values, as most lines of a command file do.
//!
//! Such a statement needs no instructions: its arguments can be converted as soon as it is read. This
//! file only recognises the calls in which the full resolver would find no mistake and note no name.
//! Every other statement goes to the full resolver, so no diagnostic is made here.

use super::Resolver;
use super::binder::Binder;
use super::call::shell_cure;
use crate::lang::syntax::ast::{Expr, ExprKind, Statement, StatementKind};
use crate::lang::value::Value;
use crate::lang::{ArgumentList, Body, Definitions, Expecting, Presence, Returns, Vocabulary};

impl Resolver {
    /// If the statement is such a call, fills `arguments` and gives the id of the command. The caller
    /// must still check each value, by converting it.
    #[inline]
    pub fn constant_call(
        &self,
        definitions: &Definitions,
        vocabulary: &impl Vocabulary,
        statement: &Statement,
        arguments: &mut ArgumentList,
    ) -> Option<u32> {
        let StatementKind::Show(Expr { node: ExprKind::Call(call), .. }) = &statement.node else {
            return None;
        };
        let command = vocabulary.find(call.name.text, call.arguments.first().and_then(Expr::word))?;
        if !matches!(command.body, Body::Hosted)
            || matches!(command.returns, Returns::Checked(_))
            || self.procedure(definitions, call.name.text).is_some()
        {
            return None;
        }
        let has_second_word = command.name.len() > call.name.text.len();
        let mut binder = Binder::new(command);
        arguments.clear();
        for Expr { node, span } in &call.arguments[usize::from(has_second_word)..] {
            let word = match *node {
                ExprKind::Flag(flag) if binder.open_flag().is_none() && binder.takes_flags() => {
                    let index = binder.flag(flag).ok()?;
                    if command.params[index].presence == Presence::Switch {
                        arguments.push(index, Value::Bool(true), *span);
                    }
                    continue;
                }
                ExprKind::Word(word) => Ok(word),
                ExprKind::Literal(literal) => Err(literal),
                _ => return None,
            };
            let index = binder.value().ok()?;
            let param = &command.params[index];
            // The resolver takes note of files, and splits or refuses the words of the other kinds.
            let (Expecting::Text | Expecting::Choice | Expecting::Value | Expecting::Shown) =
                param.expecting
            else {
                return None;
            };
            let literal = match word {
                Ok(word) if param.takes_many() && shell_cure(word).is_some() => return None,
                Ok(word) => param.expecting.read(word),
                Err(literal) => literal,
            };
            arguments.push(index, literal.value(), *span);
        }
        (binder.open_flag().is_none() && binder.finish().is_ok()).then_some(command.id)
    }
}
