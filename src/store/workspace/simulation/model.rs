//! What must hold of a state, and of a merge. It knows nothing of operations: it compares states
//! field by field.

use crate::domain::lot::books::Books;
use crate::domain::lot::journal::Account;
use crate::domain::lot::{Amount, Car};
use crate::domain::{Facts, Id, Winner};
use crate::state::history::Event;
use crate::state::{Difference, Key, Kind, Record, State};
use ecow::{EcoString, eco_format};
use std::collections::{BTreeMap, BTreeSet};

pub const COUNT: &str = "count";

/// Each field that differs, with its two values.
pub type Changes = BTreeMap<(Key, EcoString), [Option<EcoString>; 2]>;

fn facts(record: &Option<Record>) -> Facts {
    let mut facts = Facts::default();
    match record {
        Some(Record::Item(item)) => {
            facts.push_keyed(COUNT.into(), COUNT.into(), eco_format!("{}", item.count))
        }
        Some(Record::Game(game)) => {
            facts.push_keyed("game".into(), "game".into(), eco_format!("{game:?}"))
        }
        Some(record) => facts = record.facts(),
        None => {}
    }
    facts
}

pub fn changes(old: &State, new: &State) -> Changes {
    let mut changes = Changes::new();
    for Difference { key, old, new } in old.differences(new) {
        for fact in facts(&old).differences(facts(&new)) {
            changes.insert((key.clone(), fact.key), [fact.old, fact.new]);
        }
    }
    changes
}

#[track_caller]
pub fn assert_same(expected: &State, actual: &State, what: &str) {
    assert_eq!(changes(expected, actual), Changes::new(), "{what}");
}

fn value(state: &State, (key, field): &(Key, EcoString)) -> Option<EcoString> {
    let all = Facts::default().differences(facts(&state.get(key)));
    all.into_iter().find(|fact| fact.key == *field)?.new
}

pub fn number(count: &Option<EcoString>) -> i64 {
    count.as_ref().map_or(0, |count| count.parse().unwrap())
}

/// What any state must be like, whatever led to it.
pub fn assert_sound(state: &State) {
    let lot = &state.lot;
    assert_eq!(lot.violations(), Vec::<String>::new());
    for (_, car, sale) in lot.sold() {
        assert_eq!(sale.trade_id.is_some(), sale.trade_vin.is_some());
        let Some(trade) = sale.trade_id else { continue };
        let trade =
            lot.get(trade).unwrap_or_else(|| panic!("{} has lost its trade-in", car.title()));
        let seller = trade.papers.as_ref().map(|papers| &papers.seller);
        assert_eq!(
            (trade.cost, trade.acquired, seller),
            (sale.trade_value(), Some(sale.on), Some(&sale.buyer))
        );
    }
    let mut carried = None;
    for month in ["2026-01", "2026-02", "2026-03", "2026-04"] {
        let it = Books::of(lot, month.parse().unwrap(), None).totals;
        assert_eq!(it.opening + it.purchases + it.expenses - it.cost_of_sales, it.closing);
        assert_eq!(carried.replace(it.closing).unwrap_or(it.opening), it.opening);
    }
    let postings: Vec<_> = lot.stays().flat_map(|stay| stay.postings).collect();
    let balance = |account| postings.iter().map(|posting| posting.to(account)).sum::<Amount>();
    assert_eq!([Account::TradeIns, Account::Transfers].map(balance), [Amount::ZERO; 2]);
    assert_eq!(
        balance(Account::Inventory),
        lot.in_stock().map(|(_, car)| car.spent() + car.cost.into()).sum()
    );
    for (_, _, sale) in lot.sold() {
        let taxed = (Amount::from(sale.price) - sale.allowance.into()).max(Amount::ZERO);
        assert!(
            sale.tax_rate.is_none_or(|rate| rate.of(taxed) == sale.tax.into()),
            "the tax is stale"
        );
    }
}

