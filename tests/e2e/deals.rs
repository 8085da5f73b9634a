//! A car is bought, held and sold on exact terms. The public functions run on every kind of store.

use crate::dealership::{A, BUICK, KA};
use crate::sandbox::{Sandbox, run};
use crate::shared_stores::{eight_at_once, give_way, race};

const YARIS: &str = "JTDJTUD38CD514425";
const FIGURES: &str =
    "select price fees tax total allowance payoff paid due gross | to csv | split \"\\n\" | get 1";

fn figures(before: &str, terms: &str) -> String {
    let script = format!(
        "{KA}; {before}; let quote = (car quote 8YY {terms}); car sell 8YY {terms}
        assert $quote == (car deal 8YY); [$quote] | {FIGURES}"
    );
    run(&script).exits(0).stdout.trim().into()
}

#[test]
fn a_car_is_bought_by_its_vin_and_never_guessed() {
    let show = "car list --all | select year make model cost stock seller acquired | to csv";
    run(&format!("{KA}; car sell 8YY 1; car buy {YARIS} 5100 --from Ace --on 2026-05-02; {show}"))
        .quietly()
        .prints("year,make,model,cost,stock,seller,acquired\n2012,Toyota,Yaris,5100,N008,Ace,2026-05-02");
    run(&format!("car buy {YARIS} 1; undo; car buy {YARIS} 1; car list | get stock"))
        .prints("1001");
    run("car buy 123ABC 5 --make Ford").fails("add --year, --model");
    run(&format!("car buy {} 5", &YARIS[1..])).exits(1).says("16 characters");
    run(&format!("car buy {YARIS} 5 --make Ford; car list | get make"))
        .prints("Ford")
        .says("Toyota");
    run(&format!("car buy {YARIS} 5; car buy {YARIS} 5")).fails("already in stock");
}

#[test]
fn a_deal_is_exact_to_the_cent() {
    let trade = format!("--trade {BUICK} --allowance 3000 --payoff 1200.10");
    let all = format!("10000 --buyer ann --fee title=75.25 {trade} --down 500");
    let held =
        "car expense 8YY 300.50 tyres; car expense 8YY -20 refund; car hold 8YY Ann --deposit 250";
    for (settings, expected) in [
        ("", "10000,160.25,437.50,10597.75,3000,1200.10,750,8047.85,2719.50"),
        ("--trade-credit no", "10000,160.25,625,10785.25,3000,1200.10,750,8235.35,2719.50"),
        ("--tax-fees yes", "10000,160.25,442.81,10603.06,3000,1200.10,750,8053.16,2719.50"),
    ] {
        let before = format!("{held}; dealer set --tax-rate 6.25 --doc-fee 85 {settings}");
        assert_eq!(figures(&before, &all), expected);
    }
    assert_eq!(figures("", "10.10 --tax-rate 5"), "10.10,0,0.51,10.61,0,0,0,10.61,-6989.90");
    let north = "dealer set --tax-rate 5 --doc-fee 85; dealer set --location North --tax-rate 10; car move 8YY north";
    assert_eq!(figures(north, "100 --fee Doc=0"), "100,0,10,110,0,0,0,110,-6900");
    assert_eq!(figures(north, "100 --tax 1"), "100,85,1,186,0,0,0,186,-6900");
    assert_eq!(
        figures(north, &format!("100 {trade}")),
        "100,85,0,185,3000,1200.10,0,-1614.90,-6900"
    );
}

#[test]
fn impossible_terms_change_nothing() {
    for (terms, reason) in [
        ("--tax -1", "negative"),
        ("--tax-rate -1", "not a rate"),
        ("--tax-rate 101", "not a rate"),
        ("--tax 1 --tax-rate 1", "twice"),
        ("--allowance 5", "needs a trade-in"),
        ("--payoff 5", "needs a trade-in"),
        ("--trade V9", "needs --allowance"),
        ("--trade 8YY --allowance 5", "already in stock"),
        ("--fee 5", "NAME=AMOUNT"),
    ] {
        run(&format!(
            "{KA}; expect-error '{reason}' {{ car sell 8YY 1 {terms} }}; car list | get vin"
        ))
        .prints("8YY");
    }
}

#[test]
fn a_hold_keeps_a_car_while_it_lasts() {
    let held = format!("{KA}; car hold 8YY Ann --deposit 100 --until 2026-06-01");
    for command in ["car sell 8YY 1", "car sell 8YY 1 --buyer Bob", "car hold 8YY Bob"] {
        run(&format!("{held}; {command}")).fails("held for Ann until 2026-06-01");
    }
    run(&format!("{held}; car sell 8YY 1 --on 2026-06-02; (car deal 8YY).paid"))
        .prints("0")
        .says("deposit of $100");
    run(&format!(
        "{held}; car sell 8YY 1 --buyer Ann; car unsell 8YY; (car show 8YY --all).deposit"
    ))
    .prints("100");
    run(&format!("{KA}; car release 8YY")).fails("not held");
}

