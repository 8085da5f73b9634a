//! The table reader gives each column the type that a person would see in it.

use crate::fixtures::{on_table, opened, with_csv};
use crate::sandbox::Sandbox;

#[test]
fn columns_have_the_types_that_people_see() {
    for (file, stages, result) in [
        ("one-na.csv", "max price", "12500"),
        ("dollars.csv", "sort price desc | get price", "12500\n8990\n900"),
        ("us-dates.csv", "where sold >= 2026-01-01 | get car", "Leon"),
        ("timestamps.csv", "where sold <= 2026-01-31 | count", "2"),
        ("booleans.csv", "where certified == true | count", "2"),
        ("booleans-and-midnight.xlsx", "where certified == true | count", "1"),
        ("booleans-and-midnight.xlsx", "get opens", "12:00:00\n00:00:00"),
        ("thousands-points.csv", "sum qty", "1203"),
        ("total-row.csv", "sum price", "13400"),
        ("blank-cell.csv", "select cost | export b.csv; open b.csv | count", "3"),
        ("number.csv", "sum price", "13700.50"),
        ("number.csv", "sum rate", "0.25002"),
        (
            "note-without-header.csv",
            "last 1 | to csv",
            "name,quantity,column_3\ntorch,6,from the cellar",
        ),
        ("centred-title.xlsx", "count", "1"),
    ] {
        on_table(file, &format!("open FILE | {stages}")).prints(result);
    }
    on_table("us-dates.csv", "open FILE --dates dmy")
        .fails("`12/15/2025` in line 2 is not day-first");
    on_table("number.csv", "open FILE --decimal comma").fails("`1,200.50` in line 2");
    on_table("dollars.csv", "open FILE --text price | first 1 | get price").prints("$900");
    on_table("us-dates.csv", "open FILE --text | first 1 | get sold").prints("12/15/2025");
    on_table("dollars.csv", "open FILE --text prise").fails("did you mean `price`?");
    with_csv("a,b\n\" x \", y \n", "open a.csv | to json").prints(r#"[{"a":" x ","b":"y"}]"#);
    with_csv("car,price\n,$\nKa,5\n```", "open a.csv | sum price")
        .prints("5")
        .says("units")
        .says("footer");
    with_csv(
        "Date In\n46037",
        "open a.csv | sum 'Date In'; open a.csv --dates dmy | get 'Date In'",
    )
    .prints("46037\n2026-01-15")
    .says("--dates");
    with_csv("a;b\n1;#NV\n2;5\n", "open a.csv | sum b").prints("5");
    with_csv("vin;Farbe\nV1;#BEZUG!\n", "car import a.csv").fails("a formula that failed");
}

#[test]
fn text_never_passes_for_what_it_resembles() {
    let prices = "car,price\nKa,900\nLeon,call\nUp,12500\nRio,8990\n";
    with_csv(prices, "open a.csv | sort price | get car").prints("Ka\nRio\nUp\nLeon");
    for stage in ["max price", "min price", "sum price"] {
        with_csv(prices, &format!("open a.csv | {stage}")).fails("`call`");
    }
    with_csv(prices, "open a.csv | where price > 1000").exits(1);
    with_csv(prices, "open a.csv | with price (number price --default nothing) | max price")
        .prints("12500");
    for stage in ["max day", "sort day", "where day > 2026-01-15"] {
        with_csv("day\n1/2/2026\n3/1/2026\n", &format!("open a.csv | {stage}")).fails("--dates");
    }
    with_csv("n\n1.200\n3\n", "open a.csv | sum n").fails("--decimal");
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
        with_csv(format!("a\n{cells}\n"), "open a.csv | get a | to json").prints(values);
    }
    with_csv("a\n2026-07-01 12:00 IST\n", "open a.csv | max a").fails("offset is not known");
}

#[test]
fn a_column_is_numbers_only_if_no_spelling_is_lost() {
    opened(
        "a.csv",
        "n,zip,money,big,odd\n-1,1,5,1,1\n1.50,007,$6,99999999999999999999,-0.0\n,2,,,1e3\n",
        "",
    )
    .prints(concat!(
        r#"[{"n":-1,"zip":"1","money":5,"big":"1","odd":"1"},"#,
        r#"{"n":1.50,"zip":"007","money":6,"big":"99999999999999999999","odd":"-0.0"},"#,
        r#"{"n":null,"zip":"2","money":null,"big":null,"odd":"1e3"}]"#
    ))
    .quietly();
    let late = format!("a\n{}x\n", "1.0\n".repeat(20_000));
    Sandbox::new()
        .with("a.csv", late)
        .run("open a.csv | group a | to json")
        .prints(r#"[{"a":"1.0","count":20000},{"a":"x","count":1}]"#);
}

#[test]
fn number_reads_a_column_with_a_stray_word_as_open_would_without_it() {
    use crate::fixtures::with_csv;
    let sum = |flags| format!("open a.csv | with v (number v {flags} --default nothing) | sum v");
    let weights = "id;v\na;1,250\nb;offen\nc;2,5\n";
    with_csv(weights, "open a.csv | sum v").fails("--decimal comma --default nothing");
    with_csv(weights, &sum("")).fails("add --decimal comma");
    with_csv(weights, &sum("--decimal comma")).prints("3.75");
    with_csv("id;v\na;1,25\nb;offen\nc;2,5\n", &sum("")).prints("3.75");
    with_csv("id;v\na;1.125\nb;offen\nc;2,5\n", &sum("")).fails("add --decimal comma");
    with_csv("id,v\na,25 gp\nb,unknown\nc,10 gp\n", &sum("")).prints("35");
}
