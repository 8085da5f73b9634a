//! `car print` makes pages from the built-in templates or from a dealer's own.

use crate::sandbox::Sandbox;

const LOT: &str = "dealer set --name 'Main Street Motors' --phone 555-0100 --tax-rate 6.25 --doc-fee 150
    dealer set --location North --phone 555-0199
    car buy 1HGCM82633A004352 7171 --price 12990 --stock A1 --mileage 123456 --location North --from Auctioneer
    car expense A1 343 Gaskets
    car set A1 --detail Trim=EX-L --detail Wholesale=8282\n";

const TERMS: &str = "--buyer 'Ann Lee' --fee title=75.5 --trade JTDJTUD38CD514425 --allowance 3000 \
    --payoff 1200 --down 2000";

/// Returns the visible text of the page that the script writes to `page.html`.
#[track_caller]
fn printed(script: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{LOT}{script}")).prints("");
    let html = sandbox.read("page.html");
    let (_, body) = html.split_once("</head>").unwrap();
    let texts = body.split('<').filter_map(|tag| Some(tag.split_once('>')?.1));
    texts.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_has(page: &str, parts: &[&str]) {
    for part in parts {
        assert!(page.contains(part), "wanted {part:?} in:\n{page}");
    }
}

#[test]
fn a_sticker_offers_the_car_from_its_location_even_once_it_is_sold() {
    let print = "car print A1 sticker page.html --with trim";
    let sticker = printed(print);
    let car = ["2003 Honda Accord $13,140", "123,456 miles", "1HGCM82633A004352", "Trim EX-L"];
    assert_has(&sticker, &car);
    assert_has(&sticker, &["Main Street Motors 555-0199", "Includes $150 of dealer fees"]);
    assert_eq!(printed(&format!("car sell A1 12000 --buyer Ann; {print}")), sticker);
    assert_has(&printed(&format!("car set A1 --price 0; {print}")), &["Ask for the price"]);
}

#[test]
fn a_quote_and_its_bill_show_the_same_sum() {
    let sum = "Vehicle price $12,000.00 Documentation fee $150.00 Title $75.50 \
        Sales tax (6.25%) $562.50 Total $12,788.00 Trade-in allowance −$3,000.00 \
        Payoff of the loan on the trade-in +$1,200.00 Deposit −$500.00 Down payment −$2,000.00 \
        Balance due $8,488.00";
    for script in [
        format!("car print A1 quote page.html 12000 {TERMS}"),
        format!("car print A1 quote page.html --price 12000 {TERMS}"),
        format!("car sell A1 12000 {TERMS}; dealer set --tax-rate 9; car print A1 bill page.html"),
    ] {
        let page = printed(&format!("car hold A1 'Ann Lee' --deposit 500; {script}"));
        assert_has(&page, &[sum, "June 1, 2026", "Ann Lee", "Trade-in 2012 Toyota Yaris"]);
    }
}

#[test]
fn a_quote_is_at_the_asking_price_and_changes_nothing() {
    let page = printed("car print A1 quote page.html; assert ((car total) == 12990)");
    assert_has(&page, &["Vehicle price $12,990.00", "Balance due $13,951.88"]);
    let untaxed = printed("car print A1 quote page.html --tax-rate ''");
    assert_has(&untaxed, &["Sales tax not included"]);
}

#[test]
fn a_bill_is_of_the_latest_sale_and_says_who_owes_whom() {
    let page = printed(
        "car sell A1 9000 --buyer Ann --on 2026-06-01; car buy 1HGCM82633A004352 5000 --stock A2
        car sell A2 6000 --buyer Bob --trade JTDJTUD38CD514425 --allowance 7000 --trade-mileage 4321
        car print 1HGCM82633A004352 bill page.html",
    );
    assert_has(
        &page,
        &["Buyer Bob", "Odometer reading", "4,321 miles", "Due to the buyer $850.00"],
    );
}

#[test]
fn a_bill_prints_the_same_until_it_is_amended() {
    let sold =
        format!("car sell A1 12000 {TERMS} --co-buyer Bob --lender Ally --apr 9 --months 36");
    let print = "car print A1 bill page.html";
    let bill = printed(&format!("{sold}; {print}"));
    assert_has(
        &bill,
        &["Co-buyer Bob", "Amount financed −$8,988.00", "36 monthly payments of $285.82"],
    );
    let since =
        "car set A2 --mileage 5 --stock Z; car set A1 --color Red; dealer set --address 'Elm St'
        car pay A1 8988; customer set 'Ann Lee' --name 'Ann Ito' --phone 7";
    assert_eq!(printed(&format!("{sold}; {since}; {print}")), bill);
    assert_has(
        &printed(&format!("{sold}; {since}; car amend A1; {print}")),
        &["Elm St", "5 miles", "Red"],
    );
}

#[test]
fn a_receipt_has_the_latest_payment_and_the_balance_after_it() {
    let held = "car hold A1 Ann --deposit 500 --by cash";
    let print = "car print A1 receipt page.html";
    for (since, parts) in [
        ("", ["Received from Ann", "by cash $500.00", "Held to their credit $500.00"]),
        (
            "car sell A1 1000 --buyer Ann; car pay A1 200",
            ["$200.00", "to date $700.00", "Balance due $512.50"],
        ),
        (
            "car sell A1 1000 --buyer Ann; car pay A1 300 --on 2099-03-01
             car adjust A1 35 fee --on 2099-03-01; car pay A1 200 --on 2099-02-01",
            ["$200.00", "to date $700.00", "Balance due $512.50"],
        ),
        (
            "car release A1; car pay A1 -500",
            ["Paid to Ann", "paid out $500.00", "Balance due $0.00"],
        ),
    ] {
        assert_has(&printed(&format!("{held}\n{since}\n{print}")), &parts);
    }
}

#[test]
fn no_template_is_told_of_costs_or_of_columns_that_were_not_named() {
    let sandbox = Sandbox::new().with("all.txt", "{{ debug() }}");
    let script = format!(
        "{LOT}car print A1 sticker sticker.html --template all.txt
        car print A1 quote quote.html 12000 {TERMS} --template all.txt
        car sell A1 12000 {TERMS}; car set JTDJTUD38CD514425 --price 5959
        car print A1 bill bill.html --template all.txt"
    );
    sandbox.run(&script).prints("");
    for file in ["sticker.html", "quote.html", "bill.html"] {
        let told = sandbox.read(file).replace(',', "");
        assert_has(&told, &["Accord", "123456 miles", "555-0199"]);
        let secrets = "7171 343 7514 4486 8282 5959 Gaskets Auctioneer EX-L cost gross";
        for secret in secrets.split(' ') {
            assert!(!told.contains(secret), "{secret} is in {file}:\n{told}");
        }
    }
}

#[test]
fn users_text_stays_text_whatever_the_template() {
    let own = "{{ car.model }} {% autoescape false %}{{ car.model }} {{ [car.color]|join }} \
        {% set kept %}{{ deal.buyer.name }}{% endset %}{{ kept }}{% endautoescape %}";
    let sandbox = Sandbox::new().with("own.txt", own);
    let script = "let t = '<xmp a=\"b\">&'; dealer set --name $t --address $t --phone $t
        car add 1998 $t $t $t 8YY 900 --stock $t; car set 8YY --detail '<xmp>=<xmp>'
        car print 8YY sticker sticker.html --with '<xmp>'
        car sell 8YY 900 --buyer $t --address $t --phone $t --salesperson $t --fee '<xmp>=1'
        car print 8YY bill bill.html; car print 8YY bill own.html --template own.txt";
    sandbox.run(script).prints("");
    for file in ["sticker.html", "bill.html", "own.html"] {
        let html = sandbox.read(file);
        assert_has(&html, &["&lt;xmp a=&quot;b&quot;&gt;&amp;"]);
        assert!(!html.contains("<xmp"), "{html}");
    }
    assert!(!sandbox.read("bill.html").contains("&amp;lt;"), "it was escaped twice");
}

#[test]
fn the_template_to_start_from_gives_the_same_page() {
    let sandbox = Sandbox::new();
    sandbox.write("ours.html", sandbox.run("car template").exits(0).stdout);
    let print = "car print A1 quote a.html; car print A1 quote b.html --template ours.html";
    sandbox.run(&format!("{LOT}{print}")).prints("");
    assert_eq!(sandbox.read("a.html"), sandbox.read("b.html"));
}

#[test]
fn what_is_unknown_is_blank() {
    let sandbox = Sandbox::new().with("own.html", "[{{ car.color|upper }}{{ '' ~ deal.down }}]");
    sandbox.run(&format!("{LOT}car print A1 quote page.html --template own.html")).prints("");
    assert_eq!(sandbox.read("page.html"), "[]");
}

#[test]
fn a_template_can_leave_a_loop_and_make_a_url() {
    let own = "{% for word in ['a&b c', 'd'] %}{{ word|urlencode }}{% break %}{% endfor %}";
    let sandbox = Sandbox::new().with("own.html", own);
    sandbox.run(&format!("{LOT}car print A1 quote page.html --template own.html")).prints("");
    assert_eq!(sandbox.read("page.html"), "a%26b%20c");
}

#[test]
fn a_bad_template_is_an_error_at_its_line_and_the_old_page_stays() {
    for (line, message) in [
        ("{% if %}", "syntax error"),
        ("{{ car.cost }}", "no such variable"),
        ("{{ deal.total }}", "no such variable"),
        ("{{ car.model|safe }}", "unknown filter"),
        ("{% include 'page.html' %}", "unknown statement"),
        ("{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}", "steps"),
        ("{% for a in range(9999) %}{{ car.vin * 9999 }}{% endfor %}", "steps"),
        ("{% macro again() %}{{ again() }}{% endmacro %}{{ again() }}", "recursion"),
    ] {
        let sandbox =
            Sandbox::new().with("page.html", "old").with("own.html", format!("<p>é\n\n{line}\n"));
        let script = format!("{LOT}car print A1 sticker page.html --template own.html");
        sandbox.run(&script).fails(message).says("own.html:3:");
        assert_eq!(sandbox.read("page.html"), "old");
    }
}

#[test]
fn a_long_chain_in_a_template_is_filled_in_or_refused() {
    // Each case repeats `link` to make a chain. `tokens` is the number of tokens in one link, which
    // gives the length of the longest chain allowed.
    for (start, link, tokens, end, page) in [
        ("{{ 1", " * 1", 2, " }}", "1"),
        ("{{ 0 * ", "- ", 1, "1 }}", "0"),
        ("{{ page", "|upper", 2, " }}", "STICKER"),
        ("{{ ", "0 if 0 else ", 4, "1 }}", "1"),
        ("{% if 0 %}", "{% elif 0 %}", 2, "{% else %}1{% endif %}", "1"),
        ("{% set a = 1 %}", "{% set a = [[[[a]]]] %}", 12, "{{ a|length }}", "1"),
    ] {
        let print = |links: usize| {
            let template = format!("{start}{}{end}", link.repeat(links));
            let sandbox = Sandbox::new().with("own.html", template);
            sandbox
                .run(&format!("{LOT}car print A1 sticker a.html --template own.html; open a.html"))
        };
        print(19_980 / tokens).prints(page);
        print(100_000).fails("limit of 20000 words and signs").says("own.html:1:");
    }
}

#[test]
fn what_cannot_be_printed_is_refused_and_writes_nothing() {
    let sandbox = Sandbox::new().with("own.html", "ours");
    for (script, message) in [
        ("car print A1 bill page.html", "sold"),
        ("car sell A1 900; car print A1 quote page.html", "sold"),
        ("car set A1 --price 0; car print A1 quote page.html", "no asking price"),
        ("car print A1 quote page.html 1 --price 2", "given twice"),
        ("car print A1 quote page.html --allowance 5", "trade"),
        ("car print A1 sticker page.html 900", "only a quote"),
        ("car sell A1 900; car print A1 bill page.html --buyer Ann", "car amend"),
        ("car print A1 sticker page.pdf", "must end in .html"),
        ("car print A1 sticker page.html --template gone.html", "cannot read gone.html"),
        ("car print A1 sticker ./own.html --template own.html", "is the template"),
    ] {
        sandbox.run(&format!("{LOT}{script}")).fails(message);
    }
    assert_eq!(sandbox.files(), ["own.html"]);
    assert_eq!(sandbox.read("own.html"), "ours");
}

#[test]
fn a_mistyped_column_is_a_warning() {
    let script = format!("{LOT}car print A1 sticker page.html --with Trm");
    Sandbox::new().run(&script).prints("").says("has no `Trm`; did you mean `Trim`?");
}

#[test]
fn the_store_is_never_printed_over() {
    let mut sandbox = Sandbox::new();
    sandbox.store = Some("lot.html".into());
    sandbox.run(&format!("{LOT}save")).exits(0);
    let saved = sandbox.read("lot.html");
    sandbox.run("car print A1 sticker ./lot.html").fails("this file is the store");
    assert_eq!(sandbox.read("lot.html"), saved);
}
