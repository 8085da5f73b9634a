//! Recognises the labels of summary rows, such as `Total` or `Closing balance`.

use crate::formats::{BatchRow, CellKind, plain_header};
use std::sync::LazyLock;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RowLabel {
    /// A label that starts with a word such as `Average`. An ordinary name may start that way too.
    Statistic,
    /// A figure that a report works out from its totals, such as `Net income`.
    Outcome,
    /// The balance before a statement's events, such as `Opening balance` or `Brought forward`.
    OpeningBalance,
    /// The balance after a statement's events, such as `Closing balance` or `Carried forward`.
    ClosingBalance,
    /// A word for a total among other words, as in `North (Total)` but also in `Total Energies`.
    HasTotal,
    /// A label for a total and nothing else, such as `Total` or `12 cars`. It may still be a name.
    Total,
    /// A label for a total that no firm or item has as its name, such as `Grand total`.
    CertainTotal,
}

impl RowLabel {
    /// Whether the cell has nothing but a label for a total.
    pub fn is_bare_total(self) -> bool {
        matches!(self, Self::Total | Self::CertainTotal)
    }

    pub fn is_balance(self) -> bool {
        matches!(self, Self::OpeningBalance | Self::ClosingBalance)
    }

    /// Whether the label claims that other rows add up to its row.
    pub fn is_sum(self) -> bool {
        self.is_bare_total() || matches!(self, Self::HasTotal | Self::ClosingBalance)
    }
}

const TOTALS: &str = "total totals totale totaal totaux totales totalt grandtotal subtotal subtotals sum summe summa \
                      zwischensumme gesamt gesamtsumme insgesamt";
const CERTAIN_TOTALS: &str = "grandtotal subtotal gesamtsumme zwischensumme";
const OPENINGS: &str = "openingbalance beginningbalance startingbalance previousbalance \
                        balanceforward broughtforward balancebroughtforward anfangssaldo";
const CLOSINGS: &str = "closingbalance endingbalance carriedforward balancecarriedforward endsaldo";
const OUTCOMES: &str = "netincome netprofit netloss netincomeloss netprofitloss netearnings \
                        grossprofit operatingincome operatingprofit netoperatingincome \
                        netordinaryincome netotherincome";
const STATISTICS: &str = "average avg mean count";
const COUNTED: &str = "value amount price cost count items numberofitems cars car vehicles vehicle unit units rows records cards";

#[inline]
pub fn of_row(row: BatchRow) -> Option<RowLabel> {
    find(row).map(|(_, label)| label)
}

/// Returns a row's label with its column. Only the first cell that starts or ends like a word can
/// hold the label.
#[inline]
pub fn find(row: BatchRow) -> Option<(usize, RowLabel)> {
    let is_wordy = |byte: &u8| *byte >= b'A' || *byte == b')';
    let (column, bytes) =
        (0..row.width()).map(|column| (column, row.raw(column).1.trim_ascii())).find(
            |(_, bytes)| bytes.first().is_some_and(is_wordy) || bytes.last().is_some_and(is_wordy),
        )?;
    let cell = may_be_label(bytes).then(|| row.cell(column))?;
    Some((column, of_cell(cell.value).filter(|_| cell.kind == CellKind::Text)?))
}

pub fn has_label(cell: &str) -> bool {
    may_be_label(cell.as_bytes()) && of_cell(cell).is_some()
}

pub fn is_total_label(cell: &str) -> bool {
    may_be_label(cell.as_bytes()) && of_cell(cell).is_some_and(RowLabel::is_bare_total)
}

/// A quick filter, because every row of a file is tested. It rejects nearly all cells by their
/// first and last three letters.
#[inline]
fn may_be_label(cell: &[u8]) -> bool {
    fn slot(letters: &[u8; 3]) -> usize {
        letters.iter().fold(0, |slot, letter| slot << 5 | usize::from(letter & 31))
    }
    /// Flags for each group of three letters. Bit 0 means that a label can start with the group,
    /// and bit 1 means that a label can end with it.
    static ENDS: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let mut ends = vec![0; 1 << 15];
        let words = |lists: [&'static str; 2]| {
            lists.into_iter().flat_map(str::split_whitespace).map(str::as_bytes)
        };
        words([TOTALS, STATISTICS])
            .filter_map(<[_]>::first_chunk)
            .for_each(|start| ends[slot(start)] |= 1);
        words([TOTALS, COUNTED])
            .chain(words([OPENINGS, CLOSINGS]))
            .chain(OUTCOMES.split_whitespace().map(str::as_bytes))
            .filter_map(<[_]>::last_chunk)
            .for_each(|end| ends[slot(end)] |= 2);
        ends
    });
    let (Some(first), Some(last)) = (
        cell.iter().position(u8::is_ascii_alphabetic),
        cell.iter().rposition(u8::is_ascii_alphabetic),
    ) else {
        return false;
    };
    let letters = &cell[first..=last];
    letters.first_chunk().is_some_and(|start| ENDS[slot(start)] & 1 != 0)
        || letters.last_chunk().is_some_and(|end| ENDS[slot(end)] & 2 != 0)
}

fn of_cell(cell: &str) -> Option<RowLabel> {
    let is_among = |list: &str, word: &str| {
        list.split_whitespace().any(|known| known.eq_ignore_ascii_case(word))
    };
    let plain = plain_header(cell.split(['(', ':']).next()?);
    let uncounted = plain.trim_start_matches(|c: char| c.is_ascii_digit());
    let counted =
        plain.strip_prefix("total").or((uncounted.len() < plain.len()).then_some(uncounted));
    if is_among(TOTALS, &plain) || counted.is_some_and(|noun| is_among(COUNTED, noun)) {
        let is_certain = is_among(CERTAIN_TOTALS, &plain);
        return Some(if is_certain { RowLabel::CertainTotal } else { RowLabel::Total });
    }
    // A date or a year may follow these labels, as in `Opening balance 01/03/2026`.
    let undated = plain.trim_end_matches(|c: char| c.is_ascii_digit());
    let phrases = [
        (OPENINGS, RowLabel::OpeningBalance),
        (CLOSINGS, RowLabel::ClosingBalance),
        (OUTCOMES, RowLabel::Outcome),
    ];
    if let Some((_, label)) = phrases.into_iter().find(|(list, _)| is_among(list, undated)) {
        return Some(label);
    }
    let words = || cell.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    // A report ends each group with a row such as `Ford (2 units)`.
    let counts_rows = cell
        .strip_suffix(')')
        .and_then(|rest| rest.rsplit_once('(')?.1.split_once(' '))
        .is_some_and(|(count, noun)| count.parse::<u32>().is_ok() && is_among(COUNTED, noun));
    if counts_rows || words().any(|word| is_among(TOTALS, word)) {
        return Some(RowLabel::HasTotal);
    }
    words().next().filter(|first| is_among(STATISTICS, first)).map(|_| RowLabel::Statistic)
}
