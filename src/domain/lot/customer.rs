//! The people whom sales and holds name.
//!
//! A sale, a hold or a payment names an account: the customer's name, with `#2` after it for the
//! second who has that name. An account needs a record only once there is more to keep than the name.

use super::{Amount, Car, Day, Label, Lot, LotError, Party, Role};
use crate::domain::NameKey;
use crate::domain::stored::is_default;
use crate::text;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Customer {
    #[serde(skip_serializing_if = "is_default")]
    pub name: Label,
    /// If that is not the name.
    #[serde(skip_serializing_if = "is_default")]
    pub account: Label,
    #[serde(skip_serializing_if = "is_default")]
    pub phone: Label,
    #[serde(skip_serializing_if = "is_default")]
    pub address: Label,
    #[serde(skip_serializing_if = "is_default")]
    pub email: Label,
    /// The account that this one has become. Past deals keep the name that is on their bills.
    #[serde(skip_serializing_if = "is_default")]
    pub renamed_to: Label,
}

/// The last ten, so that a country's code makes no difference.
fn digits(phone: &Label) -> Vec<char> {
    phone.as_str().chars().rev().filter(char::is_ascii_digit).take(10).collect()
}

impl Customer {
    pub fn named(name: Label) -> Self {
        Self { name, ..Self::default() }
    }

    pub fn account(&self) -> &Label {
        self.account.or(&self.name)
    }

    pub fn key(&self) -> NameKey {
        NameKey::new(self.account().as_str())
    }

    /// Whether the name alone says it all.
    pub fn is_bare(&self) -> bool {
        *self == Self::named(self.name.clone())
    }

    fn has_phone(&self, phone: &Label) -> bool {
        let [own, other] = [&self.phone, phone].map(digits);
        // Either may lack its area code.
        let is_long = own.len().min(other.len()) >= 7;
        !own.is_empty()
            && (own == other || (is_long && own.iter().zip(&other).all(|(a, b)| a == b)))
    }

    /// Whether a phone or an address says that they are one person, or two.
    pub(super) fn agrees_with(&self, other: &Self) -> Option<bool> {
        let phones =
            self.phone.known().and(other.phone.known()).map(|_| self.has_phone(&other.phone));
        let addresses = self.address.known().zip(other.address.known());
        phones.max(addresses.map(|(own, other)| text::same_name(own, other)))
    }

    /// With the other's details where its own are unknown.
    fn completed_by(mut self, other: &Self) -> Self {
        self.phone = self.phone.or(&other.phone).clone();
        self.address = self.address.or(&other.address).clone();
        self.email = self.email.or(&other.email).clone();
        self
    }

    /// With those details that the other has.
    pub(super) fn updated_by(&self, other: &Self) -> Self {
        let Self { phone, address, email, .. } = other.clone().completed_by(self);
        Self { phone, address, email, ..self.clone() }
    }

    /// Whether this is their name, their account or their phone.
    pub fn answers_to(&self, word: &Label) -> bool {
        let is = |own: &Label, word: &str| text::same_name(own.as_str(), word);
        let account = word.as_str().strip_suffix(" #1").unwrap_or(word.as_str());
        let is_number = !word.as_str().contains(char::is_alphabetic);
        is(&self.name, word.as_str())
            || is(self.account(), account)
            || (is_number && self.has_phone(word))
    }

    /// Whether each word is part of their details.
    pub fn resembles(&self, words: &Label) -> bool {
        let details = text::searchable(&self.describe());
        words
            .as_str()
            .split_whitespace()
            .all(|word| details.contains(text::searchable(word).as_str()))
    }

    /// What stands for them alone, whoever shares their name.
    pub fn numbered(&self) -> String {
        self.account.known().map_or_else(|| format!("{} #1", self.name), String::from)
    }

    /// `Ann Lee #2 (555-0100, 12 Main St)`; safe to print.
    pub fn describe(&self) -> String {
        let details: Vec<_> =
            [&self.phone, &self.address].into_iter().filter_map(Label::known).collect();
        let details =
            if details.is_empty() { String::new() } else { format!(" ({})", details.join(", ")) };
        text::visible(&format!("{}{details}", self.account())).into_owned()
    }
}

#[derive(Clone, Copy)]
pub struct Customers<'a>(pub &'a BTreeMap<NameKey, Customer>);

impl<'a> Customers<'a> {
    /// The account that one has become, and its record if it has one.
    pub fn resolve(self, account: &Label) -> (NameKey, Option<&'a Customer>) {
        let mut key = NameKey::new(account.as_str());
        // Two people who rename at once can make a circle.
        for _ in 0..100 {
            match self.0.get(&key).and_then(|record| record.renamed_to.known()) {
                Some(next) => key = NameKey::new(next),
                None => break,
            }
        }
        let record = self.0.get(&key);
        (key, record)
    }

    pub fn are_same(self, one: &Label, other: &Label) -> bool {
        self.resolve(one).0 == self.resolve(other).0
    }

