//! `in` on a list. One that is searched again and again without changing gets an index.

use super::{List, Value, inference, resemblance};
use crate::error::Result;
use crate::text::numbers::Mark;
use foldhash::fast::FixedState;
use rust_decimal::Decimal;
use smallvec::{SmallVec, smallvec};
use std::collections::HashMap;
use std::hash::{BuildHasher, Hash};
use std::rc::{Rc, Weak};

/// A list this short is always scanned.
const SHORT: usize = 16;
/// Building an index costs about as much as this many scans.
const SCANS: u32 = 16;
const LISTS: usize = 16;

#[derive(Default)]
pub struct Searches(Vec<Searched>);

struct Searched {
    /// Changing a list moves it away from such a reference.
    list: Weak<List>,
    scans: u32,
    /// By the hash of a `Key`, the first item that is filed under it.
    index: HashMap<u64, u32, FixedState>,
}

/// Two values that are equal, or that it is an error to compare, meet at some key.
#[derive(Hash)]
enum Key<'a> {
    Plain(Option<bool>),
    Number(Decimal),
    Text(&'a str),
    /// A month, or a day with any time.
    Date(&'a str, &'a str),
    /// A finer date within that one.
    Within(&'a str, &'a str),
    AnyDate {
        is_sortable: bool,
    },
    Nested(u64),
}

impl Searches {
    pub fn contains(
        &mut self,
        list: &Rc<List>,
        wanted: &Value,
        equal: impl Fn(&Value, &Value) -> Result<bool>,
    ) -> Result<bool> {
        let items = list.items();
        if let Some(index) = self.index(list) {
            let mut met =
                keys(wanted, false).into_iter().filter_map(|key| index.get(&key)).peekable();
            if met.peek().is_none() {
                return Ok(false);
            }
            for &place in met {
                if equal(wanted, &items[place as usize])? {
                    return Ok(true);
                }
            }
        }
        for item in items {
            if equal(wanted, item)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn index(&mut self, list: &Rc<List>) -> Option<&HashMap<u64, u32, FixedState>> {
        if list.items().len() <= SHORT {
            return None;
        }
        let Some(place) = self.0.iter().position(|known| known.list.as_ptr() == Rc::as_ptr(list))
        else {
            self.0.retain(|known| known.list.strong_count() > 0);
            if self.0.len() == LISTS {
                self.0.sort_by_key(|known| known.scans);
                self.0.remove(0);
            }
            self.0.push(Searched {
                list: Rc::downgrade(list),
                scans: 1,
                index: HashMap::default(),
            });
            return None;
        };
        let Searched { scans, index, .. } = &mut self.0[place];
        *scans = scans.saturating_add(1);
        if *scans == SCANS {
            for (place, item) in (0..).zip(list.items()) {
                keys(item, true).into_iter().for_each(|key| _ = index.entry(key).or_insert(place));
            }
        }
        (*scans >= SCANS).then_some(index)
    }
}

fn hash(key: impl Hash) -> u64 {
    FixedState::default().hash_one(key)
}

/// The keys that an item is filed under, or that a value is looked for under. The exact one is first.
fn keys(value: &Value, is_item: bool) -> SmallVec<[u64; 4]> {
    let Value::Text(text) = value else { return smallvec![exact(value)] };
    if resemblance::is_period(text) {
        let split =
            |length: usize| (&text[..length.min(10)], text.get(11..length).unwrap_or_default());
        let (day, time) = split(text.len());
        let mut keys =
            smallvec![hash(Key::Date(day, time)), hash(Key::AnyDate { is_sortable: is_item })];
        for (day, time) in
            [7, 10, 16, 19].into_iter().filter(|&grain| grain < text.len()).map(split)
        {
            keys.push(hash(if is_item { Key::Within(day, time) } else { Key::Date(day, time) }));
        }
        keys.extend((!is_item).then(|| hash(Key::Within(day, time))));
        return keys;
    }
    let mut keys = smallvec![exact(value)];
    if let Some(numeral) = inference::numeral(text) {
        keys.extend(
            [Mark::Point, Mark::Comma]
                .into_iter()
                .filter_map(|mark| numeral.with(mark))
                .map(|it| hash(Key::Number(it))),
        );
    } else if resemblance::is_other_date(text) {
        keys.push(hash(Key::AnyDate { is_sortable: !is_item }));
    }
    keys
}

fn exact(value: &Value) -> u64 {
    hash(match value {
        Value::Nothing => Key::Plain(None),
        Value::Bool(truth) => Key::Plain(Some(*truth)),
        Value::Int(int) => Key::Number((*int).into()),
        Value::Decimal(decimal) => Key::Number(decimal.get()),
        Value::Text(text) => Key::Text(text),
        Value::List(list) => {
            Key::Nested(list.items().iter().fold(0, |so_far, item| hash((so_far, exact(item)))))
        }
        // The order of the fields makes no difference.
        Value::Record(record) => Key::Nested(
            record.fields().fold(1, |so_far, (name, value)| so_far ^ hash((name, exact(value)))),
        ),
    })
}

#[cfg(test)]
mod tests {
    use super::super::ops::Op;
    use super::*;
    use crate::dice::Dice;

    #[test]
    fn an_index_finds_what_a_scan_does() {
        let words = "1 1.0 2 2.50 007 a A true nothing 2026-01 2026-01-31 2026-02-01 2026-01-31T08:00 2026-01-31T08:00:09";
        let mut values: Vec<_> =
            words.split(' ').flat_map(|word| [Value::from_word(word), word.into()]).collect();
        values.extend(["2026-01-31 08:00", "2026-01-31 09:00:00"].map(Value::from));
        values.extend(
            [["a", "b"], ["b", "a"]]
                .map(|names| Value::record(names.map(|name| (name, name.into()))).unwrap()),
        );
        let mut dice = Dice::new(3);
        let mut found = [0; 2];
        for round in 0..300 {
            let mut items: Vec<_> =
                (0..3).map(|_| values[dice.below(values.len() as u64) as usize].clone()).collect();
            items.extend((100..120).map(Value::Int));
            let list = Rc::new(List::new(items).unwrap());
            let equal = |a: &Value, b: &Value| Op::Equal.holds_of(a, b, round % 2 == 0);
            let mut searches = Searches::default();
            for wanted in values.iter().chain(&values) {
                if let (Ok(scanned), Ok(indexed)) = (
                    Searches::default().contains(&list, wanted, equal),
                    searches.contains(&list, wanted, equal),
                ) {
                    assert_eq!(scanned, indexed, "{wanted:?} in {:?}", &list.items()[..3]);
                    found[usize::from(indexed)] += 1;
                }
            }
        }
        assert!(found.iter().all(|&count| count > 1000), "{found:?}");
    }
}
