//! One simulated user's program. Each step that it takes is checked against the laws.

use super::World;
use super::faults::{CommitFault, Control, Faulty, Sequel};
use super::laws::{self, Consent};
use super::observation::Observation;
use crate::Oddlot;
use crate::dice::Dice;
use crate::domain::lot::{Amount, Customer};
use crate::domain::{IdGenerator, Winner};
use crate::state::{Key, RecordKind, State, UndoDirection};
use crate::store::{Workspace, location};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

#[derive(Default)]
pub struct Writer {
    pub number: usize,
    /// None after a crash.
    program: Option<Oddlot>,
    control: Rc<RefCell<Control>>,
    /// The state that the program has in memory. `seen` is the observation of that state.
    view: State,
    seen: Observation,
    /// What the store held when the program last took it in without a conflict.
    base: State,
    /// The saved payments that the program has seen since `base`.
    taken_in: BTreeSet<Amount>,
    /// What the user has asked for since their latest save. `ever` is all that they have asked for.
    unsaved: Consent,
    ever: Consent,
    /// The views that `undo` and `redo` must lead back to, while nobody else has saved.
    steps: [Vec<State>; 2],
    /// Whether `$n` holds the counter as the user last read it, and they have not changed it since.
    has_read: bool,
    /// The number of saves in the store when the program last looked. `saves_merged` is the number
    /// when it last had no conflict.
    pub saves_seen: usize,
    saves_merged: usize,
}

impl Writer {
    pub fn act(&mut self, world: &mut World, action: &str) {
        if self.program.is_none() {
            self.start(world);
        }
        let (fault, statements) = match action.strip_prefix('[').and_then(|it| it.split_once(']')) {
            Some(("kill", _)) => return self.program = None,
            Some((fault, save)) => (Some(CommitFault::named(fault)), save.trim()),
            None => (None, action),
        };
        match statements {
            "undo" => self.retrace(world, UndoDirection::Undo),
            "redo" => self.retrace(world, UndoDirection::Redo),
            "reload" => self.reload(world),
            "reload --discard" => self.discard(world),
            "reload --theirs; save" => {
                self.give_way(world);
                self.save(world, Winner::Neither, fault);
            }
            "save" => self.save(world, Winner::Neither, fault),
            "save --mine" => self.save(world, Winner::Ours, fault),
            _ => self.change(world, &statements.replace("$FEEDS", &world.feeds)),
        }
        if self.program.is_some() {
            self.workspace().protect().unwrap();
            // During a conflict the view mixes old and new records, so the invariants need not
            // hold.
            if !self.workspace().has_conflicts() {
                laws::assert_sound(&self.view);
                laws::assert_apart(&self.seen, &world.joined);
            }
        }
    }

    /// Checks that reloading and saving fail with `reason` while the store is damaged, and that
    /// they leave the state in memory alone.
    pub fn assert_refused(&mut self, reason: &str) {
        if self.program.is_none() {
            return;
        }
        for statement in ["reload", "save --mine"] {
            let error = self.run(statement).unwrap_err();
            assert!(error.contains(reason), "{error}");
            laws::assert_same(&self.view.clone(), self.workspace().ledger.state(), "when refused");
        }
    }

    /// Makes sure that no save of this program is in doubt when the file is tampered with.
    pub fn catch_up(&mut self, world: &mut World) {
        if self.program.is_none() || self.workspace().attempt.is_some() {
            self.act(world, "reload");
        }
    }

    fn workspace(&mut self) -> &mut Workspace {
        self.program.as_mut().unwrap().workspace()
    }

    fn run(&mut self, statement: &str) -> Result<(), String> {
        self.program.as_mut().unwrap().run(statement).map_err(|error| error.to_string())
    }

    /// Updates `view` and `seen` from the program's memory, and returns their previous values.
    fn look(&mut self) -> (State, Observation) {
        let view = self.workspace().ledger.state().clone();
        let seen = Observation::of(&view);
        (std::mem::replace(&mut self.view, view), std::mem::replace(&mut self.seen, seen))
    }

    fn start(&mut self, world: &mut World) {
        let store = location::open(&world.store, &Default::default()).unwrap();
        let store = Box::new(Faulty { store, control: self.control.clone() });
        let folder = world.folder.path().join(self.number.to_string());
        let mut workspace = Workspace::on(store, Some(&folder));
        workspace.today = "2026-04-20".parse().ok();
        world.starts += 1;
        workspace.ledger.ids = IdGenerator::new(Dice::new(world.starts), || 0);
        for orphan in workspace.orphans().unwrap() {
            world.meet("restored work");
            workspace.adopt(orphan.unwrap()).unwrap();
        }
        self.program = Some(Oddlot::on(workspace));
        self.steps = Default::default();
        self.has_read = false;
        self.merged(world, "");
    }

