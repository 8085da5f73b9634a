//! `car import --sales` records sales that were made in the past.

use crate::fixtures::{on_table, with_csv};
use crate::sandbox::Sandbox;

const HEADER: &str = "VIN,Year,Make,Model,Total Cost,Sale Price,Sale Date\n";

fn history() -> Sandbox {
    let rows = "AA1,2012,Ford,Ka,500,\"$1,200.50\",3/14/2024\nAA1,2012,Ford,Ka,400,900,1/2/2023\n\
                BB2,2015,Kia,Rio,700,1500,5/6/2024\n,2001,Fiat,Uno,100,300,5/6/2024\n";
    Sandbox::new().with("sales.csv", format!("{HEADER}{rows}"))
}

#[test]
fn sales_come_in_once_however_often_they_are_imported() {
    let sandbox = history();
    sandbox
        .run("car import sales.csv --sales; save")
        .exits(0)
        .says("4 sales from sales.csv: 4 added");
    sandbox
        .run("car import sales.csv --sales; car list | length; car sold | length; echo (car show AA1).sold (car show AA1).sold_for")
        .says("0 added, 0 updated, 4 unchanged")
        .prints("0\n4\n2024-03-14 1200.50\n");
    sandbox.write("later.csv", format!("{HEADER}BB2,2015,Kia,Rio,700,1600,2024-05-06\n"));
    sandbox
        .run("car import later.csv --sales; car sold | length")
        .says("here for 1500")
        .prints("4\n");
}

#[test]
fn a_row_sells_a_car_in_stock_unless_it_came_later() {
    let stock = "vin,make,cost,acquired\nAA1,Ford,450,2024-06-01\nBB2,Kia,650,2024-01-01\n";
    history()
        .with("stock.csv", stock)
        .run("car import stock.csv; car import sales.csv --sales; car import sales.csv --sales; car list | get vin; echo (car show BB2).gross")
        .says("3 added, 1 updated, 0 unchanged")
        .says("0 added, 0 updated, 4 unchanged")
        .prints("AA1\n850\n");
}

#[test]
fn a_total_cost_that_fills_a_blank_leaves_out_the_expenses() {
    let spent = "car add 2015 Kia Rio Red BB2 1600 --acquired 2024-01-01; car expense BB2 50 wash";
    history()
        .run(&format!(
            "{spent}; car import sales.csv --sales; (car show BB2).cost; (car show BB2).gross"
        ))
        .prints("650\n800");
}

#[test]
fn sales_are_not_taken_as_stock() {
    history().run("car import sales.csv; car list | count").prints("0").says("add --sales");
}

#[test]
fn a_sale_needs_a_price_and_a_past_date() {
    for (cells, problem) in
        [("5,", "has no date"), ("5,soon", "is not a date"), ("5,2099-01-01", "in the future")]
    {
        let sandbox =
            Sandbox::new().with("sales.csv", format!("{HEADER}AA1,2012,Ford,Ka,1,{cells}\n"));
        sandbox.run("car import sales.csv --sales").fails(problem);
    }
    let sandbox = Sandbox::new().with("stock.csv", "vin,price\nAA1,5\n");
    sandbox.run("car import stock.csv --sales").fails("no column for the date of sale");
}

#[test]
fn only_sales_are_booked_and_only_stock_is_stocked() {
    let sold = "car import FILE --sales; car sold | select vin sold | to csv";
    on_table("unsold-rows.csv", sold).prints("vin,sold\nAA1,2026-01-15").says("2 rows left out");
    on_table("unsold-rows.csv", "car import FILE; car import FILE --sales; car list | get vin")
        .prints("AA3\nAA2");
    on_table("sale-date-header.csv", sold).prints("vin,sold\nAA1,2026-01-15");
    on_table("weekday-dates.csv", sold).prints("vin,sold\nAA2,2026-01-16\nAA1,2026-03-03");
    with_csv(
        "vin,price,When\nV1,5,2026-01-15\nV2,6,",
        "car import a.csv --sales --map sold=When; car sold | count",
    )
    .prints("1");
    with_csv("vin,price,Sold\nV1,5,yes\nV2,6,no\nV3,SOLD,", "car import a.csv; car list | get vin")
        .prints("V2");
}

#[test]
fn past_sales_bring_their_terms_and_count_as_paid() {
    let feed = "vin,Sale Price,Sale Date,Sales Tax,Doc Fee,Title Fee,Customer,Who,Yard\nV1,1000,2026-01-15,72.50,150,20,Ann,Bo,North";
    let terms = "let deal = (car deal V1); echo $deal.tax $deal.fees $deal.due $deal.buyer";
    with_csv(feed, &format!("car import a.csv --sales; {terms}")).prints("72.50 170 0 Ann");
    let again = "car import a.csv --sales --ignore tax; car import a.csv --sales --map location=Yard --map salesperson=Who";
    with_csv(feed, &format!("{again}; {terms}; echo $deal.salesperson (car show V1).location"))
        .prints("72.50 170 0 Ann\nBo North")
        .says("0 added, 1 updated");
}
