//! Benchmarks that time whole oddlot processes against comparable programs.
//!
//! `docs/performance.md` says how to run them.

mod bench;
mod jobs;
mod language;
mod lot;
mod tables;

use bench::{Bench, Run};
use std::fmt::Write;

type Group = fn(&Bench);

const GROUPS: &[(&str, Group)] = &[
    ("programs", language::programs),
    ("lines", language::lines),
    ("day", language::day),
    ("rpc", language::round_trips),
    ("loops", language::loops),
    ("start", start),
    ("solver", solver),
    ("import", import),
    ("tables", tables::query),
    ("jobs", jobs::jobs),
    ("stages", tables::stages),
    ("store", store),
    ("scaling", scaling),
    ("history", lot::history),
    ("crowds", lot::crowds),
    ("books", lot::books),
    ("server", server),
];

fn main() {
    let args: Vec<_> = std::env::args().skip(1).collect();
    // `cargo test --all-targets` also runs this program, unoptimised and without `--bench`.
    if !args.iter().any(|arg| arg == "--bench") {
        return;
    }
    println!("| work | time | peak memory | time ÷ the first row's |\n|---|--:|--:|--:|");
    for (name, group) in GROUPS {
        if args.len() == 1 || args.iter().any(|arg| arg == name) {
            group(&Bench::new());
        }
    }
}

/// Prints the geometric mean of some ratios, and the greatest of them.
fn print_mean(label: &str, ratios: &[f64]) {
    let mean = ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64);
    println!("| {label} | | | {mean:.2} |");
    println!("| the worst of them | | | {:.2} |", ratios.iter().copied().fold(0.0, f64::max));
}

fn text(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|number| line(number) + "\n").collect()
}

fn additions(count: usize) -> (String, String) {
    let total: usize = (0..count).map(|n| n % 9 + 1).sum();
    (
        text(count, |n| format!("inv add item{} {}", n % 5000, n % 9 + 1)) + "inv total\n",
        total.to_string(),
    )
}

/// Makes a six-column CSV of cars with valid VINs. Returns the CSV and the sum of its prices.
fn feed(cars: usize) -> (String, String) {
    const MODELS: [&str; 4] =
        ["Ford,Mustang", "Toyota,Corolla", "Volkswagen,Golf", "Chevrolet,Silverado"];
    const WEIGHTS: [usize; 17] = [8, 7, 6, 5, 4, 3, 2, 10, 0, 9, 8, 7, 6, 5, 4, 3, 2];
    let price = |n: usize| 1000 + n * 7919 % 40_000;
    let mut csv = String::from("year,make,model,color,vin,price\n");
    for n in 0..cars {
        let mut vin =
            format!("193456780{}{:07}", 1 + n % 9, n * 7_654_321 % 10_000_000).into_bytes();
        let sum: usize =
            vin.iter().zip(WEIGHTS).map(|(digit, weight)| usize::from(digit - b'0') * weight).sum();
        vin[8] = b"0123456789X"[sum % 11];
        let vin = String::from_utf8(vin).unwrap();
        let color = ["Red", "Silver", "Blue"][n % 3];
        writeln!(csv, "{},{},{color},{vin},{}", 2001 + n % 9, MODELS[n % 4], price(n)).unwrap();
    }
    (csv, (0..cars).map(price).sum::<usize>().to_string())
}

fn start(bench: &Bench) {
    bench.compare(
        501,
        [
            Run::new("sqlite3, `select 1`", "sqlite3", &[":memory:", "select 1"], "1"),
            Run::oddlot("`-c 'echo 1'`", &["-c", "echo 1"], "1"),
        ],
    );
}

fn solver(bench: &Bench) {
    let solve = |size, winner| {
        let script = format!("game new --size {size}; game solve");
        Run::oddlot(&format!("solve {size}x{size}"), &["-c", &script], winner)
    };
    let baseline = |size: u8, winner| {
        let program = std::path::absolute(std::env::var_os("BASELINE_SOLVER")?).ok()?;
        Some(Run::new(
            &format!("baseline solver, {size}x{size}"),
            program.to_str()?,
            &[&size.to_string(), "openings"],
            winner,
        ))
    };
    bench.compare(21, baseline(5, "dandelions").into_iter().chain([solve(5, "dandelions")]));
    bench.compare(3, baseline(6, "wind").into_iter().chain([solve(6, "wind")]));
    let variant = |name: &str, game: &str, question: &str, answer| {
        Run::oddlot(name, &["-c", &format!("game new {game}; game {question}")], answer)
    };
    for run in [
        variant("score 8x8", "--size 8", "score", "empty: 6"),
        variant("score 8x8, Double Planting", "--size 8 --rules double", "score", "empty: 4"),
        variant("a hint on the empty 8x8", "--size 8", "hint | length", "2"),
        variant("analyze the empty 8x8", "--size 8", "analyze", "with 6"),
        variant("9x9 together", "--size 9", "score --together", "empty: 0"),
        variant("10x10 together", "--size 10", "score --together", "empty: 0"),
        variant("11x11 together", "--size 11", "score --together", "empty: 1"),
    ] {
        bench.compare(1, [run]);
    }
    let tournament = ["-c", "game tournament --games 10000000"];
    bench.compare(
        3,
        [Run::oddlot("10,000,000 random games, one core", &tournament, "10000000").on_one_core()],
    );
}

