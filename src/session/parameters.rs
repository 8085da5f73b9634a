//! A command's parameters, each declared once with its type.
//!
//! Tuples and vectors of parameters are parameters too, so a group can be shared between commands
//! or made from a table, and `map` turns a group's values into a struct.

use super::{Argument, Completion};
use crate::domain::lot::Currency;
use crate::error::{Error, Result};
use crate::lang::value::Value;
use crate::lang::{Arguments, Param, Presence};
use crate::text::source::Span;
use std::marker::PhantomData;

pub trait Parameters: Send + Sync + 'static {
    /// What the command's body is given for them.
    type Values;

    fn declare(&self, declared: &mut Vec<(Param, Completion)>);

    /// Reads as many parameters as `declare` adds.
    fn read(&self, reading: &mut ArgumentReader) -> Result<Self::Values>;

    fn map<T>(
        self,
        make: impl Fn(Self::Values) -> T + Send + Sync + 'static,
    ) -> impl Parameters<Values = T>
    where
        Self: Sized,
    {
        Mapped(self, move |values, _| make(values))
    }

    /// For a value that an error may have to point at.
    fn located(self) -> impl Parameters<Values = Located<Self::Values>>
    where
        Self: Sized,
    {
        Mapped(self, |value, span| Located { value, span })
    }

    /// For a vector of parameters whose types differ.
    fn boxed(self) -> Box<dyn Parameters<Values = Self::Values>>
    where
        Self: Sized,
    {
        Box::new(self)
    }
}

/// A call's arguments, as they are read in the order of the parameters.
pub struct ArgumentReader<'a> {
    arguments: &'a Arguments<'a>,
    param: usize,
    /// Of the latest argument read.
    span: Option<Span>,
    /// The currency of each amount read so far that names one, with the place of that amount.
    pub(super) currencies: Vec<(Currency, Span)>,
}

impl<'a> ArgumentReader<'a> {
    pub(super) fn new(arguments: &'a Arguments<'a>) -> Self {
        Self { arguments, param: 0, span: None, currencies: Vec::new() }
    }

    pub(super) fn after_the_first(arguments: &'a Arguments<'a>) -> Self {
        Self { arguments, param: 1, span: None, currencies: Vec::new() }
    }

    fn next<T: Argument>(&mut self) -> impl Iterator<Item = Result<T>> {
        self.param += 1;
        self.arguments.of(self.param - 1).map(|(value, span)| {
            self.span = Some(span);
            if let Some(currency) = T::currency(value) {
                self.currencies.push((currency, span));
            }
            T::from_value(value).map_err(|error| error.at(span))
        })
    }
}

/// A value, and where it was given, if it was.
pub struct Located<T> {
    pub value: T,
    span: Option<Span>,
}

impl<T> Located<T> {
    /// Where it was given, without the value.
    pub fn place(&self) -> Located<()> {
        Located { value: (), span: self.span }
    }

    pub fn span(&self) -> Option<Span> {
        self.span
    }

    /// For putting arguments in the order in which they were written.
    pub fn offset(&self) -> Option<usize> {
        self.span.map(|span| span.range().start)
    }

    pub fn is_given(&self) -> bool {
        self.span.is_some()
    }

    /// Makes an error point at the argument.
    pub fn blame(&self, error: impl Into<Error>) -> Error {
        match self.span {
            Some(span) => error.into().at(span),
            None => error.into(),
        }
    }
}

impl<T> Located<Option<T>> {
    pub fn transpose(self) -> Option<Located<T>> {
        Some(Located { value: self.value?, span: self.span })
    }
}

impl<T> std::ops::Deref for Located<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

pub fn required<T: Argument>(name: &'static str) -> impl Parameters<Values = T> {
    let read = |reading: &mut ArgumentReader| {
        reading.next::<T>().next().unwrap_or_else(|| Err(Error::new("an argument is missing")))
    };
    Parameter { name, presence: Presence::Required, read, argument: PhantomData::<fn() -> T> }
}

pub fn optional<T: Argument>(name: &'static str) -> impl Parameters<Values = Option<T>> {
    at_most_one(name, Presence::Optional)
}

/// All the remaining arguments. `at_least` is 0 or 1.
pub fn rest<T: Argument>(name: &'static str, at_least: usize) -> impl Parameters<Values = Vec<T>> {
    many(name, Presence::Rest(at_least))
}

/// `--name VALUE`.
pub fn flag<T: Argument>(
    name: &'static str,
    value: &'static str,
) -> impl Parameters<Values = Option<T>> {
    at_most_one(name, Presence::Flag(value))
}

/// `--name VALUE`, any number of times.
pub fn repeated<T: Argument>(
    name: &'static str,
    value: &'static str,
) -> impl Parameters<Values = Vec<T>> {
    many(name, Presence::RepeatedFlag(value))
}

/// Like `rest`, with the place of each.
pub fn rest_located<T: Argument>(
    name: &'static str,
    at_least: usize,
) -> impl Parameters<Values = Vec<Located<T>>> {
    many_located(name, Presence::Rest(at_least))
}

/// Like `repeated`, with the place of each.
pub fn repeated_located<T: Argument>(
    name: &'static str,
    value: &'static str,
) -> impl Parameters<Values = Vec<Located<T>>> {
    many_located(name, Presence::RepeatedFlag(value))
}

/// `--name` alone.
pub fn switch(name: &'static str) -> impl Parameters<Values = bool> {
    at_most_one::<Value>(name, Presence::Switch).map(|given| given.is_some())
}

