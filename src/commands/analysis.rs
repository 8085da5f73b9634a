//! Solving, reviewing and measuring Dandelions.

use super::game::{current, position, size, store, unfinished};
use super::players::{self, BUDGET, Player, watched};
use super::types::comma_list;
use crate::dandelions::{self, Computer, Game, HUMAN, Halt, Pairing, Position, Score, Side};
use crate::error::{Error, Result};
use crate::language::value::Value;
use crate::session::parameters::{Located, Parameters, flag};
use crate::session::{Argument, Command, Completion, Session};
use crate::{render, text};
use rust_decimal::Decimal;
use rust_decimal::prelude::{FromPrimitive, ToPrimitive};
use std::time::Duration;

const REVIEW: [&str; 6] = ["turn", "side", "move", "winner", "blunder", "better"];
const TOURNAMENT: [&str; 7] =
    ["dandelions", "wind", "games", "dandelion_wins", "rate", "low", "high"];

/// Seconds, or with a unit: `2`, `0.5`, `2s`, `500ms`.
impl Argument for Duration {
    fn from_value(value: &Value) -> Result<Self> {
        let word = String::from_value(value)?;
        let (number, unit) = word
            .strip_suffix("ms")
            .map_or((word.trim_end_matches('s'), 1.0), |number| (number, 0.001));
        let seconds = Decimal::from_value(&number.into()).ok().and_then(|seconds| seconds.to_f64());
        let seconds =
            seconds.map(|seconds| seconds * unit).filter(|seconds| (0.0..=1e6).contains(seconds));
        seconds
            .map(Self::from_secs_f64)
            .ok_or_else(|| Error::new("expected up to a million seconds, such as 2 or 0.5"))
    }
}

struct Strategies(Vec<String>);

impl Argument for Strategies {
    const COMPLETION: Completion = players::STRATEGIES;

    fn from_value(value: &Value) -> Result<Self> {
        comma_list(value).map(Self)
    }
}

