//! The books export a journal that an accountant can use, as a CSV file or for hledger.

use crate::fixtures::config;
use crate::random_books::{START, event, run_month};
use crate::sandbox::Sandbox;
use proptest::{collection::vec, prelude::*};
use rust_decimal::Decimal;
use std::collections::BTreeMap;

#[test]
fn the_rows_have_what_a_bank_is_reconciled_by() {
    let sandbox = Sandbox::new();
    let script = "for vin in [AAA111, BBB222] { car buy $vin 1000 --year 2010 --make F --model K --on 2026-04-01 }
        car sell 1001 900 --buyer 'Ann Lee' --phone 555-0100 --down 70 --by check --on 2026-05-01
        car sell 1002 800 --buyer 'Ann Lee' --phone 555-0199 --on 2026-05-02
        for period in ['2026-05', '2026'] { let it = (car books $period --export \"$period.csv\") }
        let may = (open '2026-05.csv' --text stock)
        $may | where account == 'Cash' | select stock method debit | to csv
        $may | where account == 'Customers' | uniq name | get name
        $may | where entry == 'O-2026-05' | select account amount | to csv
        let year = (open '2026.csv' | get entry); $may | where not (entry in $year) | uniq entry | get entry";
    sandbox.run(script).prints(
        "stock,method,debit\n1001,check,70\nAnn Lee\nAnn Lee #2
account,amount\nInventory,2000\nVendors,-2000\nO-2026-05",
    );
}

/// Returns hledger's balance for each account over these files. Accounts at zero are left out.
fn balances(sandbox: &Sandbox, files: &[&str]) -> BTreeMap<String, Decimal> {
    let journal: String = files.iter().map(|file| sandbox.read(file)).collect();
    let mut hledger = sandbox.wrapper("hledger");
    hledger.args(["-f", "-", "balance", "--no-total", "--output-format", "csv"]);
    let printed = sandbox.write_input(hledger, journal.as_bytes()).exits(0).stdout;
    let rows = csv::Reader::from_reader(printed.as_bytes()).into_records().map(Result::unwrap);
    rows.map(|row| (row[0].to_owned(), row[1].parse().unwrap())).collect()
}

/// Each entry has some accounts, and an expression for their sum at the end of the quarter.
const EXPECTED: [(&[&str], &str); 10] = [
    (&["Inventory"], "$books.closing"),
    (&["Cash"], "car payments | sum amount"),
    (&["Sales"], "-$books.revenue"),
    (&["Cost of sales"], "$books.cost_of_sales"),
    (&["Sales tax payable"], "-$books.tax"),
    (&["Fee income", "Government fees payable"], "-$books.fees"),
    (&["Adjustments"], "-$books.adjustments"),
    (&["Commissions"], "car report commission 2026-Q1 | sum commission"),
    (&["Customers", "Contracts in transit", "Lien payoffs"], "car report owed | sum amount"),
    (&["Transfers", "Trade-ins", "Opening balances"], "0"),
];

proptest! {
    #![proptest_config(config(8))]

    #[test]
    #[ignore = "needs hledger"]
    fn hledger_agrees_with_the_books(months in vec(vec(event(), 10..28), 3)) {
        let sandbox = Sandbox::new();
        sandbox.run(START).exits(0);
        for (month, events) in (1..).zip(months) {
            run_month(&sandbox, month, events, &format!("car books $month --export '{month}.journal'; save"));
        }
        let expressions = EXPECTED.map(|(_, expression)| format!("echo ({expression})")).join("\n");
        let script = format!("let books = (car books 2026-Q1 --export all.journal)\n{expressions}");
        let printed = sandbox.run(&script).exits(0).stdout;
        let quarter = balances(&sandbox, &["all.journal"]);
        let sum = |all: &BTreeMap<_, Decimal>, accounts: &[&str]| -> Decimal {
            accounts.iter().filter_map(|&account| all.get(account)).sum()
        };
        for ((accounts, _), figure) in EXPECTED.iter().zip(printed.lines()) {
            prop_assert_eq!(sum(&quarter, accounts), figure.parse().unwrap(), "{:?}", accounts);
        }
        prop_assert_eq!(&balances(&sandbox, &["1.journal", "2.journal", "3.journal"]), &quarter);
        // The last month alone reaches the same balance sheet, by way of its opening balances.
        let march = balances(&sandbox, &["3.journal"]);
        for account in ["Cash", "Inventory", "Customers", "Lien payoffs", "Vendors", "Sales tax payable"] {
            prop_assert_eq!(march.get(account), quarter.get(account), "{}", account);
        }
    }
}
