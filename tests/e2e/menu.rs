//! The menu lets staff run the lot by answering questions.

use crate::sandbox::{Sandbox, own};

const FORD: &str = "a\n1998\nFord\nKa\nRed\n8YY\n900\n";

#[test]
fn the_original_dialogue_shows_its_screen() {
    let [typed, screen] = ["in", "out"].map(|ending| {
        std::fs::read_to_string(own("tests/data/acceptance/menu").with_extension(ending)).unwrap()
    });
    let sandbox = Sandbox::new();
    sandbox.pipe(&["menu"], typed.replace('\n', "\r\n")).prints(&screen).quietly();
    sandbox.run("car total").prints("800");
}

#[test]
fn a_bad_answer_is_explained_and_asked_again() {
    let sandbox = Sandbox::new();
    let typed = format!(
        "{FORD}a\nsoon\n2090\n2001\n\nFiat\n\"; exit 9\n$x\n8yy\n9ZZ\n-1\n$1,200\nd\n0\n3\n\nq\nmaybe\ny\n"
    );
    let screen = sandbox.pipe(&["menu"], typed).exits(0).stdout;
    let asked = |prompt| screen.matches(prompt).count();
    assert_eq!(
        [
            asked("Year: "),
            asked("Make: "),
            asked("VIN: "),
            asked("Price: "),
            asked("Car to delete: "),
            asked("(y/n)")
        ],
        [4, 3, 3, 3, 3, 2]
    );
    sandbox.run("car list").prints(
        "1998 Ford Ka, Red (8YY): $900\n2001 Fiat \"; exit 9, $x (9ZZ): $1200\nTOTAL VALUE: $2100",
    );
}

#[test]
fn it_sells_moves_and_finds() {
    let sandbox = Sandbox::new();
    sandbox.pipe(&["menu", "--autosave"], FORD).exits(0).quietly();
    let screen =
        sandbox.pipe(&["menu"], "m\n1\nNorth Lot\nf\nnorth ka\ne\n1\n850\ns\nq\n").exits(0).stdout;
    assert!(
        screen.contains("s(e)ll a car")
            && screen.contains("1998 Ford Ka, Red (8YY): $900, at North Lot"),
        "{screen}"
    );
    sandbox
        .run("car sold | select price location | to csv")
        .prints("price,location\n850,North Lot");
}

#[test]
fn the_end_of_input_leaves_from_anywhere_and_saves_nothing() {
    let typed = format!("{FORD}d\n1\n{FORD}q\n");
    for (end, _) in typed.match_indices('\n') {
        let sandbox = Sandbox::new();
        sandbox.pipe(&["menu"], &typed[..end]).exits(0);
        assert!(sandbox.files().is_empty());
        assert!(!sandbox.pipe(&["menu"], "q").stdout.contains("unsaved"));
    }
}

#[test]
fn a_save_that_fails_is_a_failure_and_keeps_the_work() {
    let sandbox = Sandbox::new();
    let store = ["menu", "--store", "later/lot.toml"];
    assert!(sandbox.pipe(&store, format!("{FORD}q\ny\n")).exits(1).stdout.contains("Cannot save"));
    std::fs::create_dir(sandbox.path("later")).unwrap();
    sandbox.pipe(&store, "y\ns\nq\n").exits(0);
    assert!(sandbox.read("later/lot.toml").contains("8YY"));
}

#[test]
fn a_script_can_open_it_and_undo_each_action() {
    let typed =
        format!("car menu\n{FORD}{}q\nn\nundo\ncar list | get vin\n", FORD.replace("8YY", "9ZZ"));
    assert!(Sandbox::new().pipe(&[], typed).exits(0).stdout.ends_with("(y/n) n\n8YY\n"));
}

