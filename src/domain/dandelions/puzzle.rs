//! Generating puzzles, which are positions with exactly one winning move.

use super::{
    Cancelled, Computer, Game, HUMAN, Move, Position, Random, Side, Solver, Strategy, Watch,
};
use super::{greedy::gap_count, watch::Meter};
use crate::dice::Dice;

/// How many random games to start from before giving up.
const STARTS: u64 = 20_000;

/// How many changes to try on each random game.
const CHANGES: u32 = 500;

/// How far ahead a puzzle's player must see.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Easy,
    Medium,
    Hard,
}

impl Level {
    /// How many moves of both sides remain up to and including the last flower.
    fn depth(self, size: u8, dice: &mut Dice) -> u64 {
        let rank = self as u64 + 1;
        if is_one_sided(size) { rank } else { 2 * rank - dice.below(2) }
    }

    /// Whether a puzzle with this answer fits the level. In an easy puzzle, no move looks better to
    /// `Greedy` than the answer. In a hard puzzle some move does, unless the board is one-sided.
    fn suits(self, position: &Position, answer: Move) -> bool {
        let gaps = |choice| gap_count(&position.after(choice));
        let looks_better = |choice| match position.side() {
            Side::Dandelions => gaps(choice) < gaps(answer),
            Side::Wind => gaps(choice) > gaps(answer),
        };
        match self {
            Self::Easy => !position.legal().any(looks_better),
            Self::Medium => true,
            Self::Hard => is_one_sided(position.size()) || position.legal().any(looks_better),
        }
    }
}

/// Whether a game on a board of this size is hardly ever close until its last two flowers.
fn is_one_sided(size: u8) -> bool {
    matches!(size, 3 | 8)
}

/// Searches for a game in which just one of several legal moves wins. A human is to move, against
/// `perfect`.
///
/// On the smallest and largest boards, random games are too one-sided to give such a position. So
/// the search changes one move at a time, and keeps the changes that help whichever side is losing.
pub fn puzzle(
    start: Position,
    level: Option<Level>,
    side: Option<Side>,
    dice: &mut Dice,
    watch: Watch,
) -> Result<Option<Game>, Cancelled> {
    let meter = Meter::new(watch, STARTS);
    let solver = Solver::new(watch);
    let before_last_flower = u64::from(start.moves_left() - start.rules().closing_gusts() - 1);
    for failures in 0..STARTS {
        watch.check()?;
        let length = match level {
            Some(level) => before_last_flower + 1 - level.depth(start.size(), dice),
            // A puzzle that starts before the fifth flower is too deep for most players. The
            // seventh flower needs no looking ahead, so it is a last resort, for boards where the
            // dandelions can hardly force a win.
            None => before_last_flower.min(before_last_flower - 4 + dice.below(4) + failures / 8),
        };
        let is_other_side = side.is_some_and(|side| side != start.rules().side_after(length as u8));
        let mut moves = vec![None; length as usize - usize::from(is_other_side)];
        let mut position = replay(start, &mut moves, dice);
        let mut wins = first_wins(&solver, &position)?;
        for _ in 0..CHANGES {
            if let [answer] = wins[..]
                && level.is_none_or(|level| level.suits(&position, answer))
            {
                return Ok(pose(start, &moves, position.side()));
            }
            let mut changed = moves.clone();
            changed[dice.below(moves.len() as u64) as usize] = None;
            let next = replay(start, &mut changed, dice);
            let before = gap_count(&position);
            let after = gap_count(&next);
            let mover_wins = !wins.is_empty();
            let dandelions_win = before == 0 || mover_wins == (position.side() == Side::Dandelions);
            if after == before || (after > before) == dandelions_win {
                moves = changed;
                position = next;
                wins = first_wins(&solver, &next)?;
            }
        }
        meter.advance(1);
    }
    Ok(None)
}

fn pose(start: Position, moves: &[Option<Move>], human: Side) -> Option<Game> {
    let player = |side| if side == human { HUMAN } else { Computer::Perfect.name() }.to_owned();
    let mut game = Game::new(start, player(Side::Dandelions), player(Side::Wind));
    for &choice in moves {
        game.play(choice?).ok()?;
    }
    game.pose();
    Some(game)
}

/// Plays `moves` until they run out or the game ends. Each missing or illegal move is replaced in
/// `moves` by a random move.
fn replay(mut position: Position, moves: &mut [Option<Move>], dice: &mut Dice) -> Position {
    for slot in moves {
        if position.winner().is_some() {
            break;
        }
        let kept = slot.filter(|&choice| position.play(choice).is_ok());
        let choice = kept.unwrap_or_else(|| Random.choose(&position, dice));
        *slot = Some(choice);
        position = position.after(choice);
    }
    position
}

/// The winning moves. The search stops after finding two.
fn first_wins(solver: &Solver, position: &Position) -> Result<Vec<Move>, Cancelled> {
    let mut wins = Vec::new();
    for choice in position.legal() {
        if solver.wins(position, choice)? {
            wins.push(choice);
        }
        if wins.len() > 1 {
            break;
        }
    }
    Ok(wins)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::dandelions::{Greedy, testing::*};

    fn posed(start: Position, level: Option<Level>, seed: u64) -> Position {
        puzzle(start, level, None, &mut Dice::new(seed), UNWATCHED).unwrap().unwrap().position()
    }

    #[test]
    fn one_of_several_moves_wins_on_every_size() {
        for (seed, start) in (0..).zip(starts(3..=8)) {
            let position = posed(start, None, seed);
            assert_eq!(plain_wins(&position).len(), 1);
            assert!(position.legal().count() > 1);
        }
    }

    #[test]
    #[ignore = "slow"]
    fn the_levels_differ_on_every_size() {
        for (seed, start) in (0..).zip(starts(3..=8)) {
            let mut lengths = Vec::new();
            for level in [Level::Easy, Level::Medium, Level::Hard] {
                let position = posed(start, Some(level), seed);
                let wins = Solver::new(UNWATCHED).solve(&position).unwrap().moves;
                assert_eq!(wins.len(), 1, "{position:?}");
                lengths.push(position.moves_left());
                if level == Level::Hard && !is_one_sided(start.size()) {
                    assert_ne!(Greedy.choose(&position, &mut Dice::new(seed)), wins[0]);
                }
            }
            assert!(lengths.is_sorted_by(|easier, harder| easier < harder), "{start:?}");
        }
    }

    #[test]
    fn either_side_can_be_asked_for() {
        for (seed, start) in (0..).zip(starts(3..=8)) {
            for side in [Side::Dandelions, Side::Wind] {
                let game =
                    puzzle(start, Some(Level::Easy), Some(side), &mut Dice::new(seed), UNWATCHED);
                assert_eq!(game.unwrap().unwrap().position().side(), side);
            }
        }
    }

    #[test]
    fn the_hunt_can_be_cancelled() {
        assert!(puzzle(position(8, ""), None, None, &mut Dice::new(0), CANCELLED).is_err());
    }
}
