//! Every balance can be brought to zero by something that really happened.

use crate::sandbox::{Outcome, Sandbox, run};

const LOT: &str = "dealer set --tax-rate 6 --doc-fee 199 --tax-fees yes --commission 25
    dealer fee title 75; car buy AAA111 5000 --year 2010 --make F --model K --on 2026-04-01";
const OWED: &str = "car report owed | select who amount | to csv";
/// Its total is 8000 + 274 + 6% of 8199, or 8765.94.
const SELL: &str = "car sell 1001 8000 --buyer Ann --salesperson Tom --on 2026-04-10";
const TRADE: &str = "--trade TTT111 --allowance 2000 --payoff 600 --lienholder Bank";

#[track_caller]
fn lot(script: &str) -> Outcome {
    run(&format!("{LOT}; {script}"))
}

fn figures(period: &str, names: &str) -> String {
    format!("[(car books {period})] | select {names} | to csv | split \"\\n\" | last")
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
fn a_write_off_and_a_wholesale_deal_have_no_fees_and_no_tax() {
    for (terms, total) in [("0", "0"), ("6000 --wholesale --buyer Auction", "6000")] {
        lot(&format!(
            "car sell 1001 {terms}; let it = (car deal 1001); echo $it.fees $it.tax $it.total"
        ))
        .prints(&format!("0 0 {total}"));
    }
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
fn a_payoff_needs_its_minus() {
    lot(&format!("{SELL} {TRADE}; car pay 1001 600 --from Bank")).fails("-600");
}

#[test]
fn a_mistake_in_a_closed_month_is_posted_in_an_open_one() {
    let closed = format!("{SELL}; let april = (car books 2026-04 --close)");
    lot(&format!("{closed}; car amend 1001 --price 7900")).fails("--posted");
    let script = format!(
        "{closed}; car amend 1001 --price 7900 --posted 2026-05-03
        car set 1001 --cost 5040 --posted 2026-05-04; $april == (car books 2026-04); {}
        car report commission 2026-05 | get commission; {OWED}",
        figures("2026-05", "purchases revenue gross tax")
    );
    lot(&script).prints("true\n40,-100,-140,-6\n-35\nwho,amount\nAnn,8659.94");
}

#[test]
fn a_month_is_not_closed_while_a_sold_car_has_no_cost() {
    let sold =
        "car add 1998 Ford Ka Red V1 900 --acquired 2026-04-01; car sell V1 900 --on 2026-04-02";
    run(&format!("{sold}; car books 2026-04 --close")).fails("car set --cost");
    run(&format!("{sold}; car set V1 --cost 500; (car books 2026-04 --close).gross")).prints("400");
}

#[test]
fn a_car_that_moves_on_its_first_day_was_bought_where_it_began() {
    let buy = "car buy AAA111 5000 --year 2010 --make F --model K --location Main";
    let show = |place| figures(&format!("2026 --location {place}"), "purchases transfers closing");
    run(&format!("{buy}; car move 1001 North; {}; {}", show("Main"), show("North")))
        .prints("5000,-5000,0\n0,5000,5000");
    let dated = format!("{buy} --on 2026-04-01; car move 1001 North --on 2026-05-02");
    run(&format!("{dated}; (car books 2026-05 --location North).transfers")).prints("5000");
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
fn tax_has_totals_and_commission_has_deals() {
    let script = format!(
        "car move 1001 North --on 2026-04-01; {SELL}; car buy BBB222 100 --year 2010 --make F --model K
        car sell 1002 301 --salesperson Tom --tax-rate 10
        car report tax 2026 --totals | to csv
        car report commission 2026 --deals | select car gross commission | to csv"
    );
    lot(&script).prints(
        "location,rate,taxable,tax\nNorth,6,8199,491.94\n,10,500,50
car,gross,commission\nAAA111,3000,750\nBBB222,201,50.25",
    );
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
fn a_lender_that_leaves_a_deal_is_owed_what_it_sent() {
    let funded = format!(
        "{SELL} --down 765.94 --lender Ally --apr 9 --months 36; car pay 1001 7505; car adjust 1001 -495 discount"
    );
    lot(&format!("{funded}; car amend 1001 --lender ''; car amend 1001 --lender Chase; {OWED} | split \"\\n\" | sort"))
        .prints("Ally,-7505\nChase,8000\nwho,amount");
    lot(&format!("{funded}; car amend 1001 --lender Chase"))
        .says("the payments of Ally now count for Chase");
}

#[test]
fn a_cancellation_has_its_own_day_among_the_commissions() {
    let events = "car amend 1001 --price 7900 --posted 2026-05-06; car unsell 1001 --on 2026-05-15";
    lot(&format!(
        "{SELL}; {events}; car report commission 2026-05 --deals | select date deals | to csv"
    ))
    .prints("date,deals\n2026-05-15,-1");
}

#[test]
fn an_adjustment_that_could_be_for_two_people_asks_for_whom() {
    let two = format!("{SELL} --down 765.94 --lender Ally --apr 9 --months 36");
    lot(&format!("{two}; car adjust 1001 35 'returned check'")).fails("say for whom with --for");
    lot(&format!("{two}; car adjust 1001 -100 goodwill")).fails("say for whom with --for");
}

#[test]
fn a_sale_is_taxed_where_the_car_was_on_its_day() {
    let moved = "dealer set --location North; dealer set --location South --tax-rate 8
        car set 1001 --location North; car move 1001 South --on 2026-05-05";
    let tax = "(car deal 1001).tax";
    lot(&format!("{moved}; {SELL}")).fails("on 2026-04-10 the car was at");
    lot(&format!("{moved}; car set 1001 --location North; {SELL}; {tax}")).prints("491.94");
    lot(&format!("{moved}; car move 1001 South --on 2026-04-09; {SELL}; {tax}")).prints("655.92");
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
