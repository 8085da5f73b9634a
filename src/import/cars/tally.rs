//! Counts what a car import did and noticed, and writes its notes and warnings.

use super::cells::{Assumptions, RowFault};
use super::gaps::Gap;
use super::layout::FeedLayout;
use super::options::ImportOptions;
use super::role::ColumnRole;
use crate::domain::lot::{Car, Day, Field, VinWarning};
use crate::error::{Error, Result};
use crate::formats::RowPlace;
use crate::import::Occurrences;
use crate::text::{self, counted};

#[derive(Default)]
pub struct Summary {
    pub added: usize,
    pub updated: usize,
    pub unchanged: usize,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

impl Summary {
    pub fn cars(&self) -> usize {
        self.added + self.updated + self.unchanged
    }
}

#[derive(Default)]
pub struct ImportTally {
    pub summary: Summary,
    /// How many cars lack a VIN, a price, a make and a color, in that order.
    lacking: [usize; 4],
    /// How many rows a later import can match only by the feed's own number.
    pub keyed: usize,
    /// How many rows a later import can match only by their details.
    pub unidentified: usize,
    pub false_totals: Occurrences,
    pub updates: Occurrences,
    bad: Occurrences,
    /// The role of the column at fault, if it is the same in every bad row.
    culprit: Option<ColumnRole>,
    pub sold: Occurrences,
    pub marked_sold: Occurrences,
    pub unlisted: Occurrences,
    pub unsold: Occurrences,
    pub repeated: Occurrences,
    pub repeated_sales: Occurrences,
    /// Cars whose cost differs from the total cost in their rows, because the lot has expenses for
    /// them.
    netted: Occurrences,
    /// Costs and dates that were not imported, because the car is a trade-in or its month is
    /// closed.
    pub settled: Occurrences,
    /// Sales that the lot has with another price or date.
    pub other_terms: Occurrences,
    pub shared_stock: Occurrences,
    doubtful: Occurrences,
    future: Occurrences,
    /// The titles of the cars in stock that the feed no longer has.
    pub departed: Vec<String>,
}

impl ImportTally {
    pub fn note_fault(&mut self, place: RowPlace, fault: RowFault) {
        self.culprit = fault.role.filter(|_| self.bad.count == 0 || self.culprit == fault.role);
        self.bad.add(|| format!("{place}: {}", fault.problem));
    }

    pub fn note_lacks(&mut self, car: &Car) {
        let lacks = [
            car.vin.is_none(),
            car.price.is_none(),
            car.make.known().is_none(),
            car.color.known().is_none(),
        ];
        for (count, lacks) in self.lacking.iter_mut().zip(lacks) {
            *count += usize::from(lacks);
        }
    }

    /// Turns the total cost in `row` into a cost without the expenses that the lot has for `car`.
    pub fn net_cost(&mut self, row: &mut Car, car: &Car, place: RowPlace) {
        let Some(total) = row.cost else { return };
        let cost = car.cost_within(total);
        if cost != total {
            row.cost = Some(cost);
            self.netted.add(|| format!("{place}: {}: cost {cost} of {total}", car.title()));
        }
    }

    /// Records a doubtful VIN or a date in the future. The row is still imported.
    pub fn note_doubts(
        &mut self,
        row: &Car,
        warning: Option<VinWarning>,
        place: RowPlace,
        today: Day,
    ) {
        if let Some((vin, warning)) = row.vin.zip(warning) {
            self.doubtful.add(|| format!("{place}: {vin} {warning}"));
        }
        if let Some(day) = row.acquired.filter(|&day| day > today) {
            self.future.add(|| format!("{place}: {}, on {day}", row.title()));
        }
    }

    pub fn finish(
        mut self,
        options: &ImportOptions,
        layout: &FeedLayout,
        gaps: &[Gap],
        assumptions: Assumptions,
    ) -> Result<Summary> {
        if self.bad.count > 0 && !options.skip_bad {
            return Err(self.refusal(gaps));
        }
        if self.unsold.count > 0 {
            let rows = counted(self.unsold.count, "row");
            self.summary
                .notes
                .push(format!("{rows} left out, as no sale:{}", indented(&self.unsold, 5)));
        }
        self.tell_assumptions(assumptions);
        if self.netted.count > 0 {
            self.summary.notes.push(format!(
                "`{}` was taken to include the expenses recorded for {}:{}",
                text::visible(layout.name(Field::Cost)),
                counted(self.netted.count, "car"),
                indented(&self.netted, 5)
            ));
        }
        if self.settled.count > 0 {
            let values = counted(self.settled.count, "value");
            let list = indented(&self.settled, 5);
            self.summary
                .notes
                .push(format!("{values} not taken, for a trade-in or a closed month:{list}"));
        }
        if self.updates.count > 0 {
            self.summary.notes.push(format!("updated:{}", indented(&self.updates, 20)));
        }
        if self.summary.cars() + self.bad.count + self.sold.count > 0 {
            self.tell_gaps(gaps);
            self.tell_unidentified(layout, gaps);
        } else if self.unsold.count > 0 {
            self.summary.warnings.push("no row is a sale".into());
        } else if layout.header.names.is_empty() {
            self.summary.warnings.push("the file is empty".into());
        } else if self.marked_sold.count == 0 {
            self.summary.warnings.push("the file is empty below its header".into());
        }
        self.tell_findings(options);
        Ok(self.summary)
    }

