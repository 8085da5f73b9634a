//! The commands for money received and paid back. Expenses and adjustments share the code here that
//! lists and strikes out entries.

use super::names::{CarName, dated, money, named, put_car, put_cars};
use super::stays::{find_account, find_dealt, find_entry};
use crate::commands::heading::{self, Heading, number, rows_of, text};
use crate::commands::types::{DayArgument, date};
use crate::domain::lot::{Amount, Car, EditOrigin, Entry, Label, Papers, Party, Payment, Sale};
use crate::domain::{Entries, Id};
use crate::error::{Error, Result};
use crate::lang::value::Value;
use crate::session::parameters::{Located, Parameters, flag, optional};
use crate::session::{Command, Session};
use crate::{render, text};

const PAYMENTS: [Heading; 6] = [
    heading::date("date"),
    text("car"),
    text("from"),
    number("amount"),
    text("method"),
    number("number"),
];

/// The most days by which a deposit may come before its car is acquired. A longer gap is taken for
/// a mistyped year.
const LONGEST_ORDER: i64 = 300;

/// When and how money changed hands.
pub struct Tender {
    on: Located<Option<DayArgument>>,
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
                "The payment counts for whoever owes money on the car, or is owed it.",
            )
            .explains(&[
                ("--on", "The day of the payment or the bounce; by default today"),
                ("--by", "How it is paid, such as cash or check"),
                ("--from", "The buyer, lender or lienholder, if it could count for several"),
                (
                    "--remove",
                    "Strike out a mistyped payment, by its number in `car payments`; the deal's \
                     terms stay",
                ),
                ("--bounce", "Reverse a payment that the bank has returned, by its number"),
            ])
            .example(
                "car add 1998 Ford Ka Red 8YY 900; car sell 8YY 850 --buyer Ann --down 100\ncar pay \
                 8YY 500 --by check; (car deal 8YY).due",
                "250",
            )
            .takes((named(), optional::<Amount>("AMOUNT"), tender(), flag::<Label>("--from", "NAME"), removal(), flag::<usize>("--bounce", "N").located()))
            .run(|oddlot, (name, amount, tender, from, removal, bounced)| match (amount, removal, bounced.transpose()) {
                (Some(amount), None, None) => pay(oddlot, &name, amount, &tender, from),
                (None, Some(number), None) => strike_out(oddlot, &name, &number),
                (None, None, Some(number)) => bounce(oddlot, &name, &number, &tender),
                _ => Err(Error::new("`car pay` takes one of an amount, --remove and --bounce")),
            }),
        Command::new("car payments", "List the payments on every car, or on one, by date")
            .details(
                "Deposits and down payments are among them. The column `from` has the name that \
                 the customer had at the time, as the receipt does.",
            )
            .example(
                "car add 1998 Ford Ka Red 8YY 900; car hold 8YY Ann --deposit 50; car pay 8YY 30\ncar \
                 payments 8YY | sum amount",
                "80",
            )
            .returns(rows_of(&PAYMENTS))
            .view(|rows, _, screen| render::lot::table(rows, screen))
            .reads()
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

fn payments<'a>(cars: impl IntoIterator<Item = &'a Car>) -> Result<Value> {
    let row = |(car, number, payment): (&Car, usize, &Payment)| {
        vec![
            payment.on.into(),
            car.handle().into(),
            payment.payer(car).into(),
            payment.amount.decimal().into(),
            payment.method.known().into(),
            number.into(),
        ]
    };
    Value::table(&PAYMENTS, by_date(cars, Car::payments).into_iter().map(row))
}

