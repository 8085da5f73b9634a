//! One person's program, beside what the model says that it knows.

use super::World;
use super::faults::{CommitFault, Control, Faulty, Sequel};
use super::model::ModelMerge;
use super::snapshot::{self, Snapshot};
use super::steps::ModelSteps;
use crate::Oddlot;
use crate::dice::Dice;
use crate::record::Mint;
use crate::state::{Key, Travel, Winner};
use crate::store::{self, Workspace};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

pub struct Writer {
    number: usize,
    /// None after a crash.
    program: Option<Oddlot>,
    control: Rc<RefCell<Control>>,
    /// What it last knew the store to hold, and what it has in memory.
    base: Snapshot,
    view: Snapshot,
    steps: ModelSteps,
}

impl Writer {
    pub fn new(number: usize) -> Self {
        Self {
            number,
            program: None,
            control: Rc::default(),
            base: Snapshot::new(),
            view: Snapshot::new(),
            steps: ModelSteps::default(),
        }
    }

    pub fn act(&mut self, world: &mut World) {
        if self.program.is_none() {
            return self.start(world);
        }
        let winners = [Winner::Neither, Winner::Neither, Winner::Ours, Winner::Theirs];
        let winner = winners[world.dice.below(4) as usize];
        match world.dice.below(40) {
            0..=21 => self.change(world),
            22..=25 => self.travel(world, Travel::Undo),
            26 | 27 => self.travel(world, Travel::Redo),
            28..=30 => self.reload(world, Winner::Neither),
            31..=36 => self.settle_and_save(world, winner, None),
            37 | 38 => {
                let sequel =
                    [Sequel::Blip, Sequel::Outage, Sequel::Crash][world.dice.below(3) as usize];
                let fault = CommitFault { lands: world.dice.below(2) == 0, sequel };
                self.settle_and_save(world, winner, Some(fault));
            }
            _ => {
                self.note(world, "(killed)");
                self.program = None;
            }
        }
    }

    /// Stores what is left, one way or the other.
    pub fn finish(&mut self, world: &mut World) {
        if self.program.is_none() {
            self.start(world);
        }
        self.settle_and_save(world, [Winner::Ours, Winner::Theirs][self.number % 2], None);
        assert!(!self.workspace().has_unsaved());
        let mut reader = read_back(world);
        let history = reader.history().unwrap();
        assert_eq!(history.gap, None);
        snapshot::assert_replays(&history.events, reader.ledger.state());
    }

    fn note(&self, world: &mut World, line: &str) {
        world.log.push(format!("{}: {line}", self.number));
    }

    fn workspace(&mut self) -> &mut Workspace {
        self.program.as_mut().unwrap().workspace()
    }

    fn look(&mut self) -> Snapshot {
        snapshot::take(self.workspace().ledger.state())
    }

    fn run(&mut self, world: &mut World, statement: &str) -> Result<(), String> {
        self.note(world, statement);
        let outcome =
            self.program.as_mut().unwrap().run(statement).map_err(|error| error.to_string());
        if let Err(error) = &outcome {
            self.note(
                world,
                &error.lines().take_while(|line| !line.contains("-->")).collect::<String>(),
            );
        }
        outcome
    }

    fn start(&mut self, world: &mut World) {
        self.note(world, "(started)");
        let store = store::open(&world.store, true, &Default::default()).unwrap();
        let store = Box::new(Faulty { store, control: self.control.clone() });
        let folder = world.folder.path().join(self.number.to_string());
        let mut workspace = Workspace::on(store, Some(&folder)).unwrap();
        workspace.ledger.mint = Mint::new(Dice::new(world.dice.roll()), || 0);
        workspace.lot().unwrap();
        let mut noted = BTreeSet::new();
        for orphan in workspace.orphans().into_iter().map(Result::unwrap) {
            world.meet("restored work");
            noted.extend(orphan.work.changes.keys().cloned());
            workspace.adopt(orphan).unwrap();
        }
        let has_clashed = workspace.has_clashes();
        self.program = Some(Oddlot::on(workspace));
        self.steps = ModelSteps::default();
        self.forget(&noted);
        let merged = self.look();
        self.merged(world, Winner::Neither, has_clashed, merged);
    }

    /// All that outlives a kill is the unsaved work, the cars that share a name with it, and any
    /// others that were `noted` with it.
    fn forget(&mut self, noted: &BTreeSet<Key>) {
        let is_changed = |subject: &_| self.base.get(subject) != self.view.get(subject);
        let changed: Vec<_> = self.view.iter().filter(|(subject, _)| is_changed(subject)).collect();
        let mut forgotten = self.view.clone();
        forgotten.retain(|subject, record| {
            !is_changed(subject)
                && !noted.contains(&subject.0)
                && !changed.iter().any(|(_, other)| snapshot::share_a_name(record, other))
        });
        self.base.retain(|subject, _| !forgotten.contains_key(subject));
        self.view.retain(|subject, _| !forgotten.contains_key(subject));
    }

