//! The SQL. Every statement is a constant; rows travel as JSON in a bound parameter.

use super::Fault;
use super::connection::{Link, Parameters, Transaction};
use crate::error::{Error, Result};
use crate::inventory::ItemName;
use crate::lot::{self, CarId};
use crate::state::Entry;
use crate::store::Receipt;
use crate::store::rows::{CarRow, GameRow, ItemRow};
use serde::Serialize;
use tokio_postgres::types::Type;

/// Rows in one statement of a large save.
const BATCH: usize = 10_000;

macro_rules! select_cars {
    ($condition:literal) => {
        concat!(
            "SELECT row_to_json(car)::text FROM (SELECT id, year, make, model, color, vin, price,
             mileage, cost, stock, location, acquired, sold_for, sold_on, extra
             FROM oddlot_cars ",
            $condition,
            ") car"
        )
    };
}

/// Creates the tables if they are missing.
pub fn prepare(link: &mut Link) -> Result<(), Fault> {
    // Unlike `to_regclass`, a plain query sees what was committed while it waited for the lock.
    const EXISTS: &str =
        "SELECT FROM pg_class WHERE relname = 'oddlot_store' AND pg_table_is_visible(oid)";
    if link.query(EXISTS, &[])?.is_empty() {
        link.begin(Transaction::Write, "SELECT pg_advisory_xact_lock(hashtext('oddlot_store'))")?;
        if link.query(EXISTS, &[])?.is_empty() {
            link.patiently(|link| link.batch(include_str!("schema.sql")))?;
        }
        link.commit()?;
    }
    Ok(())
}

/// Opens a transaction that keeps other writers out.
pub fn lock(link: &mut Link) -> Result<(), Fault> {
    link.begin(Transaction::Write, "SELECT FROM oddlot_store FOR UPDATE")
}

/// The schema's version and the latest revision.
pub fn heading(link: &mut Link) -> Result<(i64, i64), Fault> {
    let row = link.query_one("SELECT version::bigint, revision FROM oddlot_store", &[])?;
    Ok((row.try_get(0)?, row.try_get(1)?))
}

/// What changed after a revision; with none, all but the cars.
pub fn changes(link: &mut Link, after: Option<i64>) -> Result<Vec<Entry>, Fault> {
    let since = after.unwrap_or(-1);
    let since: Parameters = &[(&since, Type::INT8)];
    let mut entries = Vec::new();
    if after.is_some() {
        // Removals go first, so that what was added again afterwards replaces them.
        for row in link.query("SELECT kind, key FROM oddlot_removed WHERE revision > $1", since)? {
            entries.push(removal(row.try_get(0)?, row.try_get(1)?)?);
        }
        entries.extend(read_cars(link, select_cars!("WHERE revision > $1"), since)?);
    }
    for row in
        link.query("SELECT name, count, position FROM oddlot_items WHERE revision > $1", since)?
    {
        entries.push(ItemRow::new(row.try_get(0)?, row.try_get(1)?)?.into_entry(row.try_get(2)?));
    }
    const GAME: &str =
        "SELECT (to_jsonb(game) - 'revision')::text FROM oddlot_game game WHERE revision > $1";
    for row in link.query(GAME, since)? {
        let game: GameRow = serde_json::from_str(row.try_get(0)?).map_err(Error::from)?;
        entries.push(Entry::game(Some(game.into_game()?)));
    }
    Ok(entries)
}

fn removal(kind: &str, key: &str) -> Result<Entry> {
    Ok(match kind {
        "item" => Entry::item(key.parse::<ItemName>()?.key(), None),
        "car" => Entry::car(key.parse()?, None),
        _ => Entry::game(None),
    })
}

/// All cars; or those tagged with `word`, and those whose ids a new car of that name could get.
pub fn cars(link: &mut Link, word: Option<&str>) -> Result<Vec<Entry>, Fault> {
    let Some(tag) = word.map(lot::tag) else { return read_cars(link, select_cars!(""), &[]) };
    read_cars(
        link,
        select_cars!(
            "WHERE vin_tag = $1 OR stock_tag = $1 OR id BETWEEN $2 AND left($2, 14) || 'ff'"
        ),
        &[(&(tag as i64), Type::INT8), (&CarId::first(tag).to_string(), Type::TEXT)],
    )
}

