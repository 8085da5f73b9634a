//! Text to a tree with spans. Nothing here knows a command.
//!
//! The parser picks each branch from the next character and never backtracks over a nested
//! part, so its time is linear and its errors are about the place that it stopped at.

pub mod ast;
mod call;
mod characters;
mod context;
mod cursor;
mod expression;
mod nesting;
mod noting;
mod outline;
mod parser;
mod reader;
mod recovery;
mod statement;
mod string;
mod unreserved;

pub use ast::Arena;
pub use context::Unread;
pub use cursor::Cursor;
pub use nesting::Nesting;
pub use outline::{Class, Declaration, DeclarationKind, Outline};
pub use reader::{Reader, check};
pub use recovery::errors;
pub use string::quote;
