//! A flag for each field of a car.

use super::types::{Clearable, Location};
use crate::error::Result;
use crate::interpreter::{Args, Argument, Command};
use crate::lot::{Car, Day, Field, Label, Mileage, Money, Slot, Vin, Year};

pub fn declare(mut command: Command, except: &[Field]) -> Command {
    let mut sample = Car::default();
    for field in Field::ALL.iter().filter(|field| !except.contains(field)) {
        let flag = field.flag();
        command = match field.slot(&mut sample) {
            Slot::Year(_) => command.flag::<Clearable<Year>>(flag, "Y"),
            Slot::Label(_) => command.flag::<Clearable<Label>>(flag, "TEXT"),
            Slot::Vin(_) => command.flag::<Vin>(flag, "VIN"),
            Slot::Asking(_) | Slot::Money(_) => command.flag::<Clearable<Money>>(flag, "P"),
            Slot::Mileage(_) => command.flag::<Clearable<Mileage>>(flag, "N"),
            Slot::Stock(_) => command.flag::<Clearable<Label>>(flag, "S"),
            Slot::Location(_) => command.flag::<Clearable<Location>>(flag, "L"),
            Slot::Day(_) => command.flag::<Clearable<Day>>(flag, "DATE"),
        };
    }
    command
}

/// Sets each field whose flag was given.
pub fn apply(car: &mut Car, args: &Args) -> Result<()> {
    fn value<T: Argument>(args: &Args, flag: &str) -> Result<Option<T>> {
        args.get(flag).map(|Clearable(value)| value)
    }
    for field in Field::ALL.iter().filter(|field| args.has(field.flag())) {
        let flag = field.flag();
        match field.slot(car) {
            Slot::Year(slot) => *slot = value(args, flag)?,
            Slot::Label(slot) | Slot::Stock(slot) | Slot::Location(slot) => {
                *slot = value(args, flag)?.unwrap_or_default();
            }
            Slot::Vin(slot) => *slot = value(args, flag)?,
            Slot::Asking(slot) => *slot = value(args, flag)?.and_then(Money::asked),
            Slot::Money(slot) => *slot = value(args, flag)?,
            Slot::Mileage(slot) => *slot = value(args, flag)?,
            Slot::Day(slot) => *slot = value(args, flag)?,
        }
    }
    Ok(())
}