fn read_cars(link: &mut Link, query: &str, values: Parameters) -> Result<Vec<Entry>, Fault> {
    let read = |json: &str| -> Result<Entry> {
        let row: CarRow = serde_json::from_str(json)?;
        let id = row.id.as_ref().ok_or_else(|| Error::new("it has no id"))?.0;
        Ok(Entry::car(id, Some(row.into_car()?)))
    };
    let mut cars = Vec::new();
    link.each_row(query, values, |row| {
        let json = row.try_get(0)?;
        cars.push(
            read(json).map_err(|e| e.context(format!("the car {}", crate::text::quoted(json))))?,
        );
        Ok(())
    })?;
    Ok(cars)
}

#[derive(Serialize)]
struct Revised<T> {
    #[serde(flatten)]
    row: T,
    revision: i64,
}

#[derive(Serialize)]
struct Tagged {
    #[serde(flatten)]
    car: CarRow,
    vin_tag: Option<i64>,
    stock_tag: Option<i64>,
}

pub fn write(
    link: &mut Link,
    changed: &[Entry],
    revision: i64,
    receipt: Receipt,
) -> Result<(), Fault> {
    use serde_json::json;
    for batch in changed.chunks(BATCH) {
        let (mut keys, mut ids, mut removed) = (Vec::new(), Vec::new(), Vec::new());
        let (mut items, mut cars, mut games) = (Vec::new(), Vec::new(), Vec::new());
        for entry in batch {
            match entry {
                Entry::Item(item) => {
                    let key = item.0.as_str();
                    keys.push(key.to_owned());
                    match &item.1 {
                        Some(item) => items.push(json!({
                            "key": key, "name": item.name, "count": item.count, "position": item.order
                        })),
                        None => removed.push(json!({ "kind": "item", "key": key })),
                    }
                }
                Entry::Car(id, car) => {
                    ids.push(id.to_string());
                    match car {
                        Some(car) => {
                            let [vin_tag, stock_tag] =
                                car.tags().map(|tag| tag.map(|tag| tag as i64));
                            cars.push(Tagged { car: CarRow::new(*id, car), vin_tag, stock_tag });
                        }
                        None => removed.push(json!({ "kind": "car", "key": id.to_string() })),
                    }
                }
                Entry::Game(game) => {
                    link.batch("DELETE FROM oddlot_game")?;
                    match game {
                        Some(game) => games.push(GameRow::new(game)),
                        None => removed.push(json!({ "kind": "game", "key": "" })),
                    }
                }
            }
        }
        for (delete, keys) in [
            ("DELETE FROM oddlot_items WHERE md5(key) = ANY (ARRAY(SELECT md5(unnest($1))))", keys),
            ("DELETE FROM oddlot_cars WHERE id = ANY ($1)", ids),
        ] {
            if !keys.is_empty() {
                link.query(delete, &[(&keys, Type::TEXT_ARRAY)])?;
            }
        }
        macro_rules! insert {
            ($($rows:ident => $table:literal),*) => {$(
                insert_rows(link, concat!(
                    "INSERT INTO ", $table, " SELECT * FROM json_populate_recordset(NULL::", $table, ", $1::json)"
                ), $rows, revision)?;
            )*};
        }
        insert!(items => "oddlot_items", cars => "oddlot_cars", games => "oddlot_game", removed => "oddlot_removed");
    }
    link.query(
        "WITH advanced AS (UPDATE oddlot_store SET revision = $2)
         INSERT INTO oddlot_saves (receipt, revision) VALUES ($1, $2)",
        &[(&receipt.to_string(), Type::TEXT), (&revision, Type::INT8)],
    )?;
    Ok(())
}

fn insert_rows(
    link: &mut Link,
    insert: &str,
    rows: Vec<impl Serialize>,
    revision: i64,
) -> Result<(), Fault> {
    if !rows.is_empty() {
        let rows: Vec<_> = rows.into_iter().map(|row| Revised { row, revision }).collect();
        let json = serde_json::to_string(&rows).map_err(Error::from)?;
        link.query(insert, &[(&json, Type::TEXT)])?;
    }
    Ok(())
}

/// Takes the writers' lock first, so that a commit still under way has ended one way or the other.
pub fn has_receipt(link: &mut Link, receipt: Receipt) -> Result<bool, Fault> {
    lock(link)?;
    let rows = link.query(
        "SELECT FROM oddlot_saves WHERE receipt = $1",
        &[(&receipt.to_string(), Type::TEXT)],
    )?;
    link.roll_back()?;
    Ok(!rows.is_empty())
}
