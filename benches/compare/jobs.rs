//! Benchmarks of ordinary jobs on large files, compared with DuckDB.

use crate::bench::Bench;
use crate::text;

/// A job's name, its pipeline, and the same work in SQL.
type Job = (&'static str, &'static str, &'static str);

const JOBS: &[Job] = &[
    ("count", "open o.csv | count", "SELECT count(*) FROM 'o.csv'"),
    ("the first 5 rows", "open o.csv | first 5 | to csv", "FROM 'o.csv' LIMIT 5"),
    (
        "a sum by month",
        "open o.csv | with m (date month day) | group m --sum price | without m | to csv",
        "SELECT count(*), sum(price) FROM 'o.csv' GROUP BY date_trunc('month', day)",
    ),
    (
        "distinct addresses in lower case",
        "open o.csv | with e (lower email) | uniq e | count",
        "SELECT count(DISTINCT lower(email)) FROM 'o.csv'",
    ),
    (
        "a regular expression",
        "open o.csv | where note =~ 'red.*west' | count",
        "SELECT count(*) FROM 'o.csv' WHERE regexp_matches(note, 'red.*west')",
    ),
    (
        "a sum of rounded products",
        "open o.csv | with t (round (price * qty * 1.0825) 2) | sum t",
        "SELECT sum(round(price * qty * 1.0825, 2)) FROM 'o.csv'",
    ),
    (
        "a mean of quotients",
        "open o.csv | with t (price / qty) | avg t",
        "SELECT avg(price / qty) FROM 'o.csv'",
    ),
    (
        "groups by joined text",
        r#"open o.csv | with k (shop + "-" + day) | group k | count"#,
        "SELECT count(*) FROM (SELECT shop || '-' || day AS k, count(*) FROM 'o.csv' GROUP BY k)",
    ),
    (
        "the 10 highest prices",
        "open o.csv | sort price desc | first 10 | select price | to csv",
        "SELECT price FROM (FROM 'o.csv' ORDER BY price DESC LIMIT 10)",
    ),
    (
        "a median by shop",
        "open o.csv | group shop --median price | to csv",
        "SELECT shop, count(*), median(price) FROM 'o.csv' GROUP BY shop",
    ),
    (
        "a pivot",
        "open o.csv | pivot shop qty price | select shop '7' | to csv",
        r#"SELECT shop, "7" FROM (PIVOT 'o.csv' ON qty USING sum(price) GROUP BY shop)"#,
    ),
    (
        "a join of the file with itself",
        "open o.csv | select id qty | lookup (open o.csv | select id price) id | sum price",
        "SELECT sum(b.price) FROM 'o.csv' a LEFT JOIN 'o.csv' b USING (id)",
    ),
    (
        "a `for` loop over the rows",
        "let s = 0; for r in (open o.csv) { $s += $r.price * $r.qty }; echo $s",
        "SELECT sum(price * qty) FROM 'o.csv'",
    ),
    (
        "a sum by shop, of quoted amounts with `$`",
        "open q.csv | group shop --sum price | to csv",
        "SELECT shop, count(*), sum(replace(replace(price, '$', ''), ',', '')::DECIMAL(12, 2)) \
         FROM 'q.csv' GROUP BY shop",
    ),
    (
        "a sum by shop, from JSON lines",
        "open o.jsonl | group shop --sum price | to csv",
        "SELECT shop, count(*), sum(price) FROM 'o.jsonl' GROUP BY shop",
    ),
    (
        "log: a filter, a sum and a mean by kind",
        "open t.csv | where ok and ms > 100 | group kind --sum m7 --avg ms | to csv",
        "SELECT kind, count(*), sum(m7), avg(ms) FROM 't.csv' WHERE ok AND ms > 100 GROUP BY kind",
    ),
    (
        "log: the latest time of each user",
        "open t.csv | group who --max time | count",
        "SELECT count(m) FROM (SELECT max(time) AS m FROM 't.csv' GROUP BY who)",
    ),
    (
        "log: a sum by hour",
        "open t.csv | with h (date format time '%H') | group h --sum ms | to csv",
        "SELECT strftime(time, '%H') AS h, count(*), sum(ms) FROM 't.csv' GROUP BY h",
    ),
    (
        "log: the greatest of a formula, for two kinds",
        "open t.csv | where kind in [red, blue] | with s (m1 + m2 * m3) | max s",
        "SELECT max(m1 + m2 * m3) FROM 't.csv' WHERE kind IN ('red', 'blue')",
    ),
];

/// Jobs that write their rows to a file, each with that file's extension.
const EXPORTS: &[(Job, &str)] = &[
    (("write as CSV", "open o.csv", "FROM 'o.csv'"), "csv"),
    (("write as JSON lines", "open o.csv", "FROM 'o.csv'"), "jsonl"),
    (
        (
            "log: write the rows with a time and some words",
            "open t.csv | where time >= 2025-06-01 and 'rare rare' in text",
            "FROM 't.csv' WHERE time >= '2025-06-01' AND contains(text, 'rare rare')",
        ),
        "csv",
    ),
];

/// A pseudo-random number below `bound` for this row. Each `column` has its own sequence.
fn scattered(row: usize, column: u64, bound: usize) -> usize {
    let mix = |bits: u64| (bits ^ bits >> 31).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (mix(mix(row as u64 * 64 + column + 1)) >> 20) as usize % bound
}

fn words(row: usize, count: u64) -> String {
    const WORDS: [&str; 14] = [
        "red", "green", "blue", "west", "east", "north", "south", "old", "new", "small", "large",
        "fast", "slow", "rare",
    ];
    Vec::from_iter((0..count).map(|place| WORDS[scattered(row, 10 + place, WORDS.len())])).join(" ")
}

fn day(row: usize) -> [usize; 3] {
    [2024 + scattered(row, 0, 3), 1 + scattered(row, 1, 12), 1 + scattered(row, 2, 28)]
}

/// Writes the same orders to three files: plain CSV, CSV with every cell quoted, and JSON lines.
fn write_orders(bench: &Bench, count: usize) {
    let cents = |row| 100 + scattered(row, 3, 300_000);
    let cells = |row: usize| {
        let [year, month, day] = day(row);
        [
            (row + 1).to_string(),
            format!("shop{}", scattered(row, 4, 40)),
            format!("{year}-{month:02}-{day:02}"),
            (1 + scattered(row, 5, 20)).to_string(),
            format!("{}.{:02}", cents(row) / 100, cents(row) % 100),
            format!("User{}@Example.com", scattered(row, 6, count / 2)),
            words(row, 3),
        ]
    };
    let quoted = |row| {
        let ([year, month, day], mut cells) = (day(row), cells(row));
        cells[2] = format!("{month}/{day}/{year}");
        if cents(row) >= 100_000 {
            cells[4].insert(1, ',');
        }
        cells[4].insert(0, '$');
        format!("\"{}\"", cells.join("\",\""))
    };
    let json = |row| {
        let [id, shop, day, qty, price, email, note] = cells(row);
        format!(
            r#"{{"id":{id},"shop":"{shop}","day":"{day}","qty":{qty},"price":{price},"email":"{email}","note":"{note}"}}"#
        )
    };
    let header = String::from("id,shop,day,qty,price,email,note\n");
    bench.write("o.csv", &(header.clone() + &text(count, |row| cells(row).join(","))));
    bench.write("q.csv", &(header + &text(count, quoted)));
    bench.write("o.jsonl", &text(count, json));
}

/// Writes a log with times, long text and twenty columns.
fn write_log(bench: &Bench, count: usize) {
    let entry = |row| {
        let [year, month, day] = day(row);
        let [hour, minute, second, who, ms, ok] =
            [(3, 24), (4, 60), (5, 60), (6, 50_000), (7, 5000), (8, 2)]
                .map(|(column, bound)| scattered(row, column, bound));
        let measures =
            String::from_iter((30..43).map(|at| format!(",{}", scattered(row, at, 1000))));
        format!(
            "{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02},u{who},{},{ms},{},/a/{row},\"{}, ok\"{measures}",
            words(row + count, 1),
            ok == 1,
            words(row, 12),
        )
    };
    let measures = String::from_iter((0..13).map(|number| format!(",m{number}")));
    bench.write(
        "t.csv",
        &format!("time,who,kind,ms,ok,path,text{measures}\n{}", text(count, entry)),
    );
}

/// Times one job, and returns oddlot's time as a multiple of DuckDB's.
fn ratio(bench: &Bench, (name, pipeline, query): (&str, &str, &str), answer: &str) -> f64 {
    let times = bench.compare(7, crate::tables::beside_duckdb(name, query, pipeline, answer));
    times[1] / times[0]
}

pub fn jobs(bench: &Bench) {
    write_orders(bench, 1_000_000);
    write_log(bench, 500_000);
    let ask = |query: &str| bench.output("duckdb", &["-csv", "-noheader", "-c", query]);
    let mut ratios = Vec::new();
    for &job in JOBS {
        let rows = ask(job.2);
        let last = rows.lines().last().unwrap();
        // DuckDB works in floating point, so only the leading digits of its fractions count.
        let answer = last.rfind('.').filter(|_| last.ends_with(|c: char| c.is_ascii_digit()));
        let answer = answer.map_or(last, |point| &last[..point.saturating_sub(3).max(3)]);
        ratios.push(ratio(bench, job, answer));
    }
    for &((name, pipeline, query), ending) in EXPORTS {
        let pipeline = format!("{pipeline} | write own.{ending}");
        ratios.push(ratio(
            bench,
            (name, &pipeline, &format!("COPY ({query}) TO 'peer.{ending}'")),
            "",
        ));
        let digest = |file| ask(&format!("SELECT count(*), sum(hash(t)) FROM '{file}.{ending}' t"));
        assert_eq!(digest("own"), digest("peer"), "{name}");
    }
    crate::print_mean("geometric mean of the jobs", &ratios);
}
