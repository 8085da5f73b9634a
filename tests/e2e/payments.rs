//! Payments, deposits and adjustments change the balance of the right party.

use crate::dealership::{A, OWED, SELL, TRADE, figures, lot, owed};
use crate::sandbox::{Sandbox, run};
use crate::shared_stores::race;

#[test]
fn nobodys_deposit_is_forgotten() {
    owed("car hold 1001 Ann --deposit 500; car hold 1001 ann --deposit 300", "Ann,-800");
    owed("car hold 1001 Ann --deposit 500; car release 1001", "Ann,-500");
    owed(
        "car hold 1001 Ann --deposit 500 --until 2026-05-01; car sell 1001 8000 --buyer Bob",
        "Bob,8000\nAnn,-500",
    );
    for buyers in ["--buyer 'Ann & Bob Lee'", "--buyer 'Ann & Bob Lee' --co-buyer Cy"] {
        owed(
            &format!("car hold 1001 'Ann Lee' --deposit 500; car sell 1001 8000 {buyers}"),
            "Ann & Bob Lee,7500",
        );
    }
    owed(
        "car hold 1001 Ann --deposit 500; car sell 1001 8000 --buyer Bob --co-buyer Ann",
        "Bob,7500",
    );
    owed(
        "car sell 1001 8000 --buyer Anne; car pay 1001 500; car amend 1001 --buyer Ann",
        "Ann,7500",
    );
    run(&format!("{A}; car hold 1001 Ann --deposit 5; car remove 1001"))
        .fails("balance of -5 with Ann");
}

#[test]
fn a_payment_goes_to_the_one_account_that_it_fits() {
    let two = "car sell 1001 8000 --buyer Ann --down 2000; car unsell 1001; car release 1001";
    let two = &format!("try {{ {two} }}; car hold 1001 Bob --deposit 500");
    owed(&format!("{two}; car pay 1001 -2000"), "Bob,-500");
    owed(&format!("{two}; car pay 1001 100"), "Ann,-2000\nBob,-600");
    owed(&format!("{two}; car pay 1001 -500 --from bob"), "Ann,-2000");
    owed("car sell 1001 8000 --buyer Ann; car pay 1001 500 --from Dad", "Ann,7500");
    owed("car sell 1001 8000", "");
    owed("car sell 1001 8000; car pay 1001 500", "the buyer,7500");
    for (script, reason) in [
        (format!("{two}; car pay 1001 -500"), "`Bob` or `Ann`"),
        (format!("{two}; car pay 1001 -2001"), "as much as 2001"),
        ("car pay 1001 5".into(), "neither sold nor held"),
    ] {
        run(&format!("{A}; {script}")).fails(reason);
    }
}

#[test]
fn a_mistyped_entry_is_struck_out_by_its_number() {
    let paid = "car sell 1001 8000 --buyer Ann --down 100; car pay 1001 20; car pay 1001 3 --on 2026-05-01";
    run(&format!("{A}; {paid}; car payments | select amount number | to csv"))
        .prints("amount,number\n3,3\n100,1\n20,2");
    for (number, due) in [(1, "7977"), (2, "7897"), (3, "7880")] {
        owed(&format!("{paid}; car pay 1001 --remove {number}"), &format!("Ann,{due}"));
    }
    owed(&format!("{paid}; car unsell 1001; car pay 1001 --remove 1"), "Ann,-23");
    run(&format!("{A}; {paid}; car pay 1001 --remove 4")).fails("has 3 payments");
    run(&format!("{A}; car expense 1001 9 a; car expense 1001 7 b; car expense 1001 --remove 1; car expenses | get amount"))
        .prints("7");
}

