//! The ways in: the only code that sees a terminal. Each drives a session.

pub mod cli;
mod dialogue;
pub mod embed;
mod input;
mod lsp;
mod menu;
mod pager;
mod repl;
mod rpc;
mod signals;
mod terminal;
