//! Amounts of money, exact to the cent.

use super::BadValue;
use crate::text::numbers::{self, DecimalMark, Notation, Numeral};
use rust_decimal::{Decimal, RoundingStrategy};
use std::{fmt, num::NonZeroU64, str::FromStr};

/// An exact amount, from zero to just under a trillion. That is 14 digits with the cents, all of
/// which a spreadsheet keeps.
///
/// Held as cents plus one, so that an unknown price takes no extra room in a car.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Money(NonZeroU64);

impl Default for Money {
    fn default() -> Self {
        Self(NonZeroU64::MIN)
    }
}

impl Money {
    fn cents(self) -> u64 {
        self.0.get() - 1
    }

    /// Refuses an amount that is negative, too large or has a fraction of a cent. `written` is the
    /// text to quote in the error.
    pub fn new(amount: Decimal, written: &str) -> Result<Self, BadValue> {
        let amount = if amount.scale() > 2 { amount.normalize() } else { amount };
        let Some(places) = 2u32.checked_sub(amount.scale()) else {
            return Err(BadValue::FractionOfACent(written.into()));
        };
        match amount.mantissa() * 10i128.pow(places) {
            ..0 => Err(BadValue::NegativeMoney(written.into())),
            cents => Amount { cents }.money().ok_or_else(|| BadValue::TooMuchMoney(written.into())),
        }
    }

    /// `None` for zero, which as an asking price means that there is no price yet.
    pub fn asked(self) -> Option<Self> {
        (self.cents() > 0).then_some(self)
    }

    /// The same text as `Display` gives, but faster for a whole amount.
    pub fn text(self) -> ecow::EcoString {
        match self.cents() {
            cents if cents % 100 == 0 => itoa::Buffer::new().format(cents / 100).into(),
            _ => ecow::eco_format!("{self}"),
        }
    }

    pub fn amount(self) -> Decimal {
        amount(self.cents().into())
    }
}

/// Converts cents to a decimal, which has no decimal places if the amount is whole.
fn amount(cents: i128) -> Decimal {
    match cents % 100 {
        0 => Decimal::from_i128_with_scale(cents / 100, 0),
        _ => Decimal::from_i128_with_scale(cents, 2),
    }
}

impl FromStr for Money {
    type Err = BadValue;

    fn from_str(text: &str) -> Result<Self, BadValue> {
        let is_dollars =
            |it: &Numeral| matches!(it.unit, "" | "$") && it.notation != Notation::Code;
        // Refuse an ambiguous number: in much of the world, 8.990 means 8990.
        let numeral = numbers::read(text).filter(is_dollars).filter(|it| it.value(None).is_some());
        let amount = numeral.and_then(|numeral| numeral.with(DecimalMark::Point));
        Self::new(amount.ok_or_else(|| BadValue::NotMoney(text.into()))?, text)
    }
}

impl fmt::Display for Money {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        Amount::from(*self).fmt(f)
    }
}

/// An amount that, unlike `Money`, may be negative or a very large sum. It is exact to the cent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Amount {
    cents: i128,
}

impl Amount {
    pub const ZERO: Self = Self { cents: 0 };

    pub fn decimal(self) -> Decimal {
        amount(self.cents)
    }

    /// Converts to `Money`. `None` if the amount is negative or too large for a price.
    pub fn money(self) -> Option<Money> {
        let cents = u64::try_from(self.cents).ok().filter(|&cents| cents < 100_000_000_000_000)?;
        Some(Money(NonZeroU64::MIN.saturating_add(cents)))
    }

    /// Rounds to the cent, with halves away from zero.
    pub fn rounded(amount: Decimal) -> Self {
        let mut amount = amount.round_dp_with_strategy(2, RoundingStrategy::MidpointAwayFromZero);
        amount.rescale(2);
        Self { cents: amount.mantissa() }
    }

