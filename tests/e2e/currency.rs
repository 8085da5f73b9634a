//! A lot keeps all its amounts in one currency, and has a usual unit of mileage.

use crate::sandbox::{Outcome, Sandbox, run};

const CURRENCY: &str = "(dealer show).currency";

/// Imports a feed after `dealer set` with these flags, if there are any.
fn import(settings: &str, feed: &str, then: &str) -> Outcome {
    let set = if settings.is_empty() { String::new() } else { format!("dealer set {settings};") };
    Sandbox::new().with("feed.csv", feed).run(&format!("{set} car import feed.csv {then}"))
}

/// Each feed has one car for 900 euros, and names the currency in a different way.
const IN_EUROS: [&str; 9] = [
    "vin,make,price\nV1,Opel,900 EUR",
    "vin,make,price\nV1,Opel,€900",
    "vin,make,Price EUR\nV1,Opel,900",
    "vin,make,Price (€)\nV1,Opel,900",
    "vin,make,priceeur\nV1,Opel,900",
    "vin,make,price,Cost EUR\nV1,Opel,900,1",
    "vin,make,price,Currency\nV1,Opel,900,eur",
    "vin,make,price,Price Currency\nV1,Opel,900,EUR",
    "vin,make,Preis,Währung\nV1,Opel,900,Euro",
];

#[test]
fn an_import_gives_the_lot_its_currency_however_the_feed_names_it() {
    for feed in IN_EUROS {
        import("", feed, &format!("; {CURRENCY}; car list"))
            .prints("EUR\nOpel (V1): €900\nTOTAL VALUE: €900")
            .says("EUR becomes the lot's currency");
    }
    let feed = "vin,make,price\nV1,Opel,900";
    import("", feed, &format!("; {CURRENCY} == nothing")).prints("true");
    import("", "vin,make,price\nV1,Fiat,900 TRY", "; car list")
        .prints("Fiat (V1): TRY 900\nTOTAL VALUE: TRY 900");
}

#[test]
fn an_amount_in_another_currency_is_refused_however_the_feed_names_it() {
    for feed in IN_EUROS {
        import("--currency GBP", feed, "").fails("is in EUR, and the lot's currency is GBP");
    }
    let sales = "vin,make,Sale Date,Sale Price,Sales Tax\nV1,Opel,2020-01-02,900,€90";
    import("--currency GBP", sales, "--sales").fails("`€90` is in EUR");
    let sandbox = Sandbox::new().with("a.csv", IN_EUROS[1]);
    sandbox.run("dealer set --currency GBP; open a.csv | car import").fails("is in EUR");
    import("", "vin,make,price,Currency\nV1,Opel,9,Gold", "").fails("`Gold` is not a currency");
}

#[test]
fn a_feed_in_two_currencies_is_refused_until_one_is_chosen() {
    for (feed, first) in [
        ("vin,make,price\nV1,Ford,$6200\nV2,Ford,13995 GBP", "$"),
        ("vin,make,price,Currency\nV1,Ford,6200,USD\nV2,Ford,13995,GBP", "USD"),
    ] {
        import("", feed, "--skip-bad")
            .fails(&format!("amounts in {first} (line 2) and GBP (line 3)"))
            .says("`dealer set --currency GBP`");
        import("--currency GBP", feed, "--skip-bad; car total").prints("13995");
        import("--currency USD", feed, "--skip-bad; car total").prints("6200");
    }
    import("", "vin,make,Price EUR\nV1,Ford,£9", "").fails("EUR (the header) and GBP (line 2)");
}

#[test]
fn tomorrows_feed_is_held_to_todays_currency() {
    let days = |today: &str, tomorrow: &str| {
        let sandbox = Sandbox::new()
            .with("a.csv", format!("vin,make,price\nV1,Ford,{today}"))
            .with("b.csv", format!("vin,make,price\nV2,Kia,{tomorrow}"));
        sandbox.run("car import a.csv; save").exits(0);
        sandbox.run(&format!("car import b.csv; save; {CURRENCY}"))
    };
    days("100 USD", "100000 JPY").fails("is in JPY, and the lot's currency is USD");
    days("$100", "£100").fails("is in GBP, and the lot's currency is $");
    days("£100", "$100").fails("is in $, and the lot's currency is GBP");
    days("$100", "100 CAD").prints("CAD");
    days("100 AUD", "$100").prints("AUD");
}

#[test]
fn the_currency_is_part_of_the_imports_own_change() {
    for then in ["--dry-run", "; undo"] {
        let then = format!("{then}; [{CURRENCY}, (car total)] | to json");
        import("", IN_EUROS[0], &then).prints("[null,0]");
    }
}

#[test]
fn only_the_columns_that_are_taken_need_to_be_in_the_lots_currency() {
    let both = "vin,make,Price USD,Price EUR\nV1,Opel,1000,900";
    import("--currency EUR", both, "; car total").prints("900");
    import("--currency USD", both, "; car total").prints("1000");
    import("--currency GBP", IN_EUROS[2], "").fails("--ignore price");
    import("--currency GBP", IN_EUROS[2], "--ignore price; car list | count").prints("1");
    let bought_abroad = "vin,make,price,cost,Currency,Cost Currency\nV1,Opel,900,80000,GBP,JPY";
    import("--currency GBP", bought_abroad, "").fails("is in JPY");
    import("--currency GBP", bought_abroad, "--ignore cost; car total").prints("900");
}

