//! A record as people read it: a flat list of named texts.

use super::Tree;
use ecow::{EcoString, eco_format};
use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

/// Whether a stored key is internal to the program, and so is left out of a record's facts.
fn is_unshown(key: &str) -> bool {
    matches!(
        key,
        "id" | "sale_id"
            | "trade_id"
            | "given_stock"
            | "import_key"
            | "costed_on"
            | "customer"
            | "co_customer"
            | "holder"
            | "lender_id"
            | "lienholder_id"
            | "imported"
            | "held_customer"
            | "fee_kinds"
            | "bill"
            | "namesake"
    )
}

#[derive(Default)]
pub struct Facts(Vec<Fact>);

struct Fact {
    key: EcoString,
    name: EcoString,
    text: EcoString,
}

/// A fact that two versions of a record disagree on.
pub struct FactDifference {
    /// Identifies the fact within its record. Several facts may share a `name`, but not a key.
    pub key: EcoString,
    pub name: EcoString,
    pub old: Option<EcoString>,
    pub new: Option<EcoString>,
}

impl Facts {
    /// Makes a fact of each stored field of a record, except lists and internal keys. A field that
    /// is a table gives one fact for each of its entries.
    pub fn of(record: &impl Serialize) -> Self {
        let fields = Tree::of(record).into_fields();
        let mut facts = Self(Vec::with_capacity(fields.len()));
        for (name, value) in fields.into_iter().filter(|(name, _)| !is_unshown(name)) {
            if let Tree::Table(terms) = value {
                for (term, value) in terms {
                    let key = eco_format!("{name}.{term}");
                    facts.push_keyed(key, term, value.into_text().unwrap_or_default());
                }
            } else if let Some(text) = value.into_text() {
                facts.push_keyed(name.clone(), name, text);
            }
        }
        facts
    }

    pub fn push_keyed(&mut self, key: EcoString, name: EcoString, text: EcoString) {
        self.0.push(Fact { key, name, text });
    }

    /// All the facts on one line, as in `make: Ford, color: "Red, faded"`. A name or a value that
    /// could be misread is quoted as in JSON.
    pub fn summary(&self) -> EcoString {
        let mut summary = String::with_capacity(256);
        for fact in &self.0 {
            if !summary.is_empty() {
                summary += ", ";
            }
            push_word(&mut summary, &fact.name);
            summary += ": ";
            push_word(&mut summary, &fact.text);
        }
        summary.into()
    }

    /// Whether a line made by `summary` has the fact `name: text`. The text may be in any case.
    pub fn is_in_summary(summary: &str, name: &str, text: &str) -> bool {
        let mut facts = summary.split(", ").filter_map(|fact| fact.split_once(": "));
        facts.any(|(own, value)| own == name && value.eq_ignore_ascii_case(text))
    }

    pub fn differences(self, new: Self) -> Vec<FactDifference> {
        let mut all = IndexMap::<_, _, foldhash::fast::RandomState>::default();
        for Fact { key, name, text } in new.0 {
            all.insert(key.clone(), FactDifference { key, name, old: None, new: Some(text) });
        }
        for Fact { key, name, text } in self.0 {
            let blank = FactDifference { key: key.clone(), name, old: None, new: None };
            all.entry(key).or_insert(blank).old = Some(text);
        }
        all.into_values().filter(|difference| difference.old != difference.new).collect()
    }

    /// Describes how `new` differs, as in `price 900 to 850`. The result is safe to print.
    pub fn changes_to(self, new: Self) -> String {
        let changes: Vec<_> = self.differences(new).iter().map(ToString::to_string).collect();
        crate::text::visible(&changes.join(", ")).into_owned()
    }
}

pub(super) fn text(value: &Value) -> Option<EcoString> {
    match value {
        Value::String(text) => Some(text.into()),
        Value::Number(number) => Some(eco_format!("{number}")),
        _ => None,
    }
}

fn push_word(summary: &mut String, word: &str) {
    if word.contains(|c: char| matches!(c, ',' | ':' | '"') || c.is_control()) {
        *summary += &serde_json::Value::from(word).to_string();
    } else {
        *summary += word;
    }
}

impl std::fmt::Display for FactDifference {
    /// `price 900 to 850`.
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let short = |text| crate::text::shortened(text, 60);
        match (&self.old, &self.new) {
            (Some(old), Some(new)) => write!(f, "{} {} to {}", self.name, short(old), short(new)),
            (Some(old), None) => write!(f, "{} {} to nothing", self.name, short(old)),
            (None, new) => write!(f, "{} {}", self.name, short(new.as_deref().unwrap_or(""))),
        }
    }
}
