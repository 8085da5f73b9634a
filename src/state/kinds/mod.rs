//! The kinds of record. A new one needs a `RecordKind`, and a line at the end of this file.

mod car;
mod claims;
mod dealer;
mod deals;
mod feed;
mod game;
mod item;

use super::kind::{Held, Member, RecordKind};
use crate::dandelions::Game;
use crate::domain::inventory::{Inventory, Item};
use crate::domain::lot::{Car, Dealer, Feed, Lot};
use crate::record::NameKey;
use std::collections::BTreeMap;

pub type Entries = indexmap::IndexMap<Key, Entry, foldhash::fast::RandomState>;

macro_rules! kinds {
    // `$d` is a dollar sign, for the macros that this one defines.
    ($d:tt $($kind:ident in $field:ident: $collection:ty,)*) => {
        #[derive(Clone, Debug, Default)]
        pub struct State {
            $(pub $field: $collection,)*
        }

        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Key {
            $($kind(<$kind as RecordKind>::Key),)*
        }

        #[derive(Clone, Debug, PartialEq, Eq)]
        pub enum Entry {
            $($kind(Held<$kind>),)*
        }

        /// Each kind's type, under one path.
        pub(super) mod types {
            $(pub type $kind = super::$kind;)*
        }

        $(impl Member for $kind {
            type Collection = $collection;

            fn collection(state: &State) -> &$collection {
                &state.$field
            }

            fn collection_mut(state: &mut State) -> &mut $collection {
                &mut state.$field
            }

            fn wrap_key(key: Self::Key) -> Key {
                Key::$kind(key)
            }

            fn wrap(held: Held<Self>) -> Entry {
                Entry::$kind(held)
            }

            fn held(entry: &Entry) -> Option<&Held<Self>> {
                if let Entry::$kind(held) = entry { Some(held) } else { None }
            }
        })*

        /// An array of `body` for each kind in turn, with a name for the kind.
        macro_rules! each_kind {
            ($d alias:ident => $d body:expr) => {
                [$({
                    type $d alias = crate::state::kinds::types::$kind;
                    $d body
                },)*]
            };
        }

        /// Evaluates `body` with a name for the entry's kind, and one for its `Held`.
        macro_rules! on_entry {
            ($d entry:expr, $d alias:ident, $d held:ident => $d body:expr) => {
                match $d entry {
                    $(Entry::$kind($d held) => {
                        type $d alias = crate::state::kinds::types::$kind;
                        $d body
                    })*
                }
            };
        }

        /// The same for a key.
        macro_rules! on_key {
            ($d key:expr, $d alias:ident, $d own:ident => $d body:expr) => {
                match $d key {
                    $(Key::$kind($d own) => {
                        type $d alias = crate::state::kinds::types::$kind;
                        $d body
                    })*
                }
            };
        }

        pub(super) use {each_kind, on_entry, on_key};
    };
}

// In the order of a file.
kinds! { $
    Game in game: Option<Game>,
    Dealer in dealers: BTreeMap<NameKey, Dealer>,
    Feed in feeds: BTreeMap<NameKey, Feed>,
    Item in inventory: Inventory,
    Car in lot: Lot,
}
