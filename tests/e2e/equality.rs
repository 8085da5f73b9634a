//! Every operator and stage follows the same laws of equality and order, even on mixed values.

use crate::fixtures::config;
use crate::sandbox::{Sandbox, run};
use oddlot::{Oddlot, quote};
use proptest::{collection::vec, prelude::*, sample::select};
use tempfile::TempDir;

/// The values of each group are equal to each other, and to none of another group.
const PLAIN: &[&[&str]] = &[
    &["8", "8.0", "'8'"],
    &["-3", "'-3'"],
    &["0", "0.00", "'0'"],
    &["'08'"],
    &["'-00'"],
    &["'7.0'"],
    &["2.5", "2.50"],
    &["'3.5'"],
    &["10", "'10'"],
    &["'ch_aB'"],
    &["'ch_Ab'"],
    &["'é'"],
    &["''"],
    &["'1A'"],
    &["'2012-13'"],
    &["2011-12", "'2011-12'"],
    &["2026-02-01", "'2026-02-01'"],
    &["2026-05-01T23:30:00-05:00", "2026-05-02T04:30Z", "'2026-05-02 10:00:00.000+0530'"],
    &["2026-05-02T04:30:00.5Z"],
    &["9:05", "'09:05'", "'09:05:00'"],
];

const NESTED: &[&[&str]] = &[
    &["[8, a]", "['8', a]", "[8.0, 'a']"],
    &["['8, a']"],
    &["[[8], a]"],
    &["[]"],
    &["{a: 1, b: 2.5}", "{b: 2.50, a: '1'}"],
    &["{a: 1}"],
];

/// These months and days contain some of the other dates and times.
const PERIODS: &[&str] = &["2026-05", "'2026-05-01'", "2026-05-02", "2026-02"];

/// This pair is the number of a value's group, and the value as a script writes it.
type Grouped = (usize, &'static str);

fn grouped(groups: &'static [&[&str]]) -> impl Strategy<Value = Grouped> + Clone {
    select(Vec::from_iter(
        groups.iter().enumerate().flat_map(|(group, all)| all.iter().map(move |&it| (group, it))),
    ))
}

/// Generates two lists, which are sometimes long enough for `in` to build an index.
fn two_lists() -> impl Strategy<Value = (Vec<Grouped>, Vec<Grouped>)> {
    select(vec![PLAIN, PLAIN, NESTED])
        .prop_flat_map(|groups| (vec(grouped(groups), 1..40), vec(grouped(groups), 1..24)))
}

fn table<'a>(values: impl IntoIterator<Item = &'a str>) -> String {
    let rows =
        values.into_iter().enumerate().map(|(row, value)| format!("{{row: {row}, k: {value}}}"));
    format!("[{}]", Vec::from_iter(rows).join(", "))
}

fn written(values: &[Grouped]) -> impl Iterator<Item = &str> {
    values.iter().map(|(_, value)| *value)
}

fn numbers(oddlot: &mut Oddlot, script: &str) -> Vec<usize> {
    let list = oddlot.eval(script).unwrap_or_else(|error| panic!("{error}"));
    list.items().map(|item| item.as_integer().unwrap() as usize).collect()
}

