use super::symmetry::{alike, distinct};
use super::{Limit, ProofTable, Search, limit::Stopped, threads::spread};
use crate::dandelions::{Cancelled, Move, Position, Side, Watch, greedy::ranked, watch::Meter};
use crate::dice::Dice;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

/// Boards up to this size are always searched to the end, whatever the budget.
const ALWAYS_PROVED: u8 = 6;

/// What a step of the search is taken to cost. Counting steps, and not reading the clock,
/// makes a seed give the same game on any machine under any load.
const STEP: Duration = Duration::from_micros(1);

/// A move that the computer chose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ChosenMove {
    /// The move.
    pub choice: Move,
    /// False for a guess: the budget ran out before a win was found or ruled out.
    pub proved: bool,
    /// Whether a search proved that no move wins.
    pub lost: bool,
}

impl ChosenMove {
    /// A move that nothing was searched for.
    pub(crate) fn unsearched(choice: Move) -> Self {
        Self { choice, proved: true, lost: false }
    }
}

/// A winning move if there is one, and otherwise the move that leaves the opponent the
/// fewest winning replies. `dice` picks among equals, and `budget` only binds above 6x6.
/// `table` may outlive the move; it changes the speed, never the choice.
pub fn best_move(
    table: &ProofTable,
    position: &Position,
    budget: Duration,
    dice: &mut Dice,
    watch: Watch,
) -> Result<ChosenMove, Cancelled> {
    let groups = alike(position, ranked(position, dice));
    let moves: Vec<Move> = groups.iter().map(|group| group[0]).collect();
    let meter = Meter::new(watch, 2 * moves.len() as u64);
    let unlimited = position.size() <= ALWAYS_PROVED;
    // Where a budget runs out must not depend on what other games or threads have proved.
    let private = ProofTable::default();
    let steps = u64::try_from(budget.as_nanos() / STEP.as_nanos()).unwrap_or(u64::MAX);
    let new_search = || {
        if unlimited {
            Search::new(position, table, Limit::Never, watch)
        } else {
            Search::new(position, &private, Limit::Steps(steps), watch)
        }
    };

    let mut search = new_search();
    for &choice in &moves {
        match search.wins(position, choice) {
            Ok(false) => meter.advance(1),
            won => {
                watch.check()?;
                return Ok(ChosenMove { choice, proved: won.is_ok(), lost: false });
            }
        }
    }

    let fewest = AtomicU32::new(u32::MAX);
    let count = |search: &mut Search, choice| {
        let replies = winning_replies(search, &position.after(choice), position.side(), &fewest);
        replies.inspect(|_| meter.advance(1)).unwrap_or(u32::MAX)
    };
    let replies = if unlimited {
        spread(position, &moves, |&choice| count(&mut new_search(), choice))
    } else {
        moves.iter().map(|&choice| count(&mut search, choice)).collect()
    };
    watch.check()?;
    let best = moves.iter().zip(replies).min_by_key(|&(_, replies)| replies);
    let choice = best.map_or(Move::NONE, |(&choice, _)| choice);
    Ok(ChosenMove { choice, proved: true, lost: true })
}

/// How many moves win, or any number above `fewest` once it is clear that more than that do.
/// Ties are counted in full, so the order in which threads lower `fewest` does not matter.
fn winning_replies(
    search: &mut Search,
    position: &Position,
    loser: Side,
    fewest: &AtomicU32,
) -> Result<u32, Stopped> {
    if position.winner().is_some() {
        // Losing on the spot leaves no replies, but also no room for a mistake.
        return Ok(u32::MAX);
    }
    if position.side() == loser {
        // It moves twice running, so what counts is the best that its second move can do.
        let mut least = u32::MAX;
        for choice in distinct(position) {
            least = least.min(winning_replies(search, &position.after(choice), loser, fewest)?);
        }
        return Ok(least);
    }
    let mut count = 0;
    for reply in ranked(position, &mut Dice::new(0)) {
        count += u32::from(search.wins(position, reply)?);
        if count > fewest.load(Relaxed) {
            break;
        }
    }
    fewest.fetch_min(count, Relaxed);
    Ok(count)
}
