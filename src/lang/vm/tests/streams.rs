//! Tests that a stream has the same outcome as reading the whole file first.
//!
//! In tests a batch is 2 KB, so even these short files have many batches. Plain mode reads every
//! file whole.

use crate::dice::Dice;
use std::path::Path;

fn pick<'a>(dice: &mut Dice, choices: &[&'a str]) -> &'a str {
    choices[dice.below(choices.len() as u64) as usize]
}

const NAMES: [&str; 6] = ["id", "shop", "day", "qty", "price", "note"];

/// Makes the cells of each row. A row near the end may have a cell that changes how its column is
/// read.
fn rows(dice: &mut Dice) -> Vec<[String; 6]> {
    let count = 200 + dice.below(300);
    let is_american = dice.below(4) == 0;
    let mut rows = Vec::from_iter((0..count).map(|id| {
        let (month, day) = (1 + dice.below(12), 1 + dice.below(12));
        [
            id.to_string(),
            pick(dice, &["North", "South", "East", "north", "West", "North"]).into(),
            if is_american {
                format!("{month}/{day}/2026")
            } else {
                format!("2026-{month:02}-{day:02}")
            },
            if dice.below(20) == 0 { String::new() } else { (1 + dice.below(5)).to_string() },
            format!("{}.{:02}", dice.below(90), dice.below(100)),
            pick(dice, &["red west", "blue", "a, b", "", "two\nlines", "red", "6\" nail"]).into(),
        ]
    }));
    const LATE: [(usize, &str); 14] = [
        (0, "007"),
        (0, "5"),
        (1, "8"),
        (1, "café"),
        (2, "2026-03-04 10:30"),
        (2, "12/31/2026"),
        (2, "2026-03-04T10:30:00Z"),
        (2, "soon"),
        (3, "call"),
        (3, "0"),
        (3, "1,200"),
        (4, "$5.00"),
        (4, "1.200"),
        (4, "n/a"),
    ];
    for _ in 0..dice.below(3) {
        let (column, cell) = LATE[dice.below(LATE.len() as u64) as usize];
        rows[(count - 1 - dice.below(30)) as usize][column] = cell.into();
    }
    rows
}

fn csv(dice: &mut Dice, rows: &[[String; 6]]) -> Vec<u8> {
    let quoted = |cell: &String| {
        if cell.contains([',', '"', '\n']) {
            format!("\"{}\"", cell.replace('"', "\"\""))
        } else {
            cell.clone()
        }
    };
    let mut lines = Vec::from_iter(rows.iter().map(|row| row.each_ref().map(quoted).join(",")));
    let total: u64 = rows.iter().filter_map(|row| row[3].parse::<u64>().ok()).sum();
    match dice.below(12) {
        0 => lines.push(format!(",Total,,{total},,")),
        1 => lines.push("Printed 1 June 2026".into()),
        2 => lines.insert(lines.len() - 9, NAMES.join(",")),
        3 => lines.insert(lines.len() - 9, "1,2,3,4,5,6,7".into()),
        4 => lines.insert(90, "9000,North,,1,1.00,12\" pipe".into()),
        _ => {}
    }
    let text = format!("{}\n{}\n", NAMES.join(","), lines.join(pick(dice, &["\n", "\r\n"])));
    if dice.below(3) == 0 { encoding_rs::WINDOWS_1252.encode(&text).0.into() } else { text.into() }
}

fn json_lines(dice: &mut Dice, rows: &[[String; 6]]) -> Vec<u8> {
    let field = |(name, cell): (&&str, &String)| match cell.as_str() {
        "" => format!("\"{name}\":null"),
        _ if crate::text::numbers::plain(cell).is_some() => format!("\"{name}\":{cell}"),
        _ => format!("\"{name}\":{}", serde_json::Value::from(cell.as_str())),
    };
    let mut lines =
        Vec::from_iter(rows.iter().map(|row| {
            format!("{{{}}}", Vec::from_iter(NAMES.iter().zip(row).map(field)).join(","))
        }));
    let odd = [
        r#"{"shop":"Pier","id":-1}"#,
        r#"{"id":-2,"kind":"x","price":[1]}"#,
        r#"{"id":"#,
        "",
        "",
        "",
        "",
    ];
    lines.insert(lines.len() - 9, pick(dice, &odd).into());
    lines.join("\n").into()
}

