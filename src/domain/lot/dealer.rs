//! The dealer's settings, for the whole business and for each location.

use super::values::BadValue;
use super::{Amount, Car, Currency, DistanceUnit, FeeKind, Label, Money, Rate, YesNo};
use crate::domain::stored::is_default;
use crate::domain::{Change, Merge, NameKey, OrderedMap, Winner};
use crate::text::dates::Order;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The name of the fee that `Dealer::doc_fee` gives.
pub const DOC_FEE: &str = "doc";

/// The settings of the whole business, or the settings that one location overrides.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Dealer {
    #[serde(skip_serializing_if = "is_default")]
    pub location: Label,
    #[serde(skip_serializing_if = "is_default")]
    pub name: Label,
    #[serde(skip_serializing_if = "is_default")]
    pub address: Label,
    #[serde(skip_serializing_if = "is_default")]
    pub phone: Label,
    pub tax_rate: Option<Rate>,
    pub doc_fee: Option<Money>,
    pub trade_credit: Option<YesNo>,
    pub tax_fees: Option<YesNo>,
    pub dates: Option<Order>,
    /// The currency of every amount on the lot. A location cannot override it.
    pub currency: Option<Currency>,
    /// The unit of a mileage that is typed without a unit. A location cannot override it.
    pub unit: Option<DistanceUnit>,
    pub commission: Option<Rate>,
    pub commission_min: Option<Money>,
    /// The fees charged on every deal, besides the doc fee.
    #[serde(skip_serializing_if = "is_default")]
    pub fees: OrderedMap<Money>,
    /// The kind of each fee whose kind is not the one that its name suggests.
    #[serde(skip_serializing_if = "is_default")]
    pub kinds: OrderedMap<FeeKind>,
}

impl Dealer {
    /// The settings of the whole business, if it has any.
    pub fn business(all: &BTreeMap<NameKey, Self>) -> Option<&Self> {
        all.get(&NameKey::default())
    }

    /// The lot's currency, if one has been set or imported.
    pub fn currency(all: &BTreeMap<NameKey, Self>) -> Option<Currency> {
        Self::business(all)?.currency
    }

    /// The unit of a mileage that is typed without a unit. If no unit is set, the currency may
    /// imply one.
    pub fn usual_unit(all: &BTreeMap<NameKey, Self>) -> Option<DistanceUnit> {
        let set = Self::business(all).and_then(|business| business.unit);
        set.or_else(|| Self::currency(all).unwrap_or_default().implied_unit())
    }

    /// Refuses the currency of a typed amount, unless the lot shows its own amounts in it.
    pub fn check_currency(all: &BTreeMap<NameKey, Self>, typed: Currency) -> Result<(), BadValue> {
        let lot = Self::currency(all);
        let shown = lot.unwrap_or_default();
        match (shown.reconciled(typed), lot) {
            (Some(both), _) if both == shown => Ok(()),
            (None, Some(lot)) => {
                Err(BadValue::OtherCurrency { typed: typed.to_string(), lot: lot.to_string() })
            }
            // `9 USD` and `9 CAD` both fit `$`, so refuse both until the lot has a currency code.
            _ => {
                Err(BadValue::NoCurrency { typed: typed.to_string(), code: typed.likeliest_code() })
            }
        }
    }

    /// The settings in force at a location: the business's, overridden by the location's own.
    pub fn at(all: &BTreeMap<NameKey, Self>, location: &Label) -> Self {
        let blank = Self::default();
        let business = Self::business(all).unwrap_or(&blank);
        let Some(own) = location.known().and_then(|name| all.get(&NameKey::new(name))) else {
            return business.clone();
        };
        let merged = Merge::new(Winner::Ours).fields(Change { seen: &blank, new: own }, business);
        merged.expect("settings read back as they are written")
    }

    pub fn standing_fees(&self) -> impl Iterator<Item = (&str, Money)> {
        let others = self.fees.iter().map(|(name, fee)| (name.as_str(), *fee));
        let all = self.doc_fee.map(|fee| (DOC_FEE, fee)).into_iter().chain(others);
        all.filter(|(_, fee)| fee.asked().is_some())
    }

    pub fn kind_of(&self, fee: &str) -> FeeKind {
        let set = self.kinds.spelling(fee).and_then(|name| self.kinds.get(&name).copied());
        set.unwrap_or_else(|| FeeKind::usual_for(fee))
    }

    /// The sum of the standing fees that the dealer keeps, which is all but the government's.
    pub fn own_fees(&self) -> Amount {
        let own =
            self.standing_fees().filter(|(name, _)| self.kind_of(name) != FeeKind::Government);
        own.map(|(_, fee)| Amount::from(fee)).sum()
    }
}

/// The prices that the public may be shown, which include the dealer's own fees.
pub struct Advertised(BTreeMap<NameKey, Amount>);

impl Advertised {
    pub fn new(all: &BTreeMap<NameKey, Dealer>) -> Self {
        let fees = |own: &Dealer| Dealer::at(all, &own.location).own_fees();
        Self(all.iter().map(|(key, own)| (key.clone(), fees(own))).collect())
    }

    pub fn price(&self, car: &Car) -> Option<Amount> {
        let own = self.0.get(&NameKey::new(car.location.as_str()));
        let fees = own.or(self.0.get(&NameKey::default())).copied().unwrap_or_default();
        Some(fees + car.price?.into())
    }
}