/// Collects one kind of entry from some cars, sorted by date. Each entry comes with its car and its
/// number on that car.
pub fn by_date<'a, E: Entry>(
    cars: impl IntoIterator<Item = &'a Car>,
    list: fn(&Car) -> &Entries<E>,
) -> Vec<(&'a Car, usize, &'a E)> {
    let numbered =
        |car| (1..).zip(list(car).iter()).map(move |(number, entry)| (car, number, entry));
    let mut all: Vec<_> = cars.into_iter().flat_map(numbered).collect();
    all.sort_by_key(|(.., entry)| (entry.day(), entry.id()));
    all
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
    let (id, car) = find_account(oddlot, name, from.as_ref())?;
    if let Some(from) = &from {
        check_stranger(oddlot, &car, from).map_err(|error| name.blame(error))?;
    }
    let accounts = oddlot.workspace.ledger.state().lot.accounts(&car);
    let party = accounts.payer_of(amount, from.as_ref()).map_err(|error| name.blame(error))?;
    let own_name = accounts.name_of(party).map(str::parse).transpose()?;
    let stranger = from.filter(|from| !accounts.is_called(party, from));
    let payer = stranger.clone().or(own_name);
    let name = party.name.clone();
    let party = Party { id: party.id, customer: party.customer, name: &name };
    let payment = tender.payment(oddlot, &car, party, payer.unwrap_or_default(), amount)?;
    let (verb, whom) = if amount > Amount::ZERO { ("Received", "from") } else { ("Paid", "to") };
    let stranger = stranger.map(|from| format!(" {} for", text::visible(from.as_str())));
    enter(oddlot, id, &car, payment, |oddlot| {
        let amount = money(oddlot, amount.max(-amount));
        format!("{verb} {amount} {whom}{}", stranger.as_deref().unwrap_or_default())
    })
}

/// Refuses a payer who has no part in this car's deals but has a balance on another car. Anyone may
/// pay for a buyer, but such a customer more likely meant to pay their own balance.
fn check_stranger(oddlot: &mut Session, car: &Car, from: &Label) -> Result<()> {
    if oddlot.workspace.ledger.state().lot.accounts(car).has_party(from)
        || oddlot.workspace.lot_with_customer(from)?.customers.called(from).is_empty()
    {
        return Ok(());
    }
    let lot = oddlot.workspace.lot()?;
    let Some((_, own)) = lot.all().find(|(_, car)| lot.accounts(car).is_open(Some(from))) else {
        return Ok(());
    };
    let (from, own) = (text::quoted(from.as_str()), own.title());
    Err(Error::new(format!("{from} has no part in this car's deals, and has a balance on {own}"))
        .help("name that car; or if they paid for someone else, give that person as --from"))
}

/// Records a payment on a car, and says what its party then owes. `what` gives the start of the
/// message, up to the party's name.
fn enter(
    oddlot: &mut Session,
    id: Id,
    car: &Car,
    payment: Payment,
    what: impl Fn(&Session) -> String,
) -> Result<()> {
    let mut paid = car.clone();
    paid.change_papers(|papers| papers.payments.put(payment.clone()));
    oddlot.confirm(|oddlot| {
        let standing = standing(oddlot, &paid, paid.party_of(&payment));
        format!("{} {standing}{}", what(oddlot), dated(oddlot, payment.day()))
    });
    put_car(oddlot, id, paid)
}

/// Describes a party's balance, as in `Ann on 1998 Ford Ka (8YY); they owe $250.`
pub fn standing(oddlot: &Session, car: &Car, party: Party) -> String {
    let accounts = oddlot.workspace.ledger.state().lot.accounts(car);
    let rest = match accounts.balance(party) {
        Amount::ZERO => "nothing is owed".into(),
        owes if owes > Amount::ZERO => format!("they owe {}", money(oddlot, owes)),
        credit => format!("you hold {} of theirs", money(oddlot, -credit)),
    };
    format!("{} on {}; {rest}.", accounts.title_of(party), car.title())
}

impl Tender {
    pub fn is_given(&self) -> bool {
        self.on.is_given() || self.method.is_some()
    }

    pub fn payment(
        &self,
        oddlot: &mut Session,
        car: &Car,
        party: Party,
        payer: Label,
        amount: Amount,
    ) -> Result<Payment> {
        let on = self.on.day_or_today(oddlot)?;
        if on > oddlot.today() {
            oddlot.warn(format!("the payment on {on} is in the future"));
        } else if car.sales().all(|sale| on < sale.on)
            && let Some(came) = car.acquired.filter(|&came| on.days_until(came) > LONGEST_ORDER)
        {
            let problem = format!("the car was acquired on {came}, long after a payment on {on}");
            let cure = "check the year, or correct that day with `car set --acquired`";
            return Err(self.on.blame(Error::new(problem).help(cure)));
        }
        Ok(Payment {
            id: oddlot.workspace.ledger.ids.after(car.latest_id()),
            on: Some(on),
            amount,
            method: self.method.clone().unwrap_or_default(),
            party: party.id.id,
            role: party.role(),
            name: car.name_to_note(party),
            from: if payer == *party.name { Label::default() } else { payer },
            bounces: None,
        })
    }
}

