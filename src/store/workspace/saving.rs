//! Taking in what others have saved, and saving on top of it.

use super::Workspace;
use crate::domain::Winner;
use crate::error::{Error, FailureKind, Result};
use crate::state::Incoming;
use crate::state::history::Stamp;
use crate::store::migrate::VERSION;
use crate::store::{Receipt, Save};
use crate::text;
use ecow::eco_format;

impl Workspace {
    /// Replays our unsaved statements on what others have stored.
    pub(super) fn take_in(&mut self, winner: Winner) -> Result<()> {
        self.conclude_attempt()?;
        if let Some(store) = &mut self.store {
            let incoming = store.fetch_changes(&self.ledger.state().lot)?;
            self.merge(incoming, winner);
        }
        self.is_stale = false;
        Ok(())
    }

    pub(super) fn merge(&mut self, incoming: Incoming, winner: Winner) {
        let retired = self.heading().and_then(|heading| heading.retired.clone());
        self.ledger.merge(incoming, retired, winner);
    }

    /// Asks the store whether the save in doubt took effect, so that it is neither repeated nor
    /// forgotten. Returns false if it did not, or if no save is in doubt.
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
        // Update the recovery copy now. The statement may run for a long time yet, and dropped work
        // must not come back after a kill.
        let _ = self.protect();
        self.refuse_conflicts("the records that you have not changed were reloaded")
    }

    /// Drops all unsaved work. The work that did not conflict is reversed as a step that can be
    /// undone.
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
                Err(_) if self.is_attended => Err(error.help(
                    "it is not known whether the change was stored; while oddlot keeps running, it \
                     finds out at the next statement and stores the change exactly once",
                )),
                Err(_) => Err(error),
            };
        }
        self.save_has_failed = outcome.is_err();
        // Failing to update the recovery copy must not turn a successful save into an error.
        let _ = self.protect();
        outcome.map_err(|error| {
            if !self.is_attended {
                return error;
            }
            error.help(
                "your changes are still in memory; do not repeat them, but `save` again when this \
                 is put right",
            )
        })
    }

    /// The error that a script must report as it ends, if a save failed and the work is still
    /// unsaved.
    pub fn verdict(&mut self) -> Option<Error> {
        let store = self.store_name().filter(|_| self.save_has_failed && self.has_unsaved())?;
        Some(match self.attempt {
            None => Error::new(format!("the changes were not stored in {store}"))
                .help("nothing of them is there, so make them again when this is put right"),
            Some(receipt) => {
                let problem = format!("it is unknown whether the changes were stored in {store}");
                Error::of_kind(FailureKind::Doubt, problem).help(format!(
                    "do not make them again until this prints false, with the same store: \
                     oddlot -c 'store holds \"{receipt}\"'"
                ))
            }
        })
    }

    /// Whether the store has the save with this receipt.
    pub fn holds(&mut self, receipt: Receipt) -> Result<bool> {
        self.state()?;
        self.store.as_mut().map_or(Ok(false), |store| store.holds(receipt))
    }

    fn save_once(&mut self, winner: Winner) -> Result<()> {
        self.conclude_attempt()?;
        let Some(store) = &mut self.store else {
            self.ledger.begin_save();
            self.ledger.end_save(true);
            return Ok(());
        };
        if let Some(refusal) = store.refusal(&|| self.ledger.latest_changes())? {
            // If the change stayed in memory, it would make every later save fail too.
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
        self.refuse_conflicts("nothing was saved")?;
        let stamp = self.stamp();
        let changes = self.ledger.begin_save();
        if !changes.is_empty() || self.heading().is_none_or(|heading| heading.version < VERSION) {
            let receipt = *self.attempt.insert(Receipt::new());
            let _ = self.protect();
            let lot = &self.ledger.state().lot;
            let mut events = changes.iter().flat_map(|change| change.events(&stamp, lot));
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

    fn refuse_conflicts(&mut self, outcome: &str) -> Result<()> {
        self.ledger.note_told();
        let conflicts = self.ledger.conflicts();
        if conflicts.is_empty() {
            return Ok(());
        }
        let count = text::counted(conflicts.len(), "conflict");
        let list = text::some_of(conflicts, 20, "\n");
        let error = Error::new(format!("{count} with someone else's changes; {outcome}:\n{list}"));
        Err(error.help(if self.ledger.can_overrule() {
            "your work is still in memory: `reload --theirs` drops these changes, and `save --mine` \
             overrules the other side"
        } else {
            "your work is still in memory: drop these changes with `reload --theirs`, and enter again \
             what still holds. --mine only chooses between two values of one field, and cannot break \
             a rule"
        }))
    }
}
