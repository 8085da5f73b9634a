//! A mistake in a script is reported as early as possible, and a correct script is not refused.

use crate::sandbox::{Sandbox, run};

const ROWS: &str = "let t = [{item: rope, status: open, paid: true, n: 2}]";

#[test]
fn mistakes_are_found_before_anything_runs() {
    for (mistake, cure) in [
        ("inv ad rope", "`inv add`"),
        ("inv add rope -1", "negative"),
        (r#"$t | where "status" == "open""#, "for the column, write status"),
        (r#"$t | where "Unit Price" == 4.79 and n > 1"#, "`Unit Price`"),
        ("let k = item; $t | where $k == 'toys'", "`it.$name`"),
        ("$t | with u (upper itme)", "did you mean `item`"),
        ("$t | where status == paid", "\"paid\""),
        ("$t | with m (n * 2) | select item m | group item --sum m | sort n", "no column `n`"),
        ("$t | sum item", "only numbers"),
        ("car list | lookup [{make: Ford, land: US}] make | get lnad", "`land`"),
        ("for car in (car sold) { echo $car.gros }", "`gross`"),
        ("car report aging | sum revenue", "no column `revenue`"),
        ("def f(x) { $x * 2 }; let y = (f 2)", "`return VALUE`"),
        ("for r in $t { $r.n = 2 }", "use `with`"),
        ("def hit(p) { $p.hp -= 1 }", "`return $p`"),
        ("let n = 0; for i in 1..3 { let n = $n + 1 }", "`$n = …`"),
        ("let rows = []; length rows", "`$rows`"),
        ("let l = []; for i in 1..3 { append $l $i }", "`$l = (append $l $i)`"),
        ("max 1 2", "`[1, 2] | max`"),
        (r#"$t | with s "$item $n""#, "`$(item)`"),
        ("echo warn >&2", "`warn …`"),
        ("echo a > out.txt", "`| write FILE`"),
        ("inv show > out.txt", "`| write FILE`"),
        ("echo `date`", "`(command …)`"),
        ("if nmae == 'x' { }", "with `$`"),
        ("if $args == [] or b { }", "`$x in [a, b]`"),
        ("def f(a, b = 1) { }; f 1 b=2", "the values alone"),
        ("echo $?", "`try"),
        ("$t | where $n > 1", "a column is a bare word"),
        ("$t | head 1", "`first`"),
        ("run missing.cmd", "cannot read"),
    ] {
        let sandbox = Sandbox::new()
            .with("a.cmd", format!("inv add rope; save; echo ran\n{ROWS}\n{mistake}"));
        sandbox.call(&["a.cmd"]).fails(cure).says("a.cmd:3:").shows("");
        sandbox.call(&["check", "a.cmd"]).fails(cure);
        assert_eq!(sandbox.files(), ["a.cmd"]);
    }
}

#[test]
fn syntax_errors_suggest_the_right_form() {
    for (mistake, cure) in [
        ("let n = 9-3", "`9 - 3`"),
        ("{phone: 555-1234}", "\"555-1234\""),
        ("[] | where sold == 1/20/2026", "2026-01-20"),
        ("echo $args.-1", "`($list | last)`"),
        ("if $args | count > 2 { }", "`if ($rows | count) > 2`"),
        ("echo len($args)", "`(name a b)`"),
        ("echo \"$args[0]\"", "`$list.0`"),
        ("def with(a) { }", "keyword"),
    ] {
        run(&format!("echo ran; {mistake}")).exits(2).says(cure).shows("");
    }
}

#[test]
fn other_mistakes_are_found_once_the_values_are_known() {
    let sandbox = Sandbox::new().with("t.csv", "item,name,paid\nrope,Ann,true");
    for (mistake, cure) in [
        ("open t.csv | with u (upper itme)", "did you mean `item`"),
        ("open t.csv | with both [item, name]", "backticks"),
        ("open t.csv | where paid == 'true'", "no quotes"),
        ("open t.csv | with a {name: 1} | with n (get a name)", "write \"name\""),
        ("def f(x) { if $x { return 1 } }; echo (f false)", "returns no result"),
        ("[2026-01-05] | where it == 2026", "`>= 2026-01`"),
        ("let list = [1]; $list += 2", "`$list += [$item]`"),
        ("let d = out; [$d/a.csv]", "in quotes"),
        ("[{k: ab}] | lookup [{k: AB}, {k: Ab}] k --ignore-case", "more than one row"),
    ] {
        sandbox.run(mistake).fails(cure).shows("");
    }
}

#[test]
fn a_mistake_that_may_be_caught_is_raised_where_it_stands() {
    for mistake in ["echo $nope", "inv add", "[1] | where true", "for r in [{a: 1}] { $r.a = 2 }"] {
        run(&format!("echo a; try {{ echo b; {mistake}; echo c }} catch {{ echo d }}"))
            .prints("a\nb\nd");
        Sandbox::new()
            .call(&["--keep-going", "-c", &format!("echo a; {mistake}; echo b")])
            .exits(1)
            .shows("a\nb");
    }
}

#[test]
fn right_programs_are_not_refused() {
    for (script, output) in [
        ("def down(n) { while $n > 0 { echo $n; $n -= 1 } }; down 1", "1"),
        ("let t = [{a: 1}]; for i in 1..2 { if $i == 2 { $t | sum b }; $t = [{b: 5}] }", "5"),
        ("def widen() { $t = [{b: 5}] }; let t = [{a: 1}]; widen; $t | sum b", "5"),
        ("let r = {a: 1}; if 'b' in $r { echo $r.b } else { echo none }", "none"),
        ("def die(why) { fail $why }; let x = if true { 1 } else { (die no) }; echo $x", "1"),
        ("'def f() { return 3 }' | write made.cmd; run made.cmd; f", "3"),
        ("def a() { b }; def b() { echo $late }; let late = 1; a", "1"),
        ("car list --all | where expenses > 0 | count", "0"),
        ("let rope = 1; inv add rope; echo rope ([$rope] | append rope)", "rope [1, \"rope\"]"),
        ("for price in 1..1 { [{price: 2}] | sort price | to json }", "[{\"price\":2}]"),
        ("let report = 1; 'x' | write report.txt; echo see report.txt", "see report.txt"),
        ("let n = 1; echo \"\\$n {{ n }} {{n}}\" it costs $5", "$n {{ n }} {{n}} it costs $5"),
        ("let total = 1; echo total; def show() { echo $total }; show", "total\n1"),
        ("[{n: 1}, {n: nothing}] | where n == nothing or n == '' | count", "1"),
        ("let wanted = A7; [{id: 1}] | where id == $wanted | count", "0"),
        ("[{id: 1}, {id: A7}] | where id == 'A7' | count", "1"),
        ("[{id: aB}] | lookup [{id: Ab}, {id: aB}] id --only matched | count", "1"),
        ("expect-error 'unknown command' { inv ad }; echo refused", "refused"),
        ("10.0 in 5..20", "true"),
    ] {
        run(script).prints(output);
    }
}

#[test]
fn a_wrong_column_stops_a_script_before_it_runs() {
    for stage in [
        "rename cuont n",
        "default 0 cuont",
        "uniq cuont",
        "flatten cuont",
        "median cuont",
        "pivot item item cuont",
        "unpivot cuont",
        "lookup [{a: 1}] cuont=a",
        "rename count n | sum cuont",
    ] {
        run(&format!("echo ran; inv show | {stage}")).fails("`cuont`").shows("");
    }
    run("echo ran; 'a' =~ '('").shows("").says("pattern");
}

#[test]
fn a_failure_in_a_stage_names_its_row() {
    let rows: String = (1..=90_000).map(|n| format!("{n},{}\n", i32::from(n != 70_001))).collect();
    let sandbox = Sandbox::new().with("a.csv", format!("id,n\n{rows}"));
    for (stage, row) in [
        ("with m (f n)", "row 70001 of the input of `with`"),
        ("with m (10 / n)", "row 70001 of the input of `with`"),
        ("where id > 1 | where (f n) > id", "row 70000 of the input of `where`"),
    ] {
        sandbox.run(&format!("def f(x) {{ return 10 / $x }}; open a.csv | {stage}")).fails(row);
    }
}
