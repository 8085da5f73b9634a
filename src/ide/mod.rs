//! Help with a text that is being typed, for the prompt and the language server alike. It may be
//! half typed or wrong, and nothing in it is run. Places are offsets in bytes.

mod calls;
mod colours;
mod complete;
mod meaning;

pub use complete::Suggestion;
pub use meaning::Referent;

use crate::error::Error;
use crate::lang::resolve::EditorIndex;
use crate::session::{Followed, Session};
use crate::text::source::Source;
use std::path::Path;
use std::sync::Arc;

pub struct Draft<'a> {
    session: &'a Session,
    text: &'a str,
    /// That of its file.
    path: &'a Path,
    followed: &'a [Followed],
}

impl Session {
    /// Text at the prompt.
    pub fn draft<'a>(&'a self, text: &'a str) -> Draft<'a> {
        self.draft_of_file(text, Path::new(""), &[])
    }

    /// The text of the script at `path`, with the scripts that `check` followed from it.
    pub fn draft_of_file<'a>(
        &'a self,
        text: &'a str,
        path: &'a Path,
        followed: &'a [Followed],
    ) -> Draft<'a> {
        Draft { session: self, text, path, followed }
    }
}

impl Draft<'_> {
    fn index(&self) -> Box<EditorIndex> {
        self.resolve(self.text.into(), None)
    }

    /// With `more` typed at `offset`, and then a letter for the cursor to be in.
    fn index_at(&self, offset: usize, more: &str) -> Box<EditorIndex> {
        let (before, after) = self.text.split_at(offset);
        self.resolve(format!("{before}{more}_{after}"), Some(offset + more.len()))
    }

    fn resolve(&self, text: String, cursor: Option<usize>) -> Box<EditorIndex> {
        let load = |path: &Path| {
            let script = self.followed.iter().find(|script| script.path == path);
            script
                .map(|script| script.source.clone())
                .ok_or_else(|| Error::new("it has not been read"))
        };
        self.session
            .check(
                &Arc::new(Source::new("", text)),
                self.path,
                &load,
                Some(EditorIndex { cursor, ..EditorIndex::default() }),
            )
            .index
    }
}

#[cfg(test)]
mod tests {
    use crate::session::Session;

    pub fn empty_session() -> Session {
        Session::new(crate::commands::all(), Default::default(), Box::new(std::io::sink()))
    }
}
