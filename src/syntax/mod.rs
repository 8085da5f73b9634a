//! Text to a tree with spans. Nothing here knows a command.
//!
//! The parser picks each branch from the next character and never backtracks over a nested
//! part, so its time is linear and its errors are about the place that it stopped at.

pub mod ast;
mod call;
mod expression;
mod parser;
mod plain;
mod statement;
mod string;
pub mod tokens;

pub use plain::Line;
pub use statement::{Piece, check, is_keyword, statements};
pub use string::quote;
