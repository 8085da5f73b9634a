//! Two people who work at once never make saved money vanish or change hands. These tests check the
//! laws of `docs/storage.md`, and run on every kind of store.

use crate::sandbox::Sandbox;
use crate::shared_stores::{give_way, hold_open, race};

const BUY: &str = "car buy AAA111 5000 --year 2010 --make F --model K";
const OTHER: &str = "car buy BBB222 3000 --year 2011 --make G --model L";
const OWED: &str = "car report owed | select who amount | to csv";
const PAID: &str = "car payments | get amount";

fn save(sandbox: &Sandbox, script: &str) {
    sandbox.run(&format!("{script}; save")).exits(0);
}

/// Checks that neither `save` nor `save --mine` can store `ours`.
#[track_caller]
fn refused(sandbox: &Sandbox, ours: &str, theirs: &str) -> String {
    let mut talk = race(sandbox, ours, theirs);
    talk.expect_error("save --mine", &["conflict", "cannot break a rule"]);
    let told = give_way(&mut talk);
    sandbox.run("store check").exits(0);
    told
}

pub fn mine_never_takes_away_a_sale_and_its_money(sandbox: &Sandbox) {
    for (round, ours) in (1..).zip([
        "car remove AAA111",
        "car sell AAA111 6000 --buyer Bob --down 55",
        "car hold AAA111 Bob --deposit 55",
    ]) {
        save(sandbox, BUY);
        let sale = "car sell AAA111 7000 --buyer Ann --down 2000; car pay AAA111 1000";
        let told = refused(sandbox, ours, sale);
        assert_eq!(told.contains("55"), ours.contains("55"), "{told}");
        sandbox.run("car payments | sum amount").prints(&(round * 3000).to_string());
    }
}

pub fn mine_never_brings_back_a_cancelled_sale(sandbox: &Sandbox) {
    let sale = "car sell AAA111 7000 --buyer Ann --down 1000";
    save(sandbox, &format!("{BUY}; {sale}"));
    refused(sandbox, "car amend AAA111 --price 6900", "car unsell AAA111");
    sandbox.run(PAID).prints("1000");
    save(sandbox, "car sell AAA111 7000 --trade TTT111 --allowance 5; car expense TTT111 9 wash");
    refused(sandbox, "car set TTT111 --color Red", "car unsell AAA111");
    sandbox.run(&format!("{PAID}; car expenses | get amount")).prints("1000\n9");
}

pub fn mine_never_changes_a_closed_month(sandbox: &Sandbox) {
    save(sandbox, &format!("{BUY} --on 2026-04-02"));
    let theirs = "car remove AAA111; let april = (car books 2026-04 --close)";
    refused(sandbox, "car set AAA111 --color Red", theirs);
    sandbox.run("(car books 2026-04).purchases").prints("0");
}

pub fn a_month_closes_only_with_the_figures_that_were_shown(sandbox: &Sandbox) {
    save(sandbox, &format!("{BUY} --on 2026-04-02"));
    let close = "let may = (car books 2026-05 --close)";
    let mut talk = race(sandbox, close, "car sell AAA111 7000 --on 2026-05-09");
    talk.expect_error("save --mine", &["the closing of 2026-05", "revenue 0 to 7000"]);
    give_way(&mut talk);
    talk.expect(&format!("{close}; save; $may.revenue"), "7000");
}

pub fn a_payment_follows_its_party_through_a_correction(sandbox: &Sandbox) {
    save(sandbox, &format!("{BUY}; car sell AAA111 7000 --buyer Anne --down 1000"));
    race(sandbox, "car amend AAA111 --buyer 'Ann Lee'", "car pay AAA111 6000").expect("save", "");
    let loan = "--buyer Bob --lender Aly --apr 9 --months 36";
    save(sandbox, &format!("{OTHER}; car sell BBB222 4000 {loan}"));
    race(sandbox, "car amend BBB222 --lender Ally", "car pay BBB222 4000").expect("save", "");
    sandbox.run("car report owed | count; customer list | get name").prints("0\nAnn Lee\nBob");
}

pub fn undo_leaves_no_payment_without_its_sale(sandbox: &Sandbox) {
    save(sandbox, BUY);
    let mut talk = sandbox.talk(&[]);
    talk.expect("car sell AAA111 7000 --buyer Ann --down 1000; save", "");
    save(sandbox, "car pay AAA111 6000");
    talk.expect_error("reload; undo", &["someone else has built on that change"]);
    talk.expect(&format!("save; car sold | count; {PAID}"), "1\n1000\n6000");
}

