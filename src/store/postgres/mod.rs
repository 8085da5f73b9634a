//! The store as tables on a PostgreSQL server.
//!
//! These must stay true:
//!
//! - A save is one transaction, made while holding a lock on `oddlot_store`. It raises the revision
//!   by one, and records its receipt in `oddlot_saves`.
//! - Each row has the revision that last changed it, and each removal is listed in
//!   `oddlot_removed`. So a reader can fetch just the changes since a revision.
//! - Cars and customers are not sent until a command asks for them.
//! - Rows are updated in place, so columns that users have added keep their values.
//! - The data of records reaches the server only in bound parameters.

mod connection;
mod fault;
mod history;
mod json;
mod layout;
mod rows;

use super::migrate::{self, VERSION};
use super::{
    Fetched, Receipt, Save, Sink, Store, StoreHeading, Wanted, gone_back, in_batches, shared,
};
use crate::domain::lot::{Lot, StockNumber, split_number};
use crate::error::{Error, Result};
use crate::state::history::HistoryFilter;
use crate::state::{Incoming, Key, RecordDifference, RecordKind, Records, State, StoredRecord};
use connection::{Connection, Link, TransactionKind};
use fault::Fault;
use foldhash::HashSet;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use tokio_postgres::error::SqlState;
use tokio_postgres::types::Type;

/// The one row of `oddlot_store`.
#[derive(Clone, PartialEq)]
struct ServerHeading {
    heading: StoreHeading,
    revision: i64,
}

pub struct PostgresStore {
    connection: Connection,
    /// The heading that `fetch_changes` has reported up to. `None` while there are no tables.
    known: Option<ServerHeading>,
    /// The cars and customers that have been sent to the workspace so far, or `None` once all have
    /// been. `fetch_changes` keeps them current.
    sent: Option<Sent>,
    /// Whether the database's encoding can hold every character. `None` until a save needs to know.
    is_unicode: Option<bool>,
}

#[derive(Default)]
struct Sent {
    keys: HashSet<Key>,
    /// The tags that have been asked for.
    tags: HashSet<(RecordKind, i64)>,
}

impl PostgresStore {
    pub fn new(location: &str, cancel: Arc<AtomicBool>) -> Result<Self> {
        let connection = Connection::new(location, cancel)?;
        Ok(Self { connection, known: None, sent: Some(Sent::default()), is_unicode: None })
    }

    fn note_sent<'a>(&mut self, keys: impl Iterator<Item = &'a Key>) {
        if let Some(sent) = &mut self.sent {
            sent.keys.extend(keys.filter(|key| rows::is_fetched_alone(key.kind())).cloned());
        }
    }

    fn version(&self) -> Option<i64> {
        self.heading().map(|heading| heading.version)
    }
}

fn read_heading(link: &mut Link) -> Result<ServerHeading, Fault> {
    let row = link.query_one(
        "SELECT version::bigint, revision, to_json(it) ->> 'retired_stock',
             (SELECT receipt FROM oddlot_saves WHERE revision = it.revision LIMIT 1)
         FROM oddlot_store it",
        &[],
    )?;
    let text = |index| row.try_get::<_, Option<&str>>(index);
    let heading = StoreHeading {
        version: row.try_get(0)?,
        retired: text(2)?.and_then(StockNumber::new),
        receipt: text(3)?.and_then(|receipt| receipt.parse().ok()),
    };
    migrate::check_version(heading.version)?;
    Ok(ServerHeading { heading, revision: row.try_get(1)? })
}

fn has_save(link: &mut Link, receipt: Receipt) -> Result<bool, Fault> {
    let sql = "SELECT FROM oddlot_saves WHERE receipt = $1";
    Ok(!link.query(sql, &[(&receipt.to_string(), Type::TEXT)])?.is_empty())
}

/// Opens a transaction that keeps other writers out, and returns whether there are tables.
fn lock(link: &mut Link, version: Option<i64>) -> Result<bool, Fault> {
    if version == Some(VERSION) {
        link.begin(TransactionKind::Write, "SELECT FROM oddlot_store FOR UPDATE")?;
        return Ok(true);
    }
    link.begin(TransactionKind::Write, "SELECT pg_advisory_xact_lock(hashtext('oddlot_store'))")?;
    let has_tables = layout::has_tables(link)?;
    if has_tables {
        // A migration needs a lock on the whole table. Taking that later could deadlock with a
        // waiting writer.
        link.batch("LOCK TABLE oddlot_store")?;
    }
    Ok(has_tables)
}

impl Store for PostgresStore {
    fn name(&self) -> String {
        self.connection.name().into()
    }

    fn heading(&self) -> Option<&StoreHeading> {
        Some(&self.known.as_ref()?.heading)
    }

    fn has_sent_all(&self) -> bool {
        self.sent.is_none()
    }

