//! Taking in what others have saved, and saving on top of it.

use super::Workspace;
use crate::domain::Winner;
use crate::error::{Error, Result};
use crate::state::Incoming;
use crate::state::history::{Rows, Stamp};
use crate::store::migrate::VERSION;
use crate::store::{Receipt, Save};
use crate::text;
use ecow::eco_format;

impl Workspace {
    /// Replays our unsaved operations on what others have stored.
    pub(super) fn take_in(&mut self, winner: Winner) -> Result<()> {
        self.unreported = None;
        self.conclude_attempt()?;
        if let Some(store) = &mut self.store {
            let incoming = store.fetch_changes(&self.ledger.state().lot)?;
            self.merge(incoming, winner);
        }
        self.is_stale = false;
        Ok(())
    }

    pub(super) fn merge(&mut self, incoming: Incoming, winner: Winner) {
        let Some(store) = &mut self.store else { return };
        let retired = store.heading().and_then(|heading| heading.retired.clone());
        self.ledger.merge(incoming, retired, winner, &mut |id, field| {
            let mut former = None;
            let read = store.history(Rows::Of(&[id]), &mut |event| {
                former = (event.field == field.name()).then_some(event.old).or(former.take());
                Ok(())
            });
            read.ok().and(former)
        });
    }

    /// Learns whether a doubtful save took effect, so that it is neither repeated nor forgotten.
    fn conclude_attempt(&mut self) -> Result<bool> {
        let (Some(store), Some(receipt)) = (&mut self.store, self.attempt) else {
            return Ok(false);
        };
        let is_stored = store.holds(receipt)?;
        self.attempt = None;
        self.ledger.end_save(is_stored);
        Ok(is_stored)
    }

    pub fn reload(&mut self, winner: Winner) -> Result<()> {
        self.ledger.settle();
        self.take_in(winner)?;
        // The statement may go on for long, and what was given up must not come back after a kill.
        let _ = self.protect();
        self.refuse_conflicts(winner, "the records that you have not changed were reloaded")
    }

    /// Drops all unsaved work; what did not clash, as a change that can be undone.
    pub fn discard(&mut self) -> Result<()> {
        self.reload(Winner::Theirs)?;
        self.ledger.notices.clear();
        self.ledger.discard();
        Ok(())
    }

    pub fn save(&mut self, winner: Winner) -> Result<()> {
        self.ledger.settle();
        let mut outcome = self.save_once(winner);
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

    fn save_once(&mut self, winner: Winner) -> Result<()> {
        self.conclude_attempt()?;
        let Some(store) = &mut self.store else {
            self.ledger.begin_save();
            self.ledger.end_save(true);
            return Ok(());
        };
        if let Some(refusal) = store.refusal(&|| self.ledger.latest_changes())? {
            // Left in memory, it would stand in the way of every later save.
            self.ledger.retract();
            return Err(refusal.context("the change was taken back"));
        }
        store.lock()?;
        let outcome = self.merge_and_commit(winner);
        if let Some(store) = &mut self.store {
            store.unlock();
        }
        outcome
    }

    fn merge_and_commit(&mut self, winner: Winner) -> Result<()> {
        self.take_in(winner)?;
        self.refuse_conflicts(winner, "nothing was saved")?;
        let stamp = self.stamp();
        let changes = self.ledger.begin_save();
        if !changes.is_empty() || self.heading().is_none_or(|heading| heading.version < VERSION) {
            let receipt = *self.attempt.insert(Receipt::new());
            let _ = self.protect();
            let mut events = changes.iter().flat_map(|change| change.events(&stamp));
            let save = Save {
                state: self.ledger.state(),
                changes: &changes,
                events: &mut |take| events.try_for_each(take),
                receipt,
                access: None,
            };
            self.store.as_mut().map_or(Ok(()), |store| store.commit(save))?;
            self.attempt = None;
        }
        self.ledger.end_save(true);
        Ok(())
    }

    pub(super) fn stamp(&self) -> Stamp {
        let when = match self.today {
            Some(day) => eco_format!("{day} 00:00:00"),
            None => eco_format!("{}", jiff::ZonedDateTime::now().strftime("%F %T")),
        };
        let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        let named = || ["ODDLOT_USER", "LOGNAME", "USER"].into_iter().find_map(variable);
        let who = self.user.clone().or_else(named).or_else(|| whoami::username().ok());
        Stamp { when, who: who.as_deref().unwrap_or("unknown").into() }
    }

    fn refuse_conflicts(&self, winner: Winner, outcome: &str) -> Result<()> {
        let conflicts = self.ledger.conflicts();
        if conflicts.is_empty() {
            return Ok(());
        }
        let count = text::counted(conflicts.len(), "conflict");
        let list = text::some_of(conflicts, 20, "\n");
        let error = Error::new(format!("{count} with someone else's changes; {outcome}:\n{list}"));
        Err(error.help(if winner == Winner::Ours {
            "your work is still in memory, but --mine cannot break a rule: `undo` these changes, or \
             drop them with `reload --theirs`"
        } else {
            "your work is still in memory: `reload --theirs` drops these changes, and `save --mine` \
             overrules the other side"
        }))
    }
}
