//! These helpers give a test a PostgreSQL database of its own. `.ci/with-postgres` starts the
//! server and sets the variables that they read.

use crate::sandbox::Sandbox;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{RwLock, RwLockReadGuard};

/// The test that restarts the server takes this lock for writing.
pub static RUNNING: RwLock<()> = RwLock::new(());

pub fn setting(name: &str) -> String {
    std::env::var(name)
        .unwrap_or_else(|_| panic!("{name} is not set; run this through .ci/with-postgres"))
}

pub fn url(host: &str, port: &str, database: &str) -> String {
    format!("postgres://oddlot@{host}:{port}/{database}")
}

/// A session is the test's own connection to the server, as the superuser.
pub struct Session {
    client: tokio_postgres::Client,
    runtime: tokio::runtime::Runtime,
}

pub fn connect(database: &str) -> Session {
    Session::open(&url("127.0.0.1", &setting("ODDLOT_TEST_PORT"), database))
}

impl Session {
    pub fn open(url: &str) -> Self {
        let mut config: tokio_postgres::Config = url.parse().unwrap();
        config.password(setting("PGPASSWORD"));
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let (client, driver) = runtime.block_on(config.connect(tokio_postgres::NoTls)).unwrap();
        runtime.spawn(driver);
        Self { client, runtime }
    }

    pub fn batch_execute(&self, sql: &str) -> Result<(), tokio_postgres::Error> {
        self.runtime.block_on(self.client.batch_execute(sql))
    }

    /// Returns the first value of each row, as text.
    pub fn column(&self, sql: &str) -> Vec<String> {
        let mut values = Vec::new();
        for message in self.runtime.block_on(self.client.simple_query(sql)).unwrap() {
            if let tokio_postgres::SimpleQueryMessage::Row(row) = message {
                values.push(row.get(0).unwrap_or_default().to_owned());
            }
        }
        values
    }
}

/// This sandbox has a new database as its store.
pub struct Database {
    pub name: String,
    pub sandbox: Sandbox,
    pub running: Option<RwLockReadGuard<'static, ()>>,
}

impl Database {
    pub fn new() -> Self {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let running = RUNNING.read().ok();
        let name = format!("test_{}_{}", std::process::id(), COUNT.fetch_add(1, SeqCst));
        connect("postgres").batch_execute(&format!("CREATE DATABASE {name}")).unwrap();
        let mut sandbox = Sandbox::new();
        sandbox.store = Some(url("127.0.0.1", &setting("ODDLOT_TEST_PORT"), &name));
        Self { name, sandbox, running }
    }
}

impl std::ops::Deref for Database {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.sandbox
    }
}