pub fn a_rename_and_a_new_detail_both_stand(sandbox: &Sandbox) {
    for (old, new, renames_first) in [("Anne", "Ann Lee", true), ("Robert", "Bob Ray", false)] {
        save(sandbox, &format!("{BUY}; car sell AAA111 7000 --buyer {old}"));
        let rename = format!("customer set {old} --name '{new}'");
        let detail = format!("customer set {old} --email a@x.example");
        let (ours, theirs) = if renames_first { (detail, rename) } else { (rename, detail) };
        race(sandbox, &ours, &theirs).expect("save", "");
        let show = format!("let it = (customer show '{new}'); echo $it.email $it.balance");
        sandbox.run(&show).prints("a@x.example 7000");
    }
}

pub fn two_customers_are_not_joined_to_each_other(sandbox: &Sandbox) {
    let sales = "car sell AAA111 7000 --buyer Anne; car sell BBB222 4000 --buyer Ann";
    save(sandbox, &format!("{BUY}; {OTHER}; {sales}"));
    refused(sandbox, "customer set Anne --name Ann", "customer set Ann --name Anne");
    sandbox.run("customer list | select name balance | to csv").prints("name,balance\nAnne,11000");
}

pub fn namesakes_at_two_locations_stay_two(sandbox: &Sandbox) {
    save(sandbox, &format!("{BUY}; {OTHER}"));
    let ours = "car sell AAA111 7000 --buyer 'Ann Lee' --phone 555-0100";
    let theirs = "car sell BBB222 4000 --buyer 'Ann Lee' --phone 555-0199";
    assert!(!race(sandbox, ours, theirs).say("save").contains("error"));
    sandbox
        .run("customer list | select phone balance | to csv")
        .prints("phone,balance\n555-0199,4000\n555-0100,7000");
}

pub fn a_transaction_is_dropped_whole(sandbox: &Sandbox) {
    save(sandbox, "inv add gold 10");
    refused(sandbox, "transaction { inv remove gold 10; inv add sword }", "inv remove gold 10");
    sandbox.run("inv total").prints("0");
}

pub fn different_expenses_on_one_new_car_both_stand(sandbox: &Sandbox) {
    let work = |day, vendor| {
        format!("{BUY} --on 2026-05-01; car expense AAA111 40 fuel --on {day} --vendor {vendor}")
    };
    race(sandbox, &work("2026-05-02", "Shell"), &work("2026-05-09", "Esso")).say("save");
    sandbox.run("car list | count; car expenses | get vendor").prints("1\nShell\nEsso");
}

pub fn a_value_that_was_read_before_it_changed_is_a_conflict(sandbox: &Sandbox) {
    save(sandbox, "data set n 10");
    let mut talk = sandbox.talk(&[]);
    talk.expect("let n = (data get n)", "");
    save(sandbox, "data set n 50");
    talk.expect("inv add rope; save", "");
    talk.expect_error("data set n ($n - 1); save", &["`n`", "since you read it"]);
    sandbox.run("data get n").prints("50");
    talk.expect("reload --theirs; data set n ((data get n) - 1); save; data get n", "49");
}

pub fn oddlots_own_renumbering_does_not_stop_undo(sandbox: &Sandbox) {
    let mut talk = sandbox.talk(&[]);
    hold_open(sandbox, &mut talk, BUY, OTHER);
    talk.say("reload");
    talk.expect("undo; save; car list | get vin", "BBB222");
}

pub fn a_corrected_cancellation_is_saved_after_unrelated_work(sandbox: &Sandbox) {
    save(sandbox, &format!("{BUY} --on 2026-04-02"));
    let ours =
        "car sell AAA111 7000 --buyer Ann --down 5 --trade TTT111 --allowance 9 --on 2026-05-01
        car unsell AAA111; car unsell AAA111 --on 2026-05-03";
    assert!(!race(sandbox, ours, OTHER).say("save").contains("error"));
    sandbox.run(&format!("{OWED}; (car books 2026-06).revenue")).prints("who,amount\nAnn,-5\n0");
}

