//! Several programs can share one store of any kind without losing work. `server.rs` runs the same
//! functions on PostgreSQL.

use crate::sandbox::Sandbox;
use std::process::Stdio;
use std::{thread, time::Duration};

macro_rules! shared_tests {
    ($sandbox:expr $(, $attribute:meta)?) => {
        crate::shared_stores::each_test!([$(#[$attribute])?] $sandbox; shared_stores:
            everything_survives_a_save
            eight_writers_lose_nothing
            one_of_eight_sellers_succeeds
            a_killed_save_is_whole_or_absent
            changes_merge_by_difference_and_by_field
            a_conflict_writes_nothing_until_it_is_settled
            a_car_just_added_is_not_sold_unannounced
            a_sale_cancelled_by_stock_number_minds_the_vin
            undo_after_a_conflict_invents_and_destroys_nothing
            autosave_sees_the_latest_and_undoes_only_its_own
        );
        crate::shared_stores::each_test!([$(#[$attribute])?] $sandbox; car_identity:
            a_car_that_took_over_a_vin_is_not_sold_in_its_place
            cars_that_began_under_one_name_stay_two
            two_imports_of_one_feed_make_one_lot
            undo_stops_where_someone_has_built_on_it
            undo_does_not_erase_a_price_that_is_theirs_too
            a_vin_is_never_in_stock_twice
            a_sale_is_not_cancelled_once_the_car_was_sold_again
            two_cars_do_not_get_one_stock_number
            counts_do_not_add_up_past_64_bits
        );
        crate::shared_stores::each_test!([$(#[$attribute])?] $sandbox; bags:
            gifts_from_two_people_merge
            giving_away_the_same_last_item_never_copies_it
        );
        crate::shared_stores::each_test!([$(#[$attribute])?] $sandbox; deals:
            buyers_at_once_get_different_stock_numbers
            expenses_add_up_and_a_hold_clashes_with_a_sale
            a_deal_stands_or_falls_with_its_trade_in
        );
        crate::shared_stores::each_test!([$(#[$attribute])?] $sandbox; payments:
            payments_add_up_and_a_closed_month_stops_late_work
        );
        crate::shared_stores::each_test!([$(#[$attribute])?] $sandbox; save_replay:
            amendments_of_one_sale_both_stand_and_the_trade_in_follows
            a_conflict_names_the_whole_operation_and_keeps_it_in_view
            mine_overrules_values_but_no_rule
            what_oddlot_chose_is_no_conflict
            a_stock_number_is_never_given_twice
            data_is_saved_undone_and_shared
        );
        crate::shared_stores::each_test!([$(#[$attribute])?] $sandbox; laws:
            mine_never_takes_away_a_sale_and_its_money
            mine_never_brings_back_a_cancelled_sale
            mine_never_changes_a_closed_month
            details_given_later_keep_two_new_customers_apart
            a_down_payment_that_someone_has_saved_is_never_replaced
            an_adjustment_needs_its_sale_to_stand
            a_new_customer_stays_apart_from_a_namesake_saved_meanwhile
            a_party_who_has_just_paid_is_not_taken_off_the_car
            a_new_lender_never_gets_the_money_of_another
            the_buyer_owes_whatever_is_paid_on_a_returned_trade_in
            a_join_stands_once_a_sale_rests_on_it
            a_second_correction_needs_a_day_of_its_own
            giving_way_says_all_that_it_drops
            a_payment_by_vin_finds_the_stay_of_its_payer
            a_month_closes_only_with_the_figures_that_were_shown
            a_payment_follows_its_party_through_a_correction
            undo_leaves_no_payment_without_its_sale
            a_rename_and_a_new_detail_both_stand
            two_customers_are_not_joined_to_each_other
            namesakes_at_two_locations_stay_two
            a_transaction_is_dropped_whole
            different_expenses_on_one_new_car_both_stand
            a_value_that_was_read_before_it_changed_is_a_conflict
            oddlots_own_renumbering_does_not_stop_undo
            a_corrected_cancellation_is_saved_after_unrelated_work
        );
        crate::shared_stores::each_test!([$(#[$attribute])?] $sandbox; car_history:
            the_history_has_every_saved_change
            a_copy_carries_the_history_and_a_restore_adds_to_it
        );
    };
}

macro_rules! each_test {
    ($attributes:tt $sandbox:expr; $module:ident:) => {};
    ([$($attribute:tt)*] $sandbox:expr; $module:ident: $name:ident $($rest:ident)*) => {
        crate::shared_stores::each_test!([$($attribute)*] $sandbox; $module: $($rest)*);

        #[test]
        $($attribute)*
        fn $name() {
            crate::$module::$name(&$sandbox);
        }
    };
}
pub(crate) use {each_test, shared_tests};

mod in_a_file {
    super::shared_tests!(crate::sandbox::Sandbox::new());
}

const KA: &str = "car add 1998 Ford Ka Red 8YY 900";

/// Returns a program that ran `ours` while another program ran and saved `theirs`. A server saves
/// at the end of each statement, so our statement is held open until a file appears.
pub fn race(sandbox: &Sandbox, ours: &str, theirs: &str) -> crate::sandbox::Talk {
    let mut talk = sandbox.talk(&[]);
    hold_open(sandbox, &mut talk, ours, theirs);
    talk
}

/// Holds `ours` open while another program saves `theirs`, and returns our statement's output.
pub fn hold_open(
    sandbox: &Sandbox,
    talk: &mut crate::sandbox::Talk,
    ours: &str,
    theirs: &str,
) -> String {
    for file in ["waiting.csv", "go.cmd"] {
        let _ = std::fs::remove_file(sandbox.path(file));
    }
    let wait = "[1] | export waiting.csv; while true { try { run go.cmd; break } }";
    thread::scope(|scope| {
        let statement = scope.spawn(|| talk.say(&format!("if true {{ {ours}; {wait} }}")));
        while !sandbox.path("waiting.csv").exists() && !statement.is_finished() {
            thread::sleep(Duration::from_millis(5));
        }
        let outcome = sandbox.run(&format!("{theirs}; save"));
        sandbox.write("go.cmd", "");
        outcome.exits(0);
        statement.join().unwrap()
    })
}

/// Settles a conflict in favour of the other side, and returns the message about the dropped work.
#[track_caller]
pub fn give_way(talk: &mut crate::sandbox::Talk) -> String {
    let reply = talk.say("reload --theirs; save; (status).unsaved == []");
    assert!(reply.ends_with("true") && !reply.contains("error"), "{reply}");
    reply
}

pub fn everything_survives_a_save(sandbox: &Sandbox) {
    sandbox.write(
        "feed.csv",
        "vin,make,mileage,Zeta,Alpha\nV1,\"'); DROP TABLE oddlot_cars; --\",5 km,\"a\nb\",魔法",
    );
    let show = "inv show | to json; car list | to json; car show V1 | to json; car sold | to json; game moves";
    let changes = format!(
        "inv add \"z\\t'\\\"\" 9223372036854775807; car import feed.csv; {KA}.50 --cost 1; car sell 8YY 5.05; {KA}; game new c3 n"
    );
    let before = sandbox.run(&format!("{changes}; save; {show}")).exits(0).stdout;
    sandbox.run(show).prints(&before).quietly();
}

pub fn eight_at_once<T: Send>(work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let work = &work;
    thread::scope(|scope| {
        let writers: Vec<_> = (0..8).map(|writer| scope.spawn(move || work(writer))).collect();
        writers.into_iter().map(|writer| writer.join().unwrap()).collect()
    })
}

pub fn eight_writers_lose_nothing(sandbox: &Sandbox) {
    eight_at_once(|_| {
        for _ in 0..50 {
            sandbox.run("inv add coin; save").exits(0);
        }
    });
    sandbox.run("inv count coin").prints("400");
}

pub fn one_of_eight_sellers_succeeds(sandbox: &Sandbox) {
    for round in 1..=5 {
        sandbox.run(&format!("{KA}; save")).exits(0);
        let mut statuses = eight_at_once(|_| sandbox.run("car sell 8YY 800; save").status.unwrap());
        statuses.sort_unstable();
        assert_eq!(statuses, [0, 1, 1, 1, 1, 1, 1, 1]);
        sandbox.run("car sold | count; car total").prints(&format!("{round}\n0"));
    }
}

pub fn a_killed_save_is_whole_or_absent(sandbox: &Sandbox) {
    let script = "while true { let n = (inv count coin) + 1; inv add coin; inv add gem; car add 1998 A B C V$n 1; save; echo $n }";
    let mut dice = oddlot::dandelions::Dice::new(1);
    let mut stored = 0;
    for _ in 0..100 {
        let mut child = sandbox.command(&["-c", script]).stdout(Stdio::piped()).spawn().unwrap();
        let mut output = std::io::BufReader::new(child.stdout.take().unwrap());
        let mut acknowledged = String::new();
        std::io::BufRead::read_line(&mut output, &mut acknowledged).unwrap();
        thread::sleep(Duration::from_micros(dice.below(10_000)));
        child.kill().unwrap();
        child.wait().unwrap();
        std::io::Read::read_to_string(&mut output, &mut acknowledged).unwrap();
        let acknowledged: u64 = acknowledged.lines().last().unwrap().parse().unwrap();
        assert!(acknowledged > stored);
        // A save waits for any commit that a server is still finishing.
        let check = "save; let n = (inv count coin); assert (inv count gem) == $n and (car total) == $n; echo $n";
        stored = sandbox.run(check).exits(0).stdout.trim().parse().unwrap();
        assert!((acknowledged..=acknowledged + 2).contains(&stored), "{acknowledged} {stored}");
    }
}

pub fn changes_merge_by_difference_and_by_field(sandbox: &Sandbox) {
    sandbox.run(&format!("inv add coin 10; {KA}; save")).exits(0);
    let mut talk = race(
        sandbox,
        "inv remove coin 3; inv add rope; car set 8YY --price 850",
        "inv add coin 5; inv add ROPE; car move 8YY North",
    );
    talk.expect("save", "");
    let show = "inv show | get count; car list | select price location | to csv";
    let merged = "12\n2\nprice,location\n850,North";
    talk.expect(show, merged);
    sandbox.run(show).prints(merged);
}

pub fn a_conflict_writes_nothing_until_it_is_settled(sandbox: &Sandbox) {
    sandbox.run(&format!("inv add coin 10; {KA}; game new; save")).exits(0);
    let mut talk =
        race(sandbox, "inv add rope; car set 8YY --price 850", "car set 8YY --price 700");
    talk.expect_error("save", &["8YY", "850", "700", "save --mine", "reload --theirs"]);
    sandbox.run("inv count rope; car total").prints("0\n700");
    assert!(talk.say("status").contains("2 unsaved changes"));
    talk.expect("save --mine", "");
    sandbox.run("inv count rope; car total").prints("1\n850");
    for (ours, theirs, clash) in [
        ("inv remove coin 8", "inv remove coin 7", "only 3 are left"),
        ("game plant a1", "game plant b2", "the game"),
        ("car remove 8YY", "car move 8YY South", "you removed it"),
        ("car sell 8YY 800", "car sell 8YY 800", "already sold"),
    ] {
        let mut talk = race(sandbox, &format!("inv add rope; {ours}"), theirs);
        talk.expect_error("save", &[clash]);
        give_way(&mut talk);
    }
    sandbox
        .run("inv show | get count; game moves; car sold | get location")
        .prints("3\n1\nb2\nSouth");
}

pub fn a_car_just_added_is_not_sold_unannounced(sandbox: &Sandbox) {
    let mut talk = race(sandbox, KA, &format!("{KA}; car sell 8YY 800"));
    talk.expect_error("save", &["8YY", "added it too and sold it for 800"]);
    talk.expect(&format!("reload --theirs; {KA}; save"), "");
    sandbox.run("car total; car sold | get price").prints("900\n800");
}

pub fn a_sale_cancelled_by_stock_number_minds_the_vin(sandbox: &Sandbox) {
    sandbox.run(&format!("{KA} --stock N1; car sell N1 800; {KA} --stock N2; save")).exits(0);
    sandbox.run("car unsell N1; save").fails("already in stock");
    sandbox.run("car remove N2; save").exits(0);
    sandbox.run("car unsell N1; save").exits(0);
    sandbox.run("car list | get stock; car sold | count").prints("N1\n0");
}

pub fn autosave_sees_the_latest_and_undoes_only_its_own(sandbox: &Sandbox) {
    let mut ann = sandbox.talk(&["--autosave"]);
    let mut bob = sandbox.talk(&["--autosave"]);
    ann.expect("inv add coin 5", "");
    bob.expect(&format!("inv add coin 2; {KA}"), "");
    ann.expect("inv count coin; car total; undo; inv count coin", "7\n900\n2");
    bob.expect("inv count coin; car remove 8YY", "2");
    ann.expect_error("car sell 8YY 1", &["8YY"]);
    ann.expect("car total; (status).unsaved == []", "0\ntrue");
}

pub fn undo_after_a_conflict_invents_and_destroys_nothing(sandbox: &Sandbox) {
    sandbox.run("inv add coin 5; save").exits(0);
    let mut talk = race(sandbox, "inv remove coin 5", "inv remove coin 3");
    talk.expect_error("save --mine", &["only 2"]);
    talk.expect("reload --theirs; try { undo }; save; inv total; inv clear; save", "2");
    race(sandbox, KA, KA).expect("save; try { undo }; save; car total", "900");
    let mut talk = race(sandbox, "inv add gold 7; car set 8YY --price 1", "car set 8YY --price 2");
    talk.expect("reload --discard; try { undo }; inv total; car total", "0\n2");
}
