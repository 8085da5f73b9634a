//! Orlin's Keeping Score: how many cells are left empty, and not only whether any is.

use super::{Limit, ProofTable, Search, limit::Stopped, symmetry::distinct};
use crate::dandelions::{Cancelled, Gaps, Goal, Move, Position, Side, Watch, Wind, watch::Meter};
use std::time::Duration;

/// How many cells the best play leaves empty at the end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ProvedScore {
    /// Just that many. `line` plays the game out, and no move in it gives a cell away.
    Proved { empty: u8, line: Vec<Move> },
    /// The time ran out, with these bounds proved.
    Between { low: u8, high: u8 },
}

/// The dandelions want the fewest empty cells; the wind wants the most, unless it helps.
pub fn score(
    position: &Position,
    wind: Wind,
    limit: Option<Duration>,
    watch: Watch,
) -> Result<ProvedScore, Cancelled> {
    let table = ProofTable::default();
    let mut scorer = Scorer {
        search: Search::new(position, &table, Limit::after(limit), watch),
        wind,
        low: 0,
        high: Gaps::new(position).left_by(wind),
    };
    let outcome = match scorer.prove(position, watch) {
        Ok(line) => ProvedScore::Proved { empty: scorer.low, line },
        Err(Stopped) => ProvedScore::Between { low: scorer.low, high: scorer.high },
    };
    watch.check()?;
    Ok(outcome)
}

struct Scorer<'a> {
    search: Search<'a>,
    wind: Wind,
    low: u8,
    high: u8,
}

impl Scorer<'_> {
    /// Halves the bounds until they meet, then finds the line.
    fn prove(&mut self, position: &Position, watch: Watch) -> Result<Vec<Move>, Stopped> {
        let halvings = u8::BITS - self.high.leading_zeros();
        let meter = Meter::new(watch, u64::from(halvings + position.moves_left()));
        while self.low < self.high {
            let middle = self.low.midpoint(self.high);
            if self.leaves_at_most(position, middle)? {
                self.high = middle;
            } else {
                self.low = middle + 1;
            }
            meter.advance(1);
        }

        let mut position = *position;
        let mut line = Vec::new();
        while let Some(choice) = self.best_move(&position)? {
            position = position.after(choice);
            line.push(choice);
            meter.advance(1);
        }
        Ok(line)
    }

    /// A move that keeps the score, unless the game is over.
    fn best_move(&mut self, position: &Position) -> Result<Option<Move>, Stopped> {
        let wants_most = position.side() == Side::Wind && self.wind == Wind::Opposes;
        for choice in distinct(position) {
            let next = position.after(choice);
            let keeps_score = if wants_most {
                self.low == 0 || !self.leaves_at_most(&next, self.low - 1)?
            } else {
                self.leaves_at_most(&next, self.low)?
            };
            if keeps_score {
                return Ok(Some(choice));
            }
        }
        Ok(None)
    }

    fn leaves_at_most(&mut self, position: &Position, empty: u8) -> Result<bool, Stopped> {
        self.search.goal = Goal { empty, wind: self.wind };
        Ok(self.search.winner(position)? == Side::Dandelions)
    }
}
