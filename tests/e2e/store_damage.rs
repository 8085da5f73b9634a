//! A file store is refused unless it is whole and current.

use crate::file_store::saved;
use crate::sandbox::Sandbox;

const RESTORE: &str = "store copy oddlot.toml.bak oddlot.toml --replace";

fn saved_twice() -> Sandbox {
    let sandbox = saved();
    sandbox.run("car set 8YY --price 850; save").exits(0);
    sandbox
}

#[test]
fn every_cut_is_refused_or_reads_the_same() {
    let sandbox = saved();
    sandbox
        .run("car set 8YY --cost 5000 --detail \"Note=a\\n[end]\\nb\"; car expense 8YY 5 x; save")
        .exits(0);
    let path = sandbox.path("oddlot.toml");
    let whole = std::fs::read(&path).unwrap();
    // Only a comment follows the `[end]` table, so a file that is cut after `[end]` still opens.
    let end = String::from_utf8_lossy(&whole).rfind("[end]").unwrap() + "[end]".len();
    for length in 0..=whole.len() {
        std::fs::write(&path, &whole[..length]).unwrap();
        let opened = oddlot::Oddlot::open(path.to_str().unwrap(), std::io::sink());
        assert_eq!(opened.is_ok(), length >= end, "{length}");
    }
}

#[test]
fn a_missing_store_is_not_taken_for_a_new_one() {
    let sandbox = saved_twice();
    std::fs::remove_file(sandbox.path("oddlot.toml")).unwrap();
    let files = sandbox.files();
    for script in ["inv add rope; save", "car total", "status", "store check"] {
        sandbox.run(script).fails("it is missing").says(RESTORE).says("start afresh");
    }
    assert_eq!(sandbox.files(), files);
    sandbox.run(&format!("{RESTORE}; car total")).prints("900");
    sandbox.run("store check").exits(0);
}

#[test]
fn a_first_save_that_was_killed_leaves_no_lost_store() {
    let sandbox = saved();
    std::fs::rename(sandbox.path("oddlot.toml"), sandbox.path("oddlot.toml.tmp")).unwrap();
    sandbox.run("car total").fails("oddlot.toml.history");
    sandbox.write("oddlot.toml.new", "");
    sandbox.run("inv add gem; save; car history | count").prints("0").quietly();
    assert_eq!(sandbox.files(), ["oddlot.toml", "oddlot.toml.history", "oddlot.toml.lock"]);
}

#[test]
fn a_damaged_store_is_restored_and_kept_aside() {
    let sandbox = saved_twice();
    sandbox.run("store copy oddlot.toml b.toml").exits(0);
    let backup = sandbox.read("oddlot.toml.bak");
    let damaged = sandbox.read("oddlot.toml") + "[[cars\n";
    sandbox.write("oddlot.toml", &damaged);
    sandbox.run("store copy b.toml oddlot.toml").fails("cannot open");
    sandbox.run("store copy b.toml oddlot.toml --replace").exits(0).says("oddlot.toml.damaged");
    assert_eq!(
        [sandbox.read("oddlot.toml.damaged"), sandbox.read("oddlot.toml.bak")],
        [damaged, backup]
    );
    sandbox.run("car total; car history | count").prints("850\n2").quietly();
}

#[test]
fn a_running_program_notices_an_older_copy() {
    let sandbox = saved();
    let older = sandbox.read("oddlot.toml");
    let mut talk = sandbox.talk(&[]);
    talk.expect("car sell 8YY 800; save", "");
    sandbox.write("oddlot.toml", older);
    talk.expect_error("inv add gem; save", &["gone back"]);
    sandbox.run("inv add a; save").fails("an old copy has been written over it");
    talk.expect_error("save --mine", &["gone back", "save --copy"]);
    talk.say("save --copy kept.toml");
    sandbox.run("store copy kept.toml oddlot.toml --replace; car sold | get price").prints("800");
}

