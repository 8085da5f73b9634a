//! Stock numbers that count up.

use super::census::Counted;
use super::{Car, Label};
use ecow::EcoString;

/// A stock number of up to four letters and then digits, such as `1041` or `N-007`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct StockNumber {
    number: u64,
    prefix: EcoString,
    digits: usize,
}

impl Default for StockNumber {
    /// The one before the first.
    fn default() -> Self {
        Self { number: 1000, prefix: EcoString::new(), digits: 0 }
    }
}

impl Counted for StockNumber {
    fn of(car: &Car) -> Option<Self> {
        let stock = car.stock.as_str();
        let (prefix, digits) = stock.split_at(stock.find(|c: char| c.is_ascii_digit())?);
        let letters = prefix.trim_end_matches(['-', ' ', '#']);
        let is_plain = letters.len() <= 4 && letters.chars().all(char::is_alphabetic);
        // A number that an import made up may happen to have only digits.
        if !is_plain || prefix == "ODD-" || digits.len() >= 19 {
            return None;
        }
        let number = digits.parse().ok()?;
        Some(Self { number, prefix: prefix.into(), digits: digits.len() })
    }
}

impl StockNumber {
    pub fn advance(&mut self) -> Label {
        self.number += 1;
        let Self { number, prefix, digits } = &*self;
        format!("{prefix}{number:0digits$}").parse().unwrap_or_default()
    }
}

impl Car {
    /// Gives it a number that a merge may change, if someone else has meanwhile used it.
    pub fn number(&mut self, stock: Label) {
        self.stock = stock.clone();
        self.change_papers(|papers| papers.given_stock.0 = stock);
    }

    pub fn has_given_number(&self) -> bool {
        self.stock.known().is_some()
            && self.papers.as_ref().is_some_and(|it| it.given_stock.0 == self.stock)
    }
}
