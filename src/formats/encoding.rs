//! Decodes bytes into text, and guesses the encoding when it is not known.

use crate::error::{Error, FailureKind, Result};
use crate::text::source::{Source, Span};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use std::io::Read;
use std::sync::Arc;

pub struct DecodedText {
    pub text: String,
    pub encoding: &'static str,
    /// A note for the user, if the text is not UTF-8 and its encoding was guessed.
    pub note: Option<String>,
}

/// Decodes a whole data file. A byte order mark decides the encoding, or else `label` does, or else
/// it is guessed.
pub fn data(mut bytes: Vec<u8>, label: Option<&str>) -> Result<DecodedText> {
    let given = label.map(named).transpose()?;
    let known = take_mark(&mut bytes).or(given);
    let encoding = known.unwrap_or_else(|| guess(&bytes));
    let text = decode(encoding, bytes).map_err(|bytes| {
        let (text, _) = encoding.decode_without_bom_handling(&bytes);
        let line = text.split('\u{fffd}').next().unwrap_or_default().split('\n').count();
        Error::new(format!("line {line} is not valid {} text", encoding.name()))
            .help("the file may be cut short; if its encoding is another, name it with --encoding")
    })?;
    if let Some(at) = memchr::memchr(0, text.as_bytes()) {
        let line = text[..at].split('\n').count();
        return Err(Error::new(format!(
            "line {line} has a NUL character, so it is not a text file"
        ))
        .help(
            "delete it, or save the file as .csv or .xlsx; for UTF-16, add --encoding utf-16le",
        ));
    }
    let note = (known.is_none() && encoding != UTF_8).then(|| {
        let name = encoding.name().replace("windows", "Windows");
        format!("not UTF-8, so read as {name}; if accents look wrong, use --encoding")
    });
    Ok(DecodedText { text, encoding: encoding.name(), note })
}

/// Checks whether a file that begins with `start` may be UTF-8. If so, returns the length of its
/// byte order mark and the valid text after the mark.
pub fn utf8_start<'a>(start: &'a [u8], label: Option<&str>) -> Option<(usize, &'a str)> {
    let given = label.map_or(Some(UTF_8), |label| Encoding::for_label(label.as_bytes()))?;
    let (encoding, mark) = Encoding::for_bom(start).unwrap_or((given, 0));
    (encoding == UTF_8)
        .then(|| (mark, start[mark..].utf8_chunks().next().map_or("", |chunk| chunk.valid())))
}

/// Decodes some whole lines of a file that was taken for UTF-8. Returns `None` if they are invalid
/// or contain a NUL. `data` can then report why, or find another encoding.
pub fn utf8(bytes: Vec<u8>) -> Option<String> {
    String::from_utf8(bytes).ok().filter(|text| memchr::memchr(0, text.as_bytes()).is_none())
}

/// Decodes a script, its expected output or a template. The file is UTF-8 unless it has a byte
/// order mark.
pub fn script(name: String, mut bytes: Vec<u8>) -> Result<Source> {
    let encoding = take_mark(&mut bytes).unwrap_or(UTF_8);
    let mut source = script_in(encoding, name, bytes, 1)?;
    // A lone carriage return ends a line only in a file that has no line feeds. This is settled
    // here because the grammar cannot tell inside quotes, and expected output and templates have no
    // grammar.
    if !source.text.contains('\n') {
        source.text = source.text.replace('\r', "\n");
    }
    Ok(source)
}

/// Decodes some lines from the middle of a script.
pub fn lines(name: String, bytes: Vec<u8>, first_line: usize) -> Result<Source> {
    script_in(UTF_8, name, bytes, first_line)
}

fn script_in(
    encoding: &'static Encoding,
    name: String,
    bytes: Vec<u8>,
    first_line: usize,
) -> Result<Source> {
    match decode(encoding, bytes) {
        Ok(text) => Ok(Source::from_line(first_line, name, text)),
        Err(bytes) => {
            let at = Encoding::utf8_valid_up_to(&bytes);
            let text = String::from_utf8_lossy(&bytes[..bytes.len().min(at + 200)]);
            Err(Error::of_kind(FailureKind::Syntax, "this is not UTF-8 text")
                .help("save the file as UTF-8")
                .at(Span::new(at, at + 1))
                .within(&Arc::new(Source::from_line(first_line, name, text))))
        }
    }
}

pub type DecodingReader<R> = DecodeReaderBytes<R, Vec<u8>>;

/// Decodes a stream, which is UTF-8 unless it has a byte order mark. Invalid UTF-8 passes through
/// unchanged.
pub fn stream<R: Read>(input: R) -> DecodingReader<R> {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input)
}

fn named(label: &str) -> Result<&'static Encoding> {
    Encoding::for_label(label.as_bytes()).ok_or_else(|| {
        Error::new(format!("unknown encoding {}", crate::text::quoted(label)))
            .help("try utf-8, utf-16, windows-1252, windows-1250, macintosh or shift_jis")
    })
}

fn take_mark(bytes: &mut Vec<u8>) -> Option<&'static Encoding> {
    let (encoding, length) = Encoding::for_bom(bytes)?;
    bytes.drain(..length);
    Some(encoding)
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    // Test for UTF-8 first. The detector would agree, but reads only a few megabytes a second.
    let valid = Encoding::utf8_valid_up_to(bytes);
    if valid == bytes.len() {
        return UTF_8;
    }
    let sample = &bytes[valid.saturating_sub(64)..bytes.len().min(valid + (1 << 20))];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, false);
    // Pass a Western domain as a hint. Without it, short Western files are often taken for Baltic
    // or Turkish ones.
    detector.guess(Some(b"uk"), Utf8Detection::Deny)
}

/// Gives the bytes back if they are not valid.
fn decode(encoding: &'static Encoding, bytes: Vec<u8>) -> Result<String, Vec<u8>> {
    if encoding == UTF_8 {
        return String::from_utf8(bytes).map_err(|error| error.into_bytes());
    }
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes);
    text.map(Into::into).ok_or(bytes)
}
