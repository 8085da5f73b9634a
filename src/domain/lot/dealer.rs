//! The business, and its terms.

use super::{Amount, Car, FeeKind, Label, Money, Rate, YesNo};
use crate::domain::stored::is_default;
use crate::domain::{Change, Merge, NameKey, OrderedMap, Winner};
use crate::text::dates::Order;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The name of the fee that `Dealer::doc_fee` gives.
pub const DOC_FEE: &str = "doc";

/// The settings of the whole business, or what differs from them at a location.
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
    pub commission: Option<Rate>,
    pub commission_min: Option<Money>,
    /// Those on every deal, besides the doc fee.
    #[serde(skip_serializing_if = "is_default")]
    pub fees: OrderedMap<Money>,
    /// Of the fees that are not what their names suggest.
    #[serde(skip_serializing_if = "is_default")]
    pub kinds: OrderedMap<FeeKind>,
}

impl Dealer {
    /// What holds at a location: its own settings, and otherwise the business's.
    pub fn at(all: &BTreeMap<NameKey, Self>, location: &Label) -> Self {
        let blank = Self::default();
        let business = all.get(&NameKey::default()).unwrap_or(&blank);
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

    /// What every buyer pays the dealer beyond a car's price.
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
