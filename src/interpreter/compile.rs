//! From the syntax tree to `code`, resolving each name once.

use super::check::Findings;
use super::code::{Block, Expr, ExprKind, Growth, Procedure, Stage, Statement, Target, Variable};
use super::{Interpreter, script};
use crate::error::Error;
use crate::source::{Source, Span};
use crate::syntax::ast;
use crate::value::{Value, ops::Op};
use ecow::EcoString;
use std::rc::Rc;

pub struct Compiler<'a> {
    pub oddlot: &'a mut Interpreter,
    source: &'a Rc<Source>,
    scope: Scope<'a>,
    /// Inside `where`, the columns named so far.
    pub columns: Option<Vec<(EcoString, Span)>>,
    /// For `check`, what is or may be wrong.
    pub findings: Option<&'a mut Findings>,
}

/// The local variables of one procedure or top-level statement.
#[derive(Default)]
struct Scope<'a> {
    /// Those in sight, by slot; a name may hide an earlier one.
    slots: foldhash::HashMap<&'a str, usize>,
    /// Each declaration in an open block, with the slot that it hides.
    declared: Vec<(&'a str, Option<usize>)>,
    /// The most slots in use at once.
    size: usize,
    /// How many blocks are open; outside any, `let` makes a global.
    depth: usize,
}

impl<'a> Scope<'a> {
    fn declare(&mut self, name: &'a str) -> usize {
        let slot = self.declared.len();
        self.declared.push((name, self.slots.insert(name, slot)));
        self.size = self.size.max(slot + 1);
        slot
    }
}

impl<'a> Compiler<'a> {
    pub fn new(
        oddlot: &'a mut Interpreter,
        source: &'a Rc<Source>,
        findings: Option<&'a mut Findings>,
    ) -> Self {
        Self { oddlot, source, scope: Scope::default(), columns: None, findings }
    }

    /// The code, and how many local variables it needs.
    pub fn top_level(mut self, statement: ast::Statement<'a>) -> (Statement, usize) {
        (self.statement(statement), self.scope.size)
    }

