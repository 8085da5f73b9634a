//! The variables that a template receives.
//!
//! A buyer may see any of them, so they never include costs, expenses or profit.

use crate::domain::lot::{
    Accounts, Amount, Car, Currency, DOC_FEE, Dealer, Detail, DistanceUnit, Field, Label, Money,
    PartyRole, Payment, Sale,
};
use crate::render::{capitalised, with_commas};
use crate::text;
use minijinja::{Value, context};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Page {
    Sticker,
    Quote,
    Bill,
    Receipt,
}

impl Page {
    pub const NAMES: [&str; 4] = ["sticker", "quote", "bill", "receipt"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

/// The records that a page is filled from.
pub struct PageSubject {
    pub page: Page,
    pub dealer: Dealer,
    pub car: Car,
    /// The imported columns that were asked for by name, with their values.
    pub details: Vec<(String, String)>,
    pub sale: Option<Sale>,
    pub trade: Option<Car>,
    pub receipt: Option<PaymentReceipt>,
}

impl PageSubject {
    pub(super) fn context(&self) -> Value {
        let Dealer { name, address, phone, doc_fee, .. } = &self.dealer;
        let currency = self.dealer.currency.unwrap_or_default();
        let round = |money| round_amount(money, currency);
        let mut shown = self.car.clone();
        let own_fees = self.dealer.own_fees();
        if self.page == Page::Sticker {
            shown.price = shown.price.and_then(|price| (own_fees + price.into()).money());
        }
        let own_fees = own_fees.money().and_then(Money::asked).filter(|_| self.page != Page::Bill);
        context! {
            page => self.page.name(),
            dealer => context! {
                name => label(name),
                address => label(address),
                phone => label(phone),
                doc_fee => or_blank(doc_fee.and_then(Money::asked), round),
                fees => or_blank(own_fees, round),
            },
            car => car(&shown, &self.details, currency),
            receipt => self.receipt.as_ref().map(|it| receipt(it, currency)),
            deal => self.sale.as_ref().map(|sale| deal(sale, self.trade.as_ref(), currency)),
        }
    }
}

fn car(car: &Car, details: &[(String, String)], currency: Currency) -> Value {
    let mut facts = Vec::new();
    for field in Field::ALL.iter().filter(|field| field.about().is_public) {
        facts.push((field.name(), or_blank(field.get(car), |it| detail(it, currency)).into()));
    }
    let details =
        details.iter().map(|(name, value)| context! { name => shown(name), value => shown(value) });
    facts.push(("details", details.collect()));
    facts.push(("title", shown(&car.name()).into()));
    Value::from_pairs::<_, _, Value>(facts)
}

fn detail(detail: Detail, currency: Currency) -> String {
    match detail {
        Detail::Year(year) => year.to_string(),
        Detail::Text(text) => shown(text),
        Detail::Money(money) => round_amount(money, currency),
        Detail::Day(day) => day.in_words(),
        Detail::Mileage(reading) => {
            let unit = if reading.unit == DistanceUnit::Miles { "miles" } else { "km" };
            format!("{} {unit}", with_commas(&reading.distance.to_string()))
        }
    }
}

fn deal(sale: &Sale, trade: Option<&Car>, currency: Currency) -> Value {
    let exact = |amount: Amount| exact_amount(amount, currency);
    let if_any = |money: Option<Money>| or_blank(money.map(Amount::from), exact);
    let figures = sale.deal();
    let refund = (figures.due < Amount::ZERO).then(|| -figures.due);
    let loan = sale.is_financed().then(|| {
        let loan = sale.loan();
        context! {
            lender => label(&sale.lender),
            financed => exact(figures.financed),
            apr => or_blank(sale.apr, |rate| format!("{rate}%")),
            months => or_blank(sale.months, |months| months.to_string()),
            payment => or_blank(loan.as_ref(), |loan| exact(loan.payment)),
            last_payment => or_blank(loan.as_ref().filter(|it| it.last_payment != it.payment), |it| exact(it.last_payment)),
            finance_charge => or_blank(loan, |loan| exact(loan.finance_charge)),
        }
    });
    let mut fees = Vec::new();
    for (name, amount) in sale.fees.iter() {
        fees.push(context! { name => fee_name(name), amount => exact((*amount).into()) });
    }
    context! {
        date => sale.on.in_words(),
        buyer => context! {
            name => label(&sale.buyer),
            address => label(&sale.address),
            phone => label(&sale.phone),
        },
        co_buyer => label(&sale.co_buyer),
        exempt => label(&sale.exempt),
        lienholder => label(&sale.lienholder),
        loan => loan,
        salesperson => label(&sale.salesperson),
        // The trade-in's new asking price is hidden, because it would tell the buyer the margin.
        trade => trade.map(|traded| car(&Car { price: None, ..traded.clone() }, &[], currency)),
        price => exact(figures.price),
        fees => fees,
        tax_rate => or_blank(sale.tax_rate, |rate| format!("{rate}%")),
        tax => if_any(sale.tax.or(sale.exempt.known().map(|_| Money::default()))),
        total => exact(figures.total),
        allowance => if_any(sale.allowance),
        payoff => if_any(sale.payoff),
        deposit => if_any(sale.deposit),
        down => if_any(sale.down),
        due => exact(figures.due),
        refund => or_blank(refund, exact),
    }
}

/// A car's most recently entered payment, with the payer's total paid and remaining balance on
/// the day of that payment.
pub struct PaymentReceipt {
    payment: Payment,
    payer: String,
    paid: Amount,
    balance: Amount,
}

impl PaymentReceipt {
    pub fn of(accounts: Accounts) -> Option<Self> {
        let car = accounts.car;
        let payment = car.payments().last()?;
        let party = car.party_of(payment);
        // The buyer's balance comes from the deal, which has an amount due even if the accounts
        // carry no balance for the sale.
        let sale = car.sale.as_deref().filter(|sale| sale.party(PartyRole::Buyer) == party);
        let balance = sale.map_or_else(|| accounts.balance(party), |sale| accounts.deal(sale).due);
        let payer = payment.payer(car).unwrap_or_default().into();
        let [paid_later, adjusted_later] =
            payment.on.map_or([Amount::ZERO; 2], |day| accounts.dated_after(party, day));
        Some(Self {
            payment: payment.clone(),
            payer,
            paid: accounts.paid(party) - paid_later,
            balance: balance + paid_later - adjusted_later,
        })
    }
}

fn receipt(
    &PaymentReceipt { ref payment, ref payer, paid, balance }: &PaymentReceipt,
    currency: Currency,
) -> Value {
    let exact = |amount: Amount| exact_amount(amount, currency);
    context! {
        date => or_blank(payment.on, |on| on.in_words()),
        payer => shown(payer),
        amount => exact(payment.amount.max(-payment.amount)),
        is_refund => payment.amount < Amount::ZERO && payment.bounces.is_none(),
        is_bounced => payment.bounces.is_some(),
        method => label(&payment.method),
        paid => exact(paid),
        due => or_blank((balance >= Amount::ZERO).then_some(balance), exact),
        credit => or_blank((balance < Amount::ZERO).then_some(-balance), exact),
    }
}

fn fee_name(name: &str) -> String {
    if text::same_name(name, DOC_FEE) {
        return "Documentation fee".into();
    }
    shown(&capitalised(name))
}

/// Shows a missing value as empty text. A filter such as `upper` would spell out `none`.
fn or_blank<T>(value: Option<T>, show: impl FnOnce(T) -> String) -> String {
    value.map(show).unwrap_or_default()
}

fn label(label: &Label) -> String {
    shown(label.as_str())
}

/// Escapes control characters. A character that reverses the text after it could otherwise reverse
/// a figure on the page.
fn shown(text: &str) -> String {
    text::visible_lines(&text.replace("\r\n", "\n")).into_owned()
}

/// An amount that always has cents, such as `$8,990.00`, for a column of figures.
fn exact_amount(amount: Amount, currency: Currency) -> String {
    let amount = amount.decimal();
    let sign = if amount.is_sign_negative() { "-" } else { "" };
    format!("{sign}{}{}", currency.prefix(), with_commas(&format!("{:.2}", amount.abs())))
}

/// An amount such as `$8,990`, with cents only if there are any.
fn round_amount(money: Money, currency: Currency) -> String {
    format!("{}{}", currency.prefix(), with_commas(&money.to_string()))
}