/// Returns the rows of `$a` whose key is in `$b`, and checks that every way of finding them agrees.
fn matched(oddlot: &mut Oddlot) -> Vec<usize> {
    let ways = [
        "$a | where k in ($b | get k) | get row",
        "$a | lookup ($b | select k) k --all --exact --only matched | uniq row | get row",
        "let found = []; for x in $a { let is = false; for y in $b { $is = $is or $x.k == $y.k }; if $is { $found += [$x.row] } }; $found",
    ];
    let found = ways.map(|way| numbers(oddlot, way));
    assert!(found.iter().all(|rows| *rows == found[0]), "{found:?}");
    found[0].clone()
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn every_stage_has_the_same_equality((ours, theirs) in two_lists()) {
        let oddlot = &mut Oddlot::new(std::io::sink());
        oddlot.run(&format!("let a = {}; let b = {}", table(written(&ours)), table(written(&theirs)))).unwrap();
        let rows = || 0..ours.len();
        let expected: Vec<_> = rows().filter(|&row| theirs.iter().any(|other| other.0 == ours[row].0)).collect();
        prop_assert_eq!(matched(oddlot), expected);
        let firsts: Vec<_> = rows().filter(|&row| ours[..row].iter().all(|other| other.0 != ours[row].0)).collect();
        let sizes: Vec<_> = firsts.iter().map(|&row| ours.iter().filter(|other| other.0 == ours[row].0).count()).collect();
        prop_assert_eq!(numbers(oddlot, "$a | uniq k | get row"), firsts);
        prop_assert_eq!(&numbers(oddlot, "$a | group k | get count"), &sizes);
        prop_assert_eq!(&numbers(oddlot, "$a | with one 1 | with all 'all' | pivot k all one | get all"), &sizes);
    }

    #[test]
    fn a_join_and_the_filters_agree_on_what_a_day_or_a_month_contains(
        lists in [(); 2].map(|()| vec(prop_oneof![3 => grouped(&PLAIN[14..]).prop_map(|it| it.1), 1 => select(PERIODS)], 1..30)),
    ) {
        let oddlot = &mut Oddlot::new(std::io::sink());
        let [ours, theirs] = lists.map(table);
        oddlot.run(&format!("let a = {ours}; let b = {theirs}")).unwrap();
        matched(oddlot);
        let pairs = numbers(oddlot, "$a | lookup ($b | rename row other) k --all --only matched | get other");
        prop_assert_eq!(pairs, numbers(oddlot, "$a | with others ($b | where k == outer.k or row < 0 | get row) | get others | flatten"));
    }

    #[test]
    fn sorting_agrees_with_equality_and_with_the_operators(values in vec(grouped(PLAIN), 2..20)) {
        let oddlot = &mut Oddlot::new(std::io::sink());
        oddlot.run(&format!("let a = {}", table(written(&values)))).unwrap();
        let sorted = numbers(oddlot, "$a | sort k | get row");
        // Sorting by lists of one item uses different code, and must give the same order.
        prop_assert_eq!(&numbers(oddlot, "$a | with l [`k`] | sort l | get row"), &sorted);
        prop_assert_eq!(&numbers(oddlot, "$a | reverse | sort k desc | reverse | get row"), &sorted);
        for (place, &first) in sorted.iter().enumerate() {
            for &second in &sorted[place + 1..] {
                prop_assert!(values[first].0 != values[second].0 || first < second);
                let pair = format!("let x = $a.{first}.k; let y = $a.{second}.k");
                if let Ok(is_ordered) = oddlot.eval(&format!("{pair}; $x <= $y")) {
                    prop_assert_eq!(is_ordered.to_string(), "true", "{} <= {}", values[first].1, values[second].1);
                    oddlot.run("assert ([$y, $x] | min) == $x and ([$y, $x] | max) == $y and ($x < $y) == ($x != $y)").unwrap();
                }
            }
        }
    }

    #[test]
    fn a_table_gives_the_same_answers_from_any_format(
        rows in vec((select(&["8", "10", "'08'", "'ch_aB'", "'ch_Ab'"][..]), select(PLAIN[17]), select(&["2026-02-01", "2026-01-31"][..]), -500..500), 1..12),
    ) {
        let folder = TempDir::new().unwrap();
        let oddlot = &mut Oddlot::new(std::io::sink());
        let row = |(id, time, day, cents): &(&str, &str, &str, i32)| format!("{{id: {id}, at: (date add {time} {cents} --unit minutes), day: {day}, paid: {cents} / 100}}");
        oddlot.run(&format!("let literal = [{}]", Vec::from_iter(rows.iter().map(row)).join(", "))).unwrap();
        oddlot.run("def answers(t) { return [
            ($t | group id --sum paid --max at), ($t | sort id day at desc), ($t | where id in [8, ch_aB] and at > 2026-05-02T04:00Z),
            ($t | where day == 2026-01 or at == 2026-05-01 | uniq day), ($t | lookup [{id: 10, x: 1}, {id: '08', x: 2}] id)] }").unwrap();
        for ending in ["csv", "json", "jsonl", "xlsx"] {
            let file = quote(folder.path().join("t").with_extension(ending).to_str().unwrap());
            oddlot.run(&format!("$literal | write {file}; assert (answers (open {file})) == (answers $literal)")).unwrap();
        }
    }
}