    /// Compiles a block in which `names` are already variables, in slots from the one returned.
    fn block_with(&mut self, names: &[ast::Name<'a>], block: ast::Block<'a>) -> (usize, Block) {
        let first = self.scope.declared.len();
        self.scope.depth += 1;
        names.iter().for_each(|name| _ = self.scope.declare(name.node));
        let block = block.into_iter().map(|statement| self.statement(statement)).collect();
        self.scope.depth -= 1;
        for (name, hidden) in self.scope.declared.drain(first..).rev() {
            match hidden {
                Some(slot) => self.scope.slots.insert(name, slot),
                None => self.scope.slots.remove(name),
            };
        }
        (first, block)
    }

    fn block(&mut self, block: ast::Block<'a>) -> Block {
        self.block_with(&[], block).1
    }

    fn statement(&mut self, statement: ast::Statement<'a>) -> Statement {
        use ast::StatementKind as Kind;
        let span = statement.span;
        match statement.node {
            Kind::Show(value) => Statement::Show(self.expr(value)),
            Kind::Let(name, value) => {
                let value = self.result(*value);
                let variable = match self.scope.depth {
                    0 => Variable::Global(self.oddlot.globals.declare(name.node)),
                    _ => Variable::Local(self.scope.declare(name.node)),
                };
                Statement::Let(variable, value)
            }
            Kind::Assign(target, value) => self.assignment(*target, *value),
            Kind::If { branches, otherwise } => {
                let branches =
                    branches.into_iter().map(|(test, body)| (self.result(test), self.block(body)));
                Statement::If(branches.collect(), self.block(otherwise))
            }
            Kind::While(test, body) => Statement::While(self.result(*test), self.block(body)),
            Kind::For(name, items, body) => {
                let items = self.result(*items);
                let (slot, body) = self.block_with(&[name], body);
                Statement::For(slot, items, body)
            }
            Kind::Def(name, parameters, body) => self.definition(name.node, &parameters, body),
            Kind::Return(Some(value)) => Statement::Return(self.result(value)),
            Kind::Return(None) => {
                Statement::Return(Expr { kind: ExprKind::Constant(Value::Nothing), span })
            }
            Kind::Break => Statement::Break,
            Kind::Continue => Statement::Continue,
            Kind::Assert { condition, message } => Statement::Assert(
                self.result(*condition),
                message.map(|text| Box::new(self.expr(*text))),
            ),
            Kind::Try { body, error, handler } => {
                let body = self.block(body);
                let (slot, handler) = self.block_with(error.as_slice(), handler);
                Statement::Try(body, error.map(|_| slot), handler)
            }
            Kind::ExpectError(text, body) => {
                let text = text.map(|text| self.argument(*text, super::Expecting::Text));
                // Mistakes in here are meant.
                let findings = self.findings.take();
                let body = self.block(body);
                self.findings = findings;
                Statement::ExpectError(text, body, span)
            }
            Kind::Transaction(body) => Statement::Transaction(self.block(body)),
        }
    }

    fn definition(
        &mut self,
        name: &str,
        parameters: &[ast::Name<'a>],
        body: ast::Block<'a>,
    ) -> Statement {
        let slot = self.oddlot.procedures.declare(name);
        let outer = std::mem::take(&mut self.scope);
        let (_, body) = self.block_with(parameters, body);
        let locals = std::mem::replace(&mut self.scope, outer).size;
        let parameters = parameters.iter().map(|name| name.node.into()).collect();
        let procedure = Rc::new(Procedure {
            name: name.into(),
            parameters,
            locals,
            body,
            source: self.source.clone(),
        });
        if let Some(findings) = &mut self.findings {
            findings.definitions.push(procedure.clone());
        }
        Statement::Def(slot, procedure)
    }

    fn assignment(&mut self, target: ast::Variable<'a>, value: ast::Expr<'a>) -> Statement {
        let (variable, span) = (self.variable(&target.name), target.name.span);
        let mut value = self.result(value);
        if !target.path.is_empty() {
            return Statement::AssignMember {
                variable,
                span,
                path: self.exprs(target.path).into(),
                value,
            };
        }
        let is_target = |expr: &Expr| match expr.kind {
            ExprKind::Local(slot) => variable == Variable::Local(slot),
            ExprKind::Global(slot) => variable == Variable::Global(slot),
            _ => false,
        };
        let whole = span.to(value.span);
        match value.kind {
            ExprKind::Binary(Op::Add, operands) if is_target(&operands.0) => {
                return Statement::Grow {
                    variable,
                    span: whole,
                    grow: Growth::Add,
                    more: operands.1,
                };
            }
            ExprKind::Call(ref mut call) => {
                if let (Target::Command(command), [first, second]) =
                    (&call.target, &mut call.args[..])
                    && let Some(grow) = command.in_place
                    && first.value.as_ref().is_some_and(is_target)
                    && let Some(more) = second.value.take()
                {
                    return Statement::Grow {
                        variable,
                        span: whole,
                        grow: Growth::Command(grow),
                        more,
                    };
                }
            }
            _ => {}
        }
        Statement::Assign(variable, span, value)
    }

    fn variable(&mut self, name: &ast::Name) -> Variable {
        if let Some(&slot) = self.scope.slots.get(name.node) {
            return Variable::Local(slot);
        }
        let slot = self.oddlot.globals.slot(name.node);
        if let Some(findings) = &mut self.findings {
            findings.variables.push((slot, name.span, self.source.clone()));
        }
        Variable::Global(slot)
    }

    /// Notes a mistake for `check`, and gives it back to be raised when it is reached.
    pub fn mistake(&mut self, error: Error) -> Error {
        if let Some(findings) = &mut self.findings {
            findings.errors.push(error.clone().within(self.source));
        }
        error.slip()
    }

    pub fn source(&self) -> Rc<Source> {
        self.source.clone()
    }

    /// An expression in a place where a bare word that names a variable, a procedure or another
    /// language's constant is far more likely a slip than text.
    fn result(&mut self, expr: ast::Expr<'a>) -> Expr {
        let ast::ExprKind::Word(word) = &expr.node else { return self.expr(expr) };
        let meant = if ["null", "nil", "None"].contains(word) {
            "`nothing` for no value".into()
        } else if ["True", "False"].contains(word) {
            format!("`{}`", word.to_lowercase())
        } else if self.columns.is_some() {
            return self.expr(expr);
        } else if self.scope.slots.contains_key(word)
            || (self.oddlot.globals.is_declared(word) && !script::VARIABLES.contains(word))
        {
            format!("`${word}` for the variable")
        } else if self.oddlot.procedures.is_declared(word) {
            format!("`({word})` for the procedure's result")
        } else {
            return self.expr(expr);
        };
        let error = Error::new(format!("`{word}` is a bare word here")).at(expr.span);
        let error = error.help(format!("write {meant}, or \"{word}\" for the text"));
        Expr { kind: ExprKind::Fail(self.mistake(error)), span: expr.span }
    }

    fn exprs(&mut self, exprs: Vec<ast::Expr<'a>>) -> Box<[Expr]> {
        exprs.into_iter().map(|expr| self.expr(expr)).collect()
    }

    pub fn expr(&mut self, expr: ast::Expr<'a>) -> Expr {
        use ast::ExprKind as Kind;
        let span = expr.span;
        let kind = match expr.node {
            Kind::Literal(value) => ExprKind::Constant(value),
            Kind::Word(word) => match &mut self.columns {
                Some(columns) => {
                    columns.push((word.into(), span));
                    ExprKind::Column(word.into())
                }
                None => ExprKind::Constant(word.into()),
            },
            Kind::Flag(name) => ExprKind::Constant(format!("--{name}").into()),
            Kind::Variable(variable) => return self.reference(variable, span, false),
            Kind::Interpolation(parts) => {
                ExprKind::Text(parts.into_iter().map(|part| self.part(part, span)).collect())
            }
            Kind::List(items) => {
                let columns = self.columns.take();
                let items = self.exprs(items);
                self.columns = columns;
                ExprKind::List(items)
            }
            Kind::Record(fields) => {
                let (names, values): (Vec<EcoString>, _) = fields
                    .into_iter()
                    .map(|(name, value)| (name.node.as_ref().into(), self.expr(value)))
                    .unzip();
                ExprKind::Record(Box::new((names.into(), values)))
            }
            Kind::Member(whole, path) => ExprKind::Member {
                whole: Box::new(self.expr(*whole)),
                path: self.exprs(path),
                in_text: false,
            },
            Kind::Not(operand) => ExprKind::Not(Box::new(self.result(*operand))),
            Kind::Negate(operand) => {
                let (zero, operand) =
                    (Expr { kind: ExprKind::Constant(Value::Int(0)), span }, self.result(*operand));
                self.chain(zero, vec![(Op::Subtract, operand)])
            }
            Kind::Chain(first, links) => {
                let first = self.result(*first);
                let links =
                    links.into_iter().map(|(op, operand)| (op, self.result(operand))).collect();
                self.chain(first, links)
            }
            Kind::Call(words) => self
                .call(words, false)
                .map_or_else(ExprKind::Fail, |call| ExprKind::Call(call.into())),
            Kind::Pipeline(head, stages) => ExprKind::Pipeline(
                Box::new(self.expr(*head)),
                stages.into_iter().map(|stage| self.stage(stage)).collect(),
            ),
        };
        Expr { kind, span }
    }

    fn chain(&self, first: Expr, mut links: Vec<(Op, Expr)>) -> ExprKind {
        let on_cells = self.columns.is_some();
        let is_simple = links.len() == 1 && !on_cells;
        match links.pop_if(|(op, _)| is_simple && !matches!(op, Op::And | Op::Or)) {
            Some((op, second)) => ExprKind::Binary(op, Box::new((first, second))),
            None => ExprKind::Chain { first: Box::new(first), links: links.into(), on_cells },
        }
    }

    fn part(&mut self, part: ast::Part<'a>, span: Span) -> Expr {
        match part {
            ast::Part::Text(text) => Expr { kind: ExprKind::Constant(text.as_ref().into()), span },
            ast::Part::Value(ast::Expr { node: ast::ExprKind::Variable(variable), span }) => {
                self.reference(variable, span, true)
            }
            ast::Part::Value(value) => self.expr(value),
        }
    }

    fn reference(
        &mut self,
        ast::Variable { name, mut path }: ast::Variable<'a>,
        span: Span,
        in_text: bool,
    ) -> Expr {
        let is_own =
            |name| self.scope.slots.contains_key(name) || self.oddlot.globals.is_declared(name);
        let kind = match path.first().map(|key| &key.node) {
            Some(ast::ExprKind::Literal(key)) if name.node == "env" && !is_own("env") => {
                let kind = ExprKind::Environment(key.to_string().into());
                path.remove(0);
                kind
            }
            _ => match self.variable(&name) {
                Variable::Local(slot) => ExprKind::Local(slot),
                Variable::Global(slot) => ExprKind::Global(slot),
            },
        };
        if path.is_empty() {
            return Expr { kind, span };
        }
        let whole = Box::new(Expr { kind, span: name.span });
        Expr { kind: ExprKind::Member { whole, path: self.exprs(path), in_text }, span }
    }

    fn stage(&mut self, stage: ast::Stage<'a>) -> Stage {
        match stage {
            ast::Stage::Call(words) => self.call(words, true).map_or_else(Stage::Fail, Stage::Call),
            ast::Stage::Where(test) => {
                let outer = self.columns.replace(Vec::new());
                let test = self.expr(test);
                Stage::Where(test, std::mem::replace(&mut self.columns, outer).unwrap_or_default())
            }
        }
    }
}
