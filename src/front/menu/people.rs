//! Asks which person is meant: a customer, a salesperson, or a party to a deal.

use super::asking::{Answer, Menu};
use super::entering::MenuCommand;
use super::picking::Picked;
use crate::domain::lot::{Accounts, Amount, Balance, Customer, Label, Party, PartyRole};
use crate::error::{Error, Result};
use crate::text;

/// A customer whom the user has named, and who may not be on file yet.
pub struct Person {
    /// The name to pass to a command. For a customer on file, it includes their number, as in
    /// `Ann Lee #2`.
    pub name: Answer,
    /// The customer's record, if they are on file.
    known: Option<Customer>,
}

impl Person {
    pub fn is_new(&self) -> bool {
        self.known.is_none()
    }

    /// Adds `--new-customer` to `request` if this person is not on file.
    pub fn marked_in(&self, request: MenuCommand) -> MenuCommand {
        if self.is_new() { request.switch("--new-customer") } else { request }
    }
}

/// A party who owes money on a car, or is owed money.
pub struct Payer {
    /// A name that identifies this party among the car's parties.
    pub name: Answer,
    pub owes: Amount,
    /// Whether the car is held for them, so that more of their money is expected.
    pub is_holder: bool,
}

impl Menu<'_> {
    /// Asks for a customer, and suggests the customer for whom the car is held. If the name matches
    /// anyone else on file, the user must confirm the match.
    pub fn person(&mut self, label: &str, picked: &Picked) -> Result<Person> {
        let today = self.oddlot.today();
        let customers = &self.oddlot.workspace.lot()?.customers;
        let hold = picked.car.hold().filter(|hold| hold.lasts(today));
        let holder = hold.and_then(|hold| customers.resolve(hold.customer)).cloned();
        let name = self.suggested::<Label>(label, holder.as_ref().map(Customer::title))?;
        let typed: Label = name.read()?;
        if let Some(holder) = holder.filter(|holder| holder.answers_to(&typed)) {
            self.print(&format!("It is held for {}.", holder.describe()))?;
            return Ok(Person { name: name.with_value(holder.numbered()), known: Some(holder) });
        }
        self.identify(name)
    }

    pub fn identify(&mut self, name: Answer) -> Result<Person> {
        let typed: Label = name.read()?;
        let customers = &self.oddlot.workspace.lot()?.customers;
        let on_file: Vec<_> = customers.called(&typed).into_iter().cloned().collect();
        let known = match &on_file[..] {
            [] => None,
            [only] => self.agrees(&format!("Is that {}?", only.describe()))?.then_some(only),
            several => {
                let lines = several.iter().map(Customer::describe);
                let lines: Vec<_> = lines.chain(["someone else".into()]).collect();
                several.get(self.one_of("Which one", &lines)?)
            }
        };
        let name = known.map_or(name.clone(), |known| name.with_value(known.numbered()));
        Ok(Person { name, known: known.cloned() })
    }

    /// Asks for a detail of a person, such as their phone. Returns `None` without asking if the
    /// detail is already on file.
    pub fn detail(
        &mut self,
        person: &Person,
        label: &str,
        field: fn(&Customer) -> &Label,
    ) -> Result<Option<Answer>> {
        match person.known.as_ref().and_then(|known| field(known).known()) {
            Some(_) => Ok(None),
            None => self.optional::<Label>(label, "none"),
        }
    }

    /// Asks for the salesperson. If a new name looks like a typo for a known name, the user is
    /// asked which they mean, because a typo would cost someone a commission.
    pub fn salesperson(&mut self) -> Result<Option<Answer>> {
        let Some(name) = self.optional::<Label>("Salesperson", "none")? else { return Ok(None) };
        self.vet_salesperson(name).map(Some)
    }

    pub fn vet_salesperson(&mut self, name: Answer) -> Result<Answer> {
        let typed = name.value.to_string();
        let known = self.oddlot.workspace.lot()?.salespeople();
        let likely = known.near_miss(&typed).filter(|_| known.spelling(&typed).is_none());
        let Some(likely) = likely.map(String::from) else { return Ok(name) };
        let question = format!("Do you mean {}?", text::visible(&likely));
        Ok(if self.agrees(&question)? { name.with_value(likely) } else { name })
    }

    /// Asks the user to choose among the parties to the car's deals who pass `is_eligible`. If
    /// there is only one such party, returns it without asking.
    pub fn payer(
        &mut self,
        picked: &Picked,
        is_eligible: impl Fn(&Balance) -> bool,
    ) -> Result<Payer> {
        let accounts = self.oddlot.workspace.ledger.state().lot.accounts(&picked.car);
        let all = accounts.payers();
        let holder = picked.car.hold().filter(|_| picked.car.sale.is_none()).map(|it| it.party());
        let describe = |balance: &Balance| {
            let title = accounts.title_of(balance.party);
            let line = match balance.amount {
                Amount::ZERO => format!("{title} owes nothing"),
                owes if owes > Amount::ZERO => format!("{title} owes {}", self.money(owes)),
                credit if balance.party.role() == PartyRole::Lienholder => {
                    format!("{title} is owed {}", self.money(-credit))
                }
                credit => format!("{title} has a credit of {}", self.money(-credit)),
            };
            let name = Answer::fixed(own_name(accounts, balance.party, &all));
            let is_holder = holder.is_some_and(|holder| accounts.are_same(holder, balance.party));
            (line, Payer { name, owes: balance.amount, is_holder })
        };
        let (lines, mut payers): (Vec<_>, Vec<_>) =
            all.iter().filter(|it| is_eligible(it)).map(describe).unzip();
        let index = match &lines[..] {
            [] => {
                return Err(Error::new(format!(
                    "nobody has such a balance on {}",
                    picked.car.title()
                )));
            }
            [only] => self.print(&format!("{only}.")).map(|()| 0)?,
            _ => self.one_of("Whose", &lines)?,
        };
        Ok(payers.swap_remove(index))
    }
}

/// A name that distinguishes `party` from the other parties to the same car.
fn own_name<'a>(accounts: Accounts<'a>, party: Party<'a>, all: &[Balance<'a>]) -> String {
    let name = accounts.name_of(party);
    let is_shared = all.iter().filter(|it| accounts.name_of(it.party) == name).count() > 1;
    match accounts.customer_of(party) {
        Some(customer) => customer.numbered(),
        None => name.filter(|_| !is_shared).unwrap_or(party.role_name()).into(),
    }
}
