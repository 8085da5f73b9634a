//! Seeded property tests, through the library.

use oddlot::{Oddlot, quote};
use proptest::{collection::vec, prelude::*, test_runner::RngSeed};
use std::collections::BTreeMap;
use tempfile::TempDir;

pub fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn path(folder: &TempDir, name: &str) -> String {
    folder.path().join(name).to_str().unwrap().into()
}

fn open(folder: &TempDir) -> Oddlot {
    Oddlot::open(&path(folder, "store.toml"), std::io::sink()).unwrap()
}

fn name() -> impl Strategy<Value = String> {
    let words = [
        "item", "count", "Total", "6", "1,5", "sep=;", "N/A", "NULL", "-", "1.07E+11", "_x000D_",
        "0",
    ];
    let awkward = prop_oneof![
        r#"[a-c0-9 ,;|"'=+@$\\\t\né魔🗡-]{1,6}"#,
        "\\PC{1,8}",
        prop::sample::select(words.to_vec()).prop_map(String::from)
    ];
    awkward.prop_filter("blank", |name| !name.trim().is_empty())
}

fn items() -> impl Strategy<Value = String> {
    let add =
        (name(), 1..4).prop_map(|(name, count)| format!("inv add {} {count}\n", quote(&name)));
    vec(add, 0..5).prop_map(|lines| lines.concat())
}

fn cars() -> impl Strategy<Value = String> {
    vec((1950..2020, [name(), name(), name(), name()], 0..9_999_999, "(|km)"), 0..4).prop_map(
        |cars| {
            let add =
                |(number, (year, words, cents, unit)): (usize, (i32, [String; 4], i32, String))| {
                    // In a feed, NULL means unknown.
                    let [make, model, color, location] =
                        words.map(|word| quote(&word.replace("NULL", "null")));
                    let details =
                        format!("--location {location} --mileage {cents}{unit} --cost {cents}");
                    format!(
                        "car add {year} {make} {model} {color} 0{number}E5 {}.{:02} {details}\n",
                        cents / 100,
                        cents % 100
                    )
                };
            cars.into_iter().enumerate().map(add).collect()
        },
    )
}

/// Statements about a car `CAR`, with any dates in any order, and all the cents put into it.
fn booked_car() -> impl Strategy<Value = (String, i64)> {
    use proptest::option::of;
    let day = || (1..7, 1..29).prop_map(|(month, day)| format!("2026-0{month}-{day:02}"));
    let money = |cents: i64| {
        format!(
            "{}{}.{:02}",
            if cents < 0 { "-" } else { "" },
            cents.abs() / 100,
            cents.abs() % 100
        )
    };
    (of(0..900_000i64), of(day()), of(day()), vec((-9_000..90_000i64, day()), 0..4)).prop_map(
        move |(cost, came, sold, expenses)| {
            let price = cost.map(money).unwrap_or_default();
            let mut script = format!("car add 1998 A B C CAR 1 --cost '{price}' --acquired ''");
            script.extend(sold.map(|day| format!("; car sell CAR 700.10 --on {day}")));
            for (cents, day) in &expenses {
                script += &format!("; car expense CAR {} work --on {day}", money(*cents));
            }
            // Only a later correction can put a purchase after an expense.
            script.extend(came.map(|day| format!("; car set CAR --acquired {day}")));
            (script, cost.unwrap_or(0) + expenses.iter().map(|(cents, _)| cents).sum::<i64>())
        },
    )
}

const EVERYTHING: &str = "[(inv show), (car list), (car sold)]";

#[derive(Clone, Debug, Default, PartialEq)]
struct Model {
    items: BTreeMap<u8, i64>,
    prices: BTreeMap<u8, i64>,
    /// How often each car has been sold.
    sales: BTreeMap<u8, i64>,
}

#[derive(Clone, Debug)]
enum Change {
    Add(u8, i64),
    Remove(u8, i64),
    Buy(u8, i64),
    Reprice(u8, i64),
    Sell(u8),
}

#[derive(Clone, Debug)]
enum Step {
    Transaction(Vec<Change>),
    Undo,
    Redo,
    Save,
    Reload,
    Restart,
}

impl Change {
    fn code(&self) -> String {
        match self {
            Self::Add(item, count) => format!("inv add {item} {count}"),
            Self::Remove(item, count) => format!("inv remove {item} {count}"),
            Self::Buy(car, price) => format!("car add 1998 A B C {car} {price}"),
            Self::Reprice(car, price) => format!("car set {car} --price {price}"),
            Self::Sell(car) => format!("car sell {car} 1"),
        }
    }

    /// `None` if it is refused.
    fn on(&self, mut model: Model) -> Option<Model> {
        match *self {
            Self::Add(item, count) => *model.items.entry(item).or_default() += count,
            Self::Remove(item, count) => {
                *model.items.get_mut(&item).filter(|held| **held >= count)? -= count
            }
            Self::Buy(car, price) => model.prices.insert(car, price).is_none().then_some(())?,
            Self::Reprice(car, price) => match model.prices.get_mut(&car) {
                Some(asked) => *asked = price,
                None => model.sales.contains_key(&car).then_some(())?,
            },
            Self::Sell(car) => {
                *model.sales.entry(car).or_default() += model.prices.remove(&car).map(|_| 1)?
            }
        }
        model.items.retain(|_, count| *count > 0);
        Some(model)
    }
}

