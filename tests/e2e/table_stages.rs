//! The stages of a pipeline filter, sort, group, join and reshape tables.

use crate::fixtures::{config, each_fails, each_prints};
use crate::sandbox::{Sandbox, run};
use oddlot::Oddlot;
use proptest::{collection::vec, prelude::*, sample::select};

/// Generates a column of `usual` values, with at most one odd value among them.
fn column(usual: &'static [&'static str]) -> impl Strategy<Value = Vec<&'static str>> {
    const ODD: &[&str] = &["nothing", "'x'", "true", "0", "9223372036854775807", "[1]"];
    (vec(select(usual), 40), vec((0..40usize, select(ODD)), 0..2)).prop_map(|(mut cells, odd)| {
        odd.into_iter().for_each(|(row, cell)| cells[row] = cell);
        cells
    })
}

fn expression() -> impl Strategy<Value = String> {
    let number =
        select(&["a", "b", "k", "2", "0.5", "$n", "(length t)"][..]).prop_map(String::from);
    let number = number.prop_recursive(2, 6, 2, |inner| {
        (inner.clone(), select(&["+", "-", "*", "/", "%"][..]), inner)
            .prop_map(|(left, op, right)| format!("({left} {op} {right})"))
    });
    let comparison = || select(&["==", "!=", "<", ">="][..]);
    let test = prop_oneof![
        (number.clone(), comparison(), number.clone())
            .prop_map(|(a, op, b)| format!("{a} {op} {b}")),
        (comparison(), select(&["'b'", "2026-01", "a"][..]))
            .prop_map(|(op, b)| format!("t {op} {b}")),
        Just("t =~ '^[ab]'".into()),
    ];
    let test = test.prop_recursive(2, 4, 2, |inner| {
        (inner.clone(), select(&["and", "or", "and not"][..]), inner)
            .prop_map(|(left, op, right)| format!("({left}) {op} ({right})"))
    });
    let choice = (test.clone(), number.clone())
        .prop_map(|(test, yes)| format!("if {test} {{ {yes} }} else {{ t }}"));
    prop_oneof![3 => test, 1 => number, 1 => choice]
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn columns_and_rows_give_the_same_results_and_errors(
        a in column(&["1", "-3", "7", "0", "nothing"]),
        b in column(&["2.50", "0.1", "-4", "1.0"]),
        t in column(&["'a'", "'B'", "'2026-01-31'", "'7'", "nothing"]),
        expression in expression(),
        stage in select(&["where", "with c", "with a"][..]),
    ) {
        let rows: Vec<_> = (0..40).map(|n| format!("{{a: {}, b: {}, t: {}, k: {}}}", a[n], b[n], t[n], n % 3)).collect();
        let mut oddlot = Oddlot::new(std::io::sink());
        // `lookup` returns a table that is stored by column, whose rows share the cells of `k`.
        oddlot.run(&format!(
            "let n = 3; let rows = [{}]
            let table = ($rows | rename k key | lookup (0..2 | with k it | with key it | select key k) key | select a b t k)",
            rows.join(", ")
        )).unwrap();
        let mut outcome = |rows: &str| {
            let script = format!("let out = 0; try {{ $out = ({rows} | {stage} ({expression}) | to json) }} catch e {{ $out = $e }}; $out");
            oddlot.eval(&script).map(|value| value.to_string()).map_err(|error| error.status())
        };
        prop_assert_eq!(outcome("$table"), outcome("$rows"));
    }
}

#[test]
fn each_verb_takes_unknown_cells_as_the_others_do() {
    let sandbox = Sandbox::new().with("a.csv", "k,c,n\na,x,1\n,x,2\na,,\n,x,4\nb,y,\na,x,6\n");
    for (stages, csv) in [
        ("default 0 n | last 2", "k,c,n\nb,y,0\na,x,6"),
        ("uniq k", "k,c,n\na,x,1\n,x,2\nb,y,"),
        ("group --median n --avg n", "count,median_n,avg_n\n6,3,3.25"),
        ("group k --median n", "k,count,median_n\na,3,3.5\n,2,3\nb,1,"),
        ("pivot k c n", "k,x,unknown,y\na,7,0,\n,6,,\nb,,,0"),
        ("last 2 | unpivot k", "k,name,value\nb,c,y\nb,n,\na,c,x\na,n,6"),
        ("where c =~ 'x|y' | reverse | select n | first 3", "n\n6\n\"\"\n4"),
        (
            "lookup [{K: A, c: x, z: 1}, {K: nothing, c: x, z: 2}] k=K c --only matched --ignore-case",
            "k,c,n,z\na,x,1,1\na,x,6,1",
        ),
        ("lookup [{k: b, z: 1}, {k: b, z: 2}] k --all | last 3", "k,c,n,z\nb,y,,1\nb,y,,2\na,x,6,"),
        ("lookup [{k: a}] k --only unmatched | select c", "c\nx\nx\ny"),
    ] {
        sandbox.run(&format!("open a.csv | {stages} | to csv")).prints(csv);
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
fn rename_takes_several_pairs_at_once() {
    each_prints(&[("[{a: 1, b: 2, c: 3}] | rename a b b a c d | to csv", "b,a,d\n1,2,3")]);
    each_fails(&[
        ("[{a: 1, b: 2}] | rename a x b", "`b` has no new name"),
        ("[{a: 1, b: 2}] | rename a x b x", "two columns would be called `x`"),
        ("[{a: 1, b: 2}] | rename a x a y", "twice"),
    ]);
}
