//! What each party has paid on one car, and what each owes.

use super::journal::{self, Account};
use super::party::are_alike;
use super::{Amount, Car, Customer, Customers, Day, Deal, Label, LotError, Party, PartyRole, Sale};
use crate::text;

/// A view of one car's accounts. `customers` is needed to tell which parties are the same person.
#[derive(Clone, Copy)]
pub struct Accounts<'a> {
    pub car: &'a Car,
    pub customers: &'a Customers,
}

/// The amount that a party owes on one car. A negative amount is owed to the party.
#[derive(Clone, Copy)]
pub struct Balance<'a> {
    pub party: Party<'a>,
    pub amount: Amount,
}

impl<'a> Accounts<'a> {
    /// Whether two parties are the same person: either `are_alike` says so, or their customer
    /// records have been joined.
    pub fn are_same(self, one: Party, other: Party) -> bool {
        are_alike(one, other)
            || one.customer.zip(other.customer).is_some_and(|(a, b)| self.customers.are_same(a, b))
    }

    /// The party's customer record, following any joins.
    pub fn customer_of(self, party: Party) -> Option<&'a Customer> {
        self.customers.resolve(party.customer?)
    }

    /// The party's current name: from the customer record if there is one, or else from the deal.
    pub fn name_of(self, party: Party<'a>) -> Option<&'a str> {
        self.customer_of(party).map_or(party.name, |customer| &customer.name).known()
    }

    /// Whether a name means one of the parties to the car's deals.
    pub fn has_party(self, name: &Label) -> bool {
        self.candidates(Some(name)).1
    }

    /// Whether any balance on the car is not zero. With a name, only that party's balance counts.
    pub fn is_open(self, name: Option<&Label>) -> bool {
        let is_meant = |party| name.is_none_or(|name| self.is_called(party, name));
        self.balances().iter().any(|it| it.amount != Amount::ZERO && is_meant(it.party))
    }

    /// The party's current name, or else its role. It is safe to print.
    pub fn title_of(self, party: Party<'a>) -> String {
        text::visible(self.name_of(party).unwrap_or(party.role_name())).into_owned()
    }

    /// Whether a name, a phone or a role means this party.
    pub fn is_called(self, party: Party, name: &Label) -> bool {
        let is = |own: &str| text::same_name(own, name.as_str());
        is(party.name.as_str())
            || is(party.role_name())
            || is(party.role_name().trim_start_matches("the "))
            || self.customer_of(party).is_some_and(|customer| customer.answers_to(name))
    }

    /// Whether an entry for `other` counts towards what `party` has paid. Two unnamed buyers are
    /// kept apart, since nothing shows that they are the same person.
    fn counts_for(self, party: Party, other: Party) -> bool {
        party == other || (party.name.known().is_some() && self.are_same(party, other))
    }

    /// What someone has paid on the car, less refunds.
    pub fn paid(self, party: Party) -> Amount {
        let payments = self.car.payments().iter();
        payments
            .filter(|it| self.counts_for(party, self.car.party_of(*it)))
            .map(|it| it.amount)
            .sum()
    }

    /// The sum of a party's payments that are dated after `day`, and the sum of such adjustments.
    pub fn dated_after(self, party: Party, day: Day) -> [Amount; 2] {
        let (payments, adjustments) = (self.car.payments().iter(), self.car.adjustments().iter());
        let payments = payments
            .filter(|it| it.on > Some(day) && self.counts_for(party, self.car.party_of(*it)));
        let adjustments =
            adjustments.filter(|it| it.on > day && self.counts_for(party, self.car.party_of(*it)));
        [payments.map(|it| it.amount).sum(), adjustments.map(|it| it.amount).sum()]
    }

    /// Calls `take` with the day, the party and the amount of each change to a balance.
    fn each_movement(self, mut take: impl FnMut(Day, Party<'a>, Amount)) {
        journal::post_receivables(self.car, &mut |posting| {
            for (account, amount) in
                [(posting.debit, posting.amount), (posting.credit, -posting.amount)]
            {
                match account {
                    Account::Receivable(party) if party.role() != PartyRole::Settled => {
                        take(posting.on, party, amount);
                    }
                    _ => {}
                }
            }
        });
    }

    /// The balance of everyone who has had a part in the car's deals, including balances of zero.
    pub fn balances(self) -> Vec<Balance<'a>> {
        let mut balances: Vec<Balance> = Vec::new();
        self.each_movement(|_, party, amount| {
            match balances.iter_mut().find(|balance| self.are_same(balance.party, party)) {
                Some(balance) => balance.amount += amount,
                None => balances.push(Balance { party, amount }),
            }
        });
        balances
    }

    pub fn balance(self, party: Party) -> Amount {
        let balances = self.balances();
        balances.iter().filter(|it| self.are_same(it.party, party)).map(|it| it.amount).sum()
    }

    /// Like `balances`, with the day on which each balance last changed sign or reached zero.
    pub fn dated_balances(self) -> Vec<(Balance<'a>, Day)> {
        let mut movements = Vec::with_capacity(16);
        self.each_movement(|on, party, amount| movements.push((on, party, amount)));
        movements.sort_by_key(|&(on, ..)| on);
        // Each tuple is a running balance, the day when its sign last changed, and its amount at
        // the end of the previous day that had postings.
        let mut balances: Vec<(Balance, Day, Amount)> = Vec::new();
        for day in movements.chunk_by(|a, b| a.0 == b.0) {
            for &(on, party, amount) in day {
                match balances.iter_mut().find(|it| self.are_same(it.0.party, party)) {
                    Some((balance, ..)) => balance.amount += amount,
                    None => balances.push((Balance { party, amount }, on, Amount::ZERO)),
                }
            }
            for (balance, since, before) in &mut balances {
                if balance.amount.cmp(&Amount::ZERO) != (*before).cmp(&Amount::ZERO) {
                    *since = day[0].0;
                }
                *before = balance.amount;
            }
        }
        balances.into_iter().map(|(balance, since, _)| (balance, since)).collect()
    }

    /// The figures of a sale. If the car is sold, `paid` and `due` include later payments and
    /// adjustments. If the car is in stock, the sale is a quote and its figures are unchanged.
    pub fn deal(self, sale: &Sale) -> Deal {
        let deal = sale.deal();
        if self.car.sale.is_none() {
            return deal;
        }
        let buyer = sale.party(PartyRole::Buyer);
        let paid = self.paid(buyer);
        let has_a_past = !self.car.cancellations().is_empty() && sale.customer.is_some();
        if has_a_past && journal::is_owed(self.car, sale, PartyRole::Buyer, false) {
            return Deal { paid, due: self.balance(buyer), ..deal };
        }
        let adjustments = self.car.adjustments().iter();
        let adjustments = adjustments.filter(|it| self.counts_for(buyer, self.car.party_of(*it)));
        let adjusted: Amount = adjustments.map(|it| it.amount).sum();
        Deal { paid, due: deal.due + deal.paid - paid + adjusted, ..deal }
    }

    /// Everyone who can pay or be paid on the car, with their balances. The current buyer or holder
    /// comes first.
    pub fn payers(self) -> Vec<Balance<'a>> {
        let balances = self.balances();
        let sale = self.car.sale.as_deref();
        let roles = [
            (PartyRole::Buyer, sale.is_some()),
            (PartyRole::Lender, sale.is_some_and(|sale| sale.lender.known().is_some())),
            (PartyRole::Lienholder, sale.is_some_and(|sale| sale.payoff.is_some())),
        ];
        let present = roles.iter().filter(|it| it.1).filter_map(|it| Some(sale?.party(it.0)));
        let holder = self.car.hold().filter(|_| sale.is_none()).map(|hold| hold.party());
        let mut payers: Vec<Balance> = Vec::new();
        for party in present.chain(holder).chain(balances.iter().map(|balance| balance.party)) {
            if !payers.iter().any(|known| self.are_same(known.party, party)) {
                let balance = balances.iter().find(|balance| self.are_same(balance.party, party));
                payers
                    .push(Balance { party, amount: balance.map_or(Amount::ZERO, |it| it.amount) });
            }
        }
        payers
    }

    /// Returns the payers whom `name` means, and true. If `name` is absent or means nobody, returns
    /// all the payers, and false.
    fn candidates(self, name: Option<&Label>) -> (Vec<Balance<'a>>, bool) {
        let mut all = self.payers();
        let is_meant = |it: &Balance| name.is_some_and(|name| self.is_called(it.party, name));
        let is_named = all.iter().any(is_meant);
        all.retain(|it| !is_named || is_meant(it));
        (all, is_named)
    }

    fn the_only(self, parties: &[Party<'a>], flag: &'static str) -> Result<Party<'a>, LotError> {
        let describe = |party: &Party<'a>| {
            let title = self.title_of(*party);
            let is_shared = parties.iter().filter(|it| self.title_of(**it) == title).count() > 1;
            text::quoted(&match self.customer_of(*party) {
                Some(customer) if is_shared => customer.numbered(),
                None if is_shared => party.role_name().into(),
                _ => title,
            })
        };
        match parties {
            &[only] => Ok(only),
            several => {
                let names: Vec<_> = several.iter().map(describe).collect();
                Err(LotError::Whose { names: names.join(" or "), flag })
            }
        }
    }

    /// Chooses the party whose account a payment goes to. `from` narrows the choice if it names a
    /// party. Fails unless the amount then fits exactly one party.
    pub fn payer_of(self, amount: Amount, from: Option<&Label>) -> Result<Party<'a>, LotError> {
        let (candidates, is_named) = self.candidates(from);
        let sale = self.car.sale.as_deref();
        let present =
            sale.map(|it| it.party(PartyRole::Buyer)).or(self.car.hold().map(|it| it.party()));
        let fitting = |fits: &dyn Fn(Party, Amount) -> bool| {
            let parties = candidates.iter().filter(|it| fits(it.party, it.amount));
            Some(parties.map(|it| it.party).collect::<Vec<_>>()).filter(|it| !it.is_empty())
        };
        // The most that can be paid out to a party, for when no open balance covers the amount. A
        // sale that was settled outside the books has no balance, but can still be refunded.
        let may_take = |party: Party| match sale {
            Some(sale) if party.role() == PartyRole::Lienholder => {
                Amount::from(sale.payoff) + self.paid(party)
            }
            _ => self.paid(party),
        };
        let found = if amount > Amount::ZERO {
            // A holder owes nothing yet, but is as likely to pay as a party who does owe.
            let is_holder = |party: Party| sale.is_none() && Some(party) == present;
            let found = fitting(&|party, owes| owes > Amount::ZERO || is_holder(party));
            found.or_else(|| fitting(&|party, _| is_named || Some(party) == present))
        } else {
            let found = fitting(&|_, owes| owes <= amount);
            found.or_else(|| fitting(&|party, _| may_take(party) + amount >= Amount::ZERO))
        };
        let car = || self.car.title();
        let party = match found {
            Some(parties) => self.the_only(&parties, "--from")?,
            None if amount > Amount::ZERO || candidates.is_empty() => {
                return Err(LotError::NoDeal(car()));
            }
            None => return Err(LotError::RefundTooLarge { car: car(), amount: -amount }),
        };
        // Refuse a positive amount that looks like a payoff typed without its minus sign.
        let is_owed_it = |it: &&Balance| match it.party.role() {
            PartyRole::Lienholder if it.party == party => {
                may_take(party) > Amount::ZERO && it.amount <= Amount::ZERO
            }
            PartyRole::Lienholder => {
                it.amount == -amount && from.is_none() && self.balance(party) < amount
            }
            _ => false,
        };
        match candidates.iter().find(is_owed_it).filter(|_| amount > Amount::ZERO) {
            Some(lienholder) => {
                let who = self.title_of(lienholder.party);
                Err(LotError::LienholderIsOwed { who, amount: -amount })
            }
            None => Ok(party),
        }
    }

    /// Chooses the party whose account an adjustment goes to, among those called `name` if it is
    /// given. Of several parties, the one whose balance the amount brings to zero is chosen.
    pub fn party_to_adjust(
        self,
        amount: Amount,
        name: Option<&Label>,
    ) -> Result<Party<'a>, LotError> {
        let (mut candidates, is_named) = self.candidates(name);
        if candidates.is_empty() {
            return Err(LotError::NoDeal(self.car.title()));
        } else if let Some(name) = name.filter(|_| !is_named) {
            let names: Vec<_> =
                candidates.iter().map(|it| text::quoted(&self.title_of(it.party))).collect();
            return Err(LotError::NoSuchParty {
                name: name.to_string(),
                parties: names.join(", "),
            });
        } else if candidates.iter().any(|it| it.amount == -amount) {
            candidates.retain(|it| it.amount == -amount);
        }
        self.the_only(&Vec::from_iter(candidates.iter().map(|it| it.party)), "--for")
    }

    /// The amount of the holder's money that the dealer has.
    pub fn deposit(self) -> Amount {
        self.car.hold().map_or(Amount::ZERO, |hold| (-self.balance(hold.party())).max(Amount::ZERO))
    }

    /// `Ann until 2026-06-10, with a deposit of $500`.
    pub fn describe_hold(self) -> Option<String> {
        let hold = self.car.hold()?;
        Some(match self.deposit() {
            Amount::ZERO => hold.describe(),
            deposit => format!("{}, with a deposit of {deposit}", hold.describe()),
        })
    }

    /// Refuses to let the car go to anyone but its holder while the hold lasts on `day`.
    pub fn check_hold(self, is_for_holder: bool, day: Day) -> Result<(), LotError> {
        let is_held = !is_for_holder && self.car.hold().is_some_and(|hold| hold.lasts(day));
        match is_held.then(|| self.describe_hold()).flatten() {
            Some(hold) => Err(LotError::Held { car: self.car.title(), hold }),
            None => Ok(()),
        }
    }

    /// Refuses to take a trade-in off the lot if it is sold or held, or has an open balance.
    ///
    /// `stays_on_books` is true if the car's record is kept inside a cancellation. Otherwise the
    /// record is deleted, so it must also have no expenses and pass `check_can_be_deleted`.
    pub fn check_can_leave(self, stays_on_books: bool) -> Result<(), LotError> {
        let reason = match (&self.car.sale, self.describe_hold(), self.car.expenses().len()) {
            (Some(sale), ..) => format!("was sold on {}", sale.on),
            (_, Some(hold), _) => format!("is held for {hold}"),
            (.., count @ 1..) if !stays_on_books => {
                format!("has been worked on, with {}", text::counted(count, "expense"))
            }
            _ if stays_on_books => return self.check_is_square(),
            _ => return self.check_can_be_deleted(),
        };
        Err(LotError::TradeInUse { car: self.car.title(), reason })
    }

    fn check_is_square(self) -> Result<(), LotError> {
        match self.balances().iter().find(|balance| balance.amount != Amount::ZERO) {
            Some(open) => {
                let (car, who) = (self.car.title(), self.title_of(open.party));
                Err(LotError::Unsettled { car, who, amount: open.amount })
            }
            None => Ok(()),
        }
    }

    /// Refuses to delete a car that has an open balance, payments or adjustments. Also refuses if a
    /// cancelled sale must stay in the books, because it was cancelled in a later month or its
    /// trade-in was kept.
    pub fn check_can_be_deleted(self) -> Result<(), LotError> {
        self.check_is_square()?;
        let has_money = |car: &&Car| !car.payments().is_empty() || !car.adjustments().is_empty();
        let mut cancellations = self.car.cancellations().iter();
        let reported =
            cancellations.find(|it| it.on.month() != it.sale.on.month() || it.keeps_trade_in());
        match (reported, self.car.with_returned().iter().any(has_money)) {
            (Some(it), _) => {
                Err(LotError::Reported { car: self.car.title(), month: it.sale.on.month() })
            }
            (None, true) => Err(LotError::HasPayments(self.car.title())),
            (None, false) => Ok(()),
        }
    }
}
