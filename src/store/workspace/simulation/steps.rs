//! Random steps, as lines of text. There are few VINs, stock numbers and prices, so that writers
//! often meet.
//!
//! A line is a writer's number and a statement, or one of these in brackets: `[kill]`;
//! `[landed blip]`, `[lost outage]`, `[landed crash]` and the like, before a `save`; and what
//! befalls the file: `[cut PERCENT]`, `[remove]`, `[back up]`, `[put back]` and `[restore]`.

use crate::dice::Dice;

pub const WRITERS: u64 = 3;
const BAGS: [&str; 3] = ["main", "ann", "bob"];

/// Makes a statement that changes something. The `usize` is a serial number, unique to the step.
pub type Mix = fn(&mut Dice, usize) -> String;

pub fn random(seed: u64, count: usize, mix: Mix) -> Vec<String> {
    let dice = &mut Dice::new(seed);
    let mut step = |serial| {
        let writer = dice.below(WRITERS);
        let save = pick(dice, &["save", "save", "save --mine", "reload --theirs; save"]);
        let action = match dice.below(200) {
            0..115 => mix(dice, serial),
            115..135 => "undo".into(),
            135..143 => "redo".into(),
            143..155 => "reload".into(),
            155..157 => "reload --discard".into(),
            157..184 => save.into(),
            184..192 => {
                let fate = pick(dice, &["landed", "lost"]);
                format!("[{fate} {}] {save}", pick(dice, &["blip", "outage", "crash"]))
            }
            192..196 => "[kill]".into(),
            196 => format!("[cut {}]", dice.below(99)),
            197 => "[back up]".into(),
            _ => pick(dice, &["[remove]", "[put back]", "[restore]"]).into(),
        };
        format!("{writer} {action}")
    };
    (0..count).map(&mut step).collect()
}

fn pick<'a>(dice: &mut Dice, words: &[&'a str]) -> &'a str {
    words[dice.below(words.len() as u64) as usize]
}

/// Cars with two VINs come and go, so that an undo often finds its VIN taken by someone else.
pub fn turnover(dice: &mut Dice, serial: usize) -> String {
    let vin = format!("V{}", dice.below(2));
    match dice.below(5) {
        0 => format!("car remove {vin}"),
        1 => format!("car sell {vin} 100"),
        2 => format!("car unsell {vin}"),
        _ => format!("car add 2000 Make{serial} Model{serial} Red {vin} 100"),
    }
}

/// Money changes hands on two cars, so that writers often meet on one deal.
pub fn dealing(dice: &mut Dice, serial: usize) -> String {
    match dice.below(10) {
        0 => {
            let (vin, month) = (dice.below(2), 1 + dice.below(3));
            format!("car buy V{vin} 100 --year 2000 --make F --model K --on 2026-0{month}-01")
        }
        1 if dice.below(2) == 0 => format!("car remove V{}", dice.below(2)),
        _ => money(dice, serial, 2),
    }
}

/// Every kind of change.
pub fn everything(dice: &mut Dice, serial: usize) -> String {
    match dice.below(10) {
        0..4 => stock(dice, serial),
        4..8 => money(dice, serial, 6),
        _ => others(dice),
    }
}

fn day(dice: &mut Dice) -> String {
    format!("2026-0{}-10", 1 + dice.below(4))
}

fn stock(dice: &mut Dice, serial: usize) -> String {
    let [vin, other] = [(); 2].map(|()| format!("V{}", dice.below(6)));
    let stock = format!("S{}", dice.below(8));
    let (price, feed, day) = (100 + dice.below(3), dice.below(3), day(dice));
    let add = format!("car add 2000 Make{serial} Model{serial} Red {vin} {price}");
    match dice.below(18) {
        0 | 1 => format!("{add} --cost 90 --acquired 2026-01-01"),
        2 => format!("{add} --stock {stock}"),
        3 => format!("car remove {vin}"),
        4 => format!("car set {vin} --price {price}"),
        5 => format!("car set {vin} --cost {price}"),
        6 if feed == 0 => format!("car move {vin} Lot3 --on {day}"),
        6 => format!("car move {vin} Lot{feed}"),
        7 => format!("car set {vin} --vin {other}"),
        8 => format!("car set {vin} --stock {stock} --detail Note={serial}"),
        9 => format!("car import $FEEDS/{feed}-{price}.csv --skip-bad --feed Feed{feed}"),
        10 | 11 => {
            format!("car buy {vin} {price} --year 2000 --make M{serial} --model K --on {day}")
        }
        12 | 13 => format!("car buy W{feed} 100 --year 2000 --make Same --model W{feed}"),
        14 => format!("car expense W{feed} 5 wash"),
        15 => format!("car sell W{feed} {price}"),
        16 => format!("car expense {vin} {price} work{serial} --on {day}"),
        _ => format!("car expense {vin} --remove 1"),
    }
}

