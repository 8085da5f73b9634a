//! The `car`, `customer` and `dealer` commands. The arguments that they share are in `names`,
//! `flags` and `deal_flags`.
//!
//! These must stay true:
//!
//! - Every change to a car, except an import, goes through `names::put_cars`, which fetches the
//!   other cars that the lot's rules look at.
//! - With a store on a server, only part of the lot may be in memory. A command must fetch the cars
//!   and customers that it reads, with `Workspace::lot`, `lot_with` or the like.
//! - A file with costs or customers' details is written through `Workspace::confidential`.

mod adjustments;
mod amounts;
mod books;
mod buyers;
mod changes;
mod customers;
mod deal_flags;
mod dealer;
mod deals;
mod decode;
mod files;
mod flags;
mod history;
mod listing;
mod names;
mod payments;
mod print;
mod reports;
mod stays;
mod upkeep;

use crate::session::Commands;

pub const CAR_LOT: &str = "Car lot";

pub fn add_to(all: &mut Commands) {
    all.add(CAR_LOT, changes::commands());
    all.add(CAR_LOT, listing::commands());
    all.add(CAR_LOT, upkeep::commands());
    all.add(CAR_LOT, deals::commands());
    all.add(CAR_LOT, payments::commands());
    all.add(CAR_LOT, adjustments::commands());
    all.add(CAR_LOT, customers::commands());
    all.add(CAR_LOT, print::commands());
    all.add(CAR_LOT, reports::commands());
    all.add(CAR_LOT, [books::command()]);
    all.add(CAR_LOT, dealer::commands());
    all.add(CAR_LOT, [history::command(), decode::command()]);
    all.add(CAR_LOT, files::commands());
}