pub fn commands() -> Vec<Command> {
    let strategies = |name, value| {
        let random = || vec![Computer::Random.name().into()];
        let given = flag::<Strategies>(name, value);
        given.map(move |given| given.map_or_else(random, |Strategies(names)| names)).located()
    };
    let sides = (strategies("--dandelions", "A,B"), strategies("--wind", "C,D"));
    let games = flag::<usize>("--games", "N").map(|games| games.unwrap_or(1000) as u64).located();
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
        .takes(flag::<Duration>("--time", "SECONDS"))
        .run(solve),
        Command::new("game hint", "A best move for the side to move")
            .details("If no move wins, as `game solve` shows, it is the one that leaves the fewest winning replies.")
            .example("game new b4 w a3 s; game hint", "d5")
            .run(|oddlot| {
                let game = current(oddlot)?;
                unfinished(&game)?;
                let chosen = Player::Computer(Computer::Perfect).choose(oddlot, &game)?;
                if !chosen.proved {
                    oddlot.console.note("note: this hint is unproved; the search ran out of time");
                } else if chosen.lost {
                    oddlot.confirm(|_| "No move wins against perfect play; this one resists best:".into());
                }
                Ok(chosen.choice.to_string())
            }),
        Command::new("game review", "List the moves so far, marking those that threw a win away")
            .details(
                "`winner` is who wins after the move under perfect play; `better` lists the moves \
                 that would have kept the win.",
            )
            .example("game new b4 w a3 s a1; game review | where blunder | last | get better", "d5")
            .columns(|| REVIEW.into())
            .view(|rows, _, screen| render::game::review(rows, screen))
            .run(review),
        Command::new("game puzzle", "Set up a position with exactly one winning move")
            .details("You take the side to move, and `perfect` the other.")
            .example("game puzzle; game solve | get moves | count", "1")
            .takes(size())
            .run(puzzle),
        Command::new("game paths", "Count the move sequences from here to the seventh gust")
            .details("Games that the dandelions win early are played on.")
            .example("game new; game paths", "97684392960000")
            .run(|oddlot| {
                Decimal::from_u128(dandelions::paths(&position(oddlot)?))
                    .ok_or_else(|| Error::new("there are too many to count"))
            }),
        Command::new("game tournament", "Play each dandelion strategy against each wind strategy")
            .details(
                "`rate` is the dandelions' share of wins, and `low` to `high` its 95% Wilson \
                 interval. The defaults are random, random and 1000 games.",
            )
            .example(
                "game tournament --dandelions perfect --wind random,greedy --games 20 | get \
                 dandelion_wins",
                "20\n20",
            )
            .columns(|| TOURNAMENT.into())
            .takes((sides, games, size()))
            .run(|oddlot, ((planters, winds), games, start)| {
                tournament(oddlot, &planters, &winds, &games, start)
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

fn review(oddlot: &mut Session) -> Result<Value> {
    let (game, mut rows) = (current(oddlot)?, Vec::new());
    let mut solve = |position: Position| {
        watched(oddlot, "Reviewing", |watch| dandelions::solve(&position, None, watch))
    };
    let mut after = solve(game.position())?;
    // Backwards, as the position before each move is the one after the move before.
    for (position, choice) in game.history().collect::<Vec<_>>().into_iter().rev() {
        let before = solve(position)?;
        let blunder = before.winner != after.winner;
        rows.push(vec![
            i64::from(position.gusts() + 1).into(),
            position.side().to_string().into(),
            choice.to_string().into(),
            after.winner.map(|side| side.to_string()).into(),
            blunder.into(),
            players::moves(before.moves.iter().filter(|_| blunder))?,
        ]);
        after = before;
    }
    Value::table(&REVIEW, rows.into_iter().rev())
}

fn puzzle(oddlot: &mut Session, start: Position) -> Result<()> {
    let mut dice = oddlot.dice.clone();
    let moves = watched(oddlot, "Searching", |watch| dandelions::puzzle(start, &mut dice, watch))?;
    oddlot.dice = dice;
    let moves = moves.ok_or_else(|| {
        Error::new("found no puzzle on this board").help("try again, or another --size")
    })?;
    let (human, computer) = (HUMAN.into(), Computer::Perfect.name().into());
    let (side, mut game) = match moves.len() % 2 {
        0 => (Side::Dandelions, Game::new(start, human, computer)),
        _ => (Side::Wind, Game::new(start, computer, human)),
    };
    moves.into_iter().try_for_each(|choice| game.play(choice))?;
    oddlot.confirm(|_| {
        format!("Find the one winning move for the {side}; `game hint` gives the answer.")
    });
    store(oddlot, game)
}

fn tournament(
    oddlot: &mut Session,
    planters: &Located<Vec<String>>,
    winds: &Located<Vec<String>>,
    games: &Located<u64>,
    start: Position,
) -> Result<Value> {
    for side in [planters, winds] {
        for name in &side.value {
            if let Player::Human = Player::named(oddlot, name).map_err(|error| side.blame(error))? {
                return Err(side.blame(Error::new("a human cannot play in a tournament")));
            }
        }
    }
    if games.value == 0 {
        return Err(games.blame(Error::new("a tournament needs at least one game")));
    }
    let games = games.value;
    let seed = oddlot.dice.roll();
    let mut rows = Vec::new();
    for (planter, wind) in
        planters.iter().flat_map(|planter| winds.iter().map(move |wind| (planter, wind)))
    {
        let label = format!("{planter} against {wind}");
        let score = match [Player::named(oddlot, planter)?, Player::named(oddlot, wind)?] {
            [Player::Computer(dandelions), Player::Computer(wind)] => {
                let pairing = Pairing { start, dandelions, wind, games, seed, budget: BUDGET };
                watched(oddlot, &label, |watch| Ok(dandelions::tournament(&pairing, watch)))?
                    .map_err(|halt| match halt {
                        Halt::Cancelled => Error::interrupted(),
                        Halt::Illegal(error) => error.into(),
                    })?
            }
            players => play_in_turn(oddlot, &label, players, start, games, seed)?,
        };
        if score.unproved_moves > 0 {
            oddlot.warn(format!(
                "{label}: {} of `perfect`",
                text::counted(score.unproved_moves, "unproved move")
            ));
        }
        let (wins, (low, high)) =
            (score.dandelion_wins, dandelions::wilson(score.dandelion_wins, games));
        let counts = [
            planter.as_str().into(),
            wind.as_str().into(),
            (games as usize).into(),
            (wins as usize).into(),
        ];
        let rates = [wins as f64 / games as f64, low, high]
            .map(|rate| Value::Decimal(Decimal::new((rate * 1e4).round() as i64, 4)));
        rows.push(counts.into_iter().chain(rates).collect());
    }
    Value::table(&TOURNAMENT, rows)
}

/// A `def` needs the interpreter, so its games are played one after another.
fn play_in_turn(
    oddlot: &mut Session,
    label: &str,
    players: [Player; 2],
    start: Position,
    games: u64,
    seed: u64,
) -> Result<Score> {
    let (dice, mut score) = (oddlot.dice.clone(), Score { dandelion_wins: 0, unproved_moves: 0 });
    let outcome = oddlot.with_progress(label, |oddlot, tick| {
        (0..games).try_for_each(|number| {
            tick(number, games)?;
            oddlot.dice = dandelions::game_dice(seed, number);
            let mut game = Game::new(start, HUMAN.into(), HUMAN.into());
            while game.position().winner().is_none() {
                let player = players[usize::from(game.position().side() == Side::Wind)];
                let chosen = player.choose(oddlot, &game)?;
                score.unproved_moves += u64::from(!chosen.proved);
                game.play(chosen.choice)?;
            }
            score.dandelion_wins += u64::from(game.position().winner() == Some(Side::Dandelions));
            Ok(())
        })
    });
    oddlot.dice = dice;
    outcome.map(|()| score)
}
