//! The table reader tells the header and rows from titles, totals and notes, and options can
//! overrule it.

use crate::fixtures::{on_shape, with_csv};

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
        on_shape(file, script).prints(result);
    }
    on_shape("no-header.csv", "open F | count").says("line 1 is like the rows below it");
    on_shape("total-off.csv", "open F").fails("line 5").says("--rows 2..4").says("--keep-totals");
    on_shape("second-table.csv", "car import F")
        .fails("a second table")
        .says("--rows 2..3")
        .says("--no-header");
    on_shape("stray-quotes.csv", "open F").fails("line 2");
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
        with_csv(csv, &format!("open a.csv {options} | to csv")).prints(table);
    }
    with_csv("a,b\n1,2\n3,4,5\n", "open a.csv").fails("line 3 has 3 cells").says("--skip-bad");
    with_csv("a,b\n1,2\n3,4,5\n", "open a.csv --skip-bad | count").says("left out 1 bad row");
    with_csv("a,b\nx,2\ny", "open a.csv").fails("cut short");
    with_csv("a,b\n1,2\n", "open a.csv --header 9").fails("nothing at line 9");
    with_csv("a,b\n1,2\n", "open a.csv --header 2 --rows 1..2").fails("does not start below");
}

#[test]
fn two_close_readings_are_refused_with_the_option_for_each() {
    with_csv("car,make,,\nKa,Ford,old,rusty\nUp,VW,new,clean\n", "open a.csv")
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
        with_csv(format!("{csv}\n"), "open a.csv | count").prints(count);
    }
    with_csv(r#"[["x",1],["y",2]]"#, "open a.csv --as json --text | count").prints("2");
    with_csv(
        "Trainer: 6\n4 Potion\n2 Switch\nSideboard\n1 Mew\nTotal Cards: 7\n",
        "inv import a.csv; inv total",
    )
    .prints("7");
}

#[test]
fn explain_shows_the_decision() {
    let csv = "Stock list\n\ncar;odo\nKa;900 km\nUp;800 km\nTotal;1700 km\n";
    let explained = r#"{"encoding":"UTF-8","separator":"semicolon","header":[3],"rows":2,"skipped":[{"line":1,"reason":"it stands above the table"},{"line":6,"reason":"a totals row"}],"columns":[{"name":"car","type":"text","unit":null},{"name":"odo","type":"number","unit":"km"}],"quote":"double"}"#;
    with_csv(csv, "open a.csv --explain | to json").prints(explained).quietly();
    with_csv(csv, "car import a.csv --explain | to json; car list | count")
        .prints(&format!("{explained}\n0"));
}

#[test]
fn a_header_may_lack_one_name_unless_a_comma_explains_the_cell() {
    with_csv("a,b\nx,y,1.5\nz,w,2.5\n", "open a.csv | sum column_3").prints("4").says("no name");
    with_csv("\"a\",\"b\"\n\"1\",5,6\n\"2\",7,8\n", "open a.csv | sum a").prints("12");
    with_csv("car,price\nKa,1,200\nUp,2,500\n", "open a.csv").fails("line 2 has 3 cells");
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
        with_csv(format!("{csv}\n"), script).prints(sum);
    }
}

#[test]
fn a_header_may_take_two_rows() {
    let two_rows =
        "Stock,Make,Model,Retail,Unit\n,,,Price,Cost\nA1,Ford,Ka,4500,3000\nA2,Kia,Rio,5200,4100\n";
    with_csv(two_rows, "open a.csv | count").prints("2");
}

#[test]
fn a_grand_total_that_does_not_add_up_is_refused() {
    with_csv("Item,Amount\nRent,1200\nFood,350\nGrand Total,1900\n", "open a.csv")
        .fails("do not add up");
}

