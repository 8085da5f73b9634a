//! A period's books as a record, and as sheets with the cars and postings behind each figure.

use super::cars::{DATES, cell};
use crate::domain::lot::books::{Books, CarLine, Figures};
use crate::domain::lot::journal::{Account, Event, Posting};
use crate::domain::lot::{Amount, Car, Customers, Field, Role};
use crate::formats::write::Sheet;
use crate::lang::value::Value;
use crate::text;

type NamedFigure = (&'static str, fn(&Figures) -> Amount);

const FIGURES: [NamedFigure; 11] = [
    ("opening", |figures| figures.opening),
    ("purchases", |figures| figures.purchases),
    ("expenses", |figures| figures.expenses),
    ("cost_of_sales", |figures| figures.cost_of_sales),
    ("closing", |figures| figures.closing),
    ("revenue", |figures| figures.revenue),
    ("gross", Figures::gross),
    ("fees", |figures| figures.fees),
    ("tax", |figures| figures.tax),
    ("government_fees", |figures| figures.government_fees),
    ("transfers", |figures| figures.transfers),
];

/// Only a location has transfers.
pub fn totals(books: &Books) -> Vec<(&'static str, Value)> {
    let figures = &FIGURES[..FIGURES.len() - usize::from(books.location.is_none())];
    figures.iter().map(|(name, figure)| (*name, figure(&books.totals).decimal().into())).collect()
}

const CAR: [Field; 7] = [
    Field::Stock,
    Field::Vin,
    Field::Year,
    Field::Make,
    Field::Model,
    Field::Location,
    Field::Acquired,
];

/// What a car may lack, and what the books make of that.
struct Lack {
    field: Field,
    noun: &'static str,
    treatment: &'static str,
}

const LACKS: [Lack; 2] = [
    Lack { field: Field::Cost, noun: "cost", treatment: "counted at 0" },
    Lack {
        field: Field::Acquired,
        noun: "date of purchase",
        treatment: "counted as in stock from the start",
    },
];

pub fn warnings(books: &Books) -> Vec<String> {
    let mut warnings = Vec::new();
    for Lack { field, noun, treatment } in LACKS {
        let lines =
            books.lines.iter().filter(|line| line.is_counted() && field.get(line.car).is_none());
        let mut titles: Vec<_> = lines.map(|line| line.car.title()).collect();
        titles.sort_unstable();
        if !titles.is_empty() {
            let cars = text::counted(titles.len(), "car");
            let flag = field.flag();
            let list = text::some_of(&titles, 20, "\n  ");
            warnings.push(format!(
                "{cars} with no {noun}, {treatment}; use `car set CAR {flag}`:\n  {list}"
            ));
        }
    }
    warnings
}

pub fn sheets<'a>(books: &'a Books, customers: Customers<'a>) -> Vec<(&'static str, Sheet<'a>)> {
    let mut lines: Vec<_> = books.lines.iter().collect();
    lines.sort_by(|a, b| a.car.order(b.car));
    let sales = ["cost_of_sales", "revenue", "gross", "fees", "tax", "government_fees"];
    let is_bought =
        |line: &CarLine| line.has(|it| matches!(it.event, Event::Purchase | Event::Return));
    let is_moved = |line: &CarLine| line.has(|it| it.event == Event::Move);
    let mut sheets = vec![
        ("Summary", summary(books)),
        ("Opening", by_car(&lines, &["opening"], |line| line.is_opening)),
        ("Purchases", by_car(&lines, &["purchases"], is_bought)),
        ("Expenses", expenses(&lines)),
        (
            "Sales",
            by_car(&lines, &sales, |line| {
                line.has(|it| it.sale.is_some() && it.event != Event::Return)
            }),
        ),
        ("Closing", by_car(&lines, &["closing"], |line| line.is_closing)),
        ("Incomplete", incomplete(&lines)),
        ("Journal", journal(books, customers)),
    ];
    sheets.extend(
        books.location.as_ref().map(|_| ("Transfers", by_car(&lines, &["transfers"], is_moved))),
    );
    sheets
}

fn summary<'a>(books: &Books) -> Sheet<'a> {
    let rows = totals(books).into_iter().map(|(name, figure)| vec![name.into(), figure]);
    Sheet {
        columns: vec!["figure".into(), books.period.to_string().into()],
        rows: Box::new(rows),
        dates: &[],
    }
}

