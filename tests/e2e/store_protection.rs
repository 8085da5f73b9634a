//! No command writes over a store or its files, whether or not that store is in use.

use crate::sandbox::{Sandbox, own};

const REFUSAL: &str = "is an oddlot store, or is kept with one";

/// Makes a sandbox that holds a store of this name, with its backup, history and lock.
fn with_store(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.call(&["--store", name, "-c", "inv add rope; save; inv add gem; save"]).exits(0);
    sandbox
}

#[test]
fn every_writer_refuses_another_store() {
    for (name, writer) in [
        ("b.toml", "'a' | write b.toml"),
        ("b.toml", "'a' | write b.toml --append"),
        ("b.toml", "{a: 1} | write b.toml"),
        ("b.toml", "car list | export b.toml"),
        ("b.jsonl", "[{a: 1}] | write b.jsonl --append"),
        ("b.csv", "car export b.csv --public"),
        ("b.csv", "inv export b.csv"),
        ("b.xlsx", "car export b.xlsx"),
        ("b.xlsx", "car books 2026 --export b.xlsx"),
        ("b.html", "car print V1 sticker b.html"),
    ] {
        let sandbox = with_store(name);
        let before = sandbox.contents();
        sandbox.run(&format!("car add 1998 Ford Ka Red V1 1; {writer}")).fails(REFUSAL);
        assert_eq!(sandbox.contents(), before, "{writer}");
    }
}

#[test]
fn the_files_beside_another_store_are_refused() {
    let sandbox = with_store("b.toml").with("x.cmd", "echo 1").with("b.toml.damaged", "[[");
    let before = sandbox.contents();
    for ending in ["bak", "history", "lock", "damaged", "damaged.2", "v1", "v3.2", "bak.next"] {
        let file = format!("b.toml.{ending}");
        sandbox.run(&format!("'a' | write {file}")).fails(REFUSAL);
        sandbox.run(&format!("'a' | write {file} --append")).fails(REFUSAL);
        sandbox.run(&format!("save --copy {file}")).fails("a store's own files");
        sandbox.call(&["test", "x.cmd", "--junit", &file]).fails(REFUSAL).shows("");
    }
    assert_eq!(sandbox.contents(), before);
    sandbox.run("'a' | write b.toml.txt; 'a' | write x.cmd.bak; 'a' | write x.cmd.lock").exits(0);
}

#[test]
fn a_store_of_any_format_is_known_by_what_it_holds() {
    let fixture = |version| {
        std::fs::read_to_string(own(&format!("tests/data/format-{version}/oddlot.toml"))).unwrap()
    };
    let future = fixture(3).replace("version = 3", "version = 4") + "[[parties]]\nid = 1\n";
    let mut stores = vec![b"version = 1\n[[cars]]\nvin = 'V1'\n[[cars".to_vec()];
    for store in [fixture(1), fixture(2), fixture(3), future] {
        let without_banner = store.split_once('\n').unwrap().1;
        let marked = format!("\u{feff}{without_banner}");
        stores.push(marked.encode_utf16().flat_map(u16::to_le_bytes).collect());
        stores.extend([&store, without_banner, &store[..40]].map(Vec::from));
    }
    stores.push(std::fs::read(own("tests/data/format-3/oddlot.toml.history")).unwrap());
    for store in stores {
        let sandbox = Sandbox::new().with("kept", &store);
        sandbox.run("'a' | write kept").fails(REFUSAL);
        assert_eq!(sandbox.contents(), [("kept".into(), store)]);
    }
}

#[test]
fn an_emptied_or_missing_store_is_known_by_the_files_beside_it() {
    let sandbox = with_store("b.toml").with("b.toml", "");
    sandbox.run("'a' | write b.toml").fails(REFUSAL);
    for lost in ["b.toml", "b.toml.history"] {
        std::fs::remove_file(sandbox.path(lost)).unwrap();
        sandbox.run("'a' | write b.toml").fails(REFUSAL);
        sandbox.run("'a' | write b.toml.bak").fails(REFUSAL);
    }
}

#[test]
fn an_ordinary_file_with_a_version_stays_writable() {
    for contents in [
        "version = 3",
        "version = '1.2.0'\n[[items]]\nname = 'a'\ncount = 1",
        "version = 4\n[[package]]\nname = 'oddlot'",
        "version = 2\nhistory = 'long'\n[game]\ntitle = 'Go'",
        "version = 1\n[[items]]\nname = 'a'\nprice = 1",
        "version = 1\ntitle = 'Loot'\n[[items]]\nname = 'a'\ncount = 1",
    ] {
        let sandbox = Sandbox::new().with("a.toml", contents).with("a.toml.lock", "");
        sandbox.run("'a' | write a.toml.bak; {version: 5} | write a.toml").exits(0);
        assert_eq!(sandbox.read("a.toml"), "version = 5\n");
    }
}

#[cfg(unix)]
#[test]
fn a_link_is_no_way_round() {
    let sandbox = with_store("b.toml").with("b.toml.damaged", "[[");
    let elsewhere = Sandbox::new();
    for ending in ["", ".bak", ".history", ".lock", ".damaged"] {
        let file = sandbox.path(&format!("b.toml{ending}"));
        let before = std::fs::read(&file).unwrap();
        let mut links = vec![elsewhere.path("soft"), sandbox.path("hard")];
        if ![".lock", ".damaged"].contains(&ending) {
            links.push(elsewhere.path("hard"));
        }
        std::os::unix::fs::symlink(&file, &links[0]).unwrap();
        links[1..].iter().for_each(|link| std::fs::hard_link(&file, link).unwrap());
        for link in links {
            for flag in ["", "--append"] {
                sandbox.run(&format!("'a' | write '{}' {flag}", link.display())).fails(REFUSAL);
            }
            std::fs::remove_file(link).unwrap();
        }
        assert_eq!(std::fs::read(&file).unwrap(), before);
    }
}

#[test]
fn a_test_cannot_write_over_a_store() {
    let case = r#"test "clobbers" { 'a' | write "$script_dir/oddlot.toml" }"#;
    let sandbox = with_store("oddlot.toml").with("x.cmd", case);
    let before = sandbox.contents();
    let report = sandbox.call(&["test", "x.cmd"]).exits(1).stdout;
    assert!(report.contains(REFUSAL), "{report}");
    assert_eq!(sandbox.contents(), before);

    let sandbox = with_store("x.out").with("x.cmd", "echo 1");
    let before = sandbox.contents();
    let report = sandbox.call(&["test", "x.cmd", "--bless"]).exits(1).stdout;
    assert!(report.contains(REFUSAL), "{report}");
    assert_eq!(sandbox.contents(), before);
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
