//! Exports the journal of a period for an accountant, as rows or in hledger's format.

use crate::domain::lot::books::{Books, ReportScope};
use crate::domain::lot::journal::{Account, JournalEvent, Posting};
use crate::domain::lot::{Amount, Car, Currency, Day, Label, Lot, PartyRole};
use crate::formats::write::Sheet;
use crate::text;
use indexmap::IndexMap;
use std::borrow::Cow;
use std::fmt::Write;

/// The equity account that balances the opening entry.
const EQUITY: &str = "Opening balances";

/// Each account's name, and the letter by which hledger knows its type.
const ACCOUNTS: [(&str, char); 18] = [
    ("Cash", 'C'),
    ("Customers", 'A'),
    ("Contracts in transit", 'A'),
    ("Settled elsewhere", 'A'),
    ("Inventory", 'A'),
    ("Transfers", 'A'),
    ("Trade-ins", 'A'),
    ("Lien payoffs", 'L'),
    ("Vendors", 'L'),
    ("Government fees payable", 'L'),
    ("Sales tax payable", 'L'),
    ("Commissions payable", 'L'),
    ("Sales", 'R'),
    ("Fee income", 'R'),
    ("Adjustments", 'R'),
    ("Cost of sales", 'X'),
    ("Commissions", 'X'),
    (EQUITY, 'E'),
];

fn describe(account: Account) -> (&'static str, char) {
    ACCOUNTS[match account {
        Account::Cash => 0,
        Account::Receivable(party) => match party.role() {
            PartyRole::Buyer | PartyRole::Holder => 1,
            PartyRole::Lender => 2,
            PartyRole::Settled => 3,
            PartyRole::Lienholder => 7,
        },
        Account::Inventory => 4,
        Account::Transfers => 5,
        Account::TradeIns => 6,
        Account::Vendors => 8,
        Account::GovernmentFees => 9,
        Account::Tax => 10,
        Account::CommissionsPayable => 11,
        Account::Sales => 12,
        Account::Fees => 13,
        Account::Adjustments => 14,
        Account::CostOfSales => 15,
        Account::Commissions => 16,
    }]
}

/// Identifies a balance by its account, the name of the party that it belongs to, and its location.
type BalanceKey<'a> = (&'static str, Option<Cow<'a, str>>, Option<&'a str>);

/// One balanced entry.
pub struct JournalEntry<'a> {
    /// The number is derived from the ids of the car and the event, so every export agrees on it.
    number: String,
    on: Day,
    memo: String,
    stock: Option<&'a str>,
    method: Option<&'a str>,
    is_opening: bool,
    /// The amount debited to each balance. A negative amount is a credit.
    lines: IndexMap<BalanceKey<'a>, Amount, foldhash::fast::RandomState>,
}

impl<'a> JournalEntry<'a> {
    fn add(&mut self, lot: &'a Lot, car: &'a Car, posting: &Posting<'a>) {
        for (account, amount) in
            [(posting.debit, posting.amount), (posting.credit, -posting.amount)]
        {
            let place = match describe(account) {
                (_, 'R' | 'X') if self.is_opening => (EQUITY, None, None),
                (name, _) => (name, name_of(lot, car, account, posting), posting.location.known()),
            };
            *self.lines.entry(place).or_default() += amount;
        }
    }
}

/// The name of the party whose balance a line affects. A customer's name includes their number,
/// which tells them apart from other customers of that name.
fn name_of<'a>(
    lot: &'a Lot,
    car: &'a Car,
    account: Account<'a>,
    posting: &Posting<'a>,
) -> Option<Cow<'a, str>> {
    let or = |name: &'a Label, unknown| name.known().unwrap_or(unknown).into();
    Some(match (account, posting.event) {
        (Account::Receivable(party), _) => match lot.accounts(car).customer_of(party) {
            Some(customer) => customer.title().into(),
            None => party.title().into(),
        },
        (Account::Vendors, JournalEvent::Expense(expense)) => or(&expense.vendor, "Unknown vendor"),
        (Account::Vendors, _) => or(&car.papers().seller, "Unknown seller"),
        (Account::CommissionsPayable, _) => posting.sale?.salesperson.known()?.into(),
        _ => return None,
    })
}

fn event_name(event: JournalEvent<'_>) -> &str {
    match event {
        JournalEvent::Purchase => "Purchase",
        JournalEvent::Expense(expense) => expense.what.known().unwrap_or("Expense"),
        JournalEvent::Recost(_) => "Corrected cost",
        JournalEvent::Move(_) => "Transfer",
        JournalEvent::Sale(_) => "Sale",
        JournalEvent::Correction(_) => "Corrected sale",
        JournalEvent::Reversal(_) => "Cancelled sale",
        JournalEvent::Return => "Returned trade-in",
        JournalEvent::Payment(payment) if payment.bounces.is_some() => "Bounced payment",
        JournalEvent::Payment(_) => "Payment",
        JournalEvent::Adjustment(adjustment) => adjustment.reason.as_str(),
    }
}

