//! A sale is charged the tax and fees that apply to it.

use crate::dealership::{A, SELL, lot};
use crate::sandbox::run;

#[test]
fn the_governments_fees_are_never_taxed_or_advertised() {
    let quote = "(car quote 1001 4000 --fee title=75 --fee Registration=200).tax";
    let terms = format!("dealer set --tax-rate 6.25 --doc-fee 499 --tax-fees yes; {A}");
    run(&format!("{terms}; {quote}")).prints("281.19");
    run(&format!("{terms}; dealer fee title 0 --government no; {quote}")).prints("285.88");
    run(&format!("{terms}; dealer fee doc 499 --taxed no; {quote}")).prints("250");
    let fees = "dealer fee tag 30; dealer fee prep 100; dealer fee PREP 0 --location North";
    let public = "car export p.csv --public; open p.csv | get price";
    run(&format!("{terms}; {fees}; {public}; car move 1001 north; {public}")).prints("5589\n5489");
    run(&format!(
        "{terms}; {fees}; car sell 1001 4000 --exempt resale
        [(car books 2026)] | select fees government_fees tax | to csv; car report tax 2026 | get taxable"
    ))
    .prints("fees,government_fees,tax\n629,30,0\n0");
    run("dealer fee title 75 --taxed yes").fails("never taxed");
}

#[test]
fn a_write_off_and_a_wholesale_deal_have_no_fees_and_no_tax() {
    for (terms, total) in [("0", "0"), ("6000 --wholesale --buyer Auction", "6000")] {
        lot(&format!(
            "car sell 1001 {terms}; let it = (car deal 1001); echo $it.fees $it.tax $it.total"
        ))
        .prints(&format!("0 0 {total}"));
    }
}

#[test]
fn a_sale_is_taxed_where_the_car_was_on_its_day() {
    let moved = "dealer set --location North; dealer set --location South --tax-rate 8
        car set 1001 --location North; car move 1001 South --on 2026-05-05";
    let tax = "(car deal 1001).tax";
    lot(&format!("{moved}; {SELL}")).fails("on 2026-04-10 the car was at");
    lot(&format!("{moved}; car set 1001 --location North; {SELL}; {tax}")).prints("491.94");
    lot(&format!("{moved}; car move 1001 South --on 2026-04-09; {SELL}; {tax}")).prints("655.92");
}

#[test]
fn a_sale_does_not_miss_its_tax_unnoticed() {
    let sell = |place: &str, flags: &str| {
        run(&format!(
            "dealer set --location North --tax-rate 6.25; car buy 1HGCM82633A004352 4000 {place}
             car sell 1001 10000 {flags}; echo (car deal 1001).total"
        ))
    };
    sell("--location north", "").prints("10625").quietly();
    sell("", "").fails("this car has no location");
    sell("--location 'North Lot'", "").prints("10000").says("`North Lot` has no tax rate");
    for flags in ["--tax-rate 0", "--tax 0", "--exempt resale", "--wholesale"] {
        sell("", flags).prints("10000").quietly();
    }
    sell("", "--tax 300; car amend 1001 --price 9000").prints("9300").says("stays as it was");
    sell("", "--tax 300; car amend 1001 --price 9000 --tax 540").prints("9540").quietly();
}

#[test]
fn an_amended_sale_has_the_tax_and_fees_of_a_sale_entered_that_way() {
    let total = |sale: &str| {
        let script = format!(
            "dealer set --tax-rate 6 --doc-fee 100; car buy 1HGCM82633A004352 3000
             car sell 1001 {sale}; echo (car deal 1001).total"
        );
        run(&script).exits(0).stdout
    };
    for (amended, direct) in [
        ("4000 --tax 100; car amend 1001 --tax ''", "4000"),
        ("4000 --exempt resale; car amend 1001 --exempt ''", "4000"),
        ("4000 --wholesale; car amend 1001 --exempt '' --fee doc=100", "4000"),
        ("0 --buyer Ann; car amend 1001 --price 7000", "7000"),
        ("7000 --buyer Ann; car amend 1001 --price 0", "0"),
        ("0 --fee doc=50; car amend 1001 --price 7000", "7000 --fee doc=50"),
        ("0 --wholesale; car amend 1001 --price 7000", "7000 --wholesale"),
    ] {
        assert_eq!(total(amended), total(direct), "{amended}");
    }
}
