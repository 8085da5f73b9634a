//! The store copes with the ways in which Windows locks and names files.

use crate::file_store::saved;
use crate::sandbox::Sandbox;
use std::fs::File;
use std::os::windows::fs::OpenOptionsExt;
use std::{thread, time::Duration};

/// Opens a file as Excel or a virus scanner does, so that other programs can only read it.
fn hold(sandbox: &Sandbox, name: &str) -> File {
    const FILE_SHARE_READ: u32 = 1;
    File::options().read(true).share_mode(FILE_SHARE_READ).open(sandbox.path(name)).unwrap()
}

#[test]
fn a_save_waits_for_a_file_that_is_open_for_a_moment() {
    let sandbox = saved();
    let mut talk = sandbox.talk(&[]);
    talk.expect("inv add rope", "");
    let held = hold(&sandbox, "oddlot.toml");
    thread::scope(|scope| {
        let save = scope.spawn(|| talk.expect("save", ""));
        // The copy for the backup is made just before the store is replaced.
        while !sandbox.path("oddlot.toml.bak.next").exists() && !save.is_finished() {
            thread::sleep(Duration::from_millis(5));
        }
        thread::sleep(Duration::from_millis(300));
        drop(held);
    });
    sandbox.run("inv total").prints("2");
}

#[test]
fn a_file_that_stays_open_is_left_whole_and_the_work_is_kept() {
    let sandbox = saved().with("lot.csv", "old");
    let store = sandbox.read("oddlot.toml");
    let held = ["oddlot.toml", "lot.csv"].map(|name| hold(&sandbox, name));
    let mut talk = sandbox.talk(&[]);
    talk.expect_error("car move 8YY North; save", &["cannot save", "in use"]);
    talk.expect_error("car export lot.csv", &["cannot write", "in use"]);
    talk.expect_error("'a' | write lot.csv --append", &["cannot write", "in use"]);
    assert_eq!([sandbox.read("oddlot.toml"), sandbox.read("lot.csv")], [&store, "old"]);
    assert!(!sandbox.files().iter().any(|name| name.ends_with(".tmp")));
    drop(held);
    talk.expect("save", "");
    sandbox.run("car list | get location; car history | count").prints("North\n2");
}

#[test]
fn a_read_only_store_is_not_replaced() {
    let sandbox = saved();
    let mut permissions = sandbox.path("oddlot.toml").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(sandbox.path("oddlot.toml"), permissions).unwrap();
    sandbox.run("inv add rope; save").fails("read-only");
    sandbox.run("inv total").prints("1");
}

#[test]
fn the_store_is_known_by_any_spelling_of_its_name() {
    let sandbox = saved();
    for name in ["ODDLOT.TOML", "Oddlot.Toml.History", r".\oddlot.toml", "oddlot.toml."] {
        sandbox.run(&format!("'a' | write '{name}'")).fails("this file is the store");
    }
    sandbox.call(&["--store", "ODDLOT.TOML", "-c", "inv add rope; save"]).exits(0);
    assert!(sandbox.files().iter().all(|name| name.starts_with("oddlot.toml")));
    sandbox.run("inv total").prints("2");
}

#[test]
fn the_null_device_takes_anything() {
    let sandbox = Sandbox::new();
    sandbox.run("'a' | write NUL; 'a' | write NUL --append").prints("");
    assert!(sandbox.files().is_empty());
}
