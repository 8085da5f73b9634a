//! `oddlot rpc`: JSON-RPC 2.0 on standard input and output, one message on each line.

use super::input::wait_for;
use super::signals;
use crate::error::{Error, FailureKind, Result};
use crate::formats::json_values::AsJson;
use crate::formats::{disk, json_values};
use crate::lang::value::Value;
use crate::session::{Console, Session, check_variable_name, output_error};
use crate::text::source::Source;
use crate::{limits, text};
use ecow::EcoString;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;
use std::cell::RefCell;
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;
const METHOD_NOT_FOUND: i32 = -32601;
const INVALID_PARAMS: i32 = -32602;

/// A request whose members are still raw JSON, so that a request with an invalid member can be
/// answered under its own id.
#[derive(Deserialize)]
struct RpcRequest<'a> {
    #[serde(borrow)]
    jsonrpc: Option<&'a RawValue>,
    /// `None` for a notification, which gets no answer. An id of `null` still counts as an id.
    #[serde(default, deserialize_with = "present")]
    id: Option<&'a RawValue>,
    method: Option<&'a RawValue>,
    params: Option<&'a RawValue>,
}

fn present<'de, D: Deserializer<'de>>(from: D) -> Result<Option<&'de RawValue>, D::Error> {
    Deserialize::deserialize(from).map(Some)
}

/// The parameters of `run`. A client may send them as an object, or by position in an array.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `text` and optional `vars`")]
struct Params<'a> {
    text: String,
    #[serde(borrow, default)]
    vars: Option<&'a RawValue>,
}

#[derive(Serialize)]
struct Response<'a> {
    jsonrpc: &'static str,
    id: &'a RawValue,
    #[serde(flatten)]
    outcome: RpcReply,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum RpcReply {
    Result {
        #[serde(serialize_with = "as_json")]
        value: Value,
        output: String,
        warnings: Vec<String>,
    },
    Error {
        code: i32,
        message: String,
        data: ErrorData,
    },
}

fn as_json<S: serde::Serializer>(value: &Value, to: S) -> Result<S::Ok, S::Error> {
    AsJson(value).serialize(to)
}

#[derive(Default, Serialize)]
struct ErrorData {
    help: Option<String>,
    line: Option<usize>,
    column: Option<usize>,
    output: String,
    warnings: Vec<String>,
}

impl RpcReply {
    /// An error that JSON-RPC itself defines, for a request that did not run.
    fn refusal(code: i32, message: impl Into<String>, help: Option<String>) -> Self {
        Self::Error {
            code,
            message: message.into(),
            data: ErrorData { help, ..ErrorData::default() },
        }
    }

    fn with_id(self, id: &RawValue) -> Response<'_> {
        Response { jsonrpc: "2.0", id, outcome: self }
    }
}

/// The output and warnings of the request in progress.
#[derive(Default)]
struct Printed {
    output: String,
    warnings: Vec<String>,
}

/// The console that collects a request's output. It cannot answer questions, because standard input
/// carries only requests.
struct Capture(Rc<RefCell<Printed>>);

impl Console for Capture {
    fn print(&mut self, line: &str) -> io::Result<()> {
        let output = &mut self.0.borrow_mut().output;
        if output.len() + line.len() >= limits::TEXT {
            let limit = limits::size(limits::TEXT);
            return Err(io::Error::other(format!("one request cannot print more than {limit}")));
        }
        output.extend([line, "\n"]);
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }

    fn note(&mut self, line: &str) {
        let warning = text::hide_passwords(line.strip_prefix("warning: ").unwrap_or(line));
        self.0.borrow_mut().warnings.push(warning.into());
    }

    fn report(&mut self, error: &Error) {
        self.note(&error.message);
    }

    fn trace(&mut self, line: &str) {
        let _ = io::stderr().write_all(format!("{}\n", text::hide_passwords(line)).as_bytes());
    }

    fn take_input(&mut self) -> io::Result<crate::formats::Input> {
        Err(io::Error::other("the requests come from it; pass the data in `vars`"))
    }
}

/// Serves requests until the input ends, a request runs `exit`, or a signal arrives.
pub fn serve(oddlot: &mut Session, is_waiting: &AtomicBool) -> Result<()> {
    let printed = Rc::<RefCell<Printed>>::default();
    let terminal = std::mem::replace(&mut oddlot.console, Box::new(Capture(printed.clone())));
    let mut output = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let outcome = RpcServer { oddlot, printed, ending: None }.answer_all(&mut output, is_waiting);
    oddlot.console = terminal;
    let flushed = Write::flush(&mut output).map_err(output_error);
    outcome.and(flushed)
}