/// Every payment has an amount of its own, and every person a phone of their own.
fn money(dice: &mut Dice, serial: usize, cars: u64) -> String {
    let [vin, other] = [cars, 6].map(|cars| format!("V{}", dice.below(cars)));
    let (price, count, day) = (9000 + dice.below(3), 1 + dice.below(4), day(dice));
    let amount = 1000 + serial;
    let [name, new_name] = [(); 2].map(|()| pick(dice, &["Ann", "Cyril", "Delphine"]));
    let phone = format!("555-01{}{}", name.len(), dice.below(3));
    let buyer = format!("--buyer {name} --phone {phone}");
    let lender = format!("--lender {}", pick(dice, &["Ally", "Chase"]));
    let trade = format!("--trade {other} --allowance {count} --payoff {count} --lienholder Bank");
    let sell = format!("car sell {vin} {price} --on {day} --tax-rate 5");
    match dice.below(41) {
        0 => sell,
        1 | 2 => format!("{sell} {buyer} --down {amount}"),
        3 => format!("{sell} {buyer} --down {amount} {lender} --apr 9 --months 36"),
        4 | 5 => format!("{sell} {buyer} {trade}"),
        6 => format!("car unsell {vin}"),
        7 | 8 => format!("car unsell {vin} --on {day}"),
        9 | 10 => format!("car hold {vin} {name} --phone {phone} --deposit {amount}.25 --on {day}"),
        11 => format!("car release {vin}"),
        12 => format!("car amend {vin} --price {price}"),
        13 => format!("car amend {vin} --down {amount}"),
        14 => format!("car amend {vin} --allowance {count}"),
        15 => format!("car amend {vin} --acv {count}"),
        16 => format!("car amend {vin} --on {day}"),
        17 => format!("car amend {vin} {buyer}"),
        18 => format!("car amend {vin} {lender}"),
        19 => format!("car amend {vin} {trade}"),
        20..=22 => format!("car pay {vin} {amount} --on {day} --from buyer"),
        23 => {
            format!("car pay {vin} {amount} --on {day} --from {}", pick(dice, &["Ally", "Chase"]))
        }
        24 => format!("car pay {vin} -{serial}.01"),
        25 | 26 => format!("car pay {vin} --remove {}", 1 + dice.below(2)),
        27 => format!("transaction {{ car pay {vin} {amount}; data set paid{serial} {amount} }}"),
        28 => format!("customer set {phone} --name {new_name}"),
        29 => format!("customer set {phone} --email {count}.{phone}@example.com"),
        30 => format!("customer set {phone} --name '{new_name} #1'"),
        31 => format!("car pay {vin} --bounce {} --on {day}", 1 + dice.below(2)),
        32 | 33 => format!("car adjust {vin} {amount}.50 fee --for buyer --on {day}"),
        34 => format!("car adjust {vin} --remove 1"),
        35 => format!("car amend {vin} --price {price} --posted {day}"),
        36 => format!("car set {vin} --cost {count} --posted {day}"),
        37 => format!("car sell {vin} {price} --on {day} {buyer} --wholesale --new-customer"),
        38 => format!("let books = (car books 2026-0{count} --close)"),
        _ => "car books 2026-01 --reopen".into(),
    }
}

fn others(dice: &mut Dice) -> String {
    let [bag, receiver] = [(); 2].map(|()| pick(dice, &BAGS));
    let item = format!("item{}", dice.below(2));
    let (count, location) = (1 + dice.below(4), dice.below(3));
    match dice.below(18) {
        0 | 1 => format!("inv add {item} {count} --bag {bag}"),
        2 => format!("inv remove {item} {count} --bag {bag}"),
        3 | 4 => format!("inv give {item} {count} --from {bag} --to {receiver}"),
        5 => "transaction { inv add gold; inv add minted }".into(),
        6 | 7 => "transaction { inv remove gold; inv add sword }".into(),
        8..=10 => "let n = (data get counter --default 0)".into(),
        11 | 12 => "transaction { data set counter ($n + 1); inv add tick }".into(),
        13 => format!("dealer set --location Lot{location} --tax-rate {count}"),
        14 => format!("dealer set --location Lot{location} --phone {count}"),
        15 => format!("data set {item} {count}"),
        16 => format!("data remove {item}"),
        _ => format!("game new --size {}", 3 + count),
    }
}

/// The names and contents of the files that `everything` imports.
pub fn feeds() -> impl Iterator<Item = (String, String)> {
    (0..3).flat_map(|feed| (100..103).map(move |price| (feed, price))).map(|(feed, price)| {
        let row = |car| format!("V{car},Feed{car},Row{car},{price}\n");
        let rows = format!("vin,make,model,price\n{}{}", row(2 * feed), row(2 * feed + 1));
        (format!("{feed}-{price}.csv"), rows)
    })
}
