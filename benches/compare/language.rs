//! Benchmarks of the language, compared with Lua, with sqlite3, and with itself at ten times the
//! size.

use crate::bench::{Bench, Run};
use crate::{additions, text};

/// Times each pair of files in `benches/programs`. Both files of a pair do the same work and print
/// the same answer.
pub fn programs(bench: &Bench) {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/programs");
    let files = std::fs::read_dir(folder).unwrap().map(|file| file.unwrap().file_name());
    let mut names: Vec<_> =
        files.filter_map(|file| Some(file.to_str()?.strip_suffix(".cmd")?.to_owned())).collect();
    names.sort();
    // The means leave out the `text` program. Lua is slow at its one job, which would flatter
    // oddlot.
    let (mut ratios, mut marks) = (Vec::new(), Vec::new());
    for name in &names {
        let [lua, own] = ["lua", "cmd"].map(|ending| format!("{folder}/{name}.{ending}"));
        let answer = bench.output("lua5.4", &[&lua]);
        // LuaJIT has no `//`.
        let older = std::fs::read_to_string(&lua).unwrap().replace("n // 2", "math.floor(n / 2)");
        bench.write("older.lua", &older);
        let times = bench.compare(
            21,
            [
                Run::new(&format!("Lua 5.4, {name}"), "lua5.4", &[&lua], &answer),
                Run::new(
                    &format!("LuaJIT's interpreter, {name}"),
                    "luajit",
                    &["-joff", "older.lua"],
                    &answer,
                ),
                Run::oddlot(name, &[&own], &answer),
            ],
        );
        if name != "text" {
            ratios.push(times[2] / times[0]);
            marks.push(times[2] / times[1]);
        }
    }
    for (peer, ratios) in [("Lua 5.4", ratios), ("LuaJIT's interpreter", marks)] {
        crate::print_mean(&format!("geometric mean without `text`, beside {peer}"), &ratios);
    }
}

/// Times a day of mixed commands, piped in, against the same work in the sqlite3 shell.
pub fn day(bench: &Bench) {
    const ROUNDS: usize = 50_000;
    let commands = text(ROUNDS, |n| {
        let (vin, item) = (format!("V{n:08}"), n % 5000);
        format!(
            "car add 2001 Ford Focus Red {vin} 5000\ncar set {vin} --price 4900\ninv add item{item} 3\n\
             inv remove item{item} 1\ninv count item{item}\ncar sell {vin} 4800"
        )
    });
    let tables = "CREATE TABLE cars (vin TEXT PRIMARY KEY, year, make, model, color, price, sold);\n\
                  CREATE TABLE inv (item TEXT PRIMARY KEY, n);\n";
    let statements = text(ROUNDS, |n| {
        let (vin, item) = (format!("'V{n:08}'"), format!("'item{}'", n % 5000));
        format!(
            "INSERT INTO cars VALUES ({vin}, 2001, 'Ford', 'Focus', 'Red', 5000, NULL);\n\
             UPDATE cars SET price = 4900 WHERE vin = {vin};\n\
             INSERT INTO inv VALUES ({item}, 3) ON CONFLICT (item) DO UPDATE SET n = n + 3;\n\
             UPDATE inv SET n = n - 1 WHERE item = {item};\n\
             SELECT n FROM inv WHERE item = {item};\n\
             UPDATE cars SET sold = 4800 WHERE vin = {vin};"
        )
    });
    bench.write("day.cmd", &(commands + "inv total\n"));
    bench.write("day.sql", &format!("{tables}{statements}SELECT sum(n) FROM inv;\n"));
    let total = (2 * ROUNDS).to_string();
    bench.compare(
        11,
        [
            Run::new("the sqlite3 shell, 50,000 rounds of six statements", "sqlite3", &[], &total)
                .reading("day.sql"),
            Run::oddlot("the same day of car and inventory commands, piped", &[], &total)
                .reading("day.cmd"),
        ],
    );
}

/// Times a client that waits for each answer before it sends the next request.
pub fn round_trips(bench: &Bench) {
    const TRIPS: usize = 50_000;
    let statement = |n: usize| format!("inv add item{} 1; inv total", n % 5000);
    let request = |n: usize| {
        let params = format!(
            r#"{{"text":"inv add $item 1; inv total","vars":{{"item":"item{}"}}}}"#,
            n % 5000
        );
        format!(r#"{{"jsonrpc":"2.0","id":{n},"method":"run","params":{params}}}"#)
    };
    bench.write("statements", &text(TRIPS, statement));
    bench.write("requests", &text(TRIPS, request));
    let total = TRIPS.to_string();
    bench.compare(
        7,
        [
            Run::oddlot("50,000 round trips through a pipe", &[], &total).conversing("statements"),
            Run::oddlot("the same through `rpc`, with `vars`", &["rpc"], &format!(":{total},"))
                .conversing("requests"),
        ],
    );
}

pub fn lines(bench: &Bench) {
    let (script, total) = additions(1_000_000);
    let quoted = text(1_000_000, |n| format!("inv add \"item{}\" {}", n % 5000, n % 9 + 1));
    let calls = text(1_000_000, |n| format!("add(\"item{}\", {})", n % 5000, n % 9 + 1));
    let lua = "local inv = {}\nlocal function add(item, n) inv[item] = (inv[item] or 0) + n end\n";
    bench.write(
        "a.lua",
        &format!("{lua}{calls}local t = 0 for _, n in pairs(inv) do t = t + n end print(t)"),
    );
    bench.write("bare.cmd", &script);
    bench.write("quoted.cmd", &(quoted + "inv total"));
    bench.compare(
        21,
        [
            Run::new("Lua 5.4, 1,000,000 calls", "lua5.4", &["a.lua"], &total),
            Run::oddlot("1,000,000 lines of `inv add`", &["bare.cmd"], &total),
            Run::oddlot("the same, with the names in quotes", &["quoted.cmd"], &total),
            Run::oddlot("the same, piped", &[], &total).reading("bare.cmd"),
        ],
    );
    let (longer, more) = additions(10_000_000);
    bench.write("longer.cmd", &longer);
    bench.compare(3, [Run::oddlot("10,000,000 lines, piped", &[], &more).reading("longer.cmd")]);
}

/// Loops that would take quadratic time if each turn copied the value that it changes.
pub fn loops(bench: &Bench) {
    for (start, turn, size) in [
        ("let r = {}", r#"let k = "k$i"; $r.$k = 1"#, "length $r"),
        ("let a = []", "$a = ($a | append $i)", "length $a"),
        ("let r = {a: []}", "$r.a = (append $r.a $i)", "length $r.a"),
        ("let r = {l: 0..$n}", "$r.l.$i = 0", "$r.l | where it == 0 | last $n | count"),
        ("let s = ''", r#"$s = $s + "line $i" + "\n""#, "(split $s line | count) - 1"),
        ("let r = {s: ''}", r#"$r.s = $r.s + "line $i\n""#, "(split $r.s line | count) - 1"),
        ("let a = 1..$n", "$a = ($a | first ((length $a) - 1))", "$n - (length $a)"),
    ] {
        let run = |turns: usize| {
            let script = format!("let n = {turns}; {start}; for i in 1..$n {{ {turn} }}; {size}");
            let label = format!("`{}`, {turns} turns", turn.replace('|', "\\|"));
            Run::oddlot(&label, &["-c", &script], &turns.to_string())
        };
        bench.compare(9, [100_000, 1_000_000].map(run));
    }
}
