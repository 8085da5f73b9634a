//! The commands that roll the session's dice. Their results repeat under `--seed`.

use super::column::{ColumnName, RowSet};
use super::throw::Throw;
use crate::dice::Dice;
use crate::error::{Error, Result};
use crate::lang::value::{List, Value, ops};
use crate::session::parameters::{Located, Parameters, flag, optional, required};
use crate::session::{Command, Rows};
use rust_decimal::{Decimal, prelude::ToPrimitive};

pub fn commands() -> Vec<Command> {
    vec![
        Command::new("random", "A random item of a list, or a whole number from LOW to HIGH")
            .details(
                "The same `oddlot --seed` gives the same results.",
            )
            .explains(&[
                ("--weight", "Make a row's chance its share of this column's sum"),
            ])
            .example("(random 1 6) in 1..6", "true")
            .example("random [ruby]", "ruby")
            .example(
                "random [{item: ruby, odds: 0}, {item: rope, odds: 5}] --weight odds | get item",
                "rope",
            )
            .takes((
                required::<Value>("LIST|LOW"),
                optional::<i64>("HIGH"),
                flag::<ColumnName>("--weight", "COLUMN").located(),
            ))
            .run(|oddlot, (first, high, weight)| random(&mut oddlot.dice, first, high, &weight)),
        Command::new("shuffle", "A list in a random order")
            .example("1..3 | shuffle | sort", "1\n2\n3")
            .takes(required::<Rows>("LIST"))
            .run(|oddlot, Rows(list)| shuffle(&mut oddlot.dice, &list)),
        Command::new("roll", "The total of some dice, written like 2d6+1, d20 or 1d8+2d4-1")
            .details("4d6kh3 keeps the highest three and 2d20kl1 the lowest; `dl` and `dh` drop some instead. d% is d100, and 3d6*10 multiplies.")
            .example("(roll 2d6+1) in 3..13", "true")
            .takes(required::<Throw>("DICE"))
            .run(|oddlot, throw| throw.roll(&mut oddlot.dice)),
    ]
}

fn random(
    dice: &mut Dice,
    first: Value,
    high: Option<i64>,
    weight: &Located<Option<ColumnName>>,
) -> Result<Value> {
    match (first, high, &weight.value) {
        (Value::List(list), None, _) if list.len() == 0 => {
            Err(Error::new("cannot pick from an empty list"))
        }
        (Value::List(list), None, None) => {
            Ok(list.get(dice.below(list.len() as u64) as usize).into())
        }
        (Value::List(list), None, Some(column)) => {
            weighted(dice, &RowSet::new(list), column).map_err(|error| weight.blame(error))
        }
        (_, _, Some(_)) => Err(weight.blame(Error::new("--weight needs a table to pick from"))),
        (_, None, None) => Err(Error::new("`random` needs a list, or two numbers")
            .help("write `random 1 6` or `random [a, b]`")),
        (low, Some(high), None) => between(dice, &low, high),
    }
}

fn between(dice: &mut Dice, low: &Value, high: i64) -> Result<Value> {
    let range = ops::range(low, &high.into())?;
    if range.is_empty() {
        return Err(Error::new("LOW is greater than HIGH"));
    }
    let offset = match range.end().abs_diff(*range.start()).checked_add(1) {
        Some(size) => dice.below(size),
        None => dice.roll(),
    };
    Ok(range.start().wrapping_add_unsigned(offset).into())
}

fn weighted(dice: &mut Dice, table: &RowSet, ColumnName(name): &ColumnName) -> Result<Value> {
    let cells = table.column(name)?;
    // Sums of floats come out the same on every system, and cannot overflow here.
    let mut total = 0.0;
    let mut totals = Vec::with_capacity(table.len());
    for cell in cells.iter() {
        let weight = cell.as_decimal().filter(|weight| *weight >= Decimal::ZERO);
        total += weight.and_then(|weight| weight.to_f64()).ok_or_else(|| {
            Error::new(format!("a weight must be 0 or more, not {}", cell.describe()))
        })?;
        totals.push(total);
    }
    if total == 0.0 {
        return Err(Error::new("every weight is 0"));
    }
    const STEPS: u64 = 1 << f64::MANTISSA_DIGITS;
    // The point is above 0 and at most the total, so it never selects a row whose weight is 0.
    let point = (dice.below(STEPS) + 1) as f64 / STEPS as f64 * total;
    Ok(table.list.get(totals.partition_point(|&so_far| so_far < point)).into())
}

fn shuffle(dice: &mut Dice, list: &List) -> Result<Value> {
    let mut items = Vec::from_iter(0..list.len() as u32);
    for last in (1..items.len()).rev() {
        items.swap(last, dice.below(last as u64 + 1) as usize);
    }
    list.take(items)
}
