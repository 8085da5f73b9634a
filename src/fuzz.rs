//! The bodies of the fuzz targets in `.ci/fuzz`. No target reads or writes a file.

use crate::domain::lot::{Day, Mileage, Money};
use crate::error::Error;
use crate::formats::{self, ReadOptions, document, json_values};
use crate::import::{cars, items};
use crate::lang::syntax::{self, Arena, Parser};
use crate::render::diagnostic;
use crate::session::{Command, Commands, Expecting, Session};
use crate::state::{Ledger, State};
use crate::text::source::Source;
use crate::text::{dates, numbers};
use crate::{commands, store, text};
use std::io;
use std::path::Path;
use std::sync::Arc;

/// Draws an error, and checks the result. The error must point into its text, and the drawing must
/// show its position and contain no control characters that could steer a terminal.
fn show(error: Error, text: &str) {
    let error = error.within(&Arc::new(Source::new("fuzz", text)));
    let drawn = diagnostic::render(&error, Default::default());
    assert!(!drawn.contains(|c| text::is_control(c) && c != '\n'), "{drawn:?}");
    if let Some((source, span)) = error.source.as_ref().zip(error.span) {
        assert!(span.range().start <= source.text.len(), "{drawn}");
        let (line, ..) = source.locate(span);
        assert!(drawn.contains(&format!("{}:{line}:", source.name)), "{drawn}");
    }
}

/// Fuzzes completion, colours and meanings, with the cursor at the end of the text and at several
/// earlier positions.
pub fn editor(text: &str) {
    let oddlot = Session::new(commands_without_files(), Default::default(), Box::new(io::sink()));
    let no_file = |_: &Path| Err(Error::new("no file is read"));
    let checked = oddlot.check(&Arc::new(Source::new("fuzz", text)), Path::new(""), &no_file, None);
    assert!(errors(text).is_empty() || !checked.problems.is_empty());
    for problem in checked.problems {
        show(problem, text);
    }
    let draft = oddlot.draft(text);
    let mut done = 0;
    for (range, _) in draft.colours() {
        assert!(done <= range.start && text.get(range.clone()).is_some());
        done = range.end;
    }
    for eighths in 0..=8 {
        let offset = text.floor_char_boundary(text.len() * eighths / 8);
        let (replaced, _) = draft.complete(offset);
        assert!(text.is_char_boundary(offset - replaced));
        if let Some((span, _)) = draft.meaning(offset) {
            assert!(span.touches(offset) && text.get(span.range()).is_some());
        }
    }
    draft.hint();
}

fn errors(text: &str) -> Vec<Error> {
    let arena = Arena::new();
    let mut parser = Parser::new(&arena, text, 0);
    while parser.next_statement().is_some() {}
    parser.errors
}

/// Fuzzes the parser, with the text as a file and as piped lines, and the drawing of its errors.
pub fn parser(text: &str) {
    let found = errors(text);
    let is_right = found.is_empty();
    found.into_iter().for_each(|error| show(error, text));
    // A pipe may end a statement before it sees a `|` or an `else` on the next line, and so reject
    // valid text. But it must never accept text that is invalid in a file.
    let mut lines = text.split_inclusive('\n');
    let mut is_right_piped = true;
    while let Some(line) = lines.next() {
        let arena = Arena::new();
        let mut more = |next: &mut String| next.extend(lines.next());
        let mut parser = Parser::new(&arena, line, 0);
        parser.more = Some(&mut more);
        while parser.next_statement().is_some() {}
        is_right_piped &= parser.errors.is_empty();
    }
    assert!(is_right || !is_right_piped);
    let quoted = format!("echo {}", syntax::quote(text));
    assert!(errors(&quoted).is_empty(), "{quoted}");
}

/// All the commands, with those that take a path replaced by stubs. `game tournament` is a stub
/// too, because it runs for as long as it is asked to without counting steps.
fn commands_without_files() -> Commands {
    let mut commands = commands::all();
    let is_path =
        |param: &crate::lang::Param| matches!(param.expecting, Expecting::Path | Expecting::Script);
    let mut barred = Vec::new();
    for (_, command) in commands.all() {
        if command.params.iter().any(is_path) || command.name == "game tournament" {
            barred.push(Command::new(command.name, "").run(|_| Ok(())));
        }
    }
    commands.add("", barred);
    commands
}

/// Fuzzes the evaluator, with a budget of steps. The resulting state must survive being stored and
/// loaded again.
pub fn evaluator(text: &str) {
    let mut oddlot =
        Session::new(commands_without_files(), Default::default(), Box::new(io::sink()));
    oddlot.dice = crate::dice::Dice::new(0);
    oddlot.machine.steps = Some(200);
    oddlot.settings.keep_going = true;
    oddlot.run(&Arc::new(Source::new("fuzz", text))).unwrap_or_else(|error| show(error, text));
    assert_storable(oddlot.workspace.ledger.state());
}

