//! The figures of a sale, exact to the cent.

use super::{Amount, Car, Day, Dealer, LotError, Money, Sale, YesNo};
use crate::text;

/// The name of the fee that `Dealer::doc_fee` gives.
pub const DOC_FEE: &str = "doc";

pub struct Deal {
    pub price: Amount,
    pub fees: Amount,
    pub tax: Amount,
    pub total: Amount,
    pub allowance: Amount,
    pub payoff: Amount,
    pub paid: Amount,
    pub due: Amount,
}

impl Sale {
    /// A sale on the dealer's present terms. Its tax is yet to be worked out.
    pub fn on_terms(price: Money, on: Day, dealer: &Dealer) -> Self {
        let Dealer { tax_rate, trade_credit, tax_fees, .. } = *dealer;
        let mut sale = Self { tax_rate, trade_credit, tax_fees, ..Self::new(price, on) };
        sale.set_fee(DOC_FEE, dealer.doc_fee);
        sale
    }

    /// Replaces any fee of that name. None, or one of zero, removes it.
    pub fn set_fee(&mut self, name: &str, fee: Option<Money>) {
        let same = self.fees.iter().find(|(own, _)| text::fold(own) == text::fold(name));
        let name = same.map_or(name.into(), |(own, _)| own.clone());
        self.fees.set(&name, fee.and_then(Money::asked));
    }

    /// Checks the terms, and works out the tax from the rate, if there is one.
    pub fn assess(&mut self) -> Result<(), LotError> {
        self.check()?;
        let Some(rate) = self.tax_rate else { return Ok(()) };
        let Deal { price: mut taxed, fees, allowance, .. } = self.deal();
        if self.trade_credit != Some(YesNo::No) {
            taxed = (taxed - allowance).max(Amount::ZERO);
        }
        if self.tax_fees == Some(YesNo::Yes) {
            taxed = taxed + fees;
        }
        self.tax = Some(rate.of(taxed).to_string().parse()?);
        Ok(())
    }

    pub fn deal(&self) -> Deal {
        let price = Amount::from(self.price);
        let fees = self.fees.iter().map(|&(_, fee)| Amount::from(fee)).sum();
        let tax = Amount::from(self.tax);
        let total = price + fees + tax;
        let allowance = Amount::from(self.allowance);
        let payoff = Amount::from(self.payoff);
        let paid = Amount::from(self.deposit) + self.down.into();
        let due = total - allowance + payoff - paid;
        Deal { price, fees, tax, total, allowance, payoff, paid, due }
    }

    /// Refuses terms that contradict each other.
    pub fn check(&self) -> Result<(), LotError> {
        match (self.trade_vin, self.allowance, self.payoff) {
            (Some(_), None, _) => Err(LotError::TradeWithoutAllowance),
            (None, Some(_), _) => Err(LotError::NoTrade("an allowance")),
            (None, _, Some(_)) => Err(LotError::NoTrade("a payoff")),
            _ => Ok(()),
        }
    }
}

impl Car {
    /// Refuses to let the car go to anyone but whom it is held for on that day.
    pub fn check_hold(&self, name: &str, day: Day) -> Result<(), LotError> {
        match self.hold().filter(|hold| hold.lasts(day) && !hold.is_for(name)) {
            Some(hold) => Err(LotError::Held { car: self.title(), hold: hold.describe() }),
            None => Ok(()),
        }
    }

    /// Refuses to take a trade-in off the lot again once something has been done with it.
    pub fn check_untouched(&self) -> Result<(), LotError> {
        let reason = match (&self.sale, self.hold(), self.expenses().len()) {
            (Some(sale), ..) => format!("was sold on {}", sale.on),
            (_, Some(hold), _) => format!("is held for {}", hold.describe()),
            (.., 0) => return Ok(()),
            (.., count) => format!("has been worked on, with {}", text::counted(count, "expense")),
        };
        Err(LotError::TradeInUse { car: self.title(), reason })
    }

    /// What a sale at this price makes: the price, less the cost and the expenses.
    pub fn gross_at(&self, price: Money) -> Option<Amount> {
        Some(Amount::from(price) - self.cost?.into() - self.spent())
    }
}
