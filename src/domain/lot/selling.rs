//! Selling a car, and amending or cancelling a sale. A sale, its trade-in and its down payment are
//! made together as one change.

use super::{
    Adjustment, Amount, Cancellation, Car, Correction, Day, Dealer, Field, Label, Lot, LotError,
};
use super::{Mileage, Money, PartyRole, Payment, Sale, Vin, YesNo, decode, tag};
use crate::domain::{Id, IdGenerator};
use crate::text;

/// The new version of each car that a deal changes. `None` removes the car from the lot.
pub type ChangedCars = Vec<(Id, Option<Car>)>;

/// Prefixes of the imported columns that describe the vehicle itself. They are copied when a sold
/// vehicle is bought back.
const LASTING: [&str; 9] =
    ["trim", "body", "engine", "transmission", "drive", "fuel", "interior", "doors", "series"];

/// What a sale or an amendment needs besides its terms.
pub struct Desk<'a> {
    /// The settings at the car's location. With `None`, the details on the bill are left as they
    /// are.
    pub dealer: Option<&'a Dealer>,
    pub trade_mileage: Option<Mileage>,
    /// How the down payment was made, if the user said.
    pub method: Option<Label>,
    /// Whether the user gave the amount of the down payment.
    pub has_down: bool,
    /// The day on which the books are to show an amendment, in place of the day of the sale.
    pub posted: Option<Day>,
    pub ids: &'a mut IdGenerator,
}

impl Lot {
    /// Makes the record of a car that was just bought. Its details come from its VIN, and from its
    /// latest earlier stay if the lot has sold it before.
    pub fn bought(&self, vin: Vin, cost: Money, on: Day, seller: Label) -> Car {
        let decode::DecodedVin { year, make, model } = decode::decode(&vin);
        let mut car = Car { year, make, model, vin: Some(vin), ..Car::default() };
        car.cost = Some(cost);
        car.acquired = Some(on);
        car.change_papers(|papers| papers.seller = seller);
        if let Some((_, before)) = self.with_vin(&vin).find(|(_, car)| car.sale.is_some()) {
            let fields = [Field::Year, Field::Make, Field::Model, Field::Color].into_iter();
            fields.filter(|it| it.get(before).is_some()).for_each(|it| it.copy(before, &mut car));
            for (name, value) in before.extra.iter() {
                if LASTING.iter().any(|word| text::fold(name).starts_with(word)) {
                    car.extra.push(name.clone(), value.clone());
                }
            }
        }
        car
    }

    /// Finds the car whose deal took in the trade-in `id`. The look-up uses the index, and scans
    /// the lot only if that car's VIN or stock number has changed.
    pub fn traded_for(&self, id: Id, trade_in: &Car) -> Option<(Id, &Car)> {
        let mut cars = self.tagged(tag(trade_in.traded_for()?)).chain(self.all());
        cars.find(|(_, car)| car.took_in_trade(id))
    }

    /// Sells the car, or amends its sale. An amendment keeps the existing trade-in if `sale` names
    /// either the VIN recorded in the old terms or the trade-in's current VIN.
    pub fn sell(
        &self,
        id: Id,
        car: &Car,
        mut sale: Sale,
        mut desk: Desk,
    ) -> Result<ChangedCars, LotError> {
        let old = car.sale.as_deref();
        if old.is_none() {
            sale.id = desk.ids.after(self.newest().max(car.latest_id()));
        }
        let former = old.and_then(|old| old.trade_id).and_then(|id| Some((id, self.get(id)?)));
        let vins = [old.and_then(|old| old.trade_vin), former.and_then(|(_, car)| car.vin)];
        let is_named =
            sale.trade_vin.is_some_and(|vin| vins.iter().flatten().any(|it| it.matches(&vin)));
        let mut outcome = ChangedCars::new();
        let trade_in = match (old, former) {
            (Some(old), former) if is_named => {
                former.map(|(_, car)| follow_deal(car, old, &sale, &mut desk))
            }
            (_, former) => {
                if let Some((id, former)) = former {
                    self.accounts(former).check_can_leave(false)?;
                    outcome.push((id, None));
                }
                self.take_in_trade(car, &mut sale, &mut desk)?
            }
        };
        if let Some(dealer) = desk.dealer {
            sale.write_bill(dealer, car, trade_in.as_ref());
        }
        outcome.extend(sale.trade_id.zip(trade_in).map(|(id, car)| (id, Some(car))));
        let mut sold = car.clone();
        if let Some(old) = old {
            part_with_firms(&mut sold, old, &mut sale, &mut desk)?;
        }
        if let Some((on, old)) = desk.posted.zip(old.filter(|old| !old.has_terms_of(&sale))) {
            let id = desk.ids.after(sold.latest_id());
            let terms = Sale { bill: Default::default(), ..old.clone() };
            let correction = Correction { id, on, cost: Amount::ZERO, sale: Some(terms.into()) };
            sold.change_papers(|papers| papers.corrections.put(correction));
        }
        enter_down_payment(&mut sold, old, &sale, &mut desk)?;
        outcome.insert(0, (id, Some(sold.sold(sale))));
        Ok(outcome)
    }

