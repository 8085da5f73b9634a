//! The commands that start, play and show a game of Dandelions.

use super::players::{self, Player, StrategyName, watched};
use crate::commands::heading::{Heading, any, rows_of, text};
use crate::commands::types::several;
use crate::domain::dandelions::{
    Cell, Computer, Direction, Game, GameError, HUMAN, LARGEST, Move, Position, Remark, Round,
    Rules, Side, Solver, drawing,
};
use crate::error::{Error, Result};
use crate::lang::value::Value;
use crate::render;
use crate::session::Glossary;
use crate::session::parameters::{Located, Parameters, flag, optional, required};
use crate::session::{Argument, Choice, Command, Session, View};

/// As an argument, a position is written as a size, and stands for the empty board of that size.
impl Argument for Position {
    fn from_value(value: &Value) -> Result<Self> {
        let size = i64::from_value(value)?;
        Ok(Self::new(size.try_into().map_err(|_| GameError::Size(size))?)?)
    }
}

/// The rows of a square board, drawn with `*`, `.` and spaces. The board need not be one that a
/// game can reach.
struct Drawn(Vec<String>);

impl Argument for Drawn {
    fn from_value(value: &Value) -> Result<Self> {
        let row = |row: &Value| match row {
            Value::List(cells) => cells.items().iter().map(String::from_value).collect(),
            text => String::from_value(text),
        };
        let rows: Vec<String> = value.items().iter().map(row).collect::<Result<_>>()?;
        let is_valid =
            |row: &String| row.len() == rows.len() && row.chars().all(|c| "*. ".contains(c));
        let problem = if !(3..=LARGEST.into()).contains(&rows.len()) {
            "a board is a list of 3 to 16 rows".into()
        } else if let Some(bad) = rows.iter().position(|row| !is_valid(row)) {
            format!("row {} needs {} cells, each `*`, `.` or a space", bad + 1, rows.len())
        } else {
            return Ok(Self(rows));
        };
        Err(Error::new(problem).help(r#"write it like ["*. ", ".  ", "   "]"#))
    }
}

impl Choice for Rules {
    const WORDS: &[&str] = &["classic", "double"];
    const MEANINGS: &[Self] = &[Self::Classic, Self::Double];
}

/// The help for the flags of `start`, for commands whose default size is 5.
pub const BOARD_FLAGS: Glossary = &[
    ("--size", "The board has N cells a side, from 3 to 16; by default 5"),
    ("--rules", "classic, or double: two flowers open the game and two gusts end it"),
];

/// The `--size` and `--rules` flags, which together give the empty board that a game starts from.
pub fn start(usual_size: u8) -> impl Parameters<Values = Position> {
    let flags = (flag::<Position>("--size", "N"), flag::<Rules>("--rules", "RULES"));
    let usual = Position::new(usual_size).unwrap_or_default();
    flags.map(move |(board, rules)| board.unwrap_or(usual).by_rules(rules.unwrap_or_default()))
}

pub fn commands() -> Vec<Command> {
    let player = |name, usual: &'static str| {
        let given = flag::<StrategyName>(name, "STRATEGY");
        given.map(move |given| given.map_or(usual.into(), |StrategyName(name)| name)).located()
    };
    vec![
        Command::new("game new", "Start a game of Dandelions, with any moves given already made")
            .details(
                "`game rules` explains the game. A strategy is random, fixed, greedy, perfect, \
                 together, or the name of a def. Against a human, the computer moves by itself. \
                 At the prompt, a move such as c3 or ne can be typed by itself, and so can a game \
                 command without its `game`.",
            )
            .explains(BOARD_FLAGS)
            .explains(&[
                ("--dandelions", "The strategy that plants; by default a human plants"),
                ("--wind", "The strategy that blows; by default a human blows"),
            ])
            .example("game new --wind fixed; game plant c3; echo (game moves)", r#"["c3", "n"]"#)
            .takes((several::<Move>("MOVE", 0), player("--dandelions", HUMAN), player("--wind", HUMAN), start(5)))
            .run(|oddlot, (moves, dandelions, wind, start)| {
                let mut game = Game::new(start, known(oddlot, dandelions)?, known(oddlot, wind)?);
                play_all(&mut game, moves.unwrap_or_default())?;
                begin(oddlot, game)
            }),
        Command::new("game match", "Play Orlin's Keeping Score: a round in each role, by default on 7x7")
            .details(
                "The wind scores a point for each cell that is empty at the end, and the player \
                 with more points wins. You plant first, and the second round starts by itself. \
                 In the record of `game show`, `round` is the round, and `to_beat` has the points \
                 of the first round.",
            )
            .explains(BOARD_FLAGS)
            .explains(&[
                ("--against", "The strategy of your opponent; by default greedy"),
                ("--size", "The board has N cells a side, from 3 to 16; by default 7"),
            ])
            .example("game match --against fixed; for cell in [a1, b2, c3, d4, e5, f6, g7] { game plant $cell }; (game show).round", "2")
            .takes((player("--against", Computer::Greedy.name()), start(7)))
            .run(|oddlot, (rival, start)| {
                let mut game = Game::new(start, HUMAN.into(), known(oddlot, rival)?);
                game.round = Some(Round::First);
                begin(oddlot, game)
            }),
        Command::new("game plant", "Plant a flower, from a1 at the top left")
            .example("game new; game plant c3; game moves", "c3")
            .takes(required::<Cell>("CELL").map(Move::Plant).located())
            .run(human_move),
        Command::new("game blow", "Blow the seeds towards n, ne, e, se, s, sw, w or nw")
            .example("game new c3; game blow north-east; game moves | last", "ne")
            .takes(required::<Direction>("DIRECTION").map(Move::Blow).located())
            .run(human_move),
        Command::new("game step", "Make one move by the strategy of the side to move")
            .example("game new --dandelions fixed --wind fixed; game step; game moves", "c3")
            .run(|oddlot| {
                let mut game = current(oddlot)?;
                strategy_move(oddlot, &mut game)?;
                store(oddlot, game)
            }),
        Command::new("game play", "Let the strategies play to the end, showing each move")
            .example(
                "game new --dandelions fixed --wind fixed; game play | last | get winner",
                "wind",
            )
            .returns(rows_of(&PLAYED))
            .shown_as(View::Commentary(|rows, state, screen| match state.game() {
                Some(game) if screen.width.is_some() => {
                    render::game::last_moves(game, rows.count(), screen)
                }
                _ => render::game::played(rows),
            }))
            .run(play),
        Command::new(
            "game show",
            "Show the board with coordinates, the compass, and whose move it is",
        )
        .details(
            "In a pipeline it is the record that a strategy is given: board, compass, legal, \
             turn, size, moves, empty, winner and rules.",
        )
        .example("game new c3; game show | get turn", "wind")
        .view(|_, state, screen| {
            state.game().map(|game| render::game::show(game, screen)).unwrap_or_default()
        })
        .run(|oddlot| players::record(&current(oddlot)?)),
        Command::new("game after", "The record of `game show` after more moves, changing nothing")
            .details("No strategy replies, so give the moves of both sides.")
            .example("game new; (game after c3 n).empty; game moves | count", "22\n0")
            .takes(several::<Move>("MOVE", 0))
            .run(|oddlot, moves| {
                let mut game = current(oddlot)?;
                play_all(&mut game, moves.unwrap_or_default())?;
                players::record(&game)
            }),
        Command::new("game board", "Draw the board, or a list of rows")
            .example(
                r#"game board ["*. ", ".  ", "   "]"#,
                " - - -\n|* .  |\n - - -\n|.    |\n - - -\n|     |\n - - -",
            )
            .takes(optional::<Drawn>("ROWS"))
            .run(|oddlot, drawn| match drawn {
                Some(Drawn(rows)) => Ok(drawing::board(&rows)),
                None => Ok(drawing::board(&drawing::rows(&position(oddlot)?))),
            }),
        Command::new("game compass", "Draw the directions used, or those given")
            .example("game compass n e sw", " |\n +-\n/")
            .takes(several::<Direction>("DIRECTION", 0))
            .run(|oddlot, directions| match directions {
                Some(directions) => Ok(drawing::compass(directions)),
                None => Ok(drawing::compass(position(oddlot)?.used())),
            }),
        Command::new("game moves", "List the moves made")
            .example("game new c3 n; game moves", "c3\nn")
            .run(|oddlot| players::moves(current(oddlot)?.moves())),
        Command::new("game legal", "List the legal moves")
            .example("game new c3 n d2; game legal | count", "7")
            .run(|oddlot| players::moves(position(oddlot)?.legal())),
        Command::new("game winner", "Who won: dandelions, wind, or nothing yet")
            .example("game new; (game winner) == nothing", "true")
            .run(|oddlot| Ok(position(oddlot)?.winner().map(|side| side.to_string()))),
        Command::new("game done", "Whether the game is over")
            .example("game new; game done", "false")
            .run(|oddlot| Ok(position(oddlot)?.winner().is_some())),
    ]
}

pub fn current(oddlot: &mut Session) -> Result<Game> {
    let game = oddlot.workspace.state()?.game().cloned();
    game.ok_or_else(|| Error::new("there is no game in progress").help("start one with `game new`"))
}

pub fn position(oddlot: &mut Session) -> Result<Position> {
    Ok(current(oddlot)?.position())
}

/// Returns the game's position, or an error if the game is over.
pub fn unfinished(game: &Game) -> Result<Position> {
    let position = game.position();
    match position.winner() {
        Some(winner) => Err(GameError::Over(winner).into()),
        None => Ok(position),
    }
}

/// Shows a game and makes it the current game. If the first round of a match has just ended, starts
/// the second round.
pub fn store(oddlot: &mut Session, game: Game) -> Result<()> {
    oddlot.workspace.state()?;
    oddlot.confirm(|oddlot| render::game::show(&game, oddlot.console.screen()));
    if let Some(next) = game.second_round() {
        return begin(oddlot, next);
    } else if game.position().winner().is_some() {
        oddlot.confirm(|_| render::lessons::farewell(&game));
    }
    oddlot.workspace.ledger.put_game(Some(game));
    Ok(())
}

fn known(oddlot: &Session, strategy: Located<String>) -> Result<String> {
    Player::named(oddlot, &strategy).map_err(|error| strategy.blame(error))?;
    Ok(strategy.value)
}

fn begin(oddlot: &mut Session, mut game: Game) -> Result<()> {
    oddlot.confirm(|_| render::lessons::introduction(&game));
    reply(oddlot, &mut game)?;
    store(oddlot, game)
}

fn play_all(game: &mut Game, moves: Vec<Move>) -> Result<()> {
    for (number, choice) in (1..).zip(moves) {
        game.play(choice)
            .map_err(|error| Error::from(error).context(format!("move {number}, {choice}")))?;
    }
    Ok(())
}

fn human_move(oddlot: &mut Session, choice: Located<Move>) -> Result<()> {
    let mut game = current(oddlot)?;
    let (before, is_first) = (game.position(), game.awaits_answer());
    game.play(choice.value).map_err(|error| choice.blame(error))?;
    let replies = reply(oddlot, &mut game)?;
    let mut verdict = None;
    if game.puzzle().is_some() && Solver::check(&before).is_ok() {
        let remark = watched(oddlot, "Judging", |watch| {
            Remark::new(before, choice.value, &Solver::new(watch))
        })?;
        verdict = render::lessons::verdict(&remark, &replies, is_first);
    }
    let outcome = render::game::match_result(&game);
    store(oddlot, game)?;
    match verdict {
        Some(verdict) if oddlot.settings.interactive => oddlot.confirm(|_| verdict),
        _ if oddlot.settings.interactive => {}
        said => said.or(outcome).into_iter().for_each(|line| oddlot.note(&line)),
    }
    Ok(())
}

/// Makes the computer's moves until it is the human's turn, and returns those moves. Does nothing
/// if neither player is human.
fn reply(oddlot: &mut Session, game: &mut Game) -> Result<Vec<Move>> {
    let faces_human = [Side::Dandelions, Side::Wind].iter().any(|&side| game.player(side) == HUMAN);
    let mut replies = Vec::new();
    while faces_human
        && game.position().winner().is_none()
        && game.player(game.position().side()) != HUMAN
    {
        replies.push(strategy_move(oddlot, game)?);
    }
    Ok(replies)
}

fn strategy_move(oddlot: &mut Session, game: &mut Game) -> Result<Move> {
    let position = unfinished(game)?;
    let chosen = Player::named(oddlot, game.player(position.side()))?.choose(oddlot, game)?;
    game.play(chosen.choice)?;
    if chosen.is_guess {
        oddlot
            .console
            .note(&format!("note: {} is unproved, as the board is too large", chosen.choice));
    }
    oddlot.confirm(|_| {
        render::game::announce(&position.side().to_string(), &chosen.choice.to_string())
    });
    Ok(chosen.choice)
}

const PLAYED: [Heading; 5] =
    [text("side"), text("move"), any("board"), any("compass"), text("winner")];

fn play(oddlot: &mut Session) -> Result<Value> {
    let mut game = current(oddlot)?;
    let mut rows = Vec::new();
    unfinished(&game)?;
    oddlot.skip_confirmations();
    while game.position().winner().is_none() {
        let side = game.position().side();
        let choice = strategy_move(oddlot, &mut game)?;
        let after = game.position();
        rows.push(vec![
            side.to_string().into(),
            choice.to_string().into(),
            Value::list(drawing::rows(&after))?,
            players::moves(after.used())?,
            after.winner().map(|side| side.to_string()).into(),
        ]);
    }
    store(oddlot, game)?;
    Value::table(&PLAYED, rows)
}
