//! Expressions that are worked out for each row of a table, and their parts that need not be.

use super::{Compiler, add};
use crate::lang::code::{Role, Stage, Word};
use crate::lang::instruction::Instruction;
use crate::lang::operand::Slot;
use crate::lang::syntax::ast::{Expr, Literal, RowStage};
use crate::lang::value::{ColumnReader, ops::Op};
use crate::source::Span;

impl Compiler<'_> {
    /// The rows are in `state`, which gets the result, with no register in use above it.
    pub(super) fn row_stage(
        &mut self,
        RowStage { name, value, invariants }: &RowStage,
        state: Slot,
        span: Span,
    ) {
        let [_index, row, _collected] = [(); 3].map(|()| self.scope.temporary().kept());
        let stage =
            add(&mut self.code.tables.stages, Stage { rows: state.index(), ..Stage::default() });
        let start = self.emit(Instruction::RowsStart { state, stage }, span) as usize;
        let outer = self.scope.stage.replace(stage);
        self.with_invariants(*invariants, span, |this| {
            let first_turn = this.emit(Instruction::ListStart { state, target: 0 }, span);
            let (skips, item) = match name {
                Some(_) => (Default::default(), this.operand(value)),
                None => (this.jumps_if(value, false), row),
            };
            this.emit(Instruction::Collect { state, item }, span);
            this.land(skips.into_iter().chain([first_turn]));
            this.emit(Instruction::ListNext { state, target: first_turn + 1 }, span);
        });
        self.scope.stage = outer;
        self.code.tables.stages[stage as usize].extent = start..self.here() as usize;
        match name {
            Some(name) => {
                let instruction = Instruction::WithEnd { state, name: self.operand(name) };
                self.emit(instruction, name.span)
            }
            None => self.emit(Instruction::WhereEnd { state }, span),
        };
    }

    pub(super) fn cell(&mut self, name: &str, role: Role, span: Span, to: Slot) {
        let Some(stage) = self.scope.stage else { return };
        let words = &mut self.code.tables.stages[stage as usize].words;
        let word = add(words, Word { column: ColumnReader::named(name), span, role });
        self.emit(Instruction::GetCell { to, word, stage }, span);
    }

    /// Gives a loop or a stage the registers for its invariants, which start as nothing.
    pub(super) fn with_invariants(
        &mut self,
        count: u32,
        span: Span,
        compile: impl FnOnce(&mut Self),
    ) {
        let first = Slot::variable(self.scope.mark());
        for _ in 0..count {
            let register = self.scope.temporary();
            self.set(register, Literal::Nothing, span);
        }
        self.scope.invariants.push(first);
        compile(self);
        self.scope.invariants.pop();
        if count > 0 {
            self.emit(Instruction::Clear { first, count }, span);
        }
    }

    /// It is worked out when it is first reached, since that may fail.
    pub(super) fn invariant(&mut self, number: u32, value: &Expr) -> Slot {
        let register = self.scope.invariants[self.scope.invariants.len() - 1].after(number);
        let nothing = self.constant(Literal::Nothing);
        let is_known = self.emit(
            Instruction::CompareAny {
                op: Op::NotEqual,
                when: true,
                a: register,
                b: nothing,
                target: 0,
            },
            value.span,
        );
        self.value_into(value, register);
        self.land([is_known]);
        register
    }
}
