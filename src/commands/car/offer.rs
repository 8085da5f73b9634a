//! The flags of a deal, which `car sell`, `car quote`, `car amend` and `car print` share.

use crate::commands::types::{Clearable, split_pair};
use crate::domain::lot::{Car, Day, Dealer, Label, Money, Rate, Sale, Vin};
use crate::error::{Error, Result};
use crate::lang::value::Value;
use crate::session::parameters::{Located, Parameters, flag, repeated};
use crate::session::{Argument, Session};

struct Fee(String, Option<Money>);

impl Argument for Fee {
    fn from_value(value: &Value) -> Result<Self> {
        let (name, amount) = split_pair(value, "NAME=AMOUNT", "--fee title=75")?;
        let amount = if amount.is_empty() { None } else { Some(amount.parse()?) };
        Ok(Self(name, amount))
    }
}

/// A flag that was given, perhaps to clear its term.
type Given<T> = Option<Clearable<T>>;

pub struct Offer {
    on: Option<Day>,
    buyer: Given<Label>,
    address: Given<Label>,
    phone: Given<Label>,
    salesperson: Given<Label>,
    tax_rate: Given<Rate>,
    tax: Located<Given<Money>>,
    fees: Vec<Fee>,
    trade: Located<Given<Vin>>,
    allowance: Given<Money>,
    payoff: Given<Money>,
    down: Given<Money>,
}

pub fn offer() -> impl Parameters<Values = Offer> {
    let names = (
        flag("--buyer", "NAME"),
        flag("--address", "A"),
        flag("--phone", "P"),
        flag("--salesperson", "S"),
    );
    let trade = (flag("--trade", "VIN").located(), flag("--allowance", "P"), flag("--payoff", "P"));
    let flags = (
        flag("--on", "DATE"),
        names,
        flag("--tax-rate", "PERCENT"),
        flag("--tax", "P").located(),
        repeated("--fee", "NAME=P"),
        trade,
        flag("--down", "P"),
    );
    flags.map(|(on, names, tax_rate, tax, fees, (trade, allowance, payoff), down)| {
        let (buyer, address, phone, salesperson) = names;
        Offer {
            on,
            buyer,
            address,
            phone,
            salesperson,
            tax_rate,
            tax,
            fees,
            trade,
            allowance,
            payoff,
            down,
        }
    })
}

impl Offer {
    /// The sale of a car in stock at this price, on the terms of its location.
    pub fn sale(&self, oddlot: &mut Session, car: &Car, price: Money) -> Result<Sale> {
        let today = oddlot.today();
        let dealer = Dealer::at(&oddlot.workspace.state()?.dealers, &car.location);
        let mut sale = Sale::on_terms(price, today, &dealer);
        self.amend(&mut sale)?;
        sale.deposit = car
            .hold()
            .filter(|hold| hold.is_for(sale.buyer.as_str()))
            .and_then(|hold| hold.deposit);
        if let Some(vin) = sale.trade_vin {
            let lot = oddlot.workspace.lot_with(vin.as_str())?;
            lot.check_vin_is_free(&vin, &[]).map_err(|error| self.blame_trade(error))?;
        }
        Ok(sale)
    }

    /// Changes the terms that were given, and works out the tax again.
    pub fn amend(&self, sale: &mut Sale) -> Result<()> {
        sale.on = self.on.unwrap_or(sale.on);
        set_label(&mut sale.buyer, &self.buyer);
        set_label(&mut sale.address, &self.address);
        set_label(&mut sale.phone, &self.phone);
        set_label(&mut sale.salesperson, &self.salesperson);
        match (&self.tax.value, &self.tax_rate) {
            (Some(_), Some(_)) => {
                let error =
                    Error::new("the tax is given twice").help("use either --tax or --tax-rate");
                return Err(self.tax.blame(error));
            }
            (None, None) => {}
            (tax, rate) => {
                sale.tax = tax.as_ref().and_then(|given| given.0);
                sale.tax_rate = rate.as_ref().and_then(|given| given.0);
            }
        }
        for Fee(name, amount) in &self.fees {
            sale.set_fee(name, *amount);
        }
        if let Some(Clearable(None)) = self.trade.value {
            sale.allowance = None;
            sale.payoff = None;
        }
        set(&mut sale.trade_vin, &self.trade);
        set(&mut sale.allowance, &self.allowance);
        set(&mut sale.payoff, &self.payoff);
        set(&mut sale.down, &self.down);
        sale.assess().map_err(|error| self.blame_trade(error))
    }

    pub fn blame_trade(&self, error: impl Into<Error>) -> Error {
        self.trade.blame(error)
    }
}

fn set<T: Clone>(term: &mut Option<T>, given: &Given<T>) {
    if let Some(Clearable(value)) = given {
        term.clone_from(value);
    }
}

fn set_label(term: &mut Label, given: &Given<Label>) {
    if let Some(Clearable(value)) = given {
        *term = value.clone().unwrap_or_default();
    }
}
