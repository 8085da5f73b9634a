use super::{Day, LotError, Mileage, Money, Total, Vin, Year, tag};
use crate::text;
use ecow::{EcoString, EcoVec};
use rust_decimal::Decimal;
use std::{cmp::Ordering, fmt, str::FromStr};

/// One stay of one car on the lot. Feeds leave out anything, so anything may be unknown.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Car {
    pub year: Option<Year>,
    pub make: Label,
    pub model: Label,
    pub color: Label,
    pub vin: Option<Vin>,
    pub price: Option<Money>,
    pub mileage: Option<Mileage>,
    pub cost: Option<Money>,
    pub stock: Label,
    pub location: Label,
    pub acquired: Option<Day>,
    /// Imported columns that mean nothing here, by header.
    pub extra: EcoVec<(EcoString, EcoString)>,
    pub sale: Option<Box<Sale>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sale {
    pub price: Money,
    pub on: Day,
}

impl Car {
    /// `1998 Ford Mustang, Red (123ABC)`, without what is unknown, and safe to print.
    pub fn title(&self) -> String {
        let year = self.year.map(|year| year.to_string());
        let words = [year.as_deref(), self.make.known(), self.model.known()];
        let mut title = words.into_iter().flatten().collect::<Vec<_>>().join(" ");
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

    pub(super) fn order(&self, other: &Self) -> Ordering {
        fn words(car: &Car) -> [&str; 4] {
            [car.make.as_str(), car.model.as_str(), car.color.as_str(), car.handle().unwrap_or("")]
        }
        self.year.cmp(&other.year).then_with(|| {
            let mut orders =
                words(self).into_iter().zip(words(other)).map(|(a, b)| text::alphabetical(a, b));
            orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
        })
    }

    /// The tags of the VIN and the stock number, where they can tell this car from others.
    pub fn tags(&self) -> [Option<u64>; 2] {
        let vin = self.vin.map(|vin| tag(vin.as_str()));
        let stock = self.stock.known().filter(|stock| !super::matching::is_ruined(stock));
        [vin, stock.map(tag).filter(|&stock| Some(stock) != vin)]
    }

    /// Every known detail as text, for searching.
    fn details(&self) -> impl Iterator<Item = EcoString> {
        fn show(value: Option<impl fmt::Display>) -> EcoString {
            value.map(|value| ecow::eco_format!("{value}")).unwrap_or_default()
        }
        let labels = [&self.make, &self.model, &self.color, &self.stock, &self.location];
        let shown = [show(self.year), show(self.vin), show(self.price)];
        let more = [show(self.mileage), show(self.cost), show(self.acquired)];
        let extra = self.extra.iter().map(|(_, value)| value.clone());
        labels.into_iter().map(|label| label.0.clone()).chain(shown).chain(extra).chain(more)
    }

    /// What differs in `new`, as in `price 900 to 850`.
    pub fn changes_to(&self, new: &Self) -> String {
        const NAMES: [&str; 11] = [
            "make", "model", "color", "stock", "location", "year", "vin", "price", "mileage",
            "cost", "acquired",
        ];
        let own = |car: &Self| Self { extra: EcoVec::new(), ..car.clone() };
        let (old, now) = (own(self), own(new));
        let changes =
            NAMES.iter().zip(old.details().zip(now.details())).filter(|(_, (old, new))| old != new);
        let changes = changes.map(|(name, (old, new))| match old.as_str() {
            "" => format!("{name} {new}"),
            _ => format!("{name} {old} to {new}"),
        });
        let extra = new.extra.iter().filter(|(name, value)| self.extra(name) != Some(value));
        changes.chain(extra.map(|(name, _)| name.to_string())).collect::<Vec<_>>().join(", ")
    }

    /// A hash of everything known, the same for an identical row in a later feed.
    pub fn fingerprint(&self) -> u64 {
        let details: Vec<_> = self.details().collect();
        text::stable_hash(details.join("\0").bytes())
    }

    /// Whether each word is part of a detail other than mileage, cost and date.
    pub fn matches(&self, words: &[EcoString]) -> bool {
        let searched = self.details().take(8 + self.extra.len());
        let details: Vec<_> = searched.map(|detail| text::searchable(&detail)).collect();
        words.iter().all(|word| details.iter().any(|detail| detail.contains(word.as_str())))
    }

    /// Days on the lot, until the sale or else until `today`; unknown if that came first.
    pub fn days(&self, today: Day) -> Option<i64> {
        let until = self.sale.as_ref().map_or(today, |sale| sale.on);
        Some(self.acquired?.days_until(until)).filter(|&days| days >= 0)
    }

    /// The sale price less the cost.
    pub fn gross(&self) -> Option<Decimal> {
        let mut gross = Total::default();
        gross.add_difference(self.sale.as_ref().map(|sale| sale.price), self.cost);
        gross.if_known()
    }

    pub fn sold(self, sale: Sale) -> Self {
        Self { sale: Some(Box::new(sale)), ..self }
    }

    pub fn extra(&self, header: &str) -> Option<&EcoString> {
        self.extra.iter().find(|(name, _)| name == header).map(|(_, value)| value)
    }

    pub fn set_extra(&mut self, header: &EcoString, value: Option<&EcoString>) {
        match (self.extra.iter().position(|(name, _)| name == header), value) {
            (Some(at), Some(value)) => self.extra.make_mut()[at].1 = value.clone(),
            (Some(at), None) => drop(self.extra.remove(at)),
            (None, Some(value)) => self.extra.push((header.clone(), value.clone())),
            (None, None) => {}
        }
    }
}

/// Trimmed text, such as a make or a location. The default is "unknown".
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Label(EcoString);

impl Label {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn known(&self) -> Option<&str> {
        (!self.0.is_empty()).then_some(&self.0)
    }
}

impl FromStr for Label {
    type Err = LotError;

    fn from_str(text: &str) -> Result<Self, LotError> {
        let text = text::trim(text);
        if text.is_empty() || text.contains('\0') {
            Err(LotError::BadLabel)
        } else {
            Ok(Self(text.into()))
        }
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// What identifies a car in a store, through any change to its details.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CarId(u64);

impl CarId {
    /// The id that a car with this tag gets on its first stay. Later stays count up from it.
    pub fn first(tag: u64) -> Self {
        Self(tag & !0xFF)
    }

    pub(super) fn next(self) -> Self {
        Self(self.0.wrapping_add(1))
    }
}

impl FromStr for CarId {
    type Err = LotError;

    fn from_str(text: &str) -> Result<Self, LotError> {
        let id = u64::from_str_radix(text, 16).ok().filter(|_| text.len() == 16);
        id.map(Self).ok_or_else(|| LotError::NotAnId(text.into()))
    }
}

impl fmt::Display for CarId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}
