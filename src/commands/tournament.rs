//! Measuring strategies against each other.

use super::game::start;
use super::players::{self, BUDGET, Player, watched};
use super::types::comma_list;
use crate::dandelions::{self, Computer, Game, HUMAN, Halt, Pairing, Position, Score, Side};
use crate::error::{Error, Result};
use crate::language::value::Value;
use crate::session::parameters::{Located, Parameters, flag};
use crate::session::{Argument, Command, Completion, Session};
use crate::text;
use rust_decimal::Decimal;

const TOURNAMENT: [&str; 7] =
    ["dandelions", "wind", "games", "dandelion_wins", "rate", "low", "high"];

struct Strategies(Vec<String>);

impl Argument for Strategies {
    const COMPLETION: Completion = players::STRATEGIES;

    fn from_value(value: &Value) -> Result<Self> {
        comma_list(value).map(Self)
    }
}

pub fn command() -> Command {
    let strategies = |name, value| {
        let random = || vec![Computer::Random.name().into()];
        let given = flag::<Strategies>(name, value);
        given.map(move |given| given.map_or_else(random, |Strategies(names)| names)).located()
    };
    let sides = (strategies("--dandelions", "A,B"), strategies("--wind", "C,D"));
    let games = flag::<usize>("--games", "N").map(|games| games.unwrap_or(1000) as u64).located();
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
        .takes((sides, games, start()))
        .run(|oddlot, ((planters, winds), games, start)| {
            tournament(oddlot, &planters, &winds, &games, start)
        })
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
    let dice = oddlot.dice.clone();
    let mut score = Score::default();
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
