//! The file store opens every format it has had, and a save never leaves it half written.

use crate::sandbox::{Sandbox, own};

pub fn saved() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run("inv add rope; car add 1998 Ford Ka Red 8YY 900; save").prints("").quietly();
    sandbox
}

/// Returns the records of a store file without its heading, whatever their layout. The cars are in
/// the order of their ids.
pub fn records(file: &str) -> toml::Table {
    let mut tables: toml::Table = file.parse().unwrap();
    tables.retain(|name, value| name != "end" && (value.is_table() || value.is_array()));
    if let Some(cars) = tables.get_mut("cars").and_then(|cars| cars.as_array_mut()) {
        cars.sort_by_key(|car| car["id"].as_str().map(String::from));
    }
    tables
}

/// Checks the state that each file in `tests/data/format-1` holds.
pub fn assert_format_1(sandbox: &Sandbox) {
    let show = "inv show | to csv; car list | to csv; (car show 007).Notes; car sold | to csv; game moves | join ' '; game legal | count";
    sandbox
        .run(show)
        .prints(&std::fs::read_to_string(own("tests/data/format-1/shown.txt")).unwrap());
}

/// Returns the file's `records`, without the two fields that migration adds to a sale of format 1.
pub fn records_of_format_1(file: &str) -> toml::Table {
    let is_added = |line: &&str| line.starts_with("sale_id = ") || line.starts_with("imported = ");
    records(&Vec::from_iter(file.lines().filter(|line| !is_added(line))).join("\n"))
}

#[test]
fn format_1_is_read_as_it_is_and_migrated_by_the_first_save() {
    let fixture = std::fs::read_to_string(own("tests/data/format-1/oddlot.toml")).unwrap();
    let sandbox = Sandbox::new().with("oddlot.toml", &fixture);
    assert_format_1(&sandbox);
    sandbox.run("car history | count").prints("0");
    assert_eq!(sandbox.files(), ["oddlot.toml"]);
    std::fs::create_dir(sandbox.path("oddlot.toml.tmp")).unwrap();
    sandbox.run("save").fails("cannot save");
    assert_eq!(sandbox.read("oddlot.toml"), fixture);
    std::fs::remove_dir(sandbox.path("oddlot.toml.tmp")).unwrap();
    sandbox.run("inv add x; save; inv remove x; save").exits(0);
    assert_eq!(records_of_format_1(&sandbox.read("oddlot.toml")), records(&fixture));
    assert_eq!(sandbox.read("oddlot.toml.v1"), fixture);
    sandbox.write("oddlot.toml", "version = 1");
    sandbox.run("save").exits(0);
    assert_eq!(
        [sandbox.read("oddlot.toml.v1"), sandbox.read("oddlot.toml.v1.2")],
        [&fixture, "version = 1"]
    );
}

/// Checks the state that each file in `tests/data/format-2` holds.
pub fn assert_format_2(sandbox: &Sandbox) {
    let show =
        "dealer show | to json; inv show --bag ann | to csv; inv total; car list --all | to csv
        car sold --all | to csv; car expenses | to csv; game moves | join ' '
        car payments | to csv; car report owed | to csv; customer list | to csv; car books 2026-05 | to csv";
    sandbox
        .run(show)
        .prints(&std::fs::read_to_string(own("tests/data/format-2/shown.txt")).unwrap());
}

/// Checks the state of the files of format 3, which adds data, a closed month, a cancelled sale,
/// and a stock number that has left the lot.
pub fn assert_format_3(sandbox: &Sandbox) {
    let show =
        "data list | to json; car list --all | to csv; car sold --all | to csv
        car payments | to csv; customer list | to csv; car books 2026-05 --location North | to csv
        expect-error closed { car set 1001 --cost 1 }; car buy V9 1 --year 2000 --make A --model B; (car show V9).stock; undo";
    sandbox
        .run(show)
        .prints(&std::fs::read_to_string(own("tests/data/format-3/shown.txt")).unwrap());
}

/// Checks the state of the files of format 4, which adds namesakes, an adjustment, a bounced check,
/// a correction that was posted later, and a trade-in that outlived its deal.
pub fn assert_format_4(sandbox: &Sandbox) {
    let show = "data list | to json; car list --all | to csv; car sold --all | to csv; car payments | to csv
        car adjustments | to csv; customer list | to csv; car report owed | to csv
        [(car books 2026-04), (car books 2026-05)] | to csv; (dealer show).currency";
    sandbox
        .run(show)
        .prints(&std::fs::read_to_string(own("tests/data/format-4/shown.txt")).unwrap());
}

