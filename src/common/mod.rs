//! What every layer uses. The crate's root names these directly, as in `crate::error`.

pub mod dice;
pub mod error;
pub mod limits;
pub mod source;
pub mod text;
