//! Decides which rows at the top of a table are titles, which are its header, and where its body
//! starts.
//!
//! Each row has a cost in each of these roles. A layout gives every row one role, and the layout's
//! cost is the sum of the rows' costs.

use super::shape::{self, CellShape, Cost, Profile, Sketch};
use std::ops::Range;

/// The body starts within this many rows of the top.
const DEEPEST: usize = 64;
const MOST_HEADER_ROWS: usize = 3;

/// The cost of having no header, since most tables have one.
const NO_HEADER: Cost = 3.5;
/// The cost of a name with the same type as the cells below it, such as a number above numbers.
const FIGURE_AS_NAME: Cost = 5.0;
/// The cost of a column that has cells but no name.
const NO_NAME: Cost = 2.0;
/// The cost of a second or third row in the header.
const FURTHER_HEADER_ROW: Cost = 3.0;
/// The cost of each cell after the first in a title. It is also the cost of a header cell above a
/// name that is already complete.
const FURTHER_CELL: Cost = 2.5;
/// The cost of a title that fills as many cells as the table's rows do.
const FULL_TITLE: Cost = 4.0;
/// The amount subtracted from a header's cost for each name that the importer knows.
const KNOWN_NAME: Cost = 3.0;

/// The positions of the header and the body among the sampled rows. Earlier rows are titles.
#[derive(Clone)]
pub struct Layout {
    /// The rows of the header. The range is empty if there is no header.
    pub header: Range<usize>,
    /// The first row of the body. It is past `header.end` if a row of units lies between them.
    pub body: usize,
    pub cost: Cost,
}

/// The caller's knowledge of the table before it is read.
#[derive(Clone, Copy)]
pub struct Expectation<'a> {
    /// Whether a cell is a name that the caller looks for in a header.
    pub is_known: &'a dyn Fn(&str) -> bool,
    /// Whether the file may be a plain list, whose lines have any number of cells.
    pub may_be_list: bool,
}

impl Expectation<'_> {
    pub const NONE: Self = Self { is_known: &|_| false, may_be_list: false };
}

/// The sampled rows, with the features that most of them share.
pub struct SampledRows<'a> {
    pub rows: Vec<Sketch<'a>>,
    /// How many cells most rows have. `None` unless the source is delimited text.
    pub width: Option<usize>,
    /// How many cells a row of the body usually fills.
    pub filled: usize,
    /// Whether empty lines are so common that they mean nothing.
    pub is_gappy: bool,
    /// Whether a space usually follows the separator.
    pub is_spaced: bool,
}

impl<'a> SampledRows<'a> {
    pub fn new(mut rows: Vec<Sketch<'a>>, is_delimited: bool) -> Self {
        // A row of unknown cells says nothing about the layout.
        rows.retain(|sketch| sketch.filled > 0);
        let weightiest = |size: fn(&Sketch) -> usize| {
            let mut sizes: Vec<_> = rows.iter().map(size).collect();
            sizes.sort_unstable();
            // A long preamble has many rows with few cells, so wider rows weigh more. A size that
            // only one row has weighs less.
            let weight = |run: &[usize]| {
                if run.len() == 1 { run[0].min(4) } else { run.len() * run[0].min(8) }
            };
            let runs = sizes.chunk_by(|a, b| a == b).map(|run| (weight(run), run[0]));
            runs.max().map_or(0, |(_, size)| size)
        };
        let most = |is_so: fn(&Sketch) -> bool, share| {
            share * rows.iter().filter(|row| is_so(row)).count() > rows.len()
        };
        Self {
            width: is_delimited.then(|| weightiest(|sketch| sketch.row.width())),
            filled: weightiest(|sketch| sketch.filled),
            is_gappy: rows.len() > 4 && most(|sketch| sketch.row.entry.follows_gap, 2),
            is_spaced: most(|sketch| sketch.spaced > 0, 2),
            rows,
        }
    }

