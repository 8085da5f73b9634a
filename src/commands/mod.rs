//! The built-in commands. Each command reads its arguments, calls a domain, and returns a value.
//!
//! These must stay true:
//!
//! - A command is declared once. Its help, its completions and its entry in the reference page all
//!   come from that declaration.
//! - Every flag has a line of help, and every section has a topic in `help`.
//! - The columns that a command declares have the types of the cells that it returns.
//! - A command changes the state only through the workspace and its ledger, so that the change can
//!   be saved and undone.

mod car;
mod data;
mod game;
mod heading;
mod help;
mod inventory;
mod keywords;
mod library;
mod session;
mod store;
mod types;

pub use car::CAR_LOT;
pub use game::shorthand;
pub use help::manual;
pub use types::{Apr, DayArgument, Percent};

use crate::session::{Commands, Session};

pub fn all() -> Commands {
    let mut all = Commands::default();
    all.add("Inventory", inventory::commands());
    car::add_to(&mut all);
    game::add_to(&mut all);
    library::add_to(&mut all);
    all.add("Saving", data::commands());
    all.add("Saving", store::commands());
    all.add("Session", session::commands());
    all.add("Session", [help::command()]);
    all.add("Language", keywords::all());
    all
}

/// Prints the notes and warnings that follow the first line of an import's summary.
fn tell_of_import(oddlot: &mut Session, notes: &[String], warnings: &[String]) {
    for note in notes {
        oddlot.note(&format!("  {note}"));
    }
    for warning in warnings {
        oddlot.warn(warning);
    }
}
