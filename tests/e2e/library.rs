//! The commands on plain values: tables, records, text, numbers, dates and chance.

use crate::sandbox::{Sandbox, run};

const CARS: &str = "let cars = [
    {make: Ford, year: 2001, price: 900, days: 10},
    {make: audi, year: 2005, price: 500, days: nothing},
    {make: Ford, year: 2001, price: 100, days: 31},
    {make: Ford, year: 1999, price: nothing, days: 4},
    {make: nothing, year: 2005, price: 700, days: 1}]\n";

#[track_caller]
fn each_prints(cases: &[(&str, &str)]) {
    let sandbox = Sandbox::new();
    let mut talk = sandbox.talk(&[]);
    talk.expect(CARS, "");
    for (statement, printed) in cases {
        talk.expect(statement, printed);
    }
}

#[track_caller]
fn each_fails(cases: &[(&str, &str)]) {
    let sandbox = Sandbox::new();
    let mut talk = sandbox.talk(&[]);
    talk.expect(CARS, "");
    for (statement, message) in cases {
        talk.expect_error(statement, &[message]);
    }
}

#[test]
fn each_sort_key_has_its_own_direction_and_unknown_cells_go_last() {
    each_prints(&[
        ("$cars | sort make price | get price | to json", "[500,100,900,null,700]"),
        ("$cars | sort make price desc | get price | to json", "[500,900,100,null,700]"),
        ("$cars | sort make desc year asc | get price | to json", "[null,900,100,500,700]"),
        ("[{desc: 1}, {desc: 2}] | sort desc DESC | get desc", "2\n1"),
        ("[{a: 1, desc: 2}, {a: 1, desc: 1}] | sort a asc desc | get desc", "1\n2"),
        ("[] | sort make price desc | count", "0"),
        ("[{a: 1, b: x}, {a: 1, b: 3}] | sort a b | get b", "3\nx"),
    ]);
    each_fails(&[
        ("$cars | sort price dsc", "did you mean `desc`?"),
        ("$cars | sort make prise", "did you mean `price`?"),
        ("$cars | sort", "needs a COLUMN"),
        ("[{a: 1, b: {c: 1}}, {a: 2, b: 3}] | sort a b", "records have no order"),
    ]);
}

#[test]
fn sorting_agrees_with_the_operators() {
    let script = "let numbers = [0, -0.00001, 0.00001, 0.00002, -1, -1.00001, 1.5, 2, 922337203685477.6,
            9223372036854775807, 9223372036854775806, -9223372036854775807, 922337203685478]
        let words = ['', a, A, Z, é, f, Škoda, Seat, sz, 日本, 日本語, abcdefgh, abcdefgi, abcdefghI, abcdéfgh, '_']
        for list in [$numbers, $words] {
            let sorted = ($list | shuffle | sort)
            for i in 1..((length $list) - 1) { assert (get $sorted ($i - 1)) < $sorted.$i }
        }";
    run(script).prints("");
    each_fails(&[("[1, 2] | sort asc desc", "no column `asc`")]);
}

#[test]
fn groups_have_several_keys_and_figures_in_the_order_written() {
    each_prints(&[
        (
            "$cars | group make year --avg days --sum price --min price --sum days | to csv",
            "make,year,count,avg_days,price,min_price,days\nFord,2001,2,20.5,1000,100,41\n\
             audi,2005,1,,500,500,0\nFord,1999,1,4,0,,4\n,2005,1,1,700,700,1",
        ),
        ("[1, 1.0, '1', '01'] | group | get count | to json", "[3,1]"),
        (
            "[[1], ['1'], [2], {a: 1, b: 2}, {b: 2.0, a: 1}] | group | get count | to json",
            "[2,1,2]",
        ),
        ("[{count: 2}] | group count --sum count | to csv", "count,rows,sum\n2,1,2"),
        ("[{rows: a, count: 2}] | group rows --sum count | to csv", "rows,rows_2,count\na,1,2"),
        ("$cars | first 0 | group make --max year | to csv", "make,count,max_year"),
    ]);
    each_fails(&[
        ("$cars | group make --avg dais", "did you mean `days`?"),
        ("$cars | group year --sum make", "only numbers"),
    ]);
}

