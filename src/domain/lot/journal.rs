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
    /// What a party owes the dealer. A credit balance is owed to the party.
    Receivable(Party<'a>),
    Inventory,
    /// A clearing account for moves between locations. It is always zero for the whole business.
    Transfers,
    /// A clearing account between a sale and the purchase of its trade-in.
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
    /// A trade-in goes back to its owner, and the expenses on it are written off.
    Return,
    Payment(&'a Payment),
    Adjustment(&'a Adjustment),
}

impl JournalEvent<'_> {
    /// A key that identifies the event among the events of the same car.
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
    /// The day of the posting, or `Day::FIRST` if the day is unknown.
    pub on: Day,
    pub event: JournalEvent<'a>,
    pub location: &'a Label,
    /// The terms of the sale whose gross profit this posting counts in, if any.
    pub sale: Option<&'a Sale>,
    pub debit: Account<'a>,
    pub credit: Account<'a>,
    pub amount: Amount,
    /// 1 if the posting brings the car into stock at `location`, -1 if it takes the car out, and
    /// otherwise 0.
    pub cars: i8,
}

impl Posting<'_> {
    /// The amount that this posting debits to `account`, less the amount that it credits.
    pub fn to(&self, account: Account) -> Amount {
        match (self.debit == account, self.credit == account) {
            (true, false) => self.amount,
            (false, true) => -self.amount,
            _ => Amount::ZERO,
        }
    }

    /// The change in the number of deals. Exactly one posting of each sale gives 1, and one posting
    /// of each reversal gives -1. All others give 0.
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
    /// The postings of this car's stay, and then those of each trade-in that went back to its owner
    /// when a sale was cancelled.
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

    /// This car, and every returned trade-in that is kept in its cancellations.
    pub fn with_returned(&self) -> Vec<&Self> {
        let returned = self.cancellations().iter().filter_map(|it| it.trade_in.as_deref());
        std::iter::once(self).chain(returned.flat_map(Self::with_returned)).collect()
    }
}

/// Calls `take` with every posting that affects a party's balance. Other postings are passed too,
/// but may be incomplete.
pub(super) fn post_receivables<'a>(car: &'a Car, take: &mut impl FnMut(Posting<'a>)) {
    Bookkeeper::new(car, take, false).run(None);
}

/// Whether the amount that a sale leaves open with the party in `role` counts as a debt.
///
/// A sale with no named buyer, or an imported sale, was most likely paid outside these books. A
/// later payment or an adjustment for the party shows that the debt is real.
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

/// The account to debit, the account to credit, and the amount.
type PostingLine<'a> = (Account<'a>, Account<'a>, Amount);

/// Walks through one car's stay in order, and passes each posting to `take`.
struct Bookkeeper<'a, 't, T> {
    car: &'a Car,
    take: &'t mut T,
    /// True if every posting is wanted. False if only the parties' balances need to be right.
    is_whole: bool,
    /// The expenses and cost corrections that are not posted yet, latest first.
    outlays: Vec<(Day, Id, JournalEvent<'a>, Amount)>,
    /// The car's transfers, each with the day of its posting, or `Day::LAST` until it is posted.
    moves: Vec<(&'a Transfer, Day)>,
    posted_moves: usize,
    /// The day of the latest arrival, move or cancellation. No later move is posted before this
    /// day.
    floor: Day,
    /// The car's book value: its cost plus the expenses posted so far.
    carried: Amount,
    /// The terms of the sale in force at this point of the walk, if any.
    sale: Option<&'a Sale>,
    /// The commission posted so far for that sale.
    commission: Amount,
    /// The ids of the sales whose buyers settled outside these books, and so have no balance.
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

    /// Posts the whole stay. `returned` is the day on which a trade-in went back to its owner.
    ///
    /// An unknown cost counts as 0, and a car with no date counts as there from the start. A car
    /// whose first sale is dated before its purchase counts as bought on the day of that sale.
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

    /// Posts a payment or an adjustment, at the location where the car was on that day.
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

    /// Posts the moves and expenses of the car's time in stock, up to the day `end`. Only moves
    /// with an id below `next_entry` are posted.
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
            // The buyer is owed the whole allowance. The part above the trade-in's value was a
            // discount, but no sale is left to bear it, so it becomes a cost.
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

    /// Reverses a party's adjustments when their sale is cancelled. If a discount or a bad debt
    /// stayed, the party would be owed money that they never paid. Extra charges to the buyer, such
    /// as a fee for a bounced check, are not reversed.
    fn reverse_adjustments(&mut self, cancellation: &'a Cancellation, role: PartyRole) {
        let party = cancellation.sale.party(role);
        let is_part = |it: &&Adjustment| it.party() == party.id && it.id < cancellation.id;
        let mut adjustments: Vec<_> = self.car.adjustments().iter().filter(is_part).collect();
        adjustments.sort_by_key(|it| it.on);
        // The amounts so far, leaving out each pair of amounts that cancel each other.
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

    /// Posts the difference between the commission that the sale now earns and the commission
    /// posted so far. `is_earned` is false when the sale is being reversed.
    fn post_commission(&mut self, on: Day, event: JournalEvent<'a>, is_earned: bool) {
        let sale = self.sale.filter(|_| is_earned && self.car.cost.is_some());
        let earned =
            sale.map_or(Amount::ZERO, |sale| sale.commission_on(sale.revenue() - self.carried));
        let more = earned - std::mem::replace(&mut self.commission, earned);
        self.post(on, event, (Account::Commissions, Account::CommissionsPayable, more), 0);
    }
}

/// The posting lines for a sale's terms. `sell` relies on their order.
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