    fn take_in_trade(
        &self,
        sold: &Car,
        sale: &mut Sale,
        desk: &mut Desk,
    ) -> Result<Option<Car>, LotError> {
        sale.trade_id = None;
        let Some((vin, value)) = sale.trade_vin.zip(sale.trade_value()) else { return Ok(None) };
        if sold.has_vin(&vin) {
            return Err(LotError::TradeForItself);
        }
        let mut car = self.bought(vin, value, desk.posted.unwrap_or(sale.on), sale.buyer.clone());
        car.location = sold.location.clone();
        car.mileage = desk.trade_mileage;
        let handle = sold.handle().unwrap_or("a car").parse()?;
        car.change_papers(|papers| papers.traded_for = handle);
        car.number(self.highest_stock_number().next());
        sale.trade_id = Some(desk.ids.after(self.newest()));
        Ok(Some(car))
    }

    /// Cancels the car's sale on the day `on`. The sale stays in the books of its own month. The
    /// trade-in goes back to the buyer, unless the trade-in has been sold.
    pub fn cancel(
        &self,
        id: Id,
        car: &Car,
        on: Day,
        ids: &mut IdGenerator,
    ) -> Result<ChangedCars, LotError> {
        let Some(sale) = car.sale.as_deref() else { return Ok(ChangedCars::new()) };
        let is_holder = |id| sale.holder.is_some_and(|holder| self.customers.are_same(id, holder));
        let is_co_buyers =
            sale.co_customer.is_some_and(is_holder) && !sale.customer.is_some_and(is_holder);
        let mut cancellation = Cancellation {
            deposit_returns: is_co_buyers.then_some(YesNo::Yes),
            id: ids.after(car.latest_id()),
            on,
            trade_stays: None,
            buyer_owes_payoff: None,
            sale: sale.clone(),
            trade_in: None,
        };
        let mut outcome = ChangedCars::new();
        match sale.trade_id.and_then(|id| Some((id, self.get(id)?))) {
            Some((_, trade_in)) if trade_in.sale.is_some() => {
                cancellation.trade_stays = Some(YesNo::Yes)
            }
            Some((trade, trade_in)) => {
                self.accounts(trade_in).check_can_leave(true)?;
                cancellation.buyer_owes_payoff = Some(YesNo::Yes);
                cancellation.trade_in = Some(trade_in.clone().into());
                outcome.push((trade, None));
            }
            None => {}
        }
        let mut car = Car { sale: None, ..car.clone() };
        // If the sale was amended to another buyer, the deposit is that buyer's and the hold was a
        // mistake, so drop the hold.
        car.hold.take_if(|hold| {
            sale.holder == Some(hold.customer) && !hold.is_for_a_buyer(sale, &self.customers)
        });
        car.change_papers(|papers| papers.cancellations.put(cancellation));
        outcome.insert(0, (id, Some(car)));
        Ok(outcome)
    }

    /// The buyer's credit on this car from before the sale, such as a deposit. A negative amount is
    /// a debt.
    pub fn credit_before(&self, car: &Car, sale: &Sale) -> Amount {
        if sale.customer.is_none() || (car.payments().is_empty() && car.cancellations().is_empty())
        {
            return Amount::ZERO;
        }
        let Sale { id, on, customer, holder, ref buyer, .. } = *sale;
        let id = if car.sale.is_some() { id } else { Id::LAST };
        let buyer = buyer.clone();
        let mut before =
            car.clone().sold(Sale { id, on, customer, holder, buyer, ..Sale::default() });
        before.change_papers(|papers| {
            car.payments()
                .iter()
                .filter(|it| it.id >= id)
                .for_each(|it| papers.payments.remove(it.id));
            car.adjustments()
                .iter()
                .filter(|it| it.id >= id)
                .for_each(|it| papers.adjustments.remove(it.id));
            papers.corrections = Default::default();
            let earlier = car.corrections().iter().filter(|it| it.id < id);
            earlier.for_each(|it| papers.corrections.put(it.clone()));
        });
        let buyer = before.sale.as_deref().map(|sale| sale.party(PartyRole::Buyer));
        buyer.map_or(Amount::ZERO, |buyer| -self.accounts(&before).balance(buyer))
    }
}

impl Car {
    /// Whether the car with this id is on the lot because of one of this car's deals.
    pub fn took_in_trade(&self, trade_in: Id) -> bool {
        let kept = self.cancellations().iter().filter(|it| it.keeps_trade_in()).map(|it| &it.sale);
        kept.chain(self.sale.as_deref()).any(|sale| sale.trade_id == Some(trade_in))
    }