    /// Multiplies by a fraction, and rounds to the cent with halves up. The amount must not be
    /// negative.
    pub fn times(self, numerator: i128, denominator: i128) -> Self {
        Self { cents: (2 * self.cents * numerator + denominator) / (2 * denominator) }
    }
}

impl From<Money> for Amount {
    fn from(money: Money) -> Self {
        Self { cents: money.cents().into() }
    }
}

impl From<Option<Money>> for Amount {
    fn from(money: Option<Money>) -> Self {
        money.map_or(Self::ZERO, Self::from)
    }
}

impl std::ops::Add for Amount {
    type Output = Self;

    fn add(self, more: Self) -> Self {
        Self { cents: self.cents + more.cents }
    }
}

impl std::ops::Sub for Amount {
    type Output = Self;

    fn sub(self, less: Self) -> Self {
        Self { cents: self.cents - less.cents }
    }
}

impl std::ops::Neg for Amount {
    type Output = Self;

    fn neg(self) -> Self {
        Self { cents: -self.cents }
    }
}

impl std::ops::AddAssign for Amount {
    fn add_assign(&mut self, more: Self) {
        self.cents += more.cents;
    }
}

impl std::ops::SubAssign for Amount {
    fn sub_assign(&mut self, less: Self) {
        self.cents -= less.cents;
    }
}

impl std::iter::Sum for Amount {
    fn sum<I: Iterator<Item = Self>>(amounts: I) -> Self {
        amounts.fold(Self::ZERO, |sum, amount| sum + amount)
    }
}

impl FromStr for Amount {
    type Err = BadValue;

    fn from_str(text: &str) -> Result<Self, BadValue> {
        let text = text.trim();
        Ok(match text.strip_prefix('-').or_else(|| text.strip_prefix("$-")) {
            Some(size) => -Self::from(size.parse::<Money>()?),
            None => text.parse::<Money>()?.into(),
        })
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match i64::try_from(self.cents) {
            Ok(cents) if cents % 100 == 0 && f.precision().is_none() => (cents / 100).fmt(f),
            _ => self.decimal().fmt(f),
        }
    }
}

/// A sum of amounts, and how many of them were unknown.
#[derive(Clone, Copy, Debug, Default)]
pub struct Total {
    sum: Amount,
    pub known: usize,
    pub unknown: usize,
}

impl Total {
    pub fn add(&mut self, amount: Option<impl Into<Amount>>) {
        match amount {
            Some(amount) => {
                self.sum += amount.into();
                self.known += 1;
            }
            None => self.unknown += 1,
        }
    }

    pub fn amount(self) -> Decimal {
        self.sum.decimal()
    }

    /// The sum, or `None` if no known amount was added.
    pub fn if_known(self) -> Option<Decimal> {
        (self.known > 0).then(|| self.amount())
    }
}

impl FromIterator<Option<Money>> for Total {
    fn from_iter<I: IntoIterator<Item = Option<Money>>>(amounts: I) -> Self {
        let mut total = Self::default();
        for money in amounts {
            total.add(money);
        }
        total
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typed_prices_are_exact_or_refused() {
        for (typed, shown) in [("$8,990", "8990"), ("8990.5", "8990.50"), ("0.10", "0.10")] {
            assert_eq!(typed.parse::<Money>().unwrap().to_string(), shown);
        }
        for (typed, reason) in [
            ("", "is not a price"),
            ("$", "is not a price"),
            ("4,20", "is not a price"),
            ("8.990", "is not a price"),
            ("1e5", "is not a price"),
            ("8990,500", "is not a price"),
            ("1.x", "is not a price"),
            ("1.005", "a fraction of a cent"),
            ("-1", "cannot be negative"),
            ("1000000000000", "too large"),
        ] {
            let refusal = typed.parse::<Money>().unwrap_err().to_string();
            assert!(refusal.contains(reason), "{typed}: {refusal}");
        }
    }
}