#[test]
fn staff_can_run_a_car_from_purchase_to_deal() {
    let sandbox = Sandbox::new();
    sandbox
        .run("dealer set --name 'Ace Autos' --tax-rate 10; car add 1998 Ford Ka Red 8YY 900; save")
        .exits(0);
    let answers = [
        "b|JTDJTUD38CD514425||||5100|Blue||7400||||y",
        "p|4425|7000",
        "c|yaris|y|Trim|y|LE",
        "w|1001|120|tyres|||y",
        "w|1001|5|slip|||y",
        "u|n|u|y",
        "h|1001|Ann||200||||y|n",
        "o|1001|||||6900|1G4AH59H45G118341||1000|||f|title|20||||y|n",
        "v|1001|y",
        "s|q|",
    ];
    let screen = sandbox.pipe(&["menu"], answers.join("|").replace('|', "\n")).exits(0).stdout;
    let yaris = "2012 Toyota Yaris, Blue (JTDJTUD38CD514425)";
    for said in [
        "Welcome to Ace Autos!",
        &format!("Changed {yaris}: price 7400 to 7000."),
        &format!("Undone (changed {yaris}: expense 5 for slip on 2026-06-01 to nothing)."),
        &format!("Sold {yaris} for $6900 to Ann; $6310 is due."),
        "in trade; stock number 1002.",
        "Trim: LE",
    ] {
        assert!(screen.contains(said), "{said}\n{screen}");
    }
    assert!(!screen.split("to view").next().unwrap().contains("gross"));
    let store = sandbox.read("oddlot.toml");
    let mut ids = store.lines().filter_map(|line| line.strip_prefix("id = "));
    assert!(ids.all(|id| !screen.contains(id.trim_matches('"'))));
    sandbox.run("(car deal 1001).due; car list | count").prints("6310\n2");
}

#[test]
fn a_search_acts_on_no_car_without_a_yes() {
    let sandbox = Sandbox::new();
    let lot = "car add 1998 Ford Ka Red 8YY 10995 --stock 1098
        car add 2001 Kia Rio Red 9ZZ 1 --stock 1099; car sell 1099 8000; save";
    sandbox.run(lot).exits(0);
    let answers = "p|1099|0995|n||k|1098||p|ford|y|7800|s|q|".replace('|', "\n");
    let screen = sandbox.pipe(&["menu"], answers).exits(0).stdout;
    for said in ["1099 is already sold", "Do you mean 1998 Ford Ka", "1098 is not sold"] {
        assert!(screen.contains(said), "{said}\n{screen}");
    }
    sandbox.run("car history | where field == 'price' | get new").prints("7800");
}

#[test]
fn staff_can_do_the_paperwork() {
    let sandbox = Sandbox::new().with("receipt-8YY.html", "another");
    sandbox
        .run("car add 1998 Ford Ka Red 8YY 900; car sell 8YY 800 --buyer 'Ann Lee'; save")
        .exits(0);
    let answers = [
        "y|lee|y|50|<|500|check||y|y|",
        "y|8YY|7|||y|n",
        "x|8YY|3|n|x|8YY|3|y",
        "x|8YY|1|1|850|n|y|n",
        "i|ann|y||555-0100|||y",
        "r|1|n",
        "f|ann",
        "z|y|",
        "q|",
    ];
    let screen = sandbox.pipe(&["menu"], answers.join("|").replace('|', "\n")).exits(0).stdout;
    for said in [
        "The lot is kept in",
        "Received $500 from Ann Lee on 1998 Ford Ka, Red (8YY); they owe $300.",
        "Struck out the payment of 7",
        "│ Ann Lee │ 8YY │    350 │",
        "sold for $850 on 2026-06-01 to Ann Lee",
    ] {
        assert!(screen.contains(said), "{said}\n{screen}");
    }
    assert_eq!(sandbox.read("receipt-8YY.html"), "another");
    assert!(sandbox.read("receipt-8YY-2.html").contains("$300.00"));
    let show = "customer list | select phone balance | to csv";
    sandbox
        .call(&["--store", "backup-2026-06-01.toml", "-c", show])
        .prints("phone,balance\n555-0100,350");
}

/// Gives the menu answers that are separated by `|`, and returns its screen.
fn answering(sandbox: &Sandbox, answers: &[&str]) -> String {
    sandbox.pipe(&["menu"], answers.join("|").replace('|', "\n")).exits(0).stdout
}

#[track_caller]
fn assert_in_order(screen: &str, parts: &[&str]) {
    let mut rest = screen;
    for part in parts {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("{part}\n{screen}")).1;
    }
}

