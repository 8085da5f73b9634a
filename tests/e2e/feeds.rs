//! `car import`, on files as people save them.

use crate::sandbox::{Outcome, Sandbox, own};
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};

const CLEAN: &str = "year,make,model,color,vin,price\n2015,Škoda,Octavia,Grün,007,7450.50\n1998,Ford,Ka,Red,1E5,900\n";
const LISTED: &str = "1998 Ford Ka, Red (1E5): $900\n2015 Škoda Octavia, Grün (007): $7450.50\nTOTAL VALUE: $8350.50";

fn import(feed: impl AsRef<[u8]>, then: &str) -> Outcome {
    Sandbox::new().with("feed.csv", feed).run(&format!("car import feed.csv {then}"))
}

/// A folder with these files of `tests/data/imports`.
pub fn with_samples(names: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    for name in names {
        sandbox.write(name, std::fs::read(own("tests/data/imports").join(name)).unwrap());
    }
    sandbox
}

pub fn import_sample(name: &str, then: &str) -> Outcome {
    with_samples(&[name]).run(&format!("car import {name} {then}"))
}

/// What follows an import to show some columns of the lot.
pub fn select(columns: &str) -> String {
    format!("; car list | select {columns} | to csv")
}

/// What some cells of one column are read as.
fn column(header: &str, cells: &[&str], field: &str) -> Outcome {
    let rows = cells.iter().enumerate().map(|(row, cell)| format!("V{row:02},Ford,\"{cell}\"\n"));
    import(
        format!("vin,make,{header}\n{}", rows.collect::<String>()),
        &format!("; car list | get {field} | to json"),
    )
}

#[test]
fn every_way_of_saving_a_table_gives_the_same_cars() {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{CLEAN}").encode_utf16().flat_map(bytes).collect()
    };
    let texts = [
        CLEAN.into(),
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', "\r\r\n"),
        CLEAN.trim_end().into(),
        CLEAN.replace(',', ";").replace(".50", ",50"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', "|"),
        format!("sep=;\n{}", CLEAN.replace(',', ";")),
        format!("Stock list, June\n\n,,,,,\n{CLEAN}"),
        CLEAN.replace('\n', "\n,,,,,\n\n"),
        format!("{CLEAN}Total,,,,,8350.50\n"),
        format!("{CLEAN},,,,,8350.50\n"),
        format!("{CLEAN},2 cars,,,,8350.50\nPrinted 1 June,,,,,\n"),
        CLEAN.replace('\n', ",\n"),
        CLEAN.replace("year,make", " YEAR , Make "),
        CLEAN.replace(",Octavia", ", \"Octavia\""),
        CLEAN.replace("1998", "year,make,model,color,vin,price\n1998"),
    ];
    let encoded = [
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        encoding_rs::WINDOWS_1252.encode(CLEAN).0.into(),
    ];
    for feed in texts.into_iter().map(String::into_bytes).chain(encoded) {
        import(feed, "; car list").prints(LISTED);
    }
}

