//! Two people who work at once never have their cars confused with each other. `shared_stores.rs`
//! runs these functions on every kind of store.

use crate::sandbox::Sandbox;
use crate::shared_stores::{give_way, race};

const FORD: &str = "car add 1998 Ford Ka Red V1 900";
const AUDI: &str = "car add 2020 Audi A4 Blue V1 9000";
const STOCK: &str = "car list | select make vin | to csv";

/// Clears the stock, saves `before`, and races `ours` against `theirs`. Checks that even
/// `save --mine` reports the conflict `clash`, and then drops our work.
fn settle(sandbox: &Sandbox, [before, ours, theirs]: [&str; 3], clash: &str) {
    sandbox
        .run(&format!("for car in (car list) {{ car remove $car.stock }}; {before}; save"))
        .exits(0);
    let mut talk = race(sandbox, ours, theirs);
    talk.expect_error("save", &["conflict", clash]);
    talk.expect_error("save --mine", &["conflict", clash]);
    give_way(&mut talk);
}

pub fn a_car_that_took_over_a_vin_is_not_sold_in_its_place(sandbox: &Sandbox) {
    let steps = [
        &format!("{FORD} --stock F"),
        "car sell V1 90",
        &format!("car remove V1; {AUDI} --stock A"),
    ];
    settle(sandbox, steps, "someone else removed it");
    sandbox.run(&format!("{STOCK}; car sold | count")).prints("make,vin\nAudi,V1\n0");
}

pub fn cars_that_began_under_one_name_stay_two(sandbox: &Sandbox) {
    let add = |make, vin| format!("car add 2000 {make} X Red TBD 100; car set TBD --vin {vin}");
    race(sandbox, &add("Ford", "V1"), &add("Audi", "V2")).expect("save", "");
    sandbox.run(STOCK).prints("make,vin\nAudi,V2\nFord,V1");
    let many = "for i in 1..257 { car add 2000 Ford Ka Red TBD 100; car set TBD --vin \"REAL$i\" }";
    sandbox.run(&format!("{many}; save")).exits(0);
    sandbox.run("car add 2020 Audi A4 Blue TBD 999; save").exits(0);
    sandbox.run("car list | count; (car show REAL257).make").prints("260\nFord");
}

pub fn two_imports_of_one_feed_make_one_lot(sandbox: &Sandbox) {
    let feed = "vin,stock,make,model,price\nV1,7,Ford,Ka,1\nV2,7,Kia,Rio,2\n,N3,Fiat,Uno,4\n,,Seat,Leon,8\n,,Seat,Leon,8";
    sandbox.write("feed.csv", feed);
    let ours = "car import feed.csv; car move V1 North";
    let mut talk = race(sandbox, ours, "car import feed.csv; car set V1 --cost 5");
    let show = "car list | count; car total; car show V1 | get location; car show V1 | get cost";
    talk.expect(&format!("save; {show}"), "5\n23\nNorth\n5");
    sandbox.run(show).prints("5\n23\nNorth\n5");
    sandbox.run("car history | where field == 'added' | count").prints("5");
}

pub fn undo_stops_where_someone_has_built_on_it(sandbox: &Sandbox) {
    for theirs in [format!("{FORD}; car sell V1 80"), FORD.into()] {
        sandbox.run(&format!("{FORD}; save")).exits(0);
        let mut talk = sandbox.talk(&[]);
        talk.expect("car sell V1 90; save", "");
        sandbox.run(&format!("{theirs}; save")).exits(0);
        talk.expect_error("reload; undo", &["nothing to undo"]);
        talk.expect("save", "");
    }
    sandbox.run("car list | count; car sold | count").prints("1\n3");
}

pub fn undo_does_not_erase_a_price_that_is_theirs_too(sandbox: &Sandbox) {
    sandbox.run(&format!("{FORD}; save")).exits(0);
    let mut talk =
        race(sandbox, "car set V1 --price 200; car set V1 --cost 1", "car set V1 --price 200");
    talk.expect("car move V1 North; save; undo; undo", "");
    let show = "car list | select price cost location | to csv";
    talk.expect(&format!("save; {show}"), "price,cost,location\n200,,");
}

pub fn a_vin_is_never_in_stock_twice(sandbox: &Sandbox) {
    let sold = format!("{FORD} --stock F; car sell F 1");
    let ford = format!("{FORD} --stock F");
    let audi = format!("{AUDI} --stock A");
    let kia = "car add 2010 Kia Rio Red V2 5 --stock K";
    let renamed = "car set K --vin V1";
    for (steps, stock) in [
        (["", &ford, &audi], "Audi,V1"),
        ([kia, renamed, &audi], "Kia,V2\nAudi,V1"),
        ([kia, &audi, renamed], "Kia,V1"),
        ([&sold, "car unsell F", &audi], "Audi,V1"),
    ] {
        settle(sandbox, steps, "VIN V1");
        sandbox.run(STOCK).prints(&format!("make,vin\n{stock}"));
    }
}

pub fn a_sale_is_not_cancelled_once_the_car_was_sold_again(sandbox: &Sandbox) {
    let steps =
        [&format!("{FORD}; car sell V1 1"), "car unsell V1", &format!("{FORD}; car sell V1 2")];
    settle(sandbox, steps, "was sold again");
    sandbox.run("car list | count; car sold | get price").prints("0\n1\n2");
}

pub fn two_cars_do_not_get_one_stock_number(sandbox: &Sandbox) {
    let steps = ["", &format!("{FORD} --stock 7"), "car add 2020 Audi A4 Blue V2 9000 --stock 7"];
    settle(sandbox, steps, "stock number 7");
    sandbox.run("car list | count; (car show 7).make").prints("2\nAudi");
}

pub fn counts_do_not_add_up_past_64_bits(sandbox: &Sandbox) {
    let steps = ["inv clear", "inv add gold 9223372036854775000", "inv add gem 9000"];
    settle(sandbox, steps, "too many items");
    sandbox.run("inv show | get item").prints("gem");
}
