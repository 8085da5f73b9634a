//! The `game tournament` command, which measures strategies against each other.

use super::play::BOARD_FLAGS;
use super::play::start;
use super::players::{self, Player, watched};
use crate::commands::heading::{Heading, any, number, rows_of, text};
use crate::commands::types::comma_list;
use crate::domain::dandelions::{
    self, Computer, Game, HUMAN, Halt, Pairing, Position, Side, Tally,
};
use crate::error::{Error, Result};
use crate::lang::value::{Value, check_length};
use crate::session::parameters::{Located, Parameters, flag, switch};
use crate::session::{Argument, Command, Completion, Session};
use crate::text;
use rust_decimal::Decimal;
use std::ops::Range;

/// Every column that the result may have, with or without `--each`. The table of totals has the
/// first eight.
const EITHER: [Heading; 11] = [
    text("dandelions"),
    text("wind"),
    number("games"),
    number("dandelion_wins"),
    number("rate"),
    number("low"),
    number("high"),
    number("empty"),
    number("game"),
    text("winner"),
    any("moves"),
];
const EACH: [Heading; 6] = [
    text("dandelions"),
    text("wind"),
    number("game"),
    text("winner"),
    number("empty"),
    any("moves"),
];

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
            "`rate` is the dandelions' share of the wins. `low` and `high` are the ends of its \
             95% Wilson interval, unless every game was the same. `empty` is the mean number of \
             cells left empty.",
        )
        .explains(BOARD_FLAGS)
        .explains(&[
            ("--dandelions", "The strategies that plant; by default random"),
            ("--wind", "The strategies that blow; by default random"),
            ("--games", "The number of games for each pair; by default 1000"),
            ("--each", "Give a row for each `game`, with its `winner`, `empty` and `moves`"),
        ])
        .example(
            "game tournament --dandelions perfect --wind random,greedy --games 20 | get \
                 dandelion_wins",
            "20\n20",
        )
        .returns(rows_of(&EITHER))
        .takes((sides, games, start(5), switch("--each")))
        .run(|oddlot, ((planters, winds), games, start, lists_each)| {
            tournament(oddlot, [&planters, &winds], &games, start, lists_each)
        })
}

fn tournament(
    oddlot: &mut Session,
    sides: [&Located<Vec<String>>; 2],
    games: &Located<u64>,
    start: Position,
    lists_each: bool,
) -> Result<Value> {
    for side in sides {
        for name in &side.value {
            if let Player::Human = Player::named(oddlot, name).map_err(|error| side.blame(error))? {
                return Err(side.blame(Error::new("a human cannot play in a tournament")));
            }
        }
    }
    if games.value == 0 {
        return Err(games.blame(Error::new("a tournament needs at least one game")));
    } else if lists_each {
        let count = (games.value as usize).saturating_mul(sides[0].len() * sides[1].len());
        // Each row holds a list of up to 14 moves.
        check_length(count.saturating_mul(14)).map_err(|error| games.blame(error))?;
    }
    let seed = oddlot.dice.roll();
    let mut rows = Vec::new();
    for planter in &sides[0].value {
        for wind in &sides[1].value {
            let series = Series { names: [planter, wind], start, seed };
            let tally = if lists_each {
                series.play_in_turn(oddlot, 0..games.value, Some(&mut rows))?
            } else {
                series
                    .play(oddlot, games.value)
                    .inspect(|tally| rows.push(series.totals(games.value, tally)))?
            };
            if tally.guesses > 0 {
                oddlot.warn(format!(
                    "{}: {}",
                    series.label(),
                    text::counted(tally.guesses, "unproved move")
                ));
            }
        }
    }
    Value::table(if lists_each { &EACH } else { &EITHER[..8] }, rows)
}

/// The games of one pair of strategies.
#[derive(Clone, Copy)]
struct Series<'a> {
    names: [&'a str; 2],
    start: Position,
    seed: u64,
}

impl Series<'_> {
    fn label(self) -> String {
        self.names.join(" against ")
    }

    fn totals(self, games: u64, tally: &Tally) -> Vec<Value> {
        let four_places =
            |figure: f64| Value::decimal(Decimal::new((figure * 1e4).round() as i64, 4));
        let (low, high) = dandelions::wilson(tally.dandelion_wins, games);
        let [low, high] =
            [low, high].map(|end| (!tally.is_one_game()).then(|| four_places(end)).into());
        let [rate, empty] =
            [tally.dandelion_wins, tally.empty].map(|sum| four_places(sum as f64 / games as f64));
        let [games, wins] = [games, tally.dandelion_wins].map(|count| (count as usize).into());
        vec![self.names[0].into(), self.names[1].into(), games, wins, rate, low, high, empty]
    }

    fn play(self, oddlot: &mut Session, games: u64) -> Result<Tally> {
        let [Ok(Player::Computer(dandelions)), Ok(Player::Computer(wind))] =
            self.names.map(|name| Player::named(oddlot, name))
        else {
            return self.play_in_turn(oddlot, 0..games, None);
        };
        let pairing = Pairing { start: self.start, dandelions, wind, games, seed: self.seed };
        match watched(oddlot, &self.label(), |watch| Ok(dandelions::tournament(&pairing, watch)))? {
            Ok(tally) => Ok(tally),
            Err(Halt::Cancelled) => Err(Error::interrupted()),
            // Play that game again by itself, to get an error that shows the position.
            Err(Halt::Illegal(game)) => self.play_in_turn(oddlot, game..game + 1, None),
        }
    }

    /// Plays the games one after another on this thread, because a `def` needs the interpreter.
    /// Adds a row for each game to `rows`, if given.
    fn play_in_turn(
        self,
        oddlot: &mut Session,
        games: Range<u64>,
        mut rows: Option<&mut Vec<Vec<Value>>>,
    ) -> Result<Tally> {
        let players =
            [Player::named(oddlot, self.names[0])?, Player::named(oddlot, self.names[1])?];
        let dice = oddlot.dice.clone();
        let tally = oddlot.with_progress(&self.label(), |oddlot, tick| {
            let mut tally = Tally::default();
            for number in games.clone() {
                tick(number, games.end)?;
                oddlot.dice = dandelions::game_dice(self.seed, number);
                let (mut game, mut guesses) =
                    (Game::new(self.start, HUMAN.into(), HUMAN.into()), 0);
                while game.position().winner().is_none() {
                    let player = players[usize::from(game.position().side() == Side::Wind)];
                    let chosen = player.choose(oddlot, &game)?;
                    guesses += u64::from(chosen.is_guess);
                    game.play(chosen.choice)?;
                }
                let end = game.position();
                tally.add(Tally::of_game(game.moves(), &end, guesses));
                if let Some(rows) = &mut rows {
                    rows.push(vec![
                        self.names[0].into(),
                        self.names[1].into(),
                        (number as usize + 1).into(),
                        end.winner().map(|side| side.to_string()).into(),
                        i64::from(end.empty_cells()).into(),
                        players::moves(game.moves())?,
                    ]);
                }
            }
            Ok(tally)
        });
        oddlot.dice = dice;
        tally
    }
}
