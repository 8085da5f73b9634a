//! Double-entry postings, derived from what has happened to each car. The books, the reports and
//! everyone's balance are sums over them, and so cannot disagree.

use super::{Amount, Car, Day, Expense, Label, Lot, Move, Party, Role, Sale};
use std::iter::Peekable;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Account<'a> {
    Cash,
    /// A credit balance is owed to the party.
    Receivable(Party<'a>),
    Inventory,
    /// Between two locations; always zero for the whole business.
    Transfers,
    /// Between a sale and the purchase of its trade-in.
    TradeIns,
    /// Sellers and repair shops. Paying them is outside these books.
    Vendors,
    GovernmentFees,
    Tax,
    CommissionsPayable,
    Sales,
    Fees,
    CostOfSales,
    Commissions,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event<'a> {
    Purchase,
    Expense(&'a Expense),
    Move,
    Sale,
    Reversal,
    /// A trade-in goes back to its owner.
    Return,
    /// What was put into it is lost.
    WriteOff,
    Payment,
}

#[derive(Clone, Copy, Debug)]
pub struct Posting<'a> {
    /// `Day::FIRST` where it is unknown.
    pub on: Day,
    pub event: Event<'a>,
    pub location: &'a Label,
    /// The deal whose gross it counts in.
    pub sale: Option<&'a Sale>,
    pub debit: Account<'a>,
    pub credit: Account<'a>,
    pub amount: Amount,
}

impl Posting<'_> {
    /// What it debits to an account, less what it credits.
    pub fn to(&self, account: Account) -> Amount {
        match (self.debit == account, self.credit == account) {
            (true, false) => self.amount,
            (false, true) => -self.amount,
            _ => Amount::ZERO,
        }
    }

    /// 1 if it brings the car into stock at its location, and -1 if it takes it out.
    pub fn cars(&self) -> i64 {
        match self.event {
            Event::Expense(_) | Event::WriteOff => 0,
            _ => {
                i64::from(self.debit == Account::Inventory)
                    - i64::from(self.credit == Account::Inventory)
            }
        }
    }

    /// 1 for one posting of each sale, and -1 for one of each reversal.
    pub fn deals(&self) -> i64 {
        if matches!(self.event, Event::Sale | Event::Reversal) { -self.cars() } else { 0 }
    }

    pub fn gross(&self) -> Amount {
        -self.to(Account::Sales) - self.to(Account::CostOfSales)
    }
}

/// The postings of one car's time on the lot.
pub struct Stay<'a> {
    pub car: &'a Car,
    pub postings: Vec<Posting<'a>>,
}

/// What someone owes on one car; below zero, what they are owed.
pub struct Balance<'a> {
    pub party: Party<'a>,
    pub amount: Amount,
    /// When it last turned to their debt or their credit.
    pub since: Day,
}

impl Lot {
    pub fn stays(&self) -> impl Iterator<Item = Stay<'_>> {
        self.all().flat_map(|(_, car)| car.stays())
    }
}

impl Car {
    /// Its own, and those of the trade-ins that went back when its sales were cancelled.
    pub fn stays(&self) -> impl Iterator<Item = Stay<'_>> {
        let mut waiting = smallvec::SmallVec::<[_; 1]>::from_buf([(self, None)]);
        std::iter::from_fn(move || {
            let (car, returned) = waiting.pop()?;
            for it in car.cancellations() {
                waiting.extend(it.trade_in.as_deref().map(|car| (car, Some((it.on, &it.sale)))));
            }
            Some(Stay { car, postings: Bookkeeper::run(car, returned) })
        })
    }

    /// Itself, and the cars of its other `stays`.
    pub fn with_returned(&self) -> Vec<&Self> {
        let returned = self.cancellations().iter().filter_map(|it| it.trade_in.as_deref());
        std::iter::once(self).chain(returned.flat_map(Self::with_returned)).collect()
    }

    pub fn balance(&self, party: Party) -> Amount {
        self.balances().iter().filter(|it| it.party == party).map(|it| it.amount).sum()
    }

    /// Of everyone who has had a part in its deals, even if they are square.
    pub fn balances(&self) -> Vec<Balance<'_>> {
        let mut moves = Vec::new();
        for posting in Bookkeeper::run(self, None) {
            for (account, amount) in
                [(posting.debit, posting.amount), (posting.credit, -posting.amount)]
            {
                match account {
                    Account::Receivable(party) if party.role != Role::Settled => {
                        moves.push((posting.on, party, amount));
                    }
                    _ => {}
                }
            }
        }
        moves.sort_by_key(|&(on, ..)| on);
        // Beside each is its amount at the end of the last day on which anything was posted.
        let mut balances: Vec<(Balance, Amount)> = Vec::new();
        for day in moves.chunk_by(|a, b| a.0 == b.0) {
            for &(since, party, amount) in day {
                match balances.iter_mut().find(|(balance, _)| balance.party == party) {
                    Some((balance, _)) => balance.amount += amount,
                    None => balances.push((Balance { party, amount, since }, Amount::ZERO)),
                }
            }
            for (balance, before) in &mut balances {
                if balance.amount.cmp(&Amount::ZERO) != (*before).cmp(&Amount::ZERO) {
                    balance.since = day[0].0;
                }
                *before = balance.amount;
            }
        }
        balances.into_iter().map(|(balance, _)| balance).collect()
    }
}