#[test]
fn a_gap_in_the_history_hides_nothing_else() {
    let prices = "car history | where field == 'price' | get new";
    // The history has a line for each save, and then a line for that save's row. `place` counts
    // lines from 0.
    for (place, is_deleted, left) in
        [(3, false, "2\n3"), (2, false, "1\n2\n3"), (5, true, "1\n3"), (6, true, "1\n2\n3")]
    {
        let sandbox = saved();
        sandbox.run("for price in 1..3 { car set 8YY --price $price; save }").exits(0);
        let history = sandbox.read("oddlot.toml.history");
        let mut lines: Vec<_> = history.lines().collect();
        let is_counted = |it: &usize| !lines[*it].is_empty() && !lines[*it].contains("\"stored\"");
        let line = (0..lines.len()).filter(is_counted).nth(place).unwrap();
        lines[line] = if is_deleted { "" } else { &lines[line][..20] };
        sandbox.write("oddlot.toml.history", lines.join("\n"));
        sandbox.run(prices).prints(left).says("part of the history is missing");
        sandbox.run("store check").fails("part of the history is missing");
        sandbox.run("store copy oddlot.toml b.toml").exits(0).says("missing");
        sandbox.call(&["--store", "b.toml", "-c", prices]).prints(left).quietly();
    }
    let sandbox = saved_twice();
    let behind = sandbox.read("oddlot.toml.history");
    sandbox.run("car set 8YY --price 1; save").exits(0);
    sandbox.write("oddlot.toml.history", behind);
    sandbox.run(prices).prints("850").says("missing");
    sandbox.run(&format!("car set 8YY --price 2; save; {prices}")).prints("850\n2").says("missing");
}

#[test]
fn check_finds_what_no_command_could_have_made() {
    let sandbox = saved();
    sandbox.run("car sell 8YY 800 --trade T1 --allowance 5; save").exits(0);
    sandbox.run("store check").prints("The store is intact: 1 item, 2 cars and 6 rows of history.");
    let store = sandbox.read("oddlot.toml");
    sandbox.write("oddlot.toml", store.replace("trade_id", "# ").replace("allowance", "# "));
    sandbox.run("store check").fails("2 problems").says("the trade-in of no sale");
}

/// Makes a store in which a closed month has a sold car with an expense.
fn with_a_closed_month() -> Sandbox {
    let sandbox = Sandbox::new();
    let month = "car buy AAA111 5000 --year 2010 --make F --model K --on 2026-04-01
        car expense AAA111 40 fuel --on 2026-04-02; car sell AAA111 7000 --buyer Ann --on 2026-04-03
        let april = (car books 2026-04 --close); save";
    sandbox.run(month).exits(0);
    sandbox
}

#[test]
fn check_finds_a_slip_of_the_editor() {
    for (from, to, problem) in [
        ("[[cars.expenses]]\n", "", "cannot open the store"),
        ("\nhistory =", "\n# history =", "lacks the line that ties it to"),
        ("cost = 5000", "cost = 4000", "2026-04 is closed, but its figures have changed"),
    ] {
        let sandbox = with_a_closed_month();
        sandbox.write("oddlot.toml", sandbox.read("oddlot.toml").replace(from, to));
        sandbox.run("store check").fails(problem);
    }
}

#[test]
fn a_stale_copy_is_refused_until_the_user_accepts_it() {
    let sandbox = with_a_closed_month();
    let stale = sandbox.read("oddlot.toml");
    sandbox.run("car pay AAA111 100; save").exits(0);
    sandbox.write("oddlot.toml", stale);
    let cure = "store copy oddlot.toml oddlot.toml --replace";
    for script in ["store check", "car payments"] {
        sandbox.run(script).fails("an old copy has been written over it").says(cure);
    }
    sandbox.run(cure).exits(0);
    sandbox.run("car payments | count").prints("0");
    sandbox.run("store check").exits(0);
}

#[test]
fn no_writer_replaces_a_file_of_the_store() {
    let sandbox = saved_twice().with("x.cmd", "echo 1");
    let read = || {
        ["", ".bak", ".history", ".lock"]
            .map(|ending| sandbox.read(&format!("oddlot.toml{ending}")))
    };
    let before = read();
    for file in [
        "oddlot.toml",
        "./oddlot.toml.bak",
        "oddlot.toml.history",
        "oddlot.toml.lock",
        "oddlot.toml.v2",
    ] {
        sandbox.call(&["test", "x.cmd", "--junit", file]).fails("the store");
        sandbox.run(&format!("'text' | write {file}")).fails("the store");
    }
    sandbox.run("store copy oddlot.toml oddlot.toml.history --replace").fails("own files");
    assert_eq!(read(), before);
}
