//! The flags of a deal, which `car sell`, `car quote`, `car amend` and `car print` share.

use super::{amounts, buyers};
use crate::commands::types::{Apr, Clearable, DayArgument, Percent, date, split_pair};
use crate::domain::lot::{
    Amount, Car, Currency, Customer, Dealer, Label, Mileage, Money, Months, Sale, Term, TermField,
    TypedMileage, Vin, WHOLESALE,
};
use crate::error::{Error, Result};
use crate::lang::value::Value;
use crate::session::Glossary;
use crate::session::parameters::{Located, Parameters, flag, repeated, switch, those_given};
use crate::session::{Argument, Session, spelling};
use crate::text;

struct Fee(String, Option<Money>);

impl Argument for Fee {
    fn from_value(value: &Value) -> Result<Self> {
        let (name, amount) = split_pair(value, "NAME=AMOUNT", "--fee title=75")?;
        let amount = if amount.is_empty() { None } else { Some(amounts::read(&amount)?) };
        Ok(Self(name, amount))
    }

    fn currency(value: &Value) -> Option<Currency> {
        amounts::currency_of(spelling(value).ok()?.split_once('=')?.1)
    }
}

/// A flag's value. It is `None` if the flag was left out, and `Some(Clearable(None))` if the flag
/// clears its term.
type GivenFlag<T> = Option<Clearable<T>>;

pub type TermSetter<Of> = Box<dyn Fn(&mut Of)>;

/// A flag that sets one field. The value `""` clears the field.
pub fn term<Of: 'static, T: Argument + Clone>(
    name: &'static str,
    value: &'static str,
    set: impl Fn(&mut Of, Option<T>) + Copy + Send + Sync + 'static,
) -> Box<dyn Parameters<Values = Option<TermSetter<Of>>>> {
    let setter = move |Clearable::<T>(value)| {
        Box::new(move |record: &mut Of| set(record, value.clone())) as TermSetter<Of>
    };
    flag::<Clearable<T>>(name, value).map(move |given| given.map(setter)).boxed()
}

pub fn label<Of: 'static>(
    name: &'static str,
    value: &'static str,
    field: fn(&mut Of) -> &mut Label,
) -> Box<dyn Parameters<Values = Option<TermSetter<Of>>>> {
    term(name, value, move |record, text: Option<Label>| *field(record) = text.unwrap_or_default())
}

pub struct DealFlags {
    on: Located<Option<DayArgument>>,
    tax_rate: GivenFlag<Percent>,
    tax: Located<GivenFlag<Money>>,
    fees: Vec<Fee>,
    trade: Located<GivenFlag<Vin>>,
    trade_mileage: Option<TypedMileage>,
    terms: Vec<TermSetter<Sale>>,
    pub down: GivenFlag<Money>,
    /// How the down payment was made.
    pub method: GivenFlag<Label>,
    is_wholesale: bool,
    is_new_customer: bool,
}

/// A sale that is not entered yet, with the records that entering it needs.
pub struct ProposedSale {
    pub sale: Sale,
    pub dealer: Dealer,
    /// The buyers' records, updated with the details that the sale gives.
    pub customers: Vec<Customer>,
}

fn flag_of(it: &Term) -> Box<dyn Parameters<Values = Option<TermSetter<Sale>>>> {
    match &it.field {
        TermField::Text(field) => label(it.flag, it.value, field.get_mut),
        TermField::Money(field) => optional(it, field.get_mut, |money: Money| money),
        TermField::Apr(field) => optional(it, field.get_mut, |rate: Apr| rate.0),
        TermField::Months(field) => optional(it, field.get_mut, |months: Months| months),
    }
}

fn optional<Typed: Argument + Clone, T: 'static>(
    it: &Term,
    field: fn(&mut Sale) -> &mut Option<T>,
    convert: fn(Typed) -> T,
) -> Box<dyn Parameters<Values = Option<TermSetter<Sale>>>> {
    term(it.flag, it.value, move |sale, typed| *field(sale) = typed.map(convert))
}

