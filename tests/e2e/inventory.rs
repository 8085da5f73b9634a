//! The `inv` commands count, import and export items.

use crate::fixtures::{on_table, with_csv};
use crate::sandbox::{Outcome, Sandbox, run};

fn import(file: impl AsRef<[u8]>) -> Outcome {
    Sandbox::new()
        .with("import_inventory.csv", file)
        .run("inv import; for row in (inv show) { echo $row.count $row.item }")
}

#[test]
fn spellings_of_a_name_are_one_item() {
    run("inv add Épée; inv add ' épée '; inv add e\u{301}pe\u{301}e; inv show")
        .prints("Inventory:\n3 Épée\nTotal number of items: 3");
}

#[test]
fn counts_are_checked() {
    run("inv add a 9223372036854775807; inv add a").fails("too many items");
    run("inv add a 2; inv remove a 2; inv add b; inv add a; inv show | get item").prints("b\na");
}

#[test]
fn every_shape_of_file_gives_its_items() {
    for (file, items) in [
        ("ruby, rope, ruby", "2 ruby\n1 rope"),
        ("dagger;gold coin;dagger;", "2 dagger\n1 gold coin"),
        ("ruby\r\nrope\r\n\r\nruby", "2 ruby\n1 rope"),
        ("ruby,rope\nruby,axe,axe\n", "2 ruby\n1 rope\n2 axe"),
        ("gold\tcoin,rope", "1 gold\tcoin\n1 rope"),
        ("Ann's \"lucky\" mace,rope", "1 Ann's \"lucky\" mace\n1 rope"),
        ("\"salt, fine\",\"two\nlines\"", "1 salt, fine\n1 two\nlines"),
        ("", ""),
    ] {
        import(file).prints(items);
    }
    for file in [
        "torch,6\ngold coin,45\n",
        "Party loot\n\ntorch,6\ngold coin,45\n",
        "item_name,count\ntorch,6\ngold coin,45",
        "\u{feff} Item ; COUNT \r\ntorch;6\r\ngold coin;45\r\n",
        "name\tqty\rtorch\t6\rgold coin\t45\r",
        "sep=|\nqty|name\n6|torch\n45|gold coin\n",
        "My loot,\n,\nitem,count\ntorch,6\n,\ngold coin,45\nTotal,51\n",
        "item,count,\r\r\ntorch,2,\r\r\ngold coin,45,\r\r\nTORCH,4,\r\r\n",
    ] {
        import(file).prints("6 torch\n45 gold coin");
    }
    import(b"\xe9p\xe9e,2").prints("2 épée").says("Windows-1252");
    import("\u{feff}épée,2".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>())
        .prints("2 épée");
}

#[test]
fn a_doubtful_file_is_refused_with_its_cause() {
    import("item,count\nrope,2\ntorch,-1\naxe,many").fails("line 3").says("line 4");
    import("Item,Type\nSword,weapon").fails("no column of counts");
    import("rope\ntorch,6").fails("line 1: it has no count");
    import("rope,6,axe").fails("--names");
    import("item,count\nrope,2\nTotal,5").fails("add up to 2");
    import("rope,\"axe\nruby").fails("unclosed quote");
    run("inv import").fails("cannot read import_inventory.csv");
}

#[test]
fn an_export_never_reads_back_as_another_shape() {
    for items in [
        "rope 6",
        "item count",
        "'a;b'",
        "item",
        "Total",
        "'sep=;'",
        "SEP=x",
        "'=1+1' '+1 sword' \"'=x\"",
        "PK\u{3}\u{4}",
        "'12 arrow' '3 oil' 'a: 1'",
        "'<?xml' '#REF!' '#N/A'",
        "'<a>' '</a>'",
        "'Ann:'",
        "'- a' '# b'",
        "'- a'",
        "'10 foot pole' '10 foot pole' 'Potion 2'",
        "'{\"a\": 1}'",
    ] {
        for (flag, file) in [("", "a.csv"), ("--counts", "a.csv"), ("", "a.xlsx"), ("", "a.json")] {
            let script = format!(
                "inv loot {items}; let all = (inv show); inv export {file} {flag}; inv clear; inv import {file}; assert (inv show) == $all"
            );
            run(&script).prints("");
        }
    }
}

#[test]
fn a_huge_export_of_names_is_refused_and_leaves_the_old_file() {
    let sandbox = Sandbox::new();
    sandbox
        .run("inv add rope 2; inv export; inv add coin 9000000000000; inv export")
        .fails("--counts");
    assert_eq!(sandbox.read("export_inventory.csv"), "rope,rope\n");
}

