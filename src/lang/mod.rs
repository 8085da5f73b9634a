//! The language: its syntax, checks, compiler, machine and values.
//!
//! `syntax` parses a statement, `resolve` binds its names and checks its types, and `lint` finds
//! likely mistakes. `compile` then turns the statement into `Code`, which `vm` runs.
//!
//! These invariants must hold:
//!
//! - Nothing here knows a domain, a store, a file or a terminal. Commands come from a `Vocabulary`,
//!   and every effect goes through a `Host`.
//! - No optimisation is visible. With `Mode::is_plain`, a program prints the same output and leaves
//!   the same variables and state.
//! - Errors come from the general form of an instruction. A short cut or a formula either gives the
//!   same result or leaves the work to the general form.

mod code;
mod compile;
mod definitions;
mod diagnostic;
mod formula;
mod instruction;
mod lint;
mod mode;
mod operand;
pub mod resolve;
mod short;
mod shorten;
mod signature;
pub mod stream;
pub mod syntax;
pub mod value;
mod vm;

pub use code::Code;
pub use compile::Compiler;
pub use definitions::{Definitions, SCRIPT_VARIABLES};
pub use mode::Mode;
pub use signature::{
    ArgumentList, Arguments, Body, CellFunction, Effects, Expecting, Glossary, Param, Presence,
    ProcedureHeader, Returns, Signature, Vocabulary,
};
pub use vm::{Host, Machine, Savepoint, call_procedure, execute};
