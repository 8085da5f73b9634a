//! The commands that print, run scripts, list the prompt's history, and end the program.

use crate::error::{Error, FailureKind, Result};
use crate::lang::value::Value;
use crate::render;
use crate::session::parameters::{optional, required, rest};
use crate::session::{Argument, Command, Expecting, Returns, Shown};
use std::path::PathBuf;

struct ExitStatus(u8);

impl Argument for ExitStatus {
    fn from_value(value: &Value) -> Result<Self> {
        match u8::try_from(i64::from_value(value)?) {
            Ok(status) => Ok(Self(status)),
            Err(_) => Err(Error::new("an exit status runs from 0 to 255")),
        }
    }
}

struct ScriptPath(PathBuf);

impl Argument for ScriptPath {
    const EXPECTING: Expecting = Expecting::Script;

    fn from_value(value: &Value) -> Result<Self> {
        PathBuf::from_value(value).map(Self)
    }
}

pub fn commands() -> Vec<Command> {
    vec![
        Command::new("echo", "Print values, with spaces between them")
            .example(
                r#"let n = 3; echo "carrying $n, or $(inv total)" (7 / 2)"#,
                "carrying 3, or 0 3.5",
            )
            .view(|value, _, screen| match value {
                Value::List(list) if list.columns().is_some() => render::plain(value, screen),
                other => screen.safe(other.to_string()),
            })
            .takes(rest::<Shown>("VALUE", 0))
            .compute(|values| match &values[..] {
                [Shown(only)] => Ok(only.clone()),
                _ => super::library::joined(values.iter().map(|Shown(value)| value), " "),
            }),
        Command::new("warn", "Print values to standard error, as `echo` does to the output")
            .example("warn the feed is late; echo done", "done")
            .takes(rest::<Shown>("VALUE", 0))
            .run(|oddlot, values| {
                let line = super::library::joined(values.iter().map(|Shown(value)| value), " ")?;
                oddlot.console.note(&line.to_string());
                Ok(())
            }),
        Command::new("run", "Run a script, which sees the arguments as $args")
            .details(
                "The path is relative to the running script. Its variables and procedures stay \
                 defined afterwards.",
            )
            .example("['echo $args'] | export hello.txt; run hello.txt rope 2", r#"["rope", 2]"#)
            .calls_back()
            .takes((required::<ScriptPath>("FILE"), rest::<Value>("ARG", 0)))
            .run(|oddlot, (ScriptPath(path), args)| oddlot.run_file(&path, Value::list(args)?)),
        Command::new("history", "List what has been typed at the prompt, oldest first")
            .details("Outside the prompt it is empty.")
            .example(r#"history | where "car" in it | count"#, "0")
            .view(|lines, _, screen| {
                screen.safe(render::lines(
                    (1..).zip(lines.items()).map(|(number, line)| format!("{number:>5}  {line}")),
                ))
            })
            .run(|oddlot| Value::list(oddlot.console.history())),
        Command::new("fail", "Raise an error with just this message")
            .example(r#"try { fail "no feed today" } catch e { echo $e }"#, "no feed today")
            .returns(Returns::Never)
            .takes(required::<String>("MESSAGE"))
            .compute(|message| -> Result<()> { Err(Error::new(message)) }),
        Command::new(
            "exit",
            "End the program, even from a script that another ran, with status 0 or STATUS",
        )
        .alias("quit")
        .example("echo one; exit; echo two", "one")
        .returns(Returns::Never)
        .takes(optional::<ExitStatus>("STATUS"))
        .run(|_, status| -> Result<()> {
            Err(Error::of_kind(
                FailureKind::Exit(status.map_or(0, |ExitStatus(status)| status)),
                "exit",
            ))
        }),
    ]
}
