//! The entries that count in a party's balance: payments and adjustments.

use super::{Amount, Day, Label};
use crate::domain::Id;
use crate::domain::stored::is_default;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PartyRole {
    #[default]
    Buyer,
    /// A customer who has paid a deposit.
    Holder,
    Lender,
    /// Whoever is owed the payoff on a trade-in.
    Lienholder,
    /// A party who settled outside these books. Their amounts count in no balance.
    Settled,
}

impl PartyRole {
    pub(super) const FIRMS: [Self; 2] = [Self::Lender, Self::Lienholder];
}

/// Money received on a hold or a deal. A sale's down payment is the payment that has the sale's id.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Payment {
    pub id: Id,
    pub on: Option<Day>,
    /// Below zero for money paid out.
    pub amount: Amount,
    #[serde(default, skip_serializing_if = "is_default")]
    pub method: Label,
    /// This id and `role` form the `PartyId` of the balance that the payment counts in.
    pub party: Id,
    #[serde(default, skip_serializing_if = "is_default")]
    pub role: PartyRole,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Label,
    /// The person who handed over the money, if that was not the party.
    #[serde(default, skip_serializing_if = "is_default")]
    pub from: Label,
    /// The payment that this one reverses, because the bank returned it.
    pub bounces: Option<Id>,
}

/// A change to what a party owes, with no money moving.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Adjustment {
    pub id: Id,
    pub on: Day,
    /// A positive amount makes the party owe more.
    pub amount: Amount,
    pub reason: Label,
    /// This id and `role` form the `PartyId` of the balance that the adjustment counts in.
    pub party: Id,
    #[serde(default, skip_serializing_if = "is_default")]
    pub role: PartyRole,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Label,
}