#[test]
fn an_id_is_one_whether_its_column_was_numbers_or_text() {
    run(r#"("id\n8" | from csv) + ("id\nA\n8" | from csv) | uniq id | count"#).prints("2");
}

#[test]
fn lookup_takes_another_letter_case_only_when_told_to() {
    let lookup = "[{id: ch_aB}] | lookup [{id: ch_Ab}] id --only unmatched";
    run(lookup).fails("--ignore-case").says("--exact");
    run(&format!("{lookup} --exact | count")).prints("1");
    run(&format!("{lookup} --ignore-case | count")).prints("0");
    run("[{k: ab}] | lookup [{k: ab, n: 1}, {k: AB, n: 2}] k --all --ignore-case | sum n")
        .prints("3");
}

#[test]
fn text_that_starts_with_a_figure_is_ordered_only_as_a_code() {
    for (script, printed) in [
        ("'007' < '012'", "true"),
        ("['1HGCM8', 'JH4KA7'] | max", "JH4KA7"),
        ("[Zed, 1984, Alpha, '$5', '02134'] | sort", "$5\n1984\n02134\nAlpha\nZed"),
        ("[[2, a], [1, b], [1]] | sort | to json", r#"[[1],[1,"b"],[2,"a"]]"#),
        ("[1, b] < [2, a]", "true"),
    ] {
        run(script).prints(printed);
    }
    for script in [
        "'9' < '10'",
        "'9' < 10",
        "['98,000 km', '120,500 km'] | max",
        "['$900', '$120'] | min",
        "'Aug 1, 2026' < 'Sep 1, 2025'",
        "'8990' < 'call'",
    ] {
        run(script).fails("cannot compare");
    }
}

#[test]
fn a_column_keeps_what_the_reader_found_in_it() {
    let sandbox = Sandbox::new().with("a.csv", "id,price\n1,\"$8,990\"\n2,call\n3,$900");
    for stages in [
        "where price == 8990",
        "where 8990 != price",
        "select price | where price in [8990]",
        "where price != 'call' | rename price p | max p",
        "append {id: 4, price: 5} | where price == 900",
        "lookup [{price: 900}] price",
        "with n 900 | where price == n",
    ] {
        sandbox.run(&format!("open a.csv | {stages}")).fails("`call` in line 3 is not a number");
    }
    sandbox
        .run("let wanted = {price: 900}; open a.csv | where price == $wanted.price")
        .fails("`call` in line 3");
    sandbox.run("open a.csv | where price == 5 | count").prints("0");
}

#[test]
fn a_decimal_is_not_its_text_and_a_column_of_such_text_is_not_silently_missed() {
    run("echo (8 == '8.0') (2.5 == '2.5') (8 == '08')").prints("false false false");
    let (spelt, typed) = ("[{p: '19.99'}, {p: '20.00'}]", "[{p: 20}]");
    for stages in ["where p == 19.99", "where p in [20]", "lookup [{p: 20}] p"] {
        run(&format!("{spelt} | {stages}")).fails("`with p (number p)`");
    }
    run(&format!("{typed} | where p in ({spelt} | get p)")).fails("`number`");
    run(&format!("{typed} | lookup {spelt} p")).fails("`with p (number p)`");
}

#[test]
fn arguments_are_numbers_only_if_they_print_as_typed() {
    let typed = ["$1,000", "007", "-0", "nothing", "1.50", "-5", "true"];
    let mut args = vec!["-c", "$args | with t \"$(it) $(type it)\" | get t", "--"];
    args.extend(typed);
    Sandbox::new().call(&args).prints(
        "$1,000 text\n007 text\n-0 text\nnothing text\n1.50 number\n-5 number\ntrue boolean",
    );
}
