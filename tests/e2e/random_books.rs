//! The books balance after any random series of business events.

use crate::fixtures::config;
use crate::sandbox::Sandbox;
use oddlot::Oddlot;
use proptest::{collection::vec, prelude::*};

/// An event is a statement that may be refused, and the money that it takes in if it succeeds.
pub type Event = (String, i64);

pub fn event() -> impl Strategy<Value = Event> {
    let people = prop::sample::select(vec!["Ann", "Bob"]);
    let places = prop::sample::select(vec!["North", "South"]);
    (0..21, 0..3, 0..3, people, places, 1..4000i64).prop_map(|(kind, car, other, who, place, n)| {
        let sell = format!("car sell V{car} {n}.10 --buyer {who} --salesperson {who} --down 70");
        let trade =
            format!("--trade V{other} --allowance 900 --acv {n} --payoff 200 --lienholder Bank");
        match kind {
            0..3 => (
                format!("car buy V{car} {n} --year 2000 --make A --model B --location {place} DAY"),
                0,
            ),
            3 | 4 => (format!("car expense V{car} {}.33 work DAY", n - 500), 0),
            5 => (format!("car move V{car} {place}"), 0),
            6 => (format!("car hold V{car} {who} --deposit {n} DAY"), n),
            7 => (format!("car release V{car}"), 0),
            8 => (format!("{sell} DAY"), 70),
            9 | 10 => (format!("{sell} {trade} DAY"), 70),
            11 => (format!("{sell} --lender Ally --apr 5 --months 9 --exempt resale DAY"), 70),
            12 | 13 => (format!("car unsell V{car}"), 0),
            14 => (format!("car pay V{car} {n} DAY"), n),
            15 => (format!("car adjust V{car} {} fee --for {who} DAY", n - 2000), 0),
            16 => (format!("assert (car payments V{car} | where number == 1).0.amount == 70; car pay V{car} --bounce 1 DAY"), -70),
            17 => (format!("car amend V{car} --price {n} POSTED"), 0),
            18 => (format!("car set V{car} --cost {n} POSTED"), 0),
            19 => (format!("{sell} --wholesale DAY"), 70),
            _ => (format!("car pay V{car} -50 --from {who} DAY"), -50),
        }
    })
}

pub const START: &str =
    "dealer set --tax-rate 6.25 --doc-fee 85 --commission 20 --commission-min 50
    dealer fee title 30; dealer set --location North --tax-rate 8; dealer set --location South
    data set received 0; data set months []; save";

const CHECKS: &str = r#"
    def reported(month) {
        return [
            (car books $month), (car books $month --location North), (car report sales $month),
            (car report tax $month), (car report commission $month)
        ]
    }
    for past in (data get months) { assert (reported $past.month) == $past.reported }
    data set months (append (data get months) {month: $month, reported: (reported $month)})

    let books = (car books $month)
    assert $books.opening + $books.purchases + $books.expenses - $books.cost_of_sales == $books.closing
    assert (car report value | sum cost) == $books.closing
    assert (car report aging | sum cost) == $books.closing
    assert (car report sales $month | sum gross) == $books.gross
    for figure in [deals, gross, commission] {
        let deals = (car report commission $month --deals)
        assert (car report commission $month | get $figure | sum) == ($deals | get $figure | sum)
    }
    assert (car report tax $month --totals | sum tax) == $books.tax
    assert (car report tax $month | sum tax) == $books.tax
    let places = [(car books $month --location North), (car books $month --location South)]
    for it in $places {
        assert $it.opening + $it.purchases + $it.expenses + $it.transfers - $it.cost_of_sales == $it.closing
    }
    let months = [(car books 2026-01), (car books 2026-02), (car books 2026-03)]
    let quarter = (car books 2026-Q1 --export books.xlsx)
    for figure in (pairs $books) {
        assert (get $places $figure.key | sum) == $figure.value
        if not ($figure.key in [opening, closing]) {
            assert (get $months $figure.key | sum) == (get $quarter $figure.key)
        }
    }
    assert (car payments | sum amount) == (data get received)

    let journal = (open books.xlsx --sheet Journal)
    def balance(accounts) {
        let rows = ($journal | where account in $accounts)
        return ($rows | sum debit) - ($rows | sum credit)
    }
    if $journal != [] {
        assert ($journal | group entry --sum debit --sum credit | where debit != credit) == []
        assert (balance ["Trade-ins"]) == 0 and (balance ["Transfers"]) == 0
        assert (balance ["Cash"]) == (data get received)
        assert (balance ["Inventory"]) == $books.closing
        assert (balance ["Customers"]) == (customer list | sum balance)
        assert (balance ["Customers", "Contracts in transit", "Lien payoffs"]) == (car report owed | sum amount)
        assert (balance ["Commissions"]) == (car report commission 2026 | sum commission)
    }
    save"#;

