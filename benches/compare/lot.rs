//! Benchmarks of a lot as it ages: a long history, many cars that share a name, and large books.

use crate::bench::{Bench, ODDLOT, Run};
use crate::{stock, text};

pub fn history(bench: &Bench) {
    let total = stock(bench, "long.toml", 1000);
    let changes = "for n in 1..99 { for car in (car list) { car set $car.vin --cost $n }; save }";
    let script = format!("{changes}; car history | count");
    assert_eq!(bench.output(ODDLOT, &["--store", "long.toml", "-c", &script]), "100000\n");
    bench.output(ODDLOT, &["--store", "long.toml", "-c", "save --copy none.toml"]);
    let change = "car set (car list).0.vin --cost (random 1 999999); save; car total";
    for (work, script) in [("open", "car total"), ("open, change and save", change)] {
        let run = |(store, rows)| {
            let label = format!("{work} 1,000 cars, {rows} rows of history");
            Run::oddlot(&label, &["--store", store, "-c", script], &total)
        };
        bench.compare(51, [("none.toml", "1,000"), ("long.toml", "100,000")].map(run));
    }
}

pub fn crowds(bench: &Bench) {
    let sizes = [10_000, 100_000];
    for size in sizes {
        let rows = text(size, |n| format!("V{n},7,1"));
        bench.write(&format!("{size}.csv"), &format!("vin,stock,price\n{rows}"));
    }
    for (work, script) in [
        ("import twice, one stock number", "car import N.csv; car import N.csv --location A"),
        (
            "add as `TBD` and set the VIN",
            "for i in 1..N { car add 2000 A B C TBD 1; car set TBD --vin V$i }",
        ),
        ("add and sell one VIN", "for i in 1..N { car add 2000 A B C V 1; car sell V 1 }"),
    ] {
        let run = |size: usize| {
            let cars = "echo ((car list | count) + (car sold | count))";
            let script = script
                .replace("..N", &format!("..{size}"))
                .replace("N.csv", &format!("{size}.csv"));
            Run::oddlot(
                &format!("{work}, {size} cars"),
                &["-c", &format!("{script}; {cars}")],
                &size.to_string(),
            )
        };
        bench.compare(3, sizes.map(run));
    }
}

pub fn books(bench: &Bench) {
    let fill = "for i in 1..100000 {
        car add 2000 A B C V$i 900 --cost 500 --acquired 2026-01-05
        for month in 1..3 { car expense V$i 10 work --on \"2026-0$month-09\" }
        if $i % 2 == 0 { car sell V$i 900 --on 2026-02-20 }
    }; save";
    bench.output(ODDLOT, &["--today", "2026-06-01", "-c", fill]);
    bench.compare(
        5,
        [
            Run::oddlot(
                "open 100,000 cars with 300,000 expenses",
                &["-c", "car total"],
                "45000000",
            ),
            Run::oddlot(
                "the same, and `car books`",
                &["-c", "car books 2026-02"],
                "opening: 51000000",
            ),
        ],
    );

    let fill = "dealer set --tax-rate 6; for i in 1..20000 {
        car add 2000 A B C V$i 900 --cost 500 --acquired 2026-01-05
        car sell V$i 1000 --on 2026-02-20 --buyer \"Buyer $i\"
        for month in 3..5 { car pay V$i 300 --on \"2026-0$month-09\" }
    }; save";
    bench.output(ODDLOT, &["--store", "deals.toml", "--today", "2026-06-01", "-c", fill]);
    let runs = [
        ("open 20,000 deals with 60,000 payments", "car total", "0"),
        ("the same, and `car report owed`", "car report owed | sum amount", "3200000"),
        ("the same, and `car report tax`", "car report tax 2026-Q1 | sum tax", "1200000"),
    ];
    let run = |(work, script, answer)| {
        Run::oddlot(work, &["--store", "deals.toml", "-c", script], answer)
    };
    bench.compare(5, runs.map(run));

    // Fifty payments in one run, so that opening the store is a small part of the time.
    let payments = text(50, |n| format!("car pay V{} 1 --on 2026-05-10", n + 1));
    bench.write("payments.cmd", &(payments + "echo done"));
    let copy = "for i in $(seq 50); do cp deals.toml copy.toml; sync copy.toml; done; echo done";
    let autosaved = ["--store", "deals.toml", "--autosave", "payments.cmd"];
    bench.compare(
        5,
        [
            Run::new("copy and sync that store 50 times", "sh", &["-c", copy], "done"),
            Run::oddlot("open it, and autosave 50 payments", &autosaved, "done"),
        ],
    );
    bench.compare(
        101,
        [
            Run::oddlot(
                "`-c 'echo 1'` with no store",
                &["--store", "none.toml", "-c", "echo 1"],
                "1",
            ),
            Run::oddlot(
                "the same beside that store",
                &["--store", "deals.toml", "-c", "echo 1"],
                "1",
            ),
        ],
    );
}
