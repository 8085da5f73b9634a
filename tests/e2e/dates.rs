//! Dates and times of day are values that scripts parse, compare and calculate with.

use crate::dealership::A;
use crate::fixtures::{each_fails, each_prints};
use crate::sandbox::{Sandbox, own, run};

#[test]
fn times_with_offsets_compare_as_instants_and_keep_their_offsets() {
    for (script, printed) in [
        (
            r#""t\n2026-05-01T23:30:00-05:00" | from csv | where t > "2026-05-02T01:00:00Z" | to csv"#,
            "t\n2026-05-01T23:30:00-05:00",
        ),
        (
            r#""t\n2026-11-01T01:30:00-04:00\n2026-11-01T01:10:00-05:00" | from csv | max t"#,
            "2026-11-01T01:10:00-05:00",
        ),
        (
            r#""t\n2026-05-01T10:00:00Z" | from csv | lookup [{t: "2026-05-01T12:00+02"}] t --only matched | count"#,
            "1",
        ),
        (
            r#""t\n5/13/2026 9:30 PM EST\n5/14/2026 1:00 GMT+0530" | from csv | sort t | get t"#,
            "2026-05-14T01:00:00+05:30\n2026-05-13T21:30:00-05:00",
        ),
        ("2026-05-01T23:30:00-05:00 == 2026-05-01", "true"),
        ("2026-05-31T23:30:00-05:00 < 2026-06", "true"),
        (
            "[2026-05-02, 2026-05-02T09:00Z, 2026-05-01T23:30-05:00, 2026-05-01, 2026-05] | sort",
            "2026-05\n2026-05-01\n2026-05-01T23:30-05:00\n2026-05-02\n2026-05-02T09:00Z",
        ),
    ] {
        run(script).prints(printed);
    }
    let both = "let l = ['2026-05-01T10:00:00Z', '2026-05-01 10:00:00']";
    for mixing in [
        "$l.0 == $l.1",
        "$l.0 < $l.1",
        "$l.0 in [$l.1]",
        "$l | sort",
        "$l | max",
        "$l | uniq",
        "date diff $l.0 $l.1",
        "[{t: $l.0}] | lookup [{t: $l.1}] t",
    ] {
        run(&format!("{both}; {mixing}")).fails("`date zone`");
    }
}

#[test]
fn a_date_serves_as_its_text() {
    let script = r#"let d = ("d\n1/31/2026" | from csv).0.d
        echo (type $d) (slice $d 0 3) ($d + "!") ("on " + $d) ($d =~ '-01-') ($d == "2026-01-31") (length $d)
        echo ("2026" in $d) ($d >= "2026") ($d < 2026-02-30) (split $d -) (replace $d - /) "$d.csv"
        let seen = {}; $seen.$d = 1; echo $seen ($d in $seen) (get $seen $d)"#;
    run(script).prints(
        "date 2026 2026-01-31! on 2026-01-31 true true 10\n\
         true true true [\"2026\", \"01\", \"31\"] 2026/01/31 2026-01-31.csv\n{2026-01-31: 1} true 1",
    );
}

#[test]
fn dates_go_through_every_format_and_the_store() {
    let table = "[{d: 2026-01-31, t: 2026-01-31T08:00:00.50Z, n: (date parse '2026-01-31 08:00:01'), m: 2026-01, \
                 c: 9:05, x: 2026-01-31T08:00+0530, old: 1850-03-04}]";
    let shown =
        "def shown(t) { return ($t.0 | pairs | with value \"$(type value) $(value)\" | to csv) }";
    let sandbox = Sandbox::new();
    for back in ["a.csv", "a.tsv", "a.json", "a.jsonl", "a.xlsx"]
        .map(|file| format!("$t | write {file}; let back = (open {file})"))
        .into_iter()
        .chain([
            "$t | write a.toml; let back = (open a.toml).rows".into(),
            "data set t $t; save; reload; let back = (data get t)".into(),
        ])
    {
        sandbox
            .run(&format!("{shown}; let t = {table}; {back}; assert (shown $back) == (shown $t)"))
            .prints("");
    }
    let toml = "a = 2026-01-31 08:00:00z\nb = \"2026-01-31\"\nc = 2026-01-31\n";
    sandbox.write("b.toml", toml);
    sandbox.run("open b.toml | to toml").prints(toml.trim_end());
}