/// Many flags of which a call has few. It gives the values of those that were given, in the order of
/// `flags`, and spends nothing on the others. Each member must declare one parameter.
pub fn those_given<P, V>(flags: Vec<P>) -> impl Parameters<Values = Vec<V>>
where
    P: Parameters<Values = Option<V>>,
{
    assert!(flags.len() <= u64::BITS as usize);
    ThoseGiven(flags)
}

struct ThoseGiven<P>(Vec<P>);

impl<P: Parameters<Values = Option<V>>, V> Parameters for ThoseGiven<P> {
    type Values = Vec<V>;

    fn declare(&self, declared: &mut Vec<(Param, Completion)>) {
        self.0.declare(declared);
    }

    fn read(&self, reading: &mut ArgumentReader) -> Result<Vec<V>> {
        let own = reading.param..reading.param + self.0.len();
        let params = reading.arguments.params().filter(|param| own.contains(param));
        let mut given = params.fold(0u64, |given, param| given | 1 << (param - own.start));
        let mut values = Vec::with_capacity(given.count_ones() as usize);
        while given != 0 {
            let index = given.trailing_zeros() as usize;
            reading.param = own.start + index;
            values.extend(self.0[index].read(reading)?);
            given &= given - 1;
        }
        reading.param = own.end;
        Ok(values)
    }
}

fn at_most_one<T: Argument>(
    name: &'static str,
    presence: Presence,
) -> impl Parameters<Values = Option<T>> {
    let read = |reading: &mut ArgumentReader| reading.next::<T>().next().transpose();
    Parameter { name, presence, read, argument: PhantomData::<fn() -> T> }
}

fn many<T: Argument>(name: &'static str, presence: Presence) -> impl Parameters<Values = Vec<T>> {
    let read = |reading: &mut ArgumentReader| reading.next::<T>().collect();
    Parameter { name, presence, read, argument: PhantomData::<fn() -> T> }
}

fn many_located<T: Argument>(
    name: &'static str,
    presence: Presence,
) -> impl Parameters<Values = Vec<Located<T>>> {
    let read = |reading: &mut ArgumentReader| {
        let spans = reading.arguments.of(reading.param).map(|(_, span)| Some(span));
        let located = |(value, span): (Result<T>, _)| Ok(Located { value: value?, span });
        reading.next::<T>().zip(spans).map(located).collect()
    };
    Parameter { name, presence, read, argument: PhantomData::<fn() -> T> }
}

struct Parameter<T, Read> {
    name: &'static str,
    presence: Presence,
    read: Read,
    argument: PhantomData<fn() -> T>,
}

impl<T: Argument, V, Read: Fn(&mut ArgumentReader) -> Result<V> + Send + Sync + 'static> Parameters
    for Parameter<T, Read>
{
    type Values = V;

    fn declare(&self, declared: &mut Vec<(Param, Completion)>) {
        let check = |value: &Value| T::from_value(value).map(drop);
        let param =
            Param { name: self.name, presence: self.presence, expecting: T::EXPECTING, check };
        declared.push((param, T::COMPLETION));
    }

    fn read(&self, reading: &mut ArgumentReader) -> Result<V> {
        (self.read)(reading)
    }
}

impl<P: Parameters> Parameters for std::sync::Arc<P> {
    type Values = P::Values;

    fn declare(&self, declared: &mut Vec<(Param, Completion)>) {
        P::declare(self, declared);
    }

    #[inline(always)]
    fn read(&self, reading: &mut ArgumentReader) -> Result<Self::Values> {
        P::read(self, reading)
    }
}

struct Mapped<P, Make>(P, Make);

impl<P: Parameters, T, Make> Parameters for Mapped<P, Make>
where
    Make: Fn(P::Values, Option<Span>) -> T + Send + Sync + 'static,
{
    type Values = T;

    fn declare(&self, declared: &mut Vec<(Param, Completion)>) {
        self.0.declare(declared);
    }

    fn read(&self, reading: &mut ArgumentReader) -> Result<T> {
        let earlier = reading.span.take();
        let values = self.0.read(reading)?;
        let span = reading.span;
        reading.span = span.or(earlier);
        Ok(self.1(values, span))
    }
}

impl<V: 'static> Parameters for Box<dyn Parameters<Values = V>> {
    type Values = V;

    fn declare(&self, declared: &mut Vec<(Param, Completion)>) {
        (**self).declare(declared);
    }

    fn read(&self, reading: &mut ArgumentReader) -> Result<V> {
        (**self).read(reading)
    }
}

impl<P: Parameters> Parameters for Vec<P> {
    type Values = Vec<P::Values>;

    fn declare(&self, declared: &mut Vec<(Param, Completion)>) {
        for each in self {
            each.declare(declared);
        }
    }

    fn read(&self, reading: &mut ArgumentReader) -> Result<Self::Values> {
        self.iter().map(|each| each.read(reading)).collect()
    }
}

impl Parameters for () {
    type Values = ();

    fn declare(&self, _: &mut Vec<(Param, Completion)>) {}

    fn read(&self, _: &mut ArgumentReader) -> Result<()> {
        Ok(())
    }
}

macro_rules! tuples {
    ($(($($each:ident $index:tt),*))*) => {$(
        impl<$($each: Parameters),*> Parameters for ($($each,)*) {
            type Values = ($($each::Values,)*);

            fn declare(&self, declared: &mut Vec<(Param, Completion)>) {
                $(self.$index.declare(declared);)*
            }

            fn read(&self, reading: &mut ArgumentReader) -> Result<Self::Values> {
                Ok(($(self.$index.read(reading)?,)*))
            }
        }
    )*};
}

tuples! {
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7)
}
