//! What a word of a draft refers to.

use super::{Draft, Symbol};
use crate::language::syntax::Class;
use crate::session::{Command, Followed};
use crate::source::Span;

pub enum Referent<'a> {
    /// Or a keyword.
    Command(&'a Command),
    Symbol(&'a Symbol<'a>),
    /// The argument of a `run`.
    Script(&'a Followed),
}

impl Draft<'_> {
    /// The word that a cursor at `offset` touches, with its meaning.
    pub fn meaning(&self, offset: usize) -> Option<(Span, Referent<'_>)> {
        self.variable(offset)
            .or_else(|| self.declared(offset))
            .or_else(|| self.callee(offset))
            .or_else(|| self.script(offset))
            .or_else(|| self.keyword(offset))
    }

    fn variable(&self, offset: usize) -> Option<(Span, Referent<'_>)> {
        let span = *self.outline.variables.iter().rfind(|span| span.touches(offset))?;
        let name = self.text[span.range()].trim_start_matches('$');
        let mut in_sight = self.variables_at(span.range().start).into_iter();
        let symbol = in_sight.rfind(|symbol| symbol.name() == name)?;
        Some((span, Referent::Symbol(symbol)))
    }

    fn declared(&self, offset: usize) -> Option<(Span, Referent<'_>)> {
        let mut own = self.symbols.iter().filter(|symbol| symbol.script.is_none());
        let symbol = own.find(|symbol| symbol.span().touches(offset))?;
        Some((symbol.span(), Referent::Symbol(symbol)))
    }

    fn callee(&self, offset: usize) -> Option<(Span, Referent<'_>)> {
        let mut calls = self.outline.calls.iter().copied();
        let (first, second) =
            calls.find(|(first, second)| first.to(second.unwrap_or(*first)).touches(offset))?;
        let word = &self.text[first.range()];
        let named = || self.procedures().filter(|symbol| symbol.name() == word);
        let command =
            self.session.commands.find(word, second.map(|second| &self.text[second.range()]));
        // A `def` hides a command only from where it stands.
        let (name, meaning) = match (named().rfind(|symbol| symbol.start() < offset), command) {
            (Some(earlier), _) => (first, Referent::Symbol(earlier)),
            (None, Some(command)) => {
                let last = second.filter(|_| command.group().is_some()).unwrap_or(first);
                (first.to(last), Referent::Command(command))
            }
            (None, None) => (first, Referent::Symbol(named().next()?)),
        };
        name.touches(offset).then_some((name, meaning))
    }

    fn script(&self, offset: usize) -> Option<(Span, Referent<'_>)> {
        let script = self.followed.iter().find(|script| script.argument.touches(offset))?;
        Some((script.argument, Referent::Script(script)))
    }

    fn keyword(&self, offset: usize) -> Option<(Span, Referent<'_>)> {
        let (before, after) = self.outline.classes.split_at_checked(offset)?;
        let is_keyword = |class: &&Option<Class>| **class == Some(Class::Keyword);
        let start = offset - before.iter().rev().take_while(is_keyword).count();
        let end = offset + after.iter().take_while(is_keyword).count();
        let mut commands = self.session.commands.all().map(|(_, command)| command);
        let command = commands.find(|command| command.name == &self.text[start..end])?;
        Some((Span::new(start, end), Referent::Command(command)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::editing::empty_session;

    /// In each text, `^` is the cursor, and `@` stands before the declaration that it leads to.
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
                Some((_, Referent::Symbol(symbol))) => Some(symbol.span().range().start),
                _ => None,
            };
            assert_eq!(found, declared, "{marked}");
        }
    }
}
