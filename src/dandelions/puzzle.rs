use super::solver::{Gaps, Limit, Search, Table};
use super::{Cancelled, Move, Position, Random, Side, Strategy, Watch, watch::Meter};
use crate::dice::Dice;

/// How many random games to start from before giving up.
const STARTS: u64 = 1000;

/// How many changes to try on each.
const CHANGES: u32 = 500;

/// Moves from `start` to a position in which just one of several legal moves wins.
///
/// Random games are too one-sided for that on the smallest and largest boards, so the hunt
/// changes one move at a time, and keeps the changes that help whichever side is losing.
pub fn puzzle(
    start: Position,
    dice: &mut Dice,
    watch: Watch,
) -> Result<Option<Vec<Move>>, Cancelled> {
    let (table, meter) = (Table::default(), Meter::new(watch, STARTS));
    let mut search = Search::new(&start, &table, Limit::Never, watch);
    for failures in 0..STARTS {
        watch.check()?;
        // Before the fifth flower is too deep for a person. The seventh needs no looking ahead,
        // so it is a last resort, for boards where the dandelions can hardly force a win.
        let length = (8 + dice.below(4) + failures / 8).min(12);
        let mut moves = vec![None; length as usize];
        let mut position = replay(start, &mut moves, dice);
        let mut wins = count_wins(&mut search, &position)?;
        for _ in 0..CHANGES {
            if wins == 1 {
                return Ok(Some(moves.into_iter().flatten().collect()));
            }
            let mut changed = moves.clone();
            changed[dice.below(moves.len() as u64) as usize] = None;
            let next = replay(start, &mut changed, dice);
            let (before, after) = (Gaps::new(&position).count(), Gaps::new(&next).count());
            let mover_wins = wins > 0;
            let dandelions_win = before == 0 || mover_wins == (position.side() == Side::Dandelions);
            if after == before || (after > before) == dandelions_win {
                (moves, position, wins) = (changed, next, count_wins(&mut search, &next)?);
            }
        }
        meter.advance(1);
    }
    Ok(None)
}

/// Plays `moves` until the game ends, putting a random one for each that is missing or illegal.
fn replay(mut position: Position, moves: &mut [Option<Move>], dice: &mut Dice) -> Position {
    for slot in moves {
        if position.winner().is_some() {
            break;
        }
        let kept = slot.filter(|&choice| position.play(choice).is_ok());
        let choice = kept.unwrap_or_else(|| Random.choose(&position, dice));
        (*slot, position) = (Some(choice), position.after(choice));
    }
    position
}

/// How many moves win, counting no further than two.
fn count_wins(search: &mut Search, position: &Position) -> Result<u32, Cancelled> {
    let mut wins = 0;
    for choice in position.legal() {
        // With no limit, only cancelling stops a search.
        wins += u32::from(search.wins(position, choice).map_err(|_| Cancelled)?);
        if wins > 1 {
            break;
        }
    }
    Ok(wins)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dandelions::testing::*;

    #[test]
    fn one_of_several_moves_wins_on_every_size() {
        for (size, seed) in (3..=8).flat_map(|size| [(size, 1), (size, 2)]) {
            let start = position(size, "");
            let moves = puzzle(start, &mut Dice::new(seed), UNWATCHED).unwrap().unwrap();
            let position = moves.into_iter().fold(start, |at, m| at.play(m).unwrap());
            assert_eq!(plain_wins(&position).len(), 1);
            assert!(position.legal().count() > 1);
        }
    }

    #[test]
    fn the_hunt_can_be_cancelled() {
        assert!(puzzle(position(8, ""), &mut Dice::new(0), CANCELLED).is_err());
    }
}