/// Checks that any value which `open` reads is unchanged by a round trip through JSON.
fn documents(bytes: &[u8]) {
    let read = |bytes: &[u8], ending| {
        document::Opened::new(bytes.to_vec().into(), ending, &Default::default())?
            .whole(&|_, _| Ok(()))
    };
    for ending in ["csv", "json", "jsonl", "toml"] {
        if let Ok(value) = read(bytes, ending) {
            assert_eq!(read(json_values::json(&value).as_bytes(), "json").unwrap(), value);
        }
    }
}

/// Fuzzes `open` and both importers. Importing the same feed a second time must add no cars.
pub fn table(bytes: &[u8]) {
    documents(bytes);
    let ending = if bytes.starts_with(b"[") { "json" } else { "csv" };
    let reading = ReadOptions::default();
    let open = || formats::TableSource::new(bytes.to_vec().into(), ending, &reading);
    let Ok(source) = open() else { return };
    if let Ok(tally) = items::read(source, &Default::default(), &|_, _| Ok(())) {
        assert_eq!(tally.items.values().map(|(_, count)| count.get()).sum::<i64>(), tally.total);
    }
    let today = "2026-01-01".parse().unwrap();
    let options = cars::ImportOptions { skip_bad: true, ..cars::ImportOptions::new(today) };
    let mut ledger = Ledger::default();
    let mut import = || cars::import(open()?, &options, &mut ledger, &|_, _| Ok(()));
    if import().is_ok() {
        assert_eq!(import().unwrap().added, 0);
        assert_storable(ledger.state());
    }
}

/// Fuzzes the readers of money, mileage and dates. Any value that they accept must print as text
/// that reads back as the same value.
pub fn cells(text: &str) {
    fn assert_stable<T: std::str::FromStr + std::fmt::Display + std::fmt::Debug + PartialEq>(
        value: Option<T>,
    ) {
        assert_eq!(value.as_ref().and_then(|value| value.to_string().parse().ok()), value);
    }
    assert_stable(text.parse::<Money>().ok());
    assert_stable(text.parse::<Mileage>().ok());
    assert_stable(text.parse::<Day>().ok());
    for mark in [None, Some(numbers::DecimalMark::Point), Some(numbers::DecimalMark::Comma)] {
        let amount = numbers::read(text).and_then(|numeral| numeral.value(mark));
        assert_stable(amount.and_then(|amount| Money::new(amount, text).ok()));
    }
    for order in [dates::Order::DayFirst, dates::Order::MonthFirst] {
        assert_stable(
            dates::read(text)
                .and_then(|readings| Day::new(readings.in_order(order, Day::SOME_RECENT.date())?)),
        );
    }
}

/// Fuzzes the loader of the TOML store.
pub fn store(text: &str) {
    store::from_toml(text).map_or_else(|error| show(error, text), |state| assert_storable(&state));
}

fn assert_storable(state: &State) {
    let text = store::to_toml(state).unwrap();
    let again = store::from_toml(&text).unwrap();
    assert_eq!(store::to_toml(&again).unwrap(), text);
    assert_eq!(again.lot.len(), state.lot.len());
    assert!(state.lot.all().all(|(id, car)| again.lot.get(id) == Some(car)));
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each folder holds a target's seed inputs, and every input that once made the target fail.
    #[test]
    fn the_kept_inputs_pass() {
        let targets: [(_, fn(&str)); 5] = [
            ("parser", parser),
            ("parser", editor),
            ("evaluator", evaluator),
            ("cells", cells),
            ("store", store),
        ];
        let inputs = |target: &str| {
            let files = std::fs::read_dir(format!("tests/data/fuzz/{target}")).unwrap();
            files.map(|file| std::fs::read(file.unwrap().path()).unwrap())
        };
        for input in inputs("table") {
            table(&input);
        }
        for (name, target) in targets {
            for input in inputs(name) {
                target(str::from_utf8(&input).unwrap());
            }
        }
    }

    #[test]
    #[ignore = "slow"]
    fn an_editor_survives_a_script_at_every_stage_of_its_typing() {
        let script = "def f(n, é) {\r\n  for i in 1..$n { echo \"😀 $(inv count $é.$i)\" } # x\n  \
            try { let r = {a: [1 -2]} } catch e { return $e }\n}\n\
            test 'a' { car list | where price < $5 | with b (f 1 2) | first --x=1 }";
        for (end, _) in script.char_indices() {
            editor(&script[..end]);
            editor(&script[end..]);
        }
    }
}
