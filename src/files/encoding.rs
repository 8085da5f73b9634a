//! Bytes to text.

use crate::error::{Error, Result};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The text, and a note if its encoding had to be assumed.
pub fn decode(mut bytes: Vec<u8>, label: Option<&str>) -> Result<(String, Option<String>)> {
    let mut known = label.map(named).transpose()?;
    if let Some((marked, length)) = Encoding::for_bom(&bytes) {
        bytes.drain(..length);
        known = Some(marked);
    }
    let (text, note) = match known.or_else(|| unmarked_utf16(&bytes)) {
        Some(encoding) if encoding != UTF_8 => (convert(encoding, &bytes)?, None),
        known => utf8_or_windows_1252(bytes, known.is_some())?,
    };
    if let Some(at) = text.find('\0') {
        // A few among text are a slip of the program that wrote it.
        if text.matches('\0').count() * 20 < text.len() && note.is_none() {
            let line = 1 + text[..at].matches('\n').count();
            return Err(Error::new(format!("line {line} has a NUL character")).help("delete it"));
        }
        return Err(
            Error::new("it is not a text file or a workbook").help("save it as .csv or .xlsx")
        );
    }
    Ok((text, note))
}

fn named(label: &str) -> Result<&'static Encoding> {
    Encoding::for_label(label.as_bytes()).ok_or_else(|| {
        Error::new(format!("unknown encoding {}", crate::text::quoted(label)))
            .help("try utf-8, utf-16, windows-1252, windows-1250, macintosh or shift_jis")
    })
}

fn utf8_or_windows_1252(
    bytes: Vec<u8>,
    is_said_to_be_utf8: bool,
) -> Result<(String, Option<String>)> {
    let error = match String::from_utf8(bytes) {
        Ok(text) => return Ok((text, None)),
        Err(error) => error,
    };
    let bytes = error.as_bytes();
    if (is_said_to_be_utf8 || is_mostly_utf8(bytes)) && !bytes.contains(&0) {
        let sound = &bytes[..error.utf8_error().valid_up_to()];
        let line = 1 + sound.iter().filter(|&&byte| byte == b'\n').count();
        return Err(Error::new(format!("line {line} is not UTF-8, as the rest of the file is"))
            .help("retype that line, or name the encoding, as in --encoding windows-1252"));
    }
    let note = "not UTF-8, so read as Windows-1252; if accents look wrong, use --encoding";
    Ok((convert(WINDOWS_1252, bytes)?, Some(note.into())))
}

fn convert(encoding: &'static Encoding, bytes: &[u8]) -> Result<String> {
    let text = encoding.decode_without_bom_handling_and_without_replacement(bytes);
    text.map(Into::into).ok_or_else(|| {
        Error::new(format!("it is not valid {} text", encoding.name()))
            .help("the file may be cut short; if its encoding is another, name it with --encoding")
    })
}

/// Latin letters in UTF-16 have a zero in every other byte.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    match bytes {
        [1..=255, 0, 1..=255, 0, ..] => Some(UTF_16LE),
        [0, 1..=255, 0, 1..=255, ..] => Some(UTF_16BE),
        _ => None,
    }
}

/// Windows-1252 text only rarely happens to hold a valid UTF-8 sequence.
fn is_mostly_utf8(bytes: &[u8]) -> bool {
    let mut valid = 0;
    let mut invalid = 0;
    for chunk in bytes.utf8_chunks() {
        valid += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        invalid += usize::from(!chunk.invalid().is_empty());
    }
    valid * 10 >= invalid
}