pub fn payments_add_up_and_a_closed_month_stops_late_work(sandbox: &Sandbox) {
    sandbox
        .run(&format!("{A}; car sell 1001 8000 --buyer Ann --phone 1 --on 2026-04-09; save"))
        .exits(0);
    race(sandbox, "car pay 1001 10; car unsell 1001", "car pay 1001 5; car unsell 1001")
        .expect("save", "");
    sandbox.run(&format!("{OWED}; car report tax 2026 | count")).prints("who,amount\nAnn,-15\n2");
    let mut talk = race(
        sandbox,
        "car expense 1001 9 wash --on 2026-04-20",
        "let it = (car books 2026-04 --close)",
    );
    talk.expect_error("save --mine", &["your expense on 1001", "closed up to"]);
    crate::shared_stores::give_way(&mut talk);
    talk.expect("(car books 2026-04).expenses", "0");
    sandbox
        .run("car history | where field in [payment, cancellation, 'closed month'] | get new")
        .prints("5 from Ann on 2026-06-01\nthe sale for 8000 on 2026-04-09 to Ann, on 2026-06-01\n10 from Ann on 2026-06-01\n2026-04");
}

#[test]
fn an_adjustment_settles_a_balance_outside_the_tax_and_the_gross() {
    let books = figures("2026", "gross tax adjustments");
    for (script, expected) in [
        (format!("{SELL} --down 8000; car adjust 1001 -765.94 'bad debt'"), "3000,491.94,-765.94"),
        (
            format!(
                "{SELL} --down 765.94 --lender Ally --apr 9 --months 36
                car pay 1001 7505; car adjust 1001 -495 discount"
            ),
            "3000,491.94,-495",
        ),
        (
            "car hold 1001 Ann --deposit 500; car release 1001; car adjust 1001 500 kept".into(),
            "0,0,500",
        ),
    ] {
        lot(&format!("{script}; car report owed | count; {books}"))
            .prints(&format!("0\n{expected}"));
    }
    let two = format!("{SELL} {TRADE}; car adjust 1001 5 fee");
    lot(&two).fails("--for");
    lot(&format!(
        "{two} --for Bank; car adjustments | get who; car adjust 1001 --remove 1; {books}"
    ))
    .prints("Bank\n3000,371.94,0");
}

#[test]
fn an_adjustment_that_could_be_for_two_people_asks_for_whom() {
    let two = format!("{SELL} --down 765.94 --lender Ally --apr 9 --months 36");
    lot(&format!("{two}; car adjust 1001 35 'returned check'")).fails("say for whom with --for");
    lot(&format!("{two}; car adjust 1001 -100 goodwill")).fails("say for whom with --for");
}

#[test]
fn a_bounced_check_is_owed_again_with_its_fee() {
    let bounce = format!(
        "{SELL} --down 8765.94 --by check; let april = (car books 2026-04 --close)
        car pay 1001 --bounce 1 --on 2026-05-02; car adjust 1001 35 'returned check'"
    );
    lot(&format!("{bounce}; {OWED}; car sold | count; $april == (car books 2026-04)"))
        .prints("who,amount\nAnn,8800.94\n1\ntrue");
    lot(&format!("{bounce}; car pay 1001 --bounce 1")).fails("bounced already");
    lot(&format!("{SELL} --down 5; car pay 1001 --bounce 1 --on 2026-04-09")).fails("earlier");
}

#[test]
fn a_payoff_needs_its_minus() {
    lot(&format!("{SELL} {TRADE}; car pay 1001 600 --from Bank")).fails("-600");
}

#[test]
fn slips_in_a_payment_are_refused() {
    lot(&format!("{SELL}; car pay 1001 5 --on 2025-04-11")).fails("check the year");
    lot(&format!(
        "{SELL} --down 500; car pay 1001 --bounce 1 --on 2026-05-02; car amend 1001 --on 2026-05-10"
    ))
    .fails("has bounced");
    lot(&format!(
        "{SELL} --down 500; car amend 1001 --down 0 --posted 2026-05-10; car pay 1001 --bounce 1"
    ))
    .fails("has since been corrected to $0");
}
