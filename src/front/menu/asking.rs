//! Asks the menu's questions, and lets the user go back to an earlier question.
//!
//! An action is a plain function that asks its questions in turn. To go back, the menu runs the
//! action again from its start, and replays the earlier answers without showing their questions.

use crate::commands::DayArgument;
use crate::domain::lot::{Amount, Currency};
use crate::error::{Error, FailureKind, Result};
use crate::front::dialogue;
use crate::lang::value::Value;
use crate::session::{Argument, Session};
use crate::{render, text};
use foldhash::HashMap;
use std::collections::VecDeque;

/// The answer that goes back a question.
pub const BACK: &str = "<";

/// The answer that discards the remembered answer to a question, and counts as an empty answer.
const FORGET: &str = "-";

pub struct Menu<'a> {
    pub oddlot: &'a mut Session,
    /// Whether a person is answering at a terminal.
    pub is_typed: bool,
    /// Whether to list only the five basic choices and print few messages. This is so when the
    /// answers are piped in and the lot starts empty.
    pub is_plain: bool,
    progress: ActionProgress,
    /// The latest answer to each question of the action in progress.
    remembered: HashMap<AskedQuestion, String>,
}

/// Identifies a question by its wording, and by how many times the action has already asked it.
type AskedQuestion = (String, usize);

/// How far one run of an action has come.
#[derive(Default)]
struct ActionProgress {
    /// Each question so far, with its answer.
    asked: Vec<(String, String)>,
    /// The earlier answers that remain to be replayed.
    replay: VecDeque<String>,
    /// The index of the question to go back to.
    back_to: Option<usize>,
    /// Whether going back is ruled out. Once the lot may have changed, replayed answers could mean
    /// something else.
    is_past_return: bool,
    has_changed: bool,
}

/// A value for a command's argument, with the index of the question that supplied it.
#[derive(Clone)]
pub struct Answer {
    pub value: Value,
    pub question: Option<usize>,
}

impl Answer {
    /// A value that does not come from a question.
    pub fn fixed(value: impl Into<Value>) -> Self {
        Self { value: value.into(), question: None }
    }

    pub fn read<T: Argument>(&self) -> Result<T> {
        T::from_value(&self.value)
    }

    /// An answer with a different value that still points to the same question.
    pub fn with_value(&self, value: impl Into<Value>) -> Self {
        Self { value: value.into(), question: self.question }
    }
}

impl<'a> Menu<'a> {
    pub fn new(oddlot: &'a mut Session, is_typed: bool, is_plain: bool) -> Self {
        let (progress, remembered) = Default::default();
        Self { oddlot, is_typed, is_plain, progress, remembered }
    }

    pub fn currency(&self) -> Currency {
        render::lot::currency(self.oddlot.workspace.ledger.state())
    }

    pub fn money(&self, amount: impl Into<Amount>) -> String {
        render::lot::money(amount, self.currency())
    }

    pub fn print(&mut self, line: &str) -> Result<()> {
        if self.progress.replay.is_empty() { self.oddlot.print(line) } else { Ok(()) }
    }

    /// Runs an action to its end, restarting it whenever the user goes back. Explains a failure to
    /// the user.
    pub fn perform(&mut self, action: fn(&mut Menu) -> Result<()>) -> Result<()> {
        self.remembered.clear();
        loop {
            let outcome = action(self);
            let ActionProgress { asked, back_to, is_past_return, has_changed, .. } =
                std::mem::take(&mut self.progress);
            match (outcome, back_to.filter(|_| !is_past_return)) {
                (Err(error), _) if error.kind != FailureKind::Interrupted => {
                    return self.explain(error);
                }
                (Err(_), Some(question)) => {
                    self.progress.replay =
                        asked.into_iter().take(question).map(|it| it.1).collect();
                }
                (Err(_), None) if !has_changed => return self.print("Nothing was changed."),
                _ => return Ok(()),
            }
        }
    }

    pub fn explain(&mut self, error: Error) -> Result<()> {
        dialogue::explain(self.oddlot, super::refusals::for_staff(error))
    }

    /// Notes that the action can no longer be run again from its start.
    pub fn close_way_back(&mut self) {
        self.progress.is_past_return = true;
    }

    pub fn note_change(&mut self) {
        self.close_way_back();
        self.progress.has_changed = true;
    }

    /// Explains `error` to the user, and returns an interruption that makes `perform` go back to
    /// `question`, by default the latest question. Returns `error` unchanged if the action cannot
    /// go back, or if the error is not an ordinary failure.
    pub fn step_back(&mut self, error: Error, question: Option<usize>) -> Error {
        let last = self.progress.asked.len().checked_sub(1);
        if error.kind != FailureKind::Failure || self.progress.is_past_return || last.is_none() {
            return error;
        }
        self.progress.back_to = question.or(last);
        self.explain(error).err().unwrap_or_else(Error::interrupted)
    }

    /// Reads one answer, or `None` at the end of input. `BACK` interrupts the action, so that
    /// `perform` goes back a question.
    fn typed(&mut self, prompt: &str) -> Result<Option<String>> {
        let answer = dialogue::ask(self.oddlot, prompt)?;
        if answer.as_deref() == Some(BACK) {
            self.progress.back_to = self.progress.asked.len().checked_sub(1);
            return Err(Error::interrupted());
        }
        Ok(answer)
    }

