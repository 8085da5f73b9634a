//! A record serves as a dictionary, through `get`, `without` and `pairs`.

use crate::fixtures::{each_fails, each_prints};
use crate::sandbox::run;

#[test]
fn records_serve_as_dictionaries() {
    each_prints(&[
        ("let d = {a: 1, b: nothing}; $d.7 = 3; get $d 7 --default 0", "3"),
        ("get $d c --default 0", "0"),
        ("let e = {}; let k = 2.50; $e.$k = 4; get $e (5 / 2)", "4"),
        ("[{`2025`: 7}] | get 2025", "7"),
        ("try { [{`0`: 7}] | get 0 } catch e { 'column' in $e }", "true"),
        ("(get $d b --default 0) == nothing", "true"),
        ("get $d c --default nothing | get deeper --default none", "none"),
        ("get [a] 1 --default z", "z"),
        ("get $cars colour --default none", "none"),
        ("without $d 7 a | to json", r#"{"b":null}"#),
        ("pairs $d | to csv", "key,value\na,1\nb,\n7,3"),
        ("pairs {} | to csv", "key,value"),
        ("$cars | without year days 0 1 2 | to csv", "make,price\nFord,\n,700"),
        ("[{'0': a, b: 1}] | without 0 | to csv", "b\n1"),
        ("[a, b, c] | without 2 0 2", "b"),
    ]);
    each_fails(&[
        ("get 5 a --default 0", "has no part"),
        ("without {rope: 1} rpoe", "did you mean `rope`?"),
        ("[a] | without 1", "no item 1"),
        ("$cars | without prise", "did you mean `price`?"),
        ("pairs $cars", "expected a record"),
    ]);
}

#[test]
fn a_large_record_finds_its_fields_after_others_are_taken_out() {
    let script = "let d = {}; for i in 1..40 { $d.$i = $i }
        let kept = $d
        for i in 1..38 { $d = (without $d $i); assert (pairs $d | where (get $d key) != value | count) == 0 }
        for i in 1..20 { $d.$i = 0 - $i }
        echo $d.39 $d.20 (length $d) $kept.1 (length $kept)";
    run(script).prints("39 -20 22 1 40");
}
