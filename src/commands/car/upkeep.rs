//! Expenses and holds.

use super::customers::remember;
use super::names::{CarName, find, named, perform};
use super::payments::{Tender, numbered, removal, tender};
use crate::commands::samples::rows_of;
use crate::commands::types::date;
use crate::domain::lot::{
    Among, Amount, Car, CarChange, Customer, Day, Expense, Field, Hold, Label, Money, Origin,
};
use crate::error::{Error, Result};
use crate::lang::value::Value;
use crate::session::parameters::{Located, Parameters, flag, optional, required};
use crate::session::{Command, Session};
use crate::{render, text};

const EXPENSES: [&str; 7] = ["date", "vin", "stock", "amount", "what", "vendor", "number"];

pub fn commands() -> Vec<Command> {
    vec![
        Command::new("car expense", "Record money put into a car, today or --on a date")
            .details(
                "A negative amount is a refund. The car's cost stays what was paid for it; its \
                 gross is the sale price less the cost and the expenses. The car may be sold. \
                 --remove strikes out a mistyped expense, by its number in `car expenses`.",
            )
            .example(
                "car add 1998 Ford Ka Red 8YY 900 --cost 500; car expense 8YY 120 tyres\ncar sell \
                 8YY 850; car sold | get gross",
                "230",
            )
            .takes((
                named(),
                optional::<Amount>("AMOUNT"),
                optional::<Label>("WHAT"),
                date("--on"),
                flag::<Label>("--vendor", "V"),
                removal(),
            ))
            .run(|oddlot, (name, amount, what, on, vendor, removal)| match (amount, what, removal) {
                (Some(amount), Some(what), None) => {
                    let (on, vendor) = (on.day_or_today(oddlot)?, vendor.unwrap_or_default());
                    spend(oddlot, &name, Expense { id: Default::default(), on, amount, what, vendor })
                }
                (None, None, Some(number)) => {
                    let (id, car) = find(oddlot, &name, Among::All)?;
                    let expense = numbered(car.expenses(), &number, "expense")?;
                    oddlot.confirm(|_| format!("Struck out the expense of {}.", text::visible(&expense.describe())));
                    let changes = [Some(CarChange::strike_out(&car, expense.id)), recost(&car, expense, -expense.amount)];
                    changes.into_iter().flatten().try_for_each(|it| perform(oddlot, it.to(id, Origin::Typed)))
                }
                _ => Err(Error::new("`car expense` takes either an amount and what it was for, or --remove")
                    .help("write it like `car expense 1001 120 tyres`")),
            }),
        Command::new("car expenses", "List the expenses of every car, or of one, by date")
            .example(
                "car add 1998 Ford Ka Red 8YY 900; car expense 8YY 120 tyres; car expense 8YY -20 \
                 refund\ncar expenses 8YY | sum amount",
                "100",
            )
            .returns(rows_of(&EXPENSES))
            .view(|rows, _, screen| render::lot::table(rows, screen))
            .takes(optional::<CarName>("CAR").located())
            .run(|oddlot, name| match name.transpose() {
                Some(name) => expenses([&*find(oddlot, &name, Among::All)?.1]),
                None => expenses(oddlot.workspace.lot()?.all().flat_map(|(_, car)| car.with_returned())),
            }),
        Command::new("car hold", "Keep a car for someone, up to and including a date")
            .details(
                "While it lasts, a sale to anyone else is refused. A deposit is a payment, made \
                 today or --on a date. Holding it again for them changes the terms, and adds any deposit.",
            )
            .example(
                "car add 1998 Ford Ka Red 8YY 900; car hold 8YY Ann --deposit 100\n(car quote 8YY \
                 850 --buyer Ann).due",
                "750",
            )
            .takes((
                named(),
                required::<Label>("NAME"),
                flag::<Money>("--deposit", "P"),
                date("--until"),
                flag::<Label>("--phone", "P"),
                tender(),
            ))
            .run(|oddlot, (car, name, deposit, until, phone, tender)| {
                let holder = Customer { phone: phone.unwrap_or_default(), ..Customer::named(name) };
                let until = until.day(oddlot)?;
                hold(oddlot, &car, &holder, until, deposit.and_then(Money::asked), &tender)
            }),
        Command::new("car release", "End the hold on a car; its deposit is then owed back")
            .example(
                "car add 1998 Ford Ka Red 8YY 900; car hold 8YY Ann; car release 8YY\ncar sell 8YY \
                 850 --buyer Bob; car total",
                "0",
            )
            .takes(named())
            .run(|oddlot, name| {
                let (id, car) = find(oddlot, &name, Among::Stock)?;
                let Some(hold) = car.describe_hold() else {
                    return Err(name.blame(Error::new(format!("{} is not held", car.title()))));
                };
                oddlot.confirm(|_| {
                    format!("Released {}, which was held for {hold}.", car.title())
                });
                perform(oddlot, CarChange::hold(&car, None).to(id, Origin::Typed))
            }),
    ]
}

