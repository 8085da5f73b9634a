//! The tree. Chains and pipelines are flat, so only brackets make it deep.
//!
//! Its parts live in an `Arena` or in the text itself, so that reading a statement allocates
//! nothing and forgetting it costs nothing.

use super::context::Unread;
use crate::language::value::{Value, number, ops::Op};
use crate::source::Span;
use rust_decimal::Decimal;

/// Where trees are kept. Resetting it forgets them and keeps the room.
pub type Arena = bumpalo::Bump;

#[derive(Clone, Copy, Debug)]
pub struct Spanned<T> {
    pub node: T,
    pub span: Span,
}

pub type Name<'a> = Spanned<&'a str>;
pub type Statement<'a> = Spanned<StatementKind<'a>>;
pub type Expr<'a> = Spanned<ExprKind<'a>>;

/// `Block::visit` gives its statements.
#[derive(Clone, Copy, Debug, Default)]
pub struct Block<'a> {
    pub(super) start: &'a [Statement<'a>],
    /// The tree of a long block would be many times its size, so the rest, which is known to have
    /// no errors, is read when needed.
    pub(super) rest: Option<&'a Unread<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub enum StatementKind<'a> {
    /// A command, pipeline or expression, whose result is shown.
    Show(Expr<'a>),
    Let(Name<'a>, &'a Expr<'a>),
    Assign(&'a Variable<'a>, &'a Expr<'a>),
    /// `+=` or `-=`.
    Update(&'a Variable<'a>, Op, &'a Expr<'a>),
    If {
        branches: &'a [(Expr<'a>, Block<'a>)],
        otherwise: Option<&'a Block<'a>>,
    },
    While(&'a Expr<'a>, &'a Block<'a>),
    For(&'a Name<'a>, &'a Expr<'a>, &'a Block<'a>),
    Def(&'a Definition<'a>),
    Return(Option<&'a Expr<'a>>),
    Break,
    Continue,
    Assert {
        condition: &'a Expr<'a>,
        message: Option<&'a Expr<'a>>,
    },
    Try {
        body: &'a Block<'a>,
        error: Option<&'a Name<'a>>,
        handler: &'a Block<'a>,
    },
    ExpectError(Option<&'a Expr<'a>>, &'a Block<'a>),
    Transaction(&'a Block<'a>),
    Case(&'a Case<'a>),
}

/// `test "NAME" { … }`.
#[derive(Clone, Copy, Debug)]
pub struct Case<'a> {
    pub name: Expr<'a>,
    pub body: Block<'a>,
    /// From the keyword on, in case that names a procedure.
    pub spelling: Unread<'a>,
}

/// `with NAME EXPRESSION`.
#[derive(Clone, Copy, Debug)]
pub struct With<'a> {
    pub name: Expr<'a>,
    pub value: Expr<'a>,
    /// From the keyword on, in case that names a procedure.
    pub spelling: Unread<'a>,
}

#[derive(Clone, Copy, Debug)]
pub struct Definition<'a> {
    pub name: Name<'a>,
    pub parameters: &'a [Name<'a>],
    pub body: Block<'a>,
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind<'a> {
    Literal(Literal<'a>),
    /// A bare word. What it means depends on where it stands.
    Word(&'a str),
    /// `--name`, among a command's arguments.
    Flag(&'a str),
    Variable(&'a Variable<'a>),
    /// Text with values in it. The plain parts are literals.
    Interpolation(&'a [Expr<'a>]),
    List(&'a [Expr<'a>]),
    Record(&'a [(Name<'a>, Expr<'a>)]),
    /// A value in brackets with a path after it: `(game solve).winner`.
    Member(&'a Led<'a, Expr<'a>>),
    Not(&'a Expr<'a>),
    Negate(&'a Expr<'a>),
    /// Operators of one precedence, applied from the left.
    Chain(&'a Led<'a, (Op, Expr<'a>)>),
    /// A command's name and arguments, not yet told apart.
    Call(&'a [Expr<'a>]),
    Pipeline(&'a Led<'a, Stage<'a>>),
}

/// A value, and the steps that are applied to it in turn. There is at least one.
#[derive(Clone, Copy, Debug)]
pub struct Led<'a, Step> {
    pub first: Expr<'a>,
    pub steps: &'a [Step],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Literal<'a> {
    Nothing,
    Bool(bool),
    Int(i64),
    Decimal(Decimal),
    Text(&'a str),
}

#[derive(Clone, Copy, Debug)]
pub struct Variable<'a> {
    pub name: Name<'a>,
    pub path: &'a [Expr<'a>],
}

#[derive(Clone, Copy, Debug)]
pub enum Stage<'a> {
    Call(&'a [Expr<'a>]),
    Where(&'a Expr<'a>),
    With(&'a With<'a>),
}

impl<'a> Literal<'a> {
    /// A number if none of its spelling is lost, and otherwise text.
    pub(super) fn number_or_text(spelling: &'a str) -> Self {
        match number::from_word(spelling) {
            Some(Value::Int(int)) => Self::Int(int),
            Some(Value::Decimal(decimal)) => Self::Decimal(decimal),
            _ => Self::Text(spelling),
        }
    }

    #[inline]
    pub fn value(self) -> Value {
        match self {
            Self::Nothing => Value::Nothing,
            Self::Bool(truth) => Value::Bool(truth),
            Self::Int(int) => Value::Int(int),
            Self::Decimal(decimal) => Value::Decimal(decimal),
            Self::Text(text) => text.into(),
        }
    }
}

impl<'a> Expr<'a> {
    #[inline]
    pub fn word(&self) -> Option<&'a str> {
        if let ExprKind::Word(word) = self.node { Some(word) } else { None }
    }
}
