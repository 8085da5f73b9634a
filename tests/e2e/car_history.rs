//! `car history` lists every saved change. The public functions run on every kind of store.

use crate::sandbox::Sandbox;

const FORD: &str = "car add 1998 Ford Ka Red V1 900";

pub fn the_history_has_every_saved_change(sandbox: &Sandbox) {
    let by = |user, day, script: &str| {
        sandbox.call(&["--user", user, "--today", day, "-c", &format!("{script}; save")]).exits(0)
    };
    by("ann", "2026-01-05", "car add 1998 Ford Ka 'Red, faded' 123ABC 900 --stock N1");
    by("bob", "2026-01-06", "car set N1 --price 850; save; undo");
    by("ann", "2026-02-01", "car add 2020 Audi A4 Blue V2 9000; car sell V2 8000");
    by("bob", "2026-02-02", "car remove N1");
    sandbox.run("if true { car add 2020 Kia Rio Red V3 1; assert false }").exits(1);
    let ford = r#""year: 1998, make: Ford, model: Ka, color: ""Red, faded"", vin: 123ABC, price: 900, stock: N1, acquired: 2026-01-05""#;
    for name in ["123abc", "N1", "ABC"] {
        sandbox.run(&format!("car history {name} | to csv")).quietly().prints(&format!(
            "when,who,car,field,old,new
2026-01-05 00:00:00,ann,123ABC,added,,{ford}
2026-01-06 00:00:00,bob,123ABC,price,900,850
2026-01-06 00:00:00,bob,123ABC,price,850,900
2026-02-02 00:00:00,bob,123ABC,removed,{ford},"
        ));
    }
    sandbox
        .run("car history --since 2026-02-01 | get field")
        .prints("added\nsold_for\nsold_on\nremoved");
    sandbox.run("car history V9").fails("no car has had");
    let mut command = sandbox.command(&["-c", &format!("{FORD}; save; car history V1 | get who")]);
    crate::sandbox::Outcome::from(command.env("ODDLOT_USER", "cy").output().unwrap()).prints("cy");
}

pub fn a_copy_carries_the_history_and_a_restore_adds_to_it(sandbox: &Sandbox) {
    let store = sandbox.store.as_deref().unwrap_or("oddlot.toml");
    let history =
        |store| sandbox.call(&["--store", store, "-c", "car history | to csv"]).exits(0).stdout;
    sandbox.write("empty.toml", "");
    sandbox.run(&format!("store copy {store} copy.toml --replace")).fails("there is no store");
    for change in [FORD, "car set V1 --price 850"] {
        sandbox.run(&format!("{change}; save; store copy {store} copy.toml --replace")).exits(0);
        assert_eq!(history("copy.toml"), history(store));
    }
    sandbox.run(&format!("store copy empty.toml {store} --replace")).fails("there is no store");
    sandbox
        .run(&format!("car set V1 --price 1; save; store copy copy.toml {store} --replace"))
        .exits(0);
    sandbox
        .run("car total; car history | where field == 'price' | get new")
        .prints("850\n850\n1\n850");
}

#[test]
fn rows_count_only_once_the_store_names_them() {
    let sandbox = Sandbox::new();
    let prices = "car history | where field == 'price' | get new";
    sandbox
        .run(&format!("{FORD}; save; car set V1 --price 2; save; car set V1 --price 3; save"))
        .exits(0);
    // These writes imitate a restored backup, and the half line that a killed save leaves.
    sandbox.write("oddlot.toml", sandbox.read("oddlot.toml.bak"));
    sandbox.write("oddlot.toml.history", sandbox.read("oddlot.toml.history") + "\n{\"save\":\"1");
    sandbox.run("store copy oddlot.toml oddlot.toml --replace").exits(0);
    sandbox.run(&format!("car set V1 --price 4; save; {prices}")).prints("2\n4").quietly();
    sandbox.run("[1] | export oddlot.toml.history").fails("the store");
    std::fs::remove_file(sandbox.path("oddlot.toml.history")).unwrap();
    sandbox.run(&format!("car set V1 --price 5; save; {prices}")).prints("5").says("missing");
}
