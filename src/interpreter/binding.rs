//! Finding the command that a call names, and matching its arguments to parameters.

use super::code::{Arg, Call, Expr, ExprKind, Procedure, Target};
use super::compile::Compiler;
use super::{Command, Expecting, Interpreter, Presence};
use crate::error::{Error, Result};
use crate::source::Span;
use crate::syntax::ast;
use crate::text;

fn word<'a>(expr: Option<&ast::Expr<'a>>) -> Option<&'a str> {
    if let ast::ExprKind::Word(word) = expr?.node { Some(word) } else { None }
}

impl<'a> Compiler<'a> {
    /// What is piped in becomes the first argument.
    pub fn call(&mut self, words: Vec<ast::Expr<'a>>, is_piped: bool) -> Result<Call> {
        let (first, second) = (word(words.first()).unwrap_or_default(), word(words.get(1)));
        let (name, span) = (words[0].span, words[0].span.to(words[words.len() - 1].span));
        // A `def` wins, so that no later built-in command can break a script.
        let command = self
            .oddlot
            .commands
            .find(first, second)
            .filter(|_| !self.oddlot.procedures.is_declared(first));
        let mut args = Vec::with_capacity(words.len());
        args.extend(is_piped.then_some(Arg { param: 0, value: None, span: name }));
        let Some(command) = command.cloned() else {
            for word in words.into_iter().skip(1) {
                args.push(Arg {
                    param: 0,
                    span: word.span,
                    value: Some(self.argument(word, Expecting::Value)),
                });
            }
            let (slot, second) = (self.oddlot.procedures.slot(first), second.unwrap_or_default());
            let source = self.source();
            if let Some(findings) = &mut self.findings {
                findings.calls.push(super::check::Use {
                    slot,
                    second: second.into(),
                    args: args.len(),
                    span,
                    source,
                });
            }
            return Ok(Call { target: Target::Procedure(slot, second.into()), args, span });
        };
        let words = words.into_iter().skip(1 + usize::from(command.name.len() > first.len()));
        if let Err(error) = self.bind(&command, words, &mut args) {
            return Err(self.mistake(error.at(span).help(format!("usage: {}", command.usage()))));
        }
        let call = Call { target: Target::Command(command), args, span };
        if self.findings.is_some() {
            self.check_call(&call);
        }
        Ok(call)
    }

    fn bind(
        &mut self,
        command: &Command,
        mut words: impl Iterator<Item = ast::Expr<'a>>,
        args: &mut Vec<Arg>,
    ) -> Result<()> {
        let (name, params) = (command.name, &command.params);
        let mut places = (0..params.len()).filter(|&param| !params[param].is_flag()).peekable();
        let mut next_place = || {
            let place = *places.peek()?;
            places.next_if(|_| !matches!(params[place].presence, Presence::Rest(_)));
            Some(place)
        };
        if let Some(input) = args.first_mut() {
            input.param = next_place()
                .ok_or_else(|| Error::new(format!("nothing can be piped into `{name}`")))?;
        }
        let takes_any_word = params.iter().any(|param| param.expecting == Expecting::Shown);
        while let Some(mut given) = words.next() {
            let span = given.span;
            let param = match given.node {
                ast::ExprKind::Flag(flag) if !takes_any_word => {
                    let param = find_flag(command, flag, args).map_err(|error| error.at(span))?;
                    given = match params[param].presence {
                        Presence::Switch => {
                            ast::Expr { node: ast::ExprKind::Literal(true.into()), span }
                        }
                        _ => words
                            .next()
                            .filter(|value| !matches!(value.node, ast::ExprKind::Flag(_)))
                            .ok_or_else(|| {
                                Error::new(format!("`--{flag}` needs a value")).at(span)
                            })?,
                    };
                    param
                }
                _ => next_place().ok_or_else(|| {
                    let error = Error::new(format!("too many arguments for `{name}`")).at(span);
                    let quotes = params
                        .iter()
                        .any(|param| !param.is_flag() && param.expecting == Expecting::Text);
                    error.maybe_help(quotes.then(|| {
                        format!("put text with spaces in quotes; usage: {}", command.usage())
                    }))
                })?,
            };
            if params[param].expecting == Expecting::Rows && word(Some(&given)).is_some() {
                return Err(Error::new(format!("`{name}` needs a list or table piped into it")));
            }
            args.push(Arg {
                param,
                span: given.span,
                value: Some(self.argument(given, params[param].expecting)),
            });
        }
        let is_needed = |param: usize| {
            matches!(params[param].presence, Presence::Required | Presence::Rest(1..))
        };
        match (0..params.len())
            .find(|&param| is_needed(param) && args.iter().all(|arg| arg.param != param))
        {
            Some(missing) => {
                Err(Error::new(format!("`{name}` is missing its {}", params[missing].name)))
            }
            None => Ok(()),
        }
    }

