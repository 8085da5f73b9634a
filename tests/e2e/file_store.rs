use crate::sandbox::{Sandbox, own};

fn saved() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run("inv add rope; car add 1998 Ford Ka Red 8YY 900; save").prints("").quietly();
    sandbox
}

/// Checks the state that each file in `tests/data/format-1` holds.
pub fn assert_format_1(sandbox: &Sandbox) {
    let show = "inv show | to csv; car list | to csv; (car show 007).Notes; car sold | to csv; game moves | join ' '; game legal | count";
    sandbox
        .run(show)
        .prints(&std::fs::read_to_string(own("tests/data/format-1/shown.txt")).unwrap());
}

#[test]
fn format_1_opens_whole_and_is_written_back_the_same() {
    let fixture = std::fs::read_to_string(own("tests/data/format-1/oddlot.toml")).unwrap();
    let sandbox = Sandbox::new().with("oddlot.toml", &fixture);
    assert_format_1(&sandbox);
    sandbox.run("inv add x; save; inv remove x; save").exits(0);
    assert_eq!(sandbox.read("oddlot.toml"), fixture);
}

#[test]
fn unsaved_work_of_format_1_is_restored() {
    let sandbox = Sandbox::new();
    // Work whose save failed is kept, which shows where this store's files go.
    std::fs::create_dir(sandbox.path("oddlot.toml.tmp")).unwrap();
    sandbox.pipe(&["menu"], "a\n1998\nFord\nKa\nRed\nV1\n1\ns\n").exits(1);
    std::fs::remove_dir(sandbox.path("oddlot.toml.tmp")).unwrap();
    let mut files =
        sandbox.home().join("unsaved").read_dir().unwrap().map(|file| file.unwrap().path());
    let file = files.find(|file| file.extension().unwrap() == "json").unwrap();
    std::fs::copy(own("tests/data/format-1/unsaved.json"), file).unwrap();
    sandbox.pipe(&["menu"], "y\ns\nq\n").exits(0);
    assert_format_1(&sandbox);
}

#[test]
fn nothing_is_written_without_save() {
    let empty = Sandbox::new();
    empty.run("inv add rope").prints("").quietly();
    assert!(empty.files().is_empty());
    let sandbox = saved();
    assert_eq!(sandbox.run("inv add rope").exits(0).says("not saved").stderr.lines().count(), 1);
    sandbox.run("inv add rope; undo; inv total").prints("1").quietly();
}

#[test]
fn a_damaged_store_is_reported_with_its_line_and_never_overwritten() {
    for (from, to, message) in [
        ("count = 1", "count = ", "oddlot.toml:6:"),
        ("count = 1", "count = -1", "oddlot.toml:6:"),
        ("color =", "colr =", "colr"),
        ("[[cars]]", "[[car]]", "oddlot.toml:8:"),
        ("version = 1", "version = 2\nfuture = true", "newer"),
        ("version = 1", "", "version = 1"),
    ] {
        let sandbox = saved();
        let mut open = sandbox.talk(&[]);
        open.expect("inv add torch", "");
        let damaged = sandbox.read("oddlot.toml").replace(from, to);
        sandbox.write("oddlot.toml", &damaged);
        sandbox.run("save").fails(message);
        open.expect_error("save", &[message]);
        open.expect("inv total", "2");
        assert_eq!(sandbox.read("oddlot.toml"), damaged);
    }
}

#[test]
fn a_person_can_add_a_car_to_the_file() {
    let sandbox = saved();
    let added = "\r\n[[cars]]\r\nvin = \"9ZZ\"\r\nprice = 99.5\r\nacquired = 2026-05-31\r\n";
    sandbox.write("oddlot.toml", format!("\u{feff}{}{added}", sandbox.read("oddlot.toml")));
    sandbox.run("car total; (car show 9ZZ).days").prints("999.50\n1");
}

#[test]
fn a_save_keeps_the_previous_version() {
    let sandbox = saved();
    let first = sandbox.read("oddlot.toml");
    sandbox.run("inv clear; save; save").exits(0);
    assert_eq!(sandbox.read("oddlot.toml.bak"), first);
    sandbox.write("oddlot.toml", "");
    sandbox.run("inv total").fails("oddlot.toml.bak");
}

#[test]
fn a_save_that_cannot_write_keeps_the_work() {
    let sandbox = saved();
    let mut talk = sandbox.talk(&["--autosave"]);
    std::fs::create_dir(sandbox.path("oddlot.toml.tmp")).unwrap();
    talk.expect_error("inv add rope", &["cannot save", "still in memory"]);
    sandbox
        .call(&["--autosave", "--keep-going", "-c", "if true { inv add x; exit }; echo after"])
        .fails("cannot save")
        .shows("");
    std::fs::remove_dir(sandbox.path("oddlot.toml.tmp")).unwrap();
    talk.expect("save", "");
    sandbox.run("inv total").prints("2");
}

#[test]
fn the_wait_for_the_lock_is_bounded() {
    let sandbox = saved();
    let lock = std::fs::File::open(sandbox.path("oddlot.toml.lock")).unwrap();
    lock.lock().unwrap();
    sandbox.run("inv total; inv add rope; save").fails("held the lock").shows("1");
}

#[cfg(unix)]
#[test]
fn a_save_follows_a_link_and_keeps_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let sandbox = saved();
    let mode = |name| sandbox.path(name).metadata().unwrap().permissions().mode() & 0o777;
    let set_mode = |mode| {
        std::fs::set_permissions(sandbox.path("oddlot.toml"), PermissionsExt::from_mode(mode))
            .unwrap()
    };
    set_mode(0o600);
    symlink("oddlot.toml", sandbox.path("link.toml")).unwrap();
    sandbox.call(&["--store", "link.toml", "-c", "inv add rope; save"]).exits(0);
    assert!(sandbox.path("link.toml").is_symlink());
    assert_eq!([mode("oddlot.toml"), mode("oddlot.toml.bak")], [0o600; 2]);
    set_mode(0o400);
    sandbox.run("inv total; inv add rope; save").fails("read-only").shows("2");
}

/// A limit on the size of files fails a write half way, as a full disk does.
#[cfg(unix)]
#[test]
fn a_write_that_fails_half_way_leaves_the_store_whole() {
    let sandbox = saved();
    let (before, files) = (sandbox.read("oddlot.toml"), sandbox.files());
    let script = "for i in 1..999 { inv add item$i }; try { save } catch e { echo $e }; inv total";
    let mut shell = sandbox.wrapper("sh");
    shell.args([
        "-c",
        "trap '' XFSZ; ulimit -f 2; exec \"$@\"",
        "sh",
        env!("CARGO_BIN_EXE_oddlot"),
        "-c",
        script,
    ]);
    let printed = sandbox.write_input(shell, b"").exits(0).stdout;
    assert!(printed.starts_with("cannot save") && printed.ends_with("\n1000\n"), "{printed}");
    assert_eq!((sandbox.read("oddlot.toml"), sandbox.files()), (before, files));
}
