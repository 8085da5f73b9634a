//! Payments, customers, loans, tax, and months that stay as they were reported.

use crate::sandbox::{Sandbox, run};
use crate::sharing::race;

const A: &str = "car buy 5NPD84LF1JH244441 5000 --price 4990 --on 2026-04-01";
const B: &str = "3FA6P0H78GR177774";
const OWED: &str = "car report owed | select who amount | to csv";

#[track_caller]
fn owed(script: &str, rows: &str) {
    run(&format!("{A}; {script}; {OWED}")).prints(format!("who,amount\n{rows}").trim_end());
}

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
fn writing_a_trade_in_down_invents_no_profit() {
    let sell = format!("{A}; car sell 1001 8000 --trade {B} --allowance 3000");
    for script in [format!("{sell} --acv 2000"), format!("{sell}; car set 1002 --cost 2000")] {
        run(&format!("{script}; car sell 1002 2000; (car books 2026).gross; car sold | sum gross"))
            .prints("2000\n2000");
    }
    run(&format!("{sell}; car expense 1002 300 tyres; car unsell 1001; (car books 2026).gross; car list | count"))
        .prints("-300\n1");
}

#[test]
fn the_governments_fees_are_never_taxed_or_advertised() {
    let quote = "(car quote 1001 4000 --fee title=75 --fee Registration=200).tax";
    let terms = format!("dealer set --tax-rate 6.25 --doc-fee 499 --tax-fees yes; {A}");
    run(&format!("{terms}; {quote}")).prints("281.19");
    run(&format!("{terms}; dealer fee title 0 --government no; {quote}")).prints("285.88");
    run(&format!("{terms}; dealer fee doc 499 --taxed no; {quote}")).prints("250");
    let fees = "dealer fee tag 30; dealer fee prep 100; dealer fee PREP 0 --location North";
    let public = "car export p.csv --public; open p.csv | get price";
    run(&format!("{terms}; {fees}; {public}; car move 1001 north; {public}")).prints("5589\n5489");
    run(&format!(
        "{terms}; {fees}; car sell 1001 4000 --exempt resale
        [(car books 2026)] | select fees government_fees tax | to csv; car report tax 2026 | get taxable"
    ))
    .prints("fees,government_fees,tax\n629,30,0\n0");
    run("dealer fee title 75 --taxed yes").fails("never taxed");
}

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
fn nothing_changes_a_closed_month() {
    let sandbox = Sandbox::new()
        .with("feed.csv", "vin,cost,location\n5NPD84LF1JH244441,1,South\nV7,70,South");
    let closed = format!(
        "{A} --location North; car buy {B} 100 --on 2026-04-02; car expense 1001 9 wash --on 2026-04-03
        car sell 1002 900 --buyer Ann --tax-rate 5 --on 2026-04-30
        let april = [(car books 2026-04 --close), (car books 2026-04 --location North)]"
    );
    for change in [
        "car set 1001 --cost 1",
        "car set 1001 --acquired 2026-05-01",
        "car set 1001 --location South",
        "car remove 1001",
        "car expense 1001 1 a --on 2026-04-30",
        "car expense 1001 --remove 1",
        "car sell 1001 1 --on 2026-04-30",
        "car amend 1002 --price 1",
        "car amend 1002 --on 2026-05-01",
        "car amend 1002 --salesperson Tom",
        "car unsell 1002 --on 2026-04-30",
        "car pay 1002 5 --on 2026-04-30",
        "car add 2000 A B C V1 1 --cost 1 --acquired ''",
    ] {
        sandbox.run(&format!("{closed}; {change}")).fails("closed up to the end of 2026-04");
    }
    sandbox
        .run(&format!(
            "{closed}; car move 1001 West; car import feed.csv; car set 1001 --color Red; car pay 1002 5
            car amend 1002 --buyer Anna; car expense 1002 7 a; car unsell 1002; car sell 1001 1
            $april == [(car books 2026-04), (car books 2026-04 --location North)]
            car books 2026-04 --reopen; car set 1001 --cost 1"
        ))
        .prints("true")
        .says("1 value not taken");
}

#[test]
fn two_people_may_share_a_name() {
    let two = format!(
        "{A}; car buy {B} 1; car sell 1001 800 --buyer 'Ann Lee' --phone 555-0100
        car hold 1002 'ann lee' --phone 555-0199 --deposit 50"
    );
    let list = "customer list | select name phone cars balance | to csv";
    run(&format!(
        "{two}; car sell 1002 90 --buyer 'Ann Lee'; {list}; (customer show 555-0199).balance"
    ))
    .prints("name,phone,cars,balance\nAnn Lee,555-0100,1,800\nann lee,555-0199,1,40\n40")
    .says("ann lee #2");
    run(&format!("{two}; customer show 'Ann Lee'")).fails("Ann Lee #1 (555-0100)");
    run(&format!("{two}; customer set 'Ann Lee #2' --name 'Ann Ito'; car sell 1002 90 --buyer 'Ann Ito'; {OWED}"))
        .prints("who,amount\nAnn Lee,800\nAnn Ito,40");
    run(&format!("{two}; customer set 'Ann Lee #2' --name Anne --phone ''; customer set Anne --name 'Ann Lee'; {list}"))
        .prints("name,phone,cars,balance\nAnn Lee,555-0100,2,750");
    run(&format!("{two}; customer show 'Ann Le'")).fails("did you mean");
}

#[test]
fn slips_are_refused_with_the_likely_meaning() {
    for (script, reason) in [
        ("dealer set --tax-rate 0.0625", "did you mean 6.25"),
        ("car quote 1001 1 --apr 0.069 --months 5", "did you mean 6.9"),
        ("car expense 1001 5 wash --on 2025-04-02", "check the year"),
        ("car sell 1001 1; car unsell 1001 --on 2026-05-01", "cannot be cancelled earlier"),
        (
            "car sell 1001 1 --on 2026-04-09; car unsell 1001; car sell 1001 1 --on 2026-04-10",
            "`car unsell --on`",
        ),
        ("car move 1001 North; car books 2026 --location Nroth", "did you mean `North`"),
        ("car report tax", "needs a period"),
        ("dealer set --dates mdy; car sell 1001 1 --on 13/5/26", "month first"),
    ] {
        run(&format!("{A}; {script}")).fails(reason);
    }
    run("dealer set --tax-rate '0.5%'; (dealer show).tax_rate").prints("0.5");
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

#[test]
fn an_expense_that_an_imported_total_held_counts_once() {
    Sandbox::new()
        .with("a.csv", "vin,Total Cost,acquired\nV1,5900,2026-04-01")
        .run(
            "car import a.csv; car expense V1 900 tires --on 2026-04-05; car expense V1 20 wash
            car report value | get cost; car import a.csv; car expense V1 --remove 1; (car books 2026).closing",
        )
        .prints("5920\n5920");
}

#[test]
fn a_car_that_comes_back_is_known() {
    run(&format!(
        "{A} --color Red --detail Trim=SE --detail Note=x; car sell 1001 1; {A}
        car list --all | select color Trim | to csv; 'Note' in (car show 1002)"
    ))
    .prints("color,Trim\nRed,SE\nfalse");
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
    crate::sharing::give_way(&mut talk);
    talk.expect("(car books 2026-04).expenses", "0");
    sandbox
        .run("car history | where field in [payment, cancellation, 'closed month'] | get new")
        .prints("5 from Ann on 2026-06-01\nthe sale for 8000 on 2026-04-09 to Ann, on 2026-06-01\n10 from Ann on 2026-06-01\n2026-04");
}
