//! Chooses the short cut for each instruction.

use super::code::{Code, Home, PathStep, Place};
use super::instruction::Instruction;
use super::operand::Slot;
use super::short::{Register, Root, Short, ShortStep, ShortValue};
use super::value::ops::Op;
use super::value::{Small, Value};

impl Code {
    /// Makes the short cuts of the instructions from `start` on.
    pub(super) fn add_short_cuts(&mut self, start: usize) {
        if self.mode.is_plain {
            return;
        }
        self.short_cuts.resize(start, Short::None);
        for index in start..self.instructions.len() {
            let short = self
                .short_cut_of_two(index)
                .or_else(|| self.short_cut(index))
                .unwrap_or(Short::None);
            self.short_cuts.push(short);
        }
    }

    /// A short cut that fuses the instruction at `index` with the next. The second instruction
    /// keeps its own short cut, for the cases that the fused form does not cover.
    fn short_cut_of_two(&self, index: usize) -> Option<Short> {
        let whole = |slot| {
            if let &Value::Int(int) = self.constant(slot)? { u32::try_from(int).ok() } else { None }
        };
        match self.instructions[index..] {
            [
                Instruction::Binary { op: Op::Remainder, to, a, b, .. },
                Instruction::Compare {
                    op: op @ (Op::Equal | Op::NotEqual),
                    when,
                    a: tested,
                    b: rest,
                    target,
                },
                ..,
            ] if to == tested && to.is_temporary() => {
                let divisor = whole(b).filter(|&divisor| divisor > 0)?;
                Some(Short::HasRemainder {
                    when: when == (op == Op::Equal),
                    a: register(a)?,
                    divisor,
                    rest: whole(rest)?,
                    target,
                })
            }
            _ => None,
        }
    }

    fn short_cut(&self, index: usize) -> Option<Short> {
        // All three of a loop's registers must fit in a `Register`.
        let state_of = |state: Slot| register(state.after(2)).and(register(state));
        Some(match self.instructions[index] {
            Instruction::Move { to, from } => match self.constant(from) {
                Some(&Value::Int(int)) => Short::SetInt { to: register(to)?, int },
                _ if from.is_temporary() => {
                    Short::Move { to: register(to)?, from: register(from)? }
                }
                _ => Short::Copy { to: register(to)?, from: given(from)? },
            },
            Instruction::GetGlobal { to, global } => {
                Short::GetGlobal { to: register(to)?, global: global.try_into().ok()? }
            }
            Instruction::GetIndex { to, whole, key } if !whole.is_temporary() => {
                let (to, whole) = (register(to)?, register(whole)?);
                match self.part(PathStep::Key(key))? {
                    ShortStep::Key(key) => Short::GetIndex { to, whole, key },
                    part => Short::Load1 { to, root: Root::Register(whole), part },
                }
            }
            Instruction::GetField { to, whole, field } => Short::GetField {
                spends: whole.is_temporary(),
                to: register(to)?,
                whole: register(whole)?,
                field: field.try_into().ok()?,
            },
            Instruction::SetIndex { whole, key, value } => {
                let (whole, value) = (register(whole)?, given(value)?);
                match self.part(PathStep::Key(key))? {
                    ShortStep::Key(key) => Short::SetIndex { whole, key, value },
                    part => Short::Store1 { root: Root::Register(whole), part, value },
                }
            }
            Instruction::SetField { whole, field, value } => Short::SetField {
                whole: register(whole)?,
                field: field.try_into().ok()?,
                value: given(value)?,
            },
            Instruction::Load { to, place } => match self.path(place)? {
                (root, &[only]) => Short::Load1 { to: register(to)?, root, part: self.part(only)? },
                (root, &[first, second]) => Short::Load2 {
                    to: register(to)?,
                    root,
                    parts: [self.part(first)?, self.part(second)?],
                },
                _ => return None,
            },
            Instruction::Store { place, value } => match self.path(place)? {
                (root, []) => Short::Store0 { root, value: given(value)? },
                (root, &[only]) => {
                    Short::Store1 { root, part: self.part(only)?, value: given(value)? }
                }
                (root, &[first, second]) => Short::Store2 {
                    value: register(value)?,
                    root,
                    parts: [self.part(first)?, self.part(second)?],
                },
                _ => return None,
            },
            Instruction::Take { value, .. } => Short::Take { value: register(value)? },
            Instruction::Append { list, item } => {
                Short::Append { list: register(list)?, item: given(item)? }
            }
            Instruction::Binary { op, to, a, b, .. } if op.is_arithmetic() => {
                self.arithmetic(op, register(to)?, a, b)?
            }

            Instruction::Jump { target } => Short::Jump { target },
            Instruction::JumpIf { when, value, target } => {
                Short::JumpIf { when, value: register(value)?, target }
            }
            Instruction::Compare { op, when, a, b, target } => {
                self.comparison(op, when, a, b, target)?
            }
            // If a `while` starts with a comparison, repeat the comparison at the end of the loop.
            // That saves a jump on each turn.
            Instruction::Loop { target } => match self.instructions[target as usize] {
                Instruction::Compare { op, when, a, b, target: exit }
                    if exit as usize == index + 1
                        && let Some(short) = self.comparison(op, !when, a, b, target + 1) =>
                {
                    short
                }
                _ => Short::Jump { target },
            },
            Instruction::RangeStart { state, target } => {
                Short::RangeStart { state: state_of(state)?, target }
            }
            Instruction::RangeNext { state, target } => {
                Short::RangeNext { state: state_of(state)?, target }
            }
            Instruction::ListNext { state, target } => {
                Short::ListNext { state: state_of(state)?, target }
            }
            Instruction::Show { value } => Short::Show { value: register(value)? },
            Instruction::Call { procedure, first, count, .. } => Short::Call {
                first: register(first)?,
                count: count.try_into().ok()?,
                procedure,
                next: index as u32 + 1,
            },
            Instruction::Return { has_result, value } => Short::Return {
                has_result,
                variables: self.variables.try_into().ok()?,
                value: given(value)?,
            },
            _ => return None,
        })
    }

