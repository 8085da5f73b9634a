//! Checks the solver against known positions and against a plain search.

use super::{score::Solution, search::Build, search::Search, *};
use crate::domain::dandelions::{Cell, Dice, Direction, Limit, Move, Position, Rules, Side, Watch};
use crate::domain::dandelions::{puzzle, testing::*};
use proptest::{prelude::*, test_runner::RngSeed};
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

fn solved(position: &Position) -> Solution {
    Solver::new(UNWATCHED).solve(position).unwrap()
}

fn best(position: &Position, seed: u64) -> Move {
    Solver::new(UNWATCHED).best_move(position, &mut Dice::new(seed)).unwrap()
}

/// Checks that exactly these `moves` win, according to `solve` and to the portable build of the
/// search, which `solve` may not have used. Returns the winner.
fn assert_wins(position: &Position, moves: Vec<Move>) -> Side {
    let table = ProofTable::default();
    let mut search = Search::new(position, 0, &table, Limit::Never, UNWATCHED);
    search.build = Build::PORTABLE;
    let is_planting = position.side() == Side::Dandelions;
    let portable =
        position.legal().filter(|&it| search.is_reached(&position.after(it)) == Ok(is_planting));
    assert_eq!(portable.collect::<Vec<_>>(), moves, "{position:?}");
    let winner = if moves.is_empty() { position.side().other() } else { position.side() };
    assert_eq!(solved(position), Solution { winner: Some(winner), moves, undecided: vec![] });
    winner
}

const KNOWN_5X5: &str = include_str!("../../../../tests/data/positions-5x5.tsv");

/// Checks the rows whose number of moves so far is among `lengths`.
fn assert_rows(size: u8, rows: &str, lengths: Range<usize>) {
    let mut checked = 0;
    for row in rows.lines() {
        let columns: Vec<&str> = row.split('\t').collect();
        if !lengths.contains(&moves(columns[0]).len()) {
            continue;
        }
        let position = position(size, columns[0]);
        let winner = assert_wins(&position, moves(columns[2]));
        assert_eq!(winner.to_string(), columns[1], "{row}");
        checked += 1;
    }
    assert!(checked > 0);
}

#[test]
fn agrees_with_the_known_5x5_positions() {
    assert_rows(5, KNOWN_5X5, 4..14);
}

#[test]
#[ignore = "slow"]
fn agrees_with_the_known_5x5_positions_early_in_the_game() {
    assert_rows(5, KNOWN_5X5, 0..4);
}

#[test]
fn agrees_with_the_known_6x6_positions() {
    assert_rows(6, include_str!("../../../../tests/data/positions-6x6.tsv"), 0..14);
}

#[test]
fn the_dandelions_win_every_opening_up_to_5x5() {
    for size in 3..=5 {
        let start = position(size, "");
        assert_eq!(solved(&start).moves, start.legal().collect::<Vec<_>>());
    }
}

#[test]
#[ignore = "slow"]
fn both_builds_win_every_opening_up_to_5x5_and_the_wind_wins_8x8() {
    for size in 3..=5 {
        let start = position(size, "");
        assert_wins(&start, start.legal().collect());
    }
    assert_eq!(solved(&position(8, "")).winner, Some(Side::Wind));
}

#[test]
fn a_finished_game_has_a_winner_and_no_moves() {
    for (size, game, winner) in [
        (3, "a1 n a2 w a3 e", Side::Dandelions),
        (8, "a1 n a2 ne a3 e a4 se a5 s a6 sw a7 w", Side::Wind),
    ] {
        let solution = Solution { winner: Some(winner), moves: vec![], undecided: vec![] };
        assert_eq!(solved(&position(size, game)), solution);
    }
}

#[test]
fn running_out_of_time_proves_nothing() {
    let start = position(6, "");
    let solution = Solution { winner: None, moves: vec![], undecided: start.legal().collect() };
    assert_eq!(Solver::new(UNWATCHED).until(Limit::Steps(0)).solve(&start).unwrap(), solution);
}

#[test]
fn cancelling_stops_a_search_before_or_during_it() {
    let start = position(7, "");
    assert!(Solver::new(CANCELLED).solve(&start).is_err());
    assert!(Solver::new(CANCELLED).prove(&start).is_err());
    assert!(Solver::new(CANCELLED).best_move(&start, &mut Dice::new(0)).is_err());

    let cancel = AtomicBool::new(false);
    let progress = |done, total| cancel.store(done <= total, Relaxed);
    let solver = Solver::new(Watch { cancel: &cancel, progress: &progress });
    assert!(solver.analyze(&position(7, "a1 n")).is_err());
}

#[test]
fn the_choice_is_the_same_on_any_number_of_threads() {
    for (size, game) in [(4, "a1"), (5, "c2 n d5 se e3"), (6, "a1 n a2 w")] {
        let choose = || best(&position(size, game), 7);
        assert_eq!(on_threads(1, choose), on_threads(5, choose), "{game}");
    }
}

