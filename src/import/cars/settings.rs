//! The import options that describe the file. A named feed remembers them.

use super::role::{ColumnRole, SalePart};
use crate::domain::OrderedMap;
use crate::domain::lot::{DistanceUnit, Feed, Label};
use crate::error::{Error, Result};
use crate::formats::delimited::{Quoting, separator_named, separator_word};
use crate::formats::{LineRange, ReadOptions};
use crate::lang::value::inference::Conventions;
use crate::text;
use crate::text::dates::Order;
use crate::text::numbers::DecimalMark;
use ecow::{EcoString, eco_format};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FeedSettings {
    pub reading: ReadOptions,
    pub map: Vec<(ColumnRole, String)>,
    pub ignore: Vec<ColumnRole>,
    /// The location for rows that name no location.
    pub location: Option<Label>,
    /// The unit for mileages that name no unit.
    pub unit: Option<DistanceUnit>,
}

const ORDERS: [(&str, Order); 2] = [("dmy", Order::DayFirst), ("mdy", Order::MonthFirst)];
const MARKS: [(&str, DecimalMark); 2] =
    [("point", DecimalMark::Point), ("comma", DecimalMark::Comma)];

impl FeedSettings {
    pub fn maps(&self, role: ColumnRole) -> bool {
        self.map.iter().any(|(mapped, _)| *mapped == role)
    }

    /// The headers that `--map` gives for a role. Only the last counts, except for fees, which may
    /// have several columns.
    pub fn mapped(&self, role: ColumnRole) -> Vec<&str> {
        let named = self.map.iter().filter(|(mapped, _)| *mapped == role);
        let mut headers: Vec<_> = named.map(|(_, header)| header.as_str()).collect();
        if role != SalePart::Fees.into() {
            headers.drain(..headers.len().saturating_sub(1));
        }
        headers
    }

    pub fn ignores(&self, role: impl Into<ColumnRole>) -> bool {
        self.ignore.contains(&role.into())
    }

    pub fn check(&self) -> Result<()> {
        match self.ignore.iter().find(|role| self.maps(**role)) {
            Some(role) => Err(Error::new(format!("{} has both --map and --ignore", role.name()))
                .help("leave out one of them")),
            None => Ok(()),
        }
    }

    /// Combines these settings with the ones that `feed` remembers. Where both have a value, these
    /// settings win.
    pub fn over(&self, feed: &Feed) -> Result<Self> {
        let mut settings = Self::default();
        for (name, value) in feed.options.iter().chain(self.terms().iter()) {
            settings.set(name, value).ok_or_else(|| {
                let option = text::quoted(&format!("{name} {value}"));
                Error::new(format!("the feed remembers {option}, which is no option"))
                    .help("give its options again, with --fresh")
            })?;
        }
        // A feed never remembers `--rows`, since tomorrow's file may be longer and would lose cars.
        settings.reading.rows = self.reading.rows;
        Ok(settings)
    }

    /// The settings as the names and values that a feed stores. Each field's `--map` or `--ignore`
    /// has its own entry, so that two people can change different fields without a conflict.
    pub fn terms(&self) -> OrderedMap<EcoString> {
        let Self { reading, map: _, ignore, location, unit } = self;
        let ReadOptions {
            columns,
            conventions,
            encoding,
            separator,
            sheet,
            quoting,
            header,
            rows: _,
            keeps_totals,
        } = reading;
        let Conventions { dates, decimal, .. } = conventions;
        let mut terms = OrderedMap::default();
        for role in ColumnRole::all() {
            let headers = self.mapped(role).join("\n");
            terms.set(&eco_format!("map {}", role.name()), self.maps(role).then(|| headers.into()));
        }
        for role in ColumnRole::all().filter(|role| ignore.contains(role)) {
            terms.push(eco_format!("ignore {}", role.name()), "yes".into());
        }
        let columns = columns.as_deref().map(|names| serde_json::Value::from(names).to_string());
        for (name, value) in [
            ("columns", columns.as_deref()),
            ("location", location.as_ref().map(Label::as_str)),
            ("unit", unit.map(DistanceUnit::symbol)),
            ("dates", word_for(&ORDERS, *dates)),
            ("decimal", word_for(&MARKS, *decimal)),
            ("sheet", sheet.as_deref()),
            ("separator", separator.map(separator_word).as_deref()),
            ("quote", quoting.map(Quoting::word)),
            (
                "header",
                header.map(|lines| lines.map_or("none".into(), |it| it.to_string())).as_deref(),
            ),
            ("keep-totals", keeps_totals.then_some("yes")),
            ("encoding", encoding.as_deref()),
        ] {
            terms.set(&name.into(), value.map(Into::into));
        }
        terms
    }