#[test]
fn a_list_is_read_as_it_was_typed() {
    let items = "12 arrow\n3 lamp oil";
    for file in [
        "12 arrow\n3 lamp oil\n",
        "arrow: 12\r\nlamp oil:3",
        "Loot:\r\r- 12x arrow\r- lamp oil x3\r",
        "12 × arrow\nlamp oil (3)\nTotal: 15",
        "1. arrow - 12\n2. lamp oil = 3",
        "12 arrow,\n3 lamp oil,",
        "12x arrow, lamp oil (3)",
        "# Loot\n\n- [ ] 12 arrow\n## Lights\n- [x] lamp oil 3x",
        "10 arrow, 3 lamp oil\n2 arrow",
        "Ann:\n12x arrow\nBob:\n3 lamp oil",
        "Ann:\n10 arrow; 2 arrow\n\nBob:\n3 lamp oil",
        r#"{"arrow": 12, "lamp oil": 3}"#,
        r#"{"items": [{"name": "arrow", "qty": 1.2e1}, {"name": "lamp oil", "qty": 3}]}"#,
    ] {
        import(file).prints(items);
    }
    import("1,200 gold\n3 rope").prints("1200 gold\n3 rope");
    import("* rope\n* axe\n* rope").prints("2 rope\n1 axe");
    import("10 foot pole").prints("1 10 foot pole").says("the number was taken");
    import("2 rope, 3 ruby\n2 Sword, Flaming").fails("line 2: `Flaming` has no count");
    import("10 foot pole,10 foot pole").fails("may be counts or parts of names");
    import("- 2 torch\n- Rope, hempen").prints("2 torch\n1 Rope, hempen");
    import("- 2 **torch**\n---\n- **Ring**").prints("2 torch\n1 Ring");
    for line in ["gold 120", "150gp", "**40** gold", "Gold: 40 gp"] {
        import(format!("- 2 torch\n- {line}")).fails("line 2: the number in");
    }
    import("3 torches, 2 ropes and 40 gold").fails("may be several items");
    import("# Loot\n- torch").prints("1 torch");
    import("Loot from the cave\n- torch\n- rope").fails("line 2 has a bullet");
    import("- 50 ft rope\n- torch").fails("`50 ft rope` may be one item or 50");
    import("1 50 ft rope\n10 foot pole x2\n4x Foot Soldiers")
        .prints("1 50 ft rope\n2 10 foot pole\n4 Foot Soldiers");
    import("Ann:\nrope\nBob:\naxe").prints("1 rope\n1 axe").says("skipped the heading `Bob:`");
    import("item,count\naxe,0\nrope,2").prints("2 rope").says("of 1 kind");
    import("+1 sword\n+2 axe").prints("1 +1 sword\n1 +2 axe");
    import("rope\n12 arrow").prints("1 rope\n1 12 arrow").says("line 2: the number was taken");
    import("arrow: 12\nrope: 1\nTotal: 14").fails("add up to 13");
    import("").prints("").says("the file is empty");
    Sandbox::new().with("a.txt", items).run("inv import a.txt --names; inv total").prints("2");
    Sandbox::new()
        .with("a.json", r#"["a", "b", "a"]"#)
        .run("inv import a.json; inv count a")
        .prints("2");
}

#[test]
fn what_is_shown_can_be_imported() {
    for items in ["", "inv add rope", "inv add 'salt, fine' 12; inv add 'x 2: 5' 3; inv add 7"] {
        let shown = run(&format!("{items}\ninv show")).exits(0).stdout;
        for view in ["inv show", "inv table"] {
            let file = run(&format!("{items}\n{view}")).exits(0).stdout;
            Sandbox::new().with("a.txt", file).run("inv import a.txt; inv show").prints(&shown);
        }
    }
}

#[test]
fn a_script_may_end_its_lines_in_carriage_returns() {
    let sandbox = Sandbox::new().with("a.cmd", "# stock the bag\rinv add rope 3\rinv total\r");
    sandbox.call(&["a.cmd"]).prints("3");
    sandbox.with("b.cmd", "# a slip\rinv ad rope\r").call(&["check", "b.cmd"]).says("b.cmd:2");
}

#[test]
fn a_card_number_or_a_heading_is_not_taken_for_a_count() {
    with_csv("Name,Number,Qty Owned\nPikachu,58,2\nMew,8,1\n", "inv import a.csv; inv total")
        .prints("3");
    with_csv("Name,Set,Number\nPikachu,Base,58\nMew,Promo,8\n", "inv import a.csv")
        .fails("no column of counts");
    with_csv("Item,Qty\nWeapons,\nsword,2\nbow,3\nTotal,5\n", "inv import a.csv")
        .fails("it has no count");
}

#[test]
fn lists_of_items_keep_their_names_and_counts() {
    let show = "inv import FILE; inv show | to csv";
    on_table("counted-list-with-comma.txt", show)
        .prints("item,count\narrow,12\n\"Sword, Flaming\",1\nrope,3");
    on_table("one-row-without-count.txt", show).prints("item,count\nrope,2\ntorch,1\nruby,1");
    with_csv("arrow 12\nrope 3", "inv import a.csv").fails("--names");
    on_table("note-without-header.csv", "inv import FILE; inv total").prints("8");
    with_csv("", "[{item: rope, count: 2}] | inv import; [rope, axe] | inv import; inv count rope")
        .prints("3");
}
