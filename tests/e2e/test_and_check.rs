//! `oddlot test` and `oddlot check` find the faults in scripts, and report them to a person or a CI
//! server.

use crate::sandbox::Sandbox;
use quick_xml::events::Event;
use serde_json::{Value, json};

/// Parses each line as JSON, and returns the named fields of each.
fn json_lines(printed: &str, fields: &[&str]) -> Value {
    let lines = printed.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    lines.map(|line| fields.iter().map(|field| line[field].clone()).collect::<Value>()).collect()
}

/// Returns each element's name, with the attributes that are the same in every run.
fn elements(xml: &str) -> Vec<String> {
    let mut reader = quick_xml::Reader::from_str(xml);
    let mut elements = Vec::new();
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) | Event::Empty(tag) => {
                let mut words = vec![tag.name().as_ref().to_string()];
                for name in ["name", "tests", "failures", "message"] {
                    let attribute = tag.try_get_attribute(name).unwrap();
                    words.extend(attribute.map(|attribute| attribute.value.to_string()));
                }
                elements.push(words.join(" "));
            }
            Event::Eof => return elements,
            _ => {}
        }
    }
}

#[test]
fn a_case_that_is_never_reached_fails() {
    let script = "test first { }\nif false { test hidden { } }\nif (length $args) == 0 { exit }\ntest 'must fail' { assert false }";
    let report = Sandbox::new().with("a.cmd", script).call(&["test"]).exits(1).stdout;
    assert!(
        report.contains("FAIL a.cmd > must fail") && report.contains("never reached"),
        "{report}"
    );
    assert!(report.ends_with("1 passed, 2 failed\n"), "{report}");
}

#[test]
fn helpers_and_scripts_that_are_no_tests_run_only_if_named() {
    let sandbox = Sandbox::new()
        .with("a.cmd", "run _help.cmd")
        .with("a.out", "")
        .with("reset.cmd", "'gone' | write $script_dir/real.txt")
        .with("_help.cmd", "def f() { }")
        .with("_lib/b.cmd", "assert false");
    sandbox.call(&["test"]).prints("ok a.cmd\n1 passed, 0 failed");
    sandbox.call(&["test", "_help.cmd"]).prints("ok _help.cmd\n1 passed, 0 failed");
    sandbox.call(&["test", "_lib/b.cmd"]).exits(1);
    assert!(!sandbox.path("real.txt").exists());
}

#[test]
fn json_and_junit_say_where_each_script_failed() {
    let sandbox = Sandbox::new()
        .with("a.cmd", "echo hi")
        .with("a.out", "hi\n")
        .with("b.cmd", "echo hi")
        .with("b.out", "\"hi\"\n")
        .with("c.cmd", "run _lib.cmd\n  refuse")
        .with("_lib.cmd", r#"def refuse() { fail "<&> \u{1b}\u{ffff}]]>" }"#)
        .with("d.cmd", "exit 3")
        .with("c.out", "")
        .with("d.out", "");
    let outcome = sandbox.call(&["test", "--format", "json", "--junit", "out/junit.xml"]);
    assert_eq!(
        json_lines(
            &outcome.fails("2 passed, 2 failed").stdout,
            &["file", "status", "line", "column", "message"]
        ),
        json!([
            ["a.cmd", "passed", null, null, null],
            ["b.cmd", "passed", null, null, null],
            ["c.cmd", "failed", 2, 3, "<&> \u{1b}\u{ffff}]]>"],
            ["d.cmd", "failed", null, null, "exit status 3"],
        ])
    );
    let xml = sandbox.read("out/junit.xml");
    assert!(!xml.contains(['\u{1b}', '\u{ffff}']) && !xml.contains("]]>"), "{xml}");
    let elements = elements(&xml);
    assert_eq!(elements[..3], ["testsuites oddlot 4 2", "testsuite a.cmd 1 0", "testcase a.cmd"]);
    assert_eq!(elements[7], "failure &lt;&amp;&gt; \\u{1b}\u{fffd}]]&gt;");
    sandbox.call(&["test", "a.cmd", "--junit", "a.out/junit.xml"]).fails("cannot write");
}

#[test]
fn junit_cases_have_names_that_jenkins_and_gitlab_keep_apart() {
    let script = "for i in 1..3 { test same { } }; test 'same (2)' { }";
    let sandbox = Sandbox::new().with("v1.2.cmd", script);
    sandbox.call(&["test", "--junit", "junit.xml"]).exits(0);
    let xml = sandbox.read("junit.xml");
    for name in ["same", "same (2)", "same (3)", "same (2) (2)"] {
        assert!(
            xml.contains(&format!(r#"<testcase name="{name}" classname="v1_2" time="#)),
            "{xml}"
        );
    }
}

#[test]
fn check_gives_a_line_of_json_for_each_finding() {
    let sandbox =
        Sandbox::new().with("a.cmd", "echo é $nope\nroll 2x6").with("sound.cmd", "echo 1");
    let outcome =
        sandbox.call(&["check", "a.cmd", "gone.cmd", "--format", "json"]).exits(1).quietly();
    assert_eq!(
        json_lines(&outcome.stdout, &["file", "line", "column", "severity", "message"]),
        json!([
            ["a.cmd", 1, 8, "error", "unknown variable `$nope`"],
            ["a.cmd", 2, 6, "error", "expected dice, found `2x6`"],
            ["gone.cmd", null, null, "error", "cannot read gone.cmd: no such file or folder"],
        ])
    );
    sandbox.call(&["--format", "json", "check", "sound.cmd"]).prints("").quietly();
}

#[test]
fn each_case_counts_and_a_failure_stops_no_other() {
    let cases = "inv add outer
test \"first\" { inv add rope; assert (inv total) == 2 }
test \"second\" { assert (inv total) == 0; echo shown }
test \"leaves\" { exit }";
    let sandbox = Sandbox::new().with("a.cmd", cases).with("b.cmd", "test \"one\" { }\nfail late");
    let report = sandbox.call(&["test", "--junit", "junit.xml"]).exits(1).stdout;
    assert!(report.starts_with("FAIL a.cmd > first: error: assertion failed"), "{report}");
    assert!(report.contains("\nok a.cmd > second\n"), "{report}");
    assert!(report.ends_with("\n2 passed, 3 failed\n"), "{report}");
    assert_eq!(
        elements(&sandbox.read("junit.xml"))[..5],
        [
            "testsuites oddlot 5 3",
            "testsuite a.cmd 3 2",
            "testcase first",
            "failure assertion failed",
            "testcase second"
        ]
    );
    assert_eq!(
        json_lines(
            &sandbox.call(&["test", "--format=json"]).exits(1).stdout,
            &["name", "status", "line"]
        ),
        json!([
            ["first", "failed", 2],
            ["second", "passed", null],
            ["leaves", "failed", 4],
            ["one", "passed", null],
            ["b.cmd", "failed", 2],
        ])
    );
    sandbox.call(&["a.cmd"]).prints("").quietly();
    sandbox.call(&["test", "a.cmd", "--bless"]).exits(1);
    assert!(!sandbox.path("a.out").exists());
}

#[test]
fn a_script_with_cases_is_still_compared_with_its_output() {
    let sandbox = Sandbox::new().with("a.cmd", "echo new; test \"one\" { }").with("a.out", "old\n");
    assert!(sandbox.call(&["test"]).exits(1).stdout.ends_with("+new\n1 passed, 1 failed\n"));
    sandbox.write("a.out", "new\n");
    sandbox.call(&["test"]).prints("ok a.cmd > one\n1 passed, 0 failed");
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
