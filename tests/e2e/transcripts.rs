//! The program's output matches every written transcript: the acceptance scripts, `scripts/`, the
//! docs, and the messages for wrong scripts. With `BLESS=1`, the generated files are rewritten.

use crate::manual;
use crate::sandbox::{Sandbox, own};
use std::{fs, io::Read, path::Path, path::PathBuf};

fn files(folder: &str, ending: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(own(folder)).unwrap().map(|file| file.unwrap().path());
    let mut paths: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|own| own == ending)).collect();
    paths.sort();
    assert!(!paths.is_empty());
    paths
}

#[track_caller]
fn assert_snapshot(path: &Path, actual: &str) {
    if std::env::var_os("BLESS").is_some() {
        fs::write(path, actual).unwrap();
    }
    let kept = fs::read_to_string(path).unwrap_or_default();
    let diff = similar::TextDiff::from_lines(&*kept, actual).unified_diff().to_string();
    assert!(
        kept == actual,
        "{} differs; if that is right, run with BLESS=1\n{diff}",
        path.display()
    );
}

#[test]
fn acceptance_scripts_match_as_files_and_piped_however_they_were_saved() {
    for path in files("tests/data/acceptance", "cmd") {
        let [script, expected] =
            [&path, &path.with_extension("out")].map(|path| fs::read_to_string(path).unwrap());
        for script in [format!("\u{feff}{}", script.replace('\n', "\r\n")), script] {
            let feed = fs::read(path.with_file_name("import_inventory.csv")).unwrap();
            let sandbox = Sandbox::new().with("import_inventory.csv", feed).with("it.cmd", &script);
            sandbox.call(&["run", "it.cmd"]).prints(&expected);
            sandbox.pipe(&[], &script).prints(&expected);
        }
    }
}

#[test]
fn the_scripts_pass_their_tests_and_checks() {
    let scripts = files("scripts", "cmd");
    assert!(scripts.iter().all(|script| script.with_extension("out").exists()));
    let outcome = Sandbox::new()
        .call(&["test", "--today", "2031-01-01", own("scripts").to_str().unwrap()])
        .exits(0);
    assert!(outcome.stdout.ends_with(" passed, 0 failed\n"));
    for script in scripts {
        assert!(outcome.stdout.contains(script.file_name().unwrap().to_str().unwrap()));
        Sandbox::new().call(&["check", script.to_str().unwrap()]).prints("").quietly();
    }
}

#[test]
fn the_demo_is_the_same_on_any_day_and_leaves_no_trace() {
    let sandbox = Sandbox::new();
    sandbox.run("inv add heirloom; save").exits(0);
    let files = sandbox.files();
    let store = sandbox.read("oddlot.toml");
    let expected = fs::read_to_string(own("scripts/demo.out")).unwrap();
    let demo = own("scripts/demo.cmd");
    sandbox
        .call(&["--autosave", "--today", "2031-01-01", "run", demo.to_str().unwrap()])
        .prints(&expected)
        .quietly();
    assert_eq!((sandbox.files(), sandbox.read("oddlot.toml")), (files, store));
}

#[test]
fn the_reference_page_is_current() {
    assert_snapshot(&own("docs/commands.md"), &Sandbox::new().call(&["manual"]).exits(0).stdout);
}

/// In an `oddlot` block, the lines that start with `> ` are run, and the other lines are their
/// output. In an `oddlot stderr` block, that output includes standard error. The reference page has
/// every example of `help`, so those examples run here too.
#[test]
fn examples_in_the_docs_print_what_they_say() {
    let mut count = 0;
    for page in manual::pages() {
        for (kind, block) in page.blocks().filter(|(kind, _)| kind.starts_with("oddlot")) {
            let sandbox = page.sandbox();
            let (typed, expected): (Vec<_>, Vec<_>) =
                block.lines().partition(|line| line.starts_with("> "));
            let script: Vec<_> = typed.iter().map(|line| &line[2..]).collect();
            let (mut reader, writer) = std::io::pipe().unwrap();
            let mut command =
                sandbox.command(&["--seed", "1", "--keep-going", "-c", &script.join("\n")]);
            if kind == "oddlot stderr" {
                command.stderr(writer.try_clone().unwrap());
            }
            let outcome = command.stdout(writer).output().unwrap();
            let mut printed = String::new();
            drop(command);
            reader.read_to_string(&mut printed).unwrap();
            let context = format!(
                "{}\n{block}{printed}{}",
                page.path.display(),
                String::from_utf8_lossy(&outcome.stderr)
            );
            assert!(
                printed.lines().map(str::trim_end).eq(expected.iter().map(|line| line.trim_end())),
                "{context}"
            );
            assert_eq!(outcome.status.success(), !printed.contains("error: "), "{context}");
            count += 1;
        }
    }
    assert!(count > 80);
}

/// In a `console` block, the lines that start with `$ ` are run by a shell. The blocks of one page
/// share a folder.
#[cfg(unix)]
#[test]
fn shell_examples_in_the_docs_print_what_they_say() {
    let programs = Path::new(env!("CARGO_BIN_EXE_oddlot")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    let mut count = 0;
    for page in manual::pages() {
        let sandbox = page.sandbox();
        for (_, block) in page.blocks().filter(|(kind, _)| *kind == "console") {
            let (typed, expected): (Vec<_>, Vec<_>) =
                block.lines().partition(|line| line.starts_with("$ "));
            let script: Vec<_> = typed.iter().map(|line| &line[2..]).collect();
            let mut shell = sandbox.wrapper("sh");
            shell.env("PATH", &path).arg("-c").arg(format!("exec 2>&1\n{}", script.join("\n")));
            let printed = String::from_utf8(shell.output().unwrap().stdout).unwrap();
            assert_eq!(printed.lines().collect::<Vec<_>>(), expected, "{}", page.path.display());
            count += 1;
        }
    }
    assert!(count > 5);
}

#[test]
fn wrong_scripts_get_their_messages() {
    for path in files("tests/data/wrong", "cmd") {
        let name = path.file_name().unwrap().to_str().unwrap();
        let script = fs::read_to_string(&path).unwrap();
        // Scripts are parsed whole, so each paragraph is tried by itself.
        let messages = script.split("\n\n").map(|paragraph| {
            let outcome = Sandbox::new().with(name, paragraph).call(&[name]);
            assert_ne!(outcome.status, Some(0), "{paragraph}");
            format!("{}exit status {}\n", outcome.stderr, outcome.status.unwrap())
        });
        assert_snapshot(&path.with_extension("err"), &messages.collect::<Vec<_>>().join("\n"));
    }
}