    /// Every plausible layout, the cheapest first.
    pub fn layouts(&self, expectation: Expectation) -> Vec<Layout> {
        let deepest = self.rows.len().min(DEEPEST);
        let mut titles = vec![0.0];
        (0..deepest).for_each(|place| titles.push(titles[place] + self.as_title(place)));
        let (mut below, mut body_cost, mut layouts) = (Profile::default(), 0.0, Vec::new());
        for body in (0..=self.rows.len()).rev() {
            if let Some(sketch) = self.rows.get(body) {
                if body < deepest {
                    body_cost += self.as_data(body, &below);
                }
                if self.is_regular(sketch) {
                    below.add(sketch);
                }
            }
            if body > deepest {
                continue;
            }
            let mut offer = |header: Range<usize>, cost: Cost| {
                layouts.push(Layout { cost: titles[header.start] + cost + body_cost, header, body })
            };
            if body < self.rows.len() || body == 0 {
                // Only a figure or an id can show that a first row is data. Words could also be a
                // header.
                let is_shown = |sketch: &Sketch| {
                    sketch.cells().any(|(_, shape)| shape.is_figure() || shape == CellShape::Id)
                };
                offer(
                    body..body,
                    NO_HEADER + when(!self.rows.get(body).is_some_and(is_shown), 8.0),
                );
            }
            let has_units = body > 1 && self.are_units(body - 1, &below);
            let end = body - usize::from(has_units);
            for start in (end.saturating_sub(MOST_HEADER_ROWS)..end).rev() {
                // A row far down that resembles the next row is not a header, so skip its cost.
                if titles[start] < titles[0] + 12.0 * (start + 1) as Cost
                    && (start < 8 || !self.is_like_next(end - 1))
                {
                    offer(start..end, self.as_header(start..end, body, &below, expectation));
                }
            }
        }
        layouts.reverse();
        layouts.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        layouts
    }

    /// Whether a row is typical enough to count as evidence of what the columns hold.
    pub fn is_regular(&self, sketch: &Sketch) -> bool {
        let is_sparse = sketch.filled < self.filled
            && (sketch.filled == 1 || (sketch.filled == 2 && sketch.lead().1 == CellShape::Remark));
        !is_sparse
            && self
                .width
                .is_none_or(|width| sketch.row.width() <= width.max(self.rows[0].row.width()))
    }

    pub fn follows_gap(&self, place: usize) -> bool {
        !self.is_gappy && self.rows.get(place).is_some_and(|sketch| sketch.row.entry.follows_gap)
    }

    fn is_like_next(&self, place: usize) -> bool {
        let Some([own, next]) = self.rows.get(place..place + 2) else { return false };
        own.figures() > 0 && own.cells().eq(next.cells())
    }

    fn has_other_width(&self, sketch: &Sketch) -> bool {
        self.width.is_some_and(|width| sketch.row.width() != width)
    }

    /// How many of a row's cells merely continue a sentence that was split at its commas.
    fn continuations(&self, sketch: &Sketch) -> usize {
        if self.is_spaced || (sketch.spaced > 4 && sketch.spaced + 1 >= sketch.filled) {
            0
        } else {
            sketch.spaced.min(sketch.filled.saturating_sub(1))
        }
    }

    pub fn is_full(&self, sketch: &Sketch) -> bool {
        5 * (sketch.filled - self.continuations(sketch)) >= 4 * self.filled
            && sketch.lead().1 != CellShape::Remark
    }

    fn as_title(&self, place: usize) -> Cost {
        let sketch = &self.rows[place];
        let further = match sketch.lead() {
            // A comment line may have any number of commas.
            (0, _, text) if text.starts_with('#') && self.has_other_width(sketch) => 0,
            _ => (sketch.filled - self.continuations(sketch)).saturating_sub(1),
        };
        let is_apart = self.has_other_width(sketch) || sketch.lead().1 == CellShape::Remark;
        (if place == 0 { 2.0 } else { 1.0 })
            + FURTHER_CELL * further as Cost
            + when(self.is_full(sketch) && !self.has_other_width(sketch), FULL_TITLE)
            - when(is_apart, if further > 0 { 2.0 } else { 0.75 })
    }

