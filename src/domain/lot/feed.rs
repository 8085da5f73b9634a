//! The saved settings of a feed.

use super::Label;
use crate::domain::{OrderedMap, stored::is_default};
use ecow::EcoString;
use serde::{Deserialize, Serialize};

/// A source of cars that is imported again and again.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Feed {
    #[serde(skip_serializing_if = "is_default")]
    pub name: Label,
    /// The options of the feed's latest import, in the form in which they are typed.
    #[serde(skip_serializing_if = "is_default")]
    pub options: OrderedMap<EcoString>,
}
