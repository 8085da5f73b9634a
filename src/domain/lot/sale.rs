//! A sale, with the terms of its day.

use super::{Day, FeeKind, Label, Money, Months, Rate, Vin, YesNo};
use crate::domain::stored::is_default;
use crate::domain::{Id, OrderedMap};
use ecow::EcoString;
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
    /// The buyer's account, if that is not their name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub customer: Label,
    #[serde(rename = "buyer_address", default, skip_serializing_if = "is_default")]
    pub address: Label,
    #[serde(rename = "buyer_phone", default, skip_serializing_if = "is_default")]
    pub phone: Label,
    #[serde(default, skip_serializing_if = "is_default")]
    pub co_buyer: Label,
    #[serde(default, skip_serializing_if = "is_default")]
    pub co_customer: Label,
    #[serde(default, skip_serializing_if = "is_default")]
    pub salesperson: Label,
    pub commission: Option<Rate>,
    pub commission_min: Option<Money>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub fees: OrderedMap<Money>,
    /// Of the fees that are not plainly the dealer's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fee_kinds: OrderedMap<FeeKind>,
    pub tax: Option<Money>,
    /// None where the tax was given as an amount.
    pub tax_rate: Option<Rate>,
    /// Why no tax is due.
    #[serde(default, skip_serializing_if = "is_default")]
    pub exempt: Label,
    pub trade_credit: Option<YesNo>,
    pub tax_fees: Option<YesNo>,
    pub trade_vin: Option<Vin>,
    /// The stay that the trade-in began.
    pub trade_id: Option<Id>,
    pub allowance: Option<Money>,
    /// The trade-in's actual cash value, if that is not the allowance.
    pub acv: Option<Money>,
    pub payoff: Option<Money>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub lienholder: Label,
    /// What the buyer had paid before.
    pub deposit: Option<Money>,
    pub down: Option<Money>,
    /// How `down` was paid.
    #[serde(default, skip_serializing_if = "is_default")]
    pub paid_by: Label,
    #[serde(default, skip_serializing_if = "is_default")]
    pub lender: Label,
    pub apr: Option<Rate>,
    pub months: Option<Months>,
    /// The dealer and the cars as its bill shows them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bill: OrderedMap<EcoString>,
}

impl Sale {
    /// `$900 on 2026-06-01 to Ann`.
    pub fn describe(&self) -> String {
        let buyer = self.buyer.known().map(|buyer| format!(" to {buyer}"));
        format!("${} on {}{}", self.price, self.on, buyer.unwrap_or_default())
    }
}
