//! The declarations of the built-in commands. Each reads its arguments, calls a domain, and
//! returns a value.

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

/// What follows the first line of an import's summary.
fn tell_of_import(oddlot: &mut Session, notes: &[String], warnings: &[String]) {
    for note in notes {
        oddlot.note(&format!("  {note}"));
    }
    for warning in warnings {
        oddlot.warn(warning);
    }
}
