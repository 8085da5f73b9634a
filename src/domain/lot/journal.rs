//! Double-entry postings, derived from what has happened to each car. The books, the reports and
//! everyone's balance are sums over them, and so cannot disagree.

use super::party::are_alike;
use super::{
    Adjustment, Amount, Cancellation, Car, Correction, Day, Entry, Expense, Label, Lot, OnAccount,
    Party, PartyRole, Payment, Sale, Transfer,
};
use crate::domain::{Id, Listed};
use smallvec::SmallVec;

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
    /// Kept deposits and late fees, less discounts and bad debts.
    Adjustments,
    CostOfSales,
    Commissions,
}

#[derive(Clone, Copy, Debug)]
pub enum JournalEvent<'a> {
    Purchase,
    Expense(&'a Expense),
    /// The car's cost is corrected on a later day.
    Recost(&'a Correction),
    Move(&'a Transfer),
    Sale(&'a Sale),
    /// A sale is reversed on its earlier terms, and made again on the corrected ones.
    Correction(&'a Correction),
    Reversal(&'a Cancellation),
    /// A trade-in goes back to its owner, and what was put into it is lost.
    Return,
    Payment(&'a Payment),
    Adjustment(&'a Adjustment),
}

impl JournalEvent<'_> {
    /// What tells it from every other event of the same car.
    pub fn key(&self) -> (char, Id) {
        match self {
            Self::Purchase => ('B', Id::FIRST),
            Self::Expense(it) => ('E', it.id),
            Self::Recost(it) | Self::Correction(it) => ('C', it.id),
            Self::Move(it) => ('T', it.id),
            Self::Sale(it) => ('S', it.id),
            Self::Reversal(it) => ('U', it.id),
            Self::Return => ('R', Id::FIRST),
            Self::Payment(it) => ('P', it.id),
            Self::Adjustment(it) => ('A', it.id),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Posting<'a> {
    /// `Day::FIRST` where it is unknown.
    pub on: Day,
    pub event: JournalEvent<'a>,
    pub location: &'a Label,
    /// The terms of the deal whose gross it counts in.
    pub sale: Option<&'a Sale>,
    pub debit: Account<'a>,
    pub credit: Account<'a>,
    pub amount: Amount,
    /// 1 if it brings the car into stock at its location, and -1 if it takes the car out.
    pub cars: i8,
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

    /// 1 for one posting of each sale, and -1 for one of each reversal.
    pub fn deals(&self) -> i64 {
        if self.sale.is_some() { (-self.cars).into() } else { 0 }
    }

    pub fn gross(&self) -> Amount {
        -self.to(Account::Sales) - self.to(Account::CostOfSales)
    }
}

/// The postings of one car's time on the lot.
pub struct StayPostings<'a> {
    /// The car's id; for a returned trade-in, the id that it had.
    pub id: Id,
    pub car: &'a Car,
    pub postings: Vec<Posting<'a>>,
}

impl Lot {
    pub fn stays(&self) -> impl Iterator<Item = StayPostings<'_>> {
        self.all().flat_map(|(id, car)| car.stays(id))
    }
}

impl Car {
    /// Its own, and those of the trade-ins that went back when its sales were cancelled.
    pub fn stays(&self, id: Id) -> impl Iterator<Item = StayPostings<'_>> {
        let mut waiting = SmallVec::<[_; 1]>::from_buf([(id, self, None)]);
        std::iter::from_fn(move || {
            let (id, car, returned) = waiting.pop()?;
            for it in car.cancellations().iter() {
                let id = it.sale.trade_id.unwrap_or(it.id);
                waiting.extend(it.trade_in.as_deref().map(|car| (id, car, Some(it.on))));
            }
            let mut postings = Vec::with_capacity(if car.sale.is_some() { 16 } else { 1 });
            Bookkeeper::new(car, &mut |posting| postings.push(posting), true).run(returned);
            Some(StayPostings { id, car, postings })
        })
    }

    /// Itself, and the cars of its other `stays`.
    pub fn with_returned(&self) -> Vec<&Self> {
        let returned = self.cancellations().iter().filter_map(|it| it.trade_in.as_deref());
        std::iter::once(self).chain(returned.flat_map(Self::with_returned)).collect()
    }
}

/// Gives `take` at least every posting that touches a party's balance.
pub(super) fn post_receivables<'a>(car: &'a Car, take: &mut impl FnMut(Posting<'a>)) {
    Bookkeeper::new(car, take, false).run(None);
}

/// Whether what a sale leaves open with a party is a debt. Without a buyer, or from a system that
/// recorded no later payment, it was most likely paid.
pub(super) fn is_owed(car: &Car, sale: &Sale, role: PartyRole, is_cancelled: bool) -> bool {
    let party = sale.party(role);
    let is_named = role != PartyRole::Buyer || party.name.known().is_some();
    let is_known = if is_cancelled {
        is_named || !sale.is_imported()
    } else {
        is_named && !sale.is_imported()
    };
    let is_later = |payment: &&Payment| car.sales().all(|sale| !sale.came_with(payment));
    is_known
        || car.payments().iter().filter(is_later).any(|it| are_alike(car.party_of(it), party))
        || car.adjustments().iter().any(|it| are_alike(car.party_of(it), party))
}

/// A debit, a credit and an amount.
type PostingLine<'a> = (Account<'a>, Account<'a>, Amount);

/// Goes through a stay in order.
struct Bookkeeper<'a, 't, T> {
    car: &'a Car,
    take: &'t mut T,
    /// Whether every posting is wanted, and not only what makes up the parties' balances.
    is_whole: bool,
    /// The expenses and corrections of the cost that are yet to be posted, the latest first.
    outlays: Vec<(Day, Id, JournalEvent<'a>, Amount)>,
    /// The car's moves, each with the day that it was posted on once it has been.
    moves: Vec<(&'a Transfer, Day)>,
    posted_moves: usize,
    /// The day of the latest arrival or move, which no later move can be before.
    floor: Day,
    /// The cost, and the expenses so far.
    carried: Amount,
    /// The terms on which the car is sold at this point.
    sale: Option<&'a Sale>,
    /// What has been posted as that sale's commission.
    commission: Amount,
    /// The sales whose buyers are in no one's balance.
    settled: Vec<Id>,
}

impl<'a, 't, T: FnMut(Posting<'a>)> Bookkeeper<'a, 't, T> {
    fn new(car: &'a Car, take: &'t mut T, is_whole: bool) -> Self {
        let mut outlays = Vec::new();
        if is_whole && car.papers.is_some() {
            outlays.extend(
                car.expenses()
                    .iter()
                    .map(|it| (it.on, it.id, JournalEvent::Expense(it), it.amount)),
            );
            let recosts = car.corrections().iter().filter(|it| it.cost != Amount::ZERO);
            outlays.extend(recosts.map(|it| (it.on, it.id, JournalEvent::Recost(it), it.cost)));
            outlays.sort_by_key(|&(on, id, ..)| std::cmp::Reverse((on, id)));
        }
        Self {
            car,
            take,
            is_whole,
            outlays,
            moves: car.moves().iter().map(|it| (it, Day::LAST)).collect(),
            posted_moves: 0,
            floor: Day::FIRST,
            carried: Amount::from(car.cost) - car.corrections().iter().map(|it| it.cost).sum(),
            sale: None,
            commission: Amount::ZERO,
            settled: Vec::new(),
        }
    }

    /// A car with no cost counts at 0, and one with no date as there all along. One that seems to
    /// have been sold before it came counts as bought on the day of its sale.
    fn run(mut self, returned: Option<Day>) {
        let car = self.car;
        let first_sale = car.sales().next().map_or(Day::LAST, |sale| sale.on);
        self.floor = car.acquired.map_or(Day::FIRST, |came| came.min(first_sale));
        self.post(
            self.floor,
            JournalEvent::Purchase,
            (Account::Inventory, self.seller(), self.carried),
            1,
        );
        for cancellation in car.cancellations().iter() {
            self.sell(&cancellation.sale, Some(cancellation));
        }
        match (car.sale.as_deref(), returned) {
            (Some(sale), _) => self.sell(sale, None),
            (_, Some(on)) => {
                self.keep_until(on, Id::LAST);
                let cost = car.cost.into();
                self.post(
                    on,
                    JournalEvent::Return,
                    (Account::TradeIns, Account::Inventory, cost),
                    -1,
                );
                let work = (Account::CostOfSales, Account::Inventory, self.carried - cost);
                self.post(on, JournalEvent::Return, work, 0);
                self.spend(Account::CostOfSales, |_, _| true);
            }
            _ => self.keep_until(Day::LAST, Id::LAST),
        }
        let mut payments = car.payments().iter().peekable();
        while let Some(payment) = payments.next() {
            let mut amount = payment.amount;
            // A balance needs only the sum of a day's payments on a sale. Summing them here makes
            // 5,000 payments on one car several times faster to enter.
            if !self.is_whole && payment.role != PartyRole::Holder {
                let key = |it: &Payment| (it.party, it.role, it.on);
                while let Some(next) = payments.next_if(|next| key(next) == key(payment)) {
                    amount += next.amount;
                }
            }
            let party = self.receivable(car.party_of(payment));
            self.settle(
                payment.day(),
                JournalEvent::Payment(payment),
                (Account::Cash, party, amount),
            );
        }
        for it in car.adjustments().iter() {
            let party = self.receivable(car.party_of(it));
            self.settle(
                it.on,
                JournalEvent::Adjustment(it),
                (party, Account::Adjustments, it.amount),
            );
        }
    }

    fn seller(&self) -> Account<'a> {
        if self.car.traded_for().is_some() { Account::TradeIns } else { Account::Vendors }
    }

    fn receivable(&self, party: Party<'a>) -> Account<'a> {
        let is_settled = party.role() == PartyRole::Buyer && self.settled.contains(&party.id.id);
        Account::Receivable(if is_settled { party.settled() } else { party })
    }

    /// Where the car is before the move at this index.
    fn location_before(&self, index: usize) -> &'a Label {
        self.moves.get(index).map_or(&self.car.location, |(next, _)| &next.from)
    }

    fn post(
        &mut self,
        on: Day,
        event: JournalEvent<'a>,
        (debit, credit, amount): PostingLine<'a>,
        cars: i8,
    ) {
        if amount != Amount::ZERO || cars != 0 {
            let location = self.location_before(self.posted_moves);
            (self.take)(Posting {
                on,
                event,
                location,
                sale: self.sale,
                debit,
                credit,
                amount,
                cars,
            });
        }
    }

    /// Money is received, and balances are adjusted, where the car is on that day.
    fn settle(
        &mut self,
        on: Day,
        event: JournalEvent<'a>,
        (debit, credit, amount): PostingLine<'a>,
    ) {
        let location = self.location_before(self.moves.partition_point(|&(_, day)| day <= on));
        (self.take)(Posting { on, event, location, sale: None, debit, credit, amount, cars: 0 });
    }

    fn spend(&mut self, account: Account<'a>, is_due: impl Fn(Day, Id) -> bool) {
        while let Some((on, _, event, amount)) = self.outlays.pop_if(|it| is_due(it.0, it.1)) {
            let payee =
                if let JournalEvent::Recost(_) = event { self.seller() } else { Account::Vendors };
            self.carried += amount;
            self.post(on, event, (account, payee, amount), 0);
            self.post_commission(on, event, true);
        }
    }

    /// Posts the time in stock up to a day, with the moves that were entered before `next_entry`.
    fn keep_until(&mut self, end: Day, next_entry: Id) {
        while let Some(&(next, _)) =
            self.moves.get(self.posted_moves).filter(|it| it.0.id() < next_entry)
        {
            // A sale may be entered after a move and dated before it.
            let on = next.on.min(end).max(self.floor);
            self.spend(Account::Inventory, |day, id| (day, id) < (on, next.id));
            self.post(
                on,
                JournalEvent::Move(next),
                (Account::Transfers, Account::Inventory, self.carried),
                -1,
            );
            self.moves[self.posted_moves].1 = on;
            self.posted_moves += 1;
            self.post(
                on,
                JournalEvent::Move(next),
                (Account::Inventory, Account::Transfers, self.carried),
                1,
            );
            self.floor = on;
        }
        self.spend(Account::Inventory, |day, _| day <= end);
    }

    fn sell(&mut self, sale: &'a Sale, cancellation: Option<&'a Cancellation>) {
        self.keep_until(sale.on, cancellation.map_or(Id::LAST, |it| it.id));
        let parties = [PartyRole::Buyer, PartyRole::Lender, PartyRole::Lienholder].map(|role| {
            let party = sale.party(role);
            if is_owed(self.car, sale, role, cancellation.is_some()) {
                party
            } else {
                party.settled()
            }
        });
        self.settled.extend((parties[0].role() == PartyRole::Settled).then_some(sale.id));
        let parties = parties.map(Account::Receivable);

        // Each correction holds the terms that were in force until its day.
        let corrections = self.car.corrections().iter();
        let corrections = corrections.filter_map(|it| Some((it, it.sale.as_deref()?)));
        let mut made = (sale.on, JournalEvent::Sale(sale));
        for (correction, terms) in corrections.filter(|(_, terms)| terms.id == sale.id) {
            self.make_sale(made, terms, parties);
            made = (correction.on, JournalEvent::Correction(correction));
            self.spend(Account::CostOfSales, |day, _| day < correction.on);
            self.reverse_sale(made, &lines(terms, parties));
        }
        self.make_sale(made, sale, parties);
        self.spend(Account::CostOfSales, |day, _| cancellation.is_none_or(|it| day < it.on));

        let Some(cancellation) = cancellation else { return };
        let (on, event) = (cancellation.on, JournalEvent::Reversal(cancellation));
        let [buyer, _, lienholder] = parties;
        let lines = lines(sale, parties);
        if cancellation.keeps_trade_in() {
            let [price, fees, government_fees, tax, discount, _trade_in, _payoff, loan] = lines;
            self.reverse_sale((on, event), &[price, fees, government_fees, tax, discount, loan]);
            // The buyer is owed all of the allowance, and no sale is left to bear the discount.
            let deal = sale.deal();
            self.post(
                on,
                event,
                (Account::CostOfSales, buyer, deal.allowance - deal.trade_value),
                0,
            );
        } else {
            self.reverse_sale((on, event), &lines);
            for payment in cancellation.payoffs(self.car) {
                let line = (buyer, lienholder, -payment.amount);
                match payment.on.filter(|&paid| paid > on) {
                    Some(paid) => self.post(paid, JournalEvent::Payment(payment), line, 0),
                    None => self.post(on, event, line, 0),
                }
            }
            self.reverse_adjustments(cancellation, PartyRole::Lienholder);
        }
        self.reverse_adjustments(cancellation, PartyRole::Buyer);
        self.reverse_adjustments(cancellation, PartyRole::Lender);
        self.floor = on;
    }

    /// A discount or a bad debt goes with the sale that it was part of, or the party would be owed back
    /// money that they never paid. What a buyer was charged, as for a bounced check, stands.
    fn reverse_adjustments(&mut self, cancellation: &'a Cancellation, role: PartyRole) {
        let party = cancellation.sale.party(role);
        let is_part = |it: &&Adjustment| it.party() == party.id && it.id < cancellation.id;
        let mut adjustments: Vec<_> = self.car.adjustments().iter().filter(is_part).collect();
        adjustments.sort_by_key(|it| it.on);
        // The amounts so far, less each pair in which one takes the other back.
        let mut amounts = Vec::new();
        let mut reversed = Amount::ZERO;
        for (index, it) in adjustments.iter().enumerate() {
            match amounts.iter().position(|&earlier| earlier == -it.amount) {
                Some(place) => _ = amounts.swap_remove(place),
                None => amounts.push(it.amount),
            }
            if adjustments.get(index + 1).is_some_and(|next| next.on <= cancellation.on) {
                continue;
            }
            let due = amounts
                .iter()
                .copied()
                .filter(|&it| role != PartyRole::Buyer || it < Amount::ZERO)
                .sum();
            let more = due - std::mem::replace(&mut reversed, due);
            let line = (Account::Adjustments, self.receivable(party), more);
            match it.on <= cancellation.on {
                true => self.post(cancellation.on, JournalEvent::Reversal(cancellation), line, 0),
                false => self.post(it.on, JournalEvent::Adjustment(it), line, 0),
            }
        }
    }

    fn make_sale(
        &mut self,
        (on, event): (Day, JournalEvent<'a>),
        terms: &'a Sale,
        parties: [Account<'a>; 3],
    ) {
        self.sale = Some(terms);
        lines(terms, parties).into_iter().for_each(|line| self.post(on, event, line, 0));
        self.post(on, event, (Account::CostOfSales, Account::Inventory, self.carried), -1);
        self.post_commission(on, event, true);
    }

    fn reverse_sale(&mut self, (on, event): (Day, JournalEvent<'a>), lines: &[PostingLine<'a>]) {
        for &(debit, credit, amount) in lines {
            self.post(on, event, (credit, debit, amount), 0);
        }
        self.post(on, event, (Account::Inventory, Account::CostOfSales, self.carried), 1);
        self.post_commission(on, event, false);
        self.sale = None;
    }

    /// Brings what has been posted for the sale up to what it now earns.
    fn post_commission(&mut self, on: Day, event: JournalEvent<'a>, is_earned: bool) {
        let sale = self.sale.filter(|_| is_earned && self.car.cost.is_some());
        let earned =
            sale.map_or(Amount::ZERO, |sale| sale.commission_on(sale.revenue() - self.carried));
        let more = earned - std::mem::replace(&mut self.commission, earned);
        self.post(on, event, (Account::Commissions, Account::CommissionsPayable, more), 0);
    }
}

/// What a sale's terms post.
fn lines<'a>(terms: &Sale, [buyer, lender, lienholder]: [Account<'a>; 3]) -> [PostingLine<'a>; 8] {
    let deal = terms.deal();
    [
        (buyer, Account::Sales, deal.price),
        (buyer, Account::Fees, deal.fees - deal.government_fees),
        (buyer, Account::GovernmentFees, deal.government_fees),
        (buyer, Account::Tax, deal.tax),
        // What is allowed beyond a trade-in's value is a discount.
        (Account::Sales, buyer, deal.allowance - deal.trade_value),
        (Account::TradeIns, buyer, deal.trade_value),
        (buyer, lienholder, deal.payoff),
        (lender, buyer, deal.financed),
    ]
}
