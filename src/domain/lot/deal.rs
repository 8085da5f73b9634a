//! The figures of a sale, exact to the cent.

use super::{Amount, Car, Day, Dealer, FeeKind, LotError, Money, Sale, YesNo};
use rust_decimal::Decimal;

pub struct Deal {
    pub price: Amount,
    pub fees: Amount,
    /// A part of `fees`.
    pub government_fees: Amount,
    pub taxable: Amount,
    pub tax: Amount,
    pub total: Amount,
    pub allowance: Amount,
    /// What the trade-in goes into stock at.
    pub trade_value: Amount,
    pub payoff: Amount,
    pub paid: Amount,
    pub financed: Amount,
    pub due: Amount,
}

pub struct Loan {
    pub payment: Amount,
    /// It is larger than the others where they would otherwise not repay the loan.
    pub last_payment: Amount,
    pub finance_charge: Amount,
}

impl Sale {
    /// A sale on the dealer's present terms. Its tax is yet to be worked out.
    pub fn on_terms(price: Money, on: Day, dealer: &Dealer) -> Self {
        let Dealer { tax_rate, trade_credit, tax_fees, commission, commission_min, .. } = *dealer;
        let mut sale = Self {
            price,
            on,
            tax_rate,
            trade_credit,
            tax_fees,
            commission,
            commission_min,
            ..Self::default()
        };
        // A car that is written off has no buyer to pay fees.
        for (name, fee) in dealer.standing_fees().filter(|_| price.asked().is_some()) {
            sale.set_fee(name, Some(fee), dealer.kind_of(name));
        }
        sale
    }

    /// Replaces the amount of any fee of that name. None, or zero, removes it.
    pub fn set_fee(&mut self, name: &str, fee: Option<Money>, kind: FeeKind) {
        let fee = fee.and_then(Money::asked);
        let known = self.fees.spelling(name);
        let name = known.clone().unwrap_or(name.into());
        self.fees.set(&name, fee);
        if known.is_none() || fee.is_none() {
            self.fee_kinds.set(&name, fee.map(|_| kind).filter(|&kind| kind != FeeKind::Dealer));
        }
    }

    /// Checks the terms, and works out the tax from the rate, if there is one.
    pub fn assess(&mut self) -> Result<(), LotError> {
        if let Some(rate) = self.tax_rate {
            self.tax = Some(rate.of(self.deal().taxable).to_string().parse()?);
        }
        self.check()
    }

    /// As on the day of the sale.
    pub fn deal(&self) -> Deal {
        let price = Amount::from(self.price);
        let allowance = Amount::from(self.allowance);
        let credit = if self.trade_credit == Some(YesNo::No) { Amount::ZERO } else { allowance };
        let mut taxable = (price - credit).max(Amount::ZERO);
        let [mut fees, mut government_fees] = [Amount::ZERO; 2];
        for (name, fee) in self.fees.iter() {
            let fee = Amount::from(*fee);
            fees += fee;
            match self.fee_kinds.get(name).unwrap_or(&FeeKind::Dealer) {
                FeeKind::Government => government_fees += fee,
                FeeKind::Taxed => taxable += fee,
                FeeKind::Dealer if self.tax_fees == Some(YesNo::Yes) => taxable += fee,
                FeeKind::Dealer | FeeKind::Untaxed => {}
            }
        }
        let tax = Amount::from(self.tax);
        let is_untaxed = self.exempt.known().is_some()
            || (self.tax_rate.is_none() && self.tax == Some(Money::default()));
        let total = price + fees + tax;
        let payoff = Amount::from(self.payoff);
        let paid = Amount::from(self.deposit) + self.down.into();
        let unpaid = total - allowance + payoff - paid;
        let financed = if self.is_financed() { unpaid.max(Amount::ZERO) } else { Amount::ZERO };
        Deal {
            price,
            fees,
            government_fees,
            taxable: if is_untaxed { Amount::ZERO } else { taxable },
            tax,
            total,
            allowance,
            trade_value: self.trade_value().into(),
            payoff,
            paid,
            financed,
            due: unpaid - financed,
        }
    }

    pub fn is_financed(&self) -> bool {
        self.lender.known().is_some() || self.months.is_some()
    }

    /// The level monthly payment, to the cent with halves up.
    pub fn loan(&self) -> Option<Loan> {
        let months = self.months?.get();
        let financed = self.deal().financed;
        let growth = Decimal::ONE + self.apr?.percent() / Decimal::from(1200);
        // What a dollar at the end of each month is worth now; at 0% that is their number.
        let worth = (0..months).fold(Decimal::ZERO, |worth, _| (worth + Decimal::ONE) / growth);
        // The quotient's last digits are inexact, and must not decide a half cent.
        let payment = Amount::rounded((financed.decimal() / worth).round_dp(12));
        let charge = payment.times(months.into(), 1) - financed;
        let last_payment = payment - charge.min(Amount::ZERO);
        Some(Loan { payment, last_payment, finance_charge: charge.max(Amount::ZERO) })
    }

    pub fn trade_value(&self) -> Option<Money> {
        self.acv.or(self.allowance)
    }

    /// The price, less what was allowed for the trade-in beyond its value.
    pub fn revenue(&self) -> Amount {
        Amount::from(self.price) - self.allowance.into() + self.trade_value().into()
    }

    pub fn has_commission(&self) -> bool {
        self.salesperson.known().is_some()
            && (self.commission.is_some() || self.commission_min.is_some())
    }

    pub fn commission_on(&self, gross: Amount) -> Amount {
        if !self.has_commission() {
            return Amount::ZERO;
        }
        let share = self.commission.map(|rate| rate.of(gross.max(Amount::ZERO)));
        share.unwrap_or_default().max(self.commission_min.into())
    }

    /// Refuses terms that contradict each other.
    pub fn check(&self) -> Result<(), LotError> {
        let of_trade = [
            ("an allowance", self.allowance.is_some()),
            ("a payoff", self.payoff.is_some()),
            ("a cash value", self.acv.is_some()),
            ("a lienholder", self.lienholder.known().is_some()),
        ];
        let problem = match of_trade.iter().find(|(_, is_given)| *is_given) {
            Some((term, _)) if self.trade_vin.is_none() => return Err(LotError::NoTrade(term)),
            _ if self.trade_vin.is_some() && self.allowance.is_none() => {
                "a trade-in needs --allowance, which is what it counts for"
            }
            _ if self.apr.is_some() != self.months.is_some() => {
                "a loan needs both --apr and --months"
            }
            _ if self.exempt.known().is_some() && self.tax.and_then(Money::asked).is_some() => {
                "an exempt sale has no tax; give --tax 0"
            }
            _ if self.co_buyer.known().is_some() && self.buyer.known().is_none() => {
                "a co-buyer needs a --buyer"
            }
            _ => return Ok(()),
        };
        Err(LotError::Terms(problem))
    }
}

impl Car {
    /// What a sale makes: its revenue, less the cost and the expenses.
    pub fn gross_of(&self, sale: &Sale) -> Option<Amount> {
        Some(sale.revenue() - self.cost?.into() - self.spent())
    }
}