    /// Asks until `read` accepts the answer. `usual` tells the user what an empty answer means. The
    /// end of input cancels the action, as Ctrl-C does.
    pub fn ask_until<T>(
        &mut self,
        label: &str,
        usual: Option<&str>,
        read: impl Fn(&mut Session, &str) -> Result<T>,
    ) -> Result<T> {
        let times = self.progress.asked.iter().filter(|(asked, _)| asked == label).count();
        let question = (label.to_owned(), times);
        loop {
            let answer = match self.progress.replay.pop_front() {
                Some(answer) => answer,
                None => self.ask_once(&question, usual)?,
            };
            let outcome = if answer.contains(char::REPLACEMENT_CHARACTER) {
                Err(Error::new("that is not UTF-8 text"))
            } else {
                read(self.oddlot, &answer)
            };
            match outcome {
                Ok(value) => {
                    self.progress.asked.push((label.into(), answer.clone()));
                    self.remembered.insert(question, answer);
                    return Ok(value);
                }
                Err(error) => self.explain(error)?,
            }
            self.progress.replay.clear();
        }
    }

    fn ask_once(&mut self, question: &AskedQuestion, usual: Option<&str>) -> Result<String> {
        let label = &question.0;
        let earlier = self.remembered.get(question).filter(|it| !it.is_empty()).cloned();
        let prompt = match (&earlier, usual) {
            (Some(earlier), Some(usual)) => format!("{label} [{earlier}; {FORGET} for {usual}]: "),
            (Some(earlier), None) => format!("{label} [{earlier}]: "),
            (None, Some(usual)) => format!("{label} [{usual}]: "),
            (None, None) => format!("{label}: "),
        };
        let answer = self.typed(&text::visible(&prompt))?.ok_or_else(Error::interrupted)?;
        Ok(match (earlier, answer.as_str()) {
            (Some(earlier), "") => earlier,
            (Some(_), FORGET) => String::new(),
            _ => answer,
        })
    }

    /// Wraps `value` as an answer that points to the latest question.
    pub fn answer(&self, value: impl Into<Value>) -> Answer {
        Answer { value: value.into(), question: self.progress.asked.len().checked_sub(1) }
    }

    /// Asks until the answer is a valid `T` and passes `check`.
    pub fn checked<T: Argument>(
        &mut self,
        label: &str,
        check: impl Fn(&mut Session, T) -> Result<()>,
    ) -> Result<Answer> {
        let typed = self.ask_until(label, None, |oddlot, answer| {
            if answer.is_empty() {
                return Err(Error::new("an answer is needed; Ctrl-C goes back to the menu"));
            }
            check(oddlot, T::from_value(&answer.into())?).map(|()| Value::from(answer))
        })?;
        Ok(self.answer(typed))
    }

    pub fn required<T: Argument>(&mut self, label: &str) -> Result<Answer> {
        self.checked(label, |_, _: T| Ok(()))
    }

    /// Asks for a `T`, and returns `None` for an empty answer. `otherwise` tells the user what an
    /// empty answer means.
    pub fn optional<T: Argument>(
        &mut self,
        label: &str,
        otherwise: &str,
    ) -> Result<Option<Answer>> {
        let typed = self.ask_until(label, Some(otherwise), |_, answer| match answer {
            "" => Ok(None),
            _ => T::from_value(&answer.into()).map(|_| Some(Value::from(answer))),
        })?;
        Ok(typed.map(|typed| self.answer(typed)))
    }

    /// Asks for a `T`. An empty answer means `usual`. If `usual` is `None`, an answer is required.
    pub fn suggested<T: Argument>(&mut self, label: &str, usual: Option<String>) -> Result<Answer> {
        match usual {
            Some(usual) => {
                let typed = self.optional::<T>(label, &usual)?;
                Ok(typed.unwrap_or_else(|| self.answer(usual)))
            }
            None => self.required::<T>(label),
        }
    }

    /// Asks for a day, and returns it in its ISO spelling. Returns `None` for an empty answer.
    pub fn date(&mut self, label: &str, otherwise: &str) -> Result<Option<Answer>> {
        let day = self.ask_until(label, Some(otherwise), |oddlot, answer| {
            if answer.is_empty() {
                return Ok(None);
            }
            let order = oddlot.workspace.state()?.date_order();
            let day = DayArgument::from_value(&answer.into())?.day(order, oddlot.today());
            day.map(Some)
                .map_err(|it| Error::new(format!("{}; write it like 2026-01-15", it.message)))
        })?;
        Ok(day.map(|day| self.answer(day.to_string())))
    }

    /// Asks for a yes or a no. An earlier yes is never offered as the default. The end of input
    /// means no.
    pub fn agrees(&mut self, question: &str) -> Result<bool> {
        loop {
            let answer = match self.progress.replay.pop_front() {
                Some(answer) => Some(answer),
                None => self.typed(&format!("{question} (y/n) "))?,
            };
            let Some(answer) = answer else { return Ok(false) };
            if let Some(word) = dialogue::meant(&answer, &["yes", "no"]) {
                self.progress.asked.push((question.into(), answer));
                return Ok(word == "yes");
            }
            self.print("Please answer yes or no.")?;
        }
    }

    /// Shows `lines` as a numbered list, and returns the index of the line that the user chooses.
    pub fn one_of(&mut self, label: &str, lines: &[impl AsRef<str>]) -> Result<usize> {
        for (number, line) in (1..).zip(lines) {
            self.print(&format!("({number}) {}", line.as_ref()))?;
        }
        self.number(label, lines.len())
    }

    /// Asks for a number from 1 to `count`, and returns it as an index from 0. The list may have
    /// changed since the question was last asked, so the earlier answer is not offered.
    pub fn number(&mut self, label: &str, count: usize) -> Result<usize> {
        self.remembered.retain(|(asked, _), _| asked != label);
        self.ask_until(label, None, |_, answer| match answer.parse::<usize>() {
            Ok(number) if (1..=count).contains(&number) => Ok(number - 1),
            _ if answer.is_empty() => Err(Error::interrupted()),
            _ => Err(Error::new(format!("type a number from 1 to {count}, or nothing to go back"))),
        })
    }
}
