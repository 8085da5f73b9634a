//! The business's name and terms.

use super::names::{LocationName, vet_location};
use crate::commands::types::Clearable;
use crate::domain::lot::{Dealer, Label, Money, Rate, YesNo};
use crate::domain::{Facts, NameKey};
use crate::error::{Error, Result};
use crate::lang::value::Value;
use crate::session::parameters::{Parameters, flag};
use crate::session::{Argument, Command, Session};
use crate::state::Kind;
use crate::{render, text};

type SettingChange = Box<dyn FnOnce(&mut Dealer)>;

fn setting<T: Argument + 'static>(
    name: &'static str,
    value: &'static str,
    set: fn(&mut Dealer, Option<T>),
) -> Box<dyn Parameters<Values = Option<SettingChange>>> {
    let change = move |Clearable(value)| {
        Box::new(move |dealer: &mut Dealer| set(dealer, value)) as SettingChange
    };
    flag::<Clearable<T>>(name, value).map(move |given| given.map(change)).boxed()
}

fn location() -> impl Parameters<Values = Label> {
    flag::<LocationName>("--location", "L").map(|given| given.map(|it| it.0).unwrap_or_default())
}

pub fn commands() -> Vec<Command> {
    let settings = vec![
        setting("--name", "N", |dealer, name| dealer.name = name.unwrap_or_default()),
        setting("--address", "A", |dealer, address| dealer.address = address.unwrap_or_default()),
        setting("--phone", "P", |dealer, phone| dealer.phone = phone.unwrap_or_default()),
        setting("--tax-rate", "PERCENT", |dealer, rate| dealer.tax_rate = rate),
        setting("--doc-fee", "P", |dealer, fee| dealer.doc_fee = fee),
        setting("--trade-credit", "yes|no", |dealer, answer| dealer.trade_credit = answer),
        setting("--tax-fees", "yes|no", |dealer, answer| dealer.tax_fees = answer),
    ];
    vec![
        Command::new(
            "dealer set",
            "Set the business's name, sales tax and fee, or what differs at a location",
        )
        .details(
            "--trade-credit says whether a trade-in's allowance comes off what is taxed \
                 (yes, unless set), and --tax-fees whether fees are taxed (no, unless set). \"\" \
                 clears a setting. A deal keeps the terms of its day.",
        )
        .example(
            "dealer set --tax-rate 6 --doc-fee 85; dealer set --location North --tax-rate \
                 7.25\n(dealer show --location North).tax_rate",
            "7.25",
        )
        .takes((location(), settings))
        .run(|oddlot, (location, changes)| {
            set(oddlot, location, changes.into_iter().flatten().collect())
        }),
        Command::new(
            "dealer show",
            "Show the business's settings, or all that holds at a location",
        )
        .details("`locations` has a row for each location, with what differs there.")
        .example("dealer set --name \"Bob's Autos\"; (dealer show).name", "Bob's Autos")
        .view(|settings, _, screen| {
            let Value::Record(record) = settings else { return String::new() };
            let own =
                record.fields().filter(|(name, value)| *name != "locations" && !value.is_nothing());
            let own = render::fields(own.map(|(name, value)| (name.as_str(), value)));
            match settings.field("locations") {
                rows if rows.items().is_empty() => own,
                rows => format!("{own}\n{}", render::lot::table(rows, screen)),
            }
        })
        .takes(location())
        .run(show),
    ]
}

fn set(oddlot: &mut Session, location: Label, changes: Vec<SettingChange>) -> Result<()> {
    if changes.is_empty() {
        return Err(
            Error::new("there is nothing to set").help("name a setting, as in --tax-rate 6.25")
        );
    }
    let key = NameKey::new(location.as_str());
    let old = oddlot.workspace.state()?.dealers.get(&key).cloned();
    vet_location(oddlot, &location);
    let blank = Dealer {
        location: old.as_ref().map_or(location, |old| old.location.clone()),
        ..Dealer::default()
    };
    let old = old.unwrap_or_else(|| blank.clone());
    let mut dealer = old.clone();
    for change in changes {
        change(&mut dealer);
    }
    oddlot.confirm(|_| {
        let place = dealer.location.known().map(|name| format!(" at {}", text::visible(name)));
        match Facts::of(&old).changes_to(Facts::of(&dealer)).as_str() {
            "" => "The settings were that way already.".into(),
            changes => format!("Set{}: {changes}.", place.unwrap_or_default()),
        }
    });
    oddlot.workspace.ledger.put(Kind::Dealer, key, (dealer != blank).then(|| dealer.into()))
}

const COLUMNS: [&str; 8] =
    ["location", "name", "address", "phone", "tax_rate", "doc_fee", "trade_credit", "tax_fees"];

fn cells(dealer: &Dealer) -> Vec<Value> {
    let Dealer { location, name, address, phone, tax_rate, doc_fee, trade_credit, tax_fees } =
        dealer;
    vec![
        location.known().into(),
        name.known().into(),
        address.known().into(),
        phone.known().into(),
        tax_rate.map(Rate::percent).into(),
        doc_fee.map(Money::amount).into(),
        trade_credit.map(|answer| answer.to_string()).into(),
        tax_fees.map(|answer| answer.to_string()).into(),
    ]
}

fn show(oddlot: &mut Session, location: Label) -> Result<Value> {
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
