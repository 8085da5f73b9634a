//! Random steps, as lines of text. There are few VINs, stock numbers and prices, so that writers
//! often meet.
//!
//! A line is a writer's number and a statement, or one of these in brackets: `[kill]`;
//! `[landed blip]`, `[lost outage]`, `[landed crash]` and the like, before a `save`; and what
//! befalls the file: `[cut PERCENT]`, `[remove]`, `[back up]`, `[put back]` and `[restore]`.

use crate::dice::Dice;

pub const WRITERS: u64 = 3;
const BAGS: [&str; 3] = ["main", "ann", "bob"];

/// Makes a statement that changes something. The number is new each time.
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

/// Every kind of operation.
pub fn everything(dice: &mut Dice, serial: usize) -> String {
    let [vin, other] = [(); 2].map(|()| format!("V{}", dice.below(6)));
    let [bag, receiver] = [(); 2].map(|()| pick(dice, &BAGS));
    let stock = format!("S{}", dice.below(8));
    let price = 100 + dice.below(3);
    let item = format!("item{}", dice.below(2));
    let count = 1 + dice.below(4);
    let feed = dice.below(3);
    let buyer = format!("Buyer{}", dice.below(2));
    let day = format!("2026-0{count}-10");
    let names = format!("--year 2000 --make Make{serial} --model Model{serial}");
    let trade = format!("--trade {other} --allowance {count}");
    match dice.below(56) {
        0 | 1 => format!(
            "car add 2000 Make{serial} Model{serial} Red {vin} {price} --acquired 2026-01-01"
        ),
        2 => format!("car add 2000 Make{serial} Model{serial} Red {vin} {price} --stock {stock}"),
        3 => format!("car remove {vin}"),
        4 | 5 => format!("car set {vin} --price {price}"),
        6 => format!("car move {vin} Lot{count}"),
        7 => format!("car set {vin} --vin {other}"),
        8 => format!("car set {vin} --stock {stock} --detail Note={serial}"),
        9 | 10 => format!("car sell {vin} {price} --on {day}"),
        11 | 12 => format!("car unsell {vin}"),
        13 => format!("car import $FEEDS/{feed}-{price}.csv --skip-bad --feed Feed{feed}"),
        14 => format!("inv add {item} {count} --bag {bag}"),
        15 => format!("inv remove {item} {count} --bag {bag}"),
        16 => format!("car buy {vin} {price} {names} --on {day}"),
        17 | 39 | 40 => format!("car buy W{feed} 100 --year 2000 --make Same --model W{feed}"),
        41 => format!("car expense W{feed} 5 wash"),
        42 => format!("car sell W{feed} {price}"),
        18 | 19 => format!("car expense {vin} {price} work{serial} --on {day}"),
        20 => format!("car hold {vin} {buyer} --deposit {count}"),
        21 => format!("car release {vin}"),
        22..=24 => format!(
            "transaction {{ car sell {vin} {price} --buyer {buyer} --tax-rate 5 {trade}; car set {other} {names} }}"
        ),
        25 => format!("car amend {vin} --price {price} --down {count}"),
        26 => format!("car amend {vin} --allowance {count}"),
        27 => format!("car amend {vin} --on {day} --buyer {buyer}"),
        28 => format!("car amend {vin} {trade}"),
        29 => format!("dealer set --location Lot{feed} --tax-rate {count}"),
        30 => format!("dealer set --location Lot{feed} --phone {count}"),
        31 => format!("data set {item} {count}"),
        32 => format!("data remove {item}"),
        33 | 34 => format!("inv add {item} {count}"),
        35..=38 => format!("inv give {item} {count} --from {bag} --to {receiver}"),
        43..=45 => format!("car pay {vin} {count} --on {day}"),
        46 => format!("car pay {vin} -1"),
        47 => format!("car pay {vin} --remove 1"),
        48 => format!("car expense {vin} --remove 1"),
        49 => format!("car unsell {vin} --on {day}"),
        50 => format!("car amend {vin} --acv {price}"),
        51 => format!("customer set {buyer} --phone {count}"),
        52 => format!("let books = (car books 2026-0{count} --close)"),
        53 | 54 => "car books 2026-01 --reopen".into(),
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
