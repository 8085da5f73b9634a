//! Checks the cooperative search against a plain search, known lines and an independent referee.

use super::*;
use crate::domain::dandelions::{Rules, testing::*};
use std::collections::HashSet;
use std::ops::Range;

/// Counts the cells that `line` leaves empty, straight from the rules. It shares no code with the
/// game.
fn referee(size: i32, line: &str) -> usize {
    let (mut flowers, mut gusts, mut covered) = (HashSet::new(), HashSet::new(), HashSet::new());
    for (turn, word) in line.split(' ').enumerate() {
        assert!(turn < 14);
        if turn % 2 == 0 {
            let (x, y) =
                (i32::from(word.as_bytes()[0] - b'a'), word[1..].parse::<i32>().unwrap() - 1);
            assert!(x < size && (0..size).contains(&y) && flowers.insert((x, y)));
            covered.insert((x, y));
            continue;
        }
        let along = |plus, minus| i32::from(word.contains(plus)) - i32::from(word.contains(minus));
        let (east, south) = (along('e', 'w'), along('s', 'n'));
        assert!((east, south) != (0, 0) && gusts.insert((east, south)));
        covered.extend(
            flowers
                .iter()
                .flat_map(|(x, y)| (1..size).map(move |far| (x + far * east, y + far * south))),
        );
    }
    (0..size * size).filter(|cell| !covered.contains(&(cell % size, cell / size))).count()
}

#[test]
fn every_line_in_the_manual_leaves_what_it_says() {
    let mut sizes = Vec::new();
    for row in include_str!("../../../../docs/solver.md").lines().filter(|row| row.ends_with("` |"))
    {
        let [_, board, _, high, line, _] = row.split('|').map(str::trim).collect::<Vec<_>>()[..]
        else {
            continue;
        };
        let size = board.split('x').next().unwrap().parse().unwrap();
        assert_eq!(referee(size, line.trim_matches('`')).to_string(), high, "{row}");
        sizes.push(size);
    }
    assert_eq!(sizes, Vec::from_iter(3..=16));
}

fn proved(position: &Position) -> (u32, Vec<Move>) {
    let ProvedScore { low, high, line } =
        score_together(position, Limit::Never, UNWATCHED).unwrap();
    let end = line.iter().fold(*position, |at, &choice| at.play(choice).unwrap());
    assert!(end.winner().is_some() && low == high && end.empty_cells() == u32::from(high));
    (high.into(), line)
}

#[test]
fn the_sides_cover_the_small_boards() {
    for start in starts(3..=8) {
        let (empty, line) = proved(&start);
        let line = Vec::from_iter(line.iter().map(Move::to_string)).join(" ");
        assert!(
            empty == 0
                && (start.rules() == Rules::Double || referee(start.size().into(), &line) == 0)
        );
    }
}

#[test]
#[ignore = "slow"]
fn late_scores_agree_with_a_plain_search_on_every_size() {
    for (seed, start) in (0..).zip(starts(3..=16)) {
        for length in [if start.size() < 7 { 8 } else { 10 }, 11, 12, 13] {
            let position = sample(start.size(), start.rules(), length, seed);
            assert_eq!(proved(&position).0, plain_score(&position, true), "{position:?}");
        }
    }
}

/// Checks the search from positions along known best lines. A bound that is too tight fails here,
/// where few plans reach the goal.
fn finds_the_rest_of_each_known_line(moves_made: Range<usize>) {
    for (size, empty, line) in [
        (9, 0, "g8 ne g9 w e5 nw a4 sw b1 s e3 se a2 e"),
        (10, 0, "c6 ne e9 se g7 nw h2 n j1 sw i3 w b4 s"),
        (11, 1, "c7 ne f1 e i4 sw k9 s j11 n h8 nw k10 w"),
    ] {
        for made in moves_made.clone() {
            let position =
                position(size, &line.split(' ').take(made).collect::<Vec<_>>().join(" "));
            let plan = search::find(&position, empty, Limit::Never, UNWATCHED).unwrap().unwrap();
            assert_eq!(plan.play(position).0, empty, "{position:?}");
        }
    }
}

#[test]
fn the_search_finds_the_end_of_each_known_line() {
    finds_the_rest_of_each_known_line(6..14);
}

#[test]
#[ignore = "slow"]
fn the_search_finds_each_known_line_from_its_third_move() {
    finds_the_rest_of_each_known_line(3..6);
}

#[test]
fn a_limit_leaves_bounds_with_a_line_and_cancelling_leaves_nothing() {
    let start = position(13, "");
    let ProvedScore { low, high, line } =
        score_together(&start, Limit::Steps(0), UNWATCHED).unwrap();
    let line = Vec::from_iter(line.iter().map(Move::to_string)).join(" ");
    assert!(low == 0 && high > 0 && referee(13, &line) == usize::from(high));
    assert!(score_together(&start, Limit::Never, CANCELLED).is_err());
}
