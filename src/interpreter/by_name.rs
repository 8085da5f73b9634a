//! Declaring parameters one by one, and reading their arguments by name.

use super::{Argument, Command, Interpreter};
use crate::error::{Error, Result};
use crate::language::value::Value;
use crate::language::{Arguments, Param, Presence};
use std::rc::Rc;

impl Command {
    pub fn param<T: Argument>(mut self, name: &'static str, presence: Presence) -> Self {
        let check = |value: &Value| T::from_value(value).map(drop);
        self.signature_mut().params.push(Param { name, presence, expecting: T::EXPECTING, check });
        self.completions.push(T::COMPLETION);
        self
    }

    pub fn required<T: Argument>(self, name: &'static str) -> Self {
        self.param::<T>(name, Presence::Required)
    }

    pub fn optional<T: Argument>(self, name: &'static str) -> Self {
        self.param::<T>(name, Presence::Optional)
    }

    pub fn rest<T: Argument>(self, name: &'static str, at_least: usize) -> Self {
        self.param::<T>(name, Presence::Rest(at_least))
    }

    pub fn flag<T: Argument>(self, name: &'static str, value: &'static str) -> Self {
        self.param::<T>(name, Presence::Flag(value))
    }

    pub fn switch(self, name: &'static str) -> Self {
        self.param::<Value>(name, Presence::Switch)
    }

    pub fn run<T: Into<Value>>(
        mut self,
        body: impl Fn(&mut Interpreter, &Args) -> Result<T> + 'static,
    ) -> Self {
        let params = self.params.clone();
        self.action = Some(Rc::new(move |oddlot, arguments| {
            body(oddlot, &Args { params: &params, arguments }).map(Into::into)
        }));
        self
    }
}

/// The arguments of one call, by the names of their parameters.
pub struct Args<'a> {
    params: &'a [Param],
    arguments: &'a Arguments<'a>,
}

impl Args<'_> {
    fn given(&self, name: &str) -> impl Iterator<Item = (&Value, crate::source::Span)> {
        let param = self.params.iter().position(|param| param.name == name);
        self.arguments.of(param.unwrap_or(usize::MAX))
    }

    fn each<T: Argument>(&self, name: &str) -> impl Iterator<Item = Result<T>> {
        self.given(name).map(|(value, span)| T::from_value(value).map_err(|error| error.at(span)))
    }

    pub fn get<T: Argument>(&self, name: &str) -> Result<T> {
        self.each(name).next().unwrap_or_else(|| Err(Error::new(format!("{name} is missing"))))
    }

    pub fn optional<T: Argument>(&self, name: &str) -> Result<Option<T>> {
        self.each(name).next().transpose()
    }

    pub fn all<T: Argument>(&self, name: &str) -> Result<Vec<T>> {
        self.each(name).collect()
    }

    pub fn count(&self) -> usize {
        (0..self.params.len()).map(|param| self.arguments.of(param).count()).sum()
    }

    pub fn has(&self, name: &str) -> bool {
        self.given(name).next().is_some()
    }

    /// Makes an error point at the argument for `name`.
    pub fn blame(&self, name: &str, error: impl Into<Error>) -> Error {
        match self.given(name).next() {
            Some((_, span)) => error.into().at(span),
            None => error.into(),
        }
    }
}
