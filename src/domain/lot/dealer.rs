//! The business, and its terms.

use super::{Label, Money, Rate, YesNo};
use crate::record::{Fields, Merger, NameKey, Versions, Winner, record};
use std::collections::BTreeMap;

record! {
    /// The settings of the whole business, or what differs from them at a location.
    #[derive(Default)]
    pub struct Dealer {
        location: Label,
        name: Label,
        address: Label,
        phone: Label,
        tax_rate: Option<Rate>,
        doc_fee: Option<Money>,
        trade_credit: Option<YesNo>,
        tax_fees: Option<YesNo>,
    }
}

impl Dealer {
    /// What holds at a location: its own settings, and otherwise the business's.
    pub fn at(all: &BTreeMap<NameKey, Self>, location: &Label) -> Self {
        let blank = Self::default();
        let ours = all.get(&NameKey::new(location.as_str())).unwrap_or(&blank);
        let theirs = all.get(&NameKey::new("")).unwrap_or(&blank);
        let mut merger = Merger { winner: Winner::Ours, is_new: false, clashes: Vec::new() };
        Self::merge_fields(Versions { base: &blank, ours, theirs }, &mut merger)
    }
}
