//! An export writes the lot to a file that is complete and safe to pass on.

use crate::sandbox::Sandbox;
use calamine::{Data, Reader, Xlsx};

fn stocked() -> Sandbox {
    let notes = format!("\"one, two\nthree {}\"", "x".repeat(5000));
    let feed = format!(
        "year,make,model,color,vin,price,mileage,acquired,Notes\n2015,Škoda,=1+1,@red,007,7450.50,82000 km,2026-02-03,{notes}\n\
         1998,Ford,-Ka,+Red,1E5,900,5,,\n,Fiat,Uno,,,,,,plain\n"
    );
    let sandbox = Sandbox::new().with("feed.csv", feed);
    sandbox.run("car import feed.csv; save").exits(0);
    sandbox
}

#[test]
fn each_kind_of_export_imports_back_to_the_same_lot() {
    let sandbox = stocked();
    for file in ["lot.csv", "lot.xlsx", "lot.json"] {
        sandbox
            .run(&format!("car export {file}; car import {file}"))
            .exits(0)
            .says("0 added, 0 updated, 3 unchanged");
        sandbox
            .call(&["--store", &format!("{file}.toml"), "-c", &format!("car import {file}; save")])
            .exits(0);
        let details = |store: &str| -> Vec<String> {
            let keys = ["id =", "history =", "import_key =", "#"];
            let is_own = |line: &&str| keys.iter().any(|key| line.starts_with(key));
            let store = sandbox.read(store);
            let mut lines: Vec<_> =
                store.lines().filter(|line| !is_own(line)).map(String::from).collect();
            lines.sort();
            lines
        };
        assert_eq!(details(&format!("{file}.toml")), details("oddlot.toml"), "{file}");
    }
}

#[test]
fn no_cell_of_a_csv_file_is_a_formula() {
    let sandbox = stocked();
    sandbox.run("car export lot.csv").exits(0);
    let csv = sandbox.read("lot.csv");
    assert!(
        csv.starts_with('\u{feff}')
            && csv.contains("Škoda,'=1+1,'@red,007,7450.50")
            && csv.contains("'-Ka,'+Red"),
        "{csv}"
    );
}

#[test]
fn a_workbook_has_text_as_text_and_money_as_numbers() {
    let sandbox = stocked();
    sandbox.run("car export lot.xlsx").exits(0);
    let mut workbook: Xlsx<_> = calamine::open_workbook(sandbox.path("lot.xlsx")).unwrap();
    let cells = workbook.worksheet_range_at(0).unwrap().unwrap();
    let text = |text: &str| Data::String(text.into());
    assert_eq!(
        cells[3][..6],
        [
            Data::Float(2015.0),
            text("Škoda"),
            text("=1+1"),
            text("@red"),
            text("007"),
            Data::Float(7450.5)
        ]
    );
    assert_eq!(cells[2][4], text("1E5"));
    assert!(matches!(cells[3][10], Data::DateTime(_)));
    assert!(workbook.worksheet_formula("Sheet1").unwrap().is_empty());
}

#[test]
fn a_failed_export_leaves_the_old_file() {
    let sandbox = Sandbox::new().with("lot.xlsx", "old");
    sandbox.run("let s = \"x\"; for i in 1..16 { $s = $s + $s }; car add 1998 Ford $s Red V1 1; car export lot.xlsx").fails("export as .csv");
    sandbox.run("car export nowhere/lot.csv").fails("no such file or folder");
    sandbox.run("car export lot.pdf").fails(".xlsx");
    assert_eq!((sandbox.read("lot.xlsx"), sandbox.files().len()), ("old".into(), 1));
}

#[test]
fn an_export_never_overwrites_the_store() {
    let sandbox = Sandbox::new();
    sandbox
        .call(&[
            "--store",
            "lot.csv",
            "-c",
            "car add 1998 Ford Ka Red V1 1; save; car export ./lot.csv",
        ])
        .fails("is the store");
    sandbox.call(&["--store", "lot.csv", "-c", "car total"]).prints("1");
}

/// A limit on the size of files makes writing fail as a full disk does.
#[cfg(unix)]
#[test]
fn a_full_temporary_folder_fails_the_export_and_nothing_else() {
    for cars in [5, 500] {
        let sandbox = Sandbox::new().with("lot.xlsx", "old");
        let script = format!(
            "for i in 1..{cars} {{ car add 1998 Ford Ka Red \"V$i\" 1 }}; car export lot.xlsx; car total"
        );
        let mut shell = sandbox.wrapper("sh");
        shell.args(["-c", "trap '' XFSZ; ulimit -f 1; exec \"$@\"", "sh"]);
        shell.args([env!("CARGO_BIN_EXE_oddlot"), "--keep-going", "-c", &script]);
        let outcome = sandbox.write_input(shell, b"").fails("temporary folder").says("TMPDIR");
        assert!(!outcome.stderr.contains("panicked"), "{}", outcome.stderr);
        outcome.shows(&cars.to_string());
        assert_eq!(sandbox.read("lot.xlsx"), "old");
    }
}

#[test]
#[ignore = "slow"]
fn the_widest_feed_can_be_exported_and_imported_again() {
    let feed = |columns: usize| {
        let names: Vec<_> = (1..columns).map(|column| format!("c{column}")).collect();
        format!("vin,{0}\nV1,{0}", names.join(","))
    };
    let sandbox = Sandbox::new().with("a.csv", feed(1000)).with("b.csv", feed(1001));
    for file in ["lot.csv", "lot.xlsx", "lot.json"] {
        sandbox
            .run(&format!("car import a.csv; car export {file}; car remove V1; car import {file}; (car show V1).c999"))
            .prints("c999");
    }
    sandbox.run("car import b.csv").fails("more than 1000 columns");
    sandbox
        .with("c.csv", feed(200).replace('c', "d"))
        .run("car import a.csv; car import c.csv; car export lot.csv")
        .exits(0)
        .says("`car import` reads at most 1100");
}

