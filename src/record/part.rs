//! The types that a record's fields can have.

use super::{Datum, Facts, Flaw, Form, Id, Merger, Versions};
use ecow::{EcoString, eco_format};
use std::{fmt::Display, str::FromStr};

/// What a column holds, for a store that has types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Text,
    Integer,
    Money,
    Date,
    Words,
    Nested,
}

pub struct Column {
    pub name: &'static str,
    #[cfg_attr(not(feature = "postgres"), expect(dead_code))]
    pub shape: Shape,
}

/// A field of a record. It may be stored in several columns.
pub trait Part: Clone + PartialEq {
    fn columns(name: &'static str, columns: &mut Vec<Column>);

    fn write(&self, name: &'static str, form: &mut Form);

    fn read(name: &'static str, form: &mut Form) -> Result<Self, Flaw>;

    fn facts(&self, name: &'static str, facts: &mut Facts);

    fn merge(name: &'static str, versions: Versions<&Self>, merger: &mut Merger) -> Self;
}

/// A value that is stored as its text. It is a `Part` that must be there, and its `Option` one
/// that may be left out.
pub trait Scalar: Clone + PartialEq + Display + FromStr<Err: Display> {
    const SHAPE: Shape = Shape::Text;

    fn datum(&self) -> Datum {
        let text = eco_format!("{self}");
        if is_numeric(Self::SHAPE) { Datum::Number(text) } else { Datum::Text(text) }
    }

    fn from_datum(datum: Datum) -> Result<Self, Flaw> {
        match &datum {
            // TOML lets digits be grouped.
            Datum::Number(digits) if is_numeric(Self::SHAPE) && digits.contains('_') => {
                digits.replace("_", "").parse().map_err(Flaw::new)
            }
            _ => datum.text()?.parse().map_err(Flaw::new),
        }
    }
}

fn is_numeric(shape: Shape) -> bool {
    matches!(shape, Shape::Integer | Shape::Money)
}

impl Scalar for EcoString {}

impl Scalar for Id {}

impl Scalar for i64 {
    const SHAPE: Shape = Shape::Integer;
}

impl<T: Scalar> Part for T {
    fn columns(name: &'static str, columns: &mut Vec<Column>) {
        columns.push(Column { name, shape: T::SHAPE });
    }

    fn write(&self, name: &'static str, form: &mut Form) {
        form.push(name, self.datum());
    }

    fn read(name: &'static str, form: &mut Form) -> Result<Self, Flaw> {
        form.take(name, T::from_datum)?.ok_or_else(|| Flaw::new(format!("`{name}` is missing")))
    }

    fn facts(&self, name: &'static str, facts: &mut Facts) {
        facts.push(name, eco_format!("{self}"));
    }

    fn merge(name: &'static str, versions: Versions<&Self>, merger: &mut Merger) -> Self {
        merger.pick(name, versions, |value| Some(value.to_string())).clone()
    }
}

impl<T: Scalar> Part for Option<T> {
    fn columns(name: &'static str, columns: &mut Vec<Column>) {
        T::columns(name, columns);
    }

    fn write(&self, name: &'static str, form: &mut Form) {
        if let Some(value) = self {
            value.write(name, form);
        }
    }

    fn read(name: &'static str, form: &mut Form) -> Result<Self, Flaw> {
        form.take(name, T::from_datum)
    }

    fn facts(&self, name: &'static str, facts: &mut Facts) {
        if let Some(value) = self {
            value.facts(name, facts);
        }
    }

    fn merge(name: &'static str, versions: Versions<&Self>, merger: &mut Merger) -> Self {
        merger.pick(name, versions, |value| value.as_ref().map(T::to_string)).clone()
    }
}

/// A field that is stored, but is only the program's business, and so is never shown.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Unshown<T>(pub T);

impl<T: Part> Part for Unshown<T> {
    fn columns(name: &'static str, columns: &mut Vec<Column>) {
        T::columns(name, columns);
    }

    fn write(&self, name: &'static str, form: &mut Form) {
        self.0.write(name, form);
    }

    fn read(name: &'static str, form: &mut Form) -> Result<Self, Flaw> {
        T::read(name, form).map(Self)
    }

    fn facts(&self, _: &'static str, _: &mut Facts) {}

    /// Nobody could settle a clash that they cannot see.
    fn merge(_: &'static str, versions: Versions<&Self>, _: &mut Merger) -> Self {
        if versions.theirs == versions.base {
            versions.ours.clone()
        } else {
            versions.theirs.clone()
        }
    }
}

/// A list of words that changes as a whole.
impl<T: Scalar> Part for Vec<T> {
    fn columns(name: &'static str, columns: &mut Vec<Column>) {
        columns.push(Column { name, shape: Shape::Words });
    }

    fn write(&self, name: &'static str, form: &mut Form) {
        form.push(name, Datum::List(self.iter().map(T::datum).collect()));
    }

    fn read(name: &'static str, form: &mut Form) -> Result<Self, Flaw> {
        let read = |list: Datum| list.into_list()?.into_iter().map(T::from_datum).collect();
        Ok(form.take(name, read)?.unwrap_or_default())
    }

    fn facts(&self, name: &'static str, facts: &mut Facts) {
        facts.push(name, words(self).into());
    }

    fn merge(name: &'static str, versions: Versions<&Self>, merger: &mut Merger) -> Self {
        merger.pick(name, versions, |list| Some(words(list))).clone()
    }
}

fn words(list: &[impl Display]) -> String {
    list.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}

/// Makes `Option<Box<$record>>` a `Part` whose fields are stored among those of its owner, and
/// are there together or not at all. `$merge` is its `Part::merge`.
macro_rules! group {
    ($record:ty, $merge:expr) => {
        const _: () = {
            use $crate::record::{Column, Facts, Fields, Flaw, Form, Merger, Part, Versions};

            impl Part for Option<Box<$record>> {
                fn columns(_: &'static str, columns: &mut Vec<Column>) {
                    <$record as Fields>::columns(columns);
                }

                fn write(&self, _: &'static str, form: &mut Form) {
                    if let Some(record) = self {
                        Fields::write(&**record, form);
                    }
                }

                fn read(_: &'static str, form: &mut Form) -> Result<Self, Flaw> {
                    static COLUMNS: std::sync::LazyLock<Vec<Column>> =
                        std::sync::LazyLock::new(<$record>::all_columns);
                    if !COLUMNS.iter().any(|column| form.has(column.name)) {
                        return Ok(None);
                    }
                    Ok(Some(Box::new(Fields::read(form)?)))
                }

                fn facts(&self, _: &'static str, facts: &mut Facts) {
                    if let Some(record) = self {
                        Fields::facts(&**record, facts);
                    }
                }

                fn merge(_: &'static str, versions: Versions<&Self>, merger: &mut Merger) -> Self {
                    $merge(versions.map(Option::as_deref), merger).map(Box::new)
                }
            }
        };
    };
}
pub(crate) use group;
