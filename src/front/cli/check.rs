//! `oddlot check`, which reports the mistakes in scripts without running them.

use crate::error::{Error, Result};
use crate::render::Format;
use crate::session::{Console, Session};
use crate::text;
use serde::Serialize;
use std::borrow::Cow;
use std::path::{Path, PathBuf};

#[derive(Serialize)]
struct Finding<'a> {
    file: Cow<'a, str>,
    /// `None` for a file that cannot be read.
    line: Option<usize>,
    column: Option<usize>,
    severity: &'static str,
    message: Cow<'a, str>,
    help: Option<Cow<'a, str>>,
}

impl<'a> Finding<'a> {
    fn of(error: &'a Error, checked: &'a Path) -> Self {
        let place = error.source.as_ref().zip(error.span).map(|(source, span)| source.locate(span));
        Self {
            file: match &error.source {
                Some(source) => source.name.as_str().into(),
                None => checked.to_string_lossy(),
            },
            line: place.as_ref().map(|(line, ..)| *line),
            column: place.as_ref().map(|(_, column, _)| *column),
            severity: "error",
            message: text::hide_passwords(&error.message),
            help: error.help.as_deref().map(text::hide_passwords),
        }
    }
}

pub fn run(
    oddlot: &Session,
    files: &[PathBuf],
    prints_code: bool,
    format: Format,
    console: &mut dyn Console,
) -> Result<u8> {
    let mut status = 0;
    for file in files {
        let mut code = prints_code.then(String::new);
        let problems = oddlot.compile_file(file, code.as_mut());
        if let Some(code) = code.filter(|_| problems.is_empty()) {
            super::print_line(
                console,
                &text::visible_lines(&text::hide_passwords(code.trim_end())),
            )?;
        }
        for error in problems {
            status = status.max(error.status());
            match format {
                Format::Json => super::print_json(console, &Finding::of(&error, file))?,
                Format::Text | Format::Csv => console.report(&error),
            }
        }
    }
    Ok(status)
}
