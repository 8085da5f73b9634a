//! The people whom deals and holds name.

use super::deal_flags::{Setter, label};
use crate::commands::samples::rows_of;
use crate::domain::lot::{Client, Customer, Label, LotError};
use crate::domain::{Facts, NameKey};
use crate::error::{Error, Result};
use crate::lang::value::Value;
use crate::session::parameters::{Located, Parameters, flag, required};
use crate::session::{Argument, Command, Completion, Session};
use crate::state::Kind;
use crate::{render, text};

const COLUMNS: [&str; 6] = ["name", "phone", "address", "email", "cars", "balance"];
const CARS: [&str; 5] = ["car", "stock", "part", "date", "balance"];

struct CustomerName(Label);

impl Argument for CustomerName {
    const COMPLETION: Completion = Completion::Live(|state, _| {
        let clients = state.lot.clients(state.customers()).into_values();
        clients.map(|client| client.details.account().to_string()).collect()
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
            .details("Above zero, a balance is what they owe you; below it, what you hold of theirs.")
            .example(
                "car add 1998 Ford Ka Red 8YY 900; car sell 8YY 850 --buyer Ann --down 100\ncustomer \
                 list | select name cars balance | to csv",
                "name,cars,balance\nAnn,1,750",
            )
            .returns(rows_of(&COLUMNS))
            .view(|rows, _, screen| render::lot::table(rows, screen))
            .run(|oddlot| {
                oddlot.workspace.lot()?;
                let state = oddlot.workspace.ledger.state();
                let mut clients: Vec<_> = state.lot.clients(state.customers()).into_values().collect();
                clients.sort_by(|a, b| text::alphabetical(a.details.name.as_str(), b.details.name.as_str()));
                Value::table(&COLUMNS, clients.iter().map(|it| cells(it, it.cars().into())))
            }),
        Command::new("customer show", "Show a customer with their cars and balance")
            .details("NAME may be a phone number too. Of two with one name, the second is `Ann Lee #2`.")
            .example(
                "car add 1998 Ford Ka Red 8YY 900; car hold 8YY Ann --deposit 100\n(customer show \
                 ann).balance",
                "-100",
            )
            .view(|customer, _, screen| render::lot::with_table(customer, "cars", screen))
            .takes(name())
            .run(|oddlot, name| {
                let client = find(oddlot, &name)?.ok_or_else(|| name.blame(unknown(&name.0)))?;
                let cars = client.dealings.iter().map(|it| {
                    let on = it.on.map(|on| on.to_string());
                    let stock = it.car.stock.known();
                    vec![it.car.title().into(), stock.into(), it.part.into(), on.into(), it.balance.decimal().into()]
                });
                Value::record(COLUMNS.into_iter().zip(cells(&client, Value::table(&CARS, cars)?)))
            }),
        Command::new("customer set", "Change a customer's name or details, or add a customer")
            .details(
                "Past bills keep the old ones. Giving the --name of another customer makes the two \
                 one, unless their phones or addresses differ.",
            )
            .example(
                "car add 1998 Ford Ka Red 8YY 900; car sell 8YY 850 --buyer Anne\ncustomer set Anne \
                 --name Ann --phone 555-0100; (customer show Ann).balance",
                "850",
            )
            .takes((name(), flag::<Label>("--name", "N"), details))
            .run(|oddlot, (name, new_name, details)| {
                set(oddlot, &name, new_name, details.into_iter().flatten().collect())
            }),
    ]
}

fn cells(Client { details, balance, .. }: &Client, cars: Value) -> Vec<Value> {
    let texts = [&details.name, &details.phone, &details.address, &details.email];
    let texts = texts.into_iter().map(|text| text.known().into());
    texts.chain([cars, balance.decimal().into()]).collect()
}

fn unknown(name: &Label) -> Error {
    Error::new(format!("there is no customer {}", text::quoted(name.as_str())))
        .help("look for them with `customer list`")
}

/// None only if no name is like it.
fn find<'a>(oddlot: &'a mut Session, name: &Located<CustomerName>) -> Result<Option<Client<'a>>> {
    let CustomerName(typed) = &name.value;
    oddlot.workspace.lot()?;
    let state = oddlot.workspace.ledger.state();
    let clients = state.lot.clients(state.customers()).into_values();
    let (mut found, others): (Vec<_>, Vec<_>) =
        clients.partition(|it| it.details.answers_to(typed));
    if found.len() > 1 {
        return Err(
            name.blame(LotError::namesakes(typed.as_str(), found.iter().map(|it| &it.details)))
        );
    }
    let names = others.iter().map(|it| it.details.name.as_str());
    match found.is_empty().then(|| text::did_you_mean(typed.as_str(), names)).flatten() {
        Some(guess) => Err(name.blame(unknown(typed).instead_help(guess))),
        None => Ok(found.pop()),
    }
}

