//! A list of items as people type it, with each count in its line: `12 arrow`, `arrow: 12`.

use crate::formats::table::RawRows;

/// An item, with its count as it was typed.
pub struct ItemLine<'a> {
    pub number: usize,
    pub name: &'a str,
    pub count: Option<&'a str>,
}

/// What the lines of a file turn out to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineStyle {
    /// The output of `inv show` or `inv table`.
    Printed,
    /// Two or more lines of which most have a count, or all have a bullet.
    Typed,
    /// Names, though this line may have been meant to hold a count.
    Doubtful(usize),
    /// Lines that all end in a bare number, from this one on: `arrow 12`, but also `Potion 2`.
    Ambiguous(usize),
    Other,
}

const TITLE: &str = "Inventory:";
const TOTAL: &str = "Total number of items:";

pub fn style(source: &RawRows) -> LineStyle {
    let separator = source.text.as_ref().and_then(|text| text.separator);
    let mut has_title = false;
    let mut ends_in_total = false;
    let mut lines = 0;
    let mut counted = 0;
    let mut bulleted = 0;
    let mut numbered = 0;
    let mut has_cells = false;
    let mut doubt = None;
    let are_single_cells = each_line(source, |number, text, is_first| {
        has_title |= is_first && text == TITLE;
        ends_in_total = text.starts_with(TOTAL);
        if is_first && text.ends_with(':') {
            return true;
        }
        let line = split(number, text);
        lines += 1;
        counted += usize::from(line.count.is_some());
        bulleted += usize::from(without_bullet(text).is_some());
        // A counted name may hold a comma, but `2 rope, 3 ruby` and `10 foot pole,2` have cells.
        let mut cells = separator.iter().flat_map(|&mark| line.name.split(mark).skip(1));
        has_cells |= line.name.starts_with('"')
            || cells.any(|cell| {
                line.count.is_none() || cell.trim_start().starts_with(|c: char| c.is_ascii_digit())
            });
        let ends_in_number = text.rsplit_once(' ').is_some_and(|(_, last)| is_count(last));
        numbered += usize::from(ends_in_number && text.contains(char::is_alphabetic));
        if line.count.is_some() || ends_in_number {
            doubt.get_or_insert(number);
        }
        has_title || !has_cells
    });
    if !are_single_cells {
        LineStyle::Other
    } else if has_title && ends_in_total {
        LineStyle::Printed
    } else if has_cells || lines < 2 {
        LineStyle::Other
    } else if counted * 2 > lines || bulleted == lines {
        LineStyle::Typed
    } else {
        let style = if numbered == lines { LineStyle::Ambiguous } else { LineStyle::Doubtful };
        doubt.map_or(LineStyle::Other, style)
    }
}

/// The lines that head the parts of a list of cards. In a list whose counts come first, such a line is a word such
/// as `Sideboard`, or one like `Trainer: 4` that the lines below it add up to.
pub fn headings(source: &RawRows) -> Vec<usize> {
    const WORDS: [&str; 6] =
        ["deck", "mainboard", "sideboard", "maybeboard", "commander", "companion"];
    let amount =
        |count: Option<&str>| count.and_then(|count| count.replace(',', "").parse::<i64>().ok());
    // Each has its line, the count that it states, and the sum and the number of the lines below it.
    let mut parts: Vec<(usize, Option<i64>, i64, usize)> = Vec::new();
    each_line(source, |number, text, _| {
        match (count_first(text), parts.last_mut()) {
            (Some((_, count)), Some((_, _, sum, lines))) => {
                (*sum, *lines) = (sum.saturating_add(amount(Some(count)).unwrap_or(0)), *lines + 1)
            }
            (Some(_), None) => {}
            (None, _)
                if WORDS
                    .iter()
                    .any(|word| word.eq_ignore_ascii_case(text.trim_end_matches(':'))) =>
            {
                parts.push((number, None, 0, 0))
            }
            (None, _) => {
                parts.push((number, Some(amount(split(number, text).count).unwrap_or(-1)), 0, 0))
            }
        }
        true
    });
    let adds_up = |&(_, stated, sum, lines): &(usize, Option<i64>, i64, usize)| {
        lines > 0 && stated.is_none_or(|stated| stated == sum)
    };
    // One line below may match by chance, unless another heading has shown that the list has parts.
    let has_parts = parts.iter().any(|part| adds_up(part) && (part.3 > 1 || part.1.is_none()));
    parts.iter().filter(|part| has_parts && adds_up(part)).map(|part| part.0).collect()
}

