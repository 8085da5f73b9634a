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
