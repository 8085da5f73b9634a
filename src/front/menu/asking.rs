//! The menu's questions, and running the command that their answers make.

use super::picking::Picked;
use crate::commands::Date;
use crate::domain::Winner;
use crate::domain::lot::Currency;
use crate::error::{Error, Kind, Result};
use crate::front::dialogue;
use crate::lang::syntax;
use crate::lang::value::Value;
use crate::session::{Argument, Session};
use crate::text;
use crate::text::source::Source;
use std::collections::VecDeque;
use std::rc::Rc;

pub struct Menu<'a> {
    pub oddlot: &'a mut Session,
    /// Whether a person is answering. Piped answers get just the questions that they expect.
    pub is_typed: bool,
    /// Whether to show only the five plainest choices and say little, for a pipe and an empty lot.
    pub is_plain: bool,
    progress: Progress,
}

/// How far an action has come. To go back a question, it is run again with all answers but the last.
#[derive(Default)]
struct Progress {
    answers: Vec<String>,
    /// Those that are yet to be given again.
    replay: VecDeque<String>,
    is_going_back: bool,
    /// Once it has, there is no way back.
    has_changed: bool,
}

/// The answer that goes back a question.
pub const BACK: &str = "<";

/// A statement, made of words that the user cannot break out of.
#[derive(Clone)]
pub struct MenuCommand {
    pub words: String,
    /// The car's id, which must not show in a message, and what to say in its place.
    car: Option<(String, String)>,
}

impl MenuCommand {
    pub fn new(name: &str) -> Self {
        Self { words: name.into(), car: None }
    }

    pub fn about(name: &str, Picked { id, car }: &Picked) -> Self {
        let id = id.to_string();
        let handle = car.handle().unwrap_or_default().into();
        Self { words: format!("{name} {}", syntax::quote(&id)), car: Some((id, handle)) }
    }

    pub fn with(mut self, argument: &str) -> Self {
        self.words += &format!(" {}", syntax::quote(argument));
        self
    }

    /// With the words of another, which each have a space before them.
    pub fn and(mut self, words: &str) -> Self {
        self.words += words;
        self
    }

    pub fn flag(mut self, flag: &str, value: Option<&str>) -> Self {
        if let Some(value) = value {
            self.words += &format!(" {flag} {}", syntax::quote(value));
        }
        self
    }
}

impl<'a> Menu<'a> {
    pub fn new(oddlot: &'a mut Session, is_typed: bool, is_plain: bool) -> Self {
        Self { oddlot, is_typed, is_plain, progress: Progress::default() }
    }

    pub fn currency(&self) -> Currency {
        crate::render::lot::currency(self.oddlot.workspace.ledger.state())
    }

    pub fn print(&mut self, line: &str) -> Result<()> {
        if self.progress.replay.is_empty() { self.oddlot.print(line) } else { Ok(()) }
    }

    /// Runs an action to its end, and tells of any failure.
    pub fn perform(&mut self, action: fn(&mut Menu) -> Result<()>) -> Result<()> {
        loop {
            let outcome = action(self);
            let Progress { mut answers, is_going_back, has_changed, .. } =
                std::mem::take(&mut self.progress);
            match outcome {
                Err(error) if error.kind != Kind::Interrupted => {
                    return dialogue::explain(self.oddlot, error);
                }
                Err(_) if !has_changed && is_going_back && answers.pop().is_some() => {
                    self.progress.replay = answers.into();
                }
                Err(_) if !has_changed => return self.print("Nothing was changed."),
                _ => return Ok(()),
            }
        }
    }

    /// Tells what is wrong with the answers so far, and asks the last question again.
    pub fn step_back(&mut self, error: Error) -> Result<()> {
        if !self.is_typed {
            return Err(error);
        }
        dialogue::explain(self.oddlot, error)?;
        self.print(&format!("Type {BACK} to go further back."))?;
        self.progress.is_going_back = true;
        Err(Error::interrupted())
    }

    /// None at the end of input.
    fn answer(&mut self, prompt: &str) -> Result<Option<String>> {
        let answer = match self.progress.replay.pop_front() {
            Some(answer) => Some(answer),
            None => dialogue::ask(self.oddlot, prompt)?,
        };
        self.progress.is_going_back = answer.as_deref() == Some(BACK);
        if self.progress.is_going_back { Err(Error::interrupted()) } else { Ok(answer) }
    }

    /// Asks until `read` takes the answer. The end of input drops the action, as Ctrl-C does.
    pub fn ask_until<T>(
        &mut self,
        prompt: &str,
        read: impl Fn(&mut Session, &str) -> Result<T>,
    ) -> Result<T> {
        loop {
            let answer = self.answer(&format!("{prompt}: "))?.ok_or_else(Error::interrupted)?;
            let outcome = if answer.contains(char::REPLACEMENT_CHARACTER) {
                Err(Error::new("that is not UTF-8 text"))
            } else {
                read(self.oddlot, &answer)
            };
            match outcome {
                Ok(value) => {
                    self.progress.answers.push(answer);
                    return Ok(value);
                }
                Err(error) => dialogue::explain(self.oddlot, error)?,
            }
            self.progress.replay.clear();
        }
    }

    /// An answer that is a valid `T` and passes `check`, as it was typed.
    pub fn checked<T: Argument>(
        &mut self,
        prompt: &str,
        check: impl Fn(&mut Session, T) -> Result<()>,
    ) -> Result<String> {
        self.ask_until(prompt, |oddlot, answer| {
            if answer.is_empty() {
                return Err(Error::new("an answer is needed; Ctrl-C goes back to the menu"));
            }
            check(oddlot, T::from_value(&answer.into())?).map(|()| answer.into())
        })
    }

