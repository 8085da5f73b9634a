//! A buyer is matched with the right customer, and people who share a name are kept apart.

use crate::dealership::{A, B, OWED};
use crate::sandbox::{Sandbox, run};

const CARS: &str =
    "for vin in [AAA111, BBB222] { car buy $vin 1000 --year 2010 --make F --model K }";

const LIST: &str = "customer list | select name phone balance | to csv";

#[test]
fn a_name_with_other_kinds_of_detail_needs_a_decision() {
    let first = format!(
        "{CARS}; car hold 1001 'John Smith' --phone 555-1111 --deposit 500; car release 1001"
    );
    let sell = |buyer| format!("{first}; car sell 1001 5000 --buyer {buyer} --address '2 Oak St'");
    run(&sell("'John Smith'")).fails("\"John Smith #1\"").says("--new-customer");
    run(&format!("{}; {LIST}", sell("'John Smith #1'")))
        .prints("name,phone,balance\nJohn Smith,555-1111,4500");
    run(&format!("{} --new-customer; {LIST}", sell("'John Smith'")))
        .prints("name,phone,balance\nJohn Smith,555-1111,-500\nJohn Smith,,5000");
}

#[test]
fn a_bare_name_or_a_matching_detail_finds_the_one_customer() {
    let first = format!("{CARS}; car sell 1001 5000 --buyer Ann --phone 555-1111");
    for details in ["", "--phone 5551111 --address '2 Oak St'"] {
        let script = format!("{first}; car sell 1002 100 --buyer ann {details}");
        run(&format!("{script}; customer list | get balance")).prints("5100");
    }
}

#[test]
fn a_name_that_is_like_another_can_be_added() {
    let add = "customer set 'Ann Lee' --phone 555-0100; customer set 'Ann Lea' --phone 777-0199";
    run(add).fails("did you mean `Ann Lee`").says("--new-customer");
    run(&format!("{add} --new-customer; customer list | count")).prints("2");
}

#[test]
fn imported_namesakes_are_told_apart_by_their_details() {
    let sales = "vin,sale price,sale date,buyer,phone,address,email,Sales Tax
        V1,900,2026-01-05,Ann Lee,555-0100,1 Elm St,ann@x.example,54
        V2,800,2026-01-06,Ann Lee,555-0199,,,0
        V3,700,2026-01-07,Ann Lee,555-0100,,,42";
    let show =
        "customer list | select phone email cars | to csv; car report tax 2026 | get taxable";
    Sandbox::new()
        .with("sales.csv", sales)
        .run(&format!("car import sales.csv --sales; {show}"))
        .prints("phone,email,cars\n555-0100,ann@x.example,2\n555-0199,,1\n900\n0\n700");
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
