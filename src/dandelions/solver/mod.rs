//! Perfect play. `docs/solver.md` says how the search works and why its pruning is sound.

mod bound;
mod counts;
mod cpu;
mod gaps;
mod perfect;
mod score;
mod search;
mod solve;
mod symmetry;
mod table;
#[cfg(test)]
mod tests;

pub(super) use gaps::Gaps;
pub use perfect::{Choice, best_move};
pub use score::{Outcome, score};
pub use search::Wind;
pub(super) use search::{Goal, Limit, Search};
pub use solve::solve;
pub(super) use table::Table;
