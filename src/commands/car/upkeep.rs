//! Expenses and holds.

use super::names::{CarName, find, named, perform};
use crate::commands::samples::rows_of;
use crate::domain::lot::{Among, Amount, Car, CarChange, Day, Expense, Hold, Label, Money, Origin};
use crate::error::{Error, Result};
use crate::lang::value::Value;
use crate::session::parameters::{Located, Parameters, flag, optional, required};
use crate::session::{Command, Session};
use crate::{render, text};

const EXPENSES: [&str; 6] = ["date", "vin", "stock", "amount", "what", "vendor"];

pub fn commands() -> Vec<Command> {
    vec![
        Command::new("car expense", "Record money put into a car, today or --on a date")
            .details(
                "A negative amount is a refund. The car's cost stays what was paid for it; its \
                 gross is the sale price less the cost and the expenses. The car may be sold.",
            )
            .example(
                "car add 1998 Ford Ka Red 8YY 900 --cost 500; car expense 8YY 120 tyres\ncar sell \
                 8YY 850; car sold | get gross",
                "230",
            )
            .takes((
                named(),
                required::<Amount>("AMOUNT"),
                required::<Label>("WHAT"),
                flag::<Day>("--on", "DATE"),
                flag::<Label>("--vendor", "V"),
            ))
            .run(|oddlot, (name, amount, what, on, vendor)| {
                let (id, car) = find(oddlot, &name, Among::All)?;
                let on = on.unwrap_or_else(|| oddlot.today());
                if on > oddlot.today() {
                    oddlot.warn(format!("the expense on {on} is in the future"));
                }
                let latest = car.expenses().last().map(|expense| expense.id).unwrap_or_default();
                let number = oddlot.workspace.ledger.ids.after(latest);
                let expense =
                    Expense { id: number, on, amount, what, vendor: vendor.unwrap_or_default() };
                oddlot.confirm(|_| {
                    let this = render::lot::dollars(amount.decimal());
                    let all = render::lot::dollars((car.spent() + amount).decimal());
                    let what = text::visible(expense.what.as_str());
                    format!("Put {this} for {what} into {}; {all} in all.", car.title())
                });
                // While it is shared, a change would copy it with all its expenses.
                drop(car);
                perform(oddlot, CarChange::expense(expense).to(id, Origin::Typed))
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
                None => expenses(oddlot.workspace.lot()?.all().map(|(_, car)| car)),
            }),
        Command::new("car hold", "Keep a car for someone, up to and including a date")
            .details(
                "While it lasts, a sale to anyone else is refused. The deposit counts as paid when \
                 the car is sold with that --buyer. Holding it again for them changes the terms.",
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
                flag::<Day>("--until", "DATE"),
            ))
            .run(|oddlot, (car, name, deposit, until)| {
                hold(oddlot, &car, Hold { name, deposit, until })
            }),
        Command::new("car release", "End the hold on a car")
            .example(
                "car add 1998 Ford Ka Red 8YY 900; car hold 8YY Ann; car release 8YY\ncar sell 8YY \
                 850 --buyer Bob; car total",
                "0",
            )
            .takes(named())
            .run(|oddlot, name| {
                let (id, car) = find(oddlot, &name, Among::Stock)?;
                let Some(hold) = car.hold() else {
                    return Err(name.blame(Error::new(format!("{} is not held", car.title()))));
                };
                oddlot.confirm(|_| {
                    format!("Released {}, which was held for {}.", car.title(), hold.describe())
                });
                perform(oddlot, CarChange::hold(&car, None).to(id, Origin::Typed))
            }),
    ]
}

fn expenses<'a>(cars: impl IntoIterator<Item = &'a Car>) -> Result<Value> {
    let mut all = Vec::new();
    for car in cars {
        all.extend(car.expenses().iter().map(|expense| (car, expense)));
    }
    all.sort_by_key(|(_, expense)| (expense.on, expense.id));
    let row = |(car, expense): (&Car, &Expense)| {
        vec![
            expense.on.to_string().into(),
            car.vin.as_ref().map(|vin| vin.as_str()).into(),
            car.stock.known().into(),
            expense.amount.decimal().into(),
            expense.what.known().into(),
            expense.vendor.known().into(),
        ]
    };
    Value::table(&EXPENSES, all.into_iter().map(row))
}

fn hold(oddlot: &mut Session, name: &Located<CarName>, hold: Hold) -> Result<()> {
    let today = oddlot.today();
    let (id, car) = find(oddlot, name, Among::Stock)?;
    let hold = car
        .renewed_hold(hold, today)
        .map_err(|error| name.blame(error).help("first end that hold with `car release`"))?;
    if let Some(old) = car.hold().filter(|old| !old.is_for(hold.name.as_str())) {
        warn_of_deposit(oddlot, old);
    }
    if !hold.lasts(today) {
        oddlot.warn("this hold has ended already");
    }
    oddlot.confirm(|_| format!("Holding {} for {}.", car.title(), hold.describe()));
    perform(oddlot, CarChange::hold(&car, Some(hold)).to(id, Origin::Typed))
}

/// For a car that goes to someone else after a hold has run out.
pub fn warn_of_deposit(oddlot: &mut Session, hold: &Hold) {
    if let Some(deposit) = hold.deposit.and_then(Money::asked) {
        let name = text::visible(hold.name.as_str());
        oddlot.warn(format!("the hold for {name} has run out; they paid a deposit of ${deposit}"));
    }
}
