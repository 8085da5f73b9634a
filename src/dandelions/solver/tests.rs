use super::{search::Build, solve::Solution, *};
use crate::dandelions::{Cell, Direction, Gaps, Move, Position, Rules, Side, Watch, Wind};
use crate::dandelions::{puzzle, testing::*};
use crate::dice::Dice;
use proptest::{prelude::*, test_runner::RngSeed};
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

fn solved(position: &Position) -> Solution {
    solve(position, None, UNWATCHED).unwrap()
}

fn best(position: &Position, budget: Duration, seed: u64) -> ChosenMove {
    best_move(&ProofTable::default(), position, budget, &mut Dice::new(seed), UNWATCHED).unwrap()
}

/// Checks `solve`, and the portable build of the search, which `solve` may not have used.
/// Returns the winner.
fn assert_wins(position: &Position, moves: Vec<Move>) -> Side {
    let table = ProofTable::default();
    let mut search = Search::new(position, &table, Limit::Never, UNWATCHED);
    search.build = Build::PORTABLE;
    let portable = position.legal().filter(|&choice| search.wins(position, choice).unwrap());
    assert_eq!(portable.collect::<Vec<_>>(), moves, "{position:?}");
    let winner = if moves.is_empty() { position.side().other() } else { position.side() };
    assert_eq!(solved(position), Solution { winner: Some(winner), moves, undecided: vec![] });
    winner
}

const KNOWN_5X5: &str = include_str!("../../../tests/data/positions-5x5.tsv");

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
    assert_rows(6, include_str!("../../../tests/data/positions-6x6.tsv"), 0..14);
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
    assert_eq!(solve(&start, Some(Duration::ZERO), UNWATCHED).unwrap(), solution);
    let start = position(3, "");
    assert_eq!(solve(&start, Some(Duration::MAX), UNWATCHED).unwrap(), solved(&start));
}

#[test]
fn cancelling_stops_a_search_before_or_during_it() {
    let start = position(7, "");
    assert!(solve(&start, None, CANCELLED).is_err());
    assert!(
        best_move(&ProofTable::default(), &start, Duration::MAX, &mut Dice::new(0), CANCELLED)
            .is_err()
    );

    let cancel = AtomicBool::new(false);
    let progress = |done, total| cancel.store(done <= total, Relaxed);
    let watch = Watch { cancel: &cancel, progress: &progress };
    assert!(
        best_move(&ProofTable::default(), &start, Duration::MAX, &mut Dice::new(0), watch).is_err()
    );
}

#[test]
fn only_large_boards_keep_to_the_budget() {
    let start = position(7, "");
    let guess = best(&start, Duration::from_millis(1), 0);
    assert!(!guess.proved && start.play(guess.choice).is_ok());
    assert!(best(&position(6, "c3 n d4 s"), Duration::ZERO, 0).proved);
}

fn assert_threads_agree(size: u8, game: &str, budget: Duration) -> ChosenMove {
    let choose = || best(&position(size, game), budget, 7);
    let choice = on_threads(1, choose);
    assert_eq!(on_threads(5, choose), choice, "{game}");
    choice
}

#[test]
fn the_choice_is_the_same_on_any_number_of_threads() {
    let budget = Duration::from_millis(1);
    // Threads share only the counting of replies, in a lost game with at most two gusts blown.
    assert!(assert_threads_agree(5, "c2 n d5 se e3", budget).lost);
    assert!(assert_threads_agree(6, "a1 n a2 w", budget).lost);
    assert_threads_agree(7, "d4 ne", budget);
    assert_threads_agree(8, "a1 n", budget);
}

#[test]
#[ignore = "slow"]
fn an_early_choice_is_the_same_on_any_number_of_threads() {
    for (size, game) in [(5, "c3"), (5, "c3 n b2"), (7, "d4 ne"), (8, "a1 n")] {
        assert_threads_agree(size, game, Duration::from_millis(5));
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

/// The score, after checking that its line reaches it.
fn scored(position: &Position, wind: Wind) -> u32 {
    let ProvedScore::Proved { empty, line } = score(position, wind, None, UNWATCHED).unwrap()
    else {
        panic!("no proof for {position:?}");
    };
    let end = line.into_iter().fold(*position, |at, choice| at.play(choice).unwrap());
    assert!(end.winner().is_some());
    assert_eq!(end.empty_cells(), u32::from(empty));
    end.empty_cells()
}

fn assert_scores(position: &Position) {
    for wind in [Wind::Opposes, Wind::Helps] {
        assert_eq!(scored(position, wind), plain_score(position, wind), "{position:?} {wind:?}");
    }
}

#[test]
fn together_the_sides_cover_every_board() {
    for start in starts(3..=8) {
        assert_eq!(scored(&start, Wind::Helps), 0);
    }
}

#[test]
fn a_score_out_of_time_is_only_bounded() {
    let start = position(7, "");
    let outcome = score(&start, Wind::Opposes, Some(Duration::ZERO), UNWATCHED).unwrap();
    assert_eq!(outcome, ProvedScore::Between { low: 0, high: 49 });
    assert!(score(&start, Wind::Opposes, None, CANCELLED).is_err());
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
        assert_scores(&sample(size, rules, earliest + extra, seed));
    }

    #[test]
    fn a_cell_is_sure_if_no_skip_leaves_it_empty(size in 3..=8u8, rules in rules(), length in 0..14u32, seed: u64) {
        let position = sample(size, rules, length, seed);
        let open = Gaps::new(&position).cells.into_iter().fold(0, |open, cells| open | cells);
        prop_assert_eq!(position.sure(), position.empty & !open);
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
        let game = puzzle(start, None, &mut Dice::new(seed), UNWATCHED).unwrap().unwrap();
        let position = game.position();
        assert_wins(&position, plain_wins(&position));
    }

    #[test]
    fn perfect_wins_or_leaves_the_fewest_replies(size in 3..=8u8, rules in rules(), length in 5..14u32, seed: u64) {
        let position = sample(size, rules, length, seed);
        let ChosenMove { choice, proved, lost } = best(&position, Duration::MAX, seed);
        prop_assert!(proved);
        let wins = solved(&position).moves;
        prop_assert_eq!(lost, wins.is_empty());
        if lost {
            let replies = |choice| match position.play(choice).unwrap() {
                next if next.winner().is_some() => usize::MAX,
                // Only the wind moves twice this late, and then the game is over.
                next if next.side() == position.side() => usize::MAX,
                next => solved(&next).moves.len(),
            };
            prop_assert_eq!(Some(replies(choice)), position.legal().map(replies).min());
        } else {
            prop_assert!(wins.contains(&choice));
        }
    }
}
