//! A lender funds the part of a deal that the buyer has not paid.

use crate::dealership::{A, B, OWED, SELL, lot, owed};
use crate::sandbox::{Sandbox, run};

#[test]
fn a_lender_funds_what_the_buyer_has_not_paid() {
    for (terms, figures) in [
        ("20000 --apr 6 --months 60", "20000,386.66,3199.60,0"),
        ("1000.10 --apr 0 --months 4", "1000.10,250.03,0.02,0"),
        ("1206 --apr 1 --months 1", "1206,1207.01,1.01,0"),
        ("100 --apr 0.9 --months 12 --down 150", "0,0,0,-50"),
    ] {
        let show = "select financed payment finance_charge due | to csv | split \"\\n\" | last";
        run(&format!("{A}; [(car quote 1001 {terms})] | {show}")).prints(figures);
    }
    let sold = format!(
        "car sell 1001 8000 --buyer Ann --down 1000 --lender Ally --apr 9 --months 36 --trade {B} \
         --allowance 3000 --payoff 1200 --lienholder Bank"
    );
    owed(&sold, "Bank,-1200\nAlly,5200");
    owed(&format!("{sold}; car pay 1001 5200; car pay 1001 -1200"), "");
    owed(
        &format!("{sold}; car pay 1001 5200 --from ally; car unsell 1001"),
        "Ann,-1000\nAlly,-5200",
    );
    run(&format!("{A}; car sell 1001 8000 --apr 9 --months 36")).fails("needs its --lender");
    run(&format!("{A}; car quote 1001 8000 --apr 9")).fails("both --apr and --months");
}

#[test]
fn the_last_payment_of_a_free_loan_takes_up_the_cents() {
    let sandbox = Sandbox::new();
    let script = "car buy AAA111 5000 --year 2010 --make F --model K
        car sell 1001 10000 --buyer Ann --lender Ally --apr 0 --months 48
        car print 1001 bill bill.html; (car deal 1001).finance_charge";
    sandbox.run(script).prints("0");
    let bill = sandbox.read("bill.html");
    assert!(bill.contains("$208.49") && !bill.contains("-$0.16"), "{bill}");
}

#[test]
fn a_lender_that_leaves_a_deal_is_owed_what_it_sent() {
    let funded = format!(
        "{SELL} --down 765.94 --lender Ally --apr 9 --months 36; car pay 1001 7505; car adjust 1001 -495 discount"
    );
    lot(&format!("{funded}; car amend 1001 --lender ''; car amend 1001 --lender Chase; {OWED} | split \"\\n\" | sort"))
        .prints("Ally,-7505\nChase,8000\nwho,amount");
    lot(&format!("{funded}; car amend 1001 --lender Chase"))
        .says("the payments of Ally now count for Chase");
}
