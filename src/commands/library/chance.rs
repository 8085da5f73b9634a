//! Commands that roll the session's dice, and so repeat under `--seed`.

use super::column::{ColumnName, RowSet};
use crate::dice::Dice;
use crate::error::{Error, Result};
use crate::lang::value::{List, Value, ops};
use crate::session::parameters::{Located, Parameters, flag, optional, required};
use crate::session::{Argument, Command, Rows, spelling};
use crate::{limits, text};
use rust_decimal::{Decimal, prelude::ToPrimitive};

pub fn commands() -> Vec<Command> {
    vec![
        Command::new("random", "A random item of a list, or a whole number from LOW to HIGH")
            .details(
                "With --weight, a row's chance is its share of that column's sum. The same --seed \
                 gives the same results.",
            )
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
            .example("(roll 2d6+1) in 3..13", "true")
            .takes(required::<Throw>("DICE"))
            .run(|oddlot, throw| Ok(throw.roll(&mut oddlot.dice))),
    ]
}

fn random(
    dice: &mut Dice,
    first: Value,
    high: Option<i64>,
    weight: &Located<Option<ColumnName>>,
) -> Result<Value> {
    match (first, high, &weight.value) {
        (Value::List(list), None, _) if list.items().is_empty() => {
            Err(Error::new("cannot pick from an empty list"))
        }
        (Value::List(list), None, None) => {
            Ok(list.items()[dice.below(list.items().len() as u64) as usize].clone())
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
    let cells = table.cells(name)?;
    // Sums of floats come out the same on every system, and cannot overflow here.
    let mut total = 0.0;
    let mut totals = Vec::with_capacity(table.rows().len());
    for row in table.rows() {
        let cell = cells.of(row);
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
    // It is above 0 and at most the total, so it falls to a row that has some weight.
    let point = (dice.below(STEPS) + 1) as f64 / STEPS as f64 * total;
    Ok(table.rows()[totals.partition_point(|&so_far| so_far < point)].clone())
}

fn shuffle(dice: &mut Dice, list: &List) -> Result<Value> {
    let mut items = list.items().to_vec();
    for last in (1..items.len()).rev() {
        items.swap(last, dice.below(last as u64 + 1) as usize);
    }
    list.with_items(items)
}

/// Dice and numbers to add up. Their bounds keep the total within 64 bits.
struct Throw(Vec<Term>);

struct Term {
    sign: i64,
    count: u32,
    /// `None` for a plain number.
    sides: Option<u32>,
}

impl Argument for Throw {
    fn from_value(value: &Value) -> Result<Self> {
        let text = spelling(value)?;
        let throw = Self::parse(&text).ok_or_else(|| {
            Error::new(format!("expected dice, found {}", text::quoted(&text)))
                .help("write them like 2d6+1 or d20")
        })?;
        let size = |term: &Term| term.sides.map_or(1, |_| u64::from(term.count));
        if throw.0.iter().map(size).sum::<u64>() > limits::DICE {
            return Err(Error::new(format!("a roll cannot have more than {} dice", limits::DICE)));
        }
        Ok(throw)
    }
}

impl Throw {
    fn parse(text: &str) -> Option<Self> {
        let mut terms = Vec::new();
        let mut sign = 1;
        for part in text.split_inclusive(['+', '-']) {
            let term = part.trim_end_matches(['+', '-']).trim();
            terms.push(match term.split_once(['d', 'D']) {
                Some((count, sides)) => Term {
                    sign,
                    count: if count.is_empty() { 1 } else { count.parse().ok()? },
                    sides: Some(sides.parse().ok().filter(|&sides| sides > 0)?),
                },
                None => Term { sign, count: term.parse().ok()?, sides: None },
            });
            sign = if part.ends_with('-') { -1 } else { 1 };
        }
        (!terms.is_empty() && !text.ends_with(['+', '-'])).then_some(Self(terms))
    }

    fn roll(&self, dice: &mut Dice) -> i64 {
        let mut total = 0;
        for &Term { sign, count, sides } in &self.0 {
            let amount: u64 = match sides {
                Some(sides) => (0..count).map(|_| 1 + dice.below(sides.into())).sum(),
                None => count.into(),
            };
            total += sign * amount as i64;
        }
        total
    }
}
