//! Runs random programs on this build and on another, and stops at the first difference in what
//! they print, on either stream, or in their exit status.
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
    for seed in (first..first + count).step_by(BATCH as usize) {
        let batch: String =
            (seed..seed + BATCH).map(|seed| generator::program(seed, false)).collect();
        let alone = generator::program(seed, true);
        let piped: &[&str] = if seed / BATCH % 4 == 0 { &[] } else { &["program.cmd"] };
        for (script, args) in
            [(batch, &[&["--keep-going"], piped].concat()), (alone, &vec!["program.cmd"])]
        {
            std::fs::write(folder.path().join("program.cmd"), script).unwrap();
            let theirs = transcript(&other, args, folder.path());
            let ours = transcript(&own, args, folder.path());
            if ours != theirs {
                let diff = similar::TextDiff::from_lines(&theirs, &ours);
                println!("{}", diff.unified_diff().context_radius(6).header("other", "this"));
                println!(
                    "seed {seed} differs: oddlot {} in {}",
                    args.join(" "),
                    folder.keep().display()
                );
                return ExitCode::FAILURE;
            }
            lines += ours.lines().count();
            errors += ours.matches("\nerror: ").count();
        }
    }
    println!("{count} programs agree, on {lines} lines with {errors} uncaught errors");
    ExitCode::SUCCESS
}

fn transcript(program: &Path, args: &[&str], folder: &Path) -> String {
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
    format!("{printed}{}\n{errors}", output.status)
}