fn step() -> impl Strategy<Value = Step> {
    let change = (0..5, 1..4u8, 1..4i64).prop_map(|(kind, key, n)| {
        [
            Change::Add(key, n),
            Change::Remove(key, n),
            Change::Buy(key, n),
            Change::Reprice(key, n),
            Change::Sell(key),
        ][kind as usize]
            .clone()
    });
    let others = vec![Step::Undo, Step::Undo, Step::Redo, Step::Save, Step::Reload, Step::Restart];
    prop_oneof![2 => vec(change, 1..3).prop_map(Step::Transaction), 1 => prop::sample::select(others)]
}

fn observe(oddlot: &mut Oddlot) -> Model {
    let mut pairs = |code, key, value| {
        let number = |row: &oddlot::Value, name| {
            row.field(name).unwrap().to_string().parse::<i64>().unwrap()
        };
        oddlot
            .eval(code)
            .unwrap()
            .items()
            .map(|row| (number(&row, key) as u8, number(&row, value)))
            .collect()
    };
    let items = pairs("inv show", "item", "count");
    let prices = pairs("car list", "vin", "price");
    Model { items, prices, sales: pairs("car sold | group vin", "vin", "count") }
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn items_survive_export_and_import(items in items(), (file, flag) in prop::sample::select(vec![("a.csv", ""), ("a.csv", "--counts"), ("a.xlsx", ""), ("a.json", "")])) {
        let folder = TempDir::new().unwrap();
        let mut oddlot = open(&folder);
        let file = quote(&path(&folder, file));
        let before = oddlot.eval(&format!("{items} inv export {file} {flag}; inv show")).unwrap();
        prop_assert_eq!(oddlot.eval(&format!("inv clear; inv import {file}; inv show")).unwrap(), before);
    }

    #[test]
    fn cars_survive_export_and_import(cars in cars(), file in "a\\.(csv|xlsx|json)") {
        let folder = TempDir::new().unwrap();
        let file = quote(&path(&folder, &file));
        let before = open(&folder).eval(&format!("{cars} car export {file}; car list")).unwrap();
        prop_assert_eq!(open(&folder).eval(&format!("car import {file}; car list")).unwrap(), before);
    }

    #[test]
    fn state_survives_save_and_load(items in items(), cars in cars()) {
        let folder = TempDir::new().unwrap();
        let before = open(&folder).eval(&format!("{items} {cars} try {{ car sell 00E5 1.10 }}; save; {EVERYTHING}")).unwrap();
        prop_assert_eq!(open(&folder).eval(EVERYTHING).unwrap(), before);
    }

    #[test]
    fn the_books_balance_and_each_month_opens_as_the_last_closed(cars in vec(booked_car(), 0..6)) {
        let mut oddlot = Oddlot::new(std::io::sink());
        let mut spent = 0;
        for (number, (script, cents)) in cars.iter().enumerate() {
            oddlot.run(&script.replace("CAR", &format!("V{number}"))).unwrap();
            spent += cents;
        }
        let check = "let closing = (car books 2025-12).closing; let gone = 0
            for month in 1..7 {
                let it = (car books \"2026-0$month\")
                assert $it.opening == $closing
                assert $it.opening + $it.purchases + $it.expenses - $it.cost_of_sales == $it.closing
                assert $it.gross == $it.revenue - $it.cost_of_sales
                $closing = $it.closing; $gone = $gone + $it.cost_of_sales
            }
            round (($closing + $gone) * 100)";
        prop_assert_eq!(oddlot.eval(check).unwrap().as_integer(), Some(spent));
    }

    #[test]
    fn commands_undo_and_saving_follow_a_simple_model(steps in vec(step(), 0..40)) {
        let folder = TempDir::new().unwrap();
        let mut oddlot = open(&folder);
        let mut model = Model::default();
        let mut stored = Model::default();
        let mut past = Vec::new();
        let mut future = Vec::new();
        for step in steps {
            let (code, next) = match &step {
                Step::Transaction(changes) => {
                    let code: Vec<_> = changes.iter().map(Change::code).collect();
                    let next = changes.iter().try_fold(model.clone(), |model, change| change.on(model));
                    if next.is_some() {
                        past.push(model.clone());
                        future.clear();
                    }
                    (format!("transaction {{ {} }}", code.join("; ")), next)
                }
                Step::Undo => ("undo".into(), past.pop().inspect(|_| future.push(model.clone()))),
                Step::Redo => ("redo".into(), future.pop().inspect(|_| past.push(model.clone()))),
                Step::Reload => ("reload".into(), Some(model.clone())),
                Step::Save => {
                    stored = model.clone();
                    ("save".into(), Some(model.clone()))
                }
                Step::Restart => {
                    (oddlot, past, future) = (open(&folder), Vec::new(), Vec::new());
                    (String::new(), Some(stored.clone()))
                }
            };
            prop_assert_eq!(oddlot.run(&code).is_ok(), next.is_some(), "{}", code);
            model = next.unwrap_or(model);
            prop_assert_eq!(&observe(&mut oddlot), &model, "{}", code);
        }
    }
}
