//! Jobs in CI: signals, traces, secrets, and what a pipe does at the edges of its chunks.

use crate::sandbox::{Outcome, Sandbox};

#[test]
#[cfg(unix)]
fn a_signal_ends_a_run_with_its_output_written() {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;
    let sandbox = Sandbox::new();
    sandbox.wrapper("mkfifo").arg("stuck.csv").status().unwrap();
    let endless = "inv add a; warn ready; echo 'step 1 done'; [1] | write begun.json; while true { inv add b }";
    // `timeout` sends its signal twice. `nohup` has SIGHUP ignored.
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

#[test]
fn a_value_from_the_environment_is_named_and_not_shown() {
    let token = format!("s3cr3t\"{}", "Zq".repeat(60));
    let sandbox = Sandbox::new().with("case.cmd", "test a { assert $env.TOKEN == x }");
    for args in [
        &["-c", "assert $env.TOKEN == 'x'"][..],
        &["-c", "let header = \"Bearer $env.TOKEN\"; $header * 2"],
        &["-c", "def f(t) { inv remove (upper $t) }; f $env.TOKEN"],
        &["-c", "try { number $env.TOKEN } catch e { echo $e }"],
        &["-c", "expect-error other { fail $env.TOKEN }"],
        &["--trace", "-c", "inv add $env.TOKEN; [{key: $env.TOKEN}] | count"],
        &["--keep-going", "-c", "open $env.TOKEN"],
        &["test", "case.cmd"],
    ] {
        let outcome = Outcome::from(sandbox.command(args).env("TOKEN", &token).output().unwrap());
        let printed = outcome.stdout + &outcome.stderr;
        let named = printed.lines().filter(|line| !line.contains(" | ") || line.starts_with('+'));
        assert!(named.collect::<String>().contains("$env.TOKEN"), "{printed}");
        assert!(!printed.to_lowercase().contains("s3cr3t"), "{printed}");
    }
    Outcome::from(
        sandbox.command(&["-c", "echo $env.TOKEN"]).env("TOKEN", &token).output().unwrap(),
    )
    .prints(&token);
}

#[test]
fn a_script_that_never_uses_the_state_does_not_read_the_store() {
    let sandbox = Sandbox::new().with("oddlot.toml", "not a store");
    sandbox
        .run("echo 1; warn two; [1] | write a.json; open a.json; scratch; inv total")
        .prints("1\n1\n0");
    sandbox.run("echo 1; inv total").exits(1).shows("1").says("oddlot.toml");
}

#[test]
fn a_pipe_gives_the_same_wherever_its_chunks_end() {
    let turn = "inv add é 2\r\nif true {\n  inv add é\n}\rdef f() {\n  fail no\n}\ninv remove é; inv add b\n";
    let input = [turn.repeat(3000).as_bytes(), b"echo \xff\ninv total\nf\n"].concat();
    let outcome = Sandbox::new().pipe(&["--keep-going"], input).exits(2).shows("9000");
    outcome.says("<stdin>:24001:6").says("<stdin>:23998:3").says("called at <stdin>:24003:1");
}

#[test]
fn a_case_can_expect_the_status_of_a_job() {
    let sandbox = Sandbox::new().with("job.cmd", "inv add rope; if $args.0 > 0 { exit $args.0 }");
    sandbox.run("scratch; expect-exit 3 { run job.cmd 3 }; inv total").prints("1");
    sandbox.run("expect-exit 3 { run job.cmd 2 }").fails("but got `exit 2`");
    sandbox.run("expect-exit 3 { run job.cmd 0 }").fails("came to its end");
    sandbox.run("expect-exit 1 { inv remove gem }").fails("no `gem`");
    sandbox.write("t.cmd", "test \"status\" { expect-exit 3 { run job.cmd 3 } }");
    assert!(sandbox.call(&["test", "t.cmd"]).exits(0).stdout.ends_with("1 passed, 0 failed\n"));
}

#[test]
fn one_line_of_json_on_standard_input_is_a_record_and_a_table_of_one_row() {
    let script =
        "let input = (open -); echo $input.a ($input | count) ($input | where a > 0 | sum a)";
    Sandbox::new().pipe(&["-c", script], "{\"a\":7}\n").prints("7 1 7");
}
