//! Decides which parts of a draft an editor colours.

use super::Draft;
use crate::lang::resolve::Target;
use crate::lang::syntax::{Arena, Class, Parser};
use crate::text::source::Span;
use std::ops::Range;

impl Draft<'_> {
    /// The draft's tokens. A token that contains other tokens, as a quoted string can, comes after
    /// them.
    pub(super) fn tokens(&self) -> Vec<(Span, Class)> {
        let arena = Arena::new();
        let mut parser = Parser::new(&arena, self.text, 0);
        parser.tokens = Some(Vec::new());
        while parser.next_statement().is_some() {}
        parser.tokens.unwrap_or_default()
    }

    /// The byte ranges to colour, each with its class. The ranges are in order and do not overlap.
    pub fn colours(&self) -> Vec<(Range<usize>, Class)> {
        let mut classes = vec![None; self.text.len()];
        for (span, class) in self.tokens().into_iter().rev() {
            classes[span.range()].fill(Some(class));
        }
        let index = self.index();
        for (span, target) in &index.references {
            if !matches!(*target, Target::Symbol(symbol) if index.symbols[symbol].header.is_none())
            {
                let bytes = self.text.as_bytes();
                span.range()
                    .filter(|&at| !bytes[at].is_ascii_whitespace())
                    .for_each(|at| classes[at] = Some(Class::Command));
            }
        }
        let mut stretches = Vec::new();
        let mut start = 0;
        for run in classes.chunk_by(PartialEq::eq) {
            if let Some(class) = run[0] {
                stretches.push((start..start + run.len(), class));
            }
            start += run.len();
        }
        stretches
    }
}

#[cfg(test)]
mod tests {
    use crate::ide::tests::empty_session;

    fn coloured(text: &str) -> String {
        let stretches = empty_session().draft(text).colours().into_iter();
        let named: Vec<_> =
            stretches.map(|(range, class)| format!("{class:?} {}", &text[range])).collect();
        named.join("|")
    }

    #[test]
    fn colours_follow_the_grammar_even_past_a_mistake() {
        let text = "echo ) in\nif $a.b in [1] { inv add if 2 --x \"a $(inv total)\" } # é\necho 'b";
        let expected = "Command echo|Keyword if|Variable $a.b|Keyword in|Number 1|Command inv|Command add|\
            Number 2|Flag --x|Quoted \"a $(|Command inv|Quoted  |Command total|Quoted )\"|Comment # é|\
            Command echo|Quoted 'b";
        assert_eq!(coloured(text), expected);
    }

    #[test]
    fn a_mistake_does_not_end_its_block() {
        assert_eq!(
            coloured("def f(n) {\n  let = \n  return (f $n)\n}"),
            "Keyword def|Command f|Keyword let|Keyword return|Command f|Variable $n"
        );
        assert_eq!(coloured("if == {\n  echo 1\n}"), "Keyword if|Command echo|Number 1");
    }
}
