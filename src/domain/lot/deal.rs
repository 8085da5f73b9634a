//! The figures of a sale, exact to the cent.

use super::{Amount, Car, Day, Dealer, FeeKind, LotError, Money, Sale, YesNo};
use rust_decimal::Decimal;

pub struct Deal {
    pub price: Amount,
    pub fees: Amount,
    /// The part of `fees` that is passed on to the government.
    pub government_fees: Amount,
    pub taxable: Amount,
    pub tax: Amount,
    pub total: Amount,
    pub allowance: Amount,
    /// The cost at which the trade-in enters stock.
    pub trade_value: Amount,
    pub payoff: Amount,
    pub paid: Amount,
    pub financed: Amount,
    pub due: Amount,
}

pub struct Loan {
    pub payment: Amount,
    /// Larger than `payment` if equal payments, after rounding, would not repay the loan.
    pub last_payment: Amount,
    pub finance_charge: Amount,
}

/// The reason for which a wholesale deal is exempt from tax.
pub const WHOLESALE: &str = "wholesale";

impl Sale {
    /// A sale on the dealer's current terms. The tax is not set until `assess` is called.
    pub fn on_terms(price: Money, on: Day, dealer: &Dealer) -> Self {
        let Dealer { tax_rate, trade_credit, tax_fees, commission, commission_min, .. } = *dealer;
        let sale = Self {
            on,
            tax_rate,
            trade_credit,
            tax_fees,
            commission,
            commission_min,
            ..Self::default()
        };
        sale.at_price(price, dealer)
    }

    /// The sale with another price. A sale for 0 is a write-off, which has no buyer to pay fees. So
    /// the standing fees go when the price becomes 0, and come when it is no longer 0.
    pub fn at_price(mut self, price: Money, dealer: &Dealer) -> Self {
        let is_paid = price.asked().is_some();
        if is_paid != self.price.asked().is_some() && self.exempt.as_str() != WHOLESALE {
            for (name, fee) in dealer.standing_fees() {
                if !is_paid || self.fees.spelling(name).is_none() {
                    self.set_fee(name, is_paid.then_some(fee), dealer.kind_of(name));
                }
            }
        }
        Self { price, ..self }
    }

    /// Sets the fee called `name`, or removes it if `fee` is `None` or zero. An existing fee keeps
    /// its kind; `kind` applies only to a new fee.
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

    /// The sale's figures as they were on its day, without later payments or adjustments.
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

    /// Works out the level monthly payment, rounded to the cent with halves up. `None` unless the
    /// sale has both an APR and a number of months.
    pub fn loan(&self) -> Option<Loan> {
        let months = self.months?.get();
        let financed = self.deal().financed;
        let growth = Decimal::ONE + self.apr?.percent() / Decimal::from(1200);
        // The present value of one dollar paid at the end of each month. At 0% it equals the number
        // of months.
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
    /// The gross profit of a sale: its revenue, less the car's cost and expenses. `None` if the
    /// cost is unknown.
    pub fn gross_of(&self, sale: &Sale) -> Option<Amount> {
        Some(sale.revenue() - self.cost?.into() - self.spent())
    }
}