/// The move as it appears in a mirror along the top edge, or along the diagonal from a1.
fn mirrored(choice: Move, size: u8, diagonal: bool) -> Move {
    match choice {
        Move::Plant(c) if diagonal => Move::Plant(Cell::new(c.row(), c.column()).unwrap()),
        Move::Plant(c) => Move::Plant(Cell::new(c.column(), size - 1 - c.row()).unwrap()),
        Move::Blow(gust) => {
            let (x, y) = gust.step();
            let image = if diagonal { (y, x) } else { (x, -y) };
            Move::Blow(Direction::ALL.into_iter().find(|d| d.step() == image).unwrap())
        }
    }
}

#[test]
fn all_images_of_a_game_have_one_key() {
    for size in 4..=8 {
        let key = |game: &[Move]| {
            Gaps::new(&game.iter().fold(position(size, ""), |at, &m| at.after(m))).canonical()
        };
        let mut game = moves("b1 sw c3 e a1");
        let first = key(&game);
        for step in 0..8 {
            game = game.into_iter().map(|m| mirrored(m, size, step % 2 == 0)).collect();
            assert_eq!(key(&game), first);
        }
        assert_ne!(key(&moves("b1 sw c3 n a1")), first);
    }
}

fn rules() -> impl proptest::strategy::Strategy<Value = Rules> {
    prop_oneof![Just(Rules::Classic), Just(Rules::Double)]
}

#[test]
fn a_score_out_of_time_is_bounded_and_has_a_line() {
    let start = position(7, "d4 n c3 e");
    let bounds = Solver::new(UNWATCHED).until(Limit::Steps(0)).prove(&start).unwrap();
    let end = bounds.line.into_iter().fold(start, |at, choice| at.play(choice).unwrap());
    assert!(end.winner().is_some() && end.empty_cells() == u32::from(bounds.high));
    let score = Solver::new(UNWATCHED).score(&start).unwrap().into();
    assert!(bounds.low == 0 && (1..=bounds.high).contains(&score));
}

#[test]
fn double_planting_is_won_by_the_dandelions_up_to_5x5() {
    for size in 3..=5 {
        let start = Position::with_rules(size, Rules::Double).unwrap();
        assert_eq!(solved(&start).winner, Some(Side::Dandelions));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 96,
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn scores_agree_with_a_plain_search(size in 3..=8u8, rules in rules(), extra in 0..5u32, seed: u64) {
        let earliest = [5, 8, 8, 9, 9, 9][usize::from(size - 3)];
        let position = sample(size, rules, earliest + extra, seed);
        let plain: Vec<_> = position.legal().map(|it| (it, plain_score(&position.after(it), false) as u8)).collect();
        let scores = plain.iter().map(|it| it.1);
        let score = if position.side() == Side::Wind { scores.max() } else { scores.min() }.unwrap();
        let best_moves: Vec<_> = plain.iter().filter(|it| it.1 == score).map(|it| it.0).collect();
        let solver = Solver::new(UNWATCHED);
        prop_assert_eq!(solver.analyze(&position).unwrap(), plain);
        prop_assert!(best_moves.contains(&best(&position, seed)));
        prop_assert_eq!(solver.best_moves(&position, score).unwrap(), best_moves);
        let ProvedScore { low, high, line } = solver.prove(&position).unwrap();
        let end = line.into_iter().fold(position, |at, choice| at.play(choice).unwrap());
        prop_assert_eq!([low, high, end.empty_cells() as u16], [u16::from(score); 3]);
    }

    #[test]
    fn gaps_are_what_each_skip_leaves_empty(size in 3..=16u8, rules in rules(), length in 0..14u32, seed: u64) {
        let position = sample(size, rules, length, seed);
        for skip in position.unused() {
            let seeds = position.flowers().iter().map(|flower| flower.star(!position.used ^ skip.bit()));
            prop_assert_eq!(position.gaps()[skip as usize], seeds.fold(position.empty, |left, seeds| left - seeds));
        }
    }

    #[test]
    fn agrees_with_a_plain_search_on_small_boards(size in 3..=4u8, rules in rules(), extra in 0..6u32, seed: u64) {
        let position = sample(size, rules, if size == 3 { 2 } else { 5 } + extra, seed);
        assert_wins(&position, plain_wins(&position));
    }

    #[test]
    fn agrees_with_a_plain_search_late_on(size in 3..=8u8, rules in rules(), length in 8..14u32, seed: u64) {
        let position = sample(size, rules, length, seed);
        assert_wins(&position, plain_wins(&position));
    }

    /// A bound that is a little too tight shows first where only one move wins.
    #[test]
    fn agrees_with_a_plain_search_on_close_games(size in 3..=7u8, rules in rules(), seed: u64) {
        let start = Position::with_rules(size, rules).unwrap();
        let game = puzzle(start, None, None, &mut Dice::new(seed), UNWATCHED).unwrap().unwrap();
        let position = game.position();
        assert_wins(&position, plain_wins(&position));
    }

    #[test]
    fn a_beaten_wind_leaves_the_fewest_winning_replies(size in 3..=5u8, turn in 2..6u32, seed: u64) {
        let position = sample(size, Rules::Classic, 2 * turn + 1, seed);
        if position.side() == Side::Wind && solved(&position).moves.is_empty() {
            let replies = |choice| match position.after(choice) {
                next if next.winner().is_some() => usize::MAX,
                next => solved(&next).moves.len(),
            };
            prop_assert_eq!(Some(replies(best(&position, seed))), position.legal().map(replies).min());
        }
    }
}
