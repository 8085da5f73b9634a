//! The people with money in a car, and what each has paid.

use super::{Amount, Car, Label, LotError, Payment, Sale};
use crate::domain::Id;
use crate::text;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    #[default]
    Customer,
    Lender,
    /// Whoever is owed the payoff on a trade-in.
    Lienholder,
    /// It was settled outside these books, so it is in no one's balance.
    Settled,
}

/// One account on one car. Its name may be unknown.
#[derive(Clone, Copy, Debug)]
pub struct Party<'a> {
    pub role: Role,
    pub account: &'a Label,
}

impl PartialEq for Party<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.role == other.role && text::same_name(self.account.as_str(), other.account.as_str())
    }
}

impl<'a> Party<'a> {
    pub fn name(&self) -> &'a str {
        self.account.known().unwrap_or(match self.role {
            Role::Lienholder => "the lienholder",
            _ => "the buyer",
        })
    }
}

impl Sale {
    pub fn party(&self, role: Role) -> Party<'_> {
        let account = match role {
            Role::Customer | Role::Settled => self.customer.or(&self.buyer),
            Role::Lender => &self.lender,
            Role::Lienholder => &self.lienholder,
        };
        Party { role, account }
    }

    /// The payments that are terms of the sale, so that `car amend` corrects them. They have its
    /// id. A sale without one has its deposit there too.
    pub(super) fn payments(&self) -> impl Iterator<Item = (Amount, bool)> {
        let deposit = self.deposit.filter(|_| self.id.is_none());
        let terms = [(deposit.into(), false), (self.down.into(), true)];
        terms.into_iter().filter(|&(amount, _)| amount != Amount::ZERO)
    }

    /// The sale without a payment that is one of its terms; none if that is not.
    pub fn without(&self, payment: &Payment) -> Option<Self> {
        let is_it = |term| Amount::from(term) == payment.amount;
        match (self.id.unwrap_or_default(), Some(self.on)) == (payment.id, payment.on) {
            true if is_it(self.down) => Some(Self { down: None, ..self.clone() }),
            true if is_it(self.deposit) => Some(Self { deposit: None, ..self.clone() }),
            _ => None,
        }
    }
}

impl Car {
    /// Its cancelled sales, and then the one that stands.
    pub fn sales(&self) -> impl DoubleEndedIterator<Item = &Sale> {
        self.cancellations().iter().map(|it| &it.sale).chain(self.sale.as_deref())
    }

