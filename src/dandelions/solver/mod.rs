//! Perfect play. `docs/solver.md` says how the search works and why its pruning is sound.

mod bound;
mod counts;
mod cpu;
mod gaps;
mod perfect;
mod search;
mod solve;
mod symmetry;
mod table;
#[cfg(test)]
mod tests;

pub(super) use gaps::Gaps;
pub(super) use perfect::best_move_with;
pub use perfect::{Choice, best_move};
pub(super) use search::{Limit, Search};
pub use solve::{Solution, solve};
pub(super) use table::Table;
