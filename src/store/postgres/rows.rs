//! Records in and out of their tables. The SQL is made only of declared names; data travels as
//! JSON in a bound parameter.

use super::Fault;
use super::connection::{Bindings, Link};
use super::json;
use crate::domain::lot::{self, Car, Label, StockNumber};
use crate::error::{Error, Result};
use crate::state::{Key, RecordDifference, RecordKind, Records, StoredRecord};
use crate::store::migrate::{self, VERSION};
use crate::text::{self, quoted};
use serde::Serialize;
use tokio_postgres::types::Type;

/// Rows in one statement of a large save.
const BATCH: usize = 10_000;

/// Whether records of this kind are fetched lazily, only when a command asks for them.
pub fn is_fetched_alone(kind: RecordKind) -> bool {
    !lookup_columns(kind).is_empty()
}

/// The columns by which a record is found without reading all of its kind.
fn lookup_columns(kind: RecordKind) -> &'static [&'static str] {
    match kind {
        RecordKind::Car => &["vin_tag", "stock_tag", "stock_number"],
        RecordKind::Customer => &["name_tag", "phone_tag"],
        _ => &[],
    }
}

pub fn name_tag(name: &str) -> i64 {
    text::stable_hash(text::fold(name).bytes()) as i64
}

pub fn phone_tag(phone: &Label) -> Option<i64> {
    Some(name_tag(&lot::phone_key(phone)?))
}

pub fn car_lookups(car: &Car) -> [Option<i64>; 3] {
    let [vin, stock] = car.tags();
    let number = StockNumber::new(car.stock.as_str()).map(|stock| stock.number());
    [vin, stock, number].map(|value| Some(value? as i64))
}

/// Calls `take` with each record that meets the SQL `condition`, and the revision that last changed
/// it. Columns that someone else has added to the table are ignored.
pub fn select(
    link: &mut Link,
    kind: RecordKind,
    version: i64,
    condition: &str,
    parameters: Bindings,
    mut take: impl FnMut(Key, StoredRecord, i64),
) -> Result<(), Fault> {
    let mut keys = kind.keys();
    if version < VERSION {
        // Someone may have added a column of their own under a name that oddlot now uses.
        keys.retain(|&key| kind != RecordKind::Customer || key != "id");
        keys.extend(migrate::former_keys(kind));
    }
    let table = kind.table();
    let id = if kind == RecordKind::Car { "id" } else { "''" };
    let sql = format!(
        "SELECT json_strip_nulls(to_json(it))::text, revision, {id} FROM oddlot_{table} it WHERE {condition}"
    );
    link.each_row(&sql, parameters, |row| {
        let (json, id): (&str, &str) = (row.try_get(0)?, row.try_get(2)?);
        let read = || -> Result<_> {
            let fields = json::fields(&keys, json)?;
            let record = if version < VERSION {
                migrate::read_json(kind, fields)?
            } else {
                kind.read(fields)?
            };
            Ok((record.key().map_or_else(|| id.parse().map(Key::Car), Ok)?, record))
        };
        let about = |error: Error| error.context(format!("the {} {}", kind.name(), quoted(json)));
        let (key, record) = read().map_err(about)?;
        take(key, record, row.try_get(1)?);
        Ok(())
    })
}

/// The records that changed after revision `after`, or all records if it is `None`. Cars and
/// customers are included only if `with_lot` is set.
pub fn changes(
    link: &mut Link,
    version: i64,
    after: Option<i64>,
    with_lot: bool,
) -> Result<Records, Fault> {
    let since = after.unwrap_or(-1);
    let since: Bindings = &[(&since, Type::INT8)];
    let mut records = Records::default();
    if after.is_some() {
        // Read the removals first, so that a record that was added again later replaces its
        // removal.
        for row in link.query("SELECT kind, key FROM oddlot_removed WHERE revision > $1", since)? {
            let key = Key::parse(row.try_get(0)?, row.try_get(1)?);
            records.insert(key.ok_or(Error::new("oddlot_removed has an unknown record"))?, None);
        }
    }
    for kind in migrate::postgres::kinds(version).filter(|&it| with_lot || !is_fetched_alone(it)) {
        select(link, kind, version, "revision > $1", since, |key, record, _| {
            records.insert(key, Some(record));
        })?;
    }
    Ok(records)
}

