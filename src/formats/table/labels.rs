//! The words by which a row calls itself a total.

use crate::formats::{BatchRow, CellKind, plain_header};
use std::sync::LazyLock;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum RowLabel {
    /// `Average`, which is also how a name may start.
    Statistic,
    /// `North (Total)`, but also `Total Energies`.
    HasTotal,
    /// `Total`, `Grand total:` or `12 cars`, which is nothing but a label.
    Total,
}

const TOTALS: &str = "total totals totale totaal totaux totales totalt grandtotal subtotal subtotals sum summe summa \
                      zwischensumme gesamt gesamtsumme insgesamt";
/// A running total, at the break of a page or the end of a statement.
const CARRIED: &str = "carriedforward broughtforward balancecarriedforward balancebroughtforward \
                       closingbalance endingbalance endsaldo";
const STATISTICS: &str = "average avg mean count";
const COUNTED: &str = "value amount price cost count items numberofitems cars car vehicles vehicle unit units rows records cards";

/// The label is in the first cell that starts or ends like a word.
#[inline]
pub fn of_row(row: BatchRow) -> Option<RowLabel> {
    let is_wordy = |byte: &u8| *byte >= b'A' || *byte == b')';
    let (column, bytes) =
        (0..row.width()).map(|column| (column, row.raw(column).1.trim_ascii())).find(
            |(_, bytes)| bytes.first().is_some_and(is_wordy) || bytes.last().is_some_and(is_wordy),
        )?;
    let cell = may_be_label(bytes).then(|| row.cell(column))?;
    of_cell(cell.value).filter(|_| cell.kind == CellKind::Text)
}

pub fn has_label(cell: &str) -> bool {
    may_be_label(cell.as_bytes()) && of_cell(cell).is_some()
}

pub fn is_balance(cell: &str) -> bool {
    may_be_label(cell.as_bytes()) && CARRIED.split_whitespace().any(|it| it == plain_header(cell))
}

/// Whether a label is one that no firm or item is called, as `Grand total` is.
pub fn is_never_a_name(label: &str) -> bool {
    matches!(&*plain_header(label), "grandtotal" | "subtotal" | "gesamtsumme" | "zwischensumme")
}

pub fn is_total_label(cell: &str) -> bool {
    may_be_label(cell.as_bytes()) && of_cell(cell) == Some(RowLabel::Total)
}

/// Every row of a file is asked, so nearly all are turned away by their first and last three letters.
#[inline]
fn may_be_label(cell: &[u8]) -> bool {
    fn slot(letters: &[u8; 3]) -> usize {
        letters.iter().fold(0, |slot, letter| slot << 5 | usize::from(letter & 31))
    }
    /// Bit 0 marks the start of a label, and bit 1 the end of one.
    static ENDS: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let mut ends = vec![0; 1 << 15];
        let words = |lists: [&'static str; 2]| {
            lists.into_iter().flat_map(str::split_whitespace).map(str::as_bytes)
        };
        words([TOTALS, STATISTICS])
            .filter_map(<[_]>::first_chunk)
            .for_each(|start| ends[slot(start)] |= 1);
        words([TOTALS, COUNTED])
            .chain(words([CARRIED, ""]))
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
        return Some(RowLabel::Total);
    }
    let words = || cell.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    // A report ends each group with a row such as `Ford (2 units)`.
    let counts_rows = cell
        .strip_suffix(')')
        .and_then(|rest| rest.rsplit_once('(')?.1.split_once(' '))
        .is_some_and(|(count, noun)| count.parse::<u32>().is_ok() && is_among(COUNTED, noun));
    if counts_rows || is_among(CARRIED, &plain) || words().any(|word| is_among(TOTALS, word)) {
        return Some(RowLabel::HasTotal);
    }
    words().next().filter(|first| is_among(STATISTICS, first)).map(|_| RowLabel::Statistic)
}
