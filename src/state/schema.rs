//! All that a store knows about a kind of record.

use super::kind::{Collection, Keying, Member};
use super::kinds::each_kind;
use super::{Entry, Key, State};
use crate::record::{Column, Flaw, Form};

/// The column of the key, where that is an id.
pub const ID: &str = "id";
/// The column of a record's `RecordKind::place`.
pub const PLACE: &str = "position";

/// Of every kind, in the order of a file.
pub const SCHEMAS: &[Schema] = &each_kind!(K => Schema::of::<K>());

#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "postgres"), expect(dead_code))]
pub struct Schema {
    pub name: &'static str,
    pub table: &'static str,
    pub keying: Keying,
    pub since: i64,
    pub tags: &'static [&'static str],
    pub columns: fn() -> Vec<Column>,
    /// Takes a record out of a form. The state and salt are as for `RecordKind::key`.
    pub read: fn(&mut Form, &State, Option<u64>) -> Result<Entry, Flaw>,
    pub key: fn(&str) -> Result<Key, Flaw>,
    pub keys: fn(&State) -> Vec<Key>,
    pub(super) tagged: fn(&State, u64) -> Vec<Key>,
}

impl Schema {
    pub(super) const fn of<K: Member>() -> Self {
        Self {
            name: K::NAME,
            table: K::TABLE,
            keying: K::KEYING,
            since: K::SINCE,
            tags: K::TAGS,
            columns: K::all_columns,
            read: read::<K>,
            key: |text| text.parse().map(K::wrap_key).map_err(Flaw::new),
            keys: |state| K::collection(state).listed().into_iter().map(K::wrap_key).collect(),
            tagged: |state, tag| {
                K::collection(state).with_tag(tag).into_iter().map(K::wrap_key).collect()
            },
        }
    }

    /// The record of a form that has its key, and nothing else beside it.
    pub fn read_whole(&self, mut form: Form) -> Result<Entry, Flaw> {
        let entry = (self.read)(&mut form, &State::default(), None)?;
        form.finish()?;
        Ok(entry)
    }

    pub fn named(name: &str) -> Result<Self, Flaw> {
        let found = SCHEMAS.iter().find(|schema| schema.name == name).copied();
        found.ok_or_else(|| Flaw::new(format!("unknown kind {}", crate::text::quoted(name))))
    }
}

fn read<K: Member>(form: &mut Form, state: &State, salt: Option<u64>) -> Result<Entry, Flaw> {
    let id = match K::KEYING {
        Keying::Id => form.take(ID, |id| id.text()?.parse().map_err(Flaw::new))?,
        Keying::Name | Keying::Single => None,
    };
    let record = K::read(form)?;
    let key = id.unwrap_or_else(|| record.key(state, salt));
    Ok(Entry::new(key, record.tidy()))
}