    pub fn required<T: Argument>(&mut self, prompt: &str) -> Result<String> {
        self.checked(prompt, |_, _: T| Ok(()))
    }

    /// `otherwise` says what an empty answer means.
    pub fn optional<T: Argument>(
        &mut self,
        prompt: &str,
        otherwise: &str,
    ) -> Result<Option<String>> {
        let prompt = format!("{prompt} [{}]", text::visible(otherwise));
        self.ask_until(&prompt, |_, answer| match answer {
            "" => Ok(None),
            _ => T::from_value(&answer.into()).map(|_| Some(answer.into())),
        })
    }

    /// Takes `usual` for an empty answer, if there is one.
    pub fn suggested<T: Argument>(
        &mut self,
        prompt: &str,
        usual: Option<String>,
    ) -> Result<String> {
        match usual {
            Some(usual) => Ok(self.optional::<T>(prompt, &usual)?.unwrap_or(usual)),
            None => self.required::<T>(prompt),
        }
    }

    /// Like `optional`, for a question that only a person is asked.
    pub fn extra<T: Argument>(&mut self, prompt: &str, otherwise: &str) -> Result<Option<String>> {
        if self.is_typed { self.optional::<T>(prompt, otherwise) } else { Ok(None) }
    }

    pub fn date(&mut self, prompt: &str, otherwise: &str) -> Result<Option<String>> {
        self.ask_until(&format!("{prompt} [{otherwise}]"), |oddlot, answer| match answer {
            "" => Ok(None),
            _ => {
                let day =
                    Date::from_value(&answer.into())?.day(oddlot.workspace.state()?.date_order());
                Ok(Some(
                    day.map_err(|it| {
                        Error::new(format!("{}; write it like 2026-01-15", it.message))
                    })?
                    .to_string(),
                ))
            }
        })
    }

    pub fn extra_date(&mut self, prompt: &str) -> Result<Option<String>> {
        if self.is_typed { self.date(prompt, "today") } else { Ok(None) }
    }

    pub fn agrees(&mut self, question: &str) -> Result<bool> {
        while let Some(answer) = self.answer(&format!("{question} (y/n) "))? {
            if let Some(word) = dialogue::meant(&answer, &["yes", "no"]) {
                self.progress.answers.push(answer);
                return Ok(word == "yes");
            }
            self.print("Please answer yes or no.")?;
        }
        Ok(false)
    }

    /// The place of one of these lines, which are shown with their numbers.
    pub fn one_of(&mut self, prompt: &str, lines: &[String]) -> Result<usize> {
        for (number, line) in (1..).zip(lines) {
            self.print(&format!("({number}) {line}"))?;
        }
        self.number(prompt, lines.len())
    }

    /// A place in a list, which people count from 1.
    pub fn number(&mut self, prompt: &str, count: usize) -> Result<usize> {
        self.ask_until(prompt, |_, answer| match answer.parse::<usize>() {
            Ok(number) if (1..=count).contains(&number) => Ok(number - 1),
            _ if answer.is_empty() => Err(Error::interrupted()),
            _ => Err(Error::new(format!("type a number from 1 to {count}, or nothing to go back"))),
        })
    }

    /// Runs a command that changes nothing.
    pub fn query(&mut self, command: &MenuCommand) -> Result<Value> {
        let source = Rc::new(Source::new("<menu>", command.words.clone()));
        self.oddlot.evaluate(&source).map_err(|error| match &command.car {
            Some((id, name)) if error.message.contains(id) => {
                Error::new(error.message.replace(id, name))
            }
            _ => error,
        })
    }

    /// Runs a command as a step of its own, to be undone, autosaved and recovered by itself, and
    /// says what it did.
    pub fn change(&mut self, command: &MenuCommand) -> Result<()> {
        let confirmations = self.run(command)?;
        self.confirm(confirmations)?;
        self.store()
    }

    /// Like `change`, for what others must know of at once. If they got there first, it is not made.
    pub fn commit(&mut self, command: &MenuCommand) -> Result<()> {
        if !self.refresh()? && !dialogue::save(self.oddlot)? {
            return Err(Error::new("nothing was entered"));
        }
        let confirmations = self.run(command)?;
        let saved = self.oddlot.workspace.save(Winner::Neither);
        if let Some(conflict) = self.oddlot.workspace.ledger.conflicts().first().cloned() {
            self.oddlot.workspace.ledger.retract();
            self.refresh()?;
            return Err(
                Error::new(conflict).context("nothing was entered, as someone else was quicker")
            );
        }
        self.confirm(confirmations)?;
        self.oddlot.give_notices();
        saved.map_err(|error| error.context("the change is made, but not yet saved"))
    }

    /// Takes in what others have saved, and returns whether that clashes with nothing unsaved.
    pub fn refresh(&mut self) -> Result<bool> {
        let outcome = self.oddlot.workspace.reload(Winner::Neither);
        self.oddlot.give_notices();
        if self.oddlot.workspace.has_conflicts() { Ok(false) } else { outcome.map(|()| true) }
    }

    fn run(&mut self, command: &MenuCommand) -> Result<Vec<String>> {
        self.oddlot.captured_messages = Some(Vec::new());
        let outcome = self.query(command);
        let confirmations = self.oddlot.captured_messages.take().unwrap_or_default();
        outcome?;
        self.oddlot.workspace.ledger.settle();
        self.progress.has_changed = true;
        Ok(confirmations)
    }

    fn confirm(&mut self, lines: Vec<String>) -> Result<()> {
        if self.is_plain { Ok(()) } else { lines.iter().try_for_each(|line| self.print(line)) }
    }

    pub fn store(&mut self) -> Result<()> {
        self.oddlot
            .store_changes()
            .map_err(|error| error.context("the change is made, but not yet saved"))
    }
}
