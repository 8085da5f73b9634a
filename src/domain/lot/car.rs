//! Methods of `Car` that name it, search it, and derive values from its fields.

use super::field::each_list;
use super::{Amount, Car, Day, Entry, Field, Hold, OnAccount, PartyRole, Sale, Transfer, Vin, tag};
use crate::domain::{Entries, Facts, Id, IdGenerator};
use crate::text;
use ecow::EcoString;
use std::cmp::Ordering;

/// The customer id of an entry's party, if that party is a holder. `None` for any other role.
pub(super) fn holder_of(entry: &impl OnAccount) -> Option<Id> {
    Some(entry.party()).filter(|party| party.role == PartyRole::Holder).map(|party| party.id)
}

impl Car {
    /// The year, make and model, as in `1998 Ford Mustang`. Unknown parts are left out.
    pub fn name(&self) -> String {
        let year = self.year.map(|year| year.to_string());
        let words = [year.as_deref(), self.make.known(), self.model.known()];
        words.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    /// The car's name for a message, as in `1998 Ford Mustang, Red (123ABC)`. Unknown parts are
    /// left out. It is safe to print.
    pub fn title(&self) -> String {
        let mut title = self.name();
        if title.is_empty() {
            title += "Unknown car";
        }
        if let Some(color) = self.color.known() {
            title += &format!(", {color}");
        }
        match (self.vin, self.stock.known()) {
            (Some(vin), _) => title += &format!(" ({vin})"),
            (None, Some(stock)) => title += &format!(" (stock {stock})"),
            (None, None) => {}
        }
        text::visible(&title).into_owned()
    }

    /// The VIN, or else the stock number: what a person would type to mean this car.
    pub fn handle(&self) -> Option<&str> {
        self.vin.as_ref().map(Vin::as_str).or(self.stock.known())
    }

    pub fn has_vin(&self, vin: &Vin) -> bool {
        self.vin.is_some_and(|own| own.matches(vin))
    }

    pub fn has_stock(&self, stock: &str) -> bool {
        self.stock.known().is_some_and(|own| own.eq_ignore_ascii_case(stock.trim()))
    }

    /// Compares cars by year, make, model, color and VIN.
    pub fn order(&self, other: &Self) -> Ordering {
        let by = |word: fn(&Self) -> &str| text::alphabetical(word(self), word(other));
        (self.year.cmp(&other.year))
            .then_with(|| by(|car| car.make.as_str()))
            .then_with(|| by(|car| car.model.as_str()))
            .then_with(|| by(|car| car.color.as_str()))
            .then_with(|| by(|car| car.handle().unwrap_or("")))
    }

    /// The tags of the VIN and of the stock number. The second is `None` if it equals the first, or
    /// if a spreadsheet has rounded the stock number so that it identifies nothing.
    pub fn tags(&self) -> [Option<u64>; 2] {
        let vin = self.vin.as_ref().map(super::Vin::tag);
        let stock =
            self.stock.known().filter(|stock| !super::matching::is_scientific_notation(stock));
        [vin, stock.map(tag).filter(|&stock| Some(stock) != vin)]
    }

    /// Hashes a feed's row, so that an identical row in a later feed can be recognised. Stored
    /// stock numbers were made from this hash, so the list of fields must never change.
    pub fn fingerprint(&self) -> u64 {
        use Field::*;
        let before = [Make, Model, Color, Stock, Location, Year, Vin, Price];
        let mut details = before.map(|field| field.text(self)).to_vec();
        details.extend(self.extra.iter().map(|(_, value)| value.clone()));
        details.extend([Mileage, Cost, Acquired].map(|field| field.text(self)));
        text::stable_hash(details.join("\0").bytes())
    }

    /// Whether each word is part of a field that is searched, or of an imported column.
    pub fn matches(&self, words: &[EcoString]) -> bool {
        let extra = self.extra.iter().map(|(_, value)| text::searchable(value));
        let details: Vec<_> = self.searched_fields().chain(extra).collect();
        words.iter().all(|word| details.iter().any(|detail| detail.contains(word.as_str())))
    }

    /// Whether each word is part of the buyers' names or phone. For an unsold car, the holder's
    /// name is searched instead.
    pub fn has_customer(&self, words: &[EcoString]) -> bool {
        let names = match (&self.sale, self.hold()) {
            (Some(sale), _) => format!("{} {} {}", sale.buyer, sale.co_buyer, sale.phone),
            (_, Some(hold)) => hold.name.to_string(),
            _ => return false,
        };
        let names = text::searchable(&names);
        words.iter().all(|word| names.contains(word.as_str()))
    }

    fn searched_fields(&self) -> impl Iterator<Item = EcoString> {
        let searched = Field::ALL.iter().filter(|field| field.about().is_searched);
        searched.map(|field| text::searchable(&field.text(self)))
    }

    /// Shows where a search matched in an imported column. Returns the column's header and the
    /// whole word that contains `word`, or `None` if one of the car's searched fields matches.
    pub fn imported_match(&self, word: &str) -> Option<(&str, &str)> {
        if self.searched_fields().any(|detail| detail.contains(word)) {
            return None;
        }
        let holds = |part: &&str| text::searchable(part).contains(word);
        let (name, value) = self.extra.iter().find(|(_, value)| holds(&value.as_str()))?;
        Some((name, value.split_whitespace().find(holds).unwrap_or(value)))
    }

    /// Days on the lot, until the sale or else until `today`. `None` if the day of acquisition is
    /// unknown, or is after that day.
    pub fn days(&self, today: Day) -> Option<i64> {
        self.days_until(self.sale.as_ref().map_or(today, |sale| sale.on))
    }

    pub fn days_until(&self, day: Day) -> Option<i64> {
        Some(self.acquired?.days_until(day)).filter(|&days| days >= 0)
    }

    /// The gross profit of the current sale. `None` if the car is unsold or has no cost.
    pub fn gross(&self) -> Option<Amount> {
        self.gross_of(self.sale.as_ref()?)
    }

    /// Whether the car has a sale, current or cancelled, or a hold or a payment.
    pub fn has_dealings(&self) -> bool {
        self.sales().next().is_some() || self.hold.is_some() || !self.payments().is_empty()
    }

    /// The stock number, or else the VIN.
    pub fn short_handle(&self) -> Option<&str> {
        self.stock.known().or(self.handle())
    }

    pub fn sold(self, sale: Sale) -> Self {
        Self { sale: Some(Box::new(sale)), ..self }
    }

    pub fn hold(&self) -> Option<&Hold> {
        self.hold.as_deref()
    }

    pub fn spent(&self) -> Amount {
        self.expenses().iter().map(|expense| expense.amount).sum()
    }

    pub fn traded_for(&self) -> Option<&str> {
        self.papers.as_ref()?.traded_for.known()
    }

    /// Records a transfer away from the car's current location. Call it before changing `location`.
    pub fn leave(&mut self, on: Day, ids: &mut IdGenerator) {
        let transfer =
            Transfer { id: ids.after(self.latest_id()), on, from: self.location.clone() };
        self.change_papers(|papers| papers.moves.put(transfer));
    }

    /// The customers named by the car's sales, its hold and its returned trade-ins.
    pub(super) fn customers_in_deals(&self) -> impl Iterator<Item = Id> {
        let buyers = self.sales().flat_map(|sale| [sale.customer, sale.co_customer, sale.holder]);
        let returned = self.cancellations().iter().filter_map(|it| it.trade_in.as_deref());
        let returned: Vec<_> = returned.flat_map(Self::customers).collect();
        buyers.flatten().chain(self.hold().map(|hold| hold.customer)).chain(returned)
    }

    /// Every customer that the car names, repeated once for each mention.
    pub fn customers(&self) -> impl Iterator<Item = Id> {
        let payers = self.payments().iter().filter_map(holder_of);
        self.customers_in_deals()
            .chain(payers)
            .chain(self.adjustments().iter().filter_map(holder_of))
    }

    /// The noun, the id and the description of each entry, in the order of the lists.
    pub fn described_entries(&self) -> Vec<(&'static str, Id, String)> {
        fn describe<E: Entry>(list: &Entries<E>, car: &Car) -> Vec<(&'static str, Id, String)> {
            list.iter().filter_map(|it| Some((E::NOUN, it.id(), it.describe(car)?))).collect()
        }
        let mut all = Vec::new();
        macro_rules! add {
            ($list:ident) => {
                all.extend(describe(self.$list(), self))
            };
        }
        each_list!(add);
        all
    }

    pub fn facts(&self) -> Facts {
        if self.papers.is_none() {
            return Facts::of(self);
        }
        let bare =
            Self { sale: self.sale.clone(), hold: self.hold.clone(), ..self.as_it_arrived() };
        let mut facts = Facts::of(&bare);
        for (noun, id, text) in self.described_entries() {
            facts.push_keyed(ecow::eco_format!("{noun}s.{id}"), noun.into(), text.into());
        }
        facts
    }

    /// Describes how `new` differs, as in `price 900 to 850`. The result is safe to print.
    pub fn changes_to(&self, new: &Self) -> String {
        self.facts().changes_to(new.facts())
    }
}
