//! The one reader of tables, through `open` and the importers.

use crate::sandbox::{Outcome, Sandbox, own};

/// Runs a script beside the file of `tests/data/tables` that it names first.
#[track_caller]
fn on(file: &str, script: &str) -> Outcome {
    let bytes = std::fs::read(own("tests/data/tables").join(file)).unwrap();
    Sandbox::new().with(file, bytes).run(&script.replace("FILE", file))
}

#[track_caller]
fn with(csv: &str, script: &str) -> Outcome {
    Sandbox::new().with("a.csv", csv).run(script)
}

#[test]
fn columns_have_the_types_that_people_see() {
    for (file, stages, result) in [
        ("one-na.csv", "max price", "12500"),
        ("dollars.csv", "sort price desc | get price", "12500\n8990\n900"),
        ("us-dates.csv", "where sold >= 2026-01-01 | get car", "Leon"),
        ("timestamps.csv", "where sold <= 2026-01-31 | count", "2"),
        ("booleans.csv", "where certified == true | count", "2"),
        ("booleans-and-midnight.xlsx", "where certified == true | count", "1"),
        ("booleans-and-midnight.xlsx", "get opens", "12:00:00\n00:00:00"),
        ("thousands-points.csv", "sum qty", "1203"),
        ("total-row.csv", "sum price", "13400"),
        ("blank-cell.csv", "select cost | export b.csv; open b.csv | count", "3"),
        ("number.csv", "sum price", "13700.50"),
        ("number.csv", "sum rate", "0.25002"),
        (
            "note-without-header.csv",
            "last 1 | to csv",
            "name,quantity,column_3\ntorch,6,from the cellar",
        ),
        ("centred-title.xlsx", "count", "1"),
    ] {
        on(file, &format!("open FILE | {stages}")).prints(result);
    }
    on("us-dates.csv", "open FILE --dates dmy").fails("`12/15/2025` in line 2 is not day-first");
    on("number.csv", "open FILE --decimal comma").fails("`1,200.50` in line 2");
    on("dollars.csv", "open FILE --text price | first 1 | get price").prints("$900");
    on("us-dates.csv", "open FILE --text | first 1 | get sold").prints("12/15/2025");
    on("dollars.csv", "open FILE --text prise").fails("did you mean `price`?");
    with("a,b\n\" x \", y \n", "open a.csv | to json").prints(r#"[{"a":" x ","b":"y"}]"#);
    with("car,price\n,$\nKa,5\n```", "open a.csv | sum price")
        .prints("5")
        .says("units")
        .says("footer");
    with("Date In\n46037", "open a.csv | sum 'Date In'; open a.csv --dates dmy | get 'Date In'")
        .prints("46037\n2026-01-15")
        .says("--dates");
    with("a;b\n1;#NV\n2;5\n", "open a.csv | sum b").prints("5");
    with("vin;Farbe\nV1;#BEZUG!\n", "car import a.csv").fails("a formula that failed");
}

#[test]
fn text_never_passes_for_what_it_resembles() {
    let prices = "car,price\nKa,900\nLeon,call\nUp,12500\nRio,8990\n";
    with(prices, "open a.csv | sort price | get car").prints("Ka\nRio\nUp\nLeon");
    for stage in ["max price", "min price", "sum price"] {
        with(prices, &format!("open a.csv | {stage}")).fails("`call`");
    }
    with(prices, "open a.csv | where price > 1000").exits(1);
    with(prices, "open a.csv | with price (number price --default nothing) | max price")
        .prints("12500");
    for stage in ["max day", "sort day", "where day > 2026-01-15"] {
        with("day\n1/2/2026\n3/1/2026\n", &format!("open a.csv | {stage}")).fails("--dates");
    }
    with("n\n1.200\n3\n", "open a.csv | sum n").fails("--decimal");
}

#[test]
fn a_row_is_a_total_only_if_it_looks_like_one_and_adds_up() {
    for (rows, count) in [
        ("Shell,500\nBP,300\nTotal,800", "2"),
        ("Shell,500\nBP,300\n,800", "2"),
        ("Total,800\nShell,500\nBP,300", "2"),
        ("Shell,500\nBP,300\nTotal,800\nSource: our own books,", "2"),
        ("A,500\nB,300\nNorth total,800\nC,7\nSouth total,7\nGrand total,807", "3"),
        ("Shell,500\nTotal,500\nBP,300\nTotal,1300", "3"),
        ("Shell,500\nBP,300\nTotal,700", "3"),
        ("Shell,5\nTotal,5\nBP,3", "3"),
        ("Shell,5\nBP,3\nTotal Energies,8", "3"),
        ("Shell,500\nBP,500\n,500", "3"),
        ("Shell,500\nBP,300\nEsso,800", "3"),
        ("Shell,500\nBP,300\nGulf Oil of Texas,", "3"),
    ] {
        with(&format!("firm,sales\n{rows}\n"), "open a.csv | count").prints(count);
    }
    with("firm,year,sales\nShell,2019,3\nTotal,2019,5\n", "open a.csv | count")
        .prints("2")
        .says("kept");
    with("vin,make,price\nV1,Ford,5\nTotal,,9\n", "car import a.csv; car total")
        .fails("line 3 is labelled `Total`")
        .says("--rows 2..2")
        .says("--keep-totals");
}

#[test]
fn titles_are_told_from_headers() {
    for (csv, header) in [
        ("Stock list,June 2026\n\ncar,year,price\nKa,2012,900", "car,year,price"),
        ("Stock list,June 2026\ncar,year,price\nKa,2012,900", "car,year,price"),
        ("Report,,\nDate:,2026-06-01,\ncar,year,price\nKa,2012,900", "car,year,price"),
        ("Stock list\ncar,price\nKa,900", "car,price"),
        ("Sales,,\nregion,2025,2026\nNorth,1,2", "region,2025,2026"),
        (",price\nKa,900\nUp,800", "column_1,price"),
        (",color\nKa,red\nUp,blue", "column_1,color"),
        ("car,price,,\nKa,900,old,rusty\nUp,800,new,clean", "car,price,column_3,column_4"),
    ] {
        with(csv, "open a.csv | first 0 | to csv").prints(header);
    }
}

#[test]
fn a_large_file_is_cut_only_between_rows() {
    let row = |n: usize| format!("{n},\"{}\n{n},x\",y\n", "é".repeat(n % 90));
    let csv = format!("n,note,last\n{}", (0..30_000).map(row).collect::<String>());
    with(&csv, "open a.csv | sum n").prints("449985000");
    with(&(csv + "1,2\n"), "open a.csv").fails("line 60002 has 2 cells");
}

#[test]
fn lists_of_items_keep_their_names_and_counts() {
    let show = "inv import FILE; inv show | to csv";
    on("counted-list-with-comma.txt", show)
        .prints("item,count\narrow,12\n\"Sword, Flaming\",1\nrope,3");
    on("one-row-without-count.txt", show).prints("item,count\nrope,2\ntorch,1\nruby,1");
    with("arrow 12\nrope 3", "inv import a.csv").fails("--names");
    on("note-without-header.csv", "inv import FILE; inv total").prints("8");
    with("", "[{item: rope, count: 2}] | inv import; [rope, axe] | inv import; inv count rope")
        .prints("3");
}

#[test]
fn a_pipeline_imports_as_its_file_does() {
    let feed = "Stock;Make;Price;Date In;Engine;Warranty;Sunroof\n1.10;Ford;8.990,50;31.01.2026;1,60;n/a;TRUE\n\
                1.20;Fiat;900;01.02.2026;2,0;12;FALSE\n";
    let export = "car export lot.csv; open lot.csv --text | to json";
    let direct = with(feed, &format!("car import a.csv; {export}")).exits(0).stdout;
    assert!(direct.contains(r#""Engine":"1,60","Warranty":"n/a","Sunroof":"TRUE""#), "{direct}");
    with(
        feed,
        &format!("open a.csv | where Price > 0 | with Make (trim Make) | car import; {export}"),
    )
    .prints(&direct);
    with(feed, "car import a.csv; open a.csv | car import; car list | count").prints("2");
    with("", "[{vin: V1, price: 5}, {vin: V2, price: soon}] | car import")
        .fails("row 2: column `price`");
    with("vin,price\nV1,8.995\n", "open a.csv | car import").fails("--decimal");
    on("json-line.json", "car import FILE").fails("record 2: column `price`");
    on("fraction-of-cent.csv", "car import FILE; car total").prints("4321.13").says("rounded");
}

#[test]
fn only_sales_are_booked_and_only_stock_is_stocked() {
    let sold = "car import FILE --sales; car sold | select vin sold | to csv";
    on("unsold-rows.csv", sold).prints("vin,sold\nAA1,2026-01-15").says("2 rows left out");
    on("unsold-rows.csv", "car import FILE; car import FILE --sales; car list | get vin")
        .prints("AA3\nAA2");
    on("sale-date-header.csv", sold).prints("vin,sold\nAA1,2026-01-15");
    on("weekday-dates.csv", sold).prints("vin,sold\nAA2,2026-01-16\nAA1,2026-03-03");
    with(
        "vin,price,When\nV1,5,2026-01-15\nV2,6,",
        "car import a.csv --sales --map sold=When; car sold | count",
    )
    .prints("1");
    with("vin,price,Sold\nV1,5,yes\nV2,6,no\nV3,SOLD,", "car import a.csv; car list | get vin")
        .prints("V2");
}

#[test]
fn past_sales_bring_their_terms_and_count_as_paid() {
    let feed = "vin,Sale Price,Sale Date,Sales Tax,Doc Fee,Title Fee,Customer,Who,Yard\nV1,1000,2026-01-15,72.50,150,20,Ann,Bo,North";
    let terms = "let deal = (car deal V1); echo $deal.tax $deal.fees $deal.due $deal.buyer";
    with(feed, &format!("car import a.csv --sales; {terms}")).prints("72.50 170 0 Ann");
    let again = "car import a.csv --sales --ignore tax; car import a.csv --sales --map location=Yard --map salesperson=Who";
    with(feed, &format!("{again}; {terms}; echo $deal.salesperson (car show V1).location"))
        .prints("72.50 170 0 Ann\nBo North")
        .says("0 added, 1 updated");
}

#[test]
fn a_hint_is_safe_to_follow() {
    on("asking.csv", "car import FILE; car list | select price location | to csv")
        .prints("price,location\n11995,North");
    on("vehicle-column.csv", "car import FILE --sales").fails("--map model=Vehicle");
    on("sales-unmatched-columns.csv", "car import FILE --sales")
        .says("--map \"year=Manufactured Year\"")
        .says("--map \"make=Manufacturer Name\"")
        .says("--map \"model=Car Name\"")
        .says("--map mileage=Mileage-KM");
    let decoys = "vin,Number of Seats,Purchase Price,Total Cost,Dealer Price Paid,Customer Name,Interior Color,Lot\n\
                  V1,5,900,950,800,Ann,Tan,17\nV2,7,800,850,700,Bo,Red,18";
    let outcome =
        with(decoys, "car import a.csv; car list | get location | to json").prints("[null,null]");
    assert!(!outcome.stderr.contains("is it"), "{}", outcome.stderr);
}
