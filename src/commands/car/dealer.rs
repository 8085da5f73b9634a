//! The `dealer` commands, which set and show the business's name, terms and fees.

use super::deal_flags::{TermSetter, label, term};
use super::names::{LocationName, known_location, similar_location, vet_location};
use crate::commands::types::{Clearable, Percent};
use crate::domain::lot::{
    Currency, DOC_FEE, Dealer, DistanceUnit, FeeKind, Label, Money, Rate, YesNo,
};
use crate::domain::{Facts, NameKey};
use crate::error::{Error, Result};
use crate::lang::value::Value;
use crate::session::parameters::{Parameters, flag, required};
use crate::session::{Argument, Choice, Command, Session, spelling};
use crate::state::{RecordKind, State};
use crate::text::dates::Order;
use crate::{render, text};

/// A currency that must be typed as its code, because a sign such as `$` can stand for several
/// currencies.
#[derive(Clone)]
struct CurrencyCode(Currency);

impl Argument for CurrencyCode {
    fn from_value(value: &Value) -> Result<Self> {
        let currency: Currency = spelling(value)?.parse()?;
        currency.code().map(|_| Self(currency)).ok_or_else(|| {
            Error::new(format!("several currencies have the sign {currency}"))
                .help(format!("give the code, as in --currency {}", currency.likeliest_code()))
        })
    }
}

fn location() -> impl Parameters<Values = Label> {
    let name = |given: Option<Clearable<LocationName>>| Some(given?.0?.0);
    flag("--location", "L").map(move |given| name(given).unwrap_or_default())
}

pub fn commands() -> Vec<Command> {
    let settings = vec![
        label("--name", "N", |dealer: &mut Dealer| &mut dealer.name),
        label("--address", "A", |dealer: &mut Dealer| &mut dealer.address),
        label("--phone", "P", |dealer: &mut Dealer| &mut dealer.phone),
        term("--tax-rate", "PERCENT", |dealer: &mut Dealer, rate: Option<Percent>| {
            dealer.tax_rate = rate.map(|it| it.0)
        }),
        term("--doc-fee", "P", |dealer: &mut Dealer, fee| dealer.doc_fee = fee),
        term("--trade-credit", "yes|no", |dealer: &mut Dealer, answer| {
            dealer.trade_credit = answer
        }),
        term("--tax-fees", "yes|no", |dealer: &mut Dealer, answer| dealer.tax_fees = answer),
        term("--dates", "mdy|dmy", |dealer: &mut Dealer, order| dealer.dates = order),
        term("--currency", "CODE", |dealer: &mut Dealer, code: Option<CurrencyCode>| {
            dealer.currency = code.map(|it| it.0)
        }),
        term("--unit", "mi|km", |dealer: &mut Dealer, unit| dealer.unit = unit),
        term("--commission", "PERCENT", |dealer: &mut Dealer, rate: Option<Percent>| {
            dealer.commission = rate.map(|it| it.0)
        }),
        term("--commission-min", "P", |dealer: &mut Dealer, least| dealer.commission_min = least),
    ];
    let answer =
        |name| flag::<YesNo>(name, "yes|no").map(|answer| answer.map(|it| it == YesNo::Yes));
    vec![
        Command::new(
            "dealer set",
            "Set the business's name and terms, or make a location and set what differs there",
        )
        .details(
            "The value \"\" clears a setting. A deal keeps the terms of its own day.",
        )
        .explains(&[
            ("--location", "Make this location, or set what differs there"),
            ("--name", "The business's name, for printed pages"),
            ("--address", "The business's address"),
            ("--phone", "The business's phone number"),
            ("--tax-rate", "The rate of sales tax"),
            ("--doc-fee", "The documentation fee on every new deal"),
            ("--trade-credit", "Whether an allowance comes off what is taxed; by default yes"),
            ("--tax-fees", "Whether fees are taxed; by default no"),
            ("--dates", "Whether 10/2/26 has its month or its day first"),
            ("--currency", "The lot's one currency, such as EUR"),
            ("--unit", "The unit of a mileage that names none"),
            ("--commission", "A salesperson's share of the gross"),
            ("--commission-min", "The least commission on a deal"),
        ])
        .example(
            "dealer set --tax-rate 6 --doc-fee 85; dealer set --location North --tax-rate \
                 7.25\n(dealer show --location North).tax_rate",
            "7.25",
        )
        .takes((location(), settings))
        .run(|oddlot, (location, changes)| {
            set(oddlot, location, changes.into_iter().flatten().collect())
        }),
        Command::new("dealer fee", "Put a fee on every new deal; 0 takes it off")
            .details(
                "A government fee is never taxed and is never income. The fees `title`, \
                 `registration`, `plates`, `license` and `tag` are government fees unless you say \
                 otherwise, also in a deal's --fee. Any other fee is part of the advertised \
                 price.",
            )
            .explains(&[
                ("--government", "Whether the fee is passed on to the government"),
                ("--taxed", "Whether the fee is taxed; by default as `dealer set --tax-fees` says"),
                ("--location", "Set the fee for one location only"),
            ])
            .example(
                "dealer fee title 75; dealer fee prep 100 --taxed yes; car add 1998 Ford Ka Red 8YY \
                 900\n(car quote 8YY 900 --tax-rate 10).tax",
                "100",
            )
            .takes((
                required::<Label>("NAME"),
                required::<Clearable<Money>>("AMOUNT"),
                answer("--government"),
                answer("--taxed"),
                location(),
            ))
            .run(|oddlot, (name, Clearable(amount), is_government, is_taxed, location)| {
                fee(oddlot, &name, amount, is_government, is_taxed, &location)
            }),
        Command::new(
            "dealer show",
            "Show the business's settings, or all that holds at a location",
        )
        .details(
            "The field `locations` has a row for each location, with what differs there.",
        )
        .explains(&[
            ("--location", "Show all the settings that hold at one location"),
        ])
        .example("dealer set --name \"Bob's Autos\"; (dealer show).name", "Bob's Autos")
        .view(|settings, _, screen| render::lot::with_table(settings, "locations", screen))
            .reads()
        .takes(location())
        .run(show),
    ]
}

