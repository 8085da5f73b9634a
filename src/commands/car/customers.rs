//! The `customer` commands, for the people who are named on deals and holds.

use super::buyers::{ask_which, new_customer, new_record};
use super::deal_flags::{TermSetter, label};
use crate::commands::heading::{Heading, number, rows_of, text};
use crate::domain::Facts;
use crate::domain::lot::{Client, Customer, Label, LotError, split_number};
use crate::error::{Error, Result};
use crate::lang::value::Value;
use crate::session::parameters::{Located, Parameters, flag, required};
use crate::session::{Argument, Command, Completion, Session};
use crate::{render, text};

const COLUMNS: [Heading; 6] = [
    text("name"),
    text("phone"),
    text("address"),
    text("email"),
    number("cars"),
    number("balance"),
];
const CARS: [&str; 5] = ["car", "stock", "part", "date", "balance"];

struct CustomerName(Label);

impl Argument for CustomerName {
    const COMPLETION: Completion = Completion::Live(|state, _| {
        state.lot.customers.all().filter(|it| it.joined_to.is_none()).map(Customer::title).collect()
    });

    fn from_value(value: &Value) -> Result<Self> {
        Label::from_value(value).map(Self)
    }
}

pub fn commands() -> Vec<Command> {
    let name = || required::<CustomerName>("NAME").located();
    let details = vec![
        label("--phone", "P", |it: &mut Customer| &mut it.phone),
        label("--address", "A", |it: &mut Customer| &mut it.address),
        label("--email", "E", |it: &mut Customer| &mut it.email),
    ];
    vec![
        Command::new("customer list", "List the customers, with how many cars and what balance each has")
            .details(
                "A balance above zero is what the customer owes you. A balance below zero is what \
                 you hold of theirs.",
            )
            .example(
                "car add 1998 Ford Ka Red 8YY 900; car sell 8YY 850 --buyer Ann --down 100\ncustomer \
                 list | select name cars balance | to csv",
                "name,cars,balance\nAnn,1,750",
            )
            .returns(rows_of(&COLUMNS))
            .view(|rows, _, screen| render::lot::table(rows, screen))
            .reads()
            .run(|oddlot| {
                let mut clients = oddlot.workspace.lot()?.all_clients();
                clients.sort_by(|Client { details: a, .. }, Client { details: b, .. }| {
                    text::alphabetical(a.name.as_str(), b.name.as_str()).then(a.namesake.cmp(&b.namesake))
                });
                Value::table(&COLUMNS, clients.iter().map(|it| cells(it, it.cars().into())))
            }),
        Command::new("customer show", "Show a customer with their cars and balance")
            .details(
                "NAME may be a phone number too. If two customers have one name, the second is \
                 `Ann Lee #2`.",
            )
            .example(
                "car add 1998 Ford Ka Red 8YY 900; car hold 8YY Ann --deposit 100\n(customer show \
                 ann).balance",
                "-100",
            )
            .view(|customer, _, screen| render::lot::with_table(customer, "cars", screen))
            .reads()
            .takes(name())
            .run(|oddlot, name| show(oddlot, &name)),
        Command::new("customer set", "Change a customer's name or details, or add a customer")
            .details(
                "Past bills keep the old details. Giving the name of another customer joins the \
                 two, unless their details differ. A name with a number, such as `Ann Lee #1`, \
                 joins them regardless.",
            )
            .explains(&[
                ("--name", "The new name"),
                ("--phone", "The phone number"),
                ("--address", "The address"),
                ("--email", "The email address"),
                ("--new-customer", "Keep this customer apart from anyone with a like name"),
            ])
            .example(
                "car add 1998 Ford Ka Red 8YY 900; car sell 8YY 850 --buyer Anne\ncustomer set Anne \
                 --name Ann --phone 555-0100; (customer show Ann).balance",
                "850",
            )
            .takes((name(), flag::<Label>("--name", "N"), details, new_customer()))
            .run(|oddlot, (name, new_name, details, is_new)| {
                set(oddlot, &name, new_name, details.into_iter().flatten().collect(), is_new)
            }),
    ]
}

fn cells(Client { details, balance, .. }: &Client, cars: Value) -> Vec<Value> {
    let texts = [&details.name, &details.phone, &details.address, &details.email];
    let texts = texts.into_iter().map(|text| text.known().into());
    texts.chain([cars, balance.decimal().into()]).collect()
}

fn unknown(name: &Label, cure: Option<String>) -> Error {
    Error::new(format!("there is no customer {}", text::quoted(name.as_str())))
        .maybe_help(cure)
        .help("look for them with `customer list`")
}

/// Finds the customer with this name or phone number, if any. Several matches are an error.
fn find(oddlot: &mut Session, name: &Located<CustomerName>) -> Result<Option<Customer>> {
    let typed = &name.0;
    match oddlot.workspace.lot_with_customer(typed)?.customers.called(typed)[..] {
        [] => Ok(None),
        [only] => Ok(Some(only.clone())),
        ref several => {
            Err(name
                .blame(ask_which(LotError::namesakes(typed.as_str(), several.iter().copied()), "")))
        }
    }
}

