//! A save replays its operations by the rules of the commands. `shared_stores.rs` runs these
//! functions on every kind of store.

use crate::sandbox::Sandbox;
use crate::shared_stores::{give_way, race};

const NAMES: &str = "--year 2010 --make F --model K";

fn with_a_deal(sandbox: &Sandbox) {
    let sale = "car sell AAA111 7000 --trade TTT111 --allowance 1000 --tax-rate 10";
    sandbox.run(&format!("car buy AAA111 5000 {NAMES}; {sale}; save")).exits(0);
}

pub fn amendments_of_one_sale_both_stand_and_the_trade_in_follows(sandbox: &Sandbox) {
    with_a_deal(sandbox);
    let ours = "car amend AAA111 --allowance 2000 --phone 555";
    let theirs = "car amend AAA111 --down 50 --price 8000 --on 2026-05-02";
    race(sandbox, ours, theirs).expect("save", "");
    let deal = "[(car deal AAA111)] | select phone paid tax | to csv";
    sandbox
        .run(&format!("{deal}; car list | select cost acquired | to csv"))
        .prints("phone,paid,tax\n555,50,600\ncost,acquired\n2000,2026-05-02");

    let mut talk =
        race(sandbox, "car amend AAA111 --allowance 3000", "car amend AAA111 --allowance 5");
    talk.expect_error("save", &["you set the allowance to 3000, but someone else to 5"]);
    give_way(&mut talk);
    talk.expect("car list | get cost", "5");
    sandbox.run("car remove TTT111").fails("only with that deal");
}

pub fn a_conflict_names_the_whole_operation_and_keeps_it_in_view(sandbox: &Sandbox) {
    sandbox.run(&format!("car buy AAA111 5000 {NAMES}; save")).exits(0);
    let sell = "car sell AAA111 7000 --trade TTT111 --allowance 1000; inv add rope";
    let mut talk = race(sandbox, sell, &format!("car buy TTT111 1 {NAMES}; inv add gem"));
    talk.expect_error(
        "save",
        &["your sale of 1001, with its trade-in", "TTT111 is already in stock"],
    );
    assert!(talk.say("(car deal 1001).price; inv total").lines().any(|line| line == "7000"));
    give_way(&mut talk);
    talk.expect("car sold | count; inv show | get item", "0\ngem");
}

pub fn mine_overrules_values_but_no_rule(sandbox: &Sandbox) {
    with_a_deal(sandbox);
    let mut talk = race(sandbox, "car unsell AAA111", "car sell TTT111 1500");
    talk.expect_error("save --mine", &["someone else changed it", "cannot break a rule"]);
    assert!(talk.say("reload --theirs; save; car sold | count").ends_with('2'));
    sandbox.run("store check").exits(0);
}

pub fn what_oddlot_chose_is_no_conflict(sandbox: &Sandbox) {
    sandbox.write("feed.csv", "vin,make,model,price\nV1,Ford,Ka,1");
    let work = |location| {
        format!(
            "car import feed.csv --feed web; car buy AAA111 5000 {NAMES}; car expense AAA111 90 tyres --on 2026-06-02
            dealer set --location {location} --tax-rate 5"
        )
    };
    let mut talk = sandbox.talk(&["--today", "2026-06-02"]);
    let theirs = format!("car buy B 1 {NAMES}; {}", work("north"));
    crate::shared_stores::hold_open(sandbox, &mut talk, &work("North"), &theirs);
    assert!(!talk.say("save").contains("error"));
    let show = "car list | count; (car show AAA111).stock; car expenses | sum amount";
    sandbox.run(&format!("{show}; (dealer show).locations | count")).prints("3\n1002\n90\n1");
}

pub fn a_stock_number_is_never_given_twice(sandbox: &Sandbox) {
    with_a_deal(sandbox);
    let buy = |vin| format!("car buy {vin} 1 {NAMES}; save; (car show {vin}).stock");
    sandbox.run(&format!("car unsell AAA111; {}; undo; save", buy("B1"))).prints("1003");
    sandbox.run(&buy("B2")).prints("1004");
    sandbox.run("car history 1002 | get field").prints("added\nremoved");
}

pub fn data_is_saved_undone_and_shared(sandbox: &Sandbox) {
    let party = r#"{name: "Ann\n", hp: [7, 1.50, nothing, true, "007"]}"#;
    sandbox
        .run(&format!("data set Party {party}; data set hp 10; data set x 1; undo; save"))
        .exits(0);
    sandbox
        .run("data get party | to json; data list | get name; data get x --default 5")
        .prints("{\"name\":\"Ann\\n\",\"hp\":[7,1.50,null,true,\"007\"]}\nhp\nParty\n5");
    sandbox.run("data get hpp").fails("did you mean `hp`?");
    race(sandbox, "data set a 1; data set b 1", "data set a 1; data remove party")
        .expect("save", "");
    let hit = "data set hp ((data get hp) - 1)";
    let mut talk = race(sandbox, hit, hit);
    talk.expect_error("save", &["`hp`"]);
    talk.expect(&format!("reload --theirs; {hit}; save; data list | get value"), "1\n1\n8");
}
