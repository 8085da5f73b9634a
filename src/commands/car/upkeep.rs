//! The commands for a car's expenses and holds.

use super::buyers::{identify, new_customer, remember};
use super::names::{CarName, find, money, named, put_car, put_cars};
use super::payments::{Tender, by_date, removal, tender, without_entry};
use crate::commands::heading::{self, Heading, number, rows_of, text};
use crate::commands::types::date;
use crate::domain::lot::{
    Among, Amount, Car, Customer, Day, EditOrigin, Expense, Hold, Label, Money,
};
use crate::error::{Error, Result};
use crate::lang::value::Value;
use crate::session::parameters::{Located, Parameters, flag, optional, required};
use crate::session::{Command, Session};
use crate::{render, text};

const EXPENSES: [Heading; 7] = [
    heading::date("date"),
    text("vin"),
    text("stock"),
    number("amount"),
    text("what"),
    text("vendor"),
    number("number"),
];

pub fn commands() -> Vec<Command> {
    vec![
        Command::new("car expense", "Record money put into a car, today or --on a date")
            .details(
                "A negative amount is a refund. The car's cost stays what was paid for it, and \
                 its gross is the sale price less the cost and the expenses. A sold car can still \
                 be given expenses.",
            )
            .explains(&[
                ("--on", "The day of the expense; by default today"),
                ("--vendor", "Who was paid"),
                ("--remove", "Strike out a mistyped expense, by its number in `car expenses`"),
            ])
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
            .run(|oddlot, (name, amount, what, on, vendor, removal)| {
                match (amount, what, removal) {
                    (Some(amount), Some(what), None) => {
                        let (on, vendor) = (on.day_or_today(oddlot)?, vendor.unwrap_or_default());
                        spend(
                            oddlot,
                            &name,
                            Expense { id: Default::default(), on, amount, what, vendor },
                        )
                    }
                    (None, None, Some(number)) => strike_out(oddlot, &name, &number),
                    _ => Err(Error::new(
                        "`car expense` takes either an amount and what it was for, or --remove",
                    )
                    .help("write it like `car expense 1001 120 tyres`")),
                }
            }),
        Command::new("car expenses", "List the expenses of every car, or of one, by date")
            .example(
                "car add 1998 Ford Ka Red 8YY 900; car expense 8YY 120 tyres; car expense 8YY -20 \
                 refund\ncar expenses 8YY | sum amount",
                "100",
            )
            .returns(rows_of(&EXPENSES))
            .view(|rows, _, screen| render::lot::table(rows, screen))
            .reads()
            .takes(optional::<CarName>("CAR").located())
            .run(|oddlot, name| match name.transpose() {
                Some(name) => expenses([&*find(oddlot, &name, Among::All)?.1]),
                None => {
                    expenses(oddlot.workspace.lot()?.all().flat_map(|(_, car)| car.with_returned()))
                }
            }),
        Command::new("car hold", "Keep a car for someone, up to and including a date")
            .details(
                "While the hold lasts, a sale to anyone else is refused. Holding the car again \
                 for the same customer changes the terms, and adds any deposit.",
            )
            .explains(&[
                ("--deposit", "What the customer pays now"),
                ("--until", "The last day of the hold"),
                ("--phone", "The customer's phone number"),
                ("--on", "The day of the deposit; by default today"),
                ("--by", "How the deposit is paid, such as cash"),
                ("--new-customer", "NAME is not the known customer of that name"),
            ])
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
                new_customer(),
            ))
            .run(|oddlot, (car, name, deposit, until, phone, tender, is_new)| {
                let holder = Customer { phone: phone.unwrap_or_default(), ..Customer::named(name) };
                let until = until.day(oddlot)?;
                hold(
                    oddlot,
                    &car,
                    &holder,
                    is_new,
                    HoldTerms { until, deposit: deposit.and_then(Money::asked), tender },
                )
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
                let Some(hold) = oddlot.workspace.ledger.state().lot.accounts(&car).describe_hold()
                else {
                    return Err(name.blame(Error::new(format!("{} is not held", car.title()))));
                };
                oddlot.confirm(|_| format!("Released {}, which was held for {hold}.", car.title()));
                put_car(oddlot, id, Car { hold: None, ..Car::clone(&car) })
            }),
    ]
}

fn expenses<'a>(cars: impl IntoIterator<Item = &'a Car>) -> Result<Value> {
    let row = |(car, number, expense): (&Car, usize, &Expense)| {
        vec![
            expense.on.into(),
            car.vin.as_ref().map(|vin| vin.as_str()).into(),
            car.stock.known().into(),
            expense.amount.decimal().into(),
            expense.what.known().into(),
            expense.vendor.known().into(),
            number.into(),
        ]
    };
    Value::table(&EXPENSES, by_date(cars, Car::expenses).into_iter().map(row))
}

