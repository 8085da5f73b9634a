//! The language by itself: one grammar, one binder, one evaluator.
//!
//! `syntax` reads a statement, `compiler` turns it into `code`, and `machine` runs that. Nothing
//! here knows a domain, a store, a file or a terminal: commands come from a `Vocabulary`, and
//! every effect goes through a `Host`.

mod binder;
mod code;
mod compiler;
mod definitions;
mod doubt;
mod instruction;
mod machine;
mod operand;
mod signature;
pub mod syntax;
pub mod value;

pub use binder::Binder;
pub use code::Code;
pub use compiler::{Findings, compile};
pub use definitions::{Definitions, SCRIPT_VARIABLES};
pub use machine::{Host, Machine, Stretch, call_procedure, execute};
pub use signature::{Arguments, Body, Expecting, Param, Presence, Shortcut, Signature, Vocabulary};
