//! Turns the problems that `check` found into diagnostics, which an editor underlines.

use super::document::Documents;
use super::protocol::Uri;
use crate::error::Error;
use crate::text;
use serde_json::{Value, json};
use std::sync::Arc;

/// The most diagnostics to send for a document. A generated script may have the same mistake on
/// every line.
const MOST: usize = 1000;
const SEVERITY_ERROR: u8 = 1;

/// The parameters of `publishDiagnostics` for a document, or `None` if it is not open. A problem in
/// a script that the document runs is shown at the argument of that `run`.
pub fn of(documents: &Documents, uri: &Uri) -> Option<Value> {
    let document = documents.get(uri)?;
    let lines = document.lines();
    let mut diagnostics = Vec::new();
    for problem in document.checked.problems.iter().take(MOST) {
        let mut span = problem.span.unwrap_or_default();
        let mut message = message(problem);
        let mut related = Vec::new();
        if let Some(source) = &problem.source
            && let Some(script) =
                document.checked.followed.iter().find(|script| Arc::ptr_eq(&script.source, source))
        {
            let location = documents.locate(script, span.range());
            let file = script.path.file_name().unwrap_or_default().display();
            let line = location.range.start.line + 1;
            related.push(json!({"location": location, "message": message}));
            message = format!("in {file}, line {line}: {message}");
            span = script.argument;
        }
        diagnostics.push(json!({
            "range": lines.range(span.range()),
            "severity": SEVERITY_ERROR,
            "source": "oddlot",
            "message": message,
            "relatedInformation": related,
        }));
    }
    let mut params = json!({"uri": uri, "diagnostics": diagnostics});
    if let Some(version) = document.version {
        params["version"] = version.into();
    }
    Some(params)
}

fn message(problem: &Error) -> String {
    let mut message = problem.message.clone();
    if let Some(help) = &problem.help {
        message += &format!("\nhelp: {help}");
    }
    text::visible_lines(&text::hide_passwords(&message)).into()
}
