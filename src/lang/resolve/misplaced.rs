//! Advice for a call whose arguments have reached the wrong parameters.

use crate::lang::syntax::ast::Expr;
use crate::lang::{Param, Signature};
use crate::text;
use crate::text::source::Span;

/// The positional arguments of one call, each with the parameter that it reached.
pub struct Positionals<'p, 'a>(Vec<(&'p Param, &'p Expr<'a>)>);

impl<'p, 'a> Positionals<'p, 'a> {
    /// `params` has the index of each argument's parameter. If a value is piped in, the index of
    /// its parameter comes first.
    #[cold]
    pub fn of(command: &'p Signature, params: &[u8], arguments: &'p [Expr<'a>]) -> Self {
        let params = params[params.len() - arguments.len()..].iter();
        let pairs = params.map(|&index| &command.params[usize::from(index)]).zip(arguments);
        Self(pairs.filter(|(param, _)| !param.is_flag()).collect())
    }

    /// Says which parameter took each argument. Returns None if there are no arguments.
    pub fn reading(&self, source: &str) -> Option<String> {
        let pair = |(param, given): &(&Param, &Expr)| {
            format!("{} as the {}", text::quoted(&source[given.span.range()]), param.name)
        };
        let pairs: Vec<_> = self.0.iter().map(pair).collect();
        (!pairs.is_empty()).then(|| format!("it took {}", pairs.join(", ")))
    }

    /// The text of the `call` with two neighbouring arguments swapped, if that makes every argument
    /// fit.
    pub fn in_another_order(&self, call: Span, source: &str) -> Option<String> {
        let fits = |param: &Param, given: &Expr| {
            given.literal().is_none_or(|literal| (param.check)(&literal.value()).is_ok())
        };
        let fits_exchanged = |&first: &usize| {
            let mut order = Vec::from_iter(self.0.iter().map(|&(_, given)| given));
            order.swap(first, first + 1);
            order[first..=first + 1].iter().all(|given| given.literal().is_some())
                && self.0.iter().zip(order).all(|((param, _), given)| fits(param, given))
        };
        let first = (0..self.0.len().checked_sub(1)?).find(fits_exchanged)?;
        let [one, other] = [first, first + 1].map(|index| self.0[index].1.span.range());
        let (before, between) = (call.range().start..one.start, one.end..other.start);
        let after = other.end..call.range().end;
        [before, other, between, one, after].into_iter().map(|part| source.get(part)).collect()
    }
}
