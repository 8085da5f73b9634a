//! Finds the store's tables, and creates or migrates them.

use super::Fault;
use super::connection::Link;
use super::rows;
use crate::domain::Id;
use crate::error::Error;
use crate::state::{Key, RecordDifference, RecordKind, State, StoredRecord};
use crate::store::migrate::{self, VERSION};
use crate::text::quoted;
use foldhash::HashSet;
use tokio_postgres::error::SqlState;
use tokio_postgres::types::Type;

/// Whether this role's search path leads to a store.
pub fn has_tables(link: &mut Link) -> Result<bool, Fault> {
    // Query `pg_class` directly. Unlike `to_regclass`, a plain query sees tables that were
    // committed while this transaction waited for a lock.
    let stores = link.query(
        "SELECT pg_table_is_visible(oid), relnamespace::regnamespace::text,
                current_setting('search_path') = '\"$user\", public'
         FROM pg_class WHERE relname = 'oddlot_store' AND relkind = 'r' ORDER BY 1 DESC, 2",
        &[],
    )?;
    let Some(store) = stores.first() else { return Ok(false) };
    let is_visible: bool = store.try_get(0)?;
    // Complain only if the search path is the default. Someone who has set a path has chosen where
    // their store should be.
    if !is_visible && store.try_get(2)? {
        let schema: &str = store.try_get(1)?;
        let error = format!(
            "the database has a store in the schema {}, which this role does not see",
            quoted(schema)
        );
        return Err(Error::new(error)
            .help(format!(
                "to share it, have its owner run `GRANT USAGE ON SCHEMA {schema} TO ROLE; GRANT ALL \
                 ON ALL TABLES IN SCHEMA {schema} TO ROLE`, and run `ALTER ROLE ROLE SET \
                 search_path = {schema}`; for a store of its own, set the path to its own schema"
            ))
            .into());
    }
    Ok(is_visible)
}

/// Writes `changes`, and every record that was migrated in memory. Call it after `prepare`. Rows
/// are updated in place.
pub fn rewrite(
    link: &mut Link,
    state: &State,
    changes: &[RecordDifference],
    revision: i64,
) -> Result<(), Fault> {
    let mut accounts = Vec::new();
    link.each_row("SELECT key FROM oddlot_customers", &[], |row| {
        accounts.push(row.try_get::<_, String>(0)?);
        Ok(())
    })?;
    let ids: Vec<_> =
        accounts.iter().map(|account| migrate::parties::customer_id(account)).collect();
    link.query(
        "UPDATE oddlot_customers it SET key = given.id FROM unnest($1, $2) AS given (account, id)
         WHERE it.key = given.account",
        &[
            (&accounts, Type::TEXT_ARRAY),
            (&Vec::from_iter(ids.iter().map(Id::to_string)), Type::TEXT_ARRAY),
        ],
    )?;
    let with_rows: HashSet<_> = ids.into_iter().map(Key::Customer).collect();
    let has_row = |key: &Key| key.kind() != RecordKind::Customer || with_rows.contains(key);
    let changed: HashSet<_> = changes.iter().map(|change| &change.key).collect();
    let migrated = state.keys().filter(|key| !changed.contains(key)).filter_map(|key| {
        let new = state.get(&key);
        let has_dealings = StoredRecord::car(&new).is_some_and(|car| car.has_dealings());
        let is_migrated =
            has_dealings || matches!(key.kind(), RecordKind::Customer | RecordKind::Closing);
        is_migrated.then(|| RecordDifference { old: new.clone(), key, new })
    });
    let mut all: Vec<_> = migrated.chain(changes.iter().cloned()).collect();
    for change in &mut all {
        change.old.take_if(|_| !has_row(&change.key));
    }
    rows::write(link, &all, revision)
}

/// Makes the tables, or brings them up to date, in the open transaction.
pub fn prepare(link: &mut Link, version: Option<i64>) -> Result<(), Fault> {
    let sql = migrate::postgres::script(version.unwrap_or(0));
    match link.patiently(|link| link.batch(&sql)) {
        Err(fault @ Fault::Refused(SqlState::INSUFFICIENT_PRIVILEGE, _)) if version.is_some() => {
            Err(Error::new(format!("its tables must be brought to format {VERSION}: {fault}"))
                .help("run `oddlot -c save` once as the role that owns them")
                .into())
        }
        outcome => outcome,
    }
}