fn expenses<'a>(cars: impl IntoIterator<Item = &'a Car>) -> Result<Value> {
    let mut all = Vec::new();
    for car in cars {
        all.extend((1..).zip(car.expenses()).map(|(number, expense)| (car, number, expense)));
    }
    all.sort_by_key(|(.., expense)| (expense.on, expense.id));
    let row = |(car, number, expense): (&Car, usize, &Expense)| {
        vec![
            expense.on.to_string().into(),
            car.vin.as_ref().map(|vin| vin.as_str()).into(),
            car.stock.known().into(),
            expense.amount.decimal().into(),
            expense.what.known().into(),
            expense.vendor.known().into(),
            number.into(),
        ]
    };
    Value::table(&EXPENSES, all.into_iter().map(row))
}

fn spend(oddlot: &mut Session, name: &Located<CarName>, mut expense: Expense) -> Result<()> {
    let (id, car) = find(oddlot, name, Among::All)?;
    let Expense { on, amount, .. } = expense;
    if on > oddlot.today() {
        oddlot.warn(format!("the expense on {on} is in the future"));
    }
    expense.id = oddlot.workspace.ledger.ids.after(car.latest_id());
    oddlot.confirm(|_| {
        let this = render::lot::dollars(amount.decimal());
        let all = render::lot::dollars((car.spent() + amount).decimal());
        let what = text::visible(expense.what.as_str());
        format!("Put {this} for {what} into {}; {all} in all.", car.title())
    });
    let recosting = recost(&car, &expense, amount);
    if recosting.is_some() {
        oddlot.console.note("note: the total cost that was imported held this expense, so it comes out of the car's cost");
    }
    let changes = [Some(CarChange::enter(&car, expense)), recosting];
    // While it is shared, a change would copy it with all its expenses.
    drop(car);
    changes.into_iter().flatten().try_for_each(|it| perform(oddlot, it.to(id, Origin::Typed)))
}

/// Takes an amount out of the car's cost, if that was imported with the expense in it.
fn recost(car: &Car, expense: &Expense, amount: Amount) -> Option<CarChange> {
    car.papers.as_ref()?.costed_on.filter(|&day| expense.on < day)?;
    let cost = (Amount::from(car.cost?) - amount).money()?;
    Some(CarChange::set(car, Field::Cost, Some(cost.to_string().into())))
}

fn hold(
    oddlot: &mut Session,
    name: &Located<CarName>,
    holder: &Customer,
    until: Option<Day>,
    deposit: Option<Money>,
    tender: &Tender,
) -> Result<()> {
    if deposit.is_none() && tender.is_given() {
        return Err(Error::new("--on and --by are about a deposit").help("give it with --deposit"));
    }
    let today = oddlot.today();
    let (id, car) = find(oddlot, name, Among::Stock)?;
    let customers = oddlot.workspace.ledger.state().customers();
    let holder = customers.identify_for(&car, holder)?;
    let own = car.hold().filter(|old| customers.are_same(old.party().account, holder.account()));
    car.check_hold(own.is_some(), today)
        .map_err(|error| name.blame(error).help("first end that hold with `car release`"))?;
    let hold = match own {
        Some(own) => {
            Hold { until: until.or(own.until.filter(|_| own.lasts(today))), ..own.clone() }
        }
        None => {
            note_lapsed_hold(oddlot, &car);
            Hold {
                name: holder.name.clone(),
                customer: holder.account.clone(),
                until,
                deposit: None,
            }
        }
    };
    if !hold.lasts(today) {
        oddlot.warn("this hold has ended already");
    }
    let pay = |deposit: Money| {
        tender.payment(oddlot, &car, hold.party(), hold.name.clone(), deposit.into())
    };
    let changes = [deposit.map(pay).transpose()?, Some(CarChange::hold(&car, Some(hold)))];
    changes.into_iter().flatten().try_for_each(|it| perform(oddlot, it.to(id, Origin::Typed)))?;
    oddlot.confirm(|oddlot| {
        let hold = oddlot.workspace.ledger.state().lot.get(id).and_then(Car::describe_hold);
        format!("Holding {} for {}.", car.title(), hold.unwrap_or_default())
    });
    remember(oddlot, holder)
}

/// For a car that goes to someone else after a hold has run out.
pub fn note_lapsed_hold(oddlot: &mut Session, car: &Car) {
    let Some(hold) = car.hold() else { return };
    let deposit = car.paid(hold.party());
    if deposit > Amount::ZERO {
        let name = text::visible(hold.name.as_str());
        oddlot.warn(format!(
            "the hold for {name} has run out; they are owed their deposit of ${deposit}"
        ));
    }
}
