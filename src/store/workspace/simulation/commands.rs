//! Random statements that change something. There are few VINs, stock numbers and prices, so
//! that writers often meet.

use super::World;
use crate::language::syntax::quote;

const BAGS: [&str; 3] = ["main", "ann", "bob"];

/// Makes the next statement that changes something.
pub type Mix = fn(&mut World) -> String;

/// Cars with two VINs come and go, so that an undo often finds its VIN taken by someone else.
pub fn turnover(world: &mut World) -> String {
    world.serial += 1;
    let serial = world.serial;
    let vin = format!("V{}", world.dice.below(2));
    match world.dice.below(4) {
        0 => format!("car remove {vin}"),
        1 => format!("car sell {vin} 100"),
        _ => format!("car add 2000 Make{serial} Model{serial} Red {vin} 100"),
    }
}

/// Every kind of change. The seeds that are kept depend on each of its rolls.
pub fn everything(world: &mut World) -> String {
    world.serial += 1;
    let serial = world.serial;
    let mut below = |bound| world.dice.below(bound);
    let vin = format!("V{}", below(6));
    let other = format!("V{}", below(6));
    let stock = format!("S{}", below(8));
    let price = 100 + below(3);
    let item = format!("item{}", below(2));
    let count = 1 + below(4);
    let feed = below(3);
    let bag = BAGS[below(3) as usize];
    let receiver = BAGS[below(3) as usize];
    let buyer = format!("Buyer{}", below(2));
    let names = format!("--year 2000 --make Make{serial} --model Model{serial}");
    match below(32) {
        0 | 1 => format!("car add 2000 Make{serial} Model{serial} Red {vin} {price}"),
        2 => format!("car add 2000 Make{serial} Model{serial} Red {vin} {price} --stock {stock}"),
        3 => format!("car remove {vin}"),
        4 | 5 => format!("car set {vin} --price {price}"),
        6 => format!("car move {vin} Lot{count}"),
        7 => format!("car set {vin} --vin {other}"),
        8 => format!("car set {vin} --stock {stock} --cost {serial}"),
        9 | 10 => format!("car sell {vin} {price}"),
        11 | 15 => format!("car unsell {vin}"),
        12 => format!(
            "car import {} --skip-bad --feed Feed{feed}",
            quote(&write_feed(world, feed, price))
        ),
        13 => format!("inv add {item} {count} --bag {bag}"),
        14 => format!("inv remove {item} {count} --bag {bag}"),
        16 => format!("car buy {vin} {price} {names}"),
        17 | 18 => format!("car expense {vin} {price} work{serial}"),
        19 => format!("car hold {vin} {buyer} --deposit {count}"),
        20 => format!("car release {vin}"),
        21 | 22 => format!(
            "transaction {{ car sell {vin} {price} --buyer {buyer} --trade {other} --allowance \
             {count}; car set {other} {names} }}"
        ),
        23 => format!("car amend {vin} --price {price} --down {count}"),
        24 => format!("dealer set --location Lot{feed} --tax-rate {count}"),
        25 => format!("inv add {item} {count}"),
        26..=30 => format!("inv give {item} {count} --from {bag} --to {receiver}"),
        _ => format!("game new --size {}", 3 + count),
    }
}

fn write_feed(world: &World, feed: u64, price: u64) -> String {
    let path = world.folder.path().join("feed.csv");
    let row = |car| format!("V{car},Feed{car},Row{car},{price}\n");
    std::fs::write(&path, format!("vin,make,model,price\n{}{}", row(2 * feed), row(2 * feed + 1)))
        .unwrap();
    path.display().to_string()
}
