//! Data that oddlot writes to a file reads back unchanged.

use crate::fixtures::{config, open_store, path_in, with_csv};
use crate::sandbox::Sandbox;
use oddlot::{Oddlot, quote};
use proptest::{collection::vec, prelude::*};
use tempfile::TempDir;

fn name() -> impl Strategy<Value = String> {
    let words = [
        "item", "count", "Total", "6", "1,5", "sep=;", "N/A", "NULL", "-", "1.07E+11", "_x000D_",
        "0",
    ];
    let awkward = prop_oneof![
        r#"[a-c0-9 ,;|"'=+@$\\\t\né魔🗡-]{1,6}"#,
        "\\PC{1,8}",
        prop::sample::select(words.to_vec()).prop_map(String::from)
    ];
    awkward.prop_filter("blank", |name| !name.trim().is_empty())
}

fn items() -> impl Strategy<Value = String> {
    let add =
        (name(), 1..4).prop_map(|(name, count)| format!("inv add {} {count}\n", quote(&name)));
    vec(add, 0..5).prop_map(|lines| lines.concat())
}

fn cars() -> impl Strategy<Value = String> {
    vec((1950..2020, [name(), name(), name(), name()], 0..9_999_999, "(|km)"), 0..4).prop_map(
        |cars| {
            let add =
                |(number, (year, words, cents, unit)): (usize, (i32, [String; 4], i32, String))| {
                    // In a feed, NULL means unknown.
                    let [make, model, color, location] =
                        words.map(|word| quote(&word.replace("NULL", "null")));
                    let details =
                        format!("--location {location} --mileage {cents}{unit} --cost {cents}");
                    format!(
                        "car add {year} {make} {model} {color} 0{number}E5 {}.{:02} {details}\n",
                        cents / 100,
                        cents % 100
                    )
                };
            cars.into_iter().enumerate().map(add).collect()
        },
    )
}

const EVERYTHING: &str = "[(inv show), (car list), (car sold)]";

/// Generates a column of four cells of one type, each spelt as a literal in a script.
fn literal() -> impl Strategy<Value = Vec<String>> {
    let text = prop_oneof![
        "[a-z][ -~é\n\t]{0,6}[a-z]x",
        " [a-z]{3} ",
        "[=+@-][a-z0-9]{1,3}",
        Just("#REF!".into())
    ];
    let column =
        |cell: BoxedStrategy<String>| vec(prop_oneof![4 => cell, 1 => Just("nothing".into())], 4);
    prop_oneof![
        column(text.prop_map(|text| format!("{text:?}").replace('$', "\\$")).boxed()),
        column("-?[1-9][0-9]{0,6}(\\.[0-9]{1,4})?".boxed()),
        column("true|false".boxed()),
        column("'20[0-9]{2}-0[1-9]-1[0-9]'".boxed()),
        column("'00[0-9]{1,3}'".boxed()),
    ]
}

#[test]
fn column_names_that_are_numbers_stay_names() {
    with_csv("", "let t = [{size: S, '10': 1, '20': 2}]; $t | write a.csv; (open a.csv) == $t")
        .prints("true");
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn items_survive_export_and_import(items in items(), (file, flag) in prop::sample::select(vec![("a.csv", ""), ("a.csv", "--counts"), ("a.xlsx", ""), ("a.json", "")])) {
        let folder = TempDir::new().unwrap();
        let mut oddlot = open_store(&folder);
        let file = quote(&path_in(&folder, file));
        let before = oddlot.eval(&format!("{items} inv export {file} {flag}; inv show")).unwrap();
        prop_assert_eq!(oddlot.eval(&format!("inv clear; inv import {file}; inv show")).unwrap(), before);
    }

    #[test]
    fn cars_survive_export_and_import(cars in cars(), file in "a\\.(csv|xlsx|json)") {
        let folder = TempDir::new().unwrap();
        let file = quote(&path_in(&folder, &file));
        let before = open_store(&folder).eval(&format!("{cars} car export {file}; car list")).unwrap();
        prop_assert_eq!(open_store(&folder).eval(&format!("car import {file}; car list")).unwrap(), before);
    }

    #[test]
    fn state_survives_save_and_load(items in items(), cars in cars()) {
        let folder = TempDir::new().unwrap();
        let before = open_store(&folder).eval(&format!("{items} {cars} try {{ car sell 00E5 1.10 }}; save; {EVERYTHING}")).unwrap();
        prop_assert_eq!(open_store(&folder).eval(EVERYTHING).unwrap(), before);
    }
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn what_is_written_reads_back_equal(columns in vec(literal(), 0..4), kind in "csv|xlsx|json") {
        let folder = TempDir::new().unwrap();
        let file = quote(folder.path().join(format!("a.{kind}")).to_str().unwrap());
        let record = |row: usize| {
            let fields = columns.iter().enumerate().map(|(at, cells)| format!(", c{at}: {}", cells[row]));
            format!("{{n: {row}{}}}", fields.collect::<String>())
        };
        let rows = Vec::from_iter((0..4).map(record)).join(", ");
        let outcome = Oddlot::new(std::io::sink()).eval(&format!("let rows = [{rows}]; $rows | export {file}; assert (open {file}) == $rows"));
        prop_assert!(outcome.is_ok(), "{}", outcome.unwrap_err());
    }
}

#[test]
fn what_is_exported_opens_the_same() {
    let script = r#"let rows = [{id: '007', note: '=1+1', price: 8.50, gap: nothing}, {id: '8', note: "é, \"b\"", price: 3, gap: 1}]
        for file in [a.csv, a.xlsx, a.json] { $rows | export $file; assert (open $file) == $rows "$file" }"#;
    Sandbox::new().run(script).prints("").quietly();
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
}

#[test]
fn a_row_of_unknown_cells_comes_back_wherever_it_stands() {
    for cells in [["1", "2"], ["Ann", "Leeds"], ["Ann", "2.50"], ["2026-01-02", "7"]] {
        for known in 0..16 {
            let row = |place: u32| {
                let [a, b] = if known >> place & 1 == 1 { cells } else { ["nothing"; 2] };
                format!("{{a: {a}, b: {b}}}")
            };
            let rows: Vec<_> = (0..4).map(row).collect();
            let script = format!(
                "let rows = [{}]
                 for file in [a.csv, a.tsv] {{
                     $rows | write $file; assert (open $file | to json) == ($rows | to json)
                     $rows | write $file --append; assert (open $file | count) == 8
                 }}",
                rows.join(", ")
            );
            Sandbox::new().run(&script).exits(0).quietly();
        }
    }
}
