//! Money received and paid back, and striking out an entry.

use super::deals::correct_sale;
use super::names::{CarName, find, named, perform};
use crate::commands::samples::rows_of;
use crate::commands::types::{Date, date};
use crate::domain::Id;
use crate::domain::lot::{Among, Amount, Car, CarChange, Label, Origin, Party, Payment};
use crate::error::{Error, Result};
use crate::lang::value::Value;
use crate::render::{self, lot::dollars};
use crate::session::parameters::{Located, Parameters, flag, optional};
use crate::session::{Command, Session};
use crate::text;
use std::borrow::Cow;
use std::rc::Rc;

const PAYMENTS: [&str; 6] = ["date", "car", "from", "amount", "method", "number"];

/// When and how money changed hands.
pub struct Tender {
    on: Located<Option<Date>>,
    method: Option<Label>,
}

pub fn tender() -> impl Parameters<Values = Tender> {
    (date("--on"), flag("--by", "METHOD")).map(|(on, method)| Tender { on, method })
}

pub fn removal() -> impl Parameters<Values = Option<Located<usize>>> {
    flag("--remove", "N").located().map(Located::transpose)
}

pub fn commands() -> Vec<Command> {
    vec![
        Command::new("car pay", "Record money received on a hold or a deal, or with a minus, paid out")
            .details(
                "It counts for whoever owes on the car, or is owed. Where that could be several, \
                 --from names the buyer, the lender or the lienholder. --remove strikes out a \
                 mistyped payment, by its number in `car payments`.",
            )
            .example(
                "car add 1998 Ford Ka Red 8YY 900; car sell 8YY 850 --buyer Ann --down 100\ncar pay \
                 8YY 500 --by check; (car deal 8YY).due",
                "250",
            )
            .takes((named(), optional::<Amount>("AMOUNT"), tender(), flag::<Label>("--from", "NAME"), removal()))
            .run(|oddlot, (name, amount, tender, from, removal)| match (amount, removal) {
                (Some(amount), None) => pay(oddlot, &name, amount, &tender, from),
                (None, Some(number)) => strike_out(oddlot, &name, &number),
                _ => Err(Error::new("`car pay` takes either an amount or --remove")),
            }),
        Command::new("car payments", "List the payments on every car, or on one, by date")
            .details("Deposits and down payments are among them.")
            .example(
                "car add 1998 Ford Ka Red 8YY 900; car hold 8YY Ann --deposit 50; car pay 8YY 30\ncar \
                 payments 8YY | sum amount",
                "80",
            )
            .returns(rows_of(&PAYMENTS))
            .view(|rows, _, screen| render::lot::table(rows, screen))
            .takes(optional::<CarName>("CAR").located())
            .run(|oddlot, name| match name.transpose() {
                Some(name) => payments([&*find_dealt(oddlot, &name)?.1]),
                None => {
                    let cars = oddlot.workspace.lot()?.all().filter(|(_, car)| car.has_dealings());
                    payments(cars.flat_map(|(_, car)| car.with_returned()))
                }
            }),
    ]
}

/// A car that has come back and has no deal yet means its last sale.
pub fn find_dealt(oddlot: &mut Session, name: &Located<CarName>) -> Result<(Id, Rc<Car>)> {
    let found = find(oddlot, name, Among::All)?;
    if found.1.has_dealings() {
        return Ok(found);
    }
    Ok(find(oddlot, name, Among::Sold).unwrap_or(found))
}

fn payments<'a>(cars: impl IntoIterator<Item = &'a Car>) -> Result<Value> {
    let mut all = Vec::new();
    for car in cars {
        all.extend((1..).zip(car.all_payments()).map(|(number, payment)| (car, number, payment)));
    }
    all.sort_by_key(|(.., payment)| (payment.on, payment.id));
    let row = |(car, number, payment): (&Car, usize, Cow<Payment>)| {
        vec![
            payment.on.map(|on| on.to_string()).into(),
            car.handle().into(),
            payment.payer().into(),
            payment.amount.decimal().into(),
            payment.method.known().into(),
            number.into(),
        ]
    };
    Value::table(&PAYMENTS, all.into_iter().map(row))
}

