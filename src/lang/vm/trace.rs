//! The line that `--trace` prints for a call.

use super::registers::Registers;
use crate::lang::instruction::Instruction;
use crate::lang::syntax::quote;
use crate::lang::value::Value;
use crate::lang::{Definitions, Expecting, Presence};
use std::fmt::{self, Write};

/// A longer value is cut short at this many bytes, so that a table does not fill the log.
const LONGEST: usize = 200;

impl Registers<'_> {
    /// Writes out the call that `instruction` is about to make. The argument values appear as they
    /// would be typed.
    pub fn spell_call(&self, instruction: Instruction, definitions: &Definitions) -> String {
        let mut words = Vec::new();
        match instruction {
            Instruction::Invoke { command, arguments, .. } => {
                let command = &self.code.commands[usize::from(command)];
                words.push(command.name.into());
                for given in self.code.operands(arguments) {
                    let (param, value) =
                        (&command.params[usize::from(given.param)], spell(self.get(given.slot)));
                    match param.presence {
                        Presence::Switch => words.push(param.name.into()),
                        _ if param.is_flag() => words.extend([param.name.into(), value]),
                        _ if given.param == 0 && param.expecting == Expecting::Rows => {
                            words.insert(0, value + " |")
                        }
                        _ => words.push(value),
                    }
                }
            }
            Instruction::Call { procedure, first, count, .. } => {
                words.push(definitions.procedures.keys()[procedure as usize].to_string());
                words.extend((0..count).map(|index| spell(self.get(first.after(index)))));
            }
            _ => unreachable!("`Trace` comes before a call"),
        }
        words.join(" ")
    }
}

fn spell(value: &Value) -> String {
    let mut start = Start(String::new());
    let outcome = match value {
        Value::Text(text) => {
            start.write_str(&quote(&text[..text.floor_char_boundary(LONGEST + 4)]))
        }
        other => write!(start, "{}", other.literal()),
    };
    if outcome.is_err() { start.0 + "…" } else { start.0 }
}

/// Keeps the first `LONGEST` bytes that are written to it. It then fails, which stops the
/// formatting.
struct Start(String);

impl Write for Start {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let fits = text.floor_char_boundary(LONGEST - self.0.len());
        self.0 += &text[..fits];
        if fits == text.len() { Ok(()) } else { Err(fmt::Error) }
    }
}
