//! Asks which car is meant.

use super::asking::{Answer, Menu};
use crate::domain::Id;
use crate::domain::lot::{Among, Amount, Car, Lot};
use crate::error::{Error, Result};
use crate::{render, text};

/// The most cars to list. A longer list would not fit the screen, so the user searches instead.
const LONGEST_LIST: usize = 20;

pub struct Picked {
    pub id: Id,
    pub car: Car,
    /// The argument that identifies the car to a command.
    pub answer: Answer,
}

/// Narrows a search by words. If any of the cars found passes this test, only the cars that pass
/// are listed.
type Preference = fn(&Lot, &Car) -> bool;

impl Menu<'_> {
    /// Like `pick` among the cars in stock, except that piped answers choose by number from a list
    /// of the whole stock.
    pub fn pick_listed(&mut self, verb: &str) -> Result<Picked> {
        if self.is_typed {
            return self.pick(verb, Among::Stock);
        }
        let cars = self.candidates(verb, Among::Stock)?;
        self.choose(verb, cars)
    }

    /// Asks for a car. The answer may be its number in the list, its stock number, the end of its
    /// VIN, or words to search for.
    pub fn pick(&mut self, verb: &str, among: Among) -> Result<Picked> {
        let listed = self.candidates(verb, among)?;
        self.pick_from(verb, among, listed, |_, _| true)
    }

    /// Like `pick`, but leaves out the cars that are paid up, unless no other car matches.
    pub fn pick_unsettled(&mut self, verb: &str) -> Result<Picked> {
        let is_unsettled: Preference = |lot, car| {
            let owes = || lot.accounts(car).balances().iter().any(|it| it.amount != Amount::ZERO);
            (car.sale.is_none() && car.hold().is_some()) || (car.has_dealings() && owes())
        };
        self.candidates(verb, Among::All)?;
        let lot = self.oddlot.workspace.lot()?;
        let mut open: Vec<_> = lot.all().filter(|(_, car)| is_unsettled(lot, car)).collect();
        open.sort_by(|(_, a), (_, b)| a.order(b));
        let listed = open.into_iter().map(|(id, _)| id).collect();
        self.pick_from(verb, Among::All, listed, is_unsettled)
    }

    fn pick_from(
        &mut self,
        verb: &str,
        among: Among,
        mut listed: Vec<Id>,
        is_preferred: Preference,
    ) -> Result<Picked> {
        if listed.len() > LONGEST_LIST {
            listed.clear();
        }
        self.list(&listed)?;
        let number = if listed.is_empty() { "" } else { "its number above, " };
        self.print(&format!(
            "Type {number}a stock number, the end of a VIN, or words to search for."
        ))?;
        loop {
            let found = self.ask_until(&format!("Car to {verb}"), None, |oddlot, answer| {
                if answer.is_empty() {
                    return Err(Error::interrupted());
                }
                let lot = oddlot.workspace.lot()?;
                let mut found = search(lot, answer, among, numbered(&listed, answer))?;
                let is_wanted = |id: &Id| lot.get(*id).is_some_and(|car| is_preferred(lot, car));
                if matches!(found.by, FoundBy::Words) && found.cars.iter().any(is_wanted) {
                    found.cars.retain(is_wanted);
                }
                Ok(found)
            })?;
            let [only] = found.cars[..] else { return self.choose(verb, found.cars) };
            let picked = self.fetch(only)?;
            let is_sure = match found.by {
                FoundBy::Name => true,
                FoundBy::VinEnding => !self.is_typed,
                FoundBy::Words => false,
            };
            let line = render::lot::full_line(&picked.car, self.currency());
            let question = format!("Do you mean {line}?");
            if is_sure || self.agrees(&question)? {
                return Ok(picked);
            }
        }
    }

    /// The cars to list: the sold cars for `Among::Sold`, and otherwise the cars in stock. Fails if
    /// `among` includes no car.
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
            let number = format!("({number}) ");
            let line = match self.oddlot.console.screen().width.filter(|_| self.is_typed) {
                Some(width) => render::lot::short_line(
                    &car,
                    self.currency(),
                    width.saturating_sub(number.len()),
                ),
                None => render::lot::line(&car, self.currency()),
            };
            self.print(&(number + &line))?;
        }
        Ok(())
    }

    fn choose(&mut self, verb: &str, ids: Vec<Id>) -> Result<Picked> {
        self.list(&ids)?;
        let id = ids[self.number(&format!("Car to {verb}"), ids.len())?];
        self.fetch(id)
    }

    pub fn fetch(&mut self, id: Id) -> Result<Picked> {
        let car = self.oddlot.workspace.ledger.state().lot.get(id).cloned();
        let car = car.ok_or_else(|| Error::new("that car has just been removed"))?;
        Ok(Picked { id, car, answer: self.answer(id.to_string()) })
    }
}

/// The car at position `answer` in `listed`, counting from 1.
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

/// Finds the cars that `answer` may mean. If the answer is both a number in the list and a car's
/// VIN or stock number, both cars are returned.
fn search(lot: &Lot, answer: &str, among: Among, by_number: Option<Id>) -> Result<Found> {
    let ids = |cars: Vec<(Id, &Car)>| cars.into_iter().map(|(id, _)| id).collect::<Vec<_>>();
    let mut cars = Vec::from_iter(by_number);
    cars.extend(ids(lot.named(answer, among)));
    cars.dedup();
    if !cars.is_empty() {
        return Ok(Found { cars, by: FoundBy::Name });
    }
    // If the answer is the whole VIN or stock number of a car outside `among`, say so. A search
    // could wrongly match that answer with part of another car's details.
    if let Some((_, car)) = lot.named(answer, Among::All).first() {
        let state = if car.sale.is_some() { "already sold" } else { "not sold" };
        return Err(Error::new(format!("{} is {state}: {}", text::visible(answer), car.title())));
    }
    let cars = ids(lot.ending_in(answer, among));
    if !cars.is_empty() {
        return Ok(Found { cars, by: FoundBy::VinEnding });
    }
    let words: Vec<_> = answer.split_whitespace().map(text::searchable).collect();
    let mut cars: Vec<_> = lot
        .all()
        .filter(|(_, car)| among.includes(car) && (car.matches(&words) || car.has_customer(&words)))
        .collect();
    if cars.is_empty() {
        return Err(Error::new("no car matches; try again, or type nothing to go back"));
    }
    cars.sort_by(|(_, a), (_, b)| a.sale.is_some().cmp(&b.sale.is_some()).then_with(|| a.order(b)));
    Ok(Found { cars: ids(cars), by: FoundBy::Words })
}
