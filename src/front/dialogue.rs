//! The questions about unsaved work that the prompt and the menu both ask.

use crate::domain::Winner;
use crate::error::{Error, FailureKind, Result};
use crate::session::{Session, output_error};
use crate::store::Orphan;
use crate::{render, text};
use std::io;

/// Asks a question, and returns the trimmed answer. Returns `None` at the end of input.
pub fn ask(oddlot: &mut Session, prompt: &str) -> Result<Option<String>> {
    match oddlot.console.ask(prompt) {
        Ok(answer) => Ok(answer.map(|answer| answer.trim().into())),
        Err(error) if error.kind() == io::ErrorKind::Interrupted => Err(Error::interrupted()),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Err(output_error(error)),
        Err(error) => Err(Error::from(error).context("cannot read the answer")),
    }
}

/// Asks until the answer is one of `words` or the first letter of one, and returns that word.
/// Returns `None` at the end of input.
pub fn choose(
    oddlot: &mut Session,
    prompt: &str,
    words: &[&'static str],
) -> Result<Option<&'static str>> {
    while let Some(answer) = ask(oddlot, prompt)? {
        if let Some(word) = meant(&answer, words) {
            return Ok(Some(word));
        }
        oddlot.print(&format!("Please answer {}.", words.join(" or ")))?;
    }
    Ok(None)
}

pub fn meant(answer: &str, words: &[&'static str]) -> Option<&'static str> {
    let is_meant =
        |word: &&str| [word, &word[..1]].iter().any(|it| answer.eq_ignore_ascii_case(it));
    words.iter().copied().find(is_meant)
}

/// Prints an ordinary failure as a sentence in the dialogue. Returns any other kind of error to the
/// caller.
pub fn explain(oddlot: &mut Session, error: Error) -> Result<()> {
    if error.kind != FailureKind::Failure {
        return Err(error);
    }
    let mut message = render::capitalised(&error.message);
    if !message.contains('\n') {
        message.push('.');
    }
    oddlot.print(&text::visible_lines(&text::hide_passwords(&message)))
}

/// Saves, and asks the user how to settle any conflict. Explains why a save failed. Returns whether
/// the work was saved.
pub fn save(oddlot: &mut Session) -> Result<bool> {
    let mut winner = Winner::Neither;
    while let Err(error) = oddlot.workspace.save(winner) {
        explain(oddlot, error)?;
        if winner == Winner::Neither && oddlot.workspace.has_conflicts() {
            let prompt = "Where they clash, keep (m)ine or (t)heirs, or decide (l)ater? ";
            winner = match choose(oddlot, prompt, &["mine", "theirs", "later"])? {
                Some("mine") => Winner::Ours,
                Some("theirs") => Winner::Theirs,
                _ => return Ok(false),
            };
        } else {
            oddlot.print("Your changes are still here; save again when this is put right.")?;
            return Ok(false);
        }
    }
    oddlot.workspace.abandon();
    oddlot.give_notices();
    Ok(true)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Parting {
    /// The work is saved, or the user chose to discard it.
    Settled,
    /// The user changed their mind, or the save failed.
    Staying,
    /// The input has ended.
    Unanswered,
}

pub fn offer_to_save(oddlot: &mut Session) -> Result<Parting> {
    if !oddlot.workspace.has_unsaved() {
        return Ok(Parting::Settled);
    }
    match ask_to_save(oddlot) {
        Err(error) if error.kind == FailureKind::Interrupted => Ok(Parting::Staying),
        outcome => outcome,
    }
}

fn ask_to_save(oddlot: &mut Session) -> Result<Parting> {
    match choose(oddlot, "Save your changes? (y/n) ", &["yes", "no"])? {
        Some("yes") if !save(oddlot)? => Ok(Parting::Staying),
        Some(_) => Ok(Parting::Settled),
        None => Ok(Parting::Unanswered),
    }
}

/// Deletes the recovery copy if the user has saved or discarded the work. Otherwise tells the user
/// that the work will be offered back.
pub fn leave(oddlot: &mut Session, parting: Parting) {
    if parting == Parting::Settled || !oddlot.workspace.has_unsaved() {
        oddlot.workspace.abandon();
    } else {
        oddlot
            .console
            .note("note: your changes are not saved; they will be offered back at the next start");
    }
}

/// Offers to restore the work of each earlier run that ended without saving or discarding it.
pub fn offer_recovery(oddlot: &mut Session) -> Result<()> {
    for orphan in oddlot.workspace.orphans()? {
        let orphan = match orphan {
            Ok(orphan) => orphan,
            Err(error) => {
                oddlot.warn(&error.message);
                continue;
            }
        };
        oddlot.print(&format!(
            "An earlier run of oddlot ended with {}",
            render::unsaved(&orphan.describe())
        ))?;
        match choose(oddlot, "Restore the unsaved work? (y/n) ", &["yes", "no"])? {
            Some("yes") => restore(oddlot, orphan).or_else(|error| explain(oddlot, error))?,
            Some(_) => orphan.discard(),
            None => break,
        }
    }
    Ok(())
}

fn restore(oddlot: &mut Session, orphan: Orphan) -> Result<()> {
    for clash in oddlot.workspace.adopt(orphan)? {
        oddlot.warn(format!("conflict to settle when you save: {clash}"));
    }
    oddlot.print("Restored.")?;
    oddlot.store_changes()
}
