//! Bytes to text.

use crate::error::{Error, Result};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The text, and a note if its encoding had to be assumed.
pub fn decode(mut bytes: Vec<u8>, label: Option<&str>) -> Result<(String, Option<String>)> {
    let named = label.map(|label| {
        Encoding::for_label(label.as_bytes()).ok_or_else(|| {
            Error::new(format!("unknown encoding {}", crate::text::quoted(label)))
                .help("try utf-8, utf-16, windows-1252, windows-1250, macintosh or shift_jis")
        })
    });
    let marked = Encoding::for_bom(&bytes).map(|(encoding, mark)| {
        bytes.drain(..mark);
        encoding
    });
    let known = marked.or(named.transpose()?).or_else(|| unmarked_utf16(&bytes));
    let (text, note) = match known.filter(|&encoding| encoding != UTF_8) {
        Some(encoding) => (convert(encoding, &bytes)?, None),
        None => match String::from_utf8(bytes) {
            Ok(text) => (text, None),
            Err(error) => {
                let (bytes, at) = (error.as_bytes(), error.utf8_error().valid_up_to());
                if (known.is_some() || is_mostly_utf8(bytes)) && !bytes.contains(&0) {
                    let line = 1 + bytes[..at].iter().filter(|&&byte| byte == b'\n').count();
                    return Err(Error::new(format!(
                        "line {line} is not UTF-8, as the rest of the file is"
                    ))
                    .help(
                        "retype that line, or name the encoding, as in --encoding windows-1252",
                    ));
                }
                let note =
                    "not UTF-8, so read as Windows-1252; if accents look wrong, use --encoding";
                (convert(WINDOWS_1252, bytes)?, Some(note.into()))
            }
        },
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
    let (mut valid, mut invalid) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        valid += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        invalid += usize::from(!chunk.invalid().is_empty());
    }
    valid * 10 >= invalid
}
