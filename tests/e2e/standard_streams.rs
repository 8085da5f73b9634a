//! The program works as a filter, on standard input, output and error and on pipes.

use crate::sandbox::{Outcome, Sandbox, run};

#[test]
fn warn_writes_to_standard_error() {
    run("warn late 3").prints("").says("late 3\n");
}

#[test]
fn standard_input_is_read_in_any_format() {
    let sandbox = Sandbox::new();
    for (input, script) in [
        ("n;m\n1,5;2\n2,5;3\n", "open - | sum n"),
        (r#"[{"n": 4.0}]"#, "open - | sum n"),
        ("{\"n\": 1.5}\n{\"n\": 2.5}\n", "open - | sum n"),
        ("n = 4.0", "(open - --as toml).n"),
        ("n\n1.5\n2.5", "open - | from csv | sum n"),
    ] {
        let outcome = sandbox.pipe(&["-c", &format!("assert ({script}) == 4; warn done")], input);
        outcome.prints("").says("done");
    }
    sandbox.pipe(&["-c", "open - --as json"], "a,b").fails("standard input");
}

#[cfg(unix)]
#[test]
fn a_device_is_written_to_and_not_replaced() {
    use std::os::unix::fs::FileTypeExt;
    let sandbox = Sandbox::new();
    sandbox.run("echo one; 'two' | write /dev/stdout; echo three").prints("one\ntwo\nthree");
    let pipe = sandbox.path("pipe.csv");
    assert!(sandbox.wrapper("mkfifo").arg(&pipe).status().unwrap().success());
    std::thread::scope(|scope| {
        let read = scope.spawn(|| std::fs::read_to_string(&pipe).unwrap());
        sandbox.run("[{a: 1}] | export pipe.csv").exits(0);
        assert_eq!(read.join().unwrap(), "a\n1\n");
    });
    assert!(pipe.metadata().unwrap().file_type().is_fifo());
}

#[test]
fn one_line_of_json_on_standard_input_is_a_record_and_a_table_of_one_row() {
    let script =
        "let input = (open -); echo $input.a ($input | count) ($input | where a > 0 | sum a)";
    Sandbox::new().pipe(&["-c", script], "{\"a\":7}\n").prints("7 1 7");
}

#[test]
fn a_pipe_gives_the_same_wherever_its_chunks_end() {
    let turn = "inv add é 2\r\nif true {\n  inv add é\n}\rdef f() {\n  fail no\n}\ninv remove é; inv add b\n";
    let input = [turn.repeat(3000).as_bytes(), b"echo \xff\ninv total\nf\n"].concat();
    let outcome = Sandbox::new().pipe(&["--keep-going"], input).exits(2).shows("9000");
    outcome.says("<stdin>:24001:6").says("<stdin>:23998:3").says("called at <stdin>:24003:1");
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
        // The `--echo` case is longer than a command line may be on Windows.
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

#[cfg(unix)]
#[test]
fn writing_to_an_own_stream_keeps_what_is_in_its_file() {
    let sandbox = Sandbox::new().with("job.log", "old\n");
    let log = || std::fs::File::options().append(true).open(sandbox.path("job.log")).unwrap();
    let script = "echo before; 'warn' | write /dev/stderr; 'out' | write /dev/stdout; echo after";
    assert!(
        sandbox.command(&["-c", script]).stdout(log()).stderr(log()).status().unwrap().success()
    );
    assert_eq!(sandbox.read("job.log"), "old\nbefore\nwarn\nout\nafter\n");
}
