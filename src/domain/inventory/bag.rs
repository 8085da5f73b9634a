//! The name of a bag.

use super::InventoryError;
use crate::text;
use ecow::EcoString;
use std::{fmt, str::FromStr};

const MAIN: &str = "main";

/// The name of one inventory among several. The default is `main`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bag(EcoString);

impl Bag {
    pub const MAIN: Self = Self(EcoString::new());

    /// The bag's name for use in a message. It is safe to print.
    pub fn title(&self) -> String {
        if self.is_main() {
            "the inventory".into()
        } else {
            format!("bag {}", text::quoted(&self.0))
        }
    }

    pub fn is_main(&self) -> bool {
        self.0.is_empty()
    }

    /// The folded name, which is the same for every spelling. It is empty for the main bag.
    pub fn key(&self) -> EcoString {
        if self.is_main() { EcoString::new() } else { text::fold(&self.0) }
    }
}

impl FromStr for Bag {
    type Err = InventoryError;

    fn from_str(name: &str) -> Result<Self, InventoryError> {
        let name = name.trim();
        if name.is_empty() || name.contains(text::is_control) {
            return Err(InventoryError::BadBag);
        }
        Ok(if text::fold(name) == MAIN { Self::default() } else { Self(name.into()) })
    }
}

impl fmt::Display for Bag {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if self.is_main() { MAIN } else { &self.0 })
    }
}
