//! A simulation in which several writers take random steps on one store. The steps include crashes,
//! lost answers, and files that are cut, removed, put back and restored.
//!
//! These must stay true:
//!
//! - After each step the `laws` are checked, as a user would check them, without repeating the
//!   logic of the merge.
//! - Every payment has a unique amount and every person a unique phone, so that the laws can follow
//!   them.
//! - A seed always gives the same steps, and the steps are text, so a failure can be shrunk and
//!   kept as a test.

mod faults;
mod laws;
mod observation;
mod steps;
mod writer;

use super::Workspace;
use crate::domain::Id;
use crate::state::State;
use crate::state::history::HistoryFilter;
use observation::Observation;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::{fs, sync::LazyLock};
use tempfile::TempDir;
use writer::Writer;

const STEPS: usize = 200;

/// How often each rare thing has happened.
type Rarities = BTreeMap<&'static str, usize>;

/// Makes a store in a folder, and returns its location.
type NewStore = fn(&TempDir) -> String;

/// What the writers share.
pub struct World {
    folder: TempDir,
    feeds: String,
    store: String,
    /// The state that the store should hold. `seen` is the observation of that state.
    stored: State,
    seen: Observation,
    /// The phones of the people whom a user has joined into one customer.
    joined: BTreeSet<String>,
    saves: usize,
    starts: u64,
    /// Maps each generated stock number to the car that it was first saved with.
    numbers: BTreeMap<String, Id>,
    /// As of the latest `[back up]`: the state, the file's bytes (empty for a server) and the
    /// number of saves.
    backup: Option<(State, Vec<u8>, usize)>,
    met: Rarities,
}

impl World {
    fn meet(&mut self, what: &'static str) {
        *self.met.entry(what).or_default() += 1;
    }

    fn note_save(&mut self, state: &State) {
        for (id, car) in state.lot.all().filter(|(_, car)| car.has_given_number()) {
            let first = *self.numbers.entry(car.stock.to_string()).or_insert(id);
            assert_eq!(first, id, "{} was given twice", car.stock);
        }
        self.stored = state.clone();
        self.seen = Observation::of(state);
        self.saves += 1;
    }

    fn open(&self) -> Workspace {
        Workspace::open(&self.store, None, &Default::default()).unwrap()
    }

    /// The bytes of a file store, its backup and its history.
    fn files(&self) -> [Option<Vec<u8>>; 3] {
        ["", ".bak", ".history"].map(|ending| fs::read(self.path("store.toml") + ending).ok())
    }

    /// Checks that a new program finds just what was last saved.
    fn read_back(&self) -> Workspace {
        let mut reader = self.open();
        reader.lot().unwrap();
        laws::assert_same(&self.stored, reader.ledger.state(), "expected, then stored");
        reader
    }

    fn copy(&self, from: &str, to: &str) {
        self.open().copy(from, to, true, &Default::default()).unwrap();
    }

    fn path(&self, name: &str) -> String {
        self.folder.path().join(name).display().to_string()
    }

    /// Carries out an action on the store itself, such as `[cut 50]`. Returns false if the action
    /// is a writer's instead.
    fn befall(&mut self, action: &str, writers: &mut [Writer]) -> bool {
        let words: Vec<_> = action.trim_matches(['[', ']']).split(' ').collect();
        if !matches!(words[0], "cut" | "remove" | "back" | "put" | "restore") {
            return false;
        } else if self.saves == 0 {
            return true;
        }
        writers.iter_mut().for_each(|writer| writer.catch_up(self));
        let file = fs::read(&self.store).ok();
        match (&words[..], file, self.backup.clone()) {
            (["back", "up"], file, _) => {
                self.copy(&self.store, &self.path("backup.toml"));
                self.backup = Some((self.stored.clone(), file.unwrap_or_default(), self.saves));
            }
            (["restore"], _, Some((state, ..))) => {
                self.copy(&self.path("backup.toml"), &self.store);
                self.note_save(&state);
                self.meet("restore");
            }
            (["put", "back"], Some(file), Some((_, older, saves))) => {
                fs::write(&self.store, older).unwrap();
                for writer in writers.iter_mut().filter(|writer| writer.saves_seen > saves) {
                    writer.assert_refused("gone back");
                    self.meet("put back");
                }
                fs::write(&self.store, file).unwrap();
            }
            (["cut", _] | ["remove"], Some(file), _) => {
                fs::copy(&self.store, self.path("store.toml.bak")).unwrap();
                // Cut before `[end]`. Only a comment follows it, and a store that loses only a
                // comment is still complete.
                let end = memchr::memmem::rfind(&file, b"[end]").unwrap();
                match words.get(1).map(|percent| percent.parse::<usize>().unwrap()) {
                    Some(percent) => fs::write(&self.store, &file[..end * percent / 100]),
                    None => fs::remove_file(&self.store),
                }
                .unwrap();
                assert!(self.open().state().is_err());
                writers.iter_mut().for_each(|writer| writer.assert_refused("cannot open"));
                self.copy(&self.path("store.toml.bak"), &self.store);
                self.saves += 1;
                self.meet("damage");
            }
            _ => {}
        }
        self.read_back();
        true
    }
}

