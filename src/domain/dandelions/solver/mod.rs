//! Perfect play on boards up to 8x8. `docs/solver.md` explains the search and why it is sound.
//!
//! The wind skips exactly one of the eight directions. A *gap* of a skip is a cell that would stay
//! empty under that skip if no more flowers were planted. A *goal* is the most cells that the
//! dandelions may leave empty.
//!
//! These invariants must hold:
//!
//! - The bound never rules out a flower that could reach the goal.
//! - The table holds only proved results under whole keys, so it changes speed and never an answer.
//! - Without a limit, an answer is the same on any number of threads, and with or without AVX2.
//! - A search that is stopped proves nothing. Its moves are undecided, and its score is a range.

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
