//! The solver's public queries. All rest on the score, which is how many cells the best play leaves
//! empty. The dandelions win if the score is 0.

use super::search::{EARLY, Search};
use super::symmetry::{alike, distinct};
use super::{Gaps, ProofTable};
use crate::domain::dandelions::watch::{Meter, Stopped};
use crate::domain::dandelions::{
    Cancelled, Dice, GameError, Greedy, Limit, Move, Position, Side, Strategy, Watch,
    greedy::ranked,
};
use rayon::prelude::*;

/// The largest board that is solved.
pub const SOLVED: u8 = 8;

/// The best play leaves from `low` to `high` cells empty. The two differ only if a limit stopped
/// the search.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProvedScore {
    pub low: u16,
    pub high: u16,
    /// The moves to the end of a game that leaves `high` cells empty.
    pub line: Vec<Move>,
}

/// Who wins under perfect play, as far as that was proved in time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    pub winner: Option<Side>,
    /// The moves that are proved to win for the side to move, in the order of `legal`.
    pub moves: Vec<Move>,
    pub undecided: Vec<Move>,
}

/// Solves positions of one size and one set of rules, on every core. Results that it has already
/// proved change only its speed, never an answer.
pub struct Solver<'a> {
    table: ProofTable,
    limit: Limit,
    pub(in crate::domain::dandelions) watch: Watch<'a>,
}

impl<'a> Solver<'a> {
    pub fn check(position: &Position) -> Result<(), GameError> {
        if position.size() <= SOLVED { Ok(()) } else { Err(GameError::Unsolved(position.size())) }
    }

    /// Every position that the solver is asked about must pass `check`.
    pub fn new(watch: Watch<'a>) -> Self {
        Self { table: ProofTable::default(), limit: Limit::Never, watch }
    }

    pub fn until(self, limit: Limit) -> Self {
        Self { limit, ..self }
    }

    /// Whether the dandelions can force a game that leaves at most `empty` cells empty.
    fn leaves_at_most(&self, position: &Position, empty: u8) -> Result<bool, Stopped> {
        let is_planting = position.side() == Side::Dandelions;
        if position.gusts() > 0 || position.winner().is_some() {
            return Search::new(position, empty, &self.table, self.limit, self.watch)
                .is_reached(position);
        }
        // Before the first gust, the bound rules out few moves, but symmetry rules out many.
        let key = Gaps::new(position).canonical();
        if let Some(known) = self.table.get(&key, empty).filter(|_| !is_planting) {
            return Ok(known);
        }
        let settles = |&choice: &Move| match self.leaves_at_most(&position.after(choice), empty) {
            Ok(is_reached) if is_reached != is_planting => None,
            outcome => Some(outcome),
        };
        let moves = match is_planting {
            true => distinct(position),
            false => {
                Search::new(position, empty, &self.table, self.limit, self.watch).gusts(position)?
            }
        };
        // The first move usually settles the question, so try it alone before starting other
        // threads.
        let first = moves.first().and_then(settles);
        let outcome = first.or_else(|| moves.iter().skip(1).par_bridge().find_map_any(settles));
        let is_reached = outcome.unwrap_or(Ok(!is_planting))?;
        if !is_planting {
            self.table.insert(key, empty, is_reached);
        }
        Ok(is_reached)
    }

    /// Raises `low` to the exact score. If the search is stopped, `low` is still a proved lower
    /// bound. The first guess is on the high side, because ruling a goal out takes far longer than
    /// reaching one.
    fn settle(&self, position: &Position, low: &mut u8) -> Result<(), Stopped> {
        let mut high = Gaps::new(position).most();
        let mut goal = greedy_end(*position).empty_cells() as u8 + 1;
        while *low < high {
            goal = goal.clamp(*low, high - 1);
            if self.leaves_at_most(position, goal)? { high = goal } else { *low = goal + 1 }
        }
        Ok(())
    }

    pub fn score(&self, position: &Position) -> Result<u8, Stopped> {
        let mut score = 0;
        self.settle(position, &mut score).map(|()| score)
    }

    /// Whether `choice` is a best move, given that `score` is the score of `position`.
    fn keeps(&self, position: &Position, choice: Move, score: u8) -> Result<bool, Stopped> {
        let next = position.after(choice);
        match position.side() {
            Side::Dandelions => self.leaves_at_most(&next, score),
            Side::Wind => Ok(score == 0 || !self.leaves_at_most(&next, score - 1)?),
        }
    }

    /// A move with the best score in an unfinished game. `dice` breaks ties between moves that the
    /// greedy ranking finds equally good.
    pub fn best_move(&self, position: &Position, dice: &mut Dice) -> Result<Move, Stopped> {
        self.move_that_keeps(position, self.score(position)?, dice)
    }

    /// Like `best_move`, for a caller that already has the position's `score`.
    pub fn move_that_keeps(
        &self,
        position: &Position,
        score: u8,
        dice: &mut Dice,
    ) -> Result<Move, Stopped> {
        let moves =
            Vec::from_iter(alike(position, ranked(position, dice)).iter().map(|group| group[0]));
        if score == 0 && position.side() == Side::Wind {
            let replies =
                spread(position, &moves, |&gust| self.winning_replies(&position.after(gust)));
            let replies = replies.into_iter().collect::<Result<Vec<_>, _>>()?;
            return Ok(moves
                .into_iter()
                .zip(replies)
                .min_by_key(|it| it.1)
                .map_or(Move::NONE, |it| it.0));
        }
        self.first_best(position, moves, score).map(|it| it.unwrap_or(Move::NONE))
    }

