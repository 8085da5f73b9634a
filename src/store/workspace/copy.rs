//! Working on a store as a whole: copying, restoring and checking it.

use super::Workspace;
use crate::domain::Id;
use crate::domain::lot::Lot;
use crate::domain::lot::books::MonthlyFigures;
use crate::error::{Error, Result};
use crate::formats::disk::{Destination, access::Access, stores};
use crate::state::history::{HistoryEvent, HistoryFilter};
use crate::state::{Incoming, State};
use crate::store::{Receipt, Save, Sink, Store, Wanted, location};
use crate::text;
use foldhash::{HashSet, quality::FixedState};
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// What a store was found to hold.
pub struct StoreSurvey {
    pub state: State,
    pub history_rows: usize,
    pub problems: Vec<String>,
    /// Where the damaged file that a copy replaced is kept.
    pub set_aside: Option<PathBuf>,
}

impl Workspace {
    /// Reads a whole store afresh and reports its problems. `None` means this workspace's store.
    pub fn check(&mut self, store: Option<&str>, cancel: &Arc<AtomicBool>) -> Result<StoreSurvey> {
        let location = store.or(self.store.as_ref().and(Some(&self.location)));
        let location = location.ok_or(Error::new("this is scratch state, which has no store"))?;
        let (mut store, state) = self.read_source(location, false, cancel)?;
        let mut history_rows = 0;
        let gap = store.history(HistoryFilter::All, &mut |_| {
            history_rows += 1;
            Ok(())
        })?;
        let months = (!state.closings.is_empty()).then(|| MonthlyFigures::of(&state.lot));
        let moved = state.closings.values().filter_map(|closing| {
            let changes = closing.changes_to(&closing.as_of(months.as_ref()?))?;
            Some(format!("{} is closed, but its figures have changed: {changes}", closing.month))
        });
        let problems = [
            state.lot.violations(),
            moved.collect(),
            store.check(&state.lot)?,
            Vec::from_iter(gap),
        ];
        Ok(StoreSurvey { state, history_rows, problems: problems.concat(), set_aside: None })
    }

    pub fn copy(
        &mut self,
        from: &str,
        to: &str,
        replace: bool,
        cancel: &Arc<AtomicBool>,
    ) -> Result<StoreSurvey> {
        if from != to && location::is_file_of(to, from.as_ref()) {
            if from.ends_with(".tmp") {
                let error = Error::new("the copy would use its source as a temporary file");
                return Err(error.help("give the source another name first"));
            }
            // Taking the lock brings the backup up to date, if a killed save has left it behind.
            let mut target = location::open(to, cancel)?;
            target.lock()?;
            target.unlock();
        }
        let (mut source, state) = self.read_source(from, true, cancel)?;
        self.write_copy(Some(source.as_mut()), state, to, replace, cancel)
    }

    /// Writes what is in memory to a new store, without the history.
    pub fn save_copy(&mut self, to: &str, cancel: &Arc<AtomicBool>) -> Result<StoreSurvey> {
        // Read from the store only if something is still missing, since the copy may be wanted
        // because the store is damaged.
        if !self.store.as_ref().is_none_or(|store| store.has_sent_all()) {
            self.lot()?;
        }
        self.write_copy(None, self.ledger.state().clone(), to, false, cancel)
    }

    /// Copies the store that is in use to a new one.
    pub fn back_up(&mut self, to: &str, cancel: &Arc<AtomicBool>) -> Result<StoreSurvey> {
        self.store.as_ref().ok_or(Error::new("scratch state has no store to back up"))?;
        self.copy(&self.location.clone(), to, false, cancel)
    }

    /// The destination for a file of costs or customers' details. Only users who may read the store
    /// may read the file.
    pub fn confidential<'a>(&self, path: &'a Path) -> Destination<'a> {
        Destination::confidential(path, self.store.as_ref().and_then(|store| store.access()))
    }

    /// The destination for rows of unknown origin. The file is confidential if the rows could have
    /// come from the store, or from a car or a customer that is not saved yet.
    pub fn for_export<'a>(&self, path: &'a Path) -> Destination<'a> {
        let lot = &self.ledger.state().lot;
        let is_read = self.store.as_ref().is_some_and(|store| store.heading().is_some());
        if is_read || lot.newest() != Id::FIRST || lot.customers.all().next().is_some() {
            self.confidential(path)
        } else {
            Destination::ordinary(path)
        }
    }

    fn read_source(
        &self,
        location: &str,
        may_be_old: bool,
        cancel: &Arc<AtomicBool>,
    ) -> Result<(Box<dyn Store>, State)> {
        let mut store = location::open(location, cancel)?;
        if may_be_old || location.ends_with(".bak") {
            store.accept_as_it_is();
        }
        let state = read_all(store.as_mut(), &self.ledger.state().lot)?;
        if store.heading().is_none() {
            return Err(Error::new(format!("there is no store {}", store.name())));
        }
        Ok((store, state))
    }

    fn write_copy(
        &mut self,
        source: Option<&mut dyn Store>,
        state: State,
        to: &str,
        replace: bool,
        cancel: &Arc<AtomicBool>,
    ) -> Result<StoreSurvey> {
        let mut target = location::open(to, cancel)?;
        let is_own = |store: &dyn Store| {
            self.store.as_ref().is_some_and(|own| own.identity() == store.identity())
        };
        let is_beside = |store: &dyn Store| {
            store.identity() != target.identity()
                && location::is_file_of(&store.identity(), to.as_ref())
        };
        if source.as_deref().is_some_and(is_beside)
            || self.store.as_deref().is_some_and(is_beside)
            || (!location::is_server(to) && stores::is_kept_with_a_store(to.as_ref()))
        {
            let error = Error::new(format!("{} is one of a store's own files", target.name()));
            return Err(error.help("choose another name"));
        }
        // A backup gets the permissions of its store. A store that is restored keeps its own.
        let model = source.as_deref().or(self.store.as_deref());
        let access = model.filter(|&model| is_own(model) || target.access().is_none());
        let access = access.and_then(Store::access);
        self.is_replaced |= is_own(target.as_ref());
        if replace {
            target.accept_as_it_is();
        }
        target.lock()?;
        let mut copy = Copy { source, target: target.as_mut(), state, replace };
        let outcome = copy.write(self, access);
        let state = copy.state;
        target.unlock();
        Ok(StoreSurvey { state, ..outcome? })
    }
}