#[test]
fn the_car_commands_take_and_give_dates() {
    let script = "car add 2001 A B C V1 900 --acquired 2026-01-05T23:30:00-05:00; car sell V1 900 --on (date add 2026-01-05 30)
        let sale = (car sold).0; echo (type $sale.sold) $sale.sold $sale.days (type (car report sales).0.month)";
    run(script).prints("date 2026-02-04 30 date");
}

#[test]
fn a_year_of_two_digits_is_from_80_years_ago_to_20_ahead() {
    run(r#""d\n12-Mar-52\n01-Jun-46\n02-Jun-46\n29-Feb-00" | from csv | get d"#)
        .prints("1952-03-12\n2046-06-01\n1946-06-02\n2000-02-29");
    run("date parse 3/12/52 %m/%d/%y").prints("1952-03-12");
    Sandbox::new()
        .with("f.csv", "vin,acquired\nV1,12-Mar-52")
        .run("car import f.csv; (car list).0.acquired")
        .shows("1952-03-12");
}

#[test]
fn a_column_of_times_of_day_is_in_the_order_of_the_clock() {
    let times = r#""at\n9:05 AM\n1:15 pm\n12:00 AM\n5pm" | from csv"#;
    run(&format!("{times} | sort at | get at")).prints("00:00:00\n09:05:00\n13:15:00\n17:00:00");
    run(&format!("{times} | where at > 9:30 and at != '17:00' | with t (type at) | to csv"))
        .prints("at,t\n13:15:00,time");
    run("['9:05 AM', '1:15 PM'] | sort").fails("date parse");
    run("['9:05 AM', '1:15 PM'] | max").fails("date parse");
}

#[test]
fn arithmetic_has_units() {
    for (script, printed) in [
        ("date add '2026-01-31 08:00' 1", "2026-02-01 08:00"),
        ("date add 2024-02-29 1 --unit years", "2025-02-28"),
        ("date add 2026-01 -2 --unit months", "2025-11"),
        ("date add 2026-01-31 24 --unit hours", "2026-02-01 00:00:00"),
        ("date add 2026-01-31T23:59+01:00 61 --unit seconds", "2026-02-01T00:00:01+01:00"),
        ("date add 23:00 2 --unit hours", "01:00:00"),
        ("date diff '2026-01-31 23:00' '2026-02-01 01:00'", "1"),
        ("date diff 2026-01-31 2026-02-28 --unit months", "1"),
        ("date diff 2000-06-02 2026-06-01 --unit years", "25"),
        ("date diff 2026-03-15 2026-01-16 --unit months", "-1"),
        ("date diff 09:00 17:30 --unit hours", "8.5"),
        ("date parse 1.5 %s.%f", "1970-01-01T00:00:01.5Z"),
    ] {
        run(script).prints(printed);
    }
    run("date add 2026-01 5").fails("whole month");
    run("date add 9999-12-31 1").fails("dates run from");
    run("date add 2026-01-31 9223372036854775807 --unit hours").fails("dates run from");
    run("date parse 1/2/26 %m/%d/%Y").fails("%y");
    run("date parse 1/2/2026").fails("--dates");
}

#[test]
#[ignore = "needs Python, and the system's time zones"]
fn zones_and_arithmetic_agree_with_pythons_zoneinfo() {
    python("dates.py").prints("agreed");
}

#[test]
#[ignore = "needs Python, and the system's time zones"]
fn the_nightly_reconciliation_agrees_with_python() {
    python("reconcile.py").prints("agreed");
}

/// Runs a program of `tests/data/python`, passing it the paths of oddlot and of `scripts/`.
fn python(name: &str) -> crate::sandbox::Outcome {
    let sandbox = Sandbox::new();
    let mut python = sandbox.wrapper("python3");
    python
        .arg(own("tests/data/python").join(name))
        .arg(env!("CARGO_BIN_EXE_oddlot"))
        .arg(own("scripts"));
    sandbox.write_input(python, b"")
}

#[test]
fn no_zone_or_month_is_silently_dropped() {
    run("[{t: 2026-01-31}, {t: 2026-02-01}] | where t in 2026-01 | count").prints("1");
    run("date zone (date parse '2026-07-01 12:00 Asia/Tokyo' '%F %R %Q') UTC")
        .prints("2026-07-01T03:00:00Z");
    run("date zone '2026-07-01 12:00' GMT+2").prints("2026-07-01T12:00:00+02:00");
    run("date add 2026-05-01T10:00:00 1.5 --unit hours").prints("2026-05-01T11:30:00");
    run("date parse '2026-07-01 12:00 IST'").fails("offset");
    run("[{t: '1/31/2026'}] | lookup [{t: 2026-01-31, n: 1}] t").fails("date parse");
    run("[{t: 1769846400}] | where t == 2026-01-31").fails("%s");
    run("[{d: 2026-05-04}] | lookup [{d: 20260504, z: 1}] d").fails("date parse");
    run("[{a: 19.99}] | with n ([{b: '19.99'}] | where b == outer.a | count)").fails("number");
    run("[{a: 19.99, b: '19.99'}] | where (round a 2) != b").fails("number");
    run("[{d: 2026-05-04}] | where (date add d 1) == '5/5/2026'").fails("date parse");
    run("[{d: 2025-06-01}, {d: 2026-06-01}] | where d <= '2026' and d > '2025' | count")
        .prints("1");
    run("date parse 2026-05-01T10:00Z %FT%RZ; date parse 2026-05-01T10:00Z %FT%R%z")
        .prints("2026-05-01T10:00:00Z\n2026-05-01T10:00:00Z");
    for list in ["[$a, 2026-05-02, $b]", "[$b, $a, 2026-05-02]"] {
        run(&format!("let a = 2026-05-01T23:30-05:00; let b = 2026-05-02T01:00Z; {list} | max"))
            .prints("2026-05-02");
    }
}

#[test]
fn what_would_miss_by_an_hour_or_by_a_type_is_refused() {
    let noon = "(date zone '2026-03-08 12:00' America/New_York) --unit hours";
    run(&format!("date diff 2026-03-08 {noon}")).fails("depends on the zone");
    run(&format!("date diff (date zone 2026-03-08 America/New_York) {noon}")).prints("11");
    run("[{d: 2026-05-01}] | lookup [{d: '2026', x: 1}] d").fails("date format");
    run("[{ok: true}] | lookup [{ok: 'true', x: 1}] ok").fails("true or false");
}

#[test]
fn dates_follow_the_calendar() {
    each_prints(&[
        ("date today", "2026-06-01"),
        ("date add 2024-03-01 -1", "2024-02-29"),
        ("date diff 2026-01-01 2024-01-01", "-731"),
        ("date month 1/20/2026", "2026-01"),
        ("date month 20190524", "2019-05"),
        ("date month '2026-12-31 23:59:00'", "2026-12"),
    ]);
    each_fails(&[
        ("date add 2026-02-30 1", "not a date"),
        ("date month 1/2/2026", "may have the month"),
        ("date add 2026-01-01 9223372036854775807", "dates run from"),
        ("date add 2026-01-01 1.5", "whole days"),
    ]);
}

#[test]
fn the_dealers_order_of_dates_holds_everywhere() {
    Sandbox::new()
        .with("a.csv", "vin,acquired\nV1,2/3/2026")
        .run(&format!(
            "dealer set --dates dmy; {A}; car sell 1001 1 --on 2/5/26; car import a.csv
            car sold | get sold; car list | get acquired; open a.csv | get acquired; date month '2/3/26'"
        ))
        .prints("2026-05-02\n2026-03-02\n2026-03-02\n2026-03");
}
