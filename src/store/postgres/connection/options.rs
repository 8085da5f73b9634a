//! The values of the connection options, from the URL and then the environment.

use super::keywords::{self, OPTIONS, Support};
use super::url;
use crate::error::{Error, Result};
use std::collections::HashMap;
use std::ffi::OsString;
use std::str::FromStr;

struct OptionValue {
    value: Vec<u8>,
    /// The name of the option or environment variable that supplied the value, for messages.
    source: &'static str,
}

pub struct ConnectionOptions(HashMap<&'static str, OptionValue>);

impl ConnectionOptions {
    pub fn read(url: &str, environment: impl Fn(&str) -> Option<OsString>) -> Result<Self> {
        let mut settings = HashMap::new();
        // `PGREQUIRESSL` is psql's old way to require TLS. Ignoring it would weaken security.
        if environment("PGREQUIRESSL")
            .is_some_and(|value| value.as_encoded_bytes().starts_with(b"1"))
        {
            settings
                .insert("sslmode", OptionValue { value: "require".into(), source: "PGREQUIRESSL" });
        }
        for &(name, variable, _) in OPTIONS {
            if let Some(source) = variable
                && let Some(value) = environment(source).filter(|value| !value.is_empty())
            {
                settings.insert(name, OptionValue { value: value.into_encoded_bytes(), source });
            }
        }
        for (name, value) in url::split(url)? {
            settings.insert(name, OptionValue { value, source: name });
        }
        let options = Self(settings);
        for &(name, _, support) in OPTIONS {
            if let Support::Refused(harmless) = support
                && options.text(name)?.is_some_and(|value| !harmless.contains(&value))
            {
                let source = options.source(name);
                return Err(Error::new(format!("oddlot does not support PostgreSQL's {source}"))
                    .help(format!("leave {source} out; docs/postgresql.md lists the options")));
            }
        }
        Ok(options)
    }

    /// The option's value, or `None` if it is unset or empty. An empty value in the URL selects the
    /// default, whatever the environment says.
    pub fn bytes(&self, name: &str) -> Option<&[u8]> {
        assert!(keywords::known(name).is_some());
        self.0.get(name).map(|setting| &*setting.value).filter(|value| !value.is_empty())
    }

    pub fn text(&self, name: &'static str) -> Result<Option<&str>> {
        let text = |bytes| str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
        let checked = |bytes| text(bytes).ok_or_else(|| self.wrong(name, "UTF-8 text without %00"));
        self.bytes(name).map(checked).transpose()
    }

    pub fn number<T: FromStr>(&self, name: &'static str) -> Result<Option<T>> {
        let parse =
            |text: &str| text.trim().parse().map_err(|_| self.wrong(name, "a whole number"));
        self.text(name)?.map(parse).transpose()
    }

    /// Parses a comma-separated value. An empty item gives `None`.
    pub fn list<T: FromStr>(&self, name: &'static str, wanted: &str) -> Result<Vec<Option<T>>> {
        let mut items = Vec::new();
        for item in self.text(name)?.iter().flat_map(|text| text.split(',')) {
            let item = Some(item.trim()).filter(|item| !item.is_empty()).map(str::parse);
            items.push(item.transpose().map_err(|_| self.wrong(name, wanted))?);
        }
        Ok(items)
    }

    /// Looks up the option's value in `choices`. An empty value is an error here, so that
    /// `sslmode=$UNSET` cannot silently weaken security.
    pub fn choice<T: Copy>(&self, name: &'static str, choices: &[(&str, T)]) -> Result<Option<T>> {
        let Some(setting) = self.0.get(name) else { return Ok(None) };
        match choices.iter().find(|(word, _)| word.as_bytes().eq_ignore_ascii_case(&setting.value))
        {
            Some((_, meaning)) => Ok(Some(*meaning)),
            None => {
                let words: Vec<_> = choices.iter().map(|(word, _)| *word).collect();
                Err(self.wrong(name, &format!("one of {}", words.join(", "))))
            }
        }
    }

    /// The error for a bad value. It does not show the value, which may be part of a password.
    pub fn wrong(&self, name: &'static str, wanted: &str) -> Error {
        Error::new(format!("PostgreSQL's {} must be {wanted}", self.source(name)))
    }

    fn source(&self, name: &'static str) -> &'static str {
        self.0.get(name).map_or(name, |setting| setting.source)
    }
}
