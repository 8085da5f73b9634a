//! A record written out as named data, between its struct and TOML, JSON or SQL.

use crate::text::quoted;
use ecow::EcoString;
use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::value::RawValue;
use std::{fmt, ops::Range};

#[derive(Clone, Debug)]
pub enum Datum {
    Text(EcoString),
    /// As it is spelt, so that it never passes through a float.
    Number(EcoString),
    Table(Form),
    List(Vec<Datum>),
}

#[derive(Clone, Debug, Default)]
pub struct Form {
    data: Vec<(EcoString, Datum, Range<usize>)>,
}

/// What is wrong with a form.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Flaw {
    message: String,
    /// Where in the text that the form was read from.
    pub place: Option<Range<usize>>,
}

impl Flaw {
    pub fn new(message: impl fmt::Display) -> Self {
        Self { message: message.to_string(), place: None }
    }
}

impl Form {
    pub fn push(&mut self, name: impl Into<EcoString>, datum: Datum) {
        self.push_at(name, datum, 0..0);
    }

    pub fn push_at(&mut self, name: impl Into<EcoString>, datum: Datum, place: Range<usize>) {
        self.data.push((name.into(), datum, place));
    }

    pub fn remove(&mut self, name: &str) {
        self.data.retain(|(own, ..)| own != name);
    }

    pub fn has(&self, name: &str) -> bool {
        self.data.iter().any(|(own, ..)| own == name)
    }

    pub fn len(&self) -> usize {
        self.data.len()
    }

    pub fn data(&self) -> impl Iterator<Item = (&EcoString, &Datum)> {
        self.data.iter().map(|(name, datum, _)| (name, datum))
    }

    /// Takes a datum out and reads it. A flaw in it gets its place.
    pub fn take<T>(
        &mut self,
        name: &str,
        read: impl FnOnce(Datum) -> Result<T, Flaw>,
    ) -> Result<Option<T>, Flaw> {
        let Some(index) = self.data.iter().position(|(own, ..)| own == name) else {
            return Ok(None);
        };
        let (_, datum, place) = self.data.swap_remove(index);
        match read(datum) {
            Ok(value) => Ok(Some(value)),
            Err(flaw) => Err(Flaw { place: flaw.place.or(Some(place)), ..flaw }),
        }
    }

    /// Refuses whatever has not been taken, which a save would otherwise drop.
    pub fn finish(self) -> Result<(), Flaw> {
        match self.data.into_iter().next() {
            Some((name, _, place)) => {
                Err(Flaw { message: format!("unknown key {}", quoted(&name)), place: Some(place) })
            }
            None => Ok(()),
        }
    }

    /// Reads a JSON object. A null is no datum.
    pub fn from_json(json: &str) -> serde_json::Result<Self> {
        let fields: indexmap::IndexMap<EcoString, &RawValue, foldhash::fast::RandomState> =
            serde_json::from_str(json)?;
        let mut form = Self::default();
        for (name, value) in fields {
            if value.get() != "null" {
                form.push(name, Datum::from_json(value.get())?);
            }
        }
        Ok(form)
    }
}

impl Datum {
    fn from_json(json: &str) -> serde_json::Result<Self> {
        Ok(match json.as_bytes().first() {
            Some(b'"') => Self::Text(serde_json::from_str(json)?),
            Some(b'{') => Self::Table(Form::from_json(json)?),
            Some(b'[') => {
                let items: Vec<&RawValue> = serde_json::from_str(json)?;
                let items = items.into_iter().map(|item| Self::from_json(item.get()));
                Self::List(items.collect::<Result<_, _>>()?)
            }
            _ => Self::Number(json.into()),
        })
    }

    /// The number, if it can be written bare. Cents are written as text, so never as a float.
    pub fn integer(&self) -> Option<i64> {
        if let Self::Number(digits) = self { digits.parse().ok() } else { None }
    }

    pub fn text(&self) -> Result<&EcoString, Flaw> {
        match self {
            Self::Text(text) | Self::Number(text) => Ok(text),
            _ => Err(Flaw::new("expected text in quotes, or a number")),
        }
    }

    pub fn into_table(self) -> Result<Form, Flaw> {
        if let Self::Table(form) = self { Ok(form) } else { Err(Flaw::new("expected a table")) }
    }

    pub fn into_list(self) -> Result<Vec<Self>, Flaw> {
        if let Self::List(items) = self { Ok(items) } else { Err(Flaw::new("expected a list")) }
    }
}

impl Serialize for Form {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(self.len()))?;
        for (name, datum) in self.data() {
            map.serialize_entry(name, datum)?;
        }
        map.end()
    }
}

impl<'de> serde::Deserialize<'de> for Form {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = Box::<RawValue>::deserialize(deserializer)?;
        Self::from_json(json.get()).map_err(serde::de::Error::custom)
    }
}

impl Serialize for Datum {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (self, self.integer()) {
            (_, Some(integer)) => serializer.serialize_i64(integer),
            (Self::Text(text) | Self::Number(text), _) => serializer.serialize_str(text),
            (Self::Table(form), _) => form.serialize(serializer),
            (Self::List(items), _) => items.serialize(serializer),
        }
    }
}
