//! The `game` commands.

mod analysis;
mod lessons;
mod play;
mod players;
mod shorthand;
mod tournament;

pub use shorthand::shorthand;

use crate::session::Commands;

const DANDELIONS: &str = "Dandelions";

pub fn add_to(all: &mut Commands) {
    let commands =
        [play::commands(), lessons::commands(), analysis::commands(), vec![tournament::command()]];
    // A player may be a procedure.
    all.add(DANDELIONS, commands.into_iter().flatten().map(crate::session::Command::calls_back));
}
