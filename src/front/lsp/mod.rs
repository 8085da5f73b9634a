//! `oddlot lsp`, which serves an editor by the Language Server Protocol.
//!
//! These must stay true:
//!
//! - The server's session has no store, and never runs a script.
//! - The text of an open document is used instead of its file.
//! - Standard output carries only the protocol's messages. Warnings go to standard error.

mod answers;
mod diagnostics;
mod document;
mod lines;
mod protocol;
mod uri;

use crate::error::{Error, Result};
use crate::formats::panics;
use crate::session::{Session, output_error};
use crate::text;
use document::Documents;
use lsp_server::{ErrorCode, Message, Notification, Request, Response, ResponseError};
use protocol::DocumentParams;
use serde::Serialize;
use serde_json::json;
use std::fmt::Display;
use std::io::{self, BufRead, Write};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Lifecycle {
    Starting,
    Serving,
    ShutDown,
}

struct LanguageServer {
    session: Session,
    documents: Documents,
    phase: Lifecycle,
    reads_markdown: bool,
}

/// Serves the editor until it exits, and returns the exit status. The protocol requires status 1
/// unless the editor asked for a shutdown first.
pub fn serve(session: Session, mut input: impl BufRead, mut output: impl Write) -> Result<u8> {
    let mut server = LanguageServer {
        session,
        documents: Documents::default(),
        phase: Lifecycle::Starting,
        reads_markdown: false,
    };
    while let Some(message) = receive(&mut input, &mut output)? {
        let replies = match message {
            Message::Request(Request { id, method, params }) => {
                let response_result = server.answer(&method, params);
                vec![Response { id, response_result }.into()]
            }
            Message::Notification(notification) if notification.method == "exit" => break,
            Message::Notification(notification) if server.phase == Lifecycle::Serving => {
                server.handle(notification).unwrap_or_else(|error| {
                    warn(&error.message);
                    Vec::new()
                })
            }
            Message::Notification(_) | Message::Response(_) => Vec::new(),
        };
        for reply in replies {
            reply.write(&mut output).map_err(output_error)?;
        }
    }
    Ok(u8::from(server.phase != Lifecycle::ShutDown))
}

/// Returns the next valid message, or `None` once the editor has gone. A malformed message is
/// answered with an error and skipped.
fn receive(input: &mut impl BufRead, output: &mut impl Write) -> Result<Option<Message>> {
    let cannot_read = |reason: &dyn Display| {
        format!("cannot read the editor's message: {}", text::shortened(&reason.to_string(), 200))
    };
    loop {
        // `lsp_server` panics on a `Content-Length` that is too large to allocate.
        match panics::contain(|| Message::read(input)) {
            Ok(Ok(message)) => return Ok(message),
            Ok(Err(error)) if error.kind() == io::ErrorKind::InvalidData => {
                warn(&cannot_read(&error));
                // This reply needs a null id, which `lsp_server::Response` cannot hold, so it is
                // written by hand.
                let error = refusal(ErrorCode::ParseError, cannot_read(&error));
                let reply = json!({"jsonrpc": "2.0", "id": null, "error": error}).to_string();
                write!(output, "Content-Length: {}\r\n\r\n{reply}", reply.len())
                    .and_then(|()| output.flush())
                    .map_err(output_error)?;
            }
            Ok(Err(error)) => return Err(Error::new(cannot_read(&error))),
            Err(reason) => return Err(Error::new(cannot_read(&reason))),
        }
    }
}

/// Reports a problem that cannot be sent as the answer to a request. Editors keep a log of standard
/// error.
fn warn(message: &str) {
    let _ = writeln!(io::stderr(), "warning: {}", text::visible(message));
}

