//! Finds the car that a typed VIN, end of a VIN, stock number or id stands for.

use super::{Car, Lot, LotError, Vin, tag};
use crate::domain::Id;

/// Which cars a command accepts. If a vehicle was sold several times, the latest sale is used.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Among {
    Stock,
    Sold,
    /// Any car. A car in stock is preferred to a sold car.
    All,
}

/// The last bytes of a VIN in upper case, from the end backwards.
pub(super) type VinSuffix = [u8; 12];

fn ending(word: &str) -> VinSuffix {
    let mut bytes = word.bytes().rev();
    std::array::from_fn(|_| bytes.next().unwrap_or(0).to_ascii_uppercase())
}

fn has_ending(car: &Car, word: &str) -> bool {
    car.vin.is_some_and(|vin| vin.has_ending(word))
}

impl Among {
    pub fn includes(self, car: &Car) -> bool {
        self == Self::All || (self == Self::Sold) == car.sale.is_some()
    }
}

impl Lot {
    /// The cars whose whole VIN, or else stock number, or else id, is `word`.
    pub fn named(&self, word: &str, among: Among) -> Vec<(Id, &Car)> {
        let (mut found, tag) = (Vec::new(), tag(word));
        if among != Among::Sold {
            for id in self.index.in_stock(tag) {
                found.extend(
                    self.get(id)
                        .filter(|car| car.vin.is_some_and(|vin| vin.is_spelt(word)))
                        .map(|car| (id, car)),
                );
            }
            if found.is_empty() {
                found.extend(self.in_stock_with(tag).filter(|(_, car)| car.has_stock(word)));
            }
        }
        if found.is_empty() && among != Among::Stock {
            found.extend(self.bearing(tag, self.index.sold(tag)).next());
        }
        if found.is_empty() {
            let by_id = word.parse().ok().and_then(|id| Some((id, self.get(id)?)));
            found.extend(by_id.filter(|(_, car)| among.includes(car)));
        }
        found
    }

    /// The one car that `word` stands for.
    pub fn find(&self, word: &str, among: Among) -> Result<(Id, &Car), LotError> {
        let mut found = self.named(word, among);
        if found.is_empty() {
            // A word that is one car's whole VIN or stock number must not match the end of another
            // car's VIN.
            match self.named(word, Among::All).first().map(|(_, car)| (car, &car.sale)) {
                Some((car, Some(sale))) => {
                    return Err(LotError::Sold { car: car.title(), on: sale.on });
                }
                Some(_) => {}
                None => found = self.ending_in(word, among),
            }
        }
        match found[..] {
            [only] => Ok(only),
            [] if among == Among::Sold => Err(LotError::NotSold(word.into())),
            [] => Err(LotError::NotFound(word.into())),
            _ => {
                let describe = |(id, car): &(Id, &Car)| format!("{}, id {id}", car.title());
                let mut cars: Vec<_> = found.iter().map(describe).collect();
                cars.sort();
                Err(LotError::Ambiguous { word: word.into(), cars })
            }
        }
    }

    /// Every stay of every car whose VIN ends in `word`.
    pub fn with_vin_ending(&self, word: &str) -> impl Iterator<Item = (Id, &Car)> {
        // One scan costs less than building the index, so build it only for the second look-up.
        let ids: Vec<_> = if self.has_sought_an_ending.replace(true) {
            let (start, endings) = (ending(word), self.endings.get(self.all(), Self::ending_of));
            let alike = endings.range((start, Id::FIRST)..).map(|(key, _)| key);
            let shared = word.len().min(start.len());
            alike
                .take_while(|(own, _)| own[..shared] == start[..shared])
                .map(|&(_, id)| id)
                .collect()
        } else {
            self.all().filter(|(_, car)| has_ending(car, word)).map(|(id, _)| id).collect()
        };
        ids.into_iter()
            .filter_map(|id| Some((id, self.get(id)?)))
            .filter(|(_, car)| has_ending(car, word))
    }

    pub(super) fn ending_of((id, car): (Id, &Car)) -> Option<(VinSuffix, Id)> {
        Some((ending(car.vin?.as_str()), id))
    }

    /// The cars whose VIN ends in `word` and that a command would accept: the matches in stock, or
    /// if there are none, the latest sale of each VIN.
    pub fn ending_in(&self, word: &str, among: Among) -> Vec<(Id, &Car)> {
        let mut found: Vec<_> =
            self.with_vin_ending(word).filter(|(_, car)| among.includes(car)).collect();
        if found.iter().any(|(_, car)| car.sale.is_none()) {
            found.retain(|(_, car)| car.sale.is_none());
        }
        let latest =
            |vin: &Vin| self.with_vin(vin).find(|(_, car)| car.sale.is_some()).map(|(id, _)| id);
        found.retain(|(id, car)| {
            car.sale.is_none() || car.vin.as_ref().and_then(latest) == Some(*id)
        });
        found
    }
}