#[test]
fn striking_out_a_down_payment_leaves_the_loan_and_the_bill() {
    let sandbox = Sandbox::new();
    let script = format!(
        "{BUY}; car sell 1001 5000 --buyer Ann --down 1000 --lender Ally --apr 9 --months 36
        car pay 1001 4000 --from Ally; car print 1001 bill before.html
        car pay 1001 --remove 1; car print 1001 bill after.html; {OWED}; (car deal 1001).payment"
    );
    sandbox.run(&script).prints("who,amount\nAnn,1000\n127.20");
    assert_eq!(sandbox.read("before.html"), sandbox.read("after.html"));
}

#[test]
fn a_store_that_is_named_must_be_saved_even_if_it_is_new() {
    let mut sandbox = Sandbox::new();
    sandbox.call(&["--store", "new.toml", "-c", "inv add rope"]).fails("not saved");
    sandbox.store = Some("new.toml".into());
    sandbox.run("inv add rope").fails("not saved");
    sandbox.run("inv add rope; save").exits(0);
}

pub fn details_given_later_keep_two_new_customers_apart(sandbox: &Sandbox) {
    save(sandbox, &format!("{BUY}; {OTHER}"));
    let ours = "car sell AAA111 7000 --buyer Ann; customer set Ann --phone 555-0111";
    let theirs = "car sell BBB222 4000 --buyer Ann; customer set Ann --address '2 Elm'";
    give_way(&mut race(sandbox, ours, theirs));
    sandbox.run("customer list | count; car sold | count").prints("2\n2");
}

pub fn a_down_payment_that_someone_has_saved_is_never_replaced(sandbox: &Sandbox) {
    save(sandbox, &format!("{BUY}; car sell AAA111 7000 --buyer Ann"));
    let told = refused(sandbox, "car amend AAA111 --down 500", "car amend AAA111 --down 600");
    assert!(told.contains("500"), "{told}");
    sandbox.run(PAID).prints("600");
}

pub fn an_adjustment_needs_its_sale_to_stand(sandbox: &Sandbox) {
    save(sandbox, &format!("{BUY}; car sell AAA111 7000 --buyer Ann --down 1000"));
    refused(sandbox, "car adjust AAA111 -6000 'bad debt'", "car unsell AAA111");
    sandbox.run(OWED).prints("who,amount\nAnn,-1000");
}

pub fn giving_way_says_all_that_it_drops(sandbox: &Sandbox) {
    save(
        sandbox,
        &format!("{BUY} --on 2026-04-01; car sell 111 7000 --buyer Ann --down 100 --on 2026-04-10"),
    );
    let theirs = "car expense AAA111 55 wash --on 2026-04-05";
    let mut talk = sandbox.talk(&[]);
    // With autosave, the statement itself fails and names the month.
    let told = hold_open(sandbox, &mut talk, "let shown = (car books 2026-04 --close)", theirs)
        + &give_way(&mut talk);
    assert!(told.contains("2026-04") && told.contains("changed its figures"), "{told}");
    let told = refused(sandbox, "car amend AAA111 --on 2026-04-11", "car unsell AAA111");
    assert!(told.contains("a change to the payment of 100"), "{told}");
}

pub fn a_payment_by_vin_finds_the_stay_of_its_payer(sandbox: &Sandbox) {
    let stay = |buyer| format!("{BUY}; car sell AAA111 7000 --buyer {buyer} --down 2000");
    save(sandbox, &format!("{}; {}", stay("Ann"), stay("Bo")));
    for unclear in
        ["pay AAA111 50", "pay 111 --bounce 1", "pay AAA111 --remove 1", "adjust AAA111 5 fee"]
    {
        sandbox.run(&format!("car {unclear}")).fails("1001, sold for 7000").says("1002, sold for");
    }
    sandbox.run("car pay 1002 50 --from Ann").fails("has no part in this car's deals");
    save(sandbox, "car pay AAA111 5000 --from Ann; car pay AAA111 50; car pay 1002 50 --from Mom");
    sandbox.run(OWED).prints("who,amount\nBo,4900");
}

pub fn a_new_customer_stays_apart_from_a_namesake_saved_meanwhile(sandbox: &Sandbox) {
    save(sandbox, &format!("{BUY}; {OTHER}"));
    let ours = "car sell AAA111 7000 --buyer Ann --new-customer";
    give_way(&mut race(sandbox, ours, "car sell BBB222 4000 --buyer Ann"));
    sandbox.run("customer list | count; car sold | count").prints("2\n2");
}