    pub fn argument(&mut self, given: ast::Expr<'a>, expecting: Expecting) -> Expr {
        let Some(word) = word(Some(&given)) else { return self.expr(given) };
        let value = expecting.read(word);
        let kind = match self.columns {
            Some(_) => ExprKind::ColumnOr(Box::new((word.into(), value))),
            None => ExprKind::Constant(value),
        };
        Expr { kind, span: given.span }
    }
}

fn find_flag(command: &Command, flag: &str, given: &[Arg]) -> Result<usize> {
    let Some(param) =
        command.params.iter().position(|param| param.name.strip_prefix("--") == Some(flag))
    else {
        let flags = command.params.iter().filter_map(|param| param.name.strip_prefix("--"));
        let guess = text::did_you_mean(flag, flags).map(|guess| guess.replacen('`', "`--", 1));
        let guess =
            guess.or_else(|| (flag == "help").then(|| format!("try `help {}`", command.name)));
        return Err(Error::new(format!(
            "`{}` has no flag {}",
            command.name,
            text::quoted(&format!("--{flag}"))
        ))
        .maybe_help(guess));
    };
    if !matches!(command.params[param].presence, Presence::RepeatedFlag(_))
        && given.iter().any(|arg| arg.param == param)
    {
        return Err(Error::new(format!("`--{flag}` is given twice")));
    }
    Ok(param)
}

impl Procedure {
    #[inline]
    pub fn check_arguments(&self, given: usize) -> Result<()> {
        if given == self.parameters.len() {
            return Ok(());
        }
        let (name, takes) = (&self.name, text::counted(self.parameters.len(), "argument"));
        Err(Error::new(format!("`{name}` takes {takes}, but was given {given}")).slip().help(
            format!(
                "it is `def {name}({})`; arguments follow the name, separated by spaces",
                self.parameters.join(", ")
            ),
        ))
    }
}

impl Interpreter {
    pub(super) fn unknown_command(&self, slot: usize, second: &str) -> Error {
        let first = self.procedures.name(slot);
        let names = || self.commands.all().map(|(_, command)| command.name);
        let in_group: Vec<_> =
            names().filter_map(|name| name.strip_prefix(first)?.strip_prefix(' ')).collect();
        let both = format!("{first} {second}");
        if !in_group.is_empty() {
            let guess = text::did_you_mean(second, &in_group)
                .map(|guess| guess.replacen('`', &format!("`{first} "), 1));
            let alone =
                self.commands.find(second, None).map(|_| format!("did you mean `{second}`?"));
            let guess = alone.or(guess);
            let message = match second {
                "" => format!("`{first}` needs a second word"),
                _ => format!("unknown command {}", text::quoted(&both)),
            };
            return Error::new(message)
                .slip()
                .maybe_help(guess)
                .help(format!("after `{first}` comes one of: {}", in_group.join(", ")));
        }
        let by_second_word: Vec<_> = names()
            .filter(|name| name.split_once(' ').is_some_and(|(_, word)| word == first))
            .collect();
        let help = if self.procedures.is_declared(first) {
            Some(format!("`def {first}` must run before it is called"))
        } else if self.globals.is_declared(first) {
            Some(format!("for the variable, write `${first}`"))
        } else if second == "=" {
            Some(format!("to declare a variable, write `let {first} = …`"))
        } else if first == "print" {
            Some("did you mean `echo`?".into())
        } else if !by_second_word.is_empty() {
            Some(format!("did you mean `{}`?", by_second_word.join("` or `")))
        } else {
            let firsts = names().filter_map(|name| name.split(' ').next());
            let pairs =
                names().filter(|name| name.split_once(' ').is_some_and(|(_, word)| word == second));
            text::did_you_mean(&both, pairs)
                .or_else(|| text::did_you_mean(first, firsts.chain(self.procedures.declared())))
        };
        Error::new(format!("unknown command {}", text::quoted(first)))
            .slip()
            .maybe_help(help)
            .help("`help` lists the commands; a `def` must come before its first call")
    }

    pub(super) fn unknown_variable(&self, slot: usize, span: Span) -> Error {
        let name = self.globals.name(slot);
        let guess =
            text::did_you_mean(name, self.globals.declared().filter(|&other| other != name));
        Error::new(format!("unknown variable `${name}`"))
            .slip()
            .maybe_help((name == "env").then(|| "name the variable, as in `$env.HOME`".into()))
            .maybe_help(guess.map(|guess| guess.replacen('`', "`$", 1)))
            .help(format!(
                "declare it first with `let {name} = …`; one declared in a block ends with that \
                 block"
            ))
            .at(span)
    }
}