fn import(bench: &Bench) {
    let (csv, total) = feed(1_000_000);
    let mut lines: Vec<_> = csv.split_inclusive('\n').collect();
    lines[1..].sort_by_key(|line| line.split(',').nth(4));
    let table =
        "CREATE TABLE cars (year INTEGER, make, model, color, vin TEXT PRIMARY KEY, price INTEGER)";
    let sql =
        [":memory:", table, ".import --csv --skip 1 cars.csv cars", "SELECT sum(price) FROM cars"];
    for (order, csv) in [("scattered", &csv), ("sorted", &lines.concat())] {
        bench.write("cars.csv", csv);
        bench.compare(
            5,
            [
                Run::new(
                    &format!("sqlite3, `.import` of 1,000,000 cars, {order} VINs"),
                    "sqlite3",
                    &sql,
                    &total,
                ),
                Run::oddlot(
                    &format!("import and total 1,000,000 cars, {order} VINs"),
                    &["-c", "car import cars.csv; car total"],
                    &total,
                ),
            ],
        );
    }
}

/// Fills a store with this many cars, and returns the sum of their prices.
fn stock(bench: &Bench, store: &str, cars: usize) -> String {
    let (csv, total) = feed(cars);
    bench.write("cars.csv", &csv);
    bench.output(bench::ODDLOT, &["--store", store, "-c", "car import cars.csv; save"]);
    total
}

fn store(bench: &Bench) {
    let stores = [10_000, 100_000]
        .map(|cars| (cars, format!("{cars}.toml")))
        .map(|(cars, store)| (cars, stock(bench, &store, cars), store));
    let lookups = "for i in 1..100000 { car add 2001 A B C NEW 1; let car = (car show NEW); car remove NEW }; car total";
    for (work, script) in [
        ("open", "car total"),
        ("open, change and save", "inv add coin; save; car total"),
        ("open, then 100,000 times add, find and remove,", lookups),
    ] {
        let run = |(cars, total, store): &(usize, String, String)| {
            Run::oddlot(
                &format!("{work} TOML, {cars} cars"),
                &["--store", store, "-c", script],
                total,
            )
        };
        bench.compare(5, stores.iter().map(run));
    }
}

fn scaling(bench: &Bench) {
    let sizes = [100_000, 1_000_000];
    for size in sizes {
        let (script, _) = additions(size);
        bench.write(&format!("{size}.cmd"), &script);
        bench.write(&format!("{size}.block"), &format!("if true {{\n{script}}}\n"));
        bench.write(&format!("{size}.csv"), &feed(size).0);
    }
    bench.compare(
        3,
        sizes.map(|n| {
            Run::oddlot(&format!("script, {n} lines"), &[&format!("{n}.cmd")], &additions(n).1)
        }),
    );
    bench.compare(
        3,
        sizes.map(|n| {
            Run::oddlot(&format!("one piped block, {n} lines"), &[], &additions(n).1)
                .reading(&format!("{n}.block"))
        }),
    );
    for (work, then) in [
        ("import", ""),
        ("import twice", "car import FILE"),
        ("import and draw a table", "car table"),
        ("import and export", "car export out.csv"),
    ] {
        let run = |n| {
            Run::oddlot(
                &format!("{work}, {n} cars"),
                &[
                    "-c",
                    &format!("car import FILE; {then}; car total")
                        .replace("FILE", &format!("{n}.csv")),
                ],
                &feed(n).1,
            )
        };
        bench.compare(3, sizes.map(run));
    }
}

fn server(bench: &Bench) {
    let Some(port) = std::env::var("ODDLOT_TEST_PORT").ok().filter(|_| cfg!(feature = "postgres"))
    else {
        return eprintln!("server: left out; it needs .ci/with-postgres and --features postgres");
    };
    let url = |database: &str| format!("postgres://oddlot@127.0.0.1:{port}/{database}");
    let change = |n| {
        format!(
            "car set {} --price (random 1 999999)",
            feed(1000).0.lines().nth(1 + n).unwrap().split(',').nth(4).unwrap()
        )
    };
    bench.write("changes.cmd", &(text(1000, change) + "echo done"));
    let stores = [1000, 100_000].map(|cars| {
        bench.output("psql", &[&url("postgres"), "-c", &format!("CREATE DATABASE lot{cars}")]);
        let store = url(&format!("lot{cars}"));
        stock(bench, &store, cars);
        (cars, store)
    });
    for (work, args) in [
        ("1,000 autosaved changes", &["changes.cmd"][..]),
        ("start, one change and exit", &["-c", &(change(0) + "; echo done")]),
    ] {
        let run = |(cars, store): &(usize, String)| {
            Run::oddlot(
                &format!("PostgreSQL, {cars} cars: {work}"),
                &[&["--store", store], args].concat(),
                "done",
            )
        };
        bench.compare(9, stores.iter().map(run));
    }
}
