//! Perfect play on boards up to 8x8. `docs/solver.md` says how the search works and why it is sound.

mod bound;
mod counts;
mod gaps;
mod score;
mod search;
mod symmetry;
mod table;
#[cfg(test)]
mod tests;

use gaps::Gaps;
pub use score::{ProvedScore, Solver};
use table::ProofTable;
