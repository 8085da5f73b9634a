//! The rows that the reader leaves out of a table, and why.

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Skip {
    pub line: usize,
    pub reason: SkipReason,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum SkipReason {
    Title,
    RepeatedHeader,
    Units,
    Rule,
    Footer,
    Total,
    Misfit,
}

impl SkipReason {
    /// The reason as text, to follow the words "skipped, as".
    pub fn words(self) -> &'static str {
        match self {
            Self::Title => "it stands above the table",
            Self::RepeatedHeader => "it repeats the header",
            Self::Units => "a row of units",
            Self::Rule => "it only underlines the header",
            Self::Footer => "a footer",
            Self::Total => "a totals row",
            Self::Misfit => "it has the wrong number of cells",
        }
    }
}
