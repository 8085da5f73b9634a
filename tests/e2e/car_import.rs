//! `car import` reads a dealer's stock from files as people save them.

use crate::fixtures::{import, import_sample, on_table, select, with_csv};
use crate::sandbox::{Outcome, Sandbox};

const CLEAN: &str = "year,make,model,color,vin,price\n2015,Škoda,Octavia,Grün,007,7450.50\n1998,Ford,Ka,Red,1E5,900\n";
const LISTED: &str = "1998 Ford Ka, Red (1E5): $900\n2015 Škoda Octavia, Grün (007): $7450.50\nTOTAL VALUE: $8350.50";

/// Imports `cells` under `header`, and prints each car's `field` as JSON.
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
        .prints("color,price,cost\n\"\",,")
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

#[test]
fn a_nul_in_json_and_a_truncated_workbook_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("zero.json", r#"[{"vin": "V1", "make": "Ford", "Trim": "a\u0000b"}]"#);
    sandbox.run("car import zero.json").fails("NUL");
    import(b"PK\x03\x04 cut short", "").fails("not a valid .xlsx");
}

#[test]
fn a_fraction_of_a_cent_is_rounded_with_a_warning() {
    on_table("fraction-of-cent.csv", "car import FILE; car total")
        .prints("4321.13")
        .says("rounded");
}

#[test]
fn an_error_in_json_names_its_record() {
    on_table("json-line.json", "car import FILE").fails("record 2: column `price`");
}

#[test]
fn a_row_that_may_be_a_heading_is_refused() {
    with_csv("Stock,Make,Model,Price\nNew,,,\nA1,Ford,Ka,4500\n", "car import a.csv")
        .fails("may be a heading");
}

#[test]
fn a_subtotal_or_a_scaled_price_is_not_taken_at_face_value() {
    let lot = "VIN,Make,Price\nA1,Ford,5250\nA2,Ford,7100\n,Ford (2 units),12350\nA3,Kia,4395\n,Kia (1 unit),4395\n";
    with_csv(lot, "car import a.csv; car total").prints("16745");
    let cents = "VIN,Make,Price (cents)\nA1,Ford,899000\n";
    with_csv(cents, "car import a.csv").fails("have a scale").says(" / 100)");
    with_csv(cents, "open a.csv | with price (`Price (cents)` / 100) | car import; car total")
        .prints("8990");
}

#[test]
fn a_pipeline_imports_as_its_file_does() {
    let feed = "Stock;Make;Price;Date In;Engine;Warranty;Sunroof\n1.10;Ford;8.990,50;31.01.2026;1,60;n/a;TRUE\n\
                1.20;Fiat;900;01.02.2026;2,0;12;FALSE\n";
    let export = "car export lot.csv; open lot.csv --text | to json";
    let direct = with_csv(feed, &format!("car import a.csv; {export}")).exits(0).stdout;
    assert!(direct.contains(r#""Engine":"1,60","Warranty":"n/a","Sunroof":"TRUE""#), "{direct}");
    with_csv(
        feed,
        &format!("open a.csv | where Price > 0 | with Make (trim Make) | car import; {export}"),
    )
    .prints(&direct);
    with_csv(feed, "car import a.csv; open a.csv | car import; car list | count").prints("2");
    with_csv("", "[{vin: V1, price: 5}, {vin: V2, price: soon}] | car import")
        .fails("row 2: column `price`");
    with_csv("vin,price\nV1,8.995\n", "open a.csv | car import").fails("--decimal");
}

#[test]
fn a_hint_is_safe_to_follow() {
    on_table("asking.csv", "car import FILE; car list | select price location | to csv")
        .prints("price,location\n11995,North");
    on_table("vehicle-column.csv", "car import FILE --sales").fails("--map model=Vehicle");
    on_table("sales-unmatched-columns.csv", "car import FILE --sales")
        .says("--map \"year=Manufactured Year\"")
        .says("--map \"make=Manufacturer Name\"")
        .says("--map \"model=Car Name\"")
        .says("mileage from `Mileage-KM`");
    let decoys = "vin,Number of Seats,Purchase Price,Total Cost,Dealer Price Paid,Customer Name,Interior Color,Lot\n\
                  V1,5,900,950,800,Ann,Tan,17\nV2,7,800,850,700,Bo,Red,18";
    let outcome = with_csv(decoys, "car import a.csv; car list | get location | to json")
        .prints("[null,null]");
    assert!(!outcome.stderr.contains("is it"), "{}", outcome.stderr);
}

#[test]
fn a_unit_after_the_name_of_the_mileage_is_its_unit() {
    for (headers, unit) in [
        ("Odometer km,Mileage km,Odometer_km,OdometerKM,Mileage in kilometres", "km"),
        ("Odometer miles,mileage_mi", "mi"),
    ] {
        for header in headers.split(',') {
            let feed = format!("stock,make,{header}\nA1,Ford,5000\n");
            let other = if unit == "km" { "mi" } else { "km" };
            let script = format!(
                "dealer set --unit {other}; car import a.csv
                 car list | select mileage mileage_unit | to csv"
            );
            Sandbox::new()
                .with("a.csv", feed)
                .run(&script)
                .prints(&format!("mileage,mileage_unit\n5000,{unit}"));
        }
    }
}
