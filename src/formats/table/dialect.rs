//! Chooses the separator and the quoting of a delimited text.
//!
//! Each plausible dialect is scored with its best layout. The dialect whose rows agree best wins.

use super::layout::{Expectation, Layout, SampledRows};
use super::shape::{CellShape, Sketch};
use crate::error::{Error, Result};
use crate::formats::delimited::{self, Dialect, Quoting, separator_word};
use crate::formats::options::ReadOptions;
use crate::formats::source::Text;

/// Each separator, with the score of a cell that still contains it after splitting. A tab scores
/// lowest, because tabs are the rarest in ordinary text.
const SEPARATORS: [(u8, f32); 4] = [(b',', 0.5), (b';', 0.45), (b'\t', 0.1), (b'|', 0.5)];
/// The score of a cell in which every leftover separator is followed by a space, as in a sentence.
const PUNCTUATED: f32 = 0.85;
/// Two separators whose scores differ by less than this cannot be told apart.
const CLOSE: f32 = 0.015;

pub fn choose(text: &Text, options: &ReadOptions, expectation: Expectation) -> Result<Dialect> {
    let from = options.header.flatten().or(options.rows).map_or(1, |lines| lines.first);
    let (chunk, mut sample) = text.sample(from)?;
    sample.truncate(sample.floor_char_boundary(1 << 20));
    let has = |byte: u8| memchr::memchr(byte, sample.as_bytes()).is_some();
    let mut separators: Vec<_> = match options.separator.or(text.declared.map(Some)) {
        Some(given) => vec![given],
        None => {
            SEPARATORS.iter().map(|&(sign, _)| sign).filter(|&sign| has(sign)).map(Some).collect()
        }
    };
    let first_line =
        sample.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or_default();
    let is_whole = leftovers(first_line) == 1.0
        || CellShape::of(crate::formats::RawCell::text(first_line)).is_figure();
    if options.separator.is_none() && text.declared.is_none() {
        if separators.is_empty() {
            // A separator may still appear after the sample. The row that has it is then a misfit.
            separators.push(Some(text.usual));
        } else if is_whole && (!expectation.may_be_list || (expectation.is_known)(first_line)) {
            separators.push(None);
        }
    }
    let quotings = match options.quoting {
        Some(given) => vec![given],
        None => [
            (Quoting::Double, true),
            (Quoting::Backslash, sample.contains("\\\"")),
            (Quoting::Single, has_single_quotes(&sample)),
        ]
        .into_iter()
        .filter_map(|(quoting, is_plausible)| is_plausible.then_some(quoting))
        .collect(),
    };
    if let ([separator], [quoting]) = (&separators[..], &quotings[..]) {
        return Ok(Dialect { separator: *separator, quoting: *quoting });
    }
    let scored = |dialect: Dialect| {
        let batch = delimited::split(sample.clone(), &chunk, dialect).batch;
        let top = SampledRows::new(batch.rows().map(Sketch::of).collect(), true);
        let splits = dialect.separator.is_none() || batch.rows().any(|row| row.width() > 1);
        let prior = match dialect.separator {
            Some(b'\t') if text.usual == b'\t' => 0.3,
            Some(sign) if sign == text.usual => 0.03,
            None if text.usual == b'\t' => 0.2,
            // Penalise reading the file as one column if its rows plainly have separators.
            None if top.rows.iter().any(|row| cleanness(row) < PUNCTUATED) => -0.6,
            None => -0.03,
            // A list often has just one line, and its names may contain any separator.
            Some(_) if expectation.may_be_list && !sample.trim().contains('\n') => -1.0,
            Some(_) => 0.0,
        } - if dialect.quoting == Quoting::Single { 0.03 } else { 0.0 };
        let score = top.layouts(expectation).first().map_or(0.0, |layout| agreement(&top, layout));
        (score + prior, splits, dialect)
    };
    let best_of = |&separator: &Option<u8>| {
        // `max_by` takes the last of equal scores, so reverse the list to prefer the more usual
        // quoting.
        let all = quotings.iter().rev().map(|&quoting| scored(Dialect { separator, quoting }));
        all.max_by(|a, b| a.0.total_cmp(&b.0))
    };
    let mut readings: Vec<_> = separators.iter().filter_map(best_of).collect();
    readings.sort_by(|a, b| b.1.cmp(&a.1).then(b.0.total_cmp(&a.0)));
    match readings[..] {
        [(best, _, one), (second, true, other), ..]
            if best - second < CLOSE && !expectation.may_be_list =>
        {
            let [one, other] = [one, other].map(|dialect| separator_word(dialect.separator));
            Err(Error::new(format!(
                "its rows agree as well with the separator {one} as with {other}"
            ))
            .help(format!("say which, with --separator {one} or --separator {other}")))
        }
        _ => Ok(readings[0].2),
    }
}

