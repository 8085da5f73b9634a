//! The language by itself.
//!
//! `syntax` parses a statement, `resolve` binds its names and checks its types, `lint` finds its slips,
//! `compile` turns it into `code`, and `vm` runs that. Nothing here knows a domain, a store, a file or a terminal:
//! commands come from a `Vocabulary`, and every effect goes through a `Host`.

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
    ArgumentList, Arguments, Body, CellFunction, Effects, Expecting, Param, Presence,
    ProcedureHeader, Returns, Signature, Vocabulary,
};
pub use vm::{Host, Machine, Savepoint, call_procedure, execute};
