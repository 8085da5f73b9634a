//! Answers the editor's requests, by translating the findings of an `ide::Draft` into the
//! protocol's JSON.

use super::document::{Document, Documents};
use super::lines::{LineIndex, units};
use super::protocol::{Location, Range};
use crate::ide::{Draft, Referent, Suggestion};
use crate::lang::ProcedureHeader;
use crate::lang::resolve::Symbol;
use crate::lang::syntax::Class;
use crate::text;
use serde_json::{Value, json};

/// The protocol's names for the kinds of coloured token. `token_type` returns indexes into this
/// array.
const TOKEN_TYPES: [&str; 7] =
    ["comment", "keyword", "function", "parameter", "number", "string", "variable"];

fn token_type(class: Class) -> u32 {
    match class {
        Class::Comment => 0,
        Class::Keyword => 1,
        Class::Command => 2,
        Class::Flag => 3,
        Class::Number => 4,
        Class::Quoted => 5,
        Class::Variable => 6,
    }
}

/// A request about one position in a document.
pub struct PositionQuery<'a> {
    pub documents: &'a Documents,
    pub document: &'a Document,
    pub draft: &'a Draft<'a>,
    pub offset: usize,
}

pub fn introduction() -> Value {
    const SYNC_FULL: u8 = 1;
    let legend = json!({"tokenTypes": TOKEN_TYPES, "tokenModifiers": []});
    json!({
        "capabilities": {
            "textDocumentSync": {"openClose": true, "change": SYNC_FULL, "save": true},
            "completionProvider": {"triggerCharacters": ["$", ".", "-", "/"]},
            "hoverProvider": true,
            "definitionProvider": true,
            "semanticTokensProvider": {"legend": legend, "full": true},
        },
        "serverInfo": {"name": "oddlot", "version": env!("CARGO_PKG_VERSION")},
    })
}

pub fn completion(PositionQuery { document, draft, offset, .. }: PositionQuery) -> Value {
    let (replaced, suggestions) = draft.complete(offset);
    let range = document.lines().range(offset - replaced..offset);
    let items: Value = suggestions.into_iter().map(|suggestion| item(suggestion, range)).collect();
    // `isIncomplete` makes the editor ask again as the user types, because a `-` or a `/` can
    // change the suggestions entirely.
    json!({"isIncomplete": true, "items": items})
}

fn item(Suggestion { label, replacement, class, summary }: Suggestion, range: Range) -> Value {
    let text = replacement.strip_suffix(' ').unwrap_or(&replacement);
    // The protocol's `CompletionItemKind`: function, variable, property and value.
    let kind = match class {
        Some(Class::Command) => 3,
        Some(Class::Variable) => 6,
        Some(Class::Flag) => 10,
        _ => 12,
    };
    json!({
        "label": label,
        "kind": kind,
        "detail": summary,
        "filterText": text,
        "textEdit": {"range": range, "newText": text},
    })
}

pub fn hover(
    PositionQuery { document, draft, offset, .. }: PositionQuery,
    as_markdown: bool,
) -> Option<Value> {
    let (span, meaning) = draft.meaning(offset)?;
    let value = match meaning {
        Referent::Command(command) if as_markdown => command.reference(),
        Referent::Command(command) => format!("{}\n\n{}", command.usage(), command.about()),
        // A code block keeps the script's text from being read as Markdown. Only a line of nothing
        // but backticks could end the block early, and every line of a declaration contains other
        // characters.
        Referent::Symbol(symbol, _) if as_markdown => {
            format!("```oddlot\n{}```", declaration(&symbol))
        }
        Referent::Symbol(symbol, _) => declaration(&symbol),
        Referent::Script(_) => return None,
    };
    let kind = if as_markdown { "markdown" } else { "plaintext" };
    let range = document.lines().range(span.range());
    Some(json!({"contents": {"kind": kind, "value": value}, "range": range}))
}

/// The symbol's declaration, preceded by the comment lines directly above it in the script.
fn declaration(symbol: &Symbol) -> String {
    let lines = LineIndex::of(&symbol.source.text);
    let mut upwards = lines.upwards_from(symbol.span.range().start).map(str::trim);
    let own_line = upwards.next().unwrap_or_default();
    let mut shown = vec![symbol.header.as_ref().map_or(own_line.into(), ProcedureHeader::usage)];
    shown.extend(
        upwards
            .take_while(|line| line.starts_with('#') && !line.starts_with("#!"))
            .map(String::from),
    );
    let mut code = String::new();
    for line in shown.iter().rev() {
        code += &text::visible(&text::shortened(&text::hide_passwords(line), 200));
        code += "\n";
    }
    code
}

pub fn definition(
    PositionQuery { documents, document, draft, offset }: PositionQuery,
) -> Option<Location> {
    let (symbol, script) = match draft.meaning(offset)?.1 {
        Referent::Command(_) => return None,
        Referent::Script(script) => return Some(documents.locate(script, 0..0)),
        Referent::Symbol(symbol, script) => (symbol, script),
    };
    let name = symbol.span.range();
    Some(match script {
        Some(script) => documents.locate(script, name),
        None => Location { uri: document.uri.clone(), range: document.lines().range(name) },
    })
}

/// The document's semantic tokens. Each token is five numbers: its line and its column relative to
/// the previous token, its length, its type and its modifiers. A token must lie within one line, so
/// longer stretches are split.
pub fn colours(draft: &Draft, document: &Document) -> Value {
    let text = &document.source.text;
    let lines = document.lines();
    let mut data = Vec::new();
    let mut last_line = 0;
    let mut last_start = 0;
    for (range, class) in draft.colours() {
        let touched = lines.onwards_from(range.start);
        for (number, line) in touched.take_while(|(_, line)| line.start < range.end) {
            let part = range.start.max(line.start)..range.end.min(line.end);
            if part.is_empty() {
                continue;
            }
            let gap = units(&text[last_start.max(line.start)..part.start]);
            data.extend([
                number - last_line,
                gap,
                units(&text[part.clone()]),
                token_type(class),
                0,
            ]);
            last_line = number;
            last_start = part.start;
        }
    }
    json!({"data": data})
}
