//! The rules of the inventory, the car lot and the game of Dandelions, as plain typed Rust.
//!
//! The files in this folder are shared by those domains: ids, names, lists of entries, merging and
//! serde helpers. These must stay true:
//!
//! - Nothing here prints, opens a file, or knows of the language or a store.
//! - A record's serde declaration is its one stored form. Both stores, the history and recovery use
//!   it, so changing it takes a step in `store/migrate`.
//! - A record is made only of text, integers, lists and tables, which is all that `Tree` can hold.

mod change;
pub mod dandelions;
mod entries;
mod facts;
mod id;
pub mod inventory;
pub mod lot;
mod name;
mod names;
mod ordered_map;
pub mod stored;
mod tree;

pub use change::{Change, Clash, Merge, Winner};
pub use entries::{Entries, Listed};
pub use facts::Facts;
pub use id::{Id, IdGenerator};
pub use name::NameKey;
pub use names::Names;
pub use ordered_map::OrderedMap;
pub use tree::Tree;