pub fn a_new_lender_never_gets_the_money_of_another(sandbox: &Sandbox) {
    let loan = |lender| format!("car amend AAA111 --lender {lender} --apr 9 --months 36");
    save(sandbox, &format!("{BUY}; car sell AAA111 7000 --buyer Ann --down 1000"));
    refused(sandbox, &loan("Chase"), &format!("{}; car pay AAA111 500 --from Ally", loan("Ally")));
    let change = format!("car amend AAA111 --lender ''; {}", loan("Chase"));
    refused(sandbox, &change, "car pay AAA111 600 --from Ally");
    let told = refused(sandbox, "car pay AAA111 700 --from Ally", &change);
    assert!(told.contains("700"), "{told}");
    sandbox
        .run("car report owed | sort who | select who amount | to csv")
        .prints("who,amount\nAlly,-1100\nChase,6000");
    // Correcting a lender's name does not make it a different lender.
    give_way(&mut race(
        sandbox,
        "car amend AAA111 --lender JPM",
        "car pay AAA111 6000 --from Chase",
    ));
    sandbox.run(OWED).prints("who,amount\nAlly,-1100");
}

pub fn the_buyer_owes_whatever_is_paid_on_a_returned_trade_in(sandbox: &Sandbox) {
    let trade = "--trade 3FA6P0H78GR177774 --allowance 2000 --payoff 600 --lienholder Bank";
    save(sandbox, &format!("{BUY}; car sell AAA111 7000 --buyer Ann {trade}"));
    give_way(&mut race(sandbox, "car unsell AAA111", "car pay AAA111 -600 --from Bank"));
    sandbox.run(OWED).prints("who,amount\nAnn,600");
    save(sandbox, "car pay AAA111 --remove 1");
    sandbox.run("car report owed | count").prints("0");
}

pub fn a_join_stands_once_a_sale_rests_on_it(sandbox: &Sandbox) {
    let holds = "car hold AAA111 Anne --deposit 500; car hold BBB222 Ann; car release AAA111";
    save(sandbox, &format!("{BUY}; {OTHER}; {holds}"));
    let mut talk = sandbox.talk(&[]);
    talk.say("customer set Anne --name Ann");
    talk.say("save");
    save(sandbox, "car sell AAA111 7000 --buyer Ann");
    talk.say("reload");
    talk.expect_error("undo", &["has taken over a deposit"]);
    sandbox.run(OWED).prints("who,amount\nAnn,6500");
}

pub fn a_second_correction_needs_a_day_of_its_own(sandbox: &Sandbox) {
    let sale = "car sell AAA111 7500 --buyer Ann --on 2026-03-10; car books 2026-03 --close";
    save(
        sandbox,
        &format!(
            "{BUY} --on 2026-03-02; {sale}; car amend AAA111 --price 7400 --posted 2026-04-05"
        ),
    );
    sandbox.run("car amend AAA111 --price 7000").fails("posted on 2026-04-05").says("--posted");
    save(
        sandbox,
        "car amend AAA111 --phone 555-0100; car amend AAA111 --price 7000 --posted 2026-05-01",
    );
    sandbox.run("(car books 2026-04).revenue; (car books 2026-05).revenue").prints("-100\n-400");

    let sale = "car sell BBB222 4000 --buyer Bo --trade TTT111 --allowance 900 --on 2026-04-10";
    save(sandbox, &format!("{OTHER} --on 2026-04-02; {sale}"));
    let correction = "car amend BBB222 --price 3900 --posted 2026-05-05";
    refused(sandbox, "car amend BBB222 --fee title=75", correction);
    sandbox.run("car set TTT111 --cost 500").fails("posted on 2026-05-05").says("--posted");
    sandbox.run("(car books 2026-05).fees; (car books 2026-05).revenue").prints("0\n-500");
}

pub fn a_party_who_has_just_paid_is_not_taken_off_the_car(sandbox: &Sandbox) {
    save(sandbox, &format!("{BUY}; car hold AAA111 Ann --deposit 100"));
    refused(sandbox, "car release AAA111", "car pay AAA111 200");
    save(sandbox, "car sell AAA111 7000 --buyer Ann --lender Ally");
    refused(sandbox, "car amend AAA111 --lender ''", "car pay AAA111 6000 --from Ally");
    let told = refused(sandbox, "car pay AAA111 700 --from Ally", "car amend AAA111 --lender ''");
    assert!(told.contains("700"), "{told}");
    sandbox.run("car payments | get from").prints("Ann\nAnn\nAlly");
}