    fn set(&mut self, name: &str, value: &str) -> Option<()> {
        if let Some((option, role)) = name.split_once(' ') {
            let role = ColumnRole::named(role).ok()?;
            self.map.retain(|(mapped, _)| *mapped != role);
            self.ignore.retain(|ignored| *ignored != role);
            match option {
                "map" if role == SalePart::Fees.into() => {
                    self.map.extend(value.lines().map(|it| (role, it.into())))
                }
                "map" => self.map.push((role, value.into())),
                "ignore" if value == "yes" => self.ignore.push(role),
                _ => return None,
            }
            return Some(());
        }
        match name {
            "columns" => self.reading.columns = Some(serde_json::from_str(value).ok()?),
            "location" => self.location = Some(value.parse().ok()?),
            "unit" => self.unit = Some(DistanceUnit::named(value)?),
            "dates" => self.reading.conventions.dates = Some(meaning_of(&ORDERS, value)?),
            "decimal" => self.reading.conventions.decimal = Some(meaning_of(&MARKS, value)?),
            "sheet" => self.reading.sheet = Some(value.into()),
            "separator" => self.reading.separator = Some(separator_named(value)?),
            "quote" => {
                self.reading.quoting = Some(Quoting::ALL.into_iter().find(|it| it.word() == value)?)
            }
            "header" if value == "none" => self.reading.header = Some(None),
            "header" => self.reading.header = Some(Some(LineRange::parse(value)?)),
            "keep-totals" if value == "yes" => self.reading.keeps_totals = true,
            "encoding" => self.reading.encoding = Some(value.into()),
            _ => return None,
        }
        Some(())
    }

    /// The settings as options that could be typed in a command.
    pub fn spelling(&self) -> String {
        let mut options = Vec::new();
        for (name, value) in self.terms().iter() {
            options.push(match (name.split_once(' '), &self.reading.columns) {
                (Some(("map", role)), _) => {
                    Vec::from_iter(value.lines().map(|it| map_option(role, it))).join(" ")
                }
                (Some(_), _) => format!("--{name}"),
                (None, Some(names)) if name == "columns" => {
                    format!("--columns {}", word(&names.join(",")))
                }
                (None, _) if name == "keep-totals" => format!("--{name}"),
                (None, _) if name == "header" && value == "none" => "--no-header".into(),
                (None, _) => format!("--{name} {}", word(value)),
            });
        }
        options.join(" ")
    }
}

/// Spells an option such as `--map price=Retail`, with quotes if it needs them.
pub fn map_option(role: &str, header: &str) -> String {
    format!("--map {}", word(&format!("{role}={header}")))
}

fn word(text: &str) -> String {
    let is_bare = text.chars().all(|c| c.is_alphanumeric() || "=_,.".contains(c));
    if is_bare && !text.is_empty() { text.into() } else { crate::lang::syntax::quote(text) }
}

fn word_for<T: PartialEq>(words: &[(&'static str, T)], meaning: Option<T>) -> Option<&'static str> {
    words.iter().find(|(_, own)| Some(own) == meaning.as_ref()).map(|(word, _)| *word)
}

fn meaning_of<T: Copy>(words: &[(&str, T)], word: &str) -> Option<T> {
    words.iter().find(|(own, _)| *own == word).map(|(_, meaning)| *meaning)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::lot::Field;

    #[test]
    fn every_setting_is_remembered() {
        let settings = FeedSettings {
            reading: ReadOptions {
                columns: Some(vec!["vin".into(), String::new(), "Ask, net".into()]),
                conventions: Conventions {
                    usual_dates: None,
                    today: Default::default(),
                    dates: Some(Order::MonthFirst),
                    decimal: Some(DecimalMark::Comma),
                },
                encoding: Some("macintosh".into()),
                separator: Some(Some(b'\t')),
                quoting: Some(Quoting::None),
                header: Some(LineRange::parse("2..3")),
                rows: None,
                keeps_totals: true,
                sheet: Some("Lot 2".into()),
            },
            map: vec![
                (Field::Price.into(), "Ask, net".into()),
                (SalePart::Fees.into(), "A".into()),
                (SalePart::Fees.into(), "B".into()),
            ],
            ignore: vec![Field::Cost.into(), ColumnRole::MileageUnit],
            location: "North".parse().ok(),
            unit: Some(DistanceUnit::Kilometres),
        };
        let feed = Feed { options: settings.terms(), ..Feed::default() };
        assert_eq!(FeedSettings::default().over(&feed).unwrap(), settings);
    }
}
