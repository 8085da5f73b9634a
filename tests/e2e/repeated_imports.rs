//! Importing the same source again updates its cars and counts nothing twice.

use crate::fixtures::{import, import_sample, select, with_samples};
use crate::sandbox::Sandbox;
use std::fmt::Write;

#[test]
fn a_car_is_known_by_the_feeds_own_number() {
    let sandbox = with_samples(&["id-day1.csv", "id-day2.csv"]);
    for option in ["", "--map stock=vehicle_id"] {
        let days = format!("car import id-day1.csv; car import id-day2.csv {option}");
        sandbox
            .run(&format!("{days}; car import id-day2.csv; car list | count; car total"))
            .prints("2\n15800");
    }
    sandbox
        .with("other.csv", "vehicle_id,make,model,year\nV71,Kia,Rio,2020")
        .run("car import id-day1.csv; car import other.csv; car list | count")
        .prints("3");
    Sandbox::new()
        .with("a.csv", "id,name,year\n71,Opel Corsa,2017")
        .with("b.csv", "id,name,year\n71,Kia Rio,2020")
        .run("car import a.csv; car import b.csv; car list | count")
        .prints("2");
}

#[test]
fn numbers_that_only_count_the_rows_name_no_car() {
    Sandbox::new()
        .with("a.csv", "id,make,model,price\n1,Ford,Ka,100\n2,Ford,Ka,200")
        .with("b.csv", "id,make,model,price\n1,Ford,Ka,300")
        .run("car import a.csv; car import b.csv; car total")
        .prints("600")
        .says("to be known by next time")
        .says("--map stock=HEADER");
}

/// The first release of oddlot made `released.toml` by importing the other files.
#[test]
fn a_lot_from_the_first_release_knows_its_feeds() {
    let files =
        ["released.toml", "id-day1.csv", "id-day2.csv", "no-vin.csv", "no-vin.json", "no-vin.xlsx"];
    let sandbox = with_samples(&files);
    let on = |store, script: &str| {
        sandbox.call(&["--store", store, "-c", script, "-c", "reload --discard"])
    };
    let import = "for f in [no-vin.csv, no-vin.json, no-vin.xlsx] { car import $f }";
    on("released.toml", &format!("{import}; car import id-day2.csv; car list | count; car total"))
        .prints("9\n29800");
    on(
        "released.toml",
        "car import no-vin.csv --ignore cost --unit km --map color=Trim; car list | count",
    )
    .prints("9");
    // Once a car has its row's key, an import finds the car however it has been edited.
    let edit =
        "for car in (car find ODD-) { car set $car.stock --price 1 --color Mine --mileage 5mi }";
    for store in ["released.toml", "new.toml"] {
        let script =
            format!("{import}; car import id-day2.csv; {edit}; {import}; car list | count");
        on(store, &script).prints("9");
    }
    let moved = "car set ODD-C0DD96E34464 --location South; car sell ODD-C0DD96E34464-2 1";
    on("released.toml", &format!("{moved}; {import}; car list | count")).prints("8");
}

#[test]
fn a_feed_remembers_its_options_until_told_otherwise() {
    let sandbox = Sandbox::new().with("a.csv", "vin,Our Ask,Retail,cost,mileage\nV1,900,950,1,5");
    let show = select("price cost") + "; reload --discard";
    sandbox
        .run("car import a.csv --feed Web --map 'price=Our Ask' --ignore cost --unit km; car remove V1; save")
        .says("new feed `Web`");
    sandbox
        .run(&format!("car import a.csv --feed web ; car list | get mileage_unit {show}"))
        .prints("km\nprice,cost\n900,")
        .says("feed `Web`, with --map \"price=Our Ask\" --ignore cost --unit km");
    sandbox
        .run(&format!("car import a.csv --feed web --map cost=cost {show}"))
        .prints("price,cost\n900,1");
    sandbox.run(&format!("car import a.csv --feed web --fresh {show}")).prints("price,cost\n950,1");
    for forgotten in ["--dry-run", "; undo"] {
        let script = format!(
            "car import a.csv --feed web --fresh {forgotten}; car import a.csv --feed web {show}"
        );
        sandbox.run(&script).prints("price,cost\n900,");
    }
    sandbox
        .run("car import a.csv --ignore cost --map cost=Retail")
        .fails("both --map and --ignore");
    sandbox.run("car import a.csv --ignore costs").fails("did you mean `cost`");
}