#[test]
fn a_row_is_a_total_only_if_it_looks_like_one_and_adds_up() {
    for (rows, count) in [
        ("Shell,500\nBP,300\nTotal,800", "2"),
        ("Shell,500\nBP,300\n,800", "2"),
        ("Total,800\nShell,500\nBP,300", "2"),
        ("Shell,500\nBP,300\nTotal,800\nSource: our own books,", "2"),
        ("A,500\nB,300\nNorth total,800\nC,7\nSouth total,7\nGrand total,807", "3"),
        ("Shell,500\nTotal,500\nBP,300\nTotal,1300", "3"),
        ("Shell,500\nBP,300\nTotal,400", "3"),
        ("BP,200\nShell,300\nTotal,350\nValero,100", "4"),
        ("Total,500\nShell,300\nBP,250", "3"),
        ("Shell,500\nBP,200\nTotal,900\nEsso,100\nTotal,1700", "4"),
        ("Shell,5\nTotal,5\nBP,3", "3"),
        ("Shell,5\nBP,3\nTotal Energies,8", "3"),
        ("Shell,500\nBP,500\n,500", "3"),
        ("Shell,500\nBP,300\nEsso,800", "3"),
        ("Shell,500\nBP,300\nGulf Oil of Texas,", "3"),
    ] {
        with_csv(format!("firm,sales\n{rows}\n"), "open a.csv | count").prints(count);
    }
    with_csv("firm,year,sales\nShell,2019,3\nTotal,2019,5\n", "open a.csv | count")
        .prints("2")
        .says("kept");
    with_csv("vin,make,price\nV1,Ford,5\nTotal,,9\n", "car import a.csv; car total")
        .fails("line 3 is labelled `Total`")
        .says("--rows 2..2")
        .says("--keep-totals");
}

#[test]
fn a_total_that_does_not_add_up_is_refused_if_it_has_the_size_or_the_company_of_one() {
    for (rows, cure) in [
        ("Shell,500\nBP,300\nTotal,900", "leave it out, add --rows 2..3"),
        ("Shell,500\nBP,300\nTotal,700", "leave it out, add --rows 2..3"),
        ("Pay,500\nRent,-300\nTotal,150", "leave it out, add --rows 2..3"),
        ("Total,900\nShell,500\nBP,300", "leave it out, add --rows 3.."),
        ("A,500\nB,300\nTotal,700\nC,5\nD,7\nTotal,12", "rows above it, add --rows 2..3"),
        ("A,500\nB,300\nNorth total,800\nC,5\nD,7\nSouth total,13", "--rows 2..6"),
    ] {
        let csv = format!("firm,sales\n{rows}\n");
        with_csv(&csv, "open a.csv").fails("do not add up").says(cure).says("--keep-totals");
        with_csv(&csv, "open a.csv --keep-totals | count")
            .prints(&rows.lines().count().to_string());
    }
    let firms = "firm,land,sales\nShell,UK,500\nBP,UK,300\nTotal,France,900\n";
    with_csv(firms, "open a.csv | sum sales").prints("1700");
    let card = "day,payee,amt\n2026-01-02,Pay,90\n2026-01-03,Total,-40\n2026-01-09,Total,-60\n";
    with_csv(card, "open a.csv | sum amt").prints("-10");
}

#[test]
fn the_balances_of_a_statement_stay_out_of_its_sum() {
    for (above, below, sum) in [
        (",Opening balance,1000", ",Closing balance,1031.75", "31.75"),
        ("Opening balance,,1000", "Closing balance,,1031.75", "31.75"),
        ("2026-01-01,Opening balance,1000", "2026-01-31,Closing balance,1031.75", "31.75"),
        ("1 Jan 2026,Beginning Balance,1000", "31 Jan 2026,Ending Balance,77", "31.75"),
        ("2026-01-31,Closing balance,1031.75", "2026-01-01,Opening balance,1000", "31.75"),
        ("2026-01-01,Opening balance,1000", ",Total,31.75", "31.75"),
        (",Balance brought forward,1000", "", "31.75"),
        ("2026-01-01,Previous balance,1000", "2026-01-31,New balance,1031.75", "31.75"),
        ("2026-01-31,New Balance,77", "2026-01-01,Previous Balance,1000", "31.75"),
        ("2026-01-01,Balance b/f,1000", "2026-01-31,Balance c/f,1031.75", "31.75"),
        ("2026-01-01,Opening Ledger Balance,1000", "2026-01-31,Closing Ledger Balance,9", "31.75"),
        (
            "2026-01-01,Beginning balance as of 01/01/2026,1000",
            "2026-01-31,Ending balance on 31st Jan,1031.75",
            "31.75",
        ),
        // These are payments.
        ("2026-01-01,Deposit,1000", "2026-01-31,Final balance,80", "1111.75"),
        ("2026-01-01,Balance transfer,1000", "2026-01-31,NEW BALANCE,80", "1111.75"),
        (
            "2026-01-01,Opening balance,1000\n2026-01-02,New Balance,80",
            ",Closing balance,5",
            "111.75",
        ),
        // A ledger's first entry is data, and so is a balance that the total counts.
        ("2026-01-01,Opening balance,1000", "", "1031.75"),
        ("2026-01-01,Opening balance,1000", ",Total,1031.75", "1031.75"),
    ] {
        let csv =
            format!("Date,Text,Amt\n{above}\n2026-01-14,a,10.50\n2026-01-15,b,21.25\n{below}\n");
        with_csv(csv, "open a.csv | sum Amt").prints(sum);
    }
}

