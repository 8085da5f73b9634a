//! Completion, hints, colours and definitions for text that is being typed. The prompt and the
//! language server both use them, through a `Draft` of the text.
//!
//! These must stay true:
//!
//! - Every function accepts text that is half typed or wrong.
//! - Nothing in the text is ever run.
//! - Positions are offsets in bytes.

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
    /// The path of the draft's file. It is empty if the draft has no file.
    path: &'a Path,
    followed: &'a [Followed],
}

impl Session {
    /// A draft of the text that is being typed at the prompt.
    pub fn draft<'a>(&'a self, text: &'a str) -> Draft<'a> {
        self.draft_of_file(text, Path::new(""), &[])
    }

    /// A draft of the script at `path`. `followed` holds the scripts that it runs, as `check` found
    /// them.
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

    /// Indexes the text with `more` and a placeholder `_` inserted at `offset`. The placeholder
    /// ensures that the cursor is in a word.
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
