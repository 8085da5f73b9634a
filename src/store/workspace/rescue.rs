//! Keeping the copy of unsaved work current, and taking up work that another program left.

use super::Workspace;
use crate::domain::Winner;
use crate::error::{Error, Result};
use crate::state::{Incoming, Ledger};
use crate::store::recovery::Orphan;

impl Workspace {
    /// Brings the copy of unsaved work up to date.
    pub fn protect(&mut self) -> Result<()> {
        match &mut self.recovery {
            Some(recovery) => recovery.update(&mut self.ledger, self.attempt, None),
            None => Ok(()),
        }
    }

    /// Removes the copy of unsaved work, once the user has chosen to do without it.
    pub fn abandon(&mut self) {
        if let Some(recovery) = &mut self.recovery {
            recovery.remove();
        }
    }

    /// Finds the unsaved work of programs that crashed or were killed, leaving out any work that
    /// did reach the store.
    pub fn orphans(&mut self) -> Result<Vec<Result<Orphan>>> {
        self.lot()?;
        let (Some(recovery), Some(store)) = (&self.recovery, &mut self.store) else {
            return Ok(Vec::new());
        };
        Ok(recovery.orphans(&mut |receipt| store.holds(receipt), &self.ledger.state().lot))
    }

    /// Takes over an orphan's statements as our own unsaved work, and returns a message for each
    /// conflict.
    pub fn adopt(&mut self, mut orphan: Orphan) -> Result<Vec<String>> {
        // The orphan's last save may be later than what was read at the start.
        self.take_in(Winner::Neither)?;
        let work = std::mem::take(&mut orphan.work);
        if !self.has_unsaved() && !self.has_conflicts() {
            self.ledger.adopt(work);
            self.merge(Incoming::Changed(Default::default()), Winner::Neither);
        } else {
            let mut trial = Ledger::new(self.ledger.state().clone());
            trial.adopt(work);
            let retired = self.heading().and_then(|heading| heading.retired.clone());
            let nothing = Incoming::Changed(Default::default());
            trial.merge(nothing, retired, Winner::Neither);
            if let Some(conflict) = trial.conflicts().first() {
                return Err(Error::new(format!(
                    "this clashes with the work just restored, or with the store, so it is kept for \
                     the next start: {conflict}"
                )));
            }
            self.ledger.continue_with(trial);
        }
        if let Some(recovery) = &mut self.recovery {
            recovery.update(&mut self.ledger, self.attempt, Some(&orphan))?;
        }
        orphan.discard();
        Ok(self.ledger.conflicts().to_vec())
    }
}
