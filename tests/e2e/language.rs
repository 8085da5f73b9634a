//! The expressions, variables, procedures and statements of a script have their documented meaning.

use crate::fixtures::each_prints;
use crate::sandbox::{Outcome, Sandbox, run};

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
        ("[9-3, 9 - 3, 9-3.5]", r#"["9-3", 6, 5.5]"#),
        ("{a: 1, b: [2]}.b.0", "2"),
        ("{a: 1, b: 2} == {b: 2, a: 1}", "true"),
        ("nothing == nothing", "true"),
        ("{a: 1, b: 2} + {b: 3, c: 4}", "{a: 1, b: 3, c: 4}"),
        ("if 1 > 2 { a } else if 1 > 0 { b } else { 1 / 0 }", "b"),
        ("2026-10", "2026-10"),
        ("(date month 2026-10-03) == 2026-10", "true"),
        ("2026-10-03 in [2026-09, 2026-10]", "true"),
        ("'2026-03-15T10:00:00Z' <= 2026-03-15", "true"),
        ("'2026-03-15T10:00' < '2026-03-15 11:00'", "true"),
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

#[test]
fn a_change_in_place_is_seen_by_no_other_holder() {
    let start = r#"let l = [1, 2, 3]; let s = "a text that is not short"; let r = {l: $l, s: $s}"#;
    for (change, place, result) in [
        ("$l = ($l | append 4)", "$l", "[1, 2, 3, 4]"),
        ("$l = $l + [4] + $l", "$l", "[1, 2, 3, 4, 1, 2, 3]"),
        ("$l = ($l | first 2)", "$l", "[1, 2]"),
        ("$r.l = (last $r.l 2)", "$r.l", "[2, 3]"),
        ("$r.l = (append $r.l $r.l)", "$r.l", "[1, 2, 3, [1, 2, 3]]"),
        ("$r.l.1 = $r.l", "$r.l", "[1, [1, 2, 3], 3]"),
        ("$l = ($l | append 4 | append (length $l) | without 0)", "$l", "[2, 3, 4, 3]"),
        (
            "def put(l, x) { return (append $l $x) }; $l = (put (put $l 4) $l.0)",
            "$l",
            "[1, 2, 3, 4, 1]",
        ),
        ("$r.l = ($r.l | last); try { fail no }", "$r.l", "3"),
        ("$r += {s: 1}", "$r", "{l: [1, 2, 3], s: 1}"),
        (r#"$s = "$s!""#, "$s", "a text that is not short!"),
        (r#"$r.s = $r.s + "!" + "?""#, "$r.s", "a text that is not short!?"),
    ] {
        let script = format!(
            "let kept = [$l, $s, $r]; let was = \"$kept\"; {change}; assert \"$kept\" == $was; echo {place}"
        );
        // The script runs on globals, then on locals, and then on globals that a loop has borrowed.
        run(&format!("{start}; {script}; for once in [1] {{ {start}; {script} }}; {start}; for once in [1] {{ {script} }}"))
            .prints(&[result; 3].join("\n"));
    }
}

#[test]
fn a_failed_assignment_leaves_its_target_whole() {
    let start = r#"let deep = []; for i in 1..98 { $deep = [$deep] }
        let r = {l: [1, 2, 3], s: "a text that is not short"}"#;
    for change in [
        "$r.l = (append $r.l $deep)",
        "$r.l = (append $r.l [$deep])",
        "$r.l = ($r.l | first -1)",
        "$r.l = $r.l + [4] + (1 / 0 == 1)",
        "$r.l.3 = 4",
        r#"$r.s = $r.s + "x" + [1]"#,
        "$r.s = $r.s + 1",
        "$r.l = ($r.l | append 4 | append 5 | without 9)",
        "$r.l = ($r.l | without 0 | first -1)",
        "$r.l = (append \"$r.l\" 1)",
        "$r.l = (append $r.l 4) + {}",
        "def put(l) { $l += [4]; fail \"$l\" }; $r.l = (put $r.l)",
    ] {
        run(&format!("{start}; expect-error {{ {change} }}; echo $r"))
            .prints(r#"{l: [1, 2, 3], s: "a text that is not short"}"#);
    }
}

#[test]
fn operands_are_read_from_left_to_right_whatever_a_call_assigns() {
    let start = "let n = 1; def bump() { $n = $n + 10; return 0 }";
    for (body, result) in [
        ("echo ($n + (bump)) $n", "1 11"),
        ("echo [$n, (bump), $n] \"$n $(bump) $n\"", "[1, 0, 11] 11 0 21"),
        ("$n = $n + (bump); echo $n", "1"),
        ("let l = [5, 6]; $l.$n = (bump); echo $l", "[5, 0]"),
        ("run add.cmd; echo $n", "4"),
    ] {
        Sandbox::new()
            .with("add.cmd", "for i in 1..2 { $n = $n + $i }")
            .run(&format!("{start}; for once in [1] {{ {body} }}"))
            .prints(result);
    }
}

#[test]
fn there_may_be_any_number_of_variables_and_fields() {
    let lets: String = (1..=700).map(|n| format!("let v{n} = {n}\n")).collect();
    let all = (1..=700).map(|n| format!("$v{n}")).collect::<Vec<_>>().join(" ");
    let twice = "def twice(n) { return $n * 2 }";
    run(&format!("{twice}; def f() {{ {lets} return (twice ([{all}] | sum)) }}; f"))
        .prints("490700");
    run(&format!("{lets} for i in 1..2 {{ $v700 = ([{all}] | sum) }}; echo $v700"))
        .prints("490000");
    run(
        "let r = {}; for i in 1..50 { $r.$i = $i }; let q = $r; $q.new = 0; $r.other = 1; $r.7 = 70
         echo $r.7 $q.7 ('new' in $r) ('other' in $q) (length $q) (split \"$r\" ', ' | last 2)",
    )
    .prints(r#"70 7 false false 51 ["50: 50", "other: 1}"]"#);
}

#[test]
fn leaving_a_block_early_closes_it() {
    run("for i in 1..3 { try { transaction { inv add a; if $i == 1 { continue }; break } } }; inv total; save")
        .prints("2");
    run("def f() { try { return 1 } catch { echo stale } }; f; inv remove a")
        .fails("no `a`")
        .shows("1");
    run("for i in 1..2 { expect-error { break } }").fails("but the block succeeded");
}

#[test]
fn carriage_returns_end_lines_outside_quotes() {
    let script =
        "# stock the bag\rinv add rope 3\rif true {\r  inv total\r}\recho 'a\rb'\r\nroll (1 / 0)\r";
    let sandbox = Sandbox::new().with("a.cmd", script);
    sandbox.call(&["a.cmd"]).fails("a.cmd:8:7").shows("3\na\rb");
    sandbox.pipe(&[], script).fails("<stdin>:8:7").shows("3\na\rb");
}

#[test]
fn text_may_be_quoted_as_other_programs_do() {
    run("inv add “gold coin” 3; inv loot O’Brien ‘a $b’ '“kept”'; inv show | get item")
        .prints("gold coin\nO’Brien\na $b\n“kept”");
    run(r#"let n = 1; let r = {a: 2}; echo "${n}px ${r.a}b \${n}" '${n}' ${n}px"#)
        .prints("1px 2b ${n} ${n} 1px");
}

#[test]
fn variables_have_scope_and_values_are_never_shared() {
    run("let n = 1; def f(n) { $n = 9; echo $n }; f 5; if true { let n = 2; echo $n }; echo $n")
        .prints("9\n2\n1");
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
fn a_transaction_takes_back_variables() {
    let start = r#"let n = 1; let l = [1]; let r = {a: {s: "a text that is not short"}}"#;
    let heal = "def heal() { $hp += 5; $log += [x] }; let hp = 1; let log = []";
    for change in [
        "$n += 1; $l = (append $l 2); $l.0 = 5; $r.a.s += '!'; $r.a.t = 1; $r.b = $l; heal",
        "$l = ($l | without 0); transaction { $l += [7]; $n = 2; heal }; $r = {}",
        "for i in 1..3000 { $r.$i = $i; $l += [$i]; $n = $i }; run more.cmd",
    ] {
        let script = format!(
            "{start}; try {{ transaction {{ {change}; fail no }} }}; echo $n $l $r $hp $log"
        );
        Sandbox::new()
            .with("more.cmd", "for i in 1..2 { $hp += 1 }")
            .run(&format!(
                "{heal}; {script}; for once in [1] {{ {script} }}; def f() {{ {script} }}; f"
            ))
            .prints(&[r#"1 [1] {a: {s: "a text that is not short"}} 1 []"#; 3].join("\n"));
    }
    run("let n = 1; transaction { $n = 2; try { transaction { $n = 3; fail no } } }; echo $n")
        .prints("2");
}

#[test]
fn a_procedure_sees_the_variables_of_its_own_file() {
    let sandbox = Sandbox::new()
        .with("_tax.cmd", "let rate = 0.2; let unit = usd; def tax(x) { return $x * $rate }; def own() { return $theirs }")
        .with("_count.cmd", "def count(rows) { return many }");
    sandbox.run("run _tax.cmd; echo $rate; let rate = 50; let theirs = 1; echo (tax 100) $rate $unit (own)").prints("0.2\n20 50 usd 1");
    sandbox
        .run("let rate = 50; run _tax.cmd; let theirs = 1; echo (tax 100) $rate")
        .prints("20 50");
    sandbox.run("let file = _count.cmd; [1] | count; run $file; [1] | count").prints("1\nmany");
}

#[test]
fn parameters_may_have_defaults() {
    run("def f(a, b = 2, c = $a + $b) { echo $a $b $c }; f 1; f 1 5; f 1 5 0; 3 | f")
        .prints("1 2 3\n1 5 6\n1 5 0\n3 2 5");
    run("def f(a, b = 2) { }; f").fails("takes 1 to 2 arguments");
}

#[test]
fn a_column_may_have_any_name_or_be_nested() {
    let rows = "let k = 'Unit Price'; [{'Unit Price': 5, at: {land: US}}, {'Unit Price': 3, at: {land: KR}}, {at: nothing}]";
    for (stages, result) in [
        ("where `Unit Price` > 4 | get at.land", "US"),
        ("first 2 | where it.$k < 4 | get at.land", "KR"),
        ("with `a b` (`Unit Price` * 2) | sum `a b`", "16"),
        ("where at.land == 'KR' | select at.land | to csv", "at.land\nKR"),
        ("sort at.land | first | get `Unit Price`", "3"),
        ("group at.land | get count | to json", "[1,1,1]"),
        ("first 2 | with n (length it) | sum n", "4"),
    ] {
        run(&format!("{rows} | {stages}")).prints(result);
    }
    run(&format!("{rows} | where at.lnad == 'US'")).fails("did you mean `land`");
}

#[test]
fn undo_and_redo_step_over_whole_statements() {
    run("inv add a; inv add b 2; inv clear; echo x; undo; inv show | get item; undo; inv total; redo; inv total")
        .prints("x\na\nb\n1\n3");
    run("def s(p) { return $p.legal.0 }; inv add a; undo; let t = (game tournament --wind s --games 1); redo; inv total").prints("1");
    let script =
        "def buy(x) { inv add $x; save }; inv add coin 5; buy sword; undo; inv show | get item";
    Sandbox::new().with("s.cmd", script).run("run s.cmd; save").prints("coin");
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
    run("[1] | where it < null").fails("`nothing` for no value");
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
fn the_environment_is_typed_and_never_blank_in_silence() {
    let sandbox = Sandbox::new();
    let with_variables = |script| -> Outcome {
        let variables =
            [("LOT", "North"), ("DRY", "true"), ("N", "5"), ("ZIP", "007"), ("KEY", "$5")];
        sandbox.command(&["-c", script]).envs(variables).output().unwrap().into()
    };
    with_variables(r#"echo "$env.LOT.csv $env.ZIP $env.KEY" ($env.NO == nothing) ($env.DRY == true and $env.DRY == "true") ($env.N + $env.N)"#)
        .prints("North.csv 007 $5 true true 10");
    for script in [
        r#""out/$env.NO/x""#,
        "echo $env.NO.csv/a",
        "900 > $env.NO",
        "let max = $env.NO; [1] | where it < $max",
        "echo dir: $env.NO",
    ] {
        with_variables(script).fails("NO is not set").shows("");
    }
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
    for (mistake, message) in [
        ("inv remvoe rope", "unknown command"),
        ("remvoe rope", "unknown command"),
        ("inv remove $rpoe", "unknown variable"),
        ("$n = 1", "unknown variable"),
        ("inv remove", "missing its ITEM"),
        ("inv remove rope --all", "--all"),
        ("take rope", "takes 0"),
    ] {
        let take = "def take() { inv remove rope }";
        run(&format!("{take}; expect-error {{ {mistake} }}"))
            .fails(message)
            .says("give `expect-error`");
        run(&format!("{take}; expect-error '{message}' {{ {mistake} }}; echo met")).prints("met");
    }
    run("expect-error { inv remove rope }; expect-error { inv add rope -1 }; echo met")
        .prints("met");
}

#[test]
fn with_adds_or_replaces_a_column() {
    let rows = "[{a: 3, s: x}, {a: nothing, s: nothing}]";
    for (stage, table) in [
        ("b (a * 2)", "a,s,b\n3,x,6\n\"\",,"),
        ("a a + 1", "a,s\n4,x\n\"\","),
        ("'b c' (round (a / 2))", "a,s,b c\n3,x,2\n\"\",,"),
        ("b (number a) | with s (upper s) == nothing", "a,s,b\n3,false,3\n,true,"),
        ("b 1 | where a == 9 | with c b", "a,s,b,c"),
    ] {
        run(&format!("{rows} | with {stage} | to csv")).prints(table).quietly();
    }
    run("1..2 | with square (it * it) | to csv").prints("it,square\n1,1\n2,4");
    run("[{a: 1}, {b: 2}] | with c b | to csv").prints("a,b,c\n1,,\n,2,2");
    run("[{cost: 1}] | with b cots").fails("did you mean `cost`");
    run("[{a: 1}] | with b").exits(2).says("ROWS | with NAME EXPRESSION");
}

#[test]
fn steps_are_computed_once_for_reading_and_updating() {
    run("let a = [10, 20]; let i = 0; inv add $a.($i + 1); inv count 20").prints("1");
    run("let n = 5; $n += 1; $n-=1 + 1; let s = 'a'; $s += 'b'; echo $n $s").prints("4 ab");
    run("let n = 0; def next() { $n += 1; return $n }
         let a = [0, 0, 0]; $a.(next) += 5; $a.($n + 1) = 7; echo $a $n")
    .prints("[0, 5, 7] 1");
    run("let r = {k: 1}; let a = [[1], [2]]; for i in 0..0 { echo $a.($r.k).$i }").prints("2");
    run("let r = {}; $r.7 = 1; echo (7 in $r) (8 in $r)").prints("true false");
    run("for p in {a: 1, b: 2} { echo $p.key $p.value }").prints("a 1\nb 2");
    run(r#"let n = 1; echo "$n.(see below)""#).prints("1.(see below)");
}

#[test]
fn check_reports_every_syntax_error() {
    let script = "let = 1
def f() {
    let a 2
    if true { 1 + }
    echo \"open
}
let l = [1,
    2 +,
    4]
test 'x' {
    break
}
echo fine
for { }";
    let report = Sandbox::new().with("a.cmd", script).call(&["check", "a.cmd", "--format=json"]);
    let line = |text| serde_json::from_str::<serde_json::Value>(text).unwrap()["line"].clone();
    let lines: Vec<_> = report.stdout.lines().map(line).collect();
    assert_eq!(lines, [1, 3, 4, 5, 8, 11, 14]);
}

#[test]
fn a_case_leaves_the_state_around_it_alone() {
    let script = "inv add rope
def cases() {
    inv add rope
    for n in 1..2 { test \"case $n\" { scratch; inv add ruby $n; assert (inv total) == $n } }
}
cases
assert (inv total) == 2
undo
assert (inv total) == 1";
    let outcome = Sandbox::new().with("a.cmd", script).call(&["test"]).exits(0);
    assert!(outcome.stdout.ends_with("case 2\n2 passed, 0 failed\n"));
}

#[test]
fn a_def_hides_a_command_from_the_procedures_above_it_too() {
    let script = "def price(x) { return (round $x) }\ndef round(x) { return (floor ($x / 5)) * 5 }\nprice 13.7";
    crate::sandbox::Sandbox::new().run(script).prints("10");
}

#[test]
fn only_a_failing_exit_takes_a_transaction_back() {
    for (status, count) in [(0, "1"), (3, "0")] {
        let script = format!(
            "expect-exit {status} {{ transaction {{ inv add gem; exit {status} }} }}; inv count gem"
        );
        crate::sandbox::Sandbox::new().run(&script).prints(count);
    }
}

#[test]
fn an_unknown_value_stays_unknown() {
    let calls = "(format $x), (floor $x), (abs $x), (trim $x), (replace $x a b), (slice $x 0 1), \
                 (date month $x), (date diff $x 2026-01-01), (date add 2026-01-01 $x), (pad $x 2)";
    run(&format!("let x = nothing; [{calls}] | to json"))
        .prints(&format!("[{}\"  \"]", "null,".repeat(9)));
}

#[test]
fn a_script_may_define_any_of_the_words_for_itself() {
    run("def date(a) { return $a }; def open() { return 1 }; date today; open").prints("today\n1");
}

#[test]
fn a_range_is_an_argument_where_any_value_will_do() {
    each_prints(&[
        ("length 1..10", "10"),
        ("(random 1..6) in 1..6", "true"),
        (
            "let n = 4; echo (length 2..$n) (length $n..5) (sum $n..$n) (length \"2..$n\") 1..2",
            "3 2 4 4 1..2",
        ),
    ]);
}

#[test]
fn first_guesses_work() {
    let sandbox = Sandbox::new().with("f.csv", "a,b,c\n1,x,2\n3,y,4");
    for (script, output) in [
        ("let x = open f.csv\n$x\n  # the greatest\n  | sort a --desc\n  | first | get b", "y"),
        ("open f.csv | sort b,a | without a,b | to csv", "c\n2\n4"),
        ("if false { echo a }\nelse { echo b }", "b"),
        ("[{i: [1, 2]}] | with s (i | sum) | get s", "3"),
        ("[{a: {name: x}}] | with n (get a name) | get n", "x"),
        ("let t = (open f.csv); $t | where a > ($t | avg a) | get b", "y"),
        (
            "inv add rope 30; inv show | lookup [{item: Rope, lb: 10}] item --ignore-case | with w (count * lb) | sum w",
            "300",
        ),
    ] {
        sandbox.run(script).prints(output);
    }
}

#[test]
fn what_a_loop_changes_is_searched_afresh() {
    let start =
        "let t = (1..40 | with id it); def grow(n) { $t += [{it: 0, id: $n}] }; let found = 0";
    for change in ["$t += [{it: 0, id: $i + 1}]", "grow ($i + 1)"] {
        run(&format!("{start}; for i in 1..99 {{ if $i in $t.id {{ $found += 1 }}; if $i > 60 {{ {change} }} }}; echo $found")).prints("78");
    }
    run("let l = 1..40; let found = 0; for i in 1..50 { if 0 in $l { $found += 1 }; if $i == 45 { $l.3 = 0 } }; echo $found").prints("5");
}
