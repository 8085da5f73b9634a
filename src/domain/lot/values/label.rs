//! A short piece of text that may be unknown.

use super::BadValue;
use crate::text;
use ecow::EcoString;
use std::{fmt, str::FromStr};

/// Trimmed text, such as a make or a location. The default is empty, which means unknown.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Label(EcoString);

impl Label {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn known(&self) -> Option<&str> {
        (!self.0.is_empty()).then_some(&self.0)
    }

    /// `other`, if this is unknown.
    pub fn or<'a>(&'a self, other: &'a Self) -> &'a Self {
        if self.0.is_empty() { other } else { self }
    }
}

impl FromStr for Label {
    type Err = BadValue;

    fn from_str(text: &str) -> Result<Self, BadValue> {
        let text = text::trim(text);
        if text.is_empty() || text.contains('\0') {
            Err(BadValue::BadLabel)
        } else {
            Ok(Self(text.into()))
        }
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}