fn spend(oddlot: &mut Session, name: &Located<CarName>, mut expense: Expense) -> Result<()> {
    let (id, old) = find(oddlot, name, Among::All)?;
    let Expense { on, amount, .. } = expense;
    if on > oddlot.today() {
        oddlot.warn(format!("the expense on {on} is in the future"));
    }
    expense.id = oddlot.workspace.ledger.ids.after(old.latest_id());
    oddlot.confirm(|oddlot| {
        let [this, all] = [amount, old.spent() + amount].map(|amount| money(oddlot, amount));
        let what = text::visible(expense.what.as_str());
        format!("Put {this} for {what} into {}; {all} in all.", old.title())
    });
    let mut car = Car::clone(&old);
    if recost(&mut car, &expense, amount) {
        oddlot.note("note: the total cost that was imported held this expense, so it comes out of the car's cost");
    }
    car.change_papers(|papers| papers.expenses.put(expense));
    put_car(oddlot, id, car)
}

fn strike_out(
    oddlot: &mut Session,
    name: &Located<CarName>,
    number: &Located<usize>,
) -> Result<()> {
    let (id, old) = find(oddlot, name, Among::All)?;
    let (mut car, expense) = without_entry(oddlot, &old, |papers| &mut papers.expenses, number)?;
    recost(&mut car, &expense, -expense.amount);
    put_cars(
        oddlot,
        [(id, Some(car))],
        EditOrigin::Typed,
        "enter the amount with a minus on a later day",
    )
}

/// Subtracts `amount` from the car's cost, if that cost was imported as a total that already
/// included the expense. Returns whether the subtraction was made.
fn recost(car: &mut Car, expense: &Expense, amount: Amount) -> bool {
    let held_it = car.papers().costed_on.is_some_and(|day| expense.on < day);
    let cost = car.cost.filter(|_| held_it).and_then(|cost| (Amount::from(cost) - amount).money());
    car.cost = cost.or(car.cost);
    cost.is_some()
}

/// The arguments of `car hold`, apart from the car and the customer.
struct HoldTerms {
    until: Option<Day>,
    deposit: Option<Money>,
    tender: Tender,
}

fn hold(
    oddlot: &mut Session,
    name: &Located<CarName>,
    holder: &Customer,
    is_new: bool,
    terms: HoldTerms,
) -> Result<()> {
    let HoldTerms { until, deposit, tender } = terms;
    if deposit.is_none() && tender.is_given() {
        return Err(Error::new("--on and --by are about a deposit").help("give it with --deposit"));
    }
    let today = oddlot.today();
    let (id, old) = find(oddlot, name, Among::Stock)?;
    let holder = identify(oddlot, &old, holder, is_new)?;
    let lot = &oddlot.workspace.ledger.state().lot;
    let own = old.hold().filter(|hold| lot.customers.are_same(hold.customer, holder.id));
    let held = lot.accounts(&old).check_hold(own.is_some(), today);
    held.map_err(|error| name.blame(error).help("first end that hold with `car release`"))?;
    let hold = match own {
        Some(own) => {
            Hold { until: until.or(own.until.filter(|_| own.lasts(today))), ..own.clone() }
        }
        None => {
            note_lapsed_hold(oddlot, &old);
            Hold { name: holder.name.clone(), customer: holder.id, until }
        }
    };
    if !hold.lasts(today) {
        oddlot.warn("this hold has ended already");
    }
    let mut car = Car::clone(&old);
    if let Some(deposit) = deposit {
        let payment =
            tender.payment(oddlot, &old, hold.party(), holder.name.clone(), deposit.into())?;
        car.change_papers(|papers| papers.payments.put(payment));
    }
    car.hold = Some(hold.into());
    remember(oddlot, holder);
    oddlot.confirm(|oddlot| {
        let hold = oddlot.workspace.ledger.state().lot.accounts(&car).describe_hold();
        format!("Holding {} for {}.", car.title(), hold.unwrap_or_default())
    });
    put_car(oddlot, id, car)
}

/// Warns that a deposit is owed back, when a car goes to someone else after its hold has run out.
pub fn note_lapsed_hold(oddlot: &mut Session, car: &Car) {
    let Some(hold) = car.hold() else { return };
    let deposit = oddlot.workspace.ledger.state().lot.accounts(car).deposit();
    if deposit > Amount::ZERO {
        let (name, deposit) = (text::visible(hold.name.as_str()), money(oddlot, deposit));
        oddlot.warn(format!(
            "the hold for {name} has run out; they are owed their deposit of {deposit}"
        ));
    }
}
