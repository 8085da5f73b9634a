//! The `car` commands add, find, change and list the cars of a lot.

use crate::dealership::A;
use crate::sandbox::{Sandbox, run};

const LOT: &str = "car add 2012 Toyota Yaris Blue JTDJTUD38CD514425 $7,000 --location North --cost 5000 --stock N1 --acquired 2026-05-20 --mileage 61000
    car add 1998 Ford Ka Red 123ABC 900.50 --location South --cost 400 --acquired 2026-01-01
    car add 2001 Ford Focus Grey 999ABC 2000 --location North --acquired 2026-04-15\n";

#[test]
fn a_car_is_a_record_with_null_for_the_unknown() {
    run(&format!("{LOT} car show 999ABC | to json")).quietly().prints(
        r#"{"year":2001,"make":"Ford","model":"Focus","color":"Grey","vin":"999ABC","price":2000,"mileage":null,"cost":null,"stock":null,"location":"North","acquired":"2026-04-15","days":47}"#,
    );
}

#[test]
fn the_length_of_an_unknown_cell_is_unknown() {
    run(&format!("{LOT} car list | with n (length stock) | get n | to json"))
        .prints("[null,null,2]");
    run(&format!("{LOT} car list | where (length stock) > 1 | get stock")).prints("N1");
    run("[{a: nothing}] | with b (pairs a) | get b | to json").prints("[null]");
    run("let a = nothing; length $a").fails("found nothing");
}

#[test]
fn a_stock_number_or_a_clear_ending_stands_for_the_vin() {
    run(&format!("{LOT} car set n1 --price 6500; car move 4425 South; car list | where location == \"South\" | sum price")).prints("7400.50");
    run(&format!("{LOT} car remove ABC")).fails("123ABC").says("999ABC");
    run(&format!("{LOT} car set 123ABC --vin 999abc")).fails("already in stock");
    run(&format!("{LOT} car set 123ABC --stock N1")).fails("N1");
    run(&format!("{LOT} car find ford north | get vin")).prints("999ABC");
}

#[test]
fn reports_add_up() {
    let sales = "car sell N1 6800 --on 2026-05-30; car sell 123ABC 350 --on 2026-03-02";
    run(&format!("{LOT} car report value | to csv; car report aging | where cars > 0 | select age cars value | to csv"))
        .prints("location,cars,value,unpriced,cost,uncosted\nNorth,2,9000,0,5000,1\nSouth,1,900.50,0,400,0\nage,cars,value\n0-30,1,7000\n31-60,1,2000\n91+,1,900.50");
    run(&format!("{LOT} {sales}; car report sales | to csv; car total"))
        .prints("month,cars,revenue,gross,uncosted,days\n2026-03,1,350,-50,0,60\n2026-05,1,6800,1800,0,10\n2000");
}

#[test]
fn a_sold_car_comes_back_without_disturbing_its_history() {
    let script = "car sell 123ABC 800 --on 2026-02-01; expect-error sold { car sell 123ABC 1 }
        car add 1998 Ford Ka Red 123ABC 700 --cost 100; car sell 123ABC 650
        car sold | select sold price gross days | to csv";
    run(&format!("{LOT} {script}"))
        .prints("sold,price,gross,days\n2026-02-01,800,400,31\n2026-06-01,650,550,0");
}

#[test]
fn a_doubtful_vin_is_a_warning() {
    run("car add 2005 Buick Regal Red 1G4AH59H45G118341 1").prints("").quietly();
    run("car add 2011 Ford Fiesta Red 3FADP4CJ1BM11945C 1; car total")
        .prints("1")
        .says("check digit");
    run("car decode 123ABC | get make").exits(0).says("has 6 characters, not 17");
    run("car add 2015 Toyota Yaris Red JTDJTUD38CD514425 1").exits(0).says("model year");
}

