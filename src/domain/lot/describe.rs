//! Describes an edit of a car in words, for messages about conflicts and dropped changes.

use super::field::each_list;
use super::{Car, CarEdit, Entry, Sale};

impl CarEdit {
    /// Describes the edit, as in `your sale of 1001, with its trade-in: 1998 Ford Ka (8YY)`.
    pub fn describe(&self) -> String {
        let car = self.car();
        let name = car.short_handle().unwrap_or("a car");
        let [Some(seen), Some(new)] = self.versions() else {
            let what = if self.new.is_some() { "addition" } else { "removal" };
            return format!("your {what} of {name}: {}", car.title());
        };
        let trade = |car: &Car| car.sale.as_ref().and_then(|sale| sale.trade_id);
        let more = if trade(seen) == trade(new) { "" } else { ", with its trade-in" };
        let what = match (&seen.sale, &new.sale) {
            (None, Some(_)) => "sale of".into(),
            (Some(_), None) => "cancellation of the sale of".into(),
            (old, new) if old != new => "amendment of the sale of".into(),
            _ if seen.hold != new.hold => {
                if new.hold.is_some() { "hold on" } else { "release of" }.into()
            }
            _ => changed_entry(seen, new).map_or("change to".into(), |noun| format!("{noun} on")),
        };
        format!("your {what} {name}{more}: {}", car.title())
    }

    /// Whether the edit sells the car, or amends or cancels its sale.
    pub fn is_of_a_deal(&self) -> bool {
        let [seen, new] = self.versions().map(|car| car?.sale.as_deref());
        seen != new
    }

    /// Describes each amount of money that the edit enters, corrects or removes.
    pub fn amounts(&self) -> Vec<String> {
        let blank = Car::default();
        let [seen, new] = self.versions().map(|car| car.unwrap_or(&blank));
        let mut amounts = Vec::new();
        amounts.extend(
            new.cost.filter(|_| seen.cost != new.cost).map(|cost| format!("the cost of {cost}")),
        );
        if let Some(sale) = new.sale.as_deref().filter(|_| self.is_of_a_deal()) {
            amounts.push(format!("the sale for {}{}", sale.describe(), trade_terms(sale)));
        }
        macro_rules! note {
            (expenses) => { note!(@money expenses) };
            (payments) => { note!(@money payments) };
            (adjustments) => { note!(@money adjustments) };
            (@money $list:ident) => {
                for versions in seen.$list().changes(new.$list()) {
                    amounts.extend(match versions {
                        [None, Some(entry)] => in_words("the", entry, new),
                        [Some(old), Some(entry)] => in_words("a change to the", old, seen)
                            .zip(entry.describe(new))
                            .map(|(old, new)| format!("{old}, which would have made it {new}")),
                        [Some(entry), None] => in_words("striking out the", entry, seen),
                        [None, None] => None,
                    });
                }
            };
            ($list:ident) => {};
        }
        each_list!(note);
        amounts
    }
}

fn trade_terms(sale: &Sale) -> String {
    let terms = [("an allowance", sale.allowance), ("a payoff", sale.payoff)].into_iter();
    terms.filter_map(|(what, amount)| Some(format!(", with {what} of {}", amount?))).collect()
}

fn in_words<E: Entry>(lead: &str, entry: &E, car: &Car) -> Option<String> {
    Some(format!("{lead} {} of {}", E::NOUN, entry.describe(car)?))
}

fn changed_entry(seen: &Car, new: &Car) -> Option<&'static str> {
    fn noun<E: Entry>(_: &crate::domain::Entries<E>) -> &'static str {
        E::NOUN
    }
    macro_rules! check {
        ($list:ident) => {
            if seen.$list() != new.$list() {
                return Some(noun(new.$list()));
            }
        };
    }
    each_list!(check);
    None
}
