//! Finds conditions that always have the same result.

use super::{Linter, Problem};
use crate::error::Error;
use crate::lang::syntax::ast::{Chain, Expr, ExprKind, Literal};
use crate::lang::value::ops::Op;
use crate::text::quote_column;

impl<'a> Linter<'_, 'a> {
    /// Lints the condition of an `if` or a `while`.
    pub(super) fn condition(&mut self, test: &Expr<'a>) {
        self.constant_test(test);
        self.expression(test);
    }

    /// Reports a comparison of a bare word with a literal, such as `if n > 0` for `if $n > 0`.
    pub(super) fn constant_test(&mut self, test: &Expr<'a>) {
        if let ExprKind::Binary(Chain { first, steps: [(op, second)] }) = &test.node
            && let (Some(word), Some(_)) = (self.bare_word(first), second.literal())
            && op.is_comparison()
            && self.bare_word(second).is_none()
        {
            let error =
                Error::new(format!("`{word}` is text here, so this always comes out the same"));
            self.report(
                Problem::ConstantCondition,
                error.help("a variable is written with `$`"),
                test.span,
            );
        }
    }

    pub(super) fn operators(&mut self, Chain { first, steps }: &Chain<'a, (Op, Expr<'a>)>) {
        for (op, operand) in steps.iter() {
            let (problem, help, span) = match (op, &first.node, &operand.node) {
                (Op::And | Op::Or, _, ExprKind::Literal(Literal::Text(text))) => (
                    format!("`{}` joins conditions, and \"{text}\" is none", op.symbol()),
                    "for a choice of values, write `$x in [a, b]`".into(),
                    operand.span,
                ),
                (op, ExprKind::Column(one), ExprKind::Column(other))
                    if op.is_comparison() && one == other =>
                {
                    (
                        format!("this compares the column `{one}` with itself"),
                        format!(
                            "for the cell of the row outside a pipeline, write `outer.{}`",
                            quote_column(one)
                        ),
                        first.span.to(operand.span),
                    )
                }
                _ => continue,
            };
            self.report(Problem::ConstantCondition, Error::new(problem).help(help), span);
        }
    }

    /// Reports the condition of a `where` if it reads no column.
    pub(super) fn filter(&mut self, test: &Expr<'a>) {
        let is_cell = |it: &Expr| {
            matches!(it.node, ExprKind::Column(_) | ExprKind::ColumnOrWord(_) | ExprKind::Outer(..))
        };
        if self.is_whole && !test.any(&mut |part| is_cell(part)) {
            let help = "a column is a bare word, `a name in backticks`, or `it.$name`; an item of a plain list is `it`";
            let error = Error::new("this condition reads no column, so it keeps every row or none");
            self.report(Problem::ConstantCondition, error.help(help), test.span);
        }
    }
}
