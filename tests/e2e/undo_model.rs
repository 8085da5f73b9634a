//! Random changes, undos and saves leave the same state as a simple model does.

use crate::fixtures::{config, open_store};
use oddlot::Oddlot;
use proptest::{collection::vec, prelude::*};
use std::collections::BTreeMap;
use tempfile::TempDir;

#[derive(Clone, Debug, Default, PartialEq)]
struct Model {
    items: BTreeMap<u8, i64>,
    prices: BTreeMap<u8, i64>,
    /// This map counts the sales of each car.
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

    /// Returns the model after this change, or `None` if the change is refused.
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
    fn commands_undo_and_saving_follow_a_simple_model(steps in vec(step(), 0..40)) {
        let folder = TempDir::new().unwrap();
        let mut oddlot = open_store(&folder);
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
                    (oddlot, past, future) = (open_store(&folder), Vec::new(), Vec::new());
                    (String::new(), Some(stored.clone()))
                }
            };
            prop_assert_eq!(oddlot.run(&code).is_ok(), next.is_some(), "{}", code);
            model = next.unwrap_or(model);
            prop_assert_eq!(&observe(&mut oddlot), &model, "{}", code);
        }
    }
}