/// The period's entries in order of date. With `with_opening`, the opening balances come first.
pub fn entries<'a>(lot: &'a Lot, books: &Books<'a>, with_opening: bool) -> Vec<JournalEntry<'a>> {
    let blank = |number, on, memo| JournalEntry {
        number,
        on,
        memo,
        stock: None,
        method: None,
        is_opening: false,
        lines: IndexMap::default(),
    };
    let mut entries = Vec::new();
    if with_opening {
        let first = books.period.first;
        let mut opening = JournalEntry {
            is_opening: true,
            ..blank(format!("O-{first}"), first.first_day(), EQUITY.into())
        };
        let scope = ReportScope { period: None, location: books.location.clone() };
        for stay in lot.stays() {
            let earlier =
                stay.postings.iter().filter(|it| it.on.month() < first && scope.includes(it));
            earlier.for_each(|posting| opening.add(lot, stay.car, posting));
        }
        let rank =
            |(account, ..): &BalanceKey| ACCOUNTS.iter().position(|(name, _)| name == account);
        opening.lines.sort_by_cached_key(|place, _| (rank(place), place.clone()));
        entries.push(opening);
    }
    for line in &books.lines {
        for postings in line.postings.chunk_by(|a, b| a.event.key() == b.event.key()) {
            let Posting { on, event, .. } = postings[0];
            let (letter, id) = event.key();
            let hash = crate::dice::scramble(text::stable_hash(format!("{}{id}", line.id).bytes()));
            let memo = format!("{}: {}", event_name(event), line.car.title());
            let mut entry = blank(format!("{letter}-{:012X}", hash >> 16), on, memo);
            entry.stock = line.car.stock.known();
            entry.method = if let JournalEvent::Payment(payment) = event {
                payment.method.known()
            } else {
                None
            };
            postings.iter().for_each(|posting| entry.add(lot, line.car, posting));
            entries.push(entry);
        }
    }
    entries.retain_mut(|entry| {
        entry.lines.retain(|_, amount| *amount != Amount::ZERO);
        !entry.lines.is_empty()
    });
    entries.sort_by_key(|entry| entry.on);
    entries
}

/// A row for each line of each entry.
pub fn sheet(entries: Vec<JournalEntry<'_>>) -> Sheet<'_> {
    let rows = entries.into_iter().flat_map(
        |JournalEntry { number, on, memo, stock, method, lines, .. }| {
            lines.into_iter().map(move |((account, name, location), amount)| {
                let [debit, credit] =
                    [amount, -amount].map(|it| (it > Amount::ZERO).then(|| it.decimal()));
                vec![
                    number.as_str().into(),
                    on.into(),
                    account.into(),
                    debit.into(),
                    credit.into(),
                    name.as_deref().into(),
                    memo.as_str().into(),
                    location.into(),
                    stock.into(),
                    method.into(),
                    amount.decimal().into(),
                ]
            })
        },
    );
    let columns = [
        "entry", "date", "account", "debit", "credit", "name", "memo", "location", "stock",
        "method", "amount",
    ];
    Sheet::new(columns.map(Into::into).into(), rows.collect::<Vec<_>>().into_iter())
}

/// Writes the entries in hledger's format. The opening balances are balance assignments, so they
/// add nothing if an earlier export has already brought the accounts to those balances.
pub fn hledger(entries: &[JournalEntry], books: &Books, currency: Currency) -> String {
    let mut text =
        format!("; The journal of {}, from oddlot. Amounts are in {currency}.\n\n", books.period);
    for (name, kind) in ACCOUNTS {
        text += &format!("account {name}  ; type: {kind}\n");
    }
    let tags = |tags: [(&str, Option<&str>); 2]| {
        let tags = tags
            .into_iter()
            .filter_map(|(tag, value)| Some(format!("{tag}: {}", plain(value?, ",:[]"))));
        let tags = tags.collect::<Vec<_>>().join(", ");
        if tags.is_empty() { tags } else { format!("  ; {tags}") }
    };
    for JournalEntry { number, on, memo, stock, method, is_opening, lines } in entries {
        let _ = writeln!(
            text,
            "\n{on} ({number}) {}{}",
            plain(memo, ";|"),
            tags([("stock", *stock), ("method", *method)])
        );
        if *is_opening {
            let mut balances = IndexMap::<_, Amount>::new();
            lines.iter().for_each(|((account, ..), amount)| {
                *balances.entry(*account).or_default() += *amount
            });
            for (account, balance) in balances.into_iter().filter(|(account, _)| *account != EQUITY)
            {
                let _ = writeln!(text, "    {account:<26}= {:.2}", balance.decimal());
            }
            let _ = writeln!(text, "    {EQUITY}");
            continue;
        }
        for ((account, name, location), amount) in lines {
            let tags = tags([("name", name.as_deref()), ("location", *location)]);
            let _ = writeln!(text, "    {account:<26}{:>14.2}{tags}", amount.decimal());
        }
    }
    text
}

/// Puts `text` on one line, with a space in place of the `special` characters. Those are the
/// characters that hledger would interpret in this part of an entry.
fn plain(text: &str, special: &str) -> String {
    let words =
        text.split(|c: char| c.is_whitespace() || text::is_control(c) || special.contains(c));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}
