//! Finds the command, declaration or script that a word in a draft refers to.

use super::Draft;
use crate::lang::resolve::{Symbol, Target};
use crate::lang::syntax::Class;
use crate::session::{Command, Followed};
use crate::text::source::Span;
use std::sync::Arc;

pub enum Referent<'a> {
    /// A command or a keyword.
    Command(&'a Command),
    /// A variable or procedure, with the script that declares it. The script is `None` if the draft
    /// itself declares the symbol.
    Symbol(Symbol, Option<&'a Followed>),
    /// The script that the argument of a `run` names.
    Script(&'a Followed),
}

impl Draft<'_> {
    /// The span of the word that a cursor at `offset` touches, and the thing that the word refers
    /// to.
    pub fn meaning(&self, offset: usize) -> Option<(Span, Referent<'_>)> {
        self.name(offset).or_else(|| self.script(offset)).or_else(|| self.keyword(offset))
    }

    fn name(&self, offset: usize) -> Option<(Span, Referent<'_>)> {
        let mut index = self.index();
        let (span, target) = index.references.into_iter().find(|(span, _)| span.touches(offset))?;
        let symbol = match target {
            Target::Command(id) => {
                return Some((span, Referent::Command(self.session.commands.get(id))));
            }
            Target::Symbol(symbol) => index.symbols.swap_remove(symbol),
            Target::Earlier => return None,
        };
        let script =
            self.followed.iter().find(|script| Arc::ptr_eq(&script.source, &symbol.source));
        Some((span, Referent::Symbol(symbol, script)))
    }

    fn script(&self, offset: usize) -> Option<(Span, Referent<'_>)> {
        let script = self.followed.iter().find(|script| script.argument.touches(offset))?;
        Some((script.argument, Referent::Script(script)))
    }

    fn keyword(&self, offset: usize) -> Option<(Span, Referent<'_>)> {
        let (span, _) = self
            .tokens()
            .into_iter()
            .find(|(span, class)| *class == Class::Keyword && span.touches(offset))?;
        let mut commands = self.session.commands.all().map(|(_, command)| command);
        Some((
            span,
            Referent::Command(commands.find(|command| command.name == &self.text[span.range()])?),
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ide::tests::empty_session;

    /// In each text, `^` marks the cursor, and `@` marks the declaration that should be found. A
    /// text without `@` should lead to no declaration.
    #[test]
    fn a_name_leads_to_the_declaration_that_the_compiler_would_use() {
        for marked in [
            "let @a = 1; echo $^a",
            "let a = 1; let @a = 2; echo \"$a^\"; let a = 3",
            "let @a = 1; if true { let a = $^a + 1 }",
            "let a = 1; if true { let @a = 2; if true { echo $^a } }",
            "let @a = 1; if true { let a = 2 }; echo $^a",
            "let @i = 1; for i in 1..$^i { }",
            "let i = 1; for @i in [] { echo $l.$^i }",
            "try { } catch @e { echo $^e }",
            "def f(@a) { echo $^a }; let a = 1",
            "def f() { echo $^a }; let @a = 1",
            "let @a = 1; if true { let a = 2; def f() { echo $^a } }",
            "def f() { ^g 1 }; def @g(n) { }",
            "def @echo(n) { }; ec^ho 1",
            "def @f(n) { }; 1 | f^",
            "def @f() { }; ^f; def f() { }",
            "[1] | ^count; def count(a) { }",
            "def f(@a) {\n  let = \n  echo ($^a +",
            "if true { let a = 1 }; echo $^a",
            "echo $^a; let a = 1",
            "def f(a) { }; f ^a",
        ] {
            let cursor = marked.replace('@', "").find('^').unwrap();
            let declared = marked.replace('^', "").find('@');
            let text = marked.replace(['@', '^'], "");
            let session = empty_session();
            let draft = session.draft(&text);
            let found = match draft.meaning(cursor) {
                Some((_, Referent::Symbol(symbol, _))) => Some(symbol.span.range().start),
                _ => None,
            };
            assert_eq!(found, declared, "{marked}");
        }
    }
}
