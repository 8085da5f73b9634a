//! Help with a text that is being typed, for the prompt and the language server alike. It may be
//! half typed or wrong, and nothing in it is run. Places are offsets in bytes.

mod calls;
mod colours;
mod complete;
mod meaning;
mod symbol;

pub use complete::Suggestion;
pub use meaning::Referent;
pub use symbol::Symbol;

use super::{Followed, Session};
use crate::language::syntax::Outline;
use std::path::Path;

pub struct Draft<'a> {
    session: &'a Session,
    text: &'a str,
    outline: Outline,
    /// Its own and those of the scripts that it runs, in the order in which they come into being.
    symbols: Vec<Symbol<'a>>,
    followed: &'a [Followed],
    /// Where its `run` looks for a script.
    folder: &'a Path,
}

impl Session {
    /// Text at the prompt.
    pub fn draft<'a>(&'a self, text: &'a str) -> Draft<'a> {
        self.draft_of_file(text, Path::new("."), &[])
    }

    /// The text of a script in `folder`, with the scripts that `check` followed from it.
    pub fn draft_of_file<'a>(
        &'a self,
        text: &'a str,
        folder: &'a Path,
        followed: &'a [Followed],
    ) -> Draft<'a> {
        let mut symbols = Vec::new();
        for script in followed {
            let text = &script.source.text;
            for declaration in Outline::of(text).declarations {
                symbols.push(Symbol { declaration, text, script: Some(script) });
            }
        }
        let mut outline = Outline::of(text);
        for declaration in std::mem::take(&mut outline.declarations) {
            symbols.push(Symbol { declaration, text, script: None });
        }
        symbols.sort_by_key(Symbol::start);
        Draft { session: self, text, outline, symbols, followed, folder }
    }
}

#[cfg(test)]
fn empty_session() -> Session {
    Session::new(crate::commands::all(), Default::default(), Box::new(std::io::sink()))
}