    fn as_data(&self, place: usize, below: &Profile) -> Cost {
        let sketch = &self.rows[place];
        let next = self.rows.get(place + 1);
        let is_marked_as_name = sketch
            .cells()
            .any(|(column, shape)| shape.is_figure() && is_quoted_alone(sketch, next, column));
        // Years or words above columns of figures are probably the columns' names, if the row
        // leaves blank a cell that the rows below fill.
        let are_names = sketch.filled > 1
            && below.lacks_cells(sketch)
            && sketch.cells().all(|(column, shape)| {
                matches!(shape, CellShape::Year | CellShape::Words)
                    && below.has_figures(column)
                    && !below.has_only(column, shape)
            });
        below.surprise(sketch)
            + when(are_names, if sketch.figures() > 0 { 14.0 } else { 6.0 })
            + when(self.has_other_width(sketch), 2.0)
            + when(self.follows_gap(place + 1) && below.rows > 0, 1.0)
            + when(is_marked_as_name, 4.0)
            + when(sketch.is_rule(), 2.0)
    }

    fn are_units(&self, place: usize, below: &Profile) -> bool {
        let sketch = &self.rows[place];
        let is_over_figures = || sketch.cells().all(|(column, _)| below.has_figures(column));
        below.width() > 1 && (sketch.is_rule() || (is_over_figures() && sketch.has_only_units()))
    }

    fn as_header(
        &self,
        rows: Range<usize>,
        body: usize,
        below: &Profile,
        expectation: Expectation,
    ) -> Cost {
        let header = &self.rows[rows.clone()];
        let last = &header[header.len() - 1];
        let names = joined_names(header);
        let known = last.row.filled().filter(|(_, name)| (expectation.is_known)(name)).count();
        let own: Cost = header.iter().map(|sketch| self.as_names(sketch, body, below)).sum();
        let first_used = (0..below.width()).find(|&column| below.is_used(column));
        let unnamed = (0..below.width().min(names.len().max(if self.width.is_some() {
            0
        } else {
            usize::MAX
        })))
            .filter(|&column| {
                below.is_used(column) && names.get(column).is_none_or(String::is_empty)
            })
            // The first column often holds the rows' names and has no name itself.
            .map(|column| if Some(column) == first_used { NO_NAME / 4.0 } else { NO_NAME });
        let too_narrow = match self.width.map(|width| width.saturating_sub(names.len())) {
            Some(missing @ 1..)
                if (names.len()..below.width()).any(|column| below.is_used(column)) =>
            {
                if missing == 1 && names.len() > 1 { 2.5 } else { 6.0 }
            }
            _ => 0.0,
        };
        let too_wide =
            self.width.is_some_and(|width| last.cells().any(|(column, _)| column >= width));
        let is_last = body == self.rows.len() && rows.start > 0;
        own + unnamed.sum::<Cost>().min(4.0 * NO_NAME)
            + repeats(&names).min(3) as Cost
            + too_narrow
            + when(too_wide, 1.5)
            + when(is_last, 2.0)
            + when(self.follows_gap(rows.end), 1.5)
            + (rows.start + 1..rows.end).map(|place| self.as_further_row(place)).sum::<Cost>()
            - when(known >= 2, KNOWN_NAME * known.min(8) as Cost)
    }

    /// The cost of taking one row's cells for the names of columns.
    fn as_names(&self, sketch: &Sketch, body: usize, below: &Profile) -> Cost {
        let (row, next) = (sketch.row, self.rows.get(body));
        let is_step =
            |column: usize| column > 0 && shape::follows(row.get(column), row.get(column - 1));
        let steps =
            sketch.cells().filter(|&(column, shape)| shape.is_figure() && is_step(column)).count();
        let (mut of_wholes, mut of_words, mut of_others): (Cost, Cost, Cost) = (0.0, 0.0, 0.0);
        for (column, shape) in sketch.cells() {
            let is_usual =
                below.is_usual(column, shape) || (below.rows == 0 && shape != CellShape::Year);
            let is_in_run =
                steps > usize::from(is_usual) && (is_step(column) || is_step(column + 1));
            let recurs = || {
                self.rows[body..].iter().take(20).any(|it| {
                    it.row.get(column) == row.get(column)
                        && it.row.get(column + 1) != row.get(column + 1)
                })
            };
            match shape {
                CellShape::Words | CellShape::Remark => {
                    of_words += when(sketch.filled > 1 && of_words < 2.25 && recurs(), 0.75)
                }
                _ if is_in_run || is_quoted_alone(sketch, next, column) => {}
                CellShape::Unknown => of_words += when(of_words < 2.25, 0.5),
                CellShape::Id => of_others += when(below.is_usual(column, shape), FIGURE_AS_NAME),
                CellShape::Whole if is_usual => of_wholes += FIGURE_AS_NAME,
                _ if is_usual => of_others += FIGURE_AS_NAME,
                CellShape::Amount | CellShape::Whole => of_others += 1.0,
                _ => of_others += 0.25,
            }
        }
        // Whole numbers, such as sizes or ages, may name many columns. Many such names are hardly
        // less likely than one, so their cost is capped.
        of_wholes.min(FIGURE_AS_NAME + 1.0)
            + of_words
            + of_others
            + 2.0 * self.continuations(sketch) as Cost
    }

