//! Table work on a CSV: filter, derive, join, group and sort.

use crate::bench::{Bench, Run};
use crate::text;

const KEYS: usize = 1000;

const PIPELINE: &str = "open sales.csv | where units > 2 | with total (units * price) \
    | lookup (open products.csv) product | group kind region --sum total | sort total desc | to csv";

const SQL: [&str; 7] = [
    "-csv",
    ":memory:",
    "CREATE TABLE sales (id INTEGER, day TEXT, region TEXT, product TEXT, units INTEGER, price REAL)",
    "CREATE TABLE products (product TEXT PRIMARY KEY, kind TEXT)",
    ".import --skip 1 sales.csv sales",
    ".import --skip 1 products.csv products",
    "SELECT kind, region, count(*), sum(units * price) AS total FROM sales LEFT JOIN products \
     USING (product) WHERE units > 2 GROUP BY kind, region ORDER BY total DESC",
];

const MILLER: &str = "--csv filter $units>2 then put $total=$units*$price then join -j product -f \
    products.csv then stats1 -a count,sum -f total -g kind,region then sort -nr total_sum sales.csv";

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

/// Writes `count` sales, and gives the start of one row of the right answer.
fn write_sales(bench: &Bench, file: &str, count: usize) -> String {
    let row = |id| {
        let Sale { region, product, units, cents } = sale(id);
        let day = format!("2026-{:02}-{:02}", 1 + id % 12, 1 + id % 28);
        format!("{id},{day},{region},P{product},{units},{}.{:02}", cents / 100, cents % 100)
    };
    bench.write(file, &format!("id,day,region,product,units,price\n{}", text(count, row)));
    let products = text(KEYS, |n| format!("P{n},kind{}", n % 20));
    bench.write("products.csv", &format!("product,kind\n{products}"));
    let is_counted =
        |sale: &Sale| sale.units > 2 && sale.region == "West" && sale.product % 20 == 7;
    let counted = || (0..count).map(sale).filter(is_counted);
    let cents: usize = counted().map(|sale| sale.units * sale.cents).sum();
    // The peers add in floating point, so their last digits vary.
    format!("kind7,West,{},{}", counted().count(), cents / 10_000)
}

pub fn query(bench: &Bench) {
    let answer = write_sales(bench, "sales.csv", 1_000_000);
    let miller: Vec<_> = MILLER.split(' ').collect();
    bench.compare(
        5,
        [
            Run::new("sqlite3, `.import` and the query", "sqlite3", &SQL, &answer),
            Run::oddlot("the pipeline", &["-c", PIPELINE], &answer),
            Run::new("Miller, the same", "mlr", &miller, &answer),
        ],
    );
}

/// Each stage at its worst: with as many keys as rows.
pub fn stages(bench: &Bench) {
    let sizes = [100_000, 1_000_000];
    for size in sizes {
        write_sales(bench, &format!("{size}.csv"), size);
    }
    for stage in [
        "where units > 0",
        "with total (units * price)",
        "lookup ($rows | select id) id",
        "group id product --sum price --max day",
        "sort product price desc",
    ] {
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
