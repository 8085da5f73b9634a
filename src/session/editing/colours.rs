//! Which stretches of a draft an editor colours.

use super::Draft;
use crate::language::syntax::Class;
use foldhash::HashSet;
use std::ops::Range;

impl Draft<'_> {
    /// In order.
    pub fn colours(&self) -> Vec<(Range<usize>, Class)> {
        let commands = &self.session.commands;
        let first_words = self.command_words(&[], false);
        let first_words: HashSet<&str> = first_words.iter().map(String::as_str).collect();
        let mut classes = self.outline.classes.clone();
        for &(first, second) in &self.outline.calls {
            let word = &self.text[first.range()];
            if first_words.contains(word) {
                classes[first.range()].fill(Some(Class::Command));
            }
            if let Some(second) = second
                && let Some(command) = commands.find(word, Some(&self.text[second.range()]))
                && command.group().is_some()
            {
                classes[second.range()].fill(Some(Class::Command));
            }
        }
        for procedure in self.procedures().filter(|symbol| symbol.script.is_none()) {
            classes[procedure.span().range()].fill(Some(Class::Command));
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
    use crate::session::editing::empty_session;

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
        assert_eq!(coloured("if == {\n  return 1\n}"), "Keyword if|Keyword return|Number 1");
    }
}
