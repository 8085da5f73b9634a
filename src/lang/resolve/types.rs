//! Types, which say what is known about a value before the run.
//!
//! A type is represented by a sample value, so a stage that works on tables can work on types too.

use super::samples;
use crate::lang::syntax::ast::Literal;
use crate::lang::value::{Value, order};
use ecow::EcoString;
use indexmap::IndexMap;
use std::mem::discriminant;

#[derive(Clone, Default)]
pub enum Type {
    #[default]
    Any,
    /// The value of this environment variable.
    Environment(EcoString),
    /// A value like this sample. A sample list has one item, and a sample record has every field
    /// that the value may have. A part of unknown type is `Nothing`.
    Like(Value),
    /// Like `Like`, but the sample is only a guess. It is used for suggestions, never for errors.
    Roughly(Value),
}

impl Type {
    pub const NUMBER: Self = Self::Like(Value::Int(1));
    pub const BOOLEAN: Self = Self::Like(Value::Bool(true));

    pub fn of_literal(literal: Literal) -> Self {
        match literal {
            Literal::Int(_) | Literal::Decimal(_) => Self::NUMBER,
            // Text that starts with a figure may be equal to a number or a date.
            Literal::Text(text) if order::starts_with_figure(text) => Self::Any,
            Literal::Text(_) => Self::Like(samples::text()),
            Literal::Date(_) => Self::Like(samples::date()),
            _ => Self::Like(literal.value()),
        }
    }

    /// The sample if the type is certain, and otherwise `Nothing`.
    pub fn sample(&self) -> &Value {
        if let Self::Like(sample) = self { sample } else { &Value::Nothing }
    }

    pub fn guess(&self) -> &Value {
        if let Self::Roughly(sample) = self { sample } else { self.sample() }
    }

    /// A type with another sample, which is a guess if this type is a guess.
    pub fn with(&self, sample: Value) -> Self {
        if let Self::Roughly(_) = self { Self::Roughly(sample) } else { Self::Like(sample) }
    }

    pub fn list_of(item: Value) -> Self {
        if item.is_nothing() {
            Self::Any
        } else {
            Self::Like(Value::list([item]).unwrap_or_default())
        }
    }

    pub fn item(&self) -> Self {
        self.with(self.guess().items().first().cloned().unwrap_or_default())
    }

    /// The names of a record's fields, or of a table's columns.
    pub fn columns(&self) -> Vec<EcoString> {
        match self.guess().items().first().unwrap_or(self.guess()) {
            Value::Record(row) => row.columns().to_vec(),
            _ => Vec::new(),
        }
    }
}

/// One sample that stands for all of `samples`. Any part in which their types differ is `Nothing`.
pub fn either(samples: &[&Value]) -> Value {
    let Some(&first) = samples.first() else { return Value::Nothing };
    if samples.iter().any(|other| discriminant(*other) != discriminant(first)) {
        return Value::Nothing;
    }
    match first {
        Value::List(_) => {
            let items: Vec<_> = samples
                .iter()
                .map(|list| list.items().first().unwrap_or(&Value::Nothing))
                .collect();
            Type::list_of(either(&items)).sample().clone()
        }
        Value::Record(_) => {
            let mut fields =
                IndexMap::<&EcoString, Vec<&Value>, foldhash::fast::RandomState>::default();
            for sample in samples {
                let Value::Record(record) = sample else { continue };
                record
                    .fields()
                    .for_each(|(name, value)| fields.entry(name).or_default().push(value));
            }
            Value::record(fields.iter().map(|(&name, values)| (name.clone(), either(values))))
                .unwrap_or_default()
        }
        _ => first.clone(),
    }
}
