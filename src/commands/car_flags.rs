//! A flag for each field of a car.

use super::types::{Clearable, Location};
use crate::lot::{Car, Day, Field, Label, Mileage, Money, Slot, Vin, Year};
use crate::session::parameters::{Located, Parameters, flag};

type Setter = Box<dyn Fn(Slot)>;

/// The fields whose flags were given, with their new values.
pub struct Edits(Vec<Located<Option<(Field, Setter)>>>);

pub fn edits(except: &[Field]) -> impl Parameters<Values = Edits> + use<> {
    let fields = Field::ALL.iter().filter(|field| !except.contains(field));
    let flags: Vec<_> = fields.map(|&field| edit(field).located()).collect();
    flags.map(Edits)
}

fn edit(field: Field) -> Box<dyn Parameters<Values = Option<(Field, Setter)>>> {
    macro_rules! by_sort {
        ($($sort:ident: $placeholder:literal $type:ty => $make:expr,)*) => {
            match field.slot(&mut Car::default()) {$(
                Slot::$sort(_) => flag::<Clearable<$type>>(field.flag(), $placeholder)
                    .map(move |given| {
                        let value = $make(given?.0);
                        let set = move |slot: Slot| {
                            if let Slot::$sort(slot) = slot {
                                slot.clone_from(&value);
                            }
                        };
                        Some((field, Box::new(set) as Setter))
                    })
                    .boxed(),
            )*}
        };
    }
    by_sort! {
        Year: "Y" Year => Option::from,
        Label: "TEXT" Label => Option::unwrap_or_default,
        Vin: "VIN" Vin => Option::from,
        Asking: "P" Money => |price: Option<Money>| price.and_then(Money::asked),
        Money: "P" Money => Option::from,
        Mileage: "N" Mileage => Option::from,
        Stock: "S" Label => Option::unwrap_or_default,
        Location: "L" Location => |at: Option<Location>| at.map(|at| at.0).unwrap_or_default(),
        Day: "DATE" Day => Option::from,
    }
}

impl Edits {
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|edit| edit.is_none())
    }

    /// The argument for `field`, if there was one.
    pub fn given(&self, field: Field) -> Option<Located<()>> {
        let is_for = |(own, _): &(Field, Setter)| *own == field;
        self.0.iter().find(|edit| edit.value.as_ref().is_some_and(is_for)).map(Located::place)
    }

    pub fn apply(&self, car: &mut Car) {
        for (field, set) in self.0.iter().flat_map(|edit| &edit.value) {
            set(field.slot(car));
        }
    }
}
