//! The business, and its terms.

use super::{Label, Money, Rate, YesNo};
use crate::domain::stored::is_default;
use crate::domain::{Change, Merge, NameKey, Winner};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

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
}
