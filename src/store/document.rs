//! The TOML form of the state.

use super::rows::{CarRow, GameRow, ItemRow};
use super::{VERSION, check_version};
use crate::error::{Error, Result};
use crate::source::Span;
use crate::state::State;
use crate::text;
use serde::{Deserialize, Serialize};
use std::ops::Range;
use toml::Spanned;

/// The toml crate takes some 25 bytes of memory for each byte that it reads at once, so a large
/// file is read in parts of about this size.
const PART: usize = 64 * 1024;

const BANNER: &str =
    "# The oddlot store. You may edit it; a save keeps your values but not your comments.\n";

#[derive(Serialize, Deserialize, Default)]
#[serde(deny_unknown_fields)]
struct Part {
    version: Option<Spanned<i64>>,
    recent_saves: Option<String>,
    game: Option<Spanned<GameRow>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    items: Vec<Spanned<ItemRow>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    cars: Vec<Spanned<CarRow>>,
}

/// A newer format may have any other keys.
#[derive(Deserialize)]
struct VersionOnly {
    version: Option<Spanned<i64>>,
}

/// The state and the receipts of recent saves. An error has a span in `text`.
pub fn read(text: &str) -> Result<(State, String)> {
    let (mut state, mut receipts, mut unnumbered) = (State::default(), String::new(), Vec::new());
    let (mut start, mut size) = (0, PART);
    loop {
        let end = end_of_part(text, start + size);
        let part = &text[start..end];
        let place = |range: Range<usize>| Span::new(start + range.start, start + range.end);
        let refuse = |error: toml::de::Error| {
            Error::new(error.message()).at(place(error.span().unwrap_or(0..0)))
        };
        let parsed = toml::from_str::<Part>(part);
        // The cut may have fallen inside a string of several lines.
        if parsed.is_err() && end < text.len() && (part.contains("\"\"\"") || part.contains("'''"))
        {
            size *= 2;
            continue;
        }
        if start == 0 {
            let version = toml::from_str::<VersionOnly>(part).map_err(refuse)?.version;
            let version = version.ok_or_else(|| {
                Error::new(format!("it lacks the line `version = {VERSION}`")).at(place(0..0))
            })?;
            check_version(*version.get_ref()).map_err(|error| error.at(place(version.span())))?;
        }
        let Part { recent_saves, game, items, cars, .. } = parsed.map_err(refuse)?;
        receipts.extend(recent_saves);
        each(game, place, |row, _| match state.game.replace(row.into_game()?) {
            Some(_) => Err(Error::new("there are two games")),
            None => Ok(()),
        })?;
        each(items, place, |row, _| add_item(&mut state, row))?;
        each(cars, place, |row, span| match row.id.as_ref().map(|id| id.0) {
            Some(id) if state.lot.get(id).is_some() => Err(Error::new(format!(
                "two cars have the id {id}"
            ))
            .help("delete the `id` line of the newer one; it gets its own at the next save")),
            id => {
                let car = row.into_car()?;
                state.lot.check_vin_is_free(None, &car)?;
                match id {
                    Some(id) => drop(state.lot.put(id, Some(car))),
                    None => unnumbered.push((car, span)),
                }
                Ok(())
            }
        })?;
        if end == text.len() {
            break;
        }
        (start, size) = (end, PART);
    }
    for (car, span) in unnumbered {
        state.lot.check_vin_is_free(None, &car).map_err(|error| Error::from(error).at(span))?;
        state.lot.put(state.lot.new_id(&car), Some(car));
    }
    Ok((state, receipts))
}

/// The start of the first item or car at or after `from`.
fn end_of_part(text: &str, from: usize) -> usize {
    let from = text.ceil_char_boundary(from);
    let mut starts = text[from..].match_indices("\n[[").map(|(at, _)| from + at + 1);
    let is_row =
        |&at: &usize| text[at..].starts_with("[[cars]]") || text[at..].starts_with("[[items]]");
    starts.find(is_row).unwrap_or(text.len())
}

fn each<T>(
    rows: impl IntoIterator<Item = Spanned<T>>,
    place: impl Fn(Range<usize>) -> Span,
    mut take: impl FnMut(T, Span) -> Result<()>,
) -> Result<()> {
    rows.into_iter().try_for_each(|row| {
        let span = place(row.span());
        take(row.into_inner(), span).map_err(|error| error.at(span))
    })
}

fn add_item(state: &mut State, row: ItemRow) -> Result<()> {
    let name = &row.name.0;
    if state.inventory.get(name.key()).is_some() {
        return Err(Error::new(format!("{} is listed twice", text::quoted(name.spelling())))
            .help("keep one entry, with the sum of the counts"));
    }
    state.put(row.into_entry(state.inventory.next_order()));
    Ok(())
}

pub fn write(state: &State, receipts: &str) -> Result<String> {
    fn unplaced<T>(row: T) -> Spanned<T> {
        Spanned::new(0..0, row)
    }
    let mut text = String::from(BANNER);
    let mut append = |part: Part| toml::to_string(&part).map(|part| text += &(part + "\n"));
    append(Part {
        version: Some(unplaced(VERSION)),
        recent_saves: (!receipts.is_empty()).then(|| receipts.into()),
        game: state.game.as_ref().map(GameRow::new).map(unplaced),
        ..Part::default()
    })?;
    for items in state.inventory.items().chunks(1000) {
        let rows = items.iter().map(|(_, item)| ItemRow::new(&item.name, item.count).map(unplaced));
        append(Part { items: rows.collect::<Result<_>>()?, ..Part::default() })?;
    }
    let sold = state.lot.sold().into_iter().map(|(id, car, _)| (id, car));
    let cars: Vec<_> = state.lot.sorted().into_iter().chain(sold).collect();
    for cars in cars.chunks(1000) {
        let rows = cars.iter().map(|(id, car)| unplaced(CarRow::new(*id, car)));
        append(Part { cars: rows.collect(), ..Part::default() })?;
    }
    text.pop();
    Ok(text)
}
