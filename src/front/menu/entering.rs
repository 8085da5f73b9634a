//! Builds a command from an action's answers, shows what the command will do, and runs it.

use super::asking::{Answer, Menu};
use super::picking::Picked;
use crate::domain::Winner;
use crate::domain::lot::LotError;
use crate::error::{Error, Result};
use crate::front::dialogue;
use crate::lang::value::Value;
use crate::session::{Invocation, Reply};

/// A command that remembers which question supplied each of its arguments.
#[derive(Clone)]
pub struct MenuCommand {
    invocation: Invocation,
    /// Pairs of an argument's index and the index of the question that supplied it.
    questions: Vec<(usize, usize)>,
    /// The flag to set to a later day if the entry falls in a closed month.
    date_flag: Option<&'static str>,
}

impl MenuCommand {
    pub fn new(command: &'static str) -> Self {
        Self { invocation: Invocation::new(command), questions: Vec::new(), date_flag: None }
    }

    pub fn about(command: &'static str, picked: &Picked) -> Self {
        Self::new(command).with(picked.answer.clone())
    }

    pub fn renamed(self, command: &'static str) -> Self {
        Self { invocation: self.invocation.renamed(command), ..self }
    }

    pub fn with(self, answer: Answer) -> Self {
        self.given(None, answer)
    }

    pub fn flag(self, flag: &'static str, answer: impl Into<Option<Answer>>) -> Self {
        match answer.into() {
            Some(answer) => self.given(Some(flag), answer),
            None => self,
        }
    }

    pub fn switch(self, flag: &'static str) -> Self {
        self.flag(flag, Answer::fixed(true))
    }

    /// Like `flag`, for the flag that dates the entry. If the day is in a closed month, `try_out`
    /// asks for a later day.
    pub fn dated(self, flag: &'static str, day: Option<Answer>) -> Self {
        Self { date_flag: Some(flag), ..self.flag(flag, day) }
    }

    fn given(mut self, flag: Option<&'static str>, Answer { value, question }: Answer) -> Self {
        let argument = self.invocation.push(flag, value);
        self.questions.extend(question.map(|question| (argument, question)));
        self
    }

    fn question_blamed_by(&self, error: &Error) -> Option<usize> {
        let blamed = Invocation::blamed_by(error)?;
        self.questions.iter().find(|(argument, _)| *argument == blamed).map(|it| it.1)
    }
}

/// When a change reaches the store.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Saving {
    /// The change is saved at once, because other locations must know of it. If it conflicts with a
    /// change that someone else saved first, it is taken back.
    AtOnce,
    /// The change is stored by the next save or autosave.
    Later,
}

