//! Reads a list of items as people type it, with each count in its line: `12 arrow`, `arrow: 12`.

use super::counter::read_count;
use crate::error::{Error, Result};
use crate::formats::table::RawRows;
use crate::text;

/// An item, with its count as it was typed.
pub struct ItemLine<'a> {
    pub number: usize,
    pub name: &'a str,
    pub count: Option<&'a str>,
    /// Whether the count may as well be a measure that belongs to the name.
    may_be_measure: bool,
}

impl ItemLine<'_> {
    /// How many items the line stands for.
    pub fn quantity(&self) -> Result<i64> {
        match (self.count, self.name) {
            (Some(count), name) if self.may_be_measure => Err(Error::new(format!(
                "{} may be one item or {count}; write `1 {count} …` or `{count}x …`",
                text::quoted(&format!("{count} {name}"))
            ))),
            (None, name) if name.split_whitespace().any(starts_with_digit) => {
                Err(Error::new(format!(
                    "the number in {} may be a count; put the count first, even if it is 1",
                    text::quoted(name)
                )))
            }
            (_, name) if name.split(" and ").skip(1).any(starts_with_digit) => {
                Err(Error::new(format!(
                    "{} may be several items; put each on a line of its own",
                    text::quoted(name)
                )))
            }
            (count, _) => count.map_or(Ok(1), |count| read_count(count, None)),
        }
    }
}

/// The kind of list that the lines of a file make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineStyle {
    /// The output of `inv show` or `inv table`.
    Printed,
    /// Every line has a bullet, or there are several lines and most of them have a count.
    Typed,
    /// Every line ends in a bare number, which may be a count (`arrow 12`) or part of a name
    /// (`Potion 2`). This holds the number of the first such line.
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
    let mut first_line = None;
    let are_single_cells = each_line(source, |number, text, is_first| {
        has_title |= is_first && text == TITLE;
        ends_in_total = text.starts_with(TOTAL);
        if is_heading(text) || is_rule(text) {
            return true;
        }
        let line = split(number, text);
        lines += 1;
        counted += usize::from(line.count.is_some());
        bulleted += usize::from(without_bullet(text).is_some());
        // A name with a count or a bullet may contain a comma. But `2 rope, 3 ruby` and `10 foot
        // pole,2` are rows of several cells.
        let mut cells = separator.iter().flat_map(|&mark| line.name.split(mark).skip(1));
        let is_item = line.count.is_some() || without_bullet(text).is_some();
        has_cells |= line.name.starts_with('"')
            || cells.any(|cell| {
                !is_item || cell.trim_start().starts_with(|c: char| c.is_ascii_digit())
            });
        numbered += usize::from(ends_in_number(text));
        first_line.get_or_insert(number);
        has_title || !has_cells
    });
    if !are_single_cells {
        LineStyle::Other
    } else if has_title && ends_in_total {
        LineStyle::Printed
    } else if has_cells || (lines < 2 && bulleted == 0) {
        LineStyle::Other
    } else if counted * 2 > lines || bulleted == lines {
        LineStyle::Typed
    } else {
        first_line.filter(|_| numbered == lines).map_or(LineStyle::Other, LineStyle::Ambiguous)
    }
}

/// Whether a line only introduces the lines below it, as `Loot:` and `# Loot` do.
pub fn is_heading(text: &str) -> bool {
    let is_marked = text.starts_with('#') && text.trim_start_matches('#').starts_with(' ');
    is_marked || (text.ends_with(':') && split(0, text).count.is_none())
}

/// The numbers of the lines that are headings in a list of cards whose counts come first. A heading
/// is a word such as `Sideboard`, or a line such as `Trainer: 4` whose count is the sum of the
/// lines below it.
pub fn headings(source: &RawRows) -> Vec<usize> {
    const WORDS: [&str; 6] =
        ["deck", "mainboard", "sideboard", "maybeboard", "commander", "companion"];
    let amount =
        |count: Option<&str>| count.and_then(|count| count.replace(',', "").parse::<i64>().ok());
    // For each possible heading: its line number, the count that it states, the sum of the lines
    // below it, and how many such lines there are.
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
    // A stated count may equal a single line below it by chance. Such a line is a heading only if a
    // surer heading shows that the list has parts.
    let has_parts = parts.iter().any(|part| adds_up(part) && (part.3 > 1 || part.1.is_none()));
    parts.iter().filter(|part| has_parts && adds_up(part)).map(|part| part.0).collect()
}

/// Gives `take` each item of a printed or typed list, for as long as it returns true.
pub fn each_item(source: &RawRows, style: LineStyle, mut take: impl FnMut(ItemLine) -> bool) {
    each_line(source, |number, text, is_first| {
        let is_header = text.split_whitespace().eq(["count", "item", "name"]);
        match style {
            _ if is_rule(text) => true,
            LineStyle::Printed if is_first || is_header => true,
            LineStyle::Printed if !text.starts_with(TOTAL) => {
                // Do not use `split`: in printed output, a name may itself begin with an `x` or a
                // dash.
                let (count, name) = text.split_once(' ').unwrap_or(("", text));
                take(ItemLine { number, name, count: Some(count), may_be_measure: false })
            }
            _ if is_heading(text) => {
                take(ItemLine { number, name: text, count: None, may_be_measure: false })
            }
            _ => take(split(number, text)),
        }
    });
}

