//! Benchmarks of table work on a CSV: filter, derive, join, group and sort.

use crate::bench::{Bench, Run};
use crate::text;
use std::collections::HashSet;

const KEYS: usize = 1000;

const PIPELINE: &str = "open sales.csv | where units > 2 | with total (units * price) \
    | lookup (open products.csv) product | group kind region --sum total | sort total desc | to csv";

const QUERY: &str = "SELECT kind, region, count(*), sum(units * price) AS total FROM 'sales.csv' \
    LEFT JOIN 'products.csv' USING (product) WHERE units > 2 GROUP BY kind, region ORDER BY total DESC";

const NUSHELL: &str = "open sales.csv | where units > 2 | insert total { $in.units * $in.price } \
    | join --left (open products.csv) product | group-by kind region --to-table \
    | insert count { $in.items | length } | insert total { $in.items.total | math sum } \
    | reject items | sort-by total --reverse | to csv";

#[derive(Clone, Copy)]
struct Sale {
    region: &'static str,
    product: usize,
    units: usize,
    cents: usize,
}

fn sale(id: usize) -> Sale {
    let mixed = (id as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let part = |shift: u32, bound: usize| ((mixed ^ mixed >> 31) >> shift) as usize % bound;
    Sale {
        region: ["North", "South", "East", "West", "Central"][part(3, 5)],
        product: part(11, KEYS),
        units: 1 + part(23, 10),
        cents: 100 + part(31, 100_000),
    }
}

/// The order number for a sale. The numbers are all different, and are not sorted by `id`.
fn order(id: usize) -> String {
    format!("SO-{:08X}", (id as u32).wrapping_mul(0x9E37_79B1))
}

/// Writes `count` sales, and returns the start of one row of the right answer.
fn write_sales(bench: &Bench, file: &str, count: usize) -> String {
    let row = |id| {
        let Sale { region, product, units, cents } = sale(id);
        let day = format!("2026-{:02}-{:02}", 1 + id % 12, 1 + id / 12 % 28);
        format!(
            "{},{day},{region},P{product},{units},{}.{:02}",
            order(id),
            cents / 100,
            cents % 100
        )
    };
    bench.write(file, &format!("id,day,region,product,units,price\n{}", text(count, row)));
    let products = text(KEYS, |n| format!("P{n},kind{}", n % 20));
    bench.write("products.csv", &format!("product,kind\n{products}"));
    let is_counted =
        |sale: &Sale| sale.units > 2 && sale.region == "West" && sale.product % 20 == 7;
    let counted = || (0..count).map(sale).filter(is_counted);
    let cents: usize = counted().map(|sale| sale.units * sale.cents).sum();
    // The other programs add in floating point, so the last digits are left out of the answer.
    format!("kind7,West,{},{}", counted().count(), cents / 10_000)
}

pub fn beside_duckdb(work: &str, query: &str, pipeline: &str, answer: &str) -> [Run; 2] {
    [
        Run::new(&format!("DuckDB, {work}"), "duckdb", &["-csv", "-c", query], answer),
        Run::oddlot("oddlot", &["-c", pipeline], answer),
    ]
}

pub fn query(bench: &Bench) {
    const ROWS: usize = 1_000_000;
    let answer = write_sales(bench, "sales.csv", ROWS);
    let nushell = Run::new("nushell", "nu", &["--no-config-file", "-c", NUSHELL], &answer);
    let runs = beside_duckdb("the pipeline", QUERY, PIPELINE, &answer);
    bench.compare(5, runs.into_iter().chain([nushell]));

    let mut sorted: Vec<_> = (0..ROWS).map(|id| (sale(id).cents, order(id))).collect();
    sorted.sort();
    bench.compare(
        5,
        beside_duckdb(
            "sort every row, and write it",
            "FROM 'sales.csv' ORDER BY price, id",
            "open sales.csv | sort price id | to csv",
            &format!("\n{},", sorted[ROWS / 2].1),
        ),
    );

    let customer = |id| format!("C{}", order(id % (ROWS / 2)));
    let visits = text(ROWS, |id| format!("{},{}", customer(id), sale(id).units));
    bench.write("visits.csv", &format!("customer,units\n{visits}"));
    assert_eq!(HashSet::<_>::from_iter((0..ROWS).map(customer)).len(), ROWS / 2);
    let units = sale(7).units + sale(7 + ROWS / 2).units;
    bench.compare(
        5,
        beside_duckdb(
            "group by 500,000 keys, and write them",
            "SELECT customer, count(*), sum(units) FROM 'visits.csv' GROUP BY customer",
            "open visits.csv | group customer --sum units | to csv",
            &format!("{},2,{units}\n", customer(7)),
        ),
    );

    let answer = write_sales(bench, "sales.csv", 10 * ROWS);
    bench.compare(3, beside_duckdb("the pipeline on 10,000,000 rows", QUERY, PIPELINE, &answer));
}

/// Times each stage in its worst case, which has as many keys as rows.
pub fn stages(bench: &Bench) {
    let sizes = [100_000, 1_000_000];
    for size in sizes {
        write_sales(bench, &format!("{size}.csv"), size);
    }
    for stage in ["lookup ($rows | select id) id", "group id product --sum price --max day"] {
        let run = |size: usize| {
            let script = format!("let rows = (open {size}.csv); $rows | {stage} | count");
            let word = stage.split(' ').next().unwrap();
            Run::oddlot(
                &format!("`open` and `{word}`, {size} rows"),
                &["-c", &script],
                &size.to_string(),
            )
        };
        bench.compare(3, sizes.map(run));
    }
}
