//! Assignments. One that builds on its own target, such as `$r.log = $r.log + "…"`, is compiled so
//! that the machine can extend the value in place.

use super::{Compiler, add};
use crate::language::code::{Home, PathStep, Place};
use crate::language::instruction::{Growth, Instruction};
use crate::language::operand::Slot;
use crate::language::syntax::Arena;
use crate::language::syntax::ast::{self, Expr, ExprKind, Led, Literal, Stage};
use crate::language::value::{Value, ops::Op};
use crate::language::{Body, Expecting, Shortcut};
use crate::source::Span;
use smallvec::SmallVec;

/// How a value is made from one that may be the target's own.
enum Building<'e> {
    Add(&'e Expr<'e>, &'e Expr<'e>),
    AddSeveral(&'e Led<'e, (Op, Expr<'e>)>),
    Text(&'e Expr<'e>, &'e [Expr<'e>]),
    Append(&'e Expr<'e>, &'e Expr<'e>),
    /// By any other command that works in place.
    Command,
}

impl Compiler<'_> {
    pub(super) fn assignment(&mut self, target: &ast::Variable, value: &Expr) {
        let variable = self.variable(&target.name);
        let building = self.building(target.name.node, value);
        let whole = target.name.span.to(value.span);
        if let (Home::Register(own), []) = (variable, target.path)
            && !(self.is_borrowed(own) && self.runs_code(value))
        {
            let is_own =
                |expr: &Expr| matches!(expr.node, ExprKind::Variable(read) if read.path.is_empty());
            match building {
                None => return self.checked_into(value, own),
                Some(Building::Add(first, more)) if is_own(first) => {
                    return self.operation(Op::Add, own, more, whole, own);
                }
                Some(Building::Append(list, item)) if is_own(list) => {
                    let item = self.argument(item, Expecting::Value);
                    self.emit(Instruction::Append { list: own, item }, whole);
                    return;
                }
                _ => {}
            }
        }
        let steps = target.path.iter().map(|step| self.step(step, value)).collect();
        let place = Place { variable, name: target.name.span, steps };
        let place = add(&mut self.code.tables.places, place);
        let span =
            target.path.last().map_or(target.name.span, |last| target.name.span.to(last.span));
        let value = match building {
            Some(building) => self.build(building, value, place, whole),
            None => self.checked_operand(value),
        };
        self.store(place, value, span);
    }

    /// `$x += 1` is `$x = $x + 1`, but a computed step of the target is worked out only once.
    pub(super) fn update(&mut self, target: &ast::Variable, op: Op, amount: &Expr, span: Span) {
        let arena = Arena::new();
        let opening = self.scope.open();
        let mut path = SmallVec::<[Expr; 4]>::from_slice(target.path);
        for (index, step) in path.iter_mut().enumerate() {
            if self.runs_code(step) {
                // No script can spell this name.
                let name = ast::Name { node: arena.alloc_str(&index.to_string()), span: step.span };
                let key = self.scope.temporary();
                self.value_into(step, key);
                self.scope.declare(name.node, key);
                step.node = ExprKind::Variable(arena.alloc(ast::Variable { name, path: &[] }));
            }
        }
        let target = ast::Variable { name: target.name, path: &path };
        let read = target.name.span.to(path.last().map_or(target.name.span, |last| last.span));
        let first = Expr { node: ExprKind::Variable(&target), span: read };
        let chain = Led { first, steps: &[(op, *amount)] };
        self.assignment(&target, &Expr { node: ExprKind::Chain(&chain), span });
        self.scope.close(opening);
    }

    fn step(&mut self, step: &Expr, value: &Expr) -> PathStep {
        if let ExprKind::Literal(Literal::Text(name)) = step.node {
            return PathStep::Field(self.field(name));
        }
        let key = self.operand(step);
        PathStep::Key(self.held_across(key, value))
    }

    fn store(&mut self, place: u32, value: Slot, span: Span) {
        let Place { variable, steps, .. } = &self.code.tables.places[place as usize];
        let instruction = match (*variable, &steps[..]) {
            (Home::Register(to), []) => Instruction::Move { to, from: value },
            (Home::Global(global), []) => Instruction::SetGlobal { global, from: value },
            (Home::Register(whole), &[PathStep::Key(key)]) => {
                Instruction::SetIndex { whole, key, value }
            }
            (Home::Register(whole), &[PathStep::Field(field)]) => {
                Instruction::SetField { whole, field, value }
            }
            _ => Instruction::Store { place, value },
        };
        self.emit(instruction, span);
    }

    /// It is enough that `value` starts from the same variable: whether that is the very value
    /// that the target holds is seen when it runs.
    fn building<'e>(&self, name: &str, value: &'e Expr<'e>) -> Option<Building<'e>> {
        let is_own =
            |expr: &Expr| matches!(expr.node, ExprKind::Variable(read) if read.name.node == name);
        let (command, subject, arguments) = match value.node {
            ExprKind::Chain(chain @ Led { first, steps }) if is_own(first) => {
                let may_join = |(op, operand): &(Op, Expr)| *op == Op::Add && !is_number(operand);
                return match steps {
                    [(Op::Add, more)] => Some(Building::Add(first, more)),
                    _ => steps.iter().all(may_join).then_some(Building::AddSeveral(chain)),
                };
            }
            ExprKind::Interpolation([first, rest @ ..]) if is_own(first) => {
                return Some(Building::Text(first, rest));
            }
            ExprKind::Call(words) => {
                let (command, arguments) = self.command(words)?;
                let (subject, arguments) = arguments.split_first()?;
                (command, subject, arguments)
            }
            ExprKind::Pipeline(Led { first, steps: [Stage::Call(words)] }) => {
                let (command, arguments) = self.command(words)?;
                (command, first, arguments)
            }
            _ => return None,
        };
        match (command.shortcut, arguments) {
            _ if !is_own(subject) => None,
            (Some(Shortcut::Append), [item]) if !matches!(item.node, ExprKind::Flag(_)) => {
                Some(Building::Append(subject, item))
            }
            _ => matches!(command.body, Body::InPlace(_)).then_some(Building::Command),
        }
    }

    fn build(&mut self, building: Building, expr: &Expr, place: u32, whole: Span) -> Slot {
        let value = self.scope.temporary();
        let (growth, more) = match building {
            Building::Add(first, more) => {
                self.value_into(first, value);
                let slot = self.checked_operand(more);
                self.restore(place, value, first, more);
                (Growth::Add, slot)
            }
            Building::Append(list, item) => {
                self.value_into(list, value);
                let slot = self.argument(item, Expecting::Value);
                if let ExprKind::Call(_) = expr.node {
                    self.restore(place, value, list, item);
                }
                (Growth::Append, slot)
            }
            Building::AddSeveral(Led { first, steps }) => {
                self.value_into(first, value);
                let nothing = self.constant(Value::Nothing);
                let gathered = self.copied(nothing, expr.span);
                for (_, operand) in *steps {
                    let more = self.checked_operand(operand);
                    self.emit(
                        Instruction::Gather { sum: value, more },
                        first.span.to(operand.span),
                    );
                    self.scope.free(gathered.index() + 1);
                }
                (Growth::Gathered, gathered)
            }
            Building::Text(first, rest) => {
                let start = self.part_of_text(first);
                self.copy(value, start, first.span);
                let more = self.scope.temporary();
                self.text(rest, expr.span, more);
                (Growth::Text, more)
            }
            Building::Command => {
                self.calls_into(expr, value, Some(place));
                return value;
            }
        };
        let is_variable = self.code.tables.places[place as usize].steps.is_empty();
        let span = if is_variable { whole } else { expr.span };
        self.emit(Instruction::Grow { growth, value, more, place }, span);
        value
    }

    /// In `$x = $x + (f)`, what `f` assigns to `$x` is dropped even if the addition then fails.
    fn restore(&mut self, place: u32, value: Slot, first: &Expr, more: &Expr) {
        let is_plain = matches!(first.node, ExprKind::Variable(read) if read.path.is_empty());
        if is_plain
            && self.code.tables.places[place as usize].steps.is_empty()
            && self.runs_code(more)
        {
            self.store(place, value.kept(), first.span);
        }
    }
}

/// Whether `expr` is plainly a number, which no text or list can be added to.
fn is_number(expr: &Expr) -> bool {
    match expr.node {
        ExprKind::Literal(Literal::Int(_) | Literal::Decimal(_)) | ExprKind::Negate(_) => true,
        ExprKind::Chain(chain) => {
            chain.steps.iter().any(|(op, _)| op.is_arithmetic() && *op != Op::Add)
        }
        _ => false,
    }
}
