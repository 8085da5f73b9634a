//! The columns that a command declares for its result.
//!
//! With these declarations, the checker finds a misspelt column, or a comparison that no row can
//! meet, before the script runs.

use crate::error::Result;
use crate::lang::Arguments;
use crate::lang::resolve::samples;
use crate::lang::value::Value;
use crate::session::Returns;
use std::rc::Rc;

/// A column's name, and a sample value that shows the type of the column's known cells.
#[derive(Clone, Copy)]
pub struct Heading {
    pub name: &'static str,
    sample: fn() -> Value,
}

pub const fn text(name: &'static str) -> Heading {
    Heading { name, sample: samples::text }
}

pub const fn number(name: &'static str) -> Heading {
    Heading { name, sample: samples::number }
}

pub const fn date(name: &'static str) -> Heading {
    Heading { name, sample: samples::date }
}

pub const fn boolean(name: &'static str) -> Heading {
    Heading { name, sample: samples::boolean }
}

/// A column of lists, or of values of several types.
pub const fn any(name: &'static str) -> Heading {
    Heading { name, sample: Value::default }
}

impl AsRef<str> for Heading {
    fn as_ref(&self) -> &str {
        self.name
    }
}

pub fn like(sample: impl Fn(&Arguments) -> Result<Value> + 'static) -> Returns {
    Returns::Like(Rc::new(sample))
}

pub fn rows_of(columns: &'static [Heading]) -> Returns {
    like(|_| sample_table(columns))
}

pub fn sample_table(columns: &[Heading]) -> Result<Value> {
    Value::list([sample_record(columns)?])
}

pub fn sample_record(columns: &[Heading]) -> Result<Value> {
    Value::record(columns.iter().map(|column| (column.name, (column.sample)())))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Oddlot;
    use crate::lang::ArgumentList;

    /// A script that sets up enough state for every command with declared columns to return a row.
    const STATE: &str = "inv add rope 2; inv add gem --bag Ann; data set n 1; dealer set --tax-rate 6
        car add 2001 Ford Ka Red V1 900 --cost 500 --mileage 9km --stock 7 --location North --acquired 2026-01-05
        car add 2001 Ford Ka Red V2 900 --cost 500 --acquired 2026-01-05; car expense V2 20 tyres --vendor Bo --on 2026-01-06
        car sell V2 950 --on 2026-02-01 --buyer Cy --salesperson Di --down 5; car adjust V2 5 fee --on 2026-02-02
        game new b4 w a3 s --dandelions random --wind random";

    #[test]
    fn declared_columns_have_the_types_of_real_cells() {
        let mut oddlot = Oddlot::new(std::io::sink());
        oddlot.run(STATE).unwrap();
        let commands = crate::commands::all();
        let reports = ["value", "aging", "sales", "owed", "tax 2026", "commission 2026"]
            .map(|it| format!("car report {it}"));
        let others = [
            "car find ford",
            "car decode 1HGCM82633A004352",
            "files Cargo.*",
            "pairs {a: 1}",
            "game tournament --games 2",
        ];
        let mut calls: Vec<_> = reports.into_iter().chain(others.map(String::from)).collect();
        for (_, command) in commands.all() {
            let is_given = calls.iter().any(|call| call.starts_with(command.name));
            // `car history` is skipped, because it needs a store and this session has none.
            if matches!(command.returns, Returns::Like(_))
                && !is_given
                && command.name != "car history"
            {
                calls.push(command.name.into());
            }
        }
        calls.sort_by_key(|call| call == "game play");
        for call in &calls {
            let words: Vec<_> = call.split(' ').collect();
            let command = commands.find(words[0], words.get(1).copied()).unwrap();
            let Returns::Like(sample) = &command.returns else { panic!("{call}") };
            let mut arguments = ArgumentList::default();
            words.get(2).inspect(|word| arguments.push(0, || (**word).into(), Default::default()));
            let declared = sample(&arguments.as_arguments()).unwrap();
            let Value::Record(declared) = declared.items().first().unwrap_or(&declared) else {
                panic!("{call}")
            };
            let result = oddlot.eval(call).unwrap();
            let rows = if result.type_name() == "record" {
                vec![result]
            } else {
                result.items().collect()
            };
            assert!(!rows.is_empty(), "{call}");
            for (name, sample) in declared.fields().filter(|(_, sample)| !sample.is_nothing()) {
                for cell in rows.iter().filter_map(|row| row.field(name)) {
                    assert_eq!(cell.type_name(), sample.type_name(), "{call}: {name}");
                }
            }
        }
    }
}
