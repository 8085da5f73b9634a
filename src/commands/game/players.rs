//! Asking a strategy for a move, whether it is built in or a `def`.

use crate::domain::dandelions::{
    self, Cancelled, ChosenMove, Computer, Game, HUMAN, Move, Round, Rules, Solver, Watch, drawing,
};
use crate::error::{Error, FailureKind, Result};
use crate::lang::value::Value;
use crate::session::{Argument, Completion, Session, spelling};
use crate::text;

pub struct StrategyName(pub String);

pub const STRATEGIES: Completion =
    Completion::Live(|_, procedures| names(procedures.iter().copied()).map(String::from).collect());

impl Argument for StrategyName {
    const COMPLETION: Completion = STRATEGIES;

    fn from_value(value: &Value) -> Result<Self> {
        Ok(Self(spelling(value)?.into()))
    }
}

fn names<'a>(procedures: impl Iterator<Item = &'a str>) -> impl Iterator<Item = &'a str> {
    [HUMAN].into_iter().chain(Computer::ALL.map(Computer::name)).chain(procedures)
}

#[derive(Clone, Copy)]
pub enum Player<'a> {
    Human,
    Computer(Computer),
    Procedure(&'a str),
}

impl<'a> Player<'a> {
    pub fn named(oddlot: &Session, name: &'a str) -> Result<Self> {
        let procedures = || oddlot.procedures().map(|header| header.name.as_str());
        if name == HUMAN {
            return Ok(Self::Human);
        } else if procedures().any(|known| known == name) {
            return Ok(Self::Procedure(name));
        } else if let Some(computer) = Computer::ALL.into_iter().find(|it| it.name() == name) {
            return Ok(Self::Computer(computer));
        }
        Err(Error::new(format!("unknown strategy {}", text::quoted(name)))
            .maybe_help(text::did_you_mean(name, names(procedures())))
            .help("use human, random, fixed, greedy, perfect or together, or first run a `def` of that name"))
    }

    /// Asks this player for a legal move. If a strategy fails, the error names the strategy and
    /// says how to see the position.
    pub fn choose(self, oddlot: &mut Session, game: &Game) -> Result<ChosenMove> {
        const SEE: &str = "to see the position";
        self.ask(oddlot, game).map_err(|error| match (self, error.kind) {
            (Self::Human, _) => error,
            // Add this help only once. A strategy that starts a game of its own would otherwise add
            // a position at every level of nesting.
            (_, FailureKind::Failure) if !error.help.iter().any(|help| help.contains(SEE)) => {
                let moves: String =
                    game.moves().iter().map(|choice| format!(" {choice}")).collect();
                error.more_help(&format!("{SEE}: game new{}{moves}; game show", setup(game)))
            }
            _ => error,
        })
    }

    fn ask(self, oddlot: &mut Session, game: &Game) -> Result<ChosenMove> {
        let position = &game.position();
        let (name, chosen) = match self {
            Self::Human => {
                return Err(Error::new(format!(
                    "a human plays the {}, and it is their move",
                    position.side()
                ))
                .help("move with `game plant` or `game blow`, or name a strategy in `game new`"));
            }
            Self::Computer(computer) => {
                let mut dice = oddlot.dice.clone();
                let chosen = watched(oddlot, "Thinking", |watch| {
                    computer.choose(position, &Solver::new(watch), &mut dice)
                })?;
                oddlot.dice = dice;
                (computer.name(), chosen)
            }
            Self::Procedure(name) => {
                let choice = ask_procedure(oddlot, name, game);
                let choice = choice
                    .map_err(|error| error.context(format!("strategy `{name}` gave no move")))?;
                (name, choice.into())
            }
        };
        dandelions::checked(position, name, chosen.choice)?;
        Ok(chosen)
    }
}

/// Calls a procedure for a move. While the procedure runs, the `game` commands work on a copy of
/// `game`.
fn ask_procedure(oddlot: &mut Session, name: &str, game: &Game) -> Result<Move> {
    let own = oddlot.workspace.state()?.game().cloned();
    let position = record(game)?;
    oddlot.workspace.ledger.put_game(Some(game.unattended()));
    let was_in_strategy = std::mem::replace(&mut oddlot.is_in_strategy, true);
    let answer = oddlot.undivided(|oddlot| oddlot.call_procedure(name, position)).transpose();
    oddlot.is_in_strategy = was_in_strategy;
    oddlot.workspace.ledger.put_game(own);
    match answer? {
        Some(answer) if !answer.is_nothing() => Move::from_value(&answer),
        _ => Err(Error::new("it returned nothing").help("end it with `return` and a move")),
    }
}

/// Runs a search that shows its progress and stops on Ctrl-C.
pub fn watched<T>(
    oddlot: &mut Session,
    label: &str,
    search: impl FnOnce(Watch) -> Result<T, Cancelled>,
) -> Result<T> {
    let progress = oddlot.console.progress(label);
    search(Watch { cancel: &oddlot.cancel, progress: &*progress })
        .map_err(|Cancelled| Error::interrupted())
}

pub fn moves(moves: impl IntoIterator<Item = impl ToString>) -> Result<Value> {
    Value::list(moves.into_iter().map(|choice| choice.to_string()))
}

/// The flags that reproduce a game's board size and rules. The text starts with a space.
pub fn setup(game: &Game) -> String {
    let rules = if game.position().rules() == Rules::Double { " --rules double" } else { "" };
    format!(" --size {}{rules}", game.position().size())
}

/// The record that describes a game. A strategy's `def` receives it, and `game show` returns it.
pub fn record(game: &Game) -> Result<Value> {
    let position = &game.position();
    let mut fields = vec![
        ("board", Value::list(drawing::rows(position))?),
        ("compass", moves(position.used())?),
        ("legal", moves(position.legal())?),
        ("turn", position.side().to_string().into()),
        ("size", i64::from(position.size()).into()),
        ("moves", moves(game.moves())?),
        ("empty", i64::from(position.empty_cells()).into()),
        ("winner", position.winner().map(|side| side.to_string()).into()),
        ("rules", position.rules().to_string().into()),
    ];
    match game.round {
        Some(Round::First) => fields.push(("round", Value::Int(1))),
        Some(Round::Second(points)) => {
            fields.extend([("round", Value::Int(2)), ("to_beat", Value::Int(points.into()))])
        }
        None => {}
    }
    Value::record(fields)
}
