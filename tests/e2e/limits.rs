//! Input that passes a limit is refused with a clear message. On Linux these tests run under a 2 GB
//! cap on address space.

use crate::sandbox::{Outcome, Sandbox};

pub fn capped(sandbox: &Sandbox, args: &[&str], input: &str) -> Outcome {
    if !cfg!(target_os = "linux") {
        return sandbox.pipe(args, input);
    }
    let mut shell = sandbox.wrapper("sh");
    shell
        .args(["-c", "ulimit -v 2000000; exec \"$@\"", "sh", env!("CARGO_BIN_EXE_oddlot")])
        .args(args);
    sandbox.write_input(shell, input.as_bytes())
}

fn run(script: &str) -> Outcome {
    let outcome = capped(&Sandbox::new(), &[], script);
    assert!(outcome.stderr.len() < 2000, "{}", &outcome.stderr[..2000]);
    outcome
}

fn refuses_deep_source(depth: usize) {
    for opener in ["(", "[", "{a: ", "\"$(", "(not ", "(- "] {
        run(&format!("echo {}", opener.repeat(depth))).exits(2).says("nested more than 100");
    }
    run(&"if true {\n".repeat(depth)).exits(2).says("nested more than 100");
    run(&format!("echo ({}true)", "not ".repeat(depth))).exits(2).says("nested more than 100");
    run(&format!("echo {}1{}", "(".repeat(99), ")".repeat(99))).prints("1");
}

fn runs_long_flat_source(length: usize) {
    let terms = 10 * length;
    run(&format!("echo (1{})", " + 1".repeat(terms - 1))).prints(&terms.to_string());
    run(&format!("[1]{}", " | first 1".repeat(length))).prints("1");
    run(&format!("if false {{ }}{} else {{ echo last }}", " else if false { }".repeat(length)))
        .prints("last");
    run(&format!("if true {{\n{}}}\ninv total", "inv add a\n".repeat(length)))
        .prints(&length.to_string());
}

#[test]
fn deep_source_is_refused() {
    refuses_deep_source(100_000);
}

#[test]
fn long_flat_source_just_runs() {
    runs_long_flat_source(20_000);
}

#[test]
#[ignore = "slow"]
fn the_same_holds_for_far_larger_source() {
    refuses_deep_source(1_000_000);
    runs_long_flat_source(100_000);
}

#[test]
#[ignore = "slow"]
fn text_that_doubles_is_stopped() {
    run("let s = \"x\"; while true { $s = $s + $s }").fails("text cannot be longer");
    run("let s = \"x\"; while true { $s = \"$s$s\" }").fails("text cannot be longer");
}

#[test]
#[ignore = "slow"]
fn the_longest_block_fits_in_memory() {
    // A syntax tree grows with the number of words, so the longest source fits under the memory cap
    // only if its words are long.
    for (mebibytes, line) in [(31, "inv add a 1\n"), (63, "inv add potion-of-healing 1\n")] {
        let lines = (mebibytes << 20) / line.len();
        run(&format!("if true {{\n{}}}\ninv total", line.repeat(lines))).prints(&lines.to_string());
    }
}

#[test]
fn endless_recursion_is_stopped() {
    run("def f() { f }; f").fails("recursion is too deep");
    run(&format!("def f() {{ return {}(f){} }}; f", "[".repeat(90), "]".repeat(90)))
        .fails("recursion is too deep");
    run("def f(p) { game new --dandelions f }; f 1").fails("recursion is too deep");
}

#[test]
fn endless_growth_is_stopped() {
    let start = "let s = ''; let more = (pad x 100000)";
    run(&format!("{start}; while true {{ $s += $more }}")).fails("text cannot be longer");
    run(&format!("{start}; for i in 1..1400 {{ $s += $more }}; echo \"$s$s\""))
        .fails("text cannot be longer");
    run("let l = []; while true { $l = [$l] }").fails("cannot nest");
    run("let l = [1]; while true { $l = [$l, $l] }").fails("cannot hold more");
    run("let l = [1]; while true { $l = $l + $l }").fails("more than 20000000 items");
    run("echo (1..9000000000000)").fails("more than 20000000 items");
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "slow"]
fn running_out_of_memory_is_an_error() {
    run("def f() { let l = 1..9000000; f }; f").fails("out of memory");
}

#[test]
fn totals_past_64_bits_are_errors() {
    run("inv add a 9223372036854775807; inv add b").fails("too many items");
    for total in
        ["[9223372036854775807, 1] | sum", "-9223372036854775807 - 2", "3037000500 * 3037000500"]
    {
        run(total).fails("overflows");
    }
    run("car add 1998 A B C V1 99999999999999999999").fails("too large");
}

#[test]
fn oversized_lines_and_files_are_refused() {
    let line = format!("echo {}\n", "x".repeat(17 << 20));
    run(&line).exits(2).says("longer than 16 MiB");
    let sandbox = Sandbox::new().with("long.cmd", line).with("wide.csv", "vin,".repeat(2000));
    capped(&sandbox, &["long.cmd"], "").exits(2).says("longer than 16 MiB");
    capped(&sandbox, &[], "car import wide.csv").fails("more than 1000 columns");
    std::fs::File::create(sandbox.path("huge")).unwrap().set_len(1100 << 20).unwrap();
    for args in [
        &["huge"][..],
        &["-c", "car import huge"],
        &["-c", "inv import huge"],
        &["--store", "huge", "-c", "inv total"],
    ] {
        capped(&sandbox, args, "").fails("larger than the limit");
    }
}
