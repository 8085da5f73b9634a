//! Compiled code: the syntax tree with every variable and command resolved.

use super::{Command, View};
use crate::error::{Error, Result};
use crate::source::{Source, Span};
use crate::value::{Columns, Value, ops::Op};
use ecow::EcoString;
use std::rc::Rc;

pub type Block = Box<[Statement]>;

pub struct Procedure {
    pub name: String,
    pub parameters: Vec<String>,
    /// How many local variables it needs, parameters first.
    pub locals: usize,
    pub body: Block,
    pub source: Rc<Source>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Variable {
    Local(usize),
    Global(usize),
}

pub enum Statement {
    Show(Expr),
    Let(Variable, Expr),
    Assign(Variable, Span, Expr),
    /// `$x = $x + more` or `$x = (append $x more)`, done without copying `$x`.
    Grow {
        variable: Variable,
        span: Span,
        grow: Growth,
        more: Expr,
    },
    AssignMember {
        variable: Variable,
        span: Span,
        path: Vec<Expr>,
        value: Expr,
    },
    If(Vec<(Expr, Block)>, Block),
    While(Expr, Block),
    /// The slot of the loop's variable.
    For(usize, Expr, Block),
    Def(usize, Rc<Procedure>),
    Return(Expr),
    Break,
    Continue,
    Assert(Expr, Option<Box<Expr>>),
    Try(Block, Option<usize>, Block),
    ExpectError(Option<Expr>, Block, Span),
    Transaction(Block),
}

#[derive(Clone, Copy)]
pub enum Growth {
    Add,
    Command(fn(&mut Value, &Value) -> Result<()>),
}

pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

impl Expr {
    /// The built-in command that gives this its value, if one does.
    pub fn last_command(&self) -> Option<&Command> {
        let call = match &self.kind {
            ExprKind::Call(call) => call,
            ExprKind::Pipeline(_, stages) => match stages.last()? {
                Stage::Call(call) => call,
                _ => return None,
            },
            _ => return None,
        };
        if let Target::Command(command) = &call.target { Some(command) } else { None }
    }

    pub fn view(&self) -> View {
        self.last_command().map_or(View::Plain, |command| command.view)
    }
}

pub enum ExprKind {
    Constant(Value),
    Local(usize),
    Global(usize),
    Environment(EcoString),
    /// A cell of the row that `where` is testing.
    Column(EcoString),
    /// A command's bare argument inside `where`: the cell if there is such a column.
    ColumnOr(Box<(EcoString, Value)>),
    /// The commonest chain, with one operator, and neither `and` nor `or`.
    Binary(Op, Box<(Expr, Expr)>),
    Chain {
        first: Box<Expr>,
        links: Box<[(Op, Expr)]>,
        on_cells: bool,
    },
    Not(Box<Expr>),
    /// In text, a path ends where it reaches a plain value, as in `"$name.csv"`.
    Member {
        whole: Box<Expr>,
        path: Box<[Expr]>,
        in_text: bool,
    },
    Text(Box<[Expr]>),
    List(Box<[Expr]>),
    Record(Box<(Columns, Vec<Expr>)>),
    Call(Box<Call>),
    Pipeline(Box<Expr>, Box<[Stage]>),
    /// A mistake found while compiling. It is raised only if reached, so that it can be caught.
    Fail(Error),
}

pub enum Stage {
    Call(Call),
    /// The test, and the columns that it names.
    Where(Expr, Vec<(EcoString, Span)>),
    Fail(Error),
}

pub struct Call {
    pub target: Target,
    pub args: Vec<Arg>,
    pub span: Span,
}

pub enum Target {
    Command(Rc<Command>),
    /// The slot, and the next word, for a better guess at what was meant if it stays empty.
    Procedure(usize, EcoString),
}

pub struct Arg {
    /// The index of the command's parameter.
    pub param: usize,
    /// `None` stands for what is piped in.
    pub value: Option<Expr>,
    pub span: Span,
}
