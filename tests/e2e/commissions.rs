//! A salesperson's commission follows the gross of each deal.

use crate::dealership::{A, SELL, lot};
use crate::sandbox::run;

#[test]
fn a_commission_follows_the_gross_down_to_its_minimum() {
    let report = |month| {
        format!(
            "car report commission {month} | select salesperson deals gross commission | to csv | split \"\\n\" | last"
        )
    };
    let script = format!(
        "dealer set --commission 25 --commission-min 200; {A}
        car sell 1001 8000 --salesperson Tom --on 2026-04-05; dealer set --commission 50
        car expense 1001 2600 engine --on 2026-05-02; car unsell 1001
        car sell 1001 8600 --salesperson tom; {}; {}; {}",
        report("2026-04"),
        report("2026-05"),
        report("2026-06")
    );
    run(&script).prints("Tom,1,3000,750\nTom,0,-2600,-550\nTom,0,600,300");
}

#[test]
fn a_cancellation_has_its_own_day_among_the_commissions() {
    let events = "car amend 1001 --price 7900 --posted 2026-05-06; car unsell 1001 --on 2026-05-15";
    lot(&format!(
        "{SELL}; {events}; car report commission 2026-05 --deals | select date deals | to csv"
    ))
    .prints("date,deals\n2026-05-15,-1");
}