#[test]
fn a_workbook_is_read_as_it_is_shown() {
    let sandbox = Sandbox::new();
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet().set_name("Lot").unwrap();
    sheet
        .write(0, 1, "Stock list")
        .unwrap()
        .write_row(2, 1, ["Year", "Make", "VIN", "Price", "Date Added"])
        .unwrap();
    sheet
        .write(3, 1, 2015)
        .unwrap()
        .write_row(3, 2, ["Škoda", "007"])
        .unwrap()
        .write(3, 4, 0.1 + 0.2)
        .unwrap();
    sheet
        .write_with_format(
            3,
            5,
            ExcelDateTime::from_ymd(2026, 2, 3).unwrap(),
            &Format::new().set_num_format("d/m/yy"),
        )
        .unwrap();
    workbook.save(sandbox.path("one.xlsx")).unwrap();
    workbook.add_worksheet().write(0, 0, "notes").unwrap();
    workbook.save(sandbox.path("two.xlsx")).unwrap();
    let show = "car list | select year make vin price acquired | to csv";
    let shown = "year,make,vin,price,acquired\n2015,Škoda,007,0.30,2026-02-03";
    sandbox.run(&format!("car import one.xlsx; {show}")).prints(shown);
    sandbox.run(&format!("car import two.xlsx --sheet lot; {show}")).prints(shown);
    sandbox.run("car import two.xlsx").fails("--sheet");
    sandbox.write("zero.json", r#"[{"vin": "V1", "make": "Ford", "Trim": "a\u0000b"}]"#);
    sandbox.run("car import zero.json").fails("NUL");
    import(b"PK\x03\x04 cut short", "").fails("not a valid .xlsx");
}

#[test]
fn columns_are_found_by_their_usual_names() {
    for (field, cell, headers) in [
        ("year", "1998", "Year,ModelYear,model_year,Vehicle Year,production_year"),
        ("make", "Fiat", "Make,Vehicle Make,brand,company,marque,manufacturer"),
        ("model", "Uno", "Model,Vehicle Model"),
        ("color", "Red", "Color,Colour,ExteriorColor,Exterior Color,exterior_color,ext_col"),
        (
            "price",
            "900",
            "Price,SpecialPrice,SellingPrice,selling_price,ListPrice,Retail,Retail Price,Internet Price",
        ),
        ("mileage", "5", "Mileage,Miles,Odometer,milage,mileage.value,kms_driven"),
        ("cost", "400", "Cost,Total Cost,PurchasePrice,invoice_amount"),
        ("stock", "S1", "Stock,Stock#,Stock Number,StockNumber"),
        ("location", "North", "Location,Location Code"),
        ("acquired", "2024-01-15", "Purchase Date,PurchaseDate,Date Added"),
    ] {
        for header in headers.split(',') {
            import(
                format!("Vehicle Vin,{header}\nV1,{cell}"),
                &format!("; car list | get {field}"),
            )
            .prints(cell);
        }
    }
    let decoys = "vin,make,InteriorColor,Color 2,Wholesale,MSRP,Down Payment,Other Price/Cost\nV1,Ford,Tan,Red,1,2,3,4";
    import(decoys, "; car list | select color price cost | to csv")
        .prints("color,price,cost\n,,")
        .says("kept as they are: InteriorColor");
    let two = "vin,Retail Price,Internet Price\nV1,1000,900";
    import(two, "; car total").prints("900").says("--map \"price=Retail Price\"");
    import(two, "--map \"price=Retail Price\"; car total").prints("1000");
}

#[test]
fn cells_mean_what_their_writers_meant() {
    column(
        "price",
        &["$10,300 ", "    8900.00", "13995 CAD", "12 500", "4,25,000", "8.990,50", "4,20"],
        "price",
    )
    .prints("[10300,8900,13995,12500,425000,8990.50,4.20]")
    .says("CAD");
    column("price", &["£900", "800 GBP"], "price").prints("[900,800]");
    column("price", &["£900", "800 EUR"], "price").fails("amounts in GBP (line 2) and EUR");
    column("price", &["", "NULL", "Ask For Price", "0", "5"], "price")
        .prints("[null,null,null,null,5]")
        .says("4 cars with no price");
    column("price", &["8.990", "1.200,50"], "price").prints("[8990,1200.50]");
    column("price", &["8.990"], "price").fails("--decimal");
    column("mileage", &["51,000 mi.", "45,000 kms", "173 000 km"], "mileage")
        .prints("[51000,45000,173000]");
    column("mileage", &["51,000 mi.", "45,000 kms"], "mileage_unit").prints(r#"["mi","km"]"#);
    column("kms_driven", &["45000"], "mileage_unit").prints(r#"["km"]"#);
    column("year", &["0", "1998.0"], "year").prints("[null,1998]");
    column("acquired", &[" 8/29/2023", "6/4/2014 16:25", "2024-01-15"], "acquired")
        .prints(r#"["2023-08-29","2014-06-04","2024-01-15"]"#);
    column("acquired", &["29.08.2023", "01.02.2023"], "acquired")
        .prints(r#"["2023-08-29","2023-02-01"]"#);
    column("acquired", &["1/2/2023"], "acquired").fails("--dates");
    column("acquired", &["13/2/2023", "2/13/2023"], "acquired").fails("opposite order");
    import("vin,acquired\nV1,1/2/2023", "--dates dmy; car list | get acquired")
        .prints("2023-02-01");
}

#[test]
fn a_feed_without_a_header_needs_its_columns_named() {
    let rows = CLEAN.split_once('\n').unwrap().1;
    import(rows, "").fails("--columns");
    import(rows, "--columns year,make,model,color,vin,price; car list").prints(LISTED);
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
fn an_import_is_all_or_nothing() {
    let feed = "year,make,vin,price\n1998,Ford,V1,900\n19x8,Ford,V2,900\n1998,Ford,V3,cheap\n1998,Ford,V4,1,200\n";
    let outcome = Sandbox::new().with("feed.csv", feed).call(&[
        "--keep-going",
        "-c",
        "car import feed.csv; car total",
    ]);
    outcome
        .fails("3 bad rows")
        .says("line 3: column `year`")
        .says("19x8")
        .says("line 4: column `price`: `cheap`")
        .says("line 5")
        .shows("0");
    import(feed, "--skip-bad; car list | get vin").prints("V1").says("3 bad rows skipped");
    import(CLEAN.replace("1998", "1999 Fiat Uno 700,,,,,\n1998"), "").fails("line 3");
    import(CLEAN, "--dry-run; car total; (status).unsaved == []")
        .prints("0\ntrue")
        .says("Would import 2 cars");
}

#[test]
fn unpriced_cars_are_counted_in_totals() {
    import(
        "vin,make,price\nV1,Ford,\nV2,Ford,5",
        "--location North; car list; car report value | get unpriced",
    )
    .prints("Ford (V1): no price\nFord (V2): $5\nTOTAL VALUE: $5 (1 unpriced)\n1");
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
fn rows_that_may_not_mean_what_they_say_are_warned_of() {
    import("vin,make,notes\nV1,Ford,\"nice\nalloys, tow bar, radio\"", "; car list | count")
        .prints("1")
        .says("stray quote")
        .says("alloys, tow bar, radio");
    import("vin,make,Status\nV1,Ford,SOLD", "").exits(0).says("marked as sold");
    import("vin,acquired\nV1,2062-01-20", "").exits(0).says("in the future");
}

#[test]
fn numbers_keep_their_value_and_their_spelling() {
    import_sample(
        "numbers.json",
        "; let car = (car show AA1); echo $car.price $car.stock $car.fee",
    )
    .prints("15000 1.234 1000");
    import_sample("exponent.csv", "; car total").prints("6200");
    Sandbox::new()
        .with("a.json", r#"[{"vin": "V1", "price": 8.995, "mileage": 81000.4}]"#)
        .run(&format!("car import a.json {}", select("price mileage")))
        .prints("price,mileage\n9,81000")
        .says("8.995 to 9.00");
}

#[test]
fn json_is_read_in_each_of_its_usual_shapes() {
    import_sample("wrapped.json", "; car total").prints("6200");
    let car = r#"{"vin": "V1", "price": 5}"#;
    let other = r#"{"price": 6, "vin": "V2"}"#;
    for (json, total) in [
        (car.into(), "5"),
        (format!("{car}\n{other}\n"), "11"),
        (format!(r#"{{"tags": ["a"], "data": {{"errors": [], "cars": [{car}, {other}]}}}}"#), "11"),
        (format!(r#"{{"a": {car}, "b": {other}}}"#), "11"),
    ] {
        import(json, "; car total").prints(total);
    }
    let two = format!(r#"{{"stock": [{car}], "sold": [{other}]}}"#);
    import(&two, "").fails("--sheet NAME: stock, sold");
    import(&two, "--sheet stock; car total").prints("5");
    import(format!("[{car}, 7]"), "").fails("entry 2");
    import(format!("[{car},"), "").fails("cut short");
}

#[test]
fn headers_are_known_in_several_languages() {
    let listed = "year,make,model,color,price\n2017,Opel,Corsa,Rot,6200";
    let show = select("year make model color price");
    import_sample("foreign-header.csv", &show).prints(listed);
    for header in [
        "Marque;Modèle;Année;Couleur;Prix",
        "Marca;Modelo;Año;Color;Precio",
        "Marca;Modelo;Ano;Cor;Preço",
    ] {
        import(format!("{header}\nOpel;Corsa;2017;Rot;6200"), &show).prints(listed);
    }
    column("Kilométrage", &["5"], "mileage_unit").prints(r#"["km"]"#);
    import_sample("vin-and-trim.csv", "; (car show AA1).Trim").prints("GS");
    import_sample("askprice.csv", "; car total").prints("6200");
    import_sample("unmatched-quiet.csv", &select("year model mileage mileage_unit acquired"))
        .prints("year,model,mileage,mileage_unit,acquired\n2017,Corsa,81000,km,2026-03-20");
}

#[test]
fn a_field_without_a_column_is_told_with_an_option_that_mends_it() {
    let feed = "Make,Title,Built,Interior Color,Body Paint,Serial,MSRP,Our Web Price $,Clock km\n\
                Opel,Corsa,2017,Grey,Red,1G4AH59H45G118341,9000,6200,81000";
    let outcome = import(feed, "").exits(0);
    let options = outcome.stderr.lines().filter_map(|line| line.split_once("is it, add "));
    let options: Vec<_> = options.map(|(_, option)| option).collect();
    let show = select("year model color vin price mileage");
    import(feed, &format!("; car import feed.csv {} {show}", options.join(" ")))
        .prints("year,model,color,vin,price,mileage\n2017,Corsa,Red,1G4AH59H45G118341,6200,81000");
    import("vin,make\nV1,Ford", "").says("no column for year, model, color, price").says("--map");
    let outcome = import(CLEAN.replace("color", "x"), "--ignore color").exits(0);
    assert!(!outcome.stderr.contains("no column"), "{}", outcome.stderr);
}

#[test]
fn a_column_under_a_rarer_name_never_stops_a_file() {
    import("make,model,AskPrice,Date In\nOpel,Corsa,4.5 Lakh,1/2/2026", "; car total")
        .prints("0")
        .says("`AskPrice` was only kept, since in line 2, `4.5 Lakh` is not an amount")
        .says("say which with --dates");
}

#[test]
fn miles_are_never_assumed_in_silence() {
    import_sample("km-no-unit.csv", "").exits(0).says("miles were assumed").says("--unit km");
    import("vin,mileage\nV1,5\nV2,6 mi", "--unit km; car list | get mileage_unit").prints("km\nmi");
    for feed in ["vin,miles\nV1,5", "vin,mileage\nV1,5 km", "vin,mileage,mileage_unit\nV1,5,mi"] {
        assert!(!import(feed, "").exits(0).stderr.contains("assumed"), "{feed}");
    }
}

#[test]
fn the_column_that_says_most_is_taken() {
    import_sample("two-costs.csv", "; car list | get cost").prints("4650").says("--map cost=Cost");
    import("vin,Cost,Total Cost\nV1,4000,0", "; car list | get cost").prints("4000");
    import("vin,SellingPrice,Retail\nV1,,900\nV2,0.00,", "; car total").prints("900");
    let again = "--map cost=Cost; car export lot.csv; car import lot.csv; car list | get cost";
    import_sample("two-costs.csv", again).prints("4000");
}

#[test]
fn a_total_cost_never_counts_an_expense_twice() {
    let spent = "car add 1998 Ford Ka Red V1 9000 --cost 5000; car expense V1 400 tyres";
    let show = "(car show V1).cost; car sell V1 9000; (car deal V1).gross";
    for (before, header, cell, cost_and_gross) in [
        ("", "Total Cost", 5400, "5000\n3600"),
        // The feed has not heard of the expense, or only of part of it.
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
fn the_usual_words_for_no_value_are_blank() {
    import_sample("na.csv", &select("model price mileage"))
        .prints("model,price,mileage\nCorsa,,81000\nLeon,9900,\nRio,,");
    import("vin,make\n- / -,Opel\n- / -,Seat", "; car list | count").prints("2");
    import("vin,color\nV1,#N/A", "; car list | get color | to json").prints("[null]");
    import("vin,color\nV1,#VALUE!", "").fails("a formula that failed");
}

#[test]
fn no_row_is_lost_with_status_zero() {
    import_sample("last-row-dropped.csv", "").fails("line 4").says("--map model=Vehicle");
    import_sample("last-row-dropped.csv", "--map model=Vehicle; car list | count").prints("3");
    for last in [",,,Grey,,7000", "2020,,,,,", "1999 Fiat Uno 700,,,,,"] {
        import(format!("{CLEAN}{last}"), "").fails("line 4");
    }
    import("vin,make,notes,price\nV1,Ford,,5\n,,Average price,5", "; car total").prints("5");
    import_sample("open-quote.csv", "").fails("line 2 has an unclosed quote");
    import("vin,year,notes,price\nV1,2010,\"as seen,900\nV2,2011,rims 15\",800", "")
        .fails("line 2");
    import_sample("empty.csv", "").exits(0).says("warning: the file is empty");
    import("vin,make", "").exits(0).says("empty below its header");
}

#[test]
fn columns_beyond_those_named_are_left_out_aloud() {
    let columns = "--columns vin,year,make,model,color,price";
    import_sample("columns-short.csv", &format!("{columns}; car total"))
        .prints("16100")
        .says("left out 2 columns");
    import(
        "A,2017,Opel,Corsa,Red,1,x\nB,2017,Opel,Corsa,Red,2,x\nC,2017,Kia,Rio,Red,1,200,x",
        columns,
    )
    .fails("line 3");
}

#[test]
fn a_refusal_names_its_cause_and_advice_that_works() {
    import_sample("feed.xml", "").fails("it is XML, which is not read");
    import("<html><table><tr><td>VIN", "").fails("a web page");
    import(CLEAN.replace("Ka", "K\0a"), "").fails("line 3 has a NUL");
    import("%PDF-1.4\n\0", "").fails("a PDF");
    import_sample("no-identity.csv", "; car total").prints("16100").says("--map model=name");
    let nameless = "name,year,price\nOpel Corsa,2017,6200";
    import(nameless, "--skip-bad").fails("--map model=name");
    import(nameless, "--map model=name; car total").prints("6200");
    import("Wagen,Betrag\nCorsa,5", "--map model=Wagen; car list | get model").prints("Corsa");
    let odd = "vin,mileage\nV1,low\nV2,high";
    assert!(!import(odd, "").fails("--ignore mileage").stderr.contains("--skip-bad"));
    import(odd, "--ignore mileage; car list | count").prints("2");
}
