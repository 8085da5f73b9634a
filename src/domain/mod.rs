//! Plain typed Rust with every rule of the inventory, the lot and the game. It neither prints nor opens files.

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
