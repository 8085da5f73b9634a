//! The stages of a pipeline over tables, and oddlot as a filter among other programs.

use crate::properties::config;
use crate::sandbox::{Sandbox, run};
use oddlot::Oddlot;
use proptest::{collection::vec, prelude::*, sample::select};
use std::collections::BTreeMap;

/// Mostly of one type, as a column is.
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
        // A join leaves a table by column, in which the rows share the cells of `k`.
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
fn a_file_that_is_read_on_several_cores_gives_the_plain_answer() {
    let sale = |n: u64| (n * 7 % 5, n * n % 11, 100 + n * 7919 % 90_001);
    let mut csv = String::from("id,region,units,price\n");
    let mut sums = BTreeMap::new();
    for n in 0..70_000 {
        let (region, units, cents) = sale(n);
        csv += &format!("order {n},R{region},{units},{}.{:02}\n", cents / 100, cents % 100);
        *sums.entry(region).or_insert(0) += if units > 2 { units * cents } else { 0 };
    }
    let dearest = (0..70_000).rev().max_by_key(|&n| sale(n).2).unwrap();
    let sums = sums.values().map(|cents| format!("{}.{:02}\n", cents / 100, cents % 100));
    Sandbox::new()
        .with("a.csv", csv)
        .run(
            "let all = (open a.csv)
            $all | where units > 2 | with total (units * price) | group region --sum total | sort region | get total
            $all | sort price desc | first | get id; $all | uniq id | count",
        )
        .prints(&format!("{}order {dearest}\n70000", String::from_iter(sums)));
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

#[test]
fn every_format_that_is_written_opens_the_same_and_csv_is_guarded() {
    let sandbox = Sandbox::new();
    let rows = "let rows = [{a: '=1+1', n: 1.50}, {a: 'x, \"y\"', n: -2}]";
    for ending in ["csv", "tsv", "json", "jsonl", "xlsx"] {
        let script = format!("{rows}; $rows | write a.{ending}; assert (open a.{ending}) == $rows");
        sandbox.run(&script).prints("");
    }
    sandbox
        .run(&format!("{rows}; {{r: $rows}} | write a.toml; (open a.toml).r == $rows"))
        .prints("true");
    assert!(sandbox.read("a.csv").contains("\n'=1+1,"));
    sandbox.run("[{a: '=1'}] | write b.csv --raw; [{a: '=1'}] | to csv --raw").prints("a\n=1");
    assert_eq!(sandbox.read("b.csv"), "a\n=1\n");
    sandbox.call(&["--format", "csv", "--raw", "-c", "[{a: '=1'}]"]).prints("a\n=1");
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
fn each_form_of_dice_has_its_distribution() {
    type Total = fn(&[i64]) -> i64;
    const ROLLS: usize = 20_000;
    let forms: [(&str, u32, i64, Total); 7] = [
        ("4d6kh3", 4, 6, |faces| faces[1..].iter().sum()),
        ("4d6dl1", 4, 6, |faces| faces[1..].iter().sum()),
        ("2d20kl1", 2, 20, |faces| faces[0]),
        ("2d20kh", 2, 20, |faces| faces[1]),
        ("d%", 1, 100, |faces| faces[0]),
        ("3d6*10", 3, 6, |faces| faces.iter().sum::<i64>() * 10),
        ("1d20+-1", 1, 20, |faces| faces[0] - 1),
    ];
    for (form, count, sides, total) in forms {
        let mut expected = BTreeMap::new();
        for throw in 0..sides.pow(count) {
            let mut faces =
                Vec::from_iter((0..count).map(|die| 1 + throw / sides.pow(die) % sides));
            faces.sort_unstable();
            *expected.entry(total(&faces)).or_insert(0.0) += ROLLS as f64 / sides.pow(count) as f64;
        }
        let script =
            format!("1..{ROLLS} | with n (roll '{form}') | group n | sort n | to csv; roll {form}");
        let outcome = Sandbox::new().call(&["--seed", "1", "-c", &script]).exits(0);
        let rows = outcome.stdout.lines().skip(1).filter_map(|line| line.split_once(','));
        let seen: BTreeMap<i64, f64> =
            rows.map(|(n, count)| (n.parse().unwrap(), count.parse().unwrap())).collect();
        assert!(seen.keys().eq(expected.keys()), "{form}: {seen:?}");
        let chi_squared: f64 =
            expected.iter().map(|(n, mean)| (seen[n] - mean).powi(2) / mean).sum();
        // Four standard deviations above its mean.
        let freedom = expected.len() as f64 - 1.0;
        assert!(chi_squared < freedom + 4.0 * (2.0 * freedom).sqrt(), "{form}: {chi_squared}");
    }
}

#[test]
fn files_are_listed_in_order_from_a_folder_of_any_name() {
    let sandbox = Sandbox::new().with("in [1]/b.csv", "22").with("in [1]/a.csv", "1");
    sandbox.run("files 'in [1]/*.csv' | get size; files 'none/*' | count").prints("1\n2\n0");
}
