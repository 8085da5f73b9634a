//! Bags are named inventories, and items can be given from one bag to another.

use crate::sandbox::{Sandbox, run};
use crate::shared_stores::race;

const BAGS: &str = "inv bags | to csv";

#[test]
fn every_command_keeps_to_its_bag() {
    run("inv add rope 9; inv add torch 3 --bag Ann; inv loot rope ROPE --bag ' ANN'
         inv remove torch --bag ann; inv count rope --bag ann; inv total --bag ann
         inv table count,asc --bag ann | to csv; inv total --bag MAIN; inv total --bag nobody")
    .prints("2\n4\nitem,count\ntorch,2\nrope,2\n9\n0");
    run(&format!("inv add a; inv add a --bag zed; inv add a --bag Bo; inv add b --bag BO; {BAGS}"))
        .prints("bag,total\nmain,1\nBo,2\nzed,1");
    run(&format!(
        "inv add a; inv add a --bag x; inv add a --bag y; inv clear; inv clear --bag x; {BAGS}"
    ))
    .prints("bag,total\nmain,0\ny,1");
    run("inv add a --bag ' '").fails("a bag needs a name");
}

#[test]
fn a_bag_goes_to_a_file_and_comes_back_as_another() {
    for export in ["ann.csv", "ann.csv --counts", "ann.json"] {
        let file = export.split(' ').next().unwrap();
        run(&format!(
            "inv add axe; inv add rope 2 --bag ann; inv export {export} --bag ann
             inv import {file} --bag bob; inv show --bag bob; inv total"
        ))
        .prints("Inventory:\n2 rope\nTotal number of items: 2\n1");
    }
}

#[test]
fn a_gift_is_all_or_nothing_and_one_step_to_undo() {
    run(&format!(
        "inv add Gold 5; inv give gold 2 --to ann; inv show --bag ann | get item; undo; {BAGS}"
    ))
    .prints("Gold\nbag,total\nmain,5");
    run("inv add gold 9223372036854775807; inv give gold 7 --to ann; inv total --bag ann")
        .prints("7");
    for (gift, reason) in [
        ("gold 6 --from ann", "bag `ann` has only 5"),
        ("gold --from anne", "did you mean `ann`?"),
        ("gold --to ann", "no `gold` in the inventory"),
        ("gold --from ann --to ANN", "itself"),
        ("gold -1 --from ann", "negative"),
    ] {
        let script = format!("inv add gold 5 --bag ann; inv give {gift}; {BAGS}");
        let outcome = Sandbox::new().call(&["--keep-going", "-c", &script]);
        outcome.exits(1).says(reason).shows("bag,total\nmain,0\nann,5");
    }
}

pub fn gifts_from_two_people_merge(sandbox: &Sandbox) {
    sandbox.run("inv add gold 10; save").exits(0);
    race(sandbox, "inv give gold 3 --to ann", "inv give gold 4 --to ANN").expect("save", "");
    sandbox.run(BAGS).prints("bag,total\nmain,3\nANN,7");
}

pub fn giving_away_the_same_last_item_never_copies_it(sandbox: &Sandbox) {
    for ours in [
        "inv give gem 3 --to bob",
        "inv give gem 3 --to ann",
        "inv give gem 3 --to bob; inv give gem --from bob --to cy",
    ] {
        sandbox.run("for b in (inv bags) { inv clear --bag $b.bag }; inv add gem 3; save").exits(0);
        let mut talk = race(sandbox, ours, "inv give gem 2 --to ann");
        talk.expect_error("save --mine", &["gem", "only 1"]);
        talk.expect("reload --theirs; save", "");
        sandbox.run(BAGS).prints("bag,total\nmain,1\nann,2");
        talk.expect_error("undo", &[]);
    }
}
