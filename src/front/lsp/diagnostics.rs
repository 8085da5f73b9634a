//! What `check` found, as an editor underlines it.

use super::document::Documents;
use crate::error::Error;
use crate::text;
use gen_lsp_types::{
    Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, PublishDiagnosticsParams, Uri,
};
use std::rc::Rc;

/// A generated script may have the same fault on every line.
const MOST: usize = 1000;

/// A problem in a script that the document runs is shown at the `run`.
pub fn of(documents: &Documents, uri: &Uri) -> Option<PublishDiagnosticsParams> {
    let document = documents.get(uri)?;
    let lines = document.lines();
    let mut diagnostics = Vec::new();
    for problem in document.checked.problems.iter().take(MOST) {
        let mut span = problem.span.unwrap_or_default();
        let mut message = message(problem);
        let mut related_information = None;
        if let Some(source) = &problem.source
            && let Some(script) =
                document.checked.followed.iter().find(|script| Rc::ptr_eq(&script.source, source))
        {
            let location = documents.locate(script, span.range());
            let file = script.path.file_name().unwrap_or_default().display();
            let line = location.range.start.line + 1;
            let there = DiagnosticRelatedInformation { location, message: message.clone() };
            related_information = Some(vec![there]);
            message = format!("in {file}, line {line}: {message}");
            span = script.argument;
        }
        diagnostics.push(Diagnostic {
            range: lines.range(span.range()),
            severity: Some(DiagnosticSeverity::Error),
            source: Some("oddlot".into()),
            message: message.into(),
            related_information,
            ..Diagnostic::default()
        });
    }
    let version = Some(document.version);
    Some(PublishDiagnosticsParams { uri: uri.clone(), version, diagnostics })
}

fn message(problem: &Error) -> String {
    let mut message = problem.message.clone();
    if let Some(help) = &problem.help {
        message += &format!("\nhelp: {help}");
    }
    text::visible_lines(&text::hide_passwords(&message)).into()
}
