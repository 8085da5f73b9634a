//! Expressions that only decide where to jump.

use super::expression::small_integer;
use super::{Compiler, Jumps};
use crate::language::instruction::Instruction;
use crate::language::syntax::ast::{Expr, ExprKind, Led};
use crate::language::value::ops::Op;

impl Compiler<'_> {
    /// Tests a condition, and gives the jumps that are taken if it is `when`.
    pub(super) fn jumps_if(&mut self, test: &Expr, when: bool) -> Jumps {
        if self.refuses_slip(test) { Jumps::new() } else { self.unchecked_jumps_if(test, when) }
    }

    pub(super) fn unchecked_jumps_if(&mut self, test: &Expr, when: bool) -> Jumps {
        let mark = self.scope.mark();
        let instruction = match test.node {
            ExprKind::Not(operand) => return self.jumps_if(operand, !when),
            ExprKind::Chain(Led { first, steps: steps @ [(op @ (Op::And | Op::Or), _), ..] }) => {
                let decisive = *op == Op::Or;
                let mut decided = Jumps::new();
                let mut last = first;
                for (_, next) in *steps {
                    decided.extend(self.jumps_if(last, decisive));
                    last = next;
                }
                let mut jumps = self.jumps_if(last, when);
                if when == decisive {
                    jumps.extend(decided)
                } else {
                    self.land(decided)
                }
                return jumps;
            }
            ExprKind::Chain(Led { first, steps: [(op, second)] })
                if op.is_comparison() && self.row.is_none() =>
            {
                self.comparison(first, *op, second, when)
            }
            _ => Instruction::Test { when, value: self.operand(test), target: 0 },
        };
        self.scope.free(mark);
        Jumps::from_slice(&[self.emit(instruction, test.span)])
    }

    fn comparison(&mut self, left: &Expr, op: Op, right: &Expr, when: bool) -> Instruction {
        self.examine_comparison(left, op, right);
        let target = 0;
        let a = self.checked_operand(left);
        let a = self.held_across(a, right);
        let orders = op.orders().filter(|_| !a.is_constant()).map(|orders| orders.giving(when));
        if let (Some(orders), Some(b)) = (orders, small_integer(right)) {
            return Instruction::CompareInt { op, when, orders, a, b, target };
        }
        let b = self.checked_operand(right);
        match orders.filter(|_| !b.is_constant()) {
            Some(orders) => Instruction::Compare { op, when, orders, a, b, target },
            None => Instruction::Holds { op, when, a, b, target },
        }
    }
}