fn show(oddlot: &mut Session, name: &Located<CustomerName>) -> Result<Value> {
    let customer = find(oddlot, name)?;
    let lot = oddlot.workspace.lot()?;
    let Some(customer) = customer else {
        let guess = text::did_you_mean(name.0.as_str(), lot.customers.names().all());
        return Err(name.blame(unknown(&name.0, guess)));
    };
    let client = lot.client(&customer);
    let cars = client.dealings.iter().map(|it| {
        let on = it.on;
        let stock = it.car.stock.known();
        vec![
            it.car.title().into(),
            stock.into(),
            it.part.into(),
            on.into(),
            it.balance.decimal().into(),
        ]
    });
    Value::record(
        COLUMNS.map(|it| it.name).into_iter().zip(cells(&client, Value::table(&CARS, cars)?)),
    )
}

fn set(
    oddlot: &mut Session,
    name: &Located<CustomerName>,
    new_name: Option<Label>,
    details: Vec<TermSetter<Customer>>,
    is_new: bool,
) -> Result<()> {
    if new_name.is_none() && details.is_empty() && !is_new {
        return Err(
            Error::new("there is nothing to set").help("name a detail, as in --phone 555-0100")
        );
    }
    let found = if is_new && new_name.is_none() { None } else { find(oddlot, name)? };
    let old = match found {
        Some(old) => old,
        None if new_name.is_some() => return Err(name.blame(unknown(&name.0, None))),
        None => newcomer(oddlot, name, is_new)?,
    };
    let mut new = old.clone();
    details.iter().for_each(|set| set(&mut new));
    if let Some(new_name) = new_name {
        new = renamed(oddlot, new, new_name, is_new)?;
    }
    oddlot.confirm(|oddlot| match Facts::of(&old).changes_to(Facts::of(&new)).as_str() {
        _ if new.id != old.id => {
            format!("{} is now one with {}.", text::visible(&old.title()), new.describe())
        }
        _ if oddlot.workspace.ledger.state().lot.customers.get(old.id).is_none() => {
            format!("Added {}.", new.describe())
        }
        "" => format!("{} was that way already.", old.describe()),
        changes => format!("Changed {}: {changes}.", text::visible(&old.title())),
    });
    if new.id != old.id {
        oddlot
            .workspace
            .ledger
            .put_customer(old.id, Some(Customer { joined_to: Some(new.id), ..old }));
    }
    oddlot.workspace.ledger.put_customer(new.id, Some(new));
    Ok(())
}

/// Makes a record for a name that no customer has. A name that looks like a typo is refused, unless
/// `is_meant` is set.
fn newcomer(
    oddlot: &mut Session,
    name: &Located<CustomerName>,
    is_meant: bool,
) -> Result<Customer> {
    let typed = &name.0;
    if !is_meant {
        let customers = &oddlot.workspace.lot()?.customers;
        let plain =
            split_number(typed.as_str()).and_then(|(name, _)| customers.names().spelling(name));
        let likely = plain.or_else(|| customers.names().near_miss(typed.as_str()));
        if likely.is_some() || !typed.as_str().contains(char::is_alphabetic) {
            let guess = likely.map(|likely| format!("did you mean {}? ", text::quoted(likely)));
            let cure = format!("{}To add this name, use --new-customer", guess.unwrap_or_default());
            return Err(name.blame(unknown(typed, Some(cure))));
        }
    }
    oddlot.workspace.lot_with_customer(typed)?;
    Ok(new_record(oddlot, Customer::named(typed.clone())))
}

/// Returns the customer under a new name. If that name belongs to another customer who may be the
/// same person, returns that other customer instead, with their missing details filled in from
/// `customer`.
fn renamed(
    oddlot: &mut Session,
    customer: Customer,
    name: Label,
    stays_apart: bool,
) -> Result<Customer> {
    let all = &oddlot.workspace.lot_with_customer(&name)?.customers;
    if text::same_name(name.as_str(), customer.name.as_str()) {
        return Ok(Customer { name, ..customer });
    }
    let may_be_same =
        |other: &&Customer| !stays_apart && other.agrees_with(&customer) != Some(false);
    let mut others: Vec<_> = all.namesakes(name.as_str()).filter(may_be_same).collect();
    if others.iter().any(|other| other.agrees_with(&customer).is_some()) {
        others.retain(|other| other.agrees_with(&customer).is_some());
    } else if all.namesakes(name.as_str()).next().is_none() {
        others
            .extend(all.identify(&Customer::named(name.clone())).map_err(|it| ask_which(it, ""))?);
    }
    match others[..] {
        [] => Ok(Customer { namesake: all.next_namesake(name.as_str()), name, ..customer }),
        [other] if other.id == customer.id => Ok(customer),
        [other] => Ok(other.updated_by(&customer.updated_by(other))),
        _ => Err(ask_which(
            LotError::namesakes(name.as_str(), others.into_iter()),
            ", or add --new-customer",
        )),
    }
}