    fn arithmetic(&self, op: Op, to: Register, left: Slot, right: Slot) -> Option<Short> {
        let is_swapped = left.is_constant() && matches!(op, Op::Add | Op::Multiply);
        let (left, right) = if is_swapped { (right, left) } else { (left, right) };
        let any = Short::Arithmetic { op, to, a: given(left)?, b: given(right)? };
        let Some(a) = register(left) else { return Some(any) };
        let Some(constant) = self.constant(right) else {
            let b = register(right)?;
            return Some(match op {
                Op::Add => Short::Add { to, a, b },
                Op::Subtract => Short::Subtract { to, a, b },
                Op::Multiply => Short::Multiply { to, a, b },
                Op::Divide => Short::Divide { to, a, b },
                _ => Short::Remainder { to, a, b },
            });
        };
        let Small { digits: b, places } = Small::of(constant)?;
        let divisor = u32::try_from(b).ok().filter(|&b| b > 0);
        Some(match (op, constant, divisor) {
            (Op::Multiply, Value::Decimal(_), _) => {
                Short::MultiplyDecimal { to, a, places: places as u8, digits: b }
            }
            (_, Value::Decimal(_), _) => any,
            (Op::Add, ..) => Short::AddInt { to, a, b },
            (Op::Subtract, ..) => Short::AddInt { to, a, b: b.checked_neg()? },
            (Op::Multiply, ..) => Short::MultiplyInt { to, a, b },
            (Op::Divide, _, Some(b)) if b.is_power_of_two() => {
                Short::DivideByPower { to, a, power: b.ilog2() as u8 }
            }
            (Op::Divide, _, Some(b)) => Short::DivideInt { to, a, b },
            (_, _, Some(divisor)) if divisor.is_power_of_two() => {
                Short::RemainderByPower { to, a, mask: b - 1 }
            }
            (_, _, Some(b)) => Short::RemainderInt { to, a, b },
            _ => any,
        })
    }

    fn comparison(
        &self,
        op: Op,
        when: bool,
        left: Slot,
        right: Slot,
        target: u32,
    ) -> Option<Short> {
        use Op::*;
        // Fold `when` into the operator. For integers, a comparison is false exactly when its
        // opposite is true.
        let op = match (op, when) {
            (Equal, true) | (NotEqual, false) => Equal,
            (NotEqual, true) | (Equal, false) => NotEqual,
            (Less, true) | (GreaterOrEqual, false) => Less,
            (LessOrEqual, true) | (Greater, false) => LessOrEqual,
            (Greater, true) | (LessOrEqual, false) => Greater,
            (GreaterOrEqual, true) | (Less, false) => GreaterOrEqual,
            _ => return None,
        };
        let a = register(left)?;
        Some(match (op, self.constant(right)) {
            (Equal, None) => Short::Equal { a, b: register(right)?, target },
            (NotEqual, None) => Short::Unequal { a, b: register(right)?, target },
            (Less, None) => Short::Less { a, b: register(right)?, target },
            (LessOrEqual, None) => Short::LessOrEqual { a, b: register(right)?, target },
            (Greater, None) => Short::Less { a: register(right)?, b: a, target },
            (_, None) => Short::LessOrEqual { a: register(right)?, b: a, target },
            (Equal, Some(&Value::Int(b))) => Short::EqualToInt { a, b, target },
            (NotEqual, Some(&Value::Int(b))) => Short::UnequalToInt { a, b, target },
            (Less, Some(&Value::Int(b))) => Short::LessThanInt { a, b, target },
            (LessOrEqual, Some(&Value::Int(b))) => {
                Short::LessThanInt { a, b: b.checked_add(1)?, target }
            }
            (Greater, Some(&Value::Int(b))) => Short::MoreThanInt { a, b, target },
            (_, Some(&Value::Int(b))) => Short::MoreThanInt { a, b: b.checked_sub(1)?, target },
            (Equal | NotEqual, Some(_)) => {
                let b = right.index().try_into().ok()?;
                Short::EqualToConstant {
                    when: op == Equal,
                    spends: left.is_temporary(),
                    a,
                    b,
                    target,
                }
            }
            _ => return None,
        })
    }

    fn constant(&self, slot: Slot) -> Option<&Value> {
        slot.is_constant().then(|| &self.constants[slot.index()])
    }

    fn path(&self, place: u32) -> Option<(Root, &[PathStep])> {
        let Place { variable, steps, .. } = &self.tables.places[place as usize];
        let root = match *variable {
            Home::Register(slot) => Root::Register(register(slot)?),
            Home::Global(global) => Root::Global(global.try_into().ok()?),
        };
        Some((root, steps))
    }

    fn part(&self, step: PathStep) -> Option<ShortStep> {
        Some(match step {
            PathStep::Field(field) => ShortStep::Field(field.try_into().ok()?),
            PathStep::Key(key) if let Some(&Value::Int(index)) = self.constant(key) => {
                ShortStep::Index(index.try_into().ok()?)
            }
            PathStep::Key(key) => ShortStep::Key(register(key)?),
        })
    }
}

fn register(slot: Slot) -> Option<Register> {
    slot.index().try_into().ok().filter(|_| !slot.is_constant())
}

fn given(slot: Slot) -> Option<ShortValue> {
    if slot.is_constant() {
        slot.index().try_into().ok().map(ShortValue::Constant)
    } else {
        register(slot).map(ShortValue::Register)
    }
}
