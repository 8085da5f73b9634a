//! Solving, scoring and counting games of Dandelions.

use super::play::position;
use super::players::{self, watched};
use crate::dandelions::{self, ProvedScore, Wind};
use crate::error::{Error, Result};
use crate::lang::value::Value;
use crate::session::parameters::{Parameters, flag, switch};
use crate::session::{Argument, Command, Session};
use crate::text;
use rust_decimal::Decimal;
use rust_decimal::prelude::{FromPrimitive, ToPrimitive};
use std::time::Duration;

/// Seconds, or with a unit: `2`, `0.5`, `2s`, `500ms`.
impl Argument for Duration {
    fn from_value(value: &Value) -> Result<Self> {
        let word = String::from_value(value)?;
        let (number, unit) = match word.strip_suffix("ms") {
            Some(number) => (number, 0.001),
            None => (word.trim_end_matches('s'), 1.0),
        };
        let number = Decimal::from_value(&number.into()).ok().and_then(|number| number.to_f64());
        match number.map(|number| number * unit) {
            Some(seconds) if (0.0..=1e6).contains(&seconds) => Ok(Self::from_secs_f64(seconds)),
            _ => Err(Error::new("expected up to a million seconds, such as 2 or 0.5")),
        }
    }
}

pub fn commands() -> Vec<Command> {
    let time = || flag::<Duration>("--time", "SECONDS");
    let wind = switch("--together").map(|helps| if helps { Wind::Helps } else { Wind::Opposes });
    vec![
        Command::new(
            "game solve",
            "The winner under perfect play, and every winning move of the side to move",
        )
        .details(
            "If --time runs out first, the winner may be nothing, and a third field, `undecided`, \
             lists the moves that are not settled.",
        )
        .example("game new b4 w a3 s; game solve", "winner: dandelions\nmoves: [\"d5\"]")
        .takes(time())
        .run(solve),
        Command::new(
            "game score",
            "How many cells the best play leaves empty, and a line that does",
        )
        .details(
            "The dandelions want the fewest empty cells at the end. The wind wants the most, \
                 or with --together the fewest too. If --time runs out first, `empty` is nothing, \
                 and two more fields, `low` and `high`, are proved bounds.",
        )
        .example("game new --size 6 a1 n a2 w; game score | get empty", "2")
        .takes((wind, time()))
        .run(|oddlot, (wind, limit)| score(oddlot, wind, limit)),
        Command::new("game paths", "Count the move sequences from here to the seventh gust")
            .details("Games that the dandelions win early are played on.")
            .example("game new; game paths", "97684392960000")
            .run(|oddlot| {
                Decimal::from_u128(dandelions::paths(&position(oddlot)?))
                    .ok_or_else(|| Error::new("there are too many to count"))
            }),
    ]
}

fn solve(oddlot: &mut Session, limit: Option<Duration>) -> Result<Value> {
    let position = position(oddlot)?;
    let solution = watched(oddlot, "Solving", |watch| dandelions::solve(&position, limit, watch))?;
    let mut fields = vec![
        ("winner", solution.winner.map(|side| side.to_string()).into()),
        ("moves", players::moves(solution.moves)?),
    ];
    if !solution.undecided.is_empty() {
        oddlot.warn(format!(
            "time ran out with {} unproved",
            text::counted(solution.undecided.len(), "move")
        ));
        fields.push(("undecided", players::moves(solution.undecided)?));
    }
    Value::record(fields)
}

fn score(oddlot: &mut Session, wind: Wind, limit: Option<Duration>) -> Result<Value> {
    let position = position(oddlot)?;
    match watched(oddlot, "Scoring", |watch| dandelions::score(&position, wind, limit, watch))? {
        ProvedScore::Proved { empty, line } => {
            Value::record([("empty", i64::from(empty).into()), ("line", players::moves(line)?)])
        }
        ProvedScore::Between { low, high } => {
            oddlot.warn(format!("time ran out; it is only proved that {low} to {high} stay empty"));
            Value::record([
                ("empty", Value::Nothing),
                ("line", Value::list::<Value>([])?),
                ("low", i64::from(low).into()),
                ("high", i64::from(high).into()),
            ])
        }
    }
}
