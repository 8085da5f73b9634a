//! Types for the parts of the protocol's messages that the server reads, or writes in several
//! places.

use serde::{Deserialize, Serialize};

pub type Uri = String;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TextPosition {
    pub line: u32,
    pub character: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Range {
    pub start: TextPosition,
    pub end: TextPosition,
}

#[derive(Serialize)]
pub struct Location {
    pub uri: Uri,
    pub range: Range,
}

/// The parameters of any message about a document. Every such message has `text_document`, and only
/// some have the other fields.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DocumentParams {
    pub text_document: TextDocument,
    pub position: Option<TextPosition>,
    #[serde(default)]
    pub content_changes: Vec<ContentChange>,
}

#[derive(Deserialize)]
pub struct TextDocument {
    pub uri: Uri,
    pub version: Option<i32>,
    #[serde(default)]
    pub text: String,
}

#[derive(Deserialize)]
pub struct ContentChange {
    /// The range to replace. With `None`, `text` replaces the whole document.
    pub range: Option<Range>,
    pub text: String,
}
