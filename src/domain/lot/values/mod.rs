//! What the fields of a car, a sale and the dealer hold. Each is read from text, or refused.

mod calendar;
mod error;
mod label;
mod mileage;
mod money;
mod rate;
pub(super) mod vin;
mod yes_no;

pub use calendar::{Day, Month, Year};
pub use error::BadValue;
pub use label::Label;
pub use mileage::{Mileage, Unit};
pub use money::{Amount, Money, Total};
pub use rate::Rate;
pub use vin::{Vin, VinDoubt};
pub use yes_no::YesNo;

use crate::domain::stored::{as_number, as_text};

as_text!(Day, Label, Mileage, Rate, Vin, YesNo);
as_number!(Amount, Money, Year);