fn pay(
    oddlot: &mut Session,
    name: &Located<CarName>,
    amount: Amount,
    tender: &Tender,
    from: Option<Label>,
) -> Result<()> {
    if amount == Amount::ZERO {
        return Err(Error::new("a payment of 0 is none"));
    }
    let (id, car) = find_dealt(oddlot, name)?;
    let customers = oddlot.workspace.ledger.state().customers();
    let is_meant =
        |party: Party| from.as_ref().is_some_and(|from| customers.is_called(&car, party, from));
    let party = car.payer_of(amount, is_meant).map_err(|error| name.blame(error))?;
    let own_name = customers.name_of(party).map(str::parse).transpose()?;
    let payer = if is_meant(party) { own_name.or(from) } else { from.or(own_name) };
    let change = tender.payment(oddlot, &car, party, payer.unwrap_or_default(), amount)?;
    let (role, account) = (party.role, party.account.clone());
    drop(car);
    perform(oddlot, change.to(id, Origin::Typed))?;
    oddlot.confirm(|oddlot| {
        let Some(car) = oddlot.workspace.ledger.state().lot.get(id) else { return String::new() };
        let party = Party { role, account: &account };
        let (verb, whom) =
            if amount > Amount::ZERO { ("Received", "from") } else { ("Paid", "to") };
        let size = dollars(amount.decimal().abs());
        let rest = match car.balance(party) {
            Amount::ZERO => "nothing is owed".into(),
            owes if owes > Amount::ZERO => format!("they owe {}", dollars(owes.decimal())),
            credit => format!("you hold {} of theirs", dollars(-credit.decimal())),
        };
        format!("{verb} {size} {whom} {} on {}; {rest}.", text::visible(party.name()), car.title())
    });
    Ok(())
}

impl Tender {
    pub fn is_given(&self) -> bool {
        self.on.is_given() || self.method.is_some()
    }

    pub fn payment(
        &self,
        oddlot: &mut Session,
        car: &Car,
        Party { role, account }: Party,
        payer: Label,
        amount: Amount,
    ) -> Result<CarChange> {
        let on = self.on.day_or_today(oddlot)?;
        if on > oddlot.today() {
            oddlot.warn(format!("the payment on {on} is in the future"));
        }
        let payment = Payment {
            id: oddlot.workspace.ledger.ids.after(car.latest_id()),
            on: Some(on),
            amount,
            method: self.method.clone().unwrap_or_default(),
            from: if payer == *account { Label::default() } else { payer },
            account: account.clone(),
            role,
        };
        Ok(CarChange::enter(car, payment))
    }
}

/// The entry that has this number in a listing.
pub fn numbered<'a, T>(entries: &'a [T], number: &Located<usize>, noun: &str) -> Result<&'a T> {
    number.checked_sub(1).and_then(|index| entries.get(index)).ok_or_else(|| {
        let error = Error::new(format!("this car has {}", text::counted(entries.len(), noun)));
        number.blame(error.help(format!("`car {noun}s` gives each its number")))
    })
}

fn strike_out(
    oddlot: &mut Session,
    name: &Located<CarName>,
    number: &Located<usize>,
) -> Result<()> {
    let (id, car) = find_dealt(oddlot, name)?;
    let all = car.all_payments();
    let payment = numbered(&all, number, "payment")?;
    oddlot
        .confirm(|_| format!("Struck out the payment of {}.", text::visible(&payment.describe())));
    if let Cow::Borrowed(payment) = payment {
        return perform(oddlot, CarChange::strike_out(&car, payment.id).to(id, Origin::Typed));
    }
    // It is a term of a sale, which may have been cancelled since.
    for cancellation in car.cancellations() {
        if let Some(sale) = cancellation.sale.without(payment) {
            let corrected = crate::domain::lot::Cancellation { sale, ..cancellation.clone() };
            return perform(oddlot, CarChange::enter(&car, corrected).to(id, Origin::Typed));
        }
    }
    correct_sale(oddlot, id, |sale| sale.without(payment).unwrap_or_else(|| sale.clone()))
}
