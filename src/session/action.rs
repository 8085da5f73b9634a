//! The body of a command that needs the session, with the reading of its arguments.

use super::Session;
use super::parameters::{ArgumentReader, Parameters};
use crate::domain::lot::{Currency, Dealer};
use crate::error::{Error, Result};
use crate::lang::Arguments;
use crate::lang::value::Value;
use crate::text::source::Span;
use std::rc::Rc;

pub trait Action {
    /// Converts the arguments, and runs the body on them.
    fn run(&self, session: &mut Session, arguments: &Arguments) -> Result<Value>;

    /// An empty list for calls whose arguments are converted ahead of the run.
    fn prepared_calls(self: Rc<Self>) -> Box<dyn PreparedCalls>;
}

/// The converted arguments of some calls of one command. Keeping them in a vector of their own type
/// spares each line of a long script an allocation.
pub trait PreparedCalls {
    /// Converts the arguments of one call, and gives the index of that call.
    fn add(&mut self, reader: &mut ArgumentReader) -> Result<u32>;

    /// Runs the body on the arguments of the call with this index, which uses them up.
    fn run(&mut self, call: u32, session: &mut Session) -> Result<Value>;

    fn clear(&mut self);
}

/// Joins parameters to the body that is given their values.
pub fn action<P: Parameters>(
    parameters: P,
    body: impl Fn(&mut Session, P::Values) -> Result<Value> + 'static,
) -> Rc<dyn Action> {
    Rc::new(TypedAction::<P::Values> { parameters: parameters.boxed(), body: Box::new(body) })
}

type ActionBody<V> = Box<dyn Fn(&mut Session, V) -> Result<Value>>;

/// It is generic only in the values, so commands that take the same types share their code.
struct TypedAction<V> {
    parameters: Box<dyn Parameters<Values = V>>,
    body: ActionBody<V>,
}

impl<V: 'static> Action for TypedAction<V> {
    fn run(&self, session: &mut Session, arguments: &Arguments) -> Result<Value> {
        let mut reader = ArgumentReader::new(arguments);
        let values = self.parameters.read(&mut reader)?;
        session.check_currencies(&reader.currencies)?;
        (self.body)(session, values)
    }

    fn prepared_calls(self: Rc<Self>) -> Box<dyn PreparedCalls> {
        Box::new(Calls { action: self, values: Vec::new() })
    }
}

struct Calls<V> {
    action: Rc<TypedAction<V>>,
    /// None for a call that has run.
    values: Vec<Option<V>>,
}

impl<V: 'static> PreparedCalls for Calls<V> {
    fn add(&mut self, reader: &mut ArgumentReader) -> Result<u32> {
        self.values.push(Some(self.action.parameters.read(reader)?));
        Ok(self.values.len() as u32 - 1)
    }

    fn run(&mut self, call: u32, session: &mut Session) -> Result<Value> {
        let Some(values) = self.values[call as usize].take() else {
            unreachable!("no statement runs twice")
        };
        (self.action.body)(session, values)
    }

    fn clear(&mut self) {
        self.values.clear();
    }
}

impl Session {
    /// Refuses an amount in another currency than the lot's.
    #[inline]
    pub(super) fn check_currencies(&mut self, named: &[(Currency, Span)]) -> Result<()> {
        for &(currency, span) in named {
            Dealer::check_currency(&self.workspace.state()?.dealers, currency)
                .map_err(|error| Error::from(error).at(span))?;
        }
        Ok(())
    }
}
