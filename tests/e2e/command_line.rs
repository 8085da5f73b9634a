//! The program follows its arguments and options, and its exit status says how the run ended.

use crate::sandbox::{Sandbox, run};

#[test]
fn the_exit_status_says_what_happened() {
    run("echo a; assert false; echo b").exits(1).shows("a");
    run("echo a; echo (").exits(2).shows("");
    run("exit 7; echo b").exits(7).shows("").quietly();
    let sandbox = Sandbox::new();
    sandbox.call(&["--frobnicate"]).exits(2).says("--frobnicate");
    sandbox.call(&["-c", "inv", "show"]).exits(2).says("quotes");
    sandbox.call(&["inv", "show"]).exits(2).says("oddlot -c 'inv show'");
    sandbox.call(&["missing.cmd"]).fails("cannot read missing.cmd");
    sandbox.call(&["--keep-going", "-c", "assert false; echo b; exit"]).exits(1).shows("b");
    sandbox.pipe(&["--keep-going"], "echo )\necho b\n").exits(2).shows("b");
}

#[test]
fn all_after_a_script_is_its_arguments() {
    let sandbox = Sandbox::new().with("a.cmd", "#!/usr/bin/env oddlot\necho $args");
    sandbox
        .call(&["run", "--format", "json", "a.cmd", "test", "-5", "007"])
        .prints(r#"["test",-5,"007"]"#);
    sandbox
        .call(&["a.cmd", "a", "--user", "bob", "--dry-run", "-c"])
        .prints(r#"["a", "--user", "bob", "--dry-run", "-c"]"#);
    sandbox.call(&["run", "a.cmd", "--help", "--", "x"]).prints(r#"["--help", "--", "x"]"#);
    Sandbox::new()
        .with("b.cmd", "echo 1")
        .call(&["b.cmd", "--store", "other.toml"])
        .exits(2)
        .shows("")
        .says("never reads `$args`");
    sandbox.call(&["a.cmd", "menu"]).prints(r#"["menu"]"#);
    sandbox.call(&["a.cmd", "--", "--x"]).prints(r#"["--x"]"#);
    sandbox.call(&["-c", "echo $args", "--", "test", "--x", "1"]).prints(r#"["test", "--x", 1]"#);
    sandbox.call(&["--color", "never", "a.cmd"]).prints("[]");
    sandbox.call(&["--color", "-c", "echo 1"]).prints("1");
    sandbox.call(&["-c", "inv add rope; save", "--store", "other.toml"]).exits(0);
    sandbox.call(&["--store", "other.toml", "run", "a.cmd"]).prints("[]").quietly();
    assert!(sandbox.read("other.toml").contains("rope"));
}

#[test]
fn formats_print_one_value_for_each_result() {
    let script = "inv add rope 2; car add 1998 Ford Ka Red 007 900.50; inv show; car total; echo hi; game new; game done";
    let sandbox = Sandbox::new();
    sandbox
        .call(&["--format", "json", "-c", script])
        .prints("[{\"item\":\"rope\",\"count\":2}]\n900.50\n\"hi\"\nfalse");
    sandbox
        .call(&["--format", "csv", "-c", "inv add 'a,b' 2; inv table"])
        .prints("item,count\n\"a,b\",2");
    sandbox
        .call(&["--echo", "-c", "inv add rope; inv total"])
        .prints("> inv add rope\n> inv total\n1");
    sandbox
        .call(&["--echo", "--format", "json", "-c", "inv total"])
        .prints("0")
        .says("> inv total");
}

#[test]
fn completions_exist_for_each_shell() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(
            Sandbox::new().call(&["completions", shell]).exits(0).stdout.contains("keep-going")
        );
    }
}

#[cfg(not(feature = "postgres"))]
#[test]
fn a_server_needs_the_feature() {
    Sandbox::new()
        .call(&["--store", "postgres://127.0.0.1/lot", "-c", ""])
        .fails("--features postgres");
}

#[test]
#[cfg(unix)]
fn a_signal_ends_a_run_with_its_output_written() {
    use crate::sandbox::Outcome;
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;
    let sandbox = Sandbox::new();
    sandbox.wrapper("mkfifo").arg("stuck.csv").status().unwrap();
    let endless = "inv add a; warn ready; echo 'step 1 done'; [1] | write begun.json; while true { inv add b }";
    // The cases imitate `timeout`, which sends its signal twice, and `nohup`, which ignores SIGHUP.
    for (start, signals, script, status) in [
        ("", "TERM TERM", endless, Some(143)),
        ("", "HUP", endless, Some(129)),
        ("trap '' HUP;", "HUP TERM", endless, Some(143)),
        (
            "",
            "TERM",
            "warn ready; echo 'step 1 done'; [1] | write begun.json; open stuck.csv",
            Some(143),
        ),
    ] {
        let _ = std::fs::remove_file(sandbox.path("begun.json"));
        let mut shell = sandbox.wrapper("sh");
        shell.args([
            "-c",
            &format!("{start} exec \"$0\" -c \"$1\""),
            env!("CARGO_BIN_EXE_oddlot"),
            script,
        ]);
        let mut child = shell.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        while !sandbox.path("begun.json").exists() {
            std::thread::yield_now();
        }
        let kills = format!("for signal in {signals}; do kill -$signal {}; done", child.id());
        sandbox.wrapper("sh").args(["-c", &kills]).status().unwrap();
        let outcome = Outcome::from(child.wait_with_output().unwrap());
        assert_eq!(outcome.status, status, "{outcome:?}");
        outcome.shows("step 1 done");
    }
}

#[test]
fn a_trace_has_each_call_with_the_values_of_its_arguments() {
    let script = "def stock(n) { inv add 'gold coin' ($n * 2) --bag ann }\nstock 2\ninv add rope\n\
                  [a, b] | with u (upper it) | count; let l = (append (1..500) 0)";
    let outcome = Sandbox::new().call(&["--trace", "-c", script]).prints("2");
    let lines: Vec<_> = outcome.stderr.lines().collect();
    assert_eq!(lines[..3], ["+ stock 2", "+ inv add \"gold coin\" 4 --bag ann", "+ inv add rope"]);
    assert!(lines[3].starts_with("+ [{") && lines[3].ends_with("] | count"), "{lines:?}");
    assert!(
        lines[4].starts_with("+ append [1, 2,") && lines[4].ends_with("… 0") && lines.len() == 5
    );
}
