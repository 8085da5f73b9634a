use super::{Gaps, Table, bound::Prospects, counts::Counts, cpu::Build};
use crate::dandelions::{Direction, Move, Position, Side, Watch};
use std::time::Instant;

/// With this many gusts left, a subtree is large enough to repay the table, a careful choice
/// of the first gust to try, and a thread of its own.
pub(super) const EARLY: u32 = 5;

/// When a search gives up.
#[derive(Clone, Copy)]
pub enum Limit {
    Never,
    At(Instant),
    /// After this many uses of the bound, which is the same point on every machine.
    Steps(u64),
}

/// The search met its limit, or was cancelled.
#[derive(Debug)]
pub struct Stopped;

/// Who wins under perfect play.
pub(super) type Verdict = Result<Side, Stopped>;

/// One thread's depth-first search of boards of one size.
pub struct Search<'a> {
    pub(super) build: Build,
    board: u64,
    on_board: Counts,
    table: &'a Table,
    limit: Limit,
    watch: Watch<'a>,
    steps: u64,
}

impl<'a> Search<'a> {
    /// A search for positions of the same size as `position`.
    pub fn new(position: &Position, table: &'a Table, limit: Limit, watch: Watch<'a>) -> Self {
        let board = position.board();
        let on_board = Counts::on(board, u8::MAX);
        Self { build: Build::fastest(), board, on_board, table, limit, watch, steps: 0 }
    }

    /// Whether a legal move wins for the side that makes it.
    pub fn wins(&mut self, position: &Position, choice: Move) -> Result<bool, Stopped> {
        let gaps = Gaps::new(&position.after(choice));
        Ok(match choice {
            Move::Plant(_) => self.wind_to_move(&gaps)? == Side::Dandelions,
            Move::Blow(_) => self.dandelions_to_move(&gaps)? == Side::Wind,
        })
    }

    #[inline(always)]
    fn dandelions_to_move(&mut self, gaps: &Gaps) -> Verdict {
        match gaps.gusts_left() {
            0 if gaps.count() == 0 => Ok(Side::Dandelions),
            1.. if gaps.one_flower_closes(self.board) => Ok(Side::Dandelions),
            0 | 1 => Ok(Side::Wind),
            _ => self.build.try_flowers(self, gaps),
        }
    }

    /// Call it through `Build`. All that it uses is inlined, to share its vector instructions.
    #[inline(always)]
    pub(super) fn try_flowers(&mut self, gaps: &Gaps) -> Verdict {
        if let Some(prospects) = self.prospects(gaps)? {
            for cell in prospects.cells() {
                if self.wind_to_move(&gaps.plant(cell))? == Side::Dandelions {
                    return Ok(Side::Dandelions);
                }
            }
        }
        Ok(Side::Wind)
    }

    #[inline(always)]
    fn wind_to_move(&mut self, gaps: &Gaps) -> Verdict {
        if gaps.gusts_left() < EARLY {
            return self.try_gusts(gaps);
        }
        let key = gaps.canonical();
        if let Some(winner) = self.table.get(&key) {
            return Ok(winner);
        }
        self.try_gusts(gaps).inspect(|&winner| self.table.insert(key, winner))
    }

    #[inline(always)]
    fn try_gusts(&mut self, gaps: &Gaps) -> Verdict {
        // The gust to spend is the one that is least worth skipping; of equals, a straight
        // one, as diagonals are shorter and leave less to the last flowers.
        let mut ranks = [u32::MAX; 8];
        for gust in Direction::each(gaps.unused) {
            let mut rank = 4 * gaps.skipping(gust).count_ones() + 2 * (gust as u32 % 2);
            if gaps.gusts_left() >= EARLY {
                match self.prospects(&gaps.blow(gust))? {
                    Some(prospects) => rank += prospects.promise(),
                    None => return Ok(Side::Wind),
                }
            }
            ranks[gust as usize] = rank * 8 + gust as u32;
        }
        for _ in 0..=gaps.gusts_left() {
            let first = ranks.iter().fold(u32::MAX, |least, &rank| least.min(rank)) as usize % 8;
            ranks[first] = u32::MAX;
            if self.dandelions_to_move(&gaps.blow(Direction::ALL[first]))? == Side::Wind {
                return Ok(Side::Wind);
            }
        }
        Ok(Side::Dandelions)
    }

    /// Nearly all the time goes here, so this is where work is counted and limits are checked.
    #[inline(always)]
    fn prospects(&mut self, gaps: &Gaps) -> Result<Option<Prospects>, Stopped> {
        if self.steps.is_multiple_of(256) && self.must_stop() {
            return Err(Stopped);
        }
        self.steps += 1;
        Ok(Prospects::new(gaps, &self.on_board))
    }

    fn must_stop(&self) -> bool {
        self.watch.check().is_err()
            || match self.limit {
                Limit::Never => false,
                Limit::At(deadline) => Instant::now() >= deadline,
                Limit::Steps(steps) => self.steps >= steps,
            }
    }
}

/// Maps `items` in order, on all cores if the game is young enough to repay waking them.
pub(super) fn spread<T: Sync, R: Send>(
    position: &Position,
    items: &[T],
    job: impl Fn(&T) -> R + Sync + Send,
) -> Vec<R> {
    use rayon::prelude::*;
    if Gaps::new(position).gusts_left() >= EARLY {
        items.par_iter().with_max_len(1).map(job).collect()
    } else {
        items.iter().map(job).collect()
    }
}
