//! Serde helpers that store values in the form in which people type them.

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, DeserializeSeed, IntoDeserializer, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serializer};
use std::fmt::{self, Display};
use std::{marker::PhantomData, str::FromStr};

/// Implements serde for a type through its `Display` and `FromStr`.
macro_rules! as_text {
    ($($type:ty),*) => {$(
        $crate::domain::stored::as_text!(@with $type, serialize_text, parse_text);
    )*};
    (@with $type:ty, $write:ident, $read:ident) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                $crate::domain::stored::$write(self, serializer)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $crate::domain::stored::$read(deserializer)
            }
        }
    };
}
pub(crate) use as_text;

/// Like `as_text`, but a whole number is stored as an integer. An amount with cents is stored as
/// text, so that it never becomes a float.
macro_rules! as_number {
    ($($type:ty),*) => {$(
        $crate::domain::stored::as_text!(@with $type, serialize_number, parse_number);
    )*};
}
pub(crate) use as_number;

pub fn serialize_text<S: Serializer>(value: &impl Display, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(&ecow::eco_format!("{value}"))
}

pub fn serialize_number<S: Serializer>(value: &impl Display, to: S) -> Result<S::Ok, S::Error> {
    let digits = ecow::eco_format!("{value}");
    match digits.parse() {
        Ok(integer) => to.serialize_i64(integer),
        Err(_) => to.serialize_str(&digits),
    }
}

pub fn parse_text<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(
    from: D,
) -> Result<T, D::Error> {
    from.deserialize_any(Spelling(str::parse))
}

/// Like `parse_text`, but ignores underscores, since TOML lets digits be grouped as in `8_990`.
pub fn parse_number<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(
    from: D,
) -> Result<T, D::Error> {
    from.deserialize_any(Spelling(|digits: &str| match digits.contains('_') {
        true => digits.replace('_', "").parse(),
        false => digits.parse(),
    }))
}

struct Spelling<T, E>(fn(&str) -> Result<T, E>);

impl<T, Refusal: Display> Visitor<'_> for Spelling<T, Refusal> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("text in quotes, or a number")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        self.0(text).map_err(E::custom)
    }

    fn visit_i64<E: de::Error>(self, integer: i64) -> Result<T, E> {
        self.visit_str(itoa::Buffer::new().format(integer))
    }

    fn visit_u64<E: de::Error>(self, integer: u64) -> Result<T, E> {
        self.visit_str(itoa::Buffer::new().format(integer))
    }
}

/// Deserializes `T` through `FromStr`, for places where `deserialize_with` cannot be written, such
/// as the values of a map.
#[derive(Deserialize)]
pub struct ViaFromStr<T: FromStr<Err: Display>>(#[serde(deserialize_with = "parse_text")] pub T);

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The stored keys of a struct. The struct must derive `Deserialize` and have no flattened field.
pub fn keys<'de, T: Deserialize<'de>>() -> &'static [&'static str] {
    let mut keys: &[&str] = &[];
    let _ = T::deserialize(KeyFinder(&mut keys));
    keys
}

struct KeyFinder<'a>(&'a mut &'static [&'static str]);

#[derive(Debug, thiserror::Error)]
#[error("only the keys were wanted")]
struct Stop;

impl de::Error for Stop {
    fn custom<T>(_: T) -> Self {
        Self
    }
}

impl<'de> Deserializer<'de> for KeyFinder<'_> {
    type Error = Stop;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
        Err(Stop)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        keys: &'static [&'static str],
        _: V,
    ) -> Result<V::Value, Self::Error> {
        *self.0 = keys;
        Err(Stop)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

/// Reads an optional flattened struct, giving `None` only if all of its keys are absent. A plain
/// flattened `Option` also gives `None` when one value is bad, which would lose the whole struct.
pub fn if_any_key<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    from: D,
) -> Result<Option<T>, D::Error> {
    from.deserialize_struct("", keys::<T>(), IfAnyKey(PhantomData))
}

struct IfAnyKey<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for IfAnyKey<T> {
    type Value = Option<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a table")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut rest: A) -> Result<Option<T>, A::Error> {
        let Some(first) = rest.next_key()? else { return Ok(None) };
        T::deserialize(MapAccessDeserializer::new(Peeked { first: Some(first), rest })).map(Some)
    }
}

struct Peeked<A> {
    first: Option<ecow::EcoString>,
    rest: A,
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Peeked<A> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, A::Error> {
        match self.first.take() {
            Some(key) => seed.deserialize(key.as_str().into_deserializer()).map(Some),
            None => self.rest.next_key_seed(seed),
        }
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        self.rest.next_value_seed(seed)
    }
}
