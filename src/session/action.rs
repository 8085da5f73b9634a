//! Converting a command's arguments and running its body, for commands that need the session.

use super::Session;
use super::parameters::{ArgumentReader, Parameters};
use crate::domain::lot::{Currency, Dealer};
use crate::error::{Error, Result};
use crate::lang::Arguments;
use crate::lang::value::Value;
use crate::text::source::Span;
use std::rc::Rc;

pub trait Action {
    /// Converts the arguments, and runs the command's body on the converted values.
    fn run(&self, session: &mut Session, arguments: &Arguments) -> Result<Value>;

    /// Makes an empty list for this command's prepared calls. The arguments of a prepared call are
    /// converted before the script starts to run.
    fn prepared_calls(self: Rc<Self>) -> Box<dyn PreparedCalls>;
}

/// The converted arguments of the prepared calls of one command. They are kept in a vector of their
/// own type, which saves an allocation for each line of a long script.
pub trait PreparedCalls {
    /// Converts and stores the arguments of one call. Returns the index of that call.
    fn add(&mut self, reader: &mut ArgumentReader) -> Result<u32>;

    /// Runs the body on the arguments of the call with this index. The arguments are consumed, so
    /// each call can run only once.
    fn run(&mut self, call: u32, session: &mut Session) -> Result<Value>;

    fn clear(&mut self);
}

/// Makes an `Action` from a command's parameters and the body that receives their values.
pub fn action<P: Parameters>(
    parameters: P,
    body: impl Fn(&mut Session, P::Values) -> Result<Value> + 'static,
) -> Rc<dyn Action> {
    Rc::new(TypedAction::<P::Values> { parameters: parameters.boxed(), body: Box::new(body) })
}

type ActionBody<V> = Box<dyn Fn(&mut Session, V) -> Result<Value>>;

/// An action that is generic only in the types of its values, so that commands which take the same
/// types share their machine code.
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
    /// The arguments of each call. An entry becomes None when its call runs.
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
    /// Fails if any of the `named` currencies differs from the lot's currency.
    #[inline]
    pub(super) fn check_currencies(&mut self, named: &[(Currency, Span)]) -> Result<()> {
        for &(currency, span) in named {
            Dealer::check_currency(&self.workspace.state()?.dealers, currency)
                .map_err(|error| Error::from(error).at(span))?;
        }
        Ok(())
    }
}
