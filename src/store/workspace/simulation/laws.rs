//! The laws of money and stores, which `docs/storage.md` lists by the same numbers. Each compares
//! what could be seen before and after a step with what the user has asked for.

use super::observation::{Observation, count};
use crate::domain::lot::books::{Books, Figures};
use crate::domain::lot::journal::Account;
use crate::domain::lot::{Amount, Month};
use crate::domain::{Facts, Id};
use crate::state::history::HistoryEvent;
use crate::state::{RecordDifference, RecordKind, State, StoredRecord};
use std::collections::{BTreeMap, BTreeSet};

/// The changes that a user has explicitly asked for.
#[derive(Clone, Default)]
pub struct Consent {
    /// The payments that may come, go or change their day.
    pub payments: BTreeSet<Amount>,
    /// The deals whose terms may change.
    pub deals: BTreeSet<Id>,
    /// The months that may be opened.
    pub reopened: BTreeSet<Month>,
    /// The figures that the user was shown for a month that they closed.
    pub shown: Vec<(Month, Figures)>,
    /// Whether the user has overruled someone.
    pub has_overruled: bool,
}

impl Consent {
    pub fn add(&mut self, more: &Self) {
        self.payments.extend(&more.payments);
        self.deals.extend(&more.deals);
        self.reopened.extend(&more.reopened);
        self.shown.extend(more.shown.iter().cloned());
    }

    /// The consent that `statement` gives: those changes from `before` to `after` that a statement
    /// of its kind may make.
    pub fn given_by(statement: &str, before: &Observation, after: &Observation) -> Self {
        let mut consent = Self::default();
        let says = |words: &[&str]| words.iter().any(|word| statement.contains(word));
        let is_new = |amount: &&Amount| !before.payments.contains_key(amount);
        let is_typed = |amount: &&Amount| says(&[&amount.to_string(), "--bounce", "--posted"]);
        consent.payments.extend(after.payments.keys().filter(is_new).filter(is_typed));
        if says(&["car amend"]) || (says(&["car pay", "car adjust"]) && says(&["--remove"])) {
            let day = |seen: &Observation, amount| Some(seen.payments.get(amount)?.day);
            let changed = before.payments.keys().filter(|it| day(before, it) != day(after, it));
            consent.payments.extend(changed);
        }
        for (&id, deal) in &after.deals {
            let old = before.deals.get(&id).map(|old| &old.terms);
            if old.is_none() || (says(&["car amend", "--cost"]) && old != Some(&deal.terms)) {
                consent.deals.insert(id);
            }
        }
        // A cancelled deal that moved no money is removed with its car.
        if says(&["car remove", "--trade"]) {
            let cancelled = before.deals.iter().filter(|(_, deal)| !deal.stands).map(|(id, _)| id);
            consent.deals.extend(cancelled.filter(|id| !after.deals.contains_key(id)));
        }
        if says(&["--reopen"]) {
            consent
                .reopened
                .extend(before.closed.keys().filter(|it| !after.closed.contains_key(it)));
        } else if says(&["--close"]) {
            let is_named = |(month, _): &(Month, Figures)| says(&[&month.to_string()]);
            consent.shown.extend(after.closed.clone().into_iter().filter(is_named));
        }
        consent
    }

    /// The changes that `undo` and `redo` may make, for a user who has given these consents before.
    pub fn retraced(&self, before: &Observation) -> Self {
        let mut consent = self.clone();
        consent.reopened.extend(self.shown.iter().map(|(month, _)| month));
        consent.shown.extend(before.closed.clone());
        consent
    }
}

/// Laws 1 to 4.
pub fn assert_lawful(before: &Observation, after: &Observation, consent: &Consent) {
    for amount in before.payments.keys().chain(after.payments.keys()) {
        let [old, new] = [before, after].map(|seen| seen.payments.get(amount));
        let is_same = old.map(|it| &it.day) == new.map(|it| &it.day);
        // A down payment follows the day of its sale, whatever amount someone else has given it.
        // Its amount is a term of the sale, on which one amendment may overrule another.
        let is_amended = (new.and(old).is_some() || consent.has_overruled)
            && old
                .or(new)
                .is_some_and(|it| it.down_payment_of.is_some_and(|id| consent.deals.contains(&id)));
        assert!(
            is_same || is_amended || consent.payments.contains(amount),
            "law 1: {amount}: {old:?}, {new:?}"
        );
        let Some((old, new)) = old.zip(new) else { continue };
        for (id, role) in &old.seats {
            let deal = after.deals.get(id);
            assert!(
                new.seats.contains(&(*id, *role))
                    || deal.is_some_and(|deal| !deal.stands)
                    || (deal.is_none() && new.is_deposit),
                "law 2: {amount} has left its party"
            );
        }
    }
    for month in before.closed.keys().chain(after.closed.keys()) {
        let is_lawful = match after.closed.get(month) {
            None => consent.reopened.contains(month),
            Some(now) => {
                before.closed.get(month) == Some(now) || consent.shown.contains(&(*month, *now))
            }
        };
        assert!(is_lawful, "law 3: {month} is not as it was shown");
    }
    for (id, old) in &before.deals {
        let is_same = after.deals.get(id).is_some_and(|new| new.terms == old.terms);
        assert!(is_same || consent.deals.contains(id), "law 4: the deal {id} has changed");
    }
}