fn read_all(store: &mut dyn Store, like: &Lot) -> Result<State> {
    let mut state = State::default();
    // On a server, the second round fetches changes saved during the first, so that all the records
    // and the history are of the same revision.
    for _ in 0..2 {
        match store.fetch_changes(like)? {
            Incoming::Whole(whole) => {
                state = *whole;
                break;
            }
            Incoming::Changed(records) => {
                records.into_iter().for_each(|(key, record)| drop(state.put(&key, record)));
            }
        }
        for fetched in store.fetch(Wanted::All, like)?.into_iter().filter(|it| it.is_unsent) {
            state.put(&fetched.key, Some(fetched.record));
        }
    }
    state.lot.retire(store.heading().and_then(|heading| heading.retired.clone()));
    Ok(state)
}

struct Copy<'a, 's> {
    source: Option<&'a mut (dyn Store + 's)>,
    target: &'a mut dyn Store,
    state: State,
    replace: bool,
}

impl Copy<'_, '_> {
    /// Writes the copy. The target's history keeps its rows, and gains the source's rows that it
    /// lacks. Any change that those rows do not explain is recorded under the workspace's user.
    fn write(&mut self, workspace: &Workspace, access: Option<Access>) -> Result<StoreSurvey> {
        let mut survey = StoreSurvey {
            state: State::default(),
            history_rows: 0,
            problems: Vec::new(),
            set_aside: None,
        };
        let mut is_unknown = false;
        let old = match read_all(self.target, &self.state.lot) {
            Err(reason) if self.replace => {
                survey.set_aside = self.target.set_aside(reason)?;
                is_unknown = true;
                State::default()
            }
            old => old?,
        };
        if old.keys().next().is_some() && !self.replace {
            return Err(Error::new(format!("the store {} is not empty", self.target.name()))
                .help("to overwrite all that it holds, add --replace"));
        }
        self.state.lot.retire(old.lot.retired().cloned());
        let changes = old.differences(&self.state);
        self.state.retire_numbers(&changes);
        let mut own = OwnRows::of(self.target)?;
        is_unknown |= own.rows.is_empty() && old.keys().next().is_none();
        drop(old);
        let stamp = workspace.stamp();
        let mut events = |take: Sink| {
            let mut explained = HashSet::default();
            if let Some(source) = &mut self.source {
                let gap = source.history(HistoryFilter::All, &mut |event| {
                    survey.history_rows += 1;
                    if own.strike(&event) {
                        return Ok(());
                    }
                    explained.insert(subject(&event));
                    take(event)
                })?;
                survey.problems.extend(gap);
            }
            let diverged = own.unmatched();
            let is_explained = |event: &HistoryEvent| {
                explained.contains(&subject(event)) && !diverged.contains(&hash(&subject(event)))
            };
            let events = changes
                .iter()
                .filter(|_| !is_unknown)
                .flat_map(|it| it.events(&stamp, &self.state.lot));
            events.filter(|event| !is_explained(event)).try_for_each(take)
        };
        let receipt = Receipt::new();
        let save =
            Save { state: &self.state, changes: &changes, events: &mut events, receipt, access };
        self.target.commit(save)?;
        survey.problems.iter_mut().for_each(|it| *it = text::visible(it).into_owned());
        Ok(survey)
    }
}

fn subject(event: &HistoryEvent) -> Option<Id> {
    event.car.as_ref().map(|(id, _)| *id)
}

fn hash(value: &impl std::hash::Hash) -> u64 {
    FixedState::default().hash_one(value)
}

/// The history rows that the target already has. Only hashes are kept, since there may be millions.
struct OwnRows {
    /// The hash of each row and the hash of its car's id, sorted.
    rows: Vec<(u64, u64)>,
    is_struck: Vec<bool>,
}

impl OwnRows {
    fn of(store: &mut dyn Store) -> Result<Self> {
        let mut rows = Vec::new();
        store.history(HistoryFilter::All, &mut |event| {
            rows.push((hash(&event), hash(&subject(&event))));
            Ok(())
        })?;
        rows.sort_unstable();
        Ok(Self { is_struck: vec![false; rows.len()], rows })
    }

    /// Strikes off one row that equals `event`. Returns false if no such row is left.
    fn strike(&mut self, event: &HistoryEvent) -> bool {
        let hash = hash(event);
        let start = self.rows.partition_point(|&(row, _)| row < hash);
        let end = start + self.rows[start..].partition_point(|&(row, _)| row == hash);
        let next = start + self.is_struck[start..end].partition_point(|&is_struck| is_struck);
        self.is_struck[..end].get_mut(next).map(|is_struck| *is_struck = true).is_some()
    }

    /// The hashed ids of the cars that have rows in the target which the source lacks.
    fn unmatched(&self) -> HashSet<u64> {
        let rows = self.rows.iter().zip(&self.is_struck);
        rows.filter(|(_, is_struck)| !**is_struck).map(|(&(_, car), _)| car).collect()
    }
}