#[test]
fn lookup_adds_columns_and_refuses_to_guess() {
    each_prints(&[
        (
            "$cars | lookup [{make: Ford, land: US}, {make: nothing, land: x}] make | get land | to json",
            r#"["US",null,"US","US",null]"#,
        ),
        (
            "[{id: 7}, {id: 8.0}, {id: '09'}] | lookup [{id: '7', n: a}, {id: 8, n: b}, {id: 9, n: c}] id | get n | to json",
            r#"["a","b",null]"#,
        ),
        ("$cars | first 0 | select make | lookup [{make: a, b: 1}] make | to csv", "make,b"),
        ("$cars | lookup [] make | count", "5"),
        ("[] | lookup [{a: 1}] a | count", "0"),
    ]);
    each_fails(&[
        ("[{make: Kia}] | lookup $cars make", "more than one row has `Ford`"),
        ("$cars | lookup [{make: Ford, price: 1}] make", "both tables have a column `price`"),
        ("$cars | lookup [{brand: Ford}] make", "no column `make`"),
        ("$cars | lookup makes.csv make", "(open prices.csv)"),
    ]);
}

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

#[test]
fn numbers_and_text_are_shaped_exactly() {
    each_prints(&[
        ("format -1234567.895 --places 2 --commas", "-1,234,567.90"),
        ("format 999.995 --places 2 --commas", "1,000.00"),
        ("format -0.004 --places 2", "0.00"),
        ("format 2.5 --places 0", "3"),
        ("format 1200.50 --commas", "1,200.50"),
        ("format 9223372036854775807 --places 12", "9223372036854775807.000000000000"),
        ("[(floor -2.5), (floor 7), (abs -1.50), (abs 0)] | to json", "[-3,7,1.50,0]"),
        (
            "[(pad 日本 5), (pad 007 4 --left), (pad long 2)] | to json",
            r#"[" 日本","007 ","long"]"#,
        ),
        (
            "[(slice Škoda 0 1), (slice 007 1 99), (slice abc 2 1), (slice é 5)] | to json",
            r#"["Šk","07","",""]"#,
        ),
        ("$cars | slice 9 12 | to csv", "make,year,price,days"),
        ("replace aaa aa b", "ba"),
    ]);
    each_fails(&[
        ("abs -9223372036854775808", "overflows"),
        ("format 1 --places 29", "at most 28"),
        ("pad a 9999999999999", "longer than"),
        ("replace (pad a 100000) ' ' (pad b 100000)", "longer than"),
        ("replace a '' b", "is empty"),
        ("slice abc 0 -1", "0 or more"),
    ]);
}

#[test]
fn an_unknown_value_stays_unknown() {
    let calls = "(format $x), (floor $x), (abs $x), (trim $x), (replace $x a b), (slice $x 0 1), \
                 (date month $x), (date diff $x 2026-01-01), (date add 2026-01-01 $x), (pad $x 2)";
    run(&format!("let x = nothing; [{calls}] | to json"))
        .prints(&format!("[{}\"  \"]", "null,".repeat(9)));
}

#[test]
fn dates_follow_the_calendar() {
    each_prints(&[
        ("date today", "2026-06-01"),
        ("date add 2024-03-01 -1", "2024-02-29"),
        ("date diff 2026-01-01 2024-01-01", "-731"),
        ("date month 1/20/2026", "2026-01"),
        ("date month 20190524", "2019-05"),
        ("date month '2026-12-31 23:59:00'", "2026-12"),
    ]);
    each_fails(&[
        ("date add 2026-02-30 1", "not a date"),
        ("date month 1/2/2026", "may have the month"),
        ("date add 2026-01-01 9223372036854775807", "dates run from"),
        ("date add 2026-01-01 1.5", "whole days"),
    ]);
}

