//! The store as tables on a PostgreSQL server.

mod connection;
mod fault;
mod history;
mod layout;
mod rows;

use super::{Changes, Fetched, History, News, Receipt, Save, Store, VERSION, check_version};
use crate::error::{Error, Result};
use crate::state::{Entry, Key};
use connection::{Connection, Link, Transaction};
use fault::Fault;
use foldhash::HashSet;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use tokio_postgres::error::SqlState;
use tokio_postgres::types::Type;

/// The one row of `oddlot_store`.
#[derive(Clone, Copy, PartialEq, Eq)]
struct ServerHeading {
    version: i64,
    revision: i64,
}

pub struct PostgresStore {
    connection: Connection,
    /// What `news` has reported up to; none while there are no tables.
    heading: Option<ServerHeading>,
    /// The records with tags that the workspace has had, unless it has had them all. From then
    /// on, `news` keeps them current.
    sent: Option<Sent>,
    /// Whether the database can hold any character; none until that matters.
    is_unicode: Option<bool>,
}

#[derive(Default)]
struct Sent {
    keys: HashSet<Key>,
    tags: HashSet<u64>,
}

impl PostgresStore {
    pub fn new(url: &str, cancel: Arc<AtomicBool>) -> Result<Self> {
        let connection = Connection::new(url, cancel)?;
        Ok(Self { connection, heading: None, sent: Some(Sent::default()), is_unicode: None })
    }

    fn note_sent<'a>(&mut self, entries: impl Iterator<Item = &'a Entry>) {
        if let Some(sent) = &mut self.sent {
            sent.keys.extend(entries.map(Entry::key).filter(|key| !key.schema().tags.is_empty()));
        }
    }
}

fn read_heading(link: &mut Link) -> Result<ServerHeading, Fault> {
    let row = link.query_one("SELECT version::bigint, revision FROM oddlot_store", &[])?;
    let heading = ServerHeading { version: row.try_get(0)?, revision: row.try_get(1)? };
    check_version(heading.version)?;
    Ok(heading)
}

/// Opens a transaction that keeps other writers out, and returns whether there are tables.
fn lock(link: &mut Link, known: Option<ServerHeading>) -> Result<bool, Fault> {
    if known.is_some_and(|heading| heading.version == VERSION) {
        link.begin(Transaction::Write, "SELECT FROM oddlot_store FOR UPDATE")?;
        return Ok(true);
    }
    link.begin(Transaction::Write, "SELECT pg_advisory_xact_lock(hashtext('oddlot_store'))")?;
    let has_tables = layout::has_tables(link)?;
    if has_tables {
        // A migration needs the whole table. Taken later, that could deadlock with a waiting writer.
        link.batch("LOCK TABLE oddlot_store")?;
    }
    Ok(has_tables)
}

impl Store for PostgresStore {
    fn name(&self) -> String {
        self.connection.name().into()
    }

    fn version(&self) -> Option<i64> {
        self.heading.map(|heading| heading.version)
    }

    fn news(&mut self) -> Result<News> {
        let known = self.heading;
        let is_locked = self.connection.in_transaction();
        // A workspace that found no tables has had all that there was.
        let after = match known {
            Some(heading) => Some(heading.revision),
            None if self.sent.is_none() => Some(0),
            None => None,
        };
        let read = |link: &mut Link, heading: ServerHeading| {
            let entries = rows::changes(link, heading.version, after)?;
            let mut earlier = Vec::new();
            if heading.version > 1
                && let Some(sent) = &self.sent
                && let Some(after) = after
            {
                let unsent = entries.iter().filter(|entry| !sent.keys.contains(&entry.key()));
                earlier = history::rewind(link, unsent, after)?;
            }
            Ok::<_, Fault>((Some(heading), Changes { entries, earlier }))
        };
        let (heading, changes) = self.connection.ask(|link| {
            if known.is_none() && !layout::has_tables(link)? {
                return Ok((None, Changes::default()));
            }
            let mut heading = read_heading(link)?;
            if Some(heading) == known {
                return Ok((known, Changes::default()));
            } else if Some(heading.revision) < after {
                let error = Error::new("it has gone back to an earlier state, as after a restore");
                return Err(error.help("start oddlot again").into());
            } else if is_locked {
                return read(link, heading);
            }
            // The snapshot must not be taken while a migration is rewriting tables.
            link.begin(Transaction::Snapshot, "LOCK TABLE oddlot_store IN ACCESS SHARE MODE")?;
            heading = read_heading(link)?;
            let news = read(link, heading)?;
            link.commit()?;
            Ok(news)
        })?;
        self.heading = heading;
        if heading.is_none() {
            self.sent = None;
        }
        self.note_sent(changes.entries.iter());
        Ok(News::Changed(changes))
    }

