//! Playing Dandelions.

use super::players::{self, Player, StrategyName, watched};
use crate::commands::samples::rows_of;
use crate::commands::types::several;
use crate::dandelions::{
    Cell, Direction, Game, GameError, HUMAN, Move, Position, Remark, Rules, Side, drawing,
};
use crate::error::{Error, Result};
use crate::lang::value::Value;
use crate::render;
use crate::session::parameters::{Located, Parameters, flag, optional, required};
use crate::session::{Argument, Choice, Command, Session};

/// The empty board of a size.
impl Argument for Position {
    fn from_value(value: &Value) -> Result<Self> {
        let size = i64::from_value(value)?;
        Ok(Self::new(size.try_into().map_err(|_| GameError::Size(size))?)?)
    }
}

/// A square of `*`, `.` and spaces, reachable or not.
struct Drawn(Vec<String>);

impl Argument for Drawn {
    fn from_value(value: &Value) -> Result<Self> {
        let row = |row: &Value| match row {
            Value::List(cells) => cells.items().iter().map(String::from_value).collect(),
            text => String::from_value(text),
        };
        let rows: Vec<String> = value.items().iter().map(row).collect::<Result<_>>()?;
        let is_sound =
            |row: &String| row.len() == rows.len() && row.chars().all(|c| "*. ".contains(c));
        let problem = if !(3..=8).contains(&rows.len()) {
            "a board is a list of 3 to 8 rows".into()
        } else if let Some(bad) = rows.iter().position(|row| !is_sound(row)) {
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

/// `--size` and `--rules`, as the empty board.
pub fn start() -> impl Parameters<Values = Position> {
    let flags = (flag::<Position>("--size", "N"), flag::<Rules>("--rules", "RULES"));
    flags.map(|(board, rules)| board.unwrap_or_default().by_rules(rules.unwrap_or_default()))
}

pub fn commands() -> Vec<Command> {
    let player = |name| {
        let given = flag::<StrategyName>(name, "STRATEGY");
        given.map(|given| given.map_or(HUMAN.into(), |StrategyName(name)| name)).located()
    };
    vec![
        Command::new("game new", "Start a game of Dandelions, with any moves given already made")
            .details(
                "For seven turns the dandelions plant a flower, then the wind blows in an unused \
                 direction and every flower seeds the cells that way. The dandelions win if no \
                 cell is left empty. A side is human unless it is given a strategy: random, \
                 fixed, greedy, perfect, or the name of a def. Against a human, the computer \
                 moves by itself. The rules are classic, or double: two flowers open the game and \
                 two gusts end it. At the prompt, a move such as c3 or ne can be typed by itself.",
            )
            .example("game new --wind fixed; game plant c3; echo (game moves)", r#"["c3", "n"]"#)
            .takes((several::<Move>("MOVE", 0), player("--dandelions"), player("--wind"), start()))
            .run(|oddlot, (moves, dandelions, wind, start)| {
                new(oddlot, start, [dandelions, wind], moves.unwrap_or_default())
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
            .view(|rows, _, _| render::game::played(rows))
            .run(play),
        Command::new(
            "game show",
            "Show the board with coordinates, the compass, and whose move it is",
        )
        .details(
            "In a pipeline it is the record that a strategy is given: board, compass, legal, \
             turn, size, moves, empty and winner.",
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

/// The position, if there is still a move to make.
pub fn unfinished(game: &Game) -> Result<Position> {
    let position = game.position();
    match position.winner() {
        Some(winner) => Err(GameError::Over(winner).into()),
        None => Ok(position),
    }
}

pub fn store(oddlot: &mut Session, game: Game) -> Result<()> {
    oddlot.workspace.state()?;
    oddlot.confirm(|oddlot| render::game::show(&game, oddlot.console.screen()));
    oddlot.workspace.ledger.put_game(Some(game))
}

fn new(
    oddlot: &mut Session,
    start: Position,
    players: [Located<String>; 2],
    moves: Vec<Move>,
) -> Result<()> {
    for name in &players {
        Player::named(oddlot, name).map_err(|error| name.blame(error))?;
    }
    let [dandelions, wind] = players;
    let mut game = Game::new(start, dandelions.value, wind.value);
    play_all(&mut game, moves)?;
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

/// The command that a line at the prompt stands for, if it is a move and nothing else.
pub fn bare_move(oddlot: &Session, line: &str) -> Option<String> {
    let word = line.trim();
    oddlot.workspace.ledger.state().game()?;
    if oddlot.procedures().any(|header| header.name == word) {
        return None;
    }
    match word.parse() {
        Ok(Move::Plant(_)) | Err(GameError::OffEveryBoard(_)) => Some(format!("game plant {word}")),
        // `no` and `so` name directions too, but are more likely meant as words.
        Ok(Move::Blow(gust)) if word.len() != 2 || word.eq_ignore_ascii_case(&gust.to_string()) => {
            Some(format!("game blow {gust}"))
        }
        _ => None,
    }
}

fn human_move(oddlot: &mut Session, choice: Located<Move>) -> Result<()> {
    let mut game = current(oddlot)?;
    let before = game.position();
    let is_answer = game.awaits_answer();
    game.play(choice.value).map_err(|error| choice.blame(error))?;
    let replies = reply(oddlot, &mut game)?;
    store(oddlot, game)?;
    if is_answer {
        let remark = watched(oddlot, "Judging", |watch| Remark::new(before, choice.value, watch))?;
        let verdict = render::lessons::verdict(&remark, &replies);
        if oddlot.settings.interactive {
            oddlot.confirm(|_| verdict);
        } else {
            oddlot.console.note(&verdict);
        }
    }
    Ok(())
}

/// Makes the computer's moves if it faces a human, and returns them.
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
    if !chosen.proved {
        oddlot
            .console
            .note(&format!("note: {} is unproved; the search ran out of time", chosen.choice));
    }
    oddlot.confirm(|_| {
        render::game::announce(&position.side().to_string(), &chosen.choice.to_string())
    });
    Ok(chosen.choice)
}

const PLAYED: [&str; 5] = ["side", "move", "board", "compass", "winner"];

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
