//! Entries: the dated things that happen to a car, such as expenses and payments. Each has its own
//! id, so entries that two people add at the same time can both be kept.

use super::{
    Adjustment, Cancellation, Car, Correction, Day, Expense, OnAccount, PartyRole, Payment,
    Transfer, YesNo,
};
use crate::domain::{Id, Listed};

/// What all kinds of entry have in common.
pub trait Entry: Listed {
    const NOUN: &'static str;

    fn day(&self) -> Day;

    /// Describes the entry for a person. `None` for a transfer, which is shown as a change of
    /// location instead.
    fn describe(&self, car: &Car) -> Option<String>;
}

macro_rules! listed {
    ($($kind:ident)*) => {$(
        impl Listed for $kind {
            fn id(&self) -> Id {
                self.id
            }
        }
    )*};
}

listed!(Expense Payment Adjustment Transfer Cancellation Correction);

impl Entry for Expense {
    const NOUN: &str = "expense";

    fn day(&self) -> Day {
        self.on
    }

    /// `120 for tyres on 2026-01-05, to Ace`.
    fn describe(&self, _: &Car) -> Option<String> {
        let what = self.what.known().map(|what| format!(" for {what}")).unwrap_or_default();
        let vendor = self.vendor.known().map(|vendor| format!(", to {vendor}"));
        Some(format!("{}{what} on {}{}", self.amount, self.on, vendor.unwrap_or_default()))
    }
}

impl Entry for Payment {
    const NOUN: &str = "payment";

    fn day(&self) -> Day {
        self.on.unwrap_or(Day::FIRST)
    }

    /// `500 from Ann by cash on 2026-01-05`.
    fn describe(&self, car: &Car) -> Option<String> {
        let on = self.on.map(|on| on.to_string());
        let payer = self.payer(car);
        let party = car.party_of(self).name.known().filter(|&name| Some(name) != payer);
        let parts =
            [("from", payer), ("for", party), ("by", self.method.known()), ("on", on.as_deref())];
        let parts = parts.into_iter().filter_map(|(word, it)| Some(format!(" {word} {}", it?)));
        Some(format!("{}{}", self.amount, parts.collect::<String>()))
    }
}

impl Payment {
    /// The name of the person who handed over the money, or who received it.
    pub fn payer<'a>(&'a self, car: &'a Car) -> Option<&'a str> {
        let party = car.party_of(self);
        // A co-buyer's deposit counts for the buyer.
        let is_buyers_own = self.role == PartyRole::Holder
            && car.sales().all(|sale| sale.co_customer != Some(self.party));
        self.from.or(if is_buyers_own { party.name } else { self.name.or(party.name) }).known()
    }
}

impl Entry for Adjustment {
    const NOUN: &str = "adjustment";

    fn day(&self) -> Day {
        self.on
    }

    /// `35 for Ann on 2026-01-05: returned check`.
    fn describe(&self, car: &Car) -> Option<String> {
        let Self { amount, on, reason, .. } = self;
        Some(format!("{amount} for {} on {on}: {reason}", car.party_of(self).title()))
    }
}

impl Entry for Transfer {
    const NOUN: &str = "move";

    fn day(&self) -> Day {
        self.on
    }

    fn describe(&self, _: &Car) -> Option<String> {
        None
    }
}

impl Entry for Cancellation {
    const NOUN: &str = "cancellation";

    fn day(&self) -> Day {
        self.on
    }

    /// `the sale for $900 on 2026-06-01 to Ann, on 2026-06-03`.
    fn describe(&self, _: &Car) -> Option<String> {
        Some(format!("the sale for {}, on {}", self.sale.describe(), self.on))
    }
}

impl Cancellation {
    pub fn keeps_trade_in(&self) -> bool {
        self.trade_stays == Some(YesNo::Yes)
    }

    /// The payments to and from the lienholder that the cancellation charges to the buyer. There
    /// are none unless `buyer_owes_payoff` is set.
    pub fn payoffs<'a>(&'a self, car: &'a Car) -> impl Iterator<Item = &'a Payment> {
        let lienholder = self.sale.party(PartyRole::Lienholder).id;
        let is_passed_on = self.buyer_owes_payoff == Some(YesNo::Yes);
        car.payments().iter().filter(move |it| is_passed_on && it.party() == lienholder)
    }
}

impl Entry for Correction {
    const NOUN: &str = "correction";

    fn day(&self) -> Day {
        self.on
    }

    fn describe(&self, _: &Car) -> Option<String> {
        Some(match &self.sale {
            Some(sale) => format!("the sale for {}, posted on {}", sale.describe(), self.on),
            None => format!("{} to the cost, posted on {}", self.cost, self.on),
        })
    }
}
