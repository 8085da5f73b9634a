//! Learning Dandelions: the rules, hints, reviews and puzzles.

use super::analysis::solvable;
use super::play::{current, start, store, unfinished};
use super::players::{self, Player, watched};
use crate::commands::heading::{Heading, any, boolean, number, rows_of, text};
use crate::domain::dandelions::{self, Computer, FollowUp, Level, Position, Remark, Side, Solver};
use crate::error::{Error, Result};
use crate::lang::value::Value;
use crate::render;
use crate::session::parameters::{flag, switch};
use crate::session::{Choice, Command, Session};

/// Those from `line` on need `--why`.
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
            .run(|_| Ok(render::lessons::rules()?)),
        Command::new("game hint", "A move with the best score for the side to move")
            .details("In a game with `together`, it is the move that helps most.")
            .example("game new b4 w a3 s; game hint", "d5")
            .run(hint),
        Command::new("game review", "List the moves so far, with the points that each gave away")
            .details(
                "After each move, perfect play leaves `empty` cells and has this `winner`. A move \
                 that `lost` points lists the `best` ones; a `blunder` threw a win away, which the \
                 `better` ones keep. --why adds the `line` that punishes it, the cells that are its \
                 `survivors`, and the gust that is `skipped`. In a puzzle, only your own moves are listed.",
            )
            .example("game new b4 w a3 s a1; game review | where blunder | last | get better", "d5")
            .returns(rows_of(&REVIEW))
            .view(|rows, _, screen| render::lessons::review(rows, screen))
            .takes(switch("--why"))
            .run(review),
        Command::new("game puzzle", "Set up a position with exactly one winning move")
            .details(
                "You take the side to move, and `perfect` the other; each of your moves gets a \
                 verdict. The level is easy, medium or hard: a harder puzzle starts further from \
                 the end.",
            )
            .example("game puzzle --level hard; game solve | get moves | count", "1")
            .takes((start(5), flag::<Level>("--level", "LEVEL"), flag::<Side>("--side", "dandelions|wind")))
            .run(|oddlot, (start, level, side)| puzzle(oddlot, solvable(start)?, level, side)),
    ]
}

fn hint(oddlot: &mut Session) -> Result<String> {
    let game = current(oddlot)?;
    let position = unfinished(&game)?;
    let adviser = if game.is_cooperative() { Computer::Together } else { Computer::Perfect };
    let chosen = Player::Computer(adviser).choose(oddlot, &game)?;
    if chosen.is_guess {
        oddlot.note("note: this hint is unproved, as the board is too large");
    } else if oddlot.settings.interactive
        && adviser == Computer::Perfect
        && !watched(oddlot, "Thinking", |watch| {
            Ok(Solver::new(watch).wins(&position, chosen.choice)?)
        })?
    {
        oddlot.confirm(|_| "No move wins against perfect play; this one scores best:".into());
    }
    Ok(chosen.choice.to_string())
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
