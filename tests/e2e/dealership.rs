//! These helpers set up the cars and sales that the tests of deals and money share.

use crate::sandbox::{Outcome, run};

/// This statement buys a car, which gets the stock number 1001.
pub const A: &str = "car buy 5NPD84LF1JH244441 5000 --price 4990 --on 2026-04-01";

/// This VIN belongs to a second car.
pub const B: &str = "3FA6P0H78GR177774";

pub const OWED: &str = "car report owed | select who amount | to csv";

/// Runs `A` and then `script`, and checks the rows of `car report owed`.
#[track_caller]
pub fn owed(script: &str, rows: &str) {
    run(&format!("{A}; {script}; {OWED}")).prints(format!("who,amount\n{rows}").trim_end());
}

const LOT: &str = "dealer set --tax-rate 6 --doc-fee 199 --tax-fees yes --commission 25
    dealer fee title 75; car buy AAA111 5000 --year 2010 --make F --model K --on 2026-04-01";

/// The total of this sale is 8000 + 274 + 6% of 8199, or 8765.94.
pub const SELL: &str = "car sell 1001 8000 --buyer Ann --salesperson Tom --on 2026-04-10";

pub const TRADE: &str = "--trade TTT111 --allowance 2000 --payoff 600 --lienholder Bank";

/// Runs a script on a lot that has a tax rate, fees, a commission and the car 1001.
#[track_caller]
pub fn lot(script: &str) -> Outcome {
    run(&format!("{LOT}; {script}"))
}

/// Returns a statement that prints the named figures of `car books` as one line of CSV.
pub fn figures(period: &str, names: &str) -> String {
    format!("[(car books {period})] | select {names} | to csv | split \"\\n\" | last")
}

pub const BUICK: &str = "1G4AH59H45G118341";
pub const KA: &str =
    "car add 1998 Ford Ka Red 8YY 12000 --cost 7000 --acquired 2026-05-01 --stock N007";
