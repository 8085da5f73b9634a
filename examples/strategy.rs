//! A Dandelions strategy in Rust, measured against a random wind: `cargo run --example strategy`.

use oddlot::dandelions::{Dice, GameError, Move, Position, Random, Side, Strategy, play};

/// A strategy that plants where the remaining gusts would seed the most cells.
struct FarSighted;

impl Strategy for FarSighted {
    fn name(&self) -> &str {
        "far-sighted"
    }

    fn choose(&mut self, position: &Position, dice: &mut Dice) -> Move {
        let empty_after_each_gust = |&choice: &Move| {
            let planted = position.play(choice).ok()?;
            let blown = planted.legal().filter_map(|gust| planted.play(gust).ok());
            Some(blown.map(|after| after.empty_cells()).sum::<u32>())
        };
        let best = position.legal().min_by_key(empty_after_each_gust);
        best.unwrap_or_else(|| Random.choose(position, dice))
    }
}

fn wins(dandelions: &mut dyn Strategy, games: u32) -> Result<u32, GameError> {
    let mut dice = Dice::new(1);
    let mut wins = 0;
    for _ in 0..games {
        let winner = play(Position::default(), dandelions, &mut Random, &mut dice)?;
        wins += u32::from(winner == Side::Dandelions);
    }
    Ok(wins)
}

fn main() -> Result<(), GameError> {
    for strategy in [&mut Random as &mut dyn Strategy, &mut FarSighted] {
        let wins = wins(strategy, 1000)?;
        println!("{} won {wins} of 1000 games", strategy.name());
    }
    Ok(())
}

#[test]
fn it_beats_chance() -> Result<(), GameError> {
    assert!(wins(&mut FarSighted, 200)? > 2 * wins(&mut Random, 200)?);
    Ok(())
}
