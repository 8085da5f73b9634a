//! Makes the HTML pages that are handed to a buyer. See `docs/printing.md`.
//!
//! A dealer may supply the template, so these must stay true for any template:
//!
//! - A template cannot see costs, expenses or profit.
//! - A template cannot turn off the HTML escaping of a value.
//! - A template's tokens, steps and nesting are limited, so it cannot loop forever or overflow the
//!   stack.

mod context;
mod template;

pub use context::{Page, PageSubject, PaymentReceipt};
pub use template::{BUILT_IN, built_in, fill};
