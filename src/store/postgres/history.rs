//! The table of saved changes.

use super::Fault;
use super::connection::Link;
use super::rows::BATCH;
use crate::error::Error;
use crate::record::Datum;
use crate::state::{ADDED, Entry, Event, Keying, Schema, Stamp, State};
use ecow::EcoString;
use foldhash::HashMap;
use tokio_postgres::types::Type;

pub fn write(link: &mut Link, events: &[Event], revision: i64) -> Result<(), Fault> {
    for (start, batch) in (0i64..).step_by(BATCH).zip(events.chunks(BATCH)) {
        let column = |cell: fn(&Event) -> Option<&EcoString>| -> Vec<Option<&str>> {
            batch.iter().map(|event| cell(event).map(EcoString::as_str)).collect()
        };
        let ids: Vec<_> =
            batch.iter().map(|event| Some(event.car.as_ref()?.0.to_string())).collect();
        link.query(
            "INSERT INTO oddlot_history (revision, number, \"when\", who, car_id, car, field, old, new)
             SELECT $1, $2 + number, moment::timestamp, who, car_id, car, field, old, new
             FROM unnest($3, $4, $5, $6, $7, $8, $9) WITH ORDINALITY
                  AS it (moment, who, car_id, car, field, old, new, number)",
            &[
                (&revision, Type::INT8),
                (&start, Type::INT8),
                (&column(|event| Some(&event.stamp.when)), Type::TEXT_ARRAY),
                (&column(|event| Some(&event.stamp.who)), Type::TEXT_ARRAY),
                (&ids, Type::TEXT_ARRAY),
                (&column(|event| Some(&event.car.as_ref()?.1)), Type::TEXT_ARRAY),
                (&column(|event| Some(&event.field)), Type::TEXT_ARRAY),
                (&column(|event| event.old.as_ref()), Type::TEXT_ARRAY),
                (&column(|event| event.new.as_ref()), Type::TEXT_ARRAY),
            ],
        )?;
    }
    Ok(())
}

pub fn read(link: &mut Link, up_to: i64) -> Result<Vec<Event>, Fault> {
    let mut events = Vec::new();
    let sql = "SELECT to_char(\"when\", 'YYYY-MM-DD HH24:MI:SS'), who, car_id, car, field, old, new
               FROM oddlot_history WHERE revision <= $1 ORDER BY revision, number";
    link.each_row(sql, &[(&up_to, Type::INT8)], |row| {
        let cell = |index| row.try_get::<_, Option<&str>>(index).map(|it| it.map(EcoString::from));
        let stamp = Stamp { when: cell(0)?.unwrap_or_default(), who: cell(1)?.unwrap_or_default() };
        let id = cell(2)?.map(|id| id.parse()).transpose().map_err(Error::from)?;
        let field = cell(4)?.unwrap_or_default();
        events.push(Event { stamp, car: id.zip(cell(3)?), field, old: cell(5)?, new: cell(6)? });
        Ok(())
    })?;
    Ok(events)
}

/// Each of these records as it was at a revision, if it was there. Only its columns are turned
/// back, which is where its tags come from.
pub fn rewind<'a>(
    link: &mut Link,
    entries: impl Iterator<Item = &'a Entry>,
    revision: i64,
) -> Result<Vec<Entry>, Fault> {
    let mut forms = HashMap::default();
    for entry in entries {
        let key = entry.key();
        let schema = key.schema();
        if schema.keying == Keying::Id
            && let Some(form) = entry.form()
        {
            forms.insert(key.to_string(), (schema, form));
        }
    }
    if forms.is_empty() {
        return Ok(Vec::new());
    }
    let sql = "SELECT car_id, field, old FROM oddlot_history
               WHERE revision > $1 AND car_id IS NOT NULL ORDER BY revision DESC, number DESC";
    link.each_row(sql, &[(&revision, Type::INT8)], |row| {
        let id: &str = row.try_get(0)?;
        let field: &str = row.try_get(1)?;
        if field == ADDED {
            forms.remove(id);
        } else if let Some((_, form)) = forms.get_mut(id) {
            form.remove(field);
            if let Some(old) = row.try_get::<_, Option<&str>>(2)? {
                form.push(field, Datum::Text(old.into()));
            }
        }
        Ok(())
    })?;
    let nothing = State::default();
    let read = |(schema, mut form): (Schema, _)| (schema.read)(&mut form, &nothing, None).ok();
    Ok(forms.into_values().filter_map(read).collect())
}
