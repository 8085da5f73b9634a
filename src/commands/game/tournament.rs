//! Measuring strategies against each other.

use super::play::start;
use super::players::{self, BUDGET, Player, watched};
use crate::commands::samples::rows_of;
use crate::commands::types::comma_list;
use crate::dandelions::{self, Computer, Game, HUMAN, Halt, Pairing, Position, Score, Side};
use crate::error::{Error, Result};
use crate::lang::value::Value;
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
        .returns(rows_of(&TOURNAMENT))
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
    let series = Series { start, games: games.value, seed: oddlot.dice.roll() };
    let mut rows = Vec::new();
    for planter in &planters.value {
        for wind in &winds.value {
            let score = series.play(oddlot, planter, wind)?;
            rows.push(row(planter, wind, series.games, score.dandelion_wins));
        }
    }
    Value::table(&TOURNAMENT, rows)
}

fn row(planter: &str, wind: &str, games: u64, wins: u64) -> Vec<Value> {
    let (low, high) = dandelions::wilson(wins, games);
    let four_places = |rate: f64| Value::Decimal(Decimal::new((rate * 1e4).round() as i64, 4));
    vec![
        planter.into(),
        wind.into(),
        (games as usize).into(),
        (wins as usize).into(),
        four_places(wins as f64 / games as f64),
        four_places(low),
        four_places(high),
    ]
}

/// The games that each pair of strategies plays.
#[derive(Clone, Copy)]
struct Series {
    start: Position,
    games: u64,
    seed: u64,
}

impl Series {
    fn play(self, oddlot: &mut Session, planter: &str, wind: &str) -> Result<Score> {
        let Self { start, games, seed } = self;
        let label = format!("{planter} against {wind}");
        let score = match [Player::named(oddlot, planter)?, Player::named(oddlot, wind)?] {
            [Player::Computer(dandelions), Player::Computer(wind)] => {
                let pairing = Pairing { start, dandelions, wind, games, seed, budget: BUDGET };
                match watched(oddlot, &label, |watch| Ok(dandelions::tournament(&pairing, watch)))?
                {
                    Ok(score) => score,
                    Err(Halt::Cancelled) => return Err(Error::interrupted()),
                    Err(Halt::Illegal(error)) => return Err(error.into()),
                }
            }
            players => self.play_in_turn(oddlot, &label, players)?,
        };
        if score.unproved_moves > 0 {
            let moves = text::counted(score.unproved_moves, "unproved move");
            oddlot.warn(format!("{label}: {moves} of `perfect`"));
        }
        Ok(score)
    }

    /// A `def` needs the interpreter, so its games are played one after another.
    fn play_in_turn(
        self,
        oddlot: &mut Session,
        label: &str,
        players: [Player; 2],
    ) -> Result<Score> {
        let dice = oddlot.dice.clone();
        let score = oddlot.with_progress(label, |oddlot, tick| {
            let mut score = Score::default();
            for number in 0..self.games {
                tick(number, self.games)?;
                oddlot.dice = dandelions::game_dice(self.seed, number);
                let mut game = Game::new(self.start, HUMAN.into(), HUMAN.into());
                while game.position().winner().is_none() {
                    let player = players[usize::from(game.position().side() == Side::Wind)];
                    let chosen = player.choose(oddlot, &game)?;
                    score.unproved_moves += u64::from(!chosen.proved);
                    game.play(chosen.choice)?;
                }
                score.dandelion_wins +=
                    u64::from(game.position().winner() == Some(Side::Dandelions));
            }
            Ok(score)
        });
        oddlot.dice = dice;
        score
    }
}
