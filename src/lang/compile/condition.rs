//! Compiles conditions, which produce jumps and no value.

use super::{Compiler, Jumps};
use crate::lang::instruction::Instruction;
use crate::lang::syntax::ast::{Branch, Chain, Expr, ExprKind};
use crate::lang::value::ops::Op;

impl Compiler<'_> {
    /// Compiles `test`, and returns the jumps that are taken if its value is `when`.
    pub(super) fn jumps_if(&mut self, test: &Expr, when: bool) -> Jumps {
        let mark = self.scope.mark();
        let instruction = match &test.node {
            ExprKind::Not(operand) => return self.jumps_if(operand, !when),
            ExprKind::Binary(Chain {
                first,
                steps: steps @ [(op @ (Op::And | Op::Or), _), ..],
            }) => {
                let decisive = *op == Op::Or;
                let mut decided = Jumps::new();
                let mut last = first;
                for (_, next) in steps.iter() {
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
            ExprKind::Binary(Chain { first, steps: [(op, second)] })
                if op.orders().is_some() && self.scope.stages.is_empty() =>
            {
                self.comparison(first, *op, second, when)
            }
            _ => Instruction::JumpIf { when, value: self.operand(test), target: 0 },
        };
        self.scope.free(mark);
        Jumps::from_slice(&[self.emit(instruction, test.span)])
    }

    fn comparison(&mut self, left: &Expr, op: Op, right: &Expr, when: bool) -> Instruction {
        let a = self.operand(left);
        let a = self.held_across(a, right);
        Instruction::Compare { op, when, a, b: self.operand(right), target: 0 }
    }

    /// Compiles an `if`, as a statement or as a value. `compile` emits the body of one branch.
    pub(super) fn choice<Body>(
        &mut self,
        branches: &[Branch<Body>],
        mut compile: impl FnMut(&mut Self, &Body),
    ) {
        let mut done = Jumps::new();
        for (number, Branch { test, body }) in (1..).zip(branches) {
            let skips = test.as_ref().map(|test| self.jumps_if(test, false));
            compile(self, body);
            if let Some(test) = test.as_ref().filter(|_| number < branches.len()) {
                done.push(self.jump(test.span));
            }
            self.land(skips.unwrap_or_default());
        }
        self.land(done);
    }
}
