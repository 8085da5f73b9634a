//! The registers, variables and open blocks of one procedure or top-level statement.

use super::Jumps;
use crate::language::operand::Slot;
use ecow::EcoString;
use std::collections::HashMap;

#[derive(Default)]
pub struct Scope {
    /// The first free register.
    next: usize,
    most: usize,
    /// The register of each variable in sight.
    visible: HashMap<EcoString, usize, foldhash::fast::FixedState>,
    /// Each declaration in an open block, with the register of the one that it hides.
    declared: Vec<(EcoString, Option<usize>)>,
    /// How many blocks are open; outside any, `let` makes a global.
    blocks: usize,
    pub loops: Vec<Loop>,
    /// How many blocks of `try`, `expect-error` and `transaction` are open.
    pub guards: usize,
}

#[derive(Default)]
pub struct Loop {
    /// How many guards were open at its start.
    pub guards: usize,
    pub breaks: Jumps,
    pub continues: Jumps,
}

/// Where an open block began.
pub struct Opening {
    next: usize,
    declared: usize,
}

impl Scope {
    /// That register is always there, since the result is left in it.
    #[inline]
    pub fn starting_at(register: usize) -> Self {
        Self { next: register, most: register + 1, ..Self::default() }
    }

    pub fn most_registers(&self) -> usize {
        self.most
    }

    #[inline]
    pub fn temporary(&mut self) -> Slot {
        self.next += 1;
        self.most = self.most.max(self.next);
        Slot::temporary(self.next - 1)
    }

    /// What to give `free` to take back the registers handed out from now on.
    #[inline]
    pub fn mark(&self) -> usize {
        self.next
    }

    #[inline]
    pub fn free(&mut self, mark: usize) {
        self.next = mark;
    }

    /// A register to work in on the way to `to`, with none in use above it.
    #[inline]
    pub fn scratch_for(&mut self, to: Slot) -> Slot {
        if to.is_temporary() && to.index() + 1 == self.next { to } else { self.temporary() }
    }

    pub fn declare(&mut self, name: &str, register: Slot) {
        let hidden = self.visible.insert(name.into(), register.index());
        self.declared.push((name.into(), hidden));
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.visible.get(name).copied()
    }

    pub fn is_top_level(&self) -> bool {
        self.blocks == 0
    }

    pub fn is_in_loop(&self) -> bool {
        !self.loops.is_empty()
    }

    pub fn open(&mut self) -> Opening {
        self.blocks += 1;
        Opening { next: self.next, declared: self.declared.len() }
    }

    pub fn close(&mut self, opening: Opening) {
        self.blocks -= 1;
        self.next = opening.next;
        for (name, hidden) in self.declared.drain(opening.declared..).rev() {
            match hidden {
                Some(register) => self.visible.insert(name, register),
                None => self.visible.remove(&name),
            };
        }
    }
}
