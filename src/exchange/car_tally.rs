//! What an import of cars did and noticed, and the words for it.

use super::Findings;
use super::car_import::Options;
use crate::error::{Error, Result};
use crate::lot::{Car, Day};
use crate::text::counted;
use ecow::EcoString;

#[derive(Default)]
pub struct Summary {
    pub added: usize,
    pub updated: usize,
    pub unchanged: usize,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

#[derive(Default)]
pub struct Tally {
    pub summary: Summary,
    /// Cars without a VIN, price, make and color.
    pub lacking: [usize; 4],
    pub totals: Findings,
    pub updates: Findings,
    pub bad: Findings,
    pub swallowing: Findings,
    pub sold: Findings,
    pub marked_sold: Findings,
    pub repeated: Findings,
    pub shared_stock: Findings,
    pub doubtful: Findings,
    pub future: Findings,
}

impl Tally {
    /// Notes what is odd about a row that is taken all the same.
    pub fn note_doubts(&mut self, row: &Car, line: usize, today: Day) {
        if let Some((vin, doubt)) = row.vin.and_then(|vin| Some((vin, vin.doubt(row.year)?))) {
            self.doubtful.add(|| format!("line {line}: {vin} {doubt}"));
        }
        if let Some(day) = row.acquired.filter(|&day| day > today) {
            self.future.add(|| format!("line {line}: {}, on {day}", row.title()));
        }
        let says_sold = |(header, cell): &(EcoString, EcoString)| {
            let is_date = || cell.starts_with(|c: char| c.is_ascii_digit()) && cell.len() >= 6;
            let is_among =
                |headers: [&str; 3]| headers.iter().any(|known| header.eq_ignore_ascii_case(known));
            cell.eq_ignore_ascii_case("sold")
                || (is_among(["sold", "sold date", "date sold"]) && is_date())
        };
        if row.extra.iter().any(says_sold) {
            self.marked_sold.add(|| format!("line {line}: {}", row.title()));
        }
    }

    pub fn finish(mut self, options: &Options) -> Result<Summary> {
        if self.bad.count > 0 && !options.skip_bad {
            let error =
                Error::new(format!("{}:{}", counted(self.bad.count, "bad row"), self.bad.list(50)));
            return Err(error.help(
                "nothing was imported; correct the file, or leave these rows out with --skip-bad",
            ));
        }
        let Summary { notes, warnings, .. } = &mut self.summary;
        notes.extend(self.totals.examples);
        if self.updates.count > 0 {
            notes.push(format!("updated:{}", self.updates.list(20).replace('\n', "\n  ")));
        }
        let lacking = self
            .lacking
            .iter()
            .zip(["VIN", "price", "make", "color"])
            .filter(|(count, _)| **count > 0);
        let lacking: Vec<_> = lacking
            .map(|(&count, what)| format!("{} with no {what}", counted(count, "car")))
            .collect();
        if !lacking.is_empty() {
            let handle =
                (self.lacking[0] > 0).then_some("; a stock number stands in for a missing VIN");
            warnings.push(lacking.join(", ") + handle.unwrap_or_default());
        }
        let sold = match options.restock {
            true => "put back in stock",
            false => "left out; if back on the lot, import with --restock",
        };
        for (findings, noun, what, most) in [
            (&self.bad, "bad row", "skipped", 50),
            (&self.swallowing, "row", "may have swallowed other cars through a stray quote", 10),
            (&self.sold, "sold car", sold, 10),
            (
                &self.marked_sold,
                "car",
                "marked as sold in the file, but in stock here; record sales with `car sell`",
                10,
            ),
            (&self.repeated, "row", "repeated a VIN; the later row stands", 5),
            (&self.shared_stock, "car", "added with the stock number of a different car", 10),
            (&self.doubtful, "VIN", "may be mistyped", 5),
            (&self.future, "car", "acquired in the future", 5),
        ] {
            if findings.count > 0 {
                warnings.push(format!(
                    "{} {what}:{}",
                    counted(findings.count, noun),
                    findings.list(most)
                ));
            }
        }
        Ok(self.summary)
    }
}
