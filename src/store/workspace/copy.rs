//! Making one store hold what another does.

use super::Workspace;
use crate::error::{Error, Result};
use crate::record::Id;
use crate::state::{Event, State, Winner};
use crate::text;
use foldhash::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub struct Copied {
    pub state: State,
    /// Why part of the history could not be copied.
    pub gap: Option<String>,
}

impl Workspace {
    /// The history of `to` keeps its rows and gains those that it lacks. Where they do not account
    /// for what the copy changes, this workspace's user is named for it.
    pub fn copy(
        &self,
        from: &str,
        to: &str,
        replace: bool,
        cancel: &Arc<AtomicBool>,
    ) -> Result<Copied> {
        let mut source = Self::open(from, None, cancel)?;
        if !source.store_exists() {
            return Err(Error::new(format!("there is no store {}", text::quoted(from))));
        }
        source.lot()?;
        // This brings the cars, the rest and the history to one moment.
        source.take_in(Winner::Neither)?;
        let history = source.history()?;
        let state = source.ledger.into_state();

        let mut target = Self::open(to, None, cancel)?;
        target.user.clone_from(&self.user);
        target.today = self.today;
        target.lot()?;
        let old: Vec<_> = target.ledger.state().keys().collect();
        if !old.is_empty() && !replace {
            let name = target.store_name().unwrap_or_default();
            return Err(Error::new(format!("the store {name} is not empty"))
                .help("to overwrite all that it holds, add --replace"));
        }
        let own = target.history()?.events;
        let is_fresh = old.is_empty() && own.is_empty();
        let missing = lacking(&history.events, &own);
        let diverged: HashSet<_> = lacking(&own, &history.events).iter().map(subject).collect();
        let mut explained: HashSet<_> = missing.iter().map(subject).collect();
        explained.retain(|subject| !diverged.contains(subject));
        for key in old.into_iter().chain(state.keys()) {
            target.ledger.put(state.get(&key));
        }
        target.save_with(Winner::Neither, &|events| {
            events.retain(|event| !is_fresh && !explained.contains(&subject(event)));
            events.splice(..0, missing.iter().cloned());
        })?;
        Ok(Copied { state, gap: history.gap })
    }
}

fn subject(event: &Event) -> Option<Id> {
    event.car.as_ref().map(|(id, _)| *id)
}

/// The rows of `all` that are not among `held`, each as often as it is short.
fn lacking(all: &[Event], held: &[Event]) -> Vec<Event> {
    let mut counts: HashMap<&Event, usize> = HashMap::default();
    for event in held {
        *counts.entry(event).or_default() += 1;
    }
    let mut lacking = Vec::new();
    for event in all {
        match counts.get_mut(event) {
            Some(count @ 1..) => *count -= 1,
            _ => lacking.push(event.clone()),
        }
    }
    lacking
}
