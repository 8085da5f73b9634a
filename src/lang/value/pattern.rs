//! Regular expressions. Matching takes time linear in the text, whatever the pattern.

use crate::error::{Error, Result};
use ecow::EcoString;
use regex::Regex;
use std::{cell::RefCell, rc::Rc};

const REMEMBERED: usize = 32;

thread_local! {
    static RECENT: RefCell<Vec<(EcoString, Rc<Regex>)>> = const { RefCell::new(Vec::new()) };
}

/// Compiles `pattern`. Recent patterns are cached, so a loop or a stage compiles each only once.
pub fn compile(pattern: &str) -> Result<Rc<Regex>> {
    RECENT.with_borrow_mut(|recent| {
        if let Some((_, regex)) = recent.iter().find(|(known, _)| known == pattern) {
            return Ok(regex.clone());
        }
        let regex = Rc::new(Regex::new(pattern).map_err(|error| {
            let whole = error.to_string();
            let reason = whole.rsplit_once("error: ").map_or(whole.as_str(), |(_, reason)| reason);
            Error::new(format!("{} is not a valid pattern: {reason}", crate::text::quoted(pattern)))
                .help("write a pattern in single quotes, with a backslash before a sign that is meant as it is")
        })?);
        recent.truncate(REMEMBERED - 1);
        recent.insert(0, (pattern.into(), regex.clone()));
        Ok(regex)
    })
}