/// The records that some changes touch, and the names that their cars have had.
#[derive(Default)]
pub struct Footprint {
    keys: BTreeSet<Key>,
    tags: BTreeSet<u64>,
    /// How many items they have added to all the bags, not counting what they took.
    pub added: i64,
    /// Each value that they gave a field.
    pub held: BTreeSet<((Key, EcoString), Option<EcoString>)>,
    /// What a command, and not `undo`, last set each field to.
    pub typed: BTreeMap<(Key, EcoString), Option<EcoString>>,
}

impl Footprint {
    pub fn add(&mut self, old: &State, new: &State) {
        let mut added = 0;
        for Difference { key, old, new } in old.differences(new) {
            let count = |record| Record::item(record).map_or(0, |item| item.count);
            added += count(&new) - count(&old);
            for car in [&old, &new].into_iter().filter_map(Record::car) {
                self.tags.extend(car.tags().into_iter().flatten());
                self.keys.extend(car.sale.as_ref().and_then(|sale| sale.trade_id).map(Key::Car));
            }
            self.keys.insert(key);
        }
        self.added += added.max(0);
    }

    fn meets(&self, other: &Self) -> bool {
        !self.keys.is_disjoint(&other.keys) || !self.tags.is_disjoint(&other.tags)
    }
}

pub struct Merged<'a> {
    pub base: &'a State,
    pub ours: &'a State,
    pub theirs: &'a State,
    pub result: &'a State,
    pub work: &'a Footprint,
}

impl Merged<'_> {
    /// Our work stays in view, and the rest is as it was or as it is stored.
    pub fn assert_conflict(&self, new_base: &State, conflicts: &[String]) {
        let mut their_changes = Footprint::default();
        their_changes.add(self.base, self.theirs);
        let is_closed =
            self.theirs.closed().is_some() && conflicts.iter().any(|it| it.contains("closed"));
        assert!(is_closed || self.work.meets(&their_changes), "a false conflict: {conflicts:?}");
        assert_eq!(
            changes(new_base, self.result),
            changes(self.base, self.ours),
            "work was hidden"
        );
        for (place, [_, new]) in changes(self.base, new_base) {
            let is_valid = new == value(self.theirs, &place) || new_base.get(&place.0).is_none();
            assert!(is_valid, "{place:?} is neither as it was nor as it is stored");
        }
    }

    /// Returns whether two cars became one.
    pub fn assert_settled(&self, winner: Winner) -> bool {
        let Self { base, ours, theirs, result, .. } = *self;
        let (our_changes, their_changes) = (changes(base, ours), changes(base, theirs));
        let twins = self.twins();
        let is_twin =
            |key: &Key| twins.iter().any(|(a, b)| [Key::Car(*a), Key::Car(*b)].contains(key));
        let is_resold = |id| {
            let [old, new] = [base, ours].map(|state| Some(state.lot.get(id)?.sale.as_ref()?.id));
            old.zip(new).is_some_and(|(old, new)| old != new)
        };
        // We too had the value that they gave it, and then typed another.
        let follows_theirs = |place: &(Key, EcoString)| {
            self.work.typed.get(place).is_some_and(|last| *last == value(result, place))
                && (self.work.held.contains(&(place.clone(), value(theirs, place)))
                    || !our_changes.contains_key(place))
        };
        let is_trade_in = |id| {
            ours.lot.get(id).or(result.lot.get(id)).is_some_and(|car| car.traded_for().is_some())
        };
        let is_chosen = |place @ (key, field): &(Key, EcoString)| match (key, field.as_str()) {
            (_, "tax" | COUNT) => true,
            // `assert_sound` holds these to the deal.
            (&Key::Car(id), "cost" | "acquired" | "seller") if is_trade_in(id) => true,
            _ if follows_theirs(place) => true,
            (&Key::Car(id), "stock") if ours.lot.get(id).is_some_and(Car::has_given_number) => true,
            // A sale that both have cancelled is cancelled once, and as they left it.
            (&Key::Car(id), _) if field.starts_with("cancellations.") => {
                let sales = |state: &State| -> BTreeSet<_> {
                    let all = state.lot.get(id).map_or(&[][..], Car::cancellations);
                    all.iter().map(|it| (it.sale.id, it.sale.on)).collect()
                };
                sales(ours).is_subset(&sales(result)) || base.lot.get(id) != theirs.lot.get(id)
            }
            // No car is dropped for the sake of a number: ours takes a spare one.
            (_, "stock") if value(result, place).is_some_and(|it| it.contains('-')) => true,
            // A sale that was cancelled and made again has fields that look unchanged.
            (&Key::Car(id), _) if is_resold(id) => true,
            _ => is_twin(key),
        };
        if winner != Winner::Ours {
            for (place, [_, new]) in their_changes.iter().filter(|(place, _)| !is_chosen(place)) {
                assert_eq!(value(result, place), *new, "their change to {place:?} was lost");
            }
        }
        if winner != Winner::Theirs {
            for (place, [_, new]) in our_changes.iter().filter(|(place, _)| !is_chosen(place)) {
                assert_eq!(value(result, place), *new, "our change to {place:?} was lost");
            }
        }
        let written = changes(theirs, result);
        let is_count = |(key, _): &&(Key, EcoString)| key.kind() == Kind::Item;
        let difference =
            |changes: &Changes, place| changes.get(place).map_or(0, |[a, b]| number(b) - number(a));
        if winner == Winner::Neither {
            for place in written.keys().filter(|place| !is_chosen(place)) {
                assert!(our_changes.contains_key(place), "a change to {place:?} was made up");
            }
            for place in written.keys().chain(our_changes.keys()).filter(is_count) {
                assert_eq!(difference(&written, place), difference(&our_changes, place));
            }
        }
        let more: i64 =
            written.keys().filter(is_count).map(|place| difference(&written, place)).sum();
        assert!(more <= self.work.added, "items were copied");
        !twins.is_empty()
    }

    /// Our new cars that are gone, each with one of theirs that is like it.
    fn twins(&self) -> Vec<(Id, Id)> {
        let is_new = |(id, _): &(Id, &Car)| self.base.lot.get(*id).is_none();
        let gone =
            self.ours.lot.all().filter(is_new).filter(|(id, _)| self.result.lot.get(*id).is_none());
        let pairs = gone.flat_map(|(id, ours)| {
            // Restored work cannot tell a car that got its VIN since from a new one.
            let has_new_vin =
                |(id, car): &(Id, &Car)| self.base.lot.get(*id).is_none_or(|it| it.vin != car.vin);
            let theirs = self.theirs.lot.all().filter(has_new_vin);
            theirs.filter(|(_, theirs)| theirs.model == ours.model).map(move |(twin, _)| (id, twin))
        });
        let both_restored =
            self.ours.lot.all().filter(is_new).filter(|(id, _)| self.theirs.lot.get(*id).is_some());
        pairs.chain(both_restored.map(|(id, _)| (id, id))).collect()
    }
}

