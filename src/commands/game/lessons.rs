//! Learning Dandelions: the rules, hints, reviews and puzzles.

use super::play::{current, start, store, unfinished};
use super::players::{self, Player, watched};
use crate::commands::samples::rows_of;
use crate::dandelions::{self, Computer, Level, Position, Remark};
use crate::error::{Error, Result};
use crate::lang::value::Value;
use crate::render;
use crate::session::parameters::{flag, switch};
use crate::session::{Choice, Command, Session};

const REVIEW: [&str; 6] = ["turn", "side", "move", "winner", "blunder", "better"];

impl Choice for Level {
    const WORDS: &[&str] = &["easy", "medium", "hard"];
    const MEANINGS: &[Self] = &[Self::Easy, Self::Medium, Self::Hard];
}

pub fn commands() -> Vec<Command> {
    vec![
        Command::new("game rules", "Explain the game, with a worked picture")
            .example(r#""compass" in (game rules)"#, "true")
            .run(|_| Ok(render::lessons::rules()?)),
        Command::new("game hint", "A best move for the side to move")
            .details(
                "If no move wins, as `game solve` shows, it is the one that leaves the fewest \
                 winning replies.",
            )
            .example("game new b4 w a3 s; game hint", "d5")
            .run(hint),
        Command::new("game review", "List the moves so far, marking those that threw a win away")
            .details(
                "`winner` is who wins after the move under perfect play; `better` lists the moves \
                 that would have kept the win. --why adds `line`, the rest of a game that punishes \
                 each blunder. In a puzzle, only your own moves are listed.",
            )
            .example("game new b4 w a3 s a1; game review | where blunder | last | get better", "d5")
            .returns(rows_of(&REVIEW))
            .view(|rows, _, screen| render::lessons::review(rows, screen))
            .takes(switch("--why"))
            .run(review),
        Command::new("game puzzle", "Set up a position with exactly one winning move")
            .details(
                "You take the side to move, and `perfect` the other; your first move gets a \
                 verdict. The level is easy, medium or hard: a harder puzzle starts further from \
                 the end.",
            )
            .example("game puzzle --level hard; game solve | get moves | count", "1")
            .takes((start(), flag::<Level>("--level", "LEVEL")))
            .run(|oddlot, (start, level)| puzzle(oddlot, start, level)),
    ]
}

fn hint(oddlot: &mut Session) -> Result<String> {
    let game = current(oddlot)?;
    unfinished(&game)?;
    let chosen = Player::Computer(Computer::Perfect).choose(oddlot, &game)?;
    if !chosen.proved {
        oddlot.console.note("note: this hint is unproved; the search ran out of time");
    } else if chosen.lost {
        oddlot.confirm(|_| "No move wins against perfect play; this one resists best:".into());
    }
    Ok(chosen.choice.to_string())
}

fn review(oddlot: &mut Session, says_why: bool) -> Result<Value> {
    let game = current(oddlot)?;
    let mut columns = REVIEW.to_vec();
    if says_why {
        columns.push("line");
    }
    let mut rows = Vec::new();
    for remark in watched(oddlot, "Reviewing", |watch| dandelions::review(&game, watch))? {
        let Remark { position, choice, winner, better } = &remark;
        let mut row = vec![
            i64::from(position.gusts() + 1).into(),
            position.side().to_string().into(),
            choice.to_string().into(),
            winner.to_string().into(),
            remark.is_blunder().into(),
            players::moves(better)?,
        ];
        if says_why {
            let line = watched(oddlot, "Refuting", |watch| remark.refutation(watch))?;
            row.push(players::moves(line)?);
        }
        rows.push(row);
    }
    Value::table(&columns, rows)
}

fn puzzle(oddlot: &mut Session, start: Position, level: Option<Level>) -> Result<()> {
    let mut dice = oddlot.dice.clone();
    let found =
        watched(oddlot, "Searching", |watch| dandelions::puzzle(start, level, &mut dice, watch))?;
    oddlot.dice = dice;
    let game = found.ok_or_else(|| {
        Error::new("found no puzzle on this board").help("try again, or another --size")
    })?;
    oddlot.confirm(|_| render::lessons::challenge(&game));
    store(oddlot, game)
}
