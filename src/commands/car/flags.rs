//! The flags that set a car's fields, such as `--price` and `--mileage`.

use super::names::{LocationName, vet_location};
use crate::commands::types::{Clearable, DayArgument, split_pair};
use crate::domain::lot::{
    Car, Day, Dealer, Field, FieldSlot, Label, Mileage, Money, TypedMileage, Vin, Year,
};
use crate::error::{Error, Result};
use crate::import::cars::is_own_column;
use crate::lang::value::Value;
use crate::session::Glossary;
use crate::session::parameters::{Located, Parameters, flag, repeated, those_given};
use crate::session::{Argument, Session};
use crate::state::State;
use crate::text;

type FieldSetter = Box<dyn Fn(FieldSlot, &State, Day) -> Result<()>>;

/// The fields whose flags were given, with their new values.
pub struct Edits {
    fields: Vec<Located<(Field, FieldSetter)>>,
    details: Vec<DetailEdit>,
}

/// A `--detail` argument: the name of an imported or new column, and its value. `None` clears the
/// column.
struct DetailEdit(String, Option<Label>);

impl Argument for DetailEdit {
    fn from_value(value: &Value) -> Result<Self> {
        let (name, value) = split_pair(value, "NAME=VALUE", "--detail Trim=LE")?;
        if let Some(field) =
            Field::ALL.iter().find(|field| field.name().eq_ignore_ascii_case(&name))
        {
            let error = Error::new(format!("{} has a flag of its own", field.name()));
            return Err(error.help(format!("use {}", field.flag())));
        } else if is_own_column(&name) {
            return Err(
                Error::new(format!("`{name}` follows from other details")).help("use another name")
            );
        }
        let value = if value.is_empty() { None } else { Some(value.parse()?) };
        Ok(Self(name, value))
    }
}

/// The help for the flags of `edits`. A command shows only the lines for the flags that it takes.
pub const FIELD_FLAGS: Glossary = &[
    ("--year", "The model year"),
    ("--make", "The make, such as Ford"),
    ("--model", "The model, such as Focus"),
    ("--color", "The color"),
    ("--vin", "The VIN"),
    ("--price", "The asking price"),
    ("--mileage", "The odometer's reading, such as 51000 or 82000km"),
    ("--cost", "What you paid for the car"),
    ("--stock", "The stock number"),
    ("--location", "Where the car is"),
    ("--acquired", "The day on which the car came"),
    ("--detail", "Any other detail, such as Trim=LE"),
];

pub fn edits(except: &[Field]) -> impl Parameters<Values = Edits> + use<> {
    let fields = Field::ALL.iter().filter(|field| !except.contains(field));
    let flags =
        those_given(fields.map(|&field| edit(field).located().map(Located::transpose)).collect());
    (flags, repeated("--detail", "NAME=VALUE")).map(|(fields, details)| Edits { fields, details })
}

fn edit(field: Field) -> Box<dyn Parameters<Values = Option<(Field, FieldSetter)>>> {
    macro_rules! by_sort {
        ($($sort:ident: $placeholder:literal $type:ty => $make:expr,)*) => {
            match field.slot(&mut Car::default()) {$(
                FieldSlot::$sort(_) => flag::<Clearable<$type>>(field.flag(), $placeholder)
                    .map(move |given| {
                        let value = $make(given?.0);
                        let set = move |slot: FieldSlot, _: &State, _: Day| {
                            if let FieldSlot::$sort(slot) = slot {
                                slot.clone_from(&value);
                            }
                            Ok(())
                        };
                        Some((field, Box::new(set) as FieldSetter))
                    })
                    .boxed(),
            )*
                FieldSlot::Day(_) => edit_day(field),
                FieldSlot::Mileage(_) => edit_mileage(field),
            }
        };
    }
    by_sort! {
        Year: "Y" Year => Option::from,
        Label: "TEXT" Label => Option::unwrap_or_default,
        Vin: "VIN" Vin => Option::from,
        Asking: "P" Money => |price: Option<Money>| price.and_then(Money::asked),
        Money: "P" Money => Option::from,
        Stock: "S" Label => Option::unwrap_or_default,
        Location: "L" LocationName => |at: Option<LocationName>| at.map(|at| at.0).unwrap_or_default(),
    }
}

fn edit_day(field: Field) -> Box<dyn Parameters<Values = Option<(Field, FieldSetter)>>> {
    let setter = |Clearable::<DayArgument>(date)| -> FieldSetter {
        Box::new(move |slot, state, today| {
            if let FieldSlot::Day(slot) = slot {
                *slot =
                    date.as_ref().map(|date| date.day(state.date_order(), today)).transpose()?;
            }
            Ok(())
        })
    };
    flag(field.flag(), "DATE").map(move |given| Some((field, setter(given?)))).boxed()
}

fn edit_mileage(field: Field) -> Box<dyn Parameters<Values = Option<(Field, FieldSetter)>>> {
    let setter = |Clearable::<TypedMileage>(typed)| -> FieldSetter {
        Box::new(move |slot, state, _| {
            if let FieldSlot::Mileage(slot) = slot {
                let unit = Dealer::usual_unit(&state.dealers);
                let new = typed.map(|typed| typed.or_in(unit)).transpose()?;
                if let Some((old, new)) = slot.zip(new).filter(|(old, new)| old.unit != new.unit)
                    && typed.is_some_and(|typed| typed.or_in(None).is_err())
                {
                    let meant = Mileage { unit: old.unit, ..new };
                    let problem =
                        format!("this car's last reading, {old}, is not in the lot's usual unit");
                    return Err(
                        Error::new(problem).help(format!("give the unit, as in \"{meant}\""))
                    );
                }
                *slot = new;
            }
            Ok(())
        })
    };
    flag(field.flag(), "N").map(move |given| Some((field, setter(given?)))).boxed()
}

impl Edits {
    pub fn is_empty(&self) -> bool {
        self.details.is_empty() && self.fields.is_empty()
    }

    /// The position of the argument for `field`, if that argument was given.
    pub fn given(&self, field: Field) -> Option<Located<()>> {
        self.fields.iter().find(|edit| edit.0 == field).map(Located::place)
    }

    /// Makes `error` point at the argument for `field`, if that argument was given.
    pub fn blame(&self, field: Field, error: Error) -> Error {
        match self.given(field) {
            Some(given) => given.blame(error),
            None => error,
        }
    }

    pub fn apply(&self, oddlot: &mut Session, car: &mut Car) -> Result<()> {
        let today = oddlot.today();
        let state = oddlot.workspace.state()?;
        for (field, set) in self.fields.iter().map(|edit| &edit.value) {
            set(field.slot(car), state, today).map_err(|error| self.blame(*field, error))?;
        }
        if let Some(given) = self.given(Field::Location) {
            car.location =
                vet_location(oddlot, &car.location).map_err(|error| given.blame(error))?;
        }
        for DetailEdit(name, value) in &self.details {
            let same = car.extra.iter().find(|(own, _)| own == name.as_str());
            let same =
                same.or(car.extra.iter().find(|(own, _)| text::fold(own) == text::fold(name)));
            let name = same.map_or(name.into(), |(own, _)| own.clone());
            car.extra.set(&name, value.as_ref().map(|value| value.as_str().into()));
        }
        Ok(())
    }
}