fn take_steps(steps: &[String], new_store: NewStore) -> Rarities {
    // Crashes are only simulated, so waiting for a real disk at each save would prove nothing.
    let folder = TempDir::new_in("/dev/shm").or_else(|_| TempDir::new()).unwrap();
    for (name, rows) in steps::feeds() {
        fs::write(folder.path().join(name), rows).unwrap();
    }
    let mut world = World {
        store: new_store(&folder),
        feeds: folder.path().display().to_string().replace('\\', "/"),
        folder,
        stored: State::default(),
        seen: Observation::default(),
        joined: BTreeSet::new(),
        saves: 0,
        starts: 0,
        numbers: BTreeMap::new(),
        backup: None,
        met: Rarities::new(),
    };
    let mut writers: Vec<_> = (0..steps::WRITERS).map(|_| Writer::default()).collect();
    (0..).zip(&mut writers).for_each(|(number, writer)| writer.number = number);
    for step in steps {
        let (writer, action) = step.split_once(' ').unwrap();
        if !world.befall(action, &mut writers) {
            writers[writer.parse::<usize>().unwrap()].act(&mut world, action);
        }
    }
    writers.iter_mut().for_each(|writer| writer.act(&mut world, "reload --theirs; save"));
    let mut events = Vec::new();
    let mut reader = world.read_back();
    let gap = reader.history(HistoryFilter::All, &mut |event| {
        events.push(event);
        Ok(())
    });
    assert_eq!(gap.unwrap(), None);
    laws::assert_replays(&events, reader.ledger.state());
    world.met
}

/// Leaves out each step that the failure does not need, trying long runs of steps first.
fn shrink(mut steps: Vec<String>, new_store: NewStore) -> Vec<String> {
    let hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    for length in [64, 32, 16, 8, 4, 2, 1, 1] {
        for start in (0..steps.len()).step_by(length).rev() {
            let fewer = [&steps[..start], &steps[steps.len().min(start + length)..]].concat();
            if catch_unwind(|| take_steps(&fewer, new_store)).is_err() {
                steps = fewer;
            }
        }
    }
    std::panic::set_hook(hook);
    steps
}

/// `SIMULATE=0..5000` makes a run of 1,000,000 steps.
static SEEDS: LazyLock<Option<Range<u64>>> = LazyLock::new(|| {
    let range = std::env::var("SIMULATE").ok()?;
    let (first, end) = range.split_once("..").expect("SIMULATE is a range, such as 7..8");
    Some(first.parse().unwrap()..end.parse().unwrap())
});

/// Runs the seeds in `usual`, or in `SIMULATE` if that is set. With the usual seeds, each event in
/// `rare` must happen at least once, or the run would prove little.
fn simulate(usual: Range<u64>, mix: steps::Mix, new_store: NewStore, rare: &[&str]) {
    let seeds = SEEDS.clone().unwrap_or(usual);
    let mut met = Rarities::new();
    for seed in seeds.clone() {
        let steps = steps::random(seed, STEPS, mix);
        let Ok(more) = catch_unwind(AssertUnwindSafe(|| take_steps(&steps, new_store))) else {
            panic!("seed {seed} fails by these steps:\n{}", shrink(steps, new_store).join("\n"));
        };
        more.into_iter().for_each(|(what, count)| *met.entry(what).or_default() += count);
    }
    println!("{} steps: {met:?}", seeds.count() * STEPS);
    for rare in rare.iter().filter(|_| SEEDS.is_none()) {
        assert!(met.contains_key(rare), "no {rare} came up");
    }
}

const RARE: [&str; 8] = [
    "conflict",
    "undo",
    "undo stopped",
    "lost answer",
    "restored work",
    "damage",
    "put back",
    "restore",
];

fn in_a_file(folder: &TempDir) -> String {
    folder.path().join("store.toml").display().to_string()
}

#[test]
fn writers_of_a_file_keep_the_laws() {
    simulate(0..12, steps::everything, in_a_file, &RARE);
}

#[test]
fn writers_of_two_vins_keep_the_laws() {
    simulate(0..5, steps::turnover, in_a_file, &["undo stopped", "conflict"]);
}

#[test]
fn writers_of_two_deals_keep_the_laws() {
    simulate(0..12, steps::dealing, in_a_file, &["rule that stood"]);
}

#[test]
#[ignore = "slow"]
fn many_more_seeds_keep_the_laws() {
    simulate(12..100, steps::everything, in_a_file, &["rule that stood"]);
}

/// Each paragraph of `simulation.txt` is a list of steps that once failed.
#[test]
fn steps_that_found_a_fault_pass() {
    let path = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/data/simulation.txt");
    let cases = fs::read_to_string(path).unwrap().replace('\r', "");
    let failed = cases.split("\n\n").filter(|case| {
        let steps: Vec<_> =
            case.lines().filter(|it| !it.starts_with('#')).map(Into::into).collect();
        catch_unwind(|| take_steps(&steps, in_a_file)).is_err()
    });
    assert_eq!(failed.filter_map(|case| case.lines().next()).collect::<Vec<_>>(), [""; 0]);
}

#[cfg(feature = "postgres")]
#[test]
#[ignore = "needs a server"]
fn writers_on_a_server_keep_the_laws() {
    let on_a_server = |_: &TempDir| {
        let port = std::env::var("ODDLOT_TEST_PORT").expect("run this through .ci/with-postgres");
        let url = |database: &str| format!("postgres://oddlot@127.0.0.1:{port}/{database}");
        let database = format!("simulation_{}", crate::store::Receipt::new());
        let mut psql = std::process::Command::new("psql");
        psql.args([&url("postgres"), "-qc", &format!("CREATE DATABASE {database}")]);
        assert!(psql.status().unwrap().success());
        url(&database) + "?sslmode=disable"
    };
    simulate(100..104, steps::everything, on_a_server, &["conflict"]);
}
