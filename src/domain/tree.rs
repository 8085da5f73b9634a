//! A record as plain nested data, from which the TOML file and the history are both written.

use ecow::EcoString;
use serde::Serialize;
use serde::ser::{self, Impossible};

#[derive(Debug)]
pub enum Tree {
    Absent,
    Text(EcoString),
    Integer(i64),
    List(Vec<Tree>),
    /// The fields in their declared order, without those that are absent.
    Table(Vec<(EcoString, Tree)>),
}

impl Tree {
    pub fn of(record: &impl Serialize) -> Self {
        record.serialize(Builder).expect("records are made of text, integers, lists and tables")
    }

    /// The fields of a table. Any other kind of tree has no fields.
    pub fn into_fields(self) -> Vec<(EcoString, Self)> {
        if let Self::Table(fields) = self { fields } else { Vec::new() }
    }

    /// The text of a `Text`, or the digits of an `Integer`.
    pub fn into_text(self) -> Option<EcoString> {
        match self {
            Self::Text(text) => Some(text),
            Self::Integer(integer) => Some(itoa::Buffer::new().format(integer).into()),
            _ => None,
        }
    }
}

type TreeError = std::fmt::Error;
type Built = Result<Tree, TreeError>;
type Never = Impossible<Tree, TreeError>;

struct Builder;

struct ListBuilder(Vec<Tree>);

struct BranchBuilder {
    fields: Vec<(EcoString, Tree)>,
    /// The key whose value comes next.
    key: EcoString,
}

macro_rules! integers {
    ($($method:ident($type:ty))*) => {$(
        fn $method(self, integer: $type) -> Built {
            i64::try_from(integer).map(Tree::Integer).map_err(ser::Error::custom)
        }
    )*};
}

macro_rules! unsupported {
    ($($method:ident($($type:ty),*) -> $result:ty;)*) => {$(
        fn $method(self, $(_: $type),*) -> Result<$result, TreeError> {
            Err(std::fmt::Error)
        }
    )*};
}

impl ser::Serializer for Builder {
    type Ok = Tree;
    type Error = TreeError;
    type SerializeSeq = ListBuilder;
    type SerializeMap = BranchBuilder;
    type SerializeStruct = BranchBuilder;
    type SerializeTuple = Never;
    type SerializeTupleStruct = Never;
    type SerializeTupleVariant = Never;
    type SerializeStructVariant = Never;

    integers! {
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64)
    }

    unsupported! {
        serialize_bool(bool) -> Tree;
        serialize_f32(f32) -> Tree;
        serialize_f64(f64) -> Tree;
        serialize_char(char) -> Tree;
        serialize_bytes(&[u8]) -> Tree;
        serialize_unit() -> Tree;
        serialize_unit_struct(&str) -> Tree;
        serialize_tuple(usize) -> Never;
        serialize_tuple_struct(&str, usize) -> Never;
        serialize_tuple_variant(&str, u32, &str, usize) -> Never;
        serialize_struct_variant(&str, u32, &str, usize) -> Never;
    }

    fn serialize_str(self, text: &str) -> Built {
        Ok(Tree::Text(text.into()))
    }

    fn serialize_none(self) -> Built {
        Ok(Tree::Absent)
    }

    fn serialize_some<T: ?Sized + Serialize>(self, value: &T) -> Built {
        value.serialize(self)
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &str) -> Built {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: ?Sized + Serialize>(self, _: &str, value: &T) -> Built {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: ?Sized>(self, _: &str, _: u32, _: &str, _: &T) -> Built {
        Err(std::fmt::Error)
    }

    fn serialize_seq(self, length: Option<usize>) -> Result<ListBuilder, TreeError> {
        Ok(ListBuilder(Vec::with_capacity(length.unwrap_or(0))))
    }

    fn serialize_map(self, length: Option<usize>) -> Result<BranchBuilder, TreeError> {
        let fields = Vec::with_capacity(length.unwrap_or(16));
        Ok(BranchBuilder { fields, key: EcoString::new() })
    }

    fn serialize_struct(self, _: &str, length: usize) -> Result<BranchBuilder, TreeError> {
        self.serialize_map(Some(length))
    }
}

impl ser::SerializeSeq for ListBuilder {
    type Ok = Tree;
    type Error = TreeError;

    fn serialize_element<T: ?Sized + Serialize>(&mut self, item: &T) -> Result<(), TreeError> {
        item.serialize(Builder).map(|item| self.0.push(item))
    }

    fn end(self) -> Built {
        Ok(Tree::List(self.0))
    }
}

impl ser::SerializeMap for BranchBuilder {
    type Ok = Tree;
    type Error = TreeError;

    fn serialize_key<T: ?Sized + Serialize>(&mut self, key: &T) -> Result<(), TreeError> {
        self.key = key.serialize(Builder)?.into_text().ok_or(std::fmt::Error)?;
        Ok(())
    }

    fn serialize_value<T: ?Sized + Serialize>(&mut self, value: &T) -> Result<(), TreeError> {
        match value.serialize(Builder)? {
            Tree::Absent => {}
            value => self.fields.push((std::mem::take(&mut self.key), value)),
        }
        Ok(())
    }

    fn end(self) -> Built {
        Ok(Tree::Table(self.fields))
    }
}

impl ser::SerializeStruct for BranchBuilder {
    type Ok = Tree;
    type Error = TreeError;

    fn serialize_field<T: ?Sized + Serialize>(
        &mut self,
        key: &str,
        value: &T,
    ) -> Result<(), TreeError> {
        ser::SerializeMap::serialize_entry(self, key, value)
    }

    fn end(self) -> Built {
        Ok(Tree::Table(self.fields))
    }
}