/// The help for the flags of `deal_flags`.
pub const DEAL_FLAGS: Glossary = &[
    ("--on", "The day of the sale; by default today"),
    ("--buyer", "Who buys the car"),
    ("--address", "The buyer's address"),
    ("--phone", "The buyer's phone number"),
    ("--co-buyer", "A second buyer"),
    ("--salesperson", "Who gets the commission"),
    ("--exempt", "Charge no tax, for this reason"),
    ("--allowance", "What you allow the buyer for the trade-in"),
    ("--acv", "The trade-in's cash value and cost; by default the allowance"),
    ("--payoff", "What is still owed on the trade-in"),
    ("--lienholder", "Who is owed the payoff"),
    ("--lender", "Who funds what the buyer has not paid"),
    ("--apr", "The loan's annual rate"),
    ("--months", "The length of the loan"),
    ("--commission", "The salesperson's share of the gross; by default the dealer's rate"),
    ("--down", "What the buyer pays at the sale"),
    ("--by", "How the down payment is made, such as cash"),
    ("--wholesale", "Leave out the standing fees and the tax"),
    ("--new-customer", "The buyer is not the known customer of that name"),
    ("--tax-rate", "The rate of tax; by default the dealer's"),
    ("--tax", "The tax as an amount, in place of a rate"),
    ("--fee", "Add or change a fee; 0 removes it"),
    ("--trade", "The VIN of the trade-in, which is put in stock"),
    ("--trade-mileage", "The trade-in's mileage"),
];

pub fn deal_flags() -> impl Parameters<Values = DealFlags> {
    let mut terms = Vec::from_iter(Sale::TERMS.iter().map(flag_of));
    // The commission rate is not among `Sale::TERMS`. It has no column of its own, because the
    // column `commission` holds the amount that is worked out from the rate.
    terms.push(term("--commission", "PERCENT", |sale: &mut Sale, rate: Option<Percent>| {
        sale.commission = rate.map(|it| it.0)
    }));
    let flags = (
        date("--on"),
        (
            those_given(terms),
            flag("--down", "P"),
            flag("--by", "METHOD"),
            switch("--wholesale"),
            buyers::new_customer(),
        ),
        flag("--tax-rate", "PERCENT"),
        flag("--tax", "P").located(),
        repeated("--fee", "NAME=P"),
        flag("--trade", "VIN").located(),
        flag("--trade-mileage", "N"),
    );
    flags.map(|(on, more, tax_rate, tax, fees, trade, trade_mileage)| {
        let (terms, down, method, is_wholesale, is_new_customer) = more;
        DealFlags {
            on,
            tax_rate,
            tax,
            fees,
            trade,
            trade_mileage,
            terms,
            down,
            method,
            is_wholesale,
            is_new_customer,
        }
    })
}

/// Returns the salesperson's name as their earlier deals spell it. Warns if a new name looks like a
/// typo for a known name.
fn vet_salesperson(oddlot: &mut Session, typed: &Label) -> Result<Label> {
    let known = oddlot.workspace.ledger.state().lot.salespeople();
    if let Some(spelling) = known.spelling(typed.as_str()) {
        return Ok(spelling.parse()?);
    } else if let Some(likely) = known.near_miss(typed.as_str()) {
        let [new, likely] = [typed.as_str(), likely].map(text::quoted);
        oddlot.warn(format!("this makes a new salesperson, {new}; did you mean {likely}?"));
    }
    Ok(typed.clone())
}

impl DealFlags {
    /// Drafts a sale by applying the flags. A car in stock starts from the dealer's terms at its
    /// location. A sold car starts from its existing sale.
    pub fn draft(&self, oddlot: &mut Session, car: &Car, price: Money) -> Result<ProposedSale> {
        let dealer = Dealer::at(&oddlot.workspace.state()?.dealers, &car.location);
        let old = car.sale.as_deref().cloned();
        let old = old.unwrap_or_else(|| Sale::on_terms(price, oddlot.today(), &dealer));
        let on = self.on.day(oddlot)?.unwrap_or(old.on);
        let mut sale = Sale { on, ..old.clone().at_price(price, &dealer) };
        self.set_terms(&mut sale, &dealer)?;
        if let Some(vin) = sale.trade_vin {
            let lot = oddlot.workspace.lot_with(vin.as_str())?;
            if car.sale.is_none() {
                lot.check_vin_is_free(&vin, &[]).map_err(|error| self.blame_trade(error))?;
            }
        }
        if !text::same_name(sale.salesperson.as_str(), old.salesperson.as_str()) {
            sale.salesperson = vet_salesperson(oddlot, &sale.salesperson)?;
        }
        // Apply the flags to a blank sale too, to see which terms were given. Comparing with the
        // old sale would miss a flag that repeats an existing value.
        let mut typed = Sale::default();
        self.terms.iter().for_each(|set| set(&mut typed));
        let customers = buyers::name(oddlot, car, [&old, &typed], &mut sale, self.is_new_customer)?;
        sale.assess()?;
        self.vet_tax(oddlot, car, &sale)?;
        Ok(ProposedSale { sale, dealer, customers })
    }

