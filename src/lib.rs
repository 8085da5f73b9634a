//! One small command language for a game inventory, a used-car lot and the game Dandelions.
//!
//! The library offers two things. [`Oddlot`] runs the language inside your program, and lets you
//! add your own commands. [`dandelions`] lets you write a strategy for the game in Rust.
//!
//! ```
//! let mut oddlot = oddlot::Oddlot::new(std::io::stdout());
//! oddlot.run("inv add arrow 12; inv remove arrow 5")?;
//! assert_eq!(oddlot.eval("inv count arrow")?.as_integer(), Some(7));
//! # Ok::<(), oddlot::Error>(())
//! ```

mod commands;
mod dice;
mod domain;
mod error;
mod formats;
mod front;
#[cfg(any(fuzzing, test))]
pub mod fuzz;
mod ide;
mod import;
mod lang;
mod limits;
mod render;
mod session;
mod state;
mod store;
mod text;

pub use domain::dandelions;
pub use front::cli::main;
pub use front::embed::{Call, Command, Error, Oddlot, Value};
pub use lang::syntax::quote;
