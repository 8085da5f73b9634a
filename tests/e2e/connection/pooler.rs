//! The store works through PgBouncer in transaction mode, which hosted services use for their
//! pooled URLs.

use crate::database::{Database, Session, connect, setting, url};
use std::thread;

fn pooled() -> Database {
    let mut database = Database::new();
    let port = setting("ODDLOT_TEST_POOLER_PORT");
    database.sandbox.store = Some(url("127.0.0.1", &port, &database.name));
    database
}

crate::shared_stores::shared_tests!(pooled(), ignore = "needs a server");

#[test]
#[ignore = "needs a server"]
fn simultaneous_first_runs_all_succeed() {
    for new in [pooled, Database::new] {
        let database = new();
        thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| database.run("inv add coin").exits(0));
            }
        });
        database.run("inv count coin").prints("8");
    }
}

#[test]
#[ignore = "needs a server"]
fn nothing_is_left_in_the_session_for_the_next_client() {
    let database = pooled();
    let next = Session::open(database.store.as_ref().unwrap());
    let session = next.column("SELECT pg_backend_pid()");
    database.run("inv add coin; car add 1998 Ford Ka Red 8YY 900; car total").exits(0);
    let sessions = "SELECT pid FROM pg_stat_activity
        WHERE datname = current_database() AND backend_type = 'client backend'";
    assert_eq!(next.column(sessions), session, "the pool should have had one session");
    let left = next.column(
        "SELECT name FROM pg_settings WHERE source = 'session' AND name <> 'application_name'
         UNION SELECT locktype FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()
         UNION SELECT name FROM pg_prepared_statements",
    );
    assert!(left.is_empty(), "{left:?}");
}

#[test]
#[ignore = "needs a server"]
fn the_wait_for_the_lock_is_bounded() {
    let database = pooled();
    database.run("inv add coin").exits(0);
    let writer = connect(&database.name);
    writer.batch_execute("BEGIN; SELECT FROM oddlot_store FOR UPDATE").unwrap();
    database.run("inv add coin").fails("held the lock for 10 seconds");
}
