//! The `car decode` command, which reads the year, make and model from a VIN.

use super::names::warn_of_typo;
use crate::commands::heading::{like, number, sample_record, text};
use crate::domain::lot::Vin;
use crate::domain::lot::decode::{DecodedVin, decode};
use crate::lang::value::Value;
use crate::session::Command;
use crate::session::parameters::required;

pub fn command() -> Command {
    Command::new("car decode", "Read the year, make and model from a VIN")
        .details(
            "It works offline, for vehicles made for the US since 1981. A field that the VIN does \
             not tell is `nothing`.",
        )
        .example("car decode 1HGCM82633A004352 | get model", "Accord")
        .returns(like(|_| sample_record(&[number("year"), text("make"), text("model")])))
        .reads()
        .takes(required::<Vin>("VIN"))
        .run(|oddlot, vin| {
            let DecodedVin { year, make, model } = decode(&vin);
            if let Some(warning) = vin.length_warning().or(vin.warning(None)) {
                warn_of_typo(oddlot, vin, warning);
            }
            Value::record([
                ("year", year.map(|year| i64::from(year.get())).into()),
                ("make", make.known().into()),
                ("model", model.known().into()),
            ])
        })
}