fn with_fixture(version: u8) -> Sandbox {
    let sandbox = Sandbox::new();
    for name in ["oddlot.toml", "oddlot.toml.history"] {
        sandbox.write(
            name,
            std::fs::read(own(&format!("tests/data/format-{version}/{name}"))).unwrap(),
        );
    }
    sandbox
}

#[test]
fn format_4_opens_whole_and_is_written_back_the_same() {
    let sandbox = with_fixture(4);
    let fixture = sandbox.read("oddlot.toml");
    assert_format_4(&sandbox);
    sandbox.run("store copy oddlot.toml copy.toml; store check").exits(0);
    assert_eq!(records(&sandbox.read("copy.toml")), records(&fixture));
}

#[test]
fn formats_2_and_3_open_whole_and_are_migrated_by_the_first_save() {
    for (version, assert_format) in [(2, assert_format_2 as fn(&_)), (3, assert_format_3)] {
        let sandbox = with_fixture(version);
        let old = sandbox.read("oddlot.toml");
        let history = || sandbox.run("car history | to csv").exits(0).stdout;
        let before = history();
        assert_format(&sandbox);
        sandbox.run("save; store check").exits(0);
        assert!(sandbox.read("oddlot.toml").contains("\nversion = 4\n"));
        assert_format(&sandbox);
        assert_eq!((history(), sandbox.read(&format!("oddlot.toml.v{version}"))), (before, old));
    }
}

#[test]
fn a_puzzle_of_format_2_opens() {
    let puzzle = std::fs::read(own("tests/data/format-2/puzzle.toml")).unwrap();
    let sandbox = Sandbox::new().with("oddlot.toml", puzzle);
    let review = "6. Dandelions plant a1   1 empty  lost 1, and threw the win away; best: e2\n\
                  Points lost: dandelions 1, wind 0.";
    sandbox.run("game plant a1; game review").prints(review).says("Wrong: a1 loses to");
}

#[test]
fn unsaved_work_of_each_format_is_restored() {
    assert_format_1(&restored("tests/data/format-1/unsaved.json"));
    assert_format_2(&restored("tests/data/format-2/unsaved.json"));
    assert_format_3(&restored("tests/data/format-3/unsaved.json"));
    assert_format_4(&restored("tests/data/format-4/unsaved.json"));
}

fn restored(fixture: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    // A failed save keeps the unsaved work, which reveals the folder for this store's files.
    std::fs::create_dir(sandbox.path("oddlot.toml.tmp")).unwrap();
    sandbox.pipe(&["menu"], "a\n1998\nFord\nKa\nRed\nV1\n1\ns\n").exits(1);
    std::fs::remove_dir(sandbox.path("oddlot.toml.tmp")).unwrap();
    let mut files =
        sandbox.home().join("unsaved").read_dir().unwrap().map(|file| file.unwrap().path());
    let file = files.find(|file| file.extension().unwrap() == "json").unwrap();
    std::fs::copy(own(fixture), file).unwrap();
    sandbox.pipe(&["menu"], "y\ns\nq\n").exits(0);
    sandbox
}

#[test]
fn nothing_is_written_without_save() {
    let empty = Sandbox::new();
    empty.run("inv add rope").prints("").quietly();
    assert!(empty.files().is_empty());
    let sandbox = saved();
    for change in
        ["inv add rope", "car set 8YY --price 1; exit", "data set hp 1", "dealer set --name A"]
    {
        sandbox.run(change).fails("not saved").says("`scratch`").says("`reload --discard`");
    }
    sandbox.pipe(&[], "car sell 8YY 1\n").fails("not saved");
    sandbox.run("inv add rope; exit 3").exits(3);
    sandbox.run("game new").exits(0).says("not saved");
    for cured in
        ["scratch; inv add rope", "inv add rope; reload --discard", "inv add x; inv remove x"]
    {
        sandbox.run(cured).exits(0).quietly();
    }
    sandbox.run("inv add rope; undo; inv total").prints("1").quietly();
}