#[test]
fn a_statement_keeps_its_payments_and_on_request_its_balances() {
    let events = "Date,Text,Debit,Balance\n2026-01-02,Cafe,100,400\n2026-01-03,Shop,50,350\n";
    with_csv(format!("{events}2026-01-04,Total Wine,150,200\n"), "open a.csv | sum Debit")
        .prints("300");
    with_csv(format!("{events}2026-01-31,Total for January,150,350\n"), "open a.csv | sum Debit")
        .prints("150");
    let closed = format!("{events}2026-01-31,Closing balance,,350\n");
    with_csv(&closed, "open a.csv --keep-totals | count").prints("3");
    with_csv(&closed, "open a.csv | first 1 | write a.csv --append").fails("a footer");
}

#[test]
fn a_last_row_with_the_average_is_skipped_if_it_is_the_average() {
    for (last, sum) in [("Average,25", "75"), ("Average,30", "105"), ("Average Joe,25", "100")] {
        with_csv(format!("Name,Score\nAnn,10\nBob,20\nCy,45\n{last}\n"), "open a.csv | sum Score")
            .prints(sum);
    }
}

#[test]
fn a_net_income_is_skipped_with_the_totals_of_its_report() {
    const INCOME: &str = "Sales,5000\nService,1250\nTotal Income,6250";
    const COSTS: &str = "Rent,1000\nWages,2100\nTotal Expenses,3100";
    for (rows, sum) in [
        (format!("{INCOME}\n{COSTS}\nNet Income,3150"), "9350"),
        (format!("{INCOME}\nParts,250\nGross Profit,6000\n{COSTS}\nNet Income,2900"), "9600"),
        ("Net income,3000\nSide job,250\nTotal,3250".into(), "3250"),
        ("Revenue,900\nStaff,12\nNet income,70".into(), "982"),
    ] {
        with_csv(format!("Account,Amt\n{rows}\n"), "open a.csv | sum Amt").prints(sum);
    }
}

#[test]
fn a_second_table_of_words_is_refused_if_its_header_shows() {
    const FIRST: &str = "who,where\nAnn,Leeds\nBob,York\n\n";
    for header in ["thing,shade", "Who,Shade", "Product,Colour"] {
        let csv = format!("{FIRST}{header}\nRope,Red\nNail,Grey\n");
        with_csv(&csv, "open a.csv").fails("a second table").says("--rows 2..3").says("--header 5");
        with_csv(&csv, "open a.csv --header 5 | count").prints("2");
    }
    for rows in ["Cy,Hull\nDi,Bath", "cy,hull\ndi,bath", "who,where\nCy,Hull\nDi,Bath"] {
        with_csv(format!("{FIRST}{rows}\n"), "open a.csv | count").prints("4");
    }
}

#[test]
fn titles_are_told_from_headers() {
    for (csv, header) in [
        ("Stock list,June 2026\n\ncar,year,price\nKa,2012,900", "car,year,price"),
        ("Stock list,June 2026\ncar,year,price\nKa,2012,900", "car,year,price"),
        ("Report,,\nDate:,2026-06-01,\ncar,year,price\nKa,2012,900", "car,year,price"),
        ("Stock list\ncar,price\nKa,900", "car,price"),
        ("Sales,,\nregion,2025,2026\nNorth,1,2", "region,2025,2026"),
        (",price\nKa,900\nUp,800", "column_1,price"),
        (",color\nKa,red\nUp,blue", "column_1,color"),
        ("car,price,,\nKa,900,old,rusty\nUp,800,new,clean", "car,price,column_3,column_4"),
    ] {
        with_csv(csv, "open a.csv | first 0 | to csv").prints(header);
    }
}
