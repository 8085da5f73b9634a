//! Counting the possible sequences of moves.

use super::{Position, rules::TURNS};

/// How many sequences of moves lead from `position` to the seventh gust. A game that the dandelions
/// win early is counted as if it were played to the end.
pub fn paths(position: &Position) -> u128 {
    let cells = position.board().len();
    let flowers = (position.planted()..TURNS).map(|planted| cells - planted);
    let gusts = (position.gusts()..TURNS).map(|blown| 8 - blown);
    flowers.chain(gusts).map(u128::from).product()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::dandelions::testing::position;

    #[test]
    fn paths_are_counted_to_the_seventh_gust() {
        assert_eq!(paths(&position(5, "")), 97_684_392_960_000);
        assert_eq!(paths(&position(5, "c3")), 97_684_392_960_000 / 25);
        assert_eq!(paths(&position(8, "")), (58..=64).product::<u128>() * 40_320);
        assert_eq!(paths(&position(8, "a1 n a2 ne a3 e a4 se a5 s a6 sw")), 58 * 2);
        assert_eq!(paths(&position(8, "a1 n a2 ne a3 e a4 se a5 s a6 sw a7 w")), 1);
    }

    #[test]
    fn an_early_win_is_played_on() {
        let won = position(3, "a1 n a2 w a3 e");
        assert!(won.winner().is_some());
        assert_eq!(paths(&won), (6 * 5 * 4 * 3) * (5 * 4 * 3 * 2));
    }
}
