//! The `game` commands, which play, teach and analyse Dandelions. The rules and the searches are in
//! `domain::dandelions`.
//!
//! These must stay true:
//!
//! - Every move is checked against the rules, whether a human, a built-in strategy or a procedure
//!   chose it.
//! - A procedure that acts as a strategy works on a copy of the game, so it cannot change the real
//!   game.
//! - A long search runs through `players::watched`, so it shows progress and stops on Ctrl-C.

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
    // A strategy may be a procedure, so all these commands are marked as able to call one.
    all.add(DANDELIONS, commands.into_iter().flatten().map(crate::session::Command::calls_back));
}
