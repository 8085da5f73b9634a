//! The declarations of the built-in commands. Each reads its arguments, calls a domain, and
//! returns a value.

mod analysis;
mod car;
mod car_books;
mod car_changes;
mod car_deals;
mod car_decode;
mod car_files;
mod car_flags;
mod car_history;
mod car_names;
mod car_offer;
mod car_print;
mod car_reports;
mod car_upkeep;
mod dealer;
mod game;
mod help;
mod inventory;
mod keywords;
mod lessons;
mod library;
mod players;
mod session;
mod store;
mod tournament;
mod types;

pub use game::bare_move;
pub use help::manual;

use crate::session::{Commands, Session};

pub const CAR_LOT: &str = "Car lot";

pub fn all() -> Commands {
    let mut all = Commands::default();
    all.add("Inventory", inventory::commands());
    all.add(CAR_LOT, car_changes::commands());
    all.add(CAR_LOT, car::commands());
    all.add(CAR_LOT, car_upkeep::commands());
    all.add(CAR_LOT, car_deals::commands());
    all.add(CAR_LOT, car_print::commands());
    all.add(CAR_LOT, car_reports::commands());
    all.add(CAR_LOT, [car_books::command()]);
    all.add(CAR_LOT, dealer::commands());
    all.add(CAR_LOT, [car_history::command(), car_decode::command()]);
    all.add(CAR_LOT, car_files::commands());
    all.add("Dandelions", game::commands());
    all.add("Dandelions", lessons::commands());
    all.add("Dandelions", analysis::commands());
    all.add("Dandelions", [tournament::command()]);
    library::add_to(&mut all);
    all.add("Saving", store::commands());
    all.add("Session", session::commands());
    all.add("Session", [help::command()]);
    all.add("Language", keywords::all());
    all
}

/// What follows the first line of an import's summary.
fn tell_of_import(oddlot: &mut Session, notes: &[String], warnings: &[String]) {
    for note in notes {
        oddlot.console.note(&format!("  {note}"));
    }
    for warning in warnings {
        oddlot.warn(warning);
    }
}