#[test]
fn each_feed_answers_for_its_own_cars() {
    let sandbox = Sandbox::new()
        .with("a.csv", "vin\nA1\nA2\nA3")
        .with("b.csv", "vin\nB1")
        .with("c.csv", "vin\nA1");
    sandbox
        .run("car import a.csv --feed a; car import b.csv --feed b; car sell A3 1; save")
        .exits(0);
    let outcome = sandbox.run("car import c.csv --feed a; car list | count").prints("3");
    let (_, departed) = outcome.stderr.split_once("1 car in stock has left the feed").unwrap();
    assert!(departed.contains("(A2)") && !departed.contains("B1"), "{departed}");
}

/// Car `n` is listed from day `n - 8` for twelve days. A third of the cars have a VIN from the
/// start, a third get theirs later, and a third never do.
#[test]
fn a_month_of_daily_files_leaves_the_lot_exactly_right() {
    let listed = |day: usize| day.saturating_sub(3).max(1)..=day + 8;
    let price = |car: usize, day: usize| 5000 + 100 * car - 50 * (day / 4);
    let vin = |car: usize, day: usize| match car % 3 {
        0 => format!("VIN{car}"),
        1 if day >= car => format!("VIN{car}"),
        _ => String::new(),
    };
    let is_sold = |car: usize| car.is_multiple_of(2);
    let is_moved = |car: usize| car.is_multiple_of(5);
    let sandbox = Sandbox::new();
    let prelude = "def find(n) { return (car find \"<$n>\" | first 1).0.stock }";
    for day in 1..=30 {
        let mut file =
            String::from("vehicle_id;VIN;Make;Model;Web;Cost;Odometer;Location Code;photo;tag\n");
        for car in listed(day).rev() {
            let details = format!("{};Opel;Corsa;{};1", vin(car, day), price(car, day));
            writeln!(file, "U{car};{details};{};0;{car}-{day}.jpg;<{car}>", 9000 + car).unwrap();
        }
        sandbox.write("today.csv", file);
        let options =
            if day == 1 { "--map price=Web --ignore cost --unit km --location North" } else { "" };
        let mut script = format!("{prelude}\ncar import today.csv --feed web {options}\n");
        let handle = |car| match vin(car, day.min(car + 3)) {
            vin if vin.is_empty() => format!("(find {car})"),
            vin => vin,
        };
        if is_moved(day) {
            writeln!(script, "car move {0} South; car set {0} --cost {day}", handle(day)).unwrap();
        }
        let gone = day.saturating_sub(4);
        if gone > 0 && is_sold(gone) {
            writeln!(script, "car sell {} 1", handle(gone)).unwrap();
        }
        let outcome = sandbox.run(&(script + "save")).exits(0);
        let departed = outcome
            .stderr
            .split_once("left the feed")
            .map_or(0, |(_, list)| list.matches("Opel").count());
        let expected = (1..=gone).filter(|&car| car == gone || !is_sold(car)).count();
        assert_eq!(departed, expected, "day {day}: {}", outcome.stderr);
    }
    let mut lot = String::from("vin,price,cost,location,mileage,mileage_unit");
    for car in (1..=38).filter(|&car| car > 26 || !is_sold(car)) {
        let day = 30.min(car + 3);
        let own = if is_moved(car) && car <= 30 { format!("{car},South") } else { ",North".into() };
        write!(lot, "\n{},{},{own},{},km", vin(car, day), price(car, day), 9000 + car).unwrap();
    }
    sandbox
        .run("car list | sort mileage | select vin price cost location mileage mileage_unit | to csv")
        .prints(&lot);
    sandbox.run("car sold | count").prints("13");
}