fn set(oddlot: &mut Session, location: Label, changes: Vec<TermSetter<Dealer>>) -> Result<()> {
    if changes.is_empty() && location.known().is_none() {
        return Err(
            Error::new("there is nothing to set").help("name a setting, as in --tax-rate 6.25")
        );
    }
    let known = known_location(oddlot, &location)?;
    if known.is_none()
        && let Some(likely) = similar_location(oddlot.workspace.ledger.state(), &location)
    {
        let [new, likely] = [location.as_str(), likely].map(text::quoted);
        oddlot.warn(format!("this makes a new location, {new}; did you mean {likely}?"));
    }
    let location = known.unwrap_or(location);
    let old = Dealer::currency(&oddlot.workspace.state()?.dealers);
    let had_amounts = has_amounts(oddlot.workspace.ledger.state());
    change(oddlot, location, |dealer| {
        changes.iter().for_each(|change| change(dealer));
        let shared = [
            ("--dates", dealer.dates.is_some()),
            ("--currency", dealer.currency.is_some()),
            ("--unit", dealer.unit.is_some()),
        ];
        match shared.iter().find(|(_, is_set)| *is_set && dealer.location.known().is_some()) {
            Some((flag, _)) => Err(Error::new(format!("{flag} is for the whole business"))
                .help("leave out --location")),
            None => Ok(()),
        }
    })?;
    let new = Dealer::currency(&oddlot.workspace.state()?.dealers);
    match old.filter(|&old| !new.is_some_and(|new| new.fits(old))) {
        Some(old) if had_amounts || oddlot.workspace.lot()?.len() > 0 => relabel(oddlot, old, new),
        _ => Ok(()),
    }
}

/// Whether the dealer's own settings hold an amount of money.
fn has_amounts(state: &State) -> bool {
    let has_any = |it: &Dealer| it.standing_fees().next().is_some() || it.commission_min.is_some();
    state.dealers.values().any(has_any)
}

/// Handles a change of currency on a lot that has amounts. Amounts are never converted, so a direct
/// change is refused. The user must first clear the currency, which gives a warning.
fn relabel(oddlot: &mut Session, old: Currency, new: Option<Currency>) -> Result<()> {
    let Some(new) = new else {
        oddlot.warn(format!(
            "the lot's amounts were in {old}; they will count as its next currency, unconverted"
        ));
        return Ok(());
    };
    Err(Error::new(format!("the lot has amounts in {old}, which cannot be converted to {new}"))
        .help(format!(
            "if they were in {new} all along, run `dealer set --currency \"\"; dealer set \
             --currency {new}`"
        )))
}

