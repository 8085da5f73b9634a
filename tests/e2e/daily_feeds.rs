//! Importing one source again and again, and the feeds for listing sites.

use crate::feeds::{select, with_samples};
use crate::sandbox::{Outcome, Sandbox, own};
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

/// The first release made `released.toml` from the other files.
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
    // Once a car has its row's key, it is found whatever has been done to it.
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

const VIN: &str = "1HGCM82633A004352";
const META_FEED: &str = "scripts/meta_feed.cmd";
const GOOGLE_FEED: &str = "scripts/google_feed.cmd";

/// A folder with an old feed, and a copy of a feed script that has the details of the location North.
fn with_feed_script(script: &str) -> Sandbox {
    let north = r#"{North: {
        addr1: "9 Oak St, Unit 2", city: "Albany", region: "New York", postal_code: "12207", country: "US"
    }}"#;
    let filled = std::fs::read_to_string(own(script))
        .unwrap()
        .replacen("https://cars.example.com/cars/", "https://ace.test/", 1)
        .replace("let places = {}", &format!("let places = {north}"))
        .replace("let stores = {}", "let stores = {North: \"N1\"}");
    Sandbox::new().with("feed.cmd", filled).with("feed.csv", "old")
}

fn write_feed(sandbox: &Sandbox) -> Outcome {
    sandbox.call(&["feed.cmd", "feed.csv"])
}

/// Saves one car that can be listed.
fn stock_a_car(sandbox: &Sandbox) {
    let car = format!("car buy {VIN} 500 --price 900.50 --color Red --mileage 82000km");
    sandbox.run(&format!("dealer set --currency USD; {car} --location North; save")).exits(0);
}

#[test]
fn the_listing_feeds_have_only_what_can_be_bought_and_what_is_true() {
    let address = r#""{""addr1"":""9 Oak St, Unit 2"",""city"":""Albany"",""region"":""New York"",""postal_code"":""12207"",""country"":""US""}""#;
    let photo = "https://example.com/my%20car.jpg";
    let meta = format!(
        "{VIN},{VIN},2003 Honda Accord,Used 2003 Honda Accord in Red,https://ace.test/{VIN},\
         Honda,Accord,2003,82000,KM,{photo},OTHER,1399.50 USD,Red,Used,{address},,"
    );
    let google = format!(
        "{VIN},{VIN},916,N1,in_store:N1,https://ace.test/{VIN}?store={{store_code}},\
         Honda,Accord,2003,82000 Km,Red,Used,1399.50 USD,{photo}"
    );
    let lot = "dealer set --doc-fee 499; dealer fee title 75
        car set 4352 --detail 'Photo=https://example.com/my car.jpg|b.jpg'
        car add 2010 Ford Ka Red '12 #A' 900 --mileage 1; car add 2015 Kia Rio Blue V2 0 --stock N2
        car buy 3FA6P0H78GR177774 1 --price 5 --color Red --mileage 1; car hold 7774 Ann
        car buy 7FARW2H59KE000001 1 --price 5 --color Red --mileage 1; save";
    for (script, header, row) in [(META_FEED, META, meta), (GOOGLE_FEED, GOOGLE, google)] {
        let sandbox = with_feed_script(script);
        stock_a_car(&sandbox);
        sandbox.run(lot).exits(0);
        write_feed(&sandbox).prints(
            "Left out 2010 Ford Ka 12 #A: its VIN is not a valid one of 17 characters.
Left out 2015 Kia Rio V2 N2: it has no price, mileage.
Left out 2016 Ford Fusion 3FA6P0H78GR177774 1002: it is held.
Left out 2019 Honda CR-V 7FARW2H59KE000001 1003: its VIN is not a valid one of 17 characters.
Wrote 1 of 5 cars to feed.csv.",
        );
        assert_eq!(sandbox.read("feed.csv"), format!("{header}\n{row}\n"));
    }
}

#[test]
fn a_listing_feed_has_no_rows_once_the_last_car_has_gone() {
    for (script, header) in [(META_FEED, META), (GOOGLE_FEED, GOOGLE)] {
        for leaving in ["car sell 4352 900", "car remove 4352", "car hold 4352 Ann"] {
            let sandbox = with_feed_script(script);
            stock_a_car(&sandbox);
            sandbox.run(&format!("{leaving}; save")).exits(0);
            write_feed(&sandbox).exits(0);
            assert_eq!(sandbox.read("feed.csv"), format!("{header}\n"), "{leaving}");
        }
    }
}