struct RpcServer<'s> {
    oddlot: &'s mut Session,
    printed: Rc<RefCell<Printed>>,
    /// The exit or interruption that ends the server. Once it is set, no more requests are run.
    ending: Option<Error>,
}

impl RpcServer<'_> {
    fn answer_all(&mut self, output: &mut impl Write, is_waiting: &AtomicBool) -> Result<()> {
        let mut input = BufReader::with_capacity(1 << 16, io::stdin());
        let mut line = Vec::new();
        while self.ending.is_none() {
            line.clear();
            let mut flush = || {
                Write::flush(output)?;
                let is_cancelled = self.oddlot.cancel.load(Ordering::Relaxed);
                if is_cancelled { Err(io::ErrorKind::Interrupted.into()) } else { Ok(()) }
            };
            match read_line(&mut input, &mut line, is_waiting, &mut flush) {
                Ok(()) if line.is_empty() => return Ok(()),
                Ok(()) => self.answer_line(&line, output).map_err(output_error)?,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {
                    return Err(Error::interrupted());
                }
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                    return Err(output_error(error));
                }
                Err(error) => {
                    return Err(Error::new(format!(
                        "cannot serve requests: {}",
                        disk::explain(&error)
                    )));
                }
            }
        }
        self.ending.take().map_or(Ok(()), Err)
    }

    fn answer_line(&mut self, line: &[u8], output: &mut impl Write) -> io::Result<()> {
        let refusal =
            |code, message: String| RpcReply::refusal(code, message, None).with_id(RawValue::NULL);
        if line.len() > limits::STATEMENT {
            let limit = limits::size(limits::STATEMENT);
            return send(
                output,
                &refusal(INVALID_REQUEST, format!("the line is longer than {limit}")),
            );
        }
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii();
        let messages = match line.first() {
            None => return Ok(()),
            Some(b'[') => serde_json::from_slice::<Vec<&RawValue>>(line),
            Some(_) => match serde_json::from_slice(line) {
                Ok(message) => return self.answer(message).map_or(Ok(()), |it| send(output, &it)),
                Err(error) => Err(error),
            },
        };
        match messages {
            Err(error) => {
                send(output, &refusal(PARSE_ERROR, format!("the line is not JSON: {error}")))
            }
            Ok(batch) if batch.is_empty() => {
                send(output, &refusal(INVALID_REQUEST, "the batch is empty".into()))
            }
            Ok(batch) => {
                let responses: Vec<_> =
                    batch.into_iter().filter_map(|it| self.answer(it)).collect();
                if responses.is_empty() { Ok(()) } else { send(output, &responses) }
            }
        }
    }

    /// Runs one request and returns its response. Returns `None` for a notification.
    fn answer<'a>(&mut self, message: &'a RawValue) -> Option<Response<'a>> {
        let invalid = |id| {
            let help = r#"send {"jsonrpc":"2.0","id":1,"method":"run","params":{"text":"echo 1"}}"#;
            let outcome = RpcReply::refusal(
                INVALID_REQUEST,
                "this is not a JSON-RPC 2.0 request",
                Some(help.into()),
            );
            Some(outcome.with_id(id))
        };
        let is_id = |id: &RawValue| !id.get().starts_with(['{', '[', 't', 'f']);
        let request = message
            .get()
            .starts_with('{')
            .then(|| serde_json::from_str::<RpcRequest>(message.get()).ok());
        let Some(RpcRequest { jsonrpc, id, method, params }) =
            request.flatten().filter(|it| it.id.is_none_or(is_id))
        else {
            return invalid(RawValue::NULL);
        };
        let word = |raw: Option<&RawValue>| serde_json::from_str::<EcoString>(raw?.get()).ok();
        let outcome = match (word(jsonrpc).as_deref(), word(method).as_deref()) {
            (Some("2.0"), Some("run")) => match read_params(params) {
                Ok((text, variables)) => self.run(text, variables),
                Err(error) => RpcReply::refusal(INVALID_PARAMS, &error.message, error.help.clone()),
            },
            (Some("2.0"), Some(other)) => {
                let problem = format!("there is no method {}", text::quoted(other));
                RpcReply::refusal(
                    METHOD_NOT_FOUND,
                    problem,
                    Some("the only method is `run`".into()),
                )
            }
            _ => return invalid(id.unwrap_or(RawValue::NULL)),
        };
        if let (None, RpcReply::Error { code, message, .. }) = (id, &outcome) {
            // The protocol forbids answering a notification, so report its failure on standard
            // error and in the exit status.
            let message = text::visible_lines(message);
            let _ = writeln!(io::stderr(), "error: a request without an id failed: {message}");
            self.oddlot.status = self.oddlot.status.max(u8::try_from(*code).unwrap_or(2));
        }
        Some(outcome.with_id(id?))
    }

    fn run(&mut self, text: String, variables: Value) -> RpcReply {
        if self.ending.is_some() {
            return RpcReply::refusal(
                INVALID_REQUEST,
                "an earlier request of the batch has ended the program",
                None,
            );
        }
        let source = Arc::new(Source::new("<request>", text));
        let fields =
            if let Value::Record(record) = &variables { Some(record.fields()) } else { None };
        let fields =
            fields.into_iter().flatten().map(|(name, value)| (name.clone(), value.clone()));
        let outcome = self.oddlot.with_variables(fields, |oddlot| oddlot.request(&source));
        let Printed { output, warnings } = self.printed.take();
        let error = match outcome {
            Ok(value) => return RpcReply::Result { value, output, warnings },
            Err(error) => error,
        };
        if error.is_exit() || error.kind == FailureKind::Interrupted {
            self.ending = Some(error.clone());
        }
        let status =
            if error.kind == FailureKind::Interrupted { signals::status() } else { error.status() };
        if status == 0 {
            return RpcReply::Result { value: Value::Nothing, output, warnings };
        }
        let data = ErrorData { output, warnings, ..describe(&error, &source) };
        RpcReply::Error {
            code: status.into(),
            message: text::hide_passwords(&error.message).into(),
            data,
        }
    }
}

