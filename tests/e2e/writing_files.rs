//! `write` and `to` produce well-formed output, and never damage an existing file.

use crate::fixtures::{each_prints, with_csv};
use crate::sandbox::Sandbox;

#[test]
fn raw_csv_has_no_guard_against_formulas() {
    let sandbox = Sandbox::new();
    sandbox.run("[{a: '=1'}] | write b.csv --raw; [{a: '=1'}] | to csv --raw").prints("a\n=1");
    assert_eq!(sandbox.read("b.csv"), "a\n=1\n");
    sandbox.call(&["--format", "csv", "--raw", "-c", "[{a: '=1'}]"]).prints("a\n=1");
}

#[test]
fn what_is_written_ends_with_one_line_end() {
    let sandbox = Sandbox::new().with("a.txt", "old");
    let script = r#""a\n" | write a.txt; 5 | write a.txt --append; [b, '', 007] | write a.txt --append
        [] | write empty.txt; write 007 new.txt --append"#;
    sandbox.run(script).prints("");
    assert_eq!(
        ["a.txt", "empty.txt", "new.txt"].map(|name| sandbox.read(name)),
        ["a\n5\nb\n\n007\n", "", "007\n"]
    );
    sandbox.run("[{a: 1}] | write new.pdf").fails("end the name in .csv");
    sandbox.run("$env.NOT_SET | write new.txt").fails("nothing to write");
    sandbox.run("'a' | write no/folder.txt").fails("no such file or folder");
    assert_eq!(sandbox.read("new.txt"), "007\n");
}

#[cfg(unix)]
#[test]
fn a_failed_write_leaves_the_old_file() {
    for target in ["a.txt", "a.txt --append", "new.txt --append"] {
        let sandbox = Sandbox::new().with("a.txt", "old\n");
        let mut shell = sandbox.wrapper("sh");
        shell.args(["-c", "trap '' XFSZ; ulimit -f 1; exec \"$@\"", "sh"]);
        shell.args([env!("CARGO_BIN_EXE_oddlot"), "-c", &format!("1..9999 | write {target}")]);
        sandbox.write_input(shell, b"").fails("cannot write");
        assert_eq!(sandbox.files(), ["a.txt"]);
        assert_eq!(sandbox.read("a.txt"), "old\n");
    }
}

#[test]
fn written_cells_are_no_formulas() {
    with_csv("", r#"[{n: 1, a: "x;=1+1;y"}, {n: 2, a: "x\t=1"}, {n: 3, a: "＝1"}, {n: 4, a: "\n=1"}] | to csv"#)
        .prints("n,a\n1,\"x;=1+1;y\"\n2,\"x\t=1\"\n3,'＝1\n4,\"'\n=1\"");
}

#[test]
fn appending_never_damages_a_file() {
    let append = "[{price: 300}] | write a.csv --append; open a.csv --as text | to json";
    with_csv("price\n100\n200", append).prints(r#""price\n100\n200\n300\n""#);
    with_csv("\u{feff}\"price\"\r\n100\r\n", append).prints(r#""\"price\"\r\n100\r\n300\r\n""#);
    with_csv("", append).prints(r#""price\n300\n""#);
    with_csv(b"price\ncaf\xe9\n", append).fails("not UTF-8");
    with_csv("price\n\"100\n", append).fails("unclosed");
    with_csv("cost\n100\n", append).fails("other columns");
    with_csv("Prices\nprice\n100\n", append).fails("a title");
    with_csv("item,kg\nx,\"1,50\"\n", "[{item: z, kg: 1.125}] | write a.csv --append")
        .fails("like `1,50`");
    with_csv("one", "'two' | write a.csv --append; open a.csv --as text | to json")
        .prints(r#""one\ntwo\n""#);
}

#[test]
fn no_row_is_appended_where_it_would_change_how_the_others_read() {
    for (rest, cause) in [
        ("A,20\nB,50\nTotal,70", "a footer"),
        ("A,20\nB,50\nPrinted 1 June 2026", "a footer"),
        ("A,1\nB,2\n\nx,y,z\n1,2,3", "another table"),
        ("A,12%\nB,5%", "writes its numbers like"),
    ] {
        with_csv(format!("name,amt\n{rest}\n"), "[{name: Z, amt: 10}] | write a.csv --append")
            .fails(cause);
    }
    let script = "[{name: Z, amt: 10}] | write a.csv --append; open a.csv | sum amt";
    with_csv("name,amt\nA,20\nTotal Wine,7\n", script).prints("37");
}

#[test]
#[ignore = "slow"]
fn the_ending_of_a_file_of_any_size_is_heeded_before_an_append() {
    let script = "[{name: Z, amt: 10}] | write a.csv --append; open a.csv | sum amt";
    for count in [20, 200, 20_000] {
        let rows: String = (1..=count).map(|n| format!("\"shop\n{n}\",{n}\n")).collect();
        let sum = count * (count + 1) / 2;
        let file = |end: &str| format!("name,amt\n{rows}{end}");
        for (end, cause) in [
            ("Printed 1 June 2026,\n", "a footer"),
            (&format!("Total,{sum}\nAverage,7\n"), "a total"),
            (&format!("All,{sum}\n"), "a total"),
            ("\nx,y\n1,2\n", "another table"),
            ("shop", "unfinished"),
            ("\"shop,1\n", "unclosed"),
        ] {
            with_csv(file(end), script).fails(cause);
        }
        for end in ["Total Wine,7\n", "\nshop,7\nshop,\n", "6\" nail,7"] {
            with_csv(file(end), script).prints(&(sum + 17).to_string());
        }
    }
}

#[test]
fn an_append_does_not_settle_how_the_cells_above_it_are_read() {
    let plain = "x,7,8\n".repeat(2000);
    for (rows, new, cure) in [
        ("x,1.200,8\n".into(), "a: 2.5, b: 1", "--decimal point or --decimal comma"),
        ("x,1.200,8\n".into(), "a: 2, b: 1.5", "--decimal point or --decimal comma"),
        (format!("{plain}x,1.200,8\n{plain}"), "a: 2.5, b: 1", "`1.200`"),
        ("x,1.125,8\n".into(), "a: '2,5', b: 1", "`1.125`"),
        ("x,1/2/2026,8\n".into(), "a: '25/3/2026', b: 1", "--dates dmy or --dates mdy"),
    ] {
        let script = format!("[{{n: z, {new}}}] | write a.csv --append");
        with_csv(format!("n,a,b\n{rows}"), &script).fails("would change how").says(cure);
    }
    let script = "[{n: z, a: 2.5}] | write a.csv --append; open a.csv | sum a";
    for (cell, sum) in [("7", "9.5"), ("1.125", "3.625"), ("\"1,200\"", "1202.5")] {
        with_csv(format!("n,a\nx,{cell}\n"), script).prints(sum);
    }
}

#[test]
fn markdown_shows_every_cell_as_it_is() {
    each_prints(&[
        (
            "[[1, 2, 3], [4, 5]] | to markdown",
            "| 0 | 1 | 2 |\n| --- | --- | --- |\n| 1 | 2 | 3 |\n| 4 | 5 |",
        ),
        (
            r"[{a_b: '*x* _y_ [z](u) `c` ~~s~~ &amp; <b> \|', c: 'A & B ~5'}] | to markdown",
            "| a_b | c |\n| --- | --- |\n\
             | \\*x\\* \\_y\\_ \\[z\\](u) \\`c\\` \\~\\~s\\~\\~ \\&amp; \\<b> \\\\\\| | A & B ~5 |",
        ),
    ]);
}
