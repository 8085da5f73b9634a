//! Adds up the items of a file, and checks them against any line of totals.

use crate::domain::inventory::{Count, InventoryError, ItemKey, ItemName};
use crate::error::{Error, Result};
use crate::formats::{RowPlace, table};
use crate::import::Occurrences;
use crate::text;
use crate::text::numbers::{self, DecimalMark};
use indexmap::IndexMap;

/// The items of a file, merged by name.
#[derive(Default)]
pub struct ItemCounts {
    pub items: IndexMap<ItemKey, (ItemName, Count), foldhash::fast::RandomState>,
    pub total: i64,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

impl ItemCounts {
    fn add(&mut self, name: &str, count: i64) -> Result<(), InventoryError> {
        let name: ItemName = name.parse()?;
        if count == 0 {
            return Ok(());
        }
        self.total = self.total.checked_add(count).ok_or(InventoryError::Overflow)?;
        let (_, sum) = self.items.entry(name.key().clone()).or_insert((name, Count::new(0)?));
        *sum = Count::new(sum.get() + Count::new(count)?.get())?;
        Ok(())
    }
}

#[derive(Default)]
pub struct Counter {
    pub counts: ItemCounts,
    bad: Occurrences,
    /// The latest line, if it is labelled as a total. It is held back, and counts as an item if
    /// another line follows.
    total: Option<(RowPlace, String, i64)>,
}

impl Counter {
    pub fn add(&mut self, place: RowPlace, item: Result<(&str, i64)>) {
        if let Some((place, name, count)) = self.total.take() {
            self.add(place, Ok((&name, count)));
        }
        if let Err(error) = item.and_then(|(name, count)| Ok(self.counts.add(name, count)?)) {
            self.bad.add(|| format!("{place}: {}", error.message));
        }
    }

    /// Like `add`, for a line that may be the total of a list.
    pub fn add_line(&mut self, place: RowPlace, name: &str, count: Result<i64>) {
        match count {
            Ok(count) if table::is_total_label(name) => {
                if let Some((place, name, count)) = self.total.replace((place, name.into(), count))
                {
                    let total = self.total.take();
                    self.add(place, Ok((&name, count)));
                    self.total = total;
                }
            }
            count => self.add(place, count.map(|count| (name, count))),
        }
    }

    pub fn finish(self, skips_bad: bool) -> Result<ItemCounts> {
        let Self { mut counts, mut bad, total } = self;
        match total {
            Some((place, _, count)) if count == counts.total => {
                counts.notes.push(format!("{place}: skipped, as a totals row"));
            }
            Some((place, _, count)) if bad.count == 0 => bad.add(|| {
                let sum = counts.total;
                format!("{place}: the totals row says {count}, but the rows add up to {sum}")
            }),
            _ => {}
        }
        if bad.count > 0 && skips_bad {
            counts.warnings.push(format!(
                "{} skipped:{}",
                text::counted(bad.count, "bad row"),
                bad.list(50)
            ));
        }
        if bad.count == 0 || skips_bad {
            return Ok(counts);
        }
        Err(Error::new(format!("{}:{}", text::counted(bad.count, "bad row"), bad.list(50))).help(
            "correct the file (a header must read like `item,count`), or leave such rows out with --skip-bad; \
             use --names if every cell is a name",
        ))
    }
}

/// Reads a count, which must be whole and not negative. `mark` is the decimal mark, if known.
pub fn read_count(cell: &str, mark: Option<DecimalMark>) -> Result<i64> {
    let problem = |what: &str| Error::new(format!("the count {} {what}", text::quoted(cell)));
    let numeral = numbers::read(cell).ok_or_else(|| problem("is not a number"))?;
    let count = mark.and_then(|mark| numeral.with(mark)).or(numeral.amount(None));
    let count = count.ok_or_else(|| problem("is ambiguous; write it without the point"))?;
    if count.is_sign_negative() {
        return Err(problem("is negative"));
    }
    numbers::whole(count)
        .filter(|_| numeral.unit.is_empty())
        .ok_or_else(|| problem("is not a whole number that fits in 64 bits"))
}
