//! The commands that save, reload and undo changes, and that copy and check stores.

use crate::domain::Winner;
use crate::error::{Error, Result};
use crate::lang::value::Value;
use crate::session::parameters::{Parameters, flag, optional, required, switch};
use crate::session::{Command, Session};
use crate::state::{RecordDifference, RecordKind, UndoDirection};
use crate::store::StoreSurvey;
use crate::{render, text};
use std::path::PathBuf;

pub fn commands() -> Vec<Command> {
    vec![
        Command::new("save", "Apply your changes on top of what is stored now")
            .details(
                "If your changes clash with someone else's, nothing is written.",
            )
            .explains(&[
                ("--mine", "Let your value stand where you both set the same one"),
                (
                    "--copy",
                    "Write all that is in memory to a new store instead, without the history",
                ),
            ])
            .example("inv add rope; save; (status).unsaved == []", "true")
            .takes((switch("--mine"), flag::<PathBuf>("--copy", "FILE")))
            .run(|oddlot, (mine, copy)| match copy {
                Some(to) => {
                    let survey = oddlot.workspace.save_copy(&to.to_string_lossy(), &oddlot.cancel)?;
                    tell_of_copy(oddlot, survey);
                    Ok(())
                }
                None => save(oddlot, mine),
            }),
        Command::new("reload", "Take in what others have saved, keeping your unsaved changes")
            .explains(&[
                ("--theirs", "Drop each of your statements that clashes, and name the money in it"),
                (
                    "--discard",
                    "Drop all your unsaved changes; `undo` brings back those that did not clash",
                ),
            ])
            .example("inv add rope; save; inv add rope; reload --discard; inv count rope", "1")
            .takes((switch("--theirs"), switch("--discard")))
            .run(|oddlot, (theirs, discard)| reload(oddlot, theirs, discard)),
        Command::new("status", "Show the store, and what is unsaved")
            .example(
                "inv add rope 2; status",
                "Store: oddlot.toml\nAutosave: off\n1 unsaved change:\n  rope: 0 to 2",
            )
            .view(|status, _, _| render::status(status))
            .run(|oddlot| {
                oddlot.workspace.state()?;
                let workspace = &oddlot.workspace;
                let unsaved = workspace.ledger.unsaved();
                let unsaved = RecordDifference::worth_showing(&unsaved);
                let unsaved = Value::list(unsaved.map(RecordDifference::summary))?;
                Value::record([
                    ("store", workspace.store_name().into()),
                    ("autosave", workspace.autosave.into()),
                    ("unsaved", unsaved),
                ])
            }),
        Command::new(
            "undo",
            "Take back the latest statement that changed the inventory, the lot, the data or the game",
        )
        .example("inv add rope; for i in 1..3 { inv add torch }; undo; inv total", "1")
        .run(|oddlot| step(oddlot, UndoDirection::Undo)),
        Command::new("redo", "Repeat what `undo` took back")
            .example("inv add rope; undo; redo; inv total", "1")
            .run(|oddlot| step(oddlot, UndoDirection::Redo)),
        Command::new(
            "scratch",
            "Run the rest of this script on empty, throwaway state that is never saved",
        )
        .example("inv add rope; scratch; inv total", "0")
        .run(|oddlot| {
            between_changes(oddlot, "scratch")?;
            oddlot.enter_scratch();
            oddlot.confirm(|_| {
                "Working on scratch state until you leave; nothing from here on is saved.".into()
            });
            Ok(())
        }),
        Command::new(
            "store copy",
            "Copy one store to another: each is a TOML file or a postgres:// URL",
        )
        .details(
            "It copies what is saved, with its history.",
        )
        .explains(&[
            (
                "--replace",
                "Write over a target that holds anything; this also restores a missing or damaged \
                 file, and keeps the damaged one",
            ),
        ])
        .example("inv add rope; save; store copy oddlot.toml backup.toml", "")
        .takes((required::<PathBuf>("FROM"), required::<PathBuf>("TO"), switch("--replace")))
        .run(|oddlot, (from, to, replace)| {
            copy(oddlot, &from.to_string_lossy(), &to.to_string_lossy(), replace)
        }),
        Command::new("store check", "Verify a store and its history, by default the one in use")
            .details("It fails, and says what is wrong, unless all is well.")
            .example("inv add rope; save; store check", "The store is intact: 1 item, 0 cars and 0 rows of history.")
            .takes(optional::<PathBuf>("STORE"))
            .run(check),
        Command::new("store holds", "Whether the store has a save whose outcome was unknown")
            .details("A script that ends with status 3 prints this command, with the receipt of its save.")
            .example("store holds 0123456789abcdef", "false")
            .takes(required::<String>("RECEIPT").located())
            .run(|oddlot, receipt| {
                let receipt = receipt.parse().map_err(|problem| receipt.blame(Error::new(problem)))?;
                oddlot.workspace.holds(receipt)
            }),
    ]
}