/// Goes through a stay in order.
struct Bookkeeper<'a> {
    car: &'a Car,
    postings: Vec<Posting<'a>>,
    /// Those yet to be posted: expenses by date, and moves as they were entered.
    expenses: Peekable<std::vec::IntoIter<&'a Expense>>,
    moves: &'a [Move],
    /// The day that each earlier move was posted on.
    moved: Vec<Day>,
    /// The day of the latest arrival or move, which no later move can be before.
    floor: Day,
    /// The cost, and the expenses so far.
    carried: Amount,
    sale: Option<&'a Sale>,
    commission: Amount,
}

impl<'a> Bookkeeper<'a> {
    /// A car with no cost counts at 0, and one with no date as there all along. One that seems to
    /// have been sold before it came counts as bought on the day of its sale.
    fn run(car: &'a Car, returned: Option<(Day, &'a Sale)>) -> Vec<Posting<'a>> {
        let mut expenses: Vec<_> = car.expenses().iter().collect();
        expenses.sort_by_key(|expense| expense.on);
        let first_sale = car.sales().next().map_or(Day::LAST, |sale| sale.on);
        let came = car.acquired.map_or(Day::FIRST, |came| came.min(first_sale));
        let mut this = Self {
            car,
            postings: Vec::with_capacity(if car.sale.is_some() { 16 } else { 1 }),
            expenses: expenses.into_iter().peekable(),
            moves: car.moves(),
            moved: Vec::new(),
            floor: came,
            carried: car.cost.into(),
            sale: None,
            commission: Amount::ZERO,
        };
        let source = if car.traded_for().is_some() { Account::TradeIns } else { Account::Vendors };
        this.post(came, Event::Purchase, Account::Inventory, source, this.carried);
        for cancellation in car.cancellations() {
            let moves = this.moves.partition_point(|it| it.id < cancellation.id);
            this.sell(&cancellation.sale, moves, Some(cancellation.on));
        }
        match (car.sale.as_deref(), returned) {
            (Some(sale), _) => this.sell(sale, this.moves.len(), None),
            (_, Some((on, sale))) => {
                this.keep_until(on, this.moves.len());
                this.sale = Some(sale);
                let cost = car.cost.into();
                this.post(on, Event::Return, Account::TradeIns, Account::Inventory, cost);
                this.post(
                    on,
                    Event::WriteOff,
                    Account::CostOfSales,
                    Account::Inventory,
                    this.carried - cost,
                );
                this.spend(Account::CostOfSales, |_| true);
            }
            _ => this.keep_until(Day::LAST, this.moves.len()),
        }
        this.sale = None;
        for payment in car.payments() {
            this.receive(payment.on.unwrap_or(Day::FIRST), payment.party(), payment.amount);
        }
        this.postings
    }

    fn post(
        &mut self,
        on: Day,
        event: Event<'a>,
        debit: Account<'a>,
        credit: Account<'a>,
        amount: Amount,
    ) {
        let location = self.moves.first().map_or(&self.car.location, |next| &next.from);
        let posting = Posting { on, event, location, sale: self.sale, debit, credit, amount };
        if amount != Amount::ZERO || posting.cars() != 0 {
            self.postings.push(posting);
        }
    }

    /// Money is received where the car is on that day.
    fn receive(&mut self, on: Day, party: Party<'a>, amount: Amount) {
        let next = self.car.moves().iter().zip(&self.moved).find(|(_, day)| on < **day);
        let later = self.car.moves().get(self.moved.len());
        let location = next.map(|it| it.0).or(later).map_or(&self.car.location, |it| &it.from);
        let (debit, credit) = (Account::Cash, Account::Receivable(party));
        let event = Event::Payment;
        self.postings.push(Posting { on, event, location, sale: None, debit, credit, amount });
    }

    fn spend(&mut self, account: Account<'a>, is_due: impl Fn(&Expense) -> bool) {
        while let Some(expense) = self.expenses.next_if(|expense| is_due(expense)) {
            let event = Event::Expense(expense);
            self.carried += expense.amount;
            self.post(expense.on, event, account, Account::Vendors, expense.amount);
            if self.car.sales().any(|own| self.sale.is_some_and(|sale| std::ptr::eq(own, sale))) {
                self.commission(expense.on, event, true);
            }
        }
    }

    /// Posts the time in stock up to a day, with the next so many moves.
    fn keep_until(&mut self, end: Day, moves: usize) {
        for next in &self.moves[..moves] {
            // A sale may be entered after a move and dated before it.
            let on = next.on.min(end).max(self.floor);
            self.spend(Account::Inventory, |expense| (expense.on, expense.id) < (on, next.id));
            self.post(on, Event::Move, Account::Transfers, Account::Inventory, self.carried);
            self.moves = &self.moves[1..];
            self.post(on, Event::Move, Account::Inventory, Account::Transfers, self.carried);
            self.moved.push(on);
            self.floor = on;
        }
        self.spend(Account::Inventory, |expense| expense.on <= end);
    }

    fn sell(&mut self, sale: &'a Sale, moves: usize, cancelled: Option<Day>) {
        self.keep_until(sale.on, moves);
        let [buyer, lender, lienholder] =
            [Role::Customer, Role::Lender, Role::Lienholder].map(|role| {
                let party = sale.party(role);
                let is_owed = self.car.is_owed(sale, party, cancelled.is_some());
                if is_owed { party } else { Party { role: Role::Settled, ..party } }
            });
        for (amount, _) in sale.payments() {
            self.receive(sale.on, buyer, amount);
        }
        let deal = sale.deal();
        let buyer = Account::Receivable(buyer);
        let terms = [
            (buyer, Account::Sales, deal.price),
            (buyer, Account::Fees, deal.fees - deal.government_fees),
            (buyer, Account::GovernmentFees, deal.government_fees),
            (buyer, Account::Tax, deal.tax),
            (Account::TradeIns, buyer, deal.trade_value),
            // What is allowed beyond a trade-in's value is a discount.
            (Account::Sales, buyer, deal.allowance - deal.trade_value),
            (buyer, Account::Receivable(lienholder), deal.payoff),
            (Account::Receivable(lender), buyer, deal.financed),
        ];
        self.sale = Some(sale);
        for (debit, credit, amount) in terms {
            self.post(sale.on, Event::Sale, debit, credit, amount);
        }
        self.post(sale.on, Event::Sale, Account::CostOfSales, Account::Inventory, self.carried);
        self.commission(sale.on, Event::Sale, true);
        self.spend(Account::CostOfSales, |expense| cancelled.is_none_or(|on| expense.on < on));
        let Some(on) = cancelled else { return };
        for (debit, credit, amount) in terms {
            self.post(on, Event::Reversal, credit, debit, amount);
        }
        self.post(on, Event::Reversal, Account::Inventory, Account::CostOfSales, self.carried);
        self.commission(on, Event::Reversal, false);
        self.sale = None;
        self.floor = on;
    }

    /// Brings what has been posted for the sale up to what it now earns.
    fn commission(&mut self, on: Day, event: Event<'a>, is_earned: bool) {
        let sale = self.sale.filter(|_| is_earned && self.car.cost.is_some());
        let earned =
            sale.map_or(Amount::ZERO, |sale| sale.commission_on(sale.revenue() - self.carried));
        let more = earned - std::mem::replace(&mut self.commission, earned);
        self.post(on, event, Account::Commissions, Account::CommissionsPayable, more);
    }
}