fn set(
    oddlot: &mut Session,
    name: &Located<CustomerName>,
    new_name: Option<Label>,
    details: Vec<Setter<Customer>>,
) -> Result<()> {
    if new_name.is_none() && details.is_empty() {
        return Err(
            Error::new("there is nothing to set").help("name a detail, as in --phone 555-0100")
        );
    }
    let found = find(oddlot, name)?.map(|client| client.details);
    let customers = oddlot.workspace.ledger.state().customers();
    let old = match found {
        Some(old) => old,
        None if new_name.is_some() => return Err(name.blame(unknown(&name.0))),
        None => customers.identify(&Customer::named(name.0.clone()))?,
    };
    let mut new = Customer { name: new_name.unwrap_or(old.name.clone()), ..old.clone() };
    details.iter().for_each(|set| set(&mut new));
    if !text::same_name(new.name.as_str(), old.name.as_str()) {
        new = customers.identify(&Customer { account: Label::default(), ..new })?;
    }
    oddlot.confirm(|_| match Facts::of(&old).changes_to(Facts::of(&new)).as_str() {
        "" => format!("{} was that way already.", old.describe()),
        changes => format!("Changed {}: {changes}.", text::visible(old.account().as_str())),
    });
    if new.key() != old.key() {
        let Customer { name, account, .. } = old;
        let renamed_to = new.account().clone();
        put(oddlot, Customer { name, account, renamed_to, ..Customer::default() })?;
    }
    put(oddlot, new)
}

fn put(oddlot: &mut Session, customer: Customer) -> Result<()> {
    oddlot.workspace.ledger.put(Kind::Customer, customer.key(), Some(customer.into()))
}

/// Keeps what a deal or a hold has told of its customer.
pub fn remember(oddlot: &mut Session, customer: Customer) -> Result<()> {
    let known = oddlot.workspace.ledger.state().customers.get(&customer.key());
    if customer.name.known().is_none()
        || known.map_or(customer.is_bare(), |known| *known == customer)
    {
        return Ok(());
    } else if known.is_none() && customer.account.known().is_some() {
        let note = format!(
            "note: another customer has had that name, so this one is {}",
            customer.describe()
        );
        oddlot.console.note(&note);
    }
    put(oddlot, customer)
}

/// Drops the record of a name that was only a typo.
pub fn forget_if_unused(oddlot: &mut Session, key: NameKey) -> Result<()> {
    if !oddlot.workspace.ledger.state().customers.contains_key(&key) {
        return Ok(());
    }
    oddlot.workspace.lot()?;
    let state = oddlot.workspace.ledger.state();
    let is_unused = |it: &Client| it.dealings.is_empty() && it.details.email.known().is_none();
    if state.lot.clients(state.customers()).get(&key).is_some_and(is_unused) {
        oddlot.workspace.ledger.put(Kind::Customer, key, None)?;
    }
    Ok(())
}