    /// Questions a tax that follows neither from the flags nor from a rate.
    fn vet_tax(&self, oddlot: &mut Session, car: &Car, sale: &Sale) -> Result<()> {
        let taxable = sale.deal().taxable;
        let is_given = self.tax.is_some() || self.tax_rate.is_some() || sale.tax_rate.is_some();
        if is_given || taxable == Amount::ZERO {
            return Ok(());
        }
        let dealers = &oddlot.workspace.ledger.state().dealers;
        let has_rates = dealers.values().any(|dealer| dealer.tax_rate.is_some());
        match (car.sale.as_deref(), car.location.known()) {
            (Some(old), _) if sale.tax.is_some() && old.deal().taxable != taxable => oddlot.warn(
                "the tax was given as an amount, so it stays as it was; to change it, add --tax or \
                 --tax-rate",
            ),
            (None, None) if has_rates => {
                let problem = "the tax depends on the location, and this car has no location";
                return Err(Error::new(problem).help(
                    "give the car one with `car set CAR --location NAME`, or add --tax-rate; \
                     `dealer set --tax-rate` sets a rate for every other place",
                ));
            }
            (None, Some(location)) if has_rates => oddlot.warn(format!(
                "{} has no tax rate, so this sale has no tax; if that is right, say so with \
                 `dealer set --location {} --tax-rate 0`",
                text::quoted(location),
                text::visible(&crate::quote(location))
            )),
            _ => {}
        }
        Ok(())
    }

    fn set_terms(&self, sale: &mut Sale, dealer: &Dealer) -> Result<()> {
        if self.is_wholesale {
            if self.tax.is_some() || self.tax_rate.is_some() {
                return Err(Error::new("a wholesale deal has no tax")
                    .help("leave out --tax and --tax-rate"));
            }
            (sale.fees, sale.fee_kinds, sale.tax, sale.tax_rate) = Default::default();
            sale.exempt = WHOLESALE.parse()?;
        }
        sale.down = self.down.as_ref().map_or(sale.down, |down| down.0);
        match (&self.tax.value, &self.tax_rate) {
            (Some(_), Some(_)) => {
                let error =
                    Error::new("the tax is given twice").help("use either --tax or --tax-rate");
                return Err(self.tax.blame(error));
            }
            (None, None) => {}
            (tax, rate) => {
                sale.tax = tax.as_ref().and_then(|given| given.0);
                sale.tax_rate = rate.as_ref().and_then(|given| Some(given.0?.0));
            }
        }
        for Fee(name, amount) in &self.fees {
            sale.set_fee(name, *amount, dealer.kind_of(name));
        }
        match self.trade.value {
            Some(Clearable(None)) => {
                (sale.trade_vin, sale.allowance, sale.acv, sale.payoff) = (None, None, None, None);
                sale.lienholder = Label::default();
            }
            Some(Clearable(vin)) => sale.trade_vin = vin,
            None => {}
        }
        let (had_lender, was_exempt) =
            (sale.lender.known().is_some(), sale.exempt.known().is_some());
        self.terms.iter().for_each(|set| set(sale));
        // Without its own amount of tax or its exemption, a sale is taxed like any other.
        let is_cleared = self.tax.is_some() || (was_exempt && self.tax_rate.is_none());
        if is_cleared && sale.exempt.known().is_none() && sale.tax.is_none() {
            sale.tax_rate = sale.tax_rate.or(dealer.tax_rate);
        }
        if had_lender && sale.lender.known().is_none() {
            (sale.apr, sale.months) = (None, None);
        }
        if self.trade_mileage.is_some() && sale.trade_vin.is_none() {
            return Err(crate::domain::lot::LotError::NoTrade("--trade-mileage").into());
        }
        Ok(())
    }

    pub fn trade_mileage(&self, oddlot: &Session) -> Result<Option<Mileage>> {
        let unit = Dealer::usual_unit(&oddlot.workspace.ledger.state().dealers);
        Ok(self.trade_mileage.map(|typed| typed.or_in(unit)).transpose()?)
    }

    pub fn blame_trade(&self, error: impl Into<Error>) -> Error {
        self.trade.blame(error)
    }
}
