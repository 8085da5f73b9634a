//! Where the cursor stands in a half-typed statement.

use crate::interpreter::{Command, Commands, Param, Presence};
use crate::syntax::tokens::{Kind, tokens};

#[derive(Default)]
pub struct Place<'a> {
    /// The finished words of the call that the cursor is in.
    pub words: Vec<&'a str>,
    /// The words of the call that its pipeline starts with, if it is a later stage.
    pub head: Option<Vec<&'a str>>,
    /// What has been typed of the word at the cursor.
    pub partial: &'a str,
}

impl<'a> Place<'a> {
    /// The place at the end of `text`; none inside a comment.
    pub fn at_end_of(text: &'a str) -> Option<Self> {
        let (mut place, mut outer) = (Self::default(), Vec::new());
        for token in tokens(text) {
            let is_last = token.range.end == text.len();
            match token.kind {
                Kind::Comment if is_last => return None,
                Kind::Comment => {}
                Kind::Word | Kind::Quoted if is_last => place.partial = token.text,
                Kind::Word | Kind::Quoted => place.words.push(token.text),
                // The items of a list, and a bracket in `where`, go on with the same call.
                Kind::Open if token.text == "[" || place.words.first() == Some(&"where") => {
                    outer.push(Self {
                        words: place.words.clone(),
                        head: place.head.clone(),
                        partial: "",
                    });
                }
                Kind::Open => outer.push(std::mem::take(&mut place)),
                Kind::Close => {
                    place = outer.pop().unwrap_or_default();
                    place.words.push(token.text);
                }
                Kind::Pipe => {
                    let words = std::mem::take(&mut place.words);
                    place.head.get_or_insert(words);
                }
                Kind::End if place.words.is_empty() && token.text == "\n" => {}
                Kind::End => place = Self::default(),
            }
        }
        Some(place)
    }

    /// The command being called, and the parameters that the next words are for, in order.
    pub fn awaited<'c>(&self, commands: &'c Commands) -> Option<(&'c Command, Vec<&'c Param>)> {
        let command = called(&self.words, commands)?;
        let mut places = command.params.iter().filter(|param| !param.is_flag()).collect::<Vec<_>>();
        let mut flags = command.params.iter().filter(|param| param.is_flag()).collect::<Vec<_>>();
        let piped = self.head.as_ref().map(|_| &"");
        let mut words = piped.into_iter().chain(&self.words[command.name.split(' ').count()..]);
        while let Some(word) = words.next() {
            match command.params.iter().find(|param| param.is_flag() && param.name == *word) {
                Some(flag) if flag.presence != Presence::Switch && words.next().is_none() => {
                    return Some((command, vec![flag]));
                }
                Some(flag) => flags.retain(|other| {
                    other.name != flag.name || matches!(flag.presence, Presence::RepeatedFlag(_))
                }),
                None if places
                    .first()
                    .is_some_and(|place| !matches!(place.presence, Presence::Rest(_))) =>
                {
                    places.remove(0);
                }
                None => {}
            }
        }
        places.append(&mut flags);
        Some((command, places))
    }

    /// Whether the word at the cursor is the value of `param`, which is a flag.
    pub fn follows(&self, param: &Param) -> bool {
        param.is_flag()
            && param.presence != Presence::Switch
            && self.words.last() == Some(&param.name)
    }
}

pub fn called<'c>(words: &[&str], commands: &'c Commands) -> Option<&'c Command> {
    commands.find(words.first()?, words.get(1).copied()).map(|command| &**command)
}