    fn fetch(&mut self, tag: Option<u64>) -> Result<Vec<Fetched>> {
        let Some(sent) = &mut self.sent else { return Ok(Vec::new()) };
        let Some(heading) = self.heading else { return Ok(Vec::new()) };
        if tag.is_some_and(|tag| sent.tags.contains(&tag)) {
            return Ok(Vec::new());
        }
        let number = tag.map(|tag| tag as i64);
        let fetched = self.connection.ask(|link| {
            let mut fetched = Vec::new();
            for schema in rows::schemas(heading.version).filter(|schema| !schema.tags.is_empty()) {
                let take = |entry: Entry, revision| {
                    if !sent.keys.contains(&entry.key()) {
                        fetched.push(Fetched { entry, is_news: revision > heading.revision });
                    }
                };
                let has_tag = format!("{} = $1", schema.tags.join(" = $1 OR "));
                match &number {
                    Some(tag) => rows::select(link, schema, &has_tag, &[(tag, Type::INT8)], take)?,
                    None => rows::select(link, schema, "true", &[], take)?,
                }
            }
            Ok(fetched)
        })?;
        match tag {
            Some(tag) => {
                sent.tags.insert(tag);
            }
            None => self.sent = None,
        }
        self.note_sent(fetched.iter().map(|fetched| &fetched.entry));
        Ok(fetched)
    }

    /// A database in an encoding such as LATIN1 lacks most characters.
    fn objection(&mut self, entries: &mut dyn Iterator<Item = Entry>) -> Result<Option<Error>> {
        if self.is_unicode.is_none() {
            let sql = "SELECT current_setting('server_encoding') IN ('UTF8', 'SQL_ASCII')";
            self.is_unicode =
                self.connection.ask(|link| Ok(link.query_one(sql, &[])?.try_get(0)?))?;
        }
        if self.is_unicode == Some(true) {
            return Ok(None);
        }
        let mut characters = std::collections::BTreeSet::new();
        for entry in entries {
            let text = serde_json::to_string(&entry.form())? + &entry.key().to_string();
            characters.extend(text.chars().filter(|c| !c.is_ascii()));
        }
        for character in characters.into_iter().map(String::from) {
            let is_lacking = self.connection.ask(|link| {
                match link.query("SELECT $1", &[(&character, Type::TEXT)]) {
                    Err(Fault::Refused(SqlState::UNTRANSLATABLE_CHARACTER, _)) => Ok(true),
                    answer => answer.map(|_| false),
                }
            })?;
            if is_lacking {
                let character = crate::text::quoted(&character);
                let error =
                    format!("the encoding of the database {} has no {character}", self.name());
                return Ok(Some(Error::new(error).help(
                    "leave that character out, or `store copy` the store to a database made with \
                     `createdb --encoding UTF8 --template template0`",
                )));
            }
        }
        Ok(None)
    }

    fn lock(&mut self) -> Result<()> {
        self.connection.ask(|link| lock(link, self.heading)).map(drop)
    }

    fn unlock(&mut self) {
        if self.connection.in_transaction() {
            // If this fails the connection is dropped, which unlocks too.
            let _ = self.connection.ask(Link::roll_back);
        }
    }

    fn commit(&mut self, save: &Save) -> Result<()> {
        let version = self.version();
        let revision = self.heading.map_or(0, |heading| heading.revision) + 1;
        self.note_sent(save.changes.iter().map(|(_, new)| new));
        self.connection.ask(|link| {
            if version != Some(VERSION) {
                layout::prepare(link, version)?;
            }
            rows::write(link, save.changes, revision)?;
            history::write(link, save.events, revision)?;
            link.query(
                "WITH advanced AS (UPDATE oddlot_store SET revision = $2)
                 INSERT INTO oddlot_saves (receipt, revision) VALUES ($1, $2)",
                &[(&save.receipt.to_string(), Type::TEXT), (&revision, Type::INT8)],
            )?;
            link.commit()
        })?;
        self.heading = Some(ServerHeading { version: VERSION, revision });
        Ok(())
    }

    /// Waits a while for a server that is restarting, since the answer cannot be guessed.
    fn holds(&mut self, receipt: Receipt) -> Result<bool> {
        let sql = "SELECT FROM oddlot_saves WHERE receipt = $1";
        self.connection.insist(|link| {
            // With the lock, a commit that was still under way has ended one way or the other.
            let holds = lock(link, self.heading)?
                && !link.query(sql, &[(&receipt.to_string(), Type::TEXT)])?.is_empty();
            link.roll_back()?;
            Ok(holds)
        })
    }

    fn history(&mut self) -> Result<History> {
        let Some(heading) = self.heading.filter(|heading| heading.version > 1) else {
            return Ok(History::default());
        };
        let events = self.connection.ask(|link| history::read(link, heading.revision))?;
        Ok(History { events, gap: None })
    }
}
