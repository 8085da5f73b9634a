use super::BadValue;
use crate::record::{Column, Datum, Facts, Flaw, Form, Merger, Part, Shape, Versions};
use crate::text;
use ecow::EcoString;
use std::{fmt, str::FromStr};

/// Trimmed text, such as a make or a location. The default is "unknown".
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Label(EcoString);

impl Label {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn known(&self) -> Option<&str> {
        (!self.0.is_empty()).then_some(&self.0)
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

impl Part for Label {
    fn columns(name: &'static str, columns: &mut Vec<Column>) {
        columns.push(Column { name, shape: Shape::Text });
    }

    fn write(&self, name: &'static str, form: &mut Form) {
        if self.known().is_some() {
            form.push(name, Datum::Text(self.0.clone()));
        }
    }

    fn read(name: &'static str, form: &mut Form) -> Result<Self, Flaw> {
        let label = form.take(name, |datum| datum.text()?.parse().map_err(Flaw::new))?;
        Ok(label.unwrap_or_default())
    }

    fn facts(&self, name: &'static str, facts: &mut Facts) {
        if self.known().is_some() {
            facts.push(name, self.0.clone());
        }
    }

    fn merge(name: &'static str, versions: Versions<&Self>, merger: &mut Merger) -> Self {
        merger.pick(name, versions, |label| label.known().map(String::from)).clone()
    }
}