#[test]
fn importing_again_updates_and_never_doubles() {
    let feed = "vin,stock,make,model,price\nabc1,,Ford,Ka,100\n,S7,Fiat,Uno,200\n,1.07E+11,Kia,Rio,300\n,1.07E+11,Kia,Soul,400\n,,Audi,A3,500\n,,Audi,A3,500\n";
    let sandbox = Sandbox::new().with("a.csv", feed).with(
        "b.csv",
        feed.replace("abc1,,Ford,Ka,100", "ABC1,,Ford,Ka,150").replace("200", "250"),
    );
    sandbox
        .run("car import a.csv; car import a.csv; car list | count; car total")
        .prints("6\n2000")
        .says("0 added, 0 updated, 6 unchanged")
        .says("5 cars with no VIN");
    sandbox
        .run("car import a.csv; car import b.csv; car list | count; car total; undo; car total")
        .prints("6\n2100\n2000")
        .says("2 updated");
    let sell_all = "car import a.csv; for car in (car list) { if $car.vin == nothing { car sell $car.stock 1 } else { car sell $car.vin 1 } }";
    sandbox
        .run(&format!("{sell_all}; car import a.csv; car list | count"))
        .prints("0")
        .says("6 sold cars left out");
    sandbox
        .run(&format!("{sell_all}; car import a.csv --restock; car list | count; car sold | count"))
        .prints("6\n6")
        .says("put back in stock");
    import("vin,make,price\nV1,Ford,1\nv1,Ford,2", "; car total")
        .prints("2")
        .says("repeated a VIN");
    import("vin,year,make\nV1,1998,Ford\nV1,2005,Fiat", "").fails("VIN of another car");
}

#[test]
fn two_locations_may_use_one_stock_number() {
    let feed = |row| format!("stock,year,make,model,color,price\n101,{row}");
    for other in ["2019,Ford,F150,Red,200", "2015,Ford,Focus,White,200"] {
        let sandbox =
            Sandbox::new().with("n.csv", feed("2015,Ford,F150,Red,100")).with("s.csv", feed(other));
        let north = "car import n.csv --location North";
        let south = "car import s.csv --location South";
        sandbox
            .run(&format!("{north}; {south}; {north}; {south}; car total"))
            .prints("300")
            .says("stock number of a different car");
        let mut talk = sandbox.talk(&[]);
        talk.say(north);
        sandbox.run(&format!("{south}; save")).exits(0);
        talk.expect("save; car total", "300");
    }
}

#[test]
fn an_update_is_spelt_out_and_an_old_row_leaves_a_bought_back_car_alone() {
    let feed = "year,make,model,vin,price,acquired\n1998,Ford,Ka,8YY,900,2026-01-15";
    import(feed, "; car set 8YY --price 850; car import feed.csv --location North")
        .exits(0)
        .says("(8YY): price 850 to 900, location North");
    import(feed, "; car sell 8YY 800 --on 2026-03-01; car add 1998 Ford Ka Red 8YY 500; car import feed.csv; car total").prints("500").says("sold on 2026-03-01");
}

#[test]
fn a_total_cost_never_counts_an_expense_twice() {
    let spent = "car add 1998 Ford Ka Red V1 9000 --cost 5000; car expense V1 400 tyres";
    let show = "(car show V1).cost; car sell V1 9000; (car deal V1).gross";
    for (before, header, cell, cost_and_gross) in [
        ("", "Total Cost", 5400, "5000\n3600"),
        // In the next two cases, the feed's total includes none of the expense, or only part.
        ("", "Total Cost", 5000, "5000\n3600"),
        ("", "Total Cost", 5100, "5000\n3600"),
        ("", "TotalCost (USD)", 5700, "5300\n3300"),
        ("", "Total Cost", 4900, "4500\n4100"),
        ("", "Total Cost", 300, "300\n8300"),
        ("car set V1 --cost ''", "Total Cost", 5400, "5000\n3600"),
        ("car expense V1 -500 refund", "Total Cost", 4900, "5000\n4100"),
        ("", "Cost", 5400, "5400\n3200"),
    ] {
        Sandbox::new()
            .with("a.csv", format!("vin,{header}\nV1,{cell}"))
            .run(&format!("{spent}\n{before}\ncar import a.csv; car import a.csv; {show}"))
            .prints(cost_and_gross)
            .says("0 updated, 1 unchanged");
    }
    import(
        "vin,Total Cost\nV1,5400",
        "; car expense V1 400 tyres; car set V1 --cost 5000; car import feed.csv",
    )
    .says("`Total Cost` was taken to include the expenses recorded for 1 car")
    .says("cost 5000 of 5400");
}

#[test]
fn a_location_code_of_zero_is_none() {
    let again = "car import location-zero.csv";
    let show = "car list | get location";
    import_sample(
        "location-zero.csv",
        &format!("--location North; {show}; car move AA1 South; {again}; {again} --location North; {show}"),
    )
    .prints("North\nSouth");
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
