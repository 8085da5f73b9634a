//! The `game` commands.

mod analysis;
mod lessons;
mod play;
mod players;
mod tournament;

pub use play::bare_move;

use crate::session::Commands;

const DANDELIONS: &str = "Dandelions";

pub fn add_to(all: &mut Commands) {
    all.add(DANDELIONS, play::commands());
    all.add(DANDELIONS, lessons::commands());
    all.add(DANDELIONS, analysis::commands());
    all.add(DANDELIONS, [tournament::command()]);
}