#[test]
fn chance_is_fair_and_repeats_under_a_seed() {
    let script = "let drops = [{n: a, w: 0}, {n: b, w: 0.5}, {n: c, w: 0}, {n: d, w: 1.5}, {n: e, w: 0}]
        let seen = []
        for i in 1..6000 {
            $seen = (append $seen {drop: (random $drops --weight w).n, roll: (roll 2d6-d2+1), order: (shuffle [a, b, c] | join)})
        }
        let counts = ($seen | group drop | sort drop)
        assert $counts.drop == [b, d] and (abs ($counts.0.count - 1500)) < 150
        assert ($seen | min roll) == 1 and ($seen | max roll) == 12 and (abs (($seen | avg roll) - 6.5)) < 0.15
        assert ($seen | group order | where (abs (count - 1000)) < 120 | count) == 6
        $seen | first 20 | to csv";
    let printed = |seed| Sandbox::new().call(&["--seed", seed, "-c", script]).exits(0).stdout;
    let first = printed("1");
    assert_eq!(first, printed("1"));
    assert_ne!(first, printed("2"));
    each_fails(&[
        ("random $cars --weight price", "not nothing"),
        ("random [{w: -1}] --weight w", "0 or more"),
        ("random [{w: 0}] --weight w", "every weight is 0"),
        ("random 1 6 --weight w", "needs a table"),
        ("roll 2d0", "expected dice"),
        ("roll 2d6+", "expected dice"),
        ("roll 4000000000d6", "more than 1000000 dice"),
    ]);
}

#[test]
fn markdown_shows_every_cell_as_it_is() {
    each_prints(&[
        (
            "[[1, 2, 3], [4, 5]] | to markdown",
            "| 0 | 1 | 2 |\n| --- | --- | --- |\n| 1 | 2 | 3 |\n| 4 | 5 |",
        ),
        (
            r"[{a_b: '*x* _y_ [z](u) `c` ~~s~~ &amp; <b> \|', c: 'A & B ~5'}] | to markdown",
            "| a_b | c |\n| --- | --- |\n\
             | \\*x\\* \\_y\\_ \\[z\\](u) \\`c\\` \\~\\~s\\~\\~ \\&amp; \\<b> \\\\\\| | A & B ~5 |",
        ),
    ]);
}

#[test]
fn a_script_may_define_any_of_the_words_for_itself() {
    run("def date(a) { return $a }; def open() { return 1 }; date today; open").prints("today\n1");
}

/// The digits are those of Python's `decimal`.
#[test]
fn powers_and_roots_are_carried_to_28_digits() {
    each_prints(&[
        ("sqrt 2", "1.4142135623730950488016887242"),
        ("sqrt 1.44", "1.2"),
        ("pow 10 0.3", "1.9952623149688796013524553967"),
        ("pow 1.05 360", "42476396.408680020395604158953"),
        ("pow 2 62", "4611686018427387904"),
        ("pow -2 -3", "-0.125"),
        ("pow 0.5 200", "0"),
        ("ceil -0.5", "0"),
        ("let x = 3; $x *= 2; $x /= 4; $x", "1.5"),
    ]);
    each_fails(&[
        ("pow 2 63", "overflows"),
        ("pow 1.1 999999999999", "overflows"),
        ("sqrt -1", "below zero"),
        ("pow 0 -1", "by zero"),
    ]);
}

#[test]
fn rename_takes_several_pairs_at_once() {
    each_prints(&[("[{a: 1, b: 2, c: 3}] | rename a b b a c d | to csv", "b,a,d\n1,2,3")]);
    each_fails(&[
        ("[{a: 1, b: 2}] | rename a x b", "`b` has no new name"),
        ("[{a: 1, b: 2}] | rename a x b x", "two columns would be called `x`"),
        ("[{a: 1, b: 2}] | rename a x a y", "twice"),
    ]);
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