fn between_changes(oddlot: &Session, command: &str) -> Result<()> {
    oddlot.check_divisible(command)?;
    if oddlot.workspace.ledger.is_in_change() {
        let error = Error::new(format!("`{command}` cannot run in the middle of a change"));
        return Err(error.help("put it first, or make it a statement of its own"));
    }
    Ok(())
}

fn save(oddlot: &mut Session, mine: bool) -> Result<()> {
    oddlot.check_divisible("save")?;
    oddlot.send_output();
    oddlot.workspace.save(if mine { Winner::Ours } else { Winner::Neither })?;
    match oddlot.workspace.store_name() {
        Some(store) => oddlot.confirm(|_| format!("Saved to {store}.")),
        None => oddlot.note("note: this is scratch state, so nothing was saved"),
    }
    Ok(())
}

fn reload(oddlot: &mut Session, theirs: bool, discard: bool) -> Result<()> {
    between_changes(oddlot, "reload")?;
    if discard {
        oddlot.workspace.discard()?;
    } else {
        oddlot.workspace.reload(if theirs { Winner::Theirs } else { Winner::Neither })?;
    }
    oddlot.confirm(|_| "Reloaded.".into());
    Ok(())
}

fn copy(oddlot: &mut Session, from: &str, to: &str, replace: bool) -> Result<()> {
    let survey = oddlot.workspace.copy(from, to, replace, &oddlot.cancel)?;
    tell_of_copy(oddlot, survey);
    Ok(())
}

fn holdings(StoreSurvey { state, .. }: &StoreSurvey) -> [String; 2] {
    [
        text::counted(state.inventory.everything().len(), "item"),
        text::counted(state.lot.len(), "car"),
    ]
}

fn tell_of_copy(oddlot: &mut Session, survey: StoreSurvey) {
    survey.problems.iter().for_each(|problem| oddlot.warn(problem));
    oddlot.note(&format!("Copied {}.", holdings(&survey).join(" and ")));
    if let Some(path) = survey.set_aside {
        oddlot.note(&format!("The damaged file is kept as {}.", path.display()));
    }
}

fn check(oddlot: &mut Session, store: Option<PathBuf>) -> Result<String> {
    let store = store.as_ref().map(|store| store.to_string_lossy());
    let survey = oddlot.workspace.check(store.as_deref(), &oddlot.cancel)?;
    if !survey.problems.is_empty() {
        let count = text::counted(survey.problems.len(), "problem");
        let problems = text::some_of(&survey.problems, 50, "\n");
        return Err(Error::new(format!("the store has {count}:\n{problems}")).help(
            "correct a car with `car set` or `car amend`, or restore a backup with `store copy`; a \
             copy to a new store has all the history that is left, in one piece",
        ));
    }
    let rows = text::counted(survey.history_rows, "row");
    Ok(format!("The store is intact: {} and {rows} of history.", holdings(&survey).join(", ")))
}

fn step(oddlot: &mut Session, direction: UndoDirection) -> Result<()> {
    oddlot.workspace.state()?;
    let changes = oddlot.workspace.ledger.step(direction)?;
    oddlot.confirm(|oddlot| match (&changes[..], oddlot.workspace.ledger.state().game()) {
        ([only], Some(game)) if only.key.kind() == RecordKind::Game => {
            render::game::show(game, oddlot.console.screen())
        }
        _ => render::stepped(direction, &changes),
    });
    Ok(())
}
