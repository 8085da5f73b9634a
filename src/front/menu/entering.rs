//! Running the command that an action's answers make, after showing what it will do.

use super::asking::{Answer, Menu};
use super::picking::Picked;
use crate::domain::Winner;
use crate::domain::lot::LotError;
use crate::error::{Error, Result};
use crate::front::dialogue;
use crate::lang::value::Value;
use crate::session::{Invocation, Reply};

/// A command whose arguments remember the questions that gave them.
#[derive(Clone)]
pub struct MenuCommand {
    invocation: Invocation,
    /// The index of an argument, and that of its question.
    questions: Vec<(usize, usize)>,
    /// The flag that moves the entry out of a closed month.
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

    /// Like `flag`, for the day of the entry. If a closed month refuses it, another day is asked for.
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
    /// Other locations must know of it. If one of them got there first, the change is not made.
    AtOnce,
    /// With the next save, or autosave.
    Later,
}

impl Menu<'_> {
    /// Runs a command that changes nothing, and shows its warnings.
    pub fn query(&mut self, request: &MenuCommand) -> Result<Value> {
        let Reply { value, messages } = self.oddlot.call(&request.invocation)?;
        self.tell(&messages).map(|()| value)
    }

    /// Runs a command that changes nothing, and shows nothing of it.
    pub fn value_of(&mut self, request: &MenuCommand) -> Result<Value> {
        Ok(self.oddlot.call(&request.invocation)?.value)
    }

    /// Works out what a command would give. If it is refused, the action goes back to the question
    /// that is at fault, and keeps the other answers.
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

    /// Shows what a command will do, and runs it after a yes. A no drops the action.
    pub fn propose(&mut self, mut request: MenuCommand, saving: Saving) -> Result<()> {
        if self.offer(&mut request, "Enter it?", saving)? {
            Ok(())
        } else {
            Err(Error::interrupted())
        }
    }

    /// Like `propose`, with a question of its own, and returns whether the answer was yes.
    pub fn offer(
        &mut self,
        request: &mut MenuCommand,
        question: &str,
        saving: Saving,
    ) -> Result<bool> {
        Ok(self.offer_while(request, question, saving, |_| Ok(true))? == Some(true))
    }

    /// Like `offer`, for a command that rests on figures which the user has seen. It returns `None`,
    /// and runs nothing, if `is_current` finds that others have changed them.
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
            // What others have saved meanwhile may change the outcome, or the entry that a number means.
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

    /// Runs a command without asking, and says what it did.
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

    /// The command is a step of its own, to be undone, autosaved and recovered by itself.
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

    /// Takes in what others have saved, and returns whether that clashes with nothing unsaved.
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
