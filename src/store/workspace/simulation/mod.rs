//! Several writers run random commands on one store, with crashes and lost answers, and each step
//! is held against a simple model. Everything follows from the seed.

mod commands;
mod faults;
mod model;
mod snapshot;
mod steps;
mod writer;

use crate::dice::Dice;
use commands::Mix;
use snapshot::Snapshot;
use std::collections::BTreeMap;
use std::ops::Range;
use tempfile::TempDir;
use writer::Writer;

const WRITERS: usize = 3;
const OPERATIONS: usize = 200;

/// How often each rare thing has happened.
type Rarities = BTreeMap<&'static str, usize>;

/// What the writers share.
pub struct World {
    folder: TempDir,
    store: String,
    dice: Dice,
    mix: Mix,
    /// What the store should hold.
    stored: Snapshot,
    /// Grows with each use, so that no two cars or values are alike by chance.
    serial: u64,
    log: Vec<String>,

    met: Rarities,
}

impl World {
    fn meet(&mut self, what: &'static str) {
        *self.met.entry(what).or_default() += 1;
    }
}

impl Drop for World {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}", self.log.join("\n"));
        }
    }
}

/// `SIMULATE=7..8` replays one seed, and a longer range makes a longer run.
fn seeds(usual: Range<u64>) -> Range<u64> {
    let Ok(range) = std::env::var("SIMULATE") else { return usual };
    let (first, end) = range.split_once("..").expect("SIMULATE is a range, such as 7..8");
    first.parse().unwrap()..end.parse().unwrap()
}

fn simulate(seeds: Range<u64>, mix: Mix, new_store: impl Fn(&TempDir, u64) -> String) -> Rarities {
    let mut met = Rarities::new();
    for seed in seeds.clone() {
        // Crashes are only acted, so waiting for a real disk at each save would prove nothing.
        let folder = TempDir::new_in("/dev/shm").or_else(|_| TempDir::new()).unwrap();
        let mut world = World {
            store: new_store(&folder, seed),
            folder,
            dice: Dice::new(seed),
            mix,
            stored: Snapshot::new(),
            serial: 0,
            log: vec![format!("SIMULATE={seed}..{}", seed + 1)],
            met,
        };
        let mut writers: Vec<_> = (0..WRITERS).map(Writer::new).collect();
        for _ in 0..OPERATIONS {
            writers[world.dice.below(WRITERS as u64) as usize].act(&mut world);
        }
        for writer in &mut writers {
            writer.finish(&mut world);
        }
        met = std::mem::take(&mut world.met);
    }
    println!("{} operations: {met:?}", seeds.count() * OPERATIONS);
    met
}

/// A run proves little if these never come up, though a replay of a few seeds may miss them.
fn assert_meets(seeds: Range<u64>, mix: Mix, rare: &[&str]) {
    let met = simulate(seeds.clone(), mix, in_a_file);
    if seeds.count() >= 10 {
        for rare in rare {
            assert!(met.contains_key(rare), "no {rare} came up");
        }
    }
}

const RARE: [&str; 7] =
    ["conflict", "twin", "undo", "undo stopped", "lost answer", "restored work", "recalled gift"];

#[test]
fn writers_of_a_file_follow_the_model() {
    assert_meets(seeds(0..10), commands::everything, &RARE);
}

#[test]
fn writers_of_two_vins_follow_the_model() {
    assert_meets(seeds(0..10), commands::turnover, &["undo of a taken VIN"]);
}

#[test]
#[ignore = "slow"]
fn many_more_seeds_follow_the_model() {
    assert_meets(10..50, commands::everything, &RARE);
}

#[test]
fn seeds_that_found_a_fault_pass() {
    for seed in [36, 177, 675, 813, 1229] {
        simulate(seed..seed + 1, commands::everything, in_a_file);
    }
}

fn in_a_file(folder: &TempDir, _: u64) -> String {
    folder.path().join("store.toml").display().to_string()
}

#[cfg(feature = "postgres")]
#[test]
#[ignore = "needs a server"]
fn writers_on_a_server_follow_the_model() {
    let port = std::env::var("ODDLOT_TEST_PORT").expect("run this through .ci/with-postgres");
    let url = |database: &str| format!("postgres://oddlot@127.0.0.1:{port}/{database}");
    simulate(seeds(100..104), commands::everything, |_, seed| {
        let database = format!("simulation_{}_{seed}", std::process::id());
        let mut psql = std::process::Command::new("psql");
        psql.args([&url("postgres"), "-qc", &format!("CREATE DATABASE {database}")]);
        assert!(psql.status().unwrap().success());
        url(&database) + "?sslmode=disable"
    });
}