/// Law 5: different people stay different customers. Everyone has a unique phone, and `joined` has
/// the phones of the people whom a user has joined on purpose.
pub fn assert_apart(seen: &Observation, joined: &BTreeSet<String>) {
    for phones in seen.phones.iter().filter(|phones| phones.len() > 1) {
        assert!(phones.is_subset(joined), "law 5: {phones:?} have become one customer");
    }
}

/// Law 6, for a save.
pub fn assert_whole(before: &Observation, after: &Observation, consent: &Consent) {
    for amount in after.noted.difference(&before.noted) {
        let is_struck = consent.payments.contains(&-*amount);
        assert!(after.payments.contains_key(amount) || is_struck, "law 6: {amount} was not paid");
    }
    assert!(before.drift == after.drift || consent.has_overruled, "law 6: a count was lost");
}

/// Checks the invariants that every state must have, whatever led to it.
pub fn assert_sound(state: &State) {
    let [gold, swords, minted] = ["gold", "sword", "minted"].map(|item| count(state, item));
    assert_eq!(gold + swords, minted, "law 6: a sword was not paid for");
    let lot = &state.lot;
    assert_eq!(lot.violations(), Vec::<String>::new());
    for (_, car, sale) in lot.sold() {
        let taxed = (Amount::from(sale.price) - sale.allowance.into()).max(Amount::ZERO);
        let is_assessed = sale.tax_rate.is_none_or(|rate| rate.of(taxed) == sale.tax.into());
        assert!(is_assessed, "the tax is stale");
        assert_eq!(sale.trade_id.is_some(), sale.trade_vin.is_some());
        let Some(trade) = sale.trade_id else { continue };
        let trade = lot.get(trade).unwrap_or_else(|| panic!("{} lost its trade-in", car.title()));
        assert_eq!(trade.cost, sale.trade_value());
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
    let stock = lot.in_stock().map(|(_, car)| car.spent() + car.cost.into()).sum();
    assert_eq!(balance(Account::Inventory), stock);
}

/// The differences between two states, ignoring the order of the items.
pub fn differences(old: &State, new: &State) -> Vec<RecordDifference> {
    let mut all = old.differences(new);
    all.retain(|it| it.key.kind() != RecordKind::Item || counts(it)[0] != counts(it)[1]);
    all
}

pub fn counts(RecordDifference { old, new, .. }: &RecordDifference) -> [i64; 2] {
    [old, new].map(|record| StoredRecord::item(record).map_or(0, |item| item.count))
}

#[track_caller]
pub fn assert_same(expected: &State, actual: &State, what: &str) {
    let differences =
        Vec::from_iter(differences(expected, actual).iter().map(RecordDifference::details));
    assert!(differences.is_empty(), "{what}: {differences:#?}");
}

/// Like `assert_same`, for the result of an undo or a redo. Stock numbers and joins may differ.
#[track_caller]
pub fn assert_led_back(expected: &State, actual: &State) {
    let mut differences = differences(expected, actual);
    differences.retain(|it| {
        let [old, new] = [&it.old, &it.new].map(|it| it.as_ref().map(StoredRecord::facts));
        // A record that comes back is merged with what others have saved. A car may then get
        // another number, and a customer may be joined to one of theirs.
        let is_number = |name: &str| name.ends_with("stock") || name == "joined_to";
        old.zip(new)
            .is_none_or(|(old, new)| old.differences(new).iter().any(|it| !is_number(&it.name)))
    });
    let differences = Vec::from_iter(differences.iter().map(RecordDifference::details));
    assert!(differences.is_empty(), "it did not lead back: {differences:#?}");
}

/// Checks that the history, replayed from nothing, gives the lot.
pub fn assert_replays(events: &[HistoryEvent], state: &State) {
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
