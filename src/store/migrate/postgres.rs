//! The SQL that creates the tables or brings them up to date. A new store runs every step.

use super::VERSION;
use crate::state::RecordKind;

/// The step at index N produces format N + 1. Each is its SQL and the tables that it adds.
const STEPS: [(&str, &[&str]); VERSION as usize] = [
    (include_str!("1.sql"), &["cars", "items", "game"]),
    (include_str!("2.sql"), &["dealers", "feeds", "history"]),
    (include_str!("3.sql"), &["closings", "customers", "data"]),
    (include_str!("4.sql"), &[]),
];

/// The SQL that migrates from `version` to the current format. Version 0 means that there are no
/// tables.
pub fn script(version: i64) -> String {
    let mut sql = String::new();
    if version > 0 {
        // Create new tables in the schema of the old ones, which may not be first on the search
        // path.
        sql += "SELECT set_config('search_path', relnamespace::regnamespace::text, true)
                FROM pg_class WHERE oid = 'oddlot_store'::regclass;\n";
    }
    for (step, tables) in &STEPS[version as usize..] {
        sql += step;
        if version > 0 {
            sql += &include_str!("grants.sql").replace("$ADDED", &tables.join("', 'oddlot_"));
        }
    }
    sql + &format!("UPDATE oddlot_store SET version = {VERSION}")
}

fn has_table(version: i64, table: &str) -> bool {
    STEPS[..version as usize].iter().any(|(_, tables)| tables.contains(&table))
}

pub fn kinds(version: i64) -> impl Iterator<Item = RecordKind> {
    RecordKind::ALL.iter().copied().filter(move |kind| has_table(version, kind.table()))
}

pub fn has_history(version: i64) -> bool {
    has_table(version, "history")
}