    /// A lender or a lienholder has none.
    fn record_of(self, party: Party) -> Option<&'a Customer> {
        (party.role == Role::Customer).then(|| self.resolve(party.account).1).flatten()
    }

    /// What a party is called now.
    pub fn name_of(self, party: Party<'a>) -> Option<&'a str> {
        self.record_of(party).map_or(party.account, |record| &record.name).known()
    }

    /// Whether a name means one of a car's parties.
    pub fn is_called(self, car: &Car, party: Party, name: &Label) -> bool {
        let is = |other: &Label| text::same_name(other.as_str(), name.as_str());
        let mut sales = car.sales().filter(|sale| sale.party(Role::Customer) == party);
        let record = self.record_of(party);
        text::same_name(
            party.name().trim_start_matches("the "),
            name.as_str().trim_start_matches("the "),
        ) || record.is_some_and(|record| record.answers_to(name))
            || sales.any(|sale| is(&sale.buyer))
    }

    /// The customer whom a name, a phone and an address stand for: one on file, or else a new one.
    /// `Ann Lee #1` is the first of that name, whoever else has it.
    pub fn identify(self, given: &Customer) -> Result<Customer, LotError> {
        let Some(name) = given.name.known() else { return Ok(given.clone()) };
        let numbered = name.strip_suffix(" #1").map(NameKey::new).and_then(|key| self.0.get(&key));
        let numbered =
            numbered.or(self.0.get(&given.key()).filter(|it| it.account.known().is_some()));
        if let Some(record) = numbered.and_then(|record| self.resolve(record.account()).1) {
            return Ok(record.updated_by(given));
        }
        let mut new = Customer { account: Label::default(), ..given.clone() };
        let mut namesakes = Vec::new();
        for number in 2.. {
            let Some(record) = self.0.get(&new.key()) else { break };
            namesakes.extend(record.renamed_to.known().is_none().then_some(record));
            new.account = format!("{name} #{number}").parse()?;
        }
        let same = namesakes.iter().copied().find(|record| record.agrees_with(given) == Some(true));
        namesakes.retain(|record| record.agrees_with(given).is_none());
        match (same, &namesakes[..]) {
            (Some(record), _) | (None, &[record]) => Ok(record.updated_by(given)),
            (None, []) => Ok(new),
            (None, several) => Err(LotError::namesakes(name, several.iter().copied())),
        }
    }
}

/// A customer with all that the lot knows of them.
#[derive(Default)]
pub struct Client<'a> {
    pub details: Customer,
    pub dealings: Vec<Dealing<'a>>,
    /// Above zero, they owe the dealer.
    pub balance: Amount,
}

impl Client<'_> {
    /// Those that they have bought, or that are held for them.
    pub fn cars(&self) -> usize {
        self.dealings.iter().filter(|it| matches!(it.part, "bought" | "co-buyer" | "held")).count()
    }
}

pub struct Dealing<'a> {
    pub car: &'a Car,
    /// `bought`, `co-buyer`, `held`, `cancelled`, or `paid` where there is only a payment.
    pub part: &'static str,
    pub on: Option<Day>,
    pub balance: Amount,
}

impl Lot {
    /// Everyone who is on file or in a deal, by account.
    pub fn clients<'a>(&'a self, customers: Customers) -> BTreeMap<NameKey, Client<'a>> {
        let mut clients = foldhash::HashMap::<NameKey, Client>::default();
        let mut enter = |account: &Label, details: Customer, dealing: Dealing<'a>| {
            if account.known().is_none() {
                return;
            }
            let client = clients.entry(customers.resolve(account).0).or_default();
            client.balance += dealing.balance;
            let same =
                client.dealings.last_mut().filter(|last| std::ptr::eq(last.car, dealing.car));
            match same {
                Some(last) if dealing.part == "paid" => last.balance += dealing.balance,
                Some(last) => *last = dealing,
                None => client.dealings.push(dealing),
            }
            // The latest details stand, and the first spelling of the name.
            client.details = client.details.updated_by(&details);
            client.details.name = client.details.name.or(&details.name).clone();
        };
        for (_, car) in self.all().filter(|(_, car)| car.has_dealings()) {
            let dealing = |part, on| Dealing { car, part, on, balance: Amount::ZERO };
            let standing = car.cancellations().len();
            for (index, sale) in car.sales().enumerate() {
                let [part, joint] =
                    if index == standing { ["bought", "co-buyer"] } else { ["cancelled"; 2] };
                let details = Customer {
                    phone: sale.phone.clone(),
                    address: sale.address.clone(),
                    ..Customer::named(sale.buyer.clone())
                };
                enter(sale.party(Role::Customer).account, details, dealing(part, Some(sale.on)));
                let co_buyer = Customer::named(sale.co_buyer.clone());
                enter(sale.co_customer.or(&sale.co_buyer), co_buyer, dealing(joint, Some(sale.on)));
            }
            if let Some(hold) = car.hold().filter(|_| car.sale.is_none()) {
                enter(
                    hold.party().account,
                    Customer::named(hold.name.clone()),
                    dealing("held", None),
                );
            }
            for it in car.balances().into_iter().filter(|it| it.party.role == Role::Customer) {
                let paid = Dealing { balance: it.amount, ..dealing("paid", it.since.known()) };
                enter(it.party.account, Customer::named(it.party.account.clone()), paid);
            }
        }
        for (key, record) in customers.0.iter().filter(|(_, it)| it.renamed_to.known().is_none()) {
            clients.entry(key.clone()).or_default().details = record.clone();
        }
        clients.into_iter().collect()
    }
}