/// Calls `take` with each line's number, its text, and whether it is the first line. Returns
/// whether every line was visited. It stops early if `take` returns false, or at a workbook's row
/// with several cells.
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

pub fn split(number: usize, text: &str) -> ItemLine<'_> {
    let text = without_bold(without_bullet(text).unwrap_or(text));
    // In `50 ft rope x2`, only the last number is sure to be a count.
    let may_be_measure = starts_with_measure(text);
    let first = || count_first(text).filter(|_| !may_be_measure || count_last(text).is_none());
    match first() {
        Some((name, count)) => {
            ItemLine { number, name: without_bold(name), count: Some(count), may_be_measure }
        }
        None => {
            let (name, count) = count_last(text).map_or((text, None), |it| (it.0, Some(it.1)));
            ItemLine { number, name: without_bold(name), count, may_be_measure: false }
        }
    }
}

/// Whether a text starts with a digit, after any bracket or Markdown emphasis.
fn starts_with_digit(text: &str) -> bool {
    text.trim_start_matches(['*', '_', '(']).starts_with(|c: char| c.is_ascii_digit())
}

/// A text without the asterisks that make it bold in Markdown.
fn without_bold(text: &str) -> &str {
    text.strip_prefix("**").and_then(|rest| rest.strip_suffix("**")).unwrap_or(text)
}

/// Whether a line is only a rule, such as `---`.
fn is_rule(text: &str) -> bool {
    text.bytes().all(|byte| byte == b'-')
}

/// Whether a line starts with a number and a unit, as `50 ft rope` does.
fn starts_with_measure(text: &str) -> bool {
    const UNITS: &str = "ft foot feet in inch m metre meter cm yd yard lb lbs pound oz ounce kg g ml l \
                         litre liter gallon";
    let mut words = text.split_whitespace();
    let is_unit = |word: &str| {
        UNITS.split_whitespace().any(|unit| unit.eq_ignore_ascii_case(word.trim_end_matches('.')))
    };
    words.next().is_some_and(is_count)
        && words.next().is_some_and(is_unit)
        && words.next().is_some()
}

/// Splits a line such as `12 arrow`, `12x arrow` or `12 × arrow` into the name and the count.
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

/// Splits a line such as `arrow: 12`, `arrow = 12`, `arrow - 12`, `arrow x12`, `arrow 12x` or
/// `arrow (12)` into the name and the count.
fn count_last(text: &str) -> Option<(&str, &str)> {
    let bracketed = text.strip_suffix(')').and_then(|rest| rest.rsplit_once(" ("));
    let marked = text.strip_suffix(TIMES).and_then(|rest| rest.rsplit_once(' '));
    let (name, count) = bracketed.or(marked).or_else(|| {
        let marks = [":", "=", " - ", " – ", " x", " X", "×"].into_iter();
        marks.filter_map(|mark| text.rsplit_once(mark)).min_by_key(|(_, count)| count.len())
    })?;
    let count = count.trim_start_matches(TIMES).trim_start();
    let name = name.trim_end().trim_end_matches(':');
    let has_name = name.contains(char::is_alphabetic);
    (is_count(count) && has_name).then_some((name, count))
}

/// Whether a text ends in a bare number after some letters, as `arrow 12` and `Potion 2` do.
pub fn ends_in_number(text: &str) -> bool {
    text.rsplit_once(' ').is_some_and(|(_, last)| is_count(last))
        && text.contains(char::is_alphabetic)
}

const TIMES: [char; 3] = ['x', 'X', '×'];

/// Whether a word is all digits, perhaps with commas between the thousands.
fn is_count(word: &str) -> bool {
    let is_digits = |group: &str| !group.is_empty() && group.bytes().all(|b| b.is_ascii_digit());
    word.split(',').all(is_digits) && word.split(',').skip(1).all(|group| group.len() == 3)
}

/// The text after a bullet such as `- `, `* `, `• ` or `1. `, and after any check box, if
/// the line starts with a bullet.
pub fn without_bullet(text: &str) -> Option<&str> {
    let (mark, rest) = text.split_once(char::is_whitespace)?;
    let is_numbered = mark.strip_suffix(['.', ')']).is_some_and(is_count);
    let rest = rest.trim_start();
    let unboxed = ["[ ] ", "[x] ", "[X] "].into_iter().find_map(|it| rest.strip_prefix(it));
    (is_numbered || matches!(mark, "-" | "*" | "•" | "–")).then(|| unboxed.unwrap_or(rest))
}
