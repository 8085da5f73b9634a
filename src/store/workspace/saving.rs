//! Taking in what others have saved, and saving on top of it.

use super::Workspace;
use crate::error::{Error, Result};
use crate::state::{Entry, Event, Recorder, Stamp, Winner};
use crate::store::recovery::SaveAttempt;
use crate::store::{Changes, News, Receipt, Save, VERSION};
use crate::text;
use ecow::eco_format;

/// Revises the rows that a save is about to add to the history.
pub type Chronicler<'a> = &'a dyn Fn(&mut Vec<Event>);

impl Workspace {
    /// Merges in what others have stored, and describes what clashes.
    pub(super) fn take_in(&mut self, winner: Winner) -> Result<Vec<String>> {
        self.conclude_attempt()?;
        match self.store.as_mut().map(|store| store.news()).transpose()? {
            Some(News::Whole(stored)) => self.incoming = self.ledger.differences(&stored),
            Some(News::Changed(Changes { entries, earlier })) => {
                for entry in earlier {
                    self.ledger.fill_in(entry);
                }
                self.incoming.extend(entries.into_iter().map(|entry| (entry.key(), entry)));
            }
            None => {}
        }
        self.stale = false;
        let clashes = self.ledger.absorb(&mut self.incoming, winner);
        self.has_clashes = !clashes.is_empty();
        Ok(clashes)
    }

    /// Learns whether a doubtful save took effect, so that it is neither repeated nor forgotten.
    fn conclude_attempt(&mut self) -> Result<bool> {
        let Some(store) = &mut self.store else { return Ok(false) };
        let Some(attempt) = &self.attempt else { return Ok(false) };
        let held = store.holds(attempt.receipt)?;
        let attempt = self.attempt.take();
        if held && let Some(attempt) = attempt {
            self.ledger.mark_stored(attempt.changes.into_iter().map(|(_, written)| written));
        }
        Ok(held)
    }

    pub fn reload(&mut self, winner: Winner) -> Result<()> {
        self.ledger.settle();
        let clashes = self.take_in(winner)?;
        // The statement may go on for long, and what was given up must not come back after a kill.
        let _ = self.protect();
        if clashes.is_empty() {
            Ok(())
        } else {
            Err(conflict("everything else was reloaded", &clashes))
        }
    }

    /// Drops all unsaved work; what did not clash, as a change that can be undone.
    pub fn discard(&mut self) -> Result<()> {
        self.reload(Winner::Theirs)?;
        let stored: Vec<_> = self.ledger.unsaved().map(|(stored, _)| stored.clone()).collect();
        for entry in stored {
            self.ledger.put(entry);
        }
        Ok(())
    }

    pub fn save(&mut self, winner: Winner) -> Result<()> {
        self.save_with(winner, &|_| ())
    }

    pub(super) fn save_with(&mut self, winner: Winner, chronicler: Chronicler) -> Result<()> {
        self.ledger.settle();
        let mut outcome = self.save_once(winner, chronicler);
        if let Err(error) = outcome {
            outcome = match self.conclude_attempt() {
                Ok(true) => Ok(()),
                Ok(false) => Err(error),
                Err(_) => Err(error.help(
                    "it is not known whether the change was stored; while oddlot keeps running, it \
                     finds out at the next statement and stores the change exactly once",
                )),
            };
        }
        self.save_has_failed = outcome.is_err();
        // A save is worth more than a copy of it, so it stands regardless.
        let _ = self.protect();
        outcome.map_err(|error| {
            error.help(
                "your changes are still in memory; do not repeat them, but `save` again when this \
                 is put right",
            )
        })
    }

    fn save_once(&mut self, winner: Winner, chronicler: Chronicler) -> Result<()> {
        self.conclude_attempt()?;
        let Some(store) = &mut self.store else { return Ok(()) };
        let objection = store.objection(&mut self.ledger.latest_changes())?;
        if let Some(objection) = objection {
            // Left in memory, it would stand in the way of every later save.
            self.ledger.retract();
            return Err(objection.context("the change was taken back"));
        }
        store.lock()?;
        let outcome = self.merge_and_commit(winner, chronicler);
        if let Some(store) = &mut self.store {
            store.unlock();
        }
        outcome
    }

    fn merge_and_commit(&mut self, winner: Winner, chronicler: Chronicler) -> Result<()> {
        let clashes = self.take_in(winner)?;
        if !clashes.is_empty() {
            return Err(conflict("nothing was saved", &clashes));
        }
        let changes: Vec<_> = self.ledger.unsaved().map(|(old, new)| (old.clone(), new)).collect();
        let mut events = self.events(&changes);
        chronicler(&mut events);
        let is_current = self.store.as_ref().is_some_and(|store| store.version() == Some(VERSION));
        if !changes.is_empty() || !events.is_empty() || !is_current {
            self.attempt = Some(SaveAttempt { receipt: Receipt::new(), changes });
            let _ = self.rewrite_copy(None);
            if let Some(store) = &mut self.store
                && let Some(SaveAttempt { receipt, changes }) = &self.attempt
            {
                let state = self.ledger.state();
                store.commit(&Save { state, changes, events: &events, receipt: *receipt })?;
            }
            self.attempt = None;
        }
        self.ledger.mark_saved();
        Ok(())
    }

    fn events(&self, changes: &[(Entry, Entry)]) -> Vec<Event> {
        let when = match self.today {
            Some(day) => eco_format!("{day} 00:00:00"),
            None => eco_format!("{}", jiff::ZonedDateTime::now().strftime("%F %T")),
        };
        let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        let named = || ["ODDLOT_USER", "LOGNAME", "USER"].into_iter().find_map(variable);
        let who = self.user.clone().or_else(named).or_else(|| whoami::username().ok());
        let stamp = Stamp { when, who: who.as_deref().unwrap_or("unknown").into() };
        let mut events = Vec::new();
        let mut history = Recorder { stamp: &stamp, events: &mut events };
        for (before, after) in changes {
            before.record(after, &mut history);
        }
        events
    }
}

fn conflict(outcome: &str, clashes: &[String]) -> Error {
    let count = text::counted(clashes.len(), "conflict");
    let list = text::some_of(clashes, 20, "\n");
    Error::new(format!("{count} with someone else's changes; {outcome}:\n{list}")).help(
        "your work is still in memory: `reload --theirs` gives way where it clashes, and `save \
         --mine` overrules them",
    )
}
