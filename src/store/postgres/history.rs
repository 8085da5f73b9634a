//! Reads and writes `oddlot_history`, the table of who changed what.

use super::Fault;
use super::connection::{Connection, Link};
use crate::error::{Error, Result};
use crate::state::history::{HistoryEvent, HistoryFilter, NAMING, Stamp};
use crate::store::Sink;
use ecow::EcoString;
use tokio_postgres::types::Type;

/// The number of rows fetched by one query.
const PAGE: usize = 2000;

/// Appends history rows for the save `revision`. `before` is the number of rows already written for
/// that save.
pub fn write(
    link: &mut Link,
    events: &[HistoryEvent],
    revision: i64,
    before: i64,
) -> Result<(), Fault> {
    let column = |cell: fn(&HistoryEvent) -> Option<&EcoString>| -> Vec<Option<&str>> {
        events.iter().map(|event| cell(event).map(EcoString::as_str)).collect()
    };
    let ids: Vec<_> = events.iter().map(|event| Some(event.car.as_ref()?.0.to_string())).collect();
    link.query(
        "INSERT INTO oddlot_history (revision, number, \"when\", who, car_id, car, field, old, new)
         SELECT $1, $2 + number, moment::timestamp, who, car_id, car, field, old, new
         FROM unnest($3, $4, $5, $6, $7, $8, $9) WITH ORDINALITY
             AS it (moment, who, car_id, car, field, old, new, number)",
        &[
            (&revision, Type::INT8),
            (&before, Type::INT8),
            (&column(|event| Some(&event.stamp.when)), Type::TEXT_ARRAY),
            (&column(|event| Some(&event.stamp.who)), Type::TEXT_ARRAY),
            (&ids, Type::TEXT_ARRAY),
            (&column(|event| Some(&event.car.as_ref()?.1)), Type::TEXT_ARRAY),
            (&column(|event| Some(&event.field)), Type::TEXT_ARRAY),
            (&column(|event| event.old.as_ref()), Type::TEXT_ARRAY),
            (&column(|event| event.new.as_ref()), Type::TEXT_ARRAY),
        ],
    )?;
    Ok(())
}

/// Calls `take` with each history row up to revision `up_to`, fetching a page at a time. Rows are
/// never rewritten, so the pages need no common snapshot. `take` runs between requests, so it may
/// use another server.
pub fn read(
    connection: &mut Connection,
    up_to: i64,
    rows: HistoryFilter,
    take: Sink,
) -> Result<()> {
    let (condition, words): (_, Vec<String>) = match rows {
        HistoryFilter::All => ("cardinality($4) = 0", Vec::new()),
        HistoryFilter::Naming => ("field = ANY ($4)", NAMING.map(Into::into).into()),
        HistoryFilter::Of(ids) => {
            ("car_id = ANY ($4)", ids.iter().map(ToString::to_string).collect())
        }
    };
    let sql = format!(
        "SELECT to_char(\"when\", 'YYYY-MM-DD HH24:MI:SS'), who, car_id, car, field, old, new, revision, number
         FROM oddlot_history WHERE revision <= $1 AND (revision, number) > ($2, $3) AND {condition}
         ORDER BY revision, number LIMIT {PAGE}"
    );
    let mut after = [0i64; 2];
    loop {
        let page = connection.ask(|link| {
            let numbers = [&up_to, &after[0], &after[1]];
            let [up_to, revision, number] = numbers.map(|number| (number as _, Type::INT8));
            link.query(&sql, &[up_to, revision, number, (&words, Type::TEXT_ARRAY)])
        })?;
        for row in &page {
            let cell =
                |index| row.try_get::<_, Option<&str>>(index).map(|it| it.map(EcoString::from));
            let stamp =
                Stamp { when: cell(0)?.unwrap_or_default(), who: cell(1)?.unwrap_or_default() };
            let id = cell(2)?.map(|id| id.parse()).transpose().map_err(Error::from)?;
            let field = cell(4)?.unwrap_or_default();
            take(HistoryEvent {
                stamp,
                car: id.zip(cell(3)?),
                field,
                old: cell(5)?,
                new: cell(6)?,
            })?;
            after = [row.try_get(7)?, row.try_get(8)?];
        }
        if page.len() < PAGE {
            return Ok(());
        }
    }
}

/// Describes each revision that lacks some of its rows. A save numbers its rows from 1, so their
/// count should equal the highest number.
pub fn gaps(link: &mut Link) -> Result<Vec<String>, Fault> {
    let sql =
        "SELECT revision FROM oddlot_history GROUP BY 1 HAVING count(*) <> max(number) ORDER BY 1";
    let describe = |row: &tokio_postgres::Row| {
        Ok(format!("oddlot_history lacks rows of revision {}", row.try_get::<_, i64>(0)?))
    };
    link.query(sql, &[])?.iter().map(describe).collect()
}
