//! A pipeline inside `where` or `with` reads its own rows, and reaches the outer row by `outer`.

use crate::sandbox::{Sandbox, run};

const ROWS: &str = "let t = [{k: 1, v: 1}, {k: 1, v: 3}, {k: 2, v: 5}]; let b = [{k: 2}, {k: 3}]";

#[test]
fn a_pipeline_reads_its_own_rows_and_outer_is_the_row_outside() {
    for (stages, printed) in [
        ("where k in ($b | get k) | get v", "[5]"),
        ("where v == ($t | get v | max) | get k", "[2]"),
        ("with n ($t | where k == outer.k | sum v) | get n", "[4,4,5]"),
        ("with n ($t | first outer.k | count) | get n", "[1,1,2]"),
        ("rename k `a b` | with n ($t | where k == outer.`a b` | count) | get n", "[2,2,1]"),
        ("get v | with n ($t | where v < outer | count) | get n", "[0,1,2]"),
        (
            "with n ($t | where ($b | where k > outer.k and k > outer.outer.v | count) > 0 | count) | get n",
            "[3,0,0]",
        ),
        ("rename k outer | with n (outer + 1) | get n", "[2,2,3]"),
    ] {
        run(&format!("{ROWS}; $t | {stages} | to json")).prints(printed);
    }
}

#[test]
fn a_pipeline_that_does_not_use_outer_is_worked_out_once() {
    // Standard input can be read only once.
    Sandbox::new()
        .pipe(&["-c", "1..50 | where it in (open - | get id)"], "id,x\n7,a\n40,b")
        .prints("7\n40");
    // The inner pipeline runs again for each row if its input changes or if it throws dice.
    run("def more(n) { inv add rope; return 0 }; 1..3 | with n ((more 1) + (inv show | sum count)) | get n").prints("1\n2\n3");
    run("(1..50 | with n (1..1000 | random) | uniq n | count) > 25").prints("true");
    run("for i in 1..2 { inv add rope; [0] | with n (inv show | sum count) | get n }")
        .prints("1\n2");
}

#[test]
fn a_word_in_a_list_is_never_silently_taken_for_text() {
    run("[{k: 1}] | with n ([{j: 1}] | where j in [outer.k] | count) | get n").prints("1");
    run("[{a: 1, b: 5}] | with m ([it.a, it.b] | max)").fails("in a list a bare word is text");
    run("[{to: NY, home: NY, work: LA}] | where to in [home, work]")
        .fails("in a list a bare word is text");
    run("[{status: sold, sold: 5}] | where status in [sold, held] | count").prints("1");
    run("[{p: 5}] | with n ([{q: 6}] | where q > p | count)").fails("outer.p");
}
