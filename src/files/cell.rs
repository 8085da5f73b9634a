//! One cell of a table.

/// What a cell holds. Delimited text has no numbers or dates: its reader must judge the spelling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableCell<'a> {
    /// Also `#N/A`, which is how a spreadsheet says "no value".
    Blank,
    Text(&'a str),
    Number(Figure<'a>),
    /// `2026-01-31`, or `2026-01-31 16:25:00`.
    Date(&'a str),
    /// A formula's failure, such as `#REF!`.
    Error(&'a str),
}

/// A true number, whose point never marks thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Figure<'a> {
    /// Such as `-1234.5`.
    pub value: &'a str,
    /// With the zeros and the words of its format, such as `00042` or `150000 km`.
    pub shown: &'a str,
    /// Those words, or empty.
    pub unit: &'a str,
}

impl<'a> TableCell<'a> {
    /// The cell as the sheet shows it.
    #[inline]
    pub fn shown(self) -> &'a str {
        match self {
            Self::Blank => "",
            Self::Text(text) | Self::Date(text) | Self::Error(text) => text,
            Self::Number(figure) => figure.shown,
        }
    }

    /// What a spreadsheet means by `text` when it saves its failed formulas as CSV.
    #[inline]
    pub(super) fn of_failure(text: &'a str) -> Option<Self> {
        match text.strip_prefix('#')? {
            "N/A" => Some(Self::Blank),
            "REF!" | "VALUE!" | "DIV/0!" | "NAME?" | "NUM!" | "NULL!" | "SPILL!" | "CALC!" => {
                Some(Self::Error(text))
            }
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum CellKind {
    #[default]
    Blank,
    Text,
    Number,
    Date,
    Error,
}

/// A cell of a workbook or of JSON, with all that is known of it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct GridCell<'a> {
    pub kind: CellKind,
    pub shown: &'a str,
    /// As the file spells it, without a format.
    pub stored: &'a str,
    pub unit: &'a str,
    /// Whether it belongs to a cell further up, which is merged with this one.
    pub is_carried: bool,
}

impl<'a> GridCell<'a> {
    pub fn new(kind: CellKind, text: &'a str) -> Self {
        let text = text.trim();
        Self { kind, shown: text, stored: text, unit: "", is_carried: false }
    }

    pub fn text(text: &'a str) -> Self {
        Self::new(CellKind::Text, text)
    }

    pub fn failure(name: &'a str) -> Self {
        match TableCell::of_failure(name) {
            Some(TableCell::Blank) => Self { shown: "", ..Self::new(CellKind::Blank, name) },
            _ => Self::new(CellKind::Error, name),
        }
    }

    /// `2026-01-31T00:00:00` is shown as `2026-01-31`.
    pub fn date(iso: &'a str) -> Self {
        Self { shown: iso.trim_end_matches("T00:00:00"), ..Self::new(CellKind::Date, iso) }
    }

    pub fn cell(self) -> TableCell<'a> {
        match self.kind {
            CellKind::Blank => TableCell::Blank,
            CellKind::Text => TableCell::Text(self.shown),
            CellKind::Date => TableCell::Date(self.shown),
            CellKind::Error => TableCell::Error(self.shown),
            CellKind::Number => {
                // Only JSON stores an exponent, and it shows the number written out.
                let value = if self.stored.contains(['e', 'E']) { self.shown } else { self.stored };
                TableCell::Number(Figure { value, shown: self.shown, unit: self.unit })
            }
        }
    }
}
