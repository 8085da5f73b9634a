//! The `data` commands, which keep a script's own values in the store.

use crate::commands::heading::{Heading, any, rows_of, text};
use crate::domain::NameKey;
use crate::domain::lot::Label;
use crate::error::{Error, Result};
use crate::formats::json_values;
use crate::lang::value::Value;
use crate::session::parameters::{Located, Parameters, flag, required};
use crate::session::{Argument, Command, Completion, Session};
use crate::state::{DataEntry, RecordKind, State};
use crate::text;

const COLUMNS: [Heading; 2] = [text("name"), any("value")];

struct DataName(Label);

impl Argument for DataName {
    const COMPLETION: Completion =
        Completion::Live(|state, _| state.data.values().map(|it| it.name.to_string()).collect());

    fn from_value(value: &Value) -> Result<Self> {
        Label::from_value(value).map(Self)
    }
}

impl DataName {
    fn key(&self) -> NameKey {
        NameKey::new(self.0.as_str())
    }
}

pub fn commands() -> Vec<Command> {
    let name = || required::<DataName>("NAME").located();
    vec![
        Command::new("data set", "Keep a value of any type under a name, in the store")
            .details(
                "It is saved, undone and shared like the inventory. Names that differ only in \
                 letter case are one.",
            )
            .example("data set hp 12; data set hp ((data get hp) - 5); data get hp", "7")
            .takes((name(), required::<Value>("VALUE")))
            .run(|oddlot, (name, value)| set(oddlot, &name, &value)),
        Command::new("data get", "The value under a name, or else --default")
            .explains(&[("--default", "The value to give if the name has none")])
            .example("data get level --default 1", "1")
            .reads()
            .takes((name(), flag::<Value>("--default", "X")))
            .run(|oddlot, (name, default)| {
                oddlot.workspace.state()?;
                oddlot.workspace.ledger.note_read(RecordKind::DataEntry, name.key());
                let state = oddlot.workspace.ledger.state();
                match state.data.get(&name.key()) {
                    Some(entry) => read(entry),
                    None => default.ok_or_else(|| missing(&name, state)),
                }
            }),
        Command::new("data remove", "Forget the value under a name")
            .example("data set hp 12; data remove hp; data list | count", "0")
            .takes(name())
            .run(|oddlot, name| {
                let state = oddlot.workspace.state()?;
                if !state.data.contains_key(&name.key()) {
                    return Err(missing(&name, state));
                }
                oddlot.confirm(|_| format!("Removed {}.", text::quoted(name.0.as_str())));
                oddlot.workspace.ledger.put(RecordKind::DataEntry, name.key(), None);
                Ok(())
            }),
        Command::new("data list", "List the values that `data set` has kept, by name")
            .example("data set hp 12; data list | to csv", "name,value\nhp,12")
            .returns(rows_of(&COLUMNS))
            .reads()
            .run(list),
    ]
}

fn read(entry: &DataEntry) -> Result<Value> {
    json_values::from_json(&entry.value)
}

fn set(oddlot: &mut Session, name: &DataName, value: &Value) -> Result<()> {
    let known = oddlot.workspace.state()?.data.get(&name.key());
    let name_as_first_spelt = known.map_or(&name.0, |known| &known.name).clone();
    let entry = DataEntry { name: name_as_first_spelt, value: json_values::json(value).into() };
    oddlot.confirm(|_| format!("Set {}.", text::quoted(name.0.as_str())));
    oddlot.workspace.ledger.put(RecordKind::DataEntry, name.key(), Some(entry.into()));
    Ok(())
}

fn list(oddlot: &mut Session) -> Result<Value> {
    let data = oddlot.workspace.state()?.data.clone();
    let mut rows = Vec::new();
    for (key, entry) in data {
        rows.push(vec![entry.name.as_str().into(), read(&entry)?]);
        oddlot.workspace.ledger.note_read(RecordKind::DataEntry, key);
    }
    Value::table(&COLUMNS, rows)
}

fn missing(name: &Located<DataName>, state: &State) -> Error {
    let known = state.data.values().map(|entry| entry.name.as_str());
    name.blame(Error::new(format!("there is no value called {}", text::quoted(name.0.as_str()))))
        .maybe_help(text::did_you_mean(name.0.as_str(), known))
        .help("make it with `data set`; `data get` takes a --default")
}