/// Writes the changes at `revision`. A row is updated in place, so that users' own columns and
/// foreign keys survive.
pub fn write(link: &mut Link, changes: &[RecordDifference], revision: i64) -> Result<(), Fault> {
    for &kind in RecordKind::ALL {
        let table = SqlTable(kind);
        for (has_old, has_new) in [(true, false), (true, true), (false, true)] {
            let is_alike = |it: &&RecordDifference| {
                it.key.kind() == kind && (it.old.is_some(), it.new.is_some()) == (has_old, has_new)
            };
            for batch in changes.iter().filter(is_alike).collect::<Vec<_>>().chunks(BATCH) {
                let rows: Vec<_> = batch.iter().map(|change| SqlRow::of(change)).collect();
                let json = serde_json::to_string(&rows).map_err(Error::from)?;
                let sql = match (has_old, has_new) {
                    (true, false) => table.delete(),
                    (true, true) => table.update(),
                    _ => table.insert(),
                };
                link.query(&sql, &[(&json, Type::TEXT), (&revision, Type::INT8)])?;
            }
        }
    }
    Ok(())
}

#[derive(Serialize)]
struct SqlRow<F> {
    #[serde(flatten)]
    key: std::collections::BTreeMap<&'static str, String>,
    #[serde(flatten)]
    lookups: std::collections::BTreeMap<&'static str, i64>,
    #[serde(flatten)]
    fields: Option<F>,
}

impl SqlRow<()> {
    fn of(RecordDifference { key, new, .. }: &RecordDifference) -> SqlRow<impl Serialize> {
        let lookups = match new {
            Some(StoredRecord::Car(car)) => car_lookups(car),
            Some(StoredRecord::Customer(it)) => {
                [Some(name_tag(it.name.as_str())), phone_tag(&it.phone), None]
            }
            _ => [None; 3],
        };
        let lookups = lookup_columns(key.kind()).iter().copied().zip(lookups);
        SqlRow {
            key: [(key_column(key.kind()), key.to_string())].into(),
            lookups: lookups.filter_map(|(column, value)| Some((column, value?))).collect(),
            fields: new.as_ref().map(StoredRecord::fields),
        }
    }
}

fn key_column(kind: RecordKind) -> &'static str {
    if kind == RecordKind::Car { "id" } else { "key" }
}

/// Builds the SQL for one kind's table. In each statement, `$1` is the rows as JSON and `$2` is the
/// revision.
struct SqlTable(RecordKind);

impl SqlTable {
    /// The table's name, the `FROM` item that unpacks `$1` as `given`, and the condition that
    /// matches a given row to a stored row.
    fn parts(&self) -> (String, String, &'static str) {
        let table = format!("oddlot_{}", self.0.table());
        let given = format!("json_populate_recordset(NULL::{table}, $1::json) AS given");
        (
            table,
            given,
            if self.0 == RecordKind::Car {
                "it.id = given.id"
            } else {
                "md5(it.key) = md5(given.key)"
            },
        )
    }

    fn columns(&self, prefix: &str) -> String {
        let columns = [&self.0.keys(), lookup_columns(self.0)].concat();
        format!("{prefix}\"{}\"", columns.join(&format!("\", {prefix}\"")))
    }

    fn delete(&self) -> String {
        let (table, given, is_same) = self.parts();
        let (key, kind) = (key_column(self.0), self.0.name());
        format!(
            "WITH gone AS (DELETE FROM {table} it USING {given} WHERE {is_same} RETURNING it.{key})
             INSERT INTO oddlot_removed (kind, key, revision, number)
             SELECT '{kind}', {key}, $2, {} FROM gone",
            next_number("oddlot_removed")
        )
    }

    fn update(&self) -> String {
        let (table, given, is_same) = self.parts();
        let [columns, values] = ["", "given."].map(|prefix| self.columns(prefix));
        format!(
            "UPDATE {table} it SET ({columns}, revision) = ({values}, $2) FROM {given} WHERE {is_same}"
        )
    }

    fn insert(&self) -> String {
        let (table, given, _) = self.parts();
        let columns = self.columns("");
        let (own, values) = match self.0 {
            RecordKind::Car => ("id", "id".into()),
            _ => ("key, number", format!("key, {}", next_number(&table))),
        };
        format!(
            "INSERT INTO {table} ({own}, {columns}, revision) SELECT {values}, {columns}, $2 FROM {given}"
        )
    }
}

fn next_number(table: &str) -> String {
    format!("(SELECT coalesce(max(number), 0) FROM {table}) + row_number() OVER ()")
}
