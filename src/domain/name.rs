//! The key of a record that is identified by its name.

use crate::text;
use ecow::EcoString;
use std::{convert::Infallible, fmt, str::FromStr};

/// A name in folded form, so that all its spellings give the same key.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NameKey(EcoString);

impl NameKey {
    pub fn new(name: &str) -> Self {
        Self(text::fold(name))
    }
}

super::stored::as_text!(NameKey);

impl FromStr for NameKey {
    type Err = Infallible;

    fn from_str(name: &str) -> Result<Self, Infallible> {
        Ok(Self::new(name))
    }
}

impl fmt::Display for NameKey {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}
