//! Recognises the labels of summary rows, such as `Total` or `Closing balance`.

use crate::formats::{BatchRow, CellKind, plain_header};
use crate::text::dates;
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
    /// The closing balance of a card's statement, which is also the name of a shop.
    NewBalance,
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
        matches!(self, Self::OpeningBalance | Self::ClosingBalance | Self::NewBalance)
    }

    /// Whether the label claims that other rows add up to its row.
    pub fn is_sum(self) -> bool {
        self.is_bare_total() || matches!(self, Self::HasTotal | Self::ClosingBalance)
    }
}

const TOTALS: &str = "total totals totale totaal totaux totales totalt grandtotal subtotal subtotals sum summe summa \
                      zwischensumme gesamt gesamtsumme insgesamt";
const CERTAIN_TOTALS: &str = "grandtotal subtotal gesamtsumme zwischensumme";
/// The labels of balances that lack the word `balance`.
const OPENINGS: &str = "broughtforward anfangssaldo";
const CLOSINGS: &str = "carriedforward endsaldo";
/// The words that say which balance is meant, in a label that has the word `balance`.
const EARLIER: &str = "opening beginning starting start previous prior initial brought b bf bfwd";
/// `Final balance` is left out, because that is also the last payment of an invoice.
const LATER: &str = "closing ending end carried c cf cfwd";
/// The other words that the label of a balance may have.
const BESIDE_BALANCE: &str = "balance forward f fwd d down as of at on from for the this ledger account \
                              book cash statement period month day available st nd rd th";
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
    /// and bit 1 means that a label can end with it. Bit 2 means that a label can start with the
    /// group if the label has the word `balance`.
    static ENDS: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let mut ends = vec![0; 1 << 15];
        let words = |lists: [&'static str; 2]| {
            lists.into_iter().flat_map(str::split_whitespace).map(str::as_bytes)
        };
        words([TOTALS, STATISTICS])
            .filter_map(<[_]>::first_chunk)
            .for_each(|start| ends[slot(start)] |= 1);
        words([EARLIER, LATER])
            .chain(words(["balance", "new"]))
            .filter_map(<[_]>::first_chunk)
            .for_each(|start| ends[slot(start)] |= 4);
        words([TOTALS, COUNTED])
            .chain([&b"balance"[..]])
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
    let start = letters.first_chunk().map_or(0, |start| ENDS[slot(start)]);
    start & 1 != 0
        || letters.last_chunk().is_some_and(|end| ENDS[slot(end)] & 2 != 0)
        || (start & 4 != 0 && letters.windows(7).any(|it| it.eq_ignore_ascii_case(b"balance")))
}

fn is_among(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|known| known.eq_ignore_ascii_case(word))
}

/// The balance that some words name, as `Opening ledger balance as of 1 Jan` does. Any other word
/// makes the cell an event, such as `Balance transfer`.
fn balance<'a>(words: impl Iterator<Item = &'a str> + Clone) -> Option<RowLabel> {
    let has = |list| words.clone().any(|word| is_among(list, word));
    let is_known = |word| {
        [EARLIER, LATER, BESIDE_BALANCE, "new"].into_iter().any(|list| is_among(list, word))
            || dates::month_named(word).is_some()
    };
    if !has("balance") || !words.clone().all(is_known) {
        None
    } else if has(EARLIER) {
        Some(RowLabel::OpeningBalance)
    } else if has(LATER) {
        Some(RowLabel::ClosingBalance)
    } else if has("new") {
        Some(RowLabel::NewBalance)
    } else {
        has("forward fwd").then_some(RowLabel::OpeningBalance)
    }
}

fn of_cell(cell: &str) -> Option<RowLabel> {
    let plain = plain_header(cell.split(['(', ':']).next()?);
    let uncounted = plain.trim_start_matches(|c: char| c.is_ascii_digit());
    let counted =
        plain.strip_prefix("total").or((uncounted.len() < plain.len()).then_some(uncounted));
    if is_among(TOTALS, &plain) || counted.is_some_and(|noun| is_among(COUNTED, noun)) {
        let is_certain = is_among(CERTAIN_TOTALS, &plain);
        return Some(if is_certain { RowLabel::CertainTotal } else { RowLabel::Total });
    }
    // A date or a year may follow these labels, as in `Net income 2026`.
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
    if let Some(label) = balance(words()) {
        return Some(label);
    }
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
