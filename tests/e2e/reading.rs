//! The reader's decision about a file, and the options that show and overrule it.

use crate::sandbox::{Outcome, Sandbox, own};

/// Runs a script beside a file of `tests/data/shapes`, which the script calls `F`.
#[track_caller]
fn on(file: &str, script: &str) -> Outcome {
    let bytes = std::fs::read(own("tests/data/shapes").join(file)).unwrap();
    Sandbox::new().with(file, bytes).run(&script.replace(" F", &format!(" {file}")))
}

#[track_caller]
fn with(csv: impl AsRef<[u8]>, script: &str) -> Outcome {
    Sandbox::new().with("a.csv", csv.as_ref()).run(script)
}

#[test]
fn files_of_real_shapes_give_their_right_values() {
    for (file, script, result) in [
        ("units.csv", "open F | max odo", "120500"),
        ("times.csv", "open F | max at", "13:15:00"),
        ("subtotal-label.csv", "open F | sum cars", "42"),
        ("total-named.csv", "open F | sum cars", "40"),
        ("total-off.csv", "open F --rows 2..4 | sum amount", "740"),
        ("total-off.csv", "open F --keep-totals | sum amount", "1680"),
        ("no-header.csv", "open F | count", "3"),
        ("century.csv", "open F | max in_service", "2011-09-21"),
        ("title-comma.csv", "open F | first | to json", r#"{"item":"rope","price":2}"#),
        ("one-column.csv", "inv import F; inv total", "3"),
        (
            "two-row-header.csv",
            "open F | first 0 | to csv",
            "Date,Trip,Fares Rail,Fares Taxi,Total",
        ),
        ("footnotes.csv", "open F | count", "2"),
        ("second-table.csv", "car import F --rows 2..3; car list | count", "2"),
        ("second-table.csv", "open F --no-header --rows 5.. | get column_2", "Ford\nKia"),
        ("escapes.csv", "inv import F; inv show | get item", "6\" nail\nthe \"good\" rope"),
        ("short-rows.csv", "open F | sum qty", "4"),
        ("wrong-header.csv", "open F | sum price", "12"),
        ("wrong-separator.csv", "open F --columns day,what,amount,cur | count", "5"),
        ("card-header.csv", "inv import F; inv total", "4"),
        (
            "nested-json.json",
            "car import F; car list | sort year | select make model year | to csv",
            "make,model,year\nFiat,Panda,2014\nSeat,Ibiza,2016",
        ),
        (
            "nested-json.json",
            "open F | car import; car list | sort year | get model",
            "Panda\nIbiza",
        ),
        ("json-sort.json", "open F | sort title | get title", "1984\nAlpha\nZed"),
        ("accounting.ods", "open F | sum gross", "1249.5"),
        ("stray-quotes.csv", "open F --quote none | count", "2"),
        ("stray-quotes.csv", "open F --quote double | count", "1"),
    ] {
        on(file, script).prints(result);
    }
    on("no-header.csv", "open F | count").says("line 1 is like the rows below it");
    on("total-off.csv", "open F").fails("line 5").says("--rows 2..4").says("--keep-totals");
    on("second-table.csv", "car import F")
        .fails("a second table")
        .says("--rows 2..3")
        .says("--no-header");
    on("stray-quotes.csv", "open F").fails("line 2");
}

#[test]
fn every_part_of_the_decision_can_be_overruled() {
    for (csv, options, table) in [
        ("size,10,20\nS,1,3\n", "--header 1", "size,10,20\nS,1,3"),
        ("a,b\nx,y\n", "--no-header", "column_1,column_2\na,b\nx,y"),
        ("a,b\nx,y\n1,2\n", "--header 1..2", "a x,b y\n1,2"),
        ("a,b\n1,2\n", "--header 1 --columns c,d", "c,d\n1,2"),
        ("a,b\n1,2\n3,4\n5,6\n", "--rows 3..3", "a,b\n3,4"),
        ("a,b\n1,2\n\nc,d,e\n3,4,5\n6,7,8\n", "--rows 5..6", "c,d,e\n3,4,5\n6,7,8"),
        ("a,b\n1,2\n\nc,d,e\n3,4,5\n6,7,8\n", "--header 4", "c,d,e\n3,4,5\n6,7,8"),
        ("a,b\n1,2\n3,4,5\n6,7\n", "--skip-bad", "a,b\n1,2\n6,7"),
        ("a,b\nx,2\ny", "--rows 2..", "a,b\nx,2\ny,"),
        ("a:b\n1:2\n", "--separator ':'", "a,b\n1,2"),
        ("  a   b\n 10   \"x y\"\n", "--separator space", "a,b\n10,x y"),
        ("a\nx,y\n", "--separator none", "a\n\"x,y\""),
        ("a,b\n'x,y',2\n", "--quote single", "a,b\n\"x,y\",2"),
    ] {
        with(csv, &format!("open a.csv {options} | to csv")).prints(table);
    }
    with("a,b\n1,2\n3,4,5\n", "open a.csv").fails("line 3 has 3 cells").says("--skip-bad");
    with("a,b\n1,2\n3,4,5\n", "open a.csv --skip-bad | count").says("left out 1 bad row");
    with("a,b\nx,2\ny", "open a.csv").fails("cut short");
    with("a,b\n1,2\n", "open a.csv --header 9").fails("nothing at line 9");
    with("a,b\n1,2\n", "open a.csv --header 2 --rows 1..2").fails("does not start below");
}

#[test]
fn two_close_readings_are_refused_with_the_option_for_each() {
    with("car,make,,\nKa,Ford,old,rusty\nUp,VW,new,clean\n", "open a.csv")
        .fails("--header 1")
        .says("--header 2");
}

#[test]
fn no_row_is_taken_for_a_total_by_chance_and_no_remark_for_a_row() {
    for (csv, count) in [
        (
            "stock,vin,make,price,cost\n1,A1,Ford,4500,3000\n2,A2,Kia,5000,3500\n3,A3,VW,9500,6500",
            "3",
        ),
        ("payee,amount\nAmazon,45.99\nShell,30.12\nCard payment,76.11", "3"),
        ("item,qty,price\nSmall box,1,129.99\nMedium box,2,259.98\nLarge box,3,389.97", "3"),
        ("title,year,rating\nAlien,1979,8.5\nHeat,1995,8.3\nTotal Recall,1990,", "3"),
        (
            "region,cars,revenue\nNorth,12,90500\nSouth,7,41200\nCoast,21,170300\nBritain,40,302000",
            "3",
        ),
        ("a,b\nx,10\ny,25\nz,7\nTotal,42\nAverage,14\nMax,25", "3"),
        ("date,what,amount\n2026-01-01,a,10\n2026-01-02,b,25\n2026-01-31,Total,35", "2"),
        ("area,count\nLeeds,120\nYork,80\n\nSource: ONS, 2025", "2"),
        ("item,count\narrow,12\nlong rope, 3", "2"),
        ("item,qty\n----,---\nx,1\ny,2", "2"),
        ("price,amount,note\n,,some words\n1,2,a\n3,4,b", "3"),
    ] {
        with(format!("{csv}\n"), "open a.csv | count").prints(count);
    }
    with(r#"[["x",1],["y",2]]"#, "open a.csv --as json --text | count").prints("2");
    with(
        "Trainer: 6\n4 Potion\n2 Switch\nSideboard\n1 Mew\nTotal Cards: 7\n",
        "inv import a.csv; inv total",
    )
    .prints("7");
    with("Stock,Make,Model,Price\nNew,,,\nA1,Ford,Ka,4500\n", "car import a.csv")
        .fails("may be a heading");
}

#[test]
fn explain_shows_the_decision() {
    let csv = "Stock list\n\ncar;odo\nKa;900 km\nUp;800 km\nTotal;1700 km\n";
    let explained = r#"{"encoding":"UTF-8","separator":"semicolon","header":[3],"rows":2,"skipped":[{"line":1,"reason":"it stands above the table"},{"line":6,"reason":"a totals row"}],"columns":[{"name":"car","type":"text","unit":null},{"name":"odo","type":"number","unit":"km"}],"quote":"double"}"#;
    with(csv, "open a.csv --explain | to json").prints(explained).quietly();
    with(csv, "car import a.csv --explain | to json; car list | count")
        .prints(&format!("{explained}\n0"));
}

#[test]
fn cells_are_typed_as_people_read_them() {
    for (cells, values) in [
        ("25 gp\n3 gp", "[25,3]"),
        ("25 gp\n3 sp", r#"["25 gp","3 sp"]"#),
        ("3 Series\n5 Series", r#"["3 Series","5 Series"]"#),
        ("Jan-26\nNov 2025\n03/2026", r#"["2026-01","2025-11","2026-03"]"#),
        ("=\"007\"\n=\"012\"", r#"["007","012"]"#),
        (
            "2026-07-01 12:00 BST\n2026-01-02 12:00 GMT",
            r#"["2026-07-01T12:00:00+01:00","2026-01-02T12:00:00Z"]"#,
        ),
    ] {
        with(format!("a\n{cells}\n"), "open a.csv | get a | to json").prints(values);
    }
    with("a\n2026-07-01 12:00 IST\n", "open a.csv | max a").fails("offset is not known");
}

#[test]
fn a_header_may_lack_one_name_unless_a_comma_explains_the_cell() {
    with("a,b\nx,y,1.5\nz,w,2.5\n", "open a.csv | sum column_3").prints("4").says("no name");
    with("\"a\",\"b\"\n\"1\",5,6\n\"2\",7,8\n", "open a.csv | sum a").prints("12");
    with("car,price\nKa,1,200\nUp,2,500\n", "open a.csv").fails("line 2 has 3 cells");
}

#[test]
fn what_only_the_middle_or_the_end_of_a_large_file_shows_is_heeded() {
    let rows = |range: std::ops::Range<u32>| {
        range.map(|n| format!("shop {},{n}\n", n % 7)).collect::<String>()
    };
    let file = |middle: &[u8], end: &str| {
        [
            b"shop,n\n",
            rows(0..90_000).as_bytes(),
            middle,
            rows(90_000..100_000).as_bytes(),
            end.as_bytes(),
        ]
        .concat()
    };
    for (middle, end) in [
        (&b""[..], "All shops,4999950000\n"),
        (b"shop,n\n", "Printed 1 June\n"),
        (b"North total,4049955000\n", ""),
    ] {
        with(file(middle, end), "open a.csv | sum n").prints("4999950000");
    }
    with(file(b"caf\xe9,0\n", ""), "open a.csv | where n == 0 | last | get shop")
        .prints("café")
        .says("Windows-1252");
    with(file(b"\"6\\\" nail\",0\n", ""), "open a.csv | where n == 0 | last | get shop")
        .prints("6\" nail");
    with(file(b"\ncode,name\nFD,Ford\n", ""), "open a.csv | count")
        .fails("a second table starts at line 90003");
}

#[test]
fn appending_never_damages_a_file() {
    let append = "[{price: 300}] | write a.csv --append; open a.csv --as text | to json";
    with("price\n100\n200", append).prints(r#""price\n100\n200\n300\n""#);
    with("\u{feff}\"price\"\r\n100\r\n", append).prints(r#""\"price\"\r\n100\r\n300\r\n""#);
    with("", append).prints(r#""price\n300\n""#);
    with(b"price\ncaf\xe9\n", append).fails("not UTF-8");
    with("price\n\"100\n", append).fails("unclosed");
    with("cost\n100\n", append).fails("other columns");
    with("Prices\nprice\n100\n", append).fails("a title");
    with("item,kg\nx,\"1,50\"\n", "[{item: z, kg: 1.125}] | write a.csv --append")
        .fails("like `1,50`");
    with("one", "'two' | write a.csv --append; open a.csv --as text | to json")
        .prints(r#""one\ntwo\n""#);
}

#[test]
fn written_cells_are_no_formulas_and_names_stay_names() {
    with("", r#"[{n: 1, a: "x;=1+1;y"}, {n: 2, a: "x\t=1"}, {n: 3, a: "＝1"}, {n: 4, a: "\n=1"}] | to csv"#)
        .prints("n,a\n1,\"x;=1+1;y\"\n2,\"x\t=1\"\n3,'＝1\n4,\"'\n=1\"");
    with("", "let t = [{size: S, '10': 1, '20': 2}]; $t | write a.csv; (open a.csv) == $t")
        .prints("true");
}

#[test]
fn hidden_rows_of_a_workbook_are_noted() {
    let mut book = rust_xlsxwriter::Workbook::new();
    book.add_worksheet()
        .write_column(0, 0, ["item", "rope", "axe"])
        .unwrap()
        .set_row_hidden(1)
        .unwrap();
    Sandbox::new()
        .with("a.xlsx", book.save_to_buffer().unwrap())
        .run("open a.xlsx | count")
        .prints("2")
        .says("hidden rows");
}

#[test]
fn figures_that_are_no_events_stay_out_of_a_sum() {
    const EVENTS: &str = "Date,Text,Amt\n2026-01-14,a,10.50\n2026-01-15,b,21.25\n";
    for (csv, sum) in [
        (format!("{EVENTS}2026-01-16,c,4.10\n2026-01-31,Monthly total,35.85"), "35.85"),
        (format!("{EVENTS}2026-01-16,c,4.10\n\nClosing balance,,1368.35"), "35.85"),
        (format!("{EVENTS}合計,,31.75"), "31.75"),
        (format!("{EVENTS}Pending,c,4.10"), "35.85"),
        (format!("{EVENTS},Closing balance,1400"), "31.75"),
        ("Region,Amt,\n,2023,2024\nN,1100,1250\nS,1400,1900".into(), "5650"),
        ("Rank,Firm,Amt\n1,Total,500\n2,Shell,300\n3,BP,200".into(), "1000"),
        ("Rank,Film,Amt\n1,Jaws,300\n2,Alien,200\n3,Total Recall,500".into(), "1000"),
        ("Country,Amt\nFrance,68.2\nSpain,48.4\nItaly,58.9\nTotal,175.4".into(), "175.5"),
        (
            format!("{EVENTS},Carried forward,31.75\n,Brought forward,31.75\n2026-01-16,c,5"),
            "36.75",
        ),
        ("Account,Amt,Budget\n,2025,2026\nRent,100.50,130.00\nFuel,8.25,9.00".into(), "108.75"),
        ("State,Amt\nUnited States,6123457\nA,1000123\nB,2000311\nC,3123023".into(), "6123457"),
    ] {
        let script = "open a.csv | unpivot | where name =~ '^Amt' | sum value";
        with(format!("{csv}\n"), script).prints(sum);
    }
}

#[test]
fn the_importers_take_no_subtotal_scale_or_card_number_at_its_face() {
    let lot = "VIN,Make,Price\nA1,Ford,5250\nA2,Ford,7100\n,Ford (2 units),12350\nA3,Kia,4395\n,Kia (1 unit),4395\n";
    with(lot, "car import a.csv; car total").prints("16745");
    let cents = "VIN,Make,Price (cents)\nA1,Ford,899000\n";
    with(cents, "car import a.csv").fails("have a scale");
    with(cents, "open a.csv | with price (`Price (cents)` / 100) | car import; car total")
        .prints("8990");
    with("Name,Number,Qty Owned\nPikachu,58,2\nMew,8,1\n", "inv import a.csv; inv total")
        .prints("3");
    let two_rows =
        "Stock,Make,Model,Retail,Unit\n,,,Price,Cost\nA1,Ford,Ka,4500,3000\nA2,Kia,Rio,5200,4100\n";
    with(two_rows, "open a.csv | count").prints("2");
    with("Item,Amount\nRent,1200\nFood,350\nGrand Total,1900\n", "open a.csv")
        .fails("do not add up");
    with("Name,Set,Number\nPikachu,Base,58\nMew,Promo,8\n", "inv import a.csv")
        .fails("no column of counts");
    with("Item,Qty\nWeapons,\nsword,2\nbow,3\nTotal,5\n", "inv import a.csv")
        .fails("it has no count");
}

#[test]
fn no_row_is_appended_where_it_would_change_how_the_others_read() {
    for (rest, cause) in [
        ("A,20\nB,50\nTotal,70", "a footer"),
        ("A,20\nB,50\nPrinted 1 June 2026", "a footer"),
        ("A,1\nB,2\n\nx,y,z\n1,2,3", "another table"),
        ("A,12%\nB,5%", "writes its numbers like"),
    ] {
        with(format!("name,amt\n{rest}\n"), "[{name: Z, amt: 10}] | write a.csv --append")
            .fails(cause);
    }
    let script = "[{name: Z, amt: 10}] | write a.csv --append; open a.csv | sum amt";
    with("name,amt\nA,20\nTotal Wine,7\n", script).prints("37");
}

#[test]
fn one_long_cell_does_not_count_for_every_row() {
    let cell = |row| if row == 15_000 { "x".repeat(1_000_000) } else { "abc".into() };
    let rows: String = (0..20_000).map(|row| format!("{row},{}\n", cell(row))).collect();
    with(format!("id,p\n{rows}"), "let rows = (open a.csv); $rows | uniq p | count").prints("2");
}