    fn first_best(
        &self,
        position: &Position,
        moves: Vec<Move>,
        score: u8,
    ) -> Result<Option<Move>, Stopped> {
        for choice in moves {
            if self.keeps(position, choice, score)? {
                return Ok(Some(choice));
            }
        }
        Ok(None)
    }

    /// The number of winning moves for the dandelions, which a beaten wind tries to minimise. A
    /// finished game counts as `usize::MAX`, so that the wind plays on while it can.
    fn winning_replies(&self, position: &Position) -> Result<usize, Stopped> {
        let count =
            |count, reply| Ok(count + usize::from(self.leaves_at_most(&position.after(reply), 0)?));
        if position.winner().is_some() {
            Ok(usize::MAX)
        } else {
            position.legal().try_fold(0, count)
        }
    }

    /// The rest of a game in which both sides play best moves, given the position's `score`.
    pub fn line(&self, mut position: Position, score: u8) -> Result<Vec<Move>, Stopped> {
        let mut line = Vec::new();
        while let Some(choice) = self.first_best(&position, distinct(&position), score)? {
            position = position.after(choice);
            line.push(choice);
        }
        Ok(line)
    }

    /// Finds the score and a line of play that gives it. If the limit stops the search, the
    /// dandelions' next flowers are guessed, and the exact score after them is an upper bound.
    pub fn prove(self, position: &Position) -> Result<ProvedScore, Cancelled> {
        let (mut low, mut next, mut line) = (0, *position, Vec::new());
        let is_settled = self.settle(position, &mut low).is_ok();
        while !is_settled
            && next.side() == Side::Dandelions
            && let Some(&guess) = distinct(&next).first()
        {
            next = next.after(guess);
            line.push(guess);
        }
        let solver = self.until(Limit::Never);
        let high = if is_settled { low } else { solver.score(&next)? };
        low = if line.is_empty() { high } else { low };
        line.extend(solver.line(next, high)?);
        Ok(ProvedScore { low: low.into(), high: high.into(), line })
    }

    /// The score after each legal move, in the order of `legal`.
    pub fn analyze(&self, position: &Position) -> Result<Vec<(Move, u8)>, Stopped> {
        self.each_move(position, |next| self.score(next))
            .into_iter()
            .map(|(choice, score)| Ok((choice, score?)))
            .collect()
    }

    /// All the best moves, in the order of `legal`, given the position's `score`.
    pub fn best_moves(&self, position: &Position, score: u8) -> Result<Vec<Move>, Stopped> {
        let (goal, wanted) = match position.side() {
            Side::Dandelions => (score, true),
            Side::Wind if score == 0 => return Ok(position.legal().collect()),
            Side::Wind => (score - 1, false),
        };
        let verdicts = self.each_move(position, |next| self.leaves_at_most(next, goal)).into_iter();
        verdicts
            .filter(|(_, verdict)| *verdict != Ok(!wanted))
            .map(|(choice, verdict)| verdict.map(|_| choice))
            .collect()
    }

    pub fn wins(&self, position: &Position, choice: Move) -> Result<bool, Stopped> {
        Ok(self.leaves_at_most(&position.after(choice), 0)?
            == (position.side() == Side::Dandelions))
    }

    /// Settles every legal move, or as many as the limit allows. A finished game has no moves.
    pub fn solve(&self, position: &Position) -> Result<Solution, Cancelled> {
        let side = position.side();
        let verdicts = self.each_move(position, |next| self.leaves_at_most(next, 0));
        self.watch.check()?;
        let those =
            |wanted| Vec::from_iter(verdicts.iter().filter(|it| it.1 == wanted).map(|it| it.0));
        let (moves, undecided) = (those(Ok(side == Side::Dandelions)), those(Err(Stopped)));
        let winner = if moves.is_empty() {
            undecided.is_empty().then_some(side.other())
        } else {
            Some(side)
        };
        Ok(Solution { winner: position.winner().or(winner), moves, undecided })
    }

    /// Calls `ask` on the position after each legal move, but only once for moves that are alike by
    /// symmetry.
    fn each_move<T: Copy + Send>(
        &self,
        position: &Position,
        ask: impl Fn(&Position) -> T + Sync,
    ) -> Vec<(Move, T)> {
        // Likely wins go first, so that a short limit still has a chance to name the winner.
        let groups = alike(position, ranked(position, &mut Dice::new(0)));
        let meter = Meter::new(self.watch, groups.len() as u64);
        let answers = spread(position, &groups, |group| {
            let answer = ask(&position.after(group[0]));
            meter.advance(1);
            answer
        });
        let each =
            |(group, answer): (Vec<Move>, T)| group.into_iter().map(move |choice| (choice, answer));
        let mut answers: Vec<_> = groups.into_iter().zip(answers).flat_map(each).collect();
        answers.sort_by_key(|&(choice, _)| choice);
        answers
    }
}

fn greedy_end(mut position: Position) -> Position {
    while position.winner().is_none() {
        position.advance(Greedy.choose(&position, &mut Dice::new(0)));
    }
    position
}

/// Maps `items` in order. It uses all cores if the game is early enough to be worth the threads.
fn spread<T: Sync, R: Send>(
    position: &Position,
    items: &[T],
    job: impl Fn(&T) -> R + Sync + Send,
) -> Vec<R> {
    if 7 - position.gusts() >= EARLY {
        items.par_iter().with_max_len(1).map(job).collect()
    } else {
        items.iter().map(job).collect()
    }
}
