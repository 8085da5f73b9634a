//! Parses text into a syntax tree with spans.
//!
//! `tokens` has the nom parsers for words, numbers and signs. The other files combine them by
//! recursive descent.
//!
//! These invariants must hold:
//!
//! - The parser knows no command, so a statement's tree depends only on its text.
//! - The parser never backtracks. Its time is therefore linear, and it can ask a pipe for each line
//!   only when a statement needs that line.
//! - After a mistake, the parser leaves an error node in the tree and continues. It reports at most
//!   one error for each statement.
//! - Nesting is limited by `limits::NESTING`, so that code which recurses over the tree cannot
//!   overflow the stack.
//! - `simple` gives the same words as the full parser would, or gives up.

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
