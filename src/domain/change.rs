//! A value before and after a change, and what to do if someone else has changed it since.

use crate::text;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change<T> {
    pub seen: T,
    pub new: T,
}

impl<T: Clone + PartialEq> Change<T> {
    pub fn is_none(&self) -> bool {
        self.seen == self.new
    }

    pub fn reversed(&self) -> Self {
        Self { seen: self.new.clone(), new: self.seen.clone() }
    }
}

/// Which side's value is kept when two changes conflict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Winner {
    Neither,
    Ours,
    Theirs,
}

/// A message that says why our change cannot be applied on top of someone else's.
#[derive(Debug)]
pub struct Clash(pub String);

impl<E: std::error::Error> From<E> for Clash {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

/// A three-way merge, which applies our change to the values that are stored now.
#[derive(Clone, Copy)]
pub struct Merge {
    /// Whether our value stands where two people have set one field differently.
    overrules: bool,
}

impl Merge {
    pub fn new(winner: Winner) -> Self {
        Self { overrules: winner == Winner::Ours }
    }

    /// Settles a conflict. Returns `Ok` if our side wins, and otherwise the message from `clash`.
    pub fn overrule(self, clash: impl FnOnce() -> String) -> Result<(), Clash> {
        if self.overrules { Ok(()) } else { Err(Clash(clash())) }
    }

    /// Whether our new text should replace `now`, the current text of the field called `name`.
    /// Fails if both sides set the field differently and our side does not win.
    pub fn takes_ours(
        self,
        name: &str,
        Change { seen, new }: Change<Option<&str>>,
        now: Option<&str>,
    ) -> Result<bool, Clash> {
        if now == seen || seen == new || agree(new, now) {
            return Ok(now == seen);
        }
        self.overrule(|| set_differently(name, new, now)).map(|()| true)
    }

    /// Returns `now` with our change applied to it, one serialized field at a time.
    pub fn fields<T: Serialize + DeserializeOwned>(
        self,
        change: Change<&T>,
        now: &T,
    ) -> Result<T, Clash> {
        let [seen, new, now] = [change.seen, change.new, now].map(serde_json::to_value);
        Ok(serde_json::from_value(self.field("", &seen?, &new?, now?)?)?)
    }

    fn field(self, name: &str, seen: &Value, new: &Value, now: Value) -> Result<Value, Clash> {
        if seen == new {
            return Ok(now);
        } else if seen.is_object() || new.is_object() {
            let mut merged = if let Value::Object(now) = now { now } else { Map::new() };
            let names = [new, seen].into_iter().filter_map(Value::as_object).flat_map(Map::keys);
            for name in names.collect::<indexmap::IndexSet<_>>() {
                let now = merged.get(name).cloned().unwrap_or_default();
                match self.field(name, &seen[name], &new[name], now)? {
                    Value::Null => merged.shift_remove(name),
                    value => merged.insert(name.clone(), value),
                };
            }
            return Ok(merged.into());
        } else if now == *seen {
            return Ok(new.clone());
        }
        let [ours, theirs] = [new, &now].map(super::facts::text);
        if agree(ours.as_deref(), theirs.as_deref()) {
            return Ok(now);
        }
        self.overrule(|| set_differently(name, ours.as_deref(), theirs.as_deref()))?;
        Ok(new.clone())
    }
}

/// Compares without regard to case, since two people who typed `North` and `north` agree.
fn agree(ours: Option<&str>, theirs: Option<&str>) -> bool {
    ours.map(text::fold) == theirs.map(text::fold)
}

fn set_differently(name: &str, ours: Option<&str>, theirs: Option<&str>) -> String {
    let [ours, theirs] = [ours, theirs].map(|text| text::shortened(text.unwrap_or("nothing"), 60));
    format!("you set the {name} to {ours}, but someone else to {theirs}")
}
