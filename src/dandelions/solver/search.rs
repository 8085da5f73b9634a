//! The depth-first search. Its heart is compiled twice: for any processor, and for AVX2.

use super::bound::Prospects;
use super::counts::Counts;
use super::limit::{Limit, Stopped};
use super::symmetry::distinct;
use super::table::ProofTable;
use crate::dandelions::{Direction, Gaps, Goal, Move, Position, Side, Watch, Wind, rules::TURNS};

/// With this many gusts left, a subtree is large enough to repay the table, a careful choice
/// of the first gust to try, and a thread of its own.
pub(super) const EARLY: u32 = 5;

/// Who wins under perfect play.
type Proof = Result<Side, Stopped>;

/// One thread's depth-first search of games of one size, by one set of rules.
pub struct Search<'a> {
    pub(super) build: Build,
    pub(super) goal: Goal,
    board: u64,
    on_board: Counts,
    closing_gusts: u32,
    table: &'a ProofTable,
    limit: Limit,
    watch: Watch<'a>,
    steps: u64,
}

impl<'a> Search<'a> {
    /// A search for who wins positions of the same size and rules as `position`.
    pub fn new(position: &Position, table: &'a ProofTable, limit: Limit, watch: Watch<'a>) -> Self {
        Self {
            build: Build::fastest(),
            goal: Goal::COVER,
            board: position.board(),
            on_board: Counts::on(position.board(), u8::MAX),
            closing_gusts: position.rules().closing_gusts(),
            table,
            limit,
            watch,
            steps: 0,
        }
    }

    /// Whether a legal move wins for the side that makes it.
    pub fn wins(&mut self, position: &Position, choice: Move) -> Result<bool, Stopped> {
        Ok(self.winner(&position.after(choice))? == position.side())
    }

    pub(super) fn winner(&mut self, position: &Position) -> Proof {
        let gaps = Gaps::new(position);
        if position.planted() == TURNS {
            return Ok(if self.is_met(&gaps) { Side::Dandelions } else { Side::Wind });
        }
        match position.side() {
            Side::Wind => self.wind_to_move(&gaps),
            Side::Dandelions if position.gusts() > 0 => self.dandelions_to_move(&gaps),
            // Before the first gust the bound rules out little, and symmetry a lot.
            Side::Dandelions => {
                for choice in distinct(position) {
                    if self.wins(position, choice)? {
                        return Ok(Side::Dandelions);
                    }
                }
                Ok(Side::Wind)
            }
        }
    }

    #[inline(always)]
    fn is_met(&self, gaps: &Gaps) -> bool {
        gaps.left_by(self.goal.wind) <= self.goal.empty
    }

    #[inline(always)]
    fn dandelions_to_move(&mut self, gaps: &Gaps) -> Proof {
        // When every gap must be closed, bitboards settle the last flower faster than counting.
        if self.goal == Goal::COVER {
            if gaps.one_flower_closes(self.board) {
                return Ok(Side::Dandelions);
            } else if gaps.gusts_left() == self.closing_gusts {
                return Ok(Side::Wind);
            }
        }
        self.build.try_flowers(self, gaps)
    }

    /// Call it through `Build`. All that it uses is inlined, to share its vector instructions.
    #[inline(always)]
    fn try_flowers(&mut self, gaps: &Gaps) -> Proof {
        if self.goal != Goal::COVER && self.is_met(gaps) {
            return Ok(Side::Dandelions);
        }
        let Some(prospects) = self.prospects(gaps)? else { return Ok(Side::Wind) };
        if gaps.gusts_left() == self.closing_gusts {
            return Ok(Side::Dandelions);
        }
        for cell in prospects.cells() {
            if self.wind_to_move(&gaps.plant(cell))? == Side::Dandelions {
                return Ok(Side::Dandelions);
            }
        }
        Ok(Side::Wind)
    }

    #[inline(always)]
    fn wind_to_move(&mut self, gaps: &Gaps) -> Proof {
        if gaps.gusts_left() < EARLY {
            return self.try_gusts(gaps);
        }
        let key = gaps.canonical();
        if let Some(winner) = self.table.get(&key, self.goal.empty) {
            return Ok(winner);
        }
        let winner = self.try_gusts(gaps)?;
        self.table.insert(key, self.goal.empty, winner);
        Ok(winner)
    }

    #[inline(always)]
    fn try_gusts(&mut self, gaps: &Gaps) -> Proof {
        // The gust to spend is the one that is least worth skipping; of equals, a straight
        // one, as diagonals are shorter and leave less to the last flowers. A wind that helps
        // takes them in the opposite order.
        let mut ranks = [u32::MAX; 8];
        let wanted = if self.goal.wind == Wind::Opposes { Side::Wind } else { Side::Dandelions };
        for gust in Direction::each(gaps.unused) {
            let mut rank = 4 * gaps.skipping(gust).count_ones() + 2 * (gust as u32 % 2);
            if wanted == Side::Dandelions {
                rank = u32::from(u16::MAX) - rank;
            } else if gaps.gusts_left() >= EARLY {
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
            if self.dandelions_to_move(&gaps.blow(Direction::ALL[first]))? == wanted {
                return Ok(wanted);
            }
        }
        Ok(wanted.other())
    }

    /// Nearly all the time goes here, so this is where work is counted and limits are checked.
    #[inline(always)]
    fn prospects(&mut self, gaps: &Gaps) -> Result<Option<Prospects>, Stopped> {
        if self.steps.is_multiple_of(256) && self.must_stop() {
            return Err(Stopped);
        }
        self.steps += 1;
        Ok(Prospects::new(gaps, &self.on_board, self.goal, self.closing_gusts as usize))
    }

    fn must_stop(&self) -> bool {
        self.watch.check().is_err() || self.limit.is_reached(self.steps)
    }
}

/// A build of `Search::try_flowers` that this processor can run.
#[derive(Clone, Copy)]
pub(super) struct Build(fn(&mut Search, &Gaps) -> Proof);

impl Build {
    pub const PORTABLE: Self = Self(|search, gaps| search.try_flowers(gaps));

    fn fastest() -> Self {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("popcnt")
        {
            #[target_feature(enable = "avx2,bmi1,popcnt")]
            fn with_avx2(search: &mut Search, gaps: &Gaps) -> Proof {
                search.try_flowers(gaps)
            }
            // SAFETY: all that the function needs is those three features, just detected.
            return Self(|search, gaps| unsafe { with_avx2(search, gaps) });
        }
        Self::PORTABLE
    }

    fn try_flowers(self, search: &mut Search, gaps: &Gaps) -> Proof {
        self.0(search, gaps)
    }
}
