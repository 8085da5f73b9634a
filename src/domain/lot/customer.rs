//! Customers: the people whom sales and holds name. Each has an id, so renaming a customer changes
//! only one record.

use super::census::Census;
use super::{Label, LotError};
use crate::domain::stored::{is_default, parse_number};
use crate::domain::{Id, IdGenerator, Names};
use crate::text;
use ecow::EcoString;
use serde::{Deserialize, Serialize};
use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Customer {
    pub id: Id,
    #[serde(skip_serializing_if = "is_default")]
    pub name: Label,
    /// Tells namesakes apart: `Ann Lee #2` has 2.
    #[serde(skip_serializing_if = "is_first", deserialize_with = "parse_number")]
    pub namesake: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub phone: Label,
    #[serde(skip_serializing_if = "is_default")]
    pub address: Label,
    #[serde(skip_serializing_if = "is_default")]
    pub email: Label,
    /// Set if this record turned out to be a duplicate of another customer. Its deals and payments
    /// then count for that customer.
    pub joined_to: Option<Id>,
}

fn is_first(namesake: &u32) -> bool {
    *namesake == 1
}

impl Default for Customer {
    fn default() -> Self {
        let [name, phone, address, email] = Default::default();
        Self { id: Id::FIRST, name, namesake: 1, phone, address, email, joined_to: None }
    }
}

/// The last ten digits of a phone number in reverse order. Taking ten drops any country code.
fn digits(phone: &Label) -> EcoString {
    phone.as_str().chars().rev().filter(char::is_ascii_digit).take(10).collect()
}

/// The length of a phone number without its area code.
const LOCAL_DIGITS: usize = 7;

/// A key that is the same for every spelling of a phone number: its last seven digits, reversed.
/// `None` if the text has no digits.
pub fn phone_key(phone: &Label) -> Option<EcoString> {
    let digits = digits(phone);
    Some(digits[..digits.len().min(LOCAL_DIGITS)].into()).filter(|key: &EcoString| !key.is_empty())
}

/// Splits `Ann Lee #2` into `Ann Lee` and 2.
pub fn split_number(name: &str) -> Option<(&str, u32)> {
    let (name, number) = name.rsplit_once(" #")?;
    Some((name, number.parse().ok()?))
}

impl Customer {
    pub fn named(name: Label) -> Self {
        Self { name, ..Self::default() }
    }

    /// Whether nothing is known but the name.
    pub fn is_bare(&self) -> bool {
        self.details().iter().all(|detail| detail.known().is_none())
    }

    fn details(&self) -> [&Label; 3] {
        [&self.phone, &self.address, &self.email]
    }

    fn has_phone(&self, phone: &Label) -> bool {
        let [own, other] = [&self.phone, phone].map(digits);
        // Either number may lack its area code.
        let shared = own.len().min(other.len());
        shared > 0 && (own == other || (shared >= LOCAL_DIGITS && own[..shared] == other[..shared]))
    }

    /// Whether the two customers have the same phone, address or email. `None` if none of these is
    /// known for both.
    pub fn agrees_with(&self, other: &Self) -> Option<bool> {
        let pairs = self.details().into_iter().zip(other.details());
        let known = pairs.filter_map(|(own, other)| own.known().zip(other.known()));
        let agrees = known.map(|(own, other)| text::same_name(own, other)).max()?;
        Some(agrees || self.has_phone(&other.phone))
    }

    /// A copy in which each phone, address or email that `other` has replaces this customer's.
    pub fn updated_by(&self, other: &Self) -> Self {
        Self {
            phone: other.phone.or(&self.phone).clone(),
            address: other.address.or(&self.address).clone(),
            email: other.email.or(&self.email).clone(),
            ..self.clone()
        }
    }

    /// Whether `word` is the customer's name, with or without its `#` number, or their phone.
    pub fn answers_to(&self, word: &Label) -> bool {
        let is_name = |name: &str| text::same_name(self.name.as_str(), name);
        let is_number = !word.as_str().contains(char::is_alphabetic);
        is_name(word.as_str())
            || split_number(word.as_str()).is_some_and(|it| is_name(it.0) && it.1 == self.namesake)
            || (is_number && self.has_phone(word))
    }

    /// Whether each word is part of the customer's name, phone or address.
    pub fn resembles(&self, words: &Label) -> bool {
        let details = text::searchable(&self.describe());
        words
            .as_str()
            .split_whitespace()
            .all(|word| details.contains(text::searchable(word).as_str()))
    }

    /// The name with its number, as in `Ann Lee #1`, which tells the customer from any namesake.
    pub fn numbered(&self) -> String {
        format!("{} #{}", self.name, self.namesake)
    }

    /// The name, with its number unless that is 1.
    pub fn title(&self) -> String {
        if self.namesake == 1 { self.name.to_string() } else { self.numbered() }
    }

    /// `Ann Lee #2 (555-0100, 12 Main St)`; safe to print.
    pub fn describe(&self) -> String {
        self.describe_as(&self.title())
    }

    pub(super) fn describe_as(&self, title: &str) -> String {
        let details: Vec<_> =
            [&self.phone, &self.address].into_iter().filter_map(Label::known).collect();
        let details =
            if details.is_empty() { String::new() } else { format!(" ({})", details.join(", ")) };
        text::visible(&format!("{title}{details}")).into_owned()
    }

    fn name_key(&self) -> Option<(EcoString, u32, Id)> {
        self.joined_to.is_none().then(|| (text::fold(self.name.as_str()), self.namesake, self.id))
    }

    fn phone_key(&self) -> Option<(EcoString, Id)> {
        Some((phone_key(&self.phone).filter(|_| self.joined_to.is_none())?, self.id))
    }

