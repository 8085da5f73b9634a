//! `oddlot lsp`: an editor's questions, answered by a session that has no store and runs nothing.

mod answers;
mod diagnostics;
mod document;
mod lines;
mod uri;

use crate::error::{Error, Result};
use crate::files::panics;
use crate::session::Session;
use document::Documents;
use gen_lsp_types::{
    DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams,
    LspNotificationMethod, LspRequestMethod, PublishDiagnosticsParams, SemanticTokensParams,
    TextDocumentPositionParams, Uri,
};
use lsp_server::{ErrorCode, Message, Notification, Request, Response, ResponseError};
use serde::{Serialize, de::DeserializeOwned};
use std::io::{BufRead, Write};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Starting,
    Serving,
    ShutDown,
}

struct Server {
    session: Session,
    documents: Documents,
    phase: Phase,
}

/// Gives the exit status, which the protocol wants to be 1 unless the editor asked for a shutdown.
pub fn serve(session: Session, mut input: impl BufRead, mut output: impl Write) -> Result<u8> {
    let mut server = Server { session, documents: Documents::default(), phase: Phase::Starting };
    while let Some(message) = receive(&mut input)? {
        let replies = match message {
            Message::Request(Request { id, method, params }) => {
                let response_result = server.answer(&method, params);
                vec![Response { id, response_result }.into()]
            }
            Message::Notification(notification) if notification.method == "exit" => break,
            Message::Notification(notification) if server.phase == Phase::Serving => {
                server.heed(notification).unwrap_or_else(|error| {
                    // It cannot be answered, and editors keep a log of this stream.
                    let _ = writeln!(std::io::stderr(), "warning: {}", error.message);
                    Vec::new()
                })
            }
            Message::Notification(_) | Message::Response(_) => Vec::new(),
        };
        for reply in replies {
            reply.write(&mut output).map_err(crate::session::output_error)?;
        }
    }
    Ok(u8::from(server.phase != Phase::ShutDown))
}

fn receive(input: &mut impl BufRead) -> Result<Option<Message>> {
    // The crate panics on a length that no memory could hold.
    let read = panics::contain(|| Message::read(input).map_err(|error| error.to_string()));
    read.flatten().map_err(|reason| {
        let reason = crate::text::shortened(&reason, 200);
        Error::new(format!("cannot read the editor's message: {reason}"))
            .help("`oddlot lsp` is for an editor to start; `oddlot check FILE` finds mistakes")
    })
}

impl Server {
    fn answer(
        &mut self,
        method: &str,
        params: serde_json::Value,
    ) -> Result<serde_json::Value, ResponseError> {
        match (self.phase, LspRequestMethod::from(method)) {
            (Phase::Starting, LspRequestMethod::Initialize) => {
                self.phase = Phase::Serving;
                json(answers::introduction())
            }
            (Phase::Starting, _) => {
                Err(refusal(ErrorCode::ServerNotInitialized, "`initialize` must come first"))
            }
            (Phase::ShutDown, _) | (_, LspRequestMethod::Initialize) => {
                Err(refusal(ErrorCode::InvalidRequest, format!("it is too late for `{method}`")))
            }
            (_, LspRequestMethod::Shutdown) => {
                self.phase = Phase::ShutDown;
                json(())
            }
            (_, LspRequestMethod::TextDocumentCompletion) => self.at(params, answers::completion),
            (_, LspRequestMethod::TextDocumentHover) => self.at(params, answers::hover),
            (_, LspRequestMethod::TextDocumentDefinition) => self.at(params, answers::definition),
            (_, LspRequestMethod::TextDocumentSemanticTokensFull) => {
                let SemanticTokensParams { text_document, .. } = read(params)?;
                let document = self.documents.get(&text_document.uri);
                json(document.map(|open| answers::colours(&open.draft(&self.session), open)))
            }
            _ => Err(refusal(ErrorCode::MethodNotFound, format!("there is no `{method}` here"))),
        }
    }

    /// Answers a question about one place. For a document that is not open, there is no answer.
    fn at<T: Serialize>(
        &self,
        params: serde_json::Value,
        answer: fn(answers::Question) -> T,
    ) -> Result<serde_json::Value, ResponseError> {
        let TextDocumentPositionParams { text_document, position } = read(params)?;
        let Some(document) = self.documents.get(&text_document.uri) else { return json(()) };
        let draft = &document.draft(&self.session);
        let offset = document.lines().offset(position);
        json(answer(answers::Question { documents: &self.documents, document, draft, offset }))
    }

    /// Takes in a change, and gives the diagnostics that it may have changed.
    fn heed(&mut self, notification: Notification) -> Result<Vec<Message>, ResponseError> {
        let Notification { method, params } = notification;
        let mut messages = Vec::new();
        let changed: Option<Uri> = match LspNotificationMethod::from(method.as_str()) {
            LspNotificationMethod::TextDocumentDidOpen => {
                let DidOpenTextDocumentParams { text_document: item } = read(params)?;
                self.documents.open(item.uri.clone(), item.version, item.text);
                Some(item.uri)
            }
            LspNotificationMethod::TextDocumentDidChange => {
                let DidChangeTextDocumentParams { text_document, content_changes } = read(params)?;
                let uri = text_document.text_document_identifier.uri;
                self.documents.change(&uri, text_document.version, content_changes);
                Some(uri)
            }
            LspNotificationMethod::TextDocumentDidClose => {
                let DidCloseTextDocumentParams { text_document } = read(params)?;
                let uri = text_document.uri;
                self.documents.close(&uri);
                let diagnostics = Vec::new();
                messages.push(publish(PublishDiagnosticsParams {
                    uri,
                    version: None,
                    diagnostics,
                }));
                None
            }
            // It may be a script that another could not find until now.
            LspNotificationMethod::TextDocumentDidSave => None,
            _ => return Ok(messages),
        };
        for uri in self.documents.affected_by(changed.as_ref()) {
            self.documents.check(&uri, &self.session);
            messages.extend(diagnostics::of(&self.documents, &uri).map(publish));
        }
        Ok(messages)
    }
}

fn publish(diagnostics: PublishDiagnosticsParams) -> Message {
    let method = LspNotificationMethod::TextDocumentPublishDiagnostics;
    Notification::new(method.into(), diagnostics).into()
}

fn read<T: DeserializeOwned>(params: serde_json::Value) -> Result<T, ResponseError> {
    serde_json::from_value(params).map_err(|error| refusal(ErrorCode::InvalidParams, error))
}

fn json(answer: impl Serialize) -> Result<serde_json::Value, ResponseError> {
    serde_json::to_value(answer).map_err(|error| refusal(ErrorCode::InternalError, error))
}

fn refusal(code: ErrorCode, message: impl ToString) -> ResponseError {
    ResponseError { code: code as i32, message: message.to_string(), data: None }
}