    fn change(&mut self, world: &mut World, statement: &str) {
        if statement.contains("$n") && !std::mem::take(&mut self.has_read) {
            return;
        }
        self.has_read |= statement.starts_with("let n");
        let edits = self.workspace().ledger.edits();
        let outcome = self.run(statement);
        let (old, before) = self.look();
        if outcome.is_err() {
            return laws::assert_same(&old, &self.view, "law 6: a statement that failed");
        }
        let mut consent = Consent::given_by(statement, &before, &self.seen);
        laws::assert_lawful(&before, &self.seen, &consent);
        let struck = before.payments.keys().filter(|it| !self.seen.payments.contains_key(it));
        consent.payments.extend(struck.map(|&amount| -amount));
        self.unsaved.add(&consent);
        self.ever.add(&consent);
        self.ever.shown.extend(before.closed.clone().into_iter().chain(world.seen.closed.clone()));
        if statement.contains("customer set") || statement.contains("car amend") {
            let joined = self.seen.phones.iter().filter(|it| !before.phones.contains(it));
            world.joined.extend(joined.filter(|phones| phones.len() > 1).flatten().cloned());
            // Someone else may be selling to these people too.
            world.joined.extend(joined_phones(&old, &self.view));
        }
        if self.workspace().ledger.edits() > edits {
            self.steps[UndoDirection::Redo as usize].clear();
            self.steps[UndoDirection::Undo as usize].push(old);
        }
    }

    fn retrace(&mut self, world: &mut World, direction: UndoDirection) {
        self.has_read = false;
        let outcome = self.run(direction.verb());
        let (old, before) = self.look();
        let expected = self.steps[direction as usize].pop();
        if let Err(error) = outcome {
            // Work that others saved before the change can also stand in the way of its undoing.
            let is_outdated = ["has come back since", "changed its figures", "changed it: stock"]
                .iter()
                .any(|it| error.contains(it));
            assert!(
                expected.is_none() || (is_outdated && world.saves > 0),
                "nothing stood in its way: {error}"
            );
            self.steps[direction as usize].clear();
            world.meet(if error.contains(',') { "undo stopped" } else { "nothing to undo" });
            return laws::assert_same(&old, &self.view, "an undo that failed");
        }
        world.meet("undo");
        let consent = self.ever.retraced(&before);
        laws::assert_lawful(&before, &self.seen, &consent);
        self.consent_to(&before);
        if let Some(expected) = expected {
            laws::assert_led_back(&expected, &self.view);
        }
        self.steps[direction.reversed() as usize].push(old);
        // A count that rested on a stale reading cannot be redone.
        if before.drift != self.seen.drift {
            self.steps[UndoDirection::Redo as usize].clear();
            // Undoing a statement that overruled someone's count puts that count right again.
            self.unsaved.has_overruled |= self.ever.has_overruled;
        }
    }

    /// Notes that the user has asked for whatever has changed in the view since `before`.
    fn consent_to(&mut self, before: &Observation) {
        let after = &self.seen;
        for amount in before.payments.keys().chain(after.payments.keys()) {
            let [old, new] = [before, after].map(|it| Some(&it.payments.get(amount)?.day));
            self.unsaved
                .payments
                .extend((old != new).then_some([*amount, -*amount]).iter().flatten());
        }
        for id in before.deals.keys().chain(after.deals.keys()) {
            let [old, new] = [before, after].map(|it| Some(&it.deals.get(id)?.terms));
            self.unsaved.deals.extend((old != new).then_some(id));
        }
        let noted = before.noted.symmetric_difference(&after.noted);
        self.unsaved.payments.extend(noted.map(|&amount| -amount));
        self.unsaved
            .reopened
            .extend(before.closed.keys().filter(|it| !after.closed.contains_key(it)));
        self.unsaved.shown.extend(after.closed.clone());
    }

    fn reload(&mut self, world: &mut World) {
        assert_conflict_or_success(self.run("reload"));
        self.merged(world, "");
    }

    fn give_way(&mut self, world: &mut World) {
        self.has_read = false;
        self.workspace().reload(Winner::Theirs).unwrap();
        let told = std::mem::take(&mut self.workspace().ledger.notices).join("\n");
        self.merged(world, &told);
    }

    fn discard(&mut self, world: &mut World) {
        self.give_way(world);
        let edits = self.workspace().ledger.edits();
        self.run("reload --discard").unwrap();
        let (old, _) = self.look();
        laws::assert_same(&world.stored, &self.view, "something was not discarded");
        if self.workspace().ledger.edits() > edits {
            self.steps[UndoDirection::Redo as usize].clear();
            self.steps[UndoDirection::Undo as usize].push(old);
        }
    }

