//! Several writers take random steps on one store, with crashes, lost answers and files that are
//! cut, removed, put back and restored. Each step is held against a simple model.

mod faults;
mod model;
mod steps;
mod writer;

use super::Workspace;
use crate::domain::Id;
use crate::state::State;
use crate::state::history::Rows;
use std::collections::BTreeMap;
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
    /// What the store should hold.
    stored: State,
    saves: usize,
    starts: u64,
    /// The car that each stock number of oddlot's choosing was saved with.
    numbers: BTreeMap<String, Id>,
    /// What `[back up]` found, the file's bytes if it is one, and after how many saves.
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
        self.saves += 1;
    }

    fn open(&self) -> Workspace {
        Workspace::open(&self.store, None, &Default::default()).unwrap()
    }

    /// Checks that a new program finds just what the model says is stored.
    fn read_back(&self) -> Workspace {
        let mut reader = self.open();
        reader.lot().unwrap();
        model::assert_same(&self.stored, reader.ledger.state(), "expected, then stored");
        reader
    }

    fn copy(&self, from: &str, to: &str) {
        self.open().copy(from, to, true, &Default::default()).unwrap();
    }

    fn path(&self, name: &str) -> String {
        self.folder.path().join(name).display().to_string()
    }

    /// Returns whether the action is one of the store's.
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
                match words.get(1).map(|percent| percent.parse::<usize>().unwrap()) {
                    Some(percent) => fs::write(&self.store, &file[..file.len() * percent / 100]),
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
    // Crashes are only acted, so waiting for a real disk at each save would prove nothing.
    let folder = TempDir::new_in("/dev/shm").or_else(|_| TempDir::new()).unwrap();
    for (name, rows) in steps::feeds() {
        fs::write(folder.path().join(name), rows).unwrap();
    }
    let mut world = World {
        store: new_store(&folder),
        feeds: folder.path().display().to_string().replace('\\', "/"),
        folder,
        stored: State::default(),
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
    let gap = reader.history(Rows::All, &mut |event| {
        events.push(event);
        Ok(())
    });
    assert_eq!(gap.unwrap(), None);
    model::assert_replays(&events, reader.ledger.state());
    world.met
}

/// Leaves out each step that the failure does not need.
fn shrink(mut steps: Vec<String>, new_store: NewStore) -> Vec<String> {
    for index in (0..2).flat_map(|_| (0..STEPS).rev()) {
        let fewer: Vec<_> =
            steps.iter().enumerate().filter(|it| it.0 != index).map(|it| it.1.clone()).collect();
        if index < steps.len() && catch_unwind(|| take_steps(&fewer, new_store)).is_err() {
            steps = fewer;
        }
    }
    steps
}

/// `SIMULATE=0..5000` makes a run of 1,000,000 steps.
static SEEDS: LazyLock<Option<Range<u64>>> = LazyLock::new(|| {
    let range = std::env::var("SIMULATE").ok()?;
    let (first, end) = range.split_once("..").expect("SIMULATE is a range, such as 7..8");
    Some(first.parse().unwrap()..end.parse().unwrap())
});

/// A run proves little if the `rare` things never come up.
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

const RARE: [&str; 9] = [
    "conflict",
    "twin",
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
fn writers_of_a_file_follow_the_model() {
    simulate(0..12, steps::everything, in_a_file, &RARE);
}

#[test]
fn writers_of_two_vins_follow_the_model() {
    simulate(0..5, steps::turnover, in_a_file, &["undo stopped", "conflict"]);
}

#[test]
#[ignore = "slow"]
fn many_more_seeds_follow_the_model() {
    simulate(12..100, steps::everything, in_a_file, &["rule that stood"]);
}

/// Each paragraph of the file is steps that once failed.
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
fn writers_on_a_server_follow_the_model() {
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
