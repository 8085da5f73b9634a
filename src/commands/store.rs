//! Saving, reloading and undoing.

use crate::error::{Error, Result};
use crate::language::value::Value;
use crate::session::parameters::{required, switch};
use crate::session::{Command, Session};
use crate::state::{Entry, Travel, Winner};
use crate::{render, text};
use std::path::PathBuf;

pub fn commands() -> Vec<Command> {
    vec![
        Command::new("save", "Apply your changes on top of what is stored now")
            .details(
                "If they clash with someone else's, nothing is written. --mine lets yours stand \
                 wherever they clash.",
            )
            .example("inv add rope; save; (status).unsaved == []", "true")
            .takes(switch("--mine"))
            .run(save),
        Command::new("reload", "Take in what others have saved, keeping your unsaved changes")
            .details(
                "--theirs gives way wherever they clash. --discard drops all your unsaved \
                 changes; `undo` brings back those that did not clash.",
            )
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
                let workspace = &oddlot.workspace;
                let unsaved = Value::list(
                    workspace.ledger.unsaved().map(|(before, after)| before.change_to(&after)),
                )?;
                Value::record([
                    ("store", workspace.store_name().into()),
                    ("autosave", workspace.autosave.into()),
                    ("unsaved", unsaved),
                ])
            }),
        Command::new(
            "undo",
            "Take back the latest statement that changed the inventory, the lot or the game",
        )
        .example("inv add rope; for i in 1..3 { inv add torch }; undo; inv total", "1")
        .run(|oddlot| travel(oddlot, Travel::Undo)),
        Command::new("redo", "Repeat what `undo` took back")
            .example("inv add rope; undo; redo; inv total", "1")
            .run(|oddlot| travel(oddlot, Travel::Redo)),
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
            "It copies what is saved, with its history. A target that holds anything needs \
             --replace.",
        )
        .example("inv add rope; save; store copy oddlot.toml backup.toml", "")
        .takes((required::<PathBuf>("FROM"), required::<PathBuf>("TO"), switch("--replace")))
        .run(|oddlot, (from, to, replace)| {
            copy(oddlot, &from.to_string_lossy(), &to.to_string_lossy(), replace)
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
        None => oddlot.console.note("note: this is scratch state, so nothing was saved"),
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
    let copied = oddlot.workspace.copy(from, to, replace, &oddlot.cancel)?;
    if let Some(gap) = copied.gap {
        oddlot.warn(gap);
    }
    let items = text::counted(copied.state.inventory.everything().len(), "item");
    let cars = text::counted(copied.state.lot.len(), "car");
    oddlot.console.note(&format!("Copied {items} and {cars}."));
    Ok(())
}

fn travel(oddlot: &mut Session, travel: Travel) -> Result<()> {
    oddlot.workspace.state()?;
    let changes = oddlot.workspace.ledger.travel(travel)?;
    oddlot.confirm(|oddlot| {
        let game = oddlot.workspace.ledger.state().game.as_ref();
        match game.filter(|_| matches!(&changes[..], [(_, Entry::Game(_))])) {
            Some(game) => render::game::show(game, oddlot.console.screen()),
            None => render::travelled(travel, &changes),
        }
    });
    Ok(())
}
