//! The ways to use oddlot: the command line, the prompt, the menu, JSON-RPC, the language server
//! and the embedding API. Each of them drives a `Session`.
//!
//! These must stay true:
//!
//! - Only the code in this folder deals with a terminal. Lower layers print and ask through the
//!   session's `Console`.
//! - This is the top layer, so no other layer imports it.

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