#[test]
fn text_that_reads_like_a_failed_formula_comes_back() {
    crate::sandbox::run("car add 1998 Ford '#REF!' '#N/A' V1 1; car export a.csv; car remove V1; car import a.csv; car list")
        .prints("1998 Ford #REF!, #N/A (V1): $1\nTOTAL VALUE: $1");
}

#[test]
fn a_public_export_has_only_what_a_buyer_may_see() {
    let feed = "vin,make,price,cost,acquired,Trim,Wholesale\nAA1,Ford,900,444,2024-01-02,GT,555\n";
    let sandbox = Sandbox::new().with("feed.csv", feed);
    sandbox.run("car import feed.csv; save; car export web.csv --public --with Trim").exits(0);
    let written = sandbox.read("web.csv");
    let header = "year,make,model,color,vin,price,mileage,stock,location,mileage_unit,Trim";
    assert_eq!(Vec::from_iter(written.lines()), [header, ",Ford,,,AA1,900,,,,,GT"]);
    sandbox.run("car export web.csv --public --with cost").fails("columns are `Trim`, `Wholesale`");
    sandbox.run("car export web.csv --with Trim").fails("--with needs --public");
    assert_eq!(sandbox.read("web.csv"), written);
}

#[cfg(unix)]
mod modes {
    use crate::sandbox::Sandbox;
    use std::os::unix::fs::PermissionsExt;

    const WRITE_ALL: &str = "car add 1998 Ford Ka Red V1 900 --cost 500
        car export lot.csv; car export lot.json; car export lot.xlsx; car export web.csv --public
        car print V1 sticker sticker.html; car print V1 quote quote.html
        car sell V1 900 --buyer Ann --down 100
        car print V1 bill bill.html; car print V1 receipt receipt.html
        car books 2026 --export books.xlsx; inv export items.csv
        car list --all | export piped.csv; open piped.csv | export streamed.csv
        car list --all | select vin | write plain.csv";
    const CONFIDENTIAL: [&str; 9] = [
        "lot.csv",
        "lot.json",
        "lot.xlsx",
        "quote.html",
        "bill.html",
        "receipt.html",
        "books.xlsx",
        "piped.csv",
        "streamed.csv",
    ];
    const ORDINARY: [&str; 4] = ["web.csv", "sticker.html", "items.csv", "plain.csv"];

    fn write_all(sandbox: &Sandbox) {
        let mut shell = sandbox.wrapper("sh");
        shell.args(["-c", "umask 022; exec \"$@\"", "sh", env!("CARGO_BIN_EXE_oddlot")]);
        shell.args(["-c", &format!("{WRITE_ALL}; reload --discard")]);
        sandbox.write_input(shell, b"").exits(0);
    }

    fn mode(sandbox: &Sandbox, name: &str) -> u32 {
        sandbox.path(name).metadata().unwrap().permissions().mode() & 0o777
    }

    fn set_mode(sandbox: &Sandbox, name: &str, mode: u32) {
        std::fs::set_permissions(sandbox.path(name), PermissionsExt::from_mode(mode)).unwrap();
    }

    #[track_caller]
    fn assert_modes(sandbox: &Sandbox, confidential: u32) {
        write_all(sandbox);
        assert_eq!(CONFIDENTIAL.map(|name| mode(sandbox, name)), [confidential; 9]);
        assert_eq!(ORDINARY.map(|name| mode(sandbox, name)), [0o644; 4]);
    }

    #[test]
    fn costs_and_customers_are_as_private_as_the_store() {
        assert_modes(&Sandbox::new(), 0o600);
        for (store, expected) in [(0o600, 0o600), (0o660, 0o660), (0o440, 0o640)] {
            let sandbox = Sandbox::new();
            sandbox.run("save").exits(0);
            set_mode(&sandbox, "oddlot.toml", store);
            assert_modes(&sandbox, expected);
        }
    }

    #[cfg(feature = "postgres")]
    #[test]
    #[ignore = "needs a server"]
    fn costs_and_customers_from_a_server_are_private() {
        assert_modes(&crate::database::Database::new(), 0o600);
    }

    #[test]
    fn a_file_that_is_replaced_keeps_its_mode() {
        let sandbox = Sandbox::new().with("lot.csv", "").with("web.csv", "");
        set_mode(&sandbox, "lot.csv", 0o640);
        set_mode(&sandbox, "web.csv", 0o600);
        write_all(&sandbox);
        assert_eq!(["lot.csv", "web.csv"].map(|name| mode(&sandbox, name)), [0o640, 0o600]);
    }

    /// The limit on the size of files kills the program in the middle of its writing.
    #[test]
    fn what_a_killed_export_leaves_is_private_too() {
        let sandbox = Sandbox::new();
        let script = "for i in 1..99 { car add 1998 Ford Ka Red \"V$i\" 1 }; car export lot.csv";
        let mut shell = sandbox.wrapper("sh");
        shell.args(["-c", "umask 022; ulimit -c 0; ulimit -f 1; exec \"$@\"", "sh"]);
        shell.args([env!("CARGO_BIN_EXE_oddlot"), "-c", script]);
        assert_eq!(sandbox.write_input(shell, b"").status, None);
        let [leftover] = &sandbox.files()[..] else { panic!("{:?}", sandbox.files()) };
        assert!(leftover.starts_with(".oddlot-"), "{leftover}");
        assert_eq!(mode(&sandbox, leftover), 0o600);
    }
}