/// A row for each side of each posting. The rows of one event share the number of their entry.
fn journal<'a>(books: &'a Books, customers: Customers<'a>) -> Sheet<'a> {
    let mut entries = Vec::new();
    for CarLine { car, postings, .. } in &books.lines {
        let is_one = |a: &Posting, b: &Posting| {
            (a.on, a.event) == (b.on, b.event) && a.event != Event::Payment
        };
        let has_money = |entry: &&[Posting]| entry.iter().any(|it| it.amount != Amount::ZERO);
        entries.extend(postings.chunk_by(is_one).filter(has_money).map(|entry| (*car, entry)));
    }
    entries.sort_by_key(|(_, entry)| entry[0].on);
    let rows = (1usize..).zip(entries).flat_map(move |(number, (car, entry))| {
        let postings = entry.iter().filter(|posting| posting.amount != Amount::ZERO);
        let sides =
            postings.flat_map(|it| [(it, it.debit, it.amount), (it, it.credit, -it.amount)]);
        sides.map(move |(posting, account, amount)| {
            let name = match (account, posting.event) {
                (Account::Receivable(party), _) => customers.name_of(party),
                (Account::Vendors, Event::Expense(expense)) => expense.vendor.known(),
                (Account::Vendors, _) => car.papers.as_ref().and_then(|it| it.seller.known()),
                (Account::CommissionsPayable, _) => {
                    posting.sale.and_then(|it| it.salesperson.known())
                }
                _ => None,
            };
            let [debit, credit] =
                [amount, -amount].map(|it| (it > Amount::ZERO).then(|| it.decimal()));
            vec![
                number.into(),
                posting.on.to_string().into(),
                account_name(account).into(),
                debit.into(),
                credit.into(),
                name.into(),
                format!("{}: {}", event_name(posting.event), car.title()).into(),
                posting.location.known().into(),
            ]
        })
    });
    let rows = rows.collect::<Vec<_>>().into_iter();
    let columns = ["entry", "date", "account", "debit", "credit", "name", "memo", "location"];
    Sheet { columns: columns.map(Into::into).into(), rows: Box::new(rows), dates: DATES }
}

fn account_name(account: Account) -> &'static str {
    match account {
        Account::Cash => "Cash",
        Account::Receivable(party) => match party.role {
            Role::Customer => "Customers",
            Role::Lender => "Contracts in transit",
            Role::Lienholder => "Lien payoffs",
            Role::Settled => "Settled elsewhere",
        },
        Account::Inventory => "Inventory",
        Account::Transfers => "Transfers",
        Account::TradeIns => "Trade-ins",
        Account::Vendors => "Vendors",
        Account::GovernmentFees => "Government fees payable",
        Account::Tax => "Sales tax payable",
        Account::CommissionsPayable => "Commissions payable",
        Account::Sales => "Sales",
        Account::Fees => "Fee income",
        Account::CostOfSales => "Cost of sales",
        Account::Commissions => "Commissions",
    }
}

fn event_name(event: Event<'_>) -> &str {
    match event {
        Event::Purchase => "Purchase",
        Event::Expense(expense) => expense.what.known().unwrap_or("Expense"),
        Event::Move => "Transfer",
        Event::Sale => "Sale",
        Event::Reversal => "Cancelled sale",
        Event::Return => "Returned trade-in",
        Event::WriteOff => "Work on a returned trade-in",
        Event::Payment => "Payment",
    }
}

/// The figures with these names, for each car that `is_in` them.
fn by_car<'a>(lines: &[&CarLine<'a>], names: &[&str], is_in: fn(&CarLine) -> bool) -> Sheet<'a> {
    let figures: Vec<_> = FIGURES.into_iter().filter(|(name, _)| names.contains(name)).collect();
    let mut columns = vec!["sold"];
    columns.extend(figures.iter().map(|(name, _)| name));
    let mut rows = Vec::new();
    for line in lines.iter().filter(|line| is_in(line)) {
        let mut cells = Vec::with_capacity(columns.len());
        cells.push(line.car.sale.as_ref().map(|sale| sale.on.to_string()).into());
        for (_, figure) in &figures {
            cells.push(figure(&line.figures).decimal().into());
        }
        rows.push((line.car, cells));
    }
    sheet(&columns, rows)
}

fn expenses<'a>(lines: &[&CarLine<'a>]) -> Sheet<'a> {
    let mut rows = Vec::new();
    for line in lines {
        for posting in line.postings.iter().filter(|it| it.credit == Account::Vendors) {
            let Event::Expense(expense) = posting.event else { continue };
            let cells = vec![
                expense.on.to_string().into(),
                expense.amount.decimal().into(),
                expense.what.known().into(),
                expense.vendor.known().into(),
            ];
            rows.push((line.car, cells));
        }
    }
    sheet(&["date", "amount", "what", "vendor"], rows)
}

fn incomplete<'a>(lines: &[&CarLine<'a>]) -> Sheet<'a> {
    let mut rows = Vec::new();
    for line in lines {
        for Lack { field, treatment, .. } in LACKS {
            if line.is_counted() && field.get(line.car).is_none() {
                rows.push((line.car, vec![field.name().into(), treatment.into()]));
            }
        }
    }
    sheet(&["lacks", "is"], rows)
}

/// Rows that start with their car.
fn sheet<'a>(columns: &[&str], rows: Vec<(&'a Car, Vec<Value>)>) -> Sheet<'a> {
    let columns = CAR.iter().map(|field| field.name()).chain(columns.iter().copied());
    let row = |(car, cells): (&Car, Vec<Value>)| {
        CAR.iter().map(|&field| cell(field, car)).chain(cells).collect()
    };
    Sheet {
        columns: columns.map(Into::into).collect(),
        rows: Box::new(rows.into_iter().map(row)),
        dates: DATES,
    }
}