/// Whether some cell may start with an apostrophe, and some cell end with one.
fn has_single_quotes(sample: &str) -> bool {
    let bytes = sample.as_bytes();
    let is_edge = |place: Option<usize>| {
        place.and_then(|place| bytes.get(place)).is_none_or(|byte| b",;\t|\r\n".contains(byte))
    };
    let quotes = || memchr::memchr_iter(b'\'', bytes);
    quotes().any(|place| is_edge(place.checked_sub(1)))
        && quotes().any(|place| is_edge(Some(place + 1)))
}

/// Scores how well the rows agree with each other, from 0 to 1. The top of the table and its body
/// each count for half.
fn agreement(top: &SampledRows, layout: &Layout) -> f32 {
    let (titles, body) = (&top.rows[..layout.header.start], &top.rows[layout.body..]);
    let Some(first) = top.rows.get(layout.header.end.saturating_sub(1).max(layout.header.start))
    else {
        return 0.0;
    };
    let (own, usual) = (first.row.width(), top.width.unwrap_or(0));
    let factor = |is_so: bool, factor: f32| if is_so { factor } else { 1.0 };
    let is_punctuation =
        top.is_spaced && top.rows[0].row.width() == 1 && body.iter().all(|row| row.figures() == 0);
    let head = cleanness(first)
        * factor(!titles.is_empty(), 0.85)
        * factor(!titles.is_empty() && layout.header.is_empty(), 0.9)
        * factor(titles.iter().any(|title| cleanness(title) < PUNCTUATED), 0.7)
        * factor(own != usual, 0.8)
        * factor(is_punctuation, 0.5);
    let of_row = |sketch: &Sketch| match sketch.row.width() {
        _ if sketch.row.has_unclosed_quote() => 0.0,
        width if width > own.max(usual) => 0.0,
        width => cleanness(sketch) * factor(width < usual || (width == 1 && own > 1), 0.6),
    };
    let rows = if body.is_empty() {
        head
    } else {
        body.iter().map(of_row).sum::<f32>() / body.len() as f32
    };
    (head + rows) / 2.0
}

/// Scores a row from 0 to 1. The score is below 1 if a cell still has separators or quotes that
/// another dialect would have removed.
fn cleanness(sketch: &Sketch) -> f32 {
    let of_cell = |(column, shape): (usize, CellShape)| match sketch.row.get(column) {
        _ if shape.is_figure() || sketch.row.is_quoted(column) => 1.0,
        text if text.starts_with('"') => 0.7 * leftovers(text),
        text if text.len() > 1 && text.starts_with('\'') && text.ends_with('\'') => {
            0.7 * leftovers(text)
        }
        // A `;` or `|` at the end of a name, as in `sep=;`, separates nothing.
        text => leftovers(text.trim_end_matches([';', '|'])),
    };
    sketch.cells().map(of_cell).fold(1.0, f32::min)
}

fn leftovers(text: &str) -> f32 {
    let of_sign = |&(sign, agreement): &(u8, f32)| {
        let places = || memchr::memchr_iter(sign, text.as_bytes());
        match places()
            .filter(|place| sign == b'\t' || text.as_bytes().get(place + 1) != Some(&b' '))
            .count()
        {
            0 if places().next().is_some() => PUNCTUATED,
            0 => 1.0,
            count => agreement / (0.9 + 0.1 * count as f32),
        }
    };
    SEPARATORS.iter().map(of_sign).fold(1.0, f32::min)
}