    fn refusal(&self, gaps: &[Gap]) -> Error {
        let mut help = String::from("nothing was imported; correct the file");
        let good = self.summary.cars() + self.sold.count;
        if good > 0 {
            help += ", or leave these rows out with --skip-bad";
        }
        if let Some(name) = self.culprit.filter(|_| self.bad.count >= good).map(ColumnRole::name) {
            help += &format!(
                "\nto do without that column, add --ignore {name}; to take another, --map {name}=HEADER"
            );
        }
        for gap in gaps.iter().filter(|gap| gap.is_main()) {
            if let Some(advice) = &gap.advice {
                help += &format!("\nno column for {}; {advice}", gap.role.name());
            }
        }
        Error::new(format!("{}:{}", counted(self.bad.count, "bad row"), self.bad.list(50)))
            .help(text::visible_lines(&help))
    }

    fn tell_assumptions(&mut self, assumptions: Assumptions) {
        let Assumptions { rounded, has_assumed_miles } = assumptions;
        let notes = &mut self.summary.notes;
        if has_assumed_miles {
            let note = "miles were assumed for readings without a unit; say which with --unit km \
                        or --unit mi";
            notes.push(note.into());
        }
        if rounded.count > 0 {
            notes.push(format!(
                "rounded {}:{}",
                counted(rounded.count, "number"),
                indented(&rounded, 5)
            ));
        }
    }

    fn tell_gaps(&mut self, gaps: &[Gap]) {
        let Summary { notes, warnings, .. } = &mut self.summary;
        let mut unguessed = Vec::new();
        for gap in gaps {
            let name = gap.role.name();
            match gap.advice.as_ref().map(|advice| format!("no column for {name}; {advice}")) {
                Some(line) if gap.is_main() => warnings.push(line),
                Some(line) => notes.push(line),
                None if gap.is_main() => unguessed.push(name),
                None => {}
            }
        }
        if let Some(first) = unguessed.first() {
            warnings.push(format!(
                "no column for {}; name one as in --map {first}=HEADER, or say --ignore {first}",
                unguessed.join(", ")
            ));
        }
    }

    fn tell_unidentified(&mut self, layout: &FeedLayout, gaps: &[Gap]) {
        if self.unidentified == 0 {
            return;
        }
        let stock = gaps
            .iter()
            .find(|gap| gap.role == Field::Stock.into())
            .and_then(|gap| gap.advice.as_deref());
        let otherwise = if layout.column(Field::Stock).is_some() {
            "give each a stock number of its own, or name another column with --map stock=HEADER"
        } else {
            "if a column has a number for each car, add --map stock=HEADER"
        };
        let advice = stock.unwrap_or(otherwise);
        self.summary.warnings.push(format!(
            "{} with no VIN, stock number or id to be known by next time: a row that changes \
             will count as another car; {advice}",
            counted(self.unidentified, "row")
        ));
    }

    fn tell_findings(&mut self, options: &ImportOptions) {
        let warnings = &mut self.summary.warnings;
        let mut lacking = Vec::new();
        for (&count, what) in self.lacking.iter().zip(["VIN", "price", "make", "color"]) {
            if count > 0 {
                lacking.push(format!("{} with no {what}", counted(count, "car")));
            }
        }
        if !lacking.is_empty() {
            let mut warning = lacking.join(", ");
            if self.lacking[0] > 0 {
                warning += "; a stock number stands in for a missing VIN";
            }
            warnings.push(warning);
        }
        let sold = if options.restock {
            "put back in stock"
        } else {
            "left out; if back on the lot, import with --restock"
        };
        for (findings, noun, what, most) in [
            (&self.bad, "bad row", "skipped", 50),
            (
                &self.false_totals,
                "totals row",
                "skipped, though the rows do not add up to it; some may be missing",
                10,
            ),
            (&self.sold, "sold car", sold, 10),
            (
                &self.marked_sold,
                "car",
                "marked as sold, and so left out; to book past sales, add --sales",
                10,
            ),
            (&self.repeated, "row", "repeated a VIN; the later row stands", 5),
            (&self.repeated_sales, "row", "repeated a sale, which counts once", 5),
            (
                &self.other_terms,
                "sale",
                "already here on other terms, and left so; correct with `car amend`",
                10,
            ),
            (
                &self.unlisted,
                "car",
                "in stock here but sold in the file, and so kept out of listings; record that with `car sell`",
                10,
            ),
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
        if !self.departed.is_empty() {
            warnings.push(format!(
                "{} in stock {} left the feed{}; if sold, record that with `car sell`:\n  {}",
                counted(self.departed.len(), "car"),
                if self.departed.len() == 1 { "has" } else { "have" },
                if self.bad.count > 0 { ", or had a bad row" } else { "" },
                text::some_of(&self.departed, 1000, "\n  ")
            ));
        }
    }
}

fn indented(findings: &Occurrences, most: usize) -> String {
    findings.list(most).replace('\n', "\n  ")
}
