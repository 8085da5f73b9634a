//! The `car`, `customer` and `dealer` commands. `names`, `flags` and `deal_flags` are the arguments that they share.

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
