//! The commands that solve, score and count games of Dandelions.

use super::play::{current, position, unfinished};
use super::players::{self, watched};
use crate::commands::heading::{Heading, number, rows_of, text};
use crate::domain::dandelions::{self, Limit, Position, ProvedScore, Solver};
use crate::error::{Error, Result};
use crate::lang::value::Value;
use crate::session::parameters::{flag, switch};
use crate::session::{Argument, Command, Session, View};
use crate::{render, text};
use rust_decimal::Decimal;
use rust_decimal::prelude::{FromPrimitive, ToPrimitive};
use std::time::Duration;

const ANALYSIS: [Heading; 2] = [text("move"), number("empty")];

/// A duration is a number of seconds, or a number with a unit: `2`, `0.5`, `2s` or `500ms`.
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
    vec![
        Command::new(
            "game solve",
            "The winner under perfect play, and every winning move of the side to move",
        )
        .details(
            "If the time runs out first, `winner` may be nothing, and a third field, `undecided`, \
             lists the moves that are not settled.",
        )
        .explains(&[("--time", "Stop after this many seconds")])
        .example("game new b4 w a3 s; game solve", "winner: dandelions\nmoves: [\"d5\"]")
        .takes(time())
        .run(solve),
        Command::new(
            "game score",
            "How many cells the best play leaves empty, and a line that does",
        )
        .details(
            "The dandelions want the fewest empty cells at the end, and the wind wants the most. \
             If the time runs out first, `empty` is nothing. The fields `low` and `high` then \
             give the proved bounds, and the line leaves `high` cells empty.",
        )
        .explains(&[
            ("--together", "Let the wind help the dandelions to cover the board"),
            ("--time", "Stop after this many seconds; above 11x11, by default 60"),
        ])
        .example("game new --size 6 a1 n a2 w; game score | get empty", "2")
        .takes((switch("--together"), time()))
        .run(|oddlot, (is_together, time)| score(oddlot, is_together, time)),
        Command::new(
            "game analyze",
            "The score after each legal move, drawn on the board or the compass",
        )
        .details(
            "A move's score, in the column `empty`, is how many cells the best play of both sides \
             then leaves empty.",
        )
        .example("game new b4 w a3 s; game analyze | where empty == 0 | get move", "d5")
        .returns(rows_of(&ANALYSIS))
        .shown_as(View::Prose(|rows, state, screen| {
            let draw =
                |game: &dandelions::Game| render::lessons::analysis(rows, &game.position(), screen);
            state.game().map(draw).unwrap_or_default()
        }))
        .run(analyze),
        Command::new("game paths", "Count the move sequences from here to the seventh gust")
            .details("Games that the dandelions win early are played on.")
            .example("game new; game paths", "97684392960000")
            .run(|oddlot| {
                Decimal::from_u128(dandelions::paths(&position(oddlot)?))
                    .ok_or_else(|| Error::new("there are too many to count"))
            }),
    ]
}

/// Returns the position, or an error if its board is too large to solve.
pub fn solvable(position: Position) -> Result<Position> {
    let help = "on a larger one, `game score --together` finds the best play of two partners";
    Solver::check(&position).map(|()| position).map_err(|error| Error::from(error).help(help))
}

fn solve(oddlot: &mut Session, time: Option<Duration>) -> Result<Value> {
    let position = solvable(position(oddlot)?)?;
    let solution = watched(oddlot, "Solving", |watch| {
        Solver::new(watch).until(Limit::after(time)).solve(&position)
    })?;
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

fn score(oddlot: &mut Session, is_together: bool, time: Option<Duration>) -> Result<Value> {
    let position = position(oddlot)?;
    let limit = Limit::after(time.or((position.size() > 11).then_some(Duration::from_secs(60))));
    let ProvedScore { low, high, line } = if is_together {
        watched(oddlot, "Scoring", |watch| dandelions::score_together(&position, limit, watch))?
    } else {
        solvable(position)?;
        watched(oddlot, "Scoring", |watch| Solver::new(watch).until(limit).prove(&position))?
    };
    let empty = (low == high).then_some(i64::from(low));
    let mut fields = vec![("empty", empty.into()), ("line", players::moves(line)?)];
    if low < high {
        oddlot.warn(format!("time ran out; it is only proved that {low} to {high} stay empty"));
        fields.extend([("low", i64::from(low).into()), ("high", i64::from(high).into())]);
    }
    Value::record(fields)
}

fn analyze(oddlot: &mut Session) -> Result<Value> {
    let position = solvable(unfinished(&current(oddlot)?)?)?;
    let scores = watched(oddlot, "Analysing", |watch| Ok(Solver::new(watch).analyze(&position)?))?;
    let row = |(choice, empty): (dandelions::Move, u8)| {
        vec![choice.to_string().into(), i64::from(empty).into()]
    };
    Value::table(&ANALYSIS, scores.into_iter().map(row))
}