impl LanguageServer {
    fn answer(
        &mut self,
        method: &str,
        params: serde_json::Value,
    ) -> Result<serde_json::Value, ResponseError> {
        match (self.phase, method) {
            (Lifecycle::Starting, "initialize") => {
                self.phase = Lifecycle::Serving;
                let formats = &params["capabilities"]["textDocument"]["hover"]["contentFormat"];
                self.reads_markdown =
                    formats.as_array().is_some_and(|all| all.contains(&"markdown".into()));
                json(answers::introduction())
            }
            (Lifecycle::Starting, _) => {
                Err(refusal(ErrorCode::ServerNotInitialized, "`initialize` must come first"))
            }
            (Lifecycle::ShutDown, _) | (_, "initialize") => {
                Err(refusal(ErrorCode::InvalidRequest, format!("it is too late for `{method}`")))
            }
            (_, "shutdown") => {
                self.phase = Lifecycle::ShutDown;
                json(())
            }
            (_, "textDocument/completion") => self.at(params, answers::completion),
            (_, "textDocument/hover") => {
                self.at(params, |question| answers::hover(question, self.reads_markdown))
            }
            (_, "textDocument/definition") => self.at(params, answers::definition),
            (_, "textDocument/semanticTokens/full") => {
                let DocumentParams { text_document, .. } = read(params)?;
                let document = self.documents.get(&text_document.uri);
                json(document.map(|open| answers::colours(&open.draft(&self.session), open)))
            }
            _ => Err(refusal(ErrorCode::MethodNotFound, format!("there is no `{method}` here"))),
        }
    }

    /// Answers a request about one position. The answer is null if the document is not open.
    fn at<T: Serialize>(
        &self,
        params: serde_json::Value,
        answer: impl FnOnce(answers::PositionQuery) -> T,
    ) -> Result<serde_json::Value, ResponseError> {
        let DocumentParams { text_document, position, .. } = read(params)?;
        let position =
            position.ok_or_else(|| refusal(ErrorCode::InvalidParams, "no position is given"))?;
        let Some(document) = self.documents.get(&text_document.uri) else { return json(()) };
        let draft = &document.draft(&self.session);
        let offset = document.lines().offset(position);
        json(answer(answers::PositionQuery { documents: &self.documents, document, draft, offset }))
    }

    /// Applies a notification about a document. Returns new diagnostics for each document that the
    /// notification may affect.
    fn handle(&mut self, notification: Notification) -> Result<Vec<Message>, ResponseError> {
        let Notification { method, params } = notification;
        let mut messages = Vec::new();
        // `None` checks every document again. After a file is opened, closed or saved, any `run`
        // may find a different script.
        let changed = match method.as_str() {
            "textDocument/didOpen" => {
                let DocumentParams { text_document: it, .. } = read(params)?;
                self.documents.open(it.uri, it.version, it.text);
                None
            }
            "textDocument/didChange" => {
                let DocumentParams { text_document: it, content_changes, .. } = read(params)?;
                self.documents.change(&it.uri, it.version, content_changes);
                Some(it.uri)
            }
            "textDocument/didClose" => {
                let DocumentParams { text_document: it, .. } = read(params)?;
                self.documents.close(&it.uri);
                messages.push(publish(json!({"uri": it.uri, "diagnostics": []})));
                None
            }
            "textDocument/didSave" => None,
            _ => return Ok(messages),
        };
        for uri in self.documents.affected_by(changed.as_ref()) {
            self.documents.check(&uri, &self.session);
            messages.extend(diagnostics::of(&self.documents, &uri).map(publish));
        }
        Ok(messages)
    }
}

fn publish(diagnostics: serde_json::Value) -> Message {
    Notification::new("textDocument/publishDiagnostics".into(), diagnostics).into()
}

fn read(params: serde_json::Value) -> Result<DocumentParams, ResponseError> {
    serde_json::from_value(params).map_err(|error| refusal(ErrorCode::InvalidParams, error))
}

fn json(answer: impl Serialize) -> Result<serde_json::Value, ResponseError> {
    serde_json::to_value(answer).map_err(|error| refusal(ErrorCode::InternalError, error))
}

fn refusal(code: ErrorCode, message: impl ToString) -> ResponseError {
    ResponseError { code: code as i32, message: message.to_string(), data: None }
}
