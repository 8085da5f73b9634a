//! The tree. Chains and pipelines are flat, so only brackets make it deep.

use crate::source::Span;
use crate::value::{Value, ops::Op};
use std::borrow::Cow;

#[derive(Debug)]
pub struct Spanned<T> {
    pub node: T,
    pub span: Span,
}

pub type Name<'a> = Spanned<&'a str>;
pub type Statement<'a> = Spanned<StatementKind<'a>>;
pub type Expr<'a> = Spanned<ExprKind<'a>>;
pub type Block<'a> = Vec<Statement<'a>>;

#[derive(Debug)]
pub enum StatementKind<'a> {
    /// A command, pipeline or expression, whose result is shown.
    Show(Expr<'a>),
    Let(Name<'a>, Box<Expr<'a>>),
    Assign(Box<Variable<'a>>, Box<Expr<'a>>),
    If {
        branches: Vec<(Expr<'a>, Block<'a>)>,
        otherwise: Block<'a>,
    },
    While(Box<Expr<'a>>, Block<'a>),
    For(Name<'a>, Box<Expr<'a>>, Block<'a>),
    Def(Name<'a>, Vec<Name<'a>>, Block<'a>),
    Return(Option<Expr<'a>>),
    Break,
    Continue,
    Assert {
        condition: Box<Expr<'a>>,
        message: Option<Box<Expr<'a>>>,
    },
    Try {
        body: Block<'a>,
        error: Option<Name<'a>>,
        handler: Block<'a>,
    },
    ExpectError(Option<Box<Expr<'a>>>, Block<'a>),
    Transaction(Block<'a>),
}

#[derive(Debug)]
pub enum ExprKind<'a> {
    Literal(Value),
    /// A bare word. What it means depends on where it stands.
    Word(&'a str),
    /// `--name`, among a command's arguments.
    Flag(&'a str),
    Variable(Variable<'a>),
    Interpolation(Vec<Part<'a>>),
    List(Vec<Expr<'a>>),
    Record(Vec<(Spanned<Cow<'a, str>>, Expr<'a>)>),
    /// A value in brackets with a path after it: `(game solve).winner`.
    Member(Box<Expr<'a>>, Vec<Expr<'a>>),
    Not(Box<Expr<'a>>),
    Negate(Box<Expr<'a>>),
    /// Operators of one precedence, applied from the left.
    Chain(Box<Expr<'a>>, Vec<(Op, Expr<'a>)>),
    /// A command's name and arguments, not yet told apart.
    Call(Vec<Expr<'a>>),
    Pipeline(Box<Expr<'a>>, Vec<Stage<'a>>),
}

#[derive(Debug)]
pub struct Variable<'a> {
    pub name: Name<'a>,
    pub path: Vec<Expr<'a>>,
}

#[derive(Debug)]
pub enum Part<'a> {
    Text(Cow<'a, str>),
    Value(Expr<'a>),
}

#[derive(Debug)]
pub enum Stage<'a> {
    Call(Vec<Expr<'a>>),
    Where(Expr<'a>),
}