/// Tries each event on its own day of a month in 2026, and then runs `ending`, which may use
/// `$month`.
pub fn run_month(sandbox: &Sandbox, month: u8, events: Vec<Event>, ending: &str) {
    let mut script = format!("let month = '2026-0{month}'\n");
    for (day, (event, money)) in (1..).zip(events) {
        let day = format!("2026-0{month}-{day:02}");
        let event = event
            .replace("DAY", &format!("--on {day}"))
            .replace("POSTED", &format!("--posted {day}"));
        script +=
            &format!("try {{ {event}; data set received ((data get received) + {money}) }}\n");
    }
    let mut command = sandbox.wrapper(env!("CARGO_BIN_EXE_oddlot"));
    command.args(["--today", &format!("2026-0{month}-28"), "-c", &(script + ending)]);
    sandbox.write_input(command, b"").exits(0);
}

/// Generates statements about a car `CAR`, with dates in any order, and the cents spent on the car.
fn booked_car() -> impl Strategy<Value = (String, i64)> {
    use proptest::option::of;
    let day = || (1..7, 1..29).prop_map(|(month, day)| format!("2026-0{month}-{day:02}"));
    let money = |cents: i64| {
        format!(
            "{}{}.{:02}",
            if cents < 0 { "-" } else { "" },
            cents.abs() / 100,
            cents.abs() % 100
        )
    };
    (of(0..900_000i64), of(day()), of(day()), vec((-9_000..90_000i64, day()), 0..4)).prop_map(
        move |(cost, came, sold, expenses)| {
            let price = cost.map(money).unwrap_or_default();
            let mut script = format!("car add 1998 A B C CAR 1 --cost '{price}' --acquired ''");
            script.extend(sold.map(|day| format!("; car sell CAR 700.10 --on {day}")));
            for (cents, day) in &expenses {
                script += &format!("; car expense CAR {} work --on {day}", money(*cents));
            }
            // Only a later correction can put a purchase after an expense.
            script.extend(came.map(|day| format!("; car set CAR --acquired {day}")));
            (script, cost.unwrap_or(0) + expenses.iter().map(|(cents, _)| cents).sum::<i64>())
        },
    )
}

proptest! {
    #![proptest_config(config(10))]

    #[test]
    fn every_figure_agrees_and_no_later_event_changes_a_month(months in vec(vec(event(), 10..28), 3)) {
        let sandbox = Sandbox::new();
        sandbox.run(START).exits(0);
        for (month, events) in (1..).zip(months) {
            run_month(&sandbox, month, events, CHECKS);
        }
    }
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn the_books_balance_and_each_month_opens_as_the_last_closed(cars in vec(booked_car(), 0..6)) {
        let mut oddlot = Oddlot::new(std::io::sink());
        let mut spent = 0;
        for (number, (script, cents)) in cars.iter().enumerate() {
            oddlot.run(&script.replace("CAR", &format!("V{number}"))).unwrap();
            spent += cents;
        }
        let check = "let closing = (car books 2025-12).closing; let gone = 0
            for month in 1..7 {
                let it = (car books \"2026-0$month\")
                assert $it.opening == $closing
                assert $it.opening + $it.purchases + $it.expenses - $it.cost_of_sales == $it.closing
                assert $it.gross == $it.revenue - $it.cost_of_sales
                $closing = $it.closing; $gone = $gone + $it.cost_of_sales
            }
            round (($closing + $gone) * 100)";
        prop_assert_eq!(oddlot.eval(check).unwrap().as_integer(), Some(spent));
    }
}