    fn fetch_changes(&mut self, _: &Lot) -> Result<Incoming> {
        let known = self.known.as_ref();
        let is_locked = self.connection.in_transaction();
        // If the workspace earlier found no tables, it believes that it has every record. So fetch
        // all the changes since revision 0, including cars.
        let after = known.map(|known| known.revision).or(self.sent.is_none().then_some(0));
        let read = |link: &mut Link, now: ServerHeading| {
            // The revision alone does not reveal a restored backup, since later saves may have
            // raised it again. So check that the last known receipt is still there too.
            let receipt = known.and_then(|known| known.heading.receipt);
            if Some(now.revision) < after || !receipt.map_or(Ok(true), |it| has_save(link, it))? {
                return Err(gone_back().into());
            }
            // Migrating a record of an earlier format needs all the others, so read the whole
            // store.
            let version = now.heading.version;
            let incoming =
                if version < VERSION || known.is_some_and(|it| it.heading.version < VERSION) {
                    let mut state = State::default();
                    for (key, record) in rows::changes(link, version, None, true)? {
                        state.put(&key, record);
                    }
                    migrate::complete(&mut state, version);
                    Incoming::Whole(state.into())
                } else {
                    Incoming::Changed(rows::changes(link, version, after, after.is_some())?)
                };
            Ok::<_, Fault>((Some(now), incoming))
        };
        let nothing = || Incoming::Changed(Records::default());
        let (now, incoming) = self.connection.ask(|link| {
            if known.is_none() && !layout::has_tables(link)? {
                return Ok((None, nothing()));
            }
            let now = read_heading(link)?;
            if Some(&now) == known {
                return Ok((Some(now), nothing()));
            } else if is_locked {
                return read(link, now);
            }
            // The snapshot must not be taken while a migration is rewriting tables.
            link.begin(TransactionKind::Snapshot, "LOCK TABLE oddlot_store IN ACCESS SHARE MODE")?;
            let now = read_heading(link)?;
            let changes = read(link, now)?;
            link.commit()?;
            Ok(changes)
        })?;
        self.known = now;
        match &incoming {
            Incoming::Changed(records) if self.known.is_some() => self.note_sent(records.keys()),
            _ => self.sent = None,
        }
        Ok(incoming)
    }

    fn fetch(&mut self, wanted: Wanted, like: &Lot) -> Result<Vec<Fetched>> {
        let (Some(sent), Some(known)) = (&mut self.sent, &self.known) else {
            return Ok(Vec::new());
        };
        const BY_CAR: &str = "vin_tag = ANY ($1) OR stock_tag = ANY ($1)";
        const BY_CUSTOMER: &str = "name_tag = ANY ($1) OR phone_tag = ANY ($1)";
        let (kinds, condition, mut tags, ids) = match wanted {
            Wanted::All => (&[RecordKind::Car, RecordKind::Customer][..], "true", vec![], &[][..]),
            Wanted::Highest => (&[RecordKind::Car][..], "stock_number >= 0", vec![], &[][..]),
            Wanted::Tagged(tag) => (&[RecordKind::Car][..], BY_CAR, vec![tag as i64], &[][..]),
            Wanted::Customers(ids) => (&[RecordKind::Customer][..], "id = ANY ($2)", vec![], ids),
            Wanted::Called(word) => {
                let names =
                    [Some(word.as_str()), split_number(word.as_str()).map(|(name, _)| name)];
                let tags =
                    names.into_iter().flatten().map(rows::name_tag).chain(rows::phone_tag(word));
                (&[RecordKind::Customer][..], BY_CUSTOMER, tags.collect(), &[][..])
            }
        };
        if !tags.is_empty() && tags.iter().all(|&tag| sent.tags.contains(&(kinds[0], tag))) {
            return Ok(Vec::new());
        }
        let order =
            if wanted == Wanted::Highest { "ORDER BY stock_number DESC LIMIT 1" } else { "" };
        // Both parameters are named in every query, so that the server can tell their types.
        let condition = format!("({condition}) AND cardinality($1) + cardinality($2) >= 0 {order}");
        let ids: Vec<_> = ids.iter().map(ToString::to_string).collect();
        let fetched = self.connection.ask(|link| {
            let mut fetched = Vec::new();
            for &kind in kinds {
                let parameters: connection::Bindings =
                    &[(&tags, Type::INT8_ARRAY), (&ids, Type::TEXT_ARRAY)];
                rows::select(
                    link,
                    kind,
                    VERSION,
                    &condition,
                    parameters,
                    |key, mut record, revision| {
                        if let (&Key::Car(id), StoredRecord::Car(car)) = (&key, &mut record) {
                            *car = shared(id, car.clone(), like);
                        }
                        let (is_unsent, is_newer) =
                            (!sent.keys.contains(&key), revision > known.revision);
                        fetched.push(Fetched { key, record, is_unsent, is_newer });
                    },
                )?;
            }
            Ok(fetched)
        })?;
        if wanted == Wanted::All {
            self.sent = None;
        } else {
            sent.keys.extend(fetched.iter().map(|fetched| fetched.key.clone()));
            sent.tags.extend(tags.drain(..).map(|tag| (kinds[0], tag)));
        }
        Ok(fetched)
    }