/// The help and position of an error. The line and column always refer to the request's own text.
/// If the failure was inside a script or an earlier request's procedure, they point at the call,
/// and the help says where the failure itself happened.
fn describe(error: &Error, request: &Arc<Source>) -> ErrorData {
    let calls = error.calls.iter().map(|call| (&call.source, Some(call.span)));
    let places = [(&error.source, error.span)].into_iter().chain(calls);
    let mut places = places.filter_map(|(source, span)| source.as_ref().zip(span)).peekable();
    let is_own = |(source, _): &(&Arc<Source>, _)| Arc::ptr_eq(source, request);
    let elsewhere = places.next_if(|place| !is_own(place)).map(|(source, span)| {
        let (line, column, _) = source.locate(span);
        format!("it failed at {}:{line}:{column}", source.name)
    });
    let own = places.find(is_own).map(|(source, span)| source.locate(span));
    let (line, column) = own.map(|(line, column, _)| (line, column)).unzip();
    let help = error.help.iter().cloned().chain(elsewhere).reduce(|help, more| help + "\n" + &more);
    ErrorData {
        help: help.map(|help| text::hide_passwords(&help).into()),
        line,
        column,
        ..ErrorData::default()
    }
}

/// Returns the text to run, and the variables as a record. The variables are `Value::Nothing` if
/// the request has none.
fn read_params(params: Option<&RawValue>) -> Result<(String, Value)> {
    let Params { text, vars } =
        serde_json::from_str(params.map_or("{}", RawValue::get)).map_err(|error| {
            Error::new(format!("the params are wrong: {error}")).help(
                "`run` takes `text`, which is a string, and optional `vars`, which is an object",
            )
        })?;
    let variables =
        vars.map(|vars| json_values::from_json(vars.get())).transpose()?.unwrap_or_default();
    match &variables {
        Value::Record(record) => {
            record.columns().iter().try_for_each(|name| check_variable_name(name))?
        }
        Value::Nothing => {}
        _ => return Err(Error::new("`vars` must be an object, with a member for each variable")),
    }
    Ok((text, variables))
}

/// Reads one line into `line`, which stays empty at the end of the input. An overlong line is cut
/// to one byte more than the limit, so that the caller can tell that it was too long.
fn read_line(
    input: &mut BufReader<io::Stdin>,
    line: &mut Vec<u8>,
    is_waiting: &AtomicBool,
    flush: super::input::Flush,
) -> io::Result<()> {
    while wait_for(input, is_waiting, flush)? {
        let end = memchr::memchr(b'\n', input.buffer());
        let length = end.map_or(input.buffer().len(), |end| end + 1);
        let room = limits::STATEMENT + 1 - line.len();
        line.extend_from_slice(&input.buffer()[..length.min(room)]);
        input.consume(length);
        if end.is_some() {
            break;
        }
    }
    Ok(())
}

fn send(output: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *output, message)?;
    output.write_all(b"\n")
}
