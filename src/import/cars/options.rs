//! The options of a car import, including those that a named feed remembers.

use super::settings::FeedSettings;
use crate::domain::NameKey;
use crate::domain::lot::{Currency, Day, Dealer, DistanceUnit, Feed, Label};
use crate::error::Result;
use crate::state::{Ledger, RecordKind, State};

pub struct ImportOptions {
    pub settings: FeedSettings,
    /// The name of the feed. The settings are remembered under this name, and each car that the
    /// feed lists is marked with it.
    pub feed: Option<Label>,
    pub skip_bad: bool,
    /// Whether a sold car that the feed lists is put back in stock.
    pub restock: bool,
    /// Whether the rows are past sales, not stock.
    pub are_sales: bool,
    pub today: Day,
    /// The lot's currency before the import.
    pub currency: Option<Currency>,
    /// The unit that the dealer has set for a mileage that names none.
    pub usual_unit: Option<DistanceUnit>,
}

impl ImportOptions {
    pub fn new(today: Day) -> Self {
        Self {
            settings: FeedSettings::default(),
            feed: None,
            skip_bad: false,
            restock: false,
            are_sales: false,
            today,
            currency: None,
            usual_unit: None,
        }
    }

    /// Fills in the options that come from the state: the dealer's settings, and the stored
    /// spelling of the feed's name. Unless `is_fresh`, it also adds the settings that the feed
    /// remembers.
    pub fn recall(&mut self, state: &State, is_fresh: bool) -> Result<()> {
        self.settings.check()?;
        if let Some(feed) = self.feed.as_ref().and_then(|name| known_feed(state, name)) {
            self.feed = Some(feed.name.clone());
            if !is_fresh {
                self.settings = self.settings.over(feed)?;
            }
        }
        self.settings.reading.conventions.usual_dates = state.date_order();
        self.currency = Dealer::currency(&state.dealers);
        self.usual_unit = Dealer::business(&state.dealers).and_then(|business| business.unit);
        Ok(())
    }
}

fn known_feed<'a>(state: &'a State, name: &Label) -> Option<&'a Feed> {
    state.feeds.get(&NameKey::new(name.as_str()))
}

/// Stores the feed's settings, and returns a note that lists them.
pub fn remember(name: &Label, settings: &FeedSettings, lot: &mut Ledger) -> Result<String> {
    let feed = Feed { name: name.clone(), options: settings.terms() };
    let known = known_feed(lot.state(), name);
    let lead = if known.is_some() { "feed" } else { "new feed" };
    if known != Some(&feed) {
        lot.put(RecordKind::Feed, NameKey::new(name.as_str()), Some(feed.into()));
    }
    Ok(match settings.spelling().as_str() {
        "" => format!("{lead} `{name}`, with no options"),
        options => format!("{lead} `{name}`, with {options}"),
    })
}
