//! `files` lists files, and `open` reads each format or says why it cannot.

use crate::fixtures::{opened, with_csv};
use crate::sandbox::Sandbox;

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
fn files_are_listed_in_order_from_a_folder_of_any_name() {
    let sandbox = Sandbox::new().with("in [1]/b.csv", "22").with("in [1]/a.csv", "1");
    sandbox.run("files 'in [1]/*.csv' | get size; files 'none/*' | count").prints("1\n2\n0");
}

#[test]
fn a_lone_surrogate_is_reported_where_it_stands() {
    for (json, options, place) in [
        ("{\"a\":1}\n{\"a\":\"\\ud800\"}\n", "--as jsonl", "line 2 column 13"),
        ("{\"a\":1}\n{\"a\":\"\\ud800\"}\n", "--as jsonl --text", "line 2 column 13"),
        ("[\n{\"a\":1,\n  \"\\ud800\":2}]", "--as json", "line 3 column 10"),
    ] {
        with_csv(json, &format!("open a.csv {options}")).fails(place);
    }
}
