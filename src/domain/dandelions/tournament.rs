//! Playing many games between two built-in strategies, and summing up the results.

use super::{Cancelled, Computer, Move, Position, Side, Solver, Watch, watch::Meter};
use crate::dice::{Dice, scramble};
use rayon::prelude::*;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A series of games between two built-in strategies.
#[derive(Clone, Copy, Debug)]
pub struct Pairing {
    /// The position from which every game starts.
    pub start: Position,
    /// The strategy that plants.
    pub dandelions: Computer,
    /// The strategy that blows.
    pub wind: Computer,
    /// How many games to play.
    pub games: u64,
    /// The seed from which [`game_dice`] makes the dice of each game.
    pub seed: u64,
}

/// The summed results of a series.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// The number of games that the dandelions won. The wind won the other games.
    pub dandelion_wins: u64,
    /// The number of cells left empty, summed over all the games.
    pub empty: u64,
    pub guesses: u64,
    /// Each game's moves are packed into one number. These are the least and the greatest of those
    /// numbers, so they are equal only if all the games were the same.
    lines: Option<(u128, u128)>,
}

impl Tally {
    pub fn of_game(moves: &[Move], end: &Position, guesses: u64) -> Self {
        let line = moves.iter().fold(1, |line, choice| {
            line << 8
                | match *choice {
                    Move::Plant(cell) => u128::from(cell.row() * 16 + cell.column()),
                    Move::Blow(gust) => gust as u128,
                }
        });
        let empty = end.empty_cells().into();
        Self { dandelion_wins: u64::from(empty == 0), empty, guesses, lines: Some((line, line)) }
    }

    pub fn add(&mut self, other: Self) {
        self.dandelion_wins += other.dandelion_wins;
        self.empty += other.empty;
        self.guesses += other.guesses;
        let both = self.lines.zip(other.lines).map(|(a, b)| (a.0.min(b.0), a.1.max(b.1)));
        self.lines = both.or(self.lines).or(other.lines);
    }

    /// Whether every game had the same moves. Such a series tells nothing about the chance of a
    /// win.
    pub fn is_one_game(&self) -> bool {
        self.lines.is_some_and(|(least, greatest)| least == greatest)
    }
}

/// Why a series was not finished.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Halt {
    /// The cancel flag was set.
    Cancelled,
    /// A strategy chose an illegal move. This holds the number of the earliest such game.
    Illegal(u64),
}

impl From<Cancelled> for Halt {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

/// Plays a series on all cores. The result does not depend on the number of cores.
pub fn tournament(pairing: &Pairing, watch: Watch) -> Result<Tally, Halt> {
    let slow = [pairing.dandelions, pairing.wind]
        .iter()
        .any(|it| matches!(it, Computer::Perfect | Computer::Together));
    let batch = if slow { 1 } else { 256 };
    let solver = Solver::new(watch.quiet());
    let meter = Meter::new(watch, pairing.games);
    // Batches are taken in order, so when a game halts, every earlier game has already been taken
    // by a thread.
    let unplayed = AtomicU64::new(0);
    let take_batch = || {
        let end = |first: u64| first.saturating_add(batch).min(pairing.games);
        let first = unplayed.update(Relaxed, Relaxed, end);
        (first < pairing.games).then(|| first..end(first))
    };
    let work = |_| {
        let mut tally = Tally::default();
        while let Some(games) = take_batch() {
            for game in games.clone() {
                if let Err(halt) = pairing.play(game, &solver).map(|game| tally.add(game)) {
                    unplayed.store(pairing.games, Relaxed);
                    return Err((game, halt));
                }
            }
            meter.advance(games.end - games.start);
        }
        Ok(tally)
    };
    let mut shares: Vec<_> = (0..rayon::current_num_threads()).into_par_iter().map(work).collect();

    // If several games halted, report the earliest.
    shares.sort_by_key(|share| share.as_ref().err().map(|&(game, _)| game));
    let mut total = Tally::default();
    for share in shares {
        total.add(share.map_err(|(_, halt)| halt)?);
    }
    Ok(total)
}

impl Pairing {
    fn play(&self, game: u64, solver: &Solver) -> Result<Tally, Halt> {
        solver.watch.check()?;
        let (mut position, mut dice) = (self.start, game_dice(self.seed, game));
        let (mut moves, mut made, mut guesses) = ([Move::NONE; 14], 0, 0);
        while position.winner().is_none() {
            let player = if position.side() == Side::Wind { self.wind } else { self.dandelions };
            let chosen = player.choose(&position, solver, &mut dice)?;
            if player == Computer::Fixed && position.play(chosen.choice).is_err() {
                return Err(Halt::Illegal(game));
            }
            position.advance(chosen.choice);
            moves[made] = chosen.choice;
            (made, guesses) = (made + 1, guesses + u64::from(chosen.is_guess));
        }
        Ok(Tally::of_game(&moves[..made], &position, guesses))
    }
}

/// The dice of one game of a series, counted from 0. No game's rolls depend on another's.
pub fn game_dice(seed: u64, game: u64) -> Dice {
    Dice::new(scramble(Dice::new(seed).roll() ^ game))
}

/// Wilson's 95% interval for the chance of a win. With no games, the interval runs from 0 to 1.
pub fn wilson(wins: u64, games: u64) -> (f64, f64) {
    const Z: f64 = 1.959_963_984_540_054;
    // The upper end is computed from the losses, so that it is exactly 1 when there are no losses.
    let lower = |wins: u64| {
        if wins == 0 {
            return 0.0;
        }
        let losses = (games - wins) as f64;
        let wins = wins as f64;
        let games = games as f64;
        let spread = Z * (wins * losses / games + Z * Z / 4.0).sqrt();
        (wins + Z * Z / 2.0 - spread) / (games + Z * Z)
    };
    (lower(wins.min(games)), 1.0 - lower(games.saturating_sub(wins)))
}

#[cfg(test)]
mod tests {
    use super::{Computer::*, *};
    use crate::domain::dandelions::{self, testing::*};
    use std::sync::atomic::AtomicBool;