#[test]
fn a_damaged_store_is_reported_with_its_line_and_never_overwritten() {
    for (from, to, message) in [
        ("count = 1", "count = ", "oddlot.toml:7:"),
        ("count = 1", "count = -1", "oddlot.toml:7:"),
        ("color =", "colr =", "colr"),
        ("[[cars]]", "[[car]]", "oddlot.toml:9:"),
        ("version = 4", "version = 5\nfuture = true", "newer"),
        ("version = 4", "", "version = 4"),
        ("price = 900", "sold_for = 'much'", "`much` is not a price"),
        ("price = 900", "buyer = 'Ann'", "sold_for"),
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
#[ignore = "slow"]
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
    sandbox.run("car move 8YY North; save").exits(0);
    assert_eq!(["oddlot.toml", "oddlot.toml.bak", "oddlot.toml.history"].map(mode), [0o600; 3]);
    // On NFS, only someone who may write the lock file can lock it.
    assert_eq!(mode("oddlot.toml.lock"), 0o666);
    set_mode(0o400);
    sandbox.run("inv total; inv add rope; save").fails("read-only").shows("2");
}

/// A limit on the size of files fails a write half way, as a full disk does.
#[cfg(unix)]
#[test]
fn a_write_that_fails_half_way_leaves_the_store_whole() {
    let sandbox = saved();
    let before = sandbox.read("oddlot.toml");
    let files = sandbox.files();
    let script = "for i in 1..999 { inv add item$i }; try { save } catch e { echo $e }; inv total; reload --discard";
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

#[test]
fn an_emptied_file_is_damaged_and_nothing_is_written() {
    let sandbox = saved();
    let mut talk = sandbox.talk(&[]);
    talk.expect("car total", "900");
    let files = sandbox.files();
    sandbox.write("oddlot.toml", "");
    talk.expect_error("inv add y; save", &["damaged"]);
    assert_eq!((sandbox.read("oddlot.toml"), sandbox.files()), (String::new(), files));
    std::fs::remove_file(sandbox.path("oddlot.toml")).unwrap();
    talk.expect_error("save", &["missing", "save --copy"]);
    talk.say("save --copy kept.toml");
    sandbox.run("store copy kept.toml oddlot.toml --replace").exits(0);
    sandbox.run("car total; inv total; car history | count").prints("900\n2\n1").quietly();
    Sandbox::new().with("oddlot.toml", "").run("inv add rope; save; inv total").prints("1");
}

#[test]
fn a_bare_value_in_the_file_is_taken_as_it_was_typed() {
    let store =
        |keys: &str| Sandbox::new().with("oddlot.toml", format!("version = 1\n[[cars]]\n{keys}"));
    store("vin = 1E5\nstock = 1.10\nprice = 8_990.50\nextra.Doors = 4\nextra.Engine = 2.0")
        .run("save; let car = (car show 1E5); [$car.vin, $car.stock, $car.price, $car.Doors, $car.Engine] | to json")
        .prints(r#"["1E5","1.10",8990.50,"4","2.0"]"#);
    store("vin = 'V1'\nprice = 8.990").run("car total").fails("`8.990`").says("oddlot.toml:4:");
}

#[test]
fn a_large_file_is_read_in_parts_whatever_its_text_holds() {
    let note = "\\n[[cars]]\\n".repeat(20_000).replace("\\n", "\n");
    let cars: String = (0..3000).map(|n| format!("[[cars]]\nvin = 'V{n}'\nprice = 1\n")).collect();
    let store = format!("version = 2\n[[cars]]\nvin = 'A'\nextra.Note = '''x{note}x'''\n{cars}");
    let utf16: Vec<_> =
        format!("\u{feff}{store}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let sandbox = Sandbox::new().with("oddlot.toml", utf16);
    for _ in 0..2 {
        let show = "save; car list | count; length (car show A).Note";
        sandbox.run(&format!("inv add rope; {show}")).prints(&format!("3001\n{}", note.len() + 2));
    }
    let line = store.lines().count() + 1;
    sandbox.write("oddlot.toml", store + "year = 5");
    sandbox.run("car total").fails(&format!("oddlot.toml:{line}:"));
}

const RESTORE: &str = "store copy oddlot.toml.bak oddlot.toml --replace";

/// Runs `script` under a growing limit on the size of files, until it succeeds. A write past the
/// limit fails, or ends the program if `kills` is set. `check` is called after each failed run.
#[cfg(unix)]
fn with_growing_room(sandbox: &Sandbox, script: &str, kills: bool, check: impl Fn()) {
    let trap = if kills { "" } else { "trap '' XFSZ;" };
    for blocks in 0..100 {
        let mut shell = sandbox.wrapper("sh");
        shell.args(["-c", &format!("{trap} ulimit -c 0; ulimit -f {blocks}; exec \"$@\""), "sh"]);
        shell.args([env!("CARGO_BIN_EXE_oddlot"), "-c", script]);
        match sandbox.write_input(shell, b"").status {
            Some(0) => return assert_ne!(blocks, 0),
            status => assert_eq!(status, (!kills).then_some(1)),
        }
        check();
    }
    panic!("`{script}` never succeeded");
}

/// The backup is smaller than the store, and the history is larger, so that each of the three
/// writes of a restore is in turn the first to run out of room.
#[cfg(unix)]
fn with_long_history() -> Sandbox {
    let sandbox = saved();
    let script = "for price in 1..30 { car set 8YY --price $price; save }
        for i in 1..20 { car add 1998 Ford Ka Red \"V$i\" 1 }; save";
    sandbox.run(script).exits(0);
    sandbox
}

#[cfg(unix)]
#[test]
fn a_save_or_restore_that_fails_leaves_every_file_as_it_was() {
    for (script, cars) in [(RESTORE, "1"), ("car remove V1; save", "20")] {
        let sandbox = with_long_history();
        let (before, store) = (sandbox.contents(), sandbox.read("oddlot.toml"));
        with_growing_room(&sandbox, script, false, || assert!(sandbox.contents() == before));
        sandbox.run("car list | count").prints(cars);
        assert_eq!(sandbox.read("oddlot.toml.bak"), store);
    }
}

#[cfg(unix)]
#[test]
fn a_restore_that_is_killed_keeps_its_source() {
    let sandbox = with_long_history();
    let (files, read) =
        (sandbox.files(), || ["oddlot.toml", "oddlot.toml.bak"].map(|it| sandbox.read(it)));
    let before = read();
    let history = sandbox.read("oddlot.toml.history");
    with_growing_room(&sandbox, RESTORE, true, || {
        assert_eq!(read(), before);
        sandbox.run("car history | count").prints("51").quietly();
        // Rows of a killed save do not count, but they would use up the next run's room.
        sandbox.write("oddlot.toml.history", &history);
    });
    sandbox.run("car list | count").prints("1");
    sandbox.run("store check").exits(0);
    assert_eq!((&read()[1], sandbox.files()), (&before[0], files));
}

#[test]
fn a_backup_that_a_killed_save_left_behind_is_brought_up_to_date() {
    let sandbox = saved();
    let oldest = sandbox.read("oddlot.toml");
    sandbox.run("inv add rope; save; inv add rope; save").exits(0);
    // Leave the files as a kill would, after the store is renamed but before the backup is.
    std::fs::rename(sandbox.path("oddlot.toml.bak"), sandbox.path("oddlot.toml.bak.next")).unwrap();
    sandbox.write("oddlot.toml.bak", oldest);
    sandbox.run(&format!("{RESTORE}; inv total")).prints("2");
    sandbox.call(&["--store", "oddlot.toml.bak", "-c", "inv total"]).prints("3");
}

#[test]
fn a_copy_keeps_a_source_whose_name_a_save_uses() {
    let sandbox = saved();
    std::fs::copy(sandbox.path("oddlot.toml"), sandbox.path("b.toml.new")).unwrap();
    sandbox.run("store copy b.toml.new b.toml").exits(0);
    assert_eq!(sandbox.read("b.toml.new"), sandbox.read("oddlot.toml"));
    std::fs::copy(sandbox.path("oddlot.toml"), sandbox.path("c.toml.tmp")).unwrap();
    sandbox.run("store copy c.toml.tmp c.toml").fails("another name");
    assert_eq!(sandbox.read("c.toml.tmp"), sandbox.read("oddlot.toml"));
}

#[test]
fn a_script_that_never_uses_the_state_does_not_read_the_store() {
    let sandbox = Sandbox::new().with("oddlot.toml", "not a store");
    sandbox
        .run("echo 1; warn two; [1] | write a.json; open a.json; scratch; inv total")
        .prints("1\n1\n0");
    sandbox.run("echo 1; inv total").exits(1).shows("1").says("oddlot.toml");
}