#[test]
fn a_deal_shows_its_total_first_and_remembers_answers() {
    let sandbox = Sandbox::new();
    let lot = "dealer set --tax-rate 10; car add 1998 Ford Ka Red 8YY 900; car add 1999 Kia Rio Red 9ZZ 500
        car sell 9ZZ 500 --buyer Ann --address '1 Elm St' --phone 555-0100 --salesperson Tom; save";
    sandbox.run(lot).exits(0);
    let deal = "o|8YY|ann|y|Tmo|y|800|1G4AH59H45G118341|<|<||||100|80|||all|cash|y|n|q";
    let screen = answering(&sandbox, &[deal]);
    assert_in_order(
        &screen,
        &[
            "Is that Ann (555-0100, 1 Elm St)?",
            "Do you mean Tom?",
            "VIN of a trade-in [1G4AH59H45G118341; - for none]",
            "Price [800; - for 900]",
            "$770\nPaid now",
            "Entered and saved.",
        ],
    );
    assert!(!screen.contains("Their address") && !screen.contains("Lender"), "{screen}");
    sandbox
        .run("[(car deal 8YY)] | select salesperson paid due | to csv; (car show 8341).cost")
        .prints("salesperson,paid,due\nTom,770,0\n80");
}

#[test]
fn staff_can_enter_an_awkward_month_and_close_it() {
    let sandbox = Sandbox::new();
    let lot = "dealer set --tax-rate 10
        for vin in ['AA1', 'BB2', 'CC3', 'DD4'] { car add 1998 Ford Ka Red $vin 900 --cost 500 --acquired 2026-05-01 }
        car sell AA1 1000 --buyer Ann --down 300 --by check --lender Ally --apr 9 --months 12 --on 2026-05-02
        car hold BB2 Bob --deposit 100 --on 2026-05-03; save";
    sandbox.run(lot).exits(0);
    let screen = answering(
        &sandbox,
        &[
            "g|AA1|1|2026-05-04|y|y|1|35||2026-05-04|y",
            "y|AA1|2|750||2026-05-05|y|n",
            "j|1|AA1|||2026-05-05|y",
            "j|3|BB2|||2026-05-06|y|y",
            "j|7|CC3|2026-05-07|y",
            "o|DD4|Auction||||||w|d|2026-05-08||all||y|n",
            "n||y||n|y||y",
            "w|BB2|40|tyres||2026-05-09||y",
            "x|AA1|1|1|900|n||y|n",
            "s|q",
        ],
    );
    assert_in_order(&screen, &["Total tax", "$100", "Adjustments", "$85", "Close the month?"]);
    assert_eq!(screen.matches("The books are closed up to the end of 2026-05.").count(), 2);
    assert_eq!(
        sandbox.read("tax-2026-05.csv").lines().next().map(str::trim),
        Some("location,rate,taxable,tax")
    );
    assert!(sandbox.read("journal-2026-05.csv").contains("deposit kept"));
    sandbox
        .run("[(car books 2026-05), (car books 2026-06)] | select revenue gross expenses adjustments | to csv")
        .prints("revenue,gross,expenses,adjustments\n1900,400,0,85\n-100,-100,40,0");
}

#[test]
fn a_payment_is_looked_for_among_open_balances_and_a_payoff_needs_no_minus() {
    let sandbox = Sandbox::new();
    let lot = "for n in 1..30 { car add 1998 Ford Ka Red \"A$n\" 900; car sell \"A$n\" 900 --buyer \"Smith $n\" --down 900 }
        car add 1998 Kia Rio Red B1 900
        car sell B1 900 --buyer Smithers --trade 1G4AH59H45G118341 --allowance 900 --payoff 200 --lienholder Bank --down 200; save";
    sandbox.run(lot).exits(0);
    let screen = answering(&sandbox, &["y|smith|y|2||||y|n|q"]);
    assert!(!screen.contains("Ford"), "{screen}");
    assert_in_order(&screen, &["Bank is owed $200", "Paid $200 to Bank", "Enter it?"]);
    sandbox.run("car report owed | count").prints("0");
}