/// The entry that has this number in a listing, counting from 1.
fn numbered<'a, E: Entry>(entries: &'a Entries<E>, number: &Located<usize>) -> Result<&'a E> {
    number.checked_sub(1).and_then(|index| entries.iter().nth(index)).ok_or_else(|| {
        let error = Error::new(format!("this car has {}", text::counted(entries.len(), E::NOUN)));
        number.blame(error.help(format!("`car {}s` gives each its number", E::NOUN)))
    })
}

/// Removes the entry with this number from one of a car's lists, and tells the user. Returns the
/// changed car and the removed entry.
pub fn without_entry<E: Entry>(
    oddlot: &mut Session,
    old: &Car,
    list: fn(&mut Papers) -> &mut Entries<E>,
    number: &Located<usize>,
) -> Result<(Car, E)> {
    let mut papers = old.papers().clone();
    let entry = numbered(list(&mut papers), number)?.clone();
    list(&mut papers).remove(entry.id());
    oddlot.confirm(|_| {
        let words = entry.describe(old).unwrap_or_default();
        format!("Struck out the {} of {}.", E::NOUN, text::visible(&words))
    });
    let mut car = old.clone();
    car.change_papers(|own| *own = papers);
    Ok((car, entry))
}

fn strike_out(
    oddlot: &mut Session,
    name: &Located<CarName>,
    number: &Located<usize>,
) -> Result<()> {
    let (id, old) = find_entry(oddlot, name, Car::payments, **number)?;
    let (car, _) = without_entry(oddlot, &old, |papers| &mut papers.payments, number)?;
    put_cars(
        oddlot,
        [(id, Some(car))],
        EditOrigin::Typed,
        "reverse it on a later day with --bounce",
    )
}

fn bounce(
    oddlot: &mut Session,
    name: &Located<CarName>,
    number: &Located<usize>,
    tender: &Tender,
) -> Result<()> {
    let (id, car) = find_entry(oddlot, name, Car::payments, **number)?;
    let bounced = numbered(car.payments(), number)?;
    if bounced.bounces.is_some() {
        let error =
            Error::new("this is the reversal of a payment").help("to take it back, use --remove");
        return Err(number.blame(error));
    }
    let is_corrected = |sale: &Sale| {
        let mut earlier = car.corrections().iter().filter_map(|it| it.sale.as_deref());
        sale.id == bounced.id && earlier.any(|terms| terms.id == sale.id && terms.down != sale.down)
    };
    if let Some(sale) = car.sales().find(|sale| is_corrected(sale)) {
        let down = Amount::from(sale.down);
        let error = Error::new(format!(
            "this down payment has since been corrected to {}",
            money(oddlot, down)
        ));
        let cure =
            format!("if that bounced, pay it back with the amount {} and `--by bounced`", -down);
        return Err(number.blame(error.maybe_help(sale.down.map(|_| cure))));
    }
    let payer = bounced.payer(&car).map(str::parse).transpose()?.unwrap_or_default();
    let mut reversal =
        tender.payment(oddlot, &car, car.party_of(bounced), payer, -bounced.amount)?;
    if reversal.day() < bounced.day() {
        let error =
            format!("a payment of {} cannot bounce earlier, on {}", bounced.day(), reversal.day());
        return Err(tender.on.blame(Error::new(error)));
    }
    let method =
        bounced.method.known().map_or("bounced".into(), |method| format!("bounced {method}"));
    reversal.method = tender.method.clone().unwrap_or(method.parse()?);
    reversal.bounces = Some(bounced.id);
    enter(oddlot, id, &car, reversal, |oddlot| {
        format!("Reversed the payment of {} from", money(oddlot, bounced.amount))
    })
}
