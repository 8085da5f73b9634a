//! Plain typed Rust with every rule of the inventory and the lot. It neither prints nor opens files.

pub mod inventory;
pub mod lot;
