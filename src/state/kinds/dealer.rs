use crate::domain::lot::Dealer;
use crate::record::{Fields, NameKey, Versions, Winner};
use crate::state::history::Recorder;
use crate::state::kind::{RecordKind, merge_by_field};
use crate::state::{Keying, State};
use crate::text;
use ecow::eco_format;

impl RecordKind for Dealer {
    /// The location; empty for the whole business.
    type Key = NameKey;

    const NAME: &str = "dealer";
    const TABLE: &str = "dealers";
    const KEYING: Keying = Keying::Name;
    const SINCE: i64 = 2;

    fn key(&self, _: &State, _: Option<u64>) -> NameKey {
        NameKey::new(self.location.as_str())
    }

    fn title(&self) -> String {
        match self.location.known() {
            Some(location) => format!("the settings of {}", text::visible(location)),
            None => "the dealer's settings".into(),
        }
    }

    fn merge(versions: Versions<Option<&Self>>, winner: Winner) -> Result<Option<Self>, String> {
        merge_by_field(versions, winner)
    }

    fn record(_: &NameKey, [before, after]: [Option<&Self>; 2], history: &mut Recorder) {
        let location = after.or(before).map(|dealer| dealer.location.clone()).unwrap_or_default();
        let place = location.known().map(|name| format!(" at {name}")).unwrap_or_default();
        let blank = Self { location, ..Self::default() };
        let old = before.unwrap_or(&blank).all_facts();
        let new = after.unwrap_or(&blank).all_facts();
        for change in old.differences(new) {
            let field = eco_format!("dealer {}{place}", change.name);
            history.add(None, field, change.old, change.new);
        }
    }
}