#[test]
fn a_typed_amount_must_be_in_the_lots_currency() {
    let lot = "dealer set --currency EUR; car add 1998 Ford Ka Red V1 €900 --cost '700 EUR';";
    run(&format!("{lot} car sell V1 €850 --fee prep=€50 --buyer Ann; (car deal V1).total"))
        .prints("900");
    for typed in [
        "car add 1998 Ford Ka Red V2 $900",
        "car set V1 --price £900",
        "car sell V1 900 --down $100",
        "car sell V1 900 --fee 'prep=$50'",
        "car expense V1 '-5 USD' tyres",
        "dealer fee title $75",
    ] {
        run(&format!("{lot} {typed}")).fails("and the lot's currency is EUR");
    }
    run("dealer set --currency CAD; car add 1998 Ford Ka Red V1 $900; car total").prints("900");
    run("car add 1998 Ford Ka Red V1 £900").fails("`dealer set --currency GBP`");
}

#[test]
fn the_settings_are_for_the_whole_business_and_are_saved() {
    let sandbox = Sandbox::new();
    sandbox.run("dealer set --currency eur --unit km; dealer set --location North; save").exits(0);
    sandbox
        .run("[(dealer show --location North)] | select currency unit | to csv")
        .prints("currency,unit\nEUR,km");
    for flag in ["--currency EUR", "--unit km"] {
        sandbox.run(&format!("dealer set --location North {flag}")).fails("the whole business");
    }
    run("dealer set --currency EUO").fails("`EUO` is not a currency");
    run("dealer set --currency '$'").fails("--currency USD");
}

#[test]
fn amounts_never_change_their_currency_in_silence() {
    let cure = "dealer set --currency \"\"; dealer set --currency EUR";
    for amounts in ["car add 1998 Ford Ka Red V1 900", "dealer fee title 75"] {
        let lot = format!("dealer set --currency GBP; {amounts};");
        run(&format!("{lot} dealer set --currency EUR")).fails("has amounts in GBP").says(cure);
        run(&format!("{lot} {cure}; {CURRENCY}")).prints("EUR").says("were in GBP");
    }
    run(&format!("dealer set --currency GBP; dealer set --currency EUR; {CURRENCY}")).prints("EUR");
    let then = format!("; dealer set --currency CAD; {CURRENCY}");
    import("", "vin,make,price\nV1,Ford,$9", &then).prints("CAD");
}

#[test]
fn a_mileage_that_names_no_unit_takes_the_dealers() {
    let units = "; car list | get mileage_unit | to json";
    let feed = "vin,make,price,mileage\nV1,Opel,€900,5\nV2,Opel,€900,6 mi";
    import("", feed, "").fails("--unit km");
    import("--currency EUR", "vin,make,mileage\nV1,Opel,5", "").fails("--unit km");
    import("", feed, &format!("--unit km{units}")).prints(r#"["km","mi"]"#);
    import("--unit km", feed, units).prints(r#"["km","mi"]"#);
    import("--unit km", "vin,make,miles\nV1,Opel,5", units).prints(r#"["mi"]"#);
    import("", &feed.replace('€', "£"), "").exits(0).says("miles were assumed");

    let car = "car add 1998 Ford Ka Red V1 900 --mileage 5";
    let deal = "car sell V1 900 --buyer Ann --trade 1HGCM82633A004352 --allowance 1";
    let trade_in = "[(car show 4352)] | select mileage mileage_unit | to csv";
    run(&format!("dealer set --unit km; {car}{units}")).prints(r#"["km"]"#);
    for flag in ["--trade-mileage 7", "; car amend V1 --trade-mileage 7"] {
        run(&format!("dealer set --unit km; {car}; {deal} {flag}; {trade_in}"))
            .prints("mileage,mileage_unit\n7,km");
    }
    run(&format!("dealer set --currency EUR; {car}")).fails("`dealer set --unit km`");
}

#[test]
fn miles_on_a_lot_in_kilometres_survive_an_export() {
    run("dealer set --unit km; car add 1998 Ford Ka Red V1 900 --mileage 5mi; car export a.csv
        car import a.csv; (car show V1).mileage_unit")
    .prints("mi")
    .says("1 unchanged");
}

#[test]
fn every_printed_page_is_in_the_lots_currency() {
    let sandbox = Sandbox::new();
    sandbox
        .run(
            "dealer set --name Ace --currency EUR --unit km --doc-fee 50
            car add 1998 Ford Ka Red V1 1900 --mileage 82000
            car print V1 sticker sticker.html; car print V1 quote quote.html
            car sell V1 1900 --buyer Ann --exempt export --down 100
            car print V1 bill bill.html; car print V1 receipt receipt.html",
        )
        .exits(0);
    for (page, shown) in [
        ("sticker", "€1,950"),
        ("sticker", "82,000 km"),
        ("quote", "€1,900.00"),
        ("bill", "€0.00"),
        ("receipt", "€1,850.00"),
    ] {
        let html = sandbox.read(&format!("{page}.html"));
        assert!(html.contains(shown) && !html.contains('$'), "{page}: {html}");
    }
}

#[test]
fn an_import_cannot_turn_the_dollars_of_a_deal_into_euros() {
    let sandbox = Sandbox::new().with("feed.csv", IN_EUROS[0]);
    let deal = "car add 1998 Ford Ka Red 8YY 900; car sell 8YY 850 --buyer Ann";
    sandbox.run(&format!("{deal}; car import feed.csv")).fails("dealer set --currency EUR");
    sandbox.run(&format!("{deal}; dealer set --currency EUR; car import feed.csv")).exits(0);
}

#[test]
fn a_new_reading_does_not_change_the_unit_of_an_odometer_unasked() {
    let car = "dealer set --unit km; car add 1998 Ford Ka Red 8YY 900 --mileage 80000mi";
    run(&format!("{car}; car set 8YY --mileage 81000")).fails("as in \"81000 mi\"");
    run(&format!("{car}; car set 8YY --mileage 81000km; car list | get mileage_unit")).prints("km");
}
