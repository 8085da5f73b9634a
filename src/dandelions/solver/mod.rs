//! Perfect play. `docs/solver.md` says how the search works and why its pruning is sound.

mod bound;
mod counts;
mod limit;
mod perfect;
mod score;
mod search;
mod solve;
mod symmetry;
mod table;
#[cfg(test)]
mod tests;
mod threads;

pub(super) use limit::Limit;
pub use perfect::{ChosenMove, best_move};
pub use score::{ProvedScore, score};
pub(super) use search::Search;
pub use solve::solve;
pub(super) use table::ProofTable;
