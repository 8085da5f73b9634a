//! One person's program, beside what the model says that it knows.

use super::World;
use super::faults::{CommitFault, Control, Faulty, Sequel};
use super::model::{self, COUNT, Changes, Footprint, Merged};
use crate::Oddlot;
use crate::dice::Dice;
use crate::domain::{IdGenerator, Winner};
use crate::state::{Direction, State};
use crate::store::{Workspace, location};
use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

#[derive(Default)]
pub struct Writer {
    pub number: usize,
    /// None after a crash.
    program: Option<Oddlot>,
    control: Rc<RefCell<Control>>,
    /// What it last knew the store to hold, and what it has in memory.
    base: State,
    view: State,
    /// Of its unsaved work.
    work: Footprint,
    /// What each statement that can be undone, or redone, would change back, and whether anyone
    /// else's change has arrived since.
    steps: [Vec<(Changes, bool)>; 2],
    /// Whether restored work has a conflict. Its view is then pieced together from two times.
    is_patchwork: bool,
    /// How many saves the store had when it last looked.
    pub saves_seen: usize,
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
            "undo" => self.step(world, Direction::Undo),
            "redo" => self.step(world, Direction::Redo),
            "reload" => self.reload(world, Winner::Neither),
            "reload --discard" => {
                self.reload(world, Winner::Theirs);
                self.change(statements);
                model::assert_same(&world.stored, &self.view, "something was not discarded");
            }
            "reload --theirs; save" => {
                self.reload(world, Winner::Theirs);
                self.save(world, Winner::Neither, fault);
            }
            "save" => self.save(world, Winner::Neither, fault),
            "save --mine" => self.save(world, Winner::Ours, fault),
            _ => self.change(&statements.replace("$FEEDS", &world.feeds)),
        }
        if self.program.is_some() {
            self.workspace().protect().unwrap();
            self.is_patchwork &= self.workspace().has_conflicts();
            if !self.is_patchwork {
                model::assert_sound(&self.view);
            }
        }
    }

    /// While the store is not what it should be, nothing may be read from it or written to it.
    pub fn assert_refused(&mut self, reason: &str) {
        if self.program.is_none() {
            return;
        }
        for statement in ["reload", "save --mine"] {
            let error = self.run(statement).unwrap_err();
            assert!(error.contains(reason), "{error}");
            model::assert_same(
                &self.view.clone(),
                self.workspace().ledger.state(),
                "after a refusal",
            );
        }
    }

    /// So that no save of its own is in doubt when the file is tampered with.
    pub fn catch_up(&mut self, world: &mut World) {
        if self.program.is_none() || self.workspace().attempt.is_some() {
            self.act(world, "reload");
        }
    }

    fn workspace(&mut self) -> &mut Workspace {
        self.program.as_mut().unwrap().workspace()
    }

    fn look(&mut self) -> State {
        self.workspace().ledger.state().clone()
    }

    fn run(&mut self, statement: &str) -> Result<(), String> {
        self.program.as_mut().unwrap().run(statement).map_err(|error| error.to_string())
    }

    fn start(&mut self, world: &mut World) {
        let store = location::open(&world.store, &Default::default()).unwrap();
        let store = Box::new(Faulty { store, control: self.control.clone() });
        let folder = world.folder.path().join(self.number.to_string());
        let mut workspace = Workspace::on(store, Some(&folder));
        world.starts += 1;
        workspace.ledger.ids = IdGenerator::new(Dice::new(world.starts), || 0);
        let orphans = workspace.orphans().unwrap();
        if orphans.is_empty() {
            model::assert_same(&self.base, &self.view, "unsaved work was not offered back");
        }
        for orphan in orphans {
            world.meet("restored work");
            workspace.adopt(orphan.unwrap()).unwrap();
        }
        let has_conflicts = workspace.has_conflicts();
        self.program = Some(Oddlot::on(workspace));
        self.steps = Default::default();
        self.is_patchwork = has_conflicts;
        let merged = self.look();
        self.merged(world, Winner::Neither, has_conflicts, merged);
    }

    fn moved_to(&mut self, view: State) -> Changes {
        self.work.add(&self.view, &view);
        let back = model::changes(&view, &std::mem::replace(&mut self.view, view.clone()));
        self.work.held.extend(back.iter().map(|(place, [new, _])| (place.clone(), new.clone())));
        back
    }

    fn change(&mut self, statement: &str) {
        let edits = self.workspace().ledger.edits();
        let outcome = self.run(statement);
        let view = self.look();
        let back = self.moved_to(view);
        if outcome.is_err() {
            assert_eq!(back, Changes::new(), "a statement that failed changed something");
        } else if self.workspace().ledger.edits() > edits {
            for (place, [new, _]) in &back {
                self.work.typed.insert(place.clone(), new.clone());
            }
            self.steps[Direction::Redo as usize].clear();
            self.steps[Direction::Undo as usize].push((back, false));
        }
    }

    fn step(&mut self, world: &mut World, direction: Direction) {
        let outcome = self.run(direction.verb());
        let view = self.look();
        let back = self.moved_to(view);
        let steps = &mut self.steps[direction as usize];
        if let Err(error) = outcome {
            assert_eq!(back, Changes::new());
            if let Some((_, has_company)) = steps.last() {
                assert!(
                    *has_company || error.contains("stock number"),
                    "nothing stood in its way: {error}"
                );
                world.meet("undo stopped");
            }
            return;
        }
        world.meet("undo");
        let (expected, has_company) = steps.pop().expect("there was no such step");
        // The tax, and what follows from a deal, may have become another since.
        let is_derived =
            |field: &str| has_company && ["tax", "cost", "acquired", "seller"].contains(&field);
        for place in expected.keys().chain(back.keys()).filter(|(_, field)| !is_derived(field)) {
            let ([from, to], [now, was]) =
                expected.get(place).zip(back.get(place)).expect(&place.1);
            if place.1 == COUNT {
                assert_eq!(
                    model::number(to) - model::number(from),
                    model::number(now) - model::number(was)
                );
            } else {
                assert_eq!([from, to], [was, now], "{place:?}");
            }
        }
        self.steps[direction.reversed() as usize].push((back, has_company));
    }

    fn reload(&mut self, world: &mut World, winner: Winner) {
        let outcome = self.run(if winner == Winner::Theirs { "reload --theirs" } else { "reload" });
        let merged = self.look();
        self.merged(world, winner, is_conflict(&outcome), merged);
    }

    fn save(&mut self, world: &mut World, winner: Winner, fault: Option<CommitFault>) {
        *self.control.borrow_mut() = Control { fault, ..Control::default() };
        let statement = if winner == Winner::Ours { "save --mine" } else { "save" };
        let outcome = catch_unwind(AssertUnwindSafe(|| self.run(statement)));
        let outcome = outcome.unwrap_or_else(|cause| {
            assert!(cause.is::<Sequel>(), "the program panicked");
            Err("crashed".into())
        });
        let Some(committing) = self.control.take().committing else {
            // There was a conflict, or nothing to store.
            let merged = self.look();
            self.merged(world, winner, is_conflict(&outcome), merged);
            if outcome.is_ok() {
                model::assert_same(&world.stored, &self.view, "a change was not stored");
                // One `undo` may bring back an addition and a removal, which are no gift.
                let added = std::mem::take(&mut self.work).added;
                self.work.added = added;
            }
            return;
        };
        self.merged(world, winner, false, committing);
        let has_landed = fault.is_none_or(|fault| fault.lands);
        let sequel = fault.map(|fault| fault.sequel);
        assert_eq!(outcome.is_ok(), has_landed && matches!(sequel, None | Some(Sequel::Blip)));
        if has_landed {
            world.note_save(&self.view);
            self.base = self.view.clone();
            self.work = Footprint::default();
            self.saves_seen = if sequel.is_none() { world.saves } else { self.saves_seen };
        }
        match sequel {
            Some(Sequel::Crash) => self.program = None,
            Some(_) => world.meet("lost answer"),
            None => {}
        }
        world.read_back();
    }

    /// Checks what came of taking in the store, and moves the model on.
    fn merged(&mut self, world: &mut World, winner: Winner, has_conflicts: bool, result: State) {
        let mut base = world.stored.clone();
        if has_conflicts {
            base = result.clone();
            for change in self.workspace().ledger.unsaved() {
                base.put(&change.key, change.old);
            }
        }
        let conflicts = self.workspace().ledger.conflicts().to_vec();
        let Self { view: ours, work, .. } = &*self;
        let merged =
            Merged { base: &self.base, ours, theirs: &world.stored, result: &result, work };
        if has_conflicts {
            assert_ne!(winner, Winner::Theirs, "giving way did not settle it");
            merged.assert_conflict(&base, &conflicts);
            world.meet(if winner == Winner::Ours { "rule that stood" } else { "conflict" });
        } else if merged.assert_settled(winner) {
            world.meet("twin");
        }
        let has_company =
            self.saves_seen != world.saves || !self.base.differences(&world.stored).is_empty();
        self.steps.iter_mut().flatten().for_each(|step| step.1 |= has_company);
        let added = self.work.added;
        self.work.add(&base, &result);
        self.work.added = added;
        self.work.held.extend(
            model::changes(&base, &result).into_iter().map(|(place, [_, new])| (place, new)),
        );
        self.base = base;
        self.view = result;
        self.saves_seen = world.saves;
    }
}

fn is_conflict(outcome: &Result<(), String>) -> bool {
    outcome.as_ref().inspect_err(|error| assert!(error.contains("conflict"), "{error}")).is_err()
}
