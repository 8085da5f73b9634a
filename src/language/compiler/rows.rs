//! Expressions that are worked out for each row of a table, where bare words are columns.

use super::Compiler;
use crate::language::code::{Instruction, Operand, Slot};
use crate::language::syntax::ast::Expr;
use crate::source::Span;

pub struct Row {
    register: Slot,
    /// The columns named so far.
    columns: Vec<Operand>,
}

impl Compiler<'_> {
    /// `where`. The rows are in `state`, with no register in use above it.
    pub(super) fn filter(&mut self, state: Slot, test: &Expr, span: Span, to: Slot) {
        let mark = self.scope.mark();
        let [_index, row, kept] = [(); 3].map(|()| self.scope.temporary().kept());
        // This is replaced once the columns are known.
        let start = self.emit(Instruction::Leave, span);
        let first_turn = self.emit(Instruction::ListStart { state, target: 0 }, span);
        let target = self.here();
        let outer = self.row.replace(Row { register: row, columns: Vec::new() });
        let skips = self.unchecked_jumps_if(test, false);
        let named = std::mem::replace(&mut self.row, outer).map_or(Vec::new(), |row| row.columns);
        let columns = self.run_of(&named);
        self.code.instructions[start as usize] = Instruction::RowsStart { state, columns };
        self.emit(Instruction::Append { list: kept, item: row }, span);
        self.land(skips);
        self.land([first_turn]);
        self.emit(Instruction::ListNext { state, target }, span);
        self.emit(Instruction::RowsEnd { to, state }, span);
        self.scope.free(mark);
    }

    pub(super) fn column(&mut self, name: &str, span: Span, to: Slot) {
        let slot = self.word(name, span, Into::into);
        if let Some(row) = &mut self.row {
            row.columns.push(Operand { slot, param: 0, span });
        }
        self.cell(name, false, span, to);
    }

    /// A command's bare argument is the cell if there is such a column, and otherwise `word`.
    pub(super) fn cell_or(&mut self, name: &str, word: Slot, span: Span) -> Slot {
        let to = self.copied(word, span);
        self.cell(name, true, span, to);
        to
    }

    fn cell(&mut self, name: &str, is_optional: bool, span: Span, to: Slot) {
        if let Some(Row { register: row, .. }) = self.row {
            let field = self.field(name);
            self.emit(Instruction::Cell { is_optional, to, row, field }, span);
        }
    }
}
