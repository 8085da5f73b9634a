//! Finding the tables, and making or migrating them. A kind's table follows from its `Schema`.

use super::Fault;
use super::connection::Link;
use crate::error::Error;
use crate::record::Shape;
use crate::state::{ID, Keying, SCHEMAS, Schema};
use crate::store::VERSION;
use crate::text::quoted;
use tokio_postgres::error::SqlState;

/// The column of the key, where that is no id.
pub const KEY: &str = "key";

/// Whether this role's search path leads to a store.
pub fn has_tables(link: &mut Link) -> Result<bool, Fault> {
    // Unlike `to_regclass`, a plain query sees what was committed while it waited for a lock.
    let stores = link.query(
        "SELECT pg_table_is_visible(oid), relnamespace::regnamespace::text,
                current_setting('search_path') = '\"$user\", public'
         FROM pg_class WHERE relname = 'oddlot_store' AND relkind = 'r' ORDER BY 1 DESC, 2",
        &[],
    )?;
    let Some(store) = stores.first() else { return Ok(false) };
    let is_visible: bool = store.try_get(0)?;
    // Someone who has set a search path has chosen where their store is to be.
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

/// Makes the tables, or brings those of format 1 up to date, in the open transaction.
pub fn prepare(link: &mut Link, version: Option<i64>) -> Result<(), Fault> {
    let mut sql = String::new();
    if version.is_some() {
        // New tables belong beside the old, which need not be first on the search path.
        sql += "SELECT set_config('search_path', relnamespace::regnamespace::text, true)
                FROM pg_class WHERE oid = 'oddlot_store'::regclass;\n";
    }
    sql += include_str!("bookkeeping.sql");
    for schema in SCHEMAS {
        sql += &table(schema);
    }
    if version.is_some() {
        sql += include_str!("grants.sql");
    }
    sql += &format!("UPDATE oddlot_store SET version = {VERSION}");
    match link.patiently(|link| link.batch(&sql)) {
        Err(fault @ Fault::Refused(SqlState::INSUFFICIENT_PRIVILEGE, _)) if version.is_some() => {
            Err(Error::new(format!("its tables must be brought to format {VERSION}: {fault}"))
                .help("run `oddlot -c save` once as the role that owns them")
                .into())
        }
        outcome => outcome,
    }
}

/// Statements that add whatever is missing of a kind's table.
fn table(schema: &Schema) -> String {
    let table = format!("oddlot_{}", schema.table);
    let mut columns = match schema.keying {
        Keying::Id => vec![format!("{ID} text COLLATE \"C\" NOT NULL")],
        Keying::Name | Keying::Single => vec![format!("{KEY} text NOT NULL DEFAULT ''")],
    };
    for column in (schema.columns)() {
        let sort = match column.shape {
            Shape::Text => "text",
            Shape::Integer => "bigint",
            Shape::Money => "numeric(14, 2)",
            Shape::Date => "date",
            Shape::Words => "text[]",
            Shape::Nested => "json",
        };
        columns.push(format!("\"{}\" {sort}", column.name));
    }
    columns.extend(schema.tags.iter().map(|tag| format!("{tag} bigint")));
    columns.push("revision bigint NOT NULL".into());
    let additions: Vec<_> =
        columns.iter().map(|it| format!("ADD COLUMN IF NOT EXISTS {it}")).collect();
    let additions = additions.join(", ");
    // Replication needs primary keys. A name may be too long to index, so its hash is.
    let mut sql = match schema.keying {
        Keying::Id => format!(
            "CREATE TABLE IF NOT EXISTS {table} ({} PRIMARY KEY); ALTER TABLE {table} {additions};",
            columns[0]
        ),
        Keying::Name | Keying::Single => format!(
            "CREATE TABLE IF NOT EXISTS {table} ();
             ALTER TABLE {table} {additions}, ADD COLUMN number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY;
             CREATE UNIQUE INDEX IF NOT EXISTS {table}_md5_idx ON {table} (md5({KEY}));"
        ),
    };
    for column in schema.tags.iter().chain(&["revision"]) {
        sql += &format!("CREATE INDEX IF NOT EXISTS {table}_{column}_idx ON {table} ({column});\n");
    }
    sql
}
