//! Applying our change to an entry on top of someone else's.

use super::Entry;
use crate::inventory::Item;
use crate::lot::{Car, Label};
use crate::text;
use std::fmt::Display;

/// Whose side of a clash stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Winner {
    Neither,
    Ours,
    Theirs,
}

/// `base` became `ours` here and `theirs` in the store. All three have the same key. The error
/// says what clashes.
pub fn merge(base: &Entry, ours: &Entry, theirs: &Entry, winner: Winner) -> Result<Entry, String> {
    if theirs == base {
        return Ok(ours.clone());
    } else if ours == base {
        return Ok(theirs.clone());
    }
    let merged = match (base, ours, theirs) {
        (Entry::Item(base), Entry::Item(ours), Entry::Item(theirs)) => {
            items([&base.1, &ours.1, &theirs.1]).map(|item| Entry::item(&base.0, item))
        }
        (Entry::Car(id, base), Entry::Car(_, Some(ours)), Entry::Car(_, Some(theirs))) => {
            cars(base.as_deref(), ours, theirs, winner).map(|car| Entry::car(*id, Some(car)))
        }
        _ if ours == theirs => Ok(ours.clone()),
        (_, Entry::Car(_, None), Entry::Car(..)) => {
            Err(format!("you removed it, but someone else {}", base.change_to(theirs)))
        }
        (_, Entry::Car(..), _) => {
            Err(format!("you {}, but someone else removed it", base.change_to(ours)))
        }
        _ => Err("the game: you and someone else both played in it or replaced it".into()),
    };
    merged.or_else(|clash| match winner {
        Winner::Neither => Err(clash),
        Winner::Ours => Ok(match ours {
            // We took more than is left, so none is left.
            Entry::Item(item) if count(&item.1) < entry_count(base) => Entry::item(&item.0, None),
            _ => ours.clone(),
        }),
        Winner::Theirs => Ok(theirs.clone()),
    })
}

fn count(item: &Option<Item>) -> i64 {
    item.as_ref().map_or(0, |item| item.count)
}

fn entry_count(entry: &Entry) -> i64 {
    if let Entry::Item(item) = entry { count(&item.1) } else { 0 }
}

fn items([base, ours, theirs]: [&Option<Item>; 3]) -> Result<Option<Item>, String> {
    let Some(item) = theirs.as_ref().or(ours.as_ref()).or(base.as_ref()) else { return Ok(None) };
    let (name, difference, stored) =
        (text::visible(&item.name), count(ours) - count(base), count(theirs));
    match stored.checked_add(difference) {
        Some(0) => Ok(None),
        Some(count @ 1..) => Ok(Some(Item { count, ..item.clone() })),
        Some(_) => Err(format!("{name}: you removed {}, but only {stored} are left", -difference)),
        None => Err(format!("{name}: you added {difference} to {stored}, which is too many")),
    }
}

/// With no `base`, both sides added the car.
fn cars(base: Option<&Car>, ours: &Car, theirs: &Car, winner: Winner) -> Result<Car, String> {
    let (is_new, base) = (base.is_none(), &base.cloned().unwrap_or_default());
    let mut fields = Fields { winner, clashes: Vec::new() };
    let mut car = theirs.clone();
    macro_rules! merge_fields {
        ($show:expr => $($field:ident)*) => {$(
            let versions = [&base.$field, &ours.$field, &theirs.$field];
            car.$field = Clone::clone(fields.pick(stringify!($field), versions, $show));
        )*};
    }
    merge_fields!(optional => year vin price mileage cost acquired);
    merge_fields!(|label: &Label| optional(&label.known()) => make model color stock location);
    for (header, _) in ours.extra.iter().chain(&base.extra) {
        let versions = [base, ours, theirs].map(|car| car.extra(header));
        car.set_extra(header, *fields.pick(header, versions.each_ref(), optional));
    }
    // A car is sold once, so two sales clash even if they are alike.
    let sales = [&base.sale, &ours.sale, &theirs.sale];
    car.sale = match sales {
        [None, Some(our), Some(their)] => fields.clash(
            sales,
            format!(
                "you sold it for ${} on {}, but someone else already sold it for ${} on {}",
                our.price, our.on, their.price, their.on
            ),
        ),
        // Ours may be the car coming back, and must not leave the stock unannounced.
        [None, None, Some(their)] if is_new => fields.clash(
            sales,
            format!(
                "you added it, but someone else added it too and sold it for ${} on {}",
                their.price, their.on
            ),
        ),
        _ => fields.pick("sale", sales, |sale| optional(&sale.as_ref().map(|sale| sale.price))),
    }
    .clone();
    fields.clashes.dedup();
    match fields.clashes.is_empty() {
        true => Ok(car),
        false => Err(format!("{}: {}", ours.title(), text::visible(&fields.clashes.join("; ")))),
    }
}

fn optional(value: &Option<impl Display>) -> String {
    value.as_ref().map_or("nothing".into(), ToString::to_string)
}

/// Merges a car's fields one by one, each given as base, ours and theirs.
struct Fields {
    winner: Winner,
    clashes: Vec<String>,
}

impl Fields {
    fn pick<'a, T: PartialEq>(
        &mut self,
        name: &str,
        versions @ [base, ours, theirs]: [&'a T; 3],
        show: impl Fn(&T) -> String,
    ) -> &'a T {
        if theirs == base || theirs == ours {
            ours
        } else if ours == base {
            theirs
        } else {
            let (ours, theirs) = (show(ours), show(theirs));
            self.clash(
                versions,
                format!("you set the {name} to {ours}, but someone else to {theirs}"),
            )
        }
    }

    fn clash<'a, T>(&mut self, [_, ours, theirs]: [&'a T; 3], description: String) -> &'a T {
        if self.winner == Winner::Neither {
            self.clashes.push(description);
        }
        if self.winner == Winner::Ours { ours } else { theirs }
    }
}
