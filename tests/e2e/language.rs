use crate::sandbox::{Sandbox, run};

#[test]
fn expressions_have_their_values() {
    for (expression, value) in [
        ("1 + 2 * 3 - 4", "3"),
        ("10 - 2 - 3", "5"),
        ("7 / 2", "3.5"),
        ("6 / 2", "3"),
        ("-7 % 3", "2"),
        ("0.1 + 0.2", "0.3"),
        ("$8,990.50 * 2", "17981"),
        ("1 == 1.0", "true"),
        ("not 1 > 2 and true or false", "true"),
        ("false and 1 / 0 == 1", "false"),
        (r#""a" + "b""#, "ab"),
        (r#""or" in "Ford""#, "true"),
        ("2 not in [1, 2]", "false"),
        ("[1] + [2]", "[1, 2]"),
        ("3..1", "[]"),
        ("[9-3, 9 - 3, (9-3), 9-3.5]", r#"["9-3", 6, 6, 5.5]"#),
        ("{a: 1, b: [2]}.b.0", "2"),
        ("{a: 1, b: 2} == {b: 2, a: 1}", "true"),
        ("nothing == nothing", "true"),
    ] {
        run(&format!("echo ({expression})")).prints(value);
    }
}

#[test]
fn bare_words_keep_their_spelling() {
    let words = r"Škoda F-150 count,desc O'Brien C:\cars\new.csv 123ABC 007 1e5 9-3 $5 a#b 1.50";
    run(&format!("echo {words} # a comment")).prints(words);
    run(r#"let n = 2; echo "a\tb \$n \"$n\" $($n + 1)" '$n\t'"#).prints("a\tb $n \"2\" 3 $n\\t");
}

/// A line of bare words takes a short cut past the compiler, unless a `;` ends it.
#[test]
fn a_plain_line_does_what_a_compiled_one_does() {
    let lines = "inv add 007 2\ninv  loot a-b -c  \ninv add a b\ninv add\ninv add a 1 2\ninv loot\ninv table count,asc\n\
        echo 007 1.50 nothing true\nlength 007\nrandom 3 3\nsort a\ngame new c3 n\ngame moves\nundo\ngame\nhelp inv add\n\
        def inv(a) { echo own $a }\ninv total\n";
    let [plain, compiled] = [lines, &lines.replace('\n', ";\n")]
        .map(|lines| Sandbox::new().pipe(&["--keep-going"], lines));
    assert!(plain.stdout.ends_with("own total\n"));
    assert_eq!(
        (plain.stdout, plain.stderr),
        (compiled.stdout, compiled.stderr.replace(";\n", "\n"))
    );
}

#[test]
fn variables_have_scope_and_values_are_never_shared() {
    run("let n = 1; def f(n) { $n = 9 }; f 5; if true { let n = 2 }; echo $n").prints("1");
    run("let n = 1; def bump() { $n = $n + 1 }; bump; bump; echo $n").prints("3");
    run("def f() { let hidden = 1 }; f; echo $hidden").fails("unknown variable");
    run("let a = [1]; let b = $a; $b = (append $b 2); $b.0 = 5; echo $a $b").prints("[1] [5, 2]");
    run("def fib(n) { if $n < 2 { return $n }; return (fib ($n - 1)) + (fib ($n - 2)) }; fib 15")
        .prints("610");
    run("def deep(n) { if $n == 0 { return 0 }; return 1 + (deep ($n - 1)) }; deep 9000")
        .prints("9000");
    run("def even(n) { if $n == 0 { return true }; return (odd ($n - 1)) }\n\
         def odd(n) { if $n == 0 { return false }; return (even ($n - 1)) }; even 7")
    .prints("false");
}

#[test]
fn a_failure_changes_nothing() {
    run("try { transaction { inv add a; transaction { inv add b }; inv remove c } }; inv total")
        .prints("0");
    run("transaction { inv add a; try { transaction { inv add b; inv remove c } } }; inv show | get item").prints("a");
    run("def f() { inv add a; inv remove b }; try { f }; inv total").prints("0");
    run("try { inv loot a b '' }; inv total").prints("0");
    Sandbox::new()
        .call(&["--keep-going", "-c", "for i in 1..3 { inv add a; assert $i < 3 }; inv total"])
        .exits(1)
        .shows("0");
    for command in ["reload", "scratch"] {
        run(&format!("def f() {{ inv add a; {command} }}; f")).fails("middle of a change");
    }
    run("def s(p) { save }; game new --dandelions s").fails("or a strategy");
    run("transaction { save }").fails("inside a transaction");
}

#[test]
fn undo_and_redo_step_over_whole_statements() {
    run("inv add a; inv add b 2; inv clear; echo x; undo; inv show | get item; undo; inv total; redo; inv total")
        .prints("x\na\nb\n1\n3");
    run("def s(p) { return $p.legal.0 }; inv add a; undo; let t = (game tournament --wind s --games 1); redo; inv total").prints("1");
    let script =
        "def buy(x) { inv add $x; save }; inv add coin 5; buy sword; undo; inv show | get item";
    Sandbox::new().with("s.cmd", script).run("run s.cmd").prints("coin");
    run("inv add a; undo; inv add b; redo").fails("nothing to redo");
    run("car add 1998 Ford Ka Red 8YY 900; car sell 8YY 800; undo; car total; car sold | count")
        .prints("900\n0");
    let script = "inv add a\n".repeat(1500) + &"undo\n".repeat(1000) + "inv total; undo";
    Sandbox::new().pipe(&[], script).fails("nothing to undo").shows("500");
}

#[test]
fn scripts_run_relative_to_each_other() {
    let sandbox = Sandbox::new()
        .with("lib/a.cmd", "run b.cmd 1; echo $args; inv import $script_dir/loot.csv")
        .with("lib/b.cmd", "echo $args; inv add rope; inv add rope; undo")
        .with("lib/loot.csv", "ruby")
        .with("demo.cmd", "scratch; inv add toy; save; inv total")
        .with("bad.cmd", "inv add toy\nassert false");
    sandbox.run("run lib/a.cmd x; inv total; undo; inv total").prints("[1]\n[\"x\"]\n2\n0");
    sandbox.run("inv add rope 5; run demo.cmd; inv total; undo; inv total").prints("1\n5\n0");
    sandbox
        .run("try { run bad.cmd }; inv total; run bad.cmd")
        .fails("bad.cmd:2:8")
        .says("in `run`")
        .shows("0");
    assert!(!sandbox.path("oddlot.toml").exists());
}

#[test]
fn pipelines_treat_all_rows_alike() {
    let lot = "car add 1998 Ford Ka Red A1 900 --cost 500; car add 2005 Fiat Uno Red A2 700; car add 2001 Ford GT Blue A3 5000";
    for (stages, result) in [
        ("where price < 5000 and make == \"Ford\" | get vin", "A1"),
        ("where (price - cost) > 100 | get vin", "A1"),
        ("where cost == nothing | count", "2"),
        ("where \"fi\" in (lower make) | get vin", "A2"),
        ("sort price desc | first 2 | get vin", "A3\nA1"),
        ("sort cost desc | get vin", "A1\nA3\nA2"),
        ("where year in ['1998', 2001] | count", "2"),
        ("where acquired >= \"2026-06\" and acquired < 2026-06-02 | count", "3"),
        ("avg price", "2200"),
        ("min make", "Fiat"),
        ("group make | to csv", "make,count\nFord,2\nFiat,1"),
        ("where year > 3000 | select vin price | to csv", "vin,price"),
        ("where year > 3000 | sum price", "0"),
    ] {
        run(&format!("{lot}; car list | {stages}")).prints(result);
    }
    for stage in [
        "where prise > 1",
        "sort prise",
        "select prise",
        "sum prise",
        "max prise",
        "group prise",
        "get prise",
    ] {
        run(&format!("car list | {stage}")).fails("did you mean `price`");
        run(&format!("{lot}; car list | where year < 0 | {stage}")).fails("did you mean `price`");
    }
}

#[test]
fn the_environment_can_be_read() {
    let sandbox = Sandbox::new();
    let output = sandbox
        .command(&["-c", "echo $env.LOT ($env.NO_SUCH == nothing)"])
        .env("LOT", "North")
        .output();
    crate::sandbox::Outcome::from(output.unwrap()).prints("North true");
}

#[test]
fn a_piped_table_is_whole_and_plain() {
    let long = "x".repeat(300);
    let table = run(&format!("[{{name: {long}, note: \"a\\tb\"}}] | first 1")).exits(0).stdout;
    assert!(
        table.contains(&long) && table.contains("a\\tb") && !table.contains(['\x1b', '\t']),
        "{table}"
    );
}

#[test]
fn a_typing_slip_satisfies_expect_error_only_by_name() {
    for (slip, message) in [
        ("inv remvoe rope", "unknown command"),
        ("remvoe rope", "unknown command"),
        ("inv remove $rpoe", "unknown variable"),
        ("$n = 1", "unknown variable"),
        ("inv remove", "missing its ITEM"),
        ("inv remove rope --all", "--all"),
        ("take rope", "takes 0"),
        ("take", "unknown command"),
    ] {
        let take = "def take() { inv remvoe rope }";
        run(&format!("{take}; expect-error {{ {slip} }}"))
            .fails(message)
            .says("give `expect-error`");
        run(&format!("{take}; expect-error '{message}' {{ {slip} }}; echo met")).prints("met");
    }
    run("expect-error { inv remove rope }; expect-error { inv add rope -1 }; echo met")
        .prints("met");
}