    fn listed_name(&self) -> Option<&str> {
        self.name.known().filter(|_| self.joined_to.is_none())
    }
}

#[derive(Clone, Debug, Default)]
pub struct Customers {
    records: BTreeMap<Id, Arc<Customer>>,
    by_name: Census<(EcoString, u32, Id)>,
    by_phone: Census<(EcoString, Id)>,
    /// The customers to whom others have been joined.
    targets: Census<Id>,
    names: OnceCell<Names>,
}

/// The most joins that `resolve` follows. No real chain is this long, but a hand-edited store may
/// have a cycle.
const LONGEST_CHAIN: usize = 1000;

impl Customers {
    pub fn get(&self, id: Id) -> Option<&Arc<Customer>> {
        self.records.get(&id)
    }

    /// Every record, in the order of their ids.
    pub fn all(&self) -> impl Iterator<Item = &Customer> {
        self.records.values().map(Arc::as_ref)
    }

    /// Sets a customer, or removes the record if `new` is `None`. Returns the previous version.
    pub fn put(&mut self, id: Id, new: Option<Arc<Customer>>) -> Option<Arc<Customer>> {
        let old = match &new {
            Some(new) => self.records.insert(id, new.clone()),
            None => self.records.remove(&id),
        };
        let both = [old.as_deref(), new.as_deref()];
        self.by_name.update(both, Customer::name_key);
        self.by_phone.update(both, Customer::phone_key);
        self.targets.update(both, |customer| customer.joined_to);
        super::census::update_names(&mut self.names, both, Customer::listed_name);
        old
    }

    /// The customer that an id stands for, following any joins.
    pub fn resolve(&self, id: Id) -> Option<&Customer> {
        let chain = std::iter::successors(self.get(id), |customer| self.get(customer.joined_to?));
        chain.take(LONGEST_CHAIN).last().map(Arc::as_ref)
    }

    pub fn are_same(&self, one: Id, other: Id) -> bool {
        let [one, other] = [one, other].map(|id| self.resolve(id).map_or(id, |it| it.id));
        one == other
    }

    pub(super) fn is_join_target(&self, id: Id) -> bool {
        self.targets.get(self.all(), |customer| customer.joined_to).contains_key(&id)
    }

    /// The customers with this name, in the order of their `namesake` numbers.
    pub fn namesakes(&self, name: &str) -> impl DoubleEndedIterator<Item = &Customer> {
        let name = text::fold(name);
        let all = (name.clone(), 0, Id::FIRST)..=(name, u32::MAX, Id::LAST);
        let keys = self.by_name.get(self.all(), Customer::name_key).range(all);
        keys.filter_map(|((.., id), _)| self.get(*id).map(Arc::as_ref))
    }

    /// The customer whom a name such as `Ann Lee #2` stands for.
    pub fn numbered(&self, name: &str) -> Option<&Customer> {
        let (name, number) = split_number(name)?;
        self.namesakes(name).find(|customer| customer.namesake == number)
    }

    /// Everyone who answers to a name, a name with its number, or a phone.
    pub fn called(&self, word: &Label) -> Vec<&Customer> {
        let mut found: Vec<_> = self.namesakes(word.as_str()).collect();
        found.extend(self.numbered(word.as_str()));
        if let Some(key) = phone_key(word).filter(|_| found.is_empty()) {
            let phones = self.by_phone.get(self.all(), Customer::phone_key);
            let keys = phones.range((key.clone(), Id::FIRST)..=(key, Id::LAST));
            let owners = keys.filter_map(|((_, id), _)| self.get(*id).map(Arc::as_ref));
            found.extend(owners.filter(|customer| customer.answers_to(word)));
        }
        found
    }

    pub fn names(&self) -> &Names {
        self.names.get_or_init(|| self.all().filter_map(Customer::listed_name).collect())
    }

    /// The number that the next customer of this name gets.
    pub fn next_namesake(&self, name: &str) -> u32 {
        self.namesakes(name).next_back().map_or(1, |last| last.namesake.saturating_add(1))
    }

    /// The record for someone who is not on file yet, numbered after their namesakes.
    pub fn newcomer(&self, given: Customer, ids: &mut IdGenerator) -> Customer {
        let namesake = self.next_namesake(given.name.as_str());
        Customer { id: ids.after(Id::FIRST), namesake, ..given }
    }

    /// Finds the customer on file whom the name and details in `given` describe. Returns `None` for
    /// a new customer, and an error if the user must choose among namesakes.
    pub fn identify(&self, given: &Customer) -> Result<Option<&Customer>, LotError> {
        let name = given.name.as_str();
        if let Some((plain, _)) = split_number(name)
            && self.namesakes(name).next().is_none()
            && self.namesakes(plain).next().is_some()
        {
            let unknown = || LotError::namesakes(name, self.namesakes(plain));
            return self.numbered(name).map(Some).ok_or_else(unknown);
        }
        let those = |agreement| {
            let namesakes = self.namesakes(name);
            namesakes.filter(|it| it.agrees_with(given) == agreement).collect::<Vec<_>>()
        };
        match (&those(Some(true))[..], &those(None)[..]) {
            ([only], _) => Ok(Some(only)),
            ([], [only]) if given.is_bare() => Ok(Some(only)),
            ([], []) => Ok(None),
            ([], several) | (several, _) => Err(LotError::namesakes(name, several.iter().copied())),
        }
    }
}

impl LotError {
    pub fn namesakes<'a>(name: &str, customers: impl Iterator<Item = &'a Customer>) -> Self {
        let describe = |it: &Customer| (it.numbered(), it.describe_as(&it.numbered()));
        let (numbered, descriptions) = customers.map(describe).unzip();
        Self::Namesakes { name: name.into(), numbered, descriptions }
    }
}