    /// Every payment, down payments too, in the order in which they were entered.
    pub fn all_payments(&self) -> Vec<Cow<'_, Payment>> {
        let mut all: Vec<_> = self.payments().iter().map(Cow::Borrowed).collect();
        for sale in self.sales() {
            all.extend(sale.payments().map(|(amount, is_down)| {
                Cow::Owned(Payment {
                    id: sale.id.unwrap_or_default(),
                    on: Some(sale.on),
                    amount,
                    method: if is_down { sale.paid_by.clone() } else { Label::default() },
                    account: sale.party(Role::Customer).account.clone(),
                    role: Role::Customer,
                    from: sale.customer.known().map(|_| sale.buyer.clone()).unwrap_or_default(),
                })
            }));
        }
        all.sort_by_key(|payment| payment.id);
        all
    }

    /// What someone has paid on it, less refunds, in the entries before `end`.
    pub fn paid_before(&self, party: Party, end: Id) -> Amount {
        // Nothing says that two buyers without a name are one.
        let start = self.cancellations().last().filter(|_| party.account.known().is_none());
        let counts = |payment: &&Cow<Payment>| {
            payment.party() == party
                && payment.id < end
                && start.is_none_or(|it| payment.id > it.id)
        };
        self.all_payments().iter().filter(counts).map(|payment| payment.amount).sum()
    }

    pub fn paid(&self, party: Party) -> Amount {
        self.paid_before(party, Id::LAST)
    }

    /// Whether what a sale leaves open with this party is a debt. Without a buyer, or from a system
    /// that recorded no later payment, it was most likely paid.
    pub(super) fn is_owed(&self, sale: &Sale, party: Party, is_cancelled: bool) -> bool {
        let is_named = party.role != Role::Customer || party.account.known().is_some();
        let is_known = if is_cancelled {
            is_named || sale.id.is_some()
        } else {
            is_named && sale.id.is_some()
        };
        is_known || self.payments().iter().any(|payment| payment.party() == party)
    }

    /// Makes a payment of a deposit that a store has written on the hold. One that stayed on file
    /// through a sale is that sale's, or else was settled with whoever lost the car.
    pub fn book_deposit(&mut self) {
        let Some(hold) = self.hold.as_deref_mut() else { return };
        let Some(amount) = hold.deposit.take().and_then(super::Money::asked) else { return };
        let role = match &self.sale {
            Some(sale) if sale.deposit.is_some() => return,
            Some(_) => Role::Settled,
            None => Role::Customer,
        };
        let account = hold.party().account.clone();
        let mut id = Id::FIRST.next();
        while self.entry(id).is_some() {
            id = id.next();
        }
        let payment = Payment { id, amount: amount.into(), account, role, ..Payment::default() };
        self.set_entry(id, Some(payment.into()));
    }

    /// Everyone who can pay or be paid on it, with what they owe. Its buyer or holder comes first.
    pub fn payers(&self) -> Vec<(Party<'_>, Amount)> {
        let balances = self.balances();
        let sale = self.sale.as_deref();
        let roles = [
            (Role::Customer, sale.is_some()),
            (Role::Lender, sale.is_some_and(|sale| sale.lender.known().is_some())),
            (Role::Lienholder, sale.is_some_and(|sale| sale.payoff.is_some())),
        ];
        let present = roles.iter().filter(|it| it.1).filter_map(|it| Some(sale?.party(it.0)));
        let holder = self.hold().filter(|_| sale.is_none()).map(|hold| hold.party());
        let mut payers = Vec::new();
        for party in present.chain(holder).chain(balances.iter().map(|balance| balance.party)) {
            if !payers.iter().any(|(known, _)| *known == party) {
                let balance = balances.iter().find(|balance| balance.party == party);
                payers.push((party, balance.map_or(Amount::ZERO, |balance| balance.amount)));
            }
        }
        payers
    }

    /// Whose account a payment goes to, among the parties that `is_meant` picks out; or, if it picks
    /// none, the only one that the amount fits.
    pub fn payer_of(
        &self,
        amount: Amount,
        is_meant: impl Fn(Party) -> bool,
    ) -> Result<Party<'_>, LotError> {
        let all = self.payers();
        let present = all.first().filter(|_| self.sale.is_some() || self.hold.is_some());
        let is_named = all.iter().any(|&(party, _)| is_meant(party));
        let candidates: Vec<_> = all.iter().filter(|it| !is_named || is_meant(it.0)).collect();
        let fitting = |fits: &dyn Fn(Party, Amount) -> bool| -> Vec<_> {
            candidates.iter().filter(|it| fits(it.0, it.1)).map(|it| it.0).collect()
        };
        let is_present = |party: Party| present.is_some_and(|it| it.0 == party);
        let tries = if amount > Amount::ZERO {
            // A holder owes nothing yet, but is as likely to pay as anyone who does.
            let is_holder = |party: Party| self.sale.is_none() && is_present(party);
            [
                fitting(&|party, owes| owes > Amount::ZERO || is_holder(party)),
                fitting(&|party, _| is_named || is_present(party)),
            ]
        } else {
            // What no open balance holds, a sale that is in nobody's may.
            let may_take = |party: Party| match self.sale.as_deref() {
                Some(sale) if party.role == Role::Lienholder => {
                    Amount::from(sale.payoff) + self.paid(party)
                }
                _ => self.paid(party),
            };
            [
                fitting(&|_, owes| owes <= amount),
                fitting(&|party, _| may_take(party) + amount >= Amount::ZERO),
            ]
        };
        let car = self.title();
        match tries.iter().find(|parties| !parties.is_empty()).map(Vec::as_slice) {
            Some(&[only]) => Ok(only),
            Some(several) => {
                let names: Vec<_> =
                    several.iter().map(|party| text::quoted(party.name())).collect();
                Err(LotError::WhosePayment(names.join(" or ")))
            }
            None if amount > Amount::ZERO || all.is_empty() => Err(LotError::NoDeal(car)),
            None => Err(LotError::RefundTooLarge { car, amount: -amount }),
        }
    }
}
