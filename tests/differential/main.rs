//! Runs random programs on this build and on another, and stops at the first difference in their
//! output or exit status. Messages may be improved, so differences in those are only shown.
//!
//! `cargo test --test differential -- OTHER_BINARY [PROGRAMS] [FIRST_SEED]`

mod generator;

use std::path::Path;
use std::process::{Command, ExitCode, Stdio};

/// Most programs share a process, with `--keep-going`. The first of each batch also runs alone,
/// so that it can stop at its first error or `exit`.
const BATCH: u64 = 20;

fn main() -> ExitCode {
    let args: Vec<_> = std::env::args().skip(1).collect();
    let Some(other) = args.first().and_then(|path| Path::new(path).canonicalize().ok()) else {
        eprintln!("usage: differential OTHER_BINARY [PROGRAMS] [FIRST_SEED]");
        return ExitCode::from(2);
    };
    let number =
        |index: usize, default| args.get(index).map_or(default, |word| word.parse().unwrap());
    let count: u64 = number(1, 10_000);
    let first = number(2, 0);
    let folder = tempfile::tempdir().unwrap();
    let own = folder.path().join("own");
    std::fs::copy(env!("CARGO_BIN_EXE_oddlot"), &own).unwrap();
    std::fs::write(folder.path().join("nested.cmd"), generator::NESTED).unwrap();
    let mut lines = 0;
    let mut errors = 0;
    let mut reworded = 0;
    for seed in (first..first + count).step_by(BATCH as usize) {
        let batch: String =
            (seed..seed + BATCH).map(|seed| generator::program(seed, false)).collect();
        let alone = generator::program(seed, true);
        let piped: &[&str] = if (seed / BATCH).is_multiple_of(4) { &[] } else { &["program.cmd"] };
        for (script, args) in
            [(batch, &[&["--keep-going"], piped].concat()), (alone, &vec!["program.cmd"])]
        {
            std::fs::write(folder.path().join("program.cmd"), script).unwrap();
            let (theirs, their_errors) = transcript(&other, args, folder.path());
            let (ours, our_errors) = transcript(&own, args, folder.path());
            if ours != theirs {
                show_difference(&theirs, &ours);
                println!(
                    "seed {seed} differs: oddlot {} in {}",
                    args.join(" "),
                    folder.keep().display()
                );
                return ExitCode::FAILURE;
            }
            if our_errors != their_errors {
                reworded += 1;
                show_difference(&their_errors, &our_errors);
            }
            lines += ours.lines().count();
            errors += our_errors.lines().filter(|line| line.starts_with("error: ")).count();
        }
    }
    println!("{count} programs agree on {lines} lines of output");
    println!("they met {errors} uncaught errors, and {reworded} runs showed one differently");
    ExitCode::SUCCESS
}

fn show_difference(theirs: &str, ours: &str) {
    let diff = similar::TextDiff::from_lines(theirs, ours);
    println!("{}", diff.unified_diff().header("other", "this"));
}

/// The output with the exit status, and the errors.
fn transcript(program: &Path, args: &[&str], folder: &Path) -> (String, String) {
    let output = Command::new(program)
        .args(["--seed", "1"])
        .args(args)
        .current_dir(folder)
        .env_remove("ODDLOT_STORE")
        .env("LOT", "North")
        .stdin(Stdio::from(std::fs::File::open(folder.join("program.cmd")).unwrap()))
        .output()
        .unwrap();
    let [printed, errors] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    // Advice follows the set of commands, which grows.
    let errors: String =
        errors.split_inclusive('\n').filter(|line| !line.contains("= help:")).collect();
    (format!("{printed}{}\n", output.status), errors)
}
