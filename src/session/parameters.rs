//! A command's parameters, each declared once with its type.
//!
//! Tuples and vectors of parameters are parameters too. So a group can be shared between commands,
//! or built from a table. `map` turns a group's values into a struct.

use super::{Argument, Completion};
use crate::domain::lot::Currency;
use crate::error::{Error, Result};
use crate::lang::value::Value;
use crate::lang::{Arguments, Param, Presence};
use crate::text::source::Span;
use std::marker::PhantomData;

pub trait Parameters: Send + Sync + 'static {
    /// The values that the command's body receives for these parameters.
    type Values;

    fn declare(&self, declared: &mut Vec<(Param, Completion)>);

    /// Reads the values. This must read exactly as many parameters as `declare` adds.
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

    /// Adds the argument's position in the source to its value, so that an error can point at it.
    fn located(self) -> impl Parameters<Values = Located<Self::Values>>
    where
        Self: Sized,
    {
        Mapped(self, |value, span| Located { value, span })
    }

    /// Erases the type, so that parameters of different types can share a vector.
    fn boxed(self) -> Box<dyn Parameters<Values = Self::Values>>
    where
        Self: Sized,
    {
        Box::new(self)
    }
}

/// Reads a call's arguments in the order of the command's parameters.
pub struct ArgumentReader<'a> {
    arguments: &'a Arguments<'a>,
    param: usize,
    /// The span of the argument that was read last.
    span: Option<Span>,
    /// The currencies named by the amounts read so far, each with the span of its amount.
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

/// A value with the span of its argument. There is no span if the argument was left out.
pub struct Located<T> {
    pub value: T,
    span: Option<Span>,
}

impl<T> Located<T> {
    /// The argument's position, without its value.
    pub fn place(&self) -> Located<()> {
        Located { value: (), span: self.span }
    }

    pub fn span(&self) -> Option<Span> {
        self.span
    }

    /// The argument's offset in the source, for sorting arguments in the order they were written.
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

/// Like `rest`, with the position of each argument.
pub fn rest_located<T: Argument>(
    name: &'static str,
    at_least: usize,
) -> impl Parameters<Values = Vec<Located<T>>> {
    many_located(name, Presence::Rest(at_least))
}

/// Like `repeated`, with the position of each argument.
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

/// A large group of flags, of which a call usually has few. The body receives the values of the
/// flags that were given, in the order of `flags`. No time is spent on the other flags. Each member
/// of `flags` must declare exactly one parameter.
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
