//! The syntax tree. Chains of operators and pipelines are flat, so only nesting makes it deep.
//!
//! Its parts live in an `Arena` or in the source text, so dropping a statement costs nothing.
//! Anything marked "Resolved" is filled in by `resolve`, not by the parser.

use crate::lang::value::{Date, Value, number, ops::Op};
use crate::text::source::Span;
use jiff::civil::Time;
use rust_decimal::Decimal;

pub type Arena = bumpalo::Bump;

#[derive(Debug, Default)]
pub struct Spanned<T> {
    pub node: T,
    pub span: Span,
}

pub type Statement<'a> = Spanned<StatementKind<'a>>;
pub type Expr<'a> = Spanned<ExprKind<'a>>;
pub type Block<'a> = &'a mut [Statement<'a>];

#[derive(Debug)]
pub enum StatementKind<'a> {
    Error,
    /// A command, pipeline or expression, whose result is shown.
    Show(Expr<'a>),
    Let(&'a mut Name<'a>, &'a mut Expr<'a>),
    /// The target, the operator if this is `+=`, `-=`, `*=` or `/=`, and the value.
    Assign(&'a mut Variable<'a>, Option<Op>, &'a mut Expr<'a>),
    If(&'a mut [Branch<'a, Block<'a>>]),
    Loop(&'a mut Loop<'a>),
    Def(&'a mut Definition<'a>),
    Return(Option<&'a mut Expr<'a>>),
    Break,
    Continue,
    /// The condition, and any message.
    Assert(&'a mut Expr<'a>, Option<&'a mut Expr<'a>>),
    Try(&'a mut Try<'a>),
    ExpectError(Option<&'a mut Expr<'a>>, Block<'a>),
    /// The expected status, and the block.
    ExpectExit(&'a mut Expr<'a>, Block<'a>),
    Transaction(Block<'a>),
    /// `test "NAME" { … }`.
    Case(&'a mut Expr<'a>, Block<'a>),
}

/// One branch of an `if`. Only the last branch may lack a test, and is then the `else`.
#[derive(Debug)]
pub struct Branch<'a, Body> {
    pub test: Option<Expr<'a>>,
    pub body: Body,
}

#[derive(Debug)]
pub struct Loop<'a> {
    /// The variable of a `for`, or None for a `while`.
    pub variable: Option<Name<'a>>,
    /// The items of a `for`, or the condition of a `while`.
    pub subject: Expr<'a>,
    pub body: Block<'a>,
    /// Resolved: how many `Invariant`s belong to this loop.
    pub invariants: u32,
}

#[derive(Debug)]
pub struct Try<'a> {
    pub body: Block<'a>,
    pub error: Option<Name<'a>>,
    pub handler: Block<'a>,
}

#[derive(Debug)]
pub struct Definition<'a> {
    pub name: Name<'a>,
    /// Each parameter's name and any default value.
    pub parameters: &'a mut [(Name<'a>, Option<Expr<'a>>)],
    pub body: Block<'a>,
}

#[derive(Clone, Copy, Debug)]
pub struct Name<'a> {
    pub text: &'a str,
    pub span: Span,
    /// Resolved: what the name refers to.
    pub binding: Binding,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Binding {
    #[default]
    None,
    /// A local variable, by its index among the variables in scope in its procedure or statement.
    Local(u32),
    /// A global variable. `is_declared` is true if an earlier statement of the same file declares
    /// it.
    Global {
        slot: u32,
        is_declared: bool,
    },
    Procedure(u32),
    Command(u32),
}

#[derive(Debug, Default)]
pub enum ExprKind<'a> {
    #[default]
    Error,
    Literal(Literal<'a>),
    /// A bare word, which `resolve` turns into a literal or a column.
    Word(&'a str),
    /// `--name`, among a command's arguments.
    Flag(&'a str),
    /// A name in backticks, or a bare word that was resolved to a column.
    Column(&'a str),
    Variable(&'a mut Variable<'a>),
    /// Interpolated text. The fixed parts are literals.
    Text(&'a mut [Expr<'a>]),
    List(&'a mut [Expr<'a>]),
    Record(&'a mut [(&'a str, Expr<'a>)]),
    /// A value in brackets with a path after it: `(game solve).winner`.
    Member(&'a mut Chain<'a, Expr<'a>>),
    Not(&'a mut Expr<'a>),
    Negate(&'a mut Expr<'a>),
    /// Operators of one precedence, applied from the left.
    Binary(&'a mut Chain<'a, (Op, Expr<'a>)>),
    If(&'a mut [Branch<'a, Expr<'a>>]),
    Call(&'a mut CallExpr<'a>),
    Pipeline(&'a mut Chain<'a, Stage<'a>>),

    /// Resolved: the row's cell if it has such a column, and otherwise the word.
    ColumnOrWord(&'a str),
    /// Resolved: a cell of an enclosing stage's current row, with how many stages out that stage
    /// is.
    Outer(u32, &'a str),
    /// Resolved: the word as text, where the row must have no column of that name.
    NoColumn(&'a str),
    /// Resolved: the word as text, in a list after `in` that has only bare words.
    Choice(&'a str),
    /// Resolved: a value that is looked for in a range, and so must not have a fraction.
    MustBeWhole(&'a mut Expr<'a>),
    /// Resolved: `$env.NAME`.
    Environment(&'a str),
    /// Resolved: the name of an environment variable and a value read from it, where `nothing` is
    /// an error.
    MustBeSet(&'a mut (&'a str, Expr<'a>)),
    /// Resolved: a value that the innermost loop or stage does not change, with its index among the
    /// invariants of that loop or stage.
    Invariant(u32, &'a mut Expr<'a>),
}

/// A value, and the steps that are applied to it in turn. There is at least one step.
#[derive(Debug)]
pub struct Chain<'a, Step> {
    pub first: Expr<'a>,
    pub steps: &'a mut [Step],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Literal<'a> {
    Nothing,
    Bool(bool),
    Int(i64),
    Decimal(Decimal),
    Date(Date),
    Time(Time),
    Text(&'a str),
}

#[derive(Debug)]
pub struct Variable<'a> {
    pub name: Name<'a>,
    pub path: &'a mut [Expr<'a>],
}

#[derive(Debug)]
pub struct CallExpr<'a> {
    pub name: Name<'a>,
    /// `resolve` removes the second word of a command's name, and the flags that take values,
    /// leaving only those values.
    pub arguments: &'a mut [Expr<'a>],
    /// Resolved, for a command: the index of the parameter for any piped value, and then for each
    /// argument.
    pub parameters: &'a [u8],
}

#[derive(Debug)]
pub enum Stage<'a> {
    Call(Spanned<&'a mut CallExpr<'a>>),
    Rows(&'a mut RowStage<'a>),
}

/// `where VALUE`, or `with NAME VALUE`.
#[derive(Debug)]
pub struct RowStage<'a> {
    pub name: Option<Expr<'a>>,
    pub value: Expr<'a>,
    /// Resolved: how many `Invariant`s belong to this stage.
    pub invariants: u32,
}

impl<'a> Literal<'a> {
    /// Reads `spelling` as a number, or as text if it is no number or has leading zeros, as `007`
    /// does.
    pub fn number_or_text(spelling: &'a str) -> Self {
        match number::from_word(spelling) {
            Some(Value::Int(int)) => Self::Int(int),
            Some(Value::Decimal(decimal)) => Self::Decimal(decimal.get()),
            _ => Self::Text(spelling),
        }
    }

    /// The value of a bare word in a place that takes any type.
    pub fn of_word(word: &'a str) -> Self {
        match word {
            "true" => Self::Bool(true),
            "false" => Self::Bool(false),
            "nothing" => Self::Nothing,
            _ if let Some(date) = Date::from_iso(word) => Self::Date(date),
            _ => Self::number_or_text(word),
        }
    }

    #[inline]
    pub fn value(self) -> Value {
        match self {
            Self::Nothing => Value::Nothing,
            Self::Bool(truth) => Value::Bool(truth),
            Self::Int(int) => Value::Int(int),
            Self::Decimal(decimal) => Value::decimal(decimal),
            Self::Date(date) => Value::Date(date),
            Self::Time(time) => Value::Time(time),
            Self::Text(text) => text.into(),
        }
    }
}

impl<'a> Expr<'a> {
    pub fn word(&self) -> Option<&'a str> {
        if let ExprKind::Word(word) = self.node { Some(word) } else { None }
    }

    pub fn literal(&self) -> Option<Literal<'a>> {
        if let ExprKind::Literal(literal) = self.node { Some(literal) } else { None }
    }

    /// Whether this expression, or any expression inside it, passes `test`.
    pub fn any(&self, test: &mut dyn FnMut(&Expr<'a>) -> bool) -> bool {
        test(self) || self.any_part(&mut |part| part.any(test))
    }

    /// Whether any direct child of this expression passes `any`.
    pub fn any_part(&self, mut any: &mut dyn FnMut(&Expr<'a>) -> bool) -> bool {
        match &self.node {
            ExprKind::Variable(Variable { path: parts, .. })
            | ExprKind::Call(CallExpr { arguments: parts, .. })
            | ExprKind::Text(parts)
            | ExprKind::List(parts) => parts.iter().any(any),
            ExprKind::Record(fields) => fields.iter().any(|(_, value)| any(value)),
            ExprKind::Member(Chain { first, steps }) => any(first) || steps.iter().any(any),
            ExprKind::Not(inner)
            | ExprKind::Negate(inner)
            | ExprKind::MustBeWhole(inner)
            | ExprKind::Invariant(_, inner) => any(inner),
            ExprKind::MustBeSet((_, inner)) => any(inner),
            ExprKind::Binary(Chain { first, steps }) => {
                any(first) || steps.iter().any(|(_, operand)| any(operand))
            }
            ExprKind::If(branches) => {
                branches.iter().any(|it| it.test.iter().chain([&it.body]).any(&mut any))
            }
            ExprKind::Pipeline(Chain { first, steps }) => {
                any(first)
                    || steps.iter().any(|stage| match stage {
                        Stage::Call(call) => call.node.arguments.iter().any(&mut any),
                        Stage::Rows(stage) => stage.name.iter().chain([&stage.value]).any(&mut any),
                    })
            }
            _ => false,
        }
    }

    /// Whether any call in this expression passes `test`.
    pub fn calls(&self, test: &dyn Fn(&CallExpr<'a>) -> bool) -> bool {
        self.any(&mut |expr| match &expr.node {
            ExprKind::Call(call) => test(call),
            ExprKind::Pipeline(chain) => {
                chain.steps.iter().any(|it| matches!(it, Stage::Call(call) if test(call.node)))
            }
            _ => false,
        })
    }
}

impl<'a> Statement<'a> {
    /// Calls `visit` on this statement and on every statement inside it.
    pub fn walk(&self, visit: &mut dyn FnMut(&Statement<'a>)) {
        visit(self);
        let mut walk = |block: &[Statement<'a>]| block.iter().for_each(|inner| inner.walk(visit));
        match &self.node {
            StatementKind::If(branches) => branches.iter().for_each(|branch| walk(branch.body)),
            StatementKind::Try(Try { body, handler, .. }) => {
                [body, handler].into_iter().for_each(|it| walk(it))
            }
            StatementKind::Loop(Loop { body, .. })
            | StatementKind::Def(Definition { body, .. })
            | StatementKind::ExpectError(_, body)
            | StatementKind::ExpectExit(_, body)
            | StatementKind::Transaction(body)
            | StatementKind::Case(_, body) => walk(body),
            _ => {}
        }
    }

    /// Whether any of this statement's own expressions passes `test`. Its blocks and the defaults
    /// of a `def` are not searched.
    pub fn has(&self, test: &dyn Fn(&Expr<'a>) -> bool) -> bool {
        match &self.node {
            StatementKind::Show(value) | StatementKind::Loop(Loop { subject: value, .. }) => {
                test(value)
            }
            StatementKind::Let(_, value)
            | StatementKind::Case(value, _)
            | StatementKind::ExpectExit(value, _) => test(value),
            StatementKind::Assign(target, _, value) => test(value) || target.path.iter().any(test),
            StatementKind::If(branches) => branches.iter().flat_map(|it| &it.test).any(test),
            StatementKind::Return(value) | StatementKind::ExpectError(value, _) => {
                value.as_deref().is_some_and(test)
            }
            StatementKind::Assert(value, message) => {
                test(value) || message.as_deref().is_some_and(test)
            }
            _ => false,
        }
    }
}