fn change(
    oddlot: &mut Session,
    location: Label,
    change: impl FnOnce(&mut Dealer) -> Result<()>,
) -> Result<()> {
    let key = NameKey::new(location.as_str());
    let blank = Dealer { location, ..Dealer::default() };
    let old = oddlot.workspace.state()?.dealers.get(&key).cloned().unwrap_or(blank.clone());
    let mut dealer = old.clone();
    change(&mut dealer)?;
    let place = dealer.location.known().map(|name| format!(" at {}", text::visible(name)));
    // Naming a new location creates it, even without settings. Clearing a location's last setting
    // removes its record.
    let is_kept = dealer != blank || (place.is_some() && old == blank);
    oddlot.confirm(|_| match (Facts::of(&old).changes_to(Facts::of(&dealer)).as_str(), place) {
        ("", Some(place)) if dealer == blank => {
            format!("The settings{place} are those of the business.")
        }
        ("", _) => "The settings were that way already.".into(),
        (changes, place) => format!("Set{}: {changes}.", place.unwrap_or_default()),
    });
    oddlot.workspace.ledger.put(RecordKind::Dealer, key, is_kept.then(|| dealer.into()));
    Ok(())
}

fn fee(
    oddlot: &mut Session,
    name: &Label,
    amount: Option<Money>,
    is_government: Option<bool>,
    is_taxed: Option<bool>,
    location: &Label,
) -> Result<()> {
    let location = vet_location(oddlot, location)?;
    let all = &oddlot.workspace.state()?.dealers;
    let mut spellings = all
        .values()
        .flat_map(|it| [it.fees.spelling(name.as_str()), it.kinds.spelling(name.as_str())]);
    let name = spellings.find_map(|spelling| spelling).unwrap_or(name.as_str().into());
    let present = Dealer::at(all, &location).kind_of(&name);
    let kind = match (is_government.unwrap_or(present == FeeKind::Government), is_taxed) {
        (true, Some(true)) => {
            let error = Error::new("a fee of the government's is never taxed");
            return Err(error.help("if it is your own, add --government no"));
        }
        (true, _) => FeeKind::Government,
        (false, Some(true)) => FeeKind::Taxed,
        (false, Some(false)) => FeeKind::Untaxed,
        (false, None) if present == FeeKind::Government => FeeKind::Dealer,
        (false, None) => present,
    };
    change(oddlot, location, |dealer| {
        // For the whole business, 0 removes the fee. At a location, 0 is kept, so that it overrides
        // the business's fee.
        let amount =
            amount.filter(|amount| amount.asked().is_some() || dealer.location.known().is_some());
        if text::same_name(&name, DOC_FEE) {
            dealer.doc_fee = amount;
        } else {
            dealer.fees.set(&name, amount);
        }
        if kind != present {
            dealer.kinds.set(&name, Some(kind));
        }
        Ok(())
    })
}

const COLUMNS: [&str; 14] = [
    "location",
    "name",
    "address",
    "phone",
    "tax_rate",
    "doc_fee",
    "trade_credit",
    "tax_fees",
    "dates",
    "currency",
    "unit",
    "commission",
    "commission_min",
    "fees",
];

fn cells(dealer: &Dealer) -> Vec<Value> {
    let fees = dealer.fees.iter().map(|(name, fee)| match dealer.kind_of(name) {
        FeeKind::Dealer => format!("{name} {fee}"),
        kind => format!("{name} {fee} ({kind})"),
    });
    let fees: Vec<_> = fees.collect();
    vec![
        dealer.location.known().into(),
        dealer.name.known().into(),
        dealer.address.known().into(),
        dealer.phone.known().into(),
        dealer.tax_rate.map(Rate::percent).into(),
        dealer.doc_fee.map(Money::amount).into(),
        dealer.trade_credit.map(|answer| answer.to_string()).into(),
        dealer.tax_fees.map(|answer| answer.to_string()).into(),
        dealer.dates.map(|order| Order::WORDS[order as usize]).into(),
        dealer.currency.map(|currency| currency.to_string()).into(),
        dealer.unit.map(DistanceUnit::symbol).into(),
        dealer.commission.map(Rate::percent).into(),
        dealer.commission_min.map(Money::amount).into(),
        (!fees.is_empty()).then(|| fees.join(", ")).into(),
    ]
}

fn show(oddlot: &mut Session, location: Label) -> Result<Value> {
    let location = vet_location(oddlot, &location)?;
    let all = &oddlot.workspace.state()?.dealers;
    let mut dealer = Dealer::at(all, &location);
    dealer.trade_credit.get_or_insert(YesNo::Yes);
    dealer.tax_fees.get_or_insert(YesNo::No);
    let mut fields: Vec<_> = COLUMNS.into_iter().zip(cells(&dealer)).collect();
    if location.known().is_none() {
        let locations = all.values().filter(|dealer| dealer.location.known().is_some());
        fields.remove(0);
        fields.push(("locations", Value::table(&COLUMNS, locations.map(cells))?));
    }
    Value::record(fields)
}