/// Gives `take` each item of a printed or typed list, for as long as it returns true.
pub fn each_item(source: &RawRows, style: LineStyle, mut take: impl FnMut(ItemLine) -> bool) {
    each_line(source, |number, text, is_first| {
        let is_rule = text.bytes().all(|byte| byte == b'-');
        let is_header = text.split_whitespace().eq(["count", "item", "name"]);
        match style {
            _ if is_first && text.ends_with(':') => true,
            LineStyle::Printed if is_rule || is_header => true,
            LineStyle::Printed if !text.starts_with(TOTAL) => {
                // Here a name may itself begin with an `x` or a dash.
                let (count, name) = text.split_once(' ').unwrap_or(("", text));
                take(ItemLine { number, name, count: Some(count) })
            }
            _ => take(split(number, text)),
        }
    });
}

/// Whether it got to the end: `take` stops it by returning false, and so does a workbook's row with
/// several cells. `take` gets a line's number, its text, and whether it is the first.
fn each_line(source: &RawRows, mut take: impl FnMut(usize, &str, bool) -> bool) -> bool {
    let mut is_first = true;
    let mut take = |number, text: &str| take(number, text, std::mem::take(&mut is_first));
    if let Some(whole) = &source.text {
        return whole.lines().all(|(number, line)| {
            // A spreadsheet ends each line with a separator if some row once had a second cell.
            let text = line.trim_end_matches(|c| Some(c) == whole.separator);
            text.is_empty() || take(number, text)
        });
    }
    source.names.as_ref().is_none_or(|names| names.len() < 2)
        && source.rows().all(|row| {
            let mut cells = row.filled();
            cells.next().is_some_and(|(_, only)| cells.next().is_none() && take(row.number(), only))
        })
}

fn split(number: usize, text: &str) -> ItemLine<'_> {
    let text = without_bullet(text).unwrap_or(text);
    match count_first(text).or_else(|| count_last(text)) {
        Some((name, count)) => ItemLine { number, name, count: Some(count) },
        None => ItemLine { number, name: text, count: None },
    }
}

/// `12 arrow`, `12x arrow`, `12 × arrow`.
fn count_first(text: &str) -> Option<(&str, &str)> {
    let (first, rest) = text.split_once(char::is_whitespace)?;
    let count = first.strip_suffix(TIMES).unwrap_or(first);
    let name = match rest.trim_start().split_once(' ') {
        Some(("x" | "X" | "×" | "-" | "–", name)) => name,
        _ => rest,
    };
    let is_grouped = text.split_whitespace().all(is_count);
    (is_count(count) && !is_grouped).then_some((name.trim_start(), count))
}

/// `arrow: 12`, `arrow = 12`, `arrow - 12`, `arrow x12`, `arrow (12)`.
fn count_last(text: &str) -> Option<(&str, &str)> {
    let bracketed = text.strip_suffix(')').and_then(|rest| rest.rsplit_once(" ("));
    let (name, count) = bracketed.or_else(|| {
        let marks = [":", "=", " - ", " – ", " x", " X", "×"].into_iter();
        marks.filter_map(|mark| text.rsplit_once(mark)).min_by_key(|(_, count)| count.len())
    })?;
    let count = count.trim_start_matches(TIMES).trim_start();
    let name = name.trim_end().trim_end_matches(':');
    let has_name = name.contains(char::is_alphabetic);
    (is_count(count) && has_name).then_some((name, count))
}

const TIMES: [char; 3] = ['x', 'X', '×'];

/// Digits, perhaps with commas for thousands.
fn is_count(word: &str) -> bool {
    let is_digits = |group: &str| !group.is_empty() && group.bytes().all(|b| b.is_ascii_digit());
    word.split(',').all(is_digits) && word.split(',').skip(1).all(|group| group.len() == 3)
}

/// What follows `- `, `* `, `• ` or `1. `.
fn without_bullet(text: &str) -> Option<&str> {
    let (mark, rest) = text.split_once(char::is_whitespace)?;
    let is_numbered = mark.strip_suffix(['.', ')']).is_some_and(is_count);
    (is_numbered || matches!(mark, "-" | "*" | "•" | "–")).then_some(rest.trim_start())
}
