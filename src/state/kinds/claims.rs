//! Two people's cars laying claim to one VIN or stock number.

use crate::domain::lot::{self, Car, Field, Vin, matching};
use crate::record::Id;
use crate::state::Entry;
use crate::state::meeting::{Breach, Meeting};
use crate::text;
use foldhash::HashSet;

/// What only one car in stock should have.
#[derive(Clone, Copy)]
enum Claim<'a> {
    Vin(&'a Vin),
    Stock(&'a str),
}

impl<'a> Claim<'a> {
    fn all_of(car: &'a Car) -> impl Iterator<Item = Self> {
        let stock = car.stock.known().filter(|stock| !matching::is_ruined(stock));
        let claims = car.vin.as_ref().map(Self::Vin).into_iter().chain(stock.map(Self::Stock));
        claims.filter(|_| car.sale.is_none())
    }

    fn field(self) -> Field {
        if matches!(self, Self::Vin(_)) { Field::Vin } else { Field::Stock }
    }

    fn word(self) -> &'a str {
        match self {
            Self::Vin(vin) => vin.as_str(),
            Self::Stock(stock) => stock,
        }
    }

    fn is_borne_by(self, car: &Car) -> bool {
        match self {
            Self::Vin(vin) => car.has_vin(vin),
            Self::Stock(stock) => car.has_stock(stock),
        }
    }

    fn is_held_by(self, car: Option<&Car>) -> bool {
        car.is_some_and(|car| car.sale.is_none() && self.is_borne_by(car))
    }

    /// What is left of `car` once it gives way, where `winners` is the winning side's version.
    fn given_up(self, id: Id, car: &Car, winners: Option<&Car>) -> Entry {
        let mut car = car.clone();
        match (self, winners) {
            (_, Some(winners)) if !self.is_borne_by(winners) && winners.handle().is_some() => {
                self.field().copy(winners, &mut car);
            }
            // No car is dropped for the sake of a number.
            (Self::Stock(stock), _) => {
                let id = id.to_string();
                let ending = id[id.len() - 4..].to_uppercase();
                car.stock = format!("{stock}-{ending}").parse().unwrap_or_default();
            }
            (Self::Vin(_), Some(winners)) if winners.sale.is_some() => {
                car.sale.clone_from(&winners.sale);
            }
            (Self::Vin(_), _) => return Entry::car(id, None),
        }
        Entry::car(id, Some(car))
    }
}

pub fn breaches(meeting: &Meeting) -> Vec<Breach> {
    let mut breaches = Vec::new();
    let mut examined = HashSet::default();
    for &id in meeting.touched::<Car>() {
        let Some(car) = meeting.merged.lot.get(id) else { continue };
        let stored = meeting.stored::<Car>(&id);
        for claim in Claim::all_of(car).filter(|claim| !claim.is_held_by(stored)) {
            let tag = lot::tag(claim.word());
            let is_shared = meeting.merged.lot.in_stock_with(tag).nth(1).is_some();
            if is_shared && examined.insert((claim.field().name(), tag)) {
                breaches.extend(contest(meeting, claim));
            }
        }
        breaches.extend(stored.and_then(|stored| overtaken(meeting, id, car, stored)));
    }
    breaches
}

/// Our side has newly given a car this claim. One person may knowingly import two cars with one
/// stock number, so that is a breach only if their side has too.
fn contest(meeting: &Meeting, claim: Claim) -> Option<Breach> {
    let tagged = meeting.merged.lot.in_stock_with(lot::tag(claim.word()));
    let holders: Vec<_> = tagged.filter(|(_, car)| claim.is_borne_by(car)).collect();
    let mut if_ours = Vec::new();
    let mut if_theirs = Vec::new();
    for &(id, car) in &holders {
        let ours = meeting.ours(&id);
        if !claim.is_held_by(ours) {
            if_ours.push(claim.given_up(id, car, ours));
        }
        let theirs = meeting.stored(&id);
        if !claim.is_held_by(theirs) {
            if_theirs.push(claim.given_up(id, car, theirs));
        }
    }
    // Each location's feed has its own numbers, and without VINs knows its cars by nothing else.
    let is_from_feeds = holders.iter().all(|(_, car)| car.vin.is_none());
    let may_share = claim.field() == Field::Stock && (if_ours.is_empty() || is_from_feeds);
    if holders.len() < 2 || may_share {
        return None;
    }
    if if_ours.is_empty() {
        // Restored work can meet a car that is already in memory.
        let stored = holders.iter().filter(|(id, _)| claim.is_held_by(meeting.stored(id)));
        if_ours = stored.map(|&(id, _)| Entry::car(id, None)).collect();
    }
    let what = if claim.field() == Field::Vin { "VIN" } else { "stock number" };
    let titles: Vec<_> = holders.iter().map(|(_, car)| car.title()).collect();
    let message = format!(
        "{what} {}: you and someone else each have a car in stock with it: {}",
        text::visible(claim.word()),
        text::some_of(&titles, 4, "; ")
    );
    Some(Breach::new(message, if_ours, if_theirs))
}

/// We cancelled a sale, but meanwhile the car came back to someone else, who has sold it again.
fn overtaken(meeting: &Meeting, id: Id, car: &Car, stored: &Car) -> Option<Breach> {
    let vin = car.vin.filter(|_| car.sale.is_none() && stored.sale.is_some())?;
    let is_later = |(other, car): &(Id, &Car)| car.sale.is_some() && meeting.is_new::<Car>(other);
    let (later, later_car) = meeting.merged.lot.with_vin(&vin).find(is_later)?;
    let message = format!(
        "{}: you cancelled its sale, but someone else has since had it back and sold it again",
        car.title()
    );
    let still_sold = Entry::car(id, Some(Car { sale: stored.sale.clone(), ..car.clone() }));
    Some(Breach::new(message, vec![Entry::car(later, Some(later_car.clone()))], vec![still_sold]))
}

/// Gives our new cars other numbers, where someone else has used those that they got unasked.
pub fn renumber(meeting: &Meeting) -> Vec<Breach> {
    let lot = &meeting.merged.lot;
    let mut highest = None;
    let mut breaches = Vec::new();
    for &id in meeting.touched::<Car>() {
        let Some(car) = lot.get(id).filter(|car| car.has_given_number()) else { continue };
        let stock = car.stock.as_str();
        let is_theirs = |(other, _): (Id, &Car)| {
            other != id && !meeting.ours::<Car>(&other).is_some_and(|car| car.has_stock(stock))
        };
        if meeting.is_our_addition::<Car>(&id)
            && meeting.ours::<Car>(&id).is_some()
            && lot.with_stock(stock).any(is_theirs)
        {
            let mut renumbered = car.clone();
            let highest = highest.get_or_insert_with(|| lot.highest_stock_number());
            renumbered.number(highest.advance());
            let message = format!(
                "someone else has used the stock number {}, so {} now has {}",
                text::visible(stock),
                car.title(),
                text::visible(renumbered.stock.as_str())
            );
            breaches.push(Breach::mended(message, Entry::car(id, Some(renumbered))));
        }
    }
    breaches
}