const STAGES: [&str; 24] = [
    "where qty > 2",
    "where id > 380",
    "where shop == 'North'",
    "where shop in [East, West]",
    "where note =~ 'red.*west' or price < $limit",
    "where day >= 2026-06-01",
    "where qty in ($kinds | get n)",
    "with qty (price / qty)",
    "with shop (lower shop)",
    "with price (round (price * 1.0825) 2)",
    "with day (date month day)",
    "with note \"$(shop)-$(id % 3)\"",
    "with qty (twice qty)",
    "with id (noted id)",
    "with note (split shop 'o')",
    "lookup $kinds shop --ignore-case",
    "lookup (open KINDS) shop --exact --only matched",
    "lookup $kinds qty=n --all",
    "uniq shop qty",
    "uniq",
    "default 0 qty",
    "select price qty shop id day note",
    "rename note remark | rename remark note",
    "where kind == 'x'",
];

const ENDS: [&str; 22] = [
    "| count",
    "| first 3",
    "| first",
    "| last 70",
    "| last | get id",
    "| sum price",
    "| avg qty",
    "| max day",
    "| min shop",
    "| median price",
    "| group shop --sum price --max day --median qty",
    "| group day qty | count",
    "| group --avg price",
    "| sort price desc | first 7",
    "| sort day shop | first 4 | get id",
    "| sort qty --desc | first",
    "| sort shop id | get id",
    "| pivot shop qty price",
    "| without 3 | get id",
    "| write OUT.csv",
    "| export OUT.jsonl",
    "| write OUT.json",
];

fn program(dice: &mut Dice, folder: &Path) -> String {
    let rows = rows(dice);
    let (name, bytes) = if dice.below(4) == 0 {
        ("a.jsonl", json_lines(dice, &rows))
    } else {
        ("a.csv", csv(dice, &rows))
    };
    std::fs::write(folder.join(name), bytes).unwrap();
    std::fs::write(folder.join("kinds.csv"), "Our shops\n\nshop,land\nNorth,1\nEast,2\n").unwrap();
    let path = |name: &str| crate::lang::syntax::quote(folder.join(name).to_str().unwrap());
    let stages: String =
        (0..dice.below(4)).map(|_| format!(" | {}", pick(dice, &STAGES))).collect();
    let open = format!("open {}{}", path(name), stages.replace("KINDS", &path("kinds.csv")));
    let job = match (dice.below(8), pick(dice, &ENDS)) {
        (0, _) => format!(
            "let n = 0; for row in ({open}) {{ if $row.id == 333 {{ break }}; $n += $row.id; $limit += 1 }}; echo $n"
        ),
        (1, _) => format!("for row in ({open}) {{ echo $row }}"),
        (_, end) if let Some((start, ending)) = end.split_once("OUT") => {
            let out = path(&format!("out{ending}"));
            format!("'old' | write {out}\n{open} {start}{out}\nopen {out} --as text")
        }
        (_, end) => format!("{open} {end} | to json"),
    };
    format!(
        "let limit = 9; let kinds = [{{shop: North, n: 1}}, {{shop: East, n: 2}}]; echo $limit ($kinds | count)\n\
         def twice(n) {{ return (if $n == nothing {{ 0 }} else {{ $n * 2 }}) }}\n\
         def noted(n) {{ if $n % 100 == 0 {{ echo $n }}; return $n }}\n{job}\necho done"
    )
}

#[test]
#[ignore = "slow"]
fn a_stream_does_the_same_as_reading_the_whole_file_first() {
    let folder = tempfile::tempdir().unwrap();
    let printed = super::compare(250, &|dice| program(dice, folder.path()));
    // The comparison means little unless enough pipelines succeed, fail and warn.
    for (start, least) in [("done", 130), ("error: ", 30), ("warning: ", 30)] {
        let count = printed.iter().filter(|line| line.starts_with(start)).count();
        assert!(count >= least, "{count} lines start with {start:?}");
    }
}
