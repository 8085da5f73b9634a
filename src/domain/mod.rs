//! Plain typed Rust with every rule of the inventory and the lot. It neither prints nor opens files.

mod change;
mod facts;
mod id;
pub mod inventory;
pub mod lot;
mod name;
pub mod stored;
mod terms;

pub use change::{Change, Clash, Merge, Winner};
pub use facts::Facts;
pub use id::{Id, IdGenerator};
pub use name::NameKey;
pub use terms::Terms;
