//! The commands for adjustments, which change what someone owes without any money moving.

use super::names::{CarName, dated, money, named, put_car, put_cars};
use super::payments::{by_date, removal, standing, without_entry};
use super::stays::{find_account, find_dealt, find_entry};
use crate::commands::heading::{self, Heading, number, rows_of, text};
use crate::commands::types::date;
use crate::domain::lot::{Adjustment, Amount, Car, Day, EditOrigin, Label, Lot};
use crate::error::{Error, Result};
use crate::lang::value::Value;
use crate::render;
use crate::session::parameters::{Located, Parameters, flag, optional};
use crate::session::{Command, Session};

const COLUMNS: [Heading; 6] = [
    heading::date("date"),
    text("car"),
    text("who"),
    number("amount"),
    text("reason"),
    number("number"),
];

pub fn commands() -> Vec<Command> {
    vec![
        Command::new("car adjust", "Change what someone owes on a car, with no money moving")
            .details(
                "An amount above zero makes them owe more, as with a deposit that you keep or a \
                 fee for a returned check. An amount below zero makes them owe less, as with a \
                 lender's discount or a bad debt. An adjustment is untaxed and outside the gross.",
            )
            .explains(&[
                ("--for", "Whose balance changes, if the car has several parties"),
                ("--on", "The day of the adjustment; by default today"),
                (
                    "--remove",
                    "Strike out a mistyped adjustment, by its number in `car adjustments`",
                ),
            ])
            .example(
                "car add 1998 Ford Ka Red 8YY 900; car sell 8YY 850 --buyer Ann --down 800\ncar \
                 adjust 8YY -50 'bad debt'; (car deal 8YY).due",
                "0",
            )
            .takes((
                named(),
                optional::<Amount>("AMOUNT"),
                optional::<Label>("REASON"),
                flag::<Label>("--for", "NAME"),
                date("--on"),
                removal(),
            ))
            .run(|oddlot, (name, amount, reason, party, on, removal)| match (amount, reason, removal) {
                (Some(amount), Some(reason), None) => {
                    let on = on.day_or_today(oddlot)?;
                    adjust(oddlot, &name, amount, reason, party, on)
                }
                (None, None, Some(number)) => strike_out(oddlot, &name, &number),
                _ => Err(Error::new("`car adjust` takes either an amount and its reason, or --remove")
                    .help("write it like `car adjust 1001 35 'returned check'`")),
            }),
        Command::new("car adjustments", "List the adjustments on every car, or on one, by date")
            .example(
                "car add 1998 Ford Ka Red 8YY 900; car hold 8YY Ann --deposit 50; car release 8YY\ncar \
                 adjust 8YY 50 'deposit kept'; car adjustments | sum amount",
                "50",
            )
            .returns(rows_of(&COLUMNS))
            .view(|rows, _, screen| render::lot::table(rows, screen))
            .reads()
            .takes(optional::<CarName>("CAR").located())
            .run(|oddlot, name| match name.transpose() {
                Some(name) => {
                    let (_, car) = find_dealt(oddlot, &name)?;
                    list(&oddlot.workspace.ledger.state().lot, [&*car])
                }
                None => {
                    let lot = oddlot.workspace.lot()?;
                    list(lot, lot.all().filter(|(_, car)| car.has_dealings()).flat_map(|(_, car)| car.with_returned()))
                }
            }),
    ]
}

fn list<'a>(lot: &'a Lot, cars: impl IntoIterator<Item = &'a Car>) -> Result<Value> {
    let row = |(car, number, it): (&'a Car, usize, &'a Adjustment)| {
        vec![
            it.on.into(),
            car.handle().into(),
            lot.accounts(car).name_of(car.party_of(it)).into(),
            it.amount.decimal().into(),
            it.reason.known().into(),
            number.into(),
        ]
    };
    Value::table(&COLUMNS, by_date(cars, Car::adjustments).into_iter().map(row))
}

fn adjust(
    oddlot: &mut Session,
    name: &Located<CarName>,
    amount: Amount,
    reason: Label,
    party: Option<Label>,
    on: Day,
) -> Result<()> {
    if amount == Amount::ZERO {
        return Err(Error::new("an adjustment of 0 is none"));
    } else if on > oddlot.today() {
        oddlot.warn(format!("the adjustment on {on} is in the future"));
    }
    let (id, old) = find_account(oddlot, name, party.as_ref())?;
    let (state, ids) = oddlot.workspace.ledger.state_and_ids();
    let party = state
        .lot
        .accounts(&old)
        .party_to_adjust(amount, party.as_ref())
        .map_err(|error| name.blame(error))?;
    let (role, name) = (party.role(), old.name_to_note(party));
    let adjustment = Adjustment {
        id: ids.after(old.latest_id()),
        on,
        amount,
        reason,
        party: party.id.id,
        role,
        name,
    };
    let mut car = Car::clone(&old);
    car.change_papers(|papers| papers.adjustments.put(adjustment.clone()));
    oddlot.confirm(|oddlot| {
        let (verb, amount) =
            if amount > Amount::ZERO { ("Charged", amount) } else { ("Credited", -amount) };
        format!(
            "{verb} {} ({}) to {}{}",
            money(oddlot, amount),
            crate::text::visible(adjustment.reason.as_str()),
            standing(oddlot, &car, car.party_of(&adjustment)),
            dated(oddlot, on)
        )
    });
    put_car(oddlot, id, car)
}

fn strike_out(
    oddlot: &mut Session,
    name: &Located<CarName>,
    number: &Located<usize>,
) -> Result<()> {
    let (id, old) = find_entry(oddlot, name, Car::adjustments, **number)?;
    let (car, _) = without_entry(oddlot, &old, |papers| &mut papers.adjustments, number)?;
    put_cars(oddlot, [(id, Some(car))], EditOrigin::Typed, "adjust it back on a later day")
}