    fn pairing(size: u8, dandelions: Computer, wind: Computer, games: u64) -> Pairing {
        let start = position(size, "");
        Pairing { start, dandelions, wind, games, seed: 3 }
    }

    fn score(pairing: Pairing) -> Tally {
        tournament(&pairing, UNWATCHED).unwrap()
    }

    #[test]
    fn each_game_is_played_once_with_its_own_dice() {
        let won = |&game: &u64| {
            let mut planter = dandelions::Random;
            let mut blower = dandelions::Random;
            let mut dice = game_dice(3, game);
            let winner = dandelions::play(position(5, ""), &mut planter, &mut blower, &mut dice);
            winner == Ok(Side::Dandelions)
        };
        for games in [0, 1, 1000] {
            let wins = (0..games).filter(won).count() as u64;
            assert_eq!(score(pairing(5, Random, Random, games)).dandelion_wins, wins);
        }
    }

    #[test]
    fn perfect_dandelions_always_win_5x5() {
        for wind in [Fixed, Random, Greedy] {
            assert_eq!(score(pairing(5, Perfect, wind, 20)).dandelion_wins, 20);
        }
    }

    #[test]
    fn greedy_beats_random_on_either_side() {
        let wins = |dandelions, wind| score(pairing(5, dandelions, wind, 500)).dandelion_wins;
        assert!(wins(Random, Greedy) < wins(Random, Random));
        assert!(wins(Random, Random) < wins(Greedy, Random));
    }

    #[test]
    fn guesses_are_counted() {
        assert_eq!(score(pairing(9, Perfect, Random, 2)).guesses, 14);
    }

    fn assert_threads_agree(pairing: Pairing) {
        let run = || tournament(&pairing, UNWATCHED);
        assert_eq!(on_threads(1, run), on_threads(5, run), "{pairing:?}");
    }

    #[test]
    fn the_number_of_threads_changes_nothing() {
        let clash = Pairing { start: position(4, "d4 se"), ..pairing(4, Greedy, Fixed, 2000) };
        assert!(matches!(tournament(&clash, UNWATCHED), Err(Halt::Illegal(_))));
        assert_threads_agree(clash);
        assert_threads_agree(pairing(5, Random, Random, 3000));
        assert_threads_agree(pairing(3, Fixed, Random, 3000));
        assert_threads_agree(Pairing {
            start: position(4, "a1 n a2 w"),
            ..pairing(4, Random, Perfect, 12)
        });
    }

    #[test]
    #[ignore = "slow"]
    fn the_number_of_threads_changes_nothing_in_long_searches() {
        assert_threads_agree(pairing(4, Random, Perfect, 12));
        assert_threads_agree(pairing(6, Perfect, Perfect, 2));
    }

    #[test]
    #[ignore = "slow"]
    fn perfect_against_itself_ends_at_the_proved_score() {
        for (start, empty) in starts(3..=7).zip([0, 0, 0, 0, 0, 0, 1, 1, 3]) {
            assert_eq!(score(Pairing { start, ..pairing(3, Perfect, Perfect, 1) }).empty, empty);
        }
    }

    #[test]
    fn an_endless_series_reports_progress_and_can_be_cancelled() {
        let cancel = AtomicBool::new(false);
        let progress = |done, total| {
            assert!(done > 0 && total == u64::MAX);
            cancel.store(true, Relaxed);
        };
        let watch = Watch { cancel: &cancel, progress: &progress };
        assert_eq!(tournament(&pairing(5, Random, Random, u64::MAX), watch), Err(Halt::Cancelled));
    }

    #[test]
    fn wilson_gives_the_textbook_intervals() {
        let rounded = |wins, games| {
            let (low, high) = wilson(wins, games);
            format!("{low:.4} {high:.4}")
        };
        assert_eq!(rounded(50, 100), "0.4038 0.5962");
        assert_eq!(rounded(0, 10), "0.0000 0.2775");
        assert_eq!(rounded(10, 10), "0.7225 1.0000");
        assert_eq!(wilson(0, 0), (0.0, 1.0));
        assert_eq!(wilson(11, 10), wilson(10, 10));
    }
}
