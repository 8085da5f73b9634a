//! `open` and `write`.

use crate::sandbox::{Outcome, Sandbox, own};

fn opened(name: &str, contents: impl AsRef<[u8]>, flags: &str) -> Outcome {
    Sandbox::new().with(name, contents).run(&format!("open {name} {flags} | to json"))
}

#[test]
fn a_column_is_numbers_only_if_no_spelling_is_lost() {
    opened(
        "a.csv",
        "n,zip,money,big,odd\n-1,1,5,1,1\n1.50,007,$6,99999999999999999999,-0.0\n,2,,,1e3\n",
        "",
    )
    .prints(concat!(
        r#"[{"n":-1,"zip":"1","money":5,"big":"1","odd":"1"},"#,
        r#"{"n":1.50,"zip":"007","money":6,"big":"99999999999999999999","odd":"-0.0"},"#,
        r#"{"n":null,"zip":"2","money":null,"big":null,"odd":"1e3"}]"#
    ))
    .quietly();
    let late = format!("a\n{}x\n", "1.0\n".repeat(20_000));
    Sandbox::new()
        .with("a.csv", late)
        .run("open a.csv | group a | to json")
        .prints(r#"[{"a":"1.0","count":20000},{"a":"x","count":1}]"#);
}

#[test]
fn tables_are_read_as_people_save_them() {
    opened("a.TSV", "a,b\tc\r\n1,2\t3\r\n", "").prints(r#"[{"a,b":1.2,"c":3}]"#);
    opened("a.csv", b"make;price;on\n\xc9\x62;1,5;2.1.2026\n", "--decimal comma --dates dmy")
        .prints(r#"[{"make":"Éb","price":1.5,"on":"2026-01-02"}]"#)
        .says("Windows-1252");
    opened("a.txt", "1|2\n", "--columns a,b").prints(r#"[{"a":1,"b":2}]"#);
    opened("a.csv", "Stock list\na,,a,\n1,2,3,\n", "")
        .prints(r#"[{"a":1,"column_2":2,"a_2":3}]"#)
        .says("line 1: skipped");
    opened("a.csv", "", "").prints("[]");
    Sandbox::new().with("a.csv", "a,b\n").run("open a.csv | to csv").prints("a,b");
}

#[test]
fn what_is_exported_opens_the_same() {
    let script = r#"let rows = [{id: '007', note: '=1+1', price: 8.50, gap: nothing}, {id: '8', note: "é, \"b\"", price: 3, gap: 1}]
        for file in [a.csv, a.xlsx, a.json] { $rows | export $file; assert (open $file) == $rows "$file" }"#;
    Sandbox::new().run(script).prints("").quietly();
    for workbook in ["lot.xlsx", "lot.xls", "lot.ods"] {
        let bytes = std::fs::read(own("tests/data/imports").join(workbook)).unwrap();
        let script =
            format!("car import {workbook}; (open {workbook} | count) == (car list | count)");
        Sandbox::new().with(workbook, bytes).run(&script).prints("true");
    }
}

#[test]
fn json_and_toml_keep_their_order_and_every_digit() {
    let json = r#"{"z":[1,0.10,true,null,{"é":"007"}],"a":12345678901234567.89}"#;
    opened("a.json", format!("\u{feff}{json}"), "").prints(json);
    opened("a.json", "[1e3, 2.5E-1, 99999999999999999999, 1e999]", "")
        .prints(r#"[1000,0.25,"99999999999999999999","1e999"]"#);
    opened("a.jsonl", "{\"a\":1}\n\n{\"b\":2}\n", "").prints(r#"[{"a":1},{"b":2}]"#);
    opened(
        "a.toml",
        "z = 0xff\nr = +1_000.10\non = 2026-01-31\n[[b]]\ny = 'x'\n[a.c]\nok = true",
        "",
    )
    .prints(r#"{"z":255,"r":1000.10,"on":"2026-01-31","b":[{"y":"x"}],"a":{"c":{"ok":true}}}"#);
    opened("notes.md", " a,b\n1,2\n", "").prints(r#"" a,b\n1,2\n""#);
}

#[test]
fn a_bad_file_is_a_clear_error() {
    let deep = "[".repeat(50_000) + &"]".repeat(50_000);
    for (name, contents, message) in [
        ("a.json", "{\"a\":\n[1,]}", "line 2"),
        ("a.json", "{\"a\": [1", "cut short"),
        ("a.json", "", "not valid JSON"),
        ("a.json", &deep, "more than 100 deep"),
        ("a.toml", "a = 1\nb = \n", "line 2"),
        ("a.toml", &format!("a = {deep}"), "not valid TOML"),
        ("a.toml", &format!("a{} = 1", ".a".repeat(50_000)), "not valid TOML"),
        ("a.csv", "a,b\n1,2\n3,4,5\n", "line 3 has 3 cells"),
        ("a.csv", "a,b\n1,2\n3", "line 3 has 1 cell"),
        ("a.csv", "a,b\n\"1,2\n", "unclosed quote"),
        ("a.csv", &"a,".repeat(2000), "more than 1000 columns"),
        ("a.xlsx", "PK\x03\x04 and no more", "not a valid"),
        ("a.bin", "\0\0\0\x01", "not a text file"),
    ] {
        opened(name, contents, "").fails(&format!("cannot read {name}")).says(message);
    }
    let sandbox = Sandbox::new().with("prices.csv", "");
    sandbox.run("open prises.csv").fails("did you mean `prices.csv`?");
    std::fs::File::create(sandbox.path("huge.txt")).unwrap().set_len(600 << 20).unwrap();
    sandbox.run("open huge.txt").fails("larger than the limit");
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

#[test]
fn the_store_is_never_written_over() {
    let sandbox = Sandbox::new();
    sandbox.run("inv add heirloom; save").exits(0);
    let store = sandbox.read("oddlot.toml");
    for script in [
        "'a' | write ./oddlot.toml",
        "'a' | write oddlot.toml --append",
        "[a] | export oddlot.toml",
    ] {
        sandbox.run(script).fails("this file is the store");
        sandbox.run(&format!("scratch; {script}")).fails("this file is the store");
    }
    assert_eq!(sandbox.read("oddlot.toml"), store);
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
