//! The books report each period's figures, and a closed month keeps the figures that it reported.

use crate::dealership::{A, B, BUICK, KA, OWED, SELL, figures, lot};
use crate::sandbox::{Sandbox, run};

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
fn the_books_name_what_they_lack_and_the_workbook_adds_up() {
    let sandbox = Sandbox::new();
    let month = format!(
        "{KA}; car expense 8YY 100 tyres --on 2026-05-03; car add 2001 Kia Rio Red V2 1 --acquired ''
        car sell 8YY 9000 --on 2026-05-31 --tax 500 --fee doc=85 --trade {BUICK} --allowance 2000
        car expense 8YY 40 warranty --on 2026-06-01; car books 2026-05 --export may.xlsx | to csv
        car books 2026-06 | to csv"
    );
    let header = "opening,purchases,expenses,cost_of_sales,closing,revenue,gross,fees,tax,government_fees,adjustments";
    sandbox
        .run(&month)
        .prints(&format!(
            "{header}\n0,9000,100,7100,2000,9000,1900,85,500,0,0\n{header}\n2000,0,40,40,2000,0,-40,0,0,0,0"
        ))
        .says("1 car with no cost")
        .says("1 car with no date")
        .says("2001 Kia Rio, Red (V2)");
    let sheet = |name| {
        format!(
            "scratch; car import may.xlsx --sheet {name} --map price=purchases --ignore sold; car total"
        )
    };
    sandbox.run(&sheet("Purchases")).prints("9000");
    sandbox.run("car books 2026-13").fails("not a period");
    sandbox.run("car books 2026-05 --export may.pdf").fails(".xlsx");
}