#[test]
fn impossible_details_are_refused() {
    for (details, reason) in [
        ("0 A B C V 1", "not a possible year"),
        ("2090 A B C V 1", "the latest is 2028"),
        ("1998 A B C V -1", "cannot be negative"),
        ("1998 A B C V 1e5", "not a price"),
        ("1998 A B C V 4,20", "not a price"),
        ("1998 '' B C V 1", "cannot be blank"),
        ("1998 A B C '' 1", "not a VIN"),
        ("1998 A B C V 1 --mileage -5", "not a mileage"),
        ("1998 A B C V 1 --acquired 2026-02-30", "not a date"),
        ("1998 A B C V 1 --acquired 1/2/2026", "month or the day first"),
        ("1998 A B C V 1 --detail price=5", "flag of its own"),
    ] {
        let script = format!("expect-error '{reason}' {{ car add {details} }}; car list");
        run(&script).prints("TOTAL VALUE: $0");
    }
}

#[test]
fn a_slip_in_a_location_is_refused_until_the_location_is_made() {
    run(&format!("{LOT} car move N1 Nroth")).fails("did you mean `North`");
    run(&format!("{LOT} dealer set --location Nroth; car move N1 nroth; (car show N1).location"))
        .prints("Nroth");
    run(&format!("{LOT} car move N1 north; car move N1 'Lot 1'; car move 999ABC 'Lot 2'"))
        .exits(0)
        .quietly();
}

#[test]
fn all_adds_the_new_and_the_imported_columns() {
    let details = "car set N1 --detail Doors=4 --detail Code=007; car set 123ABC --detail Doors=10
        car expense N1 25.50 wash --on 5/23/2026; car hold 123ABC Ann";
    let script = "car list --all | where Doors > 5 | select vin held_for Doors | to json
        car find yaris --all | select expenses Code | to json; (car expenses).0.date
        car set N1 --detail code=; car sell N1 1 --buyer Bo; car sold --all | select buyer Doors mileage | to csv
        'Code' in (car show N1 --all)";
    run(&format!("{LOT} {details}; {script}")).quietly().prints(
        r#"[{"vin":"123ABC","held_for":"Ann","Doors":10}]
[{"expenses":25.50,"Code":"007"}]
2026-05-23
buyer,Doors,mileage
Bo,4,61000
false"#,
    );
}

#[test]
fn a_sale_can_be_cancelled_unless_the_car_is_back() {
    let sold = format!("{LOT} let before = (car list); car sell 123ABC 80");
    run(&format!("{sold}; car unsell 123abc; assert (car list) == $before; car sold | count"))
        .prints("0");
    run(&format!("{sold}; car add 1998 Ford Ka Red 123ABC 1; car unsell 123ABC"))
        .fails("already in stock");
    run(&format!("{sold}; car unsell 999ABC")).fails("no sold car");
}

/// A made-up stock number is a hash of the row's details. If the hash changed, an existing lot
/// would no longer recognise the cars of its feed.
#[test]
fn made_up_stock_numbers_never_change() {
    let feed = "year,make,model,color,vin,price,mileage,cost,stock,location,acquired,Trim,Notes
2015,Škoda,Octavia,Dark Green,,\"7,450.50\",82000 km,5900,1.07E+11,North,2026-02-03,LE,two words
,Fiat,Uno,,,,,,,,,,
,Fiat,Uno,,,,,,,,,,
1998,Ford,Ka,Red,1.2E+16,900,TMU,0,0,,,,x";
    Sandbox::new()
        .with("feed.csv", feed)
        .run("car import feed.csv --location South; car list | get stock")
        .prints("ODD-DD31EC6B6E2A\nODD-DD31EC6B6E2A-2\nODD-D4E81D75BE3D\nODD-A16841F17DD6");
}

#[test]
fn a_car_that_comes_back_is_known() {
    run(&format!(
        "{A} --color Red --detail Trim=SE --detail Note=x; car sell 1001 1; {A}
        car list --all | select color Trim | to csv; 'Note' in (car show 1002)"
    ))
    .prints("color,Trim\nRed,SE\nfalse");
}
