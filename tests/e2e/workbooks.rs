//! Every kind of workbook is read as its sheet is shown. LibreOffice saved one sheet as `lot.xlsx`,
//! `lot.xls` and `lot.ods`.

use crate::fixtures::{import_sample, select};
use crate::limits::capped;
use crate::sandbox::{Outcome, Sandbox, own};
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};
use std::io::{Cursor, Write};

fn zipped(parts: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in parts {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(contents).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn ods(rows: &str) -> Vec<u8> {
    let content = format!("<table:table table:name='Lot'>{rows}</table:table>");
    zipped(&[("META-INF/manifest.xml", b""), ("content.xml", content.as_bytes())])
}

fn ods_row(rows: usize, columns: usize, text: &str) -> String {
    format!(
        "<table:table-row table:number-rows-repeated='{rows}'><table:table-cell \
         table:number-columns-repeated='{columns}'><text:p>{text}</text:p></table:table-cell>\
         </table:table-row>"
    )
}

/// Builds an `.xlsb` workbook from cells given by row and column, with numbers shown as `00000`.
/// `merged` is the first and last row, and then the first and last column, of one merged area.
fn xlsb(cells: &[(u32, u32, &str)], merged: [u32; 4]) -> Vec<u8> {
    let record = |kind: u8, parts: &[&[u8]]| {
        let body = parts.concat();
        [if kind < 0x80 { vec![kind] } else { vec![kind, 1] }, vec![body.len() as u8], body]
            .concat()
    };
    let wide = |text: &str| {
        let units = text.encode_utf16().flat_map(u16::to_le_bytes);
        (text.len() as u32).to_le_bytes().into_iter().chain(units).collect::<Vec<_>>()
    };
    let sheet_list = record(0x9C, &[&[0; 8], &wide("rId1"), &wide("Lot")]);
    let book = [sheet_list, record(0x90, &[]), record(0x84, &[])].concat();
    let mut sheet = [record(0x94, &[&[0; 16]]), record(0x91, &[])].concat();
    for (row, column, text) in cells {
        sheet.extend(record(0, &[&row.to_le_bytes()]));
        sheet.extend(match text.parse::<f64>() {
            Ok(number) => record(5, &[&column.to_le_bytes(), &[1, 0, 0, 0], &number.to_le_bytes()]),
            Err(_) => record(6, &[&column.to_le_bytes(), &[0; 4], &wide(text)]),
        });
    }
    let merged = merged.map(u32::to_le_bytes).concat();
    sheet.extend([record(0x92, &[]), record(0xB0, &[&merged]), record(0x82, &[])].concat());
    let styles = [
        vec![0xE7, 4, 4, 1, 0, 0, 0],
        record(44, &[&[164, 0], &wide("00000")]),
        vec![0xE9, 4, 4, 2, 0, 0, 0],
        record(47, &[&[0; 16]]),
        record(47, &[&[0, 0, 164, 0], &[0; 12]]),
    ];
    let links =
        r#"<Relationships><Relationship Id="rId1" Target="worksheets/s.bin"/></Relationships>"#;
    zipped(&[
        ("xl/workbook.bin", &book),
        ("xl/styles.bin", &styles.concat()),
        ("xl/_rels/workbook.bin.rels", links.as_bytes()),
        ("xl/worksheets/s.bin", &sheet),
    ])
}

fn import(workbook: Vec<u8>, then: &str) -> Outcome {
    capped(&Sandbox::new().with("book", workbook), &[], &format!("car import book {then}"))
}

#[test]
fn each_kind_gives_what_the_sheet_shows() {
    let show = select("vin make price mileage stock location acquired") + "; (car show AA1).Notes";
    let shown = "vin,make,price,mileage,stock,location,acquired\n007,Seat,9900,,1.598,North,\n\
                 AA1,Škoda,6663.93,150000,00042,North,2026-02-03\ntow  bar & roof\nrack";
    for file in ["lot.xlsx", "lot.ods", "lot.xls"] {
        import_sample(file, &show).prints(shown).says("6663.925 to 6663.93").says("€");
        import_sample(file, "; (car show AA1).mileage_unit").prints("km");
        import_sample(file, "--sheet stock").fails("Lot, Hidden, Empty");
    }
    let cells = [(0, 0, "Location"), (0, 1, "VIN"), (1, 0, "North"), (1, 1, "A"), (2, 1, "42")];
    import(xlsb(&cells, [1, 2, 0, 0]), &select("vin location"))
        .prints("vin,location\n00042,North\nA,North");
}

#[test]
fn formats_and_merged_cells_count() {
    import_sample(
        "formats.xlsx",
        "; let c = (car show AA1); echo $c.price $c.mileage_unit $c.stock $c.Engine",
    )
    .prints("6663.93 km 00042 1.598");
    import_sample("merged.xlsx", "; car list | get location").prints("North\nNorth");
}

#[test]
fn a_failed_formula_never_replaces_a_value() {
    import_sample("errors.xlsx", "").fails("line 3: column `Stock`: `#REF!`");
    let again = "--skip-bad; car move AA1 South; car import errors.xlsx --skip-bad";
    import_sample("errors.xlsx", &format!("{again}; car list | get location")).prints("South");
}

#[test]
fn formulas_that_were_never_calculated_are_refused() {
    import_sample("uncalculated.xlsx", "")
        .fails("cell E2")
        .says("open it in a spreadsheet and save it");
    import_sample("noresult.xlsx", "").fails("cell B2 was never calculated");
    let formula = "<table:table-row><table:table-cell table:formula='of:=5*5'/></table:table-row>";
    import(ods(&(ods_row(1, 1, "vin") + formula)), "").fails("cell A2 was never calculated");
}

#[test]
fn limits_hold_for_each_kind() {
    import(ods(&ods_row(1, 2000, "vin")), "").fails("more than 1000 columns");
    import(ods(&ods_row(1_000_000, 1000, &"x".repeat(1000))), "").fails("limit of 512 MiB");
    let spacious = ods_row(1, 1, "vin") + &ods_row(1_000_000, 16_384, "") + &ods_row(1, 1, "V1");
    import(ods(&spacious), "; car list | count").prints("1");
    import(xlsb(&[(0, 0, "vin"), (1_000_000, 16_000, "x")], [0; 4]), "")
        .fails("more than 1000 columns");
    import_sample("sparse.xls", "").fails("limit of 10000000 cells");
}

#[test]
fn what_is_no_sound_workbook_is_named() {
    import(zipped(&[("cars.csv", b"vin\nV1")]), "").fails("a zip archive");
    import(zipped(&[("META-INF/manifest.xml", b"<encryption-data/>"), ("content.xml", b"")]), "")
        .fails("a password");
    import(ods("<table:table-row>"), "").fails("not a valid .ods");
    import(b"\xD0\xCF\x11\xE0 cut short".into(), "").fails("not a valid .xls");
}

#[test]
fn open_and_car_import_find_the_same_number_of_rows() {
    for workbook in ["lot.xlsx", "lot.xls", "lot.ods"] {
        let bytes = std::fs::read(own("tests/data/imports").join(workbook)).unwrap();
        let script =
            format!("car import {workbook}; (open {workbook} | count) == (car list | count)");
        Sandbox::new().with(workbook, bytes).run(&script).prints("true");
    }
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
fn a_workbook_is_read_as_it_is_shown() {
    let sandbox = Sandbox::new();
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet().set_name("Lot").unwrap();
    sheet
        .write(0, 1, "Stock list")
        .unwrap()
        .write_row(2, 1, ["Year", "Make", "VIN", "Price", "Date Added"])
        .unwrap();
    sheet
        .write(3, 1, 2015)
        .unwrap()
        .write_row(3, 2, ["Škoda", "007"])
        .unwrap()
        .write(3, 4, 0.1 + 0.2)
        .unwrap();
    sheet
        .write_with_format(
            3,
            5,
            ExcelDateTime::from_ymd(2026, 2, 3).unwrap(),
            &Format::new().set_num_format("d/m/yy"),
        )
        .unwrap();
    workbook.save(sandbox.path("one.xlsx")).unwrap();
    workbook.add_worksheet().write(0, 0, "notes").unwrap();
    workbook.save(sandbox.path("two.xlsx")).unwrap();
    let show = "car list | select year make vin price acquired | to csv";
    let shown = "year,make,vin,price,acquired\n2015,Škoda,007,0.30,2026-02-03";
    sandbox.run(&format!("car import one.xlsx; {show}")).prints(shown);
    sandbox.run(&format!("car import two.xlsx --sheet lot; {show}")).prints(shown);
    sandbox.run("car import two.xlsx").fails("--sheet");
}
