//! A large table gives the same answers as a small one, although it is read in parts.

use crate::fixtures::with_csv;
use crate::sandbox::Sandbox;
use std::collections::BTreeMap;

#[test]
fn a_large_file_is_cut_only_between_rows() {
    let row = |n: usize| format!("{n},\"{}\n{n},x\",y\n", "é".repeat(n % 90));
    let csv = format!("n,note,last\n{}", (0..30_000).map(row).collect::<String>());
    with_csv(&csv, "open a.csv | sum n").prints("449985000");
    with_csv(&(csv + "1,2\n"), "open a.csv").fails("line 60002 has 2 cells");
}

#[test]
#[ignore = "slow"]
fn what_only_the_middle_or_the_end_of_a_large_file_shows_is_heeded() {
    let rows = |range: std::ops::Range<u32>| {
        range.map(|n| format!("shop {},{n}\n", n % 7)).collect::<String>()
    };
    let file = |middle: &[u8], end: &str| {
        [
            b"shop,n\n",
            rows(0..90_000).as_bytes(),
            middle,
            rows(90_000..100_000).as_bytes(),
            end.as_bytes(),
        ]
        .concat()
    };
    for (middle, end) in [
        (&b""[..], "All shops,4999950000\n"),
        (b"shop,n\n", "Printed 1 June\n"),
        (b"North total,4049955000\n", ""),
    ] {
        with_csv(file(middle, end), "open a.csv | sum n").prints("4999950000");
    }
    with_csv(file(b"caf\xe9,0\n", ""), "open a.csv | where n == 0 | last | get shop")
        .prints("café")
        .says("Windows-1252");
    with_csv(file(b"\"6\\\" nail\",0\n", ""), "open a.csv | where n == 0 | last | get shop")
        .prints("6\" nail");
    with_csv(file(b"\ncode,name\nFD,Ford\n", ""), "open a.csv | count")
        .fails("a second table starts at line 90003");
}

#[test]
fn one_long_cell_does_not_count_for_every_row() {
    let cell = |row| if row == 15_000 { "x".repeat(1_000_000) } else { "abc".into() };
    let rows: String = (0..20_000).map(|row| format!("{row},{}\n", cell(row))).collect();
    with_csv(format!("id,p\n{rows}"), "let rows = (open a.csv); $rows | uniq p | count")
        .prints("2");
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
