//! Parsing and rolling dice notation, such as `2d6+1` or `4d6kh3`.

use crate::dice::Dice;
use crate::error::{Error, Result};
use crate::lang::value::Value;
use crate::session::{Argument, spelling};
use crate::{limits, text};
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::{char, one_of, space0, u32 as number};
use nom::combinator::{all_consuming, opt, value};
use nom::multi::{many0, many1, separated_list1};
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};
use std::ops::Range;

/// A dice expression: a sum of products, each with its sign.
pub struct Throw(Vec<(i64, Vec<Factor>)>);

enum Factor {
    Number(u32),
    /// `count` dice of `sides` sides. `kept` is the range of dice that count, once the rolls are
    /// sorted from the lowest up.
    Dice {
        count: u32,
        sides: u32,
        kept: Range<u32>,
    },
}

/// A suffix that keeps or drops dice, such as `kh`, and the number after it.
type Keeping<'a> = (&'a str, Option<u32>);

fn dice(text: &str) -> IResult<&str, Factor, ()> {
    let keeping = (alt((tag("kh"), tag("kl"), tag("dh"), tag("dl"), tag("k"))), opt(number));
    let parts =
        (opt(number), preceded(char('d'), alt((number, value(100, char('%'))))), opt(keeping));
    let make = |(count, sides, keeping): (Option<u32>, u32, Option<Keeping>)| {
        let count = count.unwrap_or(1);
        let (word, some) = keeping.map_or(("kl", count), |(word, some)| (word, some.unwrap_or(1)));
        let others = count.checked_sub(some).filter(|_| sides > 0)?;
        let kept = match word {
            "kl" => 0..some,
            "dl" => some..count,
            "dh" => 0..others,
            _ => others..count,
        };
        Some(Factor::Dice { count, sides, kept })
    };
    parts.map_opt(make).parse(text)
}

fn throw(text: &str) -> IResult<&str, Throw, ()> {
    let spaced = |signs| delimited(space0, one_of(signs), space0);
    let product = || separated_list1(spaced("*x×"), alt((dice, number.map(Factor::Number))));
    let sign = |signs: Vec<char>| {
        if signs.iter().filter(|&&sign| sign == '-').count() % 2 == 0 { 1 } else { -1 }
    };
    let terms = (
        (many0(spaced("+-")).map(sign), product()),
        many0((many1(spaced("+-")).map(sign), product())),
    );
    all_consuming(terms)
        .map(|(first, rest)| Throw([first].into_iter().chain(rest).collect()))
        .parse(text)
}

impl Argument for Throw {
    fn from_value(value: &Value) -> Result<Self> {
        let text = spelling(value)?;
        let lower = text.trim().to_lowercase();
        // Refuse `2x6`, which is taken for a typo for `2d6`.
        let is_typo = lower.contains('x') && !lower.contains('d');
        let throw = throw(&lower).ok().filter(|_| !is_typo).map(|(_, it)| it).ok_or_else(|| {
            Error::new(format!("expected dice, found {}", text::quoted(&text)))
                .help("write them like 2d6+1, d20 or 4d6kh3")
        })?;
        let size = |factor: &Factor| {
            if let Factor::Dice { count, .. } = factor { u64::from(*count) } else { 1 }
        };
        if throw.0.iter().flat_map(|(_, factors)| factors).map(size).sum::<u64>() > limits::DICE {
            return Err(Error::new(format!("a roll cannot have more than {} dice", limits::DICE)));
        }
        Ok(throw)
    }
}

impl Throw {
    pub fn roll(&self, dice: &mut Dice) -> Result<i64> {
        let mut add = |total: i64, (sign, factors): &(i64, Vec<Factor>)| {
            total.checked_add(
                factors.iter().try_fold(*sign, |product, it| product.checked_mul(it.roll(dice)))?,
            )
        };
        self.0
            .iter()
            .try_fold(0, &mut add)
            .ok_or_else(|| Error::new("the total of these dice is too large"))
    }
}

impl Factor {
    fn roll(&self, dice: &mut Dice) -> i64 {
        let (count, sides, kept) = match self {
            Self::Number(number) => return (*number).into(),
            Self::Dice { count, sides, kept } => (*count, u64::from(*sides), kept),
        };
        let mut faces: smallvec::SmallVec<[i64; 8]> =
            (0..count).map(|_| 1 + dice.below(sides) as i64).collect();
        if kept.len() < faces.len() {
            faces.sort_unstable();
        }
        faces[kept.start as usize..kept.end as usize].iter().sum()
    }
}
