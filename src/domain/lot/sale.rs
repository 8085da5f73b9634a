//! A sale, with the terms that applied on its day.

use super::{Amount, Day, FeeKind, Label, Money, Months, Payment, Rate, Vin, YesNo};
use crate::domain::stored::is_default;
use crate::domain::{Id, OrderedMap};
use ecow::EcoString;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

/// A field of a sale that the user types directly. Its flag, its column and its line in the menu
/// are all made from this description.
pub struct Term {
    pub name: &'static str,
    pub flag: &'static str,
    /// The placeholder for the value in the flag's usage, such as `NAME`.
    pub value: &'static str,
    /// The field's name in the menu.
    pub title: &'static str,
    pub field: TermField,
}

pub enum TermField {
    Text(Accessor<Label>),
    Money(Accessor<Option<Money>>),
    Apr(Accessor<Option<Rate>>),
    Months(Accessor<Option<Months>>),
}

pub struct Accessor<T> {
    pub get: fn(&Sale) -> &T,
    pub get_mut: fn(&mut Sale) -> &mut T,
}

macro_rules! sale {
    ($(
        $(#[$attribute:meta])*
        $field:ident: $type:ty $(=> $sort:ident($flag:literal, $value:literal, $title:literal))?,
    )*) => {
        /// The terms of one sale. Its fields are stored flattened among the fields of its car.
        #[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
        pub struct Sale {
            $($(#[$attribute])* pub $field: $type,)*
        }

        impl Sale {
            pub const TERMS: &[Term] = &[$($(Term {
                name: stringify!($field),
                flag: $flag,
                value: $value,
                title: $title,
                field: TermField::$sort(Accessor { get: |it| &it.$field, get_mut: |it| &mut it.$field }),
            },)?)*];
        }
    };
}

// A field with `=>` is also a `Term`.
sale! {
    #[serde(rename = "sold_for")]
    price: Money,
    #[serde(rename = "sold_on")]
    on: Day,
    /// Payments and adjustments refer to the sale's parties by this id.
    #[serde(rename = "sale_id")]
    id: Id,
    /// Yes for a sale from another system, or from before payments were recorded.
    imported: Option<YesNo>,
    #[serde(default, skip_serializing_if = "is_default")]
    buyer: Label => Text("--buyer", "NAME", "buyer"),
    customer: Option<Id>,
    /// The customer whose deposits count for the buyer.
    holder: Option<Id>,
    #[serde(rename = "buyer_address", default, skip_serializing_if = "is_default")]
    address: Label => Text("--address", "A", "address"),
    #[serde(rename = "buyer_phone", default, skip_serializing_if = "is_default")]
    phone: Label => Text("--phone", "P", "phone"),
    #[serde(default, skip_serializing_if = "is_default")]
    co_buyer: Label => Text("--co-buyer", "NAME", "co-buyer"),
    co_customer: Option<Id>,
    #[serde(default, skip_serializing_if = "is_default")]
    salesperson: Label => Text("--salesperson", "S", "salesperson"),
    commission: Option<Rate>,
    commission_min: Option<Money>,
    #[serde(default, skip_serializing_if = "is_default")]
    fees: OrderedMap<Money>,
    /// The kind of each fee that is not `FeeKind::Dealer`.
    #[serde(default, skip_serializing_if = "is_default")]
    fee_kinds: OrderedMap<FeeKind>,
    tax: Option<Money>,
    /// None where the tax was given as an amount.
    tax_rate: Option<Rate>,
    /// Why no tax is due.
    #[serde(default, skip_serializing_if = "is_default")]
    exempt: Label => Text("--exempt", "REASON", "reason for no tax"),
    trade_credit: Option<YesNo>,
    tax_fees: Option<YesNo>,
    trade_vin: Option<Vin>,
    /// The id of the trade-in's record. The VIN is not enough, as each stay has its own record.
    trade_id: Option<Id>,
    allowance: Option<Money> => Money("--allowance", "P", "allowance"),
    /// The trade-in's actual cash value, if that is not the allowance.
    acv: Option<Money> => Money("--acv", "P", "trade-in's cash value"),
    payoff: Option<Money> => Money("--payoff", "P", "payoff"),
    #[serde(default, skip_serializing_if = "is_default")]
    lienholder: Label => Text("--lienholder", "NAME", "lienholder"),
    /// Changes when a lienholder joins or leaves the deal, but not when the name is corrected.
    lienholder_id: Option<Id>,
    /// The deposit as the bill shows it. Like `down`, it is only a term of the deal: the money
    /// itself is recorded in the car's payments.
    deposit: Option<Money>,
    down: Option<Money>,
    #[serde(default, skip_serializing_if = "is_default")]
    lender: Label => Text("--lender", "NAME", "lender"),
    /// Changes when a lender joins or leaves the deal, but not when the name is corrected.
    lender_id: Option<Id>,
    apr: Option<Rate> => Apr("--apr", "PERCENT", "annual rate"),
    months: Option<Months> => Months("--months", "N", "months"),
    /// The details of the dealer and the cars, as the bill of sale shows them. See `bill.rs`.
    #[serde(default, skip_serializing_if = "is_default", deserialize_with = "read_bill")]
    bill: OrderedMap<EcoString>,
}

impl Sale {
    pub fn is_imported(&self) -> bool {
        self.imported == Some(YesNo::Yes)
    }

    /// Makes the sale's down payment, which has the sale's own id and day.
    pub fn down_payment(&self, amount: Amount) -> Payment {
        Payment { id: self.id, on: Some(self.on), amount, party: self.id, ..Payment::default() }
    }

    /// Whether a payment was entered as part of this sale, and not recorded by itself.
    pub(super) fn came_with(&self, payment: &Payment) -> bool {
        payment.party == self.id
            && (payment.id == self.id || (self.is_imported() && payment.id < self.id))
    }

    /// Whether the two differ at most in what their bills show of the dealer and the cars.
    pub fn has_terms_of(&self, other: &Self) -> bool {
        *self == Self { bill: self.bill.clone(), ..other.clone() }
    }

    /// `900 on 2026-06-01 to Ann`.
    pub fn describe(&self) -> String {
        let buyer = self.buyer.known().map(|buyer| format!(" to {buyer}"));
        format!("{} on {}{}", self.price, self.on, buyer.unwrap_or_default())
    }
}

pub(super) const CARS: [&str; 2] = ["car", "trade"];

/// The keys of the dealer's name, address and phone.
pub(super) const LETTERHEAD: [&str; 3] = ["name", "address", "phone"];

/// Reads a bill, and refuses unknown keys. In a TOML file, such a key probably belongs to an entry
/// whose heading someone has deleted.
fn read_bill<'de, D: Deserializer<'de>>(from: D) -> Result<OrderedMap<EcoString>, D::Error> {
    let bill = OrderedMap::<EcoString>::deserialize(from)?;
    let is_known = |key: &str| {
        key == "doc_fee"
            || LETTERHEAD.contains(&key)
            || key.split_once('_').is_some_and(|(car, _)| CARS.contains(&car))
    };
    match bill.iter().find(|(key, _)| !is_known(key)) {
        Some((key, _)) => Err(D::Error::custom(format!(
            "a bill has no key `{key}`; a line such as `[[cars.expenses]]` may be missing above that key"
        ))),
        None => Ok(bill),
    }
}