    /// Refuses a character that the database's encoding lacks. An encoding such as LATIN1 lacks
    /// most.
    fn refusal(&mut self, changes: &dyn Fn() -> Vec<RecordDifference>) -> Result<Option<Error>> {
        if self.is_unicode.is_none() {
            let sql = "SELECT current_setting('server_encoding') IN ('UTF8', 'SQL_ASCII')";
            self.is_unicode =
                self.connection.ask(|link| Ok(link.query_one(sql, &[])?.try_get(0)?))?;
        }
        if self.is_unicode == Some(true) {
            return Ok(None);
        }
        let mut characters = std::collections::BTreeSet::new();
        for RecordDifference { key, new, .. } in changes() {
            let text = serde_json::to_string(&new)? + &key.to_string();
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
        let version = self.version();
        self.connection.ask(|link| lock(link, version)).map(drop)
    }

    fn unlock(&mut self) {
        if self.connection.in_transaction() {
            // If the rollback fails, the connection is dropped, which also releases the lock.
            let _ = self.connection.ask(Link::roll_back);
        }
    }

    fn commit(&mut self, save: Save) -> Result<()> {
        let version = self.version();
        let revision = self.known.as_ref().map_or(0, |known| known.revision) + 1;
        let heading = save.heading();
        self.note_sent(save.changes.iter().map(|change| &change.key));
        self.connection.ask(|link| {
            if version == Some(VERSION) {
                return rows::write(link, save.changes, revision);
            }
            layout::prepare(link, version)?;
            match version {
                Some(_) => layout::rewrite(link, save.state, save.changes, revision),
                None => rows::write(link, save.changes, revision),
            }
        })?;
        let mut written = 0;
        in_batches(save.events, |events, _| {
            if !events.is_empty() {
                self.connection.ask(|link| history::write(link, events, revision, written))?;
                written += events.len() as i64;
            }
            Ok(())
        })?;
        let retired = heading.retired.as_ref().map(ToString::to_string);
        let receipt = save.receipt.to_string();
        self.connection.ask(|link| {
            link.query(
                "WITH advanced AS (UPDATE oddlot_store SET revision = $2, retired_stock = $3)
                 INSERT INTO oddlot_saves (receipt, revision) VALUES ($1, $2)",
                &[(&receipt, Type::TEXT), (&revision, Type::INT8), (&retired, Type::TEXT)],
            )?;
            link.commit()
        })?;
        self.known = Some(ServerHeading { heading, revision });
        Ok(())
    }

    /// Retries for a while in case the server is restarting, since the answer must not be guessed.
    fn holds(&mut self, receipt: Receipt) -> Result<bool> {
        let version = self.version();
        self.connection.insist(|link| {
            // Taking the lock waits until any commit in progress has succeeded or failed.
            let holds = lock(link, version)? && has_save(link, receipt)?;
            link.roll_back()?;
            Ok(holds)
        })
    }

    fn history(&mut self, rows: HistoryFilter, take: Sink) -> Result<Option<String>> {
        match &self.known {
            Some(known) if migrate::postgres::has_history(known.heading.version) => {
                history::read(&mut self.connection, known.revision, rows, take).and(Ok(None))
            }
            _ => Ok(None),
        }
    }

    /// Reports gaps in the history, and cars whose tags are out of date. A car whose VIN or stock
    /// number was changed with SQL can no longer be looked up by it.
    fn check(&mut self, lot: &Lot) -> Result<Vec<String>> {
        let Some(known) = &self.known else { return Ok(Vec::new()) };
        let sql = "SELECT id, vin_tag, stock_tag FROM oddlot_cars WHERE revision <= $1";
        self.connection.ask(|link| {
            let has_history = migrate::postgres::has_history(known.heading.version);
            let mut problems = if has_history { history::gaps(link)? } else { Vec::new() };
            link.each_row(sql, &[(&known.revision, Type::INT8)], |row| {
                let car = row.try_get::<_, &str>(0)?.parse().ok().and_then(|id| lot.get(id));
                let tags = [row.try_get(1)?, row.try_get(2)?];
                if let Some(car) = car.filter(|car| rows::car_lookups(car)[..2] != tags) {
                    let title = car.title();
                    problems
                        .push(format!("{title}: its VIN or stock number was not set by oddlot"));
                }
                Ok(())
            })?;
            Ok(problems)
        })
    }
}
