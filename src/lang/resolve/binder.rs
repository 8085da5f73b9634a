//! Matching a call's words to a command's parameters.

use super::unknown;
use crate::error::{Error, Result};
use crate::lang::{Expecting, Param, Presence, Signature};
use crate::text;
use smallvec::SmallVec;

/// Receives a call's words one by one, and returns the index of the parameter for each word.
pub struct Binder<'s> {
    signature: &'s Signature,
    /// The index at which to look for the next positional parameter. Earlier ones are all filled.
    place: usize,
    /// Whether the `Rest` parameter at `place` has received a value yet.
    is_begun: bool,
    flags: SmallVec<[u32; 4]>,
    /// The flag whose value comes next.
    open_flag: Option<usize>,
}

impl<'s> Binder<'s> {
    pub fn new(signature: &'s Signature) -> Self {
        Self { signature, place: 0, is_begun: false, flags: SmallVec::new(), open_flag: None }
    }

    /// Binds the value that is piped in, which is the first argument.
    pub fn pipe(&mut self) -> Result<usize> {
        let name = self.signature.name;
        self.next_place().ok_or_else(|| Error::new(format!("nothing can be piped into `{name}`")))
    }

    /// Whether `--name` is a flag for this command. For `echo` it is an ordinary word.
    pub fn takes_flags(&self) -> bool {
        let params = &self.signature.params;
        params.iter().all(|it| it.expecting != Expecting::Shown)
            || params.iter().any(Param::is_flag)
    }

    /// Binds a flag. `name` is given without its leading hyphens.
    pub fn flag(&mut self, name: &str) -> Result<usize> {
        let params = &self.signature.params;
        let is_named = |param: &Param| param.name.strip_prefix("--") == Some(name);
        let index = params.iter().position(is_named).ok_or_else(|| self.unknown_flag(name))?;
        if !self.is_free(index) {
            return Err(Error::new(format!("`--{name}` is given twice")));
        }
        self.flags.push(index as u32);
        self.open_flag = (params[index].presence != Presence::Switch).then_some(index);
        Ok(index)
    }

    /// Binds a positional argument, or the value of the open flag.
    pub fn value(&mut self) -> Result<usize> {
        self.open_flag.take().or_else(|| self.next_place()).ok_or_else(|| self.too_many())
    }

    /// Fails if a required argument is still missing.
    pub fn finish(&self) -> Result<()> {
        let is_missing = |param: &&Param| match param.presence {
            Presence::Required => true,
            Presence::Rest(at_least) => at_least > 0 && !self.is_begun,
            _ => false,
        };
        let mut missing = self.signature.params[self.place..].iter().filter(is_missing).peekable();
        match missing.peek() {
            Some(_) => Err(self.too_few(missing.map(|param| param.name).collect())),
            None => Ok(()),
        }
    }

    /// The flag whose value must come next.
    pub fn open_flag(&self) -> Option<usize> {
        self.open_flag
    }

    /// The parameters that can still be given: the positional ones in order, and then the flags.
    pub fn remaining(&self) -> impl Iterator<Item = usize> {
        let params = &self.signature.params;
        let places = (self.place..params.len()).filter(|&index| !params[index].is_flag());
        let flags =
            (0..params.len()).filter(|&index| params[index].is_flag() && self.is_free(index));
        places.chain(flags)
    }

    fn is_free(&self, flag: usize) -> bool {
        matches!(self.signature.params[flag].presence, Presence::RepeatedFlag(_))
            || !self.flags.contains(&(flag as u32))
    }

    fn next_place(&mut self) -> Option<usize> {
        loop {
            let index = self.place;
            match self.signature.params.get(index)?.presence {
                Presence::Rest(_) => {
                    self.is_begun = true;
                    return Some(index);
                }
                Presence::Required | Presence::Optional => {
                    self.place += 1;
                    return Some(index);
                }
                Presence::Switch | Presence::Flag(_) | Presence::RepeatedFlag(_) => self.place += 1,
            }
        }
    }

    #[cold]
    fn too_few(&self, missing: Vec<&str>) -> Error {
        let name = self.signature.name;
        let Some(choices) = missing.first().filter(|param| param.contains('|')) else {
            return Error::new(format!("`{name}` is missing its {}", missing.join(" and ")));
        };
        let rows = choices.split('|').map(|word| (word, self.signature.explain(word)));
        let list = text::two_columns(rows.map(|(word, line)| (word, line.unwrap_or_default())));
        Error::new(format!("`{name}` needs one more word")).help(format!("choose one:\n{list}"))
    }

    #[cold]
    fn too_many(&self) -> Error {
        let Signature { name, params, .. } = self.signature;
        let takes_text = params.iter().any(|param| !param.is_flag() && param.expecting.is_text());
        let help = format!("put text with spaces in quotes\n{}", self.signature.usage_help());
        Error::new(format!("too many arguments for `{name}`"))
            .maybe_help(takes_text.then_some(help))
    }

    #[cold]
    fn unknown_flag(&self, flag: &str) -> Error {
        let Signature { name, params, .. } = self.signature;
        let flags = params.iter().filter_map(|param| param.name.strip_prefix("--"));
        let guess = unknown::likeliest(flag, &flags.collect::<Vec<_>>())
            .map(|guess| format!("did you mean `--{guess}`?"));
        let positional = params.iter().find(|param| param.name.eq_ignore_ascii_case(flag));
        Error::new(format!("`{name}` has no flag {}", text::quoted(&format!("--{flag}"))))
            .maybe_help(positional.map(|it| {
                format!("give the {} without a flag\n{}", it.name, self.signature.usage_help())
            }))
            .maybe_help(guess)
            .maybe_help((flag == "help").then(|| format!("try `help {name}`")))
    }
}
