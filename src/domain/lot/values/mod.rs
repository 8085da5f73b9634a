//! The types of the values in a car, a sale and the dealer's settings.
//!
//! These must stay true:
//!
//! - Text that is not a valid value is refused with a `BadValue`.
//! - A value is stored as the text that it displays as, and is read back through `FromStr`. A
//!   change to either changes the stored format.
//! - Money is exact to the cent and is never a float. A mileage is never converted to another unit.

mod calendar;
mod currency;
mod error;
mod fee_kind;
mod label;
mod mileage;
mod money;
mod months;
mod rate;
pub(super) mod vin;
mod yes_no;

pub use calendar::{Day, Month, Period, Year};
pub use currency::Currency;
pub use error::BadValue;
pub use fee_kind::FeeKind;
pub use label::Label;
pub use mileage::{DistanceUnit, Mileage, TypedMileage};
pub use money::{Amount, Money, Total};
pub use months::Months;
pub use rate::Rate;
pub use vin::{Vin, VinWarning};
pub use yes_no::YesNo;

use crate::domain::stored::{as_number, as_text};

as_text!(Currency, Day, FeeKind, Label, Mileage, Month, Rate, DistanceUnit, Vin, YesNo);
as_number!(Amount, Money, Months, Year);
