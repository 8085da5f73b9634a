//! Commands on numbers.

use super::Known;
use crate::error::{Error, Result};
use crate::lang::value::ops::Op;
use crate::lang::value::{Value, power::power};
use crate::render;
use crate::session::parameters::{Parameters, flag, optional, required, switch};
use crate::session::{Argument, Command};
use crate::text::numbers::{self, DecimalMark};
use rust_decimal::{Decimal, RoundingStrategy};

struct Places(u32);

impl Argument for Places {
    fn from_value(value: &Value) -> Result<Self> {
        match u32::try_from(usize::from_value(value)?) {
            Ok(places) if places <= Decimal::MAX_SCALE => Ok(Self(places)),
            _ => Err(Error::new(format!("a number has at most {} places", Decimal::MAX_SCALE))),
        }
    }
}

/// Any value. A bare word keeps its spelling, and is not first read as a number.
struct ValueAsSpelt(Value);

impl Argument for ValueAsSpelt {
    fn from_value(value: &Value) -> Result<Self> {
        Ok(Self(value.clone()))
    }
}

pub fn commands() -> Vec<Command> {
    let known_number = || required::<Known<Decimal>>("NUMBER");
    vec![
        Command::new("number", "Read text as a number")
            .details(
                "It reads the numbers that `open` reads, such as `8.990,50`, `($67.00)`, \
                 `12%` and `25 gp`. Any currency or unit is dropped.",
            )
            .explains(&[
                ("--default", "The value to give for text that is no number"),
                ("--decimal", "The decimal mark, which settles a number such as 1.200"),
            ])
            .example("(number '$1,200.50') + 1", "1201.50")
            .example("number call --default 0", "0")
            .takes((
                required::<Known<ValueAsSpelt>>("TEXT").located(),
                flag::<Value>("--default", "X"),
                flag::<DecimalMark>("--decimal", "point|comma"),
            ))
            .compute(|(given, default, mark)| {
                let Known(Some(ValueAsSpelt(value))) = &given.value else {
                    return Ok(default.unwrap_or_default());
                };
                number(value, default, mark).map_err(|error| given.blame(error))
            }),
        Command::new(
            "round",
            "Round to a whole number or to some decimal places; halves go away from zero",
        )
        .example("round (20 / 3) 2", "6.67")
        .takes((required::<Decimal>("NUMBER"), optional::<usize>("PLACES")))
        .compute(|(number, places)| {
            Ok(rounded(number, places.unwrap_or(0).min(Decimal::MAX_SCALE as usize) as u32))
        }),
        Command::new("floor", "Round down to a whole number")
            .example("floor (7 / 2)", "3")
            .example("floor -0.5", "-1")
            .takes(known_number())
            .compute(|Known(number)| Ok(number.map(|number| settled(number, 0).floor()))),
        Command::new("ceil", "Round up to a whole number")
            .example("ceil (7 / 2)", "4")
            .takes(known_number())
            .compute(|Known(number)| Ok(number.map(|number| settled(number, 0).ceil()))),
        Command::new("pow", "A number to a power")
            .details("A result that has no end is carried to 28 digits, as a quotient is.")
            .example("pow 1.05 3", "1.157625")
            .example("pow 8 -1", "0.125")
            .takes((known_number(), required::<Known<Decimal>>("POWER")))
            .compute(|(Known(base), Known(exponent))| {
                base.zip(exponent).map(|(base, exponent)| power(base, exponent)).transpose()
            }),
        Command::new("sqrt", "The square root of a number")
            .example("sqrt 2", "1.4142135623730950488016887242")
            .takes(known_number())
            .compute(|Known(number)| {
                number.map(|number| power(number, Decimal::new(5, 1))).transpose()
            }),
        Command::new("abs", "A number without its sign")
            .example("abs (3 - 10)", "7")
            .takes(known_number())
            .compute(|Known(number)| match number {
                // Subtracting from zero gives an error for the one integer whose absolute value
                // does not fit.
                Some(number) if number < Decimal::ZERO => {
                    Op::Subtract.apply(&Value::Int(0), &number.into())
                }
                other => Ok(other.into()),
            }),
        Command::new("format", "A number as text, with fixed places or commas between thousands")
            .details("It rounds as `round` does.")
            .explains(&[
                ("--places", "Show exactly this many decimal places"),
                ("--commas", "Put commas between the thousands"),
            ])
            .example("format 1234.5 --places 2 --commas", "1,234.50")
            .takes((known_number(), flag::<Places>("--places", "N"), switch("--commas")))
            .compute(|(Known(number), places, has_commas)| {
                Ok(number.map(|number| format(number, places, has_commas)))
            }),
    ]
}

fn number(value: &Value, default: Option<Value>, mark: Option<DecimalMark>) -> Result<Value> {
    let numeral = match value {
        Value::Int(_) | Value::Decimal(_) => return Ok(value.as_decimal().into()),
        Value::Text(text) => numbers::read(text).filter(|numeral| numeral.is_quantity()),
        _ => None,
    };
    let Some(numeral) = numeral else {
        let error = Error::new(format!("expected a number, found {}", value.describe()));
        return default.ok_or_else(|| error.help("to go on all the same, add --default nothing"));
    };
    let number = mark.map_or_else(|| numeral.value(None), |mark| numeral.with(mark));
    number.map(Into::into).ok_or_else(|| match mark {
        Some(_) => Error::new(format!("{} has another decimal mark", value.describe())),
        None => Error::new(format!("{} may have thousands or decimals", value.describe()))
            .help("say which with `number … --decimal point` or `--decimal comma`"),
    })
}

/// Rounds away the last few of a number's 28 digits, unless `places` asks for those digits. They
/// hold the error of any earlier division, which must not decide how `2 / 3 * 3` is rounded.
#[inline]
fn settled(number: Decimal, places: u32) -> Decimal {
    const SURE_DIGITS: u32 = 24;
    const FEWEST_PLACES: u32 = 12;
    if number.scale() <= FEWEST_PLACES {
        return number;
    }
    let digits = number.mantissa().unsigned_abs().checked_ilog10().map_or(0, |log| log + 1);
    let sure = (SURE_DIGITS - digits.saturating_sub(number.scale())).max(FEWEST_PLACES);
    if places < sure { number.round_dp(sure) } else { number }
}

fn rounded(number: Decimal, places: u32) -> Decimal {
    // Most numbers have few digits, and dividing such numbers in 64 bits is several times as fast.
    if let (Ok(digits @ 1..), Some(dropped @ 1..=12)) =
        (u64::try_from(number.mantissa().abs()), number.scale().checked_sub(places))
        && number.scale() <= 12
    {
        let step = 10u64.pow(dropped);
        let kept = i128::from(digits / step + u64::from(digits % step >= step / 2));
        return Decimal::from_i128_with_scale(kept * number.mantissa().signum(), places);
    }
    settled(number, places).round_dp_with_strategy(places, RoundingStrategy::MidpointAwayFromZero)
}

fn format(number: Decimal, places: Option<Places>, has_commas: bool) -> String {
    let places = places.map_or(number.scale(), |Places(places)| places);
    let number = rounded(number, places);
    let digits = number.abs().to_string();
    let (whole, fraction) = digits.split_once('.').unwrap_or((&digits, ""));
    let mut text = String::from(if number < Decimal::ZERO { "-" } else { "" });
    if has_commas {
        text += &render::with_commas(whole);
    } else {
        text += whole;
    }
    if places > 0 {
        text += &format!(".{fraction:0<width$}", width = places as usize);
    }
    text
}
