//! Stock numbers that count up.

use super::{Car, Label, Lot};
use crate::domain::{Change, Id};
use ecow::EcoString;

/// A stock number of up to four letters and then digits, such as `1041` or `N-007`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct StockNumber {
    number: u64,
    prefix: EcoString,
    digits: usize,
}

impl Default for StockNumber {
    /// 1000, so that the first number given is 1001.
    fn default() -> Self {
        Self { number: 1000, prefix: EcoString::new(), digits: 0 }
    }
}

impl StockNumber {
    pub fn of(car: &Car) -> Option<Self> {
        Self::new(car.stock.as_str())
    }
    pub fn new(stock: &str) -> Option<Self> {
        let (prefix, digits) = stock.split_at(stock.find(|c: char| c.is_ascii_digit())?);
        let letters = prefix.trim_end_matches(['-', ' ', '#']);
        let is_plain = letters.len() <= 4 && letters.chars().all(char::is_alphabetic);
        // An `ODD-` number from an import is a hash, which may happen to have only digits.
        if !is_plain || prefix == "ODD-" || digits.len() >= 19 {
            return None;
        }
        let number = digits.parse().ok()?;
        Some(Self { number, prefix: prefix.into(), digits: digits.len() })
    }

    #[cfg(feature = "postgres")]
    pub fn number(&self) -> u64 {
        self.number
    }

    pub fn next(&self) -> Label {
        let next = Self { number: self.number + 1, ..self.clone() };
        next.to_string().parse().unwrap_or_default()
    }
}

impl std::fmt::Display for StockNumber {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { number, prefix, digits } = self;
        write!(f, "{prefix}{number:0digits$}")
    }
}

impl Lot {
    /// The highest stock number that is retired or that any car has, sold or not.
    pub fn highest_stock_number(&self) -> StockNumber {
        let numbers = self.stock_numbers.get(self.all().map(|(_, car)| car), StockNumber::of);
        let present = numbers.keys().next_back();
        present.max(self.retired.as_ref()).cloned().unwrap_or_default()
    }

    pub fn retired(&self) -> Option<&StockNumber> {
        self.retired.as_ref()
    }

    /// Stops a number from being given again, which would mix up two cars in the history.
    pub fn retire(&mut self, number: Option<StockNumber>) {
        self.retired = self.retired.take().max(number);
    }
}

impl Car {
    /// Gives the car a generated stock number. A save replaces the number if someone else has used
    /// it in the meantime.
    pub fn number(&mut self, stock: Label) {
        self.stock = stock.clone();
        self.change_papers(|papers| papers.given_stock = stock);
    }

    /// Applies a change of stock number to the car `id`, which may be this car or a returned
    /// trade-in in its cancellations. `own` is this car's id.
    pub fn renumber(&mut self, own: Id, id: Id, number: &Change<Label>) {
        if own == id && self.stock == number.seen {
            self.stock = number.new.clone();
        }
        if own == id && self.papers().given_stock == number.seen {
            self.change_papers(|papers| papers.given_stock = number.new.clone());
        }
        for mut cancellation in self.cancellations().clone().iter().cloned() {
            if let Some((car, trade)) =
                cancellation.trade_in.as_mut().zip(cancellation.sale.trade_id)
            {
                car.renumber(trade, id, number);
                self.change_papers(|papers| papers.cancellations.put(cancellation));
            }
        }
    }

    pub fn has_given_number(&self) -> bool {
        self.stock.known().is_some()
            && self.papers.as_ref().is_some_and(|it| it.given_stock == self.stock)
    }
}
