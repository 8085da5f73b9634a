//! Expressions that are worked out for each row of a table, where bare words are columns.

use super::{Compiler, Jumps};
use crate::language::doubt::Suspicion;
use crate::language::instruction::Instruction;
use crate::language::operand::{Operand, Slot};
use crate::language::syntax::ast::{Expr, With};
use crate::language::value::{Value, ops::Op};
use crate::language::{Body, Signature};
use crate::source::Span;

pub struct RowScope {
    register: Slot,
    /// In `with`, a command that would refuse an unknown cell gives unknown. In `where` it fails.
    spreads_unknown: bool,
    /// The columns named so far.
    columns: Vec<Operand>,
    /// What the rows as a whole will settle.
    pub suspicions: Vec<(Suspicion, Span)>,
}

impl Compiler<'_> {
    /// `where`. The rows are in `state`, which gets the result, with no register in use above it.
    /// `maker` is the id of the command that they come straight from.
    pub(super) fn filter(&mut self, state: Slot, test: &Expr, maker: Option<usize>, span: Span) {
        self.each_row(state, maker, span, |this, row, kept| {
            let skips = this.unchecked_jumps_if(test, false);
            this.emit(Instruction::Append { list: kept, item: row }, span);
            this.land(skips);
        });
        self.emit(Instruction::RowsEnd { to: state, state }, span);
    }

    /// `with`, on the same terms as `filter`.
    pub(super) fn derive(&mut self, state: Slot, with: &With, maker: Option<usize>, span: Span) {
        self.each_row(state, maker, span, |this, _, cells| {
            if let Some(row) = &mut this.row {
                row.spreads_unknown = true;
            }
            let item = this.checked_operand(&with.value);
            this.emit(Instruction::Append { list: cells, item }, span);
        });
        let name = match with.name.word() {
            Some(word) => self.word(word, with.name.span, Into::into),
            None => self.operand(&with.name),
        };
        self.emit(Instruction::ColumnEnd { to: state, state, name }, with.name.span);
    }

    /// `turn` is given the registers of the row and of a list to collect in. They stay in use.
    fn each_row(
        &mut self,
        state: Slot,
        maker: Option<usize>,
        span: Span,
        turn: impl FnOnce(&mut Self, Slot, Slot),
    ) {
        let _index = self.scope.temporary();
        let row = self.scope.temporary().kept();
        let kept = self.scope.temporary().kept();
        // This is replaced once the columns are known.
        let start = self.emit(Instruction::Leave, span);
        let first_turn = self.emit(Instruction::ListStart { state, target: 0 }, span);
        let target = self.here();
        let outer = self.row.replace(RowScope {
            register: row,
            spreads_unknown: false,
            columns: Vec::new(),
            suspicions: Vec::new(),
        });
        turn(self, row, kept);
        let Some(RowScope { columns: named, suspicions, .. }) =
            std::mem::replace(&mut self.row, outer)
        else {
            unreachable!("what takes the row away puts it back")
        };
        let columns = self.add_operands(&named);
        self.code.instructions[start as usize] = Instruction::RowsStart { state, columns };
        self.land([first_turn]);
        self.emit(Instruction::ListNext { state, target }, span);
        for (suspicion, span) in suspicions {
            if let Some(maker) = maker.filter(|_| self.findings.is_checking)
                && let Ok(heading) =
                    Value::table(&self.vocabulary.columns(maker), Vec::<Vec<Value>>::new())
                && let Some(warning) = suspicion.about(&heading)
            {
                self.findings.warn(warning.at(span).within(self.source));
            }
            self.doubt(suspicion, state, span);
        }
    }

    /// The jumps that skip a call on an unknown cell which the command would refuse.
    pub(super) fn skips_if_unknown(&mut self, command: &Signature, given: &[Operand]) -> Jumps {
        let mut skips = Jumps::new();
        let spreads_unknown = self.row.as_ref().is_some_and(|row| row.spreads_unknown);
        if !spreads_unknown || matches!(command.body, Body::Hosted) {
            return skips;
        }
        for &Operand { slot, param, span } in given {
            if !slot.is_constant()
                && (command.params[param as usize].check)(&Value::Nothing).is_err()
            {
                let b = self.constant(Value::Nothing);
                let is_unknown =
                    Instruction::Holds { op: Op::Equal, when: true, a: slot.kept(), b, target: 0 };
                skips.push(self.emit(is_unknown, span));
            }
        }
        skips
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
        // A sign, a number or a letter or two is near to too many names.
        if let Some(row) = &mut self.row
            && name.len() > 2
            && name.starts_with(char::is_alphabetic)
        {
            row.suspicions.push((Suspicion::Misspelt(name.into()), span));
        }
        let to = self.copied(word, span);
        self.cell(name, true, span, to);
        to
    }

    fn cell(&mut self, name: &str, is_optional: bool, span: Span, to: Slot) {
        if let Some(RowScope { register: row, .. }) = self.row {
            let field = self.field(name);
            self.emit(Instruction::Cell { is_optional, to, row, field }, span);
        }
    }
}
