//! One small command language for a game inventory, a used-car lot and the game Dandelions.
//!
//! The library offers two things: [`Oddlot`], to run the language inside a program and give it
//! commands of one's own, and [`dandelions`], to write a strategy in Rust.
//!
//! ```
//! let mut oddlot = oddlot::Oddlot::new(std::io::stdout());
//! oddlot.run("inv add arrow 12; inv remove arrow 5")?;
//! assert_eq!(oddlot.eval("inv count arrow")?.as_integer(), Some(7));
//! # Ok::<(), oddlot::Error>(())
//! ```

mod cli;
mod commands;
pub mod dandelions;
mod dialogue;
mod dice;
mod embed;
mod error;
mod exchange;
mod files;
#[cfg(any(fuzzing, test))]
pub mod fuzz;
mod interpreter;
mod inventory;
mod language;
mod limits;
mod lot;
mod menu;
mod record;
mod render;
mod repl;
mod source;
mod state;
mod store;
mod terminal;
mod text;

use language::{syntax, value};

pub use cli::main;
pub use embed::{Call, Command, Error, Oddlot, Value};
pub use syntax::quote;
