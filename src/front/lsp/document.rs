//! The documents that the editor has open. Their text is used instead of the files on disk.

use super::lines::LineIndex;
use super::protocol::{ContentChange, Location, Uri};
use super::uri;
use crate::error::Result;
use crate::ide::Draft;
use crate::session::{self, Checked, Followed, Session};
use crate::text::source::Source;
use indexmap::IndexMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub struct Document {
    pub uri: Uri,
    pub version: Option<i32>,
    pub source: Arc<Source>,
    /// Empty if the document is not a file. The scripts that it runs are then looked for in the
    /// current folder.
    path: PathBuf,
    pub checked: Checked,
}

impl Document {
    pub fn draft<'a>(&'a self, session: &'a Session) -> Draft<'a> {
        session.draft_of_file(&self.source.text, &self.path, &self.checked.followed)
    }

    pub fn lines(&self) -> LineIndex<'_> {
        LineIndex::of(&self.source.text)
    }
}

#[derive(Default)]
pub struct Documents(IndexMap<Uri, Document>);

impl Documents {
    pub fn get(&self, uri: &Uri) -> Option<&Document> {
        self.0.get(uri)
    }

    pub fn open(&mut self, uri: Uri, version: Option<i32>, text: String) {
        let path = uri::to_path(&uri).unwrap_or_default();
        let source = Arc::new(Source::new(path.to_string_lossy(), text));
        let checked = Checked::default();
        self.0.insert(uri.clone(), Document { uri, version, source, path, checked });
    }

    pub fn change(&mut self, uri: &Uri, version: Option<i32>, changes: Vec<ContentChange>) {
        let mut text = self.get(uri).map(|open| open.source.text.clone()).unwrap_or_default();
        for change in changes {
            let lines = LineIndex::of(&text);
            let offsets =
                |start, end| lines.offset(start)..lines.offset(end).max(lines.offset(start));
            let bytes = change.range.map_or(0..text.len(), |it| offsets(it.start, it.end));
            text.replace_range(bytes, &change.text);
        }
        self.open(uri.clone(), version, text);
    }

    pub fn close(&mut self, uri: &Uri) {
        self.0.shift_remove(uri);
    }

    /// The documents to check again: `changed` and every document that runs it. With `None`,
    /// returns all the open documents.
    pub fn affected_by(&self, changed: Option<&Uri>) -> Vec<Uri> {
        let Some(changed) = changed else { return self.0.keys().cloned().collect() };
        let mut affected = vec![changed.clone()];
        for (uri, document) in &self.0 {
            let mut scripts = document.checked.followed.iter();
            if scripts.any(|script| self.at(&script.path).is_some_and(|open| open.uri == *changed))
            {
                affected.push(uri.clone());
            }
        }
        affected
    }

    pub fn check(&mut self, uri: &Uri, session: &Session) {
        let Some(document) = self.get(uri) else { return };
        let checked =
            session.check(&document.source, &document.path, &|path| self.load(path), None);
        self.0[uri].checked = checked;
    }

    /// The protocol's location for a range of bytes in a script that a document runs.
    pub fn locate(&self, script: &Followed, bytes: Range<usize>) -> Location {
        let uri = match self.at(&script.path) {
            Some(open) => open.uri.clone(),
            None => uri::of_path(&script.path),
        };
        Location { uri, range: LineIndex::of(&script.source.text).range(bytes) }
    }

    fn at(&self, path: &Path) -> Option<&Document> {
        let identity = session::identity(path);
        self.0.values().find(|document| session::identity(&document.path) == identity)
    }

    fn load(&self, path: &Path) -> Result<Arc<Source>> {
        self.at(path)
            .map_or_else(|| session::load_ahead(path), |document| Ok(document.source.clone()))
    }
}