/// Checks that the history, replayed from nothing, gives the lot.
pub fn assert_replays(events: &[Event], state: &State) {
    type Cars = BTreeMap<Id, Vec<(String, String)>>;
    let split = |summary: &str| {
        let facts = summary.split(", ").map(|fact| fact.split_once(": ").unwrap());
        facts.map(|(name, text)| (name.to_owned(), text.to_owned())).collect()
    };
    let mut replayed = Cars::new();
    for event in events {
        let Some((id, _)) = event.car else { continue };
        match event.field.as_str() {
            "added" => assert_eq!(replayed.insert(id, split(event.new.as_ref().unwrap())), None),
            "removed" => assert!(replayed.remove(&id).is_some(), "removed twice"),
            field => {
                let facts = replayed.get_mut(&id).expect("changed, but never added");
                if let Some(old) = &event.old {
                    let index = facts.iter().position(|fact| fact.0 == field && fact.1 == **old);
                    facts.remove(index.expect("the old value was not the car's"));
                }
                facts.extend(event.new.iter().map(|new| (field.to_owned(), new.to_string())));
            }
        }
    }
    let mut lot = Cars::new();
    for (id, car) in state.lot.all() {
        let facts = Facts::default().differences(car.facts()).into_iter();
        lot.insert(id, facts.map(|fact| (fact.name.into(), fact.new.unwrap().into())).collect());
    }
    for facts in replayed.values_mut().chain(lot.values_mut()) {
        facts.sort();
    }
    assert_eq!(replayed, lot);
}
