//! The menu's questions, and running the command that their answers make.

use crate::domain::Id;
use crate::domain::lot::{Among, Car, Lot};
use crate::error::{Error, Result};
use crate::front::dialogue;
use crate::lang::syntax;
use crate::lang::value::Value;
use crate::session::{Argument, Session};
use crate::source::Source;
use crate::{render, text};
use std::rc::Rc;

/// A longer list would scroll away, so a person at a terminal searches instead.
const LONGEST_LIST: usize = 30;

pub struct Menu<'a> {
    pub oddlot: &'a mut Session,
    /// Whether a person is answering. Piped answers get just the questions that they expect.
    pub is_typed: bool,
    /// Whether to show only the five plainest choices and say little, for a pipe and an empty lot.
    pub is_plain: bool,
}

pub struct Picked {
    id: Id,
    pub car: Car,
}

/// A statement, made of words that the user cannot break out of.
#[derive(Clone)]
pub struct MenuCommand {
    pub words: String,
    /// The car's id, which must not show in a message, and what to say in its place.
    car: Option<(String, String)>,
}

impl MenuCommand {
    pub fn new(name: &str) -> Self {
        Self { words: name.into(), car: None }
    }

    pub fn about(name: &str, Picked { id, car }: &Picked) -> Self {
        let id = id.to_string();
        let handle = car.handle().unwrap_or_default().into();
        Self { words: format!("{name} {}", syntax::quote(&id)), car: Some((id, handle)) }
    }

    pub fn with(mut self, argument: &str) -> Self {
        self.words += &format!(" {}", syntax::quote(argument));
        self
    }

    pub fn flag(mut self, flag: &str, value: Option<&str>) -> Self {
        if let Some(value) = value {
            self.words += &format!(" {flag} {}", syntax::quote(value));
        }
        self
    }
}

impl Menu<'_> {
    pub fn print(&mut self, line: &str) -> Result<()> {
        self.oddlot.print(line)
    }

    /// Asks until `read` takes the answer. The end of input drops the action, as Ctrl-C does.
    pub fn ask_until<T>(
        &mut self,
        prompt: &str,
        read: impl Fn(&mut Session, &str) -> Result<T>,
    ) -> Result<T> {
        loop {
            let answer = dialogue::ask(self.oddlot, &format!("{prompt}: "))?
                .ok_or_else(Error::interrupted)?;
            let outcome = if answer.contains(char::REPLACEMENT_CHARACTER) {
                Err(Error::new("that is not UTF-8 text"))
            } else {
                read(self.oddlot, &answer)
            };
            match outcome {
                Ok(value) => return Ok(value),
                Err(error) => dialogue::explain(self.oddlot, error)?,
            }
        }
    }

    /// An answer that is a sound `T` and passes `check`, as it was typed.
    pub fn checked<T: Argument>(
        &mut self,
        prompt: &str,
        check: impl Fn(&mut Session, T) -> Result<()>,
    ) -> Result<String> {
        self.ask_until(prompt, |oddlot, answer| {
            if answer.is_empty() {
                return Err(Error::new("an answer is needed; Ctrl-C goes back to the menu"));
            }
            check(oddlot, T::from_value(&answer.into())?).map(|()| answer.into())
        })
    }

    pub fn required<T: Argument>(&mut self, prompt: &str) -> Result<String> {
        self.checked(prompt, |_, _: T| Ok(()))
    }

    /// `otherwise` says what an empty answer means.
    pub fn optional<T: Argument>(
        &mut self,
        prompt: &str,
        otherwise: &str,
    ) -> Result<Option<String>> {
        let prompt = format!("{prompt} [{}]", text::visible(otherwise));
        self.ask_until(&prompt, |_, answer| match answer {
            "" => Ok(None),
            _ => T::from_value(&answer.into()).map(|_| Some(answer.into())),
        })
    }

    /// Takes `usual` for an empty answer, if there is one.
    pub fn suggested<T: Argument>(
        &mut self,
        prompt: &str,
        usual: Option<String>,
    ) -> Result<String> {
        match usual {
            Some(usual) => Ok(self.optional::<T>(prompt, &usual)?.unwrap_or(usual)),
            None => self.required::<T>(prompt),
        }
    }

    pub fn agrees(&mut self, question: &str) -> Result<bool> {
        let answer = dialogue::choose(self.oddlot, &format!("{question} (y/n) "), &["yes", "no"])?;
        Ok(answer == Some("yes"))
    }

    /// Like `pick`; but piped answers choose by number, from a list of the whole stock.
    pub fn pick_listed(&mut self, verb: &str) -> Result<Picked> {
        if self.is_typed {
            return self.pick(verb, Among::Stock);
        }
        let cars = self.candidates(verb, Among::Stock)?;
        self.choose(verb, cars)
    }

    /// A car by its number in the list, its stock number, the end of its VIN, or a search.
    pub fn pick(&mut self, verb: &str, among: Among) -> Result<Picked> {
        let mut listed = self.candidates(verb, among)?;
        if listed.len() > LONGEST_LIST {
            listed.clear();
        }
        self.list(&listed)?;
        let number = if listed.is_empty() { "" } else { "its number above, " };
        self.print(&format!(
            "Type {number}a stock number, the end of a VIN, or words to search for."
        ))?;
        loop {
            let found =
                self.ask_until(&format!("Car to {verb}"), |oddlot, answer| match answer {
                    "" => Err(Error::interrupted()),
                    _ => search(oddlot.workspace.lot()?, answer, among, numbered(&listed, answer)),
                })?;
            let [only] = found.cars[..] else { return self.choose(verb, found.cars) };
            let picked = self.fetch(only)?;
            let is_sure = match found.by {
                FoundBy::Name => true,
                FoundBy::VinEnding => !self.is_typed,
                FoundBy::Words => false,
            };
            let question = format!("Do you mean {}?", render::lot::full_line(&picked.car));
            if is_sure || self.agrees(&question)? {
                return Ok(picked);
            }
        }
    }

    /// The cars in stock, or else those sold.
    fn candidates(&mut self, verb: &str, among: Among) -> Result<Vec<Id>> {
        let lot = self.oddlot.workspace.lot()?;
        let cars = match among {
            Among::Sold => lot.sold().into_iter().rev().map(|(id, ..)| id).collect(),
            Among::Stock | Among::All => lot.sorted().into_iter().map(|(id, _)| id).collect(),
        };
        if lot.all().any(|(_, car)| among.includes(car)) {
            Ok(cars)
        } else {
            Err(Error::new(format!("there are no cars to {verb}")))
        }
    }

    fn list(&mut self, ids: &[Id]) -> Result<()> {
        for (number, &id) in (1..).zip(ids) {
            let car = self.fetch(id)?.car;
            let line =
                if self.is_typed { render::lot::full_line(&car) } else { render::lot::line(&car) };
            self.print(&format!("({number}) {line}"))?;
        }
        Ok(())
    }

    fn choose(&mut self, verb: &str, ids: Vec<Id>) -> Result<Picked> {
        self.list(&ids)?;
        let id = self.ask_until(&format!("Car to {verb}"), |_, answer| {
            numbered(&ids, answer).ok_or_else(|| match answer {
                "" => Error::interrupted(),
                _ => Error::new(format!(
                    "type a number from 1 to {}, or nothing to go back",
                    ids.len()
                )),
            })
        })?;
        self.fetch(id)
    }

    fn fetch(&mut self, id: Id) -> Result<Picked> {
        let car = self.oddlot.workspace.ledger.state().lot.get(id).cloned();
        let car = car.ok_or_else(|| Error::new("that car has just been removed"))?;
        Ok(Picked { id, car })
    }

    /// Runs a command that changes nothing.
    pub fn query(&mut self, command: &MenuCommand) -> Result<Value> {
        let source = Rc::new(Source::new("<menu>", command.words.clone()));
        self.oddlot.evaluate(&source).map_err(|error| match &command.car {
            Some((id, name)) if error.message.contains(id) => {
                Error::new(error.message.replace(id, name))
            }
            _ => error,
        })
    }

    /// Runs a command as a step of its own, to be undone, autosaved and recovered by itself, and
    /// says what it did.
    pub fn change(&mut self, command: &MenuCommand) -> Result<()> {
        self.oddlot.overheard = Some(Vec::new());
        let outcome = self.query(command);
        let confirmations = self.oddlot.overheard.take().unwrap_or_default();
        outcome?;
        self.oddlot.workspace.ledger.settle();
        if !self.is_plain {
            for line in confirmations {
                self.print(&line)?;
            }
        }
        self.store()
    }

    pub fn store(&mut self) -> Result<()> {
        self.oddlot
            .store_changes()
            .map_err(|error| error.context("the change is made, but not yet saved"))
    }
}

