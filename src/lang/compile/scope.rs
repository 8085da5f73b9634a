//! The registers, variables and open blocks of one procedure or top-level statement.

use super::Jumps;
use crate::lang::instruction::Guard;
use crate::lang::operand::Slot;
use crate::lang::syntax::ast::{Binding, Name};

#[derive(Default)]
pub struct RegisterScope {
    /// The first free register.
    next: usize,
    most: usize,
    /// One more than the highest register that has held a variable or a loop's state. Every later
    /// register is a temporary, which is emptied when it is read.
    pub variables: usize,
    pub has_loop: bool,
    /// The register of each variable in scope, indexed as in `Binding::Local`.
    pub locals: Vec<Slot>,
    pub loops: Vec<OpenLoop>,
    /// For each open loop or stage, the first register of its invariants.
    pub invariants: Vec<Slot>,
    pub guards: Vec<Guard>,
    /// For each open `where` or `with`, its index among the code's stages.
    pub stages: Vec<u32>,
}

#[derive(Default)]
pub struct OpenLoop {
    /// How many guards were open when the loop started.
    pub guards: usize,
    pub breaks: Jumps,
    pub continues: Jumps,
}

impl RegisterScope {
    /// Starts allocating at `register`. That register always counts as used, because the result is
    /// left in it.
    pub fn start_at(&mut self, register: usize) {
        self.next = register;
        self.most = register + 1;
    }

    pub fn most_registers(&self) -> usize {
        self.most
    }

    pub fn temporary(&mut self) -> Slot {
        self.next += 1;
        self.most = self.most.max(self.next);
        Slot::temporary(self.next - 1)
    }

    /// A mark to pass to `free`, which then releases every register that was allocated after this
    /// call.
    pub fn mark(&self) -> usize {
        self.next
    }

    pub fn free(&mut self, mark: usize) {
        self.next = mark;
    }

    /// A register for intermediate values on the way to `to`, with no register in use above it. It
    /// is `to` itself if that is the last temporary.
    pub fn scratch_for(&mut self, to: Slot) -> Slot {
        if to.is_temporary() && to.index() + 1 == self.next { to } else { self.temporary() }
    }

    pub fn declare(&mut self, name: &Name, register: Slot) {
        if let Binding::Local(place) = name.binding {
            self.locals.truncate(place as usize);
            self.locals.push(register.kept());
            self.variables = self.variables.max(register.index() + 1);
        }
    }
}
