//! Warnings about what runs, but quietly gives what nobody meant.

use super::{Compiler, add};
use crate::error::{Error, Kind};
use crate::language::doubt::{Doubt, Suspicion};
use crate::language::instruction::Instruction;
use crate::language::operand::Slot;
use crate::language::syntax::ast::{Expr, ExprKind, Led, Literal, Variable};
use crate::language::value::ops::Op;
use crate::source::Span;

impl Compiler<'_> {
    /// Leaves it to the value in `slot` to settle.
    pub(super) fn doubt(&mut self, suspicion: Suspicion, value: Slot, span: Span) {
        self.code.tables.source = Some(self.source.clone());
        let doubt = add(&mut self.code.tables.doubts, Doubt { suspicion, is_told: false.into() });
        self.emit(Instruction::Doubt { value, doubt }, span);
    }

    fn warn(&mut self, message: &str, help: String, span: Span) {
        let warning = Error::of_kind(Kind::Warning, message).help(help);
        self.findings.warn(warning.at(span).within(self.source));
    }

    pub(super) fn examine_comparison(&mut self, left: &Expr, op: Op, right: &Expr) {
        if op.orders().is_none() {
            return;
        }
        let is_equality = matches!(op, Op::Equal | Op::NotEqual);
        for (side, other) in [(left, right), (right, left)] {
            match (side.node, other.word(), &mut self.row) {
                (ExprKind::Chain(chain), Some(_), Some(_)) if is_slashed_date(chain) => {
                    self.warn(
                        "this is a division, not a date",
                        "write a date like 2026-01-20".into(),
                        side.span,
                    );
                }
                (ExprKind::Variable(Variable { name, path: [key] }), ..) if !is_equality => {
                    if self.is_environment(name)
                        && let ExprKind::Literal(Literal::Text(key)) = key.node
                    {
                        let mark = self.scope.mark();
                        let value = self.operand(side);
                        self.doubt(Suspicion::Unset(key.into()), value, side.span);
                        self.scope.free(mark);
                    }
                }
                _ => {}
            }
        }
    }

    /// Warns of a shell's `${name}` in the text at `span`, if that is in double quotes.
    pub(super) fn examine_text(&mut self, span: Span) {
        let source = self.source;
        let Some(text) = source.text[span.range()].strip_prefix('"') else { return };
        for (start, _) in text.match_indices('$') {
            let Some(rest) = text[start..].strip_prefix("${") else { continue };
            let after = rest.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
            let name = &rest[..rest.len() - after.len()];
            if after.starts_with('}') && !name.is_empty() && !text[..start].ends_with('\\') {
                let help =
                    format!("for the value, write `$(${name})`; for this text, `\\${{{name}}}`");
                return self.warn(&format!("`${{{name}}}` is left as it stands"), help, span);
            }
        }
    }
}

/// `1/20/2026` or `2026/1/20`.
fn is_slashed_date(chain: &Led<(Op, Expr)>) -> bool {
    let [(Op::Divide, second), (Op::Divide, third)] = chain.steps else { return false };
    let is_integer = |part: &Expr| match part.node {
        ExprKind::Literal(Literal::Text(digits)) => {
            digits.bytes().all(|byte| byte.is_ascii_digit())
        }
        other => matches!(other, ExprKind::Literal(Literal::Int(_))),
    };
    [&chain.first, second, third].into_iter().all(is_integer)
}
