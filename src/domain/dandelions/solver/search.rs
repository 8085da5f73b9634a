//! The depth-first search. Its inner loop is compiled twice: for any processor, and for AVX2.

use super::bound::Prospects;
use super::counts::Counts;
use super::{Gaps, ProofTable};
use crate::domain::dandelions::{
    Direction, Limit, Move, Position, Side, Watch, rules::TURNS, watch::Stopped,
};

/// With at least this many gusts left, a subtree is large enough to be worth ordering its gusts
/// carefully and using more threads. With more gusts left, its result is also stored in the table.
pub(super) const EARLY: u32 = 5;

/// Whether the dandelions reach the goal.
type Proof = Result<bool, Stopped>;

/// One thread's depth-first search of games of one size, by one set of rules.
pub struct Search<'a> {
    pub(super) build: Build,
    /// The most cells that the dandelions may leave empty.
    goal: u8,
    board: u64,
    on_board: Counts,
    closing_gusts: u32,
    table: &'a ProofTable,
    limit: Limit,
    watch: Watch<'a>,
    steps: u64,
}

impl<'a> Search<'a> {
    pub fn new(
        position: &Position,
        goal: u8,
        table: &'a ProofTable,
        limit: Limit,
        watch: Watch<'a>,
    ) -> Self {
        let board = position.board().bitboard();
        let (on_board, closing_gusts) =
            (Counts::on(board, u8::MAX), position.rules().closing_gusts());
        Self {
            build: Build::fastest(),
            goal,
            board,
            on_board,
            closing_gusts,
            table,
            limit,
            watch,
            steps: 0,
        }
    }

    pub fn is_reached(&mut self, position: &Position) -> Proof {
        let gaps = Gaps::new(position);
        if position.planted() == TURNS || gaps.most() <= self.goal {
            Ok(gaps.most() <= self.goal)
        } else if position.side() == Side::Wind {
            self.wind_to_move(&gaps)
        } else {
            self.dandelions_to_move(&gaps)
        }
    }

    /// The wind's moves, starting with the likeliest to defeat the goal. Once a move is proved to
    /// defeat it, the moves not yet ranked are left out.
    pub fn gusts(&mut self, position: &Position) -> Result<Vec<Move>, Stopped> {
        let mut ranks = self.rank_gusts(&Gaps::new(position))?;
        ranks.sort_unstable();
        let ranks = ranks.into_iter().take_while(|&rank| rank < u32::MAX);
        Ok(ranks.map(|rank| Move::Blow(Direction::ALL[rank as usize % 8])).collect())
    }

    #[inline(always)]
    fn dandelions_to_move(&mut self, gaps: &Gaps) -> Proof {
        // When every gap must be closed, bitboards settle the last flower faster than counting.
        if self.goal == 0 {
            if gaps.one_flower_closes(self.board) {
                return Ok(true);
            } else if gaps.gusts_left() == self.closing_gusts {
                return Ok(false);
            }
        }
        self.build.try_flowers(self, gaps)
    }

    /// Whether some next flower reaches the goal. Call this only through `Build`. Everything that
    /// it uses is inlined, so that it is all compiled with the build's vector instructions.
    #[inline(always)]
    fn try_flowers(&mut self, gaps: &Gaps) -> Proof {
        if self.goal > 0 && gaps.most() <= self.goal {
            return Ok(true);
        }
        let Some(prospects) = self.prospects(gaps)? else { return Ok(false) };
        if gaps.gusts_left() == self.closing_gusts {
            return Ok(true);
        }
        for cell in prospects.cells() {
            if self.wind_to_move(&gaps.plant(cell))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[inline(always)]
    fn wind_to_move(&mut self, gaps: &Gaps) -> Proof {
        if gaps.gusts_left() <= EARLY {
            return self.try_gusts(gaps);
        }
        let key = gaps.canonical();
        if let Some(is_reached) = self.table.get(&key, self.goal) {
            return Ok(is_reached);
        }
        let is_reached = self.try_gusts(gaps)?;
        self.table.insert(key, self.goal, is_reached);
        Ok(is_reached)
    }

    #[inline(always)]
    fn try_gusts(&mut self, gaps: &Gaps) -> Proof {
        let mut ranks = self.rank_gusts(gaps)?;
        for _ in 0..=gaps.gusts_left() {
            let first = ranks.iter().fold(u32::MAX, |least, &rank| least.min(rank)) as usize % 8;
            ranks[first] = u32::MAX;
            if !self.dandelions_to_move(&gaps.blow(Direction::ALL[first]))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Ranks each gust, lowest first. A rank's low three bits are the gust's direction, and
    /// `u32::MAX` marks a gust that is used or was not ranked.
    ///
    /// The best gust to blow is the one that is least worth skipping. Ties go to a straight gust,
    /// since diagonals are shorter and so leave less for the last flowers.
    #[inline(always)]
    fn rank_gusts(&mut self, gaps: &Gaps) -> Result<[u32; 8], Stopped> {
        let mut ranks = [u32::MAX; 8];
        for gust in Direction::each(gaps.unused) {
            let mut rank = 1 + 4 * gaps.skipping(gust).count_ones() + 2 * (gust as u32 % 2);
            if gaps.gusts_left() >= EARLY {
                rank = self.prospects(&gaps.blow(gust))?.map_or(0, |it| rank + it.promise());
            }
            ranks[gust as usize] = rank * 8 + gust as u32;
            if rank == 0 {
                break;
            }
        }
        Ok(ranks)
    }

    /// Nearly all the time goes here, so this is where work is counted and limits are checked.
    #[inline(always)]
    fn prospects(&mut self, gaps: &Gaps) -> Result<Option<Prospects>, Stopped> {
        if self.steps.is_multiple_of(256) && self.limit.stops(self.steps, self.watch) {
            return Err(Stopped);
        }
        self.steps += 1;
        Ok(Prospects::new(gaps, &self.on_board, self.goal, self.closing_gusts as usize))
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
            #[allow(unsafe_code)]
            return Self(|search, gaps| unsafe { with_avx2(search, gaps) });
        }
        Self::PORTABLE
    }

    fn try_flowers(self, search: &mut Search, gaps: &Gaps) -> Proof {
        self.0(search, gaps)
    }
}