    /// The cost of joining the names in the row at `place` to the names in the row above.
    fn as_further_row(&self, place: usize) -> Cost {
        let (upper, lower) = (&self.rows[place - 1], &self.rows[place]);
        let names = Vec::from_iter(lower.row.texts());
        let spans = |column: usize| {
            upper.shape(column + 1) == CellShape::Blank
                && lower.shape(column + 1) != CellShape::Blank
        };
        let needless = upper.cells().map(|(column, _)| match names.get(column) {
            None | Some(&"") => 0.0,
            Some(name) if names.iter().filter(|other| *other == name).count() > 1 => {
                when(!spans(column), 1.0)
            }
            _ if spans(column) && column > upper.lead().0.min(lower.lead().0) => 1.0,
            _ => FURTHER_CELL,
        });
        let is_lone = |sketch: &Sketch| {
            sketch.filled == 1 && sketch.lead().0 <= upper.lead().0.min(lower.lead().0)
        };
        FURTHER_HEADER_ROW
            + needless.sum::<Cost>().min(6.0)
            + when(is_lone(upper) || is_lone(lower), 4.0)
            // A header that names every column is unlikely to have a second row with few names.
            + when(upper.filled >= self.filled.max(lower.row.width()) && 2 * lower.filled <= upper.filled, 3.0)
            + when(
                self.follows_gap(place)
                    || self.has_other_width(upper) != self.has_other_width(lower),
                4.0,
            )
    }
}

pub fn when(is_so: bool, cost: Cost) -> Cost {
    if is_so { cost } else { 0.0 }
}

/// Whether a cell has quotes that it does not need, while the cell below it has none. Such quotes
/// show that the writer meant the cell as text.
fn is_quoted_alone(sketch: &Sketch, next: Option<&Sketch>, column: usize) -> bool {
    sketch.row.is_quoted(column)
        && !sketch.row.get(column).contains([',', ';'])
        && next.is_none_or(|next| {
            !next.row.is_quoted(column) && next.shape(column) != CellShape::Blank
        })
}

fn repeats(names: &[String]) -> usize {
    let named = || names.iter().filter(|name| !name.is_empty());
    named().count() - foldhash::HashSet::from_iter(named()).len()
}

/// Joins the rows of a header into one name for each column. A name in an upper row also applies to
/// the blank cells on its right, for as long as the rows below name those columns.
pub fn joined_names(header: &[Sketch]) -> Vec<String> {
    let width = header.iter().map(|sketch| sketch.row.width()).max().unwrap_or(0);
    let mut names =
        vec![String::new(); width.min(crate::limits::COLUMNS + crate::limits::ADDED_COLUMNS)];
    for (level, sketch) in header.iter().enumerate().rev() {
        let mut spanning = "";
        for (column, name) in names.iter_mut().enumerate() {
            let is_filler = header.len() > 1 && matches!(sketch.row.get(column), "." | "-");
            let own = if is_filler { "" } else { sketch.row.get(column) };
            let is_new_group =
                header[..level].iter().any(|upper| upper.shape(column) != CellShape::Blank);
            if !own.is_empty() || name.is_empty() || is_new_group {
                spanning = own;
            }
            let word = std::mem::take(&mut spanning);
            spanning = if name.is_empty() { "" } else { word };
            // A cell that is merged across two header rows repeats its name, so use the name once.
            if !word.is_empty() && word != name {
                *name = if name.is_empty() { word.into() } else { format!("{word} {name}") };
            }
        }
    }
    names
}