    fn change(&mut self, world: &mut World) {
        let statement = (world.mix)(world);
        let edits = self.workspace().ledger.edits();
        let outcome = self.run(world, &statement);
        let view = self.look();
        if outcome.is_err() {
            assert_eq!(view, self.view);
        } else if self.workspace().ledger.edits() > edits {
            self.steps.record(snapshot::changes(&self.view, &view), &self.view);
        }
        assert!(!snapshot::has_double(&view, "vin"));
        self.view = view;
    }

    fn travel(&mut self, world: &mut World, travel: Travel) {
        if self.steps.next_has_lost_a_vin(travel) {
            world.meet("undo of a taken VIN");
        }
        let outcome = self.run(world, travel.verb());
        let view = self.look();
        match outcome {
            Ok(()) => {
                world.meet("undo");
                self.steps.travelled(travel, snapshot::changes(&self.view, &view), &self.view);
            }
            Err(error) => {
                assert_eq!(view, self.view);
                if self.steps.stopped(travel, error.contains("nothing to")) {
                    world.meet("undo stopped");
                }
            }
        }
        assert!(!snapshot::has_double(&view, "vin"));
        self.view = view;
    }

    fn reload(&mut self, world: &mut World, winner: Winner) {
        let statement = if winner == Winner::Theirs { "reload --theirs" } else { "reload" };
        let has_clashed = self.run(world, statement).is_err();
        let merged = self.look();
        self.merged(world, winner, has_clashed, merged);
    }

    fn settle_and_save(
        &mut self,
        world: &mut World,
        mut winner: Winner,
        fault: Option<CommitFault>,
    ) {
        if winner == Winner::Theirs {
            self.reload(world, winner);
            winner = Winner::Neither;
        }
        if let Some(fault) = fault {
            self.note(world, &format!("({fault:?})"));
        }
        *self.control.borrow_mut() = Control { fault, ..Control::default() };
        let statement = if winner == Winner::Ours { "save --mine" } else { "save" };
        let outcome = catch_unwind(AssertUnwindSafe(|| self.run(world, statement)));
        let outcome = outcome.unwrap_or_else(|cause| {
            assert!(cause.is::<Sequel>(), "the program panicked");
            Err("crashed".into())
        });
        let Some(committing) = self.control.take().committing else {
            // There was a conflict, or nothing to store.
            let merged = self.look();
            self.merged(world, winner, outcome.is_err(), merged);
            assert!(outcome.is_err() || self.view == world.stored);
            read_back(world);
            return;
        };
        self.merged(world, winner, false, committing);
        let has_landed = fault.is_none_or(|fault| fault.lands);
        let sequel = fault.map(|fault| fault.sequel);
        assert_eq!(outcome.is_ok(), has_landed && matches!(sequel, None | Some(Sequel::Blip)));
        if has_landed {
            world.stored.clone_from(&self.view);
            self.base.clone_from(&self.view);
        }
        match sequel {
            Some(Sequel::Crash) => self.program = None,
            Some(_) => world.meet("lost answer"),
            None => {}
        }
        read_back(world);
    }

    /// Checks what came of taking in the store, and moves the model on.
    fn merged(&mut self, world: &mut World, winner: Winner, has_clashed: bool, merged: Snapshot) {
        let waiting: BTreeSet<Key> = self.workspace().incoming.keys().cloned().collect();
        let model = ModelMerge::new(&self.base, &self.view, &world.stored, winner);
        match winner {
            Winner::Neither if has_clashed => assert!(model.may_clash, "a false conflict"),
            Winner::Neither => assert!(!model.must_clash, "a conflict was missed"),
            Winner::Ours | Winner::Theirs => assert!(!has_clashed, "it could not be settled"),
        }
        assert_eq!(has_clashed, !waiting.is_empty());
        model.assert_gave(&merged, &waiting);
        let mut base = world.stored.clone();
        base.retain(|subject, _| !waiting.contains(&subject.0));
        let waited = self.base.iter().filter(|(subject, _)| waiting.contains(&subject.0));
        base.extend(waited.map(|(subject, record)| (subject.clone(), record.clone())));
        self.steps.meet(&snapshot::changes(&self.base, &base), model.may_clash);
        let has_twins = !model.twins.is_empty();
        let recalls_a_gift = model.recalls_a_gift;
        if has_clashed {
            world.meet("conflict");
        }
        if has_twins {
            world.meet("twin");
        }
        if recalls_a_gift {
            world.meet("recalled gift");
        }
        self.base = base;
        self.view = merged;
    }
}

/// Checks that a new program finds just what the model says is stored.
fn read_back(world: &World) -> Workspace {
    let mut reader = Workspace::open(&world.store, None, &Default::default()).unwrap();
    reader.lot().unwrap();
    let found = snapshot::take(reader.ledger.state());
    assert_eq!(snapshot::changes(&world.stored, &found), [].into(), "expected, then stored");
    reader
}
