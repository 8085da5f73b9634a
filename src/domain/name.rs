use crate::text;
use ecow::EcoString;
use std::{convert::Infallible, fmt, str::FromStr};

/// What all spellings of a name have in common: the key of a record that is known by its name.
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
