//! Describes how the reader read a table, as a record for `--explain`.

use super::layout::Expectation;
use super::reader::{Next, TableReader};
use super::sift::Misfits;
use super::typed::TypedReader;
use crate::error::Result;
use crate::formats::delimited::separator_word;
use crate::formats::{ReadOptions, TableSource, Tick};
use crate::lang::value::inference::ColumnType;
use crate::lang::value::{TableBuilder, Value};

impl TypedReader {
    /// Makes a reader that decides as an importer would, by using the column names that it expects.
    pub fn expecting(
        source: TableSource,
        options: &ReadOptions,
        expectation: Expectation,
        tick: Tick,
    ) -> Result<Self> {
        let reader = TableReader::new(source, options, expectation, Misfits::Skip)?;
        Self::of(reader.settled(tick)?, None)
    }

    /// Reads the whole file, and returns a record that describes how it was read.
    pub fn explain(mut self, tick: Tick) -> Result<Value> {
        while !matches!(self.next(tick)?, Next::End) {}
        let (reader, decision) = (&self.reader, self.reader.decision());
        let mut skipped =
            TableBuilder::new(Vec::from(["line", "reason"].map(ecow::EcoString::from)).into());
        for skip in reader.skipped() {
            skipped.push([skip.line.into(), skip.reason.words().into()])?;
        }
        let mut columns = TableBuilder::new(
            Vec::from(["name", "type", "unit"].map(ecow::EcoString::from)).into(),
        );
        for column in &self.columns {
            let unit =
                column.evidence.unit().filter(|_| matches!(column.kind, ColumnType::Number(_)));
            columns.push([column.name.clone().into(), column.kind.name().into(), unit.into()])?;
        }
        let dialect = reader.source.grid().is_none().then_some(decision.dialect);
        Value::record([
            ("encoding", reader.source.encoding.into()),
            ("separator", dialect.map(|dialect| separator_word(dialect.separator)).into()),
            ("header", Value::list(decision.header.iter().map(|&line| Value::from(line)))?),
            ("rows", reader.findings.rows.into()),
            ("skipped", skipped.finish()?),
            ("columns", columns.finish()?),
            ("quote", dialect.map(|dialect| dialect.quoting.word()).into()),
        ])
    }
}