#[test]
fn a_listing_feed_guesses_no_detail_of_the_dealer() {
    for (script, header, setting, part) in
        [(META_FEED, META, "`places`", "\"12207\""), (GOOGLE_FEED, GOOGLE, "`stores`", "\"N1\"")]
    {
        let sandbox = with_feed_script(script);
        write_feed(&sandbox).fails("--store");
        stock_a_car(&sandbox);
        let example = std::fs::read_to_string(own(script)).unwrap();
        for (unfinished, lack) in [
            (example.clone(), "set `page`"),
            (example.replacen("cars.example.com", "ace.test", 1), setting),
            (sandbox.read("feed.cmd").replace(part, "\"\""), "\"North\", in quotes"),
        ] {
            sandbox.write("unfinished.cmd", unfinished);
            sandbox.call(&["unfinished.cmd", "feed.csv"]).fails(lack);
        }
        sandbox.run("dealer set --currency ''; save").exits(0);
        write_feed(&sandbox).fails("`dealer set --currency USD`");
        assert_eq!(sandbox.read("feed.csv"), "old");

        sandbox.run("dealer set --currency USD; car move 4352 Airport; save").exits(0);
        write_feed(&sandbox).fails(setting).says("[\"Airport\"]");
        assert_eq!(sandbox.read("feed.csv"), format!("{header}\n"));
    }
}

#[test]
fn a_listing_feed_has_the_whole_address_of_the_first_photo() {
    let sized = "https://a.test/upload/w_800,h_600/accord.jpg";
    let fetched = "https://a.test/fetch/https://b.test/1.jpg";
    for script in [META_FEED, GOOGLE_FEED] {
        let sandbox = with_feed_script(script);
        stock_a_car(&sandbox);
        for (cell, first) in [
            (sized.to_owned(), sized),
            (format!("{sized},{fetched}"), sized),
            (format!("{fetched}; {sized}"), fetched),
            (format!("{sized} HTTP://b.test/2.jpg"), sized),
            ("no photo".into(), "blank"),
        ] {
            sandbox.run(&format!("car set 4352 --detail 'Photo={cell}'; save")).exits(0);
            write_feed(&sandbox).exits(0);
            let column = if script == META_FEED { "image[0].url" } else { "image_link" };
            let photo = format!("let url = (get (open feed.csv).0 '{column}')");
            sandbox
                .run(&format!("{photo}; if $url == nothing {{ echo blank }} else {{ echo $url }}"))
                .prints(first);
        }
    }
}

const META: &str = "vehicle_id,vin,title,description,url,make,model,year,mileage.value,mileage.unit,\
    image[0].url,body_style,price,exterior_color,state_of_vehicle,address,latitude,longitude";
const GOOGLE: &str = "id,VIN,google_product_category,store_code,vehicle_fulfillment,link_template,\
    brand,model,year,mileage,color,condition,price,image_link";

#[test]
fn a_listing_feed_follows_what_the_latest_import_says() {
    for script in [META_FEED, GOOGLE_FEED] {
        let sandbox = with_feed_script(script);
        stock_a_car(&sandbox);
        for (cells, reason) in [
            ("Red,900,Sold", "it is unlisted: an import marked it as sold"),
            ("Red,900,Available", "Wrote 1 of 1"),
            ("Red,900,Sale Pending", "its Status is \"Sale Pending\""),
            ("Red,900,Written off", "its Status is \"Written off\""),
            ("Unknown,900,Available", "its color is only \"Unknown\""),
            ("Red,1,Available", "its price is only a placeholder"),
            ("Red,Call for price,Available", "it has no price"),
        ] {
            sandbox.write("dms.csv", format!("VIN,Color,Price,Status\n{VIN},{cells}\n"));
            sandbox.run("car import dms.csv; save").exits(0);
            let printed = write_feed(&sandbox).exits(0).stdout;
            assert!(printed.contains(reason), "{cells}: {printed}");
        }
    }
}
