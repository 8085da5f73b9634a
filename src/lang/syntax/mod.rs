//! Text to a tree with spans. Nothing here knows a command.
//!
//! `tokens` has the nom parsers of words, numbers and signs, and the other files put those together
//! by recursive descent. The parser never goes back, so its time is linear, and it can ask a pipe
//! for each next line when it needs one. After a mistake it goes on, with an error node in the tree.

pub mod ast;
mod call;
mod expression;
mod parser;
mod simple;
mod statement;
mod string;
#[cfg(test)]
mod tests;
mod tokens;

pub use ast::Arena;
pub use parser::{Class, Parser, check_lines};
pub use simple::{SimpleCall, SimpleWord, next_statement_at};
pub use string::quote;
pub use tokens::is_variable_name;
