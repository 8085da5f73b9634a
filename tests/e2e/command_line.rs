use crate::sandbox::{Outcome, Sandbox, run};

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
fn a_seed_repeats_everything_random() {
    let script = "random 1 1000000; game new --dandelions random --wind random; game play";
    let with = |seed| Sandbox::new().call(&["--seed", seed, "-c", script]).exits(0).stdout;
    assert_eq!(with("7"), with("7"));
    assert_ne!(with("7"), with("8"));
}

#[test]
fn a_pipe_is_answered_statement_by_statement() {
    let sandbox = Sandbox::new();
    let mut talk = sandbox.talk(&[]);
    talk.expect("inv add rope 2; inv total", "2");
    talk.expect("for i in 1..2 {\n echo \"{ $i\" # {\n}", "{ 1\n{ 2");
    talk.expect("[3, 1,\n 2] |\n sort | first", "1");
    talk.expect_error("nonsense", &["<stdin>:11:1"]);
    talk.expect("5#{\nif true {\n echo (\"a\"<\"(\")\n}", "5\nfalse");
    sandbox.pipe(&[], "echo a\nif true {\n echo b\n").exits(2).shows("a").says("<stdin>:2:9");
    sandbox.pipe(&[], b"echo a\necho \xff\n").exits(2).shows("a").says("not UTF-8");
    sandbox.pipe(&["--keep-going"], "if true { echo )(\n echo a\n}\necho b").exits(2).shows("b");
    sandbox.write("open.cmd", "if true {");
    sandbox.pipe(&["--keep-going"], "inv add rope; run open.cmd\ninv total").exits(2).shows("1");
}

#[test]
fn a_closed_pipe_is_a_success_only_if_no_work_was_dropped() {
    let long = format!("inv add {}", "x".repeat(100_000));
    for (args, status) in [
        (&["-c", "1..99999"][..], 0),
        (&["manual"], 0),
        (&["-c", "1..99999; inv add half"], 141),
        (&["-c", "def main() { for i in 1..99999 { echo $i }; assert false }; main"], 141),
        (&["-c", "def f() { inv add half; echo y; inv clear }; while true { try { f } }"], 141),
        (&["-c", "transaction { inv add half; 1..99999 }"], 141),
        (&["-c", "run half.cmd"], 141),
        (&["--echo", "-c", &long], 141),
        (&["menu"], 141),
    ] {
        // Windows allows no such command line.
        if cfg!(windows) && args[0] == "--echo" {
            continue;
        }
        let sandbox = Sandbox::new().with("half.cmd", "inv add half; 1..99999");
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = sandbox.command(&[&["--autosave"], args].concat()).stdout(writer).output();
        Outcome::from(output.unwrap()).exits(status).quietly();
        sandbox.run("inv total").prints("0");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_cannot_be_written_is_a_failure() {
    let sandbox = Sandbox::new();
    for args in [&["-c", "echo a"][..], &["-c", "echo a; exit"], &["manual"], &["--help"]] {
        let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
        assert_eq!(
            sandbox.command(args).stdout(full).output().unwrap().status.code(),
            Some(1),
            "{args:?}"
        );
    }
}

#[test]
fn test_compares_output_on_empty_state_and_blesses_only_success() {
    let sandbox = Sandbox::new()
        .with("t/a.cmd", "inv add rope; inv total; save")
        .with("t/a.out", "1\r\n")
        .with("t/deep/b.cmd", "echo new")
        .with("t/deep/b.out", "old\n")
        .with("t/c.cmd", "test x { }; echo half; assert false");
    sandbox.run("inv add rope 5; save").exits(0);
    let report = sandbox.call(&["test"]).exits(1).stdout;
    assert!(report.contains("-old\n+new\n") && report.contains("assertion failed"), "{report}");
    assert!(report.ends_with("2 passed, 2 failed\n"), "{report}");
    assert!(
        sandbox.call(&["test", "t", "--bless"]).exits(1).stdout.ends_with("3 passed, 1 failed\n")
    );
    assert_eq!(sandbox.read("t/deep/b.out"), "new\n");
    assert!(!sandbox.path("t/c.out").exists());
    sandbox.run("inv total").prints("5");
    Sandbox::new().call(&["test"]).exits(2).says("no .cmd files");
}

#[test]
fn check_finds_every_mistake_and_runs_nothing() {
    let script = "inv export\nrun $script_dir/lib.cmd\nhelper 1\nif false { inv ad x; inv add x -1; helper; echo $nope }\nexpect-error { inv add }";
    let sandbox = Sandbox::new()
        .with("a.cmd", script)
        .with("lib.cmd", "def helper(n) { }")
        .with("b.cmd", "echo (");
    let outcome =
        sandbox.call(&["check", "a.cmd"]).fails("`inv ad`").says("`helper` takes 1").says("$nope");
    assert_eq!(outcome.stderr.matches("error:").count(), 4, "{}", outcome.stderr);
    sandbox.call(&["check", "lib.cmd"]).prints("").quietly();
    sandbox.call(&["check", "b.cmd", "a.cmd"]).exits(2).says("never closed").says("`inv ad`");
    assert_eq!(sandbox.files(), ["a.cmd", "b.cmd", "lib.cmd"]);
}

#[test]
fn completions_exist_for_each_shell() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(
            Sandbox::new().call(&["completions", shell]).exits(0).stdout.contains("keep-going")
        );
    }
}

#[test]
fn a_password_is_in_no_message() {
    let url = "postgres://bob:hunter2@127.0.0.1/lot?sslmode=bogus";
    let copy = format!("store copy \"{url}\" a.toml");
    for args in
        [&["--store", url, "-c", ""][..], &["--echo", "-c", &copy], &["--seed", url], &[url]]
    {
        let outcome = Sandbox::new().call(args);
        assert!(
            outcome.status != Some(0) && !format!("{outcome:?}").contains("hunter2"),
            "{outcome:?}"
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
fn check_finds_a_name_that_is_used_before_it_is_declared() {
    let check = |script: &str| {
        let sandbox = Sandbox::new().with("a.cmd", script).with("lib.cmd", "def f() { }; echo $x");
        sandbox.call(&["check", "a.cmd"])
    };
    check("f\ndef f() { }").fails("unknown command `f`");
    check("echo $x\nlet x = 1").fails("unknown variable `$x`");
    check("f\nlet x = 1\nrun lib.cmd").fails("unknown command `f`");
    check("def g() { f; echo $x }\ndef f() { }\nlet x = 1\ng").exits(0).quietly();
    check("def g() { run lib.cmd }\nlet x = 1\nif true { g; f }").exits(0).quietly();
    check("let x = 1\nif true { run lib.cmd; f }").exits(0).quietly();
    assert_eq!(check(&"echo $x\n".repeat(150)).exits(1).stderr.matches("error: ").count(), 100);
}
