//! A sale, with the terms of its day.

use super::{Day, Label, Money, Rate, Vin, YesNo};
use crate::domain::stored::is_default;
use crate::domain::{Id, Terms};
use serde::{Deserialize, Serialize};

/// Its keys are stored among those of its car.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sale {
    #[serde(rename = "sold_for")]
    pub price: Money,
    #[serde(rename = "sold_on")]
    pub on: Day,
    /// Tells it from a later sale of the same stay. An imported sale has none.
    #[serde(rename = "sale_id")]
    pub id: Option<Id>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub buyer: Label,
    #[serde(rename = "buyer_address", default, skip_serializing_if = "is_default")]
    pub address: Label,
    #[serde(rename = "buyer_phone", default, skip_serializing_if = "is_default")]
    pub phone: Label,
    #[serde(default, skip_serializing_if = "is_default")]
    pub salesperson: Label,
    #[serde(default, skip_serializing_if = "is_default")]
    pub fees: Terms<Money>,
    pub tax: Option<Money>,
    /// None where the tax was given as an amount.
    pub tax_rate: Option<Rate>,
    pub trade_credit: Option<YesNo>,
    pub tax_fees: Option<YesNo>,
    pub trade_vin: Option<Vin>,
    /// The stay that the trade-in began.
    pub trade_id: Option<Id>,
    pub allowance: Option<Money>,
    pub payoff: Option<Money>,
    pub deposit: Option<Money>,
    pub down: Option<Money>,
}

impl Sale {
    pub fn new(price: Money, on: Day) -> Self {
        Self { price, on, ..Self::default() }
    }

    /// `$900 on 2026-06-01 to Ann`.
    pub fn describe(&self) -> String {
        let buyer = self.buyer.known().map(|buyer| format!(" to {buyer}"));
        format!("${} on {}{}", self.price, self.on, buyer.unwrap_or_default())
    }
}
