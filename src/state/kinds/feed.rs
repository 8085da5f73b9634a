use crate::domain::lot::Feed;
use crate::record::{NameKey, Versions, Winner};
use crate::state::kind::{RecordKind, merge_by_field};
use crate::state::{Keying, State};
use crate::text;

impl RecordKind for Feed {
    type Key = NameKey;

    const NAME: &str = "feed";
    const TABLE: &str = "feeds";
    const KEYING: Keying = Keying::Name;
    const SINCE: i64 = 2;

    fn key(&self, _: &State, _: Option<u64>) -> NameKey {
        NameKey::new(self.name.as_str())
    }

    fn title(&self) -> String {
        format!("the feed {}", text::quoted(self.name.as_str()))
    }

    fn merge(versions: Versions<Option<&Self>>, winner: Winner) -> Result<Option<Self>, String> {
        merge_by_field(versions, winner)
    }
}