impl Menu<'_> {
    /// Runs a command that changes nothing, and shows its warnings.
    pub fn query(&mut self, request: &MenuCommand) -> Result<Value> {
        let Reply { value, messages } = self.oddlot.call(&request.invocation)?;
        self.tell(&messages).map(|()| value)
    }

    /// Runs a command that changes nothing, and returns its value without showing any messages.
    pub fn value_of(&mut self, request: &MenuCommand) -> Result<Value> {
        Ok(self.oddlot.call(&request.invocation)?.value)
    }

    /// Rehearses a command without keeping its changes, and returns its reply. If the command is
    /// refused, the action goes back to the question at fault, and keeps the other answers.
    pub fn try_out(&mut self, request: &mut MenuCommand) -> Result<Reply> {
        loop {
            let error = match self.oddlot.rehearse(&request.invocation) {
                Ok(reply) => return Ok(reply),
                Err(error) => error,
            };
            match (error.cause::<LotError>(), request.date_flag) {
                (Some(refusal @ (LotError::Closed(_) | LotError::Corrected(_))), Some(flag)) => {
                    self.print(&match refusal {
                        LotError::Closed(month) => {
                            format!("The books are closed up to the end of {month}.")
                        }
                        _ => format!("{}.", crate::render::capitalised(&refusal.to_string())),
                    })?;
                    let day = self.date("Later day on which to enter it", "today")?;
                    let today = self.oddlot.today().to_string().into();
                    request.invocation.set(flag, day.map_or(today, |day| day.value));
                }
                _ => {
                    let question = request.question_blamed_by(&error);
                    return Err(self.step_back(error, question));
                }
            }
        }
    }

    /// Shows what a command will do, and runs it if the user agrees. Otherwise cancels the action.
    pub fn propose(&mut self, mut request: MenuCommand, saving: Saving) -> Result<()> {
        if self.offer(&mut request, "Enter it?", saving)? {
            Ok(())
        } else {
            Err(Error::interrupted())
        }
    }

    /// Like `propose`, but asks `question`, and returns whether the answer was yes.
    pub fn offer(
        &mut self,
        request: &mut MenuCommand,
        question: &str,
        saving: Saving,
    ) -> Result<bool> {
        Ok(self.offer_while(request, question, saving, |_| Ok(true))? == Some(true))
    }

    /// Like `offer`, for a command that depends on figures which the user has seen. If `is_current`
    /// finds that someone else has changed those figures, runs nothing and returns `None`.
    pub fn offer_while(
        &mut self,
        request: &mut MenuCommand,
        question: &str,
        saving: Saving,
        is_current: impl Fn(&mut Menu) -> Result<bool>,
    ) -> Result<Option<bool>> {
        let mut shown = self.try_out(request)?;
        self.print("This will be recorded:")?;
        loop {
            self.tell(&shown.messages)?;
            if !self.agrees(question)? {
                return Ok(Some(false));
            }
            self.get_ready(saving)?;
            if !is_current(self)? {
                return Ok(None);
            }
            // Rehearse again, because changes that others have saved meanwhile may alter the
            // outcome, or make an entry's number refer to a different entry.
            let latest = self.try_out(request)?;
            if latest == shown {
                break;
            }
            self.print("Someone else has just changed this. Now this will be recorded:")?;
            shown = latest;
        }
        self.carry_out(request, saving)?;
        let is_saved = !self.oddlot.workspace.has_unsaved();
        self.print(if is_saved { "Entered and saved." } else { "Entered; (s)ave will keep it." })?;
        Ok(Some(true))
    }

    /// Runs a command without asking first, and shows its messages unless the menu is plain.
    pub fn change(&mut self, request: &MenuCommand, saving: Saving) -> Result<()> {
        self.get_ready(saving)?;
        let reply = self.carry_out(request, saving)?;
        if self.is_plain { Ok(()) } else { self.tell(&reply.messages) }
    }

    fn tell(&mut self, messages: &[String]) -> Result<()> {
        messages.iter().try_for_each(|line| self.print(&crate::text::visible_lines(line)))
    }

    fn get_ready(&mut self, saving: Saving) -> Result<()> {
        self.close_way_back();
        if saving == Saving::AtOnce && !self.refresh()? && !dialogue::save(self.oddlot)? {
            return Err(Error::new("nothing was entered"));
        }
        Ok(())
    }

    /// Runs the command as a step of its own, so that it is undone, autosaved and recovered
    /// separately from other commands.
    fn carry_out(&mut self, request: &MenuCommand, saving: Saving) -> Result<Reply> {
        let reply = self.oddlot.call(&request.invocation)?;
        self.oddlot.workspace.ledger.settle();
        self.note_change();
        if saving == Saving::Later {
            return self.store().map(|()| reply);
        }
        let saved = self.oddlot.workspace.save(Winner::Neither);
        if let Some(conflict) = self.oddlot.workspace.ledger.conflicts().first().cloned() {
            self.oddlot.workspace.ledger.retract();
            self.refresh()?;
            let error = Error::new(conflict);
            return Err(error.context("nothing was entered, as someone else was quicker"));
        }
        self.oddlot.give_notices();
        saved.map(|()| reply).map_err(not_yet_saved)
    }

    /// Loads the changes that others have saved. Returns false if they conflict with unsaved
    /// changes.
    pub fn refresh(&mut self) -> Result<bool> {
        let outcome = self.oddlot.workspace.reload(Winner::Neither);
        self.oddlot.give_notices();
        if self.oddlot.workspace.has_conflicts() { Ok(false) } else { outcome.map(|()| true) }
    }

    pub fn store(&mut self) -> Result<()> {
        self.oddlot.store_changes().map_err(not_yet_saved)
    }
}

fn not_yet_saved(error: Error) -> Error {
    error.context("the change is made, but not yet saved")
}