    fn save(&mut self, world: &mut World, winner: Winner, fault: Option<CommitFault>) {
        *self.control.borrow_mut() = Control { fault, ..Control::default() };
        self.unsaved.has_overruled |= winner == Winner::Ours;
        self.ever.has_overruled |= winner == Winner::Ours;
        let files = world.files();
        let statement = if winner == Winner::Ours { "save --mine" } else { "save" };
        let outcome = catch_unwind(AssertUnwindSafe(|| self.run(statement)));
        let outcome = outcome.unwrap_or_else(|cause| {
            assert!(cause.is::<Sequel>(), "the program panicked");
            Err("crashed".into())
        });
        let has_committed = self.control.take().committing;
        let has_landed = has_committed && fault.is_none_or(|fault| fault.lands);
        let (base, ours) = (self.base.clone(), self.view.clone());
        self.merged(world, "");
        if !has_landed {
            assert!(files == world.files(), "law 7: the store's files have changed");
        }
        if !has_committed {
            if assert_conflict_or_success(outcome) {
                laws::assert_same(&world.stored, &self.view, "a change was not stored");
            } else if winner == Winner::Ours {
                world.meet("rule that stood");
            }
            return;
        }
        let sequel = fault.map(|fault| fault.sequel);
        assert_eq!(outcome.is_ok(), has_landed && matches!(sequel, None | Some(Sequel::Blip)));
        if has_landed {
            assert_counts_add_up(&base, &ours, &world.stored, &self.view);
            let consent = std::mem::take(&mut self.unsaved);
            laws::assert_lawful(&world.seen, &self.seen, &consent);
            laws::assert_whole(&world.seen, &self.seen, &consent);
            laws::assert_sound(&self.view);
            laws::assert_apart(&self.seen, &world.joined);
            world.note_save(&self.view);
            self.base = self.view.clone();
            self.saves_merged = world.saves;
            self.saves_seen = if sequel.is_none() { world.saves } else { self.saves_seen };
        }
        match sequel {
            Some(Sequel::Crash) => self.program = None,
            Some(_) => world.meet("lost answer"),
            None => {}
        }
        world.read_back();
    }

    /// Updates the writer after a merge. Checks that no unsaved payment has gone, unless its amount
    /// is named in `told`.
    fn merged(&mut self, world: &mut World, told: &str) {
        let (old, before) = self.look();
        let saved = Observation::of(&self.base);
        // While a conflict stands, the view has saved payments that the base lacks.
        let is_unsaved = |amount: &&Amount| {
            !saved.payments.contains_key(amount) && !self.taken_in.contains(amount)
        };
        for amount in before.payments.keys().filter(is_unsaved) {
            let is_kept = self.seen.payments.contains_key(amount);
            let is_ours = self.unsaved.payments.contains(amount);
            let is_told = told.contains(&amount.decimal().abs().to_string());
            assert!(is_kept || is_told || !is_ours, "law 1: {amount} was dropped unnamed: {told}");
        }
        let has_company = self.saves_merged != world.saves;
        if self.workspace().has_conflicts() {
            let conflicts = self.workspace().ledger.conflicts();
            let is_stale = conflicts.iter().all(|it| it.contains("since you read it"));
            assert!(has_company || is_stale, "nobody else has saved: {conflicts:?}");
            world.meet("conflict");
            self.taken_in.extend(
                self.seen.payments.keys().filter(|it| world.seen.payments.contains_key(it)),
            );
            // Their counts of the items that we have not touched come in all the same.
            for theirs in laws::differences(&old, &self.view) {
                if theirs.key.kind() == RecordKind::Item {
                    self.base.put(&theirs.key, theirs.new);
                }
            }
        } else {
            self.base = world.stored.clone();
            self.taken_in.clear();
            self.saves_merged = world.saves;
        }
        if has_company || !told.is_empty() {
            self.steps = Default::default();
        }
        self.saves_seen = world.saves;
    }
}

/// The phones that may now belong to one customer: those of the customers on both sides of a new
/// join, and the old and new phone of a customer whose phone was changed.
fn joined_phones(old: &State, new: &State) -> BTreeSet<String> {
    let customers = &new.lot.customers;
    let is_newly_joined = |it: &&Customer| {
        old.lot.customers.get(it.id).is_some_and(|was| was.joined_to != it.joined_to)
    };
    let joined = customers.all().filter(is_newly_joined);
    let ids = joined.flat_map(|it| [Some(it.id), customers.resolve(it.id).map(|it| it.id)]);
    let records = ids.flatten().filter_map(|id| old.lot.customers.get(id));
    let versions = customers.all().filter_map(|it| Some([&**old.lot.customers.get(it.id)?, it]));
    let corrected = versions.filter(|[old, new]| old.phone != new.phone).flatten();
    let records = records.map(|it| &**it).chain(corrected);
    records.filter_map(|it| it.phone.known().map(String::from)).collect()
}

/// Checks that a save changed the count of each item by exactly as much as our work did.
fn assert_counts_add_up(base: &State, ours: &State, theirs: &State, saved: &State) {
    let work = laws::differences(base, ours);
    let written = laws::differences(theirs, saved);
    let more = |all: &[crate::state::RecordDifference], key: &Key| {
        let own = all.iter().find(|it| it.key == *key);
        own.map(laws::counts).map_or(0, |[old, new]| new - old)
    };
    for key in
        written.iter().chain(&work).map(|it| &it.key).filter(|it| it.kind() == RecordKind::Item)
    {
        assert_eq!(more(&written, key), more(&work, key), "the counts of {key} do not add up");
    }
}

/// Checks that any error is a conflict, and returns whether the outcome is a success.
fn assert_conflict_or_success(outcome: Result<(), String>) -> bool {
    outcome.inspect_err(|error| assert!(error.contains("conflict"), "{error}")).is_ok()
}
