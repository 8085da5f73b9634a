//! The scripts for Meta's and Google's listing feeds publish only true details of cars for sale.

use crate::sandbox::{Outcome, Sandbox, own};

const VIN: &str = "1HGCM82633A004352";
const META_FEED: &str = "scripts/meta_feed.cmd";
const GOOGLE_FEED: &str = "scripts/google_feed.cmd";
const META: &str = "vehicle_id,vin,title,description,url,make,model,year,mileage.value,mileage.unit,\
    image[0].url,body_style,price,exterior_color,state_of_vehicle,address,latitude,longitude";

const GOOGLE: &str = "id,VIN,google_product_category,store_code,vehicle_fulfillment,link_template,\
    brand,model,year,mileage,color,condition,price,image_link";

/// Makes a sandbox with an old feed, and a copy of `script` filled in for the location North.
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
