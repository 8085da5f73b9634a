//! These helpers supply the sample files, tables and settings that several test files share.

use crate::sandbox::{Outcome, Sandbox, own};
use oddlot::Oddlot;
use proptest::{prelude::ProptestConfig, test_runner::RngSeed};
use tempfile::TempDir;

/// Runs a script beside a file of `tests/data/tables`, which the script calls `FILE`.
#[track_caller]
pub fn on_table(file: &str, script: &str) -> Outcome {
    let bytes = std::fs::read(own("tests/data/tables").join(file)).unwrap();
    Sandbox::new().with(file, bytes).run(&script.replace("FILE", file))
}

/// Runs a script beside a file of `tests/data/shapes`, which the script calls `F`.
#[track_caller]
pub fn on_shape(file: &str, script: &str) -> Outcome {
    let bytes = std::fs::read(own("tests/data/shapes").join(file)).unwrap();
    Sandbox::new().with(file, bytes).run(&script.replace(" F", &format!(" {file}")))
}

/// Runs a script in a folder where `a.csv` has these contents.
#[track_caller]
pub fn with_csv(csv: impl AsRef<[u8]>, script: &str) -> Outcome {
    Sandbox::new().with("a.csv", csv.as_ref()).run(script)
}

/// Makes a sandbox that holds the named files of `tests/data/imports`.
pub fn with_samples(names: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    for name in names {
        sandbox.write(name, std::fs::read(own("tests/data/imports").join(name)).unwrap());
    }
    sandbox
}

pub fn import_sample(name: &str, then: &str) -> Outcome {
    with_samples(&[name]).run(&format!("car import {name} {then}"))
}

/// Returns a statement to put after an import, which prints these columns of the lot.
pub fn select(columns: &str) -> String {
    format!("; car list | select {columns} | to csv")
}

const CARS: &str = "let cars = [
    {make: Ford, year: 2001, price: 900, days: 10},
    {make: audi, year: 2005, price: 500, days: nothing},
    {make: Ford, year: 2001, price: 100, days: 31},
    {make: Ford, year: 1999, price: nothing, days: 4},
    {make: nothing, year: 2005, price: 700, days: 1}]\n";

/// Checks the output of each statement, in one session where `$cars` is defined.
#[track_caller]
pub fn each_prints(cases: &[(&str, &str)]) {
    let sandbox = Sandbox::new();
    let mut talk = sandbox.talk(&[]);
    talk.expect(CARS, "");
    for (statement, printed) in cases {
        talk.expect(statement, printed);
    }
}

/// Checks the error of each statement, in one session where `$cars` is defined.
#[track_caller]
pub fn each_fails(cases: &[(&str, &str)]) {
    let sandbox = Sandbox::new();
    let mut talk = sandbox.talk(&[]);
    talk.expect(CARS, "");
    for (statement, message) in cases {
        talk.expect_error(statement, &[message]);
    }
}

/// Configures a property test with a fixed seed, so that every run tries the same cases.
pub fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Writes a file, opens it with `flags`, and prints the result as JSON.
pub fn opened(name: &str, contents: impl AsRef<[u8]>, flags: &str) -> Outcome {
    Sandbox::new().with(name, contents).run(&format!("open {name} {flags} | to json"))
}

/// Runs `car import` on a file with these contents. `then` has any options or further statements.
pub fn import(feed: impl AsRef<[u8]>, then: &str) -> Outcome {
    Sandbox::new().with("feed.csv", feed).run(&format!("car import feed.csv {then}"))
}

pub fn path_in(folder: &TempDir, name: &str) -> String {
    folder.path().join(name).to_str().unwrap().into()
}

pub fn open_store(folder: &TempDir) -> Oddlot {
    Oddlot::open(&path_in(folder, "store.toml"), std::io::sink()).unwrap()
}
