//! Cancelling a sale leaves each party owing, or owed, the right amount.

use crate::dealership::{A, OWED, SELL, TRADE, figures, lot};
use crate::sandbox::run;

#[test]
fn a_cancelled_sale_stands_in_its_month_and_its_money_is_owed_back() {
    let script = format!(
        "dealer set --tax-rate 6; {A}; car sell 1001 8000 --buyer Ann --down 2000 --on 2026-04-28
        car unsell 1001 --on 2026-05-20
        [(car books 2026-04), (car books 2026-05)] | select revenue tax closing | to csv
        car report tax 2026-Q2 | select date taxable tax | to csv; car report owed | to csv
        car pay 1001 -2000; car report owed | count"
    );
    run(&script).prints(
        "revenue,tax,closing\n8000,480,0\n-8000,-480,5000
date,taxable,tax\n2026-04-28,8000,480\n2026-05-20,-8000,-480
who,car,amount,since\nAnn,5NPD84LF1JH244441,-2000,2026-05-20\n0",
    );
}

#[test]
fn a_deal_is_cancelled_after_its_trade_in_has_been_sold() {
    let script = format!(
        "{SELL} {TRADE} --down 1000; car pay 1001 -600
        car sell TTT111 2500 --wholesale --on 2026-04-20; car unsell 1001 --on 2026-05-04"
    );
    lot(&format!("{script}; {OWED}; car sold | get vin; {}", figures("2026", "closing gross tax")))
        .prints("who,amount\nAnn,-2400\nTTT111\n5000,500,0");
}

#[test]
fn a_cancelled_deal_leaves_the_buyer_owing_the_payoff_and_the_salesperson_nothing() {
    let script = format!(
        "{SELL} {TRADE}; car pay 1001 -600; car expense TTT111 300 tyres; car unsell 1001
        {OWED}; car report commission 2026 | select deals gross commission | to csv"
    );
    lot(&script).prints("who,amount\nAnn,600\ndeals,gross,commission\n0,0,0");
}

#[test]
fn a_cancelled_deal_owes_back_no_more_than_was_paid() {
    let loan = "--down 765.94 --lender Ally --apr 9 --months 36";
    for (events, owed, adjustments) in [
        ("--down 1000; car adjust 1001 -7765.94 'bad debt' --on 2026-04-20".into(), "Ann,-1000", 0),
        ("--down 1000; car adjust 1001 -7765.94 'bad debt' --on 2026-06-20".into(), "Ann,-1000", 0),
        ("--down 1000; car adjust 1001 -50 slip; car adjust 1001 50 back".into(), "Ann,-1000", 0),
        ("--down 1000; car adjust 1001 35 'returned check'".into(), "Ann,-965", 35),
        (
            "--down 1000; car adjust 1001 35 fee; car adjust 1001 -100 discount".into(),
            "Ann,-965",
            35,
        ),
        ("--down 1000; car adjust 1001 35 fee; car adjust 1001 -35 waived".into(), "Ann,-1000", 0),
        (
            format!("{loan}; car pay 1001 7505; car adjust 1001 -495 discount"),
            "Ally,-7505\nAnn,-765.94",
            0,
        ),
        (
            format!(
                "{TRADE}; car adjust 1001 -50 interest --for Bank; car pay 1001 -650 --from Bank"
            ),
            "Ann,650",
            0,
        ),
    ] {
        let owed_now = "car report owed | sort who | select who amount | to csv";
        let sum = "(car books 2026).adjustments + (car books 2027).adjustments";
        lot(&format!("{SELL} {events}; car unsell 1001 --on 2026-05-05; {owed_now}; {sum}"))
            .prints(&format!("who,amount\n{owed}\n{adjustments}"));
    }
}

#[test]
fn after_a_cancellation_a_deposit_and_its_hold_stay_together() {
    let hold = "car hold 1001 Cy --deposit 500";
    let held = "car list --all | get held_for | to json";
    lot(&format!(
        "{hold}; {SELL} --co-buyer Cy; car amend 1001 --co-buyer ''; {OWED} | split \"\\n\" | sort"
    ))
    .prints("Ann,8765.94\nCy,-500\nwho,amount");
    lot(&format!("{hold}; {SELL} --co-buyer Cy; car unsell 1001; {OWED}; {held}"))
        .prints("who,amount\nCy,-500\n[\"Cy\"]");
    lot(&format!("{hold}; car sell 1001 8000 --buyer Cy; car amend 1001 --buyer Bob; car unsell 1001; {OWED}; {held}"))
        .prints("who,amount\nBob,-500\n[null]");
}
