//! The kinds of record. A new one needs a `Kind`, and a line at the end of this file.

mod car;
mod claims;
mod dealer;
mod deals;
mod feed;
mod game;
mod item;

use super::Schema;
use super::entry::Held;
use super::kind::{Kind, Member};
use super::meeting::{Breach, Meeting};
use crate::dandelions::Game;
use crate::inventory::{Inventory, Item};
use crate::lot::{Car, Dealer, Feed, Lot};
use crate::record::NameKey;
use std::collections::BTreeMap;

macro_rules! kinds {
    // `$d` is a dollar sign, for the macros that this one defines.
    ($d:tt $($kind:ident in $field:ident: $holder:ty,)*) => {
        #[derive(Clone, Debug, Default)]
        pub struct State {
            $(pub $field: $holder,)*
        }

        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Key {
            $($kind(<$kind as Kind>::Key),)*
        }

        #[derive(Clone, Debug, PartialEq, Eq)]
        pub enum Entry {
            $($kind(Held<$kind>),)*
        }

        /// In the order of a file.
        pub const SCHEMAS: &[Schema] = &[$(Schema::of::<$kind>(),)*];

        /// Each kind's type, under one path.
        pub(super) mod types {
            $(pub type $kind = super::$kind;)*
        }

        pub(super) fn breaches(meeting: &Meeting) -> Vec<Breach> {
            [$($kind::breaches(meeting),)*].into_iter().flatten().collect()
        }

        $(impl Member for $kind {
            type Holder = $holder;

            fn holder(state: &State) -> &$holder {
                &state.$field
            }

            fn holder_mut(state: &mut State) -> &mut $holder {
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

        pub(super) use {on_entry, on_key};
    };
}

kinds! { $
    Game in game: Option<Game>,
    Dealer in dealers: BTreeMap<NameKey, Dealer>,
    Feed in feeds: BTreeMap<NameKey, Feed>,
    Item in inventory: Inventory,
    Car in lot: Lot,
}
