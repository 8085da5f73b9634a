//! What every layer uses. The crate's root names these directly, as in `crate::error`.

pub mod access;
pub mod cores;
pub mod dates;
pub mod dice;
pub mod disk;
pub mod error;
pub mod limits;
pub mod numbers;
pub mod panics;
pub mod source;
pub mod text;