/// The car that has this number in a list, which counts from 1.
fn numbered(listed: &[Id], answer: &str) -> Option<Id> {
    let number: usize = answer.parse().ok()?;
    listed.get(number.checked_sub(1)?).copied()
}

struct Found {
    cars: Vec<Id>,
    by: FoundBy,
}

enum FoundBy {
    /// A number in the list, a whole VIN or a stock number.
    Name,
    VinEnding,
    Words,
}

/// An answer that is both a number in the list and a car's name may mean either.
fn search(lot: &Lot, answer: &str, among: Among, by_number: Option<Id>) -> Result<Found> {
    let ids = |cars: Vec<(Id, &Car)>| cars.into_iter().map(|(id, _)| id).collect::<Vec<_>>();
    let mut cars = Vec::from_iter(by_number);
    cars.extend(ids(lot.named(answer, among)));
    cars.dedup();
    if !cars.is_empty() {
        return Ok(Found { cars, by: FoundBy::Name });
    }
    // The whole name of one car is never taken for a part of another's details.
    if let Some((_, car)) = lot.named(answer, Among::All).first() {
        let state = if car.sale.is_some() { "already sold" } else { "not sold" };
        return Err(Error::new(format!("{} is {state}: {}", text::visible(answer), car.title())));
    }
    let cars = ids(lot.ending_in(answer, among));
    if !cars.is_empty() {
        return Ok(Found { cars, by: FoundBy::VinEnding });
    }
    let words: Vec<_> = answer.split_whitespace().map(text::searchable).collect();
    let mut cars: Vec<_> =
        lot.all().filter(|(_, car)| among.includes(car) && car.matches(&words)).collect();
    if cars.is_empty() {
        return Err(Error::new("no car matches; try again, or type nothing to go back"));
    }
    cars.sort_by(|(_, a), (_, b)| a.sale.is_some().cmp(&b.sale.is_some()).then_with(|| a.order(b)));
    Ok(Found { cars: ids(cars), by: FoundBy::Words })
}
