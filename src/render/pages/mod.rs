//! Pages to hand to a buyer, as HTML. See `docs/printing.md`.

mod context;
mod template;

pub use context::{Page, PageSubject, PaymentReceipt};
pub use template::{BUILT_IN, built_in, fill};
