//! The language beside Lua 5.4, and beside itself at ten times the size.

use crate::bench::{Bench, Run};
use crate::{additions, text};

/// Each pair of files in `benches/programs` does the same work and prints the same answer.
pub fn programs(bench: &Bench) {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/programs");
    let files = std::fs::read_dir(folder).unwrap().map(|file| file.unwrap().file_name());
    let mut names: Vec<_> =
        files.filter_map(|file| Some(file.to_str()?.strip_suffix(".cmd")?.to_owned())).collect();
    names.sort();
    let mut ratios = Vec::new();
    for name in &names {
        let [lua, own] = ["lua", "cmd"].map(|ending| format!("{folder}/{name}.{ending}"));
        let answer = bench.output("lua5.4", &[&lua]);
        let peer = Run::new(&format!("Lua 5.4, {name}"), "lua5.4", &[&lua], &answer);
        let times = bench.compare(9, [peer, Run::oddlot(name, &[&own], &answer)]);
        ratios.push(times[1] / times[0]);
    }
    let mean = ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64);
    println!("| geometric mean of the {} programs | | | {mean:.2} |", ratios.len());
    println!("| the worst of them | | | {:.2} |", ratios.into_iter().fold(0.0, f64::max));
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
