//! Merging other people's entries into the ledger.

use super::kind::RecordKind;
use super::kinds::each_kind;
use super::meeting::{Breach, Encounter, Encounters, Meeting};
use super::{Entries, Entry, Key, Ledger, State, Winner};
use crate::record::Versions;
use foldhash::HashMap;
use indexmap::IndexSet;
use std::collections::VecDeque;

/// How many records with one tag are tried as a twin. A feed may give thousands one stock number.
const CANDIDATES: usize = 16;

impl Ledger {
    /// Entries that clash stay in `incoming`, and are described. The journal must be empty.
    pub fn absorb(&mut self, incoming: &mut Entries, winner: Winner) -> Vec<String> {
        self.catch_up();
        let mut merge = Absorption {
            state: &mut self.state,
            baseline: &self.baseline.stored,
            encounters: Encounters::default(),
            clashes: IndexSet::new(),
            notices: &mut self.notices,
            winner,
        };
        let twins = merge.twins(incoming);
        incoming.retain(|key, theirs| !merge.take(key, theirs, twins.get(key)));
        while merge.enforce_rules(incoming) {}
        let Absorption { encounters, clashes, .. } = merge;
        if !encounters.is_empty() {
            for (key, encounter) in &encounters {
                self.baseline.learn(key, encounter, &self.state);
            }
            self.rebase_steps(&encounters);
            self.baseline.lose_track();
        }
        clashes.into_iter().collect()
    }
}

/// One call of `absorb`, under way.
struct Absorption<'a> {
    state: &'a mut State,
    baseline: &'a Entries,
    encounters: Encounters,
    clashes: IndexSet<String>,
    notices: &'a mut Vec<String>,
    winner: Winner,
}

impl Absorption<'_> {
    /// For each record that they added, the one that we added if it is the same thing. Several
    /// alike, such as the stays of one car, pair off in order.
    fn twins(&self, incoming: &Entries) -> HashMap<Key, Key> {
        let mut twins = HashMap::default();
        if self.baseline.is_empty() {
            return twins;
        }
        let is_new = |key: &&Key| !self.state.has(key) && !self.baseline.contains_key(*key);
        let mut added: Vec<_> = incoming.keys().filter(is_new).collect();
        added.sort();
        let mut by_tag: HashMap<u64, VecDeque<&Key>> = HashMap::default();
        for key in added {
            for tag in incoming[key].tags().into_iter().flatten() {
                by_tag.entry(tag).or_default().push_back(key);
            }
        }
        if by_tag.is_empty() {
            return twins;
        }
        let ours = self.baseline.iter().filter(|(_, base)| base.is_vacant());
        let mut ours: Vec<_> = ours.map(|(key, _)| key).collect();
        ours.sort();
        for key in ours {
            let entry = self.state.get(key);
            for tag in entry.tags().into_iter().flatten() {
                let Some(candidates) = by_tag.get_mut(&tag) else { continue };
                let fits = |theirs: &&Key| {
                    !twins.contains_key(*theirs) && entry.is_twin_of(&incoming[*theirs])
                };
                let found = candidates.iter().take(CANDIDATES).position(fits);
                if let Some(theirs) = found.and_then(|index| candidates.remove(index)) {
                    twins.insert(theirs.clone(), key.clone());
                    break;
                }
            }
        }
        twins
    }

    /// Merges one entry, unless it clashes.
    fn take(&mut self, key: &Key, theirs: &Entry, twin: Option<&Key>) -> bool {
        let ours = match twin {
            Some(twin) => self.state.get(twin).moved_to(key),
            None => self.state.get(key),
        };
        let base = self.baseline.get(key).cloned().unwrap_or_else(|| self.state.get(key));
        if base == *theirs {
            return true;
        }
        let versions = Versions { base: &base, ours: &ours, theirs };
        let clean = Entry::merge(versions, Winner::Neither);
        let has_clashed = clean.is_err();
        match clean.or_else(|_| Entry::merge(versions, self.winner)) {
            Ok(merged) => {
                if let Some(twin) = twin {
                    self.state.put(twin.vacant());
                }
                self.state.put(merged);
                let theirs = theirs.clone();
                let encounter = Encounter { base, ours, theirs, twin: twin.cloned(), has_clashed };
                self.encounters.insert(key.clone(), encounter);
                true
            }
            Err(clash) => {
                self.clashes.insert(clash);
                false
            }
        }
    }

    /// Mends what the merged state breaks, and returns whether that changed it. Each mending
    /// moves the state towards one side's, which was sound, so repeating this comes to an end.
    fn enforce_rules(&mut self, incoming: &mut Entries) -> bool {
        let meeting = Meeting {
            merged: self.state,
            baseline: self.baseline,
            encounters: &self.encounters,
            waiting: incoming,
        };
        let breaches = each_kind!(K => K::breaches(&meeting));
        let mut mended = foldhash::HashSet::default();
        let mut open_stage = usize::MAX;
        for Breach { message, if_ours, if_theirs, is_mended, stage } in
            breaches.into_iter().flatten()
        {
            if stage > open_stage {
                continue;
            }
            let winner = if is_mended { Winner::Theirs } else { self.winner };
            let remedy = if winner == Winner::Theirs { if_theirs } else { if_ours };
            // A remedy that was worked out before another changed the same record is out of date.
            if remedy.iter().any(|entry| mended.contains(&entry.key())) {
                continue;
            }
            for entry in remedy {
                let key = entry.key();
                let has_changed = match winner {
                    Winner::Neither => self.hold_back(&key, incoming),
                    Winner::Ours | Winner::Theirs => self.overrule(entry),
                };
                if has_changed {
                    mended.insert(key);
                    open_stage = stage;
                }
            }
            if is_mended {
                self.notices.push(message);
            } else if winner == Winner::Neither {
                self.clashes.insert(message);
            }
        }
        !mended.is_empty()
    }

    /// Takes their entry out again, to wait in `incoming`.
    fn hold_back(&mut self, key: &Key, incoming: &mut Entries) -> bool {
        let Some(Encounter { ours, theirs, twin, .. }) = self.encounters.swap_remove(key) else {
            return false;
        };
        self.state.put(key.vacant());
        self.state.put(ours.moved_to(twin.as_ref().unwrap_or(key)));
        incoming.insert(key.clone(), theirs);
        true
    }

    fn overrule(&mut self, entry: Entry) -> bool {
        if self.state.agrees_with(&entry) {
            return false;
        }
        let key = entry.key();
        let ours = self.state.put(entry);
        let base = self.baseline.get(&key).unwrap_or(&ours).clone();
        let theirs = base.clone();
        let encounter = Encounter { base, ours, theirs, twin: None, has_clashed: true };
        self.encounters.entry(key).or_insert(encounter).has_clashed = true;
        true
    }
}
