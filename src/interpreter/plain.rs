//! Calling a command on a line of bare words without compiling it, since it runs only once.

use super::code::Arg;
use super::{Command, Expecting, Interpreter, Presence};
use crate::syntax::Line;
use crate::value::Value;
use std::rc::Rc;

/// The arguments of a plain line. The interpreter keeps the room for the next.
#[derive(Default)]
pub struct Bound {
    pub given: Vec<Arg>,
    pub values: Vec<Value>,
}

impl Bound {
    pub fn clear(&mut self) {
        self.given.clear();
        self.values.clear();
    }
}

impl Interpreter {
    /// `None` leaves the line to the compiler: it calls a procedure, or has a mistake to explain.
    #[inline]
    pub(super) fn bind_plain(&mut self, line: Line) -> Option<(Rc<Command>, Box<Bound>)> {
        let mut words = line.words();
        let (first, mut word) = (words.next()?.node, words.next());
        let command = self.commands.find(first, word.as_ref().map(|word| word.node))?;
        if self.procedures.is_declared(first) {
            return None;
        } else if command.name.len() > first.len() {
            word = words.next();
        }
        let mut bound = self.spare.take().unwrap_or_default();
        for (param, wanted) in command.params.iter().enumerate() {
            let (least, most) = match wanted.presence {
                _ if wanted.expecting == Expecting::Rows => return None,
                Presence::Required => (1, 1),
                Presence::Optional => (0, 1),
                Presence::Rest(least) => (least, usize::MAX),
                Presence::Switch | Presence::Flag(_) | Presence::RepeatedFlag(_) => continue,
            };
            let mut count = 0;
            while let Some(given) = word.take_if(|_| count < most) {
                bound.given.push(Arg { param, value: None, span: given.span });
                bound.values.push(wanted.expecting.read(given.node));
                (word, count) = (words.next(), count + 1);
            }
            if count < least {
                return None;
            }
        }
        word.is_none().then(|| (command.clone(), bound))
    }
}
