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
        "b|JTDJTUD38CD514425||||5100|Blue||7400||",
        "p|4425|7000",
        "c|yaris|y|Trim|y|LE",
        "w|1001|120|tyres||",
        "w|1001|5|slip||",
        "u",
        "h|1001|Ann|200|",
        "o|1001|||||6900||title|20||1G4AH59H45G118341|1000|||y|n",
        "v|1001",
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
        "y|lee|y|50|<|500|check||y|",
        "y|8YY|7|||n",
        "x|8YY|3",
        "x|8YY|1|1|850|n|n",
        "i|ann|y||555-0100||",
        "r|1",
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