#[test]
fn a_sale_is_corrected_in_place_on_the_terms_of_its_day() {
    let sold = format!(
        "{KA}; dealer set --tax-rate 10; car sell 8YY 900 --on 2026-05-09 --trade {BUICK} --allowance 100
        dealer set --tax-rate 50"
    );
    let show = "[(car deal N007)] | select date tax | to csv; car list | select vin cost acquired | to csv";
    for (terms, deal, stock) in [
        ("--price 1100 --allowance 200", "2026-05-09,90", format!("\n{BUICK},200,2026-05-09")),
        ("--on 2026-05-10 --tax 3", "2026-05-10,3", format!("\n{BUICK},100,2026-05-10")),
        (&format!("--trade {YARIS}"), "2026-05-09,80", format!("\n{YARIS},100,2026-05-09")),
    ] {
        run(&format!("{sold}; car amend 8YY {terms}; {show}"))
            .prints(&format!("date,tax\n{deal}\nvin,cost,acquired{stock}"));
    }
    run(&format!("{sold}; car amend 8YY --trade ''; (car deal 8YY).tax; car list | count"))
        .prints("90\n0");
}

#[test]
fn a_deal_is_taken_back_whole_unless_its_trade_in_is_held() {
    let sold = format!("{KA}; car sell 8YY 900 --trade {BUICK} --allowance 100");
    for back in ["undo", "car unsell 8YY"] {
        run(&format!("{sold}; {back}; car list | get vin")).prints("8YY");
    }
    let refused = "car hold N008 Ann; expect-error 'is held' { car unsell 8YY }";
    run(&format!("{sold}; {refused}; (car deal 8YY).price")).prints("900");
}

pub fn buyers_at_once_get_different_stock_numbers(sandbox: &Sandbox) {
    let buy = |vin: usize| format!("car buy V{vin} 1 --year 2000 --make A --model B");
    let mut talk = race(
        sandbox,
        &format!("{}; {}", buy(10), buy(11)),
        &format!("{}; car sell V12 1", buy(12)),
    );
    talk.say("save");
    talk.expect("car list | get stock; car sold | get stock", "1003\n1002\n1001");
    eight_at_once(|vin| sandbox.run(&format!("{}; save", buy(vin))).exits(0));
    sandbox.run("car list | group stock | count").prints("10");
}

pub fn expenses_add_up_and_a_hold_clashes_with_a_sale(sandbox: &Sandbox) {
    sandbox.run(&format!("{KA}; save")).exits(0);
    let spend = "car expense 8YY 10 wash";
    race(
        sandbox,
        &format!("{spend}; dealer set --name Ace"),
        &format!("{spend}; dealer set --tax-rate 5"),
    )
    .expect("save", "");
    sandbox
        .run("car expenses | sum amount; (dealer show).name; (dealer show).tax_rate")
        .prints("20\nAce\n5");
    let mut talk = race(sandbox, "car sell 8YY 900 --buyer Bob", "car hold 8YY Ann");
    talk.expect_error("save", &["you sold it", "held it for Ann"]);
    assert!(give_way(&mut talk).contains("900"));
    talk.expect("(car show 8YY --all).held_for", "Ann");
    sandbox
        .run("car history | get field")
        .prints("added\nexpense\ndealer tax_rate\ndealer name\nexpense\nheld_for");
}

pub fn a_deal_stands_or_falls_with_its_trade_in(sandbox: &Sandbox) {
    let sell = |trade| format!("car sell 8YY 900 --trade {trade} --allowance 100");
    sandbox.run(&format!("{KA}; save")).exits(0);
    let mut talk = race(sandbox, &sell(YARIS), &sell(BUICK));
    talk.expect_error("save --mine", &["already sold"]);
    give_way(&mut talk);
    sandbox.run("car list | get vin").prints(BUICK);
    let mut talk = race(sandbox, &format!("car expense {BUICK} 5 wash"), "car unsell 8YY");
    talk.expect_error("save --mine", &["your expense on", "someone else removed it"]);
    assert!(give_way(&mut talk).contains("5 for wash"));
    sandbox.run("car list | get vin").prints("8YY");
}

#[test]
fn slips_are_refused_with_the_likely_meaning() {
    for (script, reason) in [
        ("dealer set --tax-rate 0.0625", "did you mean 6.25"),
        ("car quote 1001 1 --apr 0.069 --months 5", "did you mean 6.9"),
        ("car expense 1001 5 wash --on 2025-04-02", "check the year"),
        ("car sell 1001 1; car unsell 1001 --on 2026-05-01", "cannot be cancelled earlier"),
        (
            "car sell 1001 1 --on 2026-04-09; car unsell 1001; car sell 1001 1 --on 2026-04-10",
            "`car unsell --on`",
        ),
        ("car move 1001 North; car books 2026 --location Nroth", "did you mean `North`"),
        ("car report tax", "needs a period"),
        ("dealer set --dates mdy; car sell 1001 1 --on 13/5/26", "month first"),
    ] {
        run(&format!("{A}; {script}")).fails(reason);
    }
    run("dealer set --tax-rate '0.5%'; (dealer show).tax_rate").prints("0.5");
}

#[test]
fn a_hold_is_judged_on_the_day_of_the_sale() {
    let sell = |day: &str| {
        crate::sandbox::run(&format!(
            "car buy 1HGCM82633A004352 3000 --on 2026-04-02
             car hold 1001 Ann --deposit 50 --until 2026-04-10 --on 2026-04-03
             car sell 1001 7000 --buyer Bob --on {day}"
        ))
    };
    sell("2026-04-10").fails("held");
    sell("2026-04-11").exits(0);
}