    /// Changes the cost. If `posted` gives a day, the books show the difference on that day.
    pub fn recost(&mut self, cost: Option<Money>, posted: Option<Day>, ids: &mut IdGenerator) {
        let more = Amount::from(cost) - self.cost.into();
        self.cost = cost;
        if let Some(on) = posted.filter(|_| more != Amount::ZERO) {
            let correction =
                Correction { id: ids.after(self.latest_id()), on, cost: more, sale: None };
            self.change_papers(|papers| papers.corrections.put(correction));
        }
    }
}

/// Updates a trade-in's cost, day of acquisition, seller and mileage for amended terms.
fn follow_deal(trade_in: &Car, old: &Sale, sale: &Sale, desk: &mut Desk) -> Car {
    let mut car = trade_in.clone();
    car.mileage = desk.trade_mileage.or(car.mileage);
    if (sale.acv, sale.allowance) != (old.acv, old.allowance) {
        car.recost(sale.trade_value(), desk.posted, desk.ids);
    }
    if sale.on != old.on && car.acquired.is_none_or(|day| day == old.on || day < sale.on) {
        car.acquired = Some(sale.on);
    }
    if sale.buyer != old.buyer {
        car.change_papers(|papers| papers.seller = sale.buyer.clone());
    }
    car
}

/// Handles a lender or a lienholder who joins or leaves the deal. A firm that leaves keeps its
/// payments, under its own name and a new party id. Its adjustments, such as a discount on the
/// loan, are reversed.
fn part_with_firms(
    car: &mut Car,
    old: &Sale,
    sale: &mut Sale,
    desk: &mut Desk,
) -> Result<(), LotError> {
    for role in PartyRole::FIRMS {
        if old.has_firm(role) == sale.has_firm(role) {
            continue;
        }
        sale.set_firm_id(role, Some(desk.ids.after(Id::FIRST)));
        let name = old.party(role).name;
        if name.known().is_none() {
            continue;
        }
        let (party, before) = (desk.ids.after(Id::FIRST), car.papers().clone());
        macro_rules! move_over {
            ($($list:ident)*) => {$(
                for entry in before.$list.iter().filter(|it| (it.party, it.role) == (old.id, role)) {
                    let mut entry = entry.clone();
                    (entry.party, entry.name) = (party, name.clone());
                    car.change_papers(|papers| papers.$list.put(entry));
                }
            )*};
        }
        move_over!(payments adjustments);
        for it in before.adjustments.iter().filter(|it| (it.party, it.role) == (old.id, role)) {
            let reversal = Adjustment {
                id: desk.ids.after(car.latest_id()),
                on: desk.posted.map_or(it.on, |posted| posted.max(it.on)),
                amount: -it.amount,
                reason: format!("reversed: {}", it.reason).parse()?,
                party,
                role,
                name: name.clone(),
            };
            car.change_papers(|papers| papers.adjustments.put(reversal));
        }
    }
    Ok(())
}

/// Enters the down payment of a new sale, or corrects the one that an amended sale has.
fn enter_down_payment(
    car: &mut Car,
    old: Option<&Sale>,
    sale: &Sale,
    desk: &mut Desk,
) -> Result<(), LotError> {
    let down = Amount::from(sale.down);
    let more = down - old.and_then(|old| old.down).into();
    let blank = sale.down_payment(Amount::ZERO);
    let is_entered_anew =
        |it: &Payment| it.id > sale.id && it.party == sale.id && it.amount == down;
    let mut payment = match (car.payments().get(sale.id), desk.posted) {
        (_, Some(on)) if more != Amount::ZERO => {
            Payment { id: desk.ids.after(car.latest_id()), on: Some(on), amount: more, ..blank }
        }
        (Some(own), _) => {
            let follows_sale = own.on == old.map(|old| old.on);
            Payment {
                amount: own.amount + more,
                on: if follows_sale { blank.on } else { own.on },
                ..own.clone()
            }
        }
        // A mistyped down payment may have been struck out, and entered again with `car pay`.
        (None, None) if desk.has_down && !car.payments().iter().any(is_entered_anew) => {
            Payment { amount: down, ..blank }
        }
        _ => blank,
    };
    if let Some(method) = desk.method.take() {
        if payment.amount == Amount::ZERO && method.known().is_some() {
            return Err(LotError::Terms(
                "--by says how the down payment was made; give that with --down",
            ));
        }
        payment.method = method;
    }
    if payment.amount != Amount::ZERO {
        car.change_papers(|papers| papers.payments.put(payment));
    } else if car.payments().get(payment.id).is_some() {
        car.change_papers(|papers| papers.payments.remove(payment.id));
    }
    Ok(())
}
