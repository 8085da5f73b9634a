//! The commands for learning Dandelions: the rules, hints, reviews and puzzles.

use super::analysis::solvable;
use super::play::BOARD_FLAGS;
use super::play::{current, start, store, unfinished};
use super::players::{self, watched};
use crate::commands::heading::{Heading, any, boolean, number, rows_of, text};
use crate::domain::dandelions::{
    self, ChosenMove, Computer, Dice, FollowUp, Level, Position, Remark, Side, Solver,
};
use crate::error::{Error, Result};
use crate::lang::value::Value;
use crate::render;
use crate::session::parameters::{flag, switch};
use crate::session::{Choice, Command, Session, View};

/// The columns of `game review`. The last three appear only with `--why`.
const REVIEW: [Heading; 12] = [
    number("turn"),
    text("side"),
    text("move"),
    text("winner"),
    boolean("blunder"),
    any("better"),
    number("empty"),
    number("lost"),
    any("best"),
    any("line"),
    any("survivors"),
    text("skipped"),
];

impl Choice for Level {
    const WORDS: &[&str] = &["easy", "medium", "hard"];
    const MEANINGS: &[Self] = &[Self::Easy, Self::Medium, Self::Hard];
}

impl Choice for Side {
    const WORDS: &[&str] = &["dandelions", "wind"];
    const MEANINGS: &[Self] = &[Self::Dandelions, Self::Wind];
}

pub fn commands() -> Vec<Command> {
    vec![
        Command::new("game rules", "Explain the game, with a worked picture")
            .example(r#""compass" in (game rules)"#, "true")
            .shown_as(View::Article)
            .run(|_| Ok(render::lessons::rules()?)),
        Command::new("game hint", "A move with the best score for the side to move")
            .details(
                "A position always gets the same hint, and the prompt says what the move \
                 achieves. In a game with the strategy `together`, the hint is the move that \
                 helps most.",
            )
            .example("game new b4 w a3 s; game hint", "d5")
            .shown_as(View::Captioned)
            .run(hint),
        Command::new("game review", "List the moves so far, with the points that each gave away")
            .details(
                "Each row has the `turn`, the `side` and the `move`. The columns `empty` and \
                 `winner` say how perfect play would end after that move. `lost` is how many \
                 points the move gave away, and `best` lists the moves that give none away. \
                 `blunder` is true if the move threw a win away, and `better` then lists the \
                 moves that keep the win. In a puzzle, only your own moves are listed.",
            )
            .explains(&[(
                "--why",
                "For each mistake, add the best play that follows (`line`), the cells that \
                     stay empty (`survivors`) and the unused gust (`skipped`)",
            )])
            .example("game new b4 w a3 s a1; game review | where blunder | last | get better", "d5")
            .returns(rows_of(&REVIEW))
            .shown_as(View::Prose(|rows, _, screen| render::lessons::review(rows, screen)))
            .takes(switch("--why"))
            .run(review),
        Command::new("game puzzle", "Set up a position with exactly one winning move")
            .details(
                "You take the side to move, and the strategy `perfect` takes the other. Each of \
                 your moves gets a verdict.",
            )
            .explains(BOARD_FLAGS)
            .explains(&[
                ("--size", "The board has N cells a side, from 3 to 8; by default 5"),
                ("--level", "easy, medium or hard; a harder puzzle starts further from the end"),
                ("--side", "The side that you play"),
            ])
            .example("game puzzle --level hard; game solve | get moves | count", "1")
            .takes((
                start(5),
                flag::<Level>("--level", "LEVEL"),
                flag::<Side>("--side", "dandelions|wind"),
            ))
            .run(|oddlot, (start, level, side)| puzzle(oddlot, solvable(start)?, level, side)),
    ]
}

fn hint(oddlot: &mut Session) -> Result<String> {
    let game = current(oddlot)?;
    let position = unfinished(&game)?;
    let adviser = if game.is_cooperative() { Computer::Together } else { Computer::Perfect };
    let (ChosenMove { choice, is_guess }, score) = watched(oddlot, "Thinking", |watch| {
        // Dice with a fixed seed choose among equal moves, so a position always gets the same hint.
        let (solver, dice) = (Solver::new(watch), &mut Dice::new(0));
        if adviser == Computer::Together || Solver::check(&position).is_err() {
            return Ok((adviser.choose(&position, &solver, dice)?, None));
        }
        let score = solver.score(&position)?;
        Ok((solver.move_that_keeps(&position, score, dice)?.into(), Some(score)))
    })?;
    if is_guess {
        oddlot.note("note: this hint is unproved, as the board is too large");
    }
    oddlot.caption =
        oddlot.settings.interactive.then(|| render::lessons::hint(&game, choice, score));
    Ok(choice.to_string())
}

fn review(oddlot: &mut Session, says_why: bool) -> Result<Value> {
    let game = current(oddlot)?;
    solvable(game.position())?;
    let mut rows = Vec::new();
    for remark in watched(oddlot, "Reviewing", |watch| dandelions::review(&game, watch))? {
        let Remark { position, choice, scores, best, better } = &remark;
        let mut row = vec![
            i64::from(position.gusts() + 1).into(),
            position.side().to_string().into(),
            choice.to_string().into(),
            remark.winner().to_string().into(),
            remark.is_blunder().into(),
            players::moves(better)?,
            i64::from(scores[1]).into(),
            i64::from(remark.lost()).into(),
            players::moves(best)?,
        ];
        if says_why {
            let FollowUp { line, survivors, skipped } =
                watched(oddlot, "Refuting", |watch| remark.reason(&Solver::new(watch)))?
                    .unwrap_or_default();
            row.extend([
                players::moves(line)?,
                players::moves(survivors)?,
                skipped.map(|it| it.to_string()).into(),
            ]);
        }
        rows.push(row);
    }
    Value::table(&REVIEW[..if says_why { 12 } else { 9 }], rows)
}

fn puzzle(
    oddlot: &mut Session,
    start: Position,
    level: Option<Level>,
    side: Option<Side>,
) -> Result<()> {
    let mut dice = oddlot.dice.clone();
    let found = watched(oddlot, "Searching", |watch| {
        dandelions::puzzle(start, level, side, &mut dice, watch)
    })?;
    oddlot.dice = dice;
    let game = found.ok_or_else(|| {
        Error::new("found no puzzle on this board").help("try again, or another --size")
    })?;
    oddlot.confirm(|_| render::lessons::challenge(&game));
    store(oddlot, game)
}
