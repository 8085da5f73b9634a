//! A sale, with the terms of its day.

use super::{Day, Label, Money, Rate, Vin, YesNo};
use crate::record::{Id, Merger, Terms, Unshown, Versions, group, record};

record! {
    pub struct Sale {
        price as "sold_for": Money,
        on as "sold_on": Day,
        buyer: Label,
        address as "buyer_address": Label,
        phone as "buyer_phone": Label,
        salesperson: Label,
        fees: Terms<Money>,
        tax: Option<Money>,
        /// None where the tax was given as an amount.
        tax_rate: Option<Rate>,
        trade_credit: Option<YesNo>,
        tax_fees: Option<YesNo>,
        trade_vin: Option<Vin>,
        /// The stay that the trade-in began.
        trade_id: Unshown<Option<Id>>,
        allowance: Option<Money>,
        payoff: Option<Money>,
        deposit: Option<Money>,
        down: Option<Money>,
    }
}

group!(Sale, merge);

impl Sale {
    pub fn new(price: Money, on: Day) -> Self {
        Self {
            price,
            on,
            buyer: Label::default(),
            address: Label::default(),
            phone: Label::default(),
            salesperson: Label::default(),
            fees: Terms::default(),
            tax: None,
            tax_rate: None,
            trade_credit: None,
            tax_fees: None,
            trade_vin: None,
            trade_id: Unshown(None),
            allowance: None,
            payoff: None,
            deposit: None,
            down: None,
        }
    }

    fn describe(&self) -> String {
        let buyer = self.buyer.known().map(|buyer| format!(" to {buyer}"));
        format!("${} on {}{}", self.price, self.on, buyer.unwrap_or_default())
    }
}

/// A sale's terms stand or fall together.
fn merge(versions: Versions<Option<&Sale>>, merger: &mut Merger) -> Option<Sale> {
    let sale = match (versions.base, versions.ours, versions.theirs) {
        // A car is sold once, so two sales clash even if they are alike.
        (None, Some(ours), Some(theirs)) => {
            let ours = ours.describe();
            let theirs = theirs.describe();
            let clash =
                format!("you sold it for {ours}, but someone else already sold it for {theirs}");
            merger.clash(versions, clash)
        }
        // Ours may be the car coming back, and must not leave the stock unannounced.
        (None, None, Some(theirs)) if merger.is_new => {
            let theirs = theirs.describe();
            let clash =
                format!("you added it, but someone else added it too and sold it for {theirs}");
            merger.clash(versions, clash)
        }
        _ => merger.pick("sale", versions, |sale| sale.map(Sale::describe)),
    };
    sale.cloned()
}
